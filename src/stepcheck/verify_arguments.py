"""The arguments of `verify`, as work for a run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from stepcheck.checks import read, tree
from stepcheck.checks.core import document, latex, reading, report, statement

_FILE = "<verify>"


def as_reading(claim: Any, given: Any) -> reading.Reading:
    """The claim under one given or several, each of which is LaTeX or comes from SymPy."""
    givens = _listed(given)
    texts = [given for given in givens if isinstance(given, str)]
    if isinstance(claim, str) and len(texts) == len(givens):
        return _read(claim, texts)
    import sympy

    from stepcheck.checks.symbolic.typed import Unsupported, meaning

    try:
        objects = [given for given in givens if not isinstance(given, str)]
        meant = meaning(sympy.true if isinstance(claim, str) else claim, objects)
    except Unsupported as error:
        return _unread(str(claim), f"{error}.", "unsupported")
    except RecursionError:
        return _unread("", "This is nested too deeply.", "too-large")
    text = claim if isinstance(claim, str) else latex.latex(meant.statement.proposition)
    if isinstance(claim, str) or texts:
        return _read_mixture(text, meant.statement, texts)
    context, place = meant.statement.context, document.Place(_FILE, 1)
    stated = reading.Claim(_FILE, _site(text), text, "claim", meant.statement, facts=meant.facts, rivals=meant.rivals)
    false_fact = report.Problem(place, "contradictory-givens", "An earlier result among the givens is false.")
    return reading.Reading(
        claims=(stated,),
        premises=(reading.Premises(context, (place,) * len(context.givens), may_pin=True),),
        implied=tuple(reading.Implied(fact.statement, false_fact) for fact in meant.facts),
    )


def _listed(given: Any) -> list[Any]:
    """The dicts in a list from `solve` are alternatives, and so make one given."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable) or hasattr(given, "free_symbols"):
        return [given]
    givens = list(given)
    return [givens] if givens and all(isinstance(item, Mapping) for item in givens) else givens


def _read_mixture(claim: str, stated: statement.Statement, texts: Sequence[str]) -> reading.Reading:
    """What came from SymPy is written out, so that the reader matches its letters to those of the LaTeX by spelling."""
    context = stated.context
    reals = [letter for letter in context.variables if not letter.shape and not letter.symbol.is_whole]
    known = {letter for letter in reals if not _is_assumed(letter, context) and _is_declared(letter, texts)}
    plain = [letter for letter in context.variables if not letter.symbol.is_random]  # a law declares its letter
    declared = [_declaration(letter) for letter in plain if letter not in known]
    nodes = [stated.proposition, *(given.condition for given in context.givens)]
    calls = {part.symbol: part for node in nodes for part in node.walk() if part.op == "apply"}
    declared += [_signature(call) for call in calls.values() if not _is_declared(call, texts)]
    return _read(claim, [*declared, *context.as_written, *texts])


def _is_assumed(letter: tree.Node, context: statement.Context) -> bool:
    """Whether one of the context's givens mentions the letter."""
    return any(letter.symbol in given.condition.free for given in context.givens)


def _is_declared(letter: tree.Node, givens: Sequence[str]) -> bool:
    """Whether these givens, in LaTeX, introduce the letter by themselves."""
    arguments = f"({', '.join('1' * len(letter.args))})" if letter.args else ""
    found = _read(f"{letter.symbol.name}{arguments} = 0", givens)
    return not found.problems and all(claim.statement for claim in found.claims)


def _signature(call: tree.Node) -> str:
    return call.symbol.name + " : " + r" \times ".join([r"\mathbb{R}"] * len(call.args)) + r" \to \mathbb{R}"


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


def _site(text: str) -> report.Site:
    place = document.Place(_FILE, 1)
    return report.Site(place, place, replace(place, column=len(text) + 1), place, (0, len(text)))


def _unread(text: str, reason: str, code: str) -> reading.Reading:
    outcome = report.Outcome("unread", reason=reason, code=code)
    return reading.Reading(claims=(reading.Claim(_FILE, _site(text), text, "claim", None, outcome),))
