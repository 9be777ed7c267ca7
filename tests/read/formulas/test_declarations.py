"""What givens and definitions declare, and those that must be refused."""

import pytest

from stepcheck.checks.core.latex import latex
from stepcheck.checks.read import Unreadable, read_statements


def test_definitions_that_double_are_refused_quickly():
    doubling = ["g_{0} := 1", *(f"g_{{{k + 1}}} := g_{{{k}}} + g_{{{k}}}" for k in range(60))]
    with pytest.raises(Unreadable, match="parts"):
        read_statements("g_{60} > 0", doubling)


def test_definitions_that_nest_too_deeply_are_refused():
    with pytest.raises(Unreadable, match="levels deep"):
        read_statements("g_{600} < 2", ["g_{0} := 1", *(rf"g_{{{k + 1}}} := \sin g_{{{k}}}" for k in range(600))])


def test_a_family_can_be_declared_by_listing_it():
    (statement,) = read_statements(r"\sum_{k=1}^n z_k > 0", [r"z_1, z_2, \dots, z_n > 0"])
    assert [latex(variable) for variable in statement.context.variables] == ["n", "z"]
    assert [given.condition.op for given in statement.context.givens] == ["le", "each"]


@pytest.mark.parametrize(
    "term", [r"\frac{\partial y}{\partial x}", r"\frac{d}{dx} x y", r"\int_0^1 y\,dx", r"\max_x x y"]
)
def test_a_letter_tied_by_a_condition_is_not_held_fixed_in_silence(term):
    with pytest.raises(Unreadable, match="definition"):
        read_statements(f"{term} = 0", [r"x \in \mathbb{R}", "y = x^2"])


def test_a_name_declared_before_its_index_is_not_summed_as_a_constant():
    with pytest.raises(Unreadable, match="before its index"):
        read_statements(r"\sum_{k=1}^n z_k = n z_k", [r"n \in \mathbb{N}", r"z_k \in \mathbb{R}"])


def test_a_size_is_never_assumed_positive_in_silence():
    with pytest.raises(Unreadable, match="at least 1"):
        read_statements(r"m \ge 1", [r"m \in \mathbb{N}_0", r"v \in \mathbb{R}^m"])


def test_a_function_is_not_defined_by_its_earlier_self():
    with pytest.raises(Unreadable, match="by itself"):
        read_statements("f(2) = 2", ["f(x) := 1", "f(x) := x f(x - 1)"])
