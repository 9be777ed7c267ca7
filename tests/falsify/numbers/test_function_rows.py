"""Each row of the table of functions agrees with itself, and a new row is all that a new function needs."""

from fractions import Fraction

import pytest
from flint import arb, fmpq

from stepcheck.checks import tree
from stepcheck.checks.core.statement import Context, Statement
from stepcheck.checks.falsify import Unknown, enclose, evaluate, falsify
from stepcheck.checks.falsify.budget import working
from stepcheck.checks.falsify.numbers.asymptotic import Expansion
from stepcheck.checks.falsify.numbers.exact import EXACT_PI
from stepcheck.checks.falsify.numbers.functions import FUNCTIONS, Named
from stepcheck.checks.falsify.numbers.jets import taylor
from stepcheck.checks.falsify.numbers.reals import ball, on_ball, sign
from stepcheck.checks.falsify.numbers.scalars import Domain, Elementary, divide, exp
from stepcheck.checks.tree import INFINITY, ONE, TWO, ZERO, Symbol, call, make, num, var

ELEMENTARY = {name: row.value for name, row in FUNCTIONS.items() if isinstance(row.value, Elementary)}
X = var(Symbol("x"))


def test_every_function_of_the_tree_has_a_row():
    assert FUNCTIONS.keys() == tree.FUNCTIONS.keys()


@pytest.mark.parametrize("name", ELEMENTARY)
def test_the_derivative_agrees_with_a_difference_quotient(name):
    function, x, h = ELEMENTARY[name], fmpq(2, 5), fmpq(1, 10**9)
    with working(1, 10_000):
        quotient = (function(x + h) - function(x - h)) / (2 * h)
        _, slope = taylor(function, x, 1)
        assert abs(ball(slope - quotient)) < 1e-12


@pytest.mark.parametrize(
    ("name", "x", "y"), [(name, x, y) for name, function in ELEMENTARY.items() for x, y in function.rational_values]
)
def test_a_rational_value_lies_in_the_ball(name, x, y):
    assert ELEMENTARY[name].value(x).contains(y)


@pytest.mark.parametrize("name", [name for name, function in ELEMENTARY.items() if function.exact])
def test_an_exact_value_lies_in_the_ball(name):
    function = ELEMENTARY[name]
    points = [fmpq(k, 2) for k in range(-2, 3)] + [EXACT_PI * fmpq(k, 12) for k in range(-25, 26)]
    known = [(x, y) for x in points if (y := function.exact(x)) is not None]
    assert known
    assert all(ball(y).overlaps(function.value(ball(x))) for x, y in known)


@pytest.mark.parametrize("name", [name for name, function in ELEMENTARY.items() if function.at_infinity])
def test_the_expansion_at_infinity_holds_the_values_far_out(name):
    function = ELEMENTARY[name]
    with working(1, 1_000_000):
        u = Expansion.variable(fmpq(20), depth=4)
        # Those that grow without bound are set against their neighbouring values.
        bounded = {
            "gamma": lambda x: divide(function(x), function(x + 1)),
            "digamma": lambda x: function(x + 1) - function(x),
        }
        far_out = bounded.get(name, function)
        values = u.of(far_out(u)).range()
        assert all(values.overlaps(ball(far_out(fmpq(x)))) for x in (20, 33, 1000))


@pytest.fixture
def ei(monkeypatch):
    """The exponential integral, as docs/testing.md adds it."""
    row = Named(
        Elementary(
            "Ei",
            on_ball(arb.ei),
            derivative=lambda x: divide(exp(x), x),
            domain=Domain(lambda x: sign(x) == 0, "the exponential integral at 0"),
        ),
        changes_at_zero=True,
    )
    monkeypatch.setitem(FUNCTIONS, "Ei", row)
    return lambda x: call("Ei", x)


def test_one_row_gives_a_new_function_its_calculus(ei):
    assert evaluate(make("diff", X, ei(X), ONE)).overlaps(arb(1).exp())
    assert evaluate(make("limit", X, ei(X), ONE, data="")).overlaps(arb(1).ei())
    assert abs(evaluate(make("integral", X, ei(X), ONE, TWO)) - 3.342576625) < 1e-8
    low, high = enclose(ei(make("about", ONE, num(Fraction(1, 100)))))
    assert 1.867 < low < 1.868 and 1.922 < high < 1.923


def test_one_row_gives_a_new_function_its_domain(ei):
    shifted = ei(make("add", make("mul", num(7), X), num(-3)))
    trivial = Statement(make("lt", shifted, make("add", shifted, ONE)), Context((X,)))
    witness = falsify(trivial).witness
    assert (witness.values, witness.undefined) == ((("x", "3/7"),), "the exponential integral at 0")
    assert falsify(trivial, defined_only=True).witness is None


def test_what_a_row_leaves_out_is_unknown(ei):
    with pytest.raises(Unknown):
        evaluate(make("limit", X, ei(X), INFINITY, data=""))
    with pytest.raises(Unknown):
        enclose(ei(make("about", ZERO, ONE)))
