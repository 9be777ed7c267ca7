"""Pages that a careless checker would pass, and the example page with a slip planted in each kind of claim."""

import pytest
from support import CORPUS

import stepcheck

EXAMPLE = (CORPUS / "example.md").read_text(encoding="utf-8")
FAMILY = r"$N \in \mathbb{N}$, $i = 1, \dots, N$, $x_i \in \mathbb{R}$"


def checked(tmp_path, text):
    (tmp_path / "page.md").write_text(text, encoding="utf-8")
    return stepcheck.check(tmp_path / "page.md")


def given(text):
    return f"::: given\n{text}\n:::\n\n"


@pytest.mark.parametrize(
    "page, verdicts",
    [
        (given("$x > 0$") + r"$\int_{-1}^{1} \lvert x \rvert \, dx = 0$", ["refuted"]),
        (given("$a + b = 1$") + r"$\frac{\partial}{\partial a}(a + b) = 0$", ["refuted"]),
        (given("$x > 0$") + r"$f(x) := \sqrt{x^2}$, $f(x) = x$, $f(-1) = -1$", ["proved", "refuted"]),
        (
            given(r"$\mu \in \mathbb{R}$") + "::: example\n" r"[$\mu = 5$]{.given} $\arg\min_\mu \mu^2 = 5$" "\n:::",
            ["refuted"],
        ),
        (given(FAMILY + r", $\sum_i x_i = 1$, $\sum_i x_i^2 < 1/N$") + "$1 = 1$", ["undecided"]),
        (r"$2 + 2 = 5 \implies 4 = 5$", ["undecided"]),
        ("$1/3 = 0.3$, so $10 = 9$", ["proved", "refuted"]),
        (r"$\frac{1085/6}{625/36} = \frac{999.9}{17.36} = 10.42$", ["refuted", "refuted"]),
        (
            given(r"$x \in \mathbb{R}$")
            + "::: theorem\n$x \\ge 0$\n:::\n\n::: proof\n[$t^2 = x$]{.given} $x \\ge 0$\n:::",
            ["unread", "proved"],
        ),
        (
            given(r"$x \in \mathbb{R}$") + r"$\operatorname{rank} \begin{pmatrix} x & 1 \\ 1 & x \end{pmatrix} = 2$",
            ["refuted"],
        ),
        (given(r"$x \in \mathbb{R}$") + r"$\left. \frac{d}{dx} \lvert x \rvert \right\rvert_{x = 0} = 0$", ["refuted"]),
        (given(r"$Z \sim \mathcal{N}(0, 1)$") + r"$\operatorname{E}[1/Z] = 0$", ["refuted"]),
        (given(r"$Z \sim \mathcal{N}(0, 1)$") + r"$2Z \sim \mathcal{N}(0, 7)$", ["refuted"]),
    ],
)
def test_a_trap_does_not_pass(tmp_path, page, verdicts):
    report = checked(tmp_path, page)
    assert [claim.verdict for claim in report.claims] == verdicts
    assert not report.passed


def test_a_quotient_is_refuted_where_it_is_undefined(tmp_path):
    (claim,) = checked(tmp_path, given(r"$x \in \mathbb{R}$") + "$x/x = 1$").claims
    assert (claim.verdict, claim.counterexample) == ("refuted", {"x": "0"})


def test_the_sides_of_a_witness_are_in_the_order_written(tmp_path):
    assert [claim.outcome.witness.sides for claim in checked(tmp_path, "$1 > 2$, $4 < 3$").claims] == [
        ("1", "2"),
        ("4", "3"),
    ]


def test_the_example_is_proved_but_for_its_refutation(tmp_path):
    report = checked(tmp_path, EXAMPLE)
    assert report.passed
    assert {(claim.role, claim.verdict) for claim in report.claims} == {("claim", "proved"), ("refute", "refuted")}
    assert report.values[-1].printed == r"5.033\,\mathrm{V}"


def test_slips_in_the_example_are_named_by_line_with_a_witness(tmp_path):
    slips = {
        r"&= -\tfrac12 \chi^2(\mu)": r"&= \tfrac12 \chi^2(\mu)",
        "0.0436": "0.0437",
        "= -2 X^T": "= -X^T",
        r"= -\frac{N}{2r} < 0": r"= -\frac{N - 1}{2r}",
        "(N - 1) s^2 .": "N s^2 .",
    }
    page = EXAMPLE
    for right, wrong in slips.items():
        page = page.replace(right, wrong)
    failed = [claim for claim in checked(tmp_path, page).claims if not claim.passed]
    assert [claim.site.place.line for claim in failed] == [EXAMPLE[: EXAMPLE.index(s)].count("\n") + 1 for s in slips]
    assert all(claim.outcome.witness for claim in failed)


def test_the_printed_mean_follows_the_data(tmp_path):
    assert checked(tmp_path, EXAMPLE.replace("5.10", "5.40")).values[-1].printed == r"5.090\,\mathrm{V}"


def test_a_citation_is_labelled_whether_or_not_it_is_read(tmp_path):

    page = given(r"$x \in \mathbb{R}$") + "::: {.cite #c}\n$x^2 \\ge 0$\n\n$a \\xrightarrow{d} b$\n:::\n"
    report = checked(tmp_path, page)
    assert [claim.verdict for claim in report.claims] == ["cited", "cited"] and report.passed


def test_a_condition_that_was_not_marked_gets_a_hint(tmp_path):
    first, second = checked(tmp_path, given(r"$x \in \mathbb{R}$") + "If $x > 1$ then $x > 0$.").claims
    assert [claim.outcome.code for claim in (first, second)] == ["ambiguous"] * 2
    assert "assumption" in first.outcome.reason and "only if $x > 1$" in second.outcome.reason


@pytest.mark.parametrize(
    "claim",
    [
        r"\lim_{t \to \infty} t \in \mathbb{R}",
        r"\lim_{t \to \infty} t \in (0, \infty)",
        r"g(c) := \operatorname{E}[(Z - c)^2], g(Z) = 0",
        r"\left. \operatorname{E}[c Z] \right|_{c = Z} = 1",
    ],
)
def test_neither_infinity_nor_a_random_value_passes_for_a_number(tmp_path, claim):
    report = checked(tmp_path, given(r"$Z \sim \mathcal{N}(0, 1)$") + f"${claim}$")
    assert [found.verdict in ("refuted", "unread", "undecided") for found in report.claims] == [True]


def test_a_condition_at_each_index_says_nothing_between_them(tmp_path):
    page = given(r"$f : \mathbb{R} \to \mathbb{R}$, $i = 1, \dots, N$, $f(i) = i$") + "$f(1/2) = 1/2$"
    (claim,) = checked(tmp_path, page).claims
    assert not claim.passed and claim.outcome.code != "internal-error"


def test_a_fixed_point_does_not_fix_the_whole_function(tmp_path):
    page = (
        given(r"$f : \mathbb{R} \to \mathbb{R}$, $a \in \mathbb{R}$, $f(a) = a$") + "$f(a + 1) = a + 1$, $f(a) - a = 0$"
    )
    assert [claim.passed for claim in checked(tmp_path, page).claims] == [False, True]


@pytest.mark.parametrize("chain", ["1 + 1 = 3 = 2", "1/3 = 0.5 = 0.33", r"\int_0^2 1 \, dt = 3 = 2", "9 + 1 = 11 = 10"])
def test_a_false_link_is_not_ticked_for_returning_to_the_first_value(tmp_path, chain):
    assert [claim.verdict for claim in checked(tmp_path, f"${chain}$").claims] == ["refuted", "refuted"]
