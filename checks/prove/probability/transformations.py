"""The density of a function of random variables: by changes of variable, and by holding one variable fixed.

A density here is any version of it, which may be wrong at single points.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...tree import ONE, PI, TRUE, TWO, ZERO, Node, call, make
from ..kernel.build import add, at, both, div, eq, is_infinite, le, lt, mul, ne, neg, negation, power, sub
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .expansion import degree_in_normals, expand
from .laws import Distribution
from .one_variable import average_of_function
from .ranks import OrderStatistic, ordered_pair
from .space import VALUE, Space, index_of, letter_like, mean_of

# Takes a quantity, and gives a law and a positive scale: the quantity is that multiple of a variable with that law.
Identify = Callable[[Node, Space], tuple[Node, Node]]
_HELD_FIXED = "a variable held fixed", 2
_SUMS = ("add", "sum", "matmul", "entry")


class Inverse(NamedTuple):
    """Where the condition holds, a function of `inner` has the value y just at the points; elsewhere, nowhere."""

    inner: Node
    condition: Node
    points: list[Node]
    stretch: Node  # the size of the derivative of each point by y
    known: Node = TRUE  # what is true of the points, where the condition holds


def density_of(quantity: Node, y: Node, space: Space, identify: Identify) -> Node:
    """The density at y, for each y that the hypotheses allow. The quantity is shown to have one there."""
    _require_almost_surely_defined(quantity, space, identify)
    return _Densities(identify).of(quantity, y, space)


def _require_almost_surely_defined(quantity: Node, space: Space, identify: Identify) -> None:
    """A part that has a density is 0 with the probability 0."""
    goal = space.goal
    for part in _parts(quantity, space):
        if goal.attempt(goal.poly, quantity) is not None:
            return
        if (found := goal.attempt(identify, part, space)) and Distribution(found[0]).has_density(goal):
            goal = goal.assuming(ne(part, 0))
    goal.poly(quantity)


class _Densities(NamedTuple):
    identify: Identify

    def of(self, quantity: Node, y: Node, space: Space) -> Node:
        goal = space.goal
        if not space.is_random(quantity):
            raise NoProof("a constant has no density")
        if space.is_draw(quantity):
            return make("density", _continuous(space.law(quantity), goal), y)
        if statistic := OrderStatistic.of(quantity, space):
            _continuous(statistic.law, goal)
            goal.note(
                "moments", "For {} to be at a point, one variable is there, and the others on their sides.", quantity
            )
            return statistic.density(y)
        for way in (self._by_inverse, _of_gap, self._by_named_law, self._by_holding_fixed):
            if found := goal.attempt(way, quantity, y, space):
                return found
        raise NoProof("no density is found")

    def _by_inverse(self, quantity: Node, y: Node, space: Space) -> Node | None:
        inverse = _affine(quantity, y, space) or _outer(quantity, y, space) or _fractional(quantity, y, space)
        if not inverse:
            return None
        inner, condition, points, stretch, known = inverse
        if space.goal.plainly(negation(condition)):
            return ZERO
        within = replace(space, goal=space.goal.assuming(condition, known))
        total = add(*(self.of(inner, within.goal.normal(point), within) for point in points))
        if known != TRUE:
            total = within.goal.normal(total)
        space.goal.note("moments", "The density of {} comes from that of {} by a change of variable.", quantity, inner)
        return make("cases", mul(total, stretch), condition, ZERO, TRUE)

    def _by_named_law(self, quantity: Node, y: Node, space: Space) -> Node | None:
        if quantity.op not in _SUMS:
            return None
        law, scale = self.identify(quantity, space)
        return div(make("density", _continuous(law, space.goal), div(y, scale)), scale)

    def _by_holding_fixed(self, quantity: Node, y: Node, space: Space) -> Node | None:
        quantity = _with_first_terms_apart(quantity, space)
        with space.goal.nested(*_HELD_FIXED):
            for part in _parts(quantity, space):
                if found := space.goal.attempt(self._given, part, quantity, y, space):
                    return found
        return None

    def _given(self, part: Node, quantity: Node, y: Node, space: Space) -> Node | None:
        """The mean, over an independent part, of the density for each value of that part."""
        goal = space.goal
        others = space.swap(quantity, part, ONE)
        if not space.is_random(others) or not _are_independent(part, others, space):
            return None
        law, scale = self.identify(part, space)
        distribution = Distribution(law)
        a = space.fresh(letter_like(distribution))
        not_zero = [ne(a, 0)] if distribution.has_density(goal) else []  # which is so with probability 1
        rest = space.swap(quantity, part, mul(scale, a))
        given = self.of(rest, y, replace(space, goal=goal.assuming(distribution.interior(a), *not_zero)))
        goal.note("moments", "The density of {} is found for each value of {}, and then averaged.", quantity, part)
        value = average_of_function(goal, a, law, _without_zero(given, a, goal, distribution)).node
        return None if any(node.op == "integral" for node in value.walk()) else value


def _of_gap(quantity: Node, y: Node, space: Space) -> Node | None:
    """The density of the difference of two order statistics: their joint density, integrated along a line."""
    if not (pair := ordered_pair(quantity, space)):
        return None
    (lower, first), (upper, second) = pair
    space.goal.require(eq(quantity, sub(upper, lower)), lt(first.k, second.k))
    distribution, u = Distribution(first.law), space.fresh(VALUE)
    low, high = distribution.low, distribution.high
    fits = both(lt(0, y), *([] if is_infinite(low) or is_infinite(high) else [lt(y, sub(high, low))]))
    last = high if is_infinite(high) else sub(high, y)
    return make("cases", make("integral", u, first.joint_density(second, u, add(u, y)), low, last), fits, ZERO, TRUE)


def _without_zero(density: Node, a: Node, goal: Goal, distribution: Distribution) -> Node:
    """The density in normal form, in which a quotient by a may have cancelled."""
    if not distribution.has_density(goal):
        return density
    return goal.assuming(distribution.interior(a), ne(a, 0)).normal(density)


def _continuous(law: Node, goal: Goal) -> Node:
    if not Distribution(law).has_density(goal):
        raise NoProof("the law has no density")
    return law


def _parts(quantity: Node, space: Space) -> Iterator[Node]:
    """The draws in the quantity and its sums over families, from the last, since a denominator is best held fixed."""
    parts = (part for part in quantity.walk() if not part.shape and part.free <= quantity.free and part != quantity)
    wanted = (part for part in parts if space.is_draw(part) or part.op in ("sum", "matmul"))
    return reversed([part for part in dict.fromkeys(wanted) if space.is_random(part)])


def _with_first_terms_apart(quantity: Node, space: Space) -> Node:
    """If the first member of a family also stands alone, it is taken out of each sum over that family."""
    alone = [draw for draw in space.occurrences(quantity) if draw.op == "entry" and index_of(draw) == ONE]
    for part in _parts(quantity, space) if alone else ():
        if part.op == "sum" and part.args[2] == ONE and space.letters(part) & space.letters(alone[0]):
            index, body, _, high = part.args
            space.goal.require(le(1, high))
            quantity = space.swap(quantity, part, add(*at(part, ONE), make("sum", index, body, TWO, high)))
    return quantity


def _is_beyond(total: Node, others: Node, space: Space) -> bool:
    """Whether it sums over members of families that come after all those in the other term."""
    if total.op != "sum" or not space.is_local(total.args[1], total.args[0]):
        return False
    _, _, low, high = total.args
    return space.is_fixed_range(low, high) and all(
        other.op == "entry" and not index_of(other).free and space.goal.plainly(lt(index_of(other), low))
        for other in space.occurrences(others)
    )


def _are_independent(part: Node, others: Node, space: Space) -> bool:
    shared = space.letters(part) & space.letters(others)
    if not shared or _is_beyond(part, others, space):
        return True
    if not space.is_draw(part):
        return _are_uncorrelated_forms(part, space.inner_quantities(others)[0], space)
    beside = [other for other in space.occurrences(others) if space.letters(other) & shared]
    if not all(space.is_draw(other) and other.free <= others.free and other != part for other in beside):
        return False
    return all(space.goal.plainly(ne(index_of(part), index_of(other))) for other in beside)


def _are_uncorrelated_forms(quadratic: Node, linear: Node, space: Space) -> bool:
    """Of normal variables x, let Q = |Bx + c|^2 + d, and let L be linear with the mean 0.

    Then Cov(Q, L^2) is twice the sum of the squares of Cov(Bx, L). If that is 0, Q is independent of L.
    """
    for form, degrees in ((quadratic, {0, 1, 2}), (linear, {0, 1})):
        if not {degree_in_normals(term, space) for term in expand(form, space)} <= degrees:
            return False
    square = power(sub(linear, space.goal.normal(mean_of(linear))), 2)
    space.goal.note("moments", "The forms {} and {} in normal variables are independent.", quadratic, linear)
    return space.goal.plainly(le(0, quadratic)) and space.goal.holds(eq(make("cov", quadratic, square), 0))


def _affine(quantity: Node, y: Node, space: Space) -> Inverse | None:
    if (core := space.core(quantity)) == quantity:
        return None
    slope, intercept = space.slope_and_intercept(quantity)
    space.goal.require(ne(slope, 0))
    return Inverse(core, TRUE, [div(sub(y, intercept), slope)], div(1, call("abs", slope)))


def _outer(quantity: Node, y: Node, space: Space) -> Inverse | None:
    """For a function that has just one random argument."""
    goal, positive = space.goal, lt(0, y)
    match quantity:
        case Node("call", (u,), "exp"):
            return Inverse(u, positive, [call("ln", y)], div(1, y))
        case Node("call", (u,), "ln"):
            return Inverse(u, TRUE, [call("exp", y)], call("exp", y))
        case Node("call", (u,), "abs"):
            return Inverse(u, positive, [y, neg(y)], ONE)
        case Node("call", (u,), "sqrt"):
            return Inverse(u, positive, [power(y, 2)], mul(2, y))
        case Node("call", (u,), "sin" | "cos" | "tan") if goal.plainly(le(call("abs", u), mul(2, PI))):
            return _of_angle(str(quantity.data), u, y)
        case Node("div", (constant, u)) if not space.is_random(constant):
            goal.require(ne(constant, 0))
            return Inverse(u, ne(y, 0), [div(constant, y)], div(call("abs", constant), power(y, 2)))
        case Node("pow", (base, u)) if not space.is_random(base):
            rate = call("ln", base)
            goal.require(ne(rate, 0))
            return Inverse(u, positive, [div(call("ln", y), rate)], div(1, mul(y, call("abs", rate))))
        case Node("pow", (u, exponent)) if not space.is_random(exponent):
            return _of_power(u, goal.normal(exponent), y, goal)
    return None


def _of_angle(name: str, u: Node, y: Node) -> Inverse:
    """With every point that is within a full turn of 0."""
    angle = call(f"arc{name}", y)
    if name == "tan":
        return Inverse(u, TRUE, [add(angle, mul(k, PI)) for k in range(-2, 3)], div(1, add(1, power(y, 2))))
    mirrored = sub(PI, angle) if name == "sin" else neg(angle)
    points = [add(point, mul(2 * k, PI)) for point in (angle, mirrored) for k in (-1, 0, 1)]
    least = div(PI, -2) if name == "sin" else ZERO
    stretch = div(1, call("sqrt", sub(1, power(y, 2))))
    return Inverse(u, both(lt(-1, y), lt(y, 1)), points, stretch, both(lt(least, angle), lt(angle, add(least, PI))))


def _of_power(u: Node, exponent: Node, y: Node, goal: Goal) -> Inverse | None:
    goal.require(ne(exponent, 0))
    root = power(call("abs", y), div(1, exponent))
    stretch = div(root, call("abs", mul(exponent, y)))
    if goal.plainly(le(0, u)):
        return Inverse(u, lt(0, y), [root], stretch)
    if exponent.op != "num" or exponent.value.denominator != 1:
        return None
    if exponent.value % 2:
        return Inverse(u, ne(y, 0), [mul(call("sign", y), root)], stretch)
    return Inverse(u, lt(0, y), [root, neg(root)], stretch)


def _fractional(quantity: Node, y: Node, space: Space) -> Inverse | None:
    """For (a u + b)/(c u + d)."""
    if quantity.op != "div":
        return None
    goal = space.goal
    for u in space.inner_quantities(quantity)[:-1]:
        x = space.fresh(VALUE)
        sides = (goal.attempt(goal.poly, space.swap(side, u, x)) for side in quantity.args)
        top, bottom = (side.linear(x) if side else None for side in sides)
        if top and bottom:
            (a, b), (c, d) = ((part.node for part in line) for line in (top, bottom))
            determinant, gap = sub(mul(a, d), mul(b, c)), sub(a, mul(c, y))
            goal.require(ne(determinant, 0))
            return Inverse(u, ne(gap, 0), [div(sub(mul(d, y), b), gap)], div(call("abs", determinant), power(gap, 2)))
    return None
