"""Conditions of the algebraic rules that no claim on a page isolates, tested on the rules themselves."""

from fractions import Fraction

import pytest

from stepcheck.checks.core.statement import Context
from stepcheck.checks.elementary import ELEMENTARY, Elementary, x
from stepcheck.checks.prove.algebra import arithmetic, concrete, equations, functions, gamma, powers
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.kernel.terms import Term, each, equal, function, matrices, operation, summation, wholes
from stepcheck.checks.tree import ONE, TWO, Node, num

k, n = wholes("k n")
f = function("f")
[FAMILY] = matrices("y", Term(TWO), Term(ONE))
COLUMN = Term(Node("matrix", (num(5), num(7)), shape=(TWO, ONE)))


def assuming(*hypotheses):
    return start(Context(variables=(x.node, k.node, n.node))).assuming(*(p.node for p in hypotheses))


@pytest.fixture
def with_row(monkeypatch):
    return lambda **entries: monkeypatch.setitem(ELEMENTARY, "f", Elementary(name="f", **entries))


def test_a_new_function_is_defined_on_its_domain_only(with_row):
    with_row(domain=(x > 0,))
    assert functions.by_row(assuming(x > 1), f(x).node).node == f(x).node
    with pytest.raises(NoProof):
        functions.by_row(assuming(x >= 0), f(x).node)


def test_a_function_without_a_domain_is_never_defined(with_row):
    with_row(definition=x)
    with pytest.raises(NoProof):
        functions.by_row(assuming(), f(x).node)


@pytest.mark.parametrize(
    "parity, at_minus_x, at_minus_one",
    [("odd", -1 * f(x), Term(num(-3))), ("even", f(x), Term(num(3))), (None, f(-1 * x), f(-1))],
)
def test_parity_and_special_values(with_row, parity, at_minus_x, at_minus_one):
    with_row(domain=(), parity=parity, values=((1, 3),))
    assert functions.by_row(assuming(), f(-x).node).node == at_minus_x.node
    assert functions.by_row(assuming(), f(-1).node).node == at_minus_one.node


def test_a_matrix_given_by_cases_is_no_scalar_atom():
    chosen = operation("cases", COLUMN, x > 0, -COLUMN, x <= 0).node
    assert arithmetic.of_cases(assuming(x > 1), chosen) == COLUMN.node
    with pytest.raises(NoProof, match="a matrix given by cases"):
        arithmetic.of_cases(assuming(), chosen)


def test_a_range_is_written_out_only_up_to_its_limit():
    three_terms = summation(k, k, 1, 3).node
    assert len(concrete.indices(assuming(), three_terms, 3)) == 3
    with pytest.raises(NoProof):
        concrete.indices(assuming(), three_terms, 2)


def test_every_index_is_tried():
    assert concrete.each_in_turn_thoroughly(assuming(), each(k, k < 4, 1, 3).node)
    assert not concrete.each_in_turn_thoroughly(assuming(), each(k, k < 3, 1, 3).node)


def test_a_matrix_has_at_least_one_row():
    [empty] = matrices("A", Term(num(0)), Term(TWO))
    with pytest.raises(NoProof):
        concrete.grid(assuming(), empty.node)


def test_an_entry_of_data_needs_a_whole_index_in_range():
    assert concrete.explicit_scalar(assuming(k >= 1, k <= 2), COLUMN[k].node)
    with pytest.raises(NoProof):
        concrete.explicit_scalar(assuming(k >= 1, k <= 3), COLUMN[k].node)
    with pytest.raises(NoProof):
        concrete.explicit_scalar(assuming(), COLUMN[Fraction(3, 2)].node)


def test_a_whole_letter_is_not_replaced_by_what_may_be_a_fraction():
    goal = assuming(equal(n, k / 2))
    assert equations.by_substitution(goal, (n * k >= 0).node)
    assert goal.work.notes[0].nodes[1] == k.node


@pytest.mark.parametrize("value", [-1, Fraction(3, 2)], ids=str)
@pytest.mark.parametrize(
    "rule, term",
    [
        (gamma.of_factorial, function("factorial")),
        (powers.of_root, lambda index: function("root")(5, index)),
        (arithmetic.of_entry, lambda index: FAMILY[index]),
    ],
    ids=["factorial", "root", "entry"],
)
def test_a_count_is_whole_and_not_negative(rule, term, value):
    assert rule(assuming(), term(2).node)
    with pytest.raises(NoProof):
        rule(assuming(), term(value).node)


def test_contradictory_hypotheses_give_no_logarithm_of_zero():
    with pytest.raises(NoProof):
        powers.of_ln(assuming(x - x > 0), function("ln")(x - x).node)


@pytest.mark.parametrize("top, hypothesis", [(Fraction(-1, 2), k <= 0), (n, n >= 0)])
def test_a_binomial_coefficient_stays_an_atom_where_no_formula_applies(top, hypothesis):
    term = function("binom")(top, k).node
    assert assuming(hypothesis).poly(term).node == term
