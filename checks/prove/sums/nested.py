"""The order of summation. Of the orders in which a multiple sum can be written, the simplest is its normal form."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from ...tree import Node, call, make
from ..kernel.build import at, mul, power, sub
from ..kernel.normal_form import Poly
from .ranges import INDEX, Piece, Range

# Each further index multiplies the orders to compare.
MOST_SUMS = 4


def least(piece: Piece, itself: Poly, in_order: Callable[[Node], Poly]) -> Poly:
    """The simplest of the sum's spellings with one of its inner indices outermost."""
    goal = piece.range.goal
    if not 0 < _sums(piece.body) < MOST_SUMS:
        return itself
    spellings = [itself]
    for node in _exchanged(piece.range, piece.body):
        if (other := goal.attempt(in_order, node)) is not None:
            spellings.append(_solved(itself, other))
    best = min(spellings, key=_complexity)
    if best != itself:
        goal.note("sums", "The order of summation is exchanged in {}.", piece.node)
    return best


def _solved(itself: Poly, other: Poly) -> Poly:
    """From S = c S + R follows S = R / (1 - c): a symmetric sum over a triangle is half that over the square."""
    (monomial,) = itself.terms
    share = other.terms.get(monomial, 0)
    return itself if share == 1 else (other - itself * share) * Fraction(1, 1 - share)


def _sums(node: Node) -> int:
    if node.op == "pow" and node.args[1].op == "num":
        return _sums(node.args[0]) * max(int(node.args[1].value), 0)
    return (node.op == "sum") + sum(map(_sums, node.args)) if node.op in ("sum", "mul") else 0


def _complexity(poly: Poly) -> list[tuple[int, int, int, str]]:
    def slanted(node: Node) -> int:
        return sum(part.op == "sum" and not part.args[3].free <= node.free for part in node.walk())

    measures = ((slanted(atom.node), _sums(atom.node), atom.node.size, str(atom)) for atom in poly.atoms)
    return sorted((measure for measure in measures if measure[1]), reverse=True)


def _exchanged(span: Range, body: Node) -> Iterator[Node]:
    index, low, high = span.index, span.low.node, span.high.node
    for j, inner, start, stop in _surfaced(span, body, (body, index, low, high)):
        if index.symbol not in start.free | stop.free:
            yield make("sum", j, make("sum", index, inner, low, high), start, stop)
        elif index.symbol not in start.free and (line := span.inner.poly(stop).linear(index)) and line[0] == 1:
            # start <= j <= index + lead says that index >= j - lead
            first = call("max", low, sub(j, line[1].node))
            yield make("sum", j, make("sum", index, inner, first, high), start, (span.high + line[1]).node)


def _surfaced(span: Range, body: Node, beside: tuple[Node, ...]) -> Iterator[tuple[Node, Node, Node, Node]]:
    """Each way to write a product as one sum, as (index, body, low, high)."""
    factors = body.args if body.op == "mul" else (body,)
    for place, factor in enumerate(factors):
        base, times = factor.args if factor.op == "pow" else (factor, None)
        if base.op != "sum" or (times and (times.op != "num" or times.value.denominator != 1 or times.value < 1)):
            continue
        others = [*factors[:place], *factors[place + 1 :], *([power(base, times.value - 1)] if times else [])]
        j = span.goal.fresh(INDEX, *beside)
        inner, (start, stop) = at(base, j)[0], base.args[2:]
        yield j, mul(*others, inner), start, stop
        for deeper, rest, low, high in _surfaced(span, inner, (*beside, j)):
            if j.symbol not in low.free | high.free:
                yield deeper, make("sum", j, mul(*others, rest), start, stop), low, high
