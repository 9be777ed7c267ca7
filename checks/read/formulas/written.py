"""What the engines' tree does not keep of a link as it is written: the order of its sides, and its units."""

from fractions import Fraction

from ...tree import Node
from ..meaning.scope import Scope
from ..meaning.shorthand.chains import is_indefinite
from ..meaning.with_data import with_data
from ..syntax.nodes import Syntax


def is_mirrored(written: Syntax, proposition: Node) -> bool:
    """Whether the tree swaps the sides of the relation that is concluded, as it does for `a > b` and `0.33 = x`."""
    relation = _conclusion(written)
    if relation.kind != "chain" or len(relation.args) != 3:
        return False
    left, sign, right = relation.args
    if sign.text in (">", r"\ge"):
        return True
    rounded = _rounded_numbers(proposition)
    if not rounded or sign.text not in ("=", r"\approx"):
        return False
    return bool(rounded & _numbers(left)) and rounded.isdisjoint(_numbers(right))


def what_is_compared(written: Syntax, proposition: Node) -> str:
    """A sentence for a link whose shorthand is checked by comparing other things than its two sides."""
    if written.kind != "chain" or len(written.args) != 3:
        return ""
    _, sign, _ = written.args
    if any(part.kind == "constant" or is_indefinite(part) for part in written.walk()):
        return "What is compared is the derivatives of the two sides." if sign.text == "=" else ""
    if proposition.op == "bounded":
        return "The difference of the sides, over what the O-term holds, must stay bounded."
    if sign.text == r"\approx" and sign.args and proposition.op == "le":
        return "What is compared is the difference of the two sides, and the tolerance."
    is_to_order = sign.text == r"\approx" or any(qualifier.kind == "accuracy" for qualifier in sign.args)
    if sign.args and is_to_order and proposition.op == "eq":
        return "The difference of the sides, over the last power that is kept, must tend to 0."
    return ""


def _conclusion(syntax: Syntax) -> Syntax:
    """What is left once brackets, quantifiers and the premises of implications are taken away."""
    match syntax.kind, syntax.args:
        case ("group", (inner,)) | ("quantifier", (_, inner)):
            return _conclusion(inner)
        case "arrows", (_, arrow, right) if arrow.text == r"\implies":
            return _conclusion(right)
        case "arrows", (left, arrow, _) if arrow.text == r"\impliedby":
            return _conclusion(left)
    return syntax


def _rounded_numbers(proposition: Node) -> set[Fraction]:
    """The sizes of the numbers on the printed side of a rounding, which the tree always has second."""
    printed_sides = [node.args[1] for node in proposition.walk() if node.op == "rounds"]
    values = [node.args[0] for side in printed_sides for node in side.walk() if node.op == "about"]
    return {abs(value.value) for value in values if value.op == "num"}


def _numbers(side: Syntax) -> set[Fraction]:
    return {Fraction(part.text) for part in side.walk() if part.kind == "number"}


def involves_units(proposition: Node, scope: Scope) -> bool:
    """Whether a unit stands in the proposition, or in a given or a law that bears on its letters."""
    if _has_unit(proposition):
        return True
    letters = set(proposition.free)
    if not letters:
        return False
    stated = [given.condition for given in scope.givens]
    stated += [Node("follows", (law.variable, law.law)) for law in scope.laws]
    conditions = {with_data(condition, scope) for condition in stated}
    while related := {condition for condition in conditions if condition.free & letters}:
        if any(map(_has_unit, related)):
            return True
        conditions -= related
        letters.update(*(condition.free for condition in related))
    return False


def _has_unit(node: Node) -> bool:
    """A percentage is a plain number."""
    return any(part.op == "unit" and part.data != "%" for part in node.walk())
