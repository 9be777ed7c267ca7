"""SymPy only proposes: a wrong answer gives no proof, and it is asked only when it is needed."""

import os
import subprocess
import sys

import pytest
import sympy
from support import statements
from sympy import I, Rational, atan, exp, floor, log, pi, sqrt, tan

from stepcheck.checks.prove import prove
from stepcheck.checks.prove.calculus.integrals import antiderivative
from stepcheck.checks.prove.kernel.goal import Goal
from stepcheck.checks.prove.proposals import solvers
from stepcheck.checks.prove.sums.normal_form import finite_sums
from stepcheck.checks.verdict import CROSS_CHECK

NATURAL = r"n \in \mathbb{N}"
INTEGRAL = r"\int_0^1 \frac{x e^x}{(1 + x)^2} \, dx = \frac{e}{2} - 1"
SUM = r"\sum_{k=1}^n \frac{k}{(k + 1)!} < 1"
SYSTEM = r"\exists x \in \mathbb{R} : \exists y \in \mathbb{R} : e^x + y = 5 \text{ and } y e^x = 6"


@pytest.fixture
def answer_with(monkeypatch):
    """Have SymPy give one answer to every question. It is a function of the unknown and the other letters."""

    def install(answer):
        asked = []

        def solved(kind, terms, unknowns):
            asked.append(kind)
            others = set().union(*(term.free_symbols for term in terms)) - set(unknowns)
            return (sympy.sympify(answer(unknowns[0], *sympy.ordered(others))),)

        monkeypatch.setattr(solvers, "solved", solved)
        return asked

    return install


@pytest.fixture
def without_own_rules(monkeypatch):
    monkeypatch.setattr(antiderivative, "_by_own_rules", lambda *_: None)
    monkeypatch.setattr(finite_sums, "STEPS", ())
    monkeypatch.setattr(Goal, "_is_false", lambda *_: False)  # a numerical value would end the search early


def proof_of(givens, claim, effort=0.15):
    (statement,) = statements(givens, claim)
    return prove(statement, effort=effort)


def half_angle(x):
    return 2 * atan(tan(x / 2) / sqrt(3)) / sqrt(3)


# The givens, a false claim, and an answer from which it would follow.
LIES = {
    "wrong derivative": ([], r"\int_0^1 \frac{x e^x}{(1 + x)^2} \, dx = e - 1", exp),
    "jump of a tangent": ([], r"\int_0^{2\pi} \frac{dx}{2 + \cos x} = 0", half_angle),
    "jump of a floor": ([], r"\int_{1/2}^{3/2} 2x \, dx = 3", lambda x: x**2 + floor(x)),
    "jump of an arctangent": ([], r"\int_{-1}^1 \frac{dx}{1 + x^2} = -\frac{\pi}{2}", lambda x: -atan(1 / x)),
    "wrong at one index": (
        [NATURAL, "n > 5"],
        r"\sum_{k=1}^n k = \frac{n (n + 1)}{2} + 2",
        lambda k: k * (k - 1) / 2 + sympy.Abs(k - 3) - sympy.Abs(k - 4),
    ),
    "wrong at the first index": (
        [NATURAL, "n > 5"],
        r"\sum_{k=1}^n k = \frac{n (n + 1)}{2} + 2",
        lambda k: k * (k - 1) / 2 + sympy.Abs(k - 1) - sympy.Abs(k - 2),
    ),
    "wrong at r = 1": (
        [NATURAL, "r > 0"],
        r"\left( \sum_{k=1}^n r^k \right) (r - 1)^2 > 0",
        lambda k, r: r**k / (r - 1),
    ),
    "spurious root": ([], r"\exists x > 0 : \sqrt{x} + x = -\ln 2", lambda x: log(2)),
    "root of the squared equation": ([], r"\exists x \in (0, 2) : \sqrt{x} = x - 2", lambda x: 1),
    "complex root": ([], r"\exists x \in \mathbb{R} : e^x = -1", lambda x: I * pi),
    "root that may be complex": ([r"a \in \mathbb{R}"], r"\exists x \in \mathbb{R} : e^x = a", lambda x, a: log(a)),
    "root that is not whole": ([], r"\exists x \in \mathbb{Z} : 4^x = 2", lambda x: Rational(1, 2)),
}


@pytest.mark.parametrize("givens, claim, lie", LIES.values(), ids=LIES)
def test_a_wrong_proposal_gives_no_proof(givens, claim, lie, answer_with, without_own_rules):
    asked = answer_with(lie)
    assert proof_of(givens, claim, effort=0.4) is None
    assert asked


@pytest.mark.parametrize(
    "givens, claim, truth",
    [
        ([], r"\int_1^2 \frac{dx}{1 + x^2} = \frac{\pi}{4} - \arctan\frac{1}{2}", lambda x: -atan(1 / x)),
        ([NATURAL, "r > 1"], r"\sum_{k=1}^n r^k < \frac{r^{n+1}}{r - 1}", lambda k, r: r**k / (r - 1)),
    ],
)
def test_the_same_proposal_gives_a_proof_where_it_is_right(givens, claim, truth, answer_with, without_own_rules):
    answer_with(truth)
    assert "SymPy proposes" in " ".join(proof_of(givens, claim, effort=1).trace)


@pytest.mark.parametrize(
    "givens, claim, check",
    [([], INTEGRAL, "differentiating"), ([NATURAL], SUM, "steps"), ([], SYSTEM, "substituting")],
)
def test_the_evidence_says_who_proposed_and_how_it_was_checked(givens, claim, check):
    trace = proof_of(givens, claim, effort=1).trace
    assert any("SymPy proposes" in sentence and check in sentence for sentence in trace)


@pytest.mark.parametrize(
    "givens, claim", [([], INTEGRAL), ([NATURAL], SUM), ([], r"\exists x > 0 : e^x = \frac{1}{2}")]
)
def test_the_cross_check_does_not_ask(givens, claim, answer_with):
    asked = answer_with(lambda *_: 0)
    assert proof_of(givens, claim, CROSS_CHECK) is None
    assert not asked


def test_a_claim_that_our_own_rules_prove_does_not_ask(answer_with):
    asked = answer_with(lambda *_: 0)
    assert proof_of([], r"\int_0^1 \frac{e^x}{1 + x} \, dx > 0", effort=1)
    assert not asked


x, a = sympy.symbols("x a", positive=True)


@pytest.mark.parametrize(
    "solver, term",
    [
        (solvers.antiderivatives, 1 / (x**3 + x + 1)),
        (solvers.antiderivatives, 1 / (x**4 + a * x**2 + 1)),
        (solvers.antiderivatives, log(x**3 / (x**2 + 97) + 3)),
        (solvers.antidifferences, sympy.gamma(999 * x)),
        (solvers.solutions, exp(3 * x) + sympy.sin(x) - a),
    ],
)
def test_what_could_take_minutes_is_not_attempted(solver, term):
    assert solver([term], [x]) == []


def test_the_proofs_do_not_depend_on_the_hash_seed_or_the_order():
    program = (
        "import sys; from stepcheck.checks.prove import prove; from stepcheck.checks.read import read_statements\n"
        "print(sorted(prove(*read_statements(claim, [sys.argv[1]])).trace for claim in sys.argv[2:]))"
    )
    runs = {"1": [INTEGRAL, SUM, SYSTEM], "2": [SYSTEM, SUM, INTEGRAL]}
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program, NATURAL, *claims], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed, claims in runs.items()
    )
    assert first == second
