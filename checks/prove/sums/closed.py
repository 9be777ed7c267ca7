"""Sums with a closed form."""

from fractions import Fraction
from math import comb

from ...tree import Node, call, num
from ..algebra import is_zero, reciprocal
from ..build import add, both, div, eq, le, mul, ne, neg, power, sub, whole
from ..poly import Atom, Monomial, Poly, Rational, atom_of
from .limits import NEAR
from .piece import Piece, Range

MOST_DEGREE = 20


def _degree(piece: Piece) -> tuple[int, Monomial] | None:
    """p and the rest, if the body is index^p times the rest."""
    rest = dict(piece.monomial)
    degree = rest.pop(atom_of(piece.range.index), 0)
    return (int(degree), tuple(rest.items())) if degree in range(MOST_DEGREE) else None


def _ratio(span: Range, factors: Monomial) -> Poly | None:
    """The ratio of each term to the one before, if all the factors are exponential in the index."""
    ratios = [_growth(span, atom, exponent) for atom, exponent in factors]
    return None if None in ratios else span.goal.poly(mul(*filter(None, ratios)))


def _growth(span: Range, atom: Atom, exponent: Rational) -> Node | None:
    if atom.kind not in ("exp", "pow") or (atom.kind == "pow" and span.index.symbol in atom.node.args[0].free):
        return None
    if not (line := span.inner.poly(atom.node.args[-1]).linear(span.index)):
        return None
    slope = line[0] * exponent
    if atom.kind == "exp":
        return call("exp", slope.node)
    is_whole = slope.constant is not None and slope.constant.denominator == exponent.denominator == 1
    return power(atom.node.args[0], slope.node) if is_whole else None


def powers(piece: Piece) -> Poly | None:
    """The terms k^p r^k are the differences of Q(k) r^k for a polynomial Q, so their sum telescopes."""
    span, goal = piece.range, piece.range.goal
    is_explicit = all(atom.kind in ("var", "exp", "pow") for atom, _ in piece.monomial)
    falls = [_falls(span, atom) and k > 0 for atom, k in piece.monomial if atom.kind == "pow"]
    if is_explicit and falls and all(falls):  # the base may be zero, so the ratio is taken the other way
        return piece.summed(span.at(piece.body, span.low + span.high - Poly.atom(span.index)))
    if not (parts := _degree(piece)) or (ratio := _ratio(span, parts[1])) is None:
        return None
    degree, rest = parts
    if not span.is_proper:
        return goal.poly(span.unless_empty(piece.node))
    if is_zero(ratio - 1):
        coefficients = _faulhaber(degree)
    elif goal.plainly(ne(ratio.node, 1)):
        coefficients = _geometric(degree, ratio)
    else:
        return None

    def primitive(place: Poly) -> Poly:
        polynomial = Poly.sum(c * place**j for j, c in coefficients.items())
        return polynomial * goal.poly(span.at(Poly.term(rest).node, place))

    result = primitive(span.high + 1) - primitive(span.low)
    if piece.monomial:
        goal.note("sums", "By telescoping, {}.", eq(piece.node, result.node))
    return result


def _faulhaber(degree: int) -> dict[int, Poly]:
    """Q with Q(k + 1) - Q(k) = k^degree, by comparing coefficients from the top."""
    q: dict[int, Poly] = {}
    for j in range(degree, -1, -1):
        q[j + 1] = (int(j == degree) - Poly.sum(c * comb(i, j) for i, c in q.items())) * Fraction(1, j + 1)
    return q


def _geometric(degree: int, ratio: Poly) -> dict[int, Poly]:
    """Q with r Q(k + 1) - Q(k) = k^degree."""
    q: dict[int, Poly] = {}
    for j in range(degree, -1, -1):
        q[j] = (int(j == degree) - ratio * Poly.sum(c * comb(i, j) for i, c in q.items())) * reciprocal(ratio - 1)
    return q


def logarithms(piece: Piece) -> Poly | None:
    span = piece.range
    if piece.body != call("ln", span.index) or not span.is_proper:
        return None
    top, bottom = (call("ln", call("factorial", end.node)) for end in (span.high, span.low - 1))
    return span.goal.poly(sub(top, bottom))


def binomial(piece: Piece) -> Poly | None:
    """The binomial theorem and its derivatives: terms k^p a^j b^(n - j) / (j! (n - j)!), where j is k shifted."""
    span, goal = piece.range, piece.range.goal
    degree, factors = _degree(piece) or (0, ())
    lines = [atom.argument.linear(span.index) for atom, k in factors if atom.kind == "gamma" and k == -1]
    offsets = {line[0].constant: line[1] - 1 for line in lines if line}
    if len(lines) != 2 or set(offsets) != {1, -1} or not span.is_proper:
        return None
    j, n = Poly.atom(span.index) + offsets[1], offsets[1] + offsets[-1]
    before, after = (span.low + offsets[1]).constant, (n - span.high - offsets[1]).constant
    if not (isinstance(before, int) and isinstance(after, int) and 0 <= before < NEAR and 0 <= after < NEAR):
        return None
    rest = tuple(factor for factor in factors if factor[0].kind != "gamma")
    falling = tuple((atom, k) for atom, k in rest if atom.kind == "pow" and k > 0 and _falls(span, atom))
    a = _ratio(span, tuple(factor for factor in rest if factor not in falling))
    if a is None or not goal.plainly(both(whole(n.node), le(0, n.node))):
        return None
    b = goal.poly(mul(*(power(atom.node.args[0], k) for atom, k in falling)))
    scale = goal.poly(power(a.node, neg(offsets[1].node)))
    model = mul(scale.node, power(a.node, j.node), power(b.node, (n - j).node))
    model = div(mul(power(span.index, degree), model), mul(*(call("factorial", x.node) for x in (j, n - j))))
    if not span.inner.plainly(eq(piece.body, model)):
        return None
    missing = [*(span.low - 1 - i for i in range(before)), *(span.high + 1 + i for i in range(after))]
    # Newton's series writes k^p with the falling powers of j, each of which takes a factor a^i out of the sum.
    differences = (
        Poly.sum((-offsets[1] + t) ** degree * (-1) ** (i - t) * comb(i, t) for t in range(i + 1))
        for i in range(degree + 1)
    )
    whole_sum = add(
        *(
            mul(d.node, call("binom", n.node, num(i)), power(a.node, i), power((a + b).node, (n - i).node))
            for i, d in enumerate(differences)
            if d
        )
    )
    goal.note("sums", "The binomial theorem sums {}.", piece.node)
    total = div(mul(scale.node, whole_sum), call("factorial", n.node))
    return goal.poly(sub(total, add(*(span.at(model, place) for place in missing))))


def _falls(span: Range, atom: Atom) -> bool:
    line = span.inner.poly(atom.node.args[1]).linear(span.index)
    return line is not None and line[0] == -1
