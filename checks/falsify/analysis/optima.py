"""Rules for minima and maxima, which are all turned into minima."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from flint import arb, fmpq

from ...tree import TWO, Node, make
from ..budget import Undefined, Unknown, attempt, meter
from ..evaluate.compiler import Code, Scope, bound, cost, filled, rule
from ..evaluate.logic import FALSE, LIKELY, TRUE, Truth, compare
from ..evaluate.sets import Affine, Finite, Set, Show, affine, written
from ..evaluate.solution_sets import Condition, Region
from ..generate.ranges import Range
from ..numbers.jets import taylor
from ..numbers.matrices import Matrix, cells, like
from ..numbers.polynomials import Exponential, Polynomial, hessian, linear_parts
from ..numbers.scalars import NIL, UNIT, Extension, Value, apply, ball, hull, is_zero, midpoint, sign, simplest
from .bisection import doubtful, ends_of, near_end
from .limits import approach, one_sided
from .local_search import blurred, grid, in_space, on_a_line
from .roots import value_at

Function = Callable[[Value], Value]
WHOLES = range(-12, 50)  # the whole numbers that are searched
TINY = fmpq(1, 10**14)  # heights that a search finds this close are taken for a tie


def _quadratic(height: Function, flat: Affine) -> Set:
    """The minimisers of a quadratic, or of the exponential of one, over a flat."""
    unknowns = Polynomial.unknowns(len(flat.directions), 2)
    value = height(flat.at(unknowns))
    if isinstance(value, Exponential) and value.level == unknowns[0].level:
        value = value.single()[1] * value.sign()
    curvature = hessian(unknowns, value)
    solved = curvature.ldl() and curvature.solve([-c for c in linear_parts(unknowns, value)[0]])
    if not solved:
        return Finite([])

    linear = Affine(like(flat.point, [NIL] * len(cells(flat.point))), flat.directions)
    return affine(flat.at(solved[0]), [cells(linear.at(direction)) for direction in solved[1]])


def _lowest(height: Function, members: list[Value]) -> Set:
    heights, best = [height(x) for x in members], 0
    for k, y in enumerate(heights):
        best = k if sign(y - heights[best] if k != best else NIL) < 0 else best
    return Finite([x for k, x in enumerate(members) if k == best or sign(heights[k] - heights[best]) == 0])


@dataclass
class Located(Set):
    """The minimisers, of which there is at least one, all lie in these narrow balls; `least` holds the minimum."""

    places: list[Value]
    least: Value

    def contains(self, x: Value) -> Truth:
        return max(min(LIKELY, Finite([place]).contains(x)) for place in self.places)

    def samples(self) -> list[tuple[Value, Truth]]:
        return [(place, TRUE if len(self.places) == 1 else LIKELY) for place in self.places]

    def describe(self, show: Show) -> str:
        return str(Finite(self.places).describe(show))


def _on_an_interval(height: Function, within: Range, work: int) -> Set:
    """A minimum is at a closed end or where the slope has no sure sign, unless an open end goes lower."""

    def sloped(x: Value) -> bool:
        return sign(taylor(height, x, 1)[1]) != 0

    ends = list(zip(ends_of(within), (1, -1), (within.low_open, within.high_open)))
    inside = [
        midpoint(end) if type(end) is arb and not out else near_end(sloped, within, side) for end, side, out in ends
    ]
    places = [_pinned(height, a, b) for a, b in doubtful(sloped, inside[0], inside[1], 4 * work)]
    limits = []
    for (end, side, is_open), inner in zip(ends, inside):
        if type(end) is arb:  # its ball reaches the inner point
            places.append(end)
            continue
        if type(end) is fmpq and not is_open:
            places.append(end)
        if sign(taylor(height, inner, 1)[1]) == side:  # it falls towards this end
            limit = one_sided(lambda u: height(approach(end, side)(u)))  # noqa: B023
            if end not in places[-1:] or compare(limit, height(end))[0]:
                limits.append(limit)
    heights = [height(x) for x in places]
    if any(all(compare(limit, y)[0] < 0 for y in heights) for limit in limits):
        return Finite([])
    kept = [(x, y) for x, y in zip(places, heights) if not any(other < y for other in heights)]
    if not kept or not all(any(compare(y, limit)[0] < 0 for _, y in kept) for limit in limits):
        raise Unknown("cannot tell whether an optimum is attained")
    if all(type(x) is fmpq for x, _ in kept) and (len(kept) == 1 or all(type(y) is fmpq for _, y in kept)):
        return Finite([x for x, _ in kept])
    least = ball(kept[0][1])
    for _, y in kept:
        least = least.min(ball(y))
    return Located([x for x, _ in kept], least)


def _pinned(height: Function, a: Value, b: Value) -> Value:
    """The one stationary point between a and b, if it is rational; else all that lies between."""
    with attempt():
        if is_zero(taylor(height, simplest(a, b), 1)[1]) and sign(taylor(height, hull(a, b), 2)[2]):
            return simplest(a, b)
    return hull(a, b)


class Searched(Set):
    """Minimisers that were only searched for. A lower point certainly rules a point out; nothing rules one in."""

    def __init__(self, height: Function, region: Region, flat: Affine) -> None:
        """The search moves within `flat`, by a coordinate along each of its directions."""
        self.height, self.region, self.flat, self.model = height, region, flat, flat.point

    def _at(self, x: Value) -> Value | None:
        with attempt(), suppress(Undefined):
            free = not (self.region.condition.parts or self.region.condition.x.symbol.is_whole)
            if free or self.region.contains(x) == TRUE:
                return self.height(x)
        return None

    def _point(self, coordinates: list[Value]) -> Value:
        if not (self.region.condition.equations or self.region.condition.holder):
            return like(self.model, [arb(t) if type(t) is float else t for t in coordinates])
        exact = [midpoint(arb(t)) if type(t) is float else t for t in coordinates]  # so the equations hold exactly
        return self.flat.at(exact)

    def _slope(self, coordinates: list[float]) -> list[Value]:
        """By differences, which are cheaper than jets and, with this many bits to spare, as good as a float."""
        point = [arb(t) for t in coordinates]
        here, step = self.height(self._point(point)), arb((max(map(abs, coordinates)) + 1e-6) / 2**56)
        moved = ([*point[:k], t + step, *point[k + 1 :]] for k, t in enumerate(point))
        return [(self.height(self._point(entries)) - here) * (1 / step) for entries in moved]

    def _height(self, entries: list[float]) -> Value | None:
        return None if (y := self._at(self._point(entries))) is None else ball(y)

    def _ends(self) -> list[tuple[list[float], bool]]:
        """Where searches ended, and whether they had settled."""
        condition, scope = self.region.condition, self.region.scope
        if not self.flat.directions or condition.x.symbol.is_whole and condition.x.shape:
            return []
        if condition.x.symbol.is_whole:
            return [([float(k)], k not in (WHOLES[0], WHOLES[-1])) for k in WHOLES]
        if len(cells(self.model)) == 1:
            within = condition.bounds(scope)
            closed = [float(end) for end in (within.low, within.high) if end is not None]
            return [([x], not outer or x in closed) for x, outer in on_a_line(self._height, grid(within))]
        along = Matrix.build(len(cells(self.model)), len(self.flat.directions), lambda i, k: self.flat.directions[k][i])
        places = [along.solve([midpoint(c) for c in cells(x - self.model)]) for x in self.region.members]
        starts = [[float(t) + 0.01 * k for k, t in enumerate(place[0], 1)] for place in places if place]
        starts = [start for start in starts[::-1] if self._height(start) is not None][: 1 + meter.effort]
        return [in_space(self._height, self._slope, start) for start in starts]

    @cached_property
    def points(self) -> list[tuple[Value, Value, bool]]:
        """Points of the range with their heights, the lowest first, and whether each seems a minimiser."""
        found = [(self._point(entries), settled) for entries, settled in self._ends()]
        rated = [(x, y, settled) for x, settled in found if (y := self._at(x)) is not None]
        if not any(settled for _, _, settled in rated):
            drawn = self.region.condition.drawn(self.region.scope)
            rated += [(x, y, False) for x in drawn if (y := value_at(self.height, x)) is not None]
        return sorted(rated, key=lambda point: ball(point[1]).mid())

    def contains(self, x: Value) -> Truth:
        x = like(self.model, cells(x))
        if (inside := self.region.contains(x)) == FALSE:
            return FALSE
        here = self.height(x)
        if any(y < here for _, y, _ in self.points) or meter.effort and any(y < here for _, y in self._around(x)):
            return FALSE
        return min(inside, LIKELY)

    def _around(self, x: Value) -> list[tuple[Value, Value]]:
        entries = [midpoint(entry) for entry in cells(x)]
        moves = [(k, step * side) for k in range(len(entries)) for step in (UNIT, fmpq(1, 1000)) for side in (1, -1)]
        near = [like(x, [*entries[:k], entries[k] + step, *entries[k + 1 :]]) for k, step in moves]
        return [(point, y) for point in (*near, like(x, [-c for c in entries])) if (y := self._at(point)) is not None]

    def samples(self) -> list[tuple[Value, Truth]]:
        lowest = self.points[0][1] if self.points else NIL
        best = [x for x, y, settled in self.points if settled and y - lowest <= abs(lowest) * fmpq(1, 10**12) + TINY]
        return [(like(x, [blurred(float(c)) for c in cells(x)]), LIKELY) for x in best]

    def hear(self, other: Set) -> None:
        """Two searches may end in different dips, and then only the lower can be the minimum."""
        if isinstance(other, Searched) and other.points and self.points:
            x, _, settled = other.points[0]
            if (y := self._at(x)) is not None and y < self.points[0][1]:
                self.points.insert(0, (x, y, settled))

    def describe(self, show: Show) -> str:
        return f"unknown; the best point found is {written(show(self.points[0][0]))}" if self.points else "unknown"

    def differs(self, other: Set) -> bool:
        """A point outside the other set that is no higher than a point in it shows that the two are not the same."""
        rivals = [(like(x, [_tidy(c) for c in cells(x)])) for x, _, _ in self.points]
        for x, member in other.samples() if isinstance(other, Finite | Affine) else ():
            if member == TRUE and all(type(c) is fmpq for c in cells(x)) and (here := self._at(x)) is not None:
                for rival in (*rivals, *(like(x, [c * factor for c in cells(x)]) for factor in (-1, 2, 0))):
                    if (y := self._at(rival)) is not None and y <= here and other.contains(rival) == FALSE:
                        return True
        return False


def _tidy(x: Value) -> Value:
    margin = (abs(midpoint(x)) + 1) / 10**6
    return simplest(midpoint(x) - margin, midpoint(x) + margin)


class Beyond(Extension):
    """A number known only to lie at or past a bound, in one direction."""

    __slots__ = ("bound", "direction")

    def __init__(self, bound: Value, direction: int) -> None:
        self.level, self.bound, self.direction = 0, bound, direction

    def shifted(self, constant: Value) -> Value:
        return Beyond(self.bound + constant, self.direction)

    def scaled(self, constant: Value) -> Value:
        return Beyond(self.bound * constant, self.direction * sign(constant)) if sign(constant) else NIL

    def sign(self) -> int:
        if sign(self.bound) != self.direction:
            raise Unknown("an optimum could not be certified")
        return self.direction


def _along(line: Affine, ranges: Matrix) -> Range:
    """The coordinates on a line at which every entry is within its range."""
    result = Range()
    for start, step, within in zip(cells(line.point), line.directions[0], ranges.entries):
        if within.whole or within.options or not (type(start) is type(step) is fmpq and (step or within.holds(start))):
            raise Unknown("a range is not an interval")
        for end, is_open, side in ((within.low, within.low_open, 1), (within.high, within.high_open, -1)):
            if end is not None and step:
                (result.raise_low if step * side > 0 else result.lower_high)((end - start) / step, is_open)
    return result


def _minimisers(height: Function, condition: Condition, scope: Scope, work: int) -> Set:
    domain = condition.solve(scope)
    if isinstance(domain, Finite):
        return _lowest(height, domain.members)
    model, region = filled(condition.x, scope, NIL), Region(condition, scope)
    flat = Affine(model, [])  # no search is made along equations that are not linear
    with attempt(), suppress(Undefined):
        found = domain if isinstance(domain, Affine) else condition.flat(scope)
        flat = found if isinstance(found, Affine) else flat
        free = _quadratic(height, flat) if flat.directions else None
        if free is not None and isinstance(domain, Affine):
            return free
        if isinstance(free, Finite) and free.members and region.contains(free.members[0]) == TRUE:
            return free
    plain = len(condition.stage.narrowings) + len(condition.equations) == len(condition.parts)
    if meter.effort and plain and len(flat.directions) == 1:
        with attempt(), suppress(Undefined):
            found = _on_an_interval(lambda t: height(flat.at([t])), _along(flat, condition.stage.ranges(scope)), work)
            if isinstance(found, Located):
                return Located([flat.at([t]) for t in found.places], found.least)
            return Finite([flat.at([t]) for t, _ in found.samples()])
    return Searched(height, region, flat)


def _least(minimisers: Set, height: Function, model: Value) -> Value:
    if isinstance(minimisers, Located):
        return minimisers.least
    if not isinstance(minimisers, Searched):
        if not (samples := minimisers.samples()):
            raise Undefined("a maximum or minimum that is not attained")
        return height(like(model, cells(samples[0][0])))
    if minimisers.points and (meter.effort or not minimisers.samples()):
        meter.presumed = True
        return Beyond(minimisers.points[0][1], -1)
    if not minimisers.samples():
        raise Unknown("an optimum could not be found")
    meter.estimated = True
    return minimisers.points[0][1] * arb(1, 1e-8) + arb(0, 1e-12)


@rule("min", "max", "argmin", "argmax")
def _optimum(node: Node) -> Code:
    x, body, within = node.args
    condition, side = Condition(x, within), 1 if node.op.endswith("min") else -1
    close, smoothed = bound(x, body), bound(x, make("pow", body, TWO) if body.op == "norm" else body)

    def lowered(function: Function) -> Function:
        def height(value: Value) -> Value:
            meter.charge(cost(body))
            y = cells(function(value))[0]
            return y if side > 0 else -y

        return height

    def run(scope: Scope) -> Value:
        minimisers = _minimisers(lowered(smoothed(scope)), condition, scope, cost(body))
        if node.op.startswith("arg"):
            return minimisers
        if body.op == "norm" and isinstance(minimisers, Located | Searched):
            return apply("sqrt", _least(minimisers, lowered(smoothed(scope)), NIL) * side)
        return _least(minimisers, lowered(close(scope)), filled(x, scope, NIL)) * side

    return run
