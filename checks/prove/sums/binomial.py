"""The binomial theorem and its derivatives: terms k^p a^j b^(n - j) / (j! (n - j)!), where j is the index k shifted."""

from math import comb

from ...tree import Node, call, num
from ..kernel.build import add, both, div, eq, le, mul, power, sub, whole
from ..kernel.normal_form import Monomial, Poly
from .closed_forms import degree_of, falls, ratio_of
from .ranges import Piece, Range
from .reindexing import NEAR


def binomial(piece: Piece) -> Poly | None:
    span, goal = piece.range, piece.range.goal
    degree, factors = degree_of(piece) or (0, ())
    if not (found := _factorials(span, factors)) or not span.is_proper:
        return None
    offset, n = found
    missing, bases = _missing(span, offset, n), _bases(span, factors)
    if missing is None or not bases or not goal.plainly(both(whole(n.node), le(0, n.node))):
        return None
    (a, b), j = bases, Poly.atom(span.index) + offset
    scale = power(a.node, (-offset).node)
    above = mul(power(span.index, degree), scale, power(a.node, j.node), power(b.node, (n - j).node))
    model = div(above, mul(call("factorial", j.node), call("factorial", (n - j).node)))
    if not span.inner.plainly(eq(piece.body, model)):
        return None
    goal.note("sums", "The binomial theorem sums {}.", piece.node)
    total = div(mul(scale, _from_zero_to_n(a, b, n, offset, degree)), call("factorial", n.node))
    return goal.poly(sub(total, add(*(span.at(model, place) for place in missing))))


def _factorials(span: Range, factors: Monomial) -> tuple[Poly, Poly] | None:
    """j - k and n."""
    lines = [atom.argument.linear(span.index) for atom, k in factors if atom.kind == "gamma" and k == -1]
    offsets = {line[0].constant: line[1] - 1 for line in lines if line}
    return (offsets[1], offsets[1] + offsets[-1]) if len(lines) == 2 and set(offsets) == {1, -1} else None


def _missing(span: Range, offset: Poly, n: Poly) -> list[Poly] | None:
    """The few indices that the range lacks of those for which j runs from 0 to n."""
    before, after = (span.low + offset).constant, (n - span.high - offset).constant
    if not (isinstance(before, int) and isinstance(after, int) and 0 <= before < NEAR and 0 <= after < NEAR):
        return None
    return [*(span.low - 1 - i for i in range(before)), *(span.high + 1 + i for i in range(after))]


def _bases(span: Range, factors: Monomial) -> tuple[Poly, Poly] | None:
    """A proposal for a and b."""
    falling = [(atom, k) for atom, k in factors if atom.kind == "pow" and k > 0 and falls(span, atom)]
    if any(span.index.symbol in atom.node.args[0].free for atom, _ in falling):
        return None
    a = ratio_of(span, tuple(factor for factor in factors if factor[0].kind != "gamma" and factor not in falling))
    return None if a is None else (a, span.goal.poly(mul(*(power(atom.node.args[0], k) for atom, k in falling))))


def _from_zero_to_n(a: Poly, b: Poly, n: Poly, offset: Poly, degree: int) -> Node:
    """Newton's series writes k^p with the coefficients (j choose i), each of which takes a^i out of the sum."""
    terms = []
    for i in range(degree + 1):
        if step := Poly.sum((t - offset) ** degree * (-1) ** (i - t) * comb(i, t) for t in range(i + 1)):
            rest = power((a + b).node, (n - i).node)
            terms.append(mul(step.node, call("binom", n.node, num(i)), power(a.node, i), rest))
    return add(*terms)
