"""What a formula in a `given` does to a scope: it declares, assumes or fixes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from ..document import Place
from ..latex import latex
from ..statement import Law
from ..tree import ONE, ZERO, Node, make, num, substitute
from .closing import outside_moments, with_data
from .definitions import family_indices, fix_function, is_arbitrary, split_head
from .logic import law, steps
from .meaning import reader_in
from .names import CONSTANTS
from .reader import Reader
from .scope import Index, Name, Scope
from .sizes import is_infinite, is_whole, least, position, tidy
from .syntax import Syntax, Undeclared, Unreadable, fault, joined
from .types import Type, type_of

NATURAL = Type(True, (), ("le", ONE))
_UNNAMED = r"\jmath"
REAL = Type(False, (), None)
_LAW_CONDITIONS: dict[str, Callable[..., list[Node]]] = {
    **dict.fromkeys(("normal", "moments"), lambda _, v: [make("psd", v) if v.shape else make("le", ZERO, v)]),
    **dict.fromkeys(("poisson", "exponential", "chi2"), lambda rate: [make("lt", ZERO, rate)]),
    "bernoulli": lambda p: [make("le", ZERO, p), make("le", p, ONE)],
    "binomial": lambda n, p: (
        [make("le", ZERO, n), make("le", ZERO, p), make("le", p, ONE)] + [make("whole", n)] * (not is_whole(n))
    ),
    "uniform": lambda low, high: [make("lt", low, high)],
}


@dataclass
class Assumer:
    """Takes the statements of one formula into a scope."""

    scope: Scope
    source: str
    place: Place

    @property
    def reader(self) -> Reader:
        return reader_in(self.scope)

    def assume(self, syntax: Syntax) -> None:
        try:
            self._assume(syntax)
        except Unreadable as error:
            if not error.end:
                error.start, error.end = syntax.start, syntax.end
            raise

    def _assume(self, syntax: Syntax) -> None:
        if syntax.kind == "range":
            return self._index(syntax.args[0], syntax.args[2:])
        if syntax.kind == "listed":
            return self._listed(*syntax.args)
        if syntax.kind != "chain":
            return self._condition(syntax)
        left, sign, right, *rest = syntax.args
        if sign.text == ":":
            return self._function(syntax)
        if not rest and sign.text == r"\in":
            if kind := type_of(right):
                return self._typed(left, kind, syntax)
            if right.kind == "set" and len(items := right.args[0].items) > 2 and items[-2].kind == "dots":
                return self._index(left, items)
        if not rest and sign.text in (r"\sim", r"\iid", r"\ind"):
            return self._random(syntax)
        if rest or sign.text != "=" or not self._data(left, right, syntax):
            self._condition(syntax)
        return None

    def _add(self, condition: Node, syntax: Syntax | None = None) -> None:
        text = " ".join(self.source[syntax.start : syntax.end].split()) if syntax else latex(condition)
        for part in condition.args if condition.op == "and" else [condition]:
            self.scope = self.scope.assuming(self.reader.for_each(part), text, self.place)

    def _size(self, syntax: Syntax) -> None:
        """A new letter in a size is a natural number."""
        for part in syntax.walk():
            if part.key and part.kind != "power" and not self.reader.name(part) and part.key not in CONSTANTS:
                self.declare(part, NATURAL, implicit=True)
                if part.args:
                    break

    def _nonempty(self, size: Node, at: Syntax) -> Node:
        conditions = [with_data(given.condition, self.scope) for given in self.scope.givens]
        bound = least(tidy(with_data(size, self.scope)), conditions)
        if bound is None or bound < 1:
            hint = rf"Assume `{latex(size)} \ge 1` first."
            raise fault("shape", at, f"Nothing says that the size ${latex(size)}$ is at least 1.", hint)
        if size.op not in ("num", "var"):
            self._add(make("le", ONE, size))
        return size

    def _index(self, letter: Syntax, items: tuple[Syntax, ...]) -> None:
        self._size(items[-1])
        low, high = steps(self.reader, items)
        if letter.key is None or is_infinite(high) or self.reader.free_indices(make("add", low, high)):
            raise fault("unsupported", letter, "An index is a letter whose range is finite and has no index in it.")
        scope, variable = self.scope.fresh(letter.key, integer=True)
        index = Index(variable, low, high)
        kind = (make("le", low, variable), make("le", variable, high))
        scope = replace(scope, indices=(*scope.indices, index))
        self.scope = scope.declared(letter.key, Name(variable, variable=variable, runs=index, kind=kind))

    def _listed(self, first: Syntax, statement: Syntax) -> None:
        r"""`x_1, \dots, x_n > 0` is `x_k > 0`, for an index that has no name on the page."""
        last = statement.args[0]
        index = last.args[1]._replace(kind="name", args=(), text=_UNNAMED)
        self._index(index, (first.args[1], index, last.args[1]))
        member = last._replace(args=(last.args[0], index), text=_UNNAMED)
        self._assume(statement._replace(args=(member, *statement.args[1:]), start=first.start))
        self.scope = self.scope.without(_UNNAMED)

    def _typed(self, letter: Syntax, kind: Type, syntax: Syntax) -> None:
        old = self.scope.names.get(letter.key or "")
        if letter.key is None:
            self._condition(syntax)
        elif old and old.implicit and old.variable == old.value and old.depth == self.scope.depth and not kind.sizes:
            # `n \ge 2, n \in \mathbb{N}` speaks of one n.
            if is_whole(old.value) != kind.integer and kind.integer:
                raise fault("syntax", syntax, f"`{letter.key}` was already used as a real number.", "Declare it first.")
            for condition in kind.conditions(old.value):
                self._add(condition, syntax)
            self.scope = self.scope.named(letter.key, replace(old, implicit=False))
        else:
            for size in kind.sizes:
                self._size(size)
            self.declare(letter, kind, syntax)

    def declare(
        self, letter: Syntax, kind: Type, at: Syntax | None = None, implicit: bool = False, shape: tuple[Node, ...] = ()
    ) -> Name:
        shape = shape or tuple(self._nonempty(size, letter) for size in kind.shape(self.reader))
        letters = family_indices(self.scope, letter)
        indices = tuple(runs for each in letters if (runs := self.scope.names[each.key or ""].runs))
        key = (letter.args[0] if indices else letter).key or ""
        sizes = tuple(self._nonempty(position(index.high, index.low), letter) for index in indices)
        if indices and (len(indices) + bool(shape) > 2 or shape[1:] not in ((), (ONE,))):
            raise fault("unsupported", letter, "A family has at most two indices, or one if its members are vectors.")
        scope, variable = self.scope.fresh(key, (*sizes, *shape, ONE)[:2] if indices else shape, kind.integer)
        value = variable
        if indices:
            scope, inner = scope.fresh("k", integer=True) if shape else (scope, ONE)
            places = [position(index.variable, index.low) for index in indices]
            value = make("entry", variable, *places, *[inner] * bool(shape))
            value = make("tabulate", inner, value, ONE, shape[0]) if shape else value
        conditions = tuple(map(self.reader.for_each, kind.conditions(value)))
        name = Name(value, indices, variable=variable, kind=conditions, implicit=implicit)
        self.scope = replace(scope, variables=(*scope.variables, variable)).declared(key, name)
        for condition in conditions:
            self._add(condition, at)
        return name

    def declare_real(self, letter: Syntax) -> None:
        self.declare(letter, REAL, implicit=True)

    def _function(self, syntax: Syntax) -> None:
        letter, _, domain, *rest = syntax.args
        factors = [domain]
        while factors[0].kind == "times":
            factors[:1] = factors[0].args
        kinds = [kind for factor in factors if (kind := type_of(factor))]
        target = type_of(rest[1]) if len(rest) == 2 and rest[0].text == r"\to" else None
        if (
            letter.key is None
            or target != REAL
            or len(kinds) != len(factors)
            or any(k.bound or k.integer for k in kinds)
        ):
            hint = r"Write it as in `f : \mathbb{R} \times \mathbb{R}^p \to \mathbb{R}`."
            raise fault("unsupported", syntax, "An arbitrary function takes real numbers or vectors to a number.", hint)
        if (
            len(kinds) == 1
            and [size.kind for size in kinds[0].sizes] == ["number"]
            and len(kinds[0].sizes[0].text) == 1
        ):
            kinds = [REAL] * int(kinds[0].sizes[0].text)
        parameters = []
        for kind in kinds:
            for size in kind.sizes:
                self._size(size)
            self.scope, parameter = self.scope.fresh(r"\cdot", kind.shape(self.reader))
            parameters.append(parameter)
        scope, head = self.scope.fresh(letter.key)
        value = Node("apply", tuple(parameters), head.symbol)
        self.scope = scope.declared(letter.key, Name(value, parameters=tuple(parameters), implicit=True))

    def _random(self, syntax: Syntax) -> None:
        letter, sign, right = syntax.args
        letters = family_indices(self.scope, letter)
        if letter.key is None or len(letters) > 1:
            raise fault("unsupported", letter, "A law is given to one letter, or to a family with one index.")
        if letters and sign.text == r"\sim":
            hint = r"Write `\overset{\text{ind}}{\sim}` if they are."
            raise fault("ambiguous", sign, "Nothing says that the members of this family are independent.", hint)
        for brackets in (part for part in right.factors if part.kind == "group"):
            self._new_letters(brackets)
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
            self._add(condition, syntax)
        if index:
            found = substitute(found, {index.variable.symbol: tidy(make("add", index.variable, index.low, num(-1)))})
        text = " ".join(self.source[syntax.start : syntax.end].split())
        entry = Law(name.variable or name.value, found, index.variable if index else None, text)
        self.scope = replace(self.scope, laws=(*self.scope.laws, entry))

    def _new_letters(self, syntax: Syntax) -> None:
        """Declare as real each letter that the reader does not know."""
        while True:
            try:
                reader = self.reader
                for item in syntax.args[0].items if syntax.kind == "group" else [syntax]:
                    reader.read(item)
                return
            except Undeclared as error:
                if error.letter.key in self.scope.names or _is_called(error.letter, syntax):
                    raise
                self.declare_real(error.letter)

    def _condition(self, syntax: Syntax) -> None:
        self._new_letters(syntax)
        reader = self.reader
        condition = reader.shapes.settled(reader.proposition(syntax))
        if outside_moments(condition) & self.scope.random:
            hint = r"State it as the left side of `\implies`."
            raise fault("unsupported", syntax, "A condition on a random value would change its law.", hint)
        before = len(self.scope.givens)
        self._add(condition, syntax)
        for given in self.scope.givens[before:]:
            for symbol in given.condition.free:
                name = self.scope.names.get(symbol.name)
                own = name.variable.free if name and name.variable and name.depth == self.scope.depth else ()
                if name and name.variable and name.variable.symbol == symbol and given.condition.free.issubset(own):
                    self.scope = self.scope.named(symbol.name, replace(name, range=(*name.range, given.condition)))

    def _data(self, left: Syntax, right: Syntax, syntax: Syntax) -> bool:
        """Take an equation as data, if it gives a variable or an arbitrary function a value."""
        head = self.scope.names.get(left.factors[0].key or "")
        letters = left.factors[1].args[0].items if len(left.factors) == 2 and left.factors[1].kind == "group" else ()
        if head and is_arbitrary(head) and self._is_formula(head, letters, right):
            self.scope = fix_function(self.scope, head, split_head(self.scope, left)[2], right)
            return True
        if left.key is None or self._components(left, right):
            return left.key is not None
        try:
            reader = self.reader
            written = reader.shapes.settled(reader.term(right))
            value = with_data(written, self.scope)
        except Unreadable:
            return False
        if value.free or (not value.shape and _is_some(self.scope, left)) or not self.fix(left, value, syntax):
            return False
        if written.free:  # `y = 2x` must still hold when other data replace those for x
            with suppress(Unreadable):
                self._condition(syntax)
        return True

    def _is_formula(self, head: Name, letters: tuple[Syntax, ...], right: Syntax) -> bool:
        """`f(x) = x^2` says what f is. For a known `a`, `f(a) = 0` says so at one point only."""
        keys = {letter.text for letter in letters if letter.kind == "name"}
        new = keys - self.scope.names.keys()
        if not len(keys) == len(letters) == len(head.parameters) or new & CONSTANTS.keys():
            return False
        if head.value.symbol in self.scope.data and self._fixed_here(head.value):
            return False
        known = [self.scope.names[key] for key in keys - new]
        if any(not name.component and (name.variable is None or name.variable.symbol.integer) for name in known):
            return False
        named = [self.scope.names.get(part.key or "") for part in right.walk()]
        spelled = {part.key for part in right.walk()}
        spelled |= {name.component[0] for name in named if name and name.component}
        spelled |= {symbol.name for name in named if name for symbol in name.value.free}
        return bool(new or keys & spelled)

    def fix(self, letter: Syntax, value: Node, at: Syntax) -> bool:
        """Give a letter, or a whole family, its closed value."""
        indexed = bool(family_indices(self.scope, letter))
        name = self.reader.name(letter.args[0] if indexed else letter)
        if name is None or (indexed and not name.indices and not name.value.shape):
            if not indexed and (letter.key in CONSTANTS or _is_part(self.scope, letter)):
                return False
            name = self.declare(letter, REAL, implicit=True, shape=() if indexed else value.shape)
        variable = name.variable
        if variable is None or name.runs or (variable.symbol in self.scope.data and self._fixed_here(variable)):
            return False
        if is_infinite(value):
            raise fault("unsupported", at, "A value cannot be infinite.", r"Write a `\lim`.")
        if variable.symbol in self.scope.random:
            raise fault("unsupported", letter, "A random letter cannot be given data.", "Use another letter for them.")
        if variable.shape and not value.shape:
            if value != ZERO and variable.shape[1] != ONE and not indexed:
                raise self.reader.shapes.mismatch("give one value to", variable, value)
            value = make("mul", value, Node("ones", shape=variable.shape))
        else:
            self._fit(variable.shape, value.shape, at)
        if variable.symbol.integer and not is_whole(value):
            self._add(make("whole", self.reader.shapes.scalar(value)), at)
        self._store(variable, tidy(value) if variable.symbol.integer and not value.shape else value)
        return True

    def _fixed_here(self, variable: Node) -> bool:
        return self.scope.data[variable.symbol].depth == self.scope.depth

    def _store(self, variable: Node, value: Node) -> None:
        """A new size drops the outer data that had the old one."""
        changed = with_data(variable, self.scope) != value
        sized = {v.symbol for v in self.scope.variables if changed and variable.symbol in v.free}
        kept = {key: old for key, old in self.scope.data.items() if key not in sized or old.value.free}
        self.scope = replace(self.scope, data={**kept, variable.symbol: Name(value, depth=self.scope.depth)})

    def _fit(self, shape: tuple[Node, ...], actual: tuple[Node, ...], at: Syntax) -> None:
        """Fix the sizes so that the shape is that of the data."""
        if len(shape) != len(actual):
            raise fault("shape", at, "These data do not have the shape of the letter that they are for.")
        for size, count in zip(shape, actual):
            if tidy(with_data(size, self.scope)) == count:
                continue
            letter = next((part for part in size.walk() if part.op == "var"), None)
            value = tidy(make("add", count, letter, make("neg", size))) if letter else None
            if (
                not letter
                or not value
                or value.op != "num"
                or (letter.symbol in self.scope.data and self._fixed_here(letter))
            ):
                expected = latex(tidy(with_data(size, self.scope)))
                raise fault("shape", at, f"These data have size {latex(count)} where ${expected}$ is needed.")
            self._store(letter, value)

    def _components(self, left: Syntax, right: Syntax) -> bool:
        r"""`\beta = (\beta_0, \beta_1)` names the components, if those letters are new."""
        right = right.args[0] if right.kind == "power" and right.text in ("T", r"\top") else right
        letters = right.args[0].items if right.kind == "group" else ()
        keys = [letter.key for letter in letters if letter.key and letter.key not in self.scope.names]
        if len(letters) < 2 or len(set(keys) - CONSTANTS.keys()) != len(letters):
            return False
        shape = (num(len(letters)), ONE)
        name = self.reader.name(left) or self.declare(left, REAL, shape=shape)
        self._fit((name.variable or name.value).shape, shape, joined("", left, right))
        for number, key in enumerate(keys, 1):
            self.scope = self.scope.named(key, Name(ZERO, component=(left.key or "", number)))
        return True


def _is_part(scope: Scope, letter: Syntax) -> bool:
    """Whether it is a power or a component of another letter."""
    if letter.kind == "power":
        return letter.args[1].kind == "number" or _is_part(scope, letter.args[0])
    owner = scope.names.get(letter.args[0].key or "") if letter.args else None
    return owner is not None and bool(owner.indices or owner.value.shape)


def _is_some(scope: Scope, letter: Syntax) -> bool:
    """Whether its indices run over another range than that of the family or matrix that they are on."""
    ranges = [runs[1:] for each in family_indices(scope, letter) if (runs := scope.names[each.key or ""].runs)]
    if not ranges or not (owner := scope.names.get(letter.args[0].key or "")):
        return False
    whole = [index[1:] for index in owner.indices] or [(ONE, size) for size in owner.value.shape if size != ONE]
    return bool(whole) and ranges != whole


def _is_called(letter: Syntax, syntax: Syntax) -> bool:
    """An unknown `g` in `g(x) > 0` is a missing function more likely than a new factor."""
    pairs = (pair for part in syntax.walk() if part.kind == "product" for pair in zip(part.args, part.args[1:]))
    return any(first == letter and second.kind == "group" and second.args[0].kind != "add" for first, second in pairs)
