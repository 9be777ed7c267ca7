"""Sums with a closed form."""

from fractions import Fraction
from math import comb

from ...tree import Node, call
from ..kernel.build import eq, mul, ne, power, sub
from ..kernel.factors import is_zero, reciprocal
from ..kernel.normal_form import Atom, Monomial, Poly, Rational, atom_of
from .ranges import Piece, Range

MOST_DEGREE = 20


def degree_of(piece: Piece) -> tuple[int, Monomial] | None:
    """p and the rest, if the body is index^p times the rest."""
    rest = dict(piece.monomial)
    degree = rest.pop(atom_of(piece.range.index), 0)
    return (int(degree), tuple(rest.items())) if degree in range(MOST_DEGREE) else None


def ratio_of(span: Range, factors: Monomial) -> Poly | None:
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
    falling = [falls(span, atom) and k > 0 for atom, k in piece.monomial if atom.kind == "pow"]
    if is_explicit and falling and all(falling):  # the base may be zero, so the ratio is taken the other way
        return piece.summed(span.at(piece.body, span.low + span.high - Poly.atom(span.index)))
    if not (parts := degree_of(piece)) or (ratio := ratio_of(span, parts[1])) is None:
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


def falls(span: Range, atom: Atom) -> bool:
    """Whether the exponent of a power goes down by one with each term."""
    line = span.inner.poly(atom.node.args[1]).linear(span.index)
    return line is not None and line[0] == -1
