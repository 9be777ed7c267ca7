"""The letters of SymPy expressions, and the givens that their assumptions and shapes stand for."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from stepcheck.checks import tree
from stepcheck.checks.core import latex, statement
from stepcheck.checks.core.sorts import Sort

Node = tree.Node
make = tree.make
ZERO, ONE = tree.ZERO, tree.ONE


class Unsupported(ValueError):
    pass


# Each assumption that can be stated, the stronger first, and the condition that it stands for.
_SIGNS: dict[str, Callable[[Node], Node]] = {
    "zero": lambda x: make("eq", x, ZERO),
    "positive": lambda x: make("lt", ZERO, x),
    "negative": lambda x: make("lt", x, ZERO),
    "nonnegative": lambda x: make("le", ZERO, x),
    "nonpositive": lambda x: make("le", x, ZERO),
    "nonzero": lambda x: make("ne", x, ZERO),
}
_PARITIES = {"even": ZERO, "odd": ONE}


class Letters:
    def __init__(self) -> None:
        self.variables: dict[Any, Node] = {}
        self.conditions: list[Node] = []
        self._first_indices: dict[Any, Sequence[int]] = {}
        self._symbols: list[tree.Symbol] = []

    def context(self) -> statement.Context:
        givens = tuple(statement.Given(item, latex.latex(item)) for item in dict.fromkeys(self.conditions))
        return statement.Context(tuple(self.variables.values()), givens)

    def fresh(self, name: object, sort: Sort = Sort.REAL, shape: tuple[Node, ...] = ()) -> Node:
        """A variable that differs from all made so far, however it is spelled."""
        spelling = sympy.latex(sympy.Symbol(str(name)))
        self._symbols.append(tree.Symbol(spelling, sum(old.name == spelling for old in self._symbols), sort))
        return tree.var(self._symbols[-1], shape)

    def declare(self, letter: Any, shape: tuple[Node, ...] = (), sort: Sort = Sort.REAL) -> Node:
        """The variable for a SymPy letter. The first time, its assumptions become givens."""
        if letter in self.variables:
            return self.variables[letter]
        if any(str(other) == str(letter) for other in self.variables):
            raise Unsupported(f"two different SymPy objects are named {letter}: check their assumptions")
        self.need_sizes(shape)
        whole = sort is Sort.WHOLE or bool(letter.assumptions0.get("integer"))
        variable = self.variables[letter] = self.fresh(letter, Sort.WHOLE if whole else Sort.REAL, shape)
        sizes = shape[:1] if shape[1:] == (ONE,) else shape
        indices = [self.fresh(name, Sort.WHOLE) for name, _ in zip("ij", sizes)]
        for condition in _assumptions(letter, make("entry", variable, *indices) if indices else variable):
            for index, size in zip(indices, sizes):
                condition = make("each", index, condition, ONE, size)
            self.conditions.append(condition)
        return variable

    def need_sizes(self, shape: Sequence[Node]) -> None:
        """Add the givens that each size is at least 1."""
        for size in shape:
            if make("le", ZERO, size) in self.conditions:
                raise Unsupported(f"{latex.latex(size)} is a size, so it cannot be 0: declare it with positive=True")
            if size.free and make("lt", ZERO, size) not in self.conditions:
                self.conditions.append(make("le", ONE, size))

    def declare_family(self, base: Any, spans: Sequence[tuple[int, Node]]) -> None:
        """`spans` has the first value of each index, and how many it takes."""
        self.declare(base, (*(size for _, size in spans), ONE)[:2])
        self._first_indices[base] = [first for first, _ in spans]

    def member(self, base: Any, indices: Sequence[Node]) -> Node:
        """An entry of a family, with its indices shifted to count from 1."""
        firsts = self._first_indices[base]
        if len(firsts) != len(indices):
            raise Unsupported(f"{base} is used with different numbers of indices")
        return make("entry", self.variables[base], *(plus(index, 1 - first) for index, first in zip(indices, firsts)))


def _assumptions(letter: Any, node: Node) -> list[Node]:
    """The conditions on the node that the letter's assumptions stand for."""
    known = letter.assumptions0
    if known.get("real") is False or (known.get("complex") and not known.get("real")):
        raise Unsupported(f"{letter} is not declared real, and stepcheck's numbers are")
    if isinstance(letter, sympy.Symbol) and not letter.is_commutative:
        raise Unsupported(f"{letter} does not commute: make it a MatrixSymbol")
    for name in ("prime", "composite", "irrational", "noninteger", "transcendental"):
        if known.get(name):
            raise Unsupported(f"the assumption `{name}` on {letter} cannot be stated")
    if known.get("algebraic") and not known.get("integer"):
        raise Unsupported(f"the assumption `rational` or `algebraic` on {letter} cannot be stated")
    signs = [condition(node) for name, condition in _SIGNS.items() if known.get(name)][:1]
    halves = [make("div", make("add", node, rest), tree.TWO) for name, rest in _PARITIES.items() if known.get(name)]
    return signs + [make("whole", half) for half in halves]


def offset_of(node: Node) -> tuple[Node, int]:
    """The node as something plus a whole number."""
    if node.op == "num" and node.value.denominator == 1:
        return ZERO, int(node.value)
    if node.op == "add" and len(node.args) == 2:
        for rest, number in (node.args, node.args[::-1]):
            if number.op == "num" and number.value.denominator == 1:
                inner, more = offset_of(rest)
                return inner, more + int(number.value)
    return node, 0


def plus(node: Node, number: int) -> Node:
    """The node plus a whole number, which joins any that it ends in.

    >>> plus(make("add", tree.PI, ONE), -1)
    %pi
    """
    rest, offset = offset_of(node)
    if rest == ZERO:
        return tree.num(offset + number)
    return make("add", rest, tree.num(offset + number)) if offset + number else rest
