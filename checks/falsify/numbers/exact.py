"""Exact sums of products of rationals, pi, e, and the logarithms and roots of primes.

Balls can never show two such numbers equal, so they cannot refute `ln x < x / e`. This is the last resort for that.
Whatever leaves this family goes on as a ball.
"""

from math import prod

from flint import arb, fmpq, fmpz

from .scalars import HALF, NIL, UNIT, Extension, Value, apply, power, sign, total

# An atom is ("pi", 0), ("e", 0), ("ln", prime) or ("root", prime), whose exponent lies strictly between 0 and 1.
Atom = tuple[str, int]
Monomial = tuple[tuple[Atom, Value], ...]
PI, E = ("pi", 0), ("e", 0)
LARGEST_BITS, MOST_TERMS = 64, 200  # of a rational that is factored, and of a sum


class Exact(Extension):
    __slots__ = ("terms",)

    def __init__(self, terms: dict[Monomial, Value]) -> None:
        self.level, self.terms = -1, terms

    def enclosure(self) -> Value:
        return total([prod((_ball(atom) ** arb(k) for atom, k in m), start=arb(c)) for m, c in self.terms.items()])

    def plus(self, other: "Exact") -> Value:
        return _collected([*self.terms.items(), *other.terms.items()])

    def times(self, other: "Exact") -> Value:
        if len(self.terms) * len(other.terms) > MOST_TERMS:
            return self.enclosure() * other.enclosure()
        return _collected([_term(a * b, m + n) for m, a in self.terms.items() for n, b in other.terms.items()])

    def shifted(self, constant: Value) -> Value:
        return self.plus(Exact({(): constant})) if type(constant) in (int, fmpq) else self.enclosure() + constant

    def scaled(self, constant: Value) -> Value:
        return self.times(Exact({(): constant})) if type(constant) in (int, fmpq) else self.enclosure() * constant

    def sign(self) -> int:
        return sign(self.enclosure())

    def power(self, exponent: Value) -> Value:
        (monomial, c), *rest = self.terms.items()
        if type(exponent) is fmpq and not rest and (c > 0 or exponent.q == 1) and abs(exponent) < 1000:
            return _collected([_term(UNIT, tuple((atom, k * exponent) for atom, k in monomial))]) * power(c, exponent)
        if type(exponent) is fmpq and exponent.q == 1 and 0 < exponent <= 8:
            return prod([self] * (int(exponent.p) - 1), start=self)
        return power(self.enclosure(), exponent)

    def apply(self, name: str) -> Value:
        (monomial, c), *rest = self.terms.items()
        if name == "abs":
            return self * self.sign()
        if name == "sqrt" and self.sign() > 0:
            return self.power(HALF)
        if name == "exp":
            return prod((_exponential(m, c) for m, c in self.terms.items()), start=UNIT)
        if name == "ln" and not rest and c > 0 and all(atom[0] in ("e", "root") for atom, _ in monomial):
            return total(
                [apply("ln", c), *(k if atom == E else apply("ln", fmpq(atom[1])) * k for atom, k in monomial)]
            )
        if name in ("sin", "cos") and not rest and monomial == ((PI, UNIT),):
            return _sine(c + HALF if name == "cos" else c)
        return apply(name, self.enclosure())


def _ball(atom: Atom) -> Value:
    return {"pi": arb.pi, "e": arb.const_e, "ln": arb(atom[1]).log, "root": lambda: arb(atom[1])}[atom[0]]()


def _term(c: Value, factors: Monomial) -> tuple[Monomial, Value]:
    exponents: dict[Atom, Value] = {}
    for atom, k in factors:
        exponents[atom] = exponents.get(atom, NIL) + k
    for atom in [atom for atom in exponents if atom[0] == "root"]:
        c *= fmpq(atom[1]) ** int(exponents[atom].floor())
        exponents[atom] -= exponents[atom].floor()
    return tuple(sorted(pair for pair in exponents.items() if pair[1])), c


def _collected(terms: list[tuple[Monomial, Value]]) -> Value:
    sums: dict[Monomial, Value] = {}
    for monomial, c in terms:
        sums[monomial] = sums.get(monomial, NIL) + c
    sums = {monomial: c for monomial, c in sums.items() if c}
    return sums.get((), NIL) if sums.keys() <= {()} else Exact(sums)


def constant(atom: Atom, exponent: Value = UNIT) -> Value:
    return _collected([_term(UNIT, ((atom, exponent),))])


def _primes(x: Value) -> list[tuple[int, int]]:
    return [(int(p), k * side) for part, side in ((x.p, 1), (x.q, -1)) for p, k in fmpz(part).factor()]


def _exponential(monomial: Monomial, c: Value) -> Value:
    if len(monomial) == 1 and monomial[0][0][0] == "ln" and monomial[0][1] == 1 and abs(c) < 1000:
        return constant(("root", monomial[0][0][1]), c)
    return apply("exp", Exact({monomial: c}).enclosure()) if monomial else constant(E, c)


def _sine(turns: Value) -> Value:
    """Of pi times a rational."""
    half_turns = turns.floor()
    angle = min(turns - half_turns, 1 + half_turns - turns)
    squares = {NIL: NIL, fmpq(1, 6): fmpq(1, 4), fmpq(1, 4): HALF, fmpq(1, 3): fmpq(3, 4), HALF: UNIT}
    return power(squares[angle], HALF) * (-1 if half_turns % 2 else 1) if angle in squares else arb.sin_pi_fmpq(turns)


def of_rational(name: str, x: Value, exponent: Value = None) -> Value | None:
    """The exact form, if there is one, of an irrational value of a function, or of a power, at a rational."""
    if name == "exp":
        return constant(E, x)
    if name in ("arctan", "arcsin", "arccos"):
        turns = {
            "arctan": {1: fmpq(1, 4)},
            "arcsin": {1: HALF, HALF: fmpq(1, 6)},
            "arccos": {0: HALF, HALF: fmpq(1, 3)},
        }
        return next((constant(PI) * share for at, share in turns[name].items() if x == at), None)
    if x <= 0 or x.height_bits() > LARGEST_BITS:
        return None
    if name == "ln":
        return total([constant(("ln", p)) * k for p, k in _primes(x)])
    if name == "pow" and type(exponent) is fmpq and abs(exponent) < 1000:
        return prod((constant(("root", p), exponent * k) for p, k in _primes(x)), start=UNIT)
    return None
