"""The order of summation. Of the orders in which a multiple sum can be written, the simplest is its normal form."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from ....tree import Node, call, make
from ...kernel.build import at, mul, power, sub
from ...kernel.normal_form import Poly
from ..ranges import INDEX, Piece, Range

# Each further index multiplies the orders to compare.
MOST_SUMS = 4


def simplest(piece: Piece, itself: Poly, in_order: Callable[[Node], Poly]) -> Poly:
    """The simplest of the sum's spellings with one of its inner indices outermost."""
    goal = piece.range.goal
    if not 0 < _count_sums(piece.body) < MOST_SUMS:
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


def _count_sums(node: Node) -> int:
    """How many indices a product has once it is written as one multiple sum."""
    match node:
        case Node("pow", (base, Node("num") as exponent)):
            return _count_sums(base) * max(int(exponent.value), 0)
        case Node("sum", operands):
            return 1 + sum(map(_count_sums, operands))
        case Node("mul", operands):
            return sum(map(_count_sums, operands))
    return 0


def _count_triangles(node: Node) -> int:
    """How many of its sums end at an index of another."""
    upper_limits = [part.args[-1] for part in node.walk() if part.op == "sum"]
    return sum(not high.free <= node.free for high in upper_limits)


def _complexity(poly: Poly) -> list[tuple[int, int, int, str]]:
    """A key by which triangles are worse than rectangles, and more indices worse than fewer."""
    sums = [atom for atom in poly.atoms if _count_sums(atom.node)]
    measures = ((_count_triangles(atom.node), _count_sums(atom.node), atom.node.size, str(atom)) for atom in sums)
    return sorted(measures, reverse=True)


def _exchanged(span: Range, body: Node) -> Iterator[Node]:
    """The sum of the body over the range, with each inner index in turn outermost."""
    index, low, high = span.index, span.low.node, span.high.node
    for j, term, start, stop in _as_sums(span, body, (body, index, low, high)):
        if span.moves(start):
            continue
        if not span.moves(stop):
            yield make("sum", j, make("sum", index, term, low, high), start, stop)
            continue
        match span.inner.poly(stop).linear(index):
            case (slope, lead) if slope == 1:  # start <= j <= index + lead says that index >= j - lead
                first = call("max", low, sub(j, lead.node))
                yield make("sum", j, make("sum", index, term, first, high), start, (span.high + lead).node)


def _as_sums(span: Range, body: Node, beside: tuple[Node, ...]) -> Iterator[tuple[Node, Node, Node, Node]]:
    """Each way to write a product as one sum, as (index, body, low, high)."""
    for total, others in _sums_among_factors(body):
        _, _, start, stop = total.args
        j = span.goal.fresh(INDEX, *beside)
        (term,) = at(total, j)
        yield j, mul(*others, term), start, stop
        for deeper, rest, low, high in _as_sums(span, term, (*beside, j)):
            if j.symbol not in low.free | high.free:
                yield deeper, make("sum", j, mul(*others, rest), start, stop), low, high


def _sums_among_factors(body: Node) -> Iterator[tuple[Node, list[Node]]]:
    """Each sum that is a factor of the body, with the other factors."""
    factors = body.args if body.op == "mul" else (body,)
    for place, factor in enumerate(factors):
        others = [*factors[:place], *factors[place + 1 :]]
        match factor:
            case Node("sum"):
                yield factor, others
            case Node("pow", (Node("sum") as total, Node("num") as times)):
                if times.value.denominator == 1 and times.value >= 1:
                    yield total, [*others, power(total, times.value - 1)]
