"""`stepcheck.load`: checked pages as steps and definitions."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings

import stepcheck
from stepcheck import ArgumentError, UsageError

MEAN = r"""
::: given
$N \in \mathbb{N}$, $i = 1, \dots, N$, $y_i \in \mathbb{R}$, $\sigma_i > 0$
:::

::: {.theorem #mean}
With $w_i := 1/\sigma_i^2$, $\chi^2(\mu) := \sum_i w_i (y_i - \mu)^2$ and
$\hat\mu := \frac{\sum_i w_i y_i}{\sum_i w_i}$,
$\sum_i w_i (y_i - \hat\mu) = 0$.
:::

::: {#share}
For [$0 < t \le 1$]{.given} and $s_n := t/n$ we have $t^2 \le t$.
:::

::: {#moment}
For [$v > 0$ and $Z \sim \mathcal{N}(0, v)$]{.given} we have $\operatorname{E}[Z^2] = v$.
:::
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    """The page is deleted, since what was loaded must not depend on the file any more."""
    (page := tmp_path_factory.mktemp("notes") / "mean.md").write_text(MEAN, encoding="utf-8")
    loaded = stepcheck.load(page, cache=False)
    page.unlink()
    return loaded


def test_the_steps_are_those_of_the_report(notes):
    assert notes and notes.report.passed
    assert [(step.latex, step.verdict) for step in notes.claims] == [(c.latex, "proved") for c in notes.report.claims]


def test_no_page_is_an_error_as_for_check(folder):
    with pytest.raises(UsageError):
        stepcheck.load("absent")


@pytest.mark.parametrize(
    "block, name, arguments",
    [
        ("mean", r"\hat\mu", ("y", "sigma")),
        ("#mean", r"\hat{ \mu }", ("y", "sigma")),
        ("mean", r"\widehat{\mu}", ("y", "sigma")),
        ("mean", "w", ("sigma",)),
        ("mean", "w_{i}", ("sigma",)),
        ("mean", r"\chi^2", ("y", "sigma", "mu")),
        ("mean", r"\chi^{2}(\mu)", ("y", "sigma", "mu")),
        ("share", "s_n", ("t", "n")),
    ],
)
def test_a_definition_is_found_by_any_spelling(notes, block, name, arguments):
    assert notes.definition(block, name).arguments == arguments


@pytest.mark.parametrize(
    "block, name, message",
    [
        ("maen", "w", "Did you mean `mean`. The blocks are `mean`, `share`, `moment`."),
        ("mean", "m", r"is not defined at the end of the block `mean`. It has `w`, `.chi\^\{2\}`, `.hat\{.mu\}`."),
        ("mean", r"\frac{", "is not defined"),
        ("mean", "w_1", "is not defined"),
        ("mean", "y", "is declared, and has no definition"),
        ("moment", "w", "Nothing is defined there"),
    ],
)
def test_an_unknown_block_or_name_says_what_there_is(notes, block, name, message):
    with pytest.raises(LookupError, match=message):
        notes.definition(block, name)


def test_a_definition_is_a_sympy_expression_and_takes_keywords_only(notes):
    mean = notes.definition("mean", r"\hat\mu")
    assert mean.expression.has(sympy.Sum)
    with pytest.raises(TypeError, match="by keyword: y, sigma"):
        mean([1], [1])


def test_a_labs_test_passes_for_sound_code_and_fails_for_a_slip(notes):
    mean = notes.definition("mean", r"\hat\mu")

    def check(power):
        @settings(deadline=None, database=None)
        @given(mean.cases())
        def test(case):
            assert np.average(case["y"], weights=case["sigma"] ** -power) == pytest.approx(mean(**case))

        test()

    check(2)
    with pytest.raises(AssertionError):
        check(1)


def test_a_failing_page_loads_but_gives_no_definition(write):
    write("notes/1.md", "::: {#slip}\nWith $a := 3$, $a^2 = 6$, and $b = 1$.\n:::\n")
    write("notes/2.md", "::: {#later continues=slip}\n$c := a + 1$\n:::\n")
    write("notes/3.md", "::: {#apart}\n$d := 2$\n:::\n")
    notes = stepcheck.load("notes")
    refuted, unread = notes.claims
    assert not notes and refuted.verdict == "refuted" and (unread.statement, unread.givens) == (None, [])
    with pytest.raises(UsageError, match="was not read"):
        unread.cases()
    for block in "slip", "later":
        with pytest.raises(UsageError, match="1.md:2: this step is refuted"):
            notes.definition(block, "a")
    assert notes.definition("apart", "d")() == 2


def test_a_page_that_was_not_checked_cannot_be_built_on(write):
    write("notes/1.md", "::: {#slip}\nWith $a := 3$, $a^2 = 6$.\n:::\n")
    write("notes/2.md", "::: {#later continues=slip}\n$c := a + 1$\n:::\n")
    with pytest.raises(UsageError, match="1.md, which was not checked"):
        stepcheck.load("notes/2.md").definition("later", "c")


@pytest.mark.parametrize("number, keys", [(0, {"y", "sigma"}), (1, {"t"}), (2, {"v"})])
def test_a_step_holds_at_its_cases_which_are_exact(notes, number, keys):
    step = notes.claims[number]

    @settings(max_examples=10, deadline=None, database=None)
    @given(step.cases())
    def holds(case):
        assert keys <= case.keys() <= keys | {"Z"}
        assert all(isinstance(entry, int | Fraction) for value in case.values() for entry in np.ravel(value).tolist())
        assert step.at(case).doit() == sympy.true

    holds()


@pytest.mark.parametrize(
    "number, case, error, message",
    [
        (0, {"y": (1, 2)}, TypeError, "sigma is missing"),
        (0, {"y": (1,), "sigma": (1,), "t": 1}, TypeError, "t is not one of them"),
        (0, {"y": (1, 2), "sigma": (1,)}, ArgumentError, "sigma has 1 entry"),
        (0, {"y": (1, 2), "sigma": (1, 1), "N": 3}, ArgumentError, "N is 3"),
        (0, {"y": 1, "sigma": (1,)}, ArgumentError, "must be a column"),
        (0, {"y": (1, 2), "sigma": (1, Fraction(-1, 2))}, ArgumentError, r"sigma\[1\] is -0.5"),
        (1, {"t": 1.5}, ArgumentError, "t is 1.5"),
        (1, {"t": 1 + Fraction(1, 10**30)}, ArgumentError, "the exact value of t"),
        (2, {}, TypeError, "v is missing"),
    ],
)
def test_a_step_refuses_values_that_the_notes_do_not_allow(notes, number, case, error, message):
    with pytest.raises(error, match=message):
        notes.claims[number].at(case)


def test_exact_values_are_judged_exactly(notes):
    assert notes.claims[1].at({"t": Fraction(1, 10**400)}).doit() == sympy.true


def test_a_cached_load_imports_no_engine_and_a_call_only_numpy(write):
    write("mean.md", MEAN)
    stepcheck.load("mean.md")
    script = r"""
import sys, stepcheck
def loaded(): return [name for name in ("sympy", "hypothesis", "z3", "numpy") if name in sys.modules]
notes = stepcheck.load("mean.md")
print(notes.claims[0].verdict, loaded())
print(notes.definition("mean", r"\hat\mu")(y=[1, 3], sigma=[1, 1]), loaded())
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["proved []", "2.0 ['numpy']"]
