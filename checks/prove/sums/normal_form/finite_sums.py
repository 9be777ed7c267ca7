"""The normal form of a finite sum: a combination of sums of products of atoms, each spelled in one way only."""

from collections.abc import Callable, Iterator
from functools import partial

from ....tree import Node, make
from ...kernel.build import at, between, both, eq, implies, negation, whole
from ...kernel.factors import cancel
from ...kernel.goal import BUDGET, Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ..ranges import Piece, opened
from ..relevant_sums import visible
from . import binomial, closed_forms, givens, order_of_summation, partial_fractions, reindexing, trigonometric

# Counts the sums whose pieces are being simplified. SymPy is asked about a sum, but not about each form of its pieces.
_IN_A_PIECE = "pieces of sums"
# The first that gives a result is taken.
STEPS: tuple[Callable[[Piece], Poly | None], ...] = (
    reindexing.at_delta,
    reindexing.split_range,
    givens.stated_terms,
    givens.two_valued,
    partial_fractions.long_division,
    partial_fractions.two_denominators,
    closed_forms.powers,
    binomial.binomial_theorem,
    trigonometric.sines_and_cosines,
    reindexing.shift,
    closed_forms.logarithms,
    reindexing.lower_end,
    reindexing.upper_end,
    givens.stated_value,
    givens.stated_product,
)


def finite_sum(goal: Goal, node: Node, reorder: bool = True) -> Poly:
    """Split a sum by linearity, and simplify each piece. With `reorder`, nested sums may change their order."""
    parts = opened(goal, node)
    if not parts:
        raise NoProof("not a finite sum of numbers")
    span, body = parts
    if (terms := span.written_out(body)) is not None:
        return Poly.sum(map(goal.poly, terms))
    if span.is_empty:
        return Poly({})
    term = span.inner.poly(body)
    if any(atom.is_compound and span.varies(atom) for atom in term.atoms):
        term = min(term, cancel(term), key=lambda form: len(form.terms))
    factors = term.split(span.varies)
    if len(factors) > 1 or any(factor != 1 for factor in factors.values()):
        goal.note("sums", "Sums are split term by term, and what does not depend on the index is pulled out.")
    normalise = goal.poly if reorder else partial(_in_this_order, goal)
    pieces = ((factor, Piece(span, monomial, normalise)) for monomial, factor in factors.items())
    with goal.nested(_IN_A_PIECE, BUDGET):
        total = Poly.sum(_multiple(factor, piece, reorder) for factor, piece in pieces)
    is_open = any(atom.kind == "sum" and atom not in term.atoms for atom in total.atoms)
    is_as_written = not goal.work.shared[_IN_A_PIECE]
    if is_open and is_as_written and (found := goal.attempt(closed_forms.by_sympy, span, term)) is not None:
        return found
    if len(factors) > 1:
        sources(goal)[node] = frozenset(visible(total.node, "sum"))
    return total


def sources(goal: Goal) -> dict[Node, frozenset[Node]]:
    """The sums that this proof has split so far, each with the sums in its normal form."""
    found: dict[Node, frozenset[Node]] = goal.work.shared.setdefault("sums that were split", {})
    return found


def _in_this_order(goal: Goal, node: Node) -> Poly:
    return goal.remember(("in this order", node), lambda: finite_sum(goal, node, reorder=False))


def _multiple(factor: Poly, piece: Piece, reorder: bool) -> Poly:
    """The normal form of a piece, times a factor that was pulled out of it."""
    span, goal = piece.range, piece.range.goal
    if not span.is_occupied:  # the factor was shown to be defined only where the range has a member
        outer = goal.attempt(goal.poly, factor.node)
        if outer is None:
            whole_sum = span.over(make("mul", factor.node, piece.body))
            return goal.poly(span.unless_empty(whole_sum))
        factor = outer
    return factor * goal.remember(("piece", piece.node, reorder), lambda: _simplified(piece, reorder))


def _simplified(piece: Piece, reorder: bool) -> Poly:
    goal = piece.range.goal
    for step in STEPS:
        result = goal.attempt(step, piece)
        # A step that took a part of the term for a constant would leave the index in its result.
        if result is not None and piece.range.index.symbol not in result.free:
            return result
    itself = goal.atom(piece.node)
    return order_of_summation.simplest(piece, itself, partial(_in_this_order, goal)) if reorder else itself


def by_branch(goal: Goal, node: Node) -> Iterator[Node]:
    """A sum over a range that may be empty has a value by cases, which the claim itself does not show."""
    values, conditions = node.args[::2], node.args[1::2]
    failed: list[Node] = []
    for value, condition in zip(values, conditions):
        yield implies(both(*failed, condition), eq(node, value))
        failed.append(negation(condition))


def tabulated(goal: Goal, node: Node) -> Node | None:
    """An entry of a family that is defined by a formula."""
    table, index, *column = node.args
    if table.op != "tabulate" or goal.captures(table, index):
        return None
    _, _, low, high = table.args
    goal.require(whole(index), between(low, index, high))
    (row,) = at(table, index)
    if row.shape:
        return make("entry", row, *column)
    goal.require(*(eq(only, 1) for only in column))
    return row
