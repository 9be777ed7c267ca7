"""Using the equations among the hypotheses: reduction of a normal form by them, and substitution."""

from collections.abc import Iterator

from ...tree import ZERO, Node, substitute
from ..kernel.build import ne
from ..kernel.factors import cancel, fraction, is_zero, reciprocal
from ..kernel.goal import Goal
from ..kernel.hypotheses import instances
from ..kernel.normal_form import Atom, Poly, Rational
from ..kernel.signs import gap, is_comparison, signs

# An equation that is used to remove high powers of an atom: (atom, degree, leading coefficient, the whole).
Pivot = tuple[Atom, Rational, Poly, Poly]


def _leading(poly: Poly, atom: Atom) -> tuple[Rational, Poly]:
    groups = poly.split(lambda other: other == atom)
    monomial = max(groups, key=lambda m: m[0][1] if m else 0)
    return monomial[0][1] if monomial else 0, groups[monomial]


def _reduced(goal: Goal, poly: Poly, pivots: list[Pivot]) -> Poly:
    """Pseudo-division. The result is zero just where `poly` is, since no leading coefficient is zero."""
    for atom, degree, lead, equation in pivots:
        while poly and (top := _leading(poly, atom))[0] >= degree:
            goal.spend(1 + len(poly.terms) * len(equation.terms) // 4)
            poly = poly * lead - equation * top[1] * Poly.term([(atom, top[0] - degree)])
    return poly


def _pivot(goal: Goal, equation: Poly) -> Pivot | None:
    choices = [(atom, *_leading(equation, atom), equation) for atom in equation.atoms if atom.node.free]
    plain = [pivot for pivot in choices if not pivot[0].relation and not _is_nested(pivot[0], equation)]
    ranked = sorted(plain, key=lambda pivot: (pivot[1], len(pivot[2].atoms), -pivot[0].node.size))
    usable = (pivot for pivot in ranked if 0 not in signs(goal, pivot[2]) or goal.plainly(ne(pivot[2].node, ZERO)))
    return next(usable, None)


def _is_nested(atom: Atom, poly: Poly) -> bool:
    return any(other.relation and atom in other.relation[1].atoms for other in poly.atoms)


def _equations(goal: Goal, p: Node) -> Iterator[Poly]:
    for home, hypothesis in [*goal.links()][::-1] + [*instances(goal, [p])]:
        if hypothesis.op == "eq" and is_comparison(hypothesis) and (known := home.attempt(gap, home, hypothesis)):
            yield fraction(known)[0]


def by_reduction(goal: Goal, p: Node) -> bool:
    if not is_comparison(p):
        return False
    rest = fraction(gap(goal, p))[0]
    pivots: list[Pivot] = []
    for equation in _equations(goal, gap(goal, p).node):
        if pivot := _pivot(goal, _reduced(goal, equation, pivots)):
            pivots.append(pivot)
    goal.note("algebra", "The difference of the two sides of {} reduces to zero by the equations assumed.", p)
    return bool(pivots) and is_zero(_reduced(goal, rest, pivots))


def _solutions(home: Goal, equation: Node, goal: Goal) -> Iterator[tuple[Node, Node]]:
    for x, value in (equation.args, equation.args[::-1]):
        if x.op == "var" and x.symbol not in value.free and x.shape == value.shape:
            yield x, value
    if is_comparison(equation) and (known := home.attempt(gap, home, equation)):
        numerator = fraction(known)[0]
        for atom in numerator.atoms[::-1]:
            line = atom.kind == "var" and numerator.linear(atom.node)
            if line and 0 not in signs(goal, line[0]):
                yield atom.node, cancel(-line[1] * reciprocal(line[0])).node


def by_substitution(goal: Goal, p: Node) -> bool:
    """Write a letter's value for it everywhere: inside functions and sizes too, where reduction does not reach."""
    # A random letter stands for its law under an expectation, so no equation may replace it or bring it in.
    fixed = frozenset().union(*(law.variable.free for law in goal.context.laws))
    for home, equation in goal.links():
        if equation.op != "eq" or equation.free & goal.random:
            continue
        others = [hypothesis for hypothesis in goal.hypotheses if hypothesis != equation]
        elsewhere = p.free.union(*(hypothesis.free for hypothesis in others))
        if any(side.op == "var" and side.symbol not in elsewhere for side in equation.args):
            continue
        for x, value in _solutions(home, equation, goal):
            if x.symbol in elsewhere - fixed and (value.op == "num" or not x.symbol.is_whole or _is_whole(goal, value)):
                values = {x.symbol: value}
                mended = (substitute(hypothesis, values) for hypothesis in others if x.symbol in hypothesis.free)
                inner = goal.without([x.symbol]).assuming(*mended, Node("eq", (x, value)))
                goal.note("algebra", "Write {} for {}.", value, x)
                return inner.holds(substitute(p, values))
    return False


def _is_whole(goal: Goal, value: Node) -> bool:
    return goal.plainly(Node("whole", (value,)))
