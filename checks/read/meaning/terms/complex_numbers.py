"""The meaning of the imaginary unit, of conjugates, and of the functions of a complex number."""

from ....core.complex_terms import is_complex
from ....tree import I, Node, call, make
from ...syntax.nodes import Syntax, Unreadable, fault
from ..reader import Reader, Rule
from ..scope import Scope
from ..sizes import is_whole
from ..with_data import with_data

FUNCTIONS = ("Re", "Im", "Arg", "Log")
_STARS = ("*", r"\ast", r"\star")
_HERMITIAN = ("H", r"\mathrm{H}", r"\mathsf{H}")


def is_imaginary_unit(reader: Reader, letter: Syntax) -> bool:
    """Whether an unknown letter is the unit. An italic `i` is not where it may be an index that was forgotten."""
    if letter.text != "i":
        return False
    if letter.kind == "word":
        return True
    was_declared = "i" in reader.scope.serials and not reader.scope.has_complex_letters
    return not (reader.scope.i_is_real or was_declared or _stands_as_index(reader.claim))


def _stands_as_index(syntax: Syntax) -> bool:
    """Whether a bare sum may run over an `i` in it, or an operator that does may have been meant to reach it."""
    operators = (part.args for part in syntax.walk() if part.kind == "big")
    return any(
        _has_i(body) if below.absent else any(item.subject.key == "i" for item in below.items)
        for below, _, body in operators
    )


def _has_i(syntax: Syntax) -> bool:
    return any(part.key == "i" for part in syntax.walk())


def names_the_unit(body: Syntax) -> bool:
    r"""Whether this is exactly `\sqrt{-1}`."""
    if body.kind != "root" or body.content.kind != "neg":
        return False
    radicand, degree = body.args
    return degree.absent and (radicand.content.kind, radicand.content.text) == ("number", "1")


def looks_complex(scope: Scope, condition: Syntax) -> bool:
    """Whether an unknown `i` in a condition is the unit. Otherwise it is a new real letter, such as a current."""
    parts = list(condition.walk())
    if any(_has_i(part.script) for part in parts if part.kind == "sub"):
        return False
    return any(_shows_the_unit(scope, part) for part in parts)


def _shows_the_unit(scope: Scope, part: Syntax) -> bool:
    if name := scope.names.get(part.key or ""):
        return is_complex(name.value)
    if part.barred:
        return any(_shows_the_unit(scope, below) for below in part.barred.walk())
    match part.kind:
        case "function":
            return part.text in FUNCTIONS or (part.text == "exp" and _has_i(part))
        case "power":
            return part.base.key == "e" and _has_i(part.script)
        case "add":  # a + ib, but not the 1 + i of a rate of interest
            products = (term.content if term.kind == "neg" else term for term in part.args)
            return any(term.kind == "product" and any(f.key == "i" for f in term.factors) for term in products)
        case "chain":  # i^2 = -1
            return part.left.key == "i^{2}" and part.right.kind == "neg"
    return False


def refuse_real_as_complex(condition: Node, at: Syntax) -> None:
    """Given `z = x + iy` of a real z, y could only be 0."""
    for equation in (part for part in condition.walk() if part.op == "eq"):
        for side, other in (equation.args, equation.args[::-1]):
            letter = side.args[0] if side.op == "entry" else side
            if letter.op == "var" and not is_complex(letter) and is_complex(other) and I in other.walk():
                name = letter.symbol.name
                hint = rf"Define it with `:=`, or declare `{name} \in \mathbb{{C}}` first. A real `i` must be declared."
                raise fault("ambiguous", at, f"`{name}` is real, but is set equal to a complex term.", hint)


def conjugated(reader: Reader, syntax: Syntax) -> Node | None:
    r"""What an unknown `\bar z` or `\bar z_k` means, if the bar is over a complex term."""
    if syntax.kind == "sub" and syntax.base.barred:
        below = syntax.with_args(syntax.base.barred, syntax.script)
    elif syntax.barred:
        below = syntax.barred
    else:
        return None
    try:
        value = reader.term(below)
    except Unreadable:
        return None
    return make("conj", value) if is_complex(value) else None


def _overline(reader: Reader, syntax: Syntax) -> Node:
    """A bar over something that could be no name."""
    value = reader.term(syntax.content)
    if not is_complex(value):
        message = r"`\bar` is read only on a name, or as the conjugate of a complex term."
        raise fault("unsupported", syntax.content, message, "Define a name for it with `:=`.")
    return make("conj", value)


def marked(reader: Reader, power: Syntax, value: Node) -> Node | None:
    """What a star, a dagger or an H makes of a value. On a page of real letters, a dagger is the pseudoinverse."""
    mark = power.text
    if mark in _STARS and is_complex(value):
        if value.shape:
            hint = r"Write `^\dagger` for the conjugate transpose, or `\overline{…}` for the conjugate of each entry."
            raise fault("ambiguous", power, "Readers would disagree on whether this star also transposes.", hint)
        return make("conj", value)
    is_h = mark in _HERMITIAN and not reader.name(power.script)
    is_dagger = mark == r"\dagger" and (is_complex(value) or reader.scope.has_complex_letters)
    if value.shape and (is_h or is_dagger):
        return make("adjoint", reader.shapes.matrix(value, "transpose"))
    return make("conj", value) if (is_h or is_dagger) and is_complex(value) else None


def refuse_many_values(reader: Reader, base: Node, exponent: Node, at: Syntax) -> None:
    """A complex number has many powers to an exponent that is not whole."""
    if is_complex(base) and not base.shape and not is_whole(with_data(exponent, reader.scope)):
        hint = r"Write `\sqrt{z}` or `e^{w \operatorname{Log} z}` for the principal one, or declare the exponent whole."
        raise fault("ambiguous", at, "This power of a complex number has several values.", hint)


def function_value(reader: Reader, name: str, value: Node, at: Syntax) -> Node:
    """One of FUNCTIONS, at a number."""
    own = reader.scope.names.get(value.symbol.name) if value.op == "var" else None
    if name != "Log" and own and own.implicit and not is_complex(value):
        hint = rf"Declare `{value.symbol.name} \in \mathbb{{C}}` first."
        raise fault("ambiguous", at, f"`{value.symbol.name}` is not declared complex, so it would be real.", hint)
    return call("ln", as_complex(value)) if name == "Log" else make(name.lower(), value)


def as_complex(value: Node) -> Node:
    """The value of a complex letter keeps that letter's principal root and logarithm, even if it is real."""
    return value if is_complex(value) else make("complex", value)


RULES: dict[str, Rule] = {"overline": _overline}
