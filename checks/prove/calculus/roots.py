"""Proposals of where an expression vanishes or is not smooth. Nothing relies on their being right or complete."""

from collections.abc import Iterator
from fractions import Fraction

from ...tree import PI, Node, call, num
from ..kernel.build import add, div, mul, neg, power, sub
from ..kernel.factors import factor, fraction
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Monomial, Poly
from ..kernel.signs import signs
from .derivatives.differentiability import kind, moving, plainly_defined

# Each step undoes one function, and notes do not nest them deeper.
DEEPEST = 5
# Of the zeros of a periodic function, those within this many periods of 0.
PERIODS = range(-2, 3)
# Of the jumps of a floor, those at these values.
STEPS = range(-10, 11)


def zeros(goal: Goal, value: Node, x: Node, depth: int = DEEPEST) -> list[Node]:
    """The goal may assume that x lies where the zeros are sought."""
    poly = goal.attempt(goal.poly, value) if depth and plainly_defined(goal, value) else None
    if not poly:
        return []
    found: list[Node] = []
    for atom, _ in factor(fraction(poly)[0])[1]:
        if x.symbol in atom.node.free:
            equations = _isolated(atom.argument, x) if atom.is_compound else _undone(atom, num(0))
            for left, right in equations:
                found += [right] if left == x else zeros(goal, sub(left, right), x, depth - 1)
    normal = (goal.attempt(goal.normal, p) for p in found if x.symbol not in p.free and plainly_defined(goal, p))
    return list(dict.fromkeys(filter(None, normal)))


def kinks(goal: Goal, body: Node, x: Node) -> list[Node]:
    """Where the body may have a corner, a jump or a pole."""
    suspects = []
    for part in moving(body, x):
        name, args = kind(part), part.args
        if name in ("abs", "sign", "sqrt", "root") or (name == "pow" and not _is_natural(args[1])):
            suspects.append(args[0])
        elif name in ("floor", "ceil"):
            suspects += [sub(args[0], n) for n in STEPS]
        elif name == "div":
            suspects.append(args[1])
        elif name in ("lt", "le", "eq", "ne", "max", "min") and len(args) == 2 and not args[0].shape:
            suspects.append(sub(*args))
    own = [value for value in dict.fromkeys(suspects) if value.free <= body.free]
    return [
        point
        for value in own
        if 0 in signs(goal, goal.attempt(goal.poly, value) or Poly({}))
        for point in zeros(goal, value, x)
    ]


def _is_natural(node: Node) -> bool:
    return node.op == "num" and node.value.denominator == 1 and node.value >= 0


def _isolated(poly: Poly, x: Node) -> Iterator[tuple[Node, Node]]:
    """Simpler equations, one of which holds where an irreducible polynomial is 0."""
    groups = poly.split(lambda atom: x.symbol in atom.node.free)
    atoms = sorted({atom for monomial in groups for atom, _ in monomial})
    if len(groups) == 2:
        (m, a), (n, b) = groups.items()
        quotient = Poly.term([*n, *((atom, -k) for atom, k in m)])
        if len(quotient.terms) == 1:
            ((monomial, c),) = quotient
            yield from _equal_to(monomial, div(neg(a.node), (b * c).node))
    elif len(atoms) == 1 and len(groups) == 3 and () in groups:
        powers = {monomial[0][1]: c.node for monomial, c in groups.items() if monomial}
        k = min(powers)
        if max(powers) == 2 * k:
            square, linear, constant = powers[2 * k], powers[k], groups[()].node
            root = call("sqrt", sub(power(linear, 2), mul(4, square, constant)))
            for side in (1, -1):
                yield from _equal_to(((atoms[0], k),), div(sub(mul(side, root), linear), mul(2, square)))
    for atom in atoms:  # a + b r = 0, where r is a root or an absolute value, gives a^2 = b^2 r^2
        parts = poly.split(atom.__eq__)
        if atom.relation and atom.kind != "cos" and len(parts) == 2 and () in parts:
            monomial, b = list(parts.items())[1]
            yield (parts[()] ** 2).node, ((b * Poly.term(monomial)) ** 2).node
    if all(atom.kind == "ln" for atom in atoms) and all(len(m) < 2 and sum(k for _, k in m) in (0, 1) for m in groups):
        yield call("exp", poly.node), num(1)


def _equal_to(monomial: Monomial, value: Node) -> Iterator[tuple[Node, Node]]:
    kinds = sorted((atom.kind, k) for atom, k in monomial)
    if len(monomial) == 1:
        ((atom, k),) = monomial
        for root in [value] if k == 1 else [div(1, value)] if k == -1 else _roots(value, Fraction(k)):
            yield from _undone(atom, root)
    elif kinds in ([("cos", -1), ("sin", 1)], [("cos", 1), ("sin", -1)]):
        angle = call("arctan", value if kinds[1][1] == 1 else div(1, value))
        yield from ((monomial[0][0].node.args[0], add(angle, mul(n, PI))) for n in PERIODS)
    elif any(name == "exp" for name, _ in kinds):
        yield call("ln", Poly.term(monomial).node), call("ln", value)


def _roots(value: Node, k: Fraction) -> list[Node]:
    return [power(value, 1 / k), neg(power(value if k % 2 == 0 else neg(value), 1 / k))]


def _undone(atom: Atom, value: Node) -> list[tuple[Node, Node]]:
    """Equations for the argument of an atom that has this value."""
    if atom.kind == "var" or atom.is_compound:
        return [(atom.node, value)]
    turns = [mul(2 * n, PI) for n in PERIODS]
    inverses = {
        "exp": [call("ln", value)],
        "ln": [call("exp", value)],
        "abs": [value, neg(value)],
        "arctan": [call("tan", value)],
        "sin": [add(a, turn) for a in (call("arcsin", value), sub(PI, call("arcsin", value))) for turn in turns],
        "cos": [add(a, turn) for a in (call("arccos", value), neg(call("arccos", value))) for turn in turns],
    }
    return [(atom.node.args[0], root) for root in inverses.get(atom.kind, [])]
