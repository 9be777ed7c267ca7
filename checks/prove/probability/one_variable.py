"""The mean of a function of one random scalar."""

from collections.abc import Callable

from ...tree import BINDERS, INFINITY, ONE, ZERO, Node, call, make, substitute
from ..kernel.build import add, le, mul
from ..kernel.goal import Goal
from ..kernel.normal_form import Monomial, Poly, atom_of
from ..kernel.rules import NoProof
from .laws import Tilt, interior, kind_of
from .randomness import INDEX, VALUE, World

# Functions that grow no faster than their arguments.
_TAME = frozenset(
    {"abs", "sign", "sqrt", "floor", "ceil", "max", "min", "sin", "cos", "tanh", "arctan", "erf", "Phi", "cases"}
    | {"add", "neg", "mul", "var", "entry", "lt", "le", "eq", "ne", "and", "or", "not"}
)


def average(quantity: Node, law: Node, body: Node, world: World) -> Node:
    """The mean of the body, in normal form. It is random only through the quantity, which has that law."""
    goal = world.goal
    x = goal.fresh(INDEX if kind_of(law).is_discrete else VALUE, body, law, *world.taken[:1])
    function = world.swap(body, quantity, x)
    if world.is_random(function):
        raise NoProof("a function of several random quantities")
    return average_of_function(goal, x, law, function).node


def average_of_function(goal: Goal, x: Node, law: Node, function: Node) -> Poly:
    """The mean of a function of the letter x, of which the goal knows nothing, if x had that law."""
    return goal.remember(("average", x, law, function), lambda: _average(goal, x, law, function))


def _average(goal: Goal, x: Node, law: Node, function: Node) -> Poly:
    if law.data == "bernoulli":
        no, yes = (goal.poly(substitute(function, {x.symbol: value})) for value in (ZERO, ONE))
        return no + (yes - no) * goal.poly(law.args[0])
    groups = goal.assuming(interior(x, law)).poly(function).split(lambda atom: x.symbol in atom.node.free)
    return Poly.sum(factor * _of_product(goal, x, law, monomial) for monomial, factor in groups.items())


def _of_product(goal: Goal, x: Node, law: Node, monomial: Monomial) -> Poly:
    if not monomial:
        return Poly.number(1)
    tilt = _tilt(x, monomial)
    if tilt and (formula := goal.attempt(kind_of(law).moment, goal, tilt, *law.args)):
        return goal.poly(formula)
    return _integrated(goal, x, law, Poly.term(monomial).node)


def _tilt(x: Node, monomial: Monomial) -> Tilt | None:
    exponent, ratios = Poly({}), []
    logarithm = Poly.atom(call("ln", x))
    for atom, times in monomial:
        if atom.node == x:
            exponent += logarithm * times
        elif atom.kind == "exp":
            exponent += atom.argument * times
        elif atom.kind == "pow" and atom.node.args[1] == x and x.symbol not in atom.node.args[0].free and times == 1:
            ratios.append(atom.node.args[0])
        else:
            return None
    groups = exponent.split(lambda atom: x.symbol in atom.node.free)
    shapes = (*logarithm.terms, ((atom_of(x), 1),), ((atom_of(x), 2),))
    degree, slope, bend = (groups.pop(shape, Poly({})).node for shape in shapes)
    return None if groups else Tilt(degree, mul(*ratios), slope, bend)


def _integrated(goal: Goal, x: Node, law: Node, function: Node) -> Poly:
    """The sum or integral against the density, which has to converge absolutely."""
    kind = kind_of(law)
    if not kind.density:
        raise NoProof("the law is known only by two moments")
    if law.data == "normal" and law.args != (ZERO, ONE):
        standard = substitute(function, {x.symbol: add(law.args[0], mul(call("sqrt", law.args[1]), x))})
        return _average(goal, x, make("law", ZERO, ONE, data="normal"), standard)

    def weighted(value: Node) -> Node:
        return make("sum" if kind.is_discrete else "integral", x, mul(value, density), *kind.ends(*law.args))

    density, inner = kind.density(x, *law.args), goal.assuming(interior(x, law))
    is_slow = is_tame(function, lambda part: x.symbol in part.free)
    is_finite = kind.is_discrete and kind.ends(*law.args)[1] != INFINITY
    if not (is_finite or is_slow or inner.plainly(le(0, function)) or inner.plainly(le(function, 0))):
        goal.poly(weighted(call("abs", function)))
    goal.note("moments", "A mean is found from the density, as {}.", weighted(function))
    return goal.poly(weighted(function))


def is_tame(node: Node, varies: Callable[[Node], bool]) -> bool:
    """Whether it grows at most like a polynomial: every law with a density here has all moments."""
    if not varies(node):
        return True
    if node.op in BINDERS:
        return False
    if node.op == "div":
        return is_tame(node.args[0], varies) and not varies(node.args[1])
    if node.op == "pow":
        return node.args[1].op == "num" and node.args[1].value > 0 and is_tame(node.args[0], varies)
    return (node.data if node.op == "call" else node.op) in _TAME and all(is_tame(arg, varies) for arg in node.args)
