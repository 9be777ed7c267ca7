"""`verify` on what a SymPy user has in hand. Each true claim stands beside a near miss."""

import pytest
import sympy as sp
from sympy import Contains, Eq, Matrix, stats

from stepcheck import verify
from stepcheck.symbolic import AtOnePoint, EarlierResult, ForAll, PositiveDefinite

x, t, a, b, mu = sp.symbols("x t a b mu")
s = sp.Symbol("s", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
u, k = sp.IndexedBase("u"), sp.Symbol("k", integer=True)
f, g = sp.Function("f"), sp.Function("g")
M = Matrix([[a, b], [b, a]])
A = sp.MatrixSymbol("A", 2, 2)
v = sp.MatrixSymbol("v", n, 1)
X, Y = stats.Normal("X", mu, s), stats.Normal("Y", 0, 1)
K, U = stats.Poisson("K", s), stats.Uniform("U", 0, s)
E, Var, Cov, P = stats.Expectation, stats.Variance, stats.Covariance, stats.Probability
OSCILLATOR = sp.dsolve(f(x).diff(x, 2) + f(x))
SYSTEM = sp.dsolve([Eq(f(t).diff(t), g(t)), Eq(g(t).diff(t), f(t))])
ROOTS = sp.solve(x**2 - 3 * x + 2, x, dict=True)


def held(left, right):
    return Eq(left, right, evaluate=False)


def among(member, members):
    return Contains(member, members, evaluate=False)


PAIRS = {
    "explicit matrices": ([], held(M * M.T, M.T * M), held(M * M, M)),
    "a product left unevaluated": ([], held(sp.MatMul(M, M), M**2), held(sp.MatMul(M, M), 2 * M)),
    "a determinant": ([], held(sp.Determinant(M), a**2 - b**2), held(sp.Determinant(M), a**2)),
    "an inverse": ([a > b, b > 0], held(sp.Inverse(M), M.inv()), held(sp.Inverse(M), M.adjugate())),
    "an explicit given": ([Eq(A, Matrix([[1, 2], [3, 4]]))], Eq(sp.Trace(A), 5), Eq(sp.Trace(A), 4)),
    "a row times a column": ([], (v.T * v)[0, 0] >= 0, (v.T * v)[0, 0] > 0),
    "definiteness": ([a > b, b > 0], PositiveDefinite(M), PositiveDefinite(-M)),
    "a mean": ([], Eq(E(X**2), mu**2 + s**2), Eq(E(X**2), mu**2 + s)),
    "a variance": ([], Eq(Var(X - Y), s**2 + 1), Eq(Var(X - Y), s**2 - 1)),
    "a covariance": ([], Eq(Cov(K, K + U), s), Eq(Cov(K, K + U), 0)),
    "a probability": ([], Eq(P(s / 4 > U), sp.Rational(1, 4)), Eq(P(s / 4 > U), s / 4)),
    "a binomial": ([], Eq(E(stats.Binomial("B", n, a)), n * a), Eq(E(stats.Binomial("B", n, a)), a)),
    "an interval": ([among(x, sp.Interval(0, 1))], x**2 <= x, x**2 < x),
    "a union": ([among(x, sp.Interval(1, 2) | sp.Interval(-2, -1))], x**2 >= 1, x >= 1),
    "a complement": ([among(x, sp.Reals - sp.FiniteSet(0))], x**2 > 0, x > 0),
    "the naturals": ([among(x, sp.Naturals)], x >= 1, x > 1),
    "a range": ([among(x, sp.Range(1, 4))], x <= 3, x <= 2),
    "an image": ([among(x, sp.imageset(t, t**2, sp.Interval(-1, 1)))], x >= 0, x > 0),
    "a set by a condition": (
        [],
        held(sp.ConditionSet(x, Eq(x**2, 4), sp.Reals), sp.FiniteSet(-2, 2)),
        held(sp.ConditionSet(x, Eq(x**2, 4), sp.Reals), sp.FiniteSet(2)),
    ),
    "solveset": ([among(x, sp.solveset(x**2 - 2, x, sp.Reals))], Eq(x**4, 4), x > 0),
    "solve, as dicts": (ROOTS, Eq(x**2 + 2, 3 * x), Eq(x, 1)),
    "solve, as one given among others": ([ROOTS, x > 1], Eq(x, 2), Eq(x, 1)),
    "solve, as the claim": ([Eq(x**2 + 2, 3 * x)], ROOTS, ROOTS[:1]),
    "solve, of a system": (sp.solve([x + t - a, x - t - b], [x, t]), Eq(x + t, a), Eq(x + t, b)),
    "solve, of an inequality": ([sp.solve(x**2 > 4, x)], abs(x) > 2, x > 2),
    "dsolve": ([OSCILLATOR], Eq(f(x).diff(x, 2) + f(x), 0), Eq(f(x).diff(x, 2) - f(x), 0)),
    "dsolve, where it is defined": (
        [sp.dsolve(x * f(x).diff(x) - 1)],
        Eq(x * f(x).diff(x), 1),
        Eq(f(x).diff(x), 1),
    ),
    "dsolve, of a system": (SYSTEM, Eq(f(t).diff(t), g(t)), Eq(f(t).diff(t), f(t))),
    "a value at one point": ([Eq(f(a), 0)], Eq(f(a) ** 2, 0), Eq(f(b), 0)),
    "bounds that leave one value": ([x >= 0, x <= 0], Eq(x, 2 * x), Eq(x, 1)),
    "an entry from the end": ([], Eq(A[-1, -1], A[1, 1]), Eq(A[-1, -1], A[0, 0])),
    "a function beside LaTeX": (["x > 0"], f(x) ** 2 + x > 0, f(x) + x > 0),
    "an equation marked as of one point": ([AtOnePoint(Eq(f(a), 2 * a))], Eq(f(a) / 2, a), Eq(f(a).diff(a), 2)),
    "a quantifier": ([], ForAll(x, x**2 > x, x > 1), ForAll(x, x**2 > x, x > 0)),
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_true_claim_is_proved_and_its_near_miss_refuted(name):
    given, true, false = PAIRS[name]
    assert (verify(true, given).verdict, verify(false, given).verdict) == ("proved", "refuted")


def test_an_equation_that_may_or_may_not_define_a_function_proves_nothing_elsewhere():
    result = verify(Eq(f(b), 2 * b), given=[Eq(f(a), 2 * a)])
    assert (result.verdict, result.outcome.code) == ("unread", "ambiguous")


def test_a_false_earlier_result_proves_nothing():
    assert not verify(Eq(x + 1, 1 + x, evaluate=False), given=[EarlierResult(a > 0)])


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        (held(sp.Derivative(E(X), mu), 0), [], "law of a random variable depends"),
        (held(sp.Integral(E(X), (mu, 0, 1)), mu), [], "depends on a bound letter"),
        (Eq(E(stats.Cauchy("C", 0, 1)), 0), [], "no counterpart"),
        (Eq(E(stats.Bernoulli("B", a, 5, 0)), a), [], "no counterpart"),
        (Eq(E(X + stats.Normal("X", 0, 1)), mu), [], "two different"),
        (Eq(f(x).diff(x), 1), [Eq(f(x), x), Eq(f(x), -x)], "one at a time"),
        (Eq(Var(X + Y), s**2 + 1), [Eq(X, Y)], "would change its law"),
        (Eq(P(Y > 0), sp.S.Half), [Y > 0], "would change its law"),
        (Eq(Var(x), 0), [Eq(x, 2 * Y)], "would change its law"),
        (Eq(f(x).diff(x), 1), [Eq(f(x), x), Eq(x, 0)], "at one point"),
        (Eq(f(x) * f(x).diff(x), x), [Eq(f(x) ** 2, x**2 + a)], "at one point"),
        (Eq(f(x).diff(x), f(x) - 2), [Eq(f(x), 2)], "at one point"),
        (Eq(sp.Sum(u[k + 1] - u[k], (k, 1, n)), u[n + 1] - u[1]), [], "is not stated"),
        (x > 0, [{x: "1"}], "not a SymPy expression"),
        (x > 0, [[1, 2]], "asserts nothing"),
        (M, [], "asserts nothing"),
        (x > 0, M, "asserts nothing"),
    ],
    ids=str,
)
def test_what_cannot_be_meant_exactly_is_unread(claim, given, reason):
    result = verify(claim, given)
    assert result.verdict == "unread" and reason in result.reason
