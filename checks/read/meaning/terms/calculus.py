"""The meaning of derivatives, integrals and limits."""

from collections.abc import Callable
from contextlib import suppress

from ....core.sorts import Sort
from ....tree import TWO, ZERO, Node, fresh, make
from ...syntax.nodes import NOTHING, Syntax, Unreadable, fault, joined
from ..degenerate import refuse_constant_derivative, refuse_held_fixed
from ..fields.expressions import of_term
from ..moving_laws import refuse_limit_of_draw
from ..reader import Reader, Rule
from ..scope import Name
from ..shorthand.antiderivatives import indefinite
from ..shorthand.regions.reading import of_one_variable
from ..sizes import counts_with, is_infinite, is_whole
from ..squares import in_the_square
from .defined_functions import at_own_parameters, derivative_op, differentiated, function
from .letters import CONSTANTS
from .products import resolved


def _derivative(reader: Reader, syntax: Syntax) -> Node:
    if found := function(reader, syntax):
        return at_own_parameters(reader, found, syntax)
    body, *letters = syntax.args
    if letters[0].absent:
        return of_term(reader, syntax)
    if (elsewhere := _at_another_point(reader, syntax)) is not None:
        return elsewhere
    (value,) = reader.shapes.alike([reader.term(body)], "differentiate")
    derivative = value
    for letter in reversed(letters):
        derivative = _by(reader, derivative, letter, syntax, derivative_op(syntax))
    refuse_constant_derivative(reader, value, reader.term(letters[-1]), syntax)
    return derivative


def _at_another_point(reader: Reader, syntax: Syntax) -> Node | None:
    r"""`\nabla_\theta J(\hat\theta)` is the gradient at that point, and not that of a constant."""
    body, *letters = syntax.args
    first, *rest = resolved(reader, body) or [body]
    keys = {(letter.base if letter.kind == "sub" and not reader.name(letter) else letter).key for letter in letters}
    if rest or first.kind != "applied":
        return None
    head, brackets = first.args
    found = function(reader, head)
    if found is None or keys.isdisjoint(parameter.symbol.name for parameter in found.parameters):
        return None
    symbols = {name.variable.symbol for key, name in reader.scope.names.items() if key in keys and name.variable}
    if any(symbols & reader.term(argument).free for argument in brackets.unbracketed.items):
        return None
    if syntax.kind == "derivative":
        hint = r"For the slope at that point write `\left. \frac{df}{dx} \right|_{x = a}` or `f'(a)`."
        raise fault("ambiguous", syntax, "This is either the derivative at a point or that of a constant.", hint)
    gradient = syntax.with_args(head, *letters)
    return reader.term(first.with_args(gradient, brackets))


def _by(reader: Reader, body: Node, letter: Syntax, at: Syntax, op: str) -> Node:
    """The derivative by a variable, by one of its components or by its square."""
    by = reader.term(letter)
    if by.op == "var":
        return differentiated(reader, body, by, at, op)
    if op == "diff" and by.op in ("entry", "pow"):
        variable, *scripts = by.args
        if variable.op == "var" and by.op == "entry" and not body.shape:
            return make("entry", differentiated(reader, body, variable, letter), *scripts)
        if variable.op == "var" and by.op == "pow" and scripts == [TWO]:
            return _by_square(reader, body, variable, letter)
    match by:
        case Node("tabulate", (k, Node("entry", (Node("var") as family, row, column)), low, high)) if column == k:
            if op == "diff" and not body.shape and k.symbol not in row.free:  # a member of a family of vectors
                gradient = differentiated(reader, body, family, letter)
                k = fresh(k, gradient.free | row.free)
                return make("tabulate", k, make("entry", gradient, row, k), low, high)
    hint = "Use the chain rule to make it one by a variable."
    raise fault("unsupported", letter, "A derivative must be by a variable, its square or a component.", hint)


def _by_square(reader: Reader, body: Node, root: Node, letter: Syntax) -> Node:
    """The derivative by σ², which fixes σ only if that is positive."""
    if make("lt", ZERO, root) not in (given.condition for given in reader.scope.givens):
        raise fault("unsupported", letter, f"A derivative by this square needs the given `{root.symbol.name} > 0`.")
    body = reader.gathered(body, root, letter)
    square = fresh(root, body.free)
    body = in_the_square(reader.vary(body, root, square, letter), square, square)
    return make("diff", square, body, make("pow", root, TWO))


def _at(reader: Reader, syntax: Syntax) -> Node:
    """The body at a point, or the difference of its values at two limits."""
    body, below, above = syntax.args
    if (entry := _as_entry(reader, syntax)) is not None:
        return entry
    candidates = _letters_to_set(reader, body)
    if len(candidates) == 1 and below.kind not in ("chain", "list") and not above.absent:
        lower = [(candidates[0], below)]
    else:
        lower = [_setting(item) for item in below.items]
    if above.absent:
        return _evaluated(reader, body, lower)
    letter, _ = lower[0]
    upper = _setting(above) if above.kind == "chain" else (letter, above)
    return reader.shapes.add([_evaluated(reader, body, [upper]), make("neg", _evaluated(reader, body, lower))])


def _as_entry(reader: Reader, syntax: Syntax) -> Node | None:
    """`[v]_i^2` is the square of an entry, if v has entries and that can be one."""
    body, below, above = syntax.args
    with suppress(Unreadable):
        if syntax.text and below.kind != "chain" and reader.term(body).shape:
            entry = syntax._replace(kind="sub", args=(body, below))
            return reader.term(syntax._replace(kind="power", args=(entry, above), text=above.text))
    return None


def _letters_to_set(reader: Reader, body: Syntax) -> list[Syntax]:
    """The letters that may take the limits: those that are new, or else all. A function stands for its parameters."""
    letters = {part.text: part for part in body.walk() if part.kind == "name" and part.text not in CONSTANTS}
    functions = [found for letter in letters.values() if (found := function(reader, letter))]
    plain = [letter for letter in letters.values() if not function(reader, letter)]
    parameters = sorted({parameter.symbol.name for found in functions for parameter in found.parameters})
    implied = [body._replace(kind="name", args=(), text=key) for key in parameters]
    return [letter for letter in plain if not reader.name(letter)] or plain or implied


def _setting(syntax: Syntax) -> tuple[Syntax, Syntax]:
    """The letter and the point of `x = 0`."""
    if not syntax.is_link("="):
        raise fault(
            "ambiguous", syntax, "It is not clear which letter takes this value.", "Write it, as in `_{x = 0}`."
        )
    return syntax.left, syntax.right


def _evaluated(reader: Reader, body: Syntax, settings: list[tuple[Syntax, Syntax]]) -> Node:
    """The body with each letter at its point."""
    if len(settings) == 1:
        ((letter, point),) = settings
        target, side = sided(point)
        if side or is_infinite(reader.term(target)):
            approach = joined("chain", letter, Syntax("relation", text=r"\to"), point)
            return limit(reader, body._replace(kind="big", args=(approach, NOTHING, body), text="lim"))
    inner, bindings, values = reader, [], {}
    for letter, point in settings:
        value, name = reader.term(point), reader.name(letter)
        if name and name.variable is not None:
            _, value = reader.shapes.alike([name.variable, value], "give one value to")
        if is_infinite(value):
            raise fault("unsupported", point, "A value cannot be infinite.", r"Write a `\lim`.")
        shape = name.variable.shape if name and name.variable is not None else value.shape
        binding = inner.bind(letter, shape, Sort.WHOLE if is_whole(value) and not shape else Sort.REAL)
        bindings.append(binding)
        values[binding.variable.symbol] = value
        inner = binding.reader
    found = inner.term(body)
    for binding in bindings:
        found = binding.capture(found)
    return reader.written_in(found, values, body)


def _integral(reader: Reader, syntax: Syntax) -> Node:
    low, high, body, letter = syntax.args
    if low.key == r"\mathbb{R}" and high.absent:
        high = low._replace(text=r"\infty")
        low = low._replace(kind="neg", args=(high,))
    if low.absent and high.absent:
        return indefinite(reader, syntax)
    if high.absent and (over_region := of_one_variable(syntax)):
        return reader.term(over_region)
    if low.absent or high.absent:
        raise fault("unsupported", syntax, "An integral needs both limits, or neither.")
    binding = reader.bind(letter)
    value = reader.shapes.scalar(binding.capture(binding.reader.term(body)), "integrate")
    refuse_held_fixed(reader.scope, value, binding.variable.symbol.name, syntax)
    if counts_with(value, binding.variable):
        raise fault("not-whole", letter, "This letter counts something here, so it cannot be integrated over.")
    return make("integral", binding.variable, value, *(_end(reader, letter, end) for end in (low, high)))


def _end(reader: Reader, letter: Syntax, end: Syntax) -> Node:
    """A limit of integration. `x = 0` may also give the value of a letter by which the variable is defined."""
    if not end.is_link("="):
        return reader.scalar(end)
    if end.left.key == letter.key:
        return reader.scalar(end.right)
    if not any(symbol.name == end.left.key for symbol in reader.term(letter).free):
        raise fault("ambiguous", end, "The variable of integration is not defined by this letter.")
    return _evaluated(reader, letter, [(end.left, end.right)])


def limit(reader: Reader, syntax: Syntax) -> Node:
    """A limit. A letter that tends to infinity runs through whole numbers if it is declared or used as one."""
    below, _, body = syntax.args
    if not below.is_link(r"\to"):
        raise fault("syntax", syntax, "A limit needs its variable and point.", r"Write them, as in `\lim_{x \to 0}`.")
    letter, _, target = below.args
    target, side = sided(target)
    point, name = reader.scalar(target), reader.name(letter)

    def taken(whole: bool) -> Node:
        binding = reader.bind(letter, sort=Sort.WHOLE if whole else Sort.REAL)
        value = reader.shapes.scalar(binding.capture(binding.reader.term(body)), "take the limit of")
        refuse_limit_of_draw(reader.scope, value, letter, body)
        if not whole and counts_with(value, binding.variable):
            raise fault("not-whole", letter, "This letter counts something here, so it can only tend to infinity.")
        return make("limit", binding.variable, value, point, data="" if is_infinite(point) else side)

    return real_or_whole(taken, name, point)


def real_or_whole(taken: Callable[[bool], Node], name: Name | None, point: Node) -> Node:
    """What `taken` reads as a letter nears the point. It is whole if it goes to infinity and is declared or used so."""
    try:
        return taken(is_infinite(point) and name is not None and is_whole(name.value))
    except Unreadable as error:
        if error.code != "not-whole" or name or not is_infinite(point):
            raise
        return taken(True)


def sided(target: Syntax) -> tuple[Syntax, str]:
    """The point and the side, whose mark is read as a power of the last factor."""
    if target.kind == "power" and target.text in ("+", "-"):
        return target.base, target.text
    if target.kind in ("neg", "add", "product", "slash"):
        *others, last = target.args
        last, side = sided(last)
        return target.with_args(*others, last), side
    return target, ""


RULES: dict[str, Rule] = {"derivative": _derivative, "nabla": _derivative, "at": _at, "integral": _integral}
