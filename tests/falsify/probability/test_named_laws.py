"""Each row of the table of laws agrees with itself, and a new row is all that a new law needs."""

from fractions import Fraction

import pytest
from falsify_support import value
from flint import arb, fmpq

from stepcheck.checks import tree
from stepcheck.checks.core.sorts import Sort
from stepcheck.checks.core.statement import Context, Law, Statement
from stepcheck.checks.falsify import Infinite, Unknown, evaluate, falsify
from stepcheck.checks.falsify.numbers.reals import sign
from stepcheck.checks.falsify.numbers.scalars import divide, exp, power
from stepcheck.checks.falsify.probability.laws import NAMED_LAWS, Distribution, NamedLaw, distribution
from stepcheck.checks.tree import TWO, ZERO, Node, Symbol, make, num, var

# Any other is 3.
PARAMETERS = {
    "n": 4,
    "p": fmpq(1, 3),
    "low": -1,
    "high": 2,
    "degrees of freedom": 7,
    "variance of the logarithm": fmpq(1, 4),
}


def example(name):
    return distribution(name, [fmpq(PARAMETERS.get(parameter, 3)) for parameter in tree.LAWS[name]])


def expected(law, function):
    """A rough mean of a function of X: from the outcomes, the masses or the steps of the distribution function."""
    if law.outcomes:
        return sum(function(x) * p for x, p in law.outcomes())
    if not law.cdf:
        return sum(function(law.value(fmpq(k))) * law.density(fmpq(k)) for k in range(60))
    low, high = (fmpq(30 * end.direction) if isinstance(end, Infinite) else end for end in law.ends)
    step = (high - low) / 1500
    centres = [low + step * (2 * k + 1) / 2 for k in range(1500)]
    masses = [law.cdf(z + step / 2) - law.cdf(z - step / 2) for z in centres]
    assert float(sum(abs(mass - law.density(z) * step) for z, mass in zip(centres, masses))) < 1e-2
    return sum(function(law.value(z)) * mass for z, mass in zip(centres, masses))


def test_every_law_of_the_tree_has_a_row():
    assert NAMED_LAWS.keys() == tree.LAWS.keys()


@pytest.mark.parametrize("name", [name for name in NAMED_LAWS if name != "multinomial"])
def test_the_moments_of_a_law_agree_with_its_probabilities(name):
    law, t = example(name), fmpq(1, 10)
    for k in range(5):
        assert float(law.raw_moment(k)) == pytest.approx(float(expected(law, lambda x, k=k: x**k)), rel=1e-2, abs=1e-9)
    if name not in ("t", "lognormal"):  # for which it is infinite
        assert float(law.generating(t)) == pytest.approx(float(expected(law, lambda x: arb(t * x).exp())), rel=1e-2)


def geometric(p):
    """The number of failures before the first success."""

    def generating(t):
        if sign(rest := 1 - exp(t) * (1 - p)) <= 0:
            raise Unknown("the mean is infinite")
        return divide(p, rest)

    return Distribution(divide(1 - p, p), divide(1 - p, p * p), generating, density=lambda k: power(1 - p, k) * p)


def test_one_row_is_enough_for_a_new_law(monkeypatch):
    row = NamedLaw(geometric, lambda x, p: [make("whole", x), make("le", ZERO, x)])
    monkeypatch.setitem(NAMED_LAWS, "geometric", row)
    x = var(Symbol("G", sort=Sort.RANDOM))
    context = Context((x,), (), (Law(x, Node("law", (num(Fraction(1, 2)),), "geometric"), None, ""),))

    assert evaluate(make("expect", make("pow", x, num(3))), context) == 13
    assert abs(evaluate(make("prob", make("le", TWO, x)), context) - fmpq(1, 4)) < 1e-9
    assert falsify(Statement(make("le", ZERO, x), context)).witness is None
    assert falsify(Statement(make("lt", ZERO, x), context)).witness.values == (("G", "0"),)


def test_an_expectation_uses_the_laws_of_the_context():
    assert value(r"\operatorname{E}[K^3]", [r"K \sim \operatorname{Poisson}(2)"]) == 22


def test_a_mean_and_a_variance_fix_moments_up_to_the_second_only():
    given = [r"a \sim (0, 1)", r"b \sim (0, 4)"]
    assert value(r"\operatorname{Var}((a + b) / 2)", given) == fmpq(5, 4)
    assert value(r"\operatorname{E}[a^2 (b + 1)^2]", given) == 5
    for open_moment in ("a^3", "a b^3", "|a|", "e^a"):
        with pytest.raises(Unknown):
            value(rf"\operatorname{{E}}[{open_moment}]", given)
