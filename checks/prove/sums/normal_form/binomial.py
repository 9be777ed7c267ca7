"""The binomial theorem and its derivatives: terms k^p a^j b^(n - j) / (j! (n - j)!), where j is the index k shifted."""

from math import comb

from ....tree import Node, call, num
from ...kernel.build import add, div, eq, mul, power, sub
from ...kernel.normal_form import Monomial, Poly
from ..ranges import Piece, Range
from .closed_forms import base_of, exponent_falls, ratio_of, split_degree
from .reindexing import NEAR


def binomial_theorem(piece: Piece) -> Poly | None:
    """Guess a, b and n from the factors of the term, and show that the term has the theorem's form."""
    span, goal = piece.range, piece.range.goal
    degree, factors = split_degree(piece) or (0, ())
    found = _offset_and_n(span, factors)
    if not found or not span.is_proper:
        return None
    offset, n = found
    missing = _missing_indices(span, offset, n)
    bases = _bases(span, factors)
    if missing is None or not bases:
        return None

    a, b = bases
    j = Poly.atom(span.index) + offset
    scale = power(a.node, (-offset).node)
    numerator = mul(power(span.index, degree), scale, power(a.node, j.node), power(b.node, (n - j).node))
    model = div(numerator, mul(call("factorial", j.node), call("factorial", (n - j).node)))
    if not span.inner.plainly(eq(piece.body, model)):
        return None

    goal.note("sums", "The binomial theorem sums {}.", piece.node)
    # n is whole, as the limits are. It is not negative where its factorial is defined.
    total = div(mul(scale, _from_zero_to_n(a, b, n, offset, degree)), call("factorial", n.node))
    surplus = add(*(span.at(model, index) for index in missing))
    return goal.poly(sub(total, surplus))


def _offset_and_n(span: Range, factors: Monomial) -> tuple[Poly, Poly] | None:
    """j - k and n, from the two factorials in the denominator."""
    lines = [atom.argument.linear(span.index) for atom, exponent in factors if atom.kind == "gamma" and exponent == -1]
    by_slope = {slope.constant: intercept - 1 for slope, intercept in filter(None, lines)}
    if len(lines) != 2 or set(by_slope) != {1, -1}:
        return None
    rising, falling = by_slope[1], by_slope[-1]
    return rising, rising + falling


def _missing_indices(span: Range, offset: Poly, n: Poly) -> list[Poly] | None:
    """The few indices that the range lacks of those for which j runs from 0 to n."""
    before = (span.low + offset).constant
    after = (n - span.high - offset).constant
    if before is None or after is None or before not in range(NEAR) or after not in range(NEAR):
        return None
    return [*(span.low - 1 - i for i in range(int(before))), *(span.high + 1 + i for i in range(int(after)))]


def _bases(span: Range, factors: Monomial) -> tuple[Poly, Poly] | None:
    """A guess at a and b."""
    falling = [(atom, k) for atom, k in factors if atom.kind == "pow" and k > 0 and exponent_falls(span, atom)]
    if any(span.moves(base_of(atom)) for atom, _ in falling):
        return None
    rising = tuple((atom, k) for atom, k in factors if atom.kind != "gamma" and (atom, k) not in falling)
    a = ratio_of(span, rising)
    if a is None:
        return None
    b = mul(*(power(base_of(atom), k) for atom, k in falling))
    return a, span.goal.poly(b)


def _from_zero_to_n(a: Poly, b: Poly, n: Poly, offset: Poly, degree: int) -> Node:
    """Newton's series writes k^p with the coefficients (j choose i), each of which takes a^i out of the sum."""
    terms = []
    for i in range(degree + 1):
        difference = Poly.sum((t - offset) ** degree * (-1) ** (i - t) * comb(i, t) for t in range(i + 1))
        if difference:
            rest = power((a + b).node, (n - i).node)
            terms.append(mul(difference.node, call("binom", n.node, num(i)), power(a.node, i), rest))
    return add(*terms)
