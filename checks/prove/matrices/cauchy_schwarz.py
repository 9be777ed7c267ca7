"""Choosing the instances of the Cauchy-Schwarz and triangle inequalities from which a comparison follows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice
from operator import itemgetter
from typing import NamedTuple

from ...tree import ONE, Node
from ..kernel.goal import Goal
from ..kernel.lemma import Lemma, apply
from ..kernel.normal_form import Atom, Poly, atom_of
from ..kernel.signs import gap, is_comparison
from . import lemmas
from .definite import definiteness, metrics
from .normal_form.factoring import congruences
from .normal_form.inverses import inverse
from .normal_form.ring import Ring
from .normal_form.translate import matrix_of, ring_of
from .normal_form.words import Matrix, identity
from .trees import concerns_matrices, has_matrices, unsealed_parts

# Each instance is a quadratic constraint for the solver.
MOST_INSTANCES = 12
MOST_TRIANGLES = 3


class Instance(NamedTuple):
    lemma: Lemma
    values: dict[str, Node]


class InnerProduct(NamedTuple):
    """The trace of a^T K b, where K is the `metric`."""

    a: Matrix
    metric: Matrix
    b: Matrix


def by_cauchy_schwarz(goal: Goal, claim: Node) -> bool:
    """Try each instance alone, and then all together."""
    if not concerns_matrices(goal, claim):
        return False
    instances = [*_triangles(claim), *_cauchy_schwarz_instances(ring_of(goal), claim)][:MOST_INSTANCES]
    groups = [[instance] for instance in instances]
    if len(instances) > 1:
        groups.append(instances)
    return any(goal.attempt(_follows_from, goal, claim, group) for group in groups)


def _follows_from(goal: Goal, claim: Node, instances: list[Instance]) -> bool:
    conclusions = [goal.attempt(apply, goal, lemma, values) for lemma, values in instances]
    return goal.assuming(*filter(None, conclusions)).plainly(claim)


def _pairs_of_norms(claim: Node) -> Iterator[tuple[Node, Node]]:
    """Pairs of vectors or matrices of one shape whose norms the claim mentions."""
    norms = (part for part in unsealed_parts(claim) if part.op == "norm")
    measured = dict.fromkeys(arg for norm in norms for arg in norm.args if arg.shape)
    return ((u, v) for u, v in combinations(measured, 2) if u.shape == v.shape)


def _triangles(claim: Node) -> Iterator[Instance]:
    """The shortest terms come first, since they are the likeliest to be the two sides that the author means."""
    pairs = islice(_pairs_of_norms(claim), MOST_TRIANGLES)
    for u, v in sorted(pairs, key=lambda pair: sum(node.size for node in pair)):
        for lemma in lemmas.TRIANGLE_INEQUALITIES:
            yield Instance(lemma, {"X": u, "Y": v})


def _cauchy_schwarz_instances(ring: Ring, claim: Node) -> list[Instance]:
    """The instances that say something new. One with a length that is not yet in sight comes last; with two, never."""
    in_sight = _traces_in_sight(ring, claim)

    def is_out_of_sight(length: Poly) -> bool:
        return any(atom in ring.alphabet.traces and atom not in in_sight for atom in length.atoms)

    candidates = []
    for product in _inner_products(ring, claim, in_sight):
        a, metric, b = product
        square = ring.trace(a.T @ metric @ b) ** 2
        of_a = ring.trace(a.T @ metric @ a)
        of_b = ring.trace(b.T @ metric @ b)
        unseen = [length for length in (of_a, of_b) if is_out_of_sight(length)]
        if len(unseen) < 2 and square != of_a * of_b:
            candidates.append((len(unseen), (square, of_a * of_b), product))
    distinct: dict[tuple[Poly, Poly], InnerProduct] = {}
    for _, sides, product in sorted(candidates, key=itemgetter(0)):
        distinct.setdefault(sides, product)
    return [_instance(ring, product) for product in distinct.values()]


def _instance(ring: Ring, product: InnerProduct) -> Instance:
    a, metric, b = map(ring.alphabet.node, product)
    if product.b.columns == ONE:
        plain, weighted = lemmas.CAUCHY_SCHWARZ, lemmas.WEIGHTED_CAUCHY_SCHWARZ
        values = {"x": a, "y": b}
    else:
        plain, weighted = lemmas.CAUCHY_SCHWARZ_FOR_TRACES, lemmas.WEIGHTED_CAUCHY_SCHWARZ_FOR_TRACES
        values = {"X": a, "Y": b}
    if product.metric.is_identity:
        return Instance(plain, values)
    return Instance(weighted, {**values, "K": metric})


def _traces_in_sight(ring: Ring, claim: Node) -> list[Atom]:
    """The traces and inner products in the claim, and in the comparisons that share a variable with it."""
    goal = ring.goal
    values = [gap(goal, claim)]
    for hypothesis in goal.hypotheses:
        is_related = is_comparison(hypothesis) and has_matrices(hypothesis) and hypothesis.free & claim.free
        if is_related and (value := goal.attempt(gap, goal, hypothesis)):
            values.append(value)
    atoms = dict.fromkeys(atom_of(part) for value in values for part in value.node.walk())
    return [atom for atom in atoms if atom in ring.alphabet.traces]


def _inner_products(ring: Ring, claim: Node, atoms: list[Atom]) -> Iterator[InnerProduct]:
    """The inner products of the vectors whose norms occur, and the ways to read each atom as one."""
    for u, v in _pairs_of_norms(claim):
        a, b = matrix_of(ring, u), matrix_of(ring, v)
        yield InnerProduct(a, identity(a.rows), b)
    for atom in atoms:
        yield from _readings(ring, *ring.alphabet.traces[atom])


def _readings(ring: Ring, word: str, is_scalar: bool) -> Iterator[InnerProduct]:
    """The word cut in two, perhaps around a semidefinite letter; and for a form x^T K x, also x^T x."""
    alphabet = ring.alphabet
    if is_scalar:
        for _, side in islice(congruences(ring, alphabet.matrix(word)), 2):
            yield from _in_each_metric(ring, side, side)
    first_cut = 1 if is_scalar else 0
    for cut in range(first_cut, len(word)):
        a = alphabet.matrix(word[:cut], alphabet.rows(word)).T
        yield from _in_each_metric(ring, a, alphabet.matrix(word[cut:]))
        middle, rest = alphabet.matrix(word[cut]), word[cut + 1 :]
        if rest and definiteness(ring, middle, depth=0):
            yield InnerProduct(a, middle, alphabet.matrix(rest))


def _in_each_metric(ring: Ring, a: Matrix, b: Matrix) -> Iterator[InnerProduct]:
    """a^T b is a^T K (K^-1 b)."""
    for metric in metrics(ring, b.rows):
        yield InnerProduct(a, metric, ring.times(inverse(ring, metric), b))
