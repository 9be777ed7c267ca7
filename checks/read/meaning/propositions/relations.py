"""The meaning of a relation between two terms, and of a chain of them."""

from ....core.antiderivatives import has_antiderivative
from ....core.complex_terms import is_complex
from ....tree import SETS, ZERO, Node, make
from ...syntax.nodes import Syntax, fault, joined
from ..degenerate import refuse_differentials
from ..lists import conjoined
from ..probability.conditioning import conditional_law, independence
from ..probability.events import compared
from ..reader import Reader, Rule
from ..shorthand import antiderivatives, approximations, differentials, orders
from .laws import law
from .proportionality import proportional
from .sets import membership, two_sets

_MIRRORED = {">": "<", r"\ge": r"\le", r"\succ": r"\prec", r"\succeq": r"\preceq", r"\supseteq": r"\subseteq"}
_ORDERS = {"<": "lt", r"\le": "le"}
_DEFINITE = {r"\prec": "pd", r"\preceq": "psd"}
_REFUSALS = {
    r"\approx": (
        "An approximation between formulas needs an order or a range.",
        r"Add `\text{ to first order in } t` or `\text{ for } |t| < 0.1 \text{ to within } 1\%`, or fix the data.",
    ),
    r"\to": ("An arrow on its own is not read.", r"Write a `\lim`, or put it in a `mention`."),
    **dict.fromkeys((r"\ll", r"\gg"), ("This has no checkable meaning alone.", r"It may qualify an `\approx`.")),
    ":=": ("A definition cannot stand inside a statement.", "Give it a formula of its own."),
}


def relation(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """The proposition that one link of a chain states."""
    if (written_out := _shorthand(reader, left, sign, right)) is not None:
        return written_out
    text = sign.text
    if text in _MIRRORED:
        left, text, right = right, _MIRRORED[text], left
    if text == r"\perp":
        return independence(reader, left, right)
    if text in ("=", r"\subseteq") and reader.scope.laws and (of_events := compared(reader, left, text, right)):
        return of_events
    if text in _ORDERS:
        sides = reader.term(left), reader.term(right)
        if any(map(is_complex, sides)) and not reader.scope.has_complex_letters:
            real = reader.within(reader.scope.with_real_i())  # an `i` that is ordered is an index that was forgotten
            sides = real.term(left), real.term(right)
        if any(side.shape for side in sides):
            hint = r"Give a family its subscript, or write `\succ` for a positive definite matrix."
            raise fault("shape", sign._replace(start=left.start), "Only numbers can be ordered.", hint)
        return make(_ORDERS[text], *map(reader.shapes.scalar, sides))
    if text in _DEFINITE:
        small, large = reader.term(left), reader.term(right)
        gap = large if small == ZERO else reader.shapes.add([large, make("neg", small)])
        return make(_DEFINITE[text], reader.shapes.square(gap, "order"))
    if text == "=":
        return _equality(reader, left, right)
    if text == r"\ne":
        equal = _equality(reader, left, right, denied=True)
        return make("ne", *equal.args) if equal.op == "eq" else make("not", equal)
    if text in (r"\in", r"\notin"):
        member = membership(reader, reader.term(left), right)
        return member if text == r"\in" else make("not", member)
    if text == r"\subseteq":
        return make("subset", *two_sets(reader, left, right))
    if text == r"\sim":
        value = reader.term(left)
        if right.kind == "conditioned":
            return conditional_law(reader, value, right)
        return make("follows", value, law(reader, right, value))
    message, hint = _REFUSALS.get(text, ("This belongs in a `given`.", ""))
    raise fault("unsupported", sign, message, hint)


def _shorthand(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node | None:
    """What a link claims that has O-terms or differentials, or whose sign is qualified. None for any other."""
    if sign.text == r"\propto":
        return proportional(reader, left, sign, right)
    if sign.text != "=" or any(qualifier.kind == "accuracy" for qualifier in sign.args):
        return approximations.relation(reader, left, sign, right) if sign.args else None
    first, second = (orders.marked(reader, side) for side in (left, right))
    if (first, second) != (left, right):
        return orders.equation(reader, first, sign, second)
    first, second = (differentials.marked(reader, side) for side in (left, right))
    return differentials.equation(reader, first, second) if (first, second) != (left, right) else None


def _equality(reader: Reader, left: Syntax, right: Syntax, denied: bool = False) -> Node:
    sides = reader.term(left), reader.term(right)
    if not denied and any(map(has_antiderivative, sides)):
        first, second = map(reader.shapes.scalar, sides)
        return antiderivatives.equation(reader, first, second, joined("", left, right))
    if "d" in reader.scope.names and not any(node.shape for side in sides for node in side.walk()):
        refuse_differentials(left, right)
    if any(side.op in SETS for side in sides):
        return make("same", *two_sets(reader, left, right))
    return make("eq", *reader.shapes.alike(sides, "compare"))


def _chain(reader: Reader, syntax: Syntax) -> Node:
    """Each link holds. Equations with `±` hold for one of its two signs."""
    if _has_choice_of_sign(syntax) and set(syntax.signs) <= {"="}:
        return make("or", *(_chain(reader, _signed(syntax, sign)) for sign in ("add", "neg")))
    return conjoined([relation(reader, *link) for link in syntax.links])


def _has_choice_of_sign(syntax: Syntax) -> bool:
    r"""Whether it has a `±` outside every `\val`, where that sign gives an error."""
    return syntax.kind == "pm" or (syntax.kind != "val" and any(map(_has_choice_of_sign, syntax.args)))


def _signed(syntax: Syntax, sign: str) -> Syntax:
    """With each choice of sign made: `sign` is "add" or "neg"."""
    if syntax.kind == "val":
        return syntax
    args = tuple(_signed(arg, sign) for arg in syntax.args)
    if syntax.kind != "pm":
        return syntax.with_args(*args)
    left, right = args
    signed = syntax._replace(kind=sign, args=(right,))
    return syntax._replace(kind="add", args=(signed,) if left.absent else (left, signed))


RULES: dict[str, Rule] = {"chain": _chain}
