"""Fractions and factors of normal forms. Nothing here needs a hypothesis."""

from fractions import Fraction
from functools import lru_cache
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from ...tree import num
from .normal_form import Atom, Monomial, Poly, Rational, atom_of, merged

# Factoring only improves the normal form, so it is skipped where it could be slow.
MOST_DEGREE = 64
MOST_TERMS = 400
TRIAL_PRIMES = 2000


def _content(poly: Poly) -> Monomial:
    """The least power of each atom among the terms."""
    terms = [dict(monomial) for monomial in poly.terms]
    return merged((atom, min(term.get(atom, 0) for term in terms)) for atom in poly.atoms if atom.kind != "num")


def _divided(poly: Poly, monomial: Monomial) -> Poly:
    inverse = tuple((atom, -exponent) for atom, exponent in monomial)
    return Poly.sum(Poly.term(term + inverse, c) for term, c in poly.terms.items()) if inverse else poly


@lru_cache(maxsize=1 << 12)
def fraction(poly: Poly) -> tuple[Poly, Monomial]:
    """A numerator without negative powers, and a denominator that is not zero. They may share a factor."""
    below = tuple((atom, exponent) for atom, exponent in _content(poly) if exponent < 0)
    return _divided(poly, below), tuple((atom, -exponent) for atom, exponent in below)


def is_zero(poly: Poly) -> bool:
    return not poly or not fraction(poly)[0]


@lru_cache(maxsize=1 << 12)
def factor(poly: Poly) -> tuple[Rational, Monomial]:
    """A rational number and a product of powers, in which irreducible polynomials are compound atoms."""
    content = _content(poly)
    rest = _divided(poly, content)
    if (constant := rest.constant) is not None:
        return constant, content if constant else ()
    coefficient, parts = _irreducibles(rest)
    factors = list(content)
    for part, times in parts:
        *_, (leading, lead) = part
        coefficient *= lead**times
        monic = part * Fraction(1, lead)
        if len(part.terms) == 1:
            factors += [(atom, exponent * times) for atom, exponent in leading]
        else:
            factors.append((atom_of(monic.node), times))
    return coefficient, merged(factors)


def _irreducibles(poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    """FLINT's factors and their multiplicities. Its unknowns are the finest roots of the atoms that occur."""
    atoms = poly.atoms
    terms = [dict(monomial) for monomial in poly.terms]
    steps = [lcm(*(term.get(atom, 0).denominator for term in terms)) for atom in atoms]
    vectors = [tuple(int(term.get(atom, 0) * step) for atom, step in zip(atoms, steps)) for term in terms]
    if max(map(sum, vectors)) not in range(2, MOST_DEGREE) or len(terms) > MOST_TERMS:
        return 1, [(poly, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    coefficients = (fmpq(c.numerator, c.denominator) for c in poly.terms.values())
    constant, parts = ring.from_dict(dict(zip(vectors, coefficients))).factor()

    if len(parts) == 1 and parts[0][1] == 1:
        return 1, [(poly, 1)]

    def term(vector: tuple[int, ...], coefficient: fmpq) -> Poly:
        return Poly.term(
            zip(atoms, (int(k) if step == 1 else Fraction(int(k), step) for k, step in zip(vector, steps))),
            _rational(coefficient),
        )

    return _rational(constant), [(Poly.sum(term(*pair) for pair in part.terms()), int(k)) for part, k in parts]


def _rational(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def reciprocal(poly: Poly) -> Poly:
    """One over a normal form that is known not to be zero."""
    coefficient, factors = factor(poly)
    return Poly.term(((atom, -exponent) for atom, exponent in factors), Fraction(1, coefficient) if coefficient else 0)


def cancel(poly: Poly) -> Poly:
    """The same value over one denominator, in lowest terms: equal fractions are then spelled alike."""
    if not any(exponent < 0 and atom.relation for monomial in poly.terms for atom, exponent in monomial):
        return poly
    coefficient, factors = factor(poly)
    return Poly.term(factors, coefficient)


@lru_cache(maxsize=1 << 12)
def base(atom: Atom) -> Poly:
    """The atom's value."""
    return Poly.term([(atom, 1)])


def primes(value: Rational) -> Monomial:
    """A positive rational number as a product of powers of whole numbers: primes, but for a hard remainder."""
    if not value:
        raise ValueError("zero has no factors, and FLINT would end the process")
    return merged(
        (atom_of(num(int(prime))), sign * int(times))
        for part, sign in ((value.numerator, 1), (value.denominator, -1))
        for prime, times in fmpz(part).factor(trial_limit=TRIAL_PRIMES)
    )
