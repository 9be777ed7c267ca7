"""Where a reader may take a step in probability otherwise than it is read. Each is a rival of the usual reading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from ...core.reading import Rival
from ...core.statement import Context, Given, Statement
from ...tree import COUNTS, ONE, ZERO, Node, make
from ..formulas.formula import Formula
from ..formulas.links import Link
from ..meaning.probability.events import is_event, surely
from ..meaning.rules import reader_in
from ..prose.sentences import Wording
from ..syntax.nodes import Syntax

_MOMENTS = ("prob", "expect", "cov", "independent")
_SET_RELATIONS = ("=", r"\subseteq", r"\supseteq")
_PROBABILITY_SIGN = re.compile(r"(?:\bP|\\Pr)(?![a-z])")
_ONLY_ALMOST = "These events differ by one of probability 0, but that need not be empty."
_SAY_PROBABILITY = r"Claim a probability, as in `P(A \setminus B) = 0`."


def against_words(written: list[Syntax], wording: Wording) -> Iterator[Rival]:
    """Words of the sentence that give a sign another meaning, whether or not the step holds."""
    is_converted = any(
        part.text in ("ln", "log") and part.args and part.args[0].unbracketed.text == "2" for part in written
    )
    if wording.in_bits and not is_converted and any(part.kind == "divergence" for part in written):
        message = "A divergence is read with the natural logarithm, but its sentence speaks of bits."
        yield Rival(None, message, r"Divide it by `\ln 2`, or write the sum with `\log_2`.")
    signs = (part for part in written if part.text == r"\propto") if wording.function_of else ()
    if any(wording.function_of not in (letter.key for letter in sign.args) for sign in signs):
        message = f"The words say that `{wording.function_of}` varies, but the factor may depend on it as this is read."
        yield Rival(None, message, rf"Write `\propto_{{{wording.function_of}}}`.")


def if_true(formula: Formula, link: Link, statement: Statement) -> Iterator[Rival]:
    """The readings that must not fail, for a step about random letters that holds."""
    if statement.context.laws:
        yield from _as_sets(formula, link, statement)
        yield from _still_dependent(statement)
        yield from _tied_by_given(statement.within_reach().context)


def if_false(written: list[Syntax], statement: Statement, failure: str) -> Iterator[Rival]:
    """The readings that may hold, for a step that is "false" or "undefined"."""
    proposition, laws = statement.proposition, statement.context.laws
    own = [law for law in laws if law.variable.symbol in proposition.free]
    has_moment = any(part.op in _MOMENTS for part in proposition.walk())
    if own and not has_moment and all(not law.is_arbitrary and law.law.data not in COUNTS for law in own):
        yield from _but_for_ties(statement)
    if failure == "undefined" and any(law.is_arbitrary for law in own) and any(map(_is_given_a_value, written)):
        message = "This value may have the probability 0, and a condition of probability 0 is undefined."
        yield Rival(None, message, r"Condition on the variable itself, as in `\operatorname{E}[Y \mid X]`.")
    if _may_define_psi(proposition, written):
        message = r"An undeclared `\psi` is the digamma function, but another may be meant."
        yield Rival(None, message, "Define it with `:=`.")


def _as_sets(formula: Formula, link: Link, statement: Statement) -> Iterator[Rival]:
    """Events that are claimed to be equal, or nested, must be so outcome by outcome."""
    reader = reader_in(formula.scope)
    chains = (part for part in formula.syntax.walk() if part.kind == "chain")
    compared = [
        right
        for chain in chains
        for left, sign, right in chain.links
        if sign.text in _SET_RELATIONS and link.start <= left.start and right.end <= link.end
        if any(is_event(reader, side) and side.unbracketed.kind != "chain" for side in (left, right))
    ]
    if not any(right.end > link.right or statement.proposition.op == "iff" for right in compared):
        return
    if _PROBABILITY_SIGN.search(formula.source[link.start : link.end]):
        yield Rival(None, "Probabilities do not settle which outcomes an event has.", _SAY_PROBABILITY)
    givens = tuple(given for given in statement.context.givens if not _is_about_chances(given))
    exact = Statement(
        _certain(statement.proposition) or statement.proposition, replace(statement.context, givens=givens)
    )
    yield Rival(exact, _ONLY_ALMOST, _SAY_PROBABILITY)


def _certain(proposition: Node) -> Node | None:
    """What it says has the probability 1, if it is of that form."""
    match proposition:
        case Node("eq", (Node("prob", (happens,)), one)) if one == ONE:
            return happens
    return None


def _is_about_chances(given: Given) -> bool:
    r"""Whether it speaks of probabilities or means, which `A \subseteq B` does not."""
    if _certain(given.condition):
        return bool(_PROBABILITY_SIGN.search(given.latex))
    return any(part.op in _MOMENTS for part in given.condition.walk())


def _still_dependent(statement: Statement) -> Iterator[Rival]:
    r"""After `X, Y \text{ random}`, a law declares a new X that is independent of Y. It may be meant for the old X."""
    laws, letters = statement.context.laws, statement.proposition.free
    stated = (given.condition for given in statement.context.givens if given.condition.op == "independent")
    called_independent = {symbol for condition in stated for symbol in condition.free}
    for at, law in enumerate(laws):
        symbol = law.variable.symbol
        arbitrary = [earlier.variable.symbol for earlier in laws[:at] if earlier.is_arbitrary]
        others = [other for other in arbitrary if other in letters - law.law.free]
        is_again = not law.is_arbitrary and any(other.name == symbol.name for other in arbitrary)
        if is_again and others and symbol in letters - called_independent:
            message = f"The law of `{symbol.name}` makes it independent of `{others[0].name}`, which it was not before."
            yield Rival(None, message, f"Declare `{others[0].name}` after that law, or use a new letter.")


def _tied_by_given(context: Context) -> Iterator[Rival]:
    r"""A law makes its letter independent of an earlier event, though a given like `P(A \mid Z > 0) = p` ties them."""
    conditions = [given.condition for given in context.givens]
    stated = [condition.free for condition in conditions if condition.op == "independent"]
    moments = [part.free for condition in conditions for part in _tying_moments(condition)]
    for earlier, later in combinations(context.laws, 2):
        first, second = earlier.variable.symbol, later.variable.symbol
        is_tied, is_stated = (any({first, second} <= letters for letters in some) for some in (moments, stated))
        if earlier.is_arbitrary and later.is_plain and is_tied and not is_stated:
            message = f"The law of `{second.name}` makes it independent of `{first.name}`, but a given ties the two."
            hint = rf"Declare `{first.name}` after that law, or add `{first.name} \perp {second.name}`."
            yield Rival(None, message, hint)


def _tying_moments(condition: Node) -> list[Node]:
    """The probabilities and means in a given. That a mean or a covariance is 0 only recalls independence."""
    is_zero = condition.op == "eq" and ZERO in condition.args
    kinds = ("prob",) if is_zero else ("prob", "expect", "cov", "conditional")
    return [part for part in condition.walk() if part.op in kinds]


def _but_for_ties(statement: Statement) -> Iterator[Rival]:
    """A strict inequality between continuous variables may fail only with probability 0."""
    if statement.proposition.op == "lt":
        message = "This fails only where the sides are equal, which may have the probability 0."
        hint = r"Write `\le` or `\ge`, or claim that its probability is 1."
        yield Rival(replace(statement, proposition=make("le", *statement.proposition.args)), message, hint)
    elif statement.proposition.op == "ne":
        message = "This holds with probability 1, but not for every outcome."
        yield Rival(replace(statement, proposition=surely(statement.proposition)), message, "Claim its probability.")


def _is_given_a_value(syntax: Syntax) -> bool:
    r"""Whether it is like `Y \mid X = x`."""
    conditions = syntax.args[-1].items if syntax.kind == "conditioned" else ()
    return any(item.is_link("=") and item.right.key for item in conditions)


def _may_define_psi(proposition: Node, written: list[Syntax]) -> bool:
    r"""Whether it is like `\psi(x) = \sin x`, with nothing on the right that belongs with the digamma function."""
    match proposition:
        case Node("eq", (Node("call", (Node("var"),), "digamma"), _)):
            kindred = [part for part in written if part.key in (r"\psi", r"\Gamma", r"\gamma") or part.kind == "big"]
            return len(kindred) == 1 and not any(part.kind == "integral" for part in written)
    return False
