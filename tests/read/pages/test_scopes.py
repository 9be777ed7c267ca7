"""Pages: scopes, data, facts and numbers, as the reader sees them."""

import pytest

from stepcheck.checks.core.latex import latex
from stepcheck.checks.read import read_pages
from stepcheck.checks.source.pages.elements import parse_page

FAMILY = "::: given\n$N \\in \\mathbb{N}$, $i = 1, \\dots, N$, $y_i \\in \\mathbb{R}$\n:::\n\n"


def read(*texts):
    return read_pages([parse_page(f"{number}.md", text)[0] for number, text in enumerate(texts)])


def givens(claim):
    return [given.latex for given in claim.statement.context.givens]


def codes(reading):
    return [problem.code for problem in reading.problems]


def test_a_span_at_top_level_holds_for_its_paragraph_only():
    first, second = read("For [$a > 0$]{.given}, $a \\ge 0$.\n\nBut $a \\ge 0$.").claims
    assert givens(first) == ["a > 0"]
    assert second.unread.code == "undeclared"


def test_a_definition_outlives_a_paragraph_unless_it_uses_its_letters():
    kept, lost = read("For [$a > 0$]{.given}, $k := 2$ and $m := a$.\n\n$k = 2$ and $m > 0$.").claims
    assert kept.statement and lost.unread.code == "undeclared"


def test_a_proof_is_inside_its_theorem_and_supports_it():
    page = "::: theorem\n[$x > 0$]{.given} $x \\ge 0$\n:::\n\n::: proof\n[$t > x$]{.given} $t > 0$, $2t > 0$\n:::\n"
    theorem, first, second = read(page).claims
    assert (givens(theorem), givens(first)) == (["x > 0"], ["x > 0", "t > x"])
    assert (theorem.supports, first.supports, second.supports) == ((first.id, second.id), (), (first.id,))


def test_results_that_link_to_each_other_do_not_support_each_other():
    first, second = read("::: {.lemma #a}\n$1 < 2$ by [](#b)\n:::\n\n::: {.lemma #b}\n$2 < 3$ by [](#a)\n:::\n").claims
    assert (first.supports, second.supports) == ((), (first.id,))


def test_a_block_continues_one_on_a_later_page():
    reading = read("::: {.example continues=a}\n$x > -1$\n:::\n", "::: {.lemma #a}\n[$x > 0$]{.given}\n:::\n")
    assert givens(reading.claims[0]) == ["x > 0"] and not reading.problems


def test_an_index_may_be_declared_after_its_family():
    (claim,) = read("::: given\n$y_i > 0$ for $i = 1, \\dots, N$\n:::\n\n$\\sum_i y_i > 0$").claims
    assert [variable.symbol.name for variable in claim.statement.context.variables] == ["N", "y"]


def test_data_fix_the_sizes_and_replace_outer_data():
    page = (
        FAMILY
        + ":::: example\n[$y = (1, 2)$]{.given} $N = 2$\n\n::: suppose\n[$y = (1, 2, 4)$]{.given} $N = 3$\n:::\n::::\n"
    )
    assert [latex(claim.statement.proposition) for claim in read(page).claims] == ["2 = 2", "3 = 3"]


def test_columns_of_different_lengths_are_an_error():
    assert codes(read(FAMILY + "::: given\n$z_i > 0$, $y = (1, 2)$, $z = (1, 2, 3)$\n:::\n")) == ["shape"]


@pytest.mark.parametrize("header", [r"$y_i / \mathrm{cm}$", "$y_i$ / cm", "$y_i$ (cm)"])
def test_a_header_gives_the_unit(header):
    reading = read(FAMILY + f"::: given\n| {header} |\n|---|\n| 1.5 |\n| −2 |\n:::\n\n$\\val{{y_1^2}}$")
    assert not reading.problems and reading.printings[0].quantity.unit == r"\mathrm{cm}^{2}"


@pytest.mark.parametrize("cell", ["1,5", "2e-", "n/a", " "])
def test_a_cell_that_is_no_plain_number_is_one_error(cell):
    reading = read(FAMILY + f"::: given\n| $y_i$ |\n|---|\n| {cell} |\n:::\n\n$\\val{{y_1}}$")
    assert [problem.place.line for problem in reading.problems] == [8]


def test_a_given_that_is_not_read_blocks_what_rests_on_it():
    reading = read("::: given\n$x \\in \\mathbb{R}$, $x \\nonsense 0$\n:::\n\n$x \\ge 0$ and $1 < 2$")
    assert codes(reading) == ["unknown-latex"]
    assert [claim.unread and claim.unread.code for claim in reading.claims] == ["blocked", None]


@pytest.mark.parametrize("text", ["about 0.68", "some 5%", "only 2/3 of them", "$0.5$", r"$\frac{1}{3}$", "$0.5 x$"])
def test_a_typed_decimal_percentage_or_fraction_fails(text):
    assert codes(read(text)) == ["unchecked-number"]


@pytest.mark.parametrize("text", ["[version 2.1]{.mention}", r"$\tfrac12 x^2$", "on 1/2/2020", "`0.5`", "in 1809"])
def test_other_digits_pass(text):
    assert codes(read(text)) == []


def test_whole_numbers_and_mentions_are_listed():
    notes = read("In 1809, [$N = 1$]{.mention}.").notes
    assert [(note.kind, note.text) for note in notes] == [("whole-number", "1809"), ("mention", "N = 1")]


def test_broken_references_and_misspelt_classes_are_reported():
    page = "::: {.lemma #a}\n[$x > 0$]{.givn}\n:::\n\n::: {.lemma #a continues=b}\n:::\n"
    assert sorted(codes(read(page))) == ["duplicate-id", "unknown-class", "unknown-id"]


def test_a_relation_in_a_label_is_not_passed_over():
    assert (
        codes(read('---\ntitle: Why $1 = 2$\n---\n\n::: {.figure x="$t$" y="$y = 2t$"}\n:::\n')) == ["unsupported"] * 2
    )


def test_comments_are_blanked_from_the_source_that_a_site_shows():
    (page,) = read("a <!-- exam\nanswer --> b `<!-- code -->` $5\\% < 1 % secret\n$").pages
    assert page.source.split() == ["a", "b", "`<!--", "code", "-->`", "$5\\%", "<", "1", "$"]


@pytest.mark.parametrize("text", ["$(a + b)^2$ = $a^2 + b^2$", "$$1 = 1$$\n$$+ 1$$"])
def test_a_statement_split_across_formulas_is_reported(text):
    assert codes(read(text)) == ["unsupported"]


def test_a_table_fills_a_family_that_was_declared_by_listing():
    reading = read("::: given\n$x_1, \\dots, x_n > 0$\n\n| $x_i$ |\n|---|\n| 1 |\n| 2 |\n:::\n\n$n = 2$")
    assert not reading.problems and latex(reading.claims[0].statement.proposition) == "2 = 2"


def test_an_edited_page_shares_the_statements_that_the_edit_leaves_alone():
    [before] = read(FAMILY + "$\\sum_i y_i = 0$").claims
    moved = read("New words.\n\n" + FAMILY + "$\\sum_i y_i = 0$")
    assert moved.claims[0].statement is before.statement
    assert {place.line for place in moved.premises[0].places} == {4}


def test_an_edited_given_reaches_a_formula_that_was_read_before():
    [before] = read("For [$a > 0$]{.given}, $a \\ge 0$.").claims
    [after] = read("For [$a < 0$]{.given}, $a \\ge 0$.").claims
    assert (givens(before), givens(after)) == (["a > 0"], ["a < 0"])
