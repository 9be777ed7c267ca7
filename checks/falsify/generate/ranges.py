"""The plain bounds that conditions put on a variable or its entries, and numbers drawn within them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import arb, fmpq

from ...tree import Node, make
from ..budget import Unknown
from ..evaluate.compiler import Scope, compiled, key
from ..evaluate.logic import indices
from ..numbers.matrices import Matrix, cells
from ..numbers.scalars import UNIT, Extension, Value, ball, integer, is_real, midpoint, simplest
from .draws import Draw


@dataclass(slots=True)
class Range:
    low: Value = None
    high: Value = None
    low_open: bool = False
    high_open: bool = False
    whole: bool = False
    options: list[Value] | None = None  # all the values that it may take

    def raise_low(self, value: Value, strict: bool) -> None:
        if is_real(value) and (self.low is None or value > self.low or strict and value == self.low):
            self.low, self.low_open = value, strict

    def lower_high(self, value: Value, strict: bool) -> None:
        if is_real(value) and (self.high is None or value < self.high or strict and value == self.high):
            self.high, self.high_open = value, strict

    def holds(self, x: Value) -> bool:
        above = self.low is None or (x > self.low if self.low_open else x >= self.low)
        return bool(above and (self.high is None or (x < self.high if self.high_open else x <= self.high)))

    def wholes(self) -> tuple[int | None, int | None]:
        """The least and the greatest whole number that may be within: an end such as log2 8 is only a ball."""
        low = self.low if type(self.low) is not arb else midpoint(self.low.lower())
        high = self.high if type(self.high) is not arb else midpoint(self.high.upper())
        return (
            None if low is None else int(low.floor() + 1 if self.low_open else low.ceil()),
            None if high is None else int(high.ceil() - 1 if self.high_open else high.floor()),
        )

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
            return fmpq(max(-n, low + abs(n) - (low > 1 and n > 0)))
        return fmpq(high - abs(n) if high is not None and n > high else n)


def _plain(x: Value, scale: Value) -> Value:
    margin = midpoint(ball(scale).abs_upper()) / 10**7
    return x if type(x) is fmpq else simplest(midpoint(x) - margin, midpoint(x) + margin)


Narrow = Callable[[Scope, Matrix], None]  # narrows a matrix of ranges, one for each entry


def narrowing(x: Node, condition: Node) -> Narrow | None:
    """How a condition bounds x or its entries, if all that it does is to bound them."""
    if condition.op == "each":
        inner = narrowing(x, condition.args[1])
        return None if inner is None or x.symbol in condition.args[2].free | condition.args[3].free else (
            _for_each(condition, inner))  # fmt: skip
    condition = _as_membership(condition)
    for side, (place, *limit) in enumerate(_readings(condition)):
        named = place == x and not x.shape or place.op == "entry" and place.args[0] == x
        if named and x.op == "var" and all(x.symbol not in node.free for node in (*limit, *place.args[1:])):
            return _bounding(condition.op, side, place, limit)
    return None


def _as_membership(condition: Node) -> Node:
    """x = a or x = b, as x in {a, b}."""
    if condition.op != "or" or any(part.op != "eq" for part in condition.args):
        return condition
    subjects = {part.args[0] for part in condition.args}
    options = make("set", *(part.args[1] for part in condition.args))
    return make("member", *subjects, options) if len(subjects) == 1 else condition


def _readings(condition: Node) -> Iterator[tuple[Node, ...]]:
    if condition.op in ("lt", "le", "whole"):
        yield from (condition.args, condition.args[::-1])
    if condition.op == "member" and condition.args[1].op == "set":
        yield condition.args


def _for_each(condition: Node, inner: Narrow) -> Narrow:
    name, (low, high) = key(condition.args[0].symbol), map(compiled, condition.args[2:])

    def narrow(scope: Scope, ranges: Matrix) -> None:
        scope, span = scope.copy(), indices(low(scope), high(scope), 4)
        for scope[name] in span:
            inner(scope, ranges)

    return narrow


def _bounding(op: str, side: int, place: Node, limit: list[Node]) -> Narrow:
    at, value = [compiled(index) for index in place.args[1:]], compiled(limit[0]) if limit else None

    def narrow(scope: Scope, ranges: Matrix) -> None:
        i, j = [*(integer(index(scope), "an index") - 1 for index in at), 0, 0][:2]
        if 0 <= i < ranges.rows and 0 <= j < ranges.columns:
            if value is None:
                ranges[i, j].whole = True
            elif op == "member":
                ranges[i, j].options = value(scope).members
            elif isinstance(end := cells(value(scope))[0], Extension):
                raise Unknown("the end of a range varies")
            else:
                (Range.raise_low if side else Range.lower_high)(ranges[i, j], end, op == "lt")

    return narrow
