"""What follows the bar in a probability, a moment or a statement of independence.

Conditioning on an event is a quotient, and is written as one. Only conditioning on variables needs the tree's help.
"""

from typing import NamedTuple

from ....tree import COUNTS, ONE, TRUE, ZERO, Node, make, num
from ...syntax.nodes import Syntax, fault
from ..lists import conjoined
from ..reader import Reader
from .events import event, indicator, is_event, require_random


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


def split_at_bar(reader: Reader, syntax: Syntax) -> tuple[Syntax, Condition]:
    """What stands before the bar, and the meaning of what follows it."""
    if syntax.kind != "conditioned":
        return syntax, Condition()
    subject, written = syntax.args
    events, variables = [], []
    for item in written.items:
        if is_event(reader, item):
            events.append(event(reader, item))
            require_random(events[-1], item)
            _refuse_value_of_density(reader, events[-1], item)
        else:
            variables += _variables(reader, item)
    return subject, Condition(conjoined(events) if events else None, tuple(variables))


def _variables(reader: Reader, item: Syntax) -> list[Node]:
    """A random term, or those in a tuple."""
    if item.kind == "group" and item.content.kind == "list":
        return [variable for inner in item.content.items for variable in _variables(reader, inner)]
    value = indicator(event(reader, item)) if is_event(reader, item) else reader.term(item)
    require_random(value, item)
    return [value]


def _refuse_value_of_density(reader: Reader, happens: Node, at: Syntax) -> None:
    """Books condition on `X = x` for a continuous X, though that event has the probability 0."""
    laws = [law.law.data for law in reader.scope.laws if law.variable.symbol in happens.free and law.law.args]
    if happens.op == "eq" and not COUNTS.issuperset(laws):
        message = "A continuous variable takes any one value with probability 0, so this condition is not read."
        raise fault(
            "unsupported", at, message, r"Condition on the variable itself, as in `\operatorname{E}[Y \mid X]`."
        )


def independence(reader: Reader, left: Syntax, right: Syntax) -> Node:
    r"""`left \perp right`, where the right may have a condition. For two events that is an equation."""
    right, condition = split_at_bar(reader, right)
    if all(is_event(reader, side) and side.unbracketed.kind != "list" for side in (left, right)):
        first, second = event(reader, left), event(reader, right)
        product = make("mul", condition.probability(first), condition.probability(second))
        return make("eq", condition.probability(make("and", first, second)), product)
    if condition.event and condition.variables:
        raise fault("unsupported", right, "Variables are independent given an event or given variables, not both.")
    sides = (as_one(_variables(reader, side)) for side in (left, right))
    return make("independent", *sides, *([condition.event] if condition.event else condition.variables))


def as_one(variables: list[Node]) -> Node:
    """A single variable, or the column of several numbers."""
    return variables[0] if len(variables) == 1 else Node("matrix", tuple(variables), shape=(num(len(variables)), ONE))
