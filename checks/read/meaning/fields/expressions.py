r"""Vector operators on a term such as `f \mathbf{F}`, which is no function's name, and products of vectors."""

from ....tree import Node
from ...syntax.nodes import Syntax, fault, joined
from ..reader import Reader, Rule
from ..terms.defined_functions import differentiated
from .components import SPACE, cross_product
from .operators import CARTESIAN, Coordinates, along, as_laplacian, in_space, is_field, operated

_BY_WHAT = r"Declare `x, y, z`, or name the vector, as in `\nabla_\beta`."


def of_term(reader: Reader, nabla: Syntax) -> Node:
    """The operator on its operand, at the point that the coordinates in scope name."""
    operand, _ = nabla.args
    by = _coordinates(reader, nabla)
    field = reader.term(operand)
    _refuse_constant(field, by, nabla)
    return operated(reader, nabla, field, by)


def _directional(reader: Reader, syntax: Syntax) -> Node:
    direction, operand = syntax.args
    by = _coordinates(reader, syntax)
    field = reader.term(operand)
    _refuse_constant(field, by, syntax)
    return along(reader, reader.term(direction), field, by, syntax)


def as_directional(reader: Reader, product: Syntax) -> Syntax | None:
    r"""`(v \cdot \nabla) F` for `v \cdot \nabla F`, if F is a vector field."""
    direction, nabla = product.args
    if product.text != r"\cdot" or nabla.kind != "nabla" or nabla.text or not nabla.args[1].absent:
        return None
    name = reader.name(nabla.content)
    is_vector_field = name and is_field(name.parameters) and name.value.shape and not name.indices
    return joined("directional", direction, nabla.content) if is_vector_field else None


def _coordinates(reader: Reader, operator: Syntax) -> Coordinates:
    """The parameters of the fields under an operator; if there are none, the declared ones among x, y and z."""
    letters = [laplacian.content if (laplacian := as_laplacian(reader, part)) else part for part in operator.walk()]
    names = [name for letter in letters if (name := reader.scope.names.get(letter.key or ""))]
    fields = [in_space(name.parameters) for name in names if is_field(name.parameters)]
    spellings = {tuple(parameter.symbol.name for parameter in parameters) for parameters in fields}
    keys = spellings.pop() if spellings else tuple(key for key in CARTESIAN if key in reader.scope.names)
    variables = [reader.term(operator._replace(kind="name", args=(), text=key)) for key in keys]
    are_cartesian = keys[:2] == CARTESIAN[:2] and not any(variable.shape for variable in variables)
    if spellings or not (fields or are_cartesian) or any(variable.op != "var" for variable in variables):
        raise fault("ambiguous", operator, "It is not clear what this gradient is by.", _BY_WHAT)
    partial = operator._replace(text=r"\partial")
    return Coordinates(variables, lambda body, variable: differentiated(reader, body, variable, partial))


def _refuse_constant(field: Node, by: Coordinates, at: Syntax) -> None:
    """The divergence of a letter that is one vector is 0, though a reader takes the letter for a field."""
    coordinates = {variable.symbol.name for variable in by.variables}
    if field.free and coordinates.isdisjoint(symbol.name for symbol in field.free):
        hint = rf"Declare a field, as in `F : \mathbb{{R}}^3 \to \mathbb{{R}}^3`. {_BY_WHAT}"
        raise fault("ambiguous", at, "Nothing here varies from point to point, so this could only be 0.", hint)


def vector_product(reader: Reader, syntax: Syntax, left: Node, right: Node) -> Node | None:
    r"""A product written with `\times`, if it is a cross product, or the triple product `a \cdot b \times c`."""
    before, after = syntax.args
    if syntax.text != r"\times" or right.shape != SPACE:
        return None
    is_vector_product = before.kind == "times" and all(reader.term(part).shape == SPACE for part in before.args)
    if is_vector_product and before.text == r"\cdot":
        first, second = before.args
        return reader.term(before.with_args(first, joined("times", second, after, text=syntax.text)))
    if is_vector_product or (before.kind == "nabla" and before.text == "div"):
        raise fault("ambiguous", syntax, "Readers would disagree on which product comes first.", "Add brackets.")
    return cross_product(left, right) if left.shape == SPACE else None


RULES: dict[str, Rule] = {"directional": _directional}
