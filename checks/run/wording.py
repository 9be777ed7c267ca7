"""An outcome fitted to the step as it is written. The engines see only its tree, which has no `>` and no units."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ..core.reading import Claim
from ..core.report import Outcome
from ..core.statement import Shown, Statement
from ..tree import Node

_IMPLIES = re.compile(r"\\(?:implies|Rightarrow|Longrightarrow)\b|[⇒⟹]")
_GREATER = re.compile(r"(?<!\\)>|[≥⩾]|\\(?:gt|ge|geq|geqq|geqslant)(?![a-zA-Z])")
_LESS = re.compile(r"[<≤⩽]|\\(?:lt|le|leq|leqq|leqslant)(?![a-zA-Z])")
_LEADING_NUMBER = re.compile(r"[\s&-]*(\d*\.?\d+)(?![\d.])(?!.*\1)", re.DOTALL)  # one that is not typed again
_LOG_WITHOUT_BASE = re.compile(r"\\log(?![a-zA-Z]|\s*_)")
_UNIT = re.compile(r"\d(?:\}|\s|~|\\[,;: ])*(?:\\(?:text|mathrm|mbox)\b|\^\{?\\circ|°)")


def may_have_units(source: str) -> bool:
    """Whether a number on the page is followed by upright letters or a degree sign."""
    return bool(_UNIT.search(source))


def as_written(claim: Claim, outcome: Outcome, units: bool) -> Outcome:
    """With the sides in the author's order, and a trace that opens with what was assumed in silence."""
    if not claim.statement or outcome.verdict == "undecided":
        return outcome
    proposition = claim.statement.proposition
    if outcome.witness:
        part, in_conclusion = _compared_part(proposition)
        sides = _in_written_order(outcome.witness.sides, claim, part, in_conclusion)
        outcome = replace(outcome, witness=replace(outcome.witness, sides=sides), in_conclusion=in_conclusion)
    assumptions = list(_independence(claim.statement))
    if any(map(_LOG_WITHOUT_BASE.search, (claim.latex, *outcome.givens))):
        assumptions.append(r"$\log$ is taken as the natural logarithm.")
    if units and (outcome.witness or not proposition.free):
        assumptions.append("Any quantity with a unit is worked out here in SI base units.")
    return replace(outcome, trace=(*assumptions, *outcome.trace))


def _compared_part(proposition: Node) -> tuple[Node, bool]:
    """The part whose sides a witness gives, and whether it is the conclusion of an implication."""
    in_conclusion = False
    while proposition.op in ("each", "implies"):
        in_conclusion |= proposition.op == "implies"
        proposition = proposition.args[1]
    return proposition, in_conclusion


def _in_written_order(sides: tuple[Shown, ...], claim: Claim, part: Node, in_conclusion: bool) -> tuple[Shown, ...]:
    """No sides are given where it is unclear which relation they belong to."""
    if part.op == "and":
        return ()
    if part.op == "rounds" and _opens_with_printed(claim.latex, part):
        return sides[::-1]
    if not in_conclusion or part.op not in ("lt", "le"):
        return sides[::-1] if claim.mirrored else sides
    conclusion = _IMPLIES.split(claim.latex)[-1]
    if not _GREATER.search(conclusion):
        return sides
    return () if _LESS.search(conclusion) else sides[::-1]


def _opens_with_printed(latex: str, rounds: Node) -> bool:
    """Whether the rounded number is on the left, as in `0.33 = x`. The tree always has it second."""
    number = _LEADING_NUMBER.match(latex)
    printed = (node.args[0] for node in rounds.args[1].walk() if node.op == "about")
    return bool(number and any(value.op == "num" and abs(value.value) == Fraction(number[1]) for value in printed))


def _independence(statement: Statement) -> Iterator[str]:
    laws = [law for law in statement.context.laws if law.variable.symbol in statement.proposition.free]
    names = [f"${law.variable.symbol.name}$" for law in laws]
    if len(names) > 1:
        yield f"{', '.join(names[:-1])} and {names[-1]} are declared separately, and so are taken as independent."
    for law, name in zip(laws, names):
        if law.index:
            yield f"The entries of {name} are taken as independent."
