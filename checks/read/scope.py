"""What each letter means at a point of a page, and what is assumed there."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..document import Place
from ..statement import Given, Law
from ..tree import Node, Symbol, var


class Index(NamedTuple):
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
    kind: tuple[Node, ...] = ()  # the conditions that belong to its type, as n ≥ 1 does to ℕ
    range: tuple[Node, ...] = ()  # those that an optimum over it respects too
    depth: int = 0  # of the scope that declared it
    component: tuple[str, int] | None = None  # for one of the letters in θ = (a, b): whose, and which
    bound: bool = False
    hides: tuple[Node, ...] = ()  # for a bound letter, the namesakes that it stands for inside definitions
    uses: frozenset[str] = frozenset()  # the defined letters that are written out in a definition
    implicit: bool = False  # it was first met in a condition


@dataclass(frozen=True, eq=False)
class Scope:
    names: Mapping[str, Name] = field(default_factory=dict)
    serials: Mapping[str, int] = field(default_factory=dict)  # the next unused serial for each spelling
    variables: tuple[Node, ...] = ()
    indices: tuple[Index, ...] = ()
    givens: tuple[Given, ...] = ()
    places: tuple[Place, ...] = ()  # of the givens
    laws: tuple[Law, ...] = ()
    data: Mapping[Symbol, Name] = field(default_factory=dict)
    depth: int = 0
    # Letters whose given or definition was not understood, with the reason. Nothing about them is judged.
    spoiled: Mapping[str | Symbol, str] = field(default_factory=dict)

    def inner(self) -> Scope:
        return replace(self, depth=self.depth + 1)

    def fresh(self, key: str, shape: tuple[Node, ...] = (), integer: bool = False) -> tuple[Scope, Node]:
        serial = self.serials.get(key, 0)
        return replace(self, serials={**self.serials, key: serial + 1}), var(Symbol(key, serial, integer), shape)

    def named(self, key: str, name: Name) -> Scope:
        spoiled = {other: why for other, why in self.spoiled.items() if other != key}
        return replace(self, names={**self.names, key: name}, spoiled=spoiled)

    def without(self, key: str) -> Scope:
        return replace(self, names={other: name for other, name in self.names.items() if other != key})

    def declared(self, key: str, name: Name) -> Scope:
        """A new meaning, which also hides the old one's components and powers: `s` hides `s^2`, and `s^2` hides `s`."""
        base, raised, exponent = key.rpartition("^{")
        vector = bool(name.indices or name.value.shape)

        def hidden(other: str, old: Name) -> bool:
            part = other.removeprefix(key)
            return (
                (bool(raised) and exponent[:-1].isdigit() and other == base)
                or (old.component is not None and old.component[0] == key)
                or (part != other and part[2:-1].isdigit() and (part[0] == "^" or (part[0] == "_" and vector)))
            )

        gone = [
            o for o, old in self.names.items() if (old.component or o.startswith((key, base or key))) and hidden(o, old)
        ]
        names = {other: old for other, old in self.names.items() if other not in gone} if gone else self.names
        return replace(self, names=names).named(key, replace(name, depth=self.depth))

    def assuming(self, condition: Node, latex: str, place: Place) -> Scope:
        return replace(self, givens=(*self.givens, Given(condition, latex)), places=(*self.places, place))

    @property
    def random(self) -> frozenset[Symbol]:
        return frozenset(law.variable.symbol for law in self.laws)
