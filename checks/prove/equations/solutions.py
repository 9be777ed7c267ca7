"""Solving a linear equation of the first or second order. The solution is proposed, and proved as any claim is."""

from ...core.sorts import Sort
from ...tree import BINDERS, ONE, TRUE, ZERO, Node, Symbol, call, make, num, substitute, var
from ..calculus.derivatives.partials import partial
from ..calculus.expressions import ZERO_POLY, is_whole_number, linear_combination
from ..kernel.build import add, div, eq, le, lt, mul, neg, power, sub
from ..kernel.defined import is_defined
from ..kernel.goal import Goal
from ..kernel.normal_form import atom_of
from ..kernel.rules import NoProof
from ..kernel.signs import is_comparison
from .induction import along_recurrence
from .reduction import reducer_for
from .uniqueness import by_uniqueness, known_points
from .universal import Equation, equations, function_of, has_function, values_in

ORDERS = (1, 2)
FIRST_INDICES = (0, 1, 2)


def by_solving(goal: Goal, claim: Node) -> bool:
    """Write the solution for each function of one number that an equation fixes."""
    known = [hypothesis for hypothesis in goal.hypotheses if is_comparison(hypothesis) and has_function(hypothesis)]
    parts = [claim, *known]
    bound = {node.args[0].symbol for part in parts for node in part.walk() if node.op in BINDERS}
    for equation in equations(goal):
        for function in sorted({function_of(value) for value in values_in(equation.zero)} & claim.free):
            if found := goal.attempt(_solution, goal, equation, function):
                x, value = found
                if bound.isdisjoint(value.free - x.free):
                    parts = [_written_in(part, function, x, value) for part in parts]
    solved, *known = parts
    return solved != claim and goal.assuming(*(part for part in known if is_defined(goal, part))).holds(solved)


def _written_in(node: Node, function: Symbol, x: Node, value: Node) -> Node:
    node = node.map(lambda arg: _written_in(arg, function, x, value)) if function in node.free else node
    match node:
        case Node("apply", (point,)) if node.symbol == function and (not x.symbol.is_whole or _is_whole(point)):
            return substitute(value, {x.symbol: point})
    return node


def _is_whole(node: Node) -> bool:
    if node.op in ("add", "neg", "mul"):
        return all(map(_is_whole, node.args))
    return is_whole_number(node) or (node.op == "var" and node.symbol.is_whole)


def _solution(goal: Goal, equation: Equation, function: Symbol) -> tuple[Node, Node]:
    """A new variable, and a term that equals the function for all its values."""
    if any(len(value.args) > 1 for value in values_in(equation.zero)):
        raise NoProof("not an ordinary equation")
    x = goal.fresh(var(Symbol("j", sort=Sort.WHOLE) if equation.is_recurrence else Symbol("u")))
    value = make("apply", x, data=function)
    if not equation.is_recurrence:
        solution = _of_differential_equation(goal, value)
        if not by_uniqueness(goal, eq(value, solution)):
            raise NoProof("not the solution")
        goal.note("differential equations", "The equation has the solution {}.", eq(value, solution))
        return x, solution
    for first in map(num, FIRST_INDICES):
        inner = goal.assuming(le(first, x))
        formula = inner.attempt(_of_recurrence, inner, value, first)
        if formula and along_recurrence(inner, eq(value, formula)):
            return x, make("cases", formula, le(first, x), value, TRUE)
    raise NoProof("no solution")


def _coefficients(goal: Goal, lower: list[Node], highest: Node) -> list[Node] | None:
    """The c_k and then the f for which the equations make the highest value the sum of the c_k lower_k, plus f."""
    reducer = reducer_for(goal, [highest])
    reducer.rules = [(leader, value) for leader, value in reducer.rules if leader not in lower]
    found = linear_combination(reducer.reduced(goal.poly(highest)), list(map(atom_of, lower)))
    if found is None:
        return None
    weights, rest = found
    parts = [*(dict(weights).get(value, ZERO_POLY.node) for value in lower), rest.node]
    return None if any(highest.symbol in part.free or lower[0].symbol in part.free for part in parts) else parts


def _known(goal: Goal, value: Node) -> Node:
    return reducer_for(goal, [value]).reduced(goal.poly(value)).node


def _of_differential_equation(goal: Goal, value: Node) -> Node:
    """By an integrating factor; or, for constant coefficients, by the response to an impulse."""
    (x,), start = value.args, next(iter(known_points(goal)), ZERO)
    u = goal.fresh(x, x)
    derivatives = [value]
    for order in ORDERS:
        derivatives.append(goal.normal(partial(derivatives[-1], 0)))
        if (found := _coefficients(goal, derivatives[:order], derivatives[order])) is None:
            continue
        initial = [_known(goal, substitute(derivative, {x.symbol: start})) for derivative in derivatives[:order]]
        *weights, forcing = (substitute(part, {x.symbol: u}) for part in found)
        if order == 1:
            exponent = goal.normal(make("integral", u, weights[0], start, x))
            forced = make("integral", u, mul(call("exp", neg(substitute(exponent, {x.symbol: u}))), forcing), start, x)
            return goal.normal(mul(call("exp", exponent), add(initial[0], forced)))
        stiffness, damping = weights
        impulse, rate = _impulse_response(goal, stiffness, damping, x)
        forced = make("integral", u, mul(substitute(impulse, {x.symbol: sub(x, u)}), forcing), start, x)
        free = add(mul(initial[0], sub(rate, mul(damping, impulse))), mul(initial[1], impulse))
        return goal.normal(add(substitute(free, {x.symbol: sub(x, start)}), forced))
    raise NoProof("not a linear equation")


def _impulse_response(goal: Goal, b: Node, a: Node, x: Node) -> tuple[Node, Node]:
    """The solution of y'' = a y' + b y that starts at 0 with the slope 1, and its derivative."""
    half = div(a, 2)
    discriminant, envelope = goal.normal(add(power(half, 2), b)), call("exp", mul(half, x))
    if goal.plainly(eq(discriminant, 0)):
        odd, even = x, ONE
    else:
        oscillates = goal.plainly(lt(discriminant, 0))
        frequency = call("sqrt", neg(discriminant) if oscillates else discriminant)
        sine, even = (call(name, mul(frequency, x)) for name in (("sin", "cos") if oscillates else ("sinh", "cosh")))
        odd = div(sine, frequency)
    return mul(envelope, odd), mul(envelope, add(mul(half, odd), even))


def _of_recurrence(goal: Goal, value: Node, first: Node) -> Node:
    """For constant coefficients and distinct real roots: a constant, plus multiples of the roots' powers."""
    (n,) = value.args
    terms = [goal.normal(substitute(value, {n.symbol: add(n, k)})) for k in range(len(ORDERS) + 1)]
    for order in ORDERS:
        if (found := _coefficients(goal, terms[:order], terms[order])) is None:
            continue
        *weights, forcing = found
        level = ZERO if forcing == ZERO else div(forcing, sub(1, add(*weights)))
        initial = [sub(_known(goal, goal.normal(substitute(term, {n.symbol: first}))), level) for term in terms[:order]]
        if order == 1:
            return add(level, mul(initial[0], power(weights[0], sub(n, first))))
        b, a = weights
        spread = call("sqrt", add(power(a, 2), mul(4, b)))
        high, low = goal.normal(div(add(a, spread), 2)), goal.normal(div(sub(a, spread), 2))
        parts = [
            mul(sub(initial[1], mul(other, initial[0])), power(root, sub(n, first)))
            for root, other in ((high, low), (low, high))
        ]
        return add(level, div(sub(*parts), spread))
    raise NoProof("not a linear recurrence")
