"""The plain bounds that conditions put on a variable or its entries, and numbers drawn within them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flint import arb, fmpq

from ...tree import Node, make
from ..errors import Unknown
from ..evaluate.compiler import Code, arguments, compiled
from ..evaluate.scope import Scope, key
from ..numbers.matrices import Matrix, as_scalar
from ..numbers.reals import UNIT, Value, ball, indices, integer, is_real, midpoint, simplest_between
from ..numbers.scalars import Extension
from .draws import Draw


@dataclass(slots=True)
class Range:
    """The values that are left to one number. An end of None is no bound."""

    low: Value = None
    high: Value = None
    low_open: bool = False
    high_open: bool = False
    whole: bool = False
    options: list[Value] | None = None  # all the values that it may take

    def raise_low(self, value: Value, strict: bool) -> None:
        if is_real(value) and (self.low is None or value > self.low or (strict and value == self.low)):
            self.low, self.low_open = value, strict

    def lower_high(self, value: Value, strict: bool) -> None:
        if is_real(value) and (self.high is None or value < self.high or (strict and value == self.high)):
            self.high, self.high_open = value, strict

    def holds(self, x: Value) -> bool:
        above = self.low is None or (x > self.low if self.low_open else x >= self.low)
        return bool(above and (self.high is None or (x < self.high if self.high_open else x <= self.high)))

    def wholes(self) -> tuple[int | None, int | None]:
        """The least and the greatest whole number that may be within: an end such as log2 8 is only a ball."""
        least = greatest = None
        if self.low is not None:
            low = midpoint(self.low.lower()) if type(self.low) is arb else self.low
            least = int(low.floor() + 1 if self.low_open else low.ceil())
        if self.high is not None:
            high = midpoint(self.high.upper()) if type(self.high) is arb else self.high
            greatest = int(high.ceil() - 1 if self.high_open else high.floor())
        return least, greatest

    def fold(self, x: Value, draw: Draw) -> Value:
        """x if it lies within, or else a number within that is as plain, or as extreme, as x was."""
        if self.options:
            return draw.pick(self.options)
        if self.whole:
            return self._fold_whole(int(x.floor()))
        if self.holds(x):
            return x
        if self.low is not None and self.high is not None:
            closed = [end for end, open_ in ((self.low, self.low_open), (self.high, self.high_open)) if not open_]
            if closed and draw.below(4) == 0:
                return draw.pick(closed)
            return _plain(self.low + (self.high - self.low) * draw.share(), self.high - self.low)
        end, direction, open_ = (self.low, 1, self.low_open) if self.high is None else (self.high, -1, self.high_open)
        if not open_ and draw.below(4) == 0:
            return end
        return _plain(end + (abs(x) or UNIT) * direction, abs(x) or UNIT)

    def _fold_whole(self, n: int) -> Value:
        low, high = self.wholes()
        if low is not None and high is not None:
            return fmpq(low + (n - low) % max(1, high - low + 1))
        if low is not None and n < low:
            step = n - 1 if n > 0 else -n
            return fmpq(max(-n, low + step))
        return fmpq(high - abs(n) if high is not None and n > high else n)


def _plain(x: Value, scale: Value) -> Value:
    """x if it is rational, or else a simple rational that is near it on this scale."""
    margin = midpoint(ball(scale).abs_upper()) / 10**7
    return x if type(x) is fmpq else simplest_between(midpoint(x) - margin, midpoint(x) + margin)


Narrow = Callable[[Scope, Matrix], None]  # narrows a matrix of ranges, one for each entry


def narrowing(x: Node, condition: Node) -> Narrow | None:
    """How a condition bounds x or its entries, if all that it does is to bound them."""
    match _as_membership(condition):
        case Node("each", (index, body, low, high)) if x.symbol not in low.free | high.free:
            inner = narrowing(x, body)
            return inner and _for_each(index, low, high, inner)
        case Node("whole", (place,)) if _is_part(place, x):
            return _at(place, _make_whole)
        case Node("member", (place, Node("set") as options)) if _is_part(place, x) and x.symbol not in options.free:
            return _at(place, partial(_list_options, compiled(options)))
        case Node("lt" | "le" as op, (place, high)) if _is_part(place, x) and x.symbol not in high.free:
            return _at(place, partial(_move_end, Range.lower_high, compiled(high), op == "lt"))
        case Node("lt" | "le" as op, (low, place)) if _is_part(place, x) and x.symbol not in low.free:
            return _at(place, partial(_move_end, Range.raise_low, compiled(low), op == "lt"))
    return None


def _as_membership(condition: Node) -> Node:
    """x = a or x = b, as x in {a, b}. Any other condition is left as it is."""
    if condition.op != "or" or not condition.args or any(part.op != "eq" for part in condition.args):
        return condition
    subjects, options = zip(*(part.args for part in condition.args))
    return make("member", subjects[0], make("set", *options)) if len(set(subjects)) == 1 else condition


def _is_part(place: Node, x: Node) -> bool:
    """Whether a node is the scalar variable x, or an entry of x whose indices do not depend on x."""
    match place:
        case Node("entry", (Node("var") as source, *where)):
            return source == x and all(x.symbol not in index.free for index in where)
    return place == x and x.op == "var" and not x.shape


def _make_whole(within: Range, _: Scope) -> None:
    within.whole = True


def _list_options(options: Code, within: Range, scope: Scope) -> None:
    within.options = options(scope).members


def _move_end(move: Callable[[Range, Value, bool], None], end: Code, strict: bool, within: Range, scope: Scope) -> None:
    value = as_scalar(end(scope))
    if isinstance(value, Extension):
        raise Unknown("the end of a range varies")
    move(within, value, strict)


def _for_each(index: Node, low: Node, high: Node, inner: Narrow) -> Narrow:
    name, first, last = key(index.symbol), compiled(low), compiled(high)

    def narrow(scope: Scope, ranges: Matrix) -> None:
        own = scope.copy()
        for i in indices(first(scope), last(scope), 4):
            own[name] = i
            inner(own, ranges)

    return narrow


def _at(place: Node, change: Callable[[Range, Scope], None]) -> Narrow:
    """Change the range of the scalar or the entry that a node names."""
    where = [] if place.op == "var" else arguments(place)[1:]  # the indices of an entry

    def narrow(scope: Scope, ranges: Matrix) -> None:
        given = [integer(index(scope), "an index") - 1 for index in where]
        row, column, *_ = *given, 0, 0
        if 0 <= row < ranges.rows and 0 <= column < ranges.columns:
            change(ranges[row, column], scope)

    return narrow
