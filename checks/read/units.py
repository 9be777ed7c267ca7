"""Units. A `unit` node lives only inside the reader: the engines get magnitudes in SI base units."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from ..tree import ONE, PI, ZERO, Node, make, num
from .sizes import tidy
from .syntax import Unreadable

# The power of each unit as the author spelled it. None is any unit: that of a zero, or of a variable without data.
Unit = dict[str, Fraction] | None

_PART = re.compile(r"(/?)\s*([^\W\d_]+|Å)(?:\^\{?\s*([-+]?[0-9]{1,2})\s*\}?)?\s*")
_RESPELLED = {r"\mu ": "µ", r"\mu": "µ", "μ": "µ", r"\Omega": "Ω", r"\AA": "Å", "−": "-", "²": "^2", "³": "^3"}


@cache
def _registry() -> Any:
    import pint  # a third of a second, so only a page with units pays for it

    return pint.UnitRegistry(non_int_type=Fraction)


@cache
def _base(name: str) -> tuple[Node, tuple[tuple[str, Fraction], ...]] | None:
    """A unit's size in SI base units, and its dimension. None if it is unknown or, like °C, has an offset."""
    registry = _registry()
    if len(name) > 24 or not registry.parse_unit_name(name):
        return None
    try:
        one, zero = (registry.Quantity(Fraction(number), name).to_base_units() for number in (1, 0))
    except (TypeError, ValueError):  # a logarithmic unit such as dB, or a prefix on one with an offset
        return None
    size = _exact(Fraction(one.magnitude))
    return None if zero.magnitude else (size, tuple((key, Fraction(p)) for key, p in one.dimensionality.items()))


def _exact(size: Fraction) -> Node:
    """Pint writes π as a long decimal. It is a factor of the size if taking it out leaves a shorter fraction."""
    pi = Fraction(_registry().Quantity(Fraction(1), "pi").to_base_units().magnitude)
    forms = {size: num(size), pi / size: make("div", PI, num(pi / size)), size * pi: make("div", num(size * pi), PI)}
    return forms[min(forms, key=lambda rest: abs(rest.numerator) * rest.denominator)]


def unit(text: str) -> Node | None:
    r"""The unit that `\mathrm{kg\,m/s^2}` names, if it names one."""
    for written, plain in _RESPELLED.items():
        text = text.replace(written, plain)
    text = re.sub(r"\\[,;: ]|\\cdot|[~·⋅]", " ", text).strip()
    parts = list(_PART.finditer(text))
    if not parts or "".join(part[0] for part in parts) != text or not all(_base(part[2]) for part in parts):
        return None
    if any(before[1] and not after[1] for before, after in zip(parts, parts[1:])):
        raise Unreadable("ambiguous", "Readers would disagree on this unit's denominator.", hint="Use negative powers.")
    return as_node(_product([{part[2]: Fraction(part[3] or 1) * (-1 if part[1] else 1)} for part in parts]))


def as_node(found: Unit) -> Node:
    factors = [(Node("unit", data=name), power) for name, power in (found or {}).items()]
    nodes = [node if power == 1 else make("pow", node, num(power)) for node, power in factors]
    return make("mul", *nodes) if len(nodes) > 1 else nodes[0] if nodes else ONE


@lru_cache(maxsize=4096)
def has_units(node: Node) -> bool:
    return node.op == "unit" or any(map(has_units, node.args))


def in_base_units(node: Node) -> Node:
    if node.op == "unit":
        return (_base(str(node.data)) or (ONE,))[0]
    node = node.map(in_base_units) if node.args else node
    if node.op == "pow" and node.args[0] == ONE and node.args[1].op == "num":
        return ONE
    if node.op == "mul" and ONE in node.args:
        factors = [arg for arg in node.args if arg != ONE] or [ONE]
        return make("mul", *factors) if len(factors) > 1 else factors[0]
    return node


def sizes_in(node: Node) -> list[Node]:
    """The size in SI base units of a term's unit, and of each unit that it mentions."""
    if not has_units(node):
        return []
    try:
        own = [as_node(unit_of(node))]
    except Unreadable:
        own = []
    return list(dict.fromkeys(map(in_base_units, [*own, *(part for part in node.walk() if part.op == "unit")])))


def unit_latex(found: Unit) -> str:
    names = {name.replace("µ", r"\mu ").replace("Ω", r"\Omega"): power for name, power in (found or {}).items()}
    return r"\,".join(rf"\mathrm{{{name}}}" + f"^{{{power}}}" * (power != 1) for name, power in names.items())


def dimension(found: dict[str, Fraction]) -> Unit:
    bases = [(_base(name) or (ONE, ()))[1] for name in found]
    return _product([_power(dict(base), power) for base, power in zip(bases, found.values())])


def _power(found: Unit, exponent: Fraction) -> Unit:
    return None if found is None else {name: power * exponent for name, power in found.items() if power * exponent}


def _product(units: list[Unit]) -> Unit:
    """Units of one dimension are written as the first of them, so that cm/m has none."""
    total: dict[str, Fraction] = {}
    for found in units:
        if found is None:
            return None
        for name, power in found.items():
            base = _base(name)
            name = next((o for o in total if base and (other := _base(o)) and other[1] == base[1]), name)
            total[name] = total.get(name, Fraction(0)) + power
    return {name: power for name, power in total.items() if power}


def _common(units: Sequence[Unit]) -> Unit:
    known = [found for found in units if found is not None]
    for other in known[1:]:
        if other != known[0] and dimension(other) != dimension(known[0]):
            shown = " and ".join(f"${unit_latex(u)}$" if u else "a pure number" for u in (known[0], other))
            raise Unreadable("units", f"The units do not agree: {shown}.", hint="Look for a missing or wrong unit.")
    return known[0] if known else None


def check_units(proposition: Node) -> None:
    """Raise if the dimensions differ, or if cycles meet radians with no π between them."""
    unit_of(proposition)
    parts = list(proposition.walk())
    sides = proposition.args if proposition.op in _ALIKE else ()
    letters = [Counter(part for part in side.walk() if part.op == "var") for side in sides]
    products = all(part.op in ("mul", "num", "var", "unit") for side in sides for part in side.walk())
    if len(sides) == 2 and letters[0] == letters[1] and products:  # whatever units the letters have, they cancel
        unit_of(proposition, {letter: {} for letter in letters[0]})
    names = {_registry().get_name(part.data) for part in parts if part.op == "unit"}
    cycles, angles = (
        any(name.endswith(ends) for name in names) for ends in ("hertz", ("radian", "revolutions_per_minute", "turn"))
    )
    if cycles and angles and PI not in parts:
        hint = r"Convert with `2\pi`, as in `\omega = 2\pi f`."
        raise Unreadable("units", "Readers would disagree on whether hertz counts cycles or radians here.", hint=hint)


def unit_of(node: Node, bound: dict[Node, Unit] | None = None) -> Unit:
    """The unit of a term. Raises where terms of different dimensions are added or compared."""
    op, args = node.op, node.args
    if op == "unit":
        return {str(node.data): Fraction(1)}
    if op == "var":
        return {} if node.symbol.integer else (bound or {}).get(node)
    if op in ("diff", "hessian", "integral", "limit"):
        own = _common([unit_of(point, bound) for point in args[2:]])
        body = unit_of(args[1], {**(bound or {}), args[0]: own})
        order = {"diff": -1, "hessian": -2, "integral": 1, "limit": 0}[op]
        return _product([body, _power(own, Fraction(order)) if order else {}])
    units = [unit_of(arg, bound) for arg in args]
    if op in _ALIKE and all(arg.op == "matrix" for arg in args):
        for entries in zip(*(arg.args for arg in args)):
            _common([unit_of(entry, bound) for entry in entries])
    if op == "call" and node.data not in _OF_QUANTITIES:
        _common([*units, {}])
    if op in _ALIKE or (op == "call" and node.data in ("abs", "max", "min")):
        return _common(units)
    if op == "matrix":
        known = [found for found in units if found is not None]
        return _common(known) if all(dimension(found) == dimension(known[0]) for found in known) else None
    if op in ("mul", "matmul", "cov", "div"):
        return _product([units[0], _power(units[1], Fraction(-1))] if op == "div" else units)
    if op in ("sum", "tabulate", "max", "min"):
        return units[1]
    if op in _KEEPING:
        return units[0]
    if (exponent := _exponent(node)) is not None:
        return _power(units[op == "prod"], exponent)
    return None if node == ZERO or op in _UNKNOWN or (op == "pow" and units[0] != {}) else {}


_ALIKE = frozenset({"add", "eq", "ne", "lt", "le", "rounds"})
_OF_QUANTITIES = ("abs", "max", "min", "sqrt", "root", "sign", "ln")
_KEEPING = frozenset({"neg", "entry", "transpose", "trace", "norm", "diag", "expect", "about", "cases"})
_UNKNOWN = frozenset({"zeros", "apply", "argmax", "argmin", "set", "prod", "det"})


def _exponent(node: Node) -> Fraction | None:
    """The power to which this node raises its argument's unit."""
    if node.op in ("inverse", "pinv") or node.data == "sqrt":
        return Fraction(1, 2) if node.op == "call" else Fraction(-1)
    if node.data == "root":
        return 1 / node.args[1].value if node.args[1].op == "num" and node.args[1].value else None
    power = {"pow": node.args[1:], "det": node.args[0].shape[:1] if node.args else ()}.get(node.op)
    if node.op == "prod":
        power = (make("add", node.args[3], make("neg", node.args[2]), ONE),)
    if not power:
        return None
    top, bottom = map(tidy, power[0].args if power[0].op == "div" else (power[0], ONE))
    return top.value / bottom.value if top.op == bottom.op == "num" and bottom.value else None
