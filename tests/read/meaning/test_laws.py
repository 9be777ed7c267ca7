"""The table of distributions."""

import pytest

from stepcheck.checks.read import Unreadable, read_statements
from stepcheck.checks.read.law_table import BY_SPELLING, DISTRIBUTIONS
from stepcheck.checks.tree import LAWS


def context(law):
    (statement,) = read_statements("X = X", [rf"X \sim {law}"])
    return statement.context


def test_each_law_of_the_tree_has_a_row():
    assert DISTRIBUTIONS.keys() == LAWS.keys()


@pytest.mark.parametrize(("spelling", "name"), [row for row in BY_SPELLING.items() if row[1] != "multinomial"])
def test_each_spelling_is_read_with_the_conditions_of_its_law(spelling, name):
    command = spelling if spelling.startswith("\\") else rf"\operatorname{{{spelling}}}"
    parameters = ", ".join("abc"[: len(LAWS[name])])
    found = context(f"{command}({parameters})")
    (declared,) = found.laws
    assert declared.law.data == name
    assert [given.condition for given in found.givens] == DISTRIBUTIONS[name].conditions(*declared.law.args)


def test_an_unknown_law_is_refused_with_those_that_are_known():
    with pytest.raises(Unreadable, match="not known") as caught:
        context(r"\operatorname{Wishart}(0, 1)")
    assert all(row.shown in caught.value.hint for row in DISTRIBUTIONS.values())
