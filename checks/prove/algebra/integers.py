"""Whole numbers: recognising them, floors and Kronecker's delta."""

from itertools import product
from math import floor, lcm, prod

from ...tree import ZERO, Node, call, make, num
from ..kernel.build import both, eq, le, lt, ne, neg, sub, whole
from ..kernel.factors import cancel
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly, Rational

MOST_RESIDUES = 4096


def is_whole_atom(atom: Atom) -> bool:
    """Whether its form shows that it takes whole values only."""
    node = atom.node.args[0] if atom.kind == "entry" else atom.node
    if node.op == "var":
        return node.symbol.is_whole
    if atom.kind in ("abs", "gamma", "binom"):
        return is_whole(atom.argument)
    return atom.kind in ("floor", "delta", "sign", "rank") or (atom.kind == "pow" and node.args[0] == num(-1))


def is_whole(poly: Poly) -> bool:
    """Whether it is a polynomial in whole atoms that takes whole values only, as n(n + 1)/2 does."""
    powers = [power for monomial in poly.terms for power in monomial]
    if not all(isinstance(k, int) and k > 0 and is_whole_atom(atom) for atom, k in powers):
        return False
    period, atoms = lcm(*(c.denominator for c in poly.terms.values())), poly.atoms
    if period == 1 or period ** len(atoms) > MOST_RESIDUES:
        return period == 1
    # Modulo 1 the value has this period in each atom, so these points stand for all.
    points = (dict(zip(atoms, values)) for values in product(range(period), repeat=len(atoms)))
    return all(_value_at(poly, point) % 1 == 0 for point in points)


def _value_at(poly: Poly, point: dict[Atom, int]) -> Rational:
    return sum(c * prod(point[atom] ** int(k) for atom, k in monomial) for monomial, c in poly.terms.items())


def whole_by_form(goal: Goal, p: Node) -> bool:
    """Prove a term whole by its normal form, or because it is built from whole parts."""
    [a] = p.args
    if a.shape:
        return a.op == "var" and a.symbol.is_whole
    if is_whole(cancel(goal.poly(a))):
        return True
    if a.op in ("sum", "prod") and not any(node.data == "inf" for node in a.walk()):
        inner, _, body = goal.under(a)
        return inner.plainly(whole(body))
    if a.op == "pow":
        base, exponent = a.args
        return goal.plainly(both(whole(base), whole(exponent), le(ZERO, exponent)))
    if a.op == "call" and a.data == "exp":  # as the normal form writes 2^n
        return _is_power_of_whole_number(goal, goal.poly(a.args[0]))
    if a.op in ("add", "mul", "neg") or (a.op == "call" and a.data in ("binom", "max", "min", "abs")):
        return goal.plainly(both(*map(whole, a.args)))
    return False


def _is_power_of_whole_number(goal: Goal, exponent: Poly) -> bool:
    """Whether this is n ln b, for a whole number b and a natural number n."""
    for atom in exponent.atoms:
        base = atom.argument.constant if atom.kind == "ln" else None
        line = exponent.linear(atom.node) if base is not None and base.denominator == 1 else None
        if line and not line[1]:
            count = line[0].node
            return goal.plainly(both(whole(count), le(ZERO, count)))
    return False


def of_floor(goal: Goal, node: Node) -> Poly:
    """Whole terms come out of a floor."""
    argument = cancel(goal.poly(node.args[0]))
    if is_whole(argument):
        return argument
    outside = Poly.sum(Poly({m: floor(c)}) for m, c in argument if floor(c) and is_whole(Poly({m: 1})))
    rest = argument - outside
    return outside if rest.constant is not None else outside + _floor_of(goal, rest)


def _floor_of(goal: Goal, rest: Poly) -> Poly:
    """The floor of a term that may plainly lie between -1 and 1."""
    for value in (0, -1):
        if goal.plainly(both(le(value, rest.node), lt(rest.node, value + 1))):
            return Poly.number(value)
    return goal.atom(call("floor", rest.node))


def of_ceil(goal: Goal, node: Node) -> Node:
    return neg(call("floor", neg(node.args[0])))


def of_delta(goal: Goal, node: Node) -> Poly:
    """1 or 0 where the indices are plainly equal or unequal, and otherwise an atom."""
    i, j = sorted(map(goal.normal, node.args), key=repr)
    if (difference := goal.poly(sub(i, j)).constant) is not None:
        return Poly.number(int(difference == 0))
    for relation, value in ((eq, 1), (ne, 0)):
        if goal.plainly(relation(i, j)):
            return Poly.number(value)
    return goal.atom(make("delta", i, j))
