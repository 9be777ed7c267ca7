"""What hypotheses about every index say inside a sum."""

from collections.abc import Iterator
from fractions import Fraction

from ...tree import Node, var
from ..kernel.build import at, between, conjuncts, replace
from ..kernel.goal import Goal
from ..kernel.hypotheses import instances
from ..kernel.normal_form import Monomial, Poly
from ..kernel.signs import gap, is_comparison
from .ranges import Piece
from .relevant_sums import visible

# Givens may define families by one another, round in a circle.
_REWRITING = "rewriting terms by the givens", 3


def stated_instances(goal: Goal, node: Node) -> Iterator[tuple[Goal, Node]]:
    """Hypotheses about a sum for each index, at the indices of this one; each after the goal in which to read it."""
    indices = [var(symbol) for symbol in sorted(node.free) if symbol.is_whole]
    shapes = {size for part in node.walk() for size in part.shape}
    indices = [index for index in indices if index in node.walk() and index not in shapes]
    for home, hypothesis in goal.links():
        if hypothesis.op == "each" and any(part.op == "sum" for part in hypothesis.walk()):
            yield from _at(goal, home, hypothesis, indices)


def _at(goal: Goal, home: Goal, hypothesis: Node, indices: list[Node]) -> Iterator[tuple[Goal, Node]]:
    if hypothesis.op != "each":
        yield home, hypothesis
        return
    for index in indices:
        extent = between(hypothesis.args[2], index, hypothesis.args[3])
        for part in conjuncts(at(hypothesis, index)[0]) if goal.plainly(extent) else ():
            yield from _at(goal, home.assuming(extent), part, indices)


def stated_value(piece: Piece) -> Poly | None:
    """As when each row of a table is known to add up to 1."""
    goal = piece.range.goal
    (monomial,) = goal.atom(piece.node).terms
    for home, equation in stated_instances(goal, piece.node):
        value = _solved_for(monomial, home, equation)
        if value is not None and not any(visible(value.node, "sum")):
            goal.note("sums", "By assumption, {}.", equation)
            return value
    return None


def stated_terms(piece: Piece) -> Poly | None:
    """A family whose entries are given by a formula in other things is replaced by it."""
    inner = piece.range.inner
    for _, equation in instances(inner, [piece.body]):
        if inner.is_random(equation):  # it says nothing of the letter within an average
            continue
        entry, value = equation.args if equation.op == "eq" else (equation, equation)
        if entry.op == "entry" and entry.args[0].op == "var" and _is_simpler(value, entry, piece):
            body = replace(piece.body, inner.normal(entry), value)
            if body != piece.body:
                inner.note("sums", "By assumption, {}.", equation)
                with inner.nested(*_REWRITING):
                    return piece.summed(body)
    return None


def stated_exchange(piece: Piece) -> Poly | None:
    """An equation for the whole term is used if it leaves no sum, as detailed balance does."""
    inner = piece.range.inner
    for home, equation in instances(inner, [piece.body]):
        body = None if any(visible(equation, "sum")) else _solved_for(piece.monomial, home, equation)
        with inner.nested(*_REWRITING):
            value = None if body is None else inner.attempt(piece.summed, body.node)
        if value is not None and not any(visible(value.node, "sum")):
            inner.note("sums", "By assumption, {}.", equation)
            return value
    return None


def _solved_for(monomial: Monomial, home: Goal, equation: Node) -> Poly | None:
    difference = home.attempt(gap, home, equation) if equation.op == "eq" and is_comparison(equation) else None
    if not difference or monomial not in difference.terms:
        return None
    return Poly.term(monomial) - difference * Fraction(1, difference.terms[monomial])


def two_valued(piece: Piece) -> Poly | None:
    """An entry that is a or b has the square (a + b) x - a b. So indicators and signs have no higher powers."""
    inner = piece.range.inner
    for atom, exponent in piece.monomial:
        for _, choice in instances(inner, [atom.node]) if atom.kind == "entry" and exponent >= 2 else ():
            match choice.op, choice.args:
                case "or", (Node("eq", (x, a)), Node("eq", (y, b))) if x == y == atom.node and a.op == b.op == "num":
                    square = Poly.atom(x) * (a.value + b.value) - a.value * b.value
                    return piece.summed((Poly.term([*piece.monomial, (atom, -2)]) * square).node)
    return None


def _is_simpler(value: Node, entry: Node, piece: Piece) -> bool:
    is_fixed = piece.range.index.symbol not in value.free and not any(visible(value, "sum"))
    return is_fixed or entry.args[0].symbol not in value.free
