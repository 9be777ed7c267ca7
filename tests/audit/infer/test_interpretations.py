"""What a book's notation may mean, from its text to the values of each reading."""

from fractions import Fraction

import pytest

from stepcheck.checks.audit.compare.values import value
from stepcheck.checks.audit.infer.chains import chains
from stepcheck.checks.audit.infer.interpreter import Conventions, interpretations
from stepcheck.checks.audit.infer.lexer import tokenize
from stepcheck.checks.audit.infer.passages import passages
from stepcheck.checks.source.formulas import LATEX

# A left side, and its values with each label taken as 1, the likeliest first.
READINGS = [
    ("2³ + ½", ["17/2"]),
    ("3 x 4**2", ["48"]),
    (r"2\textsuperscript{5}", ["32"]),
    (r"$2\frac12$", ["5/2", "1"]),
    ("$12/(2)(3)$", ["2", "18"]),
    (r"$1/2 \div 1/4$", ["2", "1/8"]),
    (r"$\sqrt[3]{27} + |-2|$", ["5"]),
    (r"$\sin 30^\circ$", ["1/2"]),
    (r"$\log_2 8$", ["3"]),
    (r"$50\%$", ["1/2", "50"]),
    (r"$\SI{1.5e3}{\kilo\meter\per\second}$", ["1500"]),
    (r"$\left. 20\text{,}000 \label{a} \right. + \textcolor[rgb]{1,0,0}{1}$", ["20001"]),
]


@pytest.mark.parametrize(("side", "values"), READINGS)
def test_the_readings_of_a_side(side, values):
    text = f"{side} = 0"
    (passage,) = passages(text, list(LATEX.formulas(text)))
    ((left, _),) = chains(tokenize(text, passage))
    found = [
        value(expression, [slot.number.value if slot.number else Fraction(1) for slot in expression.slots])
        for expression in interpretations(left.tokens, Conventions())
    ]
    assert found == [Fraction(number) for number in values]
