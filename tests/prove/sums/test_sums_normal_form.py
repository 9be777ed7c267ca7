"""The normal form of a sum divides by nothing that may be zero, and is spelled in one way."""

import pytest
from support import statements

from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.sums.normal_form.closed_forms import powers
from stepcheck.checks.prove.sums.normal_form.partial_fractions import long_division, two_denominators
from stepcheck.checks.prove.sums.normal_form.trigonometric import sines_and_cosines
from stepcheck.checks.prove.sums.ranges import Piece, opened
from stepcheck.checks.prove.sums.relevant_sums import visible

GIVEN = [
    r"n, m \in \mathbb{N}",
    r"m \le n",
    r"h \in \mathbb{Z}",
    r"i = 1, \dots, n",
    "x_i > 0",
    "a > 0",
    "b > 0",
    r"c \ge 0",
]


def _read(term, *more):
    [statement] = statements([*GIVEN, *more], f"{term} = 0")
    node, _ = statement.proposition.args
    return start(statement.context), node


def _normal_form(term):
    goal, node = _read(term)
    return goal, goal.poly(node)


def _piece(term, *more):
    """The sum as one piece, whose rewritten parts are not examined further."""
    goal, node = _read(term, *more)
    span, body = opened(goal, node)
    [monomial] = span.inner.poly(body).terms
    return Piece(span, monomial, goal.atom)


@pytest.mark.parametrize(
    "step, term, needs",
    [
        (powers, r"\sum_{k=0}^n a^k", r"a \neq 1"),
        (long_division, r"\sum_i \frac{x_i}{c x_i + 1}", "c > 0"),
        (two_denominators, r"\sum_i \frac{1}{(x_i + a)(x_i + b)}", r"a \neq b"),
        (sines_and_cosines, r"\sum_{k=1}^n \cos(k a)", r"\sin(a/2) \neq 0"),
    ],
)
def test_a_step_that_divides_waits_for_its_condition(step, term, needs):
    assert step(_piece(term)) is None
    assert step(_piece(term, needs)) is not None


def test_a_range_is_split_where_its_terms_change_their_formula():
    _, form = _normal_form(r"\sum_{j=1}^n |j - m|")
    assert not any(visible(form.node, "sum"))


def test_an_index_of_unknown_sign_is_shifted_and_not_reversed():
    goal, _ = _normal_form(r"\sum_{k=1}^n \arctan(k + h)")
    sentences = " ".join(note.sentence for note in goal.work.notes)
    assert "shifted" in sentences and "backwards" not in sentences
