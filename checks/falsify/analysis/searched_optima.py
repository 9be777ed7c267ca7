"""What a numerical search can certify of a minimum: that a point is beaten, and that the minimum is at most so much."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.sets import Affine, Finite, Sample, Set, Show, as_text
from ..evaluate.solution_sets import Region
from ..evaluate.truth import FALSE, LIKELY, TRUE, Truth
from ..numbers.certainty import Doubt, Uncertified, estimated
from ..numbers.matrices import differences, entries_of, entrywise, shaped_like, with_entry
from ..numbers.reals import NIL, UNIT, Function, Value, ball, is_rational, midpoint, sign, simplest_between
from ..numbers.scalars import Extension
from .local_search import ACCURACY, bfgs, grid, local_minima
from .roots import value_at

WHOLES = range(-12, 50)  # the whole numbers that are searched
RELATIVE_TIE, ABSOLUTE_TIE = fmpq(1, 10**12), fmpq(1, 10**14)  # heights found this close are taken to be equal


class OneSidedBound(Extension):
    """A number known only to lie at or past a bound, in one direction."""

    __slots__ = ("bound", "direction")

    def __init__(self, bound: Value, direction: int) -> None:
        self.level = 0
        self.bound = bound
        self.direction = direction

    def shifted(self, constant: Value) -> Value:
        return OneSidedBound(self.bound + constant, self.direction)

    def scaled(self, constant: Value) -> Value:
        side = sign(constant)
        return OneSidedBound(self.bound * constant, self.direction * side) if side else NIL

    def sign(self) -> int:
        if sign(self.bound) != self.direction:
            raise Unknown("an optimum could not be certified")
        return self.direction


class _Candidate(NamedTuple):
    point: Value  # certainly in the region
    height: Value
    settled: bool  # a search came to rest there, so it seems a minimiser


class Searched(Set):
    """Minimisers that were only searched for. A lower point certainly rules a point out; nothing rules one in."""

    def __init__(self, height: Function, region: Region, flat: Affine) -> None:
        self.height = height
        self.region = region
        self.condition = region.condition
        self.flat = flat  # the search moves within it, by a coordinate along each of its directions

    def _height_inside(self, x: Value) -> Value | None:
        """The height at a point, if that is certainly in the region and the height can be found."""
        is_unconstrained = not (self.condition.parts or self.condition.x.symbol.is_whole)
        with attempt(), suppress(Undefined):
            if is_unconstrained or self.region.contains(x) == TRUE:
                return self.height(x)
        return None

    def _point(self, coordinates: list[Value]) -> Value:
        if not (self.condition.equations or self.condition.named_set):
            return shaped_like(self.flat.point, [arb(t) if type(t) is float else t for t in coordinates])
        exact = [midpoint(arb(t)) if type(t) is float else t for t in coordinates]  # so the equations hold exactly
        return self.flat.at(exact)

    def _objective(self, coordinates: list[float]) -> Value | None:
        y = self._height_inside(self._point(coordinates))
        return None if y is None else ball(y)

    def _gradient(self, coordinates: list[float]) -> list[Value]:
        """By differences, which are cheaper than jets and, with this many bits to spare, as good as a float."""
        point = [arb(t) for t in coordinates]
        here = self.height(self._point(point))
        step = arb((max(map(abs, coordinates)) + 1e-6) / 2**56)
        moved = ([*point[:k], t + step, *point[k + 1 :]] for k, t in enumerate(point))
        return [(self.height(self._point(entries)) - here) * (1 / step) for entries in moved]

    def _searches(self) -> list[tuple[list[float], bool]]:
        """The coordinates at which searches ended, and whether they had settled."""
        x = self.condition.x
        if not self.flat.directions or (x.symbol.is_whole and x.shape):
            return []
        if x.symbol.is_whole:
            return [([float(k)], WHOLES[0] < k < WHOLES[-1]) for k in WHOLES]
        if len(entries_of(self.flat.point)) == 1:
            within = self.condition.bounds(self.region.scope)
            ends = [float(end) for end in (within.low, within.high) if end is not None]
            minima = local_minima(self._objective, grid(within))
            return [([t], not is_outermost or t in ends) for t, is_outermost in minima]
        return [bfgs(self._objective, self._gradient, start) for start in self._starts()]

    def _starts(self) -> list[list[float]]:
        """The coordinates of a few members of the region, nudged off any symmetry."""
        basis = self.flat.basis()
        offsets = [[midpoint(c) for c in differences(x, self.flat.point)] for x in self.region.members]
        places = [solved.particular for solved in map(basis.solve, offsets) if solved]
        nudged = [[float(t) + 0.01 * k for k, t in enumerate(place, 1)] for place in reversed(places)]
        return [start for start in nudged if self._objective(start) is not None][: 1 + meter.effort]

    @cached_property
    def candidates(self) -> list[_Candidate]:
        """The points of the region that were found, the lowest first."""
        ends = [(self._point(coordinates), settled) for coordinates, settled in self._searches()]
        found = [_Candidate(x, y, settled) for x, settled in ends if (y := self._height_inside(x)) is not None]
        if not any(candidate.settled for candidate in found):
            drawn = self.condition.drawn(self.region.scope)
            found += [_Candidate(x, y, False) for x in drawn if (y := value_at(self.height, x)) is not None]
        return sorted(found, key=lambda candidate: ball(candidate.height).mid())

    def minimum(self) -> Uncertified:
        """At effort 0, an estimate if a search settled. Otherwise only a bound, as the minimum may be lower still."""
        if not self.candidates:
            raise Unknown("an optimum could not be found")
        lowest = self.candidates[0].height
        if meter.effort or not self.samples():
            return Uncertified(OneSidedBound(lowest, -1), Doubt.IF_DEFINED)
        return estimated(lowest * arb(1, 1e-8) + arb(0, 1e-12))

    def contains(self, x: Value) -> Truth:
        x = shaped_like(self.flat.point, entries_of(x))
        if (inside := self.region.contains(x)) == FALSE:
            return FALSE
        here = self.height(x)
        if any(candidate.height < here for candidate in self.candidates):
            return FALSE
        if meter.effort and any(y < here for y in self._heights_around(x)):
            return FALSE
        return min(inside, LIKELY)

    def _heights_around(self, x: Value) -> list[Value]:
        """The heights a step away from x along each axis, and at -x."""
        centre = entrywise(midpoint, x)
        steps = (UNIT, -UNIT, fmpq(1, 1000), fmpq(-1, 1000))
        near = [with_entry(centre, k, entry + step) for k, entry in enumerate(entries_of(centre)) for step in steps]
        return [y for point in (*near, -centre) if (y := self._height_inside(point)) is not None]

    def samples(self) -> list[Sample]:
        lowest = self.candidates[0].height if self.candidates else NIL
        margin = abs(lowest) * RELATIVE_TIE + ABSOLUTE_TIE
        best = [x for x, y, settled in self.candidates if settled and y - lowest <= margin]
        return [Sample(entrywise(_within_accuracy, x), LIKELY) for x in best]

    def learn_from(self, other: Set) -> None:
        """Two searches may end in different local minima, and then only the lower can be the minimum."""
        if isinstance(other, Searched) and other.candidates and self.candidates:
            theirs = other.candidates[0]
            y = self._height_inside(theirs.point)
            if y is not None and y < self.candidates[0].height:
                self.candidates.insert(0, theirs._replace(height=y))

    def describe(self, show: Show) -> str:
        if not self.candidates:
            return "unknown"
        return f"unknown; the best point found is {as_text(show(self.candidates[0].point))}"

    def differs(self, other: Set) -> bool:
        """A point outside the other set that is no higher than a point in it shows that the two are not the same."""
        found = [entrywise(_nearby_rational, candidate.point) for candidate in self.candidates]
        if not isinstance(other, Finite | Affine):
            return False
        for x, membership in other.samples():
            is_exact_member = membership == TRUE and all(map(is_rational, entries_of(x)))
            if not is_exact_member or (here := self._height_inside(x)) is None:
                continue
            multiples = [shaped_like(x, [c * factor for c in entries_of(x)]) for factor in (-1, 2, 0)]
            for rival in (*found, *multiples):
                y = self._height_inside(rival)
                if y is not None and y <= here and other.contains(rival) == FALSE:
                    return True
        return False


def _within_accuracy(coordinate: Value) -> Value:
    """A ball that probably holds the point that a search was heading for."""
    x = float(coordinate)
    return arb(x, 5 * ACCURACY * (abs(x) + 1e-3))


def _nearby_rational(x: Value) -> Value:
    centre = midpoint(x)
    margin = (abs(centre) + 1) / 10**6
    return simplest_between(centre - margin, centre + margin)
