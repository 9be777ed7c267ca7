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
    return {name: own * exponent for name, own in found.items() if own * exponent}


def product(factors: Iterable[Powers]) -> Powers:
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
    bases = (dict(known.dimension) if (known := entry(name)) else {name: Fraction(1)} for name in found)
    return product(power(base, own) for base, own in zip(bases, found.values()))


def as_node(found: Unit) -> Node:
    factors = [(Node("unit", data=name), own) for name, own in (found or {}).items()]
    nodes = [node if own == 1 else make("pow", node, num(own)) for node, own in factors]
    return make("mul", *nodes) if len(nodes) > 1 else nodes[0] if nodes else ONE


@lru_cache(maxsize=4096)
def has_units(node: Node) -> bool:
    return node.op == "unit" or any(map(has_units, node.args))


def names_in(node: Node) -> list[str]:
    return list(dict.fromkeys(str(part.data) for part in node.walk() if part.op == "unit"))


def in_base_units(node: Node, sizes: Mapping[str, Size] | None = None) -> Node:
    """With each unit's size in its place: the usual size, unless `sizes` has another."""
    if node.op == "unit":
        known = entry(name := str(node.data))
        return _as_number((sizes or {}).get(name, known.size if known else Size(Fraction(1))))
    if not has_units(node):
        return node
    node = node.map(lambda arg: in_base_units(arg, sizes))
    if node.op == "pow" and node.args[0] == ONE and node.args[1].op == "num":
        return ONE
    if node.op == "mul" and ONE in node.args:
        factors = [arg for arg in node.args if arg != ONE] or [ONE]
        return make("mul", *factors) if len(factors) > 1 else factors[0]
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
    return _side_by_side(above) + "/" + ("{}" if len(below) == 1 else "({})").format(_side_by_side(below))


def _side_by_side(found: Powers) -> str:
    # ms⁻¹ is read as metres per second.
    names = ["msec" if name == "ms" and own < 0 else name for name, own in found.items()]
    symbols = [latex(Node("unit", data=name)) for name in names]
    return r"\,".join(symbol + f"^{{{own}}}" * (own != 1) for symbol, own in zip(symbols, found.values()))
