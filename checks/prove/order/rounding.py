"""Printed decimals: some values within their allowances must give the exact result."""

from fractions import Fraction

from ...elementary import ELEMENTARY
from ...tree import Node, Symbol, make, substitute, var
from ..algebra.concrete import grid
from ..kernel.build import add, between, le, sub
from ..kernel.defined import require_defined
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from .enclosures import bounds
from .function_facts import arguments

# Each rounded number as a letter, with its least, middle and greatest value.
Box = dict[Symbol, tuple[Node, Node, Node]]
# Continuous wherever they are defined.
_CONTINUOUS = {"var", "add", "mul", *(row.name for row in ELEMENTARY.values() if row.continuous)}
_WITHIN = "Some values that round to the printed digits give the exact value."


def by_rounding(goal: Goal, p: Node) -> bool:
    """Prove that some values that round to the printed digits give the exact result."""
    if not all(map(goal.holds, _sufficient(goal, p).args)):
        return False
    goal.note("rounding", _WITHIN)
    return True


def some_reading(goal: Goal, p: Node) -> bool:
    """A choice between rounded claims holds if the choice between their sufficient conditions does."""

    def bounded(part: Node) -> Node:
        if part.op == "rounds":
            return _sufficient(goal, part)
        return part.map(bounded) if part.op in ("and", "or") else part

    choice = bounded(p)
    if choice == p:
        return False
    require_defined(goal, choice)
    if not (any(map(goal.holds, choice.args)) or goal.holds(choice)):
        return False
    goal.note("rounding", _WITHIN)
    return True


def _sufficient(goal: Goal, p: Node) -> Node:
    """Inequalities that put each entry of the exact value within reach of the printed one."""
    exact, printed = p.args
    box: Box = {}
    varying = _lettered(printed, box)
    inner = goal.assuming(*(between(low, var(t), high) for t, (low, _, high) in box.items()))
    rows = zip(grid(goal, exact), grid(inner, varying), strict=True)
    entries = (pair for a, b in rows for pair in zip(a, b, strict=True))
    return make("and", *(bound for pair in entries for bound in _reach(goal, *pair, box)))


def _lettered(node: Node, box: Box) -> Node:
    """The term with a new letter for each rounded number, whose range is added to the box."""
    if node.op != "about":
        return node.map(lambda arg: _lettered(arg, box))
    value, allowance = node.args
    letter = Symbol("decimal", len(box))
    box[letter] = sub(value, allowance), value, add(value, allowance)
    return var(letter)


def _is_continuous(poly: Poly, box: Box) -> bool:
    """Whether it is continuous in the box's letters, wherever it is defined."""
    varying = (atom for atom in poly.atoms if not atom.node.free.isdisjoint(box))
    return all(a.kind in _CONTINUOUS and all(_is_continuous(x, box) for x in arguments(a)) for a in varying)


def _reach(goal: Goal, exact: Poly, printed: Poly, box: Box) -> tuple[Node, Node]:
    """A function that is continuous on a box takes every value between two that it takes."""
    own = {t: values for t, values in box.items() if t in printed.free}
    middle = {t: value for t, (_, value, _) in own.items()}

    def estimate(point: dict[Symbol, Node]) -> Fraction:
        least, _ = bounds(goal, goal.poly(substitute(printed.node, point)), 256)
        return least

    ranked = {t: sorted(values, key=lambda value: estimate(middle | {t: value})) for t, values in own.items()}
    low = substitute(printed.node, {t: least for t, (least, _, _) in ranked.items()})
    high = substitute(printed.node, {t: greatest for t, (_, _, greatest) in ranked.items()})
    if not _is_continuous(printed, box):
        raise NoProof("a rounded number stands in a function that may jump")
    return le(low, exact.node), le(exact.node, high)
