"""The operators of vector calculus, in Cartesian coordinates, and their spellings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ....tree import Node, make, num
from ...syntax.nodes import NOTHING, Syntax, fault
from ..reader import Reader
from ..shorthand.linear import total
from .components import CYCLIC, column, components, difference, length_of

CARTESIAN = ("x", "y", "z")
TIME = "t"
_RADII = {"r", r"\rho"}
_ANGLES = {r"\theta", r"\phi", r"\varphi"}
_INCREMENT = r"\Delta "
# The `text` of the nabla that each of these stands for, unless it is a declared name.
WORDS = {
    r"\mathrm{grad}": "grad",
    r"\mathrm{div}": "div",
    r"\mathrm{curl}": "curl",
    r"\mathrm{rot}": "curl",
    r"\Delta": "laplacian",
}


@dataclass(frozen=True)
class Coordinates:
    """Several numbers, or one vector, to differentiate by. `derivative` takes a term and one of the variables."""

    variables: Sequence[Node]
    derivative: Callable[[Node, Node], Node]

    @property
    def dimension(self) -> int:
        return length_of(self.variables[0]) or len(self.variables)

    def partial(self, scalar: Node, axis: int) -> Node:
        first, *_ = self.variables
        if first.shape:
            return make("entry", self.derivative(scalar, first), num(axis + 1))
        return self.derivative(scalar, self.variables[axis])

    def gradient(self, scalar: Node) -> list[Node]:
        return [self.partial(scalar, axis) for axis in range(self.dimension)]

    def divergence(self, parts: Sequence[Node]) -> Node:
        return total([self.partial(part, axis) for axis, part in enumerate(parts)])

    def curl(self, parts: Sequence[Node]) -> Node:
        return column(difference(self.partial(parts[j], i), self.partial(parts[i], j)) for i, j in CYCLIC)

    def laplacian(self, scalar: Node) -> Node:
        return self.divergence(self.gradient(scalar))

    def hessian(self, scalar: Node) -> Node:
        entries = tuple(second for first in self.gradient(scalar) for second in self.gradient(first))
        return Node("matrix", entries, shape=(num(self.dimension),) * 2)


def in_space(parameters: Sequence[Node]) -> list[Node]:
    """Those of a function's parameters that are coordinates: all but a time `t`."""
    return [parameter for parameter in parameters if parameter.symbol.name != TIME]


def is_field(parameters: Sequence[Node]) -> bool:
    """Whether a function of these is one of a point: of a vector, or of several numbers."""
    return len(parameters) > 1 or any(parameter.shape for parameter in parameters)


def operated(reader: Reader, nabla: Syntax, field: Node, by: Coordinates) -> Node:
    """What the operator `nabla` makes of a field."""
    _require_cartesian(by.variables, nabla)
    operator = nabla.text
    if operator in ("", "grad"):
        return column(by.gradient(reader.shapes.scalar(field, "take the gradient of")))
    if operator != "2":
        _require_lengths(by.variables, nabla)
    if operator in ("div", "curl"):
        if length_of(field) != by.dimension or (operator == "curl" and by.dimension != 3):
            doing = f"take, in {by.dimension} coordinates, the {'divergence' if operator == 'div' else 'curl'} of"
            raise reader.shapes.mismatch(doing, field)
        return (by.divergence if operator == "div" else by.curl)(components(field))
    if length_of(field):
        return column(map(by.laplacian, components(field)))
    scalar = reader.shapes.scalar(field, "take the Laplacian of")
    return by.hessian(scalar) if operator == "2" else by.laplacian(scalar)


def along(reader: Reader, direction: Node, field: Node, by: Coordinates, at: Syntax) -> Node:
    r"""`(v \cdot \nabla) F`: the derivative of a number, or of each component of a vector, along a vector."""
    _require_cartesian(by.variables, at)
    if length_of(direction) != by.dimension:
        raise reader.shapes.mismatch(f"differentiate, in {by.dimension} coordinates, along", direction)

    def slope(scalar: Node) -> Node:
        return total([make("mul", *pair) for pair in zip(components(direction), by.gradient(scalar))])

    return column(map(slope, components(field))) if length_of(field) else slope(reader.shapes.scalar(field))


def _require_cartesian(variables: Sequence[Node], at: Syntax) -> None:
    is_one_vector = len(variables) == 1 and length_of(variables[0]) > 0
    if not is_one_vector and (not variables or any(variable.shape for variable in variables)):
        hint = "Make it a function of two or three numbers, or of one vector with so many components."
        raise fault("unsupported", at, "It is not clear what the coordinates are here.", hint)
    if not is_one_vector and any(variable.symbol.name in _RADII for variable in variables):
        message = "This operator is read in Cartesian coordinates, but these look polar."
        raise fault("ambiguous", at, message, "Write out its partial derivatives.")
    names = [variable.symbol.name for variable in variables]
    if set(names) <= set(CARTESIAN) and names != sorted(names):
        message = "It is not clear whether the components follow the arguments, or x, y and z."
        raise fault("ambiguous", at, message, "Put the arguments in the order x, y, z.")


def _require_lengths(variables: Sequence[Node], at: Syntax) -> None:
    """A gradient may be by any letters, but the other operators add up derivatives by coordinates alone."""
    names = {variable.symbol.name for variable in variables}
    strangers = names - set(CARTESIAN) if names & set(CARTESIAN) else names & _ANGLES
    if len(names) > 1 and strangers:
        message = f"It is not clear whether `{min(strangers)}` is a Cartesian coordinate."
        raise fault("ambiguous", at, message, "Write out the partial derivatives.")


def nabla_of(operator: str, operand: Syntax, start: int) -> Syntax:
    return Syntax("nabla", (operand, NOTHING), operator, start, operand.end)


def as_laplacian(reader: Reader, letter: Syntax) -> Syntax | None:
    r"""The Laplacian that `\Delta u` stands for, if that is no declared name and u is a field."""
    if letter.kind != "name" or not letter.text.startswith(_INCREMENT) or reader.name(letter):
        return None
    operand = letter._replace(text=letter.text.removeprefix(_INCREMENT))
    return nabla_of("laplacian", operand, letter.start) if names_a_field(reader, operand) else None


def names_a_field(reader: Reader, letter: Syntax) -> bool:
    """Whether it is a function of a point, or is defined in terms of both x and y."""
    name = reader.scope.names.get(letter.key or "")
    if name is None:
        return False
    return is_field(name.parameters) or {"x", "y"} <= {symbol.name for symbol in name.value.free}


def has_operator(syntax: Syntax) -> bool:
    """Whether a nabla, or what may be another spelling of one, stands in it."""
    return any(part.kind == "nabla" or (part.key or "").partition(" ")[0] in WORDS for part in syntax.walk())


def with_operators(reader: Reader, factors: Sequence[Syntax]) -> list[Syntax]:
    r"""The factors, with each operator such as `\operatorname{div}` joined to the factor after it."""
    found: list[Syntax] = []
    for factor in reversed(factors):
        if found and (operator := _joined_operator(reader, factor, found[0])):
            found[0] = operator
        else:
            found.insert(0, factor)
    return found


def _joined_operator(reader: Reader, head: Syntax, operand: Syntax) -> Syntax | None:
    if head.kind == "group" and is_directional(head.content):
        direction, _ = head.content.args
        return Syntax("directional", (direction, operand), start=head.start, end=operand.end)
    if head.kind not in ("name", "word") or head.key not in WORDS or reader.name(head):
        return None
    if head.kind == "name":
        letters = {part.key for part in operand.walk()}
        has_field = any(names_a_field(reader, part) or as_laplacian(reader, part) for part in operand.walk())
        if not has_field and not {"x", "y"} <= letters:
            return None
    return nabla_of(WORDS[head.key or ""], operand, head.start)


def is_directional(syntax: Syntax) -> bool:
    r"""Whether it is `v \cdot \nabla`, with nothing after the nabla."""
    if syntax.kind != "times" or syntax.text != r"\cdot":
        return False
    _, right = syntax.args
    return right.kind == "nabla" and not right.text and right.content.absent
