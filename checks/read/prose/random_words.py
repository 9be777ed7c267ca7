"""Words of a `given` that say what a law counts, or how events are tied, where its formulas say otherwise."""

import re

from ...core.document import Place
from ...core.report import Problem
from ...core.statement import Law
from ..meaning.scope import Scope

_COUNTING = r"\b(?:numbers? of|count(?:s|ing)?(?: of)?(?: the)?) (?:[a-z]+ )?"
_TRIALS = r"(?:trials|tosses|rolls|attempts|flips|throws|draws)\b"
_FAILURES = rf"{_COUNTING}(?:failures|misses|(?:failed|unsuccessful) [a-z]+)\b"
_FROM_ZERO = (
    r"\b(?:on|support|values)\b[a-z ]*\$(?:\\\{ ?)?0, ?1, ?(?:2, ?)?\\[lc]?dots ?(?:\\\})?\$"
    r"|\b(?:starts?|starting) (?:at|from) (?:0|zero)\b"
)
# For each law: words for what other books count, what it counts here, and how to get the other.
_OTHER_COUNTS = {
    "geometric": (
        f"{_FAILURES}|{_FROM_ZERO}",
        "the trials up to the first success, from 1",
        r"Write `\mathrm{NegBin}(1, p)` for the failures before it.",
    ),
    "negbin": (
        rf"{_COUNTING}(?<!failed )(?<!unsuccessful )(?:{_TRIALS}|successes (?:before|until))",
        "the failures before the last success",
        "Declare the failures, and define the other count from them with `:=`.",
    ),
}
_TIE = re.compile(
    r"(?<!not )(?<!be dependent or )\b(?:independent(?:ly)?|uncorrelated|disjoint|mutually exclusive|i\.?i\.?d)\b",
    re.IGNORECASE,
)


def other_counts(place: Place, text: str, laws: list[Law]) -> dict[Law, Problem]:
    """The laws that count something else than the words say, unless the words may be about another letter."""
    kinds = {law.law.data for law in laws}
    if ":=" in text or kinds >= _OTHER_COUNTS.keys():
        return {}
    problems = {}
    for law in laws:
        if law.law.data in _OTHER_COUNTS:
            pattern, counted, hint = _OTHER_COUNTS[str(law.law.data)]
            if said := re.search(pattern, text, re.IGNORECASE):
                message = f"${law.latex}$ counts {counted}, but the words say “{said[0]}”."
                problems[law] = Problem(place, "ambiguous", message, hint)
    return problems


def ties_in_words(place: Place, text: str, laws: list[Law], scope: Scope) -> dict[Law, Problem]:
    """The events and variables of any law that only words call independent or disjoint."""
    arbitrary = [law for law in laws if law.is_arbitrary and law.law.data != "partition"]
    said = _TIE.search(re.sub(r"\$[^$]*\$", "", text))
    has_several = len(arbitrary) > 1 or any(law.index for law in arbitrary)
    if not (said and has_several):
        return {}
    letters = {law.variable.symbol for law in arbitrary}
    of_families = {law.variable.symbol for law in arbitrary if law.index}
    named = (given.condition.free & letters for given in scope.givens)
    if any(len(some) > 1 or some & of_families for some in named):
        return {}
    message = f"The words say “{said[0]}”, but no formula does, so it is not assumed."
    hint = r"Add it, as in `A \perp B`, `\operatorname{Cov}(X, Y) = 0` or `A \cap B = \emptyset`."
    return dict.fromkeys(arbitrary, Problem(place, "ambiguous", message, hint))
