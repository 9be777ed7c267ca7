"""The signs that a normal form can take. The rule of signs and single hypotheses settle most questions at once."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce

from ...core.terms import as_node
from ...elementary import ELEMENTARY
from ...tree import ZERO, Node
from .build import le, lt
from .factors import base, factor
from .function_terms import polynomial_at
from .goal import Goal
from .hypotheses import INDEXED, instances
from .normal_form import Atom, Monomial, Poly, Rational

Signs = frozenset[int]
ANY, NONZERO = Signs({-1, 0, 1}), Signs({-1, 1})
POSITIVE, NEGATIVE, NONNEGATIVE, NULL = Signs({1}), Signs({-1}), Signs({0, 1}), Signs({0})
# The signs that each relation allows to its right side less its left.
ALLOWED = {"lt": POSITIVE, "le": NONNEGATIVE, "eq": NULL, "ne": NONZERO}
_OF_KIND = {"const": POSITIVE, "delta": NONNEGATIVE, "norm": NONNEGATIVE}
_SIGN_OF = {row.name: as_node(row.sign) for row in ELEMENTARY.values() if row.sign is not None}


def is_comparison(p: Node) -> bool:
    """Whether it is =, ≠, < or ≤ between scalars."""
    return p.op in ALLOWED and not any(side.shape for side in p.args)


def gap(goal: Goal, comparison: Node) -> Poly:
    """The right side less the left."""
    a, b = comparison.args
    return goal.poly(b) - goal.poly(a)


def _of_number(value: Rational) -> Signs:
    if value == 0:
        return NULL
    return POSITIVE if value > 0 else NEGATIVE


def times(a: Signs, b: Signs) -> Signs:
    """The signs that a product can take."""
    return Signs(x * y for x in a for y in b)


def plus(a: Signs, b: Signs) -> Signs:
    """The signs that a sum can take.

    >>> plus(POSITIVE, NONNEGATIVE) == POSITIVE
    True
    """
    return ANY if any(x * y < 0 for x in a for y in b) else Signs(x or y for x in a for y in b)


def signs(goal: Goal, poly: Poly) -> Signs:
    """All the signs that could not be ruled out without the solver."""
    if (constant := poly.constant) is not None:
        return _of_number(constant)
    return goal.attempt(goal.remember, ("signs", poly), lambda: _signs(goal, poly)) or ANY


def _signs(goal: Goal, poly: Poly) -> Signs:
    goal.spend(len(poly.terms))
    possible = ANY
    for clue in _clues(goal, poly):
        possible &= clue
        if len(possible) < 2:
            break
    return possible


def _clues(goal: Goal, poly: Poly) -> Iterator[Signs]:
    """Sets that each hold the sign, the cheapest first."""
    [atom, *others] = poly.atoms
    alone = not others and poly.terms == {((atom, 1),): 1}
    if alone:
        yield _of_atom(goal, atom)
    else:
        yield reduce(plus, (_of_term(goal, monomial, c) for monomial, c in poly))
    yield from _compared(poly, goal.links())
    if any(atom.kind in INDEXED for atom in poly.atoms):
        yield from _compared(poly, instances(goal, [poly.node]))
    if alone:
        yield from _compared(poly, ((goal, fact) for fact in facts_of(goal, atom)))
    elif len(poly.terms) > 1:
        coefficient, factors = factor(poly)
        if [exponent for _, exponent in factors] != [1]:
            yield _of_term(goal, factors, coefficient)


def facts_of(goal: Goal, atom: Atom) -> list[Node]:
    """What the table's sources of facts say of an atom."""
    return [fact for source in goal.table.facts.of(atom.node) for fact in goal.gather(source, atom.node)]


def _of_atom(goal: Goal, atom: Atom) -> Signs:
    """The signs that an atom can take, by its kind and its argument."""
    if atom.kind in _SIGN_OF:
        like = goal.attempt(polynomial_at, _SIGN_OF[atom.kind], atom)
        return ANY if like is None else signs(goal, like)
    if atom.kind == "abs":
        return Signs(map(abs, signs(goal, atom.argument)))
    if atom.kind == "gamma":
        return POSITIVE if signs(goal, atom.argument) == POSITIVE else NONZERO
    if atom.kind == "pow":
        below = signs(goal, atom.argument)
        return (NONZERO if -1 in below else POSITIVE) | (NULL & below)
    return _OF_KIND.get(atom.kind, ANY)


def _of_term(goal: Goal, monomial: Monomial, coefficient: Rational) -> Signs:
    """The signs that a product of powers can take."""
    result = _of_number(coefficient)
    for atom, exponent in monomial:
        odd = exponent % 2 == 1
        known = signs(goal, base(atom)) if odd or exponent > 0 else POSITIVE
        if not odd:
            known = Signs(map(abs, known))
        result = times(result, known - NULL if exponent < 0 else known)
    return result


def _compared(poly: Poly, hypotheses: Iterable[tuple[Goal, Node]]) -> Iterator[Signs]:
    """Take away a multiple of one hypothesis, and judge the rest by those before it."""
    free = poly.free
    real = {symbol for symbol in free if not symbol.is_whole}
    for home, hypothesis in hypotheses:
        if not is_comparison(hypothesis) or not _may_bear(hypothesis, poly, bool(real)):
            continue
        known = home.attempt(gap, home, hypothesis)
        shared = known and [monomial for monomial in known.terms if monomial and monomial in poly.terms]
        if known and shared:
            ratio = Fraction(poly.terms[max(shared)], known.terms[max(shared)])
            rest = poly - known * ratio
            if len(rest.terms.keys() - {()}) <= len(poly.terms.keys() - {()}):
                yield plus(times(ALLOWED[hypothesis.op], _of_number(ratio)), signs(home, rest))


def _may_bear(hypothesis: Node, poly: Poly, real: bool) -> bool:
    """A filter that spares translating a hypothesis about other things."""
    if all(symbol.is_whole for symbol in hypothesis.free):
        return not hypothesis.free.isdisjoint(poly.free)
    return real and any(not symbol.is_whole for symbol in hypothesis.free & poly.free)


def orientation(goal: Goal, poly: Poly) -> int:
    """1 if it is never negative, -1 if it is never positive, and 0 if neither could be shown."""
    known = signs(goal, poly)
    if -1 not in known:
        return 1
    if 1 not in known:
        return -1
    if goal.plainly(le(ZERO, poly.node)):
        return 1
    return -1 if goal.plainly(le(poly.node, ZERO)) else 0


def is_positive(goal: Goal, poly: Poly) -> bool:
    known = signs(goal, poly)
    return known == POSITIVE or (1 in known and goal.plainly(lt(ZERO, poly.node)))


def is_nonnegative(goal: Goal, poly: Poly) -> bool:
    known = signs(goal, poly)
    return -1 not in known or (len(known) > 1 and goal.plainly(le(ZERO, poly.node)))
