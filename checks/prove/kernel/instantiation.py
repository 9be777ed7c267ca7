"""Writing values for the letters of a lemma, and guessing those values from a term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ...core.sorts import Sort
from ...tree import BINDERS, ONE, Node, Symbol, fresh, make, substitute, var
from .build import add, sub

# Binders (index, body, low, high) whose value does not change when the index is shifted.
_OVER_INDICES = ("sum", "prod", "each")


@dataclass(frozen=True)
class Family:
    """A value for a family: its term at each index."""

    index: Node
    term: Node

    @property
    def free(self) -> frozenset[Symbol]:
        return self.term.free - self.index.free

    def at(self, place: Node) -> Node:
        return substitute(self.term, {self.index.symbol: place})


@dataclass(frozen=True)
class Indices:
    """A value for a size n: the indices from `low` to `high` stand for those from 1 to n."""

    low: Node
    high: Node

    @property
    def free(self) -> frozenset[Symbol]:
        return self.low.free | self.high.free

    @property
    def count(self) -> Node:
        return self.position_of(self.high)

    def position_of(self, index: Node) -> Node:
        return index if self.low == ONE else add(sub(index, self.low), 1)

    def index_at(self, position: Node) -> Node:
        return position if self.low == ONE else add(position, self.low, -1)


Value = Node | Family | Indices


@dataclass(frozen=True)
class Instantiation:
    """Values for all the letters of a lemma. Bound letters are renamed to keep clear of those that are `taken`."""

    values: Mapping[Symbol, Value]
    taken: frozenset[Symbol]
    # The lemma's bound letters that run through a size's indices, each with those and with the new letter.
    running: tuple[tuple[Node, Indices, Node], ...] = ()

    def of(self, node: Node) -> Node:
        """The lemma's term or proposition, at these values."""
        if node.op == "var":
            return self._of_letter(node)
        if node.op in BINDERS:
            return self._of_binder(node)
        if node.op == "entry" and len(node.args) == 2:
            column, position = node.args
            if isinstance(family := self._value(column), Family):
                return family.at(self._index(column, position))
        return Node(node.op, tuple(map(self.of, node.args)), node.data, self.shape_of(node))

    def shape_of(self, node: Node) -> tuple[Node, ...]:
        return tuple(map(self.of, node.shape))

    def indices_of(self, size: Node) -> Indices:
        value = self._value(size)
        return value if isinstance(value, Indices) else Indices(ONE, self.of(size))

    def _value(self, node: Node) -> Value | None:
        return self.values[node.symbol] if node.op == "var" else None

    def _of_letter(self, letter: Node) -> Node:
        value = self.values[letter.symbol]
        if isinstance(value, Indices):
            return value.count
        if isinstance(value, Family):
            indices = self.indices_of(letter.shape[0])
            position = self._unused(var(Symbol("k", sort=Sort.WHOLE)))
            return make("tabulate", position, value.at(indices.index_at(position)), ONE, indices.count)
        return value

    def _index(self, column: Node, position: Node) -> Node:
        indices = self.indices_of(column.shape[0])
        for letter, its_indices, index in self.running:
            if letter == position and its_indices == indices:
                return index
        return indices.index_at(self.of(position))

    def _unused(self, letter: Node) -> Node:
        return fresh(letter, self.taken) if letter.symbol in self.taken else letter

    def _of_binder(self, binder: Node) -> Node:
        old, *rest = binder.args
        inside, outside = rest[: BINDERS[binder.op]], rest[BINDERS[binder.op] :]
        new = self._unused(var(old.symbol, self.shape_of(old)))
        running = tuple(row for row in self.running if row[0] != old)
        if binder.op in _OVER_INDICES and outside[0] == ONE:
            indices = self.indices_of(outside[1])
            value, limits = indices.position_of(new), [indices.low, indices.high]
            running += ((old, indices, new),)
        else:
            value, limits = new, [self.of(arg) for arg in outside]
        inner = replace(self, values={**self.values, old.symbol: value}, taken=self.taken | new.free, running=running)
        return Node(binder.op, (new, *map(inner.of, inside), *limits), binder.data, self.shape_of(binder))


def guess_values(pattern: Node, term: Node, bound: Mapping[Node, Node]) -> dict[Symbol, Value]:
    """For each letter of the pattern, what stands in its place in the term. Whoever uses these must check them.

    `bound` takes the pattern's bound letters to the term's.
    """
    if pattern in bound:
        return {}
    if pattern.op == "var":
        return {pattern.symbol: term, **_guess_all(pattern.shape, term.shape, bound)}
    if pattern.op == "entry" and len(pattern.args) == 2:
        column, index = pattern.args
        if column.op == "var" and index in bound:
            return {column.symbol: Family(bound[index], term)}
    if (pattern.op, len(pattern.args)) != (term.op, len(term.args)):
        return {}
    if pattern.op not in BINDERS:
        return _guess_all(pattern.args, term.args, bound)
    found = _guess_all(pattern.args, term.args, {**bound, pattern.args[0]: term.args[0]})
    if pattern.op in _OVER_INDICES:
        _, _, first, size = pattern.args
        _, _, low, high = term.args
        if first == ONE and low != ONE and size.op == "var" and size not in bound:
            found[size.symbol] = Indices(low, high)
    return found


def _guess_all(patterns: tuple[Node, ...], terms: tuple[Node, ...], bound: Mapping[Node, Node]) -> dict[Symbol, Value]:
    found: dict[Symbol, Value] = {}
    for pattern, term in zip(patterns, terms):
        found = guess_values(pattern, term, bound) | found
    return found
