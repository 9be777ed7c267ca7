"""What `\\val` and `\\plug` print, and how typed numbers are judged."""

import pytest
from support import statements

from stepcheck.checks.read import read_pages
from stepcheck.checks.run.values import ValueFault, printed
from stepcheck.checks.source.pages.elements import parse_page
from stepcheck.checks.verdict import judge

DATA = r"""::: given
$N \in \mathbb{N}$, $i = 1, \dots, N$, $y_i, k_i \in \mathbb{R}$, $y = (1.5, -2)\,\mathrm{cm}$, $k = (1, 2)$
:::

"""


def shown(formula):
    (printing,) = read_pages([parse_page("a.md", f"{DATA}${formula}$")[0]]).printings
    return printed(printing.quantity)[0]


@pytest.mark.parametrize(
    "formula, expected",
    [
        (r"\val{k_1/4}", r"\frac{1}{4}"),
        (r"\val{y_1/4}", r"0.375\,\mathrm{cm}"),
        (r"\val{y_1 + 1\,\mathrm{m}}", r"101.5\,\mathrm{cm}"),
        (r"\val{y_1/(1\,\mathrm{m})}", "0.015"),
        (r"\val{k}", r"\left(1, 2\right)"),
        (r"\val{\sqrt{8}}", r"2 \sqrt{2}"),
        (r"\val[2]{27/40}", "0.68"),
        (r"\val[2]{-1/1000}", "0.00"),
        (r"\val[2sf]{0.0996}", "0.10"),
        (r"\val[2sf]{1234}", "1200"),
        (r"\val[3sf]{e^{-20}}", r"2.06 \times 10^{-9}"),
        (r"\val{151/30 \pm 1/\sqrt{525}}", r"5.033 \pm 0.044"),
        (r"\plug{\sum_i k_i^2}", "1^{2} + 2^{2}"),
        (r"\plug{k_1 k_2}", r"1 \cdot 2"),
    ],
)
def test_printing(formula, expected):
    assert shown(formula) == expected


@pytest.mark.parametrize("formula", [r"\val{1/(k_1 - 1)}", r"\val{9^{9^{9^9}}}", r"\val{1000000!}"])
def test_a_value_that_cannot_be_computed_is_not_printed(formula):
    with pytest.raises(ValueFault):
        shown(formula)


@pytest.mark.parametrize(
    "true, false",
    [
        ("27/40 = 0.67", "27/40 = 0.66"),
        ("0.3 = 1/3 = 2/6", "0.3 = 1/3 = 1/4"),
        ("27/40 = 0.68", "27/40 = 0.680"),
        (r"0.33 \approx 1/3", r"0.34 \approx 1/3"),
        (r"50/3 \approx 17", "50/3 = 17"),
        (r"\frac{1085/6}{625/36} = \frac{180.83}{17.36}", r"\frac{1085/6}{625/36} = \frac{180.83}{17.37}"),
        (r"1.5\,\mathrm{cm} = 0.015\,\mathrm{m}", r"1.5\,\mathrm{cm} = 0.150\,\mathrm{m}"),
        (r"(3\,\mathrm{cm})/7 = 3/7 = 0.43\,\mathrm{cm}", r"(3\,\mathrm{cm})/7 = 3/7 = 0.44\,\mathrm{cm}"),
        (r"1/3 > 0.3", r"1/3 \le 0.3"),
    ],
)
def test_typed_numbers(true, false):
    assert {judge(statement).verdict for statement in statements([], true)} == {"proved"}
    assert judge(statements([], false)[-1]).verdict == "refuted"
