"""The convex and the concave functions to which Jensen's inequality is applied, for sums and for means."""

from collections.abc import Callable
from typing import NamedTuple

from ...elementary import ELEMENTARY
from ...tree import ONE, E, Node


class Curve(NamedTuple):
    """A function applied to an argument. It bends one way wherever it is defined, or wherever the argument is >= 0."""

    node: Node
    slot: int
    is_convex: bool
    is_strict: bool = True
    needs_sign: bool = False

    @property
    def argument(self) -> Node:
        return self.node.args[self.slot]

    def at(self, value: Node) -> Node:
        args = self.node.args
        return Node(self.node.op, (*args[: self.slot], value, *args[self.slot + 1 :]), self.node.data)


# name: (is convex, strictly so)
_FUNCTIONS = {
    **{
        row.name: (row.curvature.endswith("convex"), row.curvature.startswith("strictly"))
        for row in ELEMENTARY.values()
        if row.curvature
    },
    "max": (True, False),
    "min": (False, False),
}


def curve_of(node: Node, varies: Callable[[Node], bool]) -> Curve | None:
    slots = [slot for slot, arg in enumerate(node.args) if varies(arg)]
    if len(slots) != 1:
        return None
    (slot,) = slots
    if node.op == "call" and node.data in _FUNCTIONS:
        return Curve(node, slot, *_FUNCTIONS[str(node.data)])
    if node.op == "div" and node.args[0] == ONE:
        return Curve(node, slot, True, needs_sign=True)
    if node.op == "pow" and node.args[0] == E:
        return Curve(node, slot, True)
    if node.op == "pow" and node.args[1].op == "num" and (p := node.args[1].value) not in (0, 1):
        return Curve(node, slot, not 0 < p < 1, needs_sign=p < 0 or p % 2 != 0)
    return None
