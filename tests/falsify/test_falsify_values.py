"""Values are exact or certified, and what cannot be certified is refused."""

from fractions import Fraction

import pytest
from falsify_support import value
from flint import fmpq

from stepcheck.checks.falsify import Infinite, Undefined, Unknown, evaluate
from stepcheck.checks.tree import Symbol, make, num, var


@pytest.mark.parametrize(
    ("latex", "exact"),
    [
        (r"\sqrt{9/4} + 27^{2/3}", fmpq(21, 2)),
        (r"\binom{120}{2} - 5!", fmpq(7020)),
        (r"\det \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", fmpq(-2)),
        (r"\int_0^1 x^2 \, dx", fmpq(1, 3)),
        (r"\sum_{k=1}^{1000000000} k", fmpq(10**9 * (10**9 + 1), 2)),
        (r"\lim_{h \to 0} \frac{\tan h - \sin h}{h^3}", fmpq(1, 2)),
        (r"\min_t (t^4 - 4t)", fmpq(-3)),
        (r"\sum_{k=1}^\infty \frac1k", Infinite(1)),
    ],
)
def test_a_value_is_exact_where_it_can_be(latex, exact):
    assert value(latex) == exact


def test_values_are_written_in_for_letters():
    x = Symbol("x")
    assert evaluate(make("pow", var(x), num(2)), values={x: Fraction(2, 3)}) == fmpq(4, 9)


@pytest.mark.parametrize(
    "latex", ["1/0", r"\ln 0", r"\sqrt{-1}", "(-8)^{1/3}", r"\int_{-1}^1 \frac1x \, dx", r"\max_t \arctan t"]
)
def test_what_has_no_value_is_undefined(latex):
    with pytest.raises(Undefined):
        value(latex)


@pytest.mark.parametrize("latex", ["9^{9^{9^9}}", "9^{9^9}", "1000000!", r"\sum_{k=1}^\infty \frac{\sin k}{k}"])
def test_what_is_out_of_reach_is_refused(latex):
    with pytest.raises(Unknown):
        value(latex)
