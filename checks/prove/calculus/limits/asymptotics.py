"""The expansion of a tree as its variable approaches a point. Finding one shows that it is defined near the point."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import factorial, prod

from ....tree import INFINITY, ONE, PI, TRUE, TWO, Node, call, make, num, substitute
from ...kernel.build import HALF, add, both, div, is_infinite, le, lt, mul, neg, power, rebind, sub, whole
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ..derivatives.derivative import differential
from ..derivatives.differentiability import closer
from ..expressions import fresh_real, is_whole_number, kind, kinds_with, parts_with
from .expansion import Expansion
from .growth_rates import CONSTANT, SLOWEST, X, trend

# Any bound would do, as only what happens near the point matters. This one leaves room for a page's own numbers.
FAR = 10_000
# Of Stirling's series for ln Gamma(u): the coefficients of 1/u, 1/u^3 and 1/u^5. The remainder is O(1/u^7).
STIRLING = (Fraction(1, 12), Fraction(-1, 360), Fraction(1, 1260))
# The signs of left - right for which a comparison holds.
_SIGNS = {"lt": (-1,), "le": (-1, 0), "eq": (0,), "ne": (-1, 1)}


@dataclass(frozen=True)
class Approach:
    """The variable x, of which the goal knows nothing, tends to the point from above (side 1) or below (-1).

    Called on a tree, it gives the expansion. X is |x| at infinity, and else one over the distance to the point.
    """

    goal: Goal
    x: Node
    point: Node
    side: int
    order: int

    @property
    def zero(self) -> Expansion:
        return Expansion(self.goal, self.order)

    @property
    def nearby(self) -> Goal:
        """The goal in which x is close to the point, as it is from some stage on."""
        if self.point == INFINITY:
            return self.goal.assuming(lt(FAR, self.x))
        if is_infinite(self.point):
            return self.goal.assuming(lt(self.x, -FAR))
        distance = mul(self.side, sub(self.x, self.point))
        return self.goal.assuming(lt(0, distance), lt(distance, Fraction(1, FAR)))

    def moves(self, node: Node) -> bool:
        return self.x.symbol in node.free

    def __call__(self, node: Node) -> Expansion:
        if not self.moves(node):
            return self.zero.single_term(self.goal.poly(node))
        rule = _RULES.get(kind(node), _of_any_other)
        return self.goal.remember((self, node), partial(rule, self, node))

    def compose(self, function: Callable[[Node], Node], argument: Expansion) -> Expansion:
        """By Taylor's theorem, once the function is shown to be smooth at the limit of the argument."""
        large, centre, small = argument.parts()
        if large:
            raise NoProof("the argument is unbounded")
        goal = self.goal
        t = fresh_real(goal, self.x, self.x, function(centre.node), centre.node)
        at_centre = {t.symbol: centre.node}
        derivative = function(t)
        values = [goal.poly(substitute(derivative, at_centre))]
        for _ in range(self.order):  # one derivative more than is used bounds the remainder
            derivative, conditions = differential(derivative, t, ONE, closer(goal, derivative), outermost=False)
            goal.require(*(substitute(condition, at_centre) for condition in conditions))
            values.append(goal.poly(substitute(derivative, at_centre)))
        return small.taylor([values[k] * Fraction(1, factorial(k)) for k in range(self.order)])


def _of_variable(expand: Approach, node: Node) -> Expansion:
    if is_infinite(expand.point):
        return expand.zero.single_term(1 if expand.point == INFINITY else -1, X)
    return expand.zero.single_term(expand.side, X**-1) + expand.goal.poly(expand.point)


def _of_power(expand: Approach, node: Node) -> Expansion:
    goal = expand.goal
    base, exponent = node.args
    if not expand.moves(exponent):
        return goal.attempt(pow, expand(base), goal.poly(exponent)) or _of_whole_power(expand, base, exponent)
    if expand.moves(base) or goal.plainly(lt(0, base)):
        return (expand(base).ln() * expand(exponent)).exp()
    # A fixed base a that may not be positive. For b > 0, |a^b| is at most c^b for any c >= |a|.
    expand.nearby.poly(node)
    expand.nearby.require(lt(0, exponent))
    size = call("abs", base)
    greater_base = div(add(1, size), 2) if goal.plainly(lt(size, 1)) else call("max", size, ONE)
    return expand(power(greater_base, exponent)).bound


def _of_whole_power(expand: Approach, base: Node, n: Node) -> Expansion:
    """A polynomial is smooth also where its argument may tend to 0."""
    goal = expand.goal
    if n.op != "num" and goal.plainly(both(whole(n), le(1, n))):
        large, centre, small = expand(base).parts()
        if not large:
            value = power(centre.node, n)
            slope = mul(n, power(centre.node, sub(n, 1)))
            return small.taylor([goal.poly(value), goal.poly(slope)])
    return expand(base) ** goal.poly(n)  # which fails, and says whether more terms would help


def _of_sine_or_cosine(expand: Approach, node: Node) -> Expansion:
    angle = expand(*node.args)
    if not angle.may_grow and CONSTANT not in angle.errors:
        return expand.compose(partial(call, kind(node)), angle)
    if expand.x.symbol.is_whole:
        without_whole_turns = expand.nearby.normal(node)
        if not kinds_with(without_whole_turns, expand.x) & {"sin", "cos"}:
            return expand(without_whole_turns)
    return expand.zero.new(errors=[CONSTANT])


def _of_arctan(expand: Approach, node: Node) -> Expansion:
    (u,) = node.args
    argument = expand(u)
    if not argument.may_grow:
        return expand.compose(partial(call, "arctan"), argument)
    right_angle = mul(argument.sign() * HALF, PI)
    return expand(sub(right_angle, call("arctan", div(1, u))))


def _of_erf(expand: Approach, node: Node) -> Expansion:
    (u,) = node.args
    argument = expand(u)
    if not argument.may_grow:
        return expand.compose(partial(call, "erf"), argument)
    # The asymptotic series of erfc, whose remainder is below its first omitted term.
    coefficients = [prod(HALF - j for j in range(1, k + 1)) for k in range(expand.order)]
    first_term = div(call("exp", neg(power(u, 2))), mul(u, call("sqrt", PI)))
    tail = expand(first_term) * (argument**-2).taylor(coefficients)
    return tail * -1 + argument.sign()


def _of_gamma(expand: Approach, node: Node) -> Expansion:
    (u,) = node.args
    argument = expand(u)
    if argument.may_grow:  # Stirling's series
        inverse = argument**-1
        series = (inverse * inverse).taylor(STIRLING[: expand.order]) * inverse
        logarithm = (argument - HALF) * argument.ln() - argument + series
        return logarithm.exp() * expand(call("sqrt", mul(2, PI)))
    _, centre, small = argument.parts()
    if centre.constant is not None and -FAR < centre.constant <= 0:
        return expand(div(call("gamma", add(u, 1)), u))
    value = expand.goal.poly(call("gamma", centre.node))  # so it is no pole, and Gamma is smooth there
    return small.taylor([value])


def _of_polygamma(expand: Approach, node: Node) -> Expansion:
    """The first terms of the asymptotic series; near 0, the recurrence."""
    (u,) = node.args
    argument, is_digamma = expand(u), node.data == "digamma"
    if argument.may_grow:
        if argument.sign() < 0:
            raise NoProof("the digamma function has poles all the way")
        inverse = argument**-1
        if is_digamma:
            return argument.ln() + inverse.taylor([0, -HALF, Fraction(-1, 12), 0])
        return inverse.taylor([0, 1, HALF, Fraction(1, 6), 0])
    _, centre, small = argument.parts()
    if centre.constant == 0:
        return expand(add(call(str(node.data), add(u, 1)), div(-1, u) if is_digamma else power(u, -2)))
    names = ["digamma", "trigamma"] if is_digamma else ["trigamma"]
    return small.taylor([expand.goal.poly(call(name, centre.node)) for name in names])


def _of_factorial(expand: Approach, node: Node) -> Expansion:
    """Through Gamma, which has no expansion along its poles, the factorials of negative numbers."""
    (n,) = node.args
    if not expand.nearby.plainly(whole(n)):
        raise NoProof("a factorial of what may not be whole")
    return expand(call("gamma", add(n, 1)))


def _of_binomial(expand: Approach, node: Node) -> Expansion:
    n, k = node.args
    if is_whole_number(k) and 0 <= k.value < FAR:
        count = int(k.value)
        falling_power = mul(*(sub(n, j) for j in range(count)))
        return expand(div(falling_power, factorial(count)))
    # The expansion of k! shows that k is a natural number.
    denominator = mul(call("factorial", k), call("gamma", add(sub(n, k), 1)))
    return expand(div(call("gamma", add(n, 1)), denominator))


def _of_absolute_value(expand: Approach, node: Node) -> Expansion:
    argument = expand(*node.args)
    if (direction := expand.goal.attempt(argument.sign)) is not None:
        return argument * direction
    # With b for a greatest term, ||a| - |b|| <= |a - b|.
    greatest = [(rate, c) for rate, c in argument.terms if rate in argument.size][:1]
    rest = argument - argument.new(greatest)
    sizes = [(rate, expand.goal.poly(call("abs", c.node))) for rate, c in greatest]
    return argument.new(sizes) + rest.bound


def _of_floor_or_ceiling(expand: Approach, node: Node) -> Expansion:
    goal = expand.goal
    argument = expand(*node.args)
    if argument.may_grow:
        return argument + argument.new(errors=[CONSTANT])
    _, centre, small = argument.parts()
    # A point on the step of the staircase on which the argument ends up.
    on_the_step = centre.node
    if goal.plainly(whole(centre.node)):
        on_the_step = add(centre.node, small.sign() * HALF)
    elif not small.is_zero:
        goal.require(lt(call("floor", on_the_step), on_the_step))
    return expand(call(kind(node), on_the_step))


def _eventually(expand: Approach, p: Node) -> bool:
    """The truth value that a proposition keeps from some stage on."""
    if p.op in ("and", "or", "not"):
        truths = [_eventually(expand, part) for part in p.args]
        return {"and": all(truths), "or": any(truths), "not": not all(truths)}[p.op]
    if p.op not in _SIGNS:
        raise NoProof("cannot follow", p)
    return expand(sub(*p.args)).sign() in _SIGNS[p.op]


def _of_cases(expand: Approach, node: Node) -> Expansion:
    for value, test in zip(node.args[::2], node.args[1::2]):
        if _eventually(expand, test):
            return expand(value)
    raise NoProof("no case applies")


def _of_sum_or_product(expand: Approach, node: Node) -> Expansion:
    _, _, *limits = node.args
    can_be_written_out = all(end.op == "num" for end in limits)
    if can_be_written_out or any(is_infinite(end) or expand.moves(end) for end in limits):
        return _of_any_other(expand, node)
    return expand.goal.attempt(_termwise, expand, node) or _of_any_other(expand, node)


def _termwise(expand: Approach, node: Node) -> Expansion:
    """A sum of a fixed number of terms, whose remainders are therefore bounded uniformly."""
    goal = expand.goal
    index, body, low, high = node.args
    if node.op == "prod":
        return _termwise(expand, make("sum", index, call("ln", body), low, high)).exp()
    inner, k, body = goal.under(rebind(node, goal.fresh(index, node, expand.point)))
    summand = replace(expand, goal=inner)(body)
    rates = [rate for rate, _ in summand.terms] + list(summand.errors)
    varying = [rate for rate in rates if rate.depends_on(k.symbol)]
    if any(trend(inner, rate / SLOWEST) != -1 for rate in varying):
        raise NoProof("the rate depends on the index")
    goal.require(whole(low), whole(high))
    terms = [(rate, goal.poly(make("sum", k, c.node, low, high))) for rate, c in summand.terms if rate not in varying]
    errors = [rate for rate in summand.errors if rate not in varying]
    if varying:
        errors.append(SLOWEST)
    return expand.zero.new(terms, errors)


def _of_any_other(expand: Approach, node: Node) -> Expansion:
    """What has no rule of its own is evaluated, or else differentiated at the point, which must then be finite."""
    x = expand.x
    value = expand.goal.attempt(expand.nearby.normal, node)
    if value is not None and all(part.op != node.op for part in parts_with(value, x)):
        return expand(value)
    return expand.compose(lambda t: substitute(node, {x.symbol: t}), expand(x))


def _of_arbitrary_function(expand: Approach, node: Node) -> Expansion:
    match list(set(filter(expand.moves, node.args))):
        case [u] if not u.shape:
            return expand.compose(lambda t: node.map(lambda arg: t if arg == u else arg), expand(u))
    return _of_any_other(expand, node)


def _of_root(expand: Approach, node: Node) -> Expansion:
    u, n = node.args
    if expand(u).sign() >= 0:
        expand.nearby.require(whole(n), lt(0, n))
        return expand(power(u, div(1, n)))
    expand.goal.poly(call("root", num(-1), n))  # so n is odd
    return expand(neg(call("root", neg(u), n)))


def _of_quotient(expand: Approach, node: Node) -> Expansion:
    numerator, denominator = map(expand, node.args)
    return numerator * denominator**-1


def _rewritten(identity: Callable[..., Node]) -> Callable[[Approach, Node], Expansion]:
    return lambda expand, node: expand(identity(*node.args))


def _arcsin_by_half_angle(u: Node) -> Node:
    cosine = call("sqrt", sub(1, power(u, 2)))
    return mul(2, call("arctan", div(u, add(1, cosine))))


_RULES: dict[str, Callable[[Approach, Node], Expansion]] = {
    "var": _of_variable,
    "add": lambda expand, node: sum(map(expand, node.args), expand.zero),
    "neg": lambda expand, node: expand(*node.args) * -1,
    "mul": lambda expand, node: prod(map(expand, node.args), start=expand.zero + 1),
    "div": _of_quotient,
    "pow": _of_power,
    "sqrt": lambda expand, node: expand(*node.args) ** HALF,
    "root": _of_root,
    "exp": lambda expand, node: expand(*node.args).exp(),
    "ln": lambda expand, node: expand(*node.args).ln(),
    "sin": _of_sine_or_cosine,
    "cos": _of_sine_or_cosine,
    "arctan": _of_arctan,
    "erf": _of_erf,
    "gamma": _of_gamma,
    "digamma": _of_polygamma,
    "trigamma": _of_polygamma,
    "factorial": _of_factorial,
    "binom": _of_binomial,
    "abs": _of_absolute_value,
    "sign": lambda expand, node: expand.zero + expand(*node.args).sign(),
    "floor": _of_floor_or_ceiling,
    "ceil": _of_floor_or_ceiling,
    "cases": _of_cases,
    "sum": _of_sum_or_product,
    "prod": _of_sum_or_product,
    "apply": _of_arbitrary_function,
    "tan": _rewritten(lambda u: div(call("sin", u), call("cos", u))),
    "sinh": _rewritten(lambda u: div(sub(call("exp", u), call("exp", neg(u))), 2)),
    "cosh": _rewritten(lambda u: div(add(call("exp", u), call("exp", neg(u))), 2)),
    "tanh": _rewritten(lambda u: div(call("sinh", u), call("cosh", u))),
    "arcsin": _rewritten(_arcsin_by_half_angle),
    "arccos": _rewritten(lambda u: sub(div(PI, 2), call("arcsin", u))),
    "Phi": _rewritten(lambda u: div(add(1, call("erf", div(u, call("sqrt", TWO)))), 2)),
    "max": _rewritten(lambda a, b: make("cases", a, le(b, a), b, TRUE)),
    "min": _rewritten(lambda a, b: make("cases", a, le(a, b), b, TRUE)),
}
