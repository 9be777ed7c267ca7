"""Rules for letters, the four operations, entries, arbitrary functions and definitions by cases."""

from ...tree import INFINITY, ONE, TRUE, ZERO, Node, make
from ..kernel.build import FALSE, between, ne, negation, whole
from ..kernel.defined import require_defined
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof


def of_letter(goal: Goal, node: Node) -> Poly | None:
    return None if node.shape or node == INFINITY else Poly.atom(node)


def of_add(goal: Goal, node: Node) -> Poly | None:
    if node.shape:
        return None
    terms = list(map(goal.poly, node.args))
    goal.spend(sum(len(term.terms) for term in terms) // 8)
    return Poly.sum(terms)


def of_neg(goal: Goal, node: Node) -> Poly | None:
    return None if node.shape else -goal.poly(node.args[0])


def of_mul(goal: Goal, node: Node) -> Poly | None:
    if node.shape:
        return None
    result = Poly.number(1)
    for factor in map(goal.poly, node.args):
        goal.spend(len(result.terms) * len(factor.terms) // 4)
        result *= factor
    return result


def of_div(goal: Goal, node: Node) -> Poly | None:
    above, below = node.args
    return None if node.shape else goal.poly(above) * one_over(goal, below)


def one_over(goal: Goal, node: Node) -> Poly:
    """Products and powers are inverted factor by factor, which spares expanding them and factoring them again."""
    match node.op, node.args:
        case "mul", factors:
            return Poly.product(one_over(goal, factor) for factor in factors)
        case "pow", (a, b) if b.op == "num" and b.value > 0 and b.value.denominator == 1:
            return one_over(goal, a) ** int(b.value)
    poly = goal.poly(node)
    if not poly.constant:
        goal.require(ne(node, ZERO))
    return reciprocal(poly)


def of_entry(goal: Goal, node: Node) -> Poly | None:
    """An entry of a named family or matrix, whose indices must be whole and in range."""
    family, *indices = node.args
    if family.op != "var":
        return None
    for index, size in zip(indices, family.shape):
        goal.require(whole(index), between(ONE, index, size))
    _, columns = family.shape
    if columns == ONE:
        indices = indices[:1]
    return goal.atom(make("entry", family, *map(goal.normal, indices)))


def of_apply(goal: Goal, node: Node) -> Poly:
    """An arbitrary function's value is an atom."""
    return goal.atom(node.map(lambda argument: spelled(goal, argument)))


def spelled(goal: Goal, node: Node) -> Node:
    """A term of any shape, shown to be defined, with its scalars in normal form."""
    if node.op == "matrix":
        return node.map(goal.normal)
    require_defined(goal, node)
    return node if node.shape else goal.normal(node)


def of_cases(goal: Goal, node: Node) -> Node | Poly:
    """Drop the branches that cannot be taken. Each other must be defined where it is taken, and one must be taken."""
    branches: list[Node] = []
    rest = goal
    values, conditions = node.args[::2], node.args[1::2]
    for value, condition in zip(values, conditions):
        if rest.plainly(negation(condition)):
            continue
        last = rest.plainly(condition)
        if last and not branches:
            return value
        if node.shape:
            raise NoProof("a matrix given by cases")
        require_defined(rest, condition)
        branches += [rest.assuming(condition).normal(value), TRUE if last else condition]
        if last:
            break
        rest = rest.assuming(negation(condition))
    else:
        rest.require(FALSE)
    return goal.atom(make("cases", *branches))
