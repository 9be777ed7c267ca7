r"""What is written of a law as a term: `f_X(x)`, `F_X(x)`, `\mathcal{N}(x \mid m, V)` and a divergence."""

from contextlib import suppress

from ....core.sorts import Sort
from ....tree import COUNTS, LAWS, ONE, PI, TRUE, TWO, ZERO, Node, call, make, random_among, shape_of_values, substitute
from ...law_table import BY_SPELLING
from ...syntax.nodes import Syntax, Unreadable, fault, joined
from ..propositions.laws import law, names_a_law
from ..reader import Reader, Rule
from ..scope import Index
from .families import is_within

_DISCRETE = COUNTS | {"multinomial"}
_STEPS = ("floor", "ceil", "sign")


def law_function(reader: Reader, syntax: Syntax) -> tuple[Node, Node] | None:
    """The parameter and the body of `f_X`, `F_X` or `p_X`, for a random subscript on an undeclared letter."""
    letter = syntax.base.key
    if letter not in ("f", "F", "p") or not reader.scope.laws or reader.name(syntax.base):
        return None
    quantity = None
    with suppress(Unreadable):
        quantity = reader.term(syntax.script)
    if quantity is None or not random_among(quantity.free):
        return None
    declared = _declared_law(reader, quantity)
    if declared and quantity.op == "entry":
        _require_member(reader, quantity, syntax)
    shape = shape_of_values(declared) if declared else quantity.shape
    if shape and (letter == "F" or not declared):
        raise fault("unsupported", syntax, "Of a random vector, only the density of a declared law is read.")
    scope, x = reader.scope.fresh("x", shape)
    if declared and not random_among(declared.free):
        return x, make("cumulative", declared, x) if letter == "F" else _density(declared, x)
    if letter == "F":
        return x, make("prob", make("le", quantity, x))
    laws = [own.law.data for own in scope.laws if own.variable.symbol in quantity.free]
    if _takes_separate_values(reader, quantity):
        return x, make("prob", make("eq", quantity, x))
    if declared:  # a mixture
        return x, make("expect", _density(declared, x))
    if not set(laws) <= LAWS.keys() - {"moments"}:
        hint = r"Give it a named law, or declare a function, as in `f : \mathbb{R} \to \mathbb{R}`."
        raise fault("unsupported", syntax, "Nothing says that this variable has a density.", hint)
    _, level = scope.fresh("u")
    return x, make("pdf", level, make("prob", make("le", quantity, level)), x)


def _require_member(reader: Reader, member: Node, at: Syntax) -> None:
    """The law of a member is written out without it, so nothing later would notice that it is out of range."""
    family, place = member.args
    if not is_within(reader, place, Index(place, ONE, family.shape[0])):
        hint = r"Give a condition that puts the subscript in range, as in `n \ge 2`."
        raise fault("ambiguous", at, "The givens do not show that the family has this member.", hint)


def _takes_separate_values(reader: Reader, quantity: Node) -> bool:
    """Whether it is random only through counts, rounded terms and the choice between cases."""
    laws = {own.law.data for own in reader.scope.laws if own.variable.symbol in quantity.free}
    if laws <= _DISCRETE or (quantity.op == "call" and quantity.data in _STEPS):
        return True
    parts = quantity.args[::2] if quantity.op == "cases" else quantity.args
    return quantity.op not in ("var", "conditional") and all(_takes_separate_values(reader, part) for part in parts)


def _declared_law(reader: Reader, quantity: Node) -> Node | None:
    """The named law of a random letter, of a family's member, or of all the members of a family alike."""
    variable, *place = quantity.args if quantity.op == "entry" else (quantity,)
    own = next((own for own in reader.scope.laws if own.variable == variable), None)
    if not own or own.law.data not in LAWS or own.law.data == "moments":
        return None
    if own.index is None:
        return None if place else own.law
    if place:
        return substitute(own.law, {own.index.symbol: place[0]})
    return None if own.index.symbol in own.law.free else own.law


def _density(distribution: Node, x: Node) -> Node:
    """That of a normal law is written out, since it has one formula everywhere."""
    if distribution.data != "normal":
        return make("density", distribution, x)
    mean, variance = distribution.args
    gap = x if mean == ZERO or mean.op == "zeros" else make("add", x, make("neg", mean))
    volume = make("mul", TWO, PI, variance)
    if x.shape:
        form = make("matmul", make("matmul", make("transpose", gap), make("inverse", variance)), gap)
        exponent, volume = make("div", form, TWO), make("det", volume)
    else:
        exponent = make("div", make("pow", gap, TWO), make("mul", TWO, variance))
    return make("div", call("exp", make("neg", exponent)), call("sqrt", volume))


def named_density(reader: Reader, head: Syntax, tail: Syntax) -> Syntax | None:
    r"""Two factors as a density, if they are like `\mathcal{N}(x \mid m, V)` or `\mathcal{N}(x; m, V)`."""
    if head.key is None or head.text not in BY_SPELLING or tail.text != "()" or reader.name(head):
        return None
    content = tail.content
    if content.kind == "conditioned":
        point, parameters = content.args
    elif head.text == r"\mathcal{N}" and len(content.items) == 3:
        point, parameters = content.items[0], joined("list", *content.items[1:])
    else:
        return None
    return Syntax("density", (point, joined("product", head, tail.with_args(parameters))), "", head.start, tail.end)


def _density_at(reader: Reader, syntax: Syntax) -> Node:
    written, distribution = syntax.args
    point = reader.term(written)
    found = law(reader, distribution, point)
    if shape := shape_of_values(found):
        _, point = reader.shapes.alike([Node("zeros", shape=shape), point], "match the law to its variable,")
    density = _density(found, point if shape else reader.shapes.scalar(point))
    covariance = found.args[-1]
    if shape and found.data == "normal" and not _is_called_definite(reader, covariance):
        return make("cases", density, make("pd", covariance))
    return density


def _is_called_definite(reader: Reader, matrix: Node) -> bool:
    """Whether a given says so of this letter. A derivative by it may then vary each entry alone."""
    definite = (given.condition.args[0] for given in reader.scope.givens if given.condition.op == "pd")
    return matrix.op == "var" and any(part.op == "var" and part.symbol.name == matrix.symbol.name for part in definite)


def _divergence(reader: Reader, syntax: Syntax) -> Node:
    p, q = (_law_or_column(reader, side) for side in syntax.args)
    if p.op != "law" and q.op != "law":
        return _of_columns(reader, *reader.shapes.alike([p, q], "compare"))
    if p.op != q.op or (p.data in _DISCRETE) != (q.data in _DISCRETE):
        raise fault("shape", syntax, "A divergence compares two laws with densities, or two laws of counts.")
    if shape_of_values(p) or shape_of_values(q):
        if not p.data == q.data == "normal":
            raise fault("unsupported", syntax, "A divergence between laws of vectors is read only for normal ones.")
        reader.shapes.alike([p.args[0], q.args[0]], "compare")
    return make("divergence", p, q)


def _law_or_column(reader: Reader, side: Syntax) -> Node:
    """A law as it is named, that of `X` or of `f_X`, or else a column of probabilities."""
    if names_a_law(side) and not reader.name(side):
        return law(reader, side)
    value = reader.term(side.script if side.kind == "sub" and law_function(reader, side) else side)
    if (declared := _declared_law(reader, value)) and not random_among(declared.free):
        if value.shape and not shape_of_values(declared) and side.kind != "sub":
            message = "This may be the law of one member of the family, or that of the whole sample."
            raise fault("ambiguous", side, message, "Name a member, as in `X_1`.")
        return declared
    if value.shape[1:] != (ONE,) or random_among(value.free):
        hint = r"Name it, as in `\mathcal{N}(\mu, \sigma^2)`, or give a family of probabilities."
        raise fault("unsupported", side, "This is not a law.", hint)
    return value


def _of_columns(reader: Reader, p: Node, q: Node) -> Node:
    """The sum of p ln(p/q), in which 0 ln 0 is 0. It is undefined unless each column adds up to 1."""
    _, k = reader.scope.fresh("k", sort=Sort.WHOLE)
    own, other = make("entry", p, k), make("entry", q, k)
    term = make("mul", own, call("ln", make("div", own, other)))
    divergence = make("sum", k, make("cases", ZERO, make("eq", own, ZERO), term, TRUE), ONE, p.shape[0])
    totals = (make("eq", make("sum", k, chance, ONE, p.shape[0]), ONE) for chance in (own, other))
    return make("cases", divergence, make("and", *totals))


RULES: dict[str, Rule] = {"density": _density_at, "divergence": _divergence}
