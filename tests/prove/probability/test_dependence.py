"""What the prover must not prove of dependent variables, though the falsifier may have no witness against it."""

import pytest

from stepcheck.checks.prove import prove
from stepcheck.checks.read import read_statements

XY = r"X, Y \text{ random}"
NORMAL = r"Z \sim \mathcal{N}(0, 1)"
SEQUENCE = [r"i \in \mathbb{N}", r"N \sim \operatorname{Poisson}(2)", r"X_i \overset{\text{iid}}{\sim} (1, 1)"]
RATE = [r"\Lambda \sim \operatorname{Exp}(1)", r"T \mid \Lambda \sim \operatorname{Exp}(\Lambda)"]
PAIR = [r"i = 1, 2", r"X_i \overset{\text{iid}}{\sim} \operatorname{Exp}(1)"]

UNPROVABLE = [
    # The mean need not exist.
    ([XY], r"E[e^X] = E[e^X]"),
    ([XY, "X > 0"], r"E[1/X] \ge 1/E[X]"),
    ([XY, "X > 0"], r"E[\ln X] \le \ln E[X]"),
    ([XY, r"g : \mathbb{R} \to \mathbb{R}"], r"E[E[g(X) Y \mid X]] = E[g(X) Y]"),
    ([XY, r"X \perp Y", "E[Y] = 0"], r"E[e^X Y] = 0"),
    ([XY, r"E[Y \mid X] = 0"], r"E[e^X Y] = 0"),
    (RATE, r"E[T] = E[T]"),
    ([*RATE, r"W \mid T \sim \mathcal{N}(0, T^2)"], "E[W] = 0"),
    (SEQUENCE, r"E\left[\left(\sum_{i=1}^N X_i\right)^3\right] \ge -100"),
    # An arbitrary letter may depend on those before it.
    ([NORMAL, XY], r"\operatorname{Cov}(Z, X) = 0"),
    ([NORMAL, XY], r"E[Z \mid X] = 0"),
    ([NORMAL, XY], r"Z \perp X"),
    ([NORMAL, XY, r"W \mid X \sim \mathcal{N}(X, 1)"], r"E[Z W] = 0"),
    ([NORMAL, r"A \text{ event}"], r"P(A, Z > 0) = P(A) / 2"),
    # What holds of one value is not known inside a mean.
    ([NORMAL], r"Z > 0 \implies E[Z \mid Z^2] > 0"),
    ([NORMAL, r"W \mid Z \sim \mathcal{N}(Z, 1)"], r"Z = 1 \implies E[W] = 1"),
    ([NORMAL, r"W \mid Z \sim \mathcal{N}(Z, 1)"], r"W > 0 \implies P(W > 0 \mid Z) = 1"),
    (SEQUENCE, r"\sum_{i=1}^N E[N] = E[N^2]"),
    (SEQUENCE, r"E\left[\sum_{i=1}^N X_i\right] = N"),
    # What is given is not drawn again, and a child tells of its parent.
    (PAIR, r"E[X_1 \mid X_i] = 1"),
    (PAIR, r"E[X_1 \mid X_1 + X_2] = 1"),
    (PAIR, r"E[X_1 \mid X_1 + 2 X_2] = (X_1 + 2 X_2) / 2"),
    (PAIR, r"E\left[\sum_i X_i \,\middle|\, X_i\right] = \sum_i X_i"),
    (RATE, r"E[\Lambda \mid T] = 1"),
    ([NORMAL, r"W \mid Z \sim \mathcal{N}(Z, 1)"], r"E[Z \mid W^2] = W / 2"),
    ([NORMAL, r"W \mid Z \sim \mathcal{N}(0, Z^2)"], r"W \perp Z"),
    ([NORMAL, r"W \mid Z \sim \mathcal{N}(0, Z^2)"], r"W \sim \mathcal{N}(0, 1)"),
    ([XY, r"a \in \mathbb{R}"], r"E[X \mid a X] = X"),
    ([r"X, Y, Z \text{ random}", r"X \perp Y"], r"E[X Y \mid Z] = E[X \mid Z] E[Y \mid Z]"),
    ([r"X, Y, Z \text{ random}", r"X \perp Y", r"X \perp Z"], r"E[X Y Z] = E[X] E[Y Z]"),
    ([r"X, Y, Z \text{ random}", r"E[Y \mid X] = 0"], r"E[Y \mid X, Z] = 0"),
]


@pytest.mark.parametrize(("given", "claim"), UNPROVABLE)
def test_it_is_not_proved(given: list[str], claim: str) -> None:
    (statement,) = read_statements(claim, given)
    assert prove(statement, effort=0.3) is None
