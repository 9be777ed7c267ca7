"""Long division and partial fractions inside a sum, so that w/(w + c) and 1 - c/(w + c) are summed alike."""

from itertools import combinations

from ..kernel.build import ne
from ..kernel.factors import base, reciprocal
from ..kernel.normal_form import Monomial, Poly
from .ranges import Piece


def divided(piece: Piece) -> Poly | None:
    """Where a denominator's leading term divides the numerator, write that term as the denominator less the rest."""
    span = piece.range
    exponents = dict(piece.monomial)
    for atom, exponent in piece.monomial:
        if exponent > 0 or not atom.is_compound:
            continue
        groups = atom.argument.split(span.varies)
        if any(part.relation for monomial in groups for part, _ in monomial):
            continue  # reducing by a relation could undo the step
        lead = max(groups, key=_order)
        if not lead or not all(exponents.get(part, 0) >= times > 0 for part, times in lead):
            continue
        factor = groups[lead]
        if factor.constant is None and not span.inner.plainly(ne(factor.node, 0)):
            continue
        quotient = [*piece.monomial, *((part, -times) for part, times in lead)]
        rest = atom.argument - factor * Poly.term(lead)
        body = (Poly.term([*quotient, (atom, 1)]) - Poly.term(quotient) * rest) * reciprocal(factor)
        return _term_by_term(piece, body)
    return None


def parted(piece: Piece) -> Poly | None:
    """Partial fractions, for two denominators whose difference does not depend on the index."""
    span = piece.range
    for a, b in combinations([atom for atom, exponent in piece.monomial if exponent <= -1], 2):
        difference = base(b) - base(a)
        if span.index.symbol not in difference.free and span.inner.plainly(ne(difference.node, 0)):
            body = Poly.term([*piece.monomial, (b, 1)]) - Poly.term([*piece.monomial, (a, 1)])
            return _term_by_term(piece, body * reciprocal(difference))
    return None


def _term_by_term(piece: Piece, body: Poly) -> Poly:
    """Summed as a whole, the body would be put over one denominator again."""
    return Poly.sum(piece.summed(Poly.term(*term).node) for term in body)


def _order(monomial: Monomial) -> Monomial:
    """Lexicographic, which multiplication keeps: so the division ends."""
    return monomial[::-1]
