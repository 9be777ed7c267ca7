"""What each letter means at a point of a page, and what is assumed there."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...core.complex_terms import is_complex
from ...core.document import Place
from ...core.sorts import Sort
from ...core.statement import Given, Law
from ...tree import Node, Symbol, var

NAMELESS = r"\cdot"  # the parameter of an arbitrary function, until the page gives it a letter


class Index(NamedTuple):
    """A letter that runs through the whole numbers from `low` to `high`."""

    variable: Node
    low: Node
    high: Node


@dataclass(frozen=True)
class Name:
    """A letter's meaning: `value`, in terms of its indices and parameters if it has any."""

    value: Node
    indices: tuple[Index, ...] = ()
    parameters: tuple[Node, ...] = ()
    variable: Node | None = None  # what was declared, unless this is a definition; for a family, the whole column
    runs: Index | None = None  # for an index, its declared range
    limits: tuple[Node, ...] = ()  # for the letter of a sum or a product, its least and greatest value
    kind: tuple[Node, ...] = ()  # the conditions that belong to its type, as n ≥ 1 does to ℕ
    range: tuple[Node, ...] = ()  # those that an optimum over it respects too
    depth: int = 0  # of the scope that declared it
    component: tuple[str, int] | None = None  # for one of the letters in θ = (a, b): whose, and which
    bound: bool = False
    hides: tuple[Node, ...] = ()  # for a bound letter, the namesakes that it stands for inside definitions
    uses: frozenset[str] = frozenset()  # the defined letters that are written out in a definition
    counter: str = ""  # for a sequence, the letter with which it was defined
    implicit: bool = False  # it was first met in a condition; or it is an arbitrary function or sequence
    contributions: tuple[tuple[Node, Node], ...] = ()  # for a datum, its uncertainty from each measured letter

    @property
    def is_sequence(self) -> bool:
        """Whether it is an arbitrary sequence."""
        return self.implicit and bool(self.indices) and self.variable is None


@dataclass(frozen=True, eq=False)
class Scope:
    """The names, givens, laws and data in force. It never changes: each method returns a new one."""

    names: Mapping[str, Name] = field(default_factory=dict)
    serials: Mapping[str, int] = field(default_factory=dict)  # the next unused serial for each spelling
    variables: tuple[Node, ...] = ()
    indices: tuple[Index, ...] = ()
    counts: frozenset[Symbol] = frozenset()  # the indices that were declared as members of a set
    givens: tuple[Given, ...] = ()
    places: tuple[Place, ...] = ()  # of the givens
    laws: tuple[Law, ...] = ()
    data: Mapping[Symbol, Name] = field(default_factory=dict)
    proposed: Mapping[Symbol, Name] = field(default_factory=dict)  # what `f(a) = 2a` would fix, were it a definition
    called: Mapping[Symbol, str] = field(default_factory=dict)  # such as "constant" or "random", in the page's words
    afresh: tuple[Node, ...] = ()  # letters that a condition took anew, for which those that they hide stand
    restrictions: tuple[Node, ...] = ()  # a claim's conditions on its indices, such as i ≠ j
    in_degrees: bool = False  # a large angle without a unit is, as another reading than the usual one
    i_is_real: bool = False  # an undeclared `i` is not the imaginary unit here
    depth: int = 0
    # Letters whose given or definition was not understood, with the reason. Nothing about them is judged.
    spoiled: Mapping[str | Symbol, str] = field(default_factory=dict)

    @cached_property
    def interned(self) -> Scope:
        """One object for all the scopes that differ only in their places, to serve as the key of a cache.

        With it, reading an edited page again costs little for the formulas whose meaning cannot have changed.
        """
        placeless = replace(self, places=(Place("", 1),) * len(self.places))
        values = (getattr(placeless, part.name) for part in fields(self))
        content = tuple(tuple(value.items()) if isinstance(value, Mapping) else value for value in values)
        return _interned(_Keyed(content, placeless))

    @property
    def arbitrary(self) -> frozenset[Symbol]:
        """The events, and the random letters that have no named law."""
        return frozenset(law.variable.symbol for law in self.laws if law.is_arbitrary)

    def laws_behind(self, node: Node) -> list[Law]:
        """The laws of its letters, of the letters in their parameters, and so on."""
        letters, found = node.free, []
        for law in reversed(self.laws):
            if law.variable.symbol in letters:
                letters |= law.law.free
                found.append(law)
        return found

    def inner(self) -> Scope:
        return replace(self, depth=self.depth + 1)

    def fresh(self, key: str, shape: tuple[Node, ...] = (), sort: Sort = Sort.REAL) -> tuple[Scope, Node]:
        """A variable with this spelling that differs from all earlier ones, and the scope that has counted it."""
        serial = self.serials.get(key, 0)
        return replace(self, serials={**self.serials, key: serial + 1}), var(Symbol(key, serial, sort), shape)

    def named(self, key: str, name: Name) -> Scope:
        spoiled = {other: why for other, why in self.spoiled.items() if other != key}
        return replace(self, names={**self.names, key: name}, spoiled=spoiled)

    @cached_property
    def has_complex_letters(self) -> bool:
        return any(is_complex(name.value) for name in self.names.values())

    def with_real_i(self) -> Scope:
        """The scope in which an undeclared `i` is an unknown letter, and not the imaginary unit."""
        return replace(self, i_is_real=True)

    def without(self, key: str) -> Scope:
        return replace(self, names={other: name for other, name in self.names.items() if other != key})

    def declared(self, key: str, name: Name) -> Scope:
        """A new meaning, which also hides the old one's components and powers: `s` hides `s^2`, and `s^2` hides `s`."""
        base, _, exponent = key.rpartition("^{")
        is_power = exponent.removesuffix("}").isdigit()
        first = _first_member(name)

        def is_hidden(other: str, old: Name) -> bool:
            if (is_power and other == base) or (old.component and old.component[0] == key):
                return True
            if not other.startswith(key) or _is_block_of(old, name):
                return False
            script = other.removeprefix(key)  # such as ^{2} or _{1}
            digits = script[2:-1]
            return digits.isdigit() and (script.startswith("^") or first <= int(digits))

        names = {other: old for other, old in self.names.items() if not is_hidden(other, old)}
        return replace(self, names=names).named(key, replace(name, depth=self.depth))

    def with_ranges_ended(self, outer: Scope, keys: Iterable[str]) -> Scope:
        """With these indices meaning what they did in `outer`, unless a family has since been declared over them."""
        ranges = {index for name in self.names.values() for index in name.indices if name.variable is not None}
        ended = [key for key in keys if key in outer.names and key in self.names and self.names[key].runs not in ranges]
        new = (name for key, name in self.names.items() if name is not outer.names.get(key))
        defined = any(name.indices and name.variable is None for name in new)
        kept = {key: outer.names[key] for key in ended if not (defined and outer.names[key].runs)}
        return replace(self, names={**self.names, **kept}) if kept else self

    def without_givens(self, ended: Collection[Given]) -> Scope:
        """The scope without these givens, which then limit no letter's range either."""
        gone = {given.condition for given in ended}
        names = dict(self.names)
        for key, name in self.names.items():
            if gone.intersection(name.range):
                names[key] = replace(name, range=tuple(part for part in name.range if part not in gone))
        kept = [(given, place) for given, place in zip(self.givens, self.places) if given not in ended]
        givens = tuple(given for given, _ in kept)
        return replace(self, names=names, givens=givens, places=tuple(place for _, place in kept))

    def left_for(self, outer: Scope) -> Scope:
        """The outer scope again, with those definitions made since that do not speak of a letter declared since."""
        known = {variable.symbol for variable in outer.variables}
        known |= {symbol for name in outer.names.values() for symbol in name.value.free if symbol.sort is Sort.FUNCTION}
        for key, name in self.names.items():
            own = {variable.symbol for variable in (*name.parameters, *(index.variable for index in name.indices))}
            if name.variable is None and name is not outer.names.get(key):
                outer = outer.declared(key, name) if name.value.free <= known | own else outer.without(key)
        return replace(outer, serials=self.serials)

    def assuming(self, condition: Node, latex: str, place: Place) -> Scope:
        return replace(self, givens=(*self.givens, Given(condition, latex)), places=(*self.places, place))


@dataclass(frozen=True)
class _Keyed:
    content: tuple[object, ...]
    scope: Scope = field(compare=False)


@lru_cache(maxsize=1024)
def _interned(keyed: _Keyed) -> Scope:
    """The first scope that was seen with this content."""
    return keyed.scope


def _is_block_of(part: Name, whole: Name) -> bool:
    """Whether `Σ_{11}` was declared as a block of a new Σ, and so does not become its first entry."""
    if whole.indices:
        return False
    if any(node.op in ("beside", "above") and part.value in node.walk() for node in whole.value.walk()):
        return True
    return bool(part.value.shape) and any(size.op == "add" for size in whole.value.shape)


def _first_member(name: Name) -> float:
    """The least subscript that picks one of its members. A sequence leaves those declared before it, such as β_0."""
    if name.counter or not (name.indices or name.value.shape):
        return math.inf
    if not name.indices:
        return 1
    low = name.indices[0].low
    return float(low.value) if low.op == "num" else 0
