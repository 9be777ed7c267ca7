"""The meaning of letters that range over a set: quantifiers, optima and set builders."""

from typing import NamedTuple

from ...core.sorts import Sort
from ...tree import ONE, TRUE, Node, make, num, substitute
from ..syntax.nodes import Syntax, fault
from .logic import conjoined
from .names import CONSTANTS
from .number_sets import shared, type_of
from .reader import Binding, Reader, Rule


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
        for condition in conditions:
            found = self.captured(
                self.reader.for_each(self.reader.proposition(condition), self.reader.shared_indices(condition))
            )
            self.conditions.extend([found] * (found not in self.conditions))

    def as_one(self, op: str, body: Node, at: Syntax) -> Node:
        """The binder over one variable, which is a column if several numbers vary."""
        variables = [binding.variable for binding in self.bindings]
        body, conditions = self.captured(body), conjoined(self.conditions) if self.conditions else TRUE
        if len(variables) == 1:
            return make(op, variables[0], body, conditions)
        if any(variable.shape or variable.symbol.is_whole for variable in variables):
            raise fault("unsupported", at, "Only real numbers can vary together.", "Take one variable at a time.")
        spelling = f"({', '.join(variable.symbol.name for variable in variables)})"
        column = self.reader.scope.fresh(spelling, (num(len(variables)), ONE))[1]
        entries = {v.symbol: make("entry", column, num(number)) for number, v in enumerate(variables, 1)}
        return make(op, column, substitute(body, entries), substitute(conditions, entries))


def ranging(reader: Reader, heads: list[Syntax], optimum: bool = False) -> Ranging:
    """Bind the letter of each head, such as `x` or `x > 0`, with its namesake's type and, for an optimum, range."""
    bindings: dict[str, Binding] = {}
    conditions: list[Node] = []
    stated: list[Syntax] = []
    for head in heads:
        letter = _letter(head)
        kind = type_of(head.args[2]) if head.kind == "chain" and head.args[1].text == r"\in" else None
        stated += [head] * (head.kind == "chain" and not kind)
        if letter is None and not bindings:
            letter = next((part for part in head.walk() if part.kind == "name" and part.text not in CONSTANTS), head)
        if letter is None or letter.key in bindings:
            continue
        name = reader.name(letter)
        old = name.variable if name else None
        shape, sort = (old.shape, old.symbol.sort.of_values) if old else ((), Sort.REAL)
        if kind:
            shape, sort = kind.shape(reader), kind.sort
        elif head.kind == "chain" and head.args[1].text == r"\in" and head.args[2].kind not in ("group", "set"):
            shape = reader.term(head.args[2]).shape
        binding = bindings[letter.key or ""] = reader.bind(letter, shape, sort)
        reader = binding.reader
        conditions += kind.conditions(binding.variable) if kind else ()
        if name and old and not kind and old.shape == shape:
            inherited = name.kind + name.range * optimum
            conditions += [substitute(condition, {old.symbol: binding.variable}) for condition in inherited]
    found = Ranging(reader, list(bindings.values()), conditions)
    found.restrict(stated)
    return found


def _letter(head: Syntax) -> Syntax | None:
    letter = head if head.kind != "chain" else head.args[2 if len(head.args) == 5 else 0]
    return letter if letter.key and (letter.kind != "power" or head.kind != "chain") else None


def optimum(reader: Reader, syntax: Syntax) -> Node:
    below, _, body = syntax.args
    if below.absent:
        raise fault("ambiguous", syntax, "It is not clear what varies here.", r"Write it, as in `\arg\min_\mu`.")
    below, *conditions = below.args if below.kind == "provided" else (below,)
    heads = [head for item in below.items for head in (item.args[0] if item.kind == "group" else item).items]
    typed = heads[-1].kind == "chain" and heads[-1].args[1].text == r"\in"
    found = ranging(reader, shared(tuple(heads)) if typed else heads, optimum=True)
    found.restrict(conditions)
    best = found.as_one(syntax.text, found.reader.scalar(body), below)
    if best.args[0].symbol not in best.args[1].free and best.args[1].free & best.args[2].free:
        hint = r"Put it first, as in `\max_{x \ge a}`."
        raise fault("ambiguous", below, "It is not clear which letter varies here.", hint)
    return best


def _quantifier(reader: Reader, syntax: Syntax) -> Node:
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
        own += [condition for condition in conditions if binding is found.bindings[0] and condition not in own]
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
        heads, conditions = [member], conditions
        if (first := conditions[0]).kind == "chain" and member.key and first.args[0].key == member.key:
            heads, conditions = [first], conditions[1:]
        member = _letter(member) or member
    else:
        heads = [item for item in conditions if item.kind == "chain" and item.args[1].text == r"\in"] or conditions[:1]
        conditions = [item for item in conditions if item not in heads]
    found = ranging(reader, heads)
    found.restrict(conditions)
    return found.as_one("builder", reader.shapes.alike([found.reader.term(member)], "put in a set")[0], syntax)


RULES: dict[str, Rule] = {"quantifier": _quantifier, "builder": _builder}
