"""Vector operators, functions without arguments and sequences: what they mean, and what is refused."""

import pytest

from stepcheck.checks.read import Unreadable, read_statements
from stepcheck.checks.verdict import judge

SPACE, N = r"x, y, z \in \mathbb{R}", r"n \in \mathbb{N}"
VECTORS = r"a, b, c \in \mathbb{R}^3"
FUNCTION, FIELD = r"y : \mathbb{R} \to \mathbb{R}", r"f : \mathbb{R}^3 \to \mathbb{R}"


def verdict(claim, given):
    (statement,) = read_statements(claim, given)
    return judge(statement).verdict


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ([VECTORS], r"a \times 2 = 2 \times a", r"a \times b = b \times a"),
        ([FUNCTION, r"x \in \mathbb{R}", "y' = x y"], "y'' = y + x^2 y", "y'' = x^2 y"),
        ([SPACE, "f(x, y) := x y", r"\Delta f := f(x + z, y) - f(x, y)"], r"\Delta f = z y", r"\Delta f = 0"),
        ([SPACE, r"\Delta \in \mathbb{R}", "f(x, y) := x y"], r"\Delta f = \Delta \cdot x y", r"\Delta f = 0"),
        ([SPACE, "t > 0", "u(x, y, t) := x^2 + t^2"], r"\Delta u = 2", r"\Delta u = 4"),
        ([N, r"a_n \in \mathbb{R}", "a_n = 3"], "a_n + 1 = 4", "a_n = 4"),
        ([N, "a_n > 0"], "a_{n+1} > 0", "a_{n+1} = a_n"),
    ],
)
def test_a_spelling_has_its_meaning(given, true, false):
    assert (verdict(true, given), verdict(false, given)) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("given", "claim", "code"),
    [
        ([VECTORS], r"a \times b \times c = 0", "ambiguous"),
        ([r"a, b \in \mathbb{R}^2"], r"a \times b = 0", "shape"),
        ([SPACE, VECTORS], r"\nabla \cdot a = 0", "ambiguous"),
        ([r"u(r, \theta) := r \cos\theta"], r"\Delta u(1, 0) = 0", "ambiguous"),
        ([FIELD], r"\Delta f^2 = 0", "ambiguous"),
        ([FIELD], r"\nabla \cdot f = 0", "shape"),
        ([FIELD, r"a \in \mathbb{R}"], r"\frac{\partial f}{\partial a} = 0", "ambiguous"),
        ([FIELD, r"F : \mathbb{R}^3 \to \mathbb{R}^3"], "f (F) = 0", "ambiguous"),
        ([FUNCTION], r"\Delta y = 0", "undeclared"),
        ([N, r"a_n \in \mathbb{R}", "a_{n+1} = 2 a_n"], "a_n = 2^{n-1} a_1", "ambiguous"),
        ([r"a : \mathbb{N} \to \mathbb{R}"], "a_{1/2} = 0", "not-whole"),
    ],
)
def test_an_unclear_spelling_is_refused(given, claim, code):
    with pytest.raises(Unreadable) as refusal:
        read_statements(claim, given)
    assert refusal.value.code == code
