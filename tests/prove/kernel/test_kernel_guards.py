"""Conditions of the kernel that no claim on a page isolates, tested on its functions."""

from dataclasses import replace

import pytest
from support import statements

from stepcheck.checks.core.statement import Context
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.defined import is_defined
from stepcheck.checks.prove.kernel.factors import primes
from stepcheck.checks.prove.kernel.goal import Goal, Work
from stepcheck.checks.prove.kernel.lemma import Lemma, apply
from stepcheck.checks.prove.kernel.rules import NoProof, by_operation
from stepcheck.checks.prove.kernel.terms import Term, each, matrices, operation, reals, summation, wholes
from stepcheck.checks.prove.table import TABLE
from stepcheck.checks.tree import ZERO

x, y = reals("x y")
k, n = wholes("k n")
[A] = matrices("A", n, n)
SQUARE = Lemma(name="the example", area="order", letters=(x,), conclusion=x**2 < x**2 + 1)


def assuming(*hypotheses):
    return start(Context(variables=(x.node, y.node, n.node, A.node))).assuming(*(p.node for p in (n >= 1, *hypotheses)))


def test_a_range_needs_whole_limits():
    assert is_defined(assuming(), each(k, k > 0, 1, n).node)
    assert not is_defined(assuming(), each(k, k > 0, 1, x).node)


def test_an_inverse_needs_a_regular_matrix():
    inverse = operation("inverse", A).node
    assert is_defined(assuming(operation("det", A) > 0), inverse)
    assert not is_defined(assuming(), inverse)


def test_a_law_or_a_rounding_is_no_term():
    assert not is_defined(assuming(), operation("follows", x, operation("law", 0, 1, data="normal")).node)
    assert not is_defined(assuming(), operation("rounds", x, 1).node)


def test_a_method_may_nest_only_so_deep():
    goal = assuming()
    with goal.nested("method", 1), pytest.raises(NoProof), goal.nested("method", 1):
        pass


def test_a_plain_side_condition_is_proved():
    goal = assuming(x > 1)
    goal.require_plainly((x > 0).node)
    with pytest.raises(NoProof):
        goal.require_plainly((x > 2).node)


def test_a_plainly_false_comparison_is_not_searched_for():
    tried = []
    methods = by_operation((lambda goal, p: tried.append(p), "lt"))
    goal = Goal(Context(variables=(x.node,)), Work(replace(TABLE, thorough_methods=methods)))
    assert not goal.holds((x**2 < 0).node)
    assert not goal.holds((x < 0).node)
    assert tried == [(x < 0).node]


def test_a_random_limit_is_not_written_into_an_average():
    [statement] = statements([r"X \sim \mathcal{N}(0, 1)"], "X = 0")
    X = Term(statement.proposition.args[0])
    mean = operation("expect", k * X)
    always_zero = by_operation((lambda goal, node: ZERO, "sum"))
    goal = Goal(statement.context, Work(replace(TABLE, rules=always_zero)))
    assert goal.lower(summation(k, mean, 1, 2).node) == ZERO
    with pytest.raises(NoProof):
        goal.lower(summation(k, mean, 1, X).node)


def test_only_an_equation_rewrites_a_term():
    with pytest.raises(NoProof):
        apply(assuming(), SQUARE, to=(y**2).node)


def test_each_letter_of_a_lemma_needs_a_value_of_its_shape():
    assert apply(assuming(), SQUARE, {"x": y.node}) == (y**2 < y**2 + 1).node
    with pytest.raises(NoProof):
        apply(assuming(), SQUARE, {})
    with pytest.raises(NoProof):
        apply(assuming(), SQUARE, {"x": A.node})


def test_zero_is_not_handed_to_flint_to_factor():
    with pytest.raises(ValueError):
        primes(0)
