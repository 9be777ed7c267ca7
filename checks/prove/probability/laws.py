"""What is trusted about each law, as one row of `LAWS`. The tests set the falsifier on every row."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import comb, factorial, prod
from typing import NamedTuple

from ... import tree
from ...core.terms import as_node
from ...tree import ONE, TRUE, ZERO, Node, num
from ..kernel.build import HALF, MINUS_INFINITY, between, both, either, eq, lt, whole
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from ..kernel.terms import INFINITY, PI, Operand, Term, exp, function, gamma, operation, sqrt

MOST_DEGREE = 40
MOST_FREEDOM = 400


class Moment(NamedTuple):
    """The mean of x^degree base^x exp(linear x + quadratic x^2)."""

    degree: Node = ZERO
    base: Node = ONE
    linear: Node = ZERO
    quadratic: Node = ZERO

    @property
    def order(self) -> int:
        """The degree, which must be a small natural number."""
        if self.degree.op != "num" or self.degree.value not in range(MOST_DEGREE):
            raise NoProof("not a whole power")
        return int(self.degree.value)

    def require_only(self, *allowed: str) -> None:
        """Give up if the function has any other factor than these."""
        present = {name for name, default in self._field_defaults.items() if getattr(self, name) != default}
        if not present <= set(allowed):
            raise NoProof("no formula for this moment")


@dataclass(frozen=True, kw_only=True)
class Row:
    """A family of laws. Each function takes the parameters last, as terms, in the order of the tree's `LAWS`."""

    conditions: Callable[..., Term] = lambda *_: Term(TRUE)
    # The least and the greatest value. A discrete law takes the whole numbers between them.
    support: Callable[..., tuple[Operand, Operand]] = lambda *_: (-INFINITY, INFINITY)
    is_discrete: bool = False
    # (x), within the support. For a discrete law, the probability of x.
    density: Callable[..., Term] | None = None
    # The rest only saves work, or extends the reach: without it, the density is summed or integrated.
    has_all_moments: bool = False
    # (x), within the support of a continuous law
    distribution_function: Callable[..., Term | None] | None = None
    # (goal, moment): its value, having shown that it exists
    moment: Callable[..., Term] | None = None
    # (mean, variance) of some quantity: a guess at a scale and at parameters that fit it, which is then proved
    fit: Callable[[Term, Term], tuple[Operand, ...] | None] | None = None


def _first_two_moments(goal: Goal, moment: Moment, mean: Term, variance: Term) -> Term:
    moment.require_only("degree")
    if moment.order > 2:
        raise NoProof("only two moments are known to exist")
    return (Term(ONE), mean, mean**2 + variance)[moment.order]


def _normal_moment(goal: Goal, moment: Moment, mean: Term, variance: Term) -> Term:
    """Completing the square leaves a multiple of another normal density."""
    moment.require_only("degree", "linear", "quadratic")
    k = moment.order
    linear, quadratic = Term(moment.linear), Term(moment.quadratic)
    narrowing = 1 - 2 * quadratic * variance
    goal.require(lt(0, narrowing.node))
    exponent = quadratic * mean**2 + linear * mean + HALF * linear**2 * variance
    new_mean = (mean + linear * variance) / narrowing
    new_variance = variance / narrowing
    terms = (comb(k, 2 * j) * _pairings(j) * new_mean ** (k - 2 * j) * new_variance**j for j in range(k // 2 + 1))
    return narrowing**-HALF * exp(exponent / narrowing) * operation("add", 0, *terms)


def _pairings(pairs: int) -> int:
    """The number of ways to split twice so many things into pairs.

    >>> _pairings(3)
    15
    """
    return prod(range(1, 2 * pairs, 2))


def _falling(start: Term, count: int) -> Term:
    """start (start - 1) ..., with so many factors."""
    return prod((start - j for j in range(count)), start=Term(ONE))


def _gamma_moment(goal: Goal, moment: Moment, shape: Term, rate: Term) -> Term:
    moment.require_only("degree", "linear")
    degree = Term(moment.degree)
    new_shape, new_rate = shape + degree, rate - Term(moment.linear)
    goal.require(lt(0, new_rate.node), lt(0, new_shape.node))
    if moment.degree.op == "num" and moment.degree.value in range(-MOST_DEGREE, MOST_DEGREE):
        k = int(moment.degree.value)
        ratio = _falling(new_shape - 1, k) / _falling(shape - 1, -k)
    else:
        ratio = gamma(new_shape) / gamma(shape)
    return (new_rate / rate) ** -shape * ratio * new_rate**-degree


def _stirling(k: int, j: int) -> int:
    """The number of ways to split k things into j blocks.

    >>> _stirling(4, 2)
    7
    """
    surjections: int = sum((-1) ** (j - i) * comb(j, i) * i**k for i in range(j + 1))
    return surjections // factorial(j)


def _from_factorial_moments(moment: Moment, factorial_moment: Callable[[int, Term], Term]) -> Term:
    """The moment of a count x, where `factorial_moment(j, s)` is the mean of x (x - 1) ... (x - j + 1) s^x."""
    moment.require_only("degree", "base", "linear")
    k = moment.order
    s = Term(moment.base) * exp(Term(moment.linear))
    terms = (weight * factorial_moment(j, s) for j in range(k + 1) if (weight := _stirling(k, j)))
    return operation("add", 0, *terms)


def _poisson_moment(goal: Goal, moment: Moment, mean: Term) -> Term:
    return _from_factorial_moments(moment, lambda j, s: (mean * s) ** j * exp(mean * (s - 1)))


def _binomial_moment(goal: Goal, moment: Moment, n: Term, p: Term) -> Term:
    return _from_factorial_moments(moment, lambda j, s: _falling(n, j) * (p * s) ** j * (1 + p * (s - 1)) ** (n - j))


def _uniform_moment(goal: Goal, moment: Moment, low: Term, high: Term) -> Term:
    moment.require_only("degree")
    k = moment.order
    terms = (low**j * high ** (k - j) for j in range(k + 1))
    return operation("add", 0, *terms) / (k + 1)


def _chi2_distribution_function(x: Term, freedom: Term) -> Term | None:
    """Integrating by parts lowers the degrees of freedom by two, until one or none is left."""
    if freedom.node.op != "num" or freedom.node.value not in range(1, MOST_FREEDOM):
        return None
    count = int(freedom.node.value)
    half = x / 2
    shapes = [Fraction(j, 2) for j in range(count % 2, count, 2)]
    tail = sum(half**shape / gamma(shape + 1) for shape in shapes)
    last = function("erf")(sqrt(half)) if count % 2 else 1
    return last - exp(-half) * tail


def _binomial_mass(k: Term, n: Operand, p: Term) -> Term:
    return function("binom")(n, k) * p**k * (1 - p) ** (n - k)


LAWS = {
    "moments": Row(moment=_first_two_moments),
    "normal": Row(
        density=lambda x, mean, variance: exp((x - mean) ** 2 / (-2 * variance)) / sqrt(2 * PI * variance),
        has_all_moments=True,
        distribution_function=lambda x, mean, variance: function("Phi")((x - mean) / sqrt(variance)),
        moment=_normal_moment,
    ),
    "poisson": Row(
        conditions=lambda mean: mean >= 0,
        support=lambda mean: (0, INFINITY),
        is_discrete=True,
        density=lambda k, mean: exp(-mean) * mean**k / function("factorial")(k),
        has_all_moments=True,
        moment=_poisson_moment,
        fit=lambda mean, variance: (1, mean) if mean == variance else None,
    ),
    "binomial": Row(
        conditions=lambda n, p: operation("whole", n) & (n >= 0) & (p >= 0) & (p <= 1),
        support=lambda n, p: (0, n),
        is_discrete=True,
        density=_binomial_mass,
        has_all_moments=True,
        moment=_binomial_moment,
        fit=lambda mean, variance: (1, mean / (1 - variance / mean), 1 - variance / mean),
    ),
    "bernoulli": Row(
        conditions=lambda p: (p >= 0) & (p <= 1),
        support=lambda p: (0, 1),
        is_discrete=True,
        density=lambda k, p: _binomial_mass(k, 1, p),
        has_all_moments=True,
        moment=lambda goal, moment, p: _binomial_moment(goal, moment, Term(ONE), p),
    ),
    "exponential": Row(
        conditions=lambda rate: rate > 0,
        support=lambda rate: (0, INFINITY),
        density=lambda x, rate: rate * exp(-(rate * x)),
        has_all_moments=True,
        distribution_function=lambda x, rate: 1 - exp(-(rate * x)),
        moment=lambda goal, moment, rate: _gamma_moment(goal, moment, Term(ONE), rate),
    ),
    "chi2": Row(
        conditions=lambda n: n > 0,
        support=lambda n: (0, INFINITY),
        density=lambda x, n: (x / 2) ** (n / 2) * exp(x / -2) / (x * gamma(n / 2)),
        has_all_moments=True,
        distribution_function=_chi2_distribution_function,
        moment=lambda goal, moment, n: _gamma_moment(goal, moment, n / 2, Term(num(HALF))),
        fit=lambda mean, variance: (variance / (2 * mean), 2 * mean * mean / variance),
    ),
    "uniform": Row(
        conditions=lambda low, high: low < high,
        support=lambda low, high: (low, high),
        density=lambda x, low, high: 1 / (high - low),
        has_all_moments=True,
        distribution_function=lambda x, low, high: (x - low) / (high - low),
        moment=_uniform_moment,
    ),
}


class Distribution:
    """A law's row, at the parameters of a `law` node."""

    def __init__(self, law: Node) -> None:
        self.row = LAWS[str(law.data)]
        self.parameters = [Term(parameter) for parameter in law.args]
        self.is_discrete = self.row.is_discrete
        self.low, self.high = map(as_node, self.row.support(*self.parameters))

    @property
    def conditions(self) -> Node:
        return self.row.conditions(*self.parameters).node

    @property
    def is_indicator(self) -> bool:
        """Whether its only values are 0 and 1."""
        return self.is_discrete and (self.low, self.high) == (ZERO, ONE)

    def support(self, x: Node) -> Node:
        """What holds of every value that a scalar with this law can take."""
        if self.is_indicator:
            return either(eq(x, 0), eq(x, 1))
        within = between(self.low, x, self.high)
        return both(within, whole(x)) if self.is_discrete else within

    def interior(self, x: Node) -> Node:
        """What holds with probability 1."""
        if self.is_discrete:
            return self.support(x)
        above = [] if self.low == MINUS_INFINITY else [lt(self.low, x)]
        below = [] if self.high == tree.INFINITY else [lt(x, self.high)]
        return both(*above, *below)

    def density(self, x: Node) -> Node:
        if not self.row.density:
            raise NoProof("the law is known only by two moments")
        return self.row.density(Term(x), *self.parameters).node

    def distribution_function(self, goal: Goal, x: Node) -> Node | None:
        """Its formula at a point of the support, if it has one."""
        if not self.row.distribution_function:
            return None
        parameters = (Term(goal.normal(parameter.node)) for parameter in self.parameters)
        formula = self.row.distribution_function(Term(x), *parameters)
        return None if formula is None else formula.node

    def moment(self, goal: Goal, moment: Moment) -> Node:
        """Its formula, once it is shown to exist; else NoProof."""
        if not self.row.moment:
            raise NoProof("no formula for this moment")
        return self.row.moment(goal, moment, *self.parameters).node
