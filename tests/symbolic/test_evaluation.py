"""SymPy's evaluation of a step at a case says true of the true and false of its near miss."""

import pytest
import sympy
from support import statements

from stepcheck.checks.symbolic import at

FAMILY = [r"N \in \mathbb{N}", r"i = 1, \dots, N", r"x_i \in \mathbb{R}"], {"N": 3, "x": [1, 2, 6]}
DESIGN = [r"X \in \mathbb{R}^{2 \times 2}", r"y, b \in \mathbb{R}^2"], {"X": [[1, 1], [2, 2]], "y": [1, 2], "b": [1, 0]}
LETTER = ["a > 0"], {"a": 3}
NORMAL = ["v > 0", r"X \sim \mathcal{N}(1, v)", r"K \sim \operatorname{Poisson}(v)"], {"v": 4}
FUNCTION = ["a > 0", r"f : \mathbb{R} \to \mathbb{R}"], {"a": 3, "f": lambda t: t**2}

PAIRS = [
    (LETTER, r"\ln(2a) = \ln 2 + \ln a", r"\ln(2a) = \ln 2 \ln a"),
    (LETTER, r"\sum_{k=5}^{3} k a = 0", r"\sum_{k=5}^{3} k a = -4a"),
    (LETTER, r"\int_{-\infty}^{\infty} e^{-(t - 1000 a)^2} dt = \sqrt{\pi}", r"\int_0^a t \, dt = a"),
    (LETTER, r"a < 1 \implies \frac{1}{a - 3} > 0", r"a > 1 \implies a > 4"),
    (LETTER, r"\arg\min_{t > 0} (t + a^2/t) = a", r"\arg\min_{t > 0} (t + a^2/t) = 1"),
    (LETTER, r"\arg\min_t e^{a t} = \emptyset", r"\arg\min_t (t^3 - a t) = 1"),
    (LETTER, r"\exists t : t^2 = a", r"\exists! t : t^2 = a"),
    (LETTER, r"\forall t : t^2 + a > 0", r"\forall t : t^2 > a"),
    (LETTER, r"\sqrt[3]{-9 a} = -3", r"\sqrt[3]{-9 a} = 3"),
    (FUNCTION, "f'(a) = 2a", "f'(2) = 2a"),
    (FAMILY, r"x_i > 0", r"x_i > 1"),
    (FAMILY, r"\arg\min_m \sum_i (x_i - m)^2 = \frac{1}{N} \sum_i x_i", r"\min_m \sum_i (x_i - m)^2 = 0"),
    (FAMILY, r"\det \operatorname{diag}(x_i^2) = \prod_i x_i^2", r"\det \operatorname{diag}(x_i^2) = \prod_i x_i"),
    (DESIGN, r"\arg\min_b \lVert y - X b \rVert^2 = X^+ y + \ker X", r"\arg\min_b \lVert y - X b \rVert^2 = X^+ y"),
    (DESIGN, r"\nabla_b (b^T X b) = (X + X^T) b", r"\nabla_b (b^T X b) = 2 X b"),
    (DESIGN, r"X^T X \succeq 0", r"X^T X \succ 0"),
    (DESIGN, r"\operatorname{rank}(X) = 1", r"\ker X = \{0\}"),
    (NORMAL, r"\operatorname{Var}(X K) = 84", r"\operatorname{Var}(X K) = v^2"),
    (NORMAL, r"\Pr(X \le 1 + \operatorname{erf}(1)) = \Phi(\operatorname{erf}(1)/2)", r"\Pr(X \le 1) = 0"),
]


def evaluated(setting, claim):
    givens, values = setting
    (step,) = statements(givens, claim)
    letters = step.proposition.free.union(*(law.free for law in step.context.laws))
    return at(step, {letter: values[letter.name] for letter in letters if letter.name in values}).doit()


@pytest.mark.parametrize(("setting", "true", "false"), PAIRS, ids=[true for _, true, _ in PAIRS])
def test_a_step_and_its_near_miss(setting, true, false):
    assert (evaluated(setting, true), evaluated(setting, false)) == (sympy.true, sympy.false)
