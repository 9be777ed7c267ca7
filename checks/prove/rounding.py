"""Printed decimals: some values within their allowances must give the exact result."""

from fractions import Fraction

from ..tree import Node, Symbol, substitute, var
from .build import add, between, le, sub
from .concrete import grid
from .enclose import bounds
from .goal import Goal
from .lemmas import arguments
from .poly import Poly
from .rules import method

# Each rounded number as a letter, with its least, middle and greatest value.
Box = dict[Symbol, tuple[Node, Node, Node]]
# Continuous wherever they are defined.
_CONTINUOUS = ("var", "add", "mul", "exp", "ln", "abs", "sin", "cos", "erf", "arctan", "arcsin", "gamma")


@method("rounds")
def _rounds(goal: Goal, p: Node) -> bool:
    exact, printed = p.args
    box: Box = {}
    varying = _lettered(printed, box)
    inner = goal.assuming(*(between(low, var(t), high) for t, (low, _, high) in box.items()))
    rows = zip(grid(goal, exact), grid(inner, varying), strict=True)
    if not all(_reaches(goal, *pair, box) for a, b in rows for pair in zip(a, b, strict=True)):
        return False
    goal.note("rounding", "Some values that round to the printed digits give the exact value.")
    return True


def _lettered(node: Node, box: Box) -> Node:
    if node.op != "about":
        return node.map(lambda arg: _lettered(arg, box))
    value, allowance = node.args
    letter = Symbol("decimal", len(box))
    box[letter] = sub(value, allowance), value, add(value, allowance)
    return var(letter)


def _is_continuous(poly: Poly, box: Box) -> bool:
    varying = (atom for atom in poly.atoms if not atom.node.free.isdisjoint(box))
    return all(a.kind in _CONTINUOUS and all(_is_continuous(x, box) for x in arguments(a)) for a in varying)


def _reaches(goal: Goal, exact: Poly, printed: Poly, box: Box) -> bool:
    """A function that is continuous on a box takes every value between two that it takes."""
    own = {t: values for t, values in box.items() if t in printed.free}
    middle = {t: values[1] for t, values in own.items()}

    def estimate(point: dict[Symbol, Node]) -> Fraction:
        return bounds(goal, goal.poly(substitute(printed.node, point)), 256)[0]

    ranked = {t: sorted(values, key=lambda value: estimate(middle | {t: value})) for t, values in own.items()}
    low, high = (substitute(printed.node, {t: values[end] for t, values in ranked.items()}) for end in (0, -1))
    return _is_continuous(printed, box) and goal.holds(le(low, exact.node)) and goal.holds(le(exact.node, high))
