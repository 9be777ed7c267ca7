"""Events, which are propositions about random letters, and their indicators."""

from ....core.conditioning import indicator
from ....core.sorts import Sort
from ....tree import ONE, TRUE, Node, make, random_among
from ...syntax.nodes import Syntax, fault
from ...syntax.reach import bound_letters, free_letters
from ...syntax.vocabulary import INDICATORS
from ..lists import conjoined
from ..reader import PROPOSITIONS, Reader, Rule

_COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathrm{C}", r"\complement")
_STATEMENTS = ("chain", "or", "not", "arrows", "quantifier")
_CONSTANT_EVENTS = {r"\Omega": TRUE, r"\emptyset": make("not", TRUE)}


def surely(proposition: Node) -> Node:
    """That it holds with probability 1."""
    return make("eq", make("prob", proposition), ONE)


def is_event(reader: Reader, syntax: Syntax) -> bool:
    """Whether it is a relation, the name of an event, or made from those."""
    if name := reader.name(syntax):
        return name.value.op in PROPOSITIONS
    match syntax.kind:
        case "group" | "set" | "prime":
            return is_event(reader, syntax.content)
        case "power":
            return syntax.text in _COMPLEMENTS and is_event(reader, syntax.base)
        case "sub":
            return is_event(reader, syntax.base)
        case "list" | "product":
            return all(is_event(reader, part) for part in syntax.args)
        case "name":
            return (barred := _under_bar(syntax)) is not None and is_event(reader, barred)
    return syntax.kind in (*_STATEMENTS, "events") or (syntax.kind == "big" and syntax.text in ("bigcap", "bigcup"))


def _under_bar(letter: Syntax) -> Syntax | None:
    r"""The `A` of `\bar A`."""
    is_barred = letter.kind == "name" and letter.text.startswith(r"\bar{")
    return letter._replace(text=letter.text.removeprefix(r"\bar{")[:-1]) if is_barred else None


def event(reader: Reader, syntax: Syntax) -> Node:
    """The proposition that the event happens. Events side by side, or with commas between them, all happen."""
    if reader.name(syntax):
        return reader.proposition(syntax)
    if syntax.key in _CONSTANT_EVENTS:
        return _CONSTANT_EVENTS[syntax.text]
    if not is_event(reader, syntax):
        return reader.proposition(syntax)
    match syntax.kind:
        case "group" | "set":
            return event(reader, syntax.content)
        case "prime" | "power" | "not":
            return make("not", event(reader, syntax.content))
        case "or":
            return make("or", *(event(reader, part) for part in syntax.args))
        case "list" | "product" if any(part.kind != "chain" for part in syntax.args):
            return conjoined([event(reader, part) for part in syntax.args])
        case "name" if barred := _under_bar(syntax):
            return make("not", event(reader, barred))
        case "sub" if not reader.name(syntax.base) and (barred := _under_bar(syntax.base)):
            return make("not", event(reader, syntax.with_args(barred, syntax.script)))
    return reader.proposition(syntax)


def _random_event(reader: Reader, syntax: Syntax) -> Node:
    if not is_event(reader, syntax) and syntax.key not in _CONSTANT_EVENTS:
        reader.read(syntax)  # an unknown letter has a better message of its own
        hint = r"Declare events as in `A, B \text{ events}`."
        raise fault("unsupported", syntax, "Unions and intersections are read only of events.", hint)
    return event(reader, syntax)


def _combined(reader: Reader, syntax: Syntax) -> Node:
    """An intersection, a union or a difference of events."""
    first, *others = (_random_event(reader, part) for part in syntax.args)
    for at, part in enumerate(syntax.args):
        later = {letter for other in syntax.args[at + 1 :] for letter in free_letters(other)}
        if part.kind == "big" and bound_letters(part.args[0]) & later:
            raise fault("ambiguous", syntax, "Readers would disagree on where this operand ends.", "Use brackets.")
    if syntax.text == r"\setminus":
        return make("and", first, *(make("not", other) for other in others))
    return make("and" if syntax.text == r"\cap" else "or", first, *others)


def over_family(reader: Reader, syntax: Syntax, letter: Syntax, low: Node, high: Node) -> Node:
    r"""The event `\bigcap` or `\bigcup` of the body in `syntax`, as the letter runs from `low` to `high`."""
    binding = reader.bind(letter, sort=Sort.WHOLE, limits=(low, high))
    _, _, written = syntax.args
    body = binding.capture(_random_event(binding.reader, written))
    if syntax.text == "bigcap":
        return make("each", binding.variable, body, low, high)
    return make("not", make("each", binding.variable, make("not", body), low, high))


def is_indicator(reader: Reader, head: Syntax, operand: Syntax) -> bool:
    r"""Whether they are the two parts of `\mathbf{1}_A` or `\mathbf{1}\{X > c\}`."""
    is_sign = head.key in INDICATORS or (head.kind == "number" and head.text == "1")
    return is_sign and not reader.name(head) and is_event(reader, operand)


def compared(reader: Reader, left: Syntax, sign: str, right: Syntax) -> Node | None:
    """That two events are the same, or that the first implies the second, almost surely. None for other things."""
    if not any(is_event(reader, side) and side.unbracketed.kind != "chain" for side in (left, right)):
        return None
    first, second = (_random_event(reader, side) for side in (left, right))
    for happens, other in ((first, second), (second, first)):
        if sign == "=" and other == _CONSTANT_EVENTS[r"\emptyset"]:
            return surely(make("not", happens))
    return surely(make("iff" if sign == "=" else "implies", first, second))


def require_random(value: Node, at: Syntax) -> None:
    if not random_among(value.free):
        hint = r"Declare it as in `X \text{ random}` or `A \text{ event}`, or give it a law."
        raise fault("unsupported", at, "This is not random.", hint)


RULES: dict[str, Rule] = {
    "events": _combined,
    "indicator": lambda reader, syntax: indicator(event(reader, syntax.content)),
}
