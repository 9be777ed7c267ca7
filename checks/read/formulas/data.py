"""Data: equations in a `given` that fix a letter, a family or an arbitrary function."""

from contextlib import suppress
from dataclasses import replace

from ...core.complex_terms import is_complex
from ...core.latex import latex
from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, make, num
from ..meaning.scope import Name, Scope
from ..meaning.sizes import is_infinite, is_whole, tidy
from ..meaning.terms.complex_numbers import as_complex
from ..meaning.terms.letters import CONSTANTS
from ..meaning.terms.undeclared import averaged_family, undeclared
from ..meaning.uncertainty import contributions, is_typed_measurement, value_and_error
from ..meaning.unit_checks import check_dimensions
from ..meaning.with_data import with_data
from ..syntax.nodes import Syntax, Unreadable, fault, joined
from .declarations import REAL, Declarer
from .definitions import family_indices, family_ranges, fix_function, is_arbitrary, split_head
from .forms import bracketed_items, split_call


class Fixer(Declarer):
    """Takes the data of one formula into a scope."""

    def take_as_data(self, left: Syntax, right: Syntax, syntax: Syntax) -> bool:
        """Take an equation as data, if it gives a variable or an arbitrary function a value."""
        if self._take_as_formula(left, right):
            return True
        if left.key is None:
            return False
        return self._name_components(left, right) or self._take_as_value(left, right, syntax)

    def _take_as_formula(self, left: Syntax, right: Syntax) -> bool:
        """Fix f by `f(x) = x^2`. If x is declared, this may speak of one point, so the formula is only proposed."""
        function, letters = split_call(left)
        head = self.scope.names.get(function.key or "")
        if not head or not is_arbitrary(head) or not self._is_formula(head, letters, right):
            return False
        fixed = fix_function(self.scope, head, split_head(self.scope, left).parameters, right)
        names = [self.scope.names.get(letter.text) for letter in letters]
        if any(name is None or name.indices for name in names):  # such a letter is no one point
            self.scope = fixed
            return True
        symbol = head.value.symbol
        self.scope = replace(self.scope, proposed={**self.scope.proposed, symbol: fixed.data[symbol]})
        return False

    def _take_as_value(self, letter: Syntax, right: Syntax, equation: Syntax) -> bool:
        """Fix the letter, if the data so far give the right side one value."""
        try:
            reader = self.reader
            written = reader.shapes.settled(reader.term(right))
            value = with_data(written, self.scope)
        except Unreadable:
            return False
        if value.free or (not value.shape and _is_some_members(self.scope, letter)):
            return False
        if not self.fix(letter, value, equation):
            return False
        self._give_uncertainty(letter, contributions(written, self.scope))
        if written.free:  # `y = 2x` must still hold when other data replace those for x
            with suppress(Unreadable):
                self.condition(equation)
        return True

    def take_as_measurement(self, equation: Syntax) -> bool:
        r"""Take `m = 5.39 \pm 0.03` as a datum with an uncertainty. False if it has not that form."""
        letter = equation.left
        if equation.signs != ["="] or letter.key is None or not is_typed_measurement(equation.right, self.scope):
            return False
        value, error = map(self.reader.scalar, value_and_error(equation.right) or ())
        check_dimensions(make("eq", value, make("add", value, error)), self.scope)
        name = self.reader.name(letter) if self.fix(letter, value, equation) else None
        if not name or name.value.op != "var" or name.value.shape or name.value.symbol.is_whole:
            hint = "For a column of errors, give them a family of their own."
            raise fault("unsupported", letter, "Only a real letter that has no value yet can be measured.", hint)
        self._give_uncertainty(letter, {name.value: error})
        return True

    def _give_uncertainty(self, letter: Syntax, parts: dict[Node, Node]) -> None:
        if not parts:
            return
        name = self.reader.name(letter)
        if not name or name.value.op != "var" or name.value.shape:
            raise fault("unsupported", letter, "An uncertainty is not carried into a family.", "Define it with `:=`.")
        datum = replace(self.scope.data[name.value.symbol], contributions=tuple(parts.items()))
        self.scope = replace(self.scope, data={**self.scope.data, name.value.symbol: datum})

    def fix_for_all(self, equation: Syntax, letters: list[Syntax]) -> bool:
        r"""Take `f(x) = x^2 \text{ for all } x` as data, if f is an arbitrary function of just those letters."""
        if not equation.is_link("="):
            return False
        function, parameters = split_call(equation.left)
        head = self.scope.names.get(function.key or "")
        keys = [parameter.key for parameter in parameters]
        if not head or not is_arbitrary(head) or keys != [letter.key for letter in letters] or None in keys:
            return False
        self.scope = fix_function(self.scope, head, parameters, equation.right)
        return True

    def _is_formula(self, head: Name, letters: tuple[Syntax, ...], right: Syntax) -> bool:
        """Whether it has the form of `f(x) = x^2`, and could say what f is."""
        keys = {letter.text for letter in letters if letter.kind == "name"}
        new = keys - self.scope.names.keys()
        are_parameters = len(keys) == len(letters) == len(head.parameters) and new.isdisjoint(CONSTANTS)
        if not are_parameters or self._is_fixed_here(head.value):
            return False
        if not all(_can_be_parameter(self.scope.names[key]) for key in keys - new):
            return False
        if new:
            return True
        is_fixed_point = right.key in keys  # f(a) = a
        return not is_fixed_point and not keys.isdisjoint(_letters_behind(self.scope, right))

    def fix(self, letter: Syntax, value: Node, at: Syntax) -> bool:
        """Give a letter, or a whole family, its closed value. False if it is not one that can take data here."""
        indexed = bool(family_indices(self.scope, letter))
        name = self.reader.name(letter.base if indexed else letter)
        if name is None or (indexed and not name.indices and not name.value.shape):
            if not indexed and (letter.key in CONSTANTS or _is_part(self.scope, letter)):
                return False
            if _is_mean_of_data(self.scope, letter):
                raise undeclared(self.reader, letter)
            kind = REAL._replace(sort=Sort.COMPLEX) if is_complex(value) else REAL
            name = self.declare(letter, kind, implicit=True, shape=() if indexed else value.shape)
        variable = name.variable
        if variable is None or name.runs or self._is_fixed_here(variable):
            return False
        if is_infinite(value):
            raise fault("unsupported", at, "A value cannot be infinite.", r"Write a `\lim`.")
        if variable.symbol.is_random:
            raise fault("unsupported", letter, "A random letter cannot be given data.", "Use another letter for them.")
        value = self._shaped_like(variable, value, indexed, at)
        if is_complex(variable):
            value = as_complex(value)
        elif is_complex(value):
            hint = rf"Declare `{letter.key} \in \mathbb{{C}}`."
            raise fault("shape", at, f"`{letter.key}` is real, and these data are complex.", hint)
        if variable.symbol.is_whole and not is_whole(value):
            self.add(make("whole", self.reader.shapes.scalar(value)), at)
        self._store(variable, tidy(value) if variable.symbol.is_whole and not value.shape else value)
        return True

    def _shaped_like(self, variable: Node, value: Node, indexed: bool, at: Syntax) -> Node:
        """The value in the variable's shape. One number fills a column or a family, and zero fills any matrix."""
        if value.shape or not variable.shape:
            self._fit(variable.shape, value.shape, at)
            return value
        _, columns = variable.shape
        if value != ZERO and columns != ONE and not indexed:
            raise self.reader.shapes.mismatch("give one value to", variable, value)
        return make("mul", value, Node("ones", shape=variable.shape))

    def _is_fixed_here(self, variable: Node) -> bool:
        """Whether it has data from this very scope. Those of an outer one may be replaced."""
        data = self.scope.data.get(variable.symbol)
        return data is not None and data.depth == self.scope.depth

    def _store(self, variable: Node, value: Node) -> None:
        """Keep the value as the variable's data. A new size drops the outer data that had the old one."""
        changed = with_data(variable, self.scope) != value
        sized = {v.symbol for v in self.scope.variables if changed and variable.symbol in v.free}
        kept = {key: old for key, old in self.scope.data.items() if key not in sized or old.value.free}
        self.scope = replace(self.scope, data={**kept, variable.symbol: Name(value, depth=self.scope.depth)})

    def _fit(self, shape: tuple[Node, ...], actual: tuple[Node, ...], at: Syntax) -> None:
        """Fix the sizes so that the shape is that of the data."""
        if len(shape) != len(actual):
            raise fault("shape", at, "These data do not have the shape of the letter that they are for.")
        for size, count in zip(shape, actual):
            expected = tidy(with_data(size, self.scope))
            if expected != count and not self._solve_size(size, count):
                raise fault("shape", at, f"These data have size {latex(count)} where ${latex(expected)}$ is needed.")

    def _solve_size(self, size: Node, count: Node) -> bool:
        """Fix the n of a size such as n + 1, so that the size is this count. False if that cannot be done."""
        letter = next((part for part in size.walk() if part.op == "var"), None)
        if letter is None:
            return False
        value = tidy(make("add", count, letter, make("neg", size)))
        if value.op != "num" or self._is_fixed_here(letter):
            return False
        self._store(letter, value)
        return True

    def _name_components(self, left: Syntax, right: Syntax) -> bool:
        r"""`\beta = (\beta_0, \beta_1)` names the components, if those letters are new."""
        right = right.base if right.kind == "power" and right.text in ("T", r"\top") else right
        letters = bracketed_items(right)
        keys = [letter.key for letter in letters if letter.key and letter.key not in self.scope.names]
        if len(letters) < 2 or len(set(keys) - CONSTANTS.keys()) != len(letters):
            return False
        shape = (num(len(letters)), ONE)
        name = self.reader.name(left) or self.declare(left, REAL, shape=shape)
        self._fit((name.variable or name.value).shape, shape, joined("", left, right))
        for number, key in enumerate(keys, 1):
            self.scope = self.scope.named(key, Name(ZERO, component=(left.key or "", number)))
        return True


def _can_be_parameter(name: Name) -> bool:
    """Whether a declared letter may also stand for any argument of a function: a real variable, or a component."""
    return name.component is not None or (name.variable is not None and not name.variable.symbol.is_whole)


def _letters_behind(scope: Scope, term: Syntax) -> set[str]:
    """The names in a term, with the letters in their definitions and the vectors whose components they are."""
    keys = {part.key for part in term.walk() if part.key}
    names = [scope.names[key] for key in keys if key in scope.names]
    vectors = {name.component[0] for name in names if name.component}
    return keys | vectors | {symbol.name for name in names for symbol in name.value.free}


def _is_mean_of_data(scope: Scope, letter: Syntax) -> bool:
    r"""Whether it is `\bar{x}` for a family `x` that has data."""
    family = averaged_family(scope, letter)
    return family is not None and family.variable is not None and family.variable.symbol in scope.data


def _is_part(scope: Scope, letter: Syntax) -> bool:
    """Whether it is a power, a conjugate or a component of another letter."""
    below = letter.barred or (letter.base if letter.kind == "power" else None)
    if below and (name := scope.names.get(below.key or "")) and is_complex(name.value):
        return True
    if _is_power_of_matrix(scope, letter):
        return True
    if letter.kind == "power":
        return letter.script.kind == "number" or _is_part(scope, letter.base)
    owner = scope.names.get(letter.base.key or "") if letter.args else None
    return owner is not None and bool(owner.indices or owner.value.shape)


def _is_power_of_matrix(scope: Scope, letter: Syntax) -> bool:
    """Whether it is `A^k` or `A^{k+1}` for a matrix A and a whole k. `A^{(k)}` is a name."""
    if letter.kind != "power" or letter.script.kind not in ("name", "add", "product"):
        return False
    base = scope.names.get(letter.base.key or "")
    counts = [scope.names.get(part.text) for part in letter.script.walk() if part.kind == "name"]
    is_square = bool(base and base.value.shape and len(set(base.value.shape)) == 1)
    return is_square and all(count and is_whole(count.value) for count in counts)


def _is_some_members(scope: Scope, letter: Syntax) -> bool:
    """Whether its indices run over another range than that of the family or matrix that they are on."""
    ranges = [(index.low, index.high) for index in family_ranges(scope, letter)]
    if not ranges or not (owner := scope.names.get(letter.base.key or "")):
        return False
    of_family = [(index.low, index.high) for index in owner.indices]
    whole = of_family or [(ONE, size) for size in owner.value.shape if size != ONE]
    return bool(whole) and ranges != whole
