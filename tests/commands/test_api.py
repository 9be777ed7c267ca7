import multiprocessing

import pytest
import sympy as sp
from sympy import Eq, Sum

import stepcheck
from stepcheck import verify

x, y = sp.symbols("x y", real=True)
a, sigma = sp.symbols("a sigma", positive=True)
n, p = sp.symbols("n p", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
u, w = sp.IndexedBase("u"), sp.IndexedBase("w", positive=True)
v = sp.IndexedBase("v", shape=(n,))
A, B = sp.MatrixSymbol("A", n, p), sp.MatrixSymbol("B", p, n)
S, z = sp.MatrixSymbol("S", n, n), sp.MatrixSymbol("z", n, 1)
f = sp.Function("f")
index = sp.Idx("m", n)


def equal(left, right):
    return Eq(left, right, evaluate=False)


def deviations(low, high, count):
    return Sum(u[i] - Sum(u[j], (j, low, high)) / count, (i, low, high))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (Eq((x + y) ** 2, x**2 + 2 * x * y + y**2), Eq((x + y) ** 2, x**2 + y**2)),
        (sp.log(a) <= a - 1, sp.log(x) <= x - 1),
        (equal((a**2 + a) / a, a + 1), equal((x**2 + x) / x, x + 1)),
        (equal(sp.Float("0.1") * x, x / 10), equal(sp.Float("0.333") * x, x / 3)),
        (equal(deviations(1, n, n), 0), equal(deviations(1, n, n + 1), 0)),
        (equal(deviations(0, n - 1, n), 0), equal(deviations(0, n, n), 0)),
        (sp.Gt(Sum(w[i], (i, 1, n)), 0, evaluate=False), sp.Gt(Sum(u[i], (i, 1, n)), 0, evaluate=False)),
        (sp.Ge(Sum(v[i] ** 2, (i, 0, n - 1)), v[0] ** 2), sp.Ge(Sum(v[i] ** 2, (i, 0, n - 1)), v[n] ** 2)),
        (sp.Ge(v[index] ** 2, 0), sp.Ge(v[index] ** 2, v[0])),
        (Eq(Sum(k, (k, 1, n)), n * (n + 1) / 2), Eq(Sum(k, (k, 1, n)), n * (n - 1) / 2)),
        (equal(sp.Trace(A * B), sp.Trace(B * A)), equal(sp.Trace(S * S), sp.Trace(S * S.T))),
        (equal(sp.Transpose(A * B), B.T * A.T), equal(S * S.T, S.T * S)),
        (sp.Ge(sp.Trace(z.T * z), 0), equal(sp.MatMul(S, sp.Inverse(S)), sp.Identity(n))),
        (equal(sp.Derivative(f(x) ** 2, x), 2 * f(x) * f(x).diff(x)), equal(sp.Derivative(sp.Abs(x), x), sp.sign(x))),
        (equal(sp.Integral(x**2, (x, 0, a)), a**3 / 3), equal(sp.Integral(sp.Abs(y), (y, -1, 1)), 0)),
        (equal(sp.Limit(sp.sin(x) / x, x, 0, "+-"), 1), equal(sp.Limit(sp.sin(x) / x, x, 0), 0)),
        (sp.Implies(x > 1, x**2 > x), sp.Equivalent(x > 1, x**2 > x)),
        (Eq(sp.Piecewise((x, x > 0), (0, True)), sp.Max(x, 0)), Eq(sp.Piecewise((x, x > 0)), sp.Max(x, 0))),
        (sp.true, sp.false),
    ],
    ids=str,
)
def test_sympy_claims_are_proved_and_their_near_misses_refuted(true, false):
    assert (verify(true).verdict, verify(false).verdict) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sqrt{x^2} = x", "x > 0"),
        (r"$\sqrt{x^2} = x$", [x > 0]),
        (Eq(sp.Abs(x), x), ["x > 0"]),
        (Eq(sp.Abs(x), x), x > 0),
        (Eq(y, a**2), ["y := a^2"]),
        (equal(S.T * S, S * S), [equal(S.T, S)]),
    ],
    ids=str,
)
def test_latex_and_sympy_mix(claim, given):
    assert verify(claim, given=given).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        ((x + 1) ** 2 == x**2 + 2 * x + 1, [], "Write `Eq(a, b)`"),
        (x + 1, [], "asserts nothing"),
        ("x + 1", ["x > 0"], "asserts nothing"),
        (Eq(sp.zeta(x), 1), [], "zeta"),
        (equal(sp.gamma(sp.I * x), 0), [], "only real terms"),
        (equal(sp.Symbol("c", imaginary=True), 0), [], "complex=True"),
        (Eq(x, sp.Symbol("x", positive=True)), [], "two different"),
        (Eq(u[i], 0), [], "shape=(n,)"),
        (equal(Sum(u[i], (i, 1, sp.Symbol("N", integer=True, nonnegative=True))), 0), [], "cannot be 0"),
        (equal(Sum(k, (k, 1, x)), 0), [], "integer=True"),
        ("q = q", [], "q"),
        ("1 = 1", [r"x > \nonsense"], "nonsense"),
    ],
    ids=str,
)
def test_what_is_not_understood_is_unread_with_the_reason(claim, given, reason):
    result = verify(claim, given)
    assert (result.verdict, result.statement, bool(result)) == ("unread", None, False)
    assert reason in result.reason


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], [x > 1, x < 0]])
def test_contradictory_givens_prove_nothing(given):
    assert verify(Eq(x, 7), given).outcome.code == "contradictory-givens"


def test_a_result_holds_the_statement_and_the_counterexample():
    result = verify("2 x = x + x = x / x \\cdot 2 x", [r"x \in \mathbb{R}"])
    assert [link.verdict for link in result.links] == ["proved", "refuted"]
    assert (result.verdict, result.counterexample) == ("refuted", {"x": "0"})
    assert "counterexample: x = 0" in repr(result)
    assert isinstance(verify("x < x + 1", "x > 0").statement, sp.StrictLessThan)


def test_a_result_shows_in_jupyter_with_its_text_escaped():
    assert "<math" in verify("x < x + 1", "x > 0")._repr_html_()
    assert "<script" not in verify(r"\text{<script>} = <script>")._repr_html_()


def test_verify_works_inside_a_pool_of_processes():
    assert verify("1 < 2")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert [result.verdict for result in pool.map(verify, ["2 < 3", "3 < 2"])] == ["proved", "refuted"]


def test_check_returns_the_report(write):
    report = stepcheck.check(write("a.md", "$1 + 1 = 2 = 3$"))
    assert [claim.verdict for claim in report.claims] == ["proved", "refuted"]
    assert not report.passed and "a.md:1:" in repr(report)
    with pytest.raises(stepcheck.UsageError, match="does not exist"):
        stepcheck.check("nowhere")
