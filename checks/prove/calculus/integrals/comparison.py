"""Claims about integrals that have no closed form: signs, comparison, additivity, and integration by parts."""

from collections.abc import Iterator
from itertools import combinations, product

from ....tree import ONE, ZERO, Node, make
from ...kernel.build import add, at, both, div, implies, is_infinite, le, lt, mul, power, replace, sub
from ...kernel.factors import is_zero
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.signs import gap, is_comparison
from ..derivatives.differentiability import real
from ..intervals import Span, below

# Every triple of them is tried.
MOST_INTEGRALS = 6


def signs(goal: Goal, node: Node) -> Iterator[Node]:
    """An integrand that is positive inside an interval has a positive integral."""
    x = real(goal, node.args[0], node)
    a, b = node.args[2:]
    for low, high, direction in ((a, b, 1), (b, a, -1)):
        inner = goal.assuming(Span(low, high).contains(x))
        for side in (1, -1) if below(goal, low, high, strictly=False) else ():
            for relation in (lt, le):
                if inner.plainly(relation(0, mul(side, *at(node, x)))):
                    yield implies(relation(low, high), relation(0, mul(side * direction, node)))


def _integrals(goal: Goal, claim: Node) -> list[Node]:
    atoms = (
        gap(goal, claim).atoms
        if is_comparison(claim) and any(p.op in ("integral", "expect") for p in claim.walk())
        else []
    )
    return [atom.node for atom in atoms if atom.kind == "integral"]


def by_exceptional_values(goal: Goal, claim: Node) -> bool:
    """An integral or a limit may come out in cases that the claim does not show. Written out, they can be split."""
    if not is_comparison(claim) or all(part.op not in ("integral", "limit") for part in claim.walk()):
        return False
    value = gap(goal, claim)
    return any(atom.kind == "cases" for atom in value.atoms) and goal.holds(Node(claim.op, (ZERO, value.node)))


def additivity(goal: Goal, claim: Node) -> bool:
    """Write each integral from one common point."""
    found = _integrals(goal, claim)
    for origin in dict.fromkeys(
        end for node in found for end in node.args[2:] if len(found) > 1 and not is_infinite(end)
    ):
        value = gap(goal, claim).node
        for node in found:
            ends = (make("integral", *node.args[:2], origin, end) for end in node.args[:1:-1])
            value = replace(value, node, sub(*ends))
        if (rest := goal.attempt(goal.poly, value)) is not None and is_zero(rest):
            goal.note("calculus", "Integrals over neighbouring intervals add up.")
            return True
    return False


def under_one_sign(goal: Goal, claim: Node) -> bool:
    """Gather the integrals, which have the same limits, into one."""
    found = _integrals(goal, claim)
    if len({node.args[2:] for node in found}) != 1:
        return False
    x, (low, high) = real(goal, found[0].args[0], claim), found[0].args[2:]
    terms = gap(goal, claim).split(lambda atom: atom.kind == "integral")
    rest = terms.pop((), Poly({})).node
    if any(len(monomial) > 1 or monomial[0][1] != 1 for monomial in terms):
        return False
    body = add(*(mul(c.node, *at(monomial[0][0].node, x)) for monomial, c in terms.items()))
    goal.note("calculus", "Gather the integrals into that of {}.", body)
    if claim.op == "eq":
        return is_zero(goal.poly(add(rest, make("integral", x, body, low, high))))
    if not below(goal, low, high, strictly=claim.op == "lt"):
        return False
    if is_infinite(low) or is_infinite(high) or rest == ZERO:
        goal.require(le(0, rest))
    else:
        goal.require(lt(low, high))
        body = add(body, div(rest, sub(high, low)))
    return goal.assuming(Span(low, high).contains(x)).holds(Node(claim.op, (ZERO, body)))


def cauchy_schwarz(goal: Goal, claim: Node) -> bool:
    """If h^2 = f g for f, g >= 0, the square of the integral of h is at most the product of theirs."""
    found = _integrals(goal, claim)
    if len({node.args[2:] for node in found}) != 1 or len(found) > MOST_INTEGRALS:
        return False
    x, (low, high) = real(goal, found[0].args[0], claim), found[0].args[2:]
    if not below(goal, low, high, strictly=False):
        return False
    inner = goal.assuming(Span(low, high).contains(x))
    pairs = [(at(node, x)[0], node) for node in found]
    pairs += [] if is_infinite(low) or is_infinite(high) else [(ONE, sub(high, low))]
    positive = [pair for pair in pairs if inner.plainly(le(0, pair[0]))]
    known = [
        le(power(middle, 2), mul(first, second))
        for ((f, first), (g, second)), (h, middle) in product(combinations(positive, 2), pairs)
        if is_zero(inner.poly(sub(power(h, 2), mul(f, g))))
    ]
    goal.note("calculus", "By the Cauchy-Schwarz inequality, {}.", both(*known))
    return bool(known) and goal.assuming(*known).plainly(claim)
