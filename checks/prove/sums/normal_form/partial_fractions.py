"""Long division and partial fractions inside a sum, so that w/(w + c) and 1 - c/(w + c) are summed alike."""

from itertools import combinations

from ...kernel.build import ne
from ...kernel.factors import base, reciprocal
from ...kernel.normal_form import Monomial, Poly
from ..ranges import Piece


def long_division(piece: Piece) -> Poly | None:
    """Where a denominator's leading term divides the numerator, write that term as the denominator less the rest."""
    span = piece.range
    exponents = dict(piece.monomial)
    denominators = [atom for atom, exponent in piece.monomial if exponent < 0 and atom.is_compound]
    for denominator in denominators:
        coefficients = denominator.argument.split(span.varies)
        if any(atom.relation for monomial in coefficients for atom, _ in monomial):
            continue  # reducing by a relation could undo the step
        leading = max(coefficients, key=_order)
        if not leading or not all(exponents.get(atom, 0) >= times > 0 for atom, times in leading):
            continue
        coefficient = coefficients[leading]
        if coefficient.constant is None and not span.inner.plainly(ne(coefficient.node, 0)):
            continue
        quotient = [*piece.monomial, *((atom, -times) for atom, times in leading)]
        rest = denominator.argument - coefficient * Poly.term(leading)
        body = Poly.term([*quotient, (denominator, 1)]) - Poly.term(quotient) * rest
        return _term_by_term(piece, body * reciprocal(coefficient))
    return None


def two_denominators(piece: Piece) -> Poly | None:
    """Partial fractions, for two denominators whose difference does not depend on the index."""
    span = piece.range
    denominators = [atom for atom, exponent in piece.monomial if exponent <= -1]
    for a, b in combinations(denominators, 2):
        difference = base(b) - base(a)
        if not span.moves(difference.node) and span.inner.plainly(ne(difference.node, 0)):
            body = Poly.term([*piece.monomial, (b, 1)]) - Poly.term([*piece.monomial, (a, 1)])
            return _term_by_term(piece, body * reciprocal(difference))
    return None


def _term_by_term(piece: Piece, body: Poly) -> Poly:
    """Summed as a whole, the body would be put over one denominator again."""
    return Poly.sum(piece.summed(Poly.term(*term).node) for term in body)


def _order(monomial: Monomial) -> Monomial:
    """Lexicographic, which multiplication keeps: so the division ends."""
    return monomial[::-1]
