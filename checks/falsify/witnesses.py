"""Makes a witness as plain as it can be, and writes it down."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal

from flint import arb, fmpq

from ..core.statement import Shown, Witness
from ..tree import Node, make
from .analysis.optima import Beyond
from .budget import Undefined, Unknown, meter
from .evaluate.compiler import SKEW, Scope, compiled, dimensions, key
from .evaluate.logic import FALSE, indices
from .generate.constraints import Scene
from .numbers.functions import Smooth
from .numbers.matrices import Matrix, cells, like
from .numbers.scalars import Infinite, Value, ball, midpoint, simplest

LONGEST = 24  # characters of an exact side, beyond which its leading digits say more
_PLAINEST = [fmpq(0), fmpq(1), fmpq(-1), fmpq(2), fmpq(1, 2)]


def _plainer(x: Value, whole: bool) -> Iterator[Value]:
    if type(x) is arb:  # a root: the claim may fail just beside it too
        steps = ((midpoint(x), side * (abs(midpoint(x)) + 1) / 10**k) for k in (1, 3, 6) for side in (1, -1))
        yield from (simplest(*sorted((middle, middle + step))) for middle, step in steps)
    if type(x) is not fmpq:
        return
    plainest = _PLAINEST[: _PLAINEST.index(x)] if x in _PLAINEST else _PLAINEST
    near = [simplest(x - abs(x) / 10**k, x + abs(x) / 10**k) for k in (1, 2, 3, 4, 6, 9)] if x.q > 1 else []
    smaller = [fmpq((x * share).trunc()) for share in (fmpq(1, 1000), fmpq(1, 10), fmpq(1, 2))]
    for y in dict.fromkeys([*plainest, *smaller, *near, *([x - 1] if 2 < x < 30 and x.q == 1 else [])]):
        if (y in plainest or abs(y.p) + y.q < abs(x.p) + x.q and x not in _PLAINEST) and (y.q == 1 or not whole):
            yield y


def shrink(scene: Scene, scope: Scope, breaks: Callable[[Scope], bool], allowance: int) -> Scope:
    """Replace numbers by plainer ones for as long as the case still breaks the claim."""
    stop, moved = meter.spent + allowance, True
    variables = [v for v in scene.core.variables if v.op == "var" and v.symbol not in scene.sizes]
    while moved:
        moved = False
        for variable in variables:
            name = key(variable.symbol)
            for k in range(len(cells(scope[name]))):
                for plain in _plainer(cells(scope[name])[k], variable.symbol.is_whole):
                    if meter.spent > stop:
                        return scope
                    if breaks(trial := {**scope, name: replaced(scope[name], k, plain)}):
                        scope, moved = trial, True
                        break
    return scope


def replaced(value: Value, k: int, entry: Value) -> Value:
    """The value with one entry changed, and its mirror image too if the value is a symmetric matrix."""
    entries = cells(value).copy()
    if type(value) is Matrix and value.rows == value.columns and value.transpose().entries == entries:
        entries[k % value.rows * value.rows + k // value.rows] = entry
    entries[k] = entry
    return like(value, entries)


def show(value: Value, digits: int = 6, longest: int = 1000) -> Shown:
    if type(value) is Matrix:
        rows = tuple(tuple(show(entry, digits, longest) for entry in row) for row in value.tolist())
        return tuple(row[0] for row in rows) if value.columns == 1 else rows
    if type(value) is Infinite:
        return "∞" if value.direction > 0 else "-∞"
    if type(value) is fmpq and value.height_bits() < 3.3 * longest and len(text := _exact(value)) <= longest:
        return text
    if isinstance(value, Beyond):
        return f"at {'least' if value.direction > 0 else 'most'} {show(value.bound, digits, longest)}"
    x = ball(value)
    text = x.str(digits, radius=False, more=x.rel_accuracy_bits() > 3)
    return "0…" if x.contains(0) else f"{text}…" if "e" not in text else text.replace("e", "…e")


def _exact(x: Value) -> str:
    """A decimal where that is as short as the fraction."""
    places = next((k for k in range(1, 40) if 10**k % x.q == 0), None) if x.q > 8 or x.q == 5 else None
    decimal = None if places is None else format(Decimal(f"{x.p * 10**places // x.q}e-{places}"), "f")
    return decimal if decimal is not None and len(decimal) <= len(str(x)) + 1 else str(x)


def _fails(node: Node, scope: Scope) -> bool:
    try:
        return bool(compiled(node)(scope) == FALSE)
    except Undefined:
        return True
    except Unknown:
        return False


def _culprit(node: Node, scope: Scope, indexed: list[tuple[str, Shown]]) -> tuple[Node, Scope]:
    """The innermost part to blame, noting the indices at which it fails."""
    if node.op == "each":
        name, (low, high) = key(node.args[0].symbol), (compiled(limit)(scope) for limit in node.args[2:])
        for i in indices(low, high, 1):
            if _fails(node.args[1], inner := {**scope, name: i}):
                indexed.append((node.args[0].symbol.name, show(i)))
                return _culprit(node.args[1], inner, indexed)
    parts = node.args if node.op == "and" else node.args[1:] if node.op == "implies" else ()
    return next((_culprit(part, scope, indexed) for part in parts if _fails(part, scope)), (node, scope))


def _sides(node: Node, scope: Scope) -> tuple[Shown, ...]:
    if node.op == "iff":
        return tuple("true" if compiled(side)(scope) > 0 else "false" for side in node.args)
    if node.op == "or" and _are_readings(node):
        return _sides(node.args[0], scope)
    if node.op == "rounds":
        node = _as_printed(node)
    if node.op not in ("eq", "ne", "lt", "le", "rounds", "same"):
        return ()
    values = [compiled(side)(scope) for side in node.args]
    if node.op == "same":
        return tuple(value.describe(show) for value in values)
    shown = [tuple(show(value, digits, LONGEST) for value in values) for digits in (6, 12, 24, 60)]
    return next((pair for pair in shown if pair[0] != pair[1]), shown[0])


def _are_readings(choice: Node) -> bool:
    """Whether these are the ways to read one link between rounded numbers, of which the first is as printed."""
    return any(part.op == "rounds" for part in choice.walk())


def _as_printed(node: Node) -> Node:
    if node.op == "about" and node.data == "dots":  # the digits before the dots are its lower end
        return make("add", node.args[0], make("neg", node.args[1]))
    return node.args[0] if node.op == "about" else node.map(_as_printed)


def describe(scene: Scene, proposition: Node, scope: Scope, undefined: str) -> Witness:
    values = [(v.symbol.name, _show_variable(v, scope)) for v in scene.core.variables]
    if scene.unnamed:
        names = ", ".join(law.variable.symbol.name for law in scene.unnamed)
        values.append((rf"\text{{law of }} {names}", f"two values, one of them {show(scope[SKEW])} above the mean"))
    sides: tuple[Shown, ...] = ()
    with suppress(Undefined, Unknown):
        node, inner = _culprit(proposition, scope, values)
        sides = () if undefined else _sides(node, inner)
    return Witness(tuple(values), sides, undefined)


def _show_variable(variable: Node, scope: Scope) -> Shown:
    value = scope[key(variable.symbol)]
    if not isinstance(value, Smooth):
        return show(value, 12)
    with suppress(Unknown, Undefined):
        return value.describe(sum(dimensions(arg, scope)[0] if arg.shape else 1 for arg in variable.args))
    return value.describe(len(variable.args))
