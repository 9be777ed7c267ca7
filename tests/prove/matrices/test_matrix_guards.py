"""Side conditions that no page reaches, since the reader refuses first or another method answers: tested on trees."""

import pytest

from stepcheck.checks.core.sorts import Sort
from stepcheck.checks.core.statement import Context, Given
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.normal_form import Poly
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.kernel.terms import Term, families, matrices, operation, reals, summation, wholes
from stepcheck.checks.prove.matrices.equations import by_certificate
from stepcheck.checks.prove.matrices.normal_form.inverses import inverse
from stepcheck.checks.prove.matrices.normal_form.translate import entry_of, matrix_of, ring_of
from stepcheck.checks.prove.matrices.optima import _matrix_of_form, quadratic_value
from stepcheck.checks.prove.matrices.spectral import diagonalise
from stepcheck.checks.prove.matrices.trees import identity_matrix
from stepcheck.checks.tree import TRUE, Symbol, var

i, k, n, p = wholes("i k n p")
[t] = reals("t")
u, x = families("u x", n)
A, B = matrices("A B", n, n)
z = Term(var(Symbol("z", sort=Sort.WHOLE), u.node.shape))


def goal_given(*conditions):
    variables = tuple(letter.node for letter in (k, n, p, t, u, A, B))
    givens = tuple(Given(condition.node, "") for condition in (n >= 1, p >= 1, *conditions))
    return start(Context(variables=variables, givens=givens))


def test_an_index_must_be_whole():
    ring = ring_of(goal_given(k >= 1, k <= n, t >= 1, t <= n))
    assert entry_of(ring, (A @ u).node, k.node)
    with pytest.raises(NoProof):
        entry_of(ring, (A @ u).node, t.node)


def test_an_entry_of_a_matrix_needs_two_indices():
    ring = ring_of(goal_given())
    assert entry_of(ring, (A @ B).node, n.node, n.node)
    with pytest.raises(NoProof):
        entry_of(ring, (A @ B).node, n.node)


def test_a_sum_of_vectors_must_end_at_a_whole_number():
    ring = ring_of(goal_given(k >= 1, t >= 1))
    assert matrix_of(ring, summation(i, u, 1, k).node).terms
    with pytest.raises(NoProof):
        matrix_of(ring, summation(i, u, 1, t).node)


def test_a_rule_that_gives_a_scalar_for_a_matrix_is_not_followed(monkeypatch):
    goal = goal_given()
    monkeypatch.setattr(goal, "lower", lambda node: Poly.number(0))
    with pytest.raises(NoProof):
        matrix_of(ring_of(goal), operation("expect", u).node)


def test_the_zero_matrix_gets_no_inverse():
    ring = ring_of(goal_given())
    with pytest.raises(NoProof):
        inverse(ring, matrix_of(ring, (A - A).node))


def test_a_scalar_is_definite_when_it_is_positive():
    goal = goal_given(t >= 0)
    assert by_certificate(goal, operation("psd", t).node)
    assert not by_certificate(goal, operation("pd", t).node)


def least_distance(vector):
    return operation("min", vector, (vector - u).T @ (vector - u), Term(TRUE)).node


def test_a_minimum_over_whole_vectors_is_not_taken_at_the_stationary_point():
    goal = goal_given()
    assert goal.poly(quadratic_value(goal, least_distance(x))) == 0
    with pytest.raises(NoProof):
        quadratic_value(goal, least_distance(z))


def test_the_coordinates_of_a_whole_vector_in_an_eigenbasis_are_not_whole():
    _, eigenbasis = diagonalise(goal_given(), A.node, None, (z.T @ A @ z >= 0).node)
    whole_letters = {symbol for symbol in eigenbasis.values[z.node.symbol].free if symbol.is_whole}
    assert whole_letters == {n.node.symbol}


@pytest.mark.parametrize(
    "proposition",
    [
        pytest.param(operation("psd", A @ B @ A), id="the basis does not cancel"),
        pytest.param(operation("psd", operation("trace", A) * Term(identity_matrix(p.node))), id="another size"),
    ],
)
def test_what_has_no_form_in_the_eigenvalues_is_not_restated(proposition):
    claim = operation("psd", A @ A).node
    inner, eigenbasis = diagonalise(goal_given(), A.node, None, claim)
    assert eigenbasis.restate(inner, claim).op == "each"
    with pytest.raises(NoProof):
        eigenbasis.restate(inner, proposition.node)


def test_a_quadratic_form_is_in_a_vector_and_not_in_a_matrix():
    assert _matrix_of_form(goal_given(), x.node, (x.T @ x).node).shape == (n.node, n.node)
    with pytest.raises(NoProof, match="not a vector"):
        _matrix_of_form(goal_given(), A.node, operation("trace", A.T @ A).node)
