"""Events, the bar for "given", and their other meanings."""

import pytest

from stepcheck.checks.read import Unreadable, read_statements

EVENTS = [r"A, B \text{ events}"]
XY = [r"X, Y \text{ random}"]
DENSITY = [r"y, \theta > 0", r"p(y \mid \theta) := \theta y"]

SAME = [
    (
        EVENTS,
        r"P(A \mid B) = 1",
        r"\Pr[A | B] = 1",
        r"\mathbb{P}\left(A \,\middle|\, B\right) = 1",
        r"P\{A \mid B\} = 1",
    ),
    (EVENTS, r"P(A \cap B^c) = 1", r"P(A, \bar B) = 1", r"P(A \setminus B) = 1", r"P(A B') = 1"),
    (EVENTS, r"A \perp B", r"A \perp\!\!\!\perp B", r"P(A \cap B) = P(A) P(B)"),
    (XY, r"E[\lvert X \rvert \mid Y] = 1", r"E[|X| | Y] = 1", r"\mathbb{E}\bigl(|X| \bigm| Y\bigr) = 1"),
    (XY, r"E[X \mid Y, X] = 1", r"E[X | (Y, X)] = 1"),
    (XY, r"1 = \mathbf{1}\{X > 0\}", r"1 = \mathbb{1}_{\{X > 0\}}", r"1 = I(X > 0)", r"1 = \mathbf{1}[X > 0]"),
    (XY, r"X \perp Y \mid X", r"X \perp Y | X"),
    (DENSITY, r"p(y \mid \theta) = 1", r"p(y | \theta) = 1", r"\theta y = 1"),
    (["P, x > 0"], r"P(x + 1) = 1", r"P \cdot (x + 1) = 1"),
    (["E, x > 0"], r"E(2|x| + 1) = 1", r"E \cdot (2 \lvert x \rvert + 1) = 1"),
]

REFUSED = [
    ("ambiguous", XY, r"E[X|Y|X|Y] = 1"),
    ("ambiguous", EVENTS, r"P(A \cap B \cup A) = 1"),
    ("ambiguous", DENSITY, r"p(\theta \mid y) = 1"),
    ("ambiguous", [*XY, r"m := E[Y \mid X]"], r"\frac{d}{dX} m = 0"),
    ("syntax", EVENTS, "A + 1 = 1"),
    ("unsupported", [*XY, "t > 0"], r"E[X \mid t] = 1"),
    ("unsupported", [r"Z \sim N(0, 1)", r"Y \mid Z \sim N(Z, 1)"], r"E[Y \mid Z = 1] = 1"),
    ("unsupported", [r"u, v \in \mathbb{R}^2"], r"u \perp v"),
    ("unsupported", [*XY, r"Z \sim N(X, 1)"], "1 = 1"),
    ("unsupported", [*XY, r"Z \mid X + Y \sim N(X, 1)"], "1 = 1"),
    ("unsupported", [*XY, r"Z \mid X = 1 \sim N(0, 1)"], "1 = 1"),
    ("degenerate", [r"Y \mid \theta \sim N(\theta, 1)", r"\theta \sim N(0, 1)"], "1 = 1"),
    ("shape", [r"i \in \mathbb{N}", r"X_i \overset{\text{iid}}{\sim} N(0, 1)"], "X^T X = 1"),
]


@pytest.mark.parametrize("row", SAME)
def test_spellings_mean_the_same(row: tuple[list[str], ...]) -> None:
    given, *spellings = row
    assert len({read_statements(str(claim), given)[0].proposition for claim in spellings}) == 1


@pytest.mark.parametrize(("code", "given", "claim"), REFUSED)
def test_it_is_refused(code: str, given: list[str], claim: str) -> None:
    with pytest.raises(Unreadable) as error:
        read_statements(claim, given)
    assert error.value.code == code


def test_a_conditional_law_has_one_meaning_in_each_spelling() -> None:
    spellings = [r"Y \mid X \sim N(X, 1)", r"Y | X \sim N(X, 1)", r"(Y|X) \sim N(X, 1)", r"Y | X = x \sim N(x, 1)"]
    contexts = [read_statements("1 = 1", [r"X \sim N(0, 1)", law])[0].context for law in spellings]
    assert len({context.laws[-1].law for context in contexts}) == 1
