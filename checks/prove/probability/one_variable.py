"""The mean of a function of one random scalar."""

from collections.abc import Callable

from ...tree import BINDERS, INFINITY, ONE, ZERO, Node, call, make, substitute
from ..kernel.build import le, mul
from ..kernel.goal import Goal
from ..kernel.normal_form import Monomial, Poly, atom_of
from ..kernel.rules import NoProof
from ..kernel.terms import Term
from .laws import Distribution, Moment
from .space import Space, letter_like

# Functions that grow no faster than their arguments.
_TAME = frozenset(
    {"abs", "sign", "sqrt", "floor", "ceil", "max", "min", "sin", "cos", "tanh", "arctan", "erf", "Phi", "cases"}
    | {"add", "neg", "mul", "var", "entry", "lt", "le", "eq", "ne", "and", "or", "not"}
)


def average(quantity: Node, law: Node, body: Node, space: Space) -> Node:
    """The mean of the body, in normal form. It is random only through the quantity, which has that law."""
    goal = space.goal
    x = goal.fresh(letter_like(Distribution(law)), body, law, *space.taken[:1])
    function = space.swap(body, quantity, x)
    if space.is_random(function):
        raise NoProof("a function of several random quantities")
    return average_of_function(goal, x, law, function).node


def average_of_function(goal: Goal, x: Node, law: Node, function: Node) -> Poly:
    """The mean of a function of the letter x, of which the goal knows nothing, if x had that law."""
    return goal.remember(("average", x, law, function), lambda: _average(goal, x, law, function))


def _average(goal: Goal, x: Node, law: Node, function: Node) -> Poly:
    distribution = Distribution(law)
    if distribution.is_indicator:
        at_zero, at_one = (goal.poly(substitute(function, {x.symbol: value})) for value in (ZERO, ONE))
        return at_zero + (at_one - at_zero) * goal.poly(distribution.density(ONE))
    expanded = goal.assuming(distribution.interior(x)).poly(function)
    groups = expanded.split(lambda atom: x.symbol in atom.node.free)
    return Poly.sum(factor * _of_product(goal, x, law, monomial) for monomial, factor in groups.items())


def _of_product(goal: Goal, x: Node, law: Node, monomial: Monomial) -> Poly:
    if not monomial:
        return Poly.number(1)
    moment = _as_moment(x, monomial)
    if moment and (formula := goal.attempt(Distribution(law).moment, goal, moment)):
        return goal.poly(formula)
    return _from_density(goal, x, law, Poly.term(monomial).node)


def _as_moment(x: Node, monomial: Monomial) -> Moment | None:
    """Read a product as x^degree base^x exp(linear x + quadratic x^2)."""
    logarithm = Poly.atom(call("ln", x))
    exponent = Poly({})
    bases = []
    for atom, times in monomial:
        match atom.node:
            case letter if letter == x:
                exponent += logarithm * times
            case Node("call", _, "exp"):
                exponent += atom.argument * times
            case Node("pow", (base, letter)) if letter == x and x.symbol not in base.free and times == 1:
                bases.append(base)
            case _:
                return None
    groups = exponent.split(lambda atom: x.symbol in atom.node.free)

    def take_coefficient(of: Node, power: int) -> Node:
        return groups.pop(((atom_of(of), power),), Poly({})).node

    degree = take_coefficient(logarithm.node, 1)
    linear = take_coefficient(x, 1)
    quadratic = take_coefficient(x, 2)
    return None if groups else Moment(degree, mul(*bases), linear, quadratic)


def _from_density(goal: Goal, x: Node, law: Node, function: Node) -> Poly:
    """The sum or integral against the density, which has to converge absolutely."""
    distribution = Distribution(law)
    if distribution.row.standardised:
        standard, value = distribution.row.standardised(Term(x), *distribution.parameters)
        if standard.node != law:
            return _average(goal, x, standard.node, substitute(function, {x.symbol: value.node}))
    density = distribution.density(x)

    def weighted(value: Node) -> Node:
        op = "sum" if distribution.is_discrete else "integral"
        return make(op, x, mul(value, density), distribution.low, distribution.high)

    if not converges_only_absolutely(goal, x, distribution, function):
        goal.poly(weighted(call("abs", function)))
    goal.note("moments", "A mean is found from the density, as {}.", weighted(function))
    return goal.poly(weighted(function))


def converges_only_absolutely(goal: Goal, x: Node, distribution: Distribution, function: Node) -> bool:
    """Whether the sum or integral against the density cannot converge without converging absolutely."""
    if distribution.is_discrete and distribution.high != INFINITY:
        return True
    if distribution.row.has_all_moments and grows_polynomially(function, lambda part: x.symbol in part.free):
        return True
    inner = goal.assuming(distribution.interior(x))
    return inner.plainly(le(0, function)) or inner.plainly(le(function, 0))


def grows_polynomially(node: Node, varies: Callable[[Node], bool]) -> bool:
    """Whether it is bounded by a polynomial in the parts that vary."""
    if not varies(node):
        return True
    if node.op in BINDERS:
        return False
    match node:
        case Node("div", (numerator, denominator)):
            return grows_polynomially(numerator, varies) and not varies(denominator)
        case Node("pow", (base, exponent)):
            return exponent.op == "num" and exponent.value > 0 and grows_polynomially(base, varies)
    name = node.data if node.op == "call" else node.op
    return name in _TAME and all(grows_polynomially(arg, varies) for arg in node.args)
