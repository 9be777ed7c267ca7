"""The convex and the concave functions to which Jensen's inequality is applied, for sums and for means."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...elementary import ELEMENTARY, Elementary
from ...tree import ONE, E, Node
from ..kernel.instantiation import Value
from ..kernel.terms import Term, function, operation, reals

c, p = reals("c p")


@dataclass(frozen=True, kw_only=True)
class Curvature:
    """A function that is convex, or concave, on an interval."""

    function: Callable[[Term], Term]
    is_convex: bool
    is_strict: bool = True
    # What an argument in the interval meets.
    interval: Callable[[Term], tuple[Term, ...]] = lambda x: ()
    # Whether the function is also defined for negative arguments, where it bends the other way.
    needs_sign: bool = False
    parameters: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()  # on the parameters


def _of_elementary(row: Elementary) -> Curvature:
    return Curvature(
        function=function(row.name),
        is_convex=row.curvature in ("convex", "strictly convex"),
        is_strict=row.curvature in ("strictly convex", "strictly concave"),
        interval=lambda x: tuple(map(Term, row.domain_at(x.node))),
    )


CURVATURES = {
    **{row.name: _of_elementary(row) for row in ELEMENTARY.values() if row.curvature},
    "max": Curvature(function=lambda x: function("max")(x, c), is_convex=True, is_strict=False, parameters=(c,)),
    "min": Curvature(function=lambda x: function("min")(x, c), is_convex=False, is_strict=False, parameters=(c,)),
    "reciprocal": Curvature(function=lambda x: 1 / x, is_convex=True, interval=lambda x: (x > 0,), needs_sign=True),
    "even power": Curvature(
        function=lambda x: x**p,
        is_convex=True,
        parameters=(p,),
        conditions=(operation("whole", p / 2), p > 0),
    ),
    "high power": Curvature(
        function=lambda x: x**p,
        is_convex=True,
        interval=lambda x: (x >= 0,),
        needs_sign=True,
        parameters=(p,),
        conditions=(p > 1,),
    ),
    "low power": Curvature(
        function=lambda x: x**p,
        is_convex=False,
        interval=lambda x: (x >= 0,),
        parameters=(p,),
        conditions=(p > 0, p < 1),
    ),
    "negative power": Curvature(
        function=lambda x: x**p,
        is_convex=True,
        interval=lambda x: (x > 0,),
        needs_sign=True,
        parameters=(p,),
        conditions=(p < 0,),
    ),
}


class Curve(NamedTuple):
    """A term read as one of the `CURVATURES`, at an argument."""

    name: str
    argument: Node
    parameters: dict[str, Value]


def curve_of(node: Node, varies: Callable[[Node], bool]) -> Curve | None:
    """Read a term as a convex or concave function of its one operand that varies."""
    varying = [operand for operand in node.args if varies(operand)]
    if len(varying) != 1:
        return None
    (argument,) = varying
    match node:
        case Node("call", (first, second), str(name)) if name in CURVATURES:
            return Curve(name, argument, {"c": second if first == argument else first})
        case Node("call", _, str(name)) if name in CURVATURES:
            return Curve(name, argument, {})
        case Node("div", (numerator, _)) if numerator == ONE:
            return Curve("reciprocal", argument, {})
        case Node("pow", (base, _)) if base == E:
            return Curve("exp", argument, {})
        case Node("pow", (_, Node("num") as exponent)) if exponent.value not in (0, 1):
            return Curve(_kind_of_power(exponent), argument, {"p": exponent})
    return None


def _kind_of_power(exponent: Node) -> str:
    if exponent.value < 0:
        return "negative power"
    if exponent.value < 1:
        return "low power"
    return "high power" if exponent.value % 2 else "even power"
