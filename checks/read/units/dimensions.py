"""The unit of a term. A letter without data has an unknown unit, which the terms that must agree are solved for."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import count

from ...core.statement import Law
from ...tree import BINDERS, INFINITY, ONE, ZERO, Node, make
from ..law_table import DISTRIBUTIONS
from ..meaning.sizes import tidy
from ..numbers.estimates import estimate
from ..syntax.nodes import Unreadable
from .algebra import Powers, Unit, as_node, dimension, has_units, in_base_units, merged, power, product, unit_latex
from .table import entry

Bound = Mapping[Node, Powers]

# Their arguments must all have one unit, which they keep.
_ALIKE = {"add", "eq", "ne", "lt", "le", "rounds", "member", "subset", "same", "set", "interval", "shift"}
_ALIKE |= {"abs", "max", "min"}
_KEEPING = {"neg", "transpose", "trace", "norm", "diag", "expect", "conditional", "about"}  # the first argument's unit
_KEEPING |= {"vec", "eigenvalue", "ranked"}
_KEEPING |= {"re", "im", "conj", "adjoint", "complex"}
_OF_QUANTITIES = ("sqrt", "root", "sign", "ln")  # the functions that need no pure number
_ANY = {"zeros", "kernel", "span"}  # they fit any unit
_POWERS = ("pow", "sqrt", "root", "inverse", "pinv", "det", "matpow")  # they raise their argument's unit to a power
_POWER_OF_VARIABLE = {"diff": -1, "pdf": -1, "hessian": -2, "integral": 1}


def unit_of(node: Node) -> Unit:
    """The unit of a term; None if any would do. Raises where different dimensions are added or compared."""
    dimensions = Dimensions()
    found = dimensions.solved(dimensions.of(node, {}))
    return found if all(map(entry, found)) else None


def sizes_in(node: Node) -> list[Node]:
    """The size in SI base units of a term's unit, and of each unit that it mentions."""
    if not has_units(node):
        return []
    try:
        own = [as_node(unit_of(node))]
    except Unreadable:
        own = []
    return list(dict.fromkeys(map(in_base_units, [*own, *(part for part in node.walk() if part.op == "unit")])))


class Dimensions:
    """Linear equations between the exponents of units, solved as they are met."""

    def __init__(self) -> None:
        self._solutions: dict[str, Powers] = {}
        self._letters: dict[object, Powers] = {}
        self._serials = count()

    def solved(self, found: Powers) -> Powers:
        """The unit, with what is known so far in place of each unknown."""
        parts = (
            self.solved(self._solutions[name]) if name in self._solutions else {name: Fraction(1)} for name in found
        )
        return merged(product(power(part, own) for part, own in zip(parts, found.values())))

    def law(self, law: Law) -> None:
        """Require that a law's parameters fit the unit of its variable."""
        if not law.is_arbitrary:
            self._follows(self.of(law.variable, {}), law.law, {})

    def of(self, node: Node, bound: Bound) -> Powers:
        """The unit of a node, given those of the bound letters. Raises if its parts cannot agree."""
        if node.op == "unit":
            return {str(node.data): Fraction(1)}
        if node.op == "var":
            if node in bound:
                return bound[node]
            return {} if node.symbol.is_whole else self._letter(node.symbol)
        if node in (ZERO, INFINITY) or node.op in _ANY:
            return self._unknown()
        if node.op in BINDERS:
            return self._binder(node, bound)
        if rule := _RULES.get(node.op):
            return rule(self, node, bound)
        operation = node.data if node.op == "call" else node.op
        if operation in _ALIKE:
            return self._alike(node.args, bound)
        units = [self.of(arg, bound) for arg in node.args]
        if operation in _KEEPING:
            return units[0]
        if node.op in ("mul", "matmul", "kronecker", "cov"):
            return product(units)
        if node.op == "div":
            top, bottom = units
            return product([top, power(bottom, -1)])
        if node.op == "pow":
            _, of_exponent = units
            self._same([{}, of_exponent])
        if node.op == "call" and operation not in _OF_QUANTITIES:
            self._same([*units, {}])
        return self._raised(units[0], _exponent(node)) if operation in _POWERS else {}

    def _unknown(self) -> Powers:
        return {f"#{next(self._serials)}": Fraction(1)}

    def _letter(self, key: object) -> Powers:
        """The unknown unit of a letter, which is the same wherever the letter stands."""
        if key not in self._letters:
            self._letters[key] = self._unknown()
        return self._letters[key]

    def _raised(self, base: Powers, exponent: Fraction | None) -> Powers:
        if exponent is not None:
            return power(base, exponent)
        return self._unknown() if dimension(self.solved(base)) else {}

    def _same(self, units: Iterable[Powers]) -> Powers:
        """Require that these units have one dimension, and return the first."""
        first, *others = units
        for other in others:
            ratio = self.solved(product([first, power(other, -1)]))
            if unknown := next((name for name in reversed(ratio) if not entry(name)), None):
                rest = {name: own for name, own in ratio.items() if name != unknown}
                self._solutions[unknown] = power(rest, -1 / ratio[unknown])
            elif dimension(ratio):
                raise _mismatch(self.solved(first), self.solved(other))
        return first

    def _alike(self, terms: tuple[Node, ...], bound: Bound) -> Powers:
        if len(terms) > 1 and all(term.op == "matrix" for term in terms):
            return self._of_all([self._alike(entries, bound) for entries in zip(*(term.args for term in terms))])
        return self._same([self.of(term, bound) for term in terms] or [self._unknown()])

    def _of_all(self, entries: list[Powers]) -> Powers:
        """The entries of a matrix need not have one unit. If they do, so has the matrix."""
        known = [found for found in map(self.solved, entries) if all(map(entry, found))]
        alike = known and all(dimension(found) == dimension(known[0]) for found in known)
        return known[0] if alike else self._unknown()

    def _matrix(self, node: Node, bound: Bound) -> Powers:
        return self._of_all([self.of(part, bound) for part in node.args])

    def _entry(self, node: Node, bound: Bound) -> Powers:
        whole, *indices = node.args
        if all(index.op == "num" for index in indices):
            if whole.op == "var" and not whole.symbol.is_whole:  # an intercept and a slope may share a vector
                return self._letter(node)
            if whole.op == "matrix" and len(indices) == 1 and 1 <= indices[0].value <= len(whole.args):
                return self.of(whole.args[int(indices[0].value) - 1], bound)
        return self.of(whole, bound)

    def _cases(self, node: Node, bound: Bound) -> Powers:
        values, conditions = node.args[::2], node.args[1::2]
        for condition in conditions:
            self.of(condition, bound)
        return self._alike(values, bound)

    def _applied(self, node: Node, bound: Bound) -> Powers:
        for place, argument in enumerate(node.args):
            self._same([self._letter((node.symbol, place)), self.of(argument, bound)])
        return self._letter(node.symbol)

    def _distributed(self, node: Node, bound: Bound) -> Powers:
        value, law = node.args
        self._follows(self.of(value, bound), law, bound)
        return {}

    def _of_law_at(self, node: Node, bound: Bound) -> Powers:
        law, point = node.args
        own = self.of(point, bound)
        self._follows(own, law, bound)
        return power(own, -1) if node.op == "density" else {}

    def _between_laws(self, node: Node, bound: Bound) -> Powers:
        own = self._unknown()
        for law in node.args:
            self._follows(own, law, bound)
        return {}

    def _follows(self, own: Powers, law: Node, bound: Bound) -> None:
        exponents = DISTRIBUTIONS[str(law.data)].unit_powers
        if not exponents:
            self._same([{}, own, *(self.of(parameter, bound) for parameter in law.args)])
        for parameter, exponent in zip(law.args, exponents):
            self._same([power(own, exponent), self.of(parameter, bound)])

    def _binder(self, node: Node, bound: Bound) -> Powers:
        letter, *rest = node.args
        in_scope, ends = rest[: BINDERS[node.op]], rest[BINDERS[node.op] :]
        own = {} if letter.symbol.is_whole else self._unknown()
        self._same([own, *(self.of(end, bound) for end in ends)])
        body, *_ = [self.of(part, {**bound, letter: own}) for part in in_scope]
        if node.op in ("argmax", "argmin"):
            return own
        if node.op == "prod":
            low, high = ends
            return self._raised(body, _constant(tidy(make("add", high, make("neg", low), ONE))))
        return product([body, power(own, _POWER_OF_VARIABLE.get(node.op, 0))])


_RULES: dict[str, Callable[[Dimensions, Node, Bound], Powers]] = {
    **dict.fromkeys(("matrix", "beside", "above"), Dimensions._matrix),
    "entry": Dimensions._entry,
    "cases": Dimensions._cases,
    "apply": Dimensions._applied,
    "follows": Dimensions._distributed,
    "density": Dimensions._of_law_at,
    "cumulative": Dimensions._of_law_at,
    "divergence": Dimensions._between_laws,
}


def _exponent(node: Node) -> Fraction | None:
    """The power to which this node raises its argument's unit, if that is a known number."""
    if node.op in ("pow", "matpow"):
        _, exponent = node.args
        return _constant(exponent)
    if node.op == "det":
        (matrix,) = node.args
        rows, _ = matrix.shape
        return _constant(rows)
    if node.data == "root":
        _, degree = node.args
        return _constant(make("div", ONE, degree))
    return Fraction(1, 2) if node.data == "sqrt" else Fraction(-1)


def _constant(node: Node) -> Fraction | None:
    value = estimate(in_base_units(node))
    return value if isinstance(value, Fraction) else None


def _mismatch(first: Powers, second: Powers) -> Unreadable:
    """The error for two units that must agree. An unknown that both share is left out."""
    units = [{name: own for name, own in found.items() if entry(name)} for found in (first, second)]
    shown = " and ".join(f"${unit_latex(found)}$" if found else "a pure number" for found in units)
    hint = "Look for a missing or wrong unit."
    if not all(map(dimension, units)):
        hint = r"Give each number its unit, as in `3\,\mathrm{m}`, or divide a quantity by its unit to get a number."
    return Unreadable("units", f"The units do not agree: {shown}.", hint=hint)
