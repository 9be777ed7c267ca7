"""A quick search for a solution of a query. Nine queries in ten have one, and then the solver need not be called.

Formulas are evaluated in floating point at fixed points. This can only make the prover give up, never succeed.
"""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any
from zlib import crc32

import numpy as np

from ...elementary import ELEMENTARY
from ...tree import PI
from ..algebra.integers import is_whole_atom
from ..kernel.normal_form import Atom, Poly
from .function_facts import arguments
from .solver import QUANTIFIERS, Constraint

Array = Any
POINTS = 512
# A value this small beside its terms may be a rounded zero, so its point is passed over.
NOISE = 1e-9
# Short binary fractions, so that polynomials are exact; mostly positive, as most hypotheses want them.
_REALS = np.array([1, 2, 3, 4, 5, 6, 7, 1, 3, 5, 8, 9, 12, 16, 21, 28, 44, 90, 0, -1, -3, -8, -13, -36]) / 8
_WHOLES = np.array([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 9, 14, 0, -1, -2], dtype=float)
_PLACES = np.arange(POINTS, dtype=np.uint64)


_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{row.name: row.floats for row in ELEMENTARY.values() if row.floats},
    "pow": np.power,
    "delta": lambda i, j: (i == j) * 1.0,
}


@lru_cache(maxsize=1 << 11)
def _of_atom(atom: Atom) -> Array:
    """Its value at each of the points."""
    inside = [_of_poly(argument)[0] for argument in arguments(atom)]
    if atom.is_compound:
        return inside[0]
    if atom.kind == "const":
        return np.full(POINTS, math.pi if atom.node == PI else math.e)
    if atom.kind in _FUNCTIONS:
        return _FUNCTIONS[atom.kind](*inside)
    # Anything else is scrambled from its name and its arguments' values, so that equal arguments give equal values.
    name = repr((atom.node.data, [arg for arg in atom.node.args if arg.shape])) if inside else atom
    state = _PLACES + np.uint64(crc32(name.encode()) * POINTS)
    for values in [*inside, np.zeros(POINTS), np.zeros(POINTS)]:
        state = (state + (np.round(values, 6) + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        state ^= state >> np.uint64(32)
    pool = _WHOLES if is_whole_atom(atom) else _REALS
    return pool[state % np.uint64(len(pool))]


@lru_cache(maxsize=1 << 11)
def _of_poly(poly: Poly) -> tuple[Array, Array]:
    """The values, and where their signs can be relied on."""
    total, size = np.zeros(POINTS), np.zeros(POINTS)
    for monomial, coefficient in poly:
        term = math.prod((_of_atom(atom) ** float(k) for atom, k in monomial), start=float(coefficient))
        total, size = total + term, size + abs(term)
    exact = all(c.denominator & (c.denominator - 1) == 0 for c in poly.terms.values()) and all(
        isinstance(k, int) and k > 0 and atom.kind in ("var", "entry") for m in poly.terms for atom, k in m
    )
    return total, (abs(total) > NOISE * size) | (exact & (size < 1e6))


def _truth(formula: Constraint) -> Array:
    if formula.op in QUANTIFIERS:
        raise ArithmeticError("points say nothing of a quantifier")
    if formula.poly is not None:
        return {">": np.greater, ">=": np.greater_equal, "=": np.equal}[formula.op](_of_poly(formula.poly)[0], 0)
    parts = list(map(_truth, formula.parts))
    if formula.op == "and":
        return reduce(np.logical_and, parts, np.True_)
    if formula.op == "or":
        return reduce(np.logical_or, parts, np.False_)
    if formula.op == "not":
        return ~parts[0]
    first, second = parts
    return first == second if formula.op == "=" else ~first | second


@lru_cache(maxsize=1 << 12)
def _met(formula: Constraint) -> int:
    """One bit for each point at which the formula is surely true."""
    try:
        with np.errstate(all="ignore"):
            sure = (_of_poly(leaf)[1] for leaf in formula.leaves())
            met = reduce(np.logical_and, sure, _truth(formula) & np.ones(POINTS, dtype=bool))
    except ArithmeticError:
        return 0
    return int.from_bytes(np.packbits(met).tobytes(), "big")


def has_evident_solution(formulas: Iterable[Constraint]) -> bool:
    """Whether some point meets all the formulas, so that they cannot be shown contradictory."""
    return reduce(int.__and__, map(_met, formulas), -1) != 0
