"""Claims about integrals that have no closed form: signs, additivity, comparison and Cauchy-Schwarz."""

from collections.abc import Iterator
from itertools import combinations, product

from ....tree import ONE, ZERO, Node, make
from ...kernel.build import add, at, both, div, implies, is_infinite, le, lt, mul, power, replace, sub
from ...kernel.factors import is_zero
from ...kernel.goal import Goal
from ...kernel.normal_form import Atom
from ...kernel.signs import gap, is_comparison
from ..expressions import fresh_real, linear_combination
from ..intervals import Interval, below

# Every triple of them is tried.
MOST_INTEGRALS = 6


def signs(goal: Goal, node: Node) -> Iterator[Node]:
    """An integrand that is positive inside an interval has a positive integral."""
    variable, _, a, b = node.args
    x = fresh_real(goal, variable, node)
    (integrand,) = at(node, x)
    for low, high, orientation in ((a, b, 1), (b, a, -1)):
        if not below(goal, low, high, strictly=False):
            continue
        inner = goal.assuming(Interval(low, high).contains(x))
        for direction, relation in product((1, -1), (lt, le)):
            if inner.plainly(relation(0, mul(direction, integrand))):
                yield implies(relation(low, high), relation(0, mul(direction * orientation, node)))


def by_exceptional_values(goal: Goal, claim: Node) -> bool:
    """An integral or a limit may come out in cases that the claim does not show. Written out, they can be split."""
    if not is_comparison(claim) or all(part.op not in ("integral", "limit") for part in claim.walk()):
        return False
    value = gap(goal, claim)
    has_cases = any(atom.kind == "cases" for atom in value.atoms)
    return has_cases and goal.holds(make(claim.op, ZERO, value.node))


def additivity(goal: Goal, claim: Node) -> bool:
    """Write each integral from one common point."""
    integrals = [atom.node for atom in _integrals(goal, claim)]
    if len(integrals) < 2:
        return False
    limits = [end for _, _, *ends in (node.args for node in integrals) for end in ends]
    for origin in dict.fromkeys(end for end in limits if not is_infinite(end)):
        value = gap(goal, claim).node
        for node in integrals:
            x, body, low, high = node.args
            up_to_high, up_to_low = (make("integral", x, body, origin, end) for end in (high, low))
            value = replace(value, node, sub(up_to_high, up_to_low))
        if (rest := goal.attempt(goal.poly, value)) is not None and is_zero(rest):
            goal.note("calculus", "Integrals over neighbouring intervals add up.")
            return True
    return False


def under_one_sign(goal: Goal, claim: Node) -> bool:
    """Gather the integrals, which have the same limits, into one, and compare its integrand with 0."""
    integrals = _integrals(goal, claim)
    if (shared := _shared_range(goal, integrals, claim)) is None:
        return False
    if (combination := linear_combination(gap(goal, claim), integrals)) is None:
        return False
    x, interval = shared
    low, high = interval.low, interval.high
    weighted, rest = combination
    body = add(*(mul(weight, *at(node, x)) for node, weight in weighted))
    goal.note("calculus", "Gather the integrals into that of {}.", body)
    if claim.op == "eq":
        return is_zero(goal.poly(add(rest.node, make("integral", x, body, low, high))))
    if not below(goal, low, high, strictly=claim.op == "lt"):
        return False
    if rest and interval.is_bounded:  # spread it over the interval
        goal.require(lt(low, high))
        body = add(body, div(rest.node, sub(high, low)))
    else:
        goal.require(le(0, rest.node))
    return goal.assuming(interval.contains(x)).holds(make(claim.op, ZERO, body))


def cauchy_schwarz(goal: Goal, claim: Node) -> bool:
    """If h^2 = f g for f, g >= 0, the square of the integral of h is at most the product of theirs."""
    integrals = _integrals(goal, claim)
    if len(integrals) > MOST_INTEGRALS or (shared := _shared_range(goal, integrals, claim)) is None:
        return False
    x, interval = shared
    if not below(goal, interval.low, interval.high, strictly=False):
        return False
    inner = goal.assuming(interval.contains(x))
    integral_of = {integrand: atom.node for atom in integrals for integrand in at(atom.node, x)}
    if interval.is_bounded:
        integral_of[ONE] = sub(interval.high, interval.low)
    nonnegative = [f for f in integral_of if inner.plainly(le(0, f))]
    instances = [
        le(power(integral_of[h], 2), mul(integral_of[f], integral_of[g]))
        for (f, g), h in product(combinations(nonnegative, 2), integral_of)
        if is_zero(inner.poly(sub(power(h, 2), mul(f, g))))
    ]
    goal.note("calculus", "By the Cauchy-Schwarz inequality, {}.", both(*instances))
    return bool(instances) and goal.assuming(*instances).plainly(claim)


def _integrals(goal: Goal, claim: Node) -> list[Atom]:
    """The integrals that are left in the normal form of a comparison."""
    if not is_comparison(claim) or all(part.op not in ("integral", "expect") for part in claim.walk()):
        return []
    return [atom for atom in gap(goal, claim).atoms if atom.kind == "integral"]


def _shared_range(goal: Goal, integrals: list[Atom], claim: Node) -> tuple[Node, Interval] | None:
    """A new variable and its interval, if there are integrals and all have the same limits."""
    variables = {Interval(low, high): x for x, _, low, high in (atom.node.args for atom in integrals)}
    if len(variables) != 1:
        return None
    ((interval, variable),) = variables.items()
    return fresh_real(goal, variable, claim), interval
