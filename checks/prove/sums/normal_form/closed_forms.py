"""Sums with a closed form."""

from fractions import Fraction
from math import comb

from ....tree import Node, call
from ...kernel.build import add, eq, lt, mul, ne, power, sub
from ...kernel.factors import is_zero, reciprocal
from ...kernel.normal_form import Atom, Monomial, Poly, Rational, atom_of
from ...proposals.questions import proposed
from ..ranges import Piece, Range

MOST_DEGREE = 20


def split_degree(piece: Piece) -> tuple[int, Monomial] | None:
    """p and the rest, if the body is index^p times the rest."""
    rest = dict(piece.monomial)
    degree = rest.pop(atom_of(piece.range.index), 0)
    return (int(degree), tuple(rest.items())) if degree in range(MOST_DEGREE) else None


def ratio_of(span: Range, factors: Monomial) -> Poly | None:
    """The ratio of each term to the one before, if all the factors are exponential in the index."""
    ratios = [_ratio_of_power(span, atom, times) for atom, times in factors]
    return None if None in ratios else span.goal.poly(mul(*filter(None, ratios)))


def _ratio_of_power(span: Range, atom: Atom, times: Rational) -> Node | None:
    match atom.node:
        case Node("call", (exponent,), "exp"):
            slope = _slope(span, exponent)
            return None if slope is None else call("exp", (slope * times).node)
        case Node("pow", (base, exponent)) if not span.moves(base) and times.denominator == 1:
            slope = _slope(span, exponent)
            step = None if slope is None else (slope * times).constant
            return power(base, step) if step is not None and step.denominator == 1 else None
    return None


def _slope(span: Range, node: Node) -> Poly | None:
    """By how much the node grows with each term, if that is constant."""
    line = span.inner.poly(node).linear(span.index)
    if line is None:
        return None
    slope, _ = line
    return slope


def base_of(atom: Atom) -> Node:
    base, _ = atom.node.args
    return base


def exponent_falls(span: Range, atom: Atom) -> bool:
    """Whether the exponent of a power goes down by one with each term."""
    _, exponent = atom.node.args
    return _slope(span, exponent) == -1


def _all_exponents_fall(piece: Piece) -> bool:
    is_explicit = all(atom.kind in ("var", "exp", "pow") for atom, _ in piece.monomial)
    falling = [exponent_falls(piece.range, atom) and k > 0 for atom, k in piece.monomial if atom.kind == "pow"]
    return is_explicit and bool(falling) and all(falling)


def powers(piece: Piece) -> Poly | None:
    """The terms k^p r^k are the differences of Q(k) r^k for a polynomial Q, so their sum telescopes."""
    span, goal = piece.range, piece.range.goal
    if _all_exponents_fall(piece):  # the base may be zero, so the ratio is taken the other way
        mirrored = span.low + span.high - Poly.atom(span.index)
        return piece.summed(span.at(piece.body, mirrored))
    parts = split_degree(piece)
    if not parts:
        return None
    degree, rest = parts
    ratio = ratio_of(span, rest)
    if ratio is None:
        return None
    if not span.is_proper:
        return goal.poly(span.unless_empty(piece.node))
    if is_zero(ratio - 1):
        coefficients = _faulhaber(degree)
    elif goal.plainly(ne(ratio.node, 1)):
        coefficients = _geometric(degree, ratio)
    else:
        return None

    def antidifference(place: Poly) -> Poly:
        polynomial = Poly.sum(c * place**j for j, c in coefficients.items())
        return polynomial * goal.poly(span.at(Poly.term(rest).node, place))

    result = antidifference(span.high + 1) - antidifference(span.low)
    if piece.monomial:
        goal.note("sums", "By telescoping, {}.", eq(piece.node, result.node))
    return result


def _faulhaber(degree: int) -> dict[int, Poly]:
    """Q with Q(k + 1) - Q(k) = k^degree, by comparing coefficients from the top.

    >>> _faulhaber(1)
    {2: Poly(1/2), 1: Poly(-1/2)}
    """
    q: dict[int, Poly] = {}
    for j in range(degree, -1, -1):
        wanted = 1 if j == degree else 0
        q[j + 1] = (wanted - _shifted_coefficient(q, j)) * Fraction(1, j + 1)
    return q


def _geometric(degree: int, ratio: Poly) -> dict[int, Poly]:
    """Q with r Q(k + 1) - Q(k) = k^degree."""
    q: dict[int, Poly] = {}
    for j in range(degree, -1, -1):
        wanted = 1 if j == degree else 0
        q[j] = (wanted - ratio * _shifted_coefficient(q, j)) * reciprocal(ratio - 1)
    return q


def _shifted_coefficient(q: dict[int, Poly], j: int) -> Poly:
    """The coefficient of k^j in Q(k + 1)."""
    return Poly.sum(coefficient * comb(i, j) for i, coefficient in q.items())


def logarithms(piece: Piece) -> Poly | None:
    """The logarithms of consecutive whole numbers add up to that of a quotient of factorials."""
    span = piece.range
    if piece.body != call("ln", span.index) or not span.is_proper:
        return None
    top, bottom = (call("ln", call("factorial", end.node)) for end in (span.high, span.low - 1))
    return span.goal.poly(sub(top, bottom))


def by_sympy(span: Range, term: Poly) -> Poly | None:
    """The sum of a term that SymPy writes as T(k + 1) - T(k).

    That is checked for each k before the last, and the last term is added, so T need not be defined beyond the range.
    """
    goal, k = span.goal, span.index
    for antidifference in proposed(span.inner, "antidifference", [term], [k]):
        if not span.is_occupied:
            return goal.poly(span.unless_empty(span.over(term.node)))
        step = sub(span.at(antidifference, add(k, 1)), antidifference)
        span.inner.assuming(lt(k, span.high.node)).require(eq(step, term.node))
        first, last = (span.at(antidifference, end) for end in (span.low, span.high))
        sentence = "SymPy proposes that {} telescopes; the steps of {} are checked to be its terms."
        goal.note("sums", sentence, span.over(term.node), antidifference)
        return goal.poly(add(sub(last, first), span.at(term.node, span.high)))
    return None
