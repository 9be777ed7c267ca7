"""Conditional probabilities and moments as trees.

Conditioning on an event is a quotient, and is written as one. Only conditioning on variables has an operation.
"""

from typing import NamedTuple

from ..tree import ONE, TRUE, ZERO, Node, make, num


def indicator(event: Node) -> Node:
    return make("cases", ONE, event, ZERO, TRUE)


class Condition(NamedTuple):
    """An event, if there is one, and some random variables."""

    event: Node | None = None
    variables: tuple[Node, ...] = ()

    def probability(self, happens: Node) -> Node:
        if self.event is None:
            return self._chance(happens)
        return make("div", self._chance(make("and", happens, self.event)), self._chance(self.event))

    def mean(self, value: Node) -> Node:
        if self.event is None:
            return self._average(value)
        if value.shape:
            within = make("mul", indicator(self.event), value)
        else:
            within = make("cases", value, self.event, ZERO, TRUE)
        return make("div", self._average(within), self._chance(self.event))

    def covariance(self, a: Node, b: Node) -> Node:
        if self == Condition():
            return make("cov", a, b)
        return make("add", self.mean(_outer(a, b)), make("neg", _outer(self.mean(a), self.mean(b))))

    def _chance(self, happens: Node) -> Node:
        return self._average(indicator(happens)) if self.variables else make("prob", happens)

    def _average(self, value: Node) -> Node:
        return make("conditional", value, *self.variables) if self.variables else make("expect", value)


def _outer(a: Node, b: Node) -> Node:
    if not b.shape:
        return make("pow", a, num(2)) if a == b else make("mul", a, b)
    return make("matmul" if a.shape else "mul", a, make("transpose", b))
