"""What hypotheses about every index say inside a sum."""

from collections.abc import Iterator
from fractions import Fraction

from ....tree import Node, var
from ...kernel.build import at, between, conjuncts, replace
from ...kernel.goal import Goal
from ...kernel.hypotheses import instances
from ...kernel.normal_form import Monomial, Poly
from ...kernel.signs import gap, is_comparison
from ..ranges import Piece
from ..relevant_sums import visible

# Givens may define families by one another, round in a circle.
_REWRITING = "rewriting terms by the givens", 3


def stated_instances(goal: Goal, node: Node) -> Iterator[tuple[Goal, Node]]:
    """Hypotheses about a sum for each index, at the indices of this one; each after the goal in which to read it."""
    letters = [var(symbol) for symbol in sorted(node.free) if symbol.is_whole]
    sizes = {size for part in node.walk() for size in part.shape}
    indices = [letter for letter in letters if letter in node.walk() and letter not in sizes]
    for home, hypothesis in goal.links():
        if hypothesis.op == "each" and any(part.op == "sum" for part in hypothesis.walk()):
            yield from _at_indices(goal, home, hypothesis, indices)


def _at_indices(goal: Goal, home: Goal, hypothesis: Node, indices: list[Node]) -> Iterator[tuple[Goal, Node]]:
    if hypothesis.op != "each":
        yield home, hypothesis
        return
    _, _, low, high = hypothesis.args
    for index in indices:
        extent = between(low, index, high)
        if goal.plainly(extent):
            (instance,) = at(hypothesis, index)
            for part in conjuncts(instance):
                yield from _at_indices(goal, home.assuming(extent), part, indices)


def stated_value(piece: Piece) -> Poly | None:
    """The value that a hypothesis gives the sum, as when each row of a table is known to add up to 1."""
    goal = piece.range.goal
    (monomial,) = goal.atom(piece.node).terms
    for home, equation in stated_instances(goal, piece.node):
        value = _solved_for(monomial, home, equation)
        if value is not None and not _has_sums(value.node):
            goal.note("sums", "By assumption, {}.", equation)
            return value
    return None


def stated_terms(piece: Piece) -> Poly | None:
    """A family whose entries are given by a formula in other things is replaced by it."""
    inner = piece.range.inner
    for _, equation in instances(inner, [piece.body]):
        # What is known of a random letter's value does not hold within an average.
        if equation.op != "eq" or inner.is_random(equation):
            continue
        entry, value = equation.args
        if _is_simpler(value, entry, piece):
            body = replace(piece.body, inner.normal(entry), value)
            if body != piece.body:
                inner.note("sums", "By assumption, {}.", equation)
                with inner.nested(*_REWRITING):
                    return piece.summed(body)
    return None


def _is_simpler(value: Node, entry: Node, piece: Piece) -> bool:
    """Whether the value is constant, or does not mention the family of which it is an entry."""
    match entry:
        case Node("entry", (Node("var") as family, *_)):
            is_constant = not piece.range.moves(value) and not _has_sums(value)
            return is_constant or family.symbol not in value.free
    return False


def stated_product(piece: Piece) -> Poly | None:
    """An equation for the whole term is used if it leaves no sum, as detailed balance does."""
    inner = piece.range.inner
    for home, equation in instances(inner, [piece.body]):
        body = None if _has_sums(equation) else _solved_for(piece.monomial, home, equation)
        if body is None:
            continue
        with inner.nested(*_REWRITING):
            value = inner.attempt(piece.summed, body.node)
        if value is not None and not _has_sums(value.node):
            inner.note("sums", "By assumption, {}.", equation)
            return value
    return None


def _has_sums(node: Node) -> bool:
    return any(visible(node, "sum"))


def _solved_for(monomial: Monomial, home: Goal, equation: Node) -> Poly | None:
    if equation.op != "eq" or not is_comparison(equation):
        return None
    difference = home.attempt(gap, home, equation)
    if not difference or monomial not in difference.terms:
        return None
    return Poly.term(monomial) - difference * Fraction(1, difference.terms[monomial])


def two_valued(piece: Piece) -> Poly | None:
    """An entry that is a or b has the square (a + b) x - a b. So indicators and signs have no higher powers."""
    squared = [atom for atom, exponent in piece.monomial if atom.kind == "entry" and exponent >= 2]
    for atom in squared:
        for _, choice in instances(piece.range.inner, [atom.node]):
            match choice.op, choice.args:
                case "or", (Node("eq", (x, a)), Node("eq", (y, b))) if x == y == atom.node and a.op == b.op == "num":
                    square = Poly.atom(x) * (a.value + b.value) - a.value * b.value
                    others = Poly.term([*piece.monomial, (atom, -2)])
                    return piece.summed((others * square).node)
    return None
