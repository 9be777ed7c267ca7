"""Units where they stand in a formula. What the reader sees as one unit is joined into one word."""

import re
from dataclasses import replace

from ...tree import Node, Symbol
from ..numbers.decimals import with_rounded_conclusion
from ..numbers.prose_units import with_trailing_unit
from ..syntax.nodes import Syntax, Unreadable, fault, joined
from ..units import Dimensions, as_node, has_units
from ..units.readings import magnitudes
from ..units.spelling import powers_of
from ..units.table import ZEROS
from ..units.temperatures import scale_of, scales_in
from .reader import Reader, Rule
from .scope import Scope
from .with_data import with_data

_NUMBERS = ("number", "rounded", "truncated")
_EXPONENT = re.compile(r"[-+]?[0-9]{1,2}(/[1-9])?")
_DEGREE = "°"
_UPRIGHT = len(r"\text{d}")  # a `d` this wide in the source is upright


def with_units(reader: Reader, written: list[Syntax]) -> list[Syntax]:
    """The factors of a product, with each run of units as one word."""
    factors: list[Syntax] = []
    for factor in _with_signs(reader, written):
        text = _text(reader, factor)
        before = _text(reader, factors[-1]) if factors and text else None
        if before and _is_unit(f"{before} {text}"):
            factors[-1] = joined("word", factors[-1], factor, text=f"{before} {text}")
        else:
            factors.append(joined("word", factor, text=text) if text else factor)
    # A reading in degrees is kept apart from the other factors, since it may be a point on its scale.
    for at in range(len(factors) - 1, 0, -1) if len(factors) > 2 else ():
        if factors[at].kind == "word" and as_node(powers_of(factors[at].text)).data in ZEROS:
            factors[at - 1 : at + 1] = [joined("product", *factors[at - 1 : at + 1])]
    return factors


def _with_signs(reader: Reader, written: list[Syntax]) -> list[Syntax]:
    r"""With words for what is typed as mathematics: `\mu\mathrm{m}`, `\mathrm{k}\Omega`, `20^\circ\mathrm{C}`."""
    factors: list[Syntax] = []
    for factor in written:
        base = _base(factor)
        before = factors[-1] if factors else None
        text = None
        if before and before.kind == "power" and before.text == r"\circ" and _is_scale(reader, base):
            factors[-1:] = [] if before.args[0].absent else [before.args[0]]
            text = _DEGREE + base.text
        elif before and _is_prefix(reader, factors, base):
            text = factors.pop().text + " " * (before.kind == "name") + base.text
        elif (base.key == r"\Omega" and not reader.name(base) and len(written) > 1) or _is_day(before, base):
            text = base.text
        if text:
            word = base._replace(kind="word", text=text, args=())
            factor = word if base is factor else factor._replace(args=(word, factor.args[1]))
        factors.append(factor)
    return factors


def _is_unit(text: str) -> bool:
    return powers_of(text) is not None


def _base(factor: Syntax) -> Syntax:
    return factor.args[0] if factor.kind == "power" and factor.text != r"\circ" else factor


def _is_day(before: Syntax | None, base: Syntax) -> bool:
    return bool(base.key == "d" and before and before.kind in _NUMBERS and base.end - base.start >= _UPRIGHT)


def _is_scale(reader: Reader, letter: Syntax) -> bool:
    if letter.kind == "word":
        return bool(re.match(r"[CFK](?![a-zA-Z])", letter.text))
    if letter.key in ("C", "F") and reader.name(letter):
        hint = rf"Write `\mathrm{{{letter.text}}}` for the scale, or `\cdot` for a product."
        raise fault("ambiguous", letter, "This is a declared letter, or a scale of temperature.", hint)
    return letter.key in ("C", "F")


def _is_prefix(reader: Reader, before: list[Syntax], base: Syntax) -> bool:
    prefix = before[-1]
    if (base.kind != "word" and base.key != r"\Omega") or (base.kind == "word" and reader.name(base)):
        return False
    if prefix.key == r"\mu":
        after_number = len(before) > 1 and before[-2].kind in _NUMBERS
        if reader.name(prefix) and after_number and base.start - prefix.end > 1:
            hint = r"Write `\mathrm{\mu m}` for the prefix, or `\mu \cdot 1\,\mathrm{m}` for the letter."
            raise fault("ambiguous", prefix, r"This `\mu` is a declared letter, or the prefix micro.", hint)
        return after_number or not reader.name(prefix)
    return base.key == r"\Omega" and prefix.kind == "word" and prefix.text in ("m", "k", "M", "G")


def _text(reader: Reader, syntax: Syntax) -> str | None:
    """What the reader sees, if this is made of units alone. An exponent then belongs to the last unit before it."""
    if syntax.kind in ("word", "power") and reader.name(syntax):
        return None
    if syntax.kind == "word":
        return syntax.text if _is_unit(syntax.text) else None
    if syntax.kind == "power" and _EXPONENT.fullmatch(syntax.text):
        base = _text(reader, syntax.args[0])
        return base and f"{base}^{{{syntax.text}}}"
    if syntax.kind == "group" and syntax.text == "()":
        inside = _text(reader, syntax.args[0])
        return inside and f"({inside})"
    if syntax.kind == "product":
        factors = with_units(reader, list(syntax.args))
        return _text(reader, factors[0]) if len(factors) == 1 else None
    if syntax.kind in ("slash", "times"):
        left, right = (_text(reader, side) for side in syntax.args)
        return left and right and left + ("/" if syntax.kind == "slash" else " ") + right
    return r"\Omega" if syntax.key == r"\Omega" and not reader.name(syntax) else None


def _continued(reader: Reader, syntax: Syntax, text: str) -> Syntax | None:
    """The term with more text on the unit that it ends in, if it ends in one."""
    syntax = _joined_units(reader, syntax)
    if syntax.kind == "product":
        syntax = syntax._replace(args=tuple(with_units(reader, list(syntax.args))))
    elif own := _text(reader, syntax):
        return joined("word", syntax, text=own + text) if _is_unit(own + text) else None
    if syntax.kind not in ("product", "slash", "times", "neg"):
        return None
    last = _continued(reader, syntax.args[-1], text)
    return last and syntax._replace(args=(*syntax.args[:-1], last))


def _joined_units(reader: Reader, syntax: Syntax) -> Syntax:
    r"""In `6\,\mathrm{m} / 2\,\mathrm{m}/\mathrm{s}`, the last slash is part of a unit."""
    if syntax.kind == "power" and syntax.args[0].kind == "word" and (text := _text(reader, syntax)):
        return joined("word", syntax, text=text)
    if syntax.kind in ("slash", "times") and (text := _text(reader, syntax.args[1])):
        longer = _continued(reader, syntax.args[0], ("/" if syntax.kind == "slash" else " ") + text)
        return longer._replace(end=syntax.end) if longer else syntax
    return syntax


def joining_units(rule: Rule) -> Rule:
    """The rule for a word, a power, a slash or a dot, unless that is a unit or part of one."""

    def read(reader: Reader, syntax: Syntax) -> Node:
        if syntax.kind == "word" and _text(reader, syntax):
            return as_node(powers_of(syntax.text))
        whole = _joined_units(reader, syntax)
        return rule(reader, syntax) if whole is syntax else reader.read(whole)

    return read


def denominator(reader: Reader, top: Syntax, factors: list[Syntax]) -> tuple[Syntax, list[Syntax]]:
    """Of the factors after a slash, what divides `top` and what multiplies the quotient.

    10 m / 2 s is a speed, and 1/2 m a length.
    """
    first, *rest = factors
    if not rest:
        return first, rest
    if first.kind != "word" and all(_text(reader, factor) for factor in rest):
        above = with_data(reader.term(top), reader.scope)
        if has_units(above):
            return joined("product", *factors), []
        if not above.free:
            return first, rest
    hint = r"Write `\frac{a}{bc}` or `\frac{a}{b} c`."
    raise fault("ambiguous", joined("", *factors), "Readers would disagree on where this denominator ends.", hint)


def check_dimensions(proposition: Node, scope: Scope) -> None:
    """Raise unless its letters can have units that fit it, and the givens and laws that bear on it.

    The scope's data are already written in.
    """
    laws = [replace(law, law=with_data(law.law, scope)) for law in scope.laws] if proposition.free else []
    conditions = [with_data(given.condition, scope) for given in scope.givens] if proposition.free else []
    if not any(map(has_units, [proposition, *conditions, *(law.law for law in laws)])):
        return
    letters = _connected(proposition, [*conditions, *(Node("follows", (law.variable, law.law)) for law in laws)])
    conditions = [condition for condition in conditions if condition.free & letters]
    laws = [law for law in laws if law.variable.symbol in letters]
    dimensions = Dimensions()
    for law in laws:
        dimensions.law(law)
    for part in (*conditions, proposition):
        dimensions.of(part, {})
        magnitudes(part)
    if proposition.free:
        _refuse_two_scales([proposition, *conditions, *(law.law for law in laws)])


def _connected(proposition: Node, assumed: list[Node]) -> frozenset[Symbol]:
    """Its letters, and those that a chain of assumptions ties to them. A count has no unit to pass on."""
    letters = frozenset[Symbol]()
    reached = frozenset(symbol for symbol in proposition.free if not symbol.is_whole)
    while reached != letters:
        letters = reached
        reached = letters.union(*(part.free for part in assumed if part.free & letters))
        reached = frozenset(symbol for symbol in reached if not symbol.is_whole)
    return letters | (proposition.free & {part.args[0].symbol for part in assumed if part.op == "follows"})


def _refuse_two_scales(parts: list[Node]) -> None:
    """A letter has one value, so it cannot be read on one scale here and on another there."""
    scales = set[str]().union(*map(scales_in, parts))
    readings = (node for part in parts for node in part.walk() if node.op == "mul" and node.args[-1].op == "unit")
    if len(scales) > 1 and any(map(scale_of, readings)):
        message = "A letter without data meets two scales of temperature."
        raise Unreadable("ambiguous", message, hint="Give every temperature in kelvins.")


def with_unit_from_prose(scope: Scope, statement: Syntax, after: str) -> Syntax:
    """The statement as the reader takes it: with the unit that follows it, and its last result perhaps rounded."""
    return with_rounded_conclusion(with_trailing_unit(scope, statement, after))
