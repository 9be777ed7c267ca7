"""Proposals of where an expression vanishes or is not smooth. Nothing relies on their being right or complete."""

from collections.abc import Iterator
from fractions import Fraction

from ...elementary import ELEMENTARY, term_at
from ...tree import ONE, PI, ZERO, Node, call, num
from ..kernel.build import add, div, mul, neg, power, sub
from ..kernel.factors import base, factor, fraction
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Monomial, Poly, Rational
from ..kernel.signs import signs
from ..proposals.questions import proposed
from .expressions import ZERO_POLY, is_whole_number, kind, lone_atom, parts_with, plainly_defined, terms_of

# Each step undoes one function, and notes do not nest them deeper.
DEEPEST = 5
# Of the zeros of a periodic function, those within this many periods of 0.
PERIODS = range(-2, 3)
# Of the jumps of a floor, those at these values.
STEPS = range(-10, 11)
# The left side and the right.
Equation = tuple[Node, Node]


def zeros(goal: Goal, value: Node, x: Node, depth: int = DEEPEST) -> list[Node]:
    """Values of x at which the expression may be 0. The goal may assume that x lies where they are sought."""
    if not depth or not plainly_defined(goal, value):
        return []
    if not (poly := goal.attempt(goal.poly, value)):
        return []
    numerator, _ = fraction(poly)
    _, factors = factor(numerator)
    candidates: list[Node] = []
    for atom, _ in factors:
        if x.symbol not in atom.node.free:
            continue
        equations = list(_simpler_equations(atom.argument, x)) if atom.is_compound else _solve_atom(atom, ZERO)
        for left, right in equations:
            candidates += [right] if left == x else zeros(goal, sub(left, right), x, depth - 1)
        if not equations:
            candidates += _by_sympy(goal, base(atom), x)
    solutions = (point for point in candidates if x.symbol not in point.free and plainly_defined(goal, point))
    normal_forms = (goal.attempt(goal.normal, point) for point in solutions)
    return list(dict.fromkeys(filter(None, normal_forms)))


def _by_sympy(goal: Goal, value: Poly, x: Node) -> list[Node]:
    solutions = proposed(goal, "solutions", [value], [x])
    if solutions:
        goal.note("calculus", "SymPy proposes zeros of {}, which serve only as points to try.", value.node)
    return solutions


def kinks(goal: Goal, body: Node, x: Node) -> list[Node]:
    """Where the body may have a corner, a jump or a pole."""
    suspects = (value for part in parts_with(body, x) for value in _zero_at_kinks(part))
    points = []
    for value in dict.fromkeys(suspects):
        has_bound_variable = not value.free <= body.free
        if not has_bound_variable and 0 in signs(goal, goal.attempt(goal.poly, value) or ZERO_POLY):
            points += zeros(goal, value, x)
    return points


def _zero_at_kinks(node: Node) -> list[Node]:
    """Expressions, one of which is 0 wherever the outermost operation is not smooth."""
    match kind(node), node.args:
        case "abs" | "sign" | "sqrt" | "root", (argument, *_):
            return [argument]
        case "pow", (base, exponent) if not is_whole_number(exponent) or exponent.value < 0:
            return [base]
        case "floor" | "ceil", (argument,):
            return [sub(argument, n) for n in STEPS]
        case "div", (_, denominator):
            return [denominator]
        case "lt" | "le" | "eq" | "ne" | "max" | "min", (a, b) if not a.shape:
            return [sub(a, b)]
    return []


def _simpler_equations(poly: Poly, x: Node) -> Iterator[Equation]:
    """Equations, one of which holds where an irreducible polynomial is 0."""
    terms = terms_of(poly, x)
    atoms = sorted({atom for monomial in terms for atom, _ in monomial})
    if len(terms) == 2:
        yield from _solve_two_terms(terms)
    elif len(atoms) == 1 and len(terms) == 3 and () in terms:
        yield from _solve_quadratic(terms, atoms[0])
    for atom in atoms:
        yield from _square_away(poly, atom)
    is_linear = all(lone_atom(monomial) for monomial in terms if monomial)
    if is_linear and all(atom.kind == "ln" for atom in atoms):
        yield call("exp", poly.node), ONE


def _solve_two_terms(terms: dict[Monomial, Poly]) -> Iterator[Equation]:
    """a m + b n = 0 gives n/m = -a/b."""
    (m, a), (n, b) = terms.items()
    inverse_of_m = [(atom, -k) for atom, k in m]
    quotient = Poly.term([*n, *inverse_of_m])
    if len(quotient.terms) == 1:
        ((monomial, scale),) = quotient
        yield from _solve_product(monomial, div(neg(a.node), (b * scale).node))


def _solve_quadratic(terms: dict[Monomial, Poly], atom: Atom) -> Iterator[Equation]:
    """a y^2 + b y + c = 0, where y is a power of the atom."""
    coefficients = {dict(monomial)[atom]: coefficient.node for monomial, coefficient in terms.items() if monomial}
    k = min(coefficients)
    if max(coefficients) != 2 * k:
        return
    a, b, c = coefficients[2 * k], coefficients[k], terms[()].node
    root = call("sqrt", sub(power(b, 2), mul(4, a, c)))
    for direction in (1, -1):
        solution = div(sub(mul(direction, root), b), mul(2, a))
        yield from _solve_product(((atom, k),), solution)


def _square_away(poly: Poly, atom: Atom) -> Iterator[Equation]:
    """a + b r = 0, where r is a root or an absolute value, gives a^2 = b^2 r^2."""
    if not atom.relation or atom.kind == "cos":
        return
    terms = poly.split(atom.__eq__)
    a = terms.pop((), None)
    if a is not None and len(terms) == 1:
        ((r, b),) = terms.items()
        yield (a**2).node, ((b * Poly.term(r)) ** 2).node


def _solve_product(monomial: Monomial, value: Node) -> Iterator[Equation]:
    """Equations, one of which holds where a product of powers has this value."""
    if len(monomial) == 1:
        ((atom, k),) = monomial
        for root in _roots(value, k):
            yield from _solve_atom(atom, root)
        return
    kinds = sorted((atom.kind, k) for atom, k in monomial)
    is_tangent = kinds == [("cos", -1), ("sin", 1)]
    is_cotangent = kinds == [("cos", 1), ("sin", -1)]
    if is_tangent or is_cotangent:
        (atom, _), _ = monomial
        (angle,) = atom.node.args
        principal = call("arctan", value if is_tangent else div(1, value))
        yield from ((angle, add(principal, mul(n, PI))) for n in PERIODS)
    elif any(name == "exp" for name, _ in kinds):
        yield call("ln", Poly.term(monomial).node), call("ln", value)


def _roots(value: Node, k: Rational) -> list[Node]:
    """Numbers whose k-th power may be the value."""
    if k == 1:
        return [value]
    if k == -1:
        return [div(1, value)]
    if isinstance(k, int) and k > 1 and k % 2 == 1:
        return [call("root", value, num(k))]
    mirrored = value if k % 2 == 0 else neg(value)
    exponent = 1 / Fraction(k)
    return [power(value, exponent), neg(power(mirrored, exponent))]


def _solve_atom(atom: Atom, value: Node) -> list[Equation]:
    """Equations for the argument of an atom that has this value."""
    if atom.kind == "var" or atom.is_compound:
        return [(atom.node, value)]
    return [(argument, preimage) for preimage in _preimages(atom.kind, value) for argument in atom.node.args]


def _preimages(function: str, value: Node) -> list[Node]:
    """Arguments at which a function may take the value."""
    if function not in ELEMENTARY:
        return []
    principal = [term_at(preimage, value) for preimage in ELEMENTARY[function].preimages]
    if function == "sin":
        return _with_whole_turns(*principal, *(sub(PI, angle) for angle in principal))
    if function == "cos":
        return _with_whole_turns(*principal, *map(neg, principal))
    return principal


def _with_whole_turns(*angles: Node) -> list[Node]:
    return [add(angle, mul(2 * n, PI)) for angle in angles for n in PERIODS]
