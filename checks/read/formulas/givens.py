"""What a formula in a `given` does to a scope: it declares, assumes or fixes."""

from contextlib import suppress
from dataclasses import replace

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import Node, Symbol, make, num, random_among, substitute
from ..law_table import DISTRIBUTIONS
from ..meaning.degenerate import uncertain_value, uncertainty_fault
from ..meaning.number_sets import Type, type_of
from ..meaning.propositions.laws import law
from ..meaning.scope import Scope
from ..meaning.sizes import is_whole, tidy
from ..meaning.terms.letters import CONSTANTS
from ..syntax.nodes import Syntax, Unreadable, fault
from ..syntax.reach import free_letters
from .conditions import subject_of
from .data import Fixer
from .declarations import REAL
from .definitions import family_indices

_UNNAMED = r"\jmath"


class Assumer(Fixer):
    """Takes the statements of one formula into a scope."""

    def assume(self, syntax: Syntax) -> None:
        try:
            self._assume(syntax)
        except Unreadable as error:
            error.default_place(syntax)
            raise

    def assume_under(self, statement: Syntax, conditions: list[Syntax], universal: list[Syntax]) -> None:
        r"""A given with conditions, as in `x_i \le x_j \text{ for } i \le j`, or `f(t) > 0 \text{ for all } t`."""
        if conditions and conditions == universal and self.fix_for_all(statement, universal):
            return
        for condition in reversed(conditions):
            letter = subject_of(condition)
            name = self.reader.name(letter) if letter else None
            if letter and not (name and name.runs) and (condition in universal or name is None):
                statement = Syntax("quantifier", (condition, statement), "forall", statement.start, condition.end)
            elif not condition.key:
                parts = (condition, Syntax("relation", text=r"\implies"), statement)
                statement = Syntax("arrows", parts, "shared", statement.start, condition.end)
        self.assume(statement)

    def provide(self, condition: Syntax) -> None:
        r"""Assume a claim's condition. `n \in \mathbb{N}` speaks of the n that there is, and a lone letter is any."""
        letter = subject_of(condition)
        name = self.reader.name(letter) if letter else None
        typed = condition.kind == "chain" and condition.args[1].text == r"\in" and type_of(condition.args[2])
        if condition.key:
            self.declare_new_letters(condition)
        elif condition.kind != "range" and not typed and (restriction := self._restriction(condition)):
            self.scope = replace(self.scope, restrictions=(*self.scope.restrictions, restriction))
        elif name and name.variable and typed and typed.sort is name.variable.symbol.sort:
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

    def is_narrowed(self, condition: Syntax, universal: bool) -> bool:
        """Whether its letter has data, or givens that "for all" sets aside, or is to run through a range."""
        letter = subject_of(condition)
        name = self.reader.name(letter) if letter else None
        if not name or name.variable is None or name.runs or name.indices or name.variable.symbol.is_random:
            return False
        if condition.kind == "range":
            return True
        if condition.kind == "chain" and condition.args[1].text == "=":
            return False
        symbol = name.variable.symbol
        shaping = [*(v for v in self.scope.variables if v != name.variable), *(law.law for law in self.scope.laws)]
        limited = any(
            symbol in given.condition.free and given.condition not in name.kind for given in self.scope.givens
        )
        needed = any(symbol in node.free for node in shaping)  # a size, or the parameter of a law
        return symbol in self.scope.data or (universal and limited and not needed)

    def take_afresh(self, condition: Syntax, universal: bool) -> None:
        """Declare the condition's letter again. It takes the old one's place inside definitions too."""
        letter = subject_of(condition) or condition
        key, old = letter.key or "", self.scope.names[letter.key or ""]
        hidden = old.variable or old.value
        declares = condition.kind == "range" or (condition.args[1:] and type_of(condition.args[-1]))
        if declares:
            self.scope = self.scope.without(key)
            self.assume(condition)
        else:
            self.declare(letter, REAL._replace(sort=hidden.symbol.sort), shape=hidden.shape)
        new = self.scope.names[key]
        variable = new.variable or new.value
        kept = () if declares else tuple(substitute(p, {hidden.symbol: variable}) for p in old.kind)
        scope = self.scope.named(key, replace(new, hides=(hidden,), kind=new.kind + kept))
        data = {
            symbol: value for symbol, value in scope.data.items() if symbol != hidden.symbol or _sizes(scope, symbol)
        }
        self.scope = replace(scope, afresh=(*scope.afresh, variable), data=data)
        for part in kept + (() if universal else old.range):
            self.add(part)
        if not declares and not condition.key:
            self.condition(condition)

    def _assume(self, syntax: Syntax) -> None:
        _refuse_misreadings(self.scope, syntax)
        if syntax.kind == "range":
            return self.declare_index(syntax.args[0], syntax.args[2:])
        if syntax.kind == "listed":
            return self._listed(*syntax.args)
        if syntax.kind != "chain":
            return self.condition(syntax)
        left, sign, right, *rest = syntax.args
        letter = subject_of(syntax)
        is_ordered = sign.text in ("<", ">", r"\le", r"\ge")
        if (
            letter
            and is_ordered
            and "I" not in self.scope.names
            and (letter.key or "").split("_")[0] == "I"
            and not self.reader.name(letter)
        ):
            self.declare_real(letter)  # the identity matrix has no sign, so this is a current or the like
        if sign.text == ":":
            return self.declare_function(syntax)
        if not rest and sign.text == r"\in":
            if kind := type_of(right):
                return self._typed(left, kind, syntax)
            if right.kind == "set" and len(items := right.args[0].items) > 2 and items[-2].kind == "dots":
                return self.declare_index(left, items)
        if not rest and sign.text in (r"\sim", r"\iid", r"\ind"):
            return self._random(syntax)
        if rest or sign.text != "=" or not self.take_as_data(left, right, syntax):
            self.condition(syntax)
        return None

    def _listed(self, first: Syntax, statement: Syntax) -> None:
        r"""`x_1, \dots, x_n > 0` is `x_k > 0`, for an index that has no name on the page."""
        last = statement.args[0]
        index = last.args[1]._replace(kind="name", args=(), text=_UNNAMED)
        self.declare_index(index, (first.args[1], index, last.args[1]))
        member = last._replace(args=(last.args[0], index), text=_UNNAMED)
        self._assume(statement._replace(args=(member, *statement.args[1:]), start=first.start))
        self.scope = self.scope.without(_UNNAMED)

    def _typed(self, letter: Syntax, kind: Type, syntax: Syntax) -> None:
        old = self.scope.names.get(letter.key or "")
        if letter.key is None or (not old and _is_member(self.scope, letter)):
            self.condition(syntax)
        elif old and old.implicit and old.variable == old.value and old.depth == self.scope.depth and not kind.sizes:
            # `n \ge 2, n \in \mathbb{N}` speaks of one n.
            if kind.sort is Sort.WHOLE and not is_whole(old.value):
                raise fault("syntax", syntax, f"`{letter.key}` was already used as a real number.", "Declare it first.")
            for condition in kind.conditions(old.value):
                self.add(condition, syntax)
            self.scope = self.scope.named(letter.key, replace(old, implicit=False))
        else:
            for size in kind.sizes:
                self.declare_sizes(size)
            self.declare(letter, kind, syntax)

    def _random(self, syntax: Syntax) -> None:
        letter, sign, right = syntax.args
        letters = family_indices(self.scope, letter)
        if letter.key is None or len(letters) > 1:
            raise fault("unsupported", letter, "A law is given to one letter, or to a family with one index.")
        if letters and sign.text == r"\sim":
            hint = r"Write `\overset{\text{ind}}{\sim}` if they are."
            raise fault("ambiguous", sign, "Nothing says that the members of this family are independent.", hint)
        for brackets in (part for part in right.factors if part.kind == "group"):
            self.declare_new_letters(brackets)
        reader, old = self.reader, self.scope.names.get(letter.key)
        sized = old.variable if old and not old.indices and old.value.shape and old.depth == self.scope.depth else None
        found = reader.shapes.settled(law(reader, right, sized))
        own = [self.scope.names[each.key or ""].value for each in letters]
        loose = [index for index in reader.free_indices(found) if index.variable not in own or sign.text == r"\iid"]
        if random_among(found.free) or loose or (letters and found.args[0].shape):
            message = "A law's parameters must not be random, and may vary only with the index of an `ind` family."
            raise fault("unsupported", right, message)
        name = self.declare(letter, REAL._replace(sort=Sort.RANDOM), shape=found.args[0].shape)
        index = name.indices[0] if name.indices else None
        for condition in DISTRIBUTIONS[str(found.data)].conditions(*found.args):
            self.add(condition, syntax)
        if index:
            found = substitute(found, {index.variable.symbol: tidy(make("add", index.variable, index.low, num(-1)))})
        text = " ".join(self.source[syntax.start : syntax.end].split())
        entry = Law(name.variable or name.value, found, index.variable if index else None, text)
        self.scope = replace(self.scope, laws=(*self.scope.laws, entry))


def _sizes(scope: Scope, symbol: Symbol) -> bool:
    return any(symbol in size.free for variable in scope.variables for size in variable.shape)


def _is_member(scope: Scope, letter: Syntax) -> bool:
    """Whether it is `x_1` for a family `x` that has such a member."""
    family = scope.names.get(letter.args[0].key or "") if letter.kind == "sub" and letter.text.isdigit() else None
    low = family.indices[0].low if family and family.indices and not family.counter else None
    return low is not None and low.op == "num" and low.value <= int(letter.text)


def _refuse_misreadings(scope: Scope, given: Syntax) -> None:
    """Spellings that mean something else in a given than they do in a calculation."""
    if given.kind != "chain":
        return
    _, sign, right = given.args[:3]
    letter = subject_of(given)
    new_constant = letter and letter.key in CONSTANTS and letter.key not in scope.names
    if letter and new_constant and (sign.text == "=" or free_letters(given) == {letter.key}) and not type_of(right):
        hint = rf"To use the letter for something else, declare `{letter.key} \in \mathbb{{R}}` first."
        message = f"`{letter.key}` is a known constant here, so nothing can be assumed of it."
        raise fault("degenerate", letter, message, hint)
    left = given.args[0]
    capitals = [factor.text for factor in left.factors if factor.kind == "name" and factor.text.isupper()]
    if 1 < len(capitals) == len(left.factors) and scope.names.keys().isdisjoint(capitals) and not free_letters(right):
        name = "".join(capitals)
        hint = rf"Write `\mathrm{{{name}}}` for one name, or declare the letters first for a product."
        raise fault("ambiguous", left, f"`{name}` would be a product of new letters, but looks like one name.", hint)
    if measured := uncertain_value(given):
        raise uncertainty_fault(measured)
