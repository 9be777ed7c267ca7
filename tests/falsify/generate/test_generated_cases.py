"""The cases that are tried: all of them where there are few, and else some that meet hints and premises."""

from falsify_support import FAMILY, trial
from support import statements


def test_few_cases_are_all_tried():
    found = trial([r"k \in \mathbb{N}", r"k \le 7"], "k^2 < 50")
    assert (found.cases, found.exhaustive, found.sizes) == (7, True, (("k", 1, 7),))


def test_sizes_go_beyond_the_small_cases():
    ((name, least, greatest),) = trial(FAMILY, r"\sum_i x_i^2 \ge 0").sizes
    assert (name, least) == ("N", 1)
    assert greatest >= 7


def test_a_hint_steers_cases():
    given, claim = [r"x \in \mathbb{R}"], r"\lfloor e^{-(x - 9 \cdot 137)^2} \rfloor = 0"
    assert trial(given, claim).witness is None
    hint = statements([*given], "x = 1233")[0].proposition
    assert trial(given, claim, hints=[hint]).witness.values == (("x", "1233"),)


def test_an_implication_needs_an_instance_of_its_left_side():
    assert trial(["a > 0", r"x \in \mathbb{R}"], r"x e^x = a \implies x > 0").instance
    assert not trial([], r"2 + 2 = 5 \implies 4 = 5").instance


def test_givens_that_the_claim_does_not_touch_still_limit_its_sizes():
    found = trial([*FAMILY, r"\sum_i x_i = 0", r"\sum_i x_i^2 > 0"], r"N \ge 2")
    assert found.instance
    assert found.witness is None


SQUARE = [r"n \in \mathbb{N}", r"A \in \mathbb{R}^{n \times n}"]


def test_a_matrix_whose_power_vanishes_is_built():
    assert trial([*SQUARE, "A^3 = 0"], "(I - A)^{-1} = I + A + A^2").cases >= 100
    assert trial([*SQUARE, "A^3 = 0"], "(I - A)^{-1} = I + A").witness


def test_a_case_that_is_refused_as_too_vast_does_not_end_the_search():
    found = trial([r"N \in \mathbb{N}", r"N \ge 2"], r"\prod_{k=2}^N (1 - 1/k^2) = \frac{N + 1}{2N}")
    assert found.cases >= 100
