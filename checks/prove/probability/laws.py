"""What is trusted about each law, as one row of `LAWS`. The tests set the falsifier on every row."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import comb, factorial, prod
from typing import NamedTuple

from ... import tree
from ...core.sorts import Sort
from ...core.terms import as_node
from ...tree import ONE, TRUE, ZERO, Node, Symbol, call, fresh, make, num, var
from ..kernel.build import HALF, MINUS_INFINITY, between, both, either, eq, le, lt, sub, whole
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from ..kernel.terms import INFINITY, PI, Operand, Term, absolute, exp, function, gamma, ln, operation, sqrt, summation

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
    # (x), within the support; for a discrete law, at a whole number that may also be just below it
    distribution_function: Callable[..., Term | None] | None = None
    # (goal, moment): its value, having shown that it exists
    moment: Callable[..., Term] | None = None
    # (z): a simpler law, and the function of a z with that law which has this one
    standardised: Callable[..., tuple[Term, Term]] | None = None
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


def _gamma_ratio(start: Term, steps: Node) -> Term:
    """Gamma(start + steps) / Gamma(start), where both arguments are positive."""
    if steps.op == "num" and steps.value in range(-MOST_DEGREE, MOST_DEGREE):
        k = int(steps.value)
        return _falling(start + k - 1, k) / _falling(start - 1, -k)
    return gamma(start + Term(steps)) / gamma(start)


def _gamma_moment(goal: Goal, moment: Moment, shape: Term, rate: Term) -> Term:
    moment.require_only("degree", "linear")
    degree = Term(moment.degree)
    new_shape, new_rate = shape + degree, rate - Term(moment.linear)
    goal.require(lt(0, new_rate.node), lt(0, new_shape.node))
    return (new_rate / rate) ** -shape * _gamma_ratio(shape, moment.degree) * new_rate**-degree


def _beta_moment(goal: Goal, moment: Moment, a: Term, b: Term) -> Term:
    moment.require_only("degree")
    goal.require(lt(0, (a + Term(moment.degree)).node))
    return _gamma_ratio(a, moment.degree) / _gamma_ratio(a + b, moment.degree)


def _student_moment(goal: Goal, moment: Moment, freedom: Term) -> Term:
    moment.require_only("degree")
    goal.require(lt(moment.order, freedom.node))
    pairs, is_odd = divmod(moment.order, 2)
    factors = (freedom / (freedom - 2 * j) for j in range(1, pairs + 1))
    return Term(ZERO) if is_odd else _pairings(pairs) * prod(factors, start=Term(ONE))


def _laplace_moment(goal: Goal, moment: Moment, centre: Term, scale: Term) -> Term:
    """The distance from the centre is exponential, and on either side with equal chance."""
    moment.require_only("degree", "linear")
    k, linear = moment.order, Term(moment.linear)
    terms = []
    for side in (scale, -scale):
        rate = 1 - side * linear
        goal.require(lt(0, rate.node))
        terms += [comb(k, j) * factorial(j) * centre ** (k - j) * side**j / rate ** (j + 1) for j in range(k + 1)]
    return exp(linear * centre) * operation("add", *terms) / 2


def _lognormal_moment(goal: Goal, moment: Moment, mean: Term, variance: Term) -> Term:
    moment.require_only("degree")
    return _normal_moment(goal, Moment(linear=moment.degree), mean, variance)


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


def _failure_ratio(goal: Goal, s: Term, p: Term) -> Term:
    """s (1 - p), which must be less than 1 in size for s to the number of failures to have a mean."""
    ratio = s * (1 - p)
    goal.require(lt(-1, ratio.node), lt(ratio.node, 1))
    return ratio


def _geometric_moment(goal: Goal, moment: Moment, p: Term) -> Term:
    def factorial_moment(j: int, s: Term) -> Term:
        ratio = _failure_ratio(goal, s, p)
        return factorial(j) * p * s * ratio ** max(j - 1, 0) / (1 - ratio) ** (j + 1)

    return _from_factorial_moments(moment, factorial_moment)


def _negative_binomial_moment(goal: Goal, moment: Moment, r: Term, p: Term) -> Term:
    def factorial_moment(j: int, s: Term) -> Term:
        ratio = _failure_ratio(goal, s, p)
        return _falling(r + j - 1, j) * (ratio / (1 - ratio)) ** j * (p / (1 - ratio)) ** r

    return _from_factorial_moments(moment, factorial_moment)


def _uniform_moment(goal: Goal, moment: Moment, low: Term, high: Term) -> Term:
    moment.require_only("degree")
    k = moment.order
    terms = (low**j * high ** (k - j) for j in range(k + 1))
    return operation("add", 0, *terms) / (k + 1)


def _gamma_distribution_function(x: Term, shape: Term, unit: Fraction | int = 1) -> Term | None:
    """For the rate 1, and so many units of shape. Integrating by parts lowers it by one, until 1/2 or 0 is left."""
    if unit == 1 and shape.node.op == "var" and shape.node.symbol.is_whole:
        j = Term(fresh(var(Symbol("j", sort=Sort.WHOLE)), x.node.free | shape.node.free))
        return 1 - exp(-x) * summation(j, x**j / gamma(j + 1), 0, shape - 1)
    if shape.node.op != "num" or (halves := 2 * unit * shape.node.value) not in range(1, MOST_FREEDOM):
        return None
    count = int(halves)
    shapes = [Fraction(j, 2) for j in range(count % 2, count, 2)]
    tail = sum(x**lower / gamma(lower + 1) for lower in shapes)
    last = function("erf")(sqrt(x)) if count % 2 else 1
    return last - exp(-x) * tail


def _normal_density(x: Term, mean: Term, variance: Term) -> Term:
    return exp((x - mean) ** 2 / (-2 * variance)) / sqrt(2 * PI * variance)


def _normal_distribution_function(x: Term, mean: Term, variance: Term) -> Term:
    return function("Phi")((x - mean) / sqrt(variance))


def _laplace_distribution_function(x: Term, centre: Term, scale: Term) -> Term:
    z = (x - centre) / scale
    return operation("cases", exp(z) / 2, x <= centre, 1 - exp(-z) / 2, Term(TRUE))


def _student_density(x: Term, n: Term) -> Term:
    return gamma((n + 1) / 2) / (gamma(n / 2) * sqrt(n * PI)) * (1 + x**2 / n) ** ((n + 1) / -2)


def _binomial_mass(k: Term, n: Operand, p: Term) -> Term:
    return function("binom")(n, k) * p**k * (1 - p) ** (n - k)


STANDARD_NORMAL = operation("law", 0, 1, data="normal")
LAWS = {
    "moments": Row(moment=_first_two_moments),
    "normal": Row(
        density=_normal_density,
        has_all_moments=True,
        distribution_function=_normal_distribution_function,
        moment=_normal_moment,
        standardised=lambda z, mean, variance: (STANDARD_NORMAL, mean + sqrt(variance) * z),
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
        distribution_function=lambda x, n: _gamma_distribution_function(x / 2, n, unit=HALF),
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
    "gamma": Row(
        conditions=lambda shape, rate: (shape > 0) & (rate > 0),
        support=lambda shape, rate: (0, INFINITY),
        density=lambda x, shape, rate: rate**shape * x ** (shape - 1) * exp(-(rate * x)) / gamma(shape),
        has_all_moments=True,
        distribution_function=lambda x, shape, rate: _gamma_distribution_function(rate * x, shape),
        moment=_gamma_moment,
    ),
    "beta": Row(
        conditions=lambda a, b: (a > 0) & (b > 0),
        support=lambda a, b: (0, 1),
        density=lambda x, a, b: gamma(a + b) / (gamma(a) * gamma(b)) * x ** (a - 1) * (1 - x) ** (b - 1),
        has_all_moments=True,
        moment=_beta_moment,
    ),
    "t": Row(conditions=lambda n: n > 0, density=_student_density, moment=_student_moment),
    "geometric": Row(
        conditions=lambda p: (p > 0) & (p <= 1),
        support=lambda p: (1, INFINITY),
        is_discrete=True,
        density=lambda k, p: p * (1 - p) ** (k - 1),
        has_all_moments=True,
        distribution_function=lambda k, p: 1 - (1 - p) ** k,
        moment=_geometric_moment,
    ),
    "negbin": Row(
        conditions=lambda r, p: (r > 0) & (p > 0) & (p <= 1),
        support=lambda r, p: (0, INFINITY),
        is_discrete=True,
        density=lambda k, r, p: gamma(k + r) / (gamma(r) * gamma(k + 1)) * p**r * (1 - p) ** k,
        has_all_moments=True,
        moment=_negative_binomial_moment,
        fit=lambda mean, variance: (1, mean * mean / (variance - mean), mean / variance),
    ),
    "laplace": Row(
        conditions=lambda centre, scale: scale > 0,
        density=lambda x, centre, scale: exp(-absolute(x - centre) / scale) / (2 * scale),
        has_all_moments=True,
        distribution_function=_laplace_distribution_function,
        moment=_laplace_moment,
        standardised=lambda z, centre, scale: (operation("law", 0, 1, data="laplace"), centre + scale * z),
    ),
    "lognormal": Row(
        conditions=lambda mean, variance: variance > 0,
        support=lambda mean, variance: (0, INFINITY),
        density=lambda x, mean, variance: _normal_density(ln(x), mean, variance) / x,
        has_all_moments=True,
        distribution_function=lambda x, mean, variance: _normal_distribution_function(ln(x), mean, variance),
        moment=_lognormal_moment,
        standardised=lambda z, mean, variance: (STANDARD_NORMAL, exp(mean + sqrt(variance) * z)),
    ),
    "multinomial": Row(),  # of a column: see `multinomial.py`
}


class Distribution:
    """A law's row, at the parameters of a `law` node."""

    def __init__(self, law: Node) -> None:
        self.law = law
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

    def chance_up_to(self, goal: Goal, last: Node) -> Node:
        """The probability of not exceeding a point, which is whole if the law is discrete."""
        x = goal.fresh(var(Symbol("j", sort=Sort.WHOLE) if self.is_discrete else Symbol("u")), last, self.law)
        density = self.density(x)
        if self.high != tree.INFINITY:
            last = call("min", last, self.high)
        if self.is_discrete:
            last = goal.normal(last)
            has_formula = self.row.distribution_function and goal.plainly(le(sub(self.low, 1), last))
            return (has_formula and self.distribution_function(goal, last)) or make("sum", x, density, self.low, last)
        if self.low != MINUS_INFINITY:
            last = call("max", self.low, last)
        last = goal.normal(last)
        return self.distribution_function(goal, last) or make("integral", x, density, self.low, last)

    def has_density(self, goal: Goal) -> bool:
        """Whether it is shown to be continuous, as a normal law is if its variance is not 0."""
        if self.is_discrete or not self.row.density:
            return False
        return self.law.data != "normal" or goal.holds(lt(0, self.law.args[1]))

    def moment(self, goal: Goal, moment: Moment) -> Node:
        """Its formula, once it is shown to exist; else NoProof."""
        if not self.row.moment:
            raise NoProof("no formula for this moment")
        return self.row.moment(goal, moment, *self.parameters).node
