"""The value of one reading of a member, and its range when its numbers were rounded. The falsifier does the sums."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from flint import arb

from ...falsify import Undefined, Unknown, enclose, evaluate
from ...read.meaning.reader import Reader
from ...read.meaning.rules import RULES
from ...read.meaning.scope import Scope
from ...read.meaning.shapes import Shapes
from ...read.syntax.nodes import Unreadable
from ...read.syntax.parser import parse
from ...tree import PI, Node, Symbol, make, num, substitute, var
from ..infer.numerals import Numeral

Range = tuple[Fraction, Fraction]
NOISE = Fraction(1, 10**60)  # irrational values are held to 70 digits


class Skip(Exception):
    """Why a link is neither confirmed nor reported. `code` names the kind of reason."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code, self.reason = code, reason


class Slot(NamedTuple):
    number: Numeral | None
    role: str  # of a number: "operand", "count" (never rounded) or "pi". Without a number, the text of a label


class Reading(NamedTuple):
    """`shape` is LaTeX with a placeholder for each slot. A book has few shapes, so each is parsed only once."""

    shape: str
    slots: tuple[Slot, ...]
    lone: bool  # one number, with at most a sign, a percent sign and a label
    traits: frozenset[str]

    @property
    def numbers(self) -> list[Numeral]:
        return [slot.number for slot in self.slots if slot.number]

    @property
    def labels(self) -> list[str]:
        return [slot.role for slot in self.slots if not slot.number]

    @property
    def whole(self) -> bool:
        return all(slot.number.whole or slot.role == "count" for slot in self.slots if slot.number)


def placeholder(index: int) -> str:
    """A shape has no words, so a word can stand for a slot."""
    return rf"(\text{{{index}}})"


@lru_cache(maxsize=20_000)
def _template(shape: str) -> Node:
    scope = Scope()
    reader = Reader(scope, Shapes(scope.data), RULES | {"word": lambda _, word: var(_symbol(int(word.text)))})
    try:
        return reader.term(parse(shape))
    except Unreadable as error:
        raise Skip("too-large" if error.code == "too-large" else "syntax", "It is not an expression.") from None


@cache
def _symbol(index: int) -> Symbol:
    return Symbol("slot", index)


def filled(reading: Reading, nodes: Sequence[Node]) -> Node:
    return substitute(_template(reading.shape), {_symbol(index): node for index, node in enumerate(nodes)})


def value(reading: Reading, values: Sequence[Fraction]) -> Fraction:
    """With these values in its slots: exact if that is rational, and otherwise good to 70 digits."""
    scope = {_symbol(index): number for index, number in enumerate(values)}
    node = _template(reading.shape)
    if "pi" in reading.traits:
        node = substitute(node, {_symbol(index): PI for index, slot in enumerate(reading.slots) if slot.role == "pi"})
    return simplified(_guarded(lambda: [evaluate(node, values=scope)])[0])


def simplified(number: Fraction) -> Fraction:
    """The simple fraction that a value such as sin(π/6) is, where it differs from one by no more than noise."""
    if not is_irrational(number):
        return number
    near = number.limit_denominator(10**12)
    return near if abs(near - number) <= abs(number) * NOISE else number


def is_irrational(number: Fraction) -> bool:
    """Whether it has more digits than any fraction that a book would print."""
    return number.denominator > 10**30


def value_of(node: Node) -> Fraction:
    return _guarded(lambda: [evaluate(node)])[0]


def spread(reading: Reading, values: Sequence[Fraction], allowances: Sequence[Fraction]) -> Range:
    """The least and greatest value as each slot varies by its allowance."""
    nodes = [make("about", num(x), num(by)) if by else num(x) for x, by in zip(values, allowances)]
    low, high = _guarded(lambda: enclose(filled(reading, nodes)))
    return low, high


def _guarded(compute: Callable[[], Sequence[Any]]) -> list[Fraction]:
    try:
        return [_fraction(result) for result in compute()]
    except Undefined as error:
        raise Skip("undefined", f"It has no real value: {error}.") from None
    except Unknown as error:
        raise Skip("not-computed", f"It was not computed: {error}.") from None


def _fraction(number: Any) -> Fraction:
    if isinstance(number, arb):
        if number.contains(0):
            return Fraction(0)
        mantissa, exponent = number.mid().man_exp()
        return Fraction(int(mantissa)) * Fraction(2) ** int(exponent)
    return Fraction(int(number.p), int(number.q))
