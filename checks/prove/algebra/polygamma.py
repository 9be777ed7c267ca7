"""The digamma function and its derivative, the trigamma function, at positive arguments."""

from collections.abc import Iterator
from math import ceil

from ...tree import ONE, Node, call
from ..kernel.build import HALF, div, lt, power, right_side
from ..kernel.factors import cancel
from ..kernel.goal import Goal
from ..kernel.lemma import Lemma, apply
from ..kernel.normal_form import Poly
from ..kernel.signs import is_positive
from ..kernel.terms import INFINITY, PI, Term, cos, equal, function, ln, reals, sin, summation, wholes
from .gamma import LONGEST_PRODUCT, is_upper

digamma, trigamma = map(function, ("digamma", "trigamma"))
[x] = reals("x")
[k] = wholes("k")
_ONE = Term(ONE)


def _of_positive(name: str, conclusion: Term, *premises: Term) -> Lemma:
    return Lemma(name=name, area="algebra", letters=(x,), premises=(x > 0, *premises), conclusion=conclusion)


DUPLICATION = {
    "digamma": _of_positive(
        "the duplication formula", equal(digamma(x), (digamma(x / 2) + digamma((x + 1) / 2)) / 2 + ln(2 * _ONE))
    ),
    "trigamma": _of_positive(
        "the duplication formula", equal(trigamma(x), (trigamma(x / 2) + trigamma((x + 1) / 2)) / 4)
    ),
}
REFLECTION = {
    "digamma": _of_positive(
        "the reflection formula", equal(digamma(x), digamma(1 - x) + PI * cos(PI * (1 - x)) / sin(PI * (1 - x))), x < 1
    ),
    "trigamma": _of_positive(
        "the reflection formula", equal(trigamma(x), PI**2 / sin(PI * (1 - x)) ** 2 - trigamma(1 - x)), x < 1
    ),
}
BOUNDS = (
    _of_positive("the bounds on the digamma function", digamma(x) < ln(x) - 1 / (2 * x)),
    _of_positive("the bounds on the digamma function", digamma(x) > ln(x) - 1 / x),
)
DIGAMMA_SERIES = _of_positive(
    "the series of the digamma function",
    equal(summation(k, 1 / (k + x) - 1 / (k + 1), 0, INFINITY), digamma(_ONE) - digamma(x)),
)
TRIGAMMA_SERIES = _of_positive(
    "the series of the trigamma function", equal(summation(k, 1 / (k + x) ** 2, 0, INFINITY), trigamma(x))
)
LEMMAS = (*DUPLICATION.values(), *REFLECTION.values(), *BOUNDS, DIGAMMA_SERIES, TRIGAMMA_SERIES)
_VALUES = {
    ("digamma", HALF): digamma(_ONE) - 2 * ln(2 * _ONE),
    ("trigamma", HALF): PI**2 / 2,
    ("trigamma", 1): PI**2 / 6,
}


def of_polygamma(goal: Goal, node: Node) -> Poly:
    """The recurrence brings the constant term into (0, 1], or as near as the argument stays positive."""
    name, [argument] = str(node.data), node.args
    z = cancel(goal.poly(argument))
    goal.require(lt(0, argument))
    varying = [coefficient for monomial, coefficient in z if monomial]
    if varying and all(coefficient % 2 == 0 for coefficient in varying):
        return goal.poly(right_side(apply(goal, DUPLICATION[name], {"x": z.node})))
    steps = ceil(z.terms.get((), 0)) - 1
    if abs(steps) > LONGEST_PRODUCT:
        steps = 0
    while steps > 0 and not is_positive(goal, z - steps):
        steps -= 1
    start = z - steps
    if steps >= 0:
        return _reduced(goal, name, start) + _increase(goal, name, start, steps)
    return _reduced(goal, name, start) - _increase(goal, name, z, -steps)


def _increase(goal: Goal, name: str, start: Poly, steps: int) -> Poly:
    """By how much the function grows in so many steps. One step adds 1/z to ψ(z), and takes 1/z² from ψ'(z)."""
    points = [(start + step).node for step in range(steps)]
    return Poly.sum(goal.poly(div(1, z) if name == "digamma" else div(-1, power(z, 2))) for z in points)


def _reduced(goal: Goal, name: str, z: Poly) -> Poly:
    """The function at a positive argument that the recurrence leaves as it is."""
    if z.constant is not None and (value := _VALUES.get((name, z.constant))) is not None:
        return goal.poly(value.node)
    if is_upper(z) and is_positive(goal, z) and is_positive(goal, 1 - z):
        return goal.poly(right_side(apply(goal, REFLECTION[name], {"x": z.node})))
    return Poly.atom(call(name, z.node))


def digamma_bounds(goal: Goal, node: Node) -> Iterator[Node]:
    """For the solver: how near the digamma function is to the logarithm."""
    [argument] = node.args
    return (apply(goal, bound, {"x": argument}) for bound in BOUNDS)
