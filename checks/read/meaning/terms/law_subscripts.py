r"""The subscript of `E_\theta`, `\operatorname{Var}_{\theta_0}` or `P_{\theta = 1}`, which says whose law is meant."""

from ....tree import Node, Symbol, random_among
from ...syntax.nodes import Syntax, fault
from ..moving_laws import with_moving_laws
from ..reader import Reader

_HINT = r"Declare the law in a `given`. A subscript names its parameter, as in `E_\theta` or `E_{\theta = 1}`."


def under_parameters(reader: Reader, moment: Node, subscript: Syntax) -> Node:
    """The moment under the declared laws, at the parameters in the subscript."""
    laws = [law for law in reader.scope.laws if law.variable.symbol in moment.free]
    in_laws = {symbol for law in laws for symbol in law.law.free}
    parameters = [letter for letter in reader.scope.variables if letter.symbol in in_laws]
    values: dict[Symbol, Node] = {}
    for item in subscript.unbracketed.items:
        named, written = (item.left, item.right) if item.is_link("=") else (item, item)
        parameter = _parameter(parameters, named)
        _, value = reader.shapes.alike([parameter, reader.term(written)], "match the parameter and its value,")
        if random_among(value.free) or parameter.symbol in values:
            raise fault("unsupported", item, "A parameter takes one value, which is not random.")
        values[parameter.symbol] = value
    moment = with_moving_laws(reader.scope, moment, values)
    if any(law.variable.symbol in moment.free and law.free & values.keys() for law in laws):
        raise fault("unsupported", subscript, "More is assumed of these variables than their laws, which cannot move.")
    return moment


def _parameter(parameters: list[Node], written: Syntax) -> Node:
    r"""The one parameter that is spelled in it, perhaps with another subscript, as `\theta` is in `\theta_0`."""
    keys = {part.key for part in written.walk()}
    spelled = [letter for letter in parameters if letter.symbol.name in keys]
    alike = [letter for letter in parameters if letter.symbol.name.partition("_")[0] in keys]
    match spelled or alike:
        case [parameter] if not parameter.symbol.is_random:
            return parameter
    raise fault("unsupported", written, "This subscript does not name one parameter of a law.", _HINT)
