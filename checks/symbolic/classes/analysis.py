"""Real functions, and the calculus of matrices."""

from typing import Any

import sympy

from .base import MatrixValued, Number, Operation, Proposition, explicit, in_entries


class RealRoot(Number):
    """`RealRoot(a, n)`, which is negative for a negative a and an odd n."""

    op, data = "call", "root"

    def evaluate(self, radicand: Any, degree: Any) -> Any:
        return sympy.real_root(radicand, degree)


class Phi(Number):
    """The distribution function of the standard normal law."""

    op, data = "call", "Phi"

    def evaluate(self, x: Any) -> Any:
        return (1 + sympy.erf(x / sympy.sqrt(2))) / 2


class _Derivative(Operation):
    order = 1

    def evaluate(self, letter: Any, body: Any, point: Any) -> Any:
        if not (written_out := in_entries(letter, body)):
            return None
        unknown, value = written_out
        if letter.is_Matrix:
            point = explicit(point)
            slopes = sympy.hessian(value, list(unknown)) if self.order == 2 else unknown.applyfunc(value.diff)
            return sympy.ImmutableMatrix(slopes).subs(dict(zip(unknown, point)))
        value = explicit(value) if value.is_Matrix else value
        return None if value is None else value.diff(unknown).subs(unknown, point)


class DerivativeAt(_Derivative, Number):
    """`DerivativeAt(x, body, point)`. SymPy's `Subs` would simplify the body as it is built."""

    op = "diff"


class MatrixDerivative(_Derivative, MatrixValued):
    """`MatrixDerivative(x, body, point)`: of a matrix by a number, or the gradient of a number, in the shape of x."""

    op = "diff"

    @property
    def shape(self) -> Any:
        letter, body, _ = self.args
        return letter.shape if letter.is_Matrix else body.shape


class Hessian(_Derivative, MatrixValued):
    """`Hessian(x, body, point)`, by a column x."""

    op = "hessian"
    order = 2

    @property
    def shape(self) -> Any:
        return (self.args[0].rows,) * 2


class Antiderivative(Number):
    """`Antiderivative(f, u)`, the integral of f du. SymPy's `Integral` needs u to be a symbol."""

    op = "antiderivative"


class BoundedNear(Proposition):
    """`BoundedNear(x, body, point)`, on both sides of the point. SymPy's `Order` would absorb terms as it is built."""

    op, data = "bounded", ""

    def evaluate(self, letter: Any, body: Any, point: Any) -> Any:
        sides = "+" if point.is_infinite else self.data or "+-"
        ends = [sympy.limit(body.doit(), letter, point, side) for side in sides]
        if any(end.is_infinite for end in ends):
            return sympy.false
        return sympy.true if all(end.is_finite for end in ends) else None


class BoundedNearFromAbove(BoundedNear):
    data = "+"


class BoundedNearFromBelow(BoundedNear):
    data = "-"


class _Entrywise(MatrixValued):
    @property
    def shape(self) -> Any:
        return self.args[1].shape

    def evaluate(self, letter: Any, body: Any, *rest: Any) -> Any:
        entries = explicit(body.doit())
        return None if entries is None else entries.applyfunc(lambda entry: self.of_entry(letter, entry, *rest))


class MatrixIntegral(_Entrywise):
    """`MatrixIntegral(x, body, low, high)`."""

    op = "integral"

    def of_entry(self, letter: Any, entry: Any, low: Any, high: Any) -> Any:
        return sympy.integrate(entry, (letter, low, high))


class MatrixLimit(_Entrywise):
    """`MatrixLimit(x, body, point)`, from both sides."""

    op, data = "limit", ""

    def of_entry(self, letter: Any, entry: Any, point: Any) -> Any:
        return sympy.limit(entry, letter, point, self.data or "+-")


class MatrixLimitFromAbove(MatrixLimit):
    data = "+"


class MatrixLimitFromBelow(MatrixLimit):
    data = "-"
