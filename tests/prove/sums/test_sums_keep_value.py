"""Whatever the prover makes of a random sum or mean, the falsifier must find the same value."""

import os
from random import Random

import pytest
from support import statements

from stepcheck.checks.core.statement import Statement
from stepcheck.checks.falsify import falsify
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.build import eq

SEEDS = range(int(os.environ.get("STEPCHECK_SEEDS", "12")))
DATA = [
    r"n, m \in \mathbb{N}",
    r"h \in \mathbb{Z}",
    r"l = 1, \dots, n",
    r"x_l \in \mathbb{R}",
    "w_l > 0",
    r"r \in \mathbb{R}",
    "c > 0",
]
LAWS = [
    r"n \in \mathbb{N}",
    r"l = 1, \dots, n",
    r"x_l \in \mathbb{R}",
    "c > 0",
    "0 < p < 1",
    r"Y_l \overset{\text{ind}}{\sim} \mathcal{N}(x_l, c)",
    r"K_l \overset{\text{iid}}{\sim} \operatorname{Poisson}(c)",
    r"B_l \overset{\text{iid}}{\sim} \operatorname{Bernoulli}(p)",
    r"T \sim \operatorname{Exponential}(c)",
    r"U \sim \operatorname{Uniform}(p, 1 + c)",
    r"V \sim \chi^2_n",
    r"M \sim \operatorname{Binomial}(n, p)",
]
# I is the index of the sum, and J is any index in scope.
DATA_FACTORS = ["x_I", "x_J", "w_I", "x_{n+1-I}", r"\frac{w_I}{w_I + c}", r"\delta_{IJ}", "(x_I - x_J)", "(I - J)"]
PLAIN_FACTORS = [
    *("I", "r^I", "r^{n-I}", "(c+1)^{-I}", "(-1)^I", "|I - J|", r"\min(I, m)", r"\max(I, J)", r"\delta_{I,h}"),
    *(r"\frac{1}{I+1}", r"\frac{1}{I+c}", r"\frac{1}{2I+1}", r"\ln(I+1)", r"\binom{n}{I}", r"\cos(I)", r"\sin(2I+c)"),
]
RANDOM_FACTORS = ["Y_I", "Y_J", "K_I", "B_I", "(B_J - p)", "(K_J + Y_I)", "x_I", "T", "U", "V", "M", "Y_1"]


def random_sum(random, factors, limits, outer=("n",), op=r"\sum"):
    index, last = "ijk"[len(outer) - 1], outer[-1]
    scope = (*outer, index)
    chosen = random.choices(factors, k=random.randint(1, 3))
    body = [factor.replace("I", index).replace("J", random.choice(scope)) for factor in chosen]
    if len(outer) < 3 and random.random() < 0.5 / len(outer):
        body.append(rf"\left( {random_sum(random, factors, limits, scope)} \right)")
    low, high = (end.replace("J", last) for end in random.choice(limits))
    return rf"{op}_{{{index}={low}}}^{{{high}}} \left( " + r" \cdot ".join(body) + r" \right)"


WITHIN = [("1", "n"), ("1", "n"), ("1", "J"), ("J", "n"), ("2", "n"), ("1", "J-1"), ("J+1", "n"), ("1", "n-1")]
ANYWHERE = [*WITHIN, ("0", "n"), ("0", "n+1"), ("3", "n"), ("m", "n"), ("1", "h"), ("n", "2n"), ("1", "m")]
KINDS = {
    "data": lambda random: (DATA, random_sum(random, DATA_FACTORS, WITHIN)),
    "explicit": lambda random: (DATA, random_sum(random, PLAIN_FACTORS, ANYWHERE)),
    "product": lambda random: (DATA, random_sum(random, DATA_FACTORS + PLAIN_FACTORS[:5], WITHIN, op=r"\prod")),
    "mean": lambda random: (LAWS, rf"\operatorname{{E}}\left[ {random_sum(random, RANDOM_FACTORS, WITHIN)} \right]"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_normal_form_keeps_the_value(kind):
    compared = 0
    for seed in SEEDS:
        given, text = KINDS[kind](Random(seed))
        [statement] = statements(given, f"{text} = 0")
        term, goal = statement.proposition.args[0], start(statement.context)
        if (form := goal.attempt(goal.poly, term)) is not None:
            trial = falsify(Statement(eq(term, form.node), statement.context))
            assert trial.witness is None, text
            compared += trial.cases > 0
    assert compared >= len(SEEDS) // 2
