"""Degrees Celsius and Fahrenheit, which give either a point on a scale or a difference."""

from collections.abc import Iterator
from fractions import Fraction

from ...tree import ZERO, Node, make, num
from ..syntax.nodes import Unreadable
from .algebra import dimension, has_units, names_in
from .dimensions import unit_of
from .table import ZEROS, entry

_KELVIN = Node("unit", data="K")
_LINEAR = {"add", "neg", "mul", "div", "entry", "matrix", "sum", "tabulate", "expect", "cases", "matmul", "transpose"}
_LINEAR |= {"abs", "max", "min", "integral", "limit"}
_IN_KELVINS = r"Write the temperature in kelvins, or a change as `T_2 - T_1`."


def scales_in(node: Node) -> set[str]:
    """The scales of temperature that it mentions. Kelvins stand for all that start at absolute zero."""
    names = (name for name in names_in(node) if (known := entry(name)) and dict(known.dimension) == {"K": 1})
    return {name if name in ZEROS else "K" for name in names}


def scale_of(term: Node) -> str | None:
    """The scale on which a term is a point, if it has readings in degrees that no subtraction cancels."""
    scales = set(_readings(term))
    if len(scales) > 1 or (scales and any(map(_is_in_kelvins, _terms(term)))):
        raise Unreadable("ambiguous", "This mixes two scales of temperature.", hint=_IN_KELVINS)
    return next(iter(scales), None)


def on_one_scale(sides: tuple[Node, ...]) -> tuple[Node, ...]:
    """The sides of a comparison as absolute temperatures, if they are points on different scales."""
    scales = [scale_of(side) for side in sides]
    if not any(scales):
        return sides
    units = [unit_of(side) for side in sides]
    if any(unit is not None and dimension(unit) != {"K": 1} for unit in units):
        if any("K" in scales_in(side) for side in sides):
            message = "Readers would disagree on whether these degrees are a temperature or a change of temperature."
            raise Unreadable("ambiguous", message, hint=_IN_KELVINS)
        return sides
    # A side in degrees that is no reading is a change, and so then is the other.
    is_change = any(not scale and scales_in(side) - {"K"} for scale, side in zip(scales, sides))
    others = [side for scale, side in zip(scales, sides) if not scale and has_units(side)]
    if is_change or (len(set(filter(None, scales))) == 1 and not others):
        return sides
    if any(side.op == "add" and any(term.op == "neg" for term in side.args) for side in others):
        message = "Readers would disagree on whether this difference in kelvins is a temperature or a change."
        raise Unreadable("ambiguous", message, hint="Write both sides in kelvins.")
    return tuple(_shifted(side, ZEROS[scale]) if scale else side for scale, side in zip(scales, sides))


def _shifted(side: Node, zero: Fraction) -> Node:
    """The side as an absolute temperature, where its scale has its zero at `zero` kelvins."""
    in_each_entry = [Node("ones", shape=side.shape)] if side.shape else []
    return make("add", side, make("mul", num(zero), _KELVIN, *in_each_entry))


def _terms(node: Node) -> list[Node]:
    """What is added, or chosen between."""
    gathers = node.op in ("add", "neg", "cases", "matrix", "call", "div", "entry")
    return [term for arg in node.args for term in _terms(arg)] if gathers else [node]


def _unit_of_reading(node: Node) -> str | None:
    """The unit of a pure number that stands before one unit."""
    if node.op != "mul":
        return None
    *numbers, last = node.args
    return str(last.data) if last.op == "unit" and not any(map(has_units, numbers)) else None


def _is_in_kelvins(term: Node) -> bool:
    """Whether it is a reading, other than 0, on a scale that starts at absolute zero."""
    if _unit_of_reading(term) is None:
        return False
    number, *_ = term.args
    return scales_in(term) == {"K"} and number != ZERO


def _readings(node: Node) -> Iterator[str]:
    """The scale of each reading that is not part of a difference. Raises if one is squared, divided by or the like."""
    if not has_units(node):
        return
    if (unit := _unit_of_reading(node)) is not None:
        if unit in ZEROS:
            yield unit
        return
    inside = [list(_readings(arg)) for arg in node.args]
    if node.op in ("cov", "diff") or (node.op == "add" and _is_difference(node, inside)):
        return
    linear = (node.data if node.op == "call" else node.op) in _LINEAR
    multiplied = node.op in ("mul", "matmul") and len([scales for scales in inside if scales]) > 1
    divided_by = node.op == "div" and inside[-1]
    if any(inside) and (not linear or multiplied or divided_by):
        message = "This depends on where the scale of temperature has its zero."
        raise Unreadable("ambiguous", message, hint=_IN_KELVINS)
    yield from (scale for scales in inside for scale in scales)


def _is_difference(node: Node, inside: list[list[str]]) -> bool:
    """As many readings are subtracted as added, and all are on one scale."""
    signs = [-1 if term.op == "neg" else 1 for term, scales in zip(node.args, inside) if scales]
    return len({scale for scales in inside for scale in scales}) == 1 and sum(signs) == 0
