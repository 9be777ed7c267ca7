"""What a formula in a `given` does to a scope: it declares, assumes or fixes."""

from collections.abc import Callable
from dataclasses import replace

from ..statement import Law
from ..tree import ONE, ZERO, Node, make, num, substitute
from .data import Fixer
from .declarations import REAL
from .definitions import family_indices
from .logic import law
from .sizes import is_whole, tidy
from .syntax import Syntax, Unreadable, fault
from .types import Type, type_of

_UNNAMED = r"\jmath"
_LAW_CONDITIONS: dict[str, Callable[..., list[Node]]] = {
    **dict.fromkeys(("normal", "moments"), lambda _, v: [make("psd", v) if v.shape else make("le", ZERO, v)]),
    **dict.fromkeys(("poisson", "exponential", "chi2"), lambda rate: [make("lt", ZERO, rate)]),
    "bernoulli": lambda p: [make("le", ZERO, p), make("le", p, ONE)],
    "binomial": lambda n, p: (
        [make("le", ZERO, n), make("le", ZERO, p), make("le", p, ONE)] + [make("whole", n)] * (not is_whole(n))
    ),
    "uniform": lambda low, high: [make("lt", low, high)],
}


class Assumer(Fixer):
    """Takes the statements of one formula into a scope."""

    def assume(self, syntax: Syntax) -> None:
        try:
            self._assume(syntax)
        except Unreadable as error:
            error.default_place(syntax)
            raise

    def _assume(self, syntax: Syntax) -> None:
        if syntax.kind == "range":
            return self.declare_index(syntax.args[0], syntax.args[2:])
        if syntax.kind == "listed":
            return self._listed(*syntax.args)
        if syntax.kind != "chain":
            return self.condition(syntax)
        left, sign, right, *rest = syntax.args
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
        if letter.key is None:
            self.condition(syntax)
        elif old and old.implicit and old.variable == old.value and old.depth == self.scope.depth and not kind.sizes:
            # `n \ge 2, n \in \mathbb{N}` speaks of one n.
            if is_whole(old.value) != kind.integer and kind.integer:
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
        if found.free & self.scope.random or loose or (letters and found.args[0].shape):
            message = "A law's parameters must not be random, and may vary only with the index of an `ind` family."
            raise fault("unsupported", right, message)
        name = self.declare(letter, REAL, shape=found.args[0].shape)
        index = name.indices[0] if name.indices else None
        for condition in _LAW_CONDITIONS[str(found.data)](*found.args):
            self.add(condition, syntax)
        if index:
            found = substitute(found, {index.variable.symbol: tidy(make("add", index.variable, index.low, num(-1)))})
        text = " ".join(self.source[syntax.start : syntax.end].split())
        entry = Law(name.variable or name.value, found, index.variable if index else None, text)
        self.scope = replace(self.scope, laws=(*self.scope.laws, entry))
