"""Events, independence, and conditioning on random variables. SymPy conditions only on a relation."""

from typing import Any

from .base import MatrixValued, Number, Operation, Proposition


class _Unevaluated(Operation):
    def doit(self, **hints: Any) -> Any:
        return self


class ConditionalMean(_Unevaluated, Number):
    """`ConditionalMean(Y, X, ...)`: the mean of Y given the random terms after it, which is itself random."""

    op = "conditional"


class ConditionalMeanMatrix(_Unevaluated, MatrixValued):
    op = "conditional"

    @property
    def shape(self) -> Any:
        return self.args[0].shape


class Occurs(_Unevaluated, Proposition):
    """`Occurs(A)`: the event happens, which `Follows(A, AnyEvent())` declares."""

    op = "occurs"


class Independent(_Unevaluated, Proposition):
    """`Independent(X, Y, *conditions)`, where the conditions are random terms or one event."""

    op = "independent"


class AnyLaw(Operation):
    """That of a real variable with all its moments, which may depend on every letter declared before it."""

    op, data = "law", "any"


class AnyEvent(Operation):
    op, data = "law", "event"


class Partition(Operation):
    """That of each event in a family of which exactly one happens."""

    op, data = "law", "partition"
