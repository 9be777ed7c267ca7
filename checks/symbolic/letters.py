"""The letters of SymPy expressions, and the givens that their assumptions and shapes stand for."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import sympy

from .. import tree
from ..core.sorts import Sort
from ..tree import ONE, ZERO, Node, make
from .classes.complex_numbers import ComplexMatrixSymbol
from .classes.matrices import WholeMatrixSymbol


class Unsupported(ValueError):
    """A SymPy object that has no exact counterpart in a tree."""


@lru_cache(maxsize=1024)
def spelling(name: str) -> str:
    r"""The LaTeX of a SymPy letter's name, which may be LaTeX already.

    >>> spelling("sigma_1"), spelling(r"\hat{\mu}")
    ('\\sigma_{1}', '\\hat{\\mu}')
    """
    if "\\" in name or "{" in name:
        return name
    stem = name.rstrip("'")
    return str(sympy.latex(sympy.Symbol(stem))) + name.removeprefix(stem)


@lru_cache(maxsize=1024)
def sympy_name(latex: str) -> str:
    """The inverse of `spelling`, plain where it can be."""
    plain = latex.translate(str.maketrans("", "", "\\{}"))
    return plain if spelling(plain) == latex else latex


# Each assumption that can be stated, the stronger first, and the condition that it stands for.
_SIGNS: dict[str, Callable[[Node], Node]] = {
    "zero": lambda x: make("eq", x, ZERO),
    "positive": lambda x: make("lt", ZERO, x),
    "negative": lambda x: make("lt", x, ZERO),
    "nonnegative": lambda x: make("le", ZERO, x),
    "nonpositive": lambda x: make("le", x, ZERO),
    "nonzero": lambda x: make("ne", x, ZERO),
}
_REAL = sympy.Symbol("x", real=True).assumptions0
_PARITIES = {"even": ZERO, "odd": ONE}


def is_whole(letter: Any) -> bool:
    return isinstance(letter, WholeMatrixSymbol) or bool(letter.assumptions0.get("integer"))


def is_complex_letter(letter: Any) -> bool:
    """Only one that says so is complex: a plain `Symbol` is real."""
    known = letter.assumptions0
    return isinstance(letter, ComplexMatrixSymbol) or bool(known.get("complex") and not known.get("real"))


class Letters:
    """The free letters met so far. A bound letter has a serial above 0, and so is never one of them."""

    def __init__(self) -> None:
        self.variables: dict[Any, Node] = {}
        self.functions: dict[Any, tree.Symbol] = {}
        self.assumptions: list[Node] = []
        self._first_indices: dict[Any, Sequence[int]] = {}
        self._owners: dict[str, Any] = {}

    def _symbol(self, letter: Any, sort: Sort) -> tree.Symbol:
        name = spelling(str(letter.name))
        if self._owners.setdefault(name, letter) != letter:
            raise Unsupported(f"two different SymPy objects are named {letter.name}: check their assumptions")
        return tree.Symbol(name, sort=sort)

    def function(self, function: Any) -> tree.Symbol:
        if function not in self.functions:
            if not function._kwargs.items() <= _REAL.items():
                raise Unsupported(f"assumptions on the function {function} are not supported")
            name = spelling(function.name)
            serial = sum(other.name == name for other in self.functions.values())
            self.functions[function] = tree.Symbol(name, serial, Sort.FUNCTION)
        return self.functions[function]

    def declare(self, letter: Any, shape: tuple[Node, ...] = (), sort: Sort = Sort.REAL) -> Node:
        """The variable for a SymPy letter. The first time, its assumptions are recorded."""
        if letter in self.variables:
            return self.variables[letter]
        if is_whole(letter):
            sort = Sort.WHOLE
        elif is_complex_letter(letter):
            sort = Sort.COMPLEX
        variable = self.variables[letter] = tree.var(self._symbol(letter, sort), shape)
        sizes = shape[:1] if shape[1:] == (ONE,) else shape
        indices = [tree.var(tree.Symbol(name, 1, Sort.WHOLE)) for name, _ in zip("ij", sizes)]
        for condition in assumptions_on(letter, make("entry", variable, *indices) if indices else variable):
            for index, size in zip(indices, sizes):
                condition = make("each", index, condition, ONE, size)
            self.assumptions.append(condition)
        return variable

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


def assumptions_on(letter: Any, node: Node) -> list[Node]:
    """The conditions on the node that the letter's assumptions stand for."""
    known = letter.assumptions0
    if known.get("real") is False:
        raise Unsupported(f"{letter} is declared not to be real: declare it with complex=True, and give its conditions")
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
    if node.op == "neg" and node.args[0].op == "num" and node.args[0].value.denominator == 1:
        return ZERO, -int(node.args[0].value)
    if node.op == "add" and len(node.args) == 2:
        for rest, number in (node.args, node.args[::-1]):
            remainder, whole = offset_of(number)
            if remainder == ZERO:
                inner, more = offset_of(rest)
                return inner, more + whole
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
