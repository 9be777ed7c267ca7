"""What follows the bar in a probability, a moment, a law or a statement of independence."""

from collections.abc import Sequence

from ....core.conditioning import Condition, indicator
from ....tree import COUNTS, ONE, ZERO, Node, call, make, num, random_among
from ...syntax.nodes import Syntax, fault
from ..lists import conjoined
from ..propositions.laws import law
from ..reader import Reader
from .events import event, is_event, require_random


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


def _is_tuple(item: Syntax) -> bool:
    r"""Whether it is like `(X, Y)` or `\{A, B\}`. In braces, relations make one event."""
    if item.kind not in ("group", "set") or item.content.kind != "list":
        return False
    return item.kind == "group" or all(part.kind != "chain" for part in item.content.items)


def _variables(reader: Reader, item: Syntax) -> list[Node]:
    """A random term, or those in a tuple."""
    if _is_tuple(item):
        return [variable for inner in item.content.items for variable in _variables(reader, inner)]
    value = indicator(event(reader, item)) if is_event(reader, item) else reader.term(item)
    require_random(value, item)
    return [value]


def _refuse_value_of_density(reader: Reader, happens: Node, at: Syntax) -> None:
    """Books condition on `X = x` for a continuous X, though that event has the probability 0."""
    laws = [own.law.data for own in reader.scope.laws if own.variable.symbol in happens.free and not own.is_arbitrary]
    if happens.op == "eq" and not COUNTS.issuperset(laws):
        message = "A continuous variable takes any one value with probability 0, so this condition is not read."
        raise fault(
            "unsupported", at, message, r"Condition on the variable itself, as in `\operatorname{E}[Y \mid X]`."
        )


def independence(reader: Reader, left: Syntax, right: Syntax) -> Node:
    r"""`left \perp right`, where the right may have a condition. For two events that is an equation."""
    right, condition = split_at_bar(reader, right)
    has_tuple = any(_is_tuple(side) or side.unbracketed.kind == "list" for side in (left, right))
    if not has_tuple and is_event(reader, left) and is_event(reader, right):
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


def conditional_law(reader: Reader, value: Node, syntax: Syntax) -> Node:
    """The claim that the value has a law, given the condition in `syntax`.

    For a normal law given variables, it says that the standardised value is standard normal and independent of them.
    """
    written, condition = split_at_bar(reader, syntax)
    claimed = law(reader, written, reader.shapes.scalar(value))
    if is_random_beside(claimed, condition.variables):
        raise fault("unsupported", written, "A law's parameter is random only through what it is given.")
    if claimed.data == "moments":
        sides = zip((condition.mean(value), condition.covariance(value, value)), claimed.args)
        return conjoined([make("eq", *pair) for pair in sides])
    if claimed.data == "normal" and condition.event is None:
        mean, variance = claimed.args
        standard = make("div", make("add", value, make("neg", mean)), call("sqrt", variance))
        is_standard = make("follows", standard, make("law", ZERO, ONE, data="normal"))
        return make("and", is_standard, make("independent", standard, as_one(list(condition.variables))))
    hint = "Claim a conditional probability, or a conditional moment."
    raise fault("unsupported", written, "Only a normal law is read as a claim given variables.", hint)


def is_random_beside(node: Node, given: Sequence[Node]) -> bool:
    """Whether it is random in any other way than through the given terms."""
    if node in given or not random_among(node.free):
        return False
    is_letter_or_mean = node.op in ("var", "expect", "cov", "prob", "conditional")
    return is_letter_or_mean or any(is_random_beside(arg, given) for arg in node.args)
