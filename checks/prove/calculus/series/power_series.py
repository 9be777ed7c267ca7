"""The classical power series, with their terms multiplied by any polynomial in the index."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ....tree import ONE, TRUE, Node, num, substitute
from ...kernel.build import HALF, add, both, div, eq, le, lt, mul, ne, power, right_side, sub
from ...kernel.factors import cancel, factor
from ...kernel.goal import Goal
from ...kernel.lemma import Lemma, apply
from ...kernel.normal_form import Poly, read
from ...kernel.rules import NoProof
from .. import lemmas
from ..derivatives.differentiability import slope
from ..expressions import by_powers, fresh_real, kind, parts_with

# How far the first term may be from that of the classical series.
SHIFTS = range(4)


@dataclass(frozen=True)
class PowerSeries:
    """A lemma that sums weight(j) z^(step j + offset) from j = first, with values for its letters other than z."""

    lemma: Lemma
    parameters: dict[str, Node]
    step: int = 1
    offset: int = 0

    def _instance(self, part: Node, **values: Node) -> Node:
        named = self.parameters | values
        letters = (letter for letter in part.free if letter.name in named)
        return substitute(part, {letter: named[letter.name] for letter in letters})

    @property
    def _sum(self) -> Node:
        total, _ = self.lemma.conclusion.node.args
        return total

    @property
    def first(self) -> int:
        _, _, low, _ = self._sum.args
        return int(low.value)

    def weight(self, j: Node) -> Node:
        _, term, _, _ = self._sum.args
        if term.op != "mul":
            return ONE
        weight, _ = term.args
        return self._instance(weight, j=j)

    def power(self, z: Node, j: Node) -> Node:
        return power(z, add(mul(self.step, j), self.offset))

    def value(self, z: Node) -> Node:
        return self._instance(right_side(self.lemma.conclusion.node), z=z)

    def inside_radius(self, z: Node) -> Node:
        """Each of these series converges everywhere, or has the radius 1."""
        return both(lt(-1, z), lt(z, 1)) if self.lemma.premises else TRUE


_WITHOUT_PARAMETERS = (
    PowerSeries(lemmas.GEOMETRIC_SERIES, {}),
    PowerSeries(lemmas.LOGARITHMIC_SERIES, {}),
    PowerSeries(lemmas.EXPONENTIAL_SERIES, {}),
    PowerSeries(lemmas.COSH_SERIES, {}, step=2),
    PowerSeries(lemmas.SINH_SERIES, {}, step=2, offset=1),
    PowerSeries(lemmas.COSINE_SERIES, {}, step=2),
    PowerSeries(lemmas.SINE_SERIES, {}, step=2, offset=1),
    PowerSeries(lemmas.ARTANH_SERIES, {}, step=2, offset=1),
    PowerSeries(lemmas.ARCTAN_SERIES, {}, step=2, offset=1),
)


def as_power_series(goal: Goal, term: Poly, k: Node, low: Node) -> Node | None:
    """The sum of the term from k = low, if a shift of the index makes it that of a classical series."""
    for series in _candidates(goal, term.node, k, low):
        for shift in SHIFTS:
            first = series.first + shift
            shifted = substitute(term.node, {k.symbol: add(k, low, -first)})
            if (found := goal.attempt(_summed_as, goal, series, shifted, k, first)) is not None:
                return found
    return None


def _candidates(goal: Goal, term: Node, k: Node, low: Node) -> Iterator[PowerSeries]:
    yield from _WITHOUT_PARAMETERS
    for part in parts_with(term, k):
        if kind(part) in ("sin", "cos") and (line := read(*part.args).linear(k)):
            frequency, _ = line
            yield PowerSeries(lemmas.GEOMETRIC_COSINE_SERIES, {"w": frequency.node})
            yield PowerSeries(lemmas.GEOMETRIC_SINE_SERIES, {"w": frequency.node})
    for r in binomial_exponents(goal, term, k, low):
        yield PowerSeries(lemmas.BINOMIAL_SERIES, {"r": r})


def binomial_exponents(goal: Goal, term: Node, k: Node, low: Node) -> list[Node]:
    """The values of r > 0 for which a Gamma function in the term may be the Gamma(j + r) of the binomial series."""
    arguments = [argument for part in parts_with(term, k) if kind(part) == "gamma" for argument in part.args]
    exponents = [goal.normal(add(sub(argument, k), low, shift)) for argument in arguments for shift in (1, 0, -1)]
    return [r for r in exponents if k.symbol not in r.free and goal.plainly(lt(0, r))]


def _summed_as(goal: Goal, series: PowerSeries, term: Node, j: Node, first: int) -> Node:
    """The sum from j = first of a term that is shown to be a polynomial times that of the series."""
    inner = goal.assuming(le(first, j))
    z, coefficients = proposed_match(inner, series, term, j)

    def matching_term(index: Node) -> Node:
        polynomial = add(*(mul(c.node, power(index, n)) for n, c in coefficients.items()))
        return mul(polynomial, series.weight(index), series.power(z, index))

    inner.require(eq(term, matching_term(j)))
    apply(goal, series.lemma, {**series.parameters, "z": z})
    degree = max(coefficients)
    if degree:
        goal.require(series.inside_radius(z))
        goal.note("calculus", "Inside its radius of convergence, differentiate that series term by term.")
    moments = _moments(goal, series, z, degree, term)
    total = add(*(mul(c.node, moments[n]) for n, c in coefficients.items()))
    head = add(*(matching_term(num(index)) for index in range(series.first, first)))
    return goal.normal(sub(total, head))


def _moments(goal: Goal, series: PowerSeries, z: Node, degree: int, beside: Node) -> list[Node]:
    """The sum of the series with its terms multiplied by j^n, for each n up to the degree.

    Inside its radius a power series is differentiated term by term, and z d/dz brings down the exponent.
    """
    t = fresh_real(goal, ONE, beside, z)
    inside = goal.assuming(series.inside_radius(t))
    moments = [series.value(t)]
    for _ in range(degree):
        last = moments[-1]
        times_exponent = mul(t, slope(inside, last, t))
        moments.append(div(sub(times_exponent, mul(series.offset, last)), series.step))
    return [substitute(moment, {t.symbol: z}) for moment in moments]


def proposed_match(goal: Goal, series: PowerSeries, term: Node, j: Node) -> tuple[Node, dict[int, Poly]]:
    """z and the coefficients of the polynomial, worked out as if no base of a power, sine or cosine were 0."""
    powers = (part.args for part in parts_with(term, j) if part.op == "pow")
    nonzero = [base for base, exponent in powers if j.symbol in exponent.free]
    weight = series.weight(j)
    if kind(weight) in ("sin", "cos"):
        nonzero.append(weight)
    goal = goal.assuming(*(ne(value, 0) for value in nonzero))

    quotient = div(term, weight)
    coefficient, factors = factor(goal.poly(quotient))
    exponentials = [(atom, n) for atom, n in factors if atom.kind in ("exp", "pow") and j.symbol in atom.node.free]
    others = Poly.term([part for part in factors if part not in exponentials], coefficient)
    if by_powers(others, j) is None:
        raise NoProof("the weights are those of another series")
    geometric = Poly.term(exponentials).node
    ratio = goal.normal(div(substitute(geometric, {j.symbol: add(j, 1)}), geometric))
    if j.symbol in ratio.free:
        raise NoProof("the powers are not geometric")
    z = _square_root(goal.poly(ratio)) if series.step == 2 else ratio
    polynomial = cancel(goal.poly(div(quotient, series.power(z, j))))
    if not (coefficients := by_powers(polynomial, j)):
        raise NoProof("what is left is not a polynomial")
    return z, coefficients


def _square_root(value: Poly) -> Node:
    """A root taken factor by factor, so that of x^2 it is x."""
    coefficient, factors = factor(value)
    return mul(power(coefficient, HALF), *(power(atom.node, n * HALF) for atom, n in factors))
