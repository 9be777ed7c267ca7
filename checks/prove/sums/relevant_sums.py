"""The finite sums that bear on a claim, as written and in normal form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...tree import BINDERS, Node, Symbol, var
from ..kernel.build import AVERAGES, alike, replace
from ..kernel.factors import reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly, atom_of
from ..kernel.signs import gap
from .ranges import Range, opened

# Lemmas are tried on pairs and triples of sums and at pairs of indices, so both are kept few.
MOST_SUMS = 10
MOST_INDICES = 4
_TOTAL = var(Symbol("S"))


@dataclass(frozen=True)
class FiniteSum:
    """A sum that is defined."""

    range: Range
    body: Node

    @property
    def node(self) -> Node:
        return self.range.over(self.body)

    @property
    def term(self) -> Poly:
        """The normal form of the body."""
        return self.range.inner.poly(self.body)

    def alongside(self, body: Node) -> "FiniteSum":
        """The sum of another body over the same range."""
        return FiniteSum(self.range, body)


def visible(node: Node, *ops: str) -> Iterator[Node]:
    """The parts with these ops that do not depend on a binder around them, nor on a law."""
    if node.op in ops:
        yield node
    if node.op in AVERAGES:
        return
    bound = node.args[0].symbol if node.op in BINDERS else None
    for arg in node.args:
        yield from (part for part in visible(arg, *ops) if bound not in part.free)


def gathered(goal: Goal, nodes: Iterable[Node], *beside: Node) -> list[FiniteSum]:
    """Those of the sums that are finite, scalar and defined. Equal limits give equal ranges."""
    distinct = list({alike(node): node for node in nodes}.values())
    found: dict[tuple[Poly, Poly], list[FiniteSum]] = {}
    for node in distinct[:MOST_SUMS]:
        parts = goal.attempt(opened, goal, node, *distinct, *beside)
        if not parts or goal.attempt(goal.poly, node) is None:
            continue
        span, body = parts
        group = found.setdefault((span.low, span.high), [])
        total = FiniteSum(group[0].range if group else span, body)
        term = goal.attempt(total.range.inner.poly, body)
        if term is not None and all(term != other.term for other in group):
            group.append(total)
    return [total for group in found.values() for total in group]


def indices_in_sight(span: Range, *nodes: Node) -> list[Node]:
    """The subscripts and the bounded whole letters, of the nodes and the hypotheses, that lie in the range."""
    stated = (*nodes, *reversed(span.goal.hypotheses))
    candidates = [index for node in stated for entry in visible(node, "entry") for index in subscripts(entry)]
    for proposition in stated:
        match proposition:
            case Node("le", (Node("var") as letter, _)) if letter.symbol.is_whole:
                candidates.append(letter)
    within = [index for index in dict.fromkeys(candidates) if not span.moves(index) and span.holds(index)]
    return within[:MOST_INDICES]


def subscripts(entry: Node) -> list[Node]:
    _, *indices = entry.args
    return indices


def as_one_sum(span: Range, total: Poly) -> FiniteSum | None:
    """One sum over the range that equals the total. In each term the longest sum is opened."""
    if span.index.symbol in total.free:
        return None
    terms = []
    for monomial, coefficient in total:
        bodies = {atom: body for atom, exponent in monomial if exponent >= 1 and (body := _body_over(span, atom))}
        if bodies:
            longest = max(bodies, key=len)
            others = Poly.term([*monomial, (longest, -1)], coefficient)
            terms.append(others * span.inner.poly(bodies[longest]))
        elif span.is_occupied:
            terms.append(Poly.term(monomial, coefficient) * reciprocal(span.count))
        else:
            return None
    return FiniteSum(span, Poly.sum(terms).node)


def _body_over(span: Range, atom: Atom) -> Node | None:
    """The atom's body at the range's index, if it is a sum with the same limits."""
    parts = span.goal.attempt(opened, span.goal, atom.node, span.index) if atom.kind == "sum" else None
    if not parts:
        return None
    own, body = parts
    return own.at(body, span.index) if (own.low, own.high) == (span.low, span.high) else None


def gap_as_written(goal: Goal, claim: Node) -> Poly | None:
    """The gap of a comparison with its nested sums unopened, which may be in the order that a proof needs."""
    nested = [node for node in visible(claim, "sum") if sum(part.op == "sum" for part in node.walk()) > 1]
    sums: dict[Atom, Atom] = {}  # by the letter that stands for each
    for node in dict.fromkeys(nested):
        if not node.shape and node in claim.walk():
            letter = goal.fresh(_TOTAL, claim, *nested, *(atom.node for atom in sums))
            claim = replace(claim, node, letter)
            sums[atom_of(letter)] = atom_of(node)
    if not sums:
        return None
    general = gap(goal, claim)
    letters = {atom.node.symbol for atom in sums}
    if any(atom not in sums and atom.node.free & letters for atom in general.atoms):
        return None
    return Poly.sum(
        Poly.term(((sums.get(atom, atom), exponent) for atom, exponent in monomial), coefficient)
        for monomial, coefficient in general
    )
