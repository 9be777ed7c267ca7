"""The normal form of a finite sum: a combination of sums of products of atoms, each spelled in one way only."""

from collections.abc import Callable, Iterator
from functools import partial

from ...tree import Node, make, substitute
from ..kernel.build import between, both, eq, implies, negation, whole
from ..kernel.factors import cancel
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from . import closed_forms, nested, reindexing
from .binomial import binomial
from .fractions import divided, parted
from .hypotheses import stated_exchange, stated_terms, stated_value, two_valued
from .ranges import Piece, Range, opened
from .relevant_sums import visible
from .trigonometric import waves

Step = Callable[[Piece], Poly | None]
STEPS: tuple[Step, ...] = (
    reindexing.sift,
    reindexing.cut,
    stated_terms,
    two_valued,
    divided,
    parted,
    closed_forms.powers,
    binomial,
    waves,
    reindexing.shift,
    closed_forms.logarithms,
    reindexing.lower_end,
    reindexing.upper_end,
    stated_value,
    stated_exchange,
)
# A range of known length is written out if it is no longer than this.
SHORT = 12


def finite_sum(goal: Goal, node: Node, reorder: bool = True) -> Poly | None:
    if not (parts := opened(goal, node)):
        return None
    span, body = parts
    if (count := span.count.constant) is not None and count <= SHORT:
        return Poly.sum(goal.poly(span.at(body, span.low + step)) for step in range(int(count)))
    if span.is_empty:
        return Poly({})
    term = span.inner.poly(body)
    if any(atom.is_compound and span.varies(atom) for atom in term.atoms):
        term = min(term, cancel(term), key=lambda form: len(form.terms))
    groups = term.split(span.varies)
    normalise = partial(_normal, goal, reorder=reorder)
    pieces = [(Piece(span, monomial, normalise), factor) for monomial, factor in groups.items()]
    if len(pieces) > 1 or any(factor != 1 for _, factor in pieces):
        goal.note("sums", "Sums are split term by term, and what does not depend on the index is pulled out.")
    total = Poly.sum(_pulled_out(span, piece, factor, reorder) for piece, factor in pieces)
    if len(pieces) > 1:
        sources(goal)[node] = frozenset(visible(total.node, "sum"))
    return total


def sources(goal: Goal) -> dict[Node, frozenset[Node]]:
    """The sums that this proof has split so far, each with the sums in its normal form."""
    found: dict[Node, frozenset[Node]] = goal.work.shared.setdefault("sums that were split", {})
    return found


def _normal(goal: Goal, node: Node, reorder: bool) -> Poly:
    if reorder:
        return goal.poly(node)
    total = goal.remember(("in this order", node), lambda: finite_sum(goal, node, reorder=False))
    if total is None:
        raise NoProof("not a finite sum")
    return total


def _pulled_out(span: Range, piece: Piece, factor: Poly, reorder: bool) -> Poly:
    goal = span.goal
    if not span.is_occupied:  # the factor was shown to be defined only where the range has a member
        outer = goal.attempt(goal.poly, factor.node)
        if outer is None:
            return goal.poly(span.unless_empty(span.over(make("mul", factor.node, piece.body))))
        factor = outer
    return factor * goal.remember(("piece", piece.node, reorder), lambda: _piece(piece, reorder))


def _piece(piece: Piece, reorder: bool) -> Poly:
    goal = piece.range.goal
    for step in STEPS:
        # A step that took a part of the term for a constant would leave the index in its result.
        if (result := goal.attempt(step, piece)) is not None and piece.range.index.symbol not in result.free:
            return result
    itself = goal.atom(piece.node)
    return nested.least(piece, itself, partial(_normal, goal, reorder=False)) if reorder else itself


def by_branch(goal: Goal, node: Node) -> Iterator[Node]:
    """A sum over a range that may be empty has a value by cases, which the claim itself does not show."""
    conditions = node.args[1::2]
    for k, value in enumerate(node.args[::2]):
        yield implies(both(*map(negation, conditions[:k]), conditions[k]), eq(node, value))


def tabulated(goal: Goal, node: Node) -> Node | None:
    """An entry of a family that is defined by a formula."""
    table, index, *rest = node.args
    if table.op != "tabulate" or goal.captures(table, index):
        return None
    bound, body, low, high = table.args
    if rest and not body.shape:
        goal.require(make("eq", rest[0], low))
    goal.require(whole(index), between(low, index, high))
    row = substitute(body, {bound.symbol: index})
    return make("entry", row, *rest) if body.shape else row
