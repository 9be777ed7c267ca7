"""The rule for minima and maxima, which are all turned into minima of a `height`."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from flint import arb

from ...core.statement import Shown
from ...tree import TWO, Node, make
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import Code, Rule, bound, cost, filled
from ..evaluate.scope import Scope, provenance_of
from ..evaluate.sets import Affine, Finite, Sample, Set, Show, affine
from ..evaluate.solution_sets import Condition, Region
from ..evaluate.truth import LIKELY, TRUE, Truth, differ, is_below
from ..generate.ranges import Range
from ..numbers.certainty import Result
from ..numbers.jets import taylor
from ..numbers.matrices import Matrix, as_scalar, entries_of, entrywise, shaped_like
from ..numbers.polynomials import Exponential, Polynomial, hessian, linear_parts
from ..numbers.reals import (
    NIL,
    Function,
    Value,
    ball,
    compose,
    hull,
    is_rational,
    is_zero,
    midpoint,
    sign,
    simplest_between,
)
from ..numbers.scalars import sqrt
from .bisection import ends_of, near_end, undecided_parts
from .limits import approach, limit_at_infinity
from .searched_optima import Searched


def _of_quadratic(height: Function, flat: Affine) -> Set:
    """The minimisers of a quadratic, or of the exponential of one, over a flat."""
    unknowns = Polynomial.unknowns(len(flat.directions), 2)
    value = height(flat.at(unknowns))
    if isinstance(value, Exponential) and value.level == unknowns[0].level:
        _, exponent = value.single()
        value = exponent * value.sign()
    curvature = hessian(unknowns, value)
    slopes, _ = linear_parts(unknowns, value)
    if curvature.ldl() is None or (stationary := curvature.solve([-c for c in slopes])) is None:
        return Finite([])
    through_origin = Affine(entrywise(lambda _: NIL, flat.point), flat.directions)
    directions = [entries_of(through_origin.at(direction)) for direction in stationary.kernel]
    return affine(flat.at(stationary.particular), directions)


def _lowest(height: Function, members: list[Value]) -> Set:
    """The minimisers among finitely many points."""
    heights = [height(x) for x in members]
    best = 0
    for k in range(1, len(heights)):
        if sign(heights[k] - heights[best]) < 0:
            best = k
    return Finite([x for k, x in enumerate(members) if k == best or sign(heights[k] - heights[best]) == 0])


@dataclass
class Located(Set):
    """The minimisers, of which there is at least one, all lie in these narrow balls; `least` holds the minimum."""

    places: list[Value]
    least: Value

    def contains(self, x: Value) -> Truth:
        return min(LIKELY, Finite(self.places).contains(x))

    def samples(self) -> list[Sample]:
        membership = TRUE if len(self.places) == 1 else LIKELY
        return [Sample(place, membership) for place in self.places]

    def describe(self, show: Show) -> Shown:
        return Finite(self.places).describe(show)


def _slope(height: Function, x: Value) -> Value:
    _, slope = taylor(height, x, 1)
    return slope


def _critical_points(height: Function, within: Range, work: int) -> tuple[list[Value], list[Value]]:
    """The only places where a minimum over an interval can be, and the limits at the ends that it falls towards.

    Those places are the closed ends, and wherever the slope has no sure sign.
    """

    def is_sloped(x: Value) -> bool:
        return sign(_slope(height, x)) != 0

    ends = list(zip(ends_of(within), (1, -1), (within.low_open, within.high_open)))
    low, high = (
        midpoint(end) if type(end) is arb and not is_open else near_end(is_sloped, within, side)
        for end, side, is_open in ends
    )
    places = [_stationary_point(height, a, b) for a, b in undecided_parts(is_sloped, low, high, 4 * work)]
    limits = []
    for (end, side, is_open), inner in zip(ends, (low, high)):
        if type(end) is arb:  # its ball reaches the inner point
            places.append(end)
            continue
        is_included = is_rational(end) and not is_open
        if is_included:
            places.append(end)
        if sign(_slope(height, inner)) == side:
            limit = limit_at_infinity(compose(height, approach(end, side)))
            if not is_included or differ(limit, height(end)):
                limits.append(limit)
    return places, limits


def _stationary_point(height: Function, a: Value, b: Value) -> Value:
    """The one stationary point between a and b, if it is rational; else a ball of all that lies between."""
    guess = simplest_between(a, b)
    with attempt():
        if is_zero(_slope(height, guess)):
            _, _, curvature = taylor(height, hull(a, b), 2)
            if sign(curvature):
                return guess
    return hull(a, b)


def _on_an_interval(height: Function, within: Range, work: int) -> Finite | Located:
    """The minimisers of a function of one number: the lowest critical points, unless an open end goes lower."""
    places, limits = _critical_points(height, within, work)
    heights = [height(x) for x in places]
    if any(all(is_below(limit, y) for y in heights) for limit in limits):
        return Finite([])
    kept = [k for k, y in enumerate(heights) if not any(other < y for other in heights)]
    places, heights = [places[k] for k in kept], [heights[k] for k in kept]
    if not kept or not all(any(is_below(y, limit) for y in heights) for limit in limits):
        raise Unknown("cannot tell whether an optimum is attained")
    if all(map(is_rational, places)) and (len(kept) == 1 or all(map(is_rational, heights))):
        return Finite(places)
    return Located(places, reduce(arb.min, map(ball, heights)))


def _coordinates_within(line: Affine, ranges: Matrix) -> Range:
    """The coordinates on a line at which every entry is within its range."""
    (direction,) = line.directions
    result = Range()
    for start, step, within in zip(entries_of(line.point), direction, ranges.entries):
        is_plain = is_rational(start) and is_rational(step) and not (within.whole or within.options)
        if not (is_plain and (step or within.holds(start))):
            raise Unknown("a range is not an interval")
        for end, is_open, side in ((within.low, within.low_open, 1), (within.high, within.high_open, -1)):
            if end is not None and step:
                narrow = result.raise_low if step * side > 0 else result.lower_high
                narrow((end - start) / step, is_open)
    return result


def _on_a_line(height: Function, line: Affine, ranges: Matrix, work: int) -> Set:
    """The minimisers over the part of a line at which every entry is within its range."""
    found = _on_an_interval(lambda t: height(line.at([t])), _coordinates_within(line, ranges), work)
    points = [line.at([t]) for t, _ in found.samples()]
    return Located(points, found.least) if isinstance(found, Located) else Finite(points)


def _minimisers(height: Function, condition: Condition, scope: Scope, work: int) -> Set:
    """By the first method that applies: listing, a quadratic, one dimension, and last a numerical search."""
    domain = condition.solve(scope)
    if isinstance(domain, Finite):
        return _lowest(height, domain.members)
    flat = Affine(filled(condition.x, scope, NIL), [])  # no search is made along equations that are not linear
    region = Region(condition, scope)
    with attempt(), suppress(Undefined):
        solutions = domain if isinstance(domain, Affine) else condition.flat(scope)
        if isinstance(solutions, Affine):
            flat = solutions
            free = _of_quadratic(height, flat)
            if isinstance(domain, Affine):
                return free
            if isinstance(free, Finite) and free.members and region.contains(free.members[0]) == TRUE:
                return free
    only_bounds = len(condition.stage.narrowings) + len(condition.equations) == len(condition.parts)
    if meter.effort and only_bounds and len(flat.directions) == 1:
        with attempt(), suppress(Undefined):
            return _on_a_line(height, flat, condition.stage.ranges(scope), work)
    return Searched(height, region, flat)


def _minimum(minimisers: Set, height: Function, model: Value) -> Result:
    if isinstance(minimisers, Located):
        return minimisers.least
    if isinstance(minimisers, Searched):
        return minimisers.minimum()
    if not (samples := minimisers.samples()):
        raise Undefined("a maximum or minimum that is not attained")
    return height(shaped_like(model, entries_of(samples[0].point)))


def _optimum(node: Node) -> Code:
    x, body, within = node.args
    condition, work = Condition(x, within), cost(body)
    side = 1 if node.op in ("min", "argmin") else -1
    close = bound(x, body)
    close_smooth = bound(x, make("pow", body, TWO)) if body.op == "norm" else close  # it has the same minimisers

    def as_height(function: Function) -> Function:
        def height(value: Value) -> Value:
            meter.charge(work)
            y = as_scalar(function(value))
            return y if side > 0 else -y

        return height

    def run(scope: Scope) -> Value:
        minimisers = _minimisers(as_height(close_smooth(scope)), condition, scope, work)
        if node.op in ("argmin", "argmax"):
            return minimisers
        minimum = _minimum(minimisers, as_height(close(scope)), filled(x, scope, NIL))
        optimum = provenance_of(scope).take(minimum) * side
        is_squared = body.op == "norm" and isinstance(minimisers, Located | Searched)
        return sqrt(optimum) if is_squared else optimum

    return run


RULES: dict[str, Rule] = dict.fromkeys(("min", "max", "argmin", "argmax"), _optimum)
