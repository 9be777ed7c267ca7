"""Random matrix terms, judged by the falsifier's evaluator: normal forms keep values, and certificates are right."""

import random

import flint
import pytest
from support import statements

from stepcheck.checks.falsify import Matrix, evaluate
from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.rules import NoProof, OutOfBudget
from stepcheck.checks.prove.matrices.definite import definiteness
from stepcheck.checks.prove.matrices.normal_form.ring import DEFINITE
from stepcheck.checks.prove.matrices.normal_form.translate import matrix_of, ring_of
from stepcheck.checks.tree import num

DECLARED = [
    r"n, p \in \mathbb{N}",
    r"A, B \in \mathbb{R}^{n \times n}",
    r"X \in \mathbb{R}^{n \times p}",
    r"u, v \in \mathbb{R}^n",
    r"t \in \mathbb{R}",
    r"k \in \mathbb{N}",
    r"k \le n",
]
VALUES = {
    "A": [[1, 2, 0], [-1, 3, 1], [2, 0, -2]],
    "B": [[0, 1, 2], [1, -1, 0], [3, 1, 4]],
    "X": [[1, 2], [2, 4], [-1, -2]],
    "u": [[1], [-2], [0]],
    "v": [[2], [1], [-3]],
}
# Hypotheses, with values that meet them.
WORLDS = {
    "free": ([], {}),
    "definite": (
        [r"A \succ 0", r"B \succeq 0", r"\operatorname{rank}(X) = p"],
        {
            "A": [[2, 1, 0], [1, 3, -1], [0, -1, 1]],
            "B": [[1, 2, 0], [2, 4, 0], [0, 0, 0]],
            "X": [[1, 0], [1, 2], [1, -1]],
        },
    ),
    "orthogonal": (
        ["A^T A = I", "B^T = -B", "A u = t u"],
        {"A": [[0, 1, 0], [1, 0, 0], [0, 0, 1]], "B": [[0, 1, 2], [-1, 0, 3], [-2, -3, 0]], "u": [[1], [-1], [0]]},
    ),
    "idempotent": (
        ["A^2 = A", r"\det B \neq 0", "X^T v = 0"],
        {"A": [[1, 2, 0], [0, 0, 0], [0, 0, 1]], "v": [[2], [-1], [0]]},
    ),
}
LEAVES = ["A", "A", "B", "B", "I_n", "X X^T", "X X^+", "u v^T", "u u^T", r"\operatorname{diag}(v)"]
LEAVES += [r"\mathbf{1}_n \mathbf{1}_n^T", r"X (X^T X + I_p)^{-1} X^T"]
SQUARES = ["(# + #)", "(# - #)", "(#) (#)", "(#) (#)", "(#)^T", r"t \cdot (#)", "(#)^{-1}", "(#)^+", "(I_n + #)"]
SCALARS = [r"\operatorname{tr}(#)", r"\det(#)", r"\operatorname{rank}(#)", "u^T (#) v", "u^T (#) u", "(#)_{k1}"]
FORMS = ["#", "# - #", "(@)^T (#) (@)", "(@)^T (@) - #", "I_n - #", "(@) + (@)^T + #"]
ROUNDS = 20


def square(chance, depth):
    return fill(chance.choice(SQUARES), chance, depth - 1) if depth and chance.random() < 0.8 else chance.choice(LEAVES)


def fill(template, chance, depth):
    template = template.replace("@", square(chance, 0))
    return "".join(square(chance, depth) if sign == "#" else sign for sign in template)


def cases(world, templates, depth):
    """Each a goal, a term, and the means to evaluate it in the world."""
    hypotheses, special = WORLDS[world]
    chance = random.Random(world + templates[0])
    numbers = {"n": 3, "p": 2, "t": -1, "k": 2}
    for name, rows in {**VALUES, **special}.items():
        numbers[name] = Matrix(len(rows), len(rows[0]), [evaluate(num(entry)) for row in rows for entry in row])
    for _ in range(ROUNDS):
        text = fill(chance.choice(templates), chance, depth)
        [statement] = statements(DECLARED + hypotheses, f"{text} = {text}")
        values = {x.symbol: numbers[x.symbol.name] for x in statement.context.variables}
        yield text, start(statement.context), statement.proposition.args[0], values


def plain(node, values):
    value = evaluate(node, values=values)
    return value.tolist() if isinstance(value, Matrix) else value


@pytest.mark.parametrize("templates", [["#"], SCALARS], ids=["matrices", "scalars"])
@pytest.mark.parametrize("world", WORLDS)
def test_a_normal_form_is_defined_and_keeps_the_value(world, templates):
    compared = 0
    for text, goal, node, values in cases(world, templates, 2):
        try:
            ring = ring_of(goal)
            normal = ring.alphabet.node(matrix_of(ring, node))
        except (NoProof, OutOfBudget):
            continue
        after, before = plain(normal, values), plain(node, values)
        assert after.overlaps(flint.arb(before)) if isinstance(after, flint.arb) else after == before, text
        compared += 1
    assert compared > ROUNDS // 3


@pytest.mark.parametrize("world", WORLDS)
def test_a_certified_matrix_is_definite(world):
    certified = 0
    for text, goal, node, values in cases(world, FORMS, 1):
        try:
            ring = ring_of(goal)
            found = definiteness(ring, matrix_of(ring, node))
        except (NoProof, OutOfBudget):
            continue
        if found:
            matrix = flint.fmpq_mat(plain(node, values))
            # The eigenvalues of a symmetric matrix are not negative just when these coefficients alternate in sign.
            signed = [c * (-1) ** (3 - k) for k, c in enumerate(matrix.charpoly().coeffs())]
            assert matrix == matrix.transpose() and min(signed) >= 0, text
            assert found < DEFINITE or matrix.det() > 0, text
            certified += 1
    assert certified
