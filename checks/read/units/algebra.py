"""Products of units: their dimensions, their sizes, and how they are printed."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from ...core.latex import latex
from ...tree import ONE, PI, Node, make, num
from .table import Size, entry

# The power of each unit, as the author spelled it. A name that is not in the table is an unknown to be solved for.
Powers = dict[str, Fraction]
Unit = Powers | None  # None is any unit: that of a zero, or of a letter without data


def power(found: Powers, exponent: Fraction | int) -> Powers:
    """The unit raised to a power."""
    return {name: own * exponent for name, own in found.items() if own * exponent}


def product(factors: Iterable[Powers]) -> Powers:
    """The product of units, without those that cancel."""
    total: Powers = {}
    for found in factors:
        for name, own in found.items():
            total[name] = total.get(name, Fraction(0)) + own
    return {name: own for name, own in total.items() if own}


def merged(found: Powers) -> Powers:
    """With the units of one dimension written as the first of them, so that cm/m has none."""
    first: dict[object, str] = {}
    renamed = []
    for name, own in found.items():
        known = entry(name)
        kind = name if known is None else known.dimension or (known.name, known.size)
        renamed.append({first.setdefault(kind, name): own})
    return product(renamed)


def dimension(found: Powers) -> Powers:
    """The power of each base unit in it.

    >>> {base: int(exponent) for base, exponent in dimension({"kN": Fraction(1)}).items()}
    {'kg': 1, 'm': 1, 's': -2}
    """
    bases = (dict(known.dimension) if (known := entry(name)) else {name: Fraction(1)} for name in found)
    return product(power(base, own) for base, own in zip(bases, found.values()))


def as_node(found: Unit) -> Node:
    """The unit as a product of `unit` nodes."""
    factors = [(Node("unit", data=name), own) for name, own in (found or {}).items()]
    nodes = [node if own == 1 else make("pow", node, num(own)) for node, own in factors]
    return _product_node(nodes)


def _product_node(factors: list[Node]) -> Node:
    if not factors:
        return ONE
    return make("mul", *factors) if len(factors) > 1 else factors[0]


@lru_cache(maxsize=4096)
def has_units(node: Node) -> bool:
    return node.op == "unit" or any(map(has_units, node.args))


def names_in(node: Node) -> list[str]:
    """The spelling of each unit that it mentions, once."""
    return list(dict.fromkeys(str(part.data) for part in node.walk() if part.op == "unit"))


def in_base_units(node: Node, sizes: Mapping[str, Size] | None = None) -> Node:
    """With each unit's size in its place: the usual size, unless `sizes` has another."""
    if node.op == "unit":
        known = entry(name := str(node.data))
        return _as_number((sizes or {}).get(name, known.size if known else Size(Fraction(1))))
    if not has_units(node):
        return node
    node = node.map(lambda arg: in_base_units(arg, sizes))
    if node.op == "pow":
        base, exponent = node.args
        return ONE if base == ONE and exponent.op == "num" else node
    if node.op == "mul" and ONE in node.args:
        return _product_node([arg for arg in node.args if arg != ONE])
    return node


def _as_number(size: Size) -> Node:
    if not size.pi:
        return num(size.factor)
    return make("div", PI, num(1 / size.factor)) if size.pi > 0 else make("div", num(size.factor), PI)


def unit_latex(found: Unit) -> str:
    r"""As people write it: `\mathrm{V}/\mathrm{mA}`, `\mathrm{J}/(\mathrm{kg}\,\mathrm{K})`, `\mathrm{s}^{-1}`."""
    above = {name: own for name, own in (found or {}).items() if own > 0}
    below = {name: -own for name, own in (found or {}).items() if own < 0}
    if not above or not below:
        return _side_by_side(found or {})
    top, bottom = _side_by_side(above), _side_by_side(below)
    return f"{top}/{bottom}" if len(below) == 1 else f"{top}/({bottom})"


def _side_by_side(found: Powers) -> str:
    factors = []
    for name, exponent in found.items():
        spelling = "msec" if name == "ms" and exponent < 0 else name  # ms⁻¹ would be read as metres per second
        symbol = latex(Node("unit", data=spelling))
        factors.append(symbol if exponent == 1 else f"{symbol}^{{{exponent}}}")
    return r"\,".join(factors)
