"""The meaning of relations, connectives, sets and laws."""

from dataclasses import replace

from ...core.latex import latex
from ...core.sorts import Sort
from ...core.statement import Given
from ...tree import INFINITY, ONE, SETS, TRUE, ZERO, Node, make, num
from ..syntax.nodes import Syntax, fault
from ..syntax.reach import free_letters
from .degenerate import refuse_differentials
from .names import CONSTANTS
from .number_sets import shared, type_of
from .propositions.laws import law
from .reader import Reader, Rule
from .sizes import is_infinite
from .with_data import with_data

_MIRRORED = {">": "<", r"\ge": r"\le", r"\succ": r"\prec", r"\succeq": r"\preceq", r"\supseteq": r"\subseteq"}
_ORDERS = {"<": "lt", r"\le": "le"}
_DEFINITE = {r"\prec": "pd", r"\preceq": "psd"}


def relation(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    text = sign.text
    if text in _MIRRORED:
        left, text, right = right, _MIRRORED[text], left
    if text in _ORDERS:
        sides = reader.term(left), reader.term(right)
        if any(side.shape for side in sides):
            hint = r"Give a family its subscript, or write `\succ` for a positive definite matrix."
            raise fault("shape", sign._replace(start=left.start), "Only numbers can be ordered.", hint)
        return make(_ORDERS[text], *map(reader.shapes.scalar, sides))
    if text in _DEFINITE:
        small, large = reader.term(left), reader.term(right)
        gap = large if small == ZERO else reader.shapes.add([large, make("neg", small)])
        return make(_DEFINITE[text], reader.shapes.square(gap, "order"))
    if text in ("=", r"\ne"):
        equal = _equality(reader, left, right)
        return equal if text == "=" else make("ne", *equal.args) if equal.op == "eq" else make("not", equal)
    if text in (r"\in", r"\notin"):
        member = membership(reader, reader.term(left), right)
        return member if text == r"\in" else make("not", member)
    if text == r"\subseteq":
        return make("subset", *_two_sets(reader, left, right))
    if text == r"\sim":
        value = reader.term(left)
        return make("follows", value, law(reader, right, value))
    message, hint = _REFUSALS.get(text, ("This belongs in a `given`.", ""))
    raise fault("unsupported", sign, message, hint)


_REFUSALS = {
    r"\approx": ("An approximation can be checked only between numbers.", "State a limit or a bound, or fix the data."),
    r"\to": ("An arrow on its own is not read.", r"Write a `\lim`, or put it in a `mention`."),
    ":=": ("A definition cannot stand inside a statement.", "Give it a formula of its own."),
}


def _equality(reader: Reader, left: Syntax, right: Syntax) -> Node:
    sides = reader.term(left), reader.term(right)
    if "d" in reader.scope.names and not any(node.shape for side in sides for node in side.walk()):
        refuse_differentials(left, right)
    if any(side.op in SETS for side in sides):
        return make("same", *_two_sets(reader, left, right))
    return make("eq", *reader.shapes.alike(sides, "compare"))


def _two_sets(reader: Reader, left: Syntax, right: Syntax) -> list[Node]:
    values = [reader.term(side) for side in (left, right)]
    shape = next((value.shape for value in values if value.op in SETS and value.op != "set"), None)
    sets = [_as_set(reader, side, value, shape) for side, value in zip((left, right), values)]
    if shape is None:
        shape = next((found.shape for found in sets if found.shape), ())
    return [_holding(reader, found, Node("zeros", shape=shape) if shape else ONE) for found in sets]


def _as_set(reader: Reader, syntax: Syntax, value: Node, shape: tuple[Node, ...] | None) -> Node:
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
    (value,) = reader.shapes.alike([value], "look for")
    may_be_infinite = any(
        node.op in ("limit", "integral", "expect", "cov") or is_infinite(node) for node in value.walk()
    )
    if kind := type_of(syntax):
        _holding(reader, Node("span", shape=kind.shape(reader)), value)
        defined = (
            make("eq", make("add", value, make("neg", value)), ZERO) if may_be_infinite else make("eq", value, value)
        )
        return conjoined([make("whole", value) if kind.sort is Sort.WHOLE else defined, *kind.conditions(value)])
    if syntax.kind == "set" and len(items := syntax.args[0].items) > 2 and items[-2].kind == "dots":
        low, high = steps(reader, items)
        return conjoined([make("whole", value), make("le", low, value), make("le", value, high)])
    found = reader.term(syntax)
    if found.op not in SETS and syntax.kind not in ("group", "set"):
        raise fault("shape", syntax, r"A set must follow `\in`.")
    found = _as_set(reader, syntax, found, value.shape)
    found = _holding(reader, found, Node("zeros", shape=found.shape) if value == ZERO and found.shape else value)
    if found.op == "interval" and not may_be_infinite:
        (low, high), (opening, closing) = found.args, tuple(str(found.data))
        above = [make("le" if opening == "[" else "lt", low, value)] * (low != make("neg", INFINITY))
        below = [make("le" if closing == "]" else "lt", value, high)] * (high != INFINITY)
        return conjoined(above + below or [make("eq", value, value)])
    if found.op == "set" and not found.args:
        return make("ne", value, value)  # false, but only where the value is defined
    if found.op == "set":
        return make("or", *(make("eq", value, member) for member in found.args))
    return make("member", Node("zeros", shape=found.shape) if value == ZERO and found.shape else value, found)


def steps(reader: Reader, items: tuple[Syntax, ...]) -> tuple[Node, Node]:
    r"""The ends of `1, 2, \dots, N`."""
    *first, low, high = [*map(reader.whole, items[:-2]), reader.whole(items[0]), reader.whole(items[-1])]
    if len(first) > 1 and (low.op != "num" or first != [num(low.value + step) for step in range(len(first))]):
        raise fault("unsupported", items[1], "A range must go up in steps of 1.")
    return low, high


def conjoined(parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else make("and", *parts)


def _chain(reader: Reader, syntax: Syntax) -> Node:
    parts = syntax.args
    if any(part.kind == "pm" for part in _outside_values(syntax)) and all(s.text == "=" for s in parts[1::2]):
        return make("or", *(_chain(reader, _signed(syntax, sign)) for sign in ("add", "neg")))
    return conjoined([relation(reader, *parts[at : at + 3]) for at in range(0, len(parts) - 1, 2)])


def _outside_values(syntax: Syntax) -> list[Syntax]:
    return [] if syntax.kind == "val" else [syntax, *(part for arg in syntax.args for part in _outside_values(arg))]


def _signed(syntax: Syntax, sign: str) -> Syntax:
    args = syntax.args if syntax.kind == "val" else tuple(_signed(arg, sign) for arg in syntax.args)
    if syntax.kind != "pm":
        return syntax._replace(args=args)
    terms = (args[0], syntax._replace(kind=sign, args=args[1:]))
    return syntax._replace(kind="add", args=terms[args[0].absent :])


def arrow(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """An index that is free on one side only means "for each" on that side."""
    first = reader.proposition(left)
    tie = [Given(reader.for_each(first), latex(first))] if first.op == "eq" and sign.text == r"\implies" else []
    second = reader.within(replace(reader.scope, givens=(*reader.scope.givens, *tie))).proposition(right)
    first, second = reader.for_each(first, second.free), reader.for_each(second, first.free)
    if sign.text == r"\impliedby":
        return make("implies", second, first)
    if sign.text == r"\iff" and not all(with_data(side, reader.scope).free for side in (first, second)):
        # Any two false statements about the data are equivalent. This form has an instance only if one is true.
        return make("implies", make("or", first, second), make("and", first, second))
    return make(sign.text[1:], first, second)


def _arrows(reader: Reader, syntax: Syntax) -> Node:
    if syntax.text == "shared":  # a given and its condition, which have their indices in common
        return make("implies", reader.proposition(syntax.args[0]), reader.proposition(syntax.args[2]))
    return conjoined([arrow(reader, *syntax.args[at : at + 3]) for at in range(0, len(syntax.args) - 1, 2)])


def _list(reader: Reader, syntax: Syntax) -> Node:
    """Its items all hold, but for `x = 3, x = 4` and `x = 3, 4`, which list the values that x may have."""
    first, *others = syntax.args
    if first.kind == "chain" and len(first.args) == 3 and first.args[1].text == "=" and first.args[0].key:
        choices = [item if item.kind == "chain" else first._replace(args=(*first.args[:2], item)) for item in others]
        one_letter = all(item.args[0].key == first.args[0].key and item.args[1].text == "=" for item in choices)
        numbers = not any(
            part.kind == "dots" or free_letters(part) - CONSTANTS.keys()
            for item in (first, *choices)
            for part in item.args[2:]
        )
        if one_letter and numbers:
            return make("or", *map(reader.proposition, (first, *choices)))
    return conjoined([reader.proposition(item) for item in shared(syntax.args)] or [TRUE])


def _set(reader: Reader, syntax: Syntax) -> Node:
    """Braces round one thing only group it, unless a set is called for."""
    members = [reader.term(item) for item in syntax.args[0].items]
    return members[0] if len(members) == 1 else make("set", *reader.shapes.alike(members, "put in one set"))


RULES: dict[str, Rule] = {
    "chain": _chain,
    "arrows": _arrows,
    "list": _list,
    "or": lambda reader, syntax: make("or", *map(reader.proposition, syntax.args)),
    "not": lambda reader, syntax: make("not", reader.proposition(syntax.args[0])),
    "set": _set,
}
