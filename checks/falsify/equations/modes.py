"""The solution of a linear equation with constant coefficients, as a formula that limits and integrals can take."""

from collections.abc import Iterator
from math import factorial
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from ..budget import meter
from ..errors import Unknown
from ..numbers.functions import FUNCTIONS
from ..numbers.jets import taylor
from ..numbers.matrices import Matrix
from ..numbers.reals import NIL, Function, Value, is_zero, sign, total
from ..numbers.scalars import exp, power, sqrt


class Mode(NamedTuple):
    """t^degree exp(rate t), times the sine or the cosine of frequency t."""

    degree: int
    rate: Value
    frequency: Value = NIL
    wave: str = ""

    def at(self, t: Value) -> Value:
        value = power(t, fmpq(self.degree))
        if not is_zero(self.rate):
            value = value * exp(t * self.rate)
        sinusoid = FUNCTIONS[self.wave].value if self.wave else None
        return value * sinusoid(t * self.frequency) if sinusoid else value


def _roots(matrix: fmpq_mat) -> Iterator[tuple[Value, Value, int]]:
    """The real part, the imaginary part and the multiplicity of each eigenvalue that is not below the real axis."""
    meter.charge(40 * matrix.nrows() ** 2)
    _, factors = matrix.charpoly().factor()
    for factor, times in factors:
        *lower, lead = factor.coeffs()
        match [c / lead for c in lower]:
            case [c]:
                yield -c, NIL, times
            case [c, b] if b * b < 4 * c:
                yield -b / 2, sqrt(c - b * b / 4), times
            case _:
                for root, _ in factor.complex_roots():
                    if (side := sign(root.imag)) >= 0:
                        yield root.real, root.imag if side else NIL, times


def _orbit(matrix: fmpq_mat, state: list[Value], place: int) -> list[Value]:
    """One entry of the state, of the matrix times it, and so on."""
    step, column, found = Matrix(len(state), len(state), matrix.entries()), Matrix.column(state), []
    for _ in state:
        found.append(column.entries[place])
        column = step @ column
    return found


def _fitted(modes: list[Mode], samples: list[list[Value]], values: list[Value]) -> Function:
    """The combination of the modes whose samples are these values."""
    solved = Matrix.build(len(values), len(modes), lambda k, mode: samples[mode][k]).solve(values)
    if solved is None or solved.kernel:
        raise Unknown("a solution has no formula")
    terms = [(mode, weight) for mode, weight in zip(modes, solved.particular) if not is_zero(weight)]
    return lambda t: total([mode.at(t) * weight for mode, weight in terms])


def flow(matrix: fmpq_mat, state: list[Value], place: int) -> Function:
    """One entry of the x with x' = A x and this state at 0."""
    modes = []
    for rate, frequency, times in _roots(matrix):
        waves = [""] if is_zero(frequency) else ["sin", "cos"]
        modes += [Mode(degree, rate, frequency, wave) for degree in range(times) for wave in waves]
    derivatives = [[c * factorial(k) for k, c in enumerate(taylor(mode.at, NIL, len(state)))] for mode in modes]
    return _fitted(modes, derivatives, _orbit(matrix, state, place))
