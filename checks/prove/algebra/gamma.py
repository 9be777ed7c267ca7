"""Factorials and binomial coefficients, through the Gamma function."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, comb, factorial

from ...tree import PI, ZERO, Node, call, make
from ..kernel.build import HALF, add, both, div, either, eq, implies, le, lt, mul, power, sub, whole
from ..kernel.factors import cancel, reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from ..kernel.signs import is_positive
from .functions import leading_sign

# 10,000! has 36,000 digits; products of symbolic factors grow much faster than numbers do.
LARGEST_FACTORIAL = 10_000
LONGEST_PRODUCT = 40
# Up to here a larger factorial stays an atom, which ball arithmetic can bound.
LARGEST_ARGUMENT = 100_000


def _rising(start: Poly, count: int) -> Poly:
    """The product start (start + 1) ... of `count` factors."""
    if count > (LONGEST_PRODUCT if start.constant is None else LARGEST_FACTORIAL):
        raise NoProof("the product is too long")
    return Poly.number(factorial(count)) if start == 1 else Poly.product(start + k for k in range(count))


def of_factorial(goal: Goal, node: Node) -> Node:
    [n] = node.args
    goal.require(whole(n), le(ZERO, n))
    return call("gamma", add(n, 1))


def of_gamma(goal: Goal, node: Node) -> Poly:
    """Gamma of a positive argument, or of a rational number that is not whole."""
    [argument] = node.args
    z = cancel(goal.poly(argument))
    if z.constant is not None and z.constant.denominator > 1:
        return _shifted(goal, z)
    goal.require(lt(ZERO, argument))
    varying = [c for monomial, c in z if monomial]
    if varying and all(c % 2 == 0 for c in varying):  # Legendre's duplication formula
        half = (z * HALF).node
        halves = (call("gamma", add(half, k)) for k in (0, HALF))
        return goal.poly(mul(power(2, sub(z.node, 1)), power(PI, -HALF), *halves))
    return _shifted(goal, z)


def _shifted(goal: Goal, z: Poly) -> Poly:
    """Gamma(z + 1) = z Gamma(z) brings the constant term into (0, 1], or as near as the argument stays positive."""
    steps = ceil(z.terms.get((), 0)) - 1
    if steps > LARGEST_ARGUMENT:
        raise NoProof("the factorial is too large")
    if abs(steps) > (LONGEST_PRODUCT if z.constant is None else LARGEST_FACTORIAL):
        steps = 0
    while steps > 0 and z.constant is None and not is_positive(goal, z - steps):
        steps -= 1
    start = z - steps
    value = Poly.number(1) if start == 1 else Poly.atom(call("gamma", start.node))
    if start == HALF:
        value = goal.poly(power(PI, HALF))
    elif is_upper(start) and is_positive(goal, start) and is_positive(goal, 1 - start):  # Euler's reflection formula
        mirror = (1 - start).node
        value = goal.poly(div(PI, mul(call("sin", mul(PI, mirror)), call("gamma", mirror))))
    return value * _rising(start, steps) if steps >= 0 else value * reciprocal(_rising(z, -steps))


def is_upper(z: Poly) -> bool:
    """True of at most one of z and 1 - z."""
    return z.constant > HALF if z.constant is not None else leading_sign(z) < 0


def of_binom(goal: Goal, node: Node) -> Node | Poly:
    """A binomial coefficient as a number, a polynomial, zero or Gamma functions; failing those, an atom."""
    n, k = node.args
    goal.require(whole(k))
    top, bottom = goal.poly(n), goal.poly(k)
    if isinstance(top.constant, int) and isinstance(bottom.constant, int) and 0 <= top.constant <= LARGEST_FACTORIAL:
        return Poly.number(comb(top.constant, bottom.constant) if bottom.constant >= 0 else 0)
    count = bottom.constant
    if count is None and isinstance((top - bottom).constant, int) and goal.plainly(le(ZERO, n)):
        count = (top - bottom).constant
    if count is not None and count < 0:
        return ZERO
    if count is not None:
        return _rising(top - count + 1, int(count)) * Fraction(1, factorial(int(count)))
    if goal.plainly(lt(k, ZERO)) or (goal.plainly(whole(n)) and goal.plainly(both(le(ZERO, n), lt(n, k)))):
        return ZERO
    if goal.plainly(lt(n, ZERO)):  # negating each factor of the falling product
        return (
            mul(power(-1, k), call("binom", sub(k, add(n, 1)), k)) if goal.plainly(le(0, k)) else _as_atom(goal, node)
        )
    # 1/k! is written (k + 1)/(k + 1)!, which is rightly 0 at k = -1; likewise 1/(n - k)!.
    rest = sub(n, k)
    if goal.plainly(both(lt(-1, n), le(-1, k), lt(-2, rest))):
        return mul(call("gamma", add(n, 1)), *(div(add(j, 1), call("gamma", add(j, 2))) for j in (k, rest)))
    return _as_atom(goal, node)


def _as_atom(goal: Goal, node: Node) -> Poly:
    return goal.atom(node.map(goal.normal))


def binomial_signs(goal: Goal, node: Node) -> Iterator[Node]:
    """For the solver: where a binomial coefficient is zero, and where it is at least 1."""
    n, k = node.args
    yield implies(lt(k, ZERO), eq(node, ZERO))
    yield implies(both(le(ZERO, k), le(k, n)), le(1, node))
    if goal.plainly(make("and", whole(n), le(ZERO, n))):
        yield either(le(k, n), eq(node, ZERO))
