"""The variables, the integrand and the inequalities of an integral over a region."""

from .....tree import ZERO, Node, make, num
from ....syntax.atoms.calculus import ELEMENTS
from ....syntax.nodes import Syntax, fault
from ...degenerate import refuse_held_fixed
from ...reader import Reader, Rule
from ...sizes import is_infinite
from ..linear import difference, with_minus_signs
from ..signs import Signs
from .convergence import may_depend_on_order
from .iterated import iterated

_ITERATE = r"Write one `\int` with limits for each variable."


def of_one_variable(integral: Syntax) -> Syntax | None:
    r"""`\int_{[a, b]} f \, dx` or `\int_{x > 0} f \, dx` as an integral over a region."""
    below, _, body, letter = integral.args
    is_region = below.kind in ("chain", "list") or (below.kind == "group" and below.content.kind == "list")
    return integral._replace(kind="region", args=(below, body, letter), text="1") if is_region else None


def _region(reader: Reader, syntax: Syntax) -> Node:
    below, body, *letters = syntax.args
    if len(letters) < int(syntax.text) and letters[0].key in ELEMENTS:
        letters = [letters[0]._replace(text=key) for key in "xyz"[: int(syntax.text)]]
    inner, bindings = reader, []
    for letter in letters:
        bindings.append(inner.bind(letter))
        inner = bindings[-1].reader
    variables = [binding.variable for binding in bindings]
    in_order = sorted(variables, key=lambda variable: variable.symbol.name)  # as the coordinates of a point
    integrand, condition = inner.scalar(body), _condition(inner, below, in_order)
    for binding in bindings:
        integrand, condition = binding.capture(integrand), binding.capture(condition)
        refuse_held_fixed(reader.scope, integrand, binding.variable.symbol.name, syntax)
    constraints = _constraints(condition, below)
    if constraints and all(x.free.isdisjoint(condition.free) for x in variables):
        names = ", ".join(variable.symbol.name for variable in in_order)
        raise fault("ambiguous", below, f"The variables are ${names}$, but this condition is on others.", _ITERATE)
    found = iterated(integrand, variables, constraints + _domain(constraints), Signs(reader.scope))
    if found is None:
        raise fault("unsupported", below, "The limits of this region could not be worked out.", _ITERATE)
    if may_depend_on_order(found, integrand, variables, Signs(reader.scope)):
        message = "This integral is improper and its integrand may change sign, so the order of integration may matter."
        raise fault("ambiguous", syntax, message, _ITERATE)
    return with_minus_signs(found)


def _condition(reader: Reader, below: Syntax, point: list[Node]) -> Node:
    """That the point lies in the region, which is a condition, a product of intervals or a set of points."""
    if below.kind in ("chain", "list") or (below.kind in ("set", "group") and below.content.contains("chain")):
        stated = below if below.kind in ("chain", "list") else below.content
        return reader.proposition(stated)
    sides = _sides(below)
    if len(sides) > 1 or _is_interval(sides[0]):
        if len(sides) != len(point) or not all(map(_is_interval, sides)):
            raise fault("shape", below, "This needs one interval for each variable.")
        _require_usual_coordinates(point, below)
        ends = [(x, *map(reader.scalar, side.content.items)) for x, side in zip(point, sides) if side.kind == "group"]
        return make("and", *(part for x, low, high in ends for part in (make("le", low, x), make("le", x, high))))
    points = reader.term(below)
    if points.op == "builder" and points.shape[:1] == (num(len(point)),):
        column, member, condition = points.args
        coordinates = [make("entry", column, num(k)) for k in range(1, len(point) + 1)]
        if member == column or sorted(member.args, key=repr) == coordinates:
            names = column.symbol.name.strip("()").split(", ")
            by_name = {variable.symbol.name: variable for variable in point}
            if by_name.keys() == set(names):
                return _written_for(condition, {entry: by_name[name] for entry, name in zip(coordinates, names)})
    raise fault("unsupported", below, "This is not read as a region.", r"Write its inequalities, or `\{(x, y) : …\}`.")


def _require_usual_coordinates(point: list[Node], at: Syntax) -> None:
    """Nothing but the alphabet says which variable a factor of a product of intervals is for."""
    if len(point) > 1 and not all(len(variable.symbol.name.partition("_")[0]) == 1 for variable in point):
        raise fault("ambiguous", at, "It is not clear which variable comes first.", "Write the inequalities.")


def _written_for(node: Node, values: dict[Node, Node]) -> Node:
    return values.get(node) or node.map(lambda arg: _written_for(arg, values))


def _sides(box: Syntax) -> list[Syntax]:
    r"""The factors of `[0, 1] \times [0, 2]` or `\mathbb{R}^2`."""
    if box.kind == "times" and box.text == r"\times":
        return [side for factor in box.args for side in _sides(factor)]
    return [box.base] * int(box.text) if box.kind == "power" and box.text in ("2", "3") else [box]


def _is_interval(side: Syntax) -> bool:
    return side.key == r"\mathbb{R}" or (side.kind == "group" and len(side.content.items) == 2)


def _constraints(condition: Node, at: Syntax) -> list[Node]:
    """Terms that are at most 0 in the region. Its boundary makes no difference to an integral."""
    match condition:
        case Node("and", parts):
            return [constraint for part in parts for constraint in _constraints(part, at)]
        case Node("member", (x, Node("interval", (low, high)))):
            return _constraints(make("and", make("le", low, x), make("le", x, high)), at)
        case Node("lt" | "le", (low, high)) if (is_infinite(low) and low.op == "neg") or high.data == "inf":
            return []
        case Node("lt" | "le", (low, high)):
            return _without_bars(difference(low, high))
    raise fault("unsupported", at, "A region is read from inequalities that all hold.", _ITERATE)


def _without_bars(constraint: Node) -> list[Node]:
    """|u| + v ≤ 0 says that both u + v and −u + v are."""
    terms = _terms(constraint)
    for at, term in enumerate(terms):
        if term.op == "call" and term.data == "abs":
            (inside,) = term.args
            others = terms[:at] + terms[at + 1 :]
            cases = (make("add", signed, *others, ZERO) for signed in (inside, make("neg", inside)))
            return [part for case in cases for part in _without_bars(case)]
    return [constraint]


def _terms(node: Node) -> list[Node]:
    return [term for arg in node.args for term in _terms(arg)] if node.op == "add" else [node]


def _domain(constraints: list[Node]) -> list[Node]:
    """A condition holds only where its roots and logarithms are defined."""
    calls = (part for constraint in constraints for part in constraint.walk() if part.op == "call")
    return [make("neg", *part.args) for part in dict.fromkeys(calls) if part.data in ("sqrt", "ln")]


RULES: dict[str, Rule] = {"region": _region}
