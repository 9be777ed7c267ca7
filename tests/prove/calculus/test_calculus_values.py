"""The prover's rules keep the value: the falsifier, which shares no mathematics with them, evaluates both trees."""

from fractions import Fraction

import pytest
from flint import arb
from support import statements

from stepcheck.checks.falsify import evaluate
from stepcheck.checks.prove.calculus.derivatives.derivative import expand_derivative
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.tree import num, substitute

FUNCTIONS = [
    *(rf"\{name}(u)" for name in ("exp", "ln", "sin", "cos", "tan", "arcsin", "arccos", "arctan", "Phi")),
    *(rf"\{name}(u)" for name in ("sinh", "cosh", "tanh", "operatorname{erf}")),
    *(r"\sqrt{u}", r"\sqrt[3]{u - 1}", "|u - 1|^3", "(u)^{u}", r"\max(u, 1/9)", r"\frac{1}{u - 1}"),
]


def term(given, text):
    [statement] = statements(given, f"{text} = 0")
    return statement.proposition.args[0], statement.context


def agree(a, b):
    return abs(arb(evaluate(a)) - arb(evaluate(b))) < 1e-9


@pytest.mark.parametrize("function", FUNCTIONS)
def test_second_derivatives(function):
    node, context = term(["x > 0"], rf"\frac{{d^2}}{{dx^2}} \left( x {function.replace('u', 'x^2')} \right)")
    at = {context.variables[0].symbol: num(Fraction(3, 5))}
    assert agree(substitute(node, at), substitute(expand_derivative(node)[0], at))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_expansions_to_second_order(function):
    left, middle, right = (function.replace("u", point) for point in ("1/2 - h", "1/2", "1/2 + h"))
    node, context = term([], rf"\lim_{{h \to 0}} \frac{{{left} - 2 {middle} + {right}}}{{h^2}}")
    curvature, _ = term(["x > 0"], rf"\left. \frac{{d^2}}{{dx^2}} {function.replace('u', 'x')} \right|_{{x = 1/2}}")
    assert agree(curvature, start(context).normal(node))


@pytest.mark.parametrize(
    "integrand",
    [
        r"t^2 e^{-t} \sin(3t)",
        r"t^3 e^{t - 2 t^2}",
        r"\sqrt{t} \, (\ln t)^2",
        r"\frac{t^4 + 1}{(t + 1)^2 (t^2 + t + 1)}",
        r"\frac{t}{(t^2 + 3)^3} + \frac{1}{t^2 - 5}",
        r"t^2 \sqrt{9 - t^2}",
        r"\frac{t + 1}{(t^2 + 2)^{5/2}}",
        r"\frac{1}{1 + e^t}",
        r"\frac{\cos t}{2 + \sin t}",
        r"t \arctan t",
    ],
)
def test_integrals_come_out_in_closed_form(integrand):
    node, context = term([], rf"\int_1^2 \left( {integrand} \right) dt")
    value = start(context).normal(node)
    assert all(part.op != "integral" for part in value.walk())
    assert agree(node, value)


@pytest.mark.parametrize("integral", [r"\int_0^a |t| \, dt", r"\int_0^1 |t - a| \, dt"])
def test_a_corner_of_unknown_place_gives_a_closed_form_in_cases(integral):
    node, context = term([r"a \in \mathbb{R}"], integral)
    value = start(context).normal(node)
    assert all(part.op != "integral" for part in value.walk())
    [a] = node.free
    for point in (-1, Fraction(1, 3), 2):
        assert agree(substitute(node, {a: num(point)}), substitute(value, {a: num(point)}))
