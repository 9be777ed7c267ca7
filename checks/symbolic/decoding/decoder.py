"""The walk through a SymPy object, which knows the letters that are bound at each point."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import sympy

from ... import tree
from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import ONE, Node, make
from ..classes import Operation
from ..letters import Letters, Unsupported, is_complex_letter, is_whole, spelling

Rule = Callable[["Decoder", Any], Node]
# By the name of a SymPy class, so that no module of SymPy need be imported for them. A rule serves its subclasses too.
RULES: dict[str, Rule] = {}


@dataclass(frozen=True, eq=False)
class Decoder:
    letters: Letters = field(default_factory=Letters)
    laws: dict[Any, Law] = field(default_factory=dict)  # by the SymPy letter
    definitions: Mapping[Any, Any] = field(default_factory=dict)  # by a function, the equation that defines it
    bound: Mapping[Any, Node] = field(default_factory=dict)
    enclosing: tuple[Node, ...] = ()  # the letters of the binders around this point
    ranges: Mapping[Node, tuple[Node, Node]] = field(default_factory=dict)  # of those letters
    # Definitions are written out in an object, so its parts are shared. Some of SymPy's classes evaluate to compare
    # themselves, so these go by identity, and hold the object to keep its identity from being reused.
    _decoded: dict[int, tuple[Any, Node]] = field(default_factory=dict, init=False)
    _inner: dict[object, Decoder] = field(default_factory=dict, init=False)

    def node(self, expression: Any) -> Node:
        """Any expression as a tree. Raises Unsupported."""
        if known := self._decoded.get(id(expression)):
            return known[1]
        is_bound = getattr(expression, "is_symbol", False) or isinstance(expression, sympy.MatrixSymbol | sympy.Idx)
        kind: type = type(expression)
        node = (is_bound and self.bound.get(expression)) or _rule(kind)(self, expression)
        self._decoded[id(expression)] = expression, node
        return node

    def scalar(self, expression: Any) -> Node:
        node = as_number(self.node(expression))
        if node.shape:
            raise Unsupported(f"{expression} is a matrix where a number is needed")
        return node

    def matrix(self, expression: Any) -> Node:
        node = self.node(expression)
        return node if node.shape else Node("matrix", (node,), shape=(ONE, ONE))

    def size(self, size: Any) -> Node:
        size = sympy.S(size)
        if size.is_Symbol and size.is_integer is None and size not in self.bound:
            self.letters.declare(size, sort=Sort.WHOLE)  # a size is whole by nature
        node = self.scalar(size)
        if not all(symbol.is_whole for symbol in node.free):
            raise Unsupported(f"the size {size} must be an integer: declare it with integer=True")
        return tree.as_size(node)

    def shape(self, matrix: Any) -> tuple[Node, ...]:
        return tuple(map(self.size, matrix.shape))

    def fresh(self, letter: Any, whole: bool = False) -> Node:
        """The variable for a letter that is about to be bound. Equal binders at equal depths get equal variables."""
        if not isinstance(letter, sympy.Symbol | sympy.Idx | sympy.MatrixSymbol):
            raise Unsupported(f"{letter} is not a plain symbol, so it cannot be bound. In LaTeX it can")
        name = spelling(letter.name)
        serial = 1 + sum(outer.symbol.name == name for outer in self.enclosing)
        sort = Sort.COMPLEX if is_complex_letter(letter) else Sort.REAL
        if whole:
            sort = Sort.WHOLE
        return tree.var(tree.Symbol(name, serial, sort), self.shape(letter) if letter.is_Matrix else ())

    def under(self, letter: Any, variable: Node, value: Node | None = None, limits: tuple[Node, ...] = ()) -> Decoder:
        """The decoder for the body of a binder, where the letter means the variable, or else a value in terms of it."""
        key = letter, variable, value, limits
        if key not in self._inner:
            bound = {**self.bound, letter: value or variable}
            ranges = {**self.ranges, variable: (limits[0], limits[1])} if limits else self.ranges
            self._inner[key] = replace(self, bound=bound, enclosing=(*self.enclosing, variable), ranges=ranges)
        return self._inner[key]


@cache
def _rule(kind: type) -> Rule:
    if issubclass(kind, Operation) and kind.op:
        return _own
    for ancestor in kind.__mro__:
        if ancestor.__name__ in RULES:
            return RULES[ancestor.__name__]
    raise Unsupported(f"{kind.__name__} has no counterpart in stepcheck's mathematics")


def _own(decoder: Decoder, operation: Any) -> Node:
    """One of our classes, whose arguments are those of the tree."""
    reach = tree.BINDERS.get(operation.op, -1) + 1
    args = []
    if reach:
        letter = operation.args[0]
        whole = is_whole(letter) or operation.op in ("each", "sum", "tabulate")
        inner = decoder.under(letter, decoder.fresh(letter, whole))
        args += [_argument(inner, arg) for arg in operation.args[:reach]]
    args += [_argument(decoder, arg) for arg in operation.args[reach:]]
    return make(operation.op, *args, data=operation.data)


def _argument(decoder: Decoder, argument: Any) -> Node:
    return decoder.matrix(argument) if argument.is_Matrix else decoder.node(argument)


def as_number(node: Node) -> Node:
    """A 1 by 1 matrix as its entry, and anything else as it is."""
    if node.shape != (ONE, ONE):
        return node
    return node.args[0] if node.op == "matrix" else make("entry", node, ONE)


def alike(nodes: list[Node]) -> list[Node]:
    """Terms of a sum or sides of an equation, which must have one shape."""
    if len({node.shape for node in nodes}) > 1:
        nodes = list(map(as_number, nodes))
    if len({node.shape for node in nodes}) > 1:
        raise Unsupported("the shapes on the two sides of a sum or an equation differ")
    return nodes
