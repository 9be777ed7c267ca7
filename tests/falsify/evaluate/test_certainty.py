"""A value says whether it is certified, and no witness rests on one that is not."""

from fractions import Fraction

import pytest
from falsify_support import side, value
from flint import fmpq
from support import statements

from stepcheck.checks.core.sorts import Sort
from stepcheck.checks.falsify import Undefined, Unknown, falsify
from stepcheck.checks.falsify.budget import working
from stepcheck.checks.falsify.evaluate import logic
from stepcheck.checks.falsify.evaluate.compiler import compiled, result_of
from stepcheck.checks.falsify.evaluate.conditions import PROPOSITIONS
from stepcheck.checks.falsify.evaluate.truth import FALSE, LIKELY, TRUE, UNLIKELY
from stepcheck.checks.falsify.generate.plans import met
from stepcheck.checks.falsify.numbers.certainty import Doubt, Provenance, estimated, unwrapped
from stepcheck.checks.falsify.numbers.reals import ball
from stepcheck.checks.falsify.rules import RULES
from stepcheck.checks.tree import ONE, ZERO, Symbol, make, num, var

INTEGRAL = r"\int_0^1 e^{\sin x} \, dx"  # 1.63…, which is only estimated at effort 0
NEVER_CERTIFIED = r"\lim_{x \to \infty} (1 + \frac{\ln(\ln x)}{x})"  # 1, which is only estimated at any effort


def result(node, effort=0, scope=None):
    with working(effort, 3_000_000):
        return unwrapped(result_of(node, scope or {}))


def proposition(latex, given=()):
    (statement,) = statements(list(given), latex)
    return statement.proposition


@pytest.mark.parametrize(
    "latex",
    [
        INTEGRAL,
        r"\int_1^0 e^{\sin x} \, dx",
        r"\sum_{k=0}^\infty \frac{1}{k!}",
        r"\lim_{x \to \infty} (1 + 1/x)^x",
        r"\max_t (t e^{-t^2})",
        rf"0 \cdot {INTEGRAL}",
        rf"\lfloor {INTEGRAL} \rfloor",
        rf"\max(5, {INTEGRAL})",
        rf"\sum_{{k=1}}^{{\lfloor {INTEGRAL} \rfloor}} k",
        rf"\operatorname{{rank}} \begin{{pmatrix}} {INTEGRAL} & 0 \\ 0 & 1 \end{{pmatrix}}",
        rf"\min_t (t - {INTEGRAL})^2",
    ],
)
def test_whatever_is_computed_from_an_estimate_is_an_estimate(latex):
    _, doubt = result(side(latex))
    assert doubt == Doubt.ESTIMATED


def test_more_effort_certifies_it():
    assert result(side(rf"\lfloor {INTEGRAL} \rfloor"), effort=1) == (1, Doubt.NONE)


@pytest.mark.parametrize(
    ("latex", "truth"),
    [
        (rf"{INTEGRAL} = 5", UNLIKELY),
        (rf"{INTEGRAL} < 5", LIKELY),
        (rf"\lfloor {INTEGRAL} \rfloor = 2", UNLIKELY),
        (rf"{INTEGRAL} \in [2, 3]", UNLIKELY),
        (rf"{INTEGRAL} = 5 \implies 1 = 1", TRUE),  # an estimate casts no doubt on what is beside it
        (rf"{INTEGRAL} = 5 \lor 1 = 1", TRUE),
    ],
)
def test_a_relation_between_estimates_is_not_certain(latex, truth):
    assert result(proposition(latex)) == (truth, Doubt.NONE)


def test_a_range_that_was_estimated_makes_no_claim_certainly_false():
    i, count = var(Symbol("i", sort=Sort.WHOLE)), side(rf"\lfloor {INTEGRAL} \rfloor")
    assert result(make("each", i, make("lt", i, ZERO), ONE, count)) == (UNLIKELY, Doubt.NONE)
    assert result(make("each", i, make("lt", i, ZERO), ONE, count), effort=1) == (FALSE, Doubt.NONE)


def test_an_estimate_makes_nothing_certainly_undefined():
    node = side(rf"\ln(1 - {INTEGRAL})")
    with pytest.raises(Unknown):
        result(node)
    with pytest.raises(Undefined):
        result(node, effort=1)


@pytest.mark.parametrize(
    "latex",
    [r"\lim_{x \to 0} \sqrt{x}", r"\int_0^{2\pi} \sqrt{1 + \cos t} \, dt", r"\min_{x, y} (x^4 + y^4 + 1)"],
)
def test_a_value_that_is_right_only_if_it_exists_says_so(latex):
    _, doubt = result(side(latex), effort=1)
    assert doubt == Doubt.IF_DEFINED


def test_such_a_value_refutes_a_claim_only_where_being_undefined_would():
    (statement,) = statements([], r"\int_0^{2\pi} \sqrt{1 + \cos t} \, dt = 0")
    assert falsify(statement).witness
    assert falsify(statement, defined_only=True).witness is None


def test_such_a_value_meets_no_given():
    with working(1, 100_000):
        assert not met(proposition(r"\lim_{x \to 0} \sqrt{x} < 1"), {})
        assert met(proposition(r"\lim_{x \to 0^+} \sqrt{x} < 1"), {})


def test_a_limit_that_is_presumed_finite_is_never_certainly_equal_to_a_number():
    infinite = r"\lim_{x \to \infty} (x (\sqrt{2}^2 - 2 + 10^{-90}) + 3)"
    (statement,) = statements([], rf"{infinite} = 3 \implies 1 = 2")
    assert falsify(statement).witness is None


def test_a_remembered_value_keeps_its_doubt():
    x = var(Symbol("x"))
    slope = make("diff", x, make("pow", x, num(Fraction(3, 2))), ZERO)  # from one side only
    with working(1, 100_000):
        first, again = result_of(slope, {}), result_of(slope, {})
    assert again is first
    assert first.doubt == Doubt.IF_DEFINED


def test_an_estimate_alone_is_no_witness_and_no_value():
    (statement,) = statements([], rf"{NEVER_CERTIFIED} = 2")
    trial = falsify(statement)
    assert (trial.witness, trial.cases) == (None, 0)
    with pytest.raises(Unknown, match="not certified"):
        value(NEVER_CERTIFIED)


@pytest.mark.parametrize("use", [bool, abs, lambda x: x + 1, lambda x: fmpq(2) * x, lambda x: x < 1, ball])
def test_an_uncertified_value_cannot_be_computed_with_by_accident(use):
    with pytest.raises(TypeError):
        use(estimated(fmpq(1)))


def test_a_doubt_that_could_reach_no_result_is_refused():
    finished = Provenance()
    finished.mark(fmpq(1))
    with pytest.raises(Unknown):
        finished.take(estimated(fmpq(1)))
    with pytest.raises(Unknown), working(0, 100_000):
        compiled(side(INTEGRAL))({})


def test_the_compiler_knows_which_operations_are_propositions():
    assert logic.RULES.keys() - {"cases"} <= PROPOSITIONS <= RULES.keys()
