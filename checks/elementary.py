"""What the prover knows of each function of one number: one row of `ELEMENTARY` for each.

Every entry is trusted. One that is left out costs proofs, and never makes one. The falsifier must not read this table,
for it checks the rows.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import acb, arb

from . import tree
from .core.terms import Operand, Term, as_node, equal, function, unequal
from .tree import Node, Symbol, substitute, var

x = Term(var(Symbol("x")))
PI = Term(tree.PI)
EVERYWHERE = ()


class Bound(NamedTuple):
    """A comparison of polynomials in x, pi and the function's value at x, or an equation between the signs of two."""

    name: str
    conclusion: Term
    premises: tuple[Term, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Elementary:
    """A real function, described by terms in `x`."""

    name: str  # as in the tree's FUNCTIONS
    # Conditions that all hold exactly where it is defined.
    domain: tuple[Term, ...] | None = None
    # An equal term in other functions, which then stands for it in every proof.
    definition: Term | None = None
    # Whether a rule in prove/table.py gives its normal form, in place of `definition`, `values` and `parity`.
    has_own_rule: bool = False
    values: tuple[tuple[Operand, Operand], ...] = ()  # (argument, exact value)
    parity: Literal["odd", "even"] | None = None
    sign: Operand | None = None  # a polynomial that has its sign on all of the domain
    bounds: tuple[Bound, ...] = ()
    continuous: bool = False  # on all of the domain
    increasing: bool = False  # strictly, between any two points of the domain
    # On all of the domain, which must be an interval.
    curvature: Literal["convex", "strictly convex", "concave", "strictly concave"] | None = None
    derivative: Operand | None = None
    # Conditions for an open part of the domain, on which the function is smooth and has that derivative.
    differentiable: tuple[Term, ...] | None = None
    preimages: tuple[Term, ...] = ()  # guesses at where it takes the value x, which are checked
    ball: Callable[[arb], arb] | None = None  # encloses its values on a ball
    floats: Callable[[Any], Any] | None = None  # its approximate values on an array
    sympy: str | None = None  # the name of SymPy's class

    def domain_at(self, argument: Node) -> list[Node]:
        """What holds of an argument at which the function is defined."""
        return [term_at(condition, argument) for condition in self.domain or ()]

    @property
    def sign_and_bounds(self) -> tuple[Bound, ...]:
        if self.sign is None:
            return self.bounds
        value = function(self.name)(x)
        same_sign = value > 0 if self.sign == 1 else equal(sign(value), sign(self.sign))
        return Bound(f"the sign of {self.name}", same_sign), *self.bounds


def term_at(term: Operand, argument: Node) -> Node:
    """A term of the table, with the argument written for x.

    >>> term_at(1 / x, tree.TWO)
    div(1, 2)
    """
    return substitute(as_node(term), {x.node.symbol: argument})


def pointwise(of_float: Callable[[float], float]) -> Callable[[Any], Any]:
    """A function of one float as a function of arrays. It gives NaN outside its domain and far from zero."""

    def value(argument: float) -> float:
        try:
            return of_float(argument) if abs(argument) < 100 else math.nan
        except (ValueError, OverflowError):
            return math.nan

    return lambda arguments: np.array([value(argument) for argument in arguments.tolist()])


def _floor_of_floats(values: Any) -> Any:
    """The floor, or NaN where rounding may have moved a value across a whole number."""
    exact = values * 1024 % 1 == 0
    nearly_whole = abs(values - np.round(values)) < 1e-9
    return np.where(nearly_whole & ~exact, np.nan, np.floor(values))


def _trigamma(value: arb) -> arb:
    return acb(value).polygamma(1).real


sqrt, exp, ln, absolute, sign, floor, ceil = map(function, ("sqrt", "exp", "ln", "abs", "sign", "floor", "ceil"))
sin, cos, tan, arcsin, arccos, arctan = map(function, ("sin", "cos", "tan", "arcsin", "arccos", "arctan"))
sinh, cosh, tanh, gamma, erf = map(function, ("sinh", "cosh", "tanh", "gamma", "erf"))
digamma, trigamma = map(function, ("digamma", "trigamma"))
_HALF = Fraction(1, 2)

_ROWS = (
    Elementary(
        name="sqrt",
        domain=(x >= 0,),
        has_own_rule=True,
        continuous=True,
        increasing=True,
        curvature="strictly concave",
        derivative=1 / (2 * sqrt(x)),
        differentiable=(x > 0,),
    ),
    Elementary(
        name="exp",
        domain=EVERYWHERE,
        has_own_rule=True,
        sign=1,
        continuous=True,
        increasing=True,
        curvature="strictly convex",
        derivative=exp(x),
        differentiable=EVERYWHERE,
        preimages=(ln(x),),
        ball=arb.exp,
        floats=np.exp,
        sympy="exp",
    ),
    Elementary(
        name="ln",
        domain=(x > 0,),
        has_own_rule=True,
        sign=x - 1,
        continuous=True,
        increasing=True,
        curvature="strictly concave",
        derivative=1 / x,
        differentiable=(x > 0,),
        preimages=(exp(x),),
        ball=arb.log,
        floats=np.log,
        sympy="log",
    ),
    Elementary(
        name="abs",
        domain=EVERYWHERE,
        has_own_rule=True,
        continuous=True,
        curvature="convex",
        derivative=x / absolute(x),
        differentiable=(unequal(x, 0),),
        preimages=(x, -x),
        ball=abs,
        floats=np.abs,
        sympy="Abs",
    ),
    Elementary(
        name="sign",
        domain=EVERYWHERE,
        has_own_rule=True,
        sign=x,
        derivative=0,
        differentiable=(unequal(x, 0),),
        ball=arb.sgn,
        floats=np.sign,
        sympy="sign",
    ),
    Elementary(
        name="floor",
        domain=EVERYWHERE,
        has_own_rule=True,
        bounds=(
            Bound("the definition of the floor", floor(x) <= x),
            Bound("the definition of the floor", x < floor(x) + 1),
        ),
        derivative=0,
        differentiable=(floor(x) < x,),
        ball=arb.floor,
        floats=_floor_of_floats,
        sympy="floor",
    ),
    Elementary(
        name="ceil", domain=EVERYWHERE, has_own_rule=True, derivative=0, differentiable=(x < ceil(x),), sympy="ceiling"
    ),
    Elementary(name="factorial", has_own_rule=True, sympy="factorial"),
    Elementary(
        name="gamma",
        has_own_rule=True,
        bounds=(
            Bound("the least value of the Gamma function", gamma(x) > Fraction(22, 25), (x > 0,)),
            Bound("the growth of the Gamma function", gamma(x) >= 1, (x >= 2,)),
        ),
        continuous=True,
        derivative=gamma(x) * digamma(x),
        differentiable=(x > 0,),
        ball=arb.gamma,
        floats=pointwise(lambda value: math.gamma(value) if value > 1e-9 else math.nan),
        sympy="gamma",
    ),
    Elementary(
        name="digamma",
        has_own_rule=True,
        continuous=True,
        derivative=trigamma(x),
        differentiable=(x > 0,),
        ball=arb.digamma,
        floats=pointwise(lambda value: float(arb(value).digamma())),
        sympy="digamma",
    ),
    Elementary(
        name="trigamma",
        has_own_rule=True,
        bounds=(
            Bound("the bounds on the trigamma function", x**2 * trigamma(x) > x + _HALF, (x > 0,)),
            Bound("the bounds on the trigamma function", x**2 * trigamma(x) < x + 1, (x > 0,)),
        ),
        continuous=True,
        ball=_trigamma,
        floats=pointwise(lambda value: float(_trigamma(arb(value)))),
        sympy="trigamma",
    ),
    Elementary(
        name="erf",
        domain=EVERYWHERE,
        values=((0, 0),),
        parity="odd",
        sign=x,
        bounds=(
            Bound("the range of the error function", erf(x) < 1),
            Bound("the range of the error function", erf(x) > -1),
        ),
        continuous=True,
        increasing=True,
        derivative=2 * exp(-(x**2)) / sqrt(PI),
        differentiable=EVERYWHERE,
        ball=arb.erf,
        floats=pointwise(math.erf),
        sympy="erf",
    ),
    Elementary(
        name="Phi",
        domain=EVERYWHERE,
        definition=_HALF * (1 + erf(x * Term(tree.TWO) ** -_HALF)),
        continuous=True,
        increasing=True,
        derivative=exp(-(x**2 / 2)) / sqrt(2 * PI),
        differentiable=EVERYWHERE,
    ),
    Elementary(
        name="sin",
        domain=EVERYWHERE,
        has_own_rule=True,
        continuous=True,
        derivative=cos(x),
        differentiable=EVERYWHERE,
        preimages=(arcsin(x),),
        ball=arb.sin,
        floats=np.sin,
        sympy="sin",
    ),
    Elementary(
        name="cos",
        domain=EVERYWHERE,
        has_own_rule=True,
        continuous=True,
        derivative=-sin(x),
        differentiable=EVERYWHERE,
        preimages=(arccos(x),),
        ball=arb.cos,
        floats=np.cos,
        sympy="cos",
    ),
    Elementary(
        name="tan",
        domain=(unequal(cos(x), 0),),
        definition=sin(x) / cos(x),
        continuous=True,
        derivative=1 / cos(x) ** 2,
        differentiable=(unequal(cos(x), 0),),
        sympy="tan",
    ),
    Elementary(
        name="arcsin",
        domain=(x >= -1, x <= 1),
        has_own_rule=True,
        sign=x,
        bounds=(
            Bound("the growth of the arcsine", equal(sign(arcsin(x) - x), sign(x))),
            Bound("the range of the arcsine", arcsin(x) >= -_HALF * PI),
            Bound("the range of the arcsine", arcsin(x) <= _HALF * PI),
            Bound("the range of the arcsine", equal(sign(_HALF * PI - arcsin(x)), sign(1 - x))),
        ),
        continuous=True,
        increasing=True,
        derivative=1 / sqrt(1 - x**2),
        differentiable=(x**2 < 1,),
        preimages=(sin(x),),
        ball=arb.asin,
        floats=np.arcsin,
        sympy="asin",
    ),
    Elementary(
        name="arccos",
        domain=(x >= -1, x <= 1),
        definition=PI / 2 - arcsin(x),
        continuous=True,
        derivative=-(1 / sqrt(1 - x**2)),
        differentiable=(x**2 < 1,),
        sympy="acos",
    ),
    Elementary(
        name="arctan",
        domain=EVERYWHERE,
        has_own_rule=True,
        sign=x,
        bounds=(
            Bound("the growth of the arctangent", equal(sign(x - arctan(x)), sign(x))),
            Bound("the range of the arctangent", arctan(x) > -_HALF * PI),
            Bound("the range of the arctangent", arctan(x) < _HALF * PI),
        ),
        continuous=True,
        increasing=True,
        derivative=1 / (1 + x**2),
        differentiable=EVERYWHERE,
        preimages=(tan(x),),
        ball=arb.atan,
        floats=np.arctan,
        sympy="atan",
    ),
    Elementary(
        name="sinh",
        domain=EVERYWHERE,
        definition=_HALF * (exp(x) - exp(-x)),
        continuous=True,
        derivative=cosh(x),
        differentiable=EVERYWHERE,
        sympy="sinh",
    ),
    Elementary(
        name="cosh",
        domain=EVERYWHERE,
        definition=_HALF * (exp(x) + exp(-x)),
        continuous=True,
        curvature="strictly convex",
        derivative=sinh(x),
        differentiable=EVERYWHERE,
        sympy="cosh",
    ),
    Elementary(
        name="tanh",
        domain=EVERYWHERE,
        definition=1 - 2 / (exp(2 * x) + 1),
        continuous=True,
        derivative=1 - tanh(x) ** 2,
        differentiable=EVERYWHERE,
        sympy="tanh",
    ),
)
ELEMENTARY = {row.name: row for row in _ROWS}
