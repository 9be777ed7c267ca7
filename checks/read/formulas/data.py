"""Data: equations in a `given` that fix a letter, a family or an arbitrary function."""

from contextlib import suppress
from dataclasses import replace

from ...core.latex import latex
from ...tree import ONE, ZERO, Node, make, num
from ..meaning.scope import Name, Scope
from ..meaning.sizes import is_infinite, is_whole, tidy
from ..meaning.terms.letters import CONSTANTS
from ..meaning.terms.undeclared import averaged_family, undeclared
from ..meaning.with_data import with_data
from ..syntax.nodes import Syntax, Unreadable, fault, joined
from .declarations import REAL, Declarer
from .definitions import family_indices, fix_function, is_arbitrary, split_head


class Fixer(Declarer):
    def take_as_data(self, left: Syntax, right: Syntax, syntax: Syntax) -> bool:
        """Take an equation as data, if it gives a variable or an arbitrary function a value."""
        head = self.scope.names.get(left.factors[0].key or "")
        letters = left.factors[1].args[0].items if len(left.factors) == 2 and left.factors[1].kind == "group" else ()
        if head and is_arbitrary(head) and self._is_formula(head, letters, right):
            fixed = fix_function(self.scope, head, split_head(self.scope, left)[2], right)
            names = [self.scope.names.get(letter.text) for letter in letters]
            if any(name is None or name.indices for name in names):  # such a letter is no one point
                self.scope = fixed
                return True
            symbol = head.value.symbol
            self.scope = replace(self.scope, proposed={**self.scope.proposed, symbol: fixed.data[symbol]})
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
                self.condition(syntax)
        return True

    def fix_for_all(self, equation: Syntax, letters: list[Syntax]) -> bool:
        r"""Take `f(x) = x^2 \text{ for all } x` as data, if f is an arbitrary function of just those letters."""
        if equation.kind != "chain" or [sign.text for sign in equation.args[1::2]] != ["="]:
            return False
        name, *brackets = equation.args[0].factors
        head = self.scope.names.get(name.key or "")
        parameters = brackets[0].args[0].items if [part.kind for part in brackets] == ["group"] else ()
        keys = [parameter.key for parameter in parameters]
        if not head or not is_arbitrary(head) or keys != [letter.key for letter in letters] or None in keys:
            return False
        self.scope = fix_function(self.scope, head, parameters, equation.args[2])
        return True

    def _is_formula(self, head: Name, letters: tuple[Syntax, ...], right: Syntax) -> bool:
        """Whether it has the form of `f(x) = x^2`, and could say what f is."""
        keys = {letter.text for letter in letters if letter.kind == "name"}
        new = keys - self.scope.names.keys()
        if not len(keys) == len(letters) == len(head.parameters) or new & CONSTANTS.keys():
            return False
        if head.value.symbol in self.scope.data and self._fixed_here(head.value):
            return False
        known = [self.scope.names[key] for key in keys - new]
        if any(not name.component and (name.variable is None or name.variable.symbol.is_whole) for name in known):
            return False
        named = [self.scope.names.get(part.key or "") for part in right.walk()]
        spelled = {part.key for part in right.walk()}
        spelled |= {name.component[0] for name in named if name and name.component}
        spelled |= {symbol.name for name in named if name for symbol in name.value.free}
        return bool(new or (keys & spelled and right.key not in keys))  # f(a) = a states a fixed point

    def fix(self, letter: Syntax, value: Node, at: Syntax) -> bool:
        """Give a letter, or a whole family, its closed value."""
        indexed = bool(family_indices(self.scope, letter))
        name = self.reader.name(letter.args[0] if indexed else letter)
        if name is None or (indexed and not name.indices and not name.value.shape):
            if not indexed and (letter.key in CONSTANTS or _is_part(self.scope, letter)):
                return False
            if (
                (family := averaged_family(self.scope, letter))
                and family.variable
                and family.variable.symbol in self.scope.data
            ):
                raise undeclared(self.reader, letter)
            name = self.declare(letter, REAL, implicit=True, shape=() if indexed else value.shape)
        variable = name.variable
        if variable is None or name.runs or (variable.symbol in self.scope.data and self._fixed_here(variable)):
            return False
        if is_infinite(value):
            raise fault("unsupported", at, "A value cannot be infinite.", r"Write a `\lim`.")
        if variable.symbol.is_random:
            raise fault("unsupported", letter, "A random letter cannot be given data.", "Use another letter for them.")
        if variable.shape and not value.shape:
            if value != ZERO and variable.shape[1] != ONE and not indexed:
                raise self.reader.shapes.mismatch("give one value to", variable, value)
            value = make("mul", value, Node("ones", shape=variable.shape))
        else:
            self._fit(variable.shape, value.shape, at)
        if variable.symbol.is_whole and not is_whole(value):
            self.add(make("whole", self.reader.shapes.scalar(value)), at)
        self._store(variable, tidy(value) if variable.symbol.is_whole and not value.shape else value)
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
