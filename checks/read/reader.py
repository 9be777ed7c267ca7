"""The state in which a formula is given its meaning: a scope, the sizes found so far, and a rule for each syntax."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ..tree import Node, Symbol, make, substitute
from .scope import Index, Name, Scope
from .shapes import Shapes
from .sizes import is_infinite, is_whole
from .syntax import NOTHING, Syntax, Unreadable, fault

MAX_NODES = 200_000  # with definitions expanded; the largest step of the course has a few thousand
MAX_LEVELS = 100  # likewise; the engines recurse once for each, and the course needs 25
PROPOSITIONS = frozenset(
    {"eq", "ne", "lt", "le", "pd", "psd", "whole", "member", "subset", "same", "follows"}
    | {"and", "or", "not", "implies", "iff", "each", "forall", "exists", "unique"}
)
_MOMENTS = ("expect", "cov", "prob")
Rule = Callable[["Reader", Syntax], Node]


@dataclass(frozen=True)
class Reader:
    scope: Scope
    shapes: Shapes
    rules: Mapping[str, Rule]
    claim: Syntax = NOTHING  # the claim that is being read
    paired: set[Symbol] = field(default_factory=set)  # indices taken as summed in a subscript such as i < j

    def within(self, scope: Scope) -> Reader:
        return replace(self, scope=scope)

    def read(self, syntax: Syntax) -> Node:
        try:
            if syntax.kind not in self.rules:
                raise Unreadable("syntax", "This cannot stand here.", hint="Look for a missing operand or bracket.")
            node = self.rules[syntax.kind](self, syntax)
            if node.size > MAX_NODES:
                raise Unreadable("too-large", f"With its definitions written out this has over {MAX_NODES:,} parts.")
            if node.depth > MAX_LEVELS:
                raise Unreadable(
                    "too-large", f"With its definitions written out this is over {MAX_LEVELS} levels deep."
                )
        except Unreadable as error:
            if not error.end:
                error.start, error.end = syntax.start, syntax.end
            raise
        return node

    def term(self, syntax: Syntax) -> Node:
        node = self.read(syntax)
        if node.op in PROPOSITIONS:
            raise fault("syntax", syntax, "A statement stands where a value is needed.")
        return node

    def proposition(self, syntax: Syntax) -> Node:
        node = self.read(syntax)
        if node.op not in PROPOSITIONS:
            raise fault("syntax", syntax, "A value stands where a statement is needed.", "Is a relation missing?")
        return node

    def scalar(self, syntax: Syntax) -> Node:
        return self.shapes.scalar(self.term(syntax))

    def whole(self, syntax: Syntax) -> Node:
        node = self.scalar(syntax)
        if not (is_whole(node) or is_infinite(node)):
            hint = r"Declare its letters with `\in \mathbb{N}` or `\in \mathbb{Z}`."
            raise fault("not-whole", syntax, "This must be a whole number.", hint)
        return node

    def name(self, syntax: Syntax) -> Name | None:
        key = syntax.key or ""
        if key in self.scope.spoiled:
            raise fault("blocked", syntax, self.scope.spoiled[key])
        return self.scope.names.get(key)

    def for_each(self, proposition: Node, keep: frozenset[Symbol] = frozenset()) -> Node:
        """The proposition for each value of its free indices, but for those to keep free."""
        for variable, low, high in reversed(self.free_indices(proposition)):
            if variable.symbol not in keep:
                proposition = make("each", variable, proposition, low, high)
        return proposition

    def shared_indices(self, part: Syntax) -> frozenset[Symbol]:
        """The indices that the claim also uses outside this part of it, and that the part must leave free."""
        keys = set(_free_letters(self.claim, part))
        return frozenset(index.variable.symbol for index in self.scope.indices if index.variable.symbol.name in keys)

    def free_indices(self, node: Node) -> list[Index]:
        return [index for index in self.scope.indices if index.variable.symbol in node.free]

    def bind(self, letter: Syntax, shape: tuple[Node, ...] = (), integer: bool = False) -> Binding:
        """A fresh letter in place of this one."""
        if letter.key is None:
            raise fault("syntax", letter, "A letter must stand here.")
        old = self.scope.names.get(letter.key)
        owner = self.scope.names.get(letter.args[0].key or "") if letter.args and not old else None
        if (old and old.component) or (owner and (letter.kind == "power" or owner.indices or owner.value.shape)):
            # Binding y_i or s^2 would leave the y or s inside definitions untouched.
            raise fault("unsupported", letter, "A component or a power cannot vary alone here.", "Use a new letter.")
        scope, variable = self.scope.fresh(letter.key, shape, integer)
        name = Name(variable, variable=variable, runs=old.runs if old else None, bound=True)
        if old and old.indices and old.variable is not None and shape:
            name = replace(old, value=substitute(old.value, {old.variable.symbol: variable}), variable=variable)
        replaced = old.variable if old and old.variable is not None and old.variable.shape == shape else None
        return Binding(self.within(scope.named(letter.key, name)), variable, replaced, letter)

    def refuse_ties(self, body: Node, old: Node, at: Syntax) -> None:
        """Given `y = x^2`, y stays fixed while x varies, though many a reader would have it follow."""
        for given in self.scope.givens if not old.shape else ():
            letter, value = given.condition.args if given.condition.op == "eq" else (old, old)
            if (
                letter.op == "var"
                and letter != old
                and not letter.shape
                and letter.symbol in body.free
                and old.symbol in value.free
            ):
                message = f"The given ${given.latex}$ is a condition, so nothing varies with `{old.symbol.name}`."
                raise fault("ambiguous", at, message, "Write it with `:=` to make it a definition.")

    def written_in(self, body: Node, values: Mapping[Symbol, Node], at: Syntax) -> Node:
        """The body at these values. An expectation in it would take a random one for its own, and average it too."""
        random = {symbol for symbol, value in values.items() if value.free & self.scope.random}
        if random and any(node.op in _MOMENTS and node.free & random for node in body.walk()):
            hint = "Work out the expectation in a step of its own."
            raise fault("ambiguous", at, "A random value cannot be written into an expectation.", hint)
        return substitute(body, values)

    def vary(self, body: Node, old: Node, new: Node, at: Syntax) -> Node:
        """The body with `new` for the variable `old`, which nothing else in it may depend on unseen."""
        symbol = old.symbol
        if symbol not in body.free and not self.scope.laws:
            return body
        laws = [law for law in self.scope.laws if law.variable.symbol in body.free]
        if any(node.op in _MOMENTS for node in body.walk()) and any(
            symbol in law.law.free | law.variable.free for law in laws
        ):
            message = f"`{symbol.name}` cannot vary here, because a distribution is declared in terms of it."
            raise fault("ambiguous", at, message, "Work out the expectation in a step of its own, or use a new letter.")
        if any(v.symbol in body.free and v != old and symbol in v.free for v in self.scope.variables):
            raise fault("unsupported", at, f"`{symbol.name}` cannot vary here, because it is the size of a variable.")
        return substitute(body, {symbol: new})


def _free_letters(syntax: Syntax, left_out: Syntax) -> list[str]:
    if syntax == left_out:
        return []
    letters = (
        [syntax.text] if syntax.kind == "name" else [x for arg in syntax.args for x in _free_letters(arg, left_out)]
    )
    if syntax.kind == "big" and syntax.text in ("sum", "prod"):
        summed = {(item.args[0] if item.kind == "chain" else item).key for item in syntax.args[0].items}
        return [letter for letter in letters if letter not in summed and not syntax.args[0].absent]
    return letters


@dataclass(frozen=True)
class Binding:
    """A bound letter. Definitions are expanded first, so it also takes its namesake's place inside them."""

    reader: Reader
    variable: Node
    replaced: Node | None
    letter: Syntax

    def capture(self, body: Node) -> Node:
        if self.replaced is None:
            return body
        if body.op not in PROPOSITIONS:
            self.reader.refuse_ties(body, self.replaced, self.letter)
        return self.reader.vary(body, self.replaced, self.variable, self.letter)
