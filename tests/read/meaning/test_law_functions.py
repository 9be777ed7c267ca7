"""Densities, order statistics and divergences, and the other meanings of their letters."""

import pytest

from stepcheck.checks.read import Unreadable, read_statements

GAMMA = [r"X \sim \operatorname{Gamma}(2, 3)", "x > 0"]
SAMPLE = [r"n \in \mathbb{N}", r"i = 1, \dots, n", r"y_i \in \mathbb{R}"]


def left_side(term, given):
    (statement,) = read_statements(f"{term} = 1", given)
    side = statement.proposition
    while side.op == "each":
        side = side.args[1]
    return side.args[0]


@pytest.mark.parametrize(
    ("term", "given", "op"),
    [
        ("f_X(x)", GAMMA, "density"),
        ("F_X(x)", GAMMA, "cumulative"),
        ("f_{2X}(x)", GAMMA, "pdf"),
        ("F_{2X}(x)", GAMMA, "prob"),
        ("p_{2K}(2)", [r"K \sim \operatorname{Poisson}(1)"], "prob"),
        ("f_Y(x)", [*GAMMA, r"Y \mid X \sim \operatorname{Exp}(X)"], "expect"),
        ("f_X(x)", [*GAMMA, "f_X(x) := x^2"], "pow"),
        ("F_X", [*GAMMA, "F_X > 0"], "var"),
        ("E|X|^3", GAMMA, "expect"),
        ("E|X|", [*GAMMA, "E > 0"], "mul"),
        ("y_{(1)}", SAMPLE, "ranked"),
        (r"D_{KL}(X \| \operatorname{Exp}(1))", GAMMA, "divergence"),
        (r"\mathrm{KL}[f_X \parallel t_3]", GAMMA, "divergence"),
        (r"D_{KL}(y || y)", SAMPLE, "cases"),
        (r"D (1 + \|y\|)", [*SAMPLE, "D > 0"], "mul"),
    ],
)
def test_each_form_is_read_as_its_operation(term, given, op):
    assert left_side(term, given).op == op


@pytest.mark.parametrize(
    ("term", "given", "message"),
    [
        ("f_Y(1)", [r"Y \sim (0, 1)"], "has a density"),
        ("f_Y(1)", [r"Y \text{ random}"], "has a density"),
        ("F_V(1)", [r"V \in \mathbb{R}^2", r"V \sim \mathcal{N}(0, I)"], "random vector"),
        ("r_{(i)}", [*SAMPLE, "r_i := y_i - 1"], "leaves one out"),
        (r"D_{KL}(X \| \operatorname{Poisson}(1))", GAMMA, "two laws of counts"),
        (r"D_{KL}(x \| x)", GAMMA, "not a law"),
        ("T", [r"T \sim t_3(1)"], "not known"),
    ],
)
def test_what_has_no_one_meaning_is_refused(term, given, message):
    with pytest.raises(Unreadable, match=message):
        left_side(term, given)
