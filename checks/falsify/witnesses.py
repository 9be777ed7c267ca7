"""Writes a failing case down for a reader: the values, the part to blame, and its two sides."""

from contextlib import suppress
from decimal import Decimal
from math import prod

from ..core.statement import Shown, Witness
from ..tree import Node
from .analysis.searched_optima import OneSidedBound
from .dependence.finite_spaces import AXIS, OUTCOMES
from .equations.systems import SEED, formulas
from .errors import Undefined, Unknown
from .evaluate.compiler import arguments, compiled, dimensions, instances
from .evaluate.conditions import BOTH_PARTS, asserted_parts, minus
from .evaluate.scope import SKEW, Scope, key, tentative
from .evaluate.truth import FALSE, LIKELY
from .generate.arbitrary import ArbitraryFunction
from .generate.constraints import Constraints
from .numbers.matrices import Matrix
from .numbers.reals import Value, ball, is_infinite, is_rational

LONGEST_SIDE = 24  # characters of an exact side, beyond which its leading digits say more
_BITS_A_DIGIT = 3.3


def show(value: Value, digits: int = 6, longest: int = 1000) -> Shown:
    """A value as text: exact if it is rational and no longer than `longest`, and else to so many digits.

    >>> from flint import arb, fmpq
    >>> show(fmpq(1, 3)), show(fmpq(123, 100)), show(arb.pi())
    ('1/3', '1.23', '3.14159…')
    """
    if type(value) is Matrix:
        rows = tuple(tuple(show(entry, digits, longest) for entry in row) for row in value.tolist())
        return tuple(entry for (entry,) in rows) if value.columns == 1 else rows
    if is_infinite(value):
        return "∞" if value.direction > 0 else "-∞"
    if isinstance(value, OneSidedBound):
        return f"at {'least' if value.direction > 0 else 'most'} {show(value.bound, digits, longest)}"
    if is_rational(value) and value.height_bits() < _BITS_A_DIGIT * longest and len(text := _exact(value)) <= longest:
        return text
    x = ball(value)
    if x.contains(0):
        return "0…"
    text = x.str(digits, radius=False, more=x.rel_accuracy_bits() > 3)
    return text.replace("e", "…e") if "e" in text else f"{text}…"


def with_imaginary_part(real: Shown, imaginary: Shown) -> Shown:
    """A complex number or matrix as text, from that of its parts.

    >>> with_imaginary_part(("1", "0", "2"), ("-1/2", "1", "0"))
    ('1 - (1/2)i', 'i', '2')
    """
    if not isinstance(real, str) or not isinstance(imaginary, str):
        return tuple(map(with_imaginary_part, real, imaginary))
    if imaginary in ("0", "0…"):
        return real
    size, is_negative = imaginary.removeprefix("-"), imaginary.startswith("-")
    multiple = f"({size})i" if "/" in size or "e" in size else f"{'' if size == '1' else size}i"
    if real in ("0", "0…"):
        return "-" * is_negative + multiple
    return f"{real} {'-' if is_negative else '+'} {multiple}"


def _exact(x: Value) -> str:
    """A fraction, or a decimal where that is about as short. Halves, quarters and eighths stay fractions."""
    fraction = str(x)
    places = next((k for k in range(1, 40) if 10**k % x.q == 0), None)
    if places is None or x.q in (1, 2, 4, 8):
        return fraction
    decimal = format(Decimal(f"{x.p * 10**places // x.q}e-{places}"), "f")
    return decimal if len(decimal) <= len(fraction) + 1 else fraction


def _fails(node: Node, scope: Scope) -> bool:
    try:
        return bool(compiled(node)(scope) == FALSE)
    except Undefined:
        return True
    except Unknown:
        return False


def _culprit(node: Node, scope: Scope, values: list[tuple[str, Shown]]) -> tuple[Node, Scope]:
    """The innermost part to blame, with its scope. The indices at which it fails are added to the values."""
    if node.op == "each":
        index, body, _, _ = node.args
        for inner in instances(node, scope):
            if _fails(body, inner):
                values.append((index.symbol.name, show(inner[key(index.symbol)])))
                return _culprit(body, inner, values)
    for part in () if node.data == BOTH_PARTS else asserted_parts(node):
        if _fails(part, scope):
            return _culprit(part, scope, values)
    return node, scope


def _sides(node: Node, scope: Scope) -> tuple[Shown, ...]:
    """The two sides of a relation that fails, if it has them."""
    match node:
        case Node("iff"):
            return tuple("true" if side(scope) >= LIKELY else "false" for side in arguments(node))
        case Node("or", (as_printed, *_)) if any(part.op == "rounds" for part in node.walk()):
            return _sides(as_printed, scope)  # the others are further ways to read one link between rounded numbers
        case Node("and", (real, imaginary)) if node.data == BOTH_PARTS:
            return tuple(map(with_imaginary_part, _sides(real, scope), _sides(imaginary, scope)))
        case Node("same"):
            return tuple(side(scope).describe(show) for side in arguments(node))
        case Node("rounds"):
            return _told_apart(*(side(scope) for side in arguments(_as_printed(node))))
        case Node("eq" | "ne" | "lt" | "le"):
            return _told_apart(*(side(scope) for side in arguments(node)))
    return ()


def _told_apart(a: Value, b: Value) -> tuple[Shown, Shown]:
    """Two values, to as few digits as show a difference."""
    pairs = [(show(a, digits, LONGEST_SIDE), show(b, digits, LONGEST_SIDE)) for digits in (6, 12, 24, 60)]
    return next(((left, right) for left, right in pairs if left != right), pairs[0])


def _as_printed(node: Node) -> Node:
    """The node with the printed digits in place of each rounded number."""
    match node:
        case Node("about", (centre, allowance), "dots"):  # the digits before the dots are its lower end
            return minus(centre, allowance)
        case Node("about", (centre, _)):
            return centre
    return node.map(_as_printed)


def _show_variable(variable: Node, scope: Scope) -> Shown:
    value = scope[key(variable.symbol)]
    if not isinstance(value, ArbitraryFunction):
        return show(value, 12)
    arity = len(variable.args)
    with suppress(Unknown, Undefined):
        arity = sum(prod(dimensions(arg, scope)) if arg.shape else 1 for arg in variable.args)
    return value.describe(arity)


def describe(constraints: Constraints, proposition: Node, scope: Scope, undefined: str) -> Witness:
    """The witness for a case at which the proposition is known to fail."""
    scope = tentative(scope)
    listed = [law for law in constraints.laws if law.law.data == OUTCOMES]
    own = {key(law.variable.symbol) for law in listed}
    shown = (v for v in constraints.core.variables if key(v.symbol) not in own and v.symbol.name != AXIS)
    values = [(v.symbol.name, _show_variable(v, scope)) for v in shown]
    with suppress(Undefined, Unknown):
        values = [value for value in values if not value[0].startswith(SEED)]
        values += formulas(constraints.core.conditions, scope)
    for law in listed:
        with suppress(Unknown):
            (table,) = arguments(law.law)
            values.append((rf"{law.variable.symbol.name}(\omega)", show(table(scope), 12)))
    if constraints.unspecified:
        names = ", ".join(law.variable.symbol.name for law in constraints.unspecified)
        values.append((rf"\text{{law of }} {names}", f"two values, one of them {show(scope[SKEW])} above the mean"))
    sides: tuple[Shown, ...] = ()
    with suppress(Undefined, Unknown):
        node, inner = _culprit(proposition, scope, values)
        sides = () if undefined else _sides(node, inner)
    return Witness(tuple(values), sides, undefined)
