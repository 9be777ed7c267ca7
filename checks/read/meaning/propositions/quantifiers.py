"""The meaning of letters that range over a set: quantifiers, optima and set builders."""

from typing import NamedTuple

from ....core.sorts import Sort
from ....tree import ONE, TRUE, ZERO, Node, make, num, substitute
from ...syntax.nodes import Syntax, fault
from ...syntax.reach import free_letters
from ..lists import conjoined, shared
from ..number_sets import type_of
from ..reader import Binding, Reader, Rule
from ..squares import in_the_square, is_square_of_positive
from ..terms.letters import CONSTANTS


class Ranging(NamedTuple):
    """Letters bound together, and the conditions on each."""

    reader: Reader
    bindings: list[Binding]
    conditions: list[Node]

    def captured(self, body: Node) -> Node:
        for binding in self.bindings:
            body = binding.capture(body)
        return body

    def restrict(self, conditions: list[Syntax]) -> None:
        """Add these conditions on the letters."""
        for condition in conditions:
            stated = self.reader.proposition(condition)
            found = self.captured(self.reader.for_each(stated, keep=self.reader.shared_indices(condition)))
            if found not in self.conditions:
                self.conditions.append(found)

    def as_one(self, op: str, body: Node, at: Syntax) -> Node:
        """The binder over one variable, which is a column if several numbers vary."""
        variables = [binding.variable for binding in self.bindings]
        body, conditions = self.captured(body), conjoined(self.conditions) if self.conditions else TRUE
        if len(variables) == 1:
            return make(op, variables[0], body, conditions)
        if any(variable.shape or variable.symbol.is_whole for variable in variables):
            raise fault("unsupported", at, "Only real numbers can vary together.", "Take one variable at a time.")
        spelling = f"({', '.join(variable.symbol.name for variable in variables)})"
        _, column = self.reader.scope.fresh(spelling, (num(len(variables)), ONE))
        entries = {v.symbol: make("entry", column, num(number)) for number, v in enumerate(variables, 1)}
        return make(op, column, substitute(body, entries), substitute(conditions, entries))


def ranging(reader: Reader, heads: list[Syntax], optimum: bool = False) -> Ranging:
    """Bind the letter of each head, such as `x` or `x > 0`, with its namesake's type and, for an optimum, range."""
    bindings: dict[str, Binding] = {}
    conditions: list[Node] = []
    stated: list[Syntax] = []
    for head in heads:
        letter = _letter(head)
        kind = type_of(head.right) if head.sign == r"\in" else None
        if head.kind == "chain" and not kind:
            stated.append(head)
        if letter is None and not bindings:
            letter = next((part for part in head.walk() if part.kind == "name" and part.text not in CONSTANTS), head)
        if letter is None or letter.key in bindings:
            continue
        name = reader.name(letter)
        old = name.variable if name else None
        shape, sort = (old.shape, old.symbol.sort.of_values) if old else ((), Sort.REAL)
        if kind:
            shape, sort = kind.shape(reader), kind.sort
        elif head.sign == r"\in" and head.right.kind not in ("group", "set"):
            shape = reader.term(head.right).shape
        binding = bindings[letter.key or ""] = reader.bind(letter, shape, sort, typed=bool(kind))
        reader = binding.reader
        conditions += kind.conditions(binding.variable) if kind else ()
        if name and old and not kind and old.shape == shape:
            inherited = name.kind + name.range if optimum else name.kind
            conditions += [substitute(condition, {old.symbol: binding.variable}) for condition in inherited]
    found = Ranging(reader, list(bindings.values()), conditions)
    found.restrict(stated)
    return found


def _letter(head: Syntax) -> Syntax | None:
    """The letter that a head such as `x`, `x > 0` or `0 < x < 1` is about."""
    if head.kind != "chain":
        return head if head.key else None
    letter = head.right if len(head.members) == 3 else head.left
    return letter if letter.key and letter.kind != "power" else None


def optimum(reader: Reader, syntax: Syntax) -> Node:
    """A maximum, a minimum, or the set of points at which it is attained."""
    below, _, body = syntax.args
    if below.absent:
        raise fault("ambiguous", syntax, "It is not clear what varies here.", r"Write it, as in `\arg\min_\mu`.")
    below, *conditions = below.args if below.kind == "provided" else (below,)
    heads = [head for item in below.items for head in item.unbracketed.items]
    squares = [head for head in heads if is_square_of_positive(reader, head.subject)]
    conditions += [head for head in squares if head.kind == "chain"]
    heads = [head.subject.base if head in squares else head for head in heads]
    typed = heads[-1].sign == r"\in"
    found = ranging(reader, shared(tuple(heads)) if typed else heads, optimum=True)
    found.restrict(conditions)
    best = found.as_one(syntax.text, found.reader.scalar(body), below)
    variable, objective, constraints = best.args
    if variable.symbol not in objective.free and objective.free & constraints.free:
        hint = r"Put it first, as in `\max_{x \ge a}`."
        raise fault("ambiguous", below, "It is not clear which letter varies here.", hint)
    for place, binding in enumerate(found.bindings, 1):
        if binding.letter in (head.subject.base for head in squares):
            moving = variable if len(found.bindings) == 1 else make("entry", variable, num(place))
            objective, constraints = (in_the_square(part, moving, moving) for part in (objective, constraints))
            constraints = conjoined(list(dict.fromkeys([make("lt", ZERO, moving), *_parts(constraints)])))
    return make(syntax.text, variable, objective, constraints)


def _parts(condition: Node) -> tuple[Node, ...]:
    return condition.args if condition.op == "and" else (condition,)


def _quantifier(reader: Reader, syntax: Syntax) -> Node:
    """One quantifier for each letter, with each condition at the innermost letter that it speaks of."""
    head, body = syntax.args
    found = ranging(reader, shared(head.items))
    value = found.captured(found.reader.proposition(body))
    if syntax.text != "forall":
        value = reader.for_each(value, reader.shared_indices(syntax))
    if syntax.text == "unique":
        return found.as_one("unique", value, head)
    conditions = found.conditions
    for binding in reversed(found.bindings):
        own = [condition for condition in conditions if binding.variable.symbol in condition.free]
        if binding is found.bindings[0]:  # the outermost takes all that are left
            own += [condition for condition in conditions if condition not in own]
        conditions = [condition for condition in conditions if condition not in own]
        name = reader.name(binding.letter)
        if syntax.text == "forall" and name and name.runs and head.kind != "chain" and len(own) == 2:
            value = make("each", binding.variable, value, name.runs.low, name.runs.high)
        else:
            value = make("forall" if syntax.text == "forall" else "exists", binding.variable, value, conjoined(own))
    return make("not", value) if syntax.text == "nexists" else value


def _builder(reader: Reader, syntax: Syntax) -> Node:
    r"""`\{x : condition\}`, `\{x \in S : condition\}` or `\{e : t \in S\}`."""
    member, condition = syntax.args
    conditions = shared(condition.items)
    if member.kind == "chain" or (member.key and member.kind != "power"):
        heads = [member]
        first, *others = conditions
        if first.kind == "chain" and member.key and first.left.key == member.key:
            heads, conditions = [first], others
        member = _letter(member) or member
    elif _is_point(member) and _are_coordinates(member, condition):
        heads = list(member.content.items)
    else:
        heads = [item for item in conditions if item.sign == r"\in"] or conditions[:1]
        conditions = [item for item in conditions if item not in heads]
    found = ranging(reader, heads)
    found.restrict(conditions)
    (value,) = reader.shapes.alike([found.reader.term(member)], "put in a set")
    return found.as_one("builder", value, syntax)


def _is_point(member: Syntax) -> bool:
    """Whether it is like `(x, y)`, with distinct letters."""
    items = member.content.items if member.kind == "group" else ()
    return len(items) > 1 and len({item.text for item in items if item.kind == "name"}) == len(items)


def _are_coordinates(point: Syntax, condition: Syntax) -> bool:
    r"""Whether the condition bounds each of its letters. In `\{(t, a) : t > 0\}`, a is a parameter."""
    return {letter.text for letter in point.content.items} <= free_letters(condition) and not any(
        item.sign == r"\in" for item in condition.items
    )


RULES: dict[str, Rule] = {"quantifier": _quantifier, "builder": _builder}
