"""The classical power series, with their terms multiplied by any polynomial in the index."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ....tree import INFINITY, ONE, Node, call, num, substitute
from ...kernel.build import HALF, add, both, div, either, eq, le, lt, mul, ne, neg, power, sub
from ...kernel.factors import cancel, factor
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly, read
from ...kernel.rules import NoProof
from ..derivatives.differentiability import kind, moving, real, slope
from ..integrals.primitives import by_powers

# How far the first term may be from that of the classical series.
SHIFTS = range(4)
# name -> (u, s, o), where the function is the sum of u^j z^(s j + o) / (s j + o)!
_FACTORIAL = {"exp": (1, 1, 0), "cosh": (1, 2, 0), "sinh": (1, 2, 1), "cos": (-1, 2, 0), "sin": (-1, 2, 1)}


class Family(NamedTuple):
    """For |z| below the radius, the sum from j = first of weight(j) z^(step j + offset) is value(z)."""

    weight: Callable[[Node], Node]
    value: Callable[[Node], Node]
    radius: Node = INFINITY
    first: int = 0
    step: int = 1
    offset: int = 0
    rim: tuple[int, ...] = ()  # where on the radius the equation also holds, by Abel's theorem


def _factorial_weight(unit: int, step: int, offset: int, j: Node) -> Node:
    return div(ONE if unit == 1 else power(unit, j), call("factorial", add(mul(step, j), offset)))


def _wave(name: str, angle: Node, j: Node) -> Node:
    return call(name, mul(j, angle))


def _newton(r: Node, z: Node) -> Node:
    return power(sub(1, z), neg(r))


def _artanh(z: Node) -> Node:
    return mul(HALF, call("ln", div(add(1, z), sub(1, z))))


def _families(parameters: list[Node], angles: list[Node]) -> Iterator[Family]:
    yield Family(lambda j: ONE, lambda z: div(1, sub(1, z)), ONE)
    yield Family(lambda j: div(1, j), lambda z: neg(call("ln", sub(1, z))), ONE, first=1, rim=(-1,))
    for name, (unit, step, offset) in _FACTORIAL.items():
        yield Family(partial(_factorial_weight, unit, step, offset), partial(call, name), step=step, offset=offset)
    yield Family(lambda j: div(1, add(mul(2, j), 1)), _artanh, ONE, step=2, offset=1)
    arctan = partial(call, "arctan")
    yield Family(lambda j: div(power(-1, j), add(mul(2, j), 1)), arctan, ONE, step=2, offset=1, rim=(-1, 1))
    for angle, name in product(angles, ("cos", "sin")):  # the real and imaginary parts of a geometric series
        yield Family(partial(_wave, name, angle), partial(_turning, name, angle), ONE)
    for r in parameters:
        yield Family(partial(_rising, r), partial(_newton, r), ONE)


def _turning(name: str, angle: Node, z: Node) -> Node:
    along, across = mul(z, call("cos", angle)), mul(z, call("sin", angle))
    return div(sub(1, along) if name == "cos" else across, add(1, mul(-2, along), power(z, 2)))


def _rising(r: Node, j: Node) -> Node:
    return div(call("gamma", add(j, r)), mul(call("gamma", r), call("factorial", j)))


def by_family(goal: Goal, term: Poly, k: Node, low: Node) -> Node | None:
    gammas = [part.args[0] for part in moving(term.node, k) if kind(part) == "gamma"]
    parameters = [goal.normal(add(sub(argument, k), low, -shift)) for argument in gammas for shift in (-1, 0, 1)]
    waves = [read(part.args[0]).linear(k) for part in moving(term.node, k) if kind(part) in ("sin", "cos")]
    parameters = [r for r in parameters if k.symbol not in r.free and goal.plainly(lt(0, r))]
    for family in _families(parameters, [line[0].node for line in waves if line]):
        for shift in SHIFTS:
            first = family.first + shift
            moved = substitute(term.node, {k.symbol: add(k, low, -first)})
            if (found := goal.attempt(_matched, goal, moved, k, first, family)) is not None:
                return found
    return None


def _matched(goal: Goal, term: Node, j: Node, first: int, family: Family) -> Node:
    """The sum of the term from j = first."""
    inner = goal.assuming(le(first, j))
    z, coefficients = _proposed(inner, term, j, family)

    def classical(index: Node) -> Node:
        polynomial = add(*(mul(c.node, power(index, n)) for n, c in coefficients.items()))
        return mul(polynomial, family.weight(index), power(z, add(mul(family.step, index), family.offset)))

    inner.require(eq(term, classical(j)))
    rim = [eq(z, end) for end in family.rim if set(coefficients) == {0}]
    goal.require(either(_inside(z, family), *rim))
    # Inside its radius a power series is differentiated term by term, and z d/dz brings down the exponent.
    t = real(goal, ONE, term, z)
    within, value, total = goal.assuming(_inside(t, family)), family.value(t), []
    for n in range(max(coefficients) + 1):
        if n:
            value = div(sub(mul(t, slope(within, value, t)), mul(family.offset, value)), family.step)
        total += [mul(coefficients[n].node, substitute(value, {t.symbol: z}))] if n in coefficients else []
    goal.note("calculus", "The terms come from the power series of {}, which converges there.", family.value(z))
    return goal.normal(sub(add(*total), add(*(classical(num(i)) for i in range(family.first, first)))))


def _inside(z: Node, family: Family) -> Node:
    return both() if family.radius == INFINITY else both(lt(neg(family.radius), z), lt(z, family.radius))


def _proposed(goal: Goal, term: Node, j: Node, family: Family) -> tuple[Node, dict[int, Poly]]:
    """z and the polynomial, worked out as if no base or wave were 0."""
    goal = goal.assuming(*(ne(p.args[0], 0) for p in moving(term, j) if p.op == "pow" and j.symbol in p.args[1].free))
    goal = goal.assuming(*[ne(family.weight(j), 0)] * (kind(family.weight(j)) in ("sin", "cos")))
    quotient = div(term, family.weight(j))
    coefficient, factors = factor(goal.poly(quotient))
    powers = [(atom, n) for atom, n in factors if atom.kind in ("exp", "pow") and j.symbol in atom.node.free]
    if by_powers(Poly.term([part for part in factors if part not in powers], coefficient), j) is None:
        raise NoProof("another family")
    geometric = Poly.term(powers).node
    z = goal.normal(div(substitute(geometric, {j.symbol: add(j, 1)}), geometric))
    if family.step == 2:
        coefficient, factors = factor(goal.poly(z))
        z = mul(power(coefficient, HALF), *(power(atom.node, n * HALF) for atom, n in factors))
    polynomial = cancel(goal.poly(div(quotient, power(z, add(mul(family.step, j), family.offset)))))
    if j.symbol in z.free or not (coefficients := by_powers(polynomial, j)):
        raise NoProof("another family")
    return z, coefficients
