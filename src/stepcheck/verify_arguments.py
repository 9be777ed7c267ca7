"""The arguments of `verify`, as work for a run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stepcheck.checks import read, tree
from stepcheck.checks.core import document, latex, reading, report, statement

_FILE = "<verify>"


def as_reading(claim: Any, givens: Sequence[Any]) -> reading.Reading:
    """The claim under its givens, each of which is LaTeX or a SymPy relation."""
    texts = [given for given in givens if isinstance(given, str)]
    if isinstance(claim, str) and len(texts) == len(givens):
        return _read(claim, texts)
    from .from_sympy import Translator, Unsupported

    translator = Translator()
    try:
        for given in givens:
            if not isinstance(given, str):
                translator.assume(given)
        stated = claim if isinstance(claim, str) else translator.proposition(claim)
    except Unsupported as error:
        return _single(str(claim), None, report.Outcome("unread", reason=f"{error}.", code="unsupported"))
    except RecursionError:
        return _single("", None, report.Outcome("unread", reason="This is nested too deeply.", code="too-large"))
    context = translator.letters.context()
    if isinstance(stated, tree.Node) and not texts:
        return _single(latex.latex(stated), statement.Statement(stated, context))
    return _read_mixture(stated if isinstance(stated, str) else latex.latex(stated), context, texts)


def _read_mixture(claim: str, context: statement.Context, texts: Sequence[str]) -> reading.Reading:
    """What came from SymPy is written out, so that the reader matches its letters to those of the LaTeX by spelling."""
    reals = [letter for letter in context.variables if not letter.shape and not letter.symbol.is_whole]
    known = {letter for letter in reals if not _is_assumed(letter, context) and _is_declared(letter, texts)}
    declared = [_declaration(letter) for letter in context.variables if letter not in known]
    conditions = [given.latex for given in context.givens]
    return _read(claim, [*declared, *conditions, *texts])


def _is_assumed(letter: tree.Node, context: statement.Context) -> bool:
    """Whether one of the context's givens mentions the letter."""
    return any(letter.symbol in given.condition.free for given in context.givens)


def _is_declared(letter: tree.Node, givens: Sequence[str]) -> bool:
    """Whether these givens, in LaTeX, introduce the letter by themselves."""
    found = _read(f"{letter.symbol.name} = 0", givens)
    return not found.problems and all(claim.statement for claim in found.claims)


def _declaration(letter: tree.Node) -> str:
    sizes = letter.shape[:1] if letter.shape[1:] == (tree.ONE,) else letter.shape
    power = "^{" + r" \times ".join(map(latex.latex, sizes)) + "}" if sizes else ""
    numbers = r"\mathbb{Z}" if letter.symbol.is_whole else r"\mathbb{R}"
    return rf"{letter.symbol.name} \in {numbers}{power}"


def _read(claim: str, givens: Sequence[str]) -> reading.Reading:
    """As a page with a `given` block and one formula."""
    *above, formula = (
        document.Element("math", document.Place(_FILE, line), text=text.strip().strip("$"))
        for line, text in enumerate([*givens, claim], 1)
    )
    top = document.Place(_FILE, 0)
    paragraph = document.Element("paragraph", top, tuple(above))
    block = document.Element("block", top, (paragraph,), attributes={"class": "given"})
    page = document.Element("page", top, (block, document.Element("paragraph", formula.place, (formula,))))
    return read.read_pages([report.Page(_FILE, "", page)])


def _single(text: str, stated: statement.Statement | None, unread: report.Outcome | None = None) -> reading.Reading:
    """One claim that needs no reading: a statement, or the outcome that says why there is none."""
    place = document.Place(_FILE, 1)
    site = report.Site(place, place, replace(place, column=len(text) + 1), place, (0, len(text)))
    claim = reading.Claim(_FILE, site, text, "claim", stated, unread)
    if not stated:
        return reading.Reading(claims=(claim,))
    premises = reading.Premises(stated.context, (place,) * len(stated.context.givens))
    return reading.Reading(claims=(claim,), premises=(premises,))
