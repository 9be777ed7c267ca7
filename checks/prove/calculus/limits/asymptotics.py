"""The expansion of a tree as its variable approaches a point. Finding one shows that it is defined near the point."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import factorial, prod

from ....tree import INFINITY, ONE, PI, TRUE, Node, call, make, num, substitute
from ...kernel.build import HALF, add, both, div, is_infinite, le, lt, mul, neg, power, rebind, sub, whole
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from ..derivatives.derivative import differential
from ..derivatives.differentiability import closer, kind, moving, real
from .expansion import Expansion
from .growth_rates import SLOWEST, STEADY, Rate, X, trend

# Any bound would do, as only what happens near the point matters. This one leaves room for a page's own numbers.
FAR = 10_000
# Of Stirling's series for ln Gamma(u): the coefficients of 1/u, 1/u^3 and 1/u^5. The remainder is O(1/u^7).
STIRLING = (Fraction(1, 12), Fraction(-1, 360), Fraction(1, 1260))


@dataclass(frozen=True)
class Approach:
    """The variable x, of which the goal knows nothing, tends to the point from above (side 1) or below (-1)."""

    goal: Goal
    x: Node
    point: Node
    side: int
    order: int

    @property
    def zero(self) -> Expansion:
        return Expansion(self.goal, self.order)

    @property
    def near(self) -> Node:
        """A proposition that holds from some stage on."""
        if is_infinite(self.point):
            return lt(FAR, self.x) if self.point == INFINITY else lt(self.x, -FAR)
        distance = mul(self.side, sub(self.x, self.point))
        return both(lt(0, distance), lt(distance, Fraction(1, FAR)))

    def __call__(self, node: Node) -> Expansion:
        if self.x.symbol not in node.free:
            return self.zero.constant(self.goal.poly(node))
        return self.goal.remember((self, node), lambda: _RULES.get(kind(node), _opaque)(self, node))

    def at(self, value: Expansion, function: Callable[[Node], Node]) -> Expansion:
        """A function, which must be smooth at the limit of `value`, of that value."""
        large, centre, small = value.parts()
        if large:
            raise NoProof("the argument is unbounded")
        t = real(self.goal, self.x, self.x, function(centre.node), centre.node)
        derivative, coefficients = function(t), []
        for k in range(self.order + 1):  # one derivative more than is used bounds the remainder
            coefficients.append(
                self.goal.poly(substitute(derivative, {t.symbol: centre.node})) * Fraction(1, factorial(k))
            )
            derivative = _smooth_slope(self.goal, derivative, t, centre.node) if k < self.order else derivative
        return small.taylor(coefficients[:-1])


def _smooth_slope(goal: Goal, body: Node, t: Node, point: Node) -> Node:
    value, conditions = differential(body, t, ONE, closer(goal, body), outermost=False)
    goal.require(*(substitute(condition, {t.symbol: point}) for condition in conditions))
    return value


def _variable(expand: Approach, node: Node) -> Expansion:
    if is_infinite(expand.point):
        return expand.zero.constant(1 if expand.point == INFINITY else -1, X)
    return expand.zero.constant(expand.side, X**-1) + expand.goal.poly(expand.point)


def _pow(expand: Approach, node: Node) -> Expansion:
    goal, (a, b) = expand.goal, node.args
    if expand.x.symbol not in b.free:
        return goal.attempt(pow, expand(a), goal.poly(b)) or _whole_power(expand, a, b)
    if expand.x.symbol in a.free or goal.plainly(lt(0, a)):
        return (expand(a).ln() * expand(b)).exp()
    # A fixed base that may not be positive. For b > 0, |a^b| is at most c^b for any c >= |a|.
    nearby = goal.assuming(expand.near)
    nearby.poly(node)
    nearby.require(lt(0, b))
    size = call("abs", a)
    bound = div(add(1, size), 2) if goal.plainly(lt(size, 1)) else call("max", size, ONE)
    return expand(power(bound, b)).bound


def _whole_power(expand: Approach, a: Node, n: Node) -> Expansion:
    """A polynomial is smooth also where its argument may tend to 0."""
    if n.op == "num" or not expand.goal.plainly(both(whole(n), le(1, n))) or (parts := expand(a).parts())[0]:
        return expand(a) ** expand.goal.poly(n)
    _, centre, small = parts
    return small.taylor([expand.goal.poly(c) for c in (power(centre.node, n), mul(n, power(centre.node, sub(n, 1))))])


def _wave(expand: Approach, node: Node) -> Expansion:
    value = expand(node.args[0])
    if value.may_grow or STEADY in value.errors:
        plain = expand.goal.assuming(expand.near).normal(node) if expand.x.symbol.is_whole else node  # whole turns go
        if all(kind(part) not in ("sin", "cos") for part in moving(plain, expand.x)):
            return expand(plain)
        return expand.zero.new(errors=[STEADY])
    return expand.at(value, lambda t: node.map(lambda _: t))


def _arctan(expand: Approach, node: Node) -> Expansion:
    (u,) = node.args
    if (value := expand(u)).may_grow:
        return expand(sub(mul(value.sign() * HALF, PI), call("arctan", div(1, u))))
    return expand.at(value, lambda t: call("arctan", t))


def _erf(expand: Approach, node: Node) -> Expansion:
    (u,) = node.args
    if not (value := expand(u)).may_grow:
        return expand.at(value, lambda t: call("erf", t))
    # The asymptotic series of erfc, whose remainder is below its first omitted term.
    coefficients = [prod(Fraction(1 - 2 * j, 2) for j in range(1, k + 1)) for k in range(expand.order)]
    tail = expand(div(call("exp", neg(power(u, 2))), mul(u, call("sqrt", PI)))) * (value**-2).taylor(coefficients)
    return tail * -1 + value.sign()


def _gamma(expand: Approach, node: Node) -> Expansion:
    (u,) = node.args
    if not (value := expand(u)).may_grow:
        _, centre, small = value.parts()
        if centre.constant is not None and -FAR < centre.constant <= 0:
            return expand(div(call("gamma", add(u, 1)), u))
        expand.goal.require(lt(0, centre.node))
        return small.taylor([expand.goal.poly(call("gamma", centre.node))])
    inverse = value**-1
    series = (inverse * inverse).taylor(STIRLING[: expand.order]) * inverse
    return ((value - HALF) * value.ln() - value + series).exp() * expand(call("sqrt", mul(2, PI)))


def _factorial(expand: Approach, node: Node) -> Expansion:
    nearby = expand.goal.assuming(expand.near)
    if not nearby.plainly(whole(node.args[0])):
        raise NoProof("a factorial of what may not be whole")
    if not expand(node.args[0]).may_grow:
        raise NoProof("a factorial of something bounded")
    return expand(call("gamma", add(node.args[0], 1)))


def _binom(expand: Approach, node: Node) -> Expansion:
    n, k = node.args
    if k.op == "num" and k.value.denominator == 1 and 0 <= k.value < FAR:
        return expand(div(mul(*(sub(n, j) for j in range(int(k.value)))), factorial(int(k.value))))
    expand.goal.assuming(expand.near).require(whole(k), le(0, k))
    return expand(div(call("gamma", add(n, 1)), mul(call("factorial", k), call("gamma", add(sub(n, k), 1)))))


def _abs(expand: Approach, node: Node) -> Expansion:
    value = expand(node.args[0])
    if (direction := expand.goal.attempt(value.sign)) is not None:
        return value * direction
    # ||a| - |b|| <= |a - b|
    top = [term for term in value.terms if term[0] in value.size][:1]
    rest = value - value.new(top)
    return value.new((rate, expand.goal.poly(call("abs", c.node))) for rate, c in top) + rest.bound


def _floor(expand: Approach, node: Node) -> Expansion:
    value = expand(node.args[0])
    if value.may_grow:
        return value + value.new(errors=[STEADY])
    _, centre, small = value.parts()
    inside = add(centre.node, Fraction(small.sign(), 2)) if expand.goal.plainly(whole(centre.node)) else centre.node
    if inside == centre.node and (small.terms or small.errors):
        expand.goal.require(lt(call("floor", inside), inside))
    return expand(node.map(lambda _: inside))


def _eventually(expand: Approach, p: Node) -> bool:
    """The truth value that a proposition keeps from some stage on."""
    if p.op in ("and", "or"):
        return (all if p.op == "and" else any)([_eventually(expand, q) for q in p.args])
    if p.op == "not":
        return not _eventually(expand, p.args[0])
    if p.op not in _SIGNS or p.args[0].shape:
        raise NoProof("cannot follow", p)
    return expand(sub(*p.args)).sign() in _SIGNS[p.op]


_SIGNS = {"lt": (-1,), "le": (-1, 0), "eq": (0,), "ne": (-1, 1)}


def _cases(expand: Approach, node: Node) -> Expansion:
    for value, test in zip(node.args[::2], node.args[1::2]):
        if _eventually(expand, test):
            return expand(value)
    raise NoProof("no case applies")


def _termwise(expand: Approach, node: Node) -> Expansion:
    """A sum of a fixed number of terms, whose remainders are therefore bounded uniformly."""
    goal, (low, high) = expand.goal, node.args[2:]
    if node.op == "prod":
        return _termwise(expand, make("sum", node.args[0], call("ln", node.args[1]), low, high)).exp()
    inner, k, body = goal.under(rebind(node, goal.fresh(node.args[0], node, expand.point)))
    term = replace(expand, goal=inner)(body)

    def varies(rate: Rate) -> bool:
        return any(k.symbol in w.free or (isinstance(level, Rate) and varies(level)) for level, w in rate.logarithm)

    unwritten = [rate for rate in (*(rate for rate, _ in term.terms), *term.errors) if varies(rate)]
    if any(trend(inner, rate / SLOWEST) != -1 for rate in unwritten):
        raise NoProof("the rate depends on the index")
    terms = [(rate, goal.poly(make("sum", k, c.node, low, high))) for rate, c in term.terms if not varies(rate)]
    goal.require(whole(low), whole(high))
    return expand.zero.new(terms, [rate for rate in term.errors if not varies(rate)] + [SLOWEST] * bool(unwritten))


def _indexed(expand: Approach, node: Node) -> Expansion:
    ends = node.args[2:]
    if all(end.op == "num" for end in ends) or any(is_infinite(end) or expand.x.symbol in end.free for end in ends):
        return _opaque(expand, node)
    return expand.goal.attempt(_termwise, expand, node) or _opaque(expand, node)


def _opaque(expand: Approach, node: Node) -> Expansion:
    """What has no rule of its own is evaluated, or else differentiated at the point."""
    goal, x = expand.goal, expand.x
    value = goal.attempt(goal.assuming(expand.near).normal, node)
    if value is not None and all(part.op != node.op for part in moving(value, x)):
        return expand(value)
    if is_infinite(expand.point) or x.symbol.is_whole:
        raise NoProof("no expansion of", node)
    return expand.at(expand(x), lambda t: substitute(node, {x.symbol: t}))


def _apply(expand: Approach, node: Node) -> Expansion:
    changing = {arg for arg in node.args if expand.x.symbol in arg.free}
    if len(changing) > 1 or (u := changing.pop()).shape:
        return _opaque(expand, node)
    return expand.at(expand(u), lambda t: node.map(lambda arg: t if arg == u else arg))


def _root(expand: Approach, node: Node) -> Expansion:
    u, n = node.args
    if expand(u).sign() >= 0:
        expand.goal.assuming(expand.near).require(whole(n), lt(0, n))
        return expand(power(u, div(1, n)))
    expand.goal.poly(call("root", num(-1), n))
    return expand(neg(call("root", neg(u), n)))


def _rewritten(identity: Callable[..., Node]) -> Callable[[Approach, Node], Expansion]:
    return lambda expand, node: expand(identity(*node.args))


_RULES: dict[str, Callable[[Approach, Node], Expansion]] = {
    "var": _variable,
    "add": lambda expand, node: sum(map(expand, node.args), expand.zero),
    "neg": lambda expand, node: expand(node.args[0]) * -1,
    "mul": lambda expand, node: prod(map(expand, node.args), start=expand.zero + 1),
    "div": lambda expand, node: expand(node.args[0]) * expand(node.args[1]) ** -1,
    "pow": _pow,
    "sqrt": lambda expand, node: expand(node.args[0]) ** HALF,
    "root": _root,
    "exp": lambda expand, node: expand(node.args[0]).exp(),
    "ln": lambda expand, node: expand(node.args[0]).ln(),
    "sin": _wave,
    "cos": _wave,
    "arctan": _arctan,
    "erf": _erf,
    "gamma": _gamma,
    "factorial": _factorial,
    "binom": _binom,
    "abs": _abs,
    "sign": lambda expand, node: expand.zero + expand(node.args[0]).sign(),
    "floor": _floor,
    "ceil": _floor,
    "cases": _cases,
    "sum": _indexed,
    "prod": _indexed,
    "apply": _apply,
    "tan": _rewritten(lambda u: div(call("sin", u), call("cos", u))),
    "sinh": _rewritten(lambda u: div(sub(call("exp", u), call("exp", neg(u))), 2)),
    "cosh": _rewritten(lambda u: div(add(call("exp", u), call("exp", neg(u))), 2)),
    "tanh": _rewritten(lambda u: div(call("sinh", u), call("cosh", u))),
    "arcsin": _rewritten(lambda u: mul(2, call("arctan", div(u, add(1, call("sqrt", sub(1, power(u, 2)))))))),
    "arccos": _rewritten(lambda u: sub(div(PI, 2), call("arcsin", u))),
    "Phi": _rewritten(lambda u: div(add(1, call("erf", div(u, call("sqrt", num(2))))), 2)),
    "max": _rewritten(lambda a, b: make("cases", a, le(b, a), b, TRUE)),
    "min": _rewritten(lambda a, b: make("cases", a, le(a, b), b, TRUE)),
}
