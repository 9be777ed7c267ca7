"""Units that readers take in more than one way. A comparison is tried in each, and refused if that decides it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from ...core.plugging import plugged
from ...tree import PI, Node, call, make, num
from ..numbers.estimates import estimate, holds, within
from ..syntax.nodes import Unreadable
from .algebra import as_node, has_units, in_base_units, names_in, unit_latex
from .dimensions import unit_of
from .table import Size, entry
from .temperatures import on_one_scale

Sizes = dict[str, Size]

_COMPARISONS = ("eq", "ne", "lt", "le", "rounds")
_DEGREE = make("div", PI, num(180))
_TURNING = ("rev", "rpm", "rps")
_COUNTED = ("turn", "turns", "cycle", "cycles")
_ANGLES = ("rad", "°", "arcmin", "arcsec", "gon")
_TRIGONOMETRIC = ("sin", "cos", "tan")
_WITH_TWO_PI = r"Give a rate in `\mathrm{Hz}` or `\mathrm{rad/s}`, and convert with `2\pi`, as in `\omega = 2\pi f`."


@lru_cache(maxsize=4096)
def magnitudes(node: Node) -> Node:
    """The proposition without its units. Raises if readers would disagree on them, and so on whether it holds."""
    if not has_units(node):
        return node
    if node.op not in _COMPARISONS:
        compares = any(part.op in _COMPARISONS for part in node.walk())
        return in_base_units(node.map(magnitudes) if compares else node)
    _refuse_hertz_as_radians(node)
    absolute = make(node.op, *on_one_scale(node.args))
    sizes = _sizes_of_turns(absolute) | _sizes_of_labels(absolute)
    usual = in_base_units(absolute, sizes)
    _refuse_logarithms(absolute, sizes)
    if _seems(usual) is not True:
        if absolute != node:
            _refuse_other_temperatures(usual, in_base_units(node, sizes))
        for name, size in _other_sizes(node):
            if _seems(usual) is False and _seems(in_base_units(absolute, sizes | {name: size})):
                raise _other_size_fault(name)
    return usual


def _seems(comparison: Node) -> bool | None:
    """Whether estimates bear the comparison out. None if it has letters, or cannot be estimated."""
    return None if comparison.free else holds(plugged(comparison))


def _table_names(node: Node) -> set[str]:
    """The units that it mentions, each by the name of its row in the table."""
    return {known.name for known in map(entry, names_in(node)) if known}


def _refuse_hertz_as_radians(comparison: Node) -> None:
    if {"Hz", "rad"} <= _table_names(comparison) and PI not in comparison.walk():
        message = "Readers would disagree on whether hertz counts cycles or radians here."
        raise Unreadable("units", message, hint=_WITH_TWO_PI)


def _refuse_logarithms(comparison: Node, sizes: Sizes) -> None:
    """The logarithm of a quantity is that of its value in SI base units, where a pH has that of the printed number."""

    def of_numbers(node: Node) -> Node:
        if node.op == "call" and node.data == "ln" and has_units(node):
            (quantity,) = node.args
            return call("ln", make("div", of_numbers(quantity), as_node(unit_of(quantity))))
        return node.map(of_numbers) if has_units(node) else node

    verdicts = {_seems(in_base_units(reading, sizes)) for reading in (comparison, of_numbers(comparison))}
    if {True, False} <= verdicts:
        hint = r"Divide by a unit, as in `\log_{10}(c / 1\,\mathrm{M})`."
        raise Unreadable("ambiguous", "This depends on the unit in which a logarithm is taken.", hint=hint)


def _sizes_of_turns(comparison: Node) -> Sizes:
    """A revolution is 2π in a conversion to an angle, and otherwise may as well be counted."""
    turning = {name: known for name in names_in(comparison) if (known := entry(name)) and known.name in _TURNING}
    counted = {name: Size(known.size.factor / 2) for name, known in turning.items()}
    angles = [side for side in comparison.args if is_angle(side)]
    plain = [side for side in comparison.args if side not in angles]
    converted = angles and any(PI not in side.walk() and turning.keys() & names_in(side) for side in plain)
    if not turning or converted:
        return {}
    if not angles and ("Hz" in _table_names(comparison) or turning.keys() <= set(_COUNTED)):
        return counted
    on_each_side = all(turning.keys() & names_in(side) for side in comparison.args)
    verdicts = {_seems(in_base_units(comparison, sizes)) for sizes in ({}, counted)}
    if len(verdicts) > 1 or (None in verdicts and not on_each_side):
        message = "Readers would disagree on whether a revolution counts as 1 or as 2π radians here."
        raise Unreadable("ambiguous", message, hint=_WITH_TWO_PI)
    return {}


def is_angle(node: Node) -> bool:
    """Whether it has radians or degrees that no trigonometric function takes in."""
    if node.op == "unit":
        return not _table_names(node).isdisjoint(_ANGLES)
    return node == _DEGREE or (node.data not in _TRIGONOMETRIC and any(map(is_angle, node.args)))


def _sizes_of_labels(comparison: Node) -> Sizes:
    """In "$2 + 3 = 5$ million", the word goes with both sides."""
    labels = {name: Size(Fraction(1)) for name in names_in(comparison) if name.endswith("??")}
    return labels if labels and _seems(in_base_units(comparison, labels)) else {}


def _other_sizes(node: Node) -> Iterator[tuple[str, Size]]:
    """Each unit that some readers give another size, with that size."""
    for name in names_in(node):
        known = entry(name)
        yield from ((name, size) for size in (known.others if known else ()))
        if name.endswith("?"):
            yield name, Size(Fraction(1))


def _other_size_fault(name: str) -> Unreadable:
    shown = unit_latex({name: Fraction(1)})
    if name.endswith("?"):
        message = f"This holds only if the ${shown}$ in the text is a label, and no factor."
        return Unreadable("ambiguous", message, hint="Write it inside the formula, on each number that it is for.")
    message = f"Readers would disagree on the size of ${shown}$, and this holds for only some of them."
    return Unreadable("ambiguous", message, hint="Write the conversion as a factor, in a unit that has one size.")


def _refuse_other_temperatures(as_points: Node, as_changes: Node) -> None:
    """The sides are on different scales, and are not plainly right as two points."""
    if _seems(as_changes) or (_seems(as_points) is None and not as_points.free):
        message = "Readers would disagree on whether these degrees are a temperature or a change of temperature."
        raise Unreadable("ambiguous", message, hint="Write a change in kelvins, or as `T_2 - T_1`.")
    left, right = map(estimate, plugged(as_points).args)
    if as_points.op == "eq" and left is not None and right is not None and within(left, right, Fraction(1, 2)):
        message = "This conversion is right only as a rounded value: 0 °C is 273.15 K."
        raise Unreadable("ambiguous", message, hint=r"Write `\approx`, or give more digits.")
