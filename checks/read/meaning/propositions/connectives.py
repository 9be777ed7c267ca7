"""The meaning of arrows, lists, "or" and "not" between statements."""

from dataclasses import replace

from ....core.latex import latex
from ....core.statement import Given
from ....tree import TRUE, Node, make
from ...syntax.nodes import Syntax, fault
from ...syntax.reach import free_letters
from ..lists import conjoined, shared
from ..probability.events import surely
from ..reader import Reader, Rule
from ..shorthand.chains import is_indefinite
from ..terms.letters import CONSTANTS
from ..with_data import outside_moments, with_data

_OF_THE_LAW = ("expect", "cov", "prob", "conditional", "independent")


def arrow(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """An implication or an equivalence. An index that is free on one side only means "for each" on that side."""
    first = reader.proposition(left)
    integrates = [any(map(is_indefinite, side.walk())) for side in (left, right)]
    is_assumed = {r"\implies": integrates[:1], r"\impliedby": integrates[1:]}.get(sign.text, integrates)
    if any(is_assumed) and not all(integrates):  # it would be assumed at one point, and not at all of them
        message = "An equation between indefinite integrals can be assumed only to conclude another."
        raise fault("unsupported", sign, message, r"State it with derivatives, under `\forall`.")
    tie = [Given(reader.for_each(first), latex(first))] if first.op == "eq" and sign.text == r"\implies" else []
    tie = [] if integrates[0] else tie
    second = reader.within(replace(reader.scope, givens=(*reader.scope.givens, *tie))).proposition(right)
    first, second = _almost_surely(reader, first, second), _almost_surely(reader, second, first)
    first, second = reader.for_each(first, second.free), reader.for_each(second, first.free)
    if sign.text == r"\impliedby":
        return make("implies", second, first)
    if sign.text == r"\iff" and not all(with_data(side, reader.scope).free for side in (first, second)):
        # Any two false statements about the data are equivalent. This form has an instance only if one is true.
        return make("implies", make("or", first, second), make("and", first, second))
    return make(sign.text.removeprefix("\\"), first, second)


def _almost_surely(reader: Reader, side: Node, other: Node) -> Node:
    """Where an arrow speaks of the joint law, a side about arbitrary variables says what it would as a given."""
    arbitrary = reader.scope.arbitrary
    averages = (part for whole in (side, other) for part in whole.walk() if part.op in _OF_THE_LAW)
    if arbitrary and arbitrary & outside_moments(side) and any(arbitrary & part.free for part in averages):
        return surely(side)
    return side


def _arrows(reader: Reader, syntax: Syntax) -> Node:
    if syntax.text == "shared":  # a given and its condition, which have their indices in common
        return make("implies", *map(reader.proposition, syntax.members))
    return conjoined([arrow(reader, *link) for link in syntax.links])


def _list(reader: Reader, syntax: Syntax) -> Node:
    """Its items all hold, unless they list the values that one letter may have."""
    if choices := _choices(syntax):
        if syntax.text == "wedge":
            raise fault("ambiguous", syntax, "One letter cannot have these values at once.", r"Write `\lor`.")
        return make("or", *map(reader.proposition, choices))
    return conjoined([reader.proposition(item) for item in shared(syntax.args)] or [TRUE])


def _choices(syntax: Syntax) -> list[Syntax]:
    """The equations of `x = 3, x = 4` or `x = 3, 4`. Any other list has none."""
    first, *_ = syntax.args
    if not (first.is_link("=") and first.left.key):
        return []
    letter, equals, _ = first.args
    equations = [item if item.kind == "chain" else first.with_args(letter, equals, item) for item in syntax.args]
    of_one_letter = all(item.left.key == letter.key and item.sign == "=" for item in equations)
    values = (value for item in equations for value in item.members[1:])
    are_numbers = not any(value.kind == "dots" or free_letters(value) - CONSTANTS.keys() for value in values)
    return equations if of_one_letter and are_numbers else []


RULES: dict[str, Rule] = {
    "arrows": _arrows,
    "list": _list,
    "or": lambda reader, syntax: make("or", *map(reader.proposition, syntax.args)),
    "not": lambda reader, syntax: make("not", reader.proposition(syntax.content)),
}
