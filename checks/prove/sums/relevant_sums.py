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
MOST_SERIES = 10
MOST_PLACES = 4
_TOTAL = var(Symbol("S"))


@dataclass(frozen=True)
class Series:
    """A sum that is defined."""

    range: Range
    body: Node

    @property
    def node(self) -> Node:
        return self.range.over(self.body)

    @property
    def term(self) -> Poly:
        return self.range.inner.poly(self.body)

    def alongside(self, body: Node) -> "Series":
        return Series(self.range, body)


def visible(node: Node, *ops: str) -> Iterator[Node]:
    """The parts with these ops that do not depend on a binder around them, nor on a law."""
    if node.op in ops:
        yield node
    bound = node.args[0].symbol if node.op in BINDERS else None
    for arg in node.args if node.op not in AVERAGES else ():
        yield from (part for part in visible(arg, *ops) if bound not in part.free)


def gathered(goal: Goal, nodes: Iterable[Node], *beside: Node) -> list[Series]:
    """Those of the sums that are finite, scalar and defined. Equal limits give equal ranges."""
    distinct = list({alike(node): node for node in nodes}.values())
    found: dict[tuple[Poly, Poly], list[Series]] = {}
    for node in distinct[:MOST_SERIES]:
        if (parts := goal.attempt(opened, goal, node, *distinct, *beside)) and goal.attempt(
            goal.poly, node
        ) is not None:
            span, body = parts
            group = found.setdefault((span.low, span.high), [])
            series = Series(group[0].range if group else span, body)
            is_open = goal.attempt(series.range.inner.poly, body) is not None
            if is_open and all(series.term != other.term for other in group):
                group.append(series)
    return [series for group in found.values() for series in group]


def places(span: Range, *nodes: Node) -> list[Node]:
    """The indices in sight that lie in the range."""
    stated = (*nodes, *reversed(span.goal.hypotheses))
    subscripts = [index for node in stated for entry in visible(node, "entry") for index in entry.args[1:]]
    bounded = [p.args[0] for p in stated if p.op == "le" and p.args[0].op == "var" and p.args[0].symbol.is_whole]
    candidates = (place for place in dict.fromkeys(subscripts + bounded) if span.index.symbol not in place.free)
    return [place for place in candidates if span.holds(place)][:MOST_PLACES]


def merged(span: Range, total: Poly) -> Series | None:
    """One sum over the range that equals the total. In each term the longest sum is opened."""

    def body_of(atom: Atom) -> Node | None:
        parts = span.goal.attempt(opened, span.goal, atom.node, span.index) if atom.kind == "sum" else None
        if not parts or (parts[0].low, parts[0].high) != (span.low, span.high):
            return None
        return parts[0].at(parts[1], span.index)

    if span.index.symbol in total.free:
        return None
    terms = []
    for monomial, coefficient in total:
        sums = [atom for atom, exponent in monomial if exponent >= 1 and body_of(atom)]
        longest = max(sums, key=len, default=None)
        if longest and (body := body_of(longest)):
            terms.append(Poly.term([*monomial, (longest, -1)], coefficient) * span.inner.poly(body))
        elif span.is_occupied:
            terms.append(Poly.term(monomial, coefficient) * reciprocal(span.count))
        else:
            return None
    return Series(span, Poly.sum(terms).node)


def as_written(goal: Goal, claim: Node) -> Poly | None:
    """The gap of a comparison with its nested sums unopened, which may be in the order that a proof needs."""
    nested = [node for node in visible(claim, "sum") if sum(part.op == "sum" for part in node.walk()) > 1]
    sums: dict[Atom, Node] = {}
    for node in dict.fromkeys(nested):
        if not node.shape and node in claim.walk():
            letter = goal.fresh(_TOTAL, claim, *nested, *(atom.node for atom in sums))
            claim, sums[atom_of(letter)] = replace(claim, node, letter), node
    general = gap(goal, claim) if sums else None
    letters = {atom.node.symbol for atom in sums}
    if general is None or any(atom not in sums and atom.node.free & letters for atom in general.atoms):
        return None
    return Poly.sum(Poly.term(((atom_of(sums[a]) if a in sums else a, k) for a, k in m), c) for m, c in general)
