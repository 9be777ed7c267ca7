r"""What a claim's own condition, as in `|x| = x \text{ for } x > 0`, does to the scope of that claim."""

from contextlib import suppress
from dataclasses import replace

from ...tree import Node, Symbol, substitute
from ..meaning.number_sets import type_of
from ..meaning.scope import Name, Scope
from ..syntax.nodes import Syntax, Unreadable
from .conditions import subject_of
from .declarations import REAL
from .givens import Assumer


class ConditionAssumer(Assumer):
    """Takes the conditions of one claim into a scope."""

    def provide(self, condition: Syntax) -> None:
        r"""Assume it of the letters that there are: `n \in \mathbb{N}` declares no second n. A lone letter is any."""
        name = self.subject_name(condition)
        number_set = type_of(condition.right) if condition.sign == r"\in" else None
        if condition.key:
            self.declare_new_letters(condition)
        elif condition.kind != "range" and not number_set and (restriction := self._restriction(condition)):
            self.scope = replace(self.scope, restrictions=(*self.scope.restrictions, restriction))
        elif name and name.variable and number_set and number_set.sort is name.variable.symbol.sort:
            self.condition(condition)
        else:
            self.assume(condition)

    def _restriction(self, condition: Syntax) -> Node | None:
        """The condition, if it has a free index. It then picks the values for which the claim is made."""
        with suppress(Unreadable):
            reader = self.reader
            found = reader.shapes.settled(reader.proposition(condition))
            return found if reader.free_indices(found) else None
        return None

    def is_narrowed(self, condition: Syntax, universal: bool, claim: Syntax) -> bool:
        """Whether its letter has data, or givens that "for all" sets aside, or is to run through a range."""
        name = self.subject_name(condition)
        if not name or name.variable is None or name.indices or name.variable.symbol.is_random:
            return False
        if name.runs:  # "for all i ∈ ℕ" goes past the range of the index i
            over_numbers = universal and condition.kind != "range" and _declares(condition)
            return over_numbers and not any(other.indices or other.value.shape for other in _named(self.scope, claim))
        if condition.kind == "range":
            return True
        if condition.sign == "=":
            return False
        symbol = name.variable.symbol
        if symbol in self.scope.data:
            return True
        assumed = (given.condition for given in self.scope.givens if given.condition not in name.kind)
        is_limited = any(symbol in condition.free for condition in assumed)
        return universal and is_limited and not _others_depend_on(self.scope, name.variable, claim)

    def take_afresh(self, condition: Syntax, universal: bool) -> None:
        """Declare the condition's letter again. It takes the old one's place inside definitions too."""
        letter = subject_of(condition) or condition
        key = letter.key or ""
        old = self.scope.names[key]
        hidden = old.variable or old.value
        if _declares(condition):
            self.scope = self.scope.without(key)
            self.assume(condition)
            self._take_place_of(hidden, key, ())
        else:
            self.declare(letter, REAL._replace(sort=hidden.symbol.sort), shape=hidden.shape)
            self._take_place_of(hidden, key, old.kind)
        if not universal:
            for bound in old.range:
                self.add(bound)
        if not _declares(condition) and not condition.key:
            self.condition(condition)

    def _take_place_of(self, hidden: Node, key: str, inherited: tuple[Node, ...]) -> None:
        """Let the new letter stand for the hidden one, with these conditions of its type but without its data."""
        new = self.scope.names[key]
        variable = new.variable or new.value
        conditions = tuple(substitute(condition, {hidden.symbol: variable}) for condition in inherited)
        scope = self.scope.named(key, replace(new, hides=(hidden,), kind=new.kind + conditions))
        data = dict(scope.data)
        if not _is_in_a_size(scope, hidden.symbol):
            data.pop(hidden.symbol, None)
        self.scope = replace(scope, afresh=(*scope.afresh, variable), data=data)
        for condition in conditions:
            self.add(condition)


def _declares(condition: Syntax) -> bool:
    """Whether it gives its letter a range or a set of numbers."""
    return condition.kind == "range" or (len(condition.args) > 1 and type_of(condition.args[-1]) is not None)


def _named(scope: Scope, claim: Syntax) -> list[Name]:
    return [scope.names[part.key] for part in claim.walk() if part.key and part.key in scope.names]


def _others_depend_on(scope: Scope, variable: Node, claim: Syntax) -> bool:
    """Whether it is the size of a letter in the claim, or the parameter of such a letter's law."""
    symbols = {symbol for name in _named(scope, claim) for symbol in name.value.free}
    others = [other for other in scope.variables if other != variable and other.symbol in symbols]
    laws = [law.law for law in scope.laws if law.variable.symbol in symbols]
    return any(variable.symbol in node.free for node in others + laws)


def _is_in_a_size(scope: Scope, symbol: Symbol) -> bool:
    return any(symbol in size.free for variable in scope.variables for size in variable.shape)
