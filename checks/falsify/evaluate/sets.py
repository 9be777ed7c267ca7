"""Sets as values: each can say whether it holds a point, and offer points worth asking another set about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import fmpq

from ...core.statement import Shown
from ...tree import Node
from ..budget import attempt
from ..numbers.matrices import Matrix, as_matrix, cells, like
from ..numbers.scalars import HALF, NIL, Infinite, Value, is_zero
from .compiler import Code, Scope, arguments, dimensions, rule
from .logic import FALSE, LIKELY, TRUE, UNLIKELY, Truth, at_most, atomic, certainly, equal

Show = Callable[[Value], Shown]


class Set:
    def contains(self, x: Value) -> Truth:
        raise NotImplementedError

    def samples(self) -> list[tuple[Value, Truth]]:
        """Some points, each with how surely it is a member. There are none only if the set seems empty."""
        raise NotImplementedError

    def spanned(self, other: "Set") -> bool:
        """Whether the other set, if it holds all the samples, holds all of this one."""
        return False

    def differs(self, other: "Set") -> bool:
        """Whether there is some other, certain, reason why the two sets are not the same."""
        return False

    def hear(self, other: "Set") -> None:
        """Learn from what another set has found, before the two are compared."""

    def describe(self, show: Show) -> Shown:
        members = [written(show(x)) for x, truth in self.samples()[:3] if truth > 0]
        return f"{{{', '.join([*members, '…'])}}}"


def written(shown: Shown) -> str:
    return shown if isinstance(shown, str) else f"({', '.join(map(written, shown))})"


@dataclass
class Finite(Set):
    members: list[Value]

    def contains(self, x: Value) -> Truth:
        return max((TRUE if x is member else equal(x, member) for member in self.members), default=FALSE)

    def samples(self) -> list[tuple[Value, Truth]]:
        return [(member, TRUE) for member in self.members]

    def spanned(self, other: Set) -> bool:
        return True

    def describe(self, show: Show) -> Shown:
        return f"{{{', '.join(written(show(member)) for member in self.members)}}}"


@dataclass
class Interval(Set):
    low: Value
    high: Value
    brackets: str

    def contains(self, x: Value) -> Truth:
        above = at_most(self.low, x) if self.brackets[0] == "[" else -at_most(x, self.low)
        return min(above, at_most(x, self.high) if self.brackets[1] == "]" else -at_most(self.high, x))

    def samples(self) -> list[tuple[Value, Truth]]:
        ends = [end for end in (self.low, self.high) if type(end) is not Infinite]
        steps = [fmpq(10) ** e * side for e in (0, -2, -12, 12) for side in (1, -1)]
        middle = [(ends[0] + ends[1]) * HALF] if len(ends) == 2 else []
        return [
            (x, self.contains(x)) for x in (*middle, *ends, *(end + step for end in ends or [NIL] for step in steps))
        ]

    def describe(self, show: Show) -> Shown:
        return f"{self.brackets[0]}{show(self.low)}, {show(self.high)}{self.brackets[1]}"


@dataclass
class Affine(Set):
    """A point plus the span of some directions, each a list of entries."""

    point: Value
    directions: list[list[Value]]

    def at(self, coordinates: Sequence[Value]) -> Value:
        entries = cells(self.point)
        for t, direction in zip(coordinates, self.directions):
            entries = [entry if is_zero(step) else entry + t * step for entry, step in zip(entries, direction)]
        return like(self.point, entries)

    def contains(self, x: Value) -> Truth:
        offset = [a - b for a, b in zip(cells(x), cells(self.point))]
        along = Matrix.build(len(offset), len(self.directions), lambda i, k: self.directions[k][i])
        with attempt():
            return certainly(along.solve(offset) is not None)
        return equal(along @ along.pinv() @ Matrix.column(offset), Matrix.column(offset))

    def samples(self) -> list[tuple[Value, Truth]]:
        steps = [*self.directions, *([c * -7 for c in direction] for direction in self.directions[:2])]
        moved = [like(self.point, [a + b for a, b in zip(cells(self.point), step)]) for step in steps]
        return [(x, TRUE) for x in (self.point, *moved)]

    def spanned(self, other: Set) -> bool:
        return isinstance(other, Affine)


def affine(point: Value, directions: list[list[Value]]) -> Set:
    directions = [direction for direction in directions if not all(map(is_zero, direction))]
    return Affine(point, directions) if directions else Finite([point])


@dataclass
class Shifted(Set):
    offset: Value
    inner: Set

    def contains(self, x: Value) -> Truth:
        return self.inner.contains(x - self.offset)

    def samples(self) -> list[tuple[Value, Truth]]:
        return [(x + self.offset, truth) for x, truth in self.inner.samples()]


def subset(s: Set, t: Set) -> Truth:
    truth = TRUE if s.spanned(t) else LIKELY
    edges = [(x, s.contains(x)) for x, _ in t.samples()] if isinstance(t, Interval) else []
    for x, member in (*s.samples(), *edges):
        if member > FALSE and (truth := min(truth, max(-member, t.contains(x)))) == FALSE:
            break
    return truth


def same(s: Set, t: Set) -> Truth:
    s.hear(t)
    t.hear(s)
    truth = subset(t, s)
    if truth == FALSE or s.differs(t) or t.differs(s):
        return FALSE
    return min(truth, subset(s, t))


def occupied(s: Set) -> Truth:
    return -subset(s, Finite([]))


def single(s: Set) -> Truth:
    """Whether it has exactly one member."""
    samples = sorted(s.samples(), key=lambda sample: -sample[1])
    if not samples or samples[0][1] <= UNLIKELY:
        return occupied(s)
    (first, truth), *rest = samples
    alone = min((max(-min(truth, member), equal(first, x)) for x, member in rest), default=TRUE)
    return min(max(truth, UNLIKELY), alone, TRUE if isinstance(s, Finite) else LIKELY)


@rule("set")
def _listed(node: Node) -> Code:
    members = arguments(node)
    return lambda scope: Finite([member(scope) for member in members])


@rule("interval")
def _interval(node: Node) -> Code:
    low, high = arguments(node)
    return lambda scope: Interval(low(scope), high(scope), str(node.data))


@rule("kernel", "span")
def _subspace(node: Node) -> Code:
    (source,) = arguments(node)

    def run(scope: Scope) -> Set:
        matrix, origin = as_matrix(source(scope)), Matrix.column([NIL] * dimensions(node, scope)[0])
        if node.op == "span":
            return affine(origin, matrix.transpose().tolist())
        return affine(origin, (matrix.solve([NIL] * matrix.rows) or ([], []))[1])

    return run


@rule("shift")
def _shift(node: Node) -> Code:
    offset, inner = arguments(node)

    def run(scope: Scope) -> Set:
        b, s = offset(scope), inner(scope)
        if isinstance(s, Finite):
            return Finite([like(x, [p + q for p, q in zip(cells(x), cells(b))]) for x in s.members])
        return Affine(as_matrix(s.point) + as_matrix(b), s.directions) if isinstance(s, Affine) else Shifted(b, s)

    return run


_RELATIONS: dict[str, Callable[..., Truth]] = {"member": lambda x, s: s.contains(x), "subset": subset, "same": same}


@rule(*_RELATIONS)
def _relation(node: Node) -> Code:
    relation, (a, b) = _RELATIONS[node.op], arguments(node)
    return atomic(lambda scope: relation(a(scope), b(scope)))
