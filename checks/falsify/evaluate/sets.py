"""Sets as values: each can say whether it holds a point, and offer points worth asking another set about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from ...core.statement import Shown
from ...tree import Node
from ..errors import attempt
from ..numbers.matrices import Matrix, as_matrix, differences, entries_of, shaped_like
from ..numbers.reals import HALF, NIL, Value, is_infinite, is_zero, total
from .compiler import Code, Rule, arguments, dimensions
from .scope import Scope, tied
from .truth import FALSE, LIKELY, TRUE, UNLIKELY, Truth, at_most, certainly, equal, less

Show = Callable[[Value], Shown]


class Sample(NamedTuple):
    point: Value
    membership: Truth


class Set:
    def contains(self, x: Value) -> Truth:
        raise NotImplementedError

    def samples(self) -> list[Sample]:
        """Some points, each with how surely it is a member. There are none only if the set seems empty."""
        raise NotImplementedError

    def samples_suffice(self, other: "Set") -> bool:
        """Whether the other set, if it holds all the samples, holds all of this one."""
        return False

    def differs(self, other: "Set") -> bool:
        """Whether there is some other, certain, reason why the two sets are not the same."""
        return False

    def learn_from(self, other: "Set") -> None:
        """Take in what another set has found, before the two are compared."""

    def describe(self, show: Show) -> Shown:
        members = [as_text(show(x)) for x, truth in self.samples()[:3] if truth >= LIKELY]
        return f"{{{', '.join([*members, '…'])}}}"


def as_text(shown: Shown) -> str:
    """A shown number, vector or matrix on one line."""
    return shown if isinstance(shown, str) else f"({', '.join(map(as_text, shown))})"


@dataclass
class Finite(Set):
    members: list[Value]

    def contains(self, x: Value) -> Truth:
        return max((TRUE if x is member else equal(x, member) for member in self.members), default=FALSE)

    def samples(self) -> list[Sample]:
        return [Sample(member, TRUE) for member in self.members]

    def samples_suffice(self, other: Set) -> bool:
        return True

    def describe(self, show: Show) -> Shown:
        return f"{{{', '.join(as_text(show(member)) for member in self.members)}}}"


_STEPS = [fmpq(10) ** e * side for e in (0, -2, -12, 12) for side in (1, -1)]


@dataclass
class Interval(Set):
    low: Value
    high: Value
    opening: str  # "[" or "("
    closing: str

    def contains(self, x: Value) -> Truth:
        above = at_most if self.opening == "[" else less
        below = at_most if self.closing == "]" else less
        return min(above(self.low, x), below(x, self.high))

    def samples(self) -> list[Sample]:
        ends = [end for end in (self.low, self.high) if not is_infinite(end)]
        centre = [total(ends) * HALF] if len(ends) == 2 else []
        beside_ends = [end + step for end in ends or [NIL] for step in _STEPS]
        return [Sample(x, self.contains(x)) for x in (*centre, *ends, *beside_ends)]

    def describe(self, show: Show) -> Shown:
        return f"{self.opening}{show(self.low)}, {show(self.high)}{self.closing}"


def _translated(point: Value, step: list[Value]) -> Value:
    return shaped_like(point, [a + b for a, b in zip(entries_of(point), step)])


@dataclass
class Affine(Set):
    """A flat: a point plus the span of some directions, each a list of entries."""

    point: Value
    directions: list[list[Value]]

    def at(self, coordinates: Sequence[Value]) -> Value:
        """The member that lies this far along each direction."""
        entries = entries_of(self.point)
        for t, direction in zip(coordinates, self.directions):
            entries = [entry if is_zero(step) else entry + t * step for entry, step in zip(entries, direction)]
        return shaped_like(self.point, entries)

    def basis(self) -> Matrix:
        """The matrix whose columns are the directions."""
        return Matrix.build(len(entries_of(self.point)), len(self.directions), lambda i, k: self.directions[k][i])

    def contains(self, x: Value) -> Truth:
        offset, basis = differences(x, self.point), self.basis()
        with attempt():
            return certainly(basis.solve(offset) is not None)
        projected = basis @ basis.pinv() @ Matrix.column(offset)
        return equal(projected, Matrix.column(offset))

    def samples(self) -> list[Sample]:
        far_back = [[c * -7 for c in direction] for direction in self.directions[:2]]
        moved = [_translated(self.point, step) for step in (*self.directions, *far_back)]
        return [Sample(x, TRUE) for x in (self.point, *moved)]

    def samples_suffice(self, other: Set) -> bool:
        return isinstance(other, Affine)


def affine(point: Value, directions: list[list[Value]]) -> Set:
    """A flat, or just the point if every direction is zero."""
    directions = [direction for direction in directions if not all(map(is_zero, direction))]
    return Affine(point, directions) if directions else Finite([point])


@dataclass
class Shifted(Set):
    offset: Value
    inner: Set

    def contains(self, x: Value) -> Truth:
        return self.inner.contains(x - self.offset)

    def samples(self) -> list[Sample]:
        return [Sample(x + self.offset, truth) for x, truth in self.inner.samples()]


def is_subset(s: Set, t: Set) -> Truth:
    """Whether t holds the samples of s, and those points near the ends of t that are in s."""
    truth = TRUE if s.samples_suffice(t) else LIKELY
    near_ends = [Sample(x, s.contains(x)) for x, _ in t.samples()] if isinstance(t, Interval) else []
    for x, membership in (*s.samples(), *near_ends):
        if membership > FALSE:
            truth = min(truth, max(-membership, t.contains(x)))
        if truth == FALSE:
            break
    return truth


def is_same(s: Set, t: Set) -> Truth:
    s.learn_from(t)
    t.learn_from(s)
    truth = is_subset(t, s)
    if truth == FALSE or s.differs(t) or t.differs(s):
        return FALSE
    return min(truth, is_subset(s, t))


def is_nonempty(s: Set) -> Truth:
    return -is_subset(s, Finite([]))


def is_singleton(s: Set) -> Truth:
    """Whether it has exactly one member."""
    samples = sorted(s.samples(), key=lambda sample: -sample.membership)
    if not samples or samples[0].membership <= UNLIKELY:
        return is_nonempty(s)
    (first, membership), *rest = samples
    # For each other sample: if both are members, then they are equal.
    alone = min((max(-min(membership, other), equal(first, x)) for x, other in rest), default=TRUE)
    return min(membership, alone, TRUE if isinstance(s, Finite) else LIKELY)


def _listed(node: Node) -> Code:
    members = arguments(node)
    return lambda scope: Finite([member(scope) for member in members])


def _interval(node: Node) -> Code:
    low, high = arguments(node)
    brackets = str(node.data)
    return lambda scope: Interval(low(scope), high(scope), *brackets)


def _subspace(node: Node) -> Code:
    (source,) = arguments(node)

    def run(scope: Scope) -> Set:
        matrix = as_matrix(source(scope))
        size, _ = dimensions(node, scope)
        origin = Matrix.column([NIL] * size)
        if node.op == "span":
            return affine(origin, matrix.transpose().tolist())
        solved = matrix.solve([NIL] * matrix.rows)
        return affine(origin, solved.kernel if solved else [])

    return run


def _shift(node: Node) -> Code:
    offset, inner = arguments(node)

    def run(scope: Scope) -> Set:
        step, moved = offset(scope), inner(scope)
        if isinstance(moved, Finite):
            return Finite([_translated(x, entries_of(step)) for x in moved.members])
        if isinstance(moved, Affine):
            return Affine(as_matrix(moved.point) + as_matrix(step), moved.directions)
        return Shifted(step, moved)

    return run


_RELATIONS: dict[str, Callable[..., Truth]] = {
    "member": lambda x, s: s.contains(x),
    "subset": is_subset,
    "same": is_same,
}


def _relation(node: Node) -> Code:
    relation = _RELATIONS[node.op]
    left, right = arguments(node)
    subject, members = node.args
    equations = [frozenset((subject, x)) for x in members.args] if (node.op, members.op) == ("member", "set") else []

    def run(scope: Scope) -> Truth:
        truth = relation(left(scope), right(scope))
        return TRUE if FALSE < truth < TRUE and any(tied(pair, scope) for pair in equations) else truth

    return run


RULES: dict[str, Rule] = {
    "set": _listed,
    "interval": _interval,
    "kernel": _subspace,
    "span": _subspace,
    "shift": _shift,
    **dict.fromkeys(_RELATIONS, _relation),
}
