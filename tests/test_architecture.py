"""The rules that keep the two engines apart, and the site free of mathematics."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from support import FILES

MODULES = {name.removesuffix(".__init__") for name in FILES}


def imports(name):
    for node in ast.walk(ast.parse(FILES[name].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
            yield from (f"{base}.{a.name}" if f"{base}.{a.name}" in MODULES else base for a in node.names)


GRAPH = {name.removesuffix(".__init__"): set(imports(name)) for name in FILES}


def reach(part):
    seen, waiting = set(), [name for name in GRAPH if f"{name}.".startswith(f"{part}.")]
    while waiting:
        new = GRAPH.get(waiting.pop(), set()) - seen
        seen |= new
        waiting += new
    return seen


@pytest.mark.parametrize(
    "part, barred",
    [
        ("stepcheck.checks.prove", "stepcheck.checks.falsify hypothesis"),
        (
            "stepcheck.checks.falsify",
            "stepcheck.checks.prove stepcheck.checks.symbolic stepcheck.checks.elementary sympy",
        ),
        ("stepcheck.checks.symbolic", "stepcheck.checks.prove stepcheck.checks.falsify"),
        ("stepcheck.checks.read", "stepcheck.checks.prove stepcheck.checks.falsify sympy"),
        (
            "stepcheck.render",
            "stepcheck.checks.prove stepcheck.checks.falsify stepcheck.checks.read sympy flint z3 numpy",
        ),
    ],
)
def test_a_part_does_not_reach_what_it_must_not(part, barred):
    reached = reach(part)
    assert reached and not {name for name in reached for bar in barred.split() if f"{name}.".startswith(f"{bar}.")}


def test_there_are_no_import_cycles():
    assert len(list(TopologicalSorter(GRAPH).static_order())) > len(GRAPH)


def test_no_text_is_ever_executed():
    calls = (
        node.func
        for path in FILES.values()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
    )
    names = {call.id if isinstance(call, ast.Name) else "." + getattr(call, "attr", "") for call in calls}
    assert names.isdisjoint({"eval", "exec", "parse_expr", ".parse_expr", "parse_latex", ".parse_latex"})
