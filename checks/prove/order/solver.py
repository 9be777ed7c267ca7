"""Formulas over normal forms, and the solver that shows them contradictory."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import lcm, prod
from typing import Any

from ...tree import num
from ..algebra.integers import is_whole, is_whole_atom
from ..kernel.factors import base, fraction
from ..kernel.normal_form import Atom, Monomial, Poly, Rational, atom_of
from ..kernel.rules import NoProof

# Powers and roots beyond this are left opaque: the solver's time grows fast with the degree.
HIGHEST_DEGREE = 12
# On a nonlinear query z3 computes with numbers that grow as it goes, and does not count their length. So a long query
# gets less work: its characters times its work may reach this, four times what any proof in the corpora needs.
MOST_CHARACTER_WORK = 2 * 10**9
# Beyond so many digits in a coefficient, the cost of z3's unit of work grows as their square.
CHEAP_DIGITS = 64
QUANTIFIERS = ("forall", "exists")


@dataclass(frozen=True)
class Constraint:
    """`poly op 0`, a connective of SMT-LIB over parts, or a quantifier over the letter `poly`. All are defined."""

    op: str
    parts: tuple["Constraint", ...] = ()
    poly: Poly | None = None

    def leaves(self) -> Iterator[Poly]:
        if self.poly is not None:
            yield self.poly
        for part in self.parts:
            yield from part.leaves()


def positive(poly: Poly) -> Constraint:
    return Constraint(">", poly=poly)


def nonnegative(poly: Poly) -> Constraint:
    return Constraint(">=", poly=poly)


def zero(poly: Poly) -> Constraint:
    return Constraint("=", poly=poly)


def connect(op: str, *parts: Constraint) -> Constraint:
    return Constraint(op, parts)


def same_sign(a: Poly, b: Poly) -> Constraint:
    return connect("and", connect("=", positive(a), positive(b)), connect("=", zero(a), zero(b)))


def _number(value: Rational) -> str:
    size = f"{abs(value)}.0" if value.denominator == 1 else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


def _apply(op: str, parts: Iterable[str], unit: str) -> str:
    """An operation of SMT-LIB on any number of parts; `unit` if there are none."""
    listed = list(parts)
    if len(listed) > 1:
        return f"({op} {' '.join(listed)})"
    return listed[0] if listed else unit


@lru_cache(maxsize=1 << 12)
def _one_surd(monomial: Monomial) -> Monomial:
    """sqrt(2) sqrt(3) as sqrt(6): every irrational number slows the solver."""
    surds = [(atom, k) for atom, k in monomial if atom.kind == "num"]
    index = lcm(*(k.denominator for _, k in surds))
    if not surds or index > HIGHEST_DEGREE:
        return monomial
    radicand = prod(atom.node.value ** int(k * index) for atom, k in surds)
    return (atom_of(num(radicand)), Fraction(1, index)), *(factor for factor in monomial if factor not in surds)


class Script:
    """The text of a query. Each atom is an unknown, and so is each root of an atom."""

    def __init__(self, formulas: Iterable[Constraint]) -> None:
        self.names: dict[tuple[Atom, Rational], str] = {}
        self.linear = True
        self.quantified = False
        self._probes: list[str] = []
        self.assertions: list[str] = []
        self._gaps: dict[Poly, str] = {}
        for formula in formulas:
            self.add(formula)

    def add(self, formula: Constraint) -> None:
        self.assertions.append(self._formula(formula))

    def probe(self, poly: Poly) -> tuple[str, str]:
        """Two new unknowns, whose ratio in a model is the value of a normal form."""
        numerator, denominator = fraction(poly)
        names = []
        for part in (self._poly(numerator), self._term(denominator, 1)):
            names.append(f"p{len(self._probes)}")
            self._probes.append(names[-1])
            self.assertions.append(f"(= {names[-1]} {part})")
        return names[0], names[1]

    @property
    def whole(self) -> list[str]:
        return [name for (atom, k), name in self.names.items() if k == 1 and is_whole_atom(atom)]

    def text(self, integers: bool) -> str:
        """The query in SMT-LIB. Unless `integers`, whole unknowns are declared real."""
        whole = self.whole if integers else []
        lines = [
            f"(declare-const w{name} Int)(define-fun {name} () Real (to_real w{name}))"
            if name in whole
            else f"(declare-const {name} Real)"
            for name in (*self.names.values(), *self._probes)
        ]
        return "".join(lines + [f"(assert {assertion})" for assertion in dict.fromkeys(self.assertions)])

    def ask(self, limit: int, integers: bool = False, model: bool = False) -> "Answer":
        """The solver's answer. A query that is cut short for its size counts as having used all of `limit`."""
        text = self.text(integers)
        allowed = limit if self.linear else affordable_work(text, limit)
        answer = solve(text, not integers, allowed, model)
        return replace(answer, work=max(limit, answer.work)) if answer.work >= allowed else answer

    def _formula(self, formula: Constraint) -> str:
        if formula.op in QUANTIFIERS and formula.poly:  # within it, the bound name hides the declared one
            self.quantified = True
            return f"({formula.op} (({self._poly(formula.poly)} Real)) {self._formula(formula.parts[0])})"
        if formula.poly is not None:
            return f"({formula.op} {self._gap(formula.poly)} 0.0)"
        if formula.op == "circle":  # no normal form can say this, for it reduces cos^2
            cosine, sine = (self._poly(leaf) for leaf in formula.leaves())
            self.linear = False
            return f"(= (+ (* {cosine} {cosine}) (* {sine} {sine})) 1.0)"
        if formula.op in ("and", "or"):
            return _apply(formula.op, map(self._formula, formula.parts), str(formula.op == "and").lower())
        return f"({formula.op} {' '.join(map(self._formula, formula.parts))})"

    def _gap(self, poly: Poly) -> str:
        """A polynomial with the same sign."""
        if poly not in self._gaps:
            numerator, denominator = fraction(poly)
            odd = [self._poly(base(a)) for a, k in denominator if k % 2 == 1 and a.kind not in ("exp", "const", "abs")]
            self.linear &= not odd
            self._gaps[poly] = text = _apply("*", [self._poly(numerator), *odd], "")
            if poly.atoms and is_whole(poly):  # what remains of wholeness when the unknowns are taken as real
                self.assertions.append(f"(or (<= {text} (- 1.0)) (= {text} 0.0) (>= {text} 1.0))")
        return self._gaps[poly]

    def _poly(self, poly: Poly) -> str:
        return _apply("+", (self._term(*term) for term in poly), "0.0")

    def _term(self, monomial: Monomial, coefficient: Rational) -> str:
        unknowns = [name for atom, exponent in _one_surd(monomial) for name in self._power(atom, exponent)]
        self.linear &= len(unknowns) < 2
        factors = unknowns if coefficient == 1 else [_number(coefficient), *unknowns]
        return _apply("*", factors, "1.0")

    def _power(self, atom: Atom, exponent: Rational) -> list[str]:
        """Unknowns whose product is a power of an atom."""
        if exponent < 0:
            raise NoProof("a denominator was not cleared")
        if max(exponent.numerator, exponent.denominator) > HIGHEST_DEGREE:
            return [self._unknown(atom, exponent)]
        root = 1 if exponent.denominator == 1 else Fraction(1, exponent.denominator)
        return [self._unknown(atom, root)] * exponent.numerator

    def _unknown(self, atom: Atom, exponent: Rational) -> str:
        """The name of the unknown for a power of an atom, which is declared on first use."""
        if (atom, exponent) not in self.names:
            self.names[atom, exponent] = name = f"x{len(self.names)}"
            if exponent != 1:
                self._describe(name, self._poly(base(atom)), exponent)
        return self.names[atom, exponent]

    def _describe(self, name: str, value: str, exponent: Rational) -> None:
        """Tie the unknown for a power to its base: exactly for a root, else by how both compare with 0 and 1."""
        if exponent.numerator == 1 and exponent.denominator <= HIGHEST_DEGREE:
            self.linear = False
            self.assertions.append(f"(and (>= {name} 0.0) (= (* {' '.join([name] * exponent.denominator)}) {value}))")
            return
        size = value if exponent % 2 == 1 else f"(ite (< {value} 0.0) (- {value}) {value})"
        for mark in ("0.0", "1.0"):
            self.assertions += [f"(= ({op} {name} {mark}) ({op} {size} {mark}))" for op in (">", "=")]


def affordable_work(text: str, limit: int) -> int:
    """How much of the limit a nonlinear query may use. It is never 0, which to z3 means no limit.

    >>> [affordable_work(f"(assert (= (* x x) {10**digits - 1}.0))", 40_000) for digits in (1, 64, 640)]
    [40000, 40000, 400]
    """
    digits = max([CHEAP_DIGITS, *map(len, re.findall(rf"\d{{{CHEAP_DIGITS},}}", text))])
    for_length = min(limit, MOST_CHARACTER_WORK // len(text))
    return max(1, for_length * CHEAP_DIGITS**2 // digits**2)


@dataclass(frozen=True)
class Answer:
    contradictory: bool
    work: int
    model: dict[str, Fraction] | None = None  # approximate: good for choosing lemmas only


@lru_cache(maxsize=1 << 12)
def solve(text: str, polynomial: bool, limit: int, model: bool = False) -> Answer:
    """Each query has a context of its own, so that its answer and its cost depend on nothing that ran before.

    Only counted work ends a query. A clock, a signal or a lack of memory would make the verdict depend on the machine.
    """
    import z3

    context = z3.Context()
    quantified = any(f"({quantifier} " in text for quantifier in QUANTIFIERS)
    solver = _tactic(context, quantified).solver() if polynomial else z3.SimpleSolver(ctx=context)
    solver.set(rlimit=limit, ctrl_c=False)
    solver.from_string(text)
    result = solver.check()
    statistics = solver.statistics()
    work = int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
    if result == z3.unknown and "memory" in solver.reason_unknown():
        raise MemoryError
    if result != z3.sat or not model:
        return Answer(result == z3.unsat, work)
    found = solver.model()
    values = {name.name().removeprefix("w"): found[name] for name in found.decls() if not name.arity()}
    rounded = {name: v.approx(20) if z3.is_algebraic_value(v) else v for name, v in values.items() if z3.is_arith(v)}
    return Answer(False, work, {name: Fraction(value.as_string()) for name, value in rounded.items()})


def _tactic(context: Any, quantified: bool) -> Any:
    """The solver for polynomials. z3's own tactic for quantifiers, `nra`, changes course by the wall clock."""
    import z3

    nlsat = z3.Tactic("qfnra-nlsat", context)
    if not quantified:
        return nlsat
    with_quantifiers = z3.OrElse("nlqsat", "smt", ctx=context)
    decide = z3.Cond(z3.Probe("is-qfnra", context), nlsat, with_quantifiers, ctx=context)
    return z3.Then("simplify", "propagate-values", "qe-light", "simplify", decide, ctx=context)
