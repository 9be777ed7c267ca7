"""What is trusted about each law: its support, density, distribution function and tilted moments."""

from collections.abc import Callable
from fractions import Fraction
from math import comb, factorial
from typing import NamedTuple

from ...core.statement import Law
from ...tree import INFINITY, ONE, PI, TRUE, ZERO, Node, call, make, num, substitute
from ..kernel.build import (
    HALF,
    MINUS_INFINITY,
    add,
    between,
    both,
    div,
    either,
    eq,
    le,
    lt,
    mul,
    neg,
    power,
    sub,
    whole,
)
from ..kernel.goal import Goal
from ..kernel.rules import NoProof

MOST_DEGREE = 40


class Tilt(NamedTuple):
    """The function x^degree ratio^x exp(slope x + bend x^2)."""

    degree: Node = ZERO
    ratio: Node = ONE
    slope: Node = ZERO
    bend: Node = ZERO

    @property
    def order(self) -> int:
        if self.degree.op != "num" or self.degree.value not in range(MOST_DEGREE):
            raise NoProof("not a whole power")
        return int(self.degree.value)

    def only(self, *allowed: str) -> None:
        if any(name not in allowed and getattr(self, name) != self._field_defaults[name] for name in self._fields):
            raise NoProof("no formula for this moment")


class Kind(NamedTuple):
    """Each function takes the law's parameters last."""

    valid: Callable[..., Node]  # the conditions on the parameters
    ends: Callable[..., tuple[Node, Node]]  # of the support
    moment: Callable[..., Node]  # (goal, tilt): its mean, shown to exist
    density: Callable[..., Node] | None = None  # (x), between the ends
    below: Callable[..., Node | None] | None = None  # (goal, x): the distribution function, between the ends
    is_discrete: bool = False


def _exp(x: Node) -> Node:
    return call("exp", x)


def _any(goal: Goal, tilt: Tilt, mean: Node, variance: Node) -> Node:
    tilt.only("degree")
    if tilt.order > 2:
        raise NoProof("only two moments are known to exist")
    return (ONE, mean, add(power(mean, 2), variance))[tilt.order]


def _normal(goal: Goal, tilt: Tilt, mean: Node, variance: Node) -> Node:
    """Completing the square leaves a multiple of another normal density."""
    tilt.only("degree", "slope", "bend")
    narrowing = sub(1, mul(2, tilt.bend, variance))
    goal.require(lt(0, narrowing))
    height = add(mul(tilt.bend, mean, mean), mul(tilt.slope, mean), mul(HALF, tilt.slope, tilt.slope, variance))
    mean, variance = div(add(mean, mul(tilt.slope, variance)), narrowing), div(variance, narrowing)
    k = tilt.order
    terms = (
        mul(comb(k, 2 * j) * factorial(2 * j) // (factorial(j) * 2**j), power(mean, k - 2 * j), power(variance, j))
        for j in range(k // 2 + 1)
    )
    return mul(power(narrowing, -HALF), _exp(div(height, narrowing)), add(*terms))


def _gamma(goal: Goal, tilt: Tilt, shape: Node, rate: Node) -> Node:
    tilt.only("degree", "slope")
    goal.require(lt(tilt.slope, rate), lt(0, add(shape, tilt.degree)))
    if tilt.degree.op == "num" and tilt.degree.value in range(-MOST_DEGREE, MOST_DEGREE):
        k = int(tilt.degree.value)
        rising = div(mul(*(add(shape, j) for j in range(k))), mul(*(add(shape, j) for j in range(k, 0))))
    else:
        rising = div(call("gamma", add(shape, tilt.degree)), call("gamma", shape))
    rest = sub(rate, tilt.slope)
    return mul(power(div(rest, rate), neg(shape)), rising, power(rest, neg(tilt.degree)))


def _counting(tilt: Tilt, falling: Callable[[int, Node], Node]) -> Node:
    """From the means of x (x - 1) ... (x - j + 1) s^x, by Stirling numbers."""
    tilt.only("degree", "ratio", "slope")
    k = tilt.order
    numbers = [sum((-1) ** (j - i) * comb(j, i) * i**k for i in range(j + 1)) // factorial(j) for j in range(k + 1)]
    return add(*(mul(c, falling(j, mul(tilt.ratio, _exp(tilt.slope)))) for j, c in enumerate(numbers) if c))


def _poisson(goal: Goal, tilt: Tilt, mean: Node) -> Node:
    return _counting(tilt, lambda j, s: mul(power(mul(mean, s), j), _exp(mul(mean, sub(s, 1)))))


def _binomial(goal: Goal, tilt: Tilt, n: Node, p: Node) -> Node:
    def falling(j: int, s: Node) -> Node:
        return mul(*(sub(n, i) for i in range(j)), power(mul(p, s), j), power(add(1, mul(p, sub(s, 1))), sub(n, j)))

    return _counting(tilt, falling)


def _uniform(goal: Goal, tilt: Tilt, low: Node, high: Node) -> Node:
    tilt.only("degree")
    k = tilt.order
    return div(add(*(mul(power(low, j), power(high, k - j)) for j in range(k + 1))), k + 1)


def _chi2_below(goal: Goal, x: Node, freedom: Node) -> Node | None:
    """Integrating by parts lowers the degrees of freedom by two."""
    count = goal.poly(freedom).constant
    if count is None or count not in range(1, 10 * MOST_DEGREE):
        return None
    half = div(x, 2)
    shapes = (Fraction(j, 2) for j in range(int(count) % 2, int(count), 2))
    tail = add(*(div(power(half, a), call("gamma", num(a + 1))) for a in shapes))
    return sub(call("erf", call("sqrt", half)) if count % 2 else ONE, mul(_exp(neg(half)), tail))


def _binomial_mass(k: Node, n: Node, p: Node) -> Node:
    return mul(call("binom", n, k), power(p, k), power(sub(1, p), sub(n, k)))


KINDS = {
    "moments": Kind(lambda mean, variance: TRUE, lambda *_: (MINUS_INFINITY, INFINITY), _any),
    "normal": Kind(
        lambda mean, variance: TRUE,
        lambda *_: (MINUS_INFINITY, INFINITY),
        _normal,
        lambda x, mean, v: div(_exp(div(power(sub(x, mean), 2), mul(-2, v))), call("sqrt", mul(2, PI, v))),
        lambda goal, x, mean, variance: call("Phi", div(sub(x, mean), call("sqrt", variance))),
    ),
    "exponential": Kind(
        lambda rate: lt(0, rate),
        lambda rate: (ZERO, INFINITY),
        lambda goal, tilt, rate: _gamma(goal, tilt, ONE, rate),
        lambda x, rate: mul(rate, _exp(neg(mul(rate, x)))),
        lambda goal, x, rate: sub(1, _exp(neg(mul(rate, x)))),
    ),
    "chi2": Kind(
        lambda n: lt(0, n),
        lambda n: (ZERO, INFINITY),
        lambda goal, tilt, n: _gamma(goal, tilt, div(n, 2), num(HALF)),
        lambda x, n: div(mul(power(div(x, 2), div(n, 2)), _exp(div(x, -2))), mul(x, call("gamma", div(n, 2)))),
        _chi2_below,
    ),
    "uniform": Kind(
        lt,
        lambda low, high: (low, high),
        _uniform,
        lambda x, low, high: div(1, sub(high, low)),
        lambda goal, x, low, high: div(sub(x, low), sub(high, low)),
    ),
    "poisson": Kind(
        lambda mean: le(0, mean),
        lambda mean: (ZERO, INFINITY),
        _poisson,
        lambda k, mean: div(mul(_exp(neg(mean)), power(mean, k)), call("factorial", k)),
        is_discrete=True,
    ),
    "binomial": Kind(
        lambda n, p: both(whole(n), le(0, n), between(ZERO, p, ONE)),
        lambda n, p: (ZERO, n),
        _binomial,
        _binomial_mass,
        is_discrete=True,
    ),
    "bernoulli": Kind(
        lambda p: between(ZERO, p, ONE),
        lambda p: (ZERO, ONE),
        lambda goal, tilt, p: _binomial(goal, tilt, ONE, p),
        lambda k, p: _binomial_mass(k, ONE, p),
        is_discrete=True,
    ),
}


def kind_of(law: Node) -> Kind:
    return KINDS[str(law.data)]


def support(x: Node, law: Node) -> Node:
    """What holds of every value that a scalar with this law can take."""
    if law.data == "bernoulli":
        return either(eq(x, 0), eq(x, 1))
    low, high = kind_of(law).ends(*law.args)
    return both(between(low, x, high), *[whole(x)] * kind_of(law).is_discrete)


def interior(x: Node, law: Node) -> Node:
    """What holds with probability 1."""
    if kind_of(law).is_discrete:
        return support(x, law)
    low, high = kind_of(law).ends(*law.args)
    return both(*[lt(low, x)] * (low != MINUS_INFINITY), *[lt(x, high)] * (high != INFINITY))


def mean_and_covariance(goal: Goal, law: Law) -> tuple[Node, Node]:
    """Of a random column, be it a vector or a family of independent entries."""
    if not law.index:
        return law.law.args[0], law.law.args[1]
    size = law.variable.shape[0]
    if law.law.data in ("normal", "moments"):
        mean, variance = law.law.args
    else:
        index = goal.fresh(law.index, law.variable)
        inner, own = goal.assuming(between(ONE, index, size)), substitute(law.law, {law.index.symbol: index})
        first, second = (kind_of(own).moment(inner, Tilt(num(k)), *own.args) for k in (1, 2))
        mean, variance = (substitute(m, {index.symbol: law.index}) for m in (first, sub(second, power(first, 2))))

    def column(value: Node) -> Node:
        if law.index and law.index.symbol in value.free:
            return make("tabulate", law.index, value, ONE, size)
        return Node("zeros", shape=(size, ONE)) if value == ZERO else mul(value, Node("ones", shape=(size, ONE)))

    if law.index.symbol in variance.free:
        return column(mean), make("diag", column(variance))
    return column(mean), mul(variance, Node("identity", shape=(size, size)))
