"""The normal form keeps the value, and what the solver is told is true. The falsifier's evaluator is the judge."""

from fractions import Fraction

from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from stepcheck.checks.core.sorts import Sort
from stepcheck.checks.core.statement import Context, Given
from stepcheck.checks.falsify import Unknown, evaluate
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.build import le, lt
from stepcheck.checks.prove.kernel.rules import NoProof, OutOfBudget
from stepcheck.checks.prove.order.comparisons import Query
from stepcheck.checks.tree import FUNCTIONS, PI, ZERO, Symbol, call, make, num, var

X, P, Q, N = var(Symbol("x")), var(Symbol("p")), var(Symbol("q")), var(Symbol("n", sort=Sort.WHOLE))
CONTEXT = Context((X, P, Q, N), tuple(Given(p, "") for p in (lt(ZERO, P), le(Q, ZERO), le(ZERO, N))))
NUMBERS = [num(Fraction(k)) for k in ("0", "1", "-1", "2", "3", "1/2", "-3/2", "1/3")]


def compound(parts):
    calls = [st.builds(call, st.just(name), *[parts] * arity) for name, arity in FUNCTIONS.items()]
    return st.builds(make, st.sampled_from(["add", "mul", "div", "pow"]), parts, parts) | st.sampled_from(
        calls
    ).flatmap(lambda each: each)


TERMS = st.recursive(st.sampled_from([X, P, Q, N, PI, *NUMBERS]), compound, max_leaves=5)
POINTS = st.tuples(st.integers(-9, 9), st.integers(1, 9), st.integers(-6, 0), st.integers(0, 4)).map(
    lambda k: {X.symbol: Fraction(k[0], 2), P.symbol: Fraction(k[1], 3), Q.symbol: Fraction(k[2], 2), N.symbol: k[3]}
)
PROPERTY = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@PROPERTY
@given(TERMS, POINTS)
def test_the_normal_form_is_defined_and_keeps_the_value(term, point):
    try:
        normal = start(CONTEXT, 2000).normal(term)
        before, after = (arb(evaluate(node, CONTEXT, point)) for node in (term, normal))
    except (NoProof, OutOfBudget, Unknown):
        return
    assert before.overlaps(after)


def truth(formula, point):
    """Unknown where a sign is not certain."""
    if formula.op == "circle":
        return True
    if formula.poly is not None:
        value = evaluate(formula.poly.node, CONTEXT, point)
        if not (value > 0 or value < 0 or value == 0):
            raise Unknown("too near zero")
        return {">": value > 0, ">=": value >= 0, "=": value == 0}[formula.op]
    parts = [truth(part, point) for part in formula.parts]
    if formula.op in ("and", "or"):
        return (all if formula.op == "and" else any)(parts)
    return not parts[0] if formula.op == "not" else parts[0] == parts[1] if formula.op == "=" else parts[0] <= parts[1]


@PROPERTY
@given(TERMS, TERMS, POINTS)
def test_every_lemma_is_true(a, b, point):
    try:
        lemmas = Query(start(CONTEXT, 2000), le(a, b), wide=True).lemmas(tangents=2)
    except (NoProof, OutOfBudget):
        return
    for lemma in lemmas:
        try:
            assert truth(lemma, point)
        except Unknown:
            continue
