"""Quantifiers, and other propositions."""

from itertools import product
from typing import Any

import sympy

from .base import Number, Operation, Proposition, explicit, in_entries, over_range
from .sets import Flat, solutions


def _truth(known: bool | None) -> Any:
    return None if known is None else sympy.S(known)


class Iff(Proposition):
    """SymPy's `Equivalent` rearranges its arguments however it is built, and fails on some equations of matrices."""

    op = "iff"

    def evaluate(self, left: Any, right: Any) -> Any:
        decided = [side for side in (left, right) if side in (sympy.true, sympy.false)]
        return sympy.Equivalent(left, right) if decided else None


class ForEach(Proposition):
    """`ForEach(i, p, low, high)`: p holds for every whole i from low to high."""

    op = "each"

    def evaluate(self, index: Any, body: Any, low: Any, high: Any) -> Any:
        parts = over_range(index, body, low, high)
        return None if parts is None else sympy.And(*parts)


def _satisfying(letter: Any, *conditions: Any) -> Any:
    if not (written_out := in_entries(letter, *conditions)):
        return None
    unknown, *parts = written_out
    stated = [condition for condition in parts if condition != sympy.true]
    return solutions(unknown, stated[0] if len(stated) == 1 else sympy.And(*stated))


class ForAll(Proposition):
    """`ForAll(x, p, condition)`: p holds for every x that meets the condition."""

    op = "forall"

    def evaluate(self, letter: Any, body: Any, condition: Any) -> Any:
        allowed, holding = _satisfying(letter, condition), _satisfying(letter, body)
        if allowed is None or holding is None:
            return None
        return _truth(allowed.is_subset(holding) if letter.is_Matrix else (allowed - holding).is_empty)


class Exists(Proposition):
    """`Exists(x, p, condition)`: some x meets both."""

    op = "exists"

    def evaluate(self, letter: Any, body: Any, condition: Any) -> Any:
        found = _satisfying(letter, body, condition)
        if isinstance(found, Flat):
            return sympy.true
        return None if found is None or found.is_empty is None else sympy.S(not found.is_empty)


class ExistsUnique(Proposition):
    op = "unique"

    def evaluate(self, letter: Any, body: Any, condition: Any) -> Any:
        found = _satisfying(letter, body, condition)
        if isinstance(found, sympy.FiniteSet):
            return sympy.S(len(found) == 1)
        return sympy.false if isinstance(found, Flat | sympy.Interval) or found == sympy.EmptySet else None


class Subset(Proposition):
    op = "subset"

    def evaluate(self, part: Any, whole: Any) -> Any:
        return None if sympy.Tuple(part, whole).has(Operation) else _truth(part.is_subset(whole))


class About(Number):
    """`About(value, allowance)`: a printed decimal, which stands for any number within the allowance."""

    op = "about"


class Truncated(About):
    """A decimal that ends in dots. Its digits are the lower end of its range."""

    data = "dots"


class RoundsTo(Proposition):
    """`RoundsTo(exact, printed)`: some numbers that the decimals stand for make the two equal."""

    op = "rounds"

    def evaluate(self, exact: Any, printed: Any) -> Any:
        pairs = zip(explicit(exact), explicit(printed)) if exact.is_Matrix else [(exact, printed)]
        return sympy.true if all(_lies_between_ends(*pair) for pair in pairs) else None


def _lies_between_ends(exact: Any, printed: Any) -> bool:
    decimals = list(printed.atoms(About))
    ends = [(value - allowance, value + allowance) for value, allowance in (decimal.args for decimal in decimals)]
    gaps = [printed.xreplace(dict(zip(decimals, corner))) - exact for corner in product(*ends)]
    return any(gap.is_nonpositive for gap in gaps) and any(gap.is_nonnegative for gap in gaps)


class Follows(Proposition):
    """`Follows(X, distribution)`. As a given it declares X, independent of all else; under `ForEach`, each entry."""

    op = "follows"

    def doit(self, **hints: Any) -> Any:
        return self


class Moments(Operation):
    """`Moments(mean, variance)`: any distribution that has them."""

    op, data = "law", "moments"


class AtOnePoint(Proposition):
    """A given such as `Eq(f(a), 2*a)` that speaks of the point a alone, and does not define f."""

    def evaluate(self, equation: Any) -> Any:
        return equation


class EarlierResult(Proposition):
    """`EarlierResult(statement, *givens)`: the statement holds for all values of its letters that meet these givens."""

    @property
    def free_symbols(self) -> set[Any]:
        return set()

    def _eval_subs(self, old: Any, new: Any) -> Any:
        return self

    def doit(self, **hints: Any) -> Any:
        return self
