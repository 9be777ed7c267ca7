"""Each lemma is true and needs each of its premises, as the falsifier finds; and applying one proves them all."""

import sys
from dataclasses import replace
from itertools import combinations, product

import pytest
from support import statements

from stepcheck.checks.core.statement import Given
from stepcheck.checks.falsify import falsify
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.build import eq
from stepcheck.checks.prove.kernel.lemma import Lemma, apply
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.kernel.terms import (
    absolute,
    each,
    equal,
    families,
    matrices,
    operation,
    random_variable,
    reals,
    summation,
    wholes,
)
from stepcheck.checks.prove.lemmas import LEMMAS
from stepcheck.checks.tree import ONE, TWO, make

FEWEST_CASES = 10
PREMISES = [
    pytest.param(lemma, premise, id=f"{lemma.name} without {premise.node}")
    for lemma in LEMMAS
    for premise in lemma.premises
]


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
def test_a_lemma_withstands_the_falsifier(lemma):
    trial = falsify(lemma.statement)
    assert trial.witness is None
    assert trial.instance
    assert trial.cases >= FEWEST_CASES


def narrowings(statement):
    """The statement, and then parts of it in which a rare witness is easier to find."""
    yield statement
    context = statement.context
    tight = tuple(Given(as_equation(given.condition), "") for given in context.givens)
    yield replace(statement, context=replace(context, givens=tight))
    numbers = [letter for letter in context.variables if not letter.shape]
    for value, pair in product((ONE, TWO), combinations(numbers, 2)):
        pinned = (Given(make("eq", letter, value), "") for letter in pair)
        yield replace(statement, context=replace(context, givens=(*tight, *pinned)))


def as_equation(premise):
    """An inequality between terms that vary, where it is tightest."""
    if premise.op == "le" and all(side.free for side in premise.args):
        return make("eq", *premise.args)
    return premise.map(as_equation) if premise.op in ("each", "and") else premise


@pytest.mark.parametrize("lemma, dropped", PREMISES)
def test_a_lemma_fails_without_any_one_premise(lemma, dropped):
    weaker = replace(lemma, premises=tuple(premise for premise in lemma.premises if premise != dropped))
    assert any(falsify(statement).witness for statement in narrowings(weaker.statement))


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
def test_a_lemma_lists_its_letters_and_has_no_random_premise(lemma):
    letters = {letter.node.symbol for letter in lemma.letters}
    assert len({symbol.name for symbol in letters}) == len(lemma.letters)
    assert all(part.node.free <= letters for part in (*lemma.premises, lemma.conclusion))
    goal = start(replace(lemma.statement.context, givens=()))
    assert not any(goal.is_random(premise.node) for premise in lemma.premises)


def test_no_lemma_is_left_out_of_the_table():
    modules = [module for name, module in sys.modules.items() if name.startswith("stepcheck.checks.prove.")]
    stated = {value for module in modules for value in vars(module).values() if isinstance(value, Lemma)}
    assert stated and stated <= set(LEMMAS)


def _equation(left, right, letters, *premises):
    return Lemma(name="the example", area="algebra", letters=letters, premises=premises, conclusion=equal(left, right))


k, n = wholes("k n")
[c] = reals("c")
[u] = families("u", n)
[A] = matrices("A", n, n)
X, Y = (random_variable(name, "normal", 0, 1) for name in "XY")
MODULI = _equation(summation(k, absolute(u[k]), 1, n), summation(k, u[k], 1, n), (n, u), each(k, u[k] >= 0, 1, n))
FACTOR = _equation(summation(k, c * u[k], 1, n), c * summation(k, u[k], 1, n), (n, c, u))
LAST = _equation(summation(k, u[k], 1, n), summation(k, u[k], 1, n - 1) + u[n], (n, u))
SIGN = _equation(absolute((-1) ** n), 1, (n,))
TRACE = _equation(operation("trace", A.T), operation("trace", A), (n, A))
PRODUCT = _equation(operation("expect", X * Y), 0, (X, Y))
SCALED = _equation(operation("expect", c * X), 0, (c, X))

NUMBERS = [r"m \in \mathbb{N}", r"m \ge 3", r"x \in \mathbb{R}", r"k \in \mathbb{Z}"]
RANDOM = [r"U \sim \mathcal{N}(0, 1)", r"V \sim \mathcal{N}(0, 1)", r"W \sim \mathcal{N}(1, 1)"]


def _rewritten(lemma, given, claim):
    [statement] = statements(given, claim)
    goal = start(statement.context)
    term, expected = statement.proposition.args
    return goal, apply(goal, lemma, to=term), expected


@pytest.mark.parametrize(
    "lemma, given, claim",
    [
        (MODULI, NUMBERS, r"\sum_{j=2}^m |j - 2| = \sum_{j=2}^m (j - 2)"),
        (FACTOR, NUMBERS, r"\sum_{j=1}^m k j^2 = k \sum_{j=1}^m j^2"),
        (LAST, NUMBERS, r"\sum_{j=0}^m j^2 = \sum_{j=0}^{m-1} j^2 + m^2"),
        (SIGN, NUMBERS, r"|(-1)^m| = 1"),
        (TRACE, [*NUMBERS, r"B \in \mathbb{R}^{m \times m}"], r"\operatorname{tr}(B^\top) = \operatorname{tr}(B)"),
        (PRODUCT, RANDOM, r"\mathbb{E}[U V] = 0"),
        (SCALED, RANDOM, r"\mathbb{E}[2 V] = 0"),
    ],
)
def test_a_lemma_rewrites_a_term_and_is_named_in_the_trace(lemma, given, claim):
    goal, found, expected = _rewritten(lemma, given, claim)
    assert goal.work.notes[-1].sentence.startswith("By the example, {}")
    assert goal.holds(eq(found, expected))


@pytest.mark.parametrize(
    "lemma, given, term",
    [
        pytest.param(MODULI, NUMBERS, r"\sum_{j=1}^m |j - 2|", id="a premise fails"),
        pytest.param(FACTOR, NUMBERS, r"\sum_{j=1}^m j j^2", id="a number depends on the index"),
        pytest.param(FACTOR, NUMBERS, r"\sum_{j=1}^m x \ln(j - 1)", id="a term is undefined"),
        pytest.param(LAST, NUMBERS, r"\sum_{j=1}^k j", id="the range may be empty"),
        pytest.param(LAST, NUMBERS, r"\sum_{j=1}^\infty 2^{-j}", id="the range is infinite"),
        pytest.param(SIGN, NUMBERS, r"|(-1)^x|", id="a value is not whole"),
        pytest.param(PRODUCT, RANDOM, r"\mathbb{E}[U U]", id="the values are dependent"),
        pytest.param(SCALED, RANDOM, r"\mathbb{E}[2 W]", id="the law differs"),
        pytest.param(SCALED, RANDOM, r"\mathbb{E}[U U]", id="a constant is random"),
    ],
)
def test_a_lemma_is_refused(lemma, given, term):
    with pytest.raises(NoProof):
        _rewritten(lemma, given, f"{term} = 0")


def test_a_chain_of_comparisons_cannot_lose_a_link():
    with pytest.raises(TypeError):
        assert 0 < c < 1
