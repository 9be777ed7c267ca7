"""benchmarks/side_conditions.py finds the conditions that its docstring defines."""

import runpy

import pytest
from support import ROOT

instrument = runpy.run_path(str(ROOT / "benchmarks" / "mutation" / "sites.py"))["instrument"]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("goal.require(a, *rest)", ["require a", "require *rest"]),
        ("if goal.holds(a): go_on()", ["question goal.holds(a)"]),
        ("all(map(goal.plainly, claims))", ["question map(goal.plainly, claims)"]),
        ("if goal.plainly(a): return None", []),
        ("if not goal.plainly(a): raise NoProof('no')", ["question goal.plainly(a)"]),
        ("if goal.plainly(a): raise NoProof('no')", ["guard goal.plainly(a)"]),
        ("if a or not (b and c): raise NoProof('no')", ["guard a", "guard b", "guard c"]),
        ("if a and b: raise NoProof('no')", ["guard a and b"]),
        ("if size > MOST_TERMS: raise NoProof('no')", ["limit size > MOST_TERMS"]),
        ("if a: raise ValueError('no')", []),
    ],
)
def test_the_conditions_of_a_line(source, found):
    _, sites = instrument(source, "rule.py")
    assert [f"{site.kind} {site.text}" for site in sites] == found
