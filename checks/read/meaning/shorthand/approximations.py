r"""`\approx` between formulas, to a stated order or over a stated range; and `\sim` and `\to` in a stated limit."""

from fractions import Fraction
from functools import partial

from ....tree import ONE, ZERO, Node, call, make, num
from ...numbers.estimates import estimate
from ...syntax.nodes import Syntax, fault, joined
from ...syntax.reach import free_letters
from ..reader import Reader
from ..sizes import is_infinite
from ..terms.letters import CONSTANTS
from .approaches import Approach, approaching, stated, towards
from .linear import difference, product
from .substitutions import is_constant

_NAME_THE_ORDER = r"Name the order and its letter, as in `\text{ to second order in } x`."


def relation(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """What a link claims whose sign is qualified."""
    limit = stated(sign.args)
    said = {qualifier.kind: qualifier for qualifier in sign.args}
    if sign.text in (r"\sim", r"\to") and limit:
        return towards(reader, limit, partial(_in_the_limit, left=left, sign=sign.text, right=right))
    if "within" in said:
        if len(sign.args) > 1:
            raise fault("ambiguous", said["within"], "A tolerance needs a range, not a limit or an order.")
        return _close(reader, left, right, said["within"].content)
    if limit or "accuracy" in said:
        order = said.get("accuracy")
        claim = partial(_to_order, left=left, right=right, order=Fraction(order.text) if order else None)
        if limit and order and not order.content.absent and order.content.key not in free_letters(limit.left):
            raise fault("ambiguous", order, "The order and the limit name different letters.")
        if limit:
            return towards(reader, limit, claim)
        return approaching(reader, _small_letter(reader, said["accuracy"], joined("", left, right)), ZERO, claim)
    return _over_range(reader, left, right, said["extent"])


def _in_the_limit(approach: Approach, left: Syntax, sign: str, right: Syntax) -> Node:
    r"""`f \to L` is a limit. `f \sim g` says that their ratio tends to 1."""
    if sign == r"\sim":
        return make("eq", approach.of("limit", make("div", approach.read(left), approach.read(right))), ONE)
    value = approach.read(right)
    if approach.variable.symbol in value.free:
        raise fault("ambiguous", right, "A limit cannot have the letter that varies.", r"Write `\sim` or an O-term.")
    return make("eq", approach.of("limit", approach.read(left)), value)


def _close(reader: Reader, left: Syntax, right: Syntax, tolerance: Syntax) -> Node:
    """The sides differ by at most the tolerance. A percentage is one of the right side."""
    exact, rough, allowed = map(reader.scalar, (left, right, tolerance))
    if tolerance.kind == "percent":
        allowed = product([allowed, call("abs", rough)])
    return make("le", call("abs", difference(exact, rough)), allowed)


def _over_range(reader: Reader, left: Syntax, right: Syntax, extent: Syntax) -> Node:
    """Within the percentage that the extent names. In its other reading, each power on the right is correct."""
    letter, percentage = extent.args
    if extent.text == "expansion" and _powers(reader.scalar(right), reader.scalar(letter)):
        return approaching(reader, letter, ZERO, partial(_to_order, left=left, right=right, order=None))
    return _close(reader, left, right, percentage)


def _small_letter(reader: Reader, order: Syntax, link: Syntax) -> Syntax:
    """The letter that the order is in: the one that is named, or the only one that can vary."""
    if not order.content.absent:
        return order.content
    scope = reader.scope
    keys = {key for key in free_letters(link) if key not in scope.names and key not in CONSTANTS}
    for key in free_letters(link) & scope.names.keys():
        symbols = scope.names[key].value.free & {variable.symbol for variable in scope.variables}
        keys |= {symbol.name for symbol in symbols if not is_constant(scope, symbol)}
    if len(keys) != 1:
        raise fault("ambiguous", order, "It is not clear which letter is small.", _NAME_THE_ORDER)
    return order._replace(kind="name", args=(), text=keys.pop())


def _to_order(approach: Approach, left: Syntax, right: Syntax, order: Fraction | None) -> Node:
    """The error is negligible beside that power of the small quantity; if none is named, beside the last one shown."""
    exact, rough, x = approach.read(left), approach.read(right), approach.variable
    is_large = is_infinite(approach.point)
    if order is None:
        if not (powers := _powers(rough, x)):
            raise fault("ambiguous", right, "This is no sum of powers, so its order is not clear.", _NAME_THE_ORDER)
        order = -min(powers) if is_large else max(powers)
    small = make("div", ONE, x) if is_large else difference(x, approach.point)
    scale = make("pow", small if order.denominator == 1 else call("abs", small), num(order))
    return make("eq", approach.of("limit", make("div", difference(exact, rough), scale)), ZERO)


def _powers(term: Node, x: Node) -> set[Fraction]:
    """The least and the greatest power of x in a sum of powers, perhaps with others; nothing for any other term."""
    if term == x or x.free.isdisjoint(term.free):
        return {Fraction(term == x)}
    parts = [_powers(arg, x) for arg in term.args]
    if not all(parts):
        return set()
    match term.data if term.op == "call" else term.op, parts:
        case "add" | "neg", _:
            return set[Fraction]().union(*parts)
        case "mul", _:
            return {sum(map(end, parts), Fraction(0)) for end in (min, max)}
        case "div", [above, below] if len(below) == 1:
            return {power - min(below) for power in above}
        case "sqrt", [base] if len(base) == 1:
            return {power / 2 for power in base}
        case "pow", [base, _] if isinstance(exponent := estimate(term.args[1]), Fraction):
            if len(base) == 1 or (exponent.denominator == 1 and exponent > 0):
                return {power * exponent for power in base}
    return set()
