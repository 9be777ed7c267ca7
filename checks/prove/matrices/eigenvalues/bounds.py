"""Choosing the facts about eigenvalues from which a claim follows: Rayleigh's bounds, Weyl's, and eigenvectors."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ....tree import ONE, Node, Symbol, var
from ...kernel.build import at, eq, le, mul, sub
from ...kernel.defined import is_defined
from ...kernel.goal import Goal
from ...kernel.hypotheses import with_domain
from ...kernel.lemma import Lemma, apply
from ...kernel.signs import is_comparison
from .. import lemmas
from ..trees import identity_matrix, mentions, product, squared_length, transpose, unsealed_parts

MOST_EIGENVALUES = 4
ALLOWANCE = 20_000  # for each group of facts


def by_bounds(goal: Goal, claim: Node) -> bool:
    stated = [part for part in (claim, *goal.hypotheses) if mentions(part, "eigenvalue")]
    if not stated:
        return False
    with goal.nested("bounds on eigenvalues", 1):
        found = dict.fromkeys(part for node in stated for part in unsealed_parts(node) if part.op == "eigenvalue")
        eigenvalues = [part for part in found if is_defined(goal, part)][:MOST_EIGENVALUES]
        if not eigenvalues:
            return False
        if is_comparison(claim) and goal.attempt(_by_comparing, goal, claim, eigenvalues):
            return True
        return any(goal.attempt(way, goal, claim, eigenvalues) for way in (_by_rayleigh, _by_eigenvectors))


def at_the_ends(goal: Goal, hypothesis: Node) -> Iterator[Node]:
    """What is said of each eigenvalue, said of the first and of the last."""
    _, _, low, high = hypothesis.args
    if mentions(hypothesis, "eigenvalue") and goal.plainly(le(low, high)):
        for end in (low, high):
            yield from with_domain(*at(hypothesis, end))


def _instances(goal: Goal, lemma: Lemma, choices: list[dict[str, Node]]) -> list[Node]:
    return [found for values in choices if (found := goal.attempt(lambda v: apply(goal, lemma, v, quick=True), values))]


def _by_comparing(goal: Goal, claim: Node, eigenvalues: list[Node]) -> bool:
    """Two eigenvalues of one matrix are in order, and those of two matrices obey Weyl's inequalities."""
    orders, shifts = [], []
    for (a, i), (b, j) in combinations((eigenvalue.args for eigenvalue in eigenvalues), 2):
        if a == b:
            orders += [{"A": a, "i": i, "j": j}, {"A": a, "i": j, "j": i}]
        elif a.shape == b.shape and i == j:
            shifts.append({"A": a, "B": b, "i": i})
    squares = dict.fromkeys(square for square, _ in (eigenvalue.args for eigenvalue in eigenvalues))
    traced = [part.args[0] for part in unsealed_parts(claim) if part.op == "trace"]
    weights = [{"A": a, "K": k} for a in squares for k in traced if k.shape == a.shape]
    for lemma, choices in (
        (lemmas.ORDER_OF_EIGENVALUES, orders),
        (lemmas.WEYL, shifts),
        (lemmas.TRACE_BETWEEN_EIGENVALUES, [{"A": square} for square in traced]),
        (lemmas.TRACE_OF_A_PRODUCT, weights),
    ):
        if goal.attempt(_follows_plainly, goal, claim, lemma, choices):
            return True
    return False


def _follows_plainly(goal: Goal, claim: Node, lemma: Lemma, choices: list[dict[str, Node]]) -> bool:
    return bool(choices) and goal.assuming(*_instances(goal, lemma, choices)).plainly(claim)


def _with_rayleigh(goal: Goal, eigenvalues: list[Node]) -> Goal:
    squares = dict.fromkeys(square for square, _ in (eigenvalue.args for eigenvalue in eigenvalues))
    return goal.assuming(*_instances(goal, lemmas.RAYLEIGH, [{"A": square} for square in squares]))


def _by_rayleigh(goal: Goal, claim: Node, eigenvalues: list[Node]) -> bool:
    inner = _with_rayleigh(goal, eigenvalues)
    if any(mentions(claim, op) for op in ("det", "rank", "max", "min", "exists")):
        choices = [dict(zip("Ai", eigenvalue.args)) for eigenvalue in eigenvalues]
        inner = inner.assuming(*_instances(goal, lemmas.CHARACTERISTIC_EQUATION, choices))
    if claim.op in ("lt", "le") and mentions(claim, "det"):
        inner = inner.assuming(*_bounds_on_determinants(inner, eigenvalues))
    return inner.within(ALLOWANCE, inner.holds, claim)


def _bounds_on_determinants(goal: Goal, eigenvalues: list[Node]) -> Iterator[Node]:
    """A semidefinite matrix lies between two multiples of the identity, and so does its determinant."""
    for eigenvalue in eigenvalues:
        square, index = eigenvalue.args
        multiple = mul(eigenvalue, identity_matrix(square.shape[0]))
        small, large = (square, multiple) if index == ONE else (multiple, square)
        if bound := goal.attempt(apply, goal, lemmas.MONOTONE_DETERMINANT, {"A": small, "B": sub(large, small)}):
            yield bound


def _by_eigenvectors(goal: Goal, claim: Node, eigenvalues: list[Node]) -> bool:
    """Each eigenvalue is u^T A u for a unit vector u, to which the bounds on other matrices then apply."""
    if not is_comparison(claim) or any(goal.is_random(eigenvalue) for eigenvalue in eigenvalues):
        return False
    bounded = _with_rayleigh(goal, eigenvalues)
    for eigenvalue in eigenvalues:
        square, _ = eigenvalue.args
        u = bounded.fresh(var(Symbol("u"), (square.shape[0], ONE)), claim)
        inner = bounded.assuming(eq(squared_length(u), 1), eq(product(transpose(u), square, u), eigenvalue))
        if inner.plainly(claim):
            goal.note("matrices", "Take a unit eigenvector {} for {}.", u, eigenvalue)
            return True
    return False
