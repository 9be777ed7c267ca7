"""Declaring letters, and assuming conditions on them."""

from dataclasses import dataclass, replace

from ...core.document import Place
from ...core.latex import latex
from ...core.sorts import Sort
from ...tree import ONE, Node, make, random_among
from ..meaning.degenerate import refuse_joint_law
from ..meaning.number_sets import Type, type_of
from ..meaning.propositions.sets import steps
from ..meaning.reader import Reader
from ..meaning.rules import reader_in
from ..meaning.scope import Index, Name, Scope
from ..meaning.sizes import is_infinite, least, position, tidy
from ..meaning.terms.letters import CONSTANTS
from ..meaning.terms.undeclared import standard_meaning
from ..meaning.with_data import outside_moments, with_data
from ..syntax.nodes import Syntax, Undeclared, fault
from .definitions import family_indices

NATURAL = Type(Sort.WHOLE, (), ("le", ONE))
REAL = Type(Sort.REAL, (), None)


@dataclass
class Declarer:
    """A scope that grows by the statements of one formula."""

    scope: Scope
    source: str
    place: Place

    @property
    def reader(self) -> Reader:
        return reader_in(self.scope)

    def add(self, condition: Node, syntax: Syntax | None = None) -> None:
        text = " ".join(self.source[syntax.start : syntax.end].split()) if syntax else latex(condition)
        for part in condition.args if condition.op == "and" else [condition]:
            self.scope = self.scope.assuming(self.reader.for_each(part), text, self.place)

    def declare_sizes(self, syntax: Syntax) -> None:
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
            self.add(make("le", ONE, size))
        return size

    def declare_index(self, letter: Syntax, items: tuple[Syntax, ...]) -> None:
        self.declare_sizes(items[-1])
        low, high = steps(self.reader, items)
        if letter.key is None or is_infinite(high) or self.reader.free_indices(make("add", low, high)):
            raise fault("unsupported", letter, "An index is a letter whose range is finite and has no index in it.")
        scope, variable = self.scope.fresh(letter.key, sort=Sort.WHOLE)
        index = Index(variable, low, high)
        kind = (make("le", low, variable), make("le", variable, high))
        scope = replace(scope, indices=(*scope.indices, index))
        self.scope = scope.declared(letter.key, Name(variable, variable=variable, runs=index, kind=kind))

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
        scope, variable = self.scope.fresh(key, (*sizes, *shape, ONE)[:2] if indices else shape, kind.sort)
        value = variable
        if indices:
            scope, inner = scope.fresh("k", sort=Sort.WHOLE) if shape else (scope, ONE)
            places = [position(index.variable, index.low) for index in indices]
            value = make("entry", variable, *places, *[inner] * bool(shape))
            value = make("tabulate", inner, value, ONE, shape[0]) if shape else value
        conditions = tuple(map(self.reader.for_each, kind.conditions(value)))
        name = Name(value, indices, variable=variable, kind=conditions, implicit=implicit)
        self.scope = replace(scope, variables=(*scope.variables, variable)).declared(key, name)
        for condition in conditions:
            self.add(condition, at)
        return name

    def declare_real(self, letter: Syntax) -> None:
        self.declare(letter, REAL, implicit=True)

    def declare_function(self, syntax: Syntax) -> None:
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
            or any(k.bound or k.sort is Sort.WHOLE for k in kinds)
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
                self.declare_sizes(size)
            self.scope, parameter = self.scope.fresh(r"\cdot", kind.shape(self.reader))
            parameters.append(parameter)
        scope, head = self.scope.fresh(letter.key, sort=Sort.FUNCTION)
        value = Node("apply", tuple(parameters), head.symbol)
        self.scope = scope.declared(letter.key, Name(value, parameters=tuple(parameters), implicit=True))

    def declare_new_letters(self, syntax: Syntax) -> None:
        """Declare as real each letter that the reader does not know."""
        while True:
            try:
                reader = replace(self.reader, claim=syntax)
                for item in syntax.args[0].items if syntax.kind == "group" else [syntax]:
                    reader.read(item)
                return
            except Undeclared as error:
                standard = error.letter.key != "i" and standard_meaning(reader, error.letter)
                if error.letter.key in self.scope.names or standard or _is_called(error.letter, syntax):
                    raise
                self.declare_real(error.letter)

    def condition(self, syntax: Syntax) -> None:
        self.declare_new_letters(syntax)
        reader = self.reader
        condition = reader.shapes.settled(reader.proposition(syntax))
        refuse_joint_law(condition, syntax)
        if random_among(outside_moments(condition)):
            hint = r"State it as the left side of `\implies`."
            raise fault("unsupported", syntax, "A condition on a random value would change its law.", hint)
        before = len(self.scope.givens)
        self.add(condition, syntax)
        for given in self.scope.givens[before:]:
            for symbol in given.condition.free:
                name = self.scope.names.get(symbol.name)
                own = name.variable.free if name and name.variable and name.depth == self.scope.depth else ()
                if name and name.variable and name.variable.symbol == symbol and given.condition.free.issubset(own):
                    self.scope = self.scope.named(symbol.name, replace(name, range=(*name.range, given.condition)))


def _is_called(letter: Syntax, syntax: Syntax) -> bool:
    """An unknown `g` in `g(x) > 0` is a missing function more likely than a new factor."""
    pairs = (pair for part in syntax.walk() if part.kind == "product" for pair in zip(part.args, part.args[1:]))
    return any(first == letter and second.kind == "group" and second.args[0].kind != "add" for first, second in pairs)
