"""Where a term is evaluated: at the arguments alone, or at every value of some indices at once.

A scalar is a float and a matrix has two axes. A value that varies with an index has one more axis in front, along
which lie the frame's points. A frame holds just the points at which the formula needs a value, so that an undefined
value in a case that is not taken, or outside a range, is never computed.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..tree import Node, Symbol
from .errors import Undefined, Unsupported, quoted

Value = Any  # a NumPy scalar or array, or the callable that stands for an arbitrary function
Rule = Callable[["Frame", Node], Value]
Kept = TypeVar("Kept")

EPSILON = float(np.finfo(float).eps)
_PIECE = 4096
_CAUSES = {
    "divide": "it divides by zero, or is infinite",
    "overflow": "it is too large for a float",
    "underflow": "it is too small for a float",
    "invalid": "it is undefined",
}


@dataclass(eq=False)
class Frame:
    """The outermost frame has one point, the arguments. A term is evaluated once, as far out as possible."""

    rules: Mapping[str, Rule]
    letters: Mapping[Symbol, Value]
    parent: Frame | None = None
    own: frozenset[Symbol] = frozenset()  # a term with none of these is evaluated in the parent
    count: int = 1
    origins: Value = None  # for each point, the parent's point that it comes from
    run: range | None = None  # the values of its index, if that is the only one and they are consecutive
    temporaries: frozenset[Node] = frozenset()  # results of arithmetic that are used once, and so not kept
    conditioning: list[float] = field(default_factory=list)  # the condition number of each matrix that was inverted
    _memory: dict[Hashable, Any] = field(default_factory=dict)

    def value(self, node: Node) -> Value:
        if self.parent and self.own.isdisjoint(node.free):
            return self.inherited(node)
        if (known := self._memory.get(node)) is None:
            known = self._memory[node] = self._computed(node)
        return known

    def scratch(self, node: Node) -> Value | None:
        """The value as a new array that may be overwritten, if it is one of the `temporaries`; otherwise None."""
        if self.parent and not self.own.isdisjoint(node.free) and node in self.root.temporaries:
            return self._computed(node)
        return None

    def _computed(self, node: Node) -> Value:
        try:
            return self.rules[node.op](self, node)
        except FloatingPointError as error:
            raise Undefined(node, _CAUSES[str(error).split()[0]]) from None

    def values(self, node: Node) -> list[Value]:
        """Those of its arguments."""
        return [self.value(arg) for arg in node.args]

    def inherited(self, node: Node) -> Value:
        """The value that the parent finds, at this frame's points."""
        assert self.parent
        value = self.parent.value(node)
        return value[self.origins] if varies(value, node) else value

    def remembered(self, key: Hashable, compute: Callable[[], Kept]) -> Kept:
        if key not in self._memory:
            self._memory[key] = compute()
        kept: Kept = self._memory[key]
        return kept

    def forget(self) -> None:
        """Free the arrays now. Frames refer to each other, so they would otherwise wait for the garbage collector."""
        for kept in self._memory.values():
            if isinstance(kept, Frame):
                kept.forget()
        self._memory.clear()

    def spread(self, node: Node) -> Value:
        """The value at each point, even if it is the same at all."""
        value = self.value(node)
        return value if varies(value, node) else np.broadcast_to(value, (self.count, *np.shape(value)))

    def packed(self, spread: Value) -> Value:
        """The inverse of `spread`: the outermost frame's values have no axis for its one point."""
        return spread if self.parent else spread[0]

    def size(self, node: Node) -> int:
        """The number of rows or columns that a node gives."""
        if not self.indices.isdisjoint(node.free):
            raise Unsupported(f"A matrix whose size {quoted(node)} varies with an index is not evaluated on arrays.")
        return int(self.value(node))

    def shape(self, node: Node) -> tuple[int, ...]:
        return tuple(map(self.size, node.shape))

    @property
    def root(self) -> Frame:
        return self.parent.root if self.parent else self

    @property
    def indices(self) -> frozenset[Symbol]:
        return self.own | self.parent.indices if self.parent else frozenset()

    def only(self, points: Value) -> Frame:
        """The frame of some of these points, given by their positions in increasing order."""
        if len(points) == self.count:
            return self
        return Frame(self.rules, {}, self, self.indices, len(points), points)

    def running(self, index: Symbol, run: range, shared: bool = True) -> Frame:
        """The outermost frame with an index added. Sums over one range share it, and so their common terms."""
        new = partial(Frame, self.rules, {}, self, frozenset([index]), len(run), run=run)
        return self.remembered((index, run), new) if shared else new()

    def nested(self, index: Symbol, lows: Value, counts: Value) -> Frame:
        """With each point replaced by `counts` points, at which the index counts up from `lows`."""
        origins = np.repeat(np.arange(self.count), counts)
        starts = np.cumsum(counts) - counts
        values = np.arange(len(origins), dtype=float) + (lows - starts)[origins]
        return Frame(self.rules, {index: values}, self, frozenset([index]), len(origins), origins)


def varies(value: Value, node: Node) -> bool:
    """Whether the node's value has an axis for the points of a frame."""
    return bool(value.ndim > len(node.shape))


def as_factor(scalar: Value) -> Value:
    """A scalar with the two axes that let it multiply a matrix."""
    return scalar[..., np.newaxis, np.newaxis]


def dot(first: Value, second: Value) -> Value:
    """The sum of the products along the last axis.

    A long one is taken in pieces. That rounds less than `np.dot`, and never waits for threads on a busy machine.
    """
    in_pieces = len(first) // _PIECE * _PIECE if first.ndim == second.ndim == 1 else 0
    result = np.einsum("...i,...i", first[..., in_pieces:], second[..., in_pieces:])
    if in_pieces:
        result += np.sum(first[:in_pieces].reshape(-1, 1, _PIECE) @ second[:in_pieces].reshape(-1, _PIECE, 1))
    if not np.isfinite(result).all():
        raise FloatingPointError("overflow")
    return result


def strictly() -> np.errstate:
    """The state in which NumPy raises where it would make an infinity or a nan."""
    return np.errstate(divide="raise", over="raise", invalid="raise", under="ignore")
