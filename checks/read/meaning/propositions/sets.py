"""The meaning of sets, and of belonging to one."""

from ....core.complex_terms import is_complex
from ....core.sorts import Sort
from ....tree import INFINITY, ONE, SETS, ZERO, Node, make, num
from ...syntax.nodes import Syntax, fault
from ..lists import conjoined
from ..number_sets import Type, type_of
from ..reader import Reader, Rule
from ..sizes import is_infinite


def two_sets(reader: Reader, left: Syntax, right: Syntax) -> list[Node]:
    """Both sides as sets whose members have one shape."""
    values = [reader.term(side) for side in (left, right)]
    shape = next((value.shape for value in values if value.op in SETS and value.op != "set"), None)
    sets = [_as_set(reader, side, value, shape) for side, value in zip((left, right), values)]
    if shape is None:
        shape = next((found.shape for found in sets if found.shape), ())
    return [_holding(reader, found, Node("zeros", shape=shape) if shape else ONE) for found in sets]


def _as_set(reader: Reader, syntax: Syntax, value: Node, shape: tuple[Node, ...] | None) -> Node:
    """The value where a set is called for: a pair in brackets is an interval, and any other term a set of one."""
    if value.op in SETS:
        return value
    if syntax.kind == "group" and value.op == "matrix" and len(value.args) == 2 and not shape:
        return make("interval", *value.args, data=syntax.text)
    return make("set", value)


def _holding(reader: Reader, found: Node, member: Node) -> Node:
    """The set, checked to hold things shaped like the member."""
    if found.op == "set":
        return Node("set", tuple(reader.shapes.alike([member, *found.args], "compare")[1:]), shape=member.shape)
    if len(found.shape) != len(member.shape) or not all(map(reader.shapes.same_size, found.shape, member.shape)):
        raise reader.shapes.mismatch("compare", member, Node("zeros", shape=found.shape))
    return found


def membership(reader: Reader, value: Node, syntax: Syntax) -> Node:
    """That the value is in the set `syntax`: as equations and inequalities, where the set is plain enough."""
    (value,) = reader.shapes.alike([value], "look for")
    if kind := type_of(syntax):
        return _has_type(reader, value, kind)
    if _is_dotted_set(syntax):
        low, high = steps(reader, syntax.content.items)
        return conjoined([make("whole", value), make("le", low, value), make("le", value, high)])
    found = reader.term(syntax)
    if found.op not in SETS and syntax.kind not in ("group", "set"):
        raise fault("shape", syntax, r"A set must follow `\in`.")
    found = _as_set(reader, syntax, found, value.shape)
    shaped = Node("zeros", shape=found.shape) if value == ZERO and found.shape else value
    found = _holding(reader, found, shaped)
    if found.op == "interval" and not _may_be_infinite(value):
        return _in_interval(value, found)
    if found.op == "set" and not found.args:
        return make("ne", value, value)  # false, but only where the value is defined
    if found.op == "set":
        return make("or", *(make("eq", value, member) for member in found.args))
    return make("member", shaped, found)


def _may_be_infinite(value: Node) -> bool:
    return any(node.op in ("limit", "integral", "expect", "cov") or is_infinite(node) for node in value.walk())


def _has_type(reader: Reader, value: Node, kind: Type) -> Node:
    """That the value is in a set such as ℕ or ℝⁿ. It is real if it is defined and finite."""
    _holding(reader, Node("span", shape=kind.shape(reader)), value)
    if kind.sort is Sort.WHOLE:
        of_sort = make("whole", value)
    elif kind.sort is Sort.REAL and is_complex(value):
        of_sort = make("eq", make("conj", value), value)
    elif _may_be_infinite(value):
        of_sort = make("eq", make("add", value, make("neg", value)), ZERO)
    else:
        of_sort = make("eq", value, value)
    return conjoined([of_sort, *kind.conditions(value)])


def _in_interval(value: Node, interval: Node) -> Node:
    low, high = interval.args
    opening, closing = tuple(str(interval.data))
    bounds = []
    if low != make("neg", INFINITY):
        bounds.append(make("le" if opening == "[" else "lt", low, value))
    if high != INFINITY:
        bounds.append(make("le" if closing == "]" else "lt", value, high))
    return conjoined(bounds or [make("eq", make("conj", value) if is_complex(value) else value, value)])


def _is_dotted_set(syntax: Syntax) -> bool:
    r"""Whether it is written as `\{1, \dots, N\}` is."""
    return syntax.kind == "set" and len(items := syntax.content.items) > 2 and items[-2].kind == "dots"


def steps(reader: Reader, items: tuple[Syntax, ...]) -> tuple[Node, Node]:
    r"""The ends of `1, 2, \dots, N`."""
    *listed, _dots, last = items
    first = [reader.whole(item) for item in listed]
    low, high = reader.whole(items[0]), reader.whole(last)
    if len(first) > 1 and (low.op != "num" or first != [num(low.value + step) for step in range(len(first))]):
        raise fault("unsupported", items[1], "A range must go up in steps of 1.")
    return low, high


def _set(reader: Reader, syntax: Syntax) -> Node:
    """Braces round one thing only group it, unless a set is called for."""
    members = [reader.term(item) for item in syntax.content.items]
    return members[0] if len(members) == 1 else make("set", *reader.shapes.alike(members, "put in one set"))


RULES: dict[str, Rule] = {"set": _set}
