"""Which typed decimals may be rounded, and what a chain of them claims."""

import pytest

from stepcheck.checks.read import read_statements
from stepcheck.checks.read.syntax.nodes import Unreadable
from stepcheck.checks.run.hints import hints
from stepcheck.checks.verdict import judge

GIVEN = [
    "a = 0.5",
    "b = 0.2",
    "z = 1.957",
    "p = 0.0496",
    "P = 1000",
    "r = 0.05",
    r"m = 500\,\mathrm{g}",
    r"g = 9.81\,\mathrm{m/s^2}",
    r"x \in \mathbb{R}",
    r"i = 1, \dots, 3",
    r"y_i \in \mathbb{R}",
    "y = (5.1, 5.3, 5.0)",
    r"Z \sim \mathcal{N}(0, 1)",
]

TRUE = r"""
1/3 = 0.3
1/3 = 0.33 = 33\%
1/3 \approx 0.33 = \frac{33}{100}
\frac{1000}{3} \cdot 2 \approx 333 \cdot 2 = 666
m/3 = 0.167\,\mathrm{kg} = 167\,\mathrm{g}
1/3 = 0.33 = 2/6
1/3 = 33\%
\sqrt2 \cdot 3 = 1.41 \cdot 3 = 4.23
\sqrt2 \cdot 3 = 1.41 \cdot 3 = 4.24
\sqrt2 \cdot 3 = 1.41 \cdot 3 = 4.23 \approx 4.2
\sqrt2 \cdot 100 = 1.41 \cdot 100 = 141
\frac17 \cdot 2 = 0.14 \cdot 2 = 0.28
\frac17 + \frac17 = 0.14 + 0.14
\frac{1085/6}{625/36} = \frac{180.83}{17.36} = 10.42
10.42 = \frac{180.83}{17.36} = \frac{1085/6}{625/36}
2\pi \cdot 3 = 6.28 \cdot 3 = 18.84
\sqrt{8} = 2 \cdot 1.414 = 2.828
\sqrt2 \cdot 3 + \frac17 = 1.41 \cdot 3 + 0.143 = 4.23 + 0.143 = 4.37
P (1 + r)^{10} = 1000 \times 1.05^{10} = 1000 \times 1.629 = 1629
P (1 + r)^{10} = 1000 \times 1.05^{10} = 1628.89
ab = 0.5 \times 0.2 = 0.10
0.9 + 0.1 = 0.5 + 0.5
\frac{\frac13 \sum_i y_i - 5}{\sqrt{0.07/3}} = \frac{5.133 - 5}{0.1528} = 0.87
\sum_i 1/y_i = 0.196 + 0.189 + 0.2 = 0.585
\frac{e^{-9}}{7} = \frac{1.23 \times 10^{-4}}{7} = 1.76 \times 10^{-5}
10 \sin(\arctan(3/4)) = 10 \sin 36.9^\circ = 6.00
\Pr(Z < 5/3) = \Pr(Z < 1.67) = 0.9525
\Pr(Z < 5/3) = \Phi(1.67) = 0.9522
\Pr(-1 < Z < 2) = 0.9772 - 0.1587 = 0.8185
\Pr(-1 < Z < 1) = 2 \cdot 0.84 - 1 = 68\%
\int_0^1 e^x \, dx = 2.718 - 1 = 1.718
\int_0^1 x \, dx = 0.25 \cdot 2
mg/3 = 0.167\,\mathrm{kg} \cdot 9.81\,\mathrm{m/s^2} = 1.64\,\mathrm{N}
mg = 0.5 \cdot 9.81 = 4.9\,\mathrm{N}
12345 \approx 12000
\pi \approx 22/7
12000 \approx 12345
2^{10} \approx 1000
12345 = 1.2 \times 10^4
149 \approx 1 \times 10^2
\sqrt{1.02} \approx 1 + 0.01
\pi = 3.1415\ldots
-2/3 = -0.666\ldots
0.999\ldots = 1
\sqrt2 \cdot 3 = 1.414\ldots \times 3 = 4.24
\pi = 3.14\ldots > 3.141
z = 2.0 > 1.95
1.95 < 2.0 = z
(1/3, 2/3) = (0.33, 0.67)
3 \cdot (1/7, 2/7) = 3 \cdot (0.143, 0.286) = (0.429, 0.858)
3x = 1 \implies x = 0.33
3x = 1 \implies x = \frac13 \approx 0.333
x^2 = 2 \implies x = \pm 1.41
2x = 1 \implies x = 0.5
"""
FALSE = r"""
1/3 = 0.4
1/3 = 34\%
ab = 0.4 \times 0.3
0.9 + 0.1 = 0.5 + 0.4
\sqrt2 \cdot 3 = 1.41 \cdot 3 = 4.25
\sqrt2 \cdot 3 = 1.42 \cdot 3
\sqrt{8} = 2 \cdot 1.424
z = 2.0 > 1.96
1.96 < 2.0 = z
z \approx 2 \ge 2
0.049 = 0.05 \ge 0.05
z = 2.0 \in [1.96, 3]
12345 \approx 13000
12345 = 12000
12345 = 1.3 \times 10^4
\pi = 3.1417\ldots
\Pr(Z < 5/3) = \Pr(Z < 1.66)
\Pr(-1 < Z < 2) = 0.9772 - 0.1687
\Pr(Z < 5/3) = \Pr(Z < 1.67) = 0.9530
(1/3, 2/3) = (0.33, 0.66)
3x = 1 \implies x = 0.34
x^2 = 2 \implies x = 1.41
0.46 < x < 0.54 \implies x = 0.5
3x < 1 \implies x < 0.33
"""
REFUSED = r"""
P (1 + r)^{10} = 1000 \times 1.1^{10} = 1628.89
P (1 + r)^{10} = 1000 \times 1.1^{10} = 2593.74
\frac17 \cdot 100 = 0.14 \cdot 100 = 14.29
1.25 \cdot 2.35 = 1.26 \cdot 2.34
\sqrt2 + 0.250 = 1.41 + 0.251
ab = 0.4 \times 0.3 = 0.10
0.1449 = 0.145 = 0.15
p = 0.05 < 0.05
\pi = 3.14 = \frac{157}{50}
0.96 = 1.0 = 1
1/3 = 0.3 = 0.300
1/3 \approx 1/4
149 \approx 100
9.81 \cdot 70 = 687
2/3 = 0.667\ldots
1.02^{10} \approx 1 + 10 \cdot 0.02
mg = 500 \cdot 9.81 = 4.9\,\mathrm{N}
mg = 4905
"""


def verdicts(claim):
    return {judge(statement).verdict for statement in read_statements(claim, GIVEN)}


@pytest.mark.parametrize("claim", TRUE.strip().splitlines())
def test_honest_rounding_is_proved(claim):
    assert verdicts(claim) == {"proved"}


@pytest.mark.parametrize("claim", FALSE.strip().splitlines())
def test_a_wrong_number_is_refuted(claim):
    assert "refuted" in verdicts(claim)


@pytest.mark.parametrize("claim", REFUSED.strip().splitlines())
def test_what_readers_would_dispute_is_refused_with_a_mend(claim):
    with pytest.raises(Unreadable) as refusal:
        read_statements(claim, GIVEN)
    assert refusal.value.code in ("ambiguous", "units", "unsupported")
    assert refusal.value.hint


@pytest.mark.parametrize(
    "claim, sides",
    [
        ("z = 2.0 \\ge 1.96", {"1.957", "1.96"}),
        (r"\pi = 3.1417\ldots", {"3.14159", "3.1417"}),
        (r"\Pr(Z < 5/3) = \Pr(Z < 1.66)", {"0.95221", "0.951543"}),
    ],
)
def test_a_failure_shows_both_sides(claim, sides):
    shown = judge(read_statements(claim, GIVEN)[-1]).witness.sides
    assert {str(side).lstrip("≈ ").rstrip("…0") for side in shown} == sides


def test_the_hint_gives_the_rounded_value():
    statement = read_statements(r"\sqrt2 \cdot 3 = 1.41 \cdot 3 = 4.25", GIVEN)[-1]
    assert hints(statement, judge(statement)) == ("The exact value rounds to $4.24$.",)
