"""A table's data are what it shows, or else it is refused."""

import pytest

from stepcheck.checks.read import read_pages
from stepcheck.checks.source.pages.elements import parse_page
from stepcheck.checks.tree import Node

GIVEN = "::: given\n$i = 1, \\dots, N$ and $y_i \\in \\mathbb{R}$.\n\n"


def read(header, *rows):
    lines = [header, "|".join("-" * (header.count("|") + 1)), *rows]
    table = "".join(f"| {line} |\n" for line in lines)
    page, problems = parse_page("a.md", f"{GIVEN}{table}:::\n\n$y_1 > 0$")
    assert not problems
    return read_pages([page])


def first_datum(header, cell):
    """In SI base units."""

    def value(node: Node):
        parts = [value(arg) for arg in node.args]
        operations = {"mul": lambda a, *rest: a * operations["mul"](*rest) if rest else a, "neg": lambda a: -a}
        operations |= {"div": lambda a, b: a / b, "pow": lambda a, b: a**b}
        return node.value if node.op == "num" else operations.get(node.op, lambda a, *_: a)(*parts)

    reading = read(header, cell)
    assert not reading.problems
    return float(max(map(value, reading.claims[0].statement.proposition.args), key=abs))


@pytest.mark.parametrize(
    ("header", "cell", "meant"),
    [
        ("$y_i$", "15 %", 0.15),
        ("$y_i$", "$15$ %", 0.15),
        ("$y_i$", "1.5e3", 1500),
        ("$y_i$", "1.5E-3", 0.0015),
        ("$y_i$", "2 × 10⁻³", 0.002),
        ("$y_i$", "2 $\\times 10^{3}$", 2000),
        ("$y_i$", "12\u202f345.5", 12345.5),
        ("$y_i$", "−1/4", -0.25),
        ("$y_i$", "$-$4", -4),
        ("$y_i$", "**1**5", 15),
        ("$y_i$", "`1.5`", 1.5),
        ("$y_i$", "1.5^[2]", 1.5),
        ("$y_i$", "5 km", 5000),
        ("**$y_i$** / km", "5", 5000),
        ("$y_i / 1000$", "5", 5000),
        ("$y_i\\,(\\mathrm{km})$", "5", 5000),
        ("distance $y_i$ (km)", "5", 5000),
        ("Distance ($y_i$) in km", "5", 5000),
        ("Girth of the tree, $y_i$ [km]", "5", 5000),
        ("$y_i$ ($\\mu$m)", "5", 5e-6),
        ("$y_i$ (km$^2$)", "5", 5e6),
        ("$y_i$ (km/$\\mathrm{h}$)", "36", 10),
        ("$y_i$ ($10^3$ m)", "5", 5000),
    ],
)
def test_a_cell_has_the_value_that_it_shows(header, cell, meant):
    assert first_datum(header, cell) == pytest.approx(meant)


@pytest.mark.parametrize(
    "header",
    [
        *("log $y_i$", "log($y_i$)", "100 $y_i$", "−$y_i$", "Δ$y_i$", "mean $y_i$", "change in mass $y_i$"),
        *("$y_i$ (%)", "$y_i$ (thousands)", "Thousands: $y_i$", "$y_i$ squared", "$y_i$²", "$y_i$ × 10", "$y_i$ − 1"),
        *("$y_i$ (2020)", "$y_i$ ($10^3$)", "$y_i (2)$", "$y_i$ $^2$", "`log` $y_i$", "~~$y_i$~~", "$y_i^2$"),
    ],
)
def test_a_header_that_may_change_its_column_is_refused(header):
    (problem,) = read(header, "15", "25").problems
    assert problem.place.line == 4


@pytest.mark.parametrize(
    "cell",
    [
        *("1,5", "1,234", "1.5(2)", "(5)", "10-12", "1 1/2", "2 3", "5!", "1.5*", "1.5²", "< 5", "1.5 ± 0.1", "", "—"),
        *("~~1.5~~", "~~1~~ 2", "$1$ $2$x", "\\$5", "5 thousand", "$\\val{2}$", "15 %", "5 kg"),
    ],
)
def test_a_cell_that_is_not_one_number_like_the_others_is_refused(cell):
    (problem,) = read("$y_i$", "15", cell).problems
    assert problem.place.line == 7


def test_a_unit_is_not_taken_twice():
    assert [problem.code for problem in read("$y_i$ (kg)", "5 kg").problems] == ["data"]


@pytest.mark.parametrize(
    ("label", "codes"),
    [("Total", ["data"]), ("**Mean**", ["data"]), ("$\\sum$", ["data"]), ("", ["data"]), ("Max", []), ("Summer", [])],
)
def test_a_summary_row_is_not_data(label, codes):
    reading = read("who | $y_i$", "a | 1", "b | 2", f"{label} | 3")
    assert [problem.code for problem in reading.problems] == codes


def test_rows_numbered_by_the_index_are_in_order():
    assert not read("i | $y_i$", "1 | 5", "2 | 6").problems
    assert [problem.code for problem in read("i | $y_i$", "2 | 5", "1 | 6").problems] == ["data"]


def test_labels_and_footnotes_are_ordinary_text():
    reading = read("$y_i$ | note | [$y_i^2$]{.mention}", "1^[as $1 = 2$] | $1 + 1 = 3$ | 9.9")
    assert [claim.latex for claim in reading.claims] == ["1 = 2", "1 + 1 = 3", "y_1 > 0"]
    assert [problem.code for problem in reading.problems] == ["unchecked-number"]
