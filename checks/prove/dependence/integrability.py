"""Which terms are known to have all their moments."""

from ...tree import ZERO, Node, call
from ..kernel.build import add, is_infinite, le, lt, neg, power
from ..probability.laws import LAWS
from .joint import Joint

_BOUNDED = frozenset({"sign", "sin", "cos", "tanh", "arctan", "erf", "Phi", "delta"})
_AT_MOST_LINEAR = frozenset({"add", "neg", "mul", "abs", "sqrt", "floor", "ceil", "max", "min", "entry"})
_OF_MATRICES = frozenset({"matrix", "matmul", "transpose", "trace", "norm"})
# Each moment of these is at most a polynomial in the parameters.
_POLYNOMIAL_LAWS = frozenset({"normal", "bernoulli", "binomial", "poisson", "uniform"})


def has_all_moments(joint: Joint, node: Node) -> bool:
    """Sums and products of such terms have them too, by Hölder's inequality. So has a conditional mean."""
    goal = joint.goal
    if not goal.is_random(node):
        return True

    def all_have(*nodes: Node) -> bool:
        return all(has_all_moments(joint, part) for part in nodes)

    name = node.data if node.op == "call" else node.op
    match name, node.args:
        case "var", _:
            law = joint.laws[node.symbol]
            if law.is_arbitrary:
                return True
            is_fixed = not goal.is_random(law.law)
            is_polynomial = law.law.data in _POLYNOMIAL_LAWS and all_have(*law.law.args)
            return bool(LAWS[str(law.law.data)].has_all_moments and (is_fixed or is_polynomial))
        case "entry", (family, *indices):
            return all_have(family) and not any(map(goal.is_random, indices))
        case "conditional", (body, *_):
            return all_have(body)
        case "cases", parts:
            return all_have(*parts[::2])
        case "sum" | "prod" | "tabulate", (_, body, *limits):
            return all_have(body) and not any(goal.is_random(limit) or is_infinite(limit) for limit in limits)
        case "div", (above, below):
            return all_have(above) and (not goal.is_random(below) or _is_away_from_zero(joint, below))
        case "pow", (base, Node("num") as exponent):
            return all_have(base) if exponent.value > 0 else _is_away_from_zero(joint, base)
        case "ln", (argument,):
            return all_have(argument) and _is_away_from_zero(joint, argument)
        case "exp", (argument,) if _is_bounded(joint, argument):
            return True
    if name in _BOUNDED or all(joint.laws[letter].law.data in ("event", "partition") for letter in joint.letters(node)):
        return True
    if name in _AT_MOST_LINEAR | _OF_MATRICES:
        return node.op not in ("max", "min") and all_have(*node.args)
    return (
        node.op == "call"
        and all_have(*node.args)
        and goal.plainly(le(call("abs", node), add(1, power(node.args[0], 2))))
    )


def _fixed_bounds(joint: Joint) -> list[Node]:
    """The terms that are not random, and that a hypothesis compares with a random one."""
    goal = joint.goal
    orders = (
        hypothesis for hypothesis in goal.hypotheses if hypothesis.op in ("lt", "le") and goal.is_random(hypothesis)
    )
    return [side for order in orders for side in order.args if not goal.is_random(side)]


def _is_away_from_zero(joint: Joint, term: Node) -> bool:
    bounds = (bound for bound in [add(1), *_fixed_bounds(joint)] if bound != ZERO)
    return any(joint.goal.plainly(lt(0, bound)) and joint.goal.plainly(le(bound, term)) for bound in bounds)


def _is_bounded(joint: Joint, term: Node) -> bool:
    """Whether it is a polynomial in letters that lie between two fixed bounds."""
    goal = joint.goal
    if not goal.is_random(term):
        return True
    if term.op in ("add", "neg", "mul"):
        return all(_is_bounded(joint, part) for part in term.args)
    bounds = _fixed_bounds(joint)
    is_below = any(goal.plainly(le(term, bound)) for bound in bounds)
    return is_below and any(goal.plainly(le(bound, term)) or goal.plainly(le(neg(bound), term)) for bound in bounds)
