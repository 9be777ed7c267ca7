"""The state in which a formula is given its meaning: a scope, the sizes found so far, and a rule for each syntax."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ...core.complex_terms import is_complex, misplaced, operation
from ...core.sorts import Sort
from ...tree import BINDERS, COUNTS, SETS, ZERO, Node, Symbol, make, random_among, substitute, var
from ..syntax.nodes import NOTHING, Syntax, Unreadable, fault
from .moving_laws import MOMENTS, with_moving_laws
from .scope import Index, Name, Scope
from .shapes import Shapes
from .sizes import is_infinite, is_whole
from .with_data import with_functions

MAX_NODES = 200_000  # with definitions expanded; the largest step of the course has a few thousand
MAX_LEVELS = 100  # likewise; the engines recurse once for each, and the course needs 25
PROPOSITIONS = frozenset(
    {"eq", "ne", "lt", "le", "pd", "psd", "whole", "member", "subset", "same", "follows", "occurs", "independent"}
    | {"and", "or", "not", "implies", "iff", "each", "forall", "exists", "unique", "bounded"}
)
_TOTAL = ("num", "var", "add", "neg", "mul", "entry")
Rule = Callable[["Reader", Syntax], Node]


@dataclass(frozen=True)
class Reader:
    """Gives syntax its meaning in one scope. Each rule gets a reader, and calls it for the parts."""

    scope: Scope
    shapes: Shapes
    rules: Mapping[str, Rule]
    claim: Syntax = NOTHING  # the claim that is being read
    paired: set[Symbol] = field(default_factory=set)  # indices taken as summed in a subscript such as i < j

    def within(self, scope: Scope) -> Reader:
        return replace(self, scope=scope)

    def read(self, syntax: Syntax) -> Node:
        """The tree for any syntax, by the rule for its kind."""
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
            if part := misplaced(node):
                if not self.scope.i_is_real and not self.scope.has_complex_letters:
                    self.within(self.scope.with_real_i()).read(syntax)  # it may be an index that was forgotten
                raise _only_real(part)
        except Unreadable as error:
            error.default_place(syntax)
            raise
        return node

    def term(self, syntax: Syntax) -> Node:
        """The tree for a value: a number, a matrix or a set."""
        node = self.read(syntax)
        if node.op in PROPOSITIONS:
            raise fault("syntax", syntax, "A statement stands where a value is needed.")
        return node

    def proposition(self, syntax: Syntax) -> Node:
        """The tree for a statement."""
        node = self.read(syntax)
        if node.op not in PROPOSITIONS:
            raise fault("syntax", syntax, "A value stands where a statement is needed.", "Is a relation missing?")
        return node

    def scalar(self, syntax: Syntax) -> Node:
        return self.shapes.scalar(self.term(syntax))

    def whole(self, syntax: Syntax) -> Node:
        """The tree for a whole number, or for infinity."""
        node = self.scalar(syntax)
        if is_complex(node) and "i" not in self.scope.names and any(part.key == "i" for part in syntax.walk()):
            node = replace(self, scope=self.scope.with_real_i()).scalar(syntax)  # an index that was forgotten
        if not (is_whole(node) or is_infinite(node)):
            hint = r"Declare its letters with `\in \mathbb{N}` or `\in \mathbb{Z}`."
            raise fault("not-whole", syntax, "This must be a whole number.", hint)
        return node

    def count(self, syntax: Syntax) -> Node:
        """Like `whole`, but it may be random."""
        node = self.scalar(syntax)
        counts = [law for law in self.scope.laws if law.is_arbitrary or law.law.data in COUNTS]
        as_whole = {law.variable.symbol: var(Symbol("n", sort=Sort.WHOLE), law.variable.shape) for law in counts}
        return node if counts and is_whole(substitute(node, as_whole)) else self.whole(syntax)

    def name(self, syntax: Syntax) -> Name | None:
        """What the scope knows by this spelling. Raises if that cannot be used here."""
        key = syntax.key or ""
        if key in self.scope.spoiled:
            raise fault("blocked", syntax, self.scope.spoiled[key])
        name = self.scope.names.get(key)
        for used in sorted(name.uses) if name else ():
            if (other := self.scope.names.get(used)) and other.bound:
                message = f"`{used}` cannot vary inside `{key}`, where its own definition is written out."
                raise fault("ambiguous", syntax, message, "Use a new letter, or define a function.")
        return name

    def for_each(self, proposition: Node, keep: frozenset[Symbol] = frozenset()) -> Node:
        """The proposition for each value of its free indices, but for those to keep free."""
        for variable in self.scope.afresh:
            proposition = self.gathered(proposition, variable, self.claim)
        for variable, low, high in reversed(self.free_indices(proposition)):
            if variable.symbol not in keep:
                proposition = make("each", variable, proposition, low, high)
        return proposition

    def shared_indices(self, part: Syntax) -> frozenset[Symbol]:
        """The indices that the claim also uses outside this part of it, and that the part must leave free."""
        keys = set(_free_letters(self.claim, part))
        return frozenset(index.variable.symbol for index in self.scope.indices if index.variable.symbol.name in keys)

    def free_indices(self, node: Node) -> list[Index]:
        """The declared indices that are free in the node."""
        return [index for index in self.scope.indices if index.variable.symbol in node.free]

    def bind(
        self,
        letter: Syntax,
        shape: tuple[Node, ...] = (),
        sort: Sort = Sort.REAL,
        limits: tuple[Node, ...] = (),
        *,
        typed: bool = False,
    ) -> Binding:
        """A fresh letter in place of this one. It is complex if that is, unless it is `typed` where it is bound."""
        if letter.key is None:
            raise fault("syntax", letter, "A letter must stand here.")
        old = self.scope.names.get(letter.key)
        owner = self.scope.names.get(letter.base.key or "") if letter.args and not old else None
        if (old and old.component) or (owner and (letter.kind == "power" or owner.indices or owner.value.shape)):
            # Binding y_i or s^2 would leave the y or s inside definitions untouched.
            raise fault("unsupported", letter, "A component or a power cannot vary alone here.", "Use a new letter.")
        if sort is Sort.REAL and old and is_complex(old.value) and not (old.parameters or typed):
            sort = Sort.COMPLEX
        scope, variable = self.scope.fresh(letter.key, shape, sort)
        name = Name(variable, variable=variable, runs=old.runs if old else None, limits=limits, bound=True)
        if old and old.indices and old.variable is not None and shape:
            name = replace(old, value=substitute(old.value, {old.variable.symbol: variable}), variable=variable)
        hides = (old.variable, *old.hides) if old and old.variable is not None else ()
        if old and old.variable is not None and old.variable.shape == shape:
            renamed = {old.variable.symbol: variable}
            name = replace(
                name,
                kind=tuple(substitute(condition, renamed) for condition in old.kind),
                range=tuple(substitute(condition, renamed) for condition in old.range),
            )
        return Binding(self.within(scope.named(letter.key, replace(name, hides=hides))), variable, letter)

    def gathered(self, body: Node, variable: Node, at: Syntax) -> Node:
        """The body with the variable wherever a definition, or the data for a function, spell its letter."""
        key, name = variable.symbol.name, self.scope.names.get(variable.symbol.name)
        hidden = name.hides if name and name.variable == variable else ()
        spelled = {letter.symbol for letter in (variable, *hidden)}
        if any(fixed.parameters and fixed.value.free & spelled for fixed in self.scope.data.values()):
            body = with_functions(body, self.scope)
        for old in hidden:
            if old.shape == variable.shape:
                if body.op not in PROPOSITIONS:
                    self.refuse_ties(body, old, at)
                body = self.vary(body, old, variable, at)
        if any(symbol.name == key and symbol != variable.symbol for symbol in body.free):
            for old in self.scope.variables:
                # A number x may vary beside the mean of a family x, but not in place of that family.
                meant = old.shape[1:] == variable.shape[1:] or variable.symbol not in body.free
                if meant and old.symbol.name == key and old != variable and old.symbol in body.free:
                    message = f"A definition here speaks of an earlier `{key}`, which would not vary with this one."
                    raise fault("ambiguous", at, message, "Repeat the definition, or use a new letter.")
        return body

    def refuse_ties(self, body: Node, old: Node, at: Syntax) -> None:
        """Given `y = x^2`, y stays fixed while x varies, though many a reader would have it follow."""
        moving = {old.symbol}
        for given in self.scope.givens:
            equation = _of_one_member(given.condition)
            if equation.op != "eq" or moving.isdisjoint(given.condition.free):
                continue
            moving |= _followers(equation, old, any(symbol.name == old.symbol.name for symbol in body.free))
            if moving & body.free - {old.symbol}:
                message = f"The given ${given.latex}$ is a condition, so nothing varies with `{old.symbol.name}`."
                raise fault("ambiguous", at, message, "Write it with `:=` to make it a definition.")

    def written_in(self, body: Node, values: Mapping[Symbol, Node], at: Syntax) -> Node:
        """The body at these values. An expectation in it would take a random one for its own, and average it too."""
        random = {symbol for symbol, value in values.items() if random_among(value.free)}
        if random and any(node.op in MOMENTS and node.free & random for node in body.walk()):
            hint = "Work out the expectation in a step of its own."
            raise fault("ambiguous", at, "A random value cannot be written into an expectation.", hint)
        unused = [value for symbol, value in values.items() if symbol not in body.free and not value.shape]
        partial = [value for value in unused if any(node.op not in _TOTAL for node in value.walk())]
        body = substitute(body, values)
        if partial and not body.shape and body.op not in SETS:  # an argument must be defined even if it is not used
            return make("add", body, make("mul", ZERO, *partial))
        return body

    def refuse_stale_chance(self, claim: Node) -> None:
        """A law declares its letter anew, so what was said of that letter before is not random with it."""
        stale = {
            old.symbol
            for old in self.scope.variables
            if (name := self.scope.names.get(old.symbol.name)) and name.variable
            if name.variable != old and name.variable.symbol.is_random
        }
        if not stale:
            return
        averaged = {symbol for node in claim.walk() if node.op in (*MOMENTS, "follows") for symbol in node.free}
        for condition in reversed([given.condition for given in self.scope.givens]):
            equation = _of_one_member(condition)
            if equation.op == "eq" and _leading_letters(equation) & averaged:
                averaged |= condition.free
        for symbol in sorted(stale & averaged):
            message = f"This speaks of the `{symbol.name}` from before its law, which is another letter."
            raise Unreadable("ambiguous", message, hint="State the law first, and then define the rest with `:=`.")

    def vary(self, body: Node, old: Node, new: Node, at: Syntax) -> Node:
        """The body with `new` for the variable `old`, which nothing else in it may depend on unseen."""
        symbol = old.symbol
        if symbol not in body.free and not self.scope.laws:
            return body
        is_only_in_laws = all(letter.name != symbol.name for letter in body.free)
        if is_only_in_laws or any(symbol in size.free for law in self.scope.laws for size in law.variable.shape):
            body = with_moving_laws(self.scope, body, {symbol: old})
        if symbol.is_random and any(node.op == "conditional" and symbol in node.free for node in body.walk()):
            raise fault("ambiguous", at, f"`{symbol.name}` cannot vary inside a conditional mean.", "Use its formula.")
        laws = self.scope.laws_behind(body)
        shapes_a_law = any(symbol in law.law.free | law.variable.free for law in laws)
        if shapes_a_law and any(node.op in MOMENTS and random_among(node.free) for node in body.walk()):
            message = f"`{symbol.name}` cannot vary here, because a distribution is declared in terms of it."
            hint = f"Write `E_{{{symbol.name}}}` if the law moves with it. Or work out the expectation in its own step."
            raise fault("ambiguous", at, message, hint)
        if any(v.symbol in body.free and v != old and symbol in v.free for v in self.scope.variables):
            raise fault("unsupported", at, f"`{symbol.name}` cannot vary here, because it is the size of a variable.")
        return substitute(body, {symbol: new})


def _only_real(part: Node) -> Unreadable:
    """The error for a complex term in an operation that takes real ones."""
    what = "a variable or an end of its range" if part.op in BINDERS else f"an argument of `{operation(part)}`"
    hint = r"Write it in terms of `\operatorname{Re}` and `\operatorname{Im}`, or put it in a `cite` block."
    return Unreadable("unsupported", f"A complex term is not read as {what}.", hint=hint)


def _of_one_member(condition: Node) -> Node:
    """The condition without the "for each" of its indices."""
    while condition.op == "each":
        _, condition, _, _ = condition.args
    return condition


def _leading_letters(equation: Node) -> frozenset[Symbol]:
    """The letters that the left side starts with: those of `y` in `y_i = …`, or of the whole side if it is one."""
    left, _ = equation.args
    first, *_ = left.args or (left,)
    return first.free


def _followers(equation: Node, old: Node, present: bool) -> set[Symbol]:
    """The letters that a reader may expect to follow `old`: more of them, if nothing else would vary.

    A model such as y = Xβ + ε does not forbid β to vary in y − Xβ.
    """
    left, _ = equation.args
    if all(not node.shape for node in equation.walk()):
        return set(equation.free)
    if present:
        return {left.symbol} if left.op == "var" and not left.shape and not old.shape else set()
    sides = (side.args[0] if side.op == "entry" else side for side in equation.args)
    return {side.symbol for side in sides if side.op == "var"}


def _free_letters(syntax: Syntax, left_out: Syntax) -> list[str]:
    """The names outside the part `left_out` that no sum or product binds. A bare sum may bind any."""
    if syntax == left_out:
        return []
    if syntax.kind == "name":
        return [syntax.text]
    letters = [letter for arg in syntax.args for letter in _free_letters(arg, left_out)]
    if syntax.kind == "big" and syntax.text in ("sum", "prod"):
        below, _, _ = syntax.args
        summed = {item.subject.key for item in below.items}
        return [] if below.absent else [letter for letter in letters if letter not in summed]
    return letters


@dataclass(frozen=True)
class Binding:
    """A bound letter. Definitions are expanded first, so it also takes its namesake's place inside them."""

    reader: Reader
    variable: Node
    letter: Syntax

    def capture(self, body: Node) -> Node:
        """The body, with this letter in place of its namesakes."""
        return self.reader.gathered(body, self.variable, self.letter)
