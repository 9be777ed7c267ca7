"""Rounding is allowed only where something can have been rounded. Model-written and model-labelled."""

import pytest

from stepcheck.checks.audit import Options, audit

# The calculation, its right result, and a near miss that must be reported.
SLIPS = [
    (r"\ln(e^4)", "4", "5"),
    (r"\ln 1", "0", "1"),
    (r"e^0", "1", "0"),
    (r"4\sin\frac{\pi}{6}", "2", "3"),
    (r"\sin\frac{\pi}{6}", "0.5", "0.6"),
    (r"\sin\frac{\pi}{6}", r"\frac12", "1"),
    (r"\tan\frac{\pi}{4}", "1", "2"),
    (r"\cos\pi", "-1", "0"),
    (r"\sin\pi", "0", "1"),
    (r"\cos\frac{\pi}{2}", r"\sin 0", r"\cos\frac{\pi}{3}"),
    (r"\cos\frac{\pi}{6}", r"\frac{\sqrt3}{2}", r"\frac{\sqrt2}{2}"),
    (r"\arctan 1", r"\frac{\pi}{4}", r"\frac{\pi}{3}"),
    (r"\pi \cdot 25^2", r"625\pi", r"626\pi"),
    (r"\sqrt{300}", r"10\sqrt3", r"12\sqrt2"),
    (r"\sqrt5 + \sqrt{20}", r"\sqrt{45}", r"\sqrt{46}"),
    (r"1.5 + 1.5", "3", "4"),
    (r"0.5 + 0.25", "0.75", "0.76"),
    (r"2.5 \times 4", "10", "11"),
    (r"12.5 \times 8", "100", "101"),
    (r"100 \times 4.2 \times 0.05", r"21\text{ kJ}", r"31\text{ kJ}"),
]
# What an honest book rounds.
ROUNDED = [
    r"\pi \cdot 50^2 = 7850",
    r"\pi = \frac{22}{7}",
    r"\frac{22}{7} \cdot 7^2 = 49\pi",
    r"\sin\frac{\pi}{4} = 0.707",
    r"\frac{200}{3} = 66",
    r"\frac{17}{376} = 5\%",
    r"0.33 + 0.33 = 0.67",
    r"\frac{9}{5}(5477) + 32 = 9859 + 32",
    r"\sqrt2 \approx 1",
]
# Not true as printed, yet a book may mean something by it.
DOUBTFUL = [
    (r"\frac12 + \frac13 = 1", "rough"),
    (r"\frac{7}{2} = 3", "rough"),
    (r"\sqrt2 = 2", "rough"),
    (r"\frac{1}{1000} = 0", "rough"),
    (r"\frac{25}{2} = 12 + 1", "rough"),
    (r"10^3 = 2 \times 500 + 1", "rough"),
    (r"24 \times 60 = 1400\text{ minutes}", "rough"),
    (r"25 \times 37 = 930\text{ N}", "rough"),
    (r"100 \times 1 \times 50 = 20.9\text{ kJ}", "units"),
    (r"12 \times 5 = 1.524\text{ m}", "units"),
    (r"\frac14 = 0.25\%", "units"),
    (r"3\text{ m} \times 4\text{ m} = 12\text{ m}", "units"),
    (r"5\text{ kg} + 3\text{ kg} = 8\text{ m}", "units"),
]


@pytest.fixture
def outcome(tmp_path):
    def outcome(formula):
        (tmp_path / "a.tex").write_text(f"So ${formula}$.\n")
        (claim,) = audit([tmp_path], Options(root=tmp_path), decide=None).claims
        return claim.outcome

    return outcome


@pytest.mark.parametrize(("work", "right", "wrong"), SLIPS)
def test_a_near_miss_is_a_slip(outcome, work, right, wrong):
    assert [outcome(f"{work} = {result}").verdict for result in (right, wrong)] == ["proved", "refuted"]


@pytest.mark.parametrize("formula", ROUNDED)
def test_honest_rounding_is_confirmed(outcome, formula):
    assert outcome(formula).verdict == "proved"


@pytest.mark.parametrize(("formula", "code"), DOUBTFUL)
def test_what_is_untrue_as_printed_is_not_confirmed(outcome, formula, code):
    assert (outcome(formula).verdict, outcome(formula).code) == ("unread", code)
