"""Facts: where they serve, and where they must not."""

import pytest
from support import statements

from stepcheck.checks.core.statement import Fact
from stepcheck.checks.prove import prove

REAL = r"x \in \mathbb{R}"
HARD = r"\int_0^1 f(x t) \, dt"  # beyond every rule, so only a fact can speak of it
FUNCTION = r"f : \mathbb{R} \to \mathbb{R}"
NORMAL = r"Z \sim \mathcal{N}(0, 1)"
SIZES = [r"n \in \mathbb{N}", r"i = 1, \dots, n"]


def facts(*stated):
    links = (link for given, claim in stated for link in statements([FUNCTION, *given], claim))
    return [Fact(str(k), link) for k, link in enumerate(links)]


def proof(given, claim, *stated):
    [statement] = statements([FUNCTION, *given], claim)
    return prove(statement, facts(*stated), effort=0.05)


def hard(x):
    return HARD.replace("x", x)


@pytest.mark.parametrize(
    ("fact", "given", "claim", "near_miss"),
    [
        ((["x > 0"], f"{HARD} < x"), ["y > 1"], hard("y") + " < 2 y", hard("(-y)") + " < -y"),
        ((["x > 0"], f"{HARD} < x"), [], hard("3") + " < 4", hard("0") + " < 0"),
        ((["x > 0"], f"{HARD} < x"), [r"y \in \mathbb{R}"], rf"y > 2 \implies {hard('y')} < y", hard("y") + " < y"),
        (
            (["x > 0"], f"{HARD} < x"),
            [*SIZES, "a_i > 0", r"b_i \in \mathbb{R}"],
            rf"\sum_i {hard('a_i')} < \sum_i a_i",
            rf"\sum_i {hard('b_i')} < \sum_i b_i",
        ),
        (
            ([REAL], f"{HARD} = x^3"),
            [REAL],
            rf"\frac{{d}}{{dx}} {HARD} = 3 x^2",
            rf"\frac{{d}}{{dx}} {HARD} = 2 x^2",
        ),
        (
            ([r"x \in \mathbb{Z}"], f"{HARD} = 0"),
            [r"k \in \mathbb{Z}"],
            hard("(2k)") + " = 0",
            hard("(k/2)") + " = 0",
        ),
        (
            ([NORMAL], r"\operatorname{E}[\sin(f(Z))] = 1"),
            [r"W \sim \mathcal{N}(0, 1)", r"V \sim \mathcal{N}(0, 2)"],
            r"2 \operatorname{E}[\sin(f(W))] = 2",
            r"2 \operatorname{E}[\sin(f(V))] = 2",
        ),
        (
            ([NORMAL, r"Y \sim \mathcal{N}(0, 1)"], r"\operatorname{E}[\sin(Z^3 Y)] = 1"),
            [r"W \sim \mathcal{N}(0, 1)", r"V \sim \mathcal{N}(0, 1)"],
            r"\operatorname{E}[\sin(W^3 V)] = 1",
            r"\operatorname{E}[\sin(W^3 W)] = 1",
        ),
        (
            ([NORMAL, r"c \in \mathbb{R}"], r"\operatorname{E}[\sin c] = \sin c"),
            [NORMAL, r"d \in \mathbb{R}"],
            r"\operatorname{E}[\sin d] = \sin d",
            r"\operatorname{E}[\sin Z] = \sin Z",
        ),
        (([], "f(7) = 1"), [REAL], r"\exists x : f(x) = 1", r"\exists! x : f(x) = 1"),
    ],
)
def test_a_fact_serves_only_where_its_context_holds(fact, given, claim, near_miss):
    assert proof(given, claim, fact)
    assert not proof(given, near_miss, fact)


def test_a_fact_keeps_its_givens():
    fact = (["x > 0", r"g(x) := \sqrt{x^2}"], "g(x) = x")
    assert not proof(["x > 0", r"g(x) := \sqrt{x^2}"], "g(-1) = -1", fact)


def test_a_given_of_the_proof_alone_does_not_reach_the_theorem():
    assert not proof([REAL], r"x \ge 0", ([REAL, r"t \in \mathbb{R}", "t^2 = x"], r"x \ge 0"))


def test_a_given_about_an_arbitrary_function_is_kept():
    fact = (["f(0) = 1"], "f(0) > 0")
    assert not proof([], "f(0) > 0", fact)


def test_a_law_says_nothing_of_values_that_have_no_chance():
    uniform = [r"U \sim \operatorname{Uniform}(0, 1)"]
    fact = (uniform, r"-\ln \lvert 2U - 1 \rvert \sim \operatorname{Exponential}(1)")
    assert proof(uniform, r"U \ge 0", fact)
    assert not proof(uniform, "2U \\ne 1", fact)


def test_an_infinite_limit_is_not_taken_for_a_number():
    limit = r"\lim_{x \to \infty} f(x)"
    assert prove(*statements([FUNCTION, REAL, f"{limit} = 2"], f"{limit} + 1 > {limit}"))
    assert not prove(*statements([FUNCTION, REAL, rf"{limit} = \infty"], f"{limit} + 1 > {limit}"))


def test_links_join_into_a_chain_and_only_needed_facts_are_listed():
    chain = ([REAL], f"{HARD} = {hard('(x+1)')} = {hard('(x+2)')}")
    found = proof([REAL], f"{HARD} = {hard('(x+2)')}", ([REAL], r"e^x > 0"), chain)
    assert found.facts == ("1", "2")


def test_equivalences_join_into_a_chain():
    chain = ([REAL], r"f(x) = 1 \iff f(x + 1) = 2 \iff x = 3")
    assert proof([REAL], r"f(x) = 1 \iff 2 x = 6", chain)
    assert not proof([REAL], r"f(x) = 1 \iff 2 x = 5", chain)
