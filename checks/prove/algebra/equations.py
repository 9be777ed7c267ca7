"""Using the equations among the hypotheses: reduction of a normal form by them, and substitution."""

from collections.abc import Iterator
from typing import NamedTuple

from ...tree import ZERO, Node, substitute
from ..kernel.build import ne
from ..kernel.factors import cancel, fraction, is_zero, reciprocal
from ..kernel.goal import Goal
from ..kernel.hypotheses import instances
from ..kernel.normal_form import Atom, Poly, Rational
from ..kernel.signs import gap, is_comparison, signs


class Pivot(NamedTuple):
    """An equation `poly = 0` that is used to remove high powers of an atom."""

    atom: Atom
    degree: Rational
    lead: Poly  # the coefficient of that power
    poly: Poly


def _leading(poly: Poly, atom: Atom) -> tuple[Rational, Poly]:
    """The highest power of the atom, and its coefficient."""
    groups = poly.split(lambda other: other == atom)
    by_degree = {dict(monomial).get(atom, 0): coefficient for monomial, coefficient in groups.items()}
    degree = max(by_degree)
    return degree, by_degree[degree]


def _reduced(goal: Goal, poly: Poly, pivots: list[Pivot]) -> Poly:
    """Pseudo-division. The result is zero just where `poly` is, since no leading coefficient is zero."""
    for atom, degree, lead, equation in pivots:
        while poly:
            highest, coefficient = _leading(poly, atom)
            if highest < degree:
                break
            goal.spend(1 + len(poly.terms) * len(equation.terms) // 4)
            poly = poly * lead - equation * coefficient * Poly.term([(atom, highest - degree)])
    return poly


def _pivot(goal: Goal, equation: Poly) -> Pivot | None:
    """The simplest way to use an equation whose leading coefficient is shown not to be zero."""
    atoms = [atom for atom in equation.atoms if atom.node.free and not atom.relation and not _is_nested(atom, equation)]
    pivots = [Pivot(atom, *_leading(equation, atom), equation) for atom in atoms]
    pivots.sort(key=lambda pivot: (pivot.degree, len(pivot.lead.atoms), -pivot.atom.node.size))
    for pivot in pivots:
        if 0 not in signs(goal, pivot.lead) or goal.plainly(ne(pivot.lead.node, ZERO)):
            return pivot
    return None


def _is_nested(atom: Atom, poly: Poly) -> bool:
    """Whether reducing a power of another atom, such as a root, could bring this one back."""
    return any(other.relation and atom in other.relation[1].atoms for other in poly.atoms)


def _equations(goal: Goal, p: Node) -> Iterator[Poly]:
    """Polynomials that the hypotheses make zero, the earliest first."""
    for home, hypothesis in [*goal.links()][::-1] + [*instances(goal, [p])]:
        if hypothesis.op == "eq" and is_comparison(hypothesis) and (known := home.attempt(gap, home, hypothesis)):
            yield fraction(known)[0]


def by_reduction(goal: Goal, p: Node) -> bool:
    """Prove an equation by dividing it by the equations among the hypotheses."""
    if not is_comparison(p):
        return False
    rest, _ = fraction(gap(goal, p))
    pivots: list[Pivot] = []
    for equation in _equations(goal, gap(goal, p).node):
        if pivot := _pivot(goal, _reduced(goal, equation, pivots)):
            pivots.append(pivot)
    goal.note("algebra", "The difference of the two sides of {} reduces to zero by the equations assumed.", p)
    return bool(pivots) and is_zero(_reduced(goal, rest, pivots))


def _solutions(home: Goal, equation: Node, goal: Goal) -> Iterator[tuple[Node, Node]]:
    """Letters for which the equation can be solved, each with its value."""
    for x, value in (equation.args, equation.args[::-1]):
        if x.op == "var" and x.symbol not in value.free and x.shape == value.shape:
            yield x, value
    if is_comparison(equation) and (known := home.attempt(gap, home, equation)):
        numerator, _ = fraction(known)
        for atom in reversed(numerator.atoms):
            if atom.kind == "var" and (line := numerator.linear(atom.node)):
                slope, intercept = line
                if 0 not in signs(goal, slope):
                    yield atom.node, cancel(-intercept * reciprocal(slope)).node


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
            if x.symbol in elsewhere - fixed and _keeps_sort(goal, x, value):
                values = {x.symbol: value}
                mended = (substitute(hypothesis, values) for hypothesis in others if x.symbol in hypothesis.free)
                inner = goal.without([x.symbol]).assuming(*mended, Node("eq", (x, value)))
                goal.note("algebra", "Write {} for {}.", value, x)
                return inner.holds(substitute(p, values))
    return False


def _keeps_sort(goal: Goal, x: Node, value: Node) -> bool:
    """Whether a whole letter's value shows itself to be whole, as sizes and indices must."""
    return value.op == "num" or not x.symbol.is_whole or goal.plainly(Node("whole", (value,)))
