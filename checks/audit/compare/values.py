"""The value of an expression, and its range when its numbers were rounded. The falsifier does the sums."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from flint import arb

from ...falsify import Undefined, Unknown, enclose, evaluate
from ...tree import PI, Node, make, num, substitute
from ..infer.expressions import Expression, Skip, slot_symbol

Range = tuple[Fraction, Fraction]
NOISE = Fraction(1, 10**60)  # irrational values are held to 70 digits


def value(expression: Expression, values: Sequence[Fraction]) -> Fraction:
    """Its value with these in its slots: exact if that is rational, and otherwise good to 70 digits."""
    node = expression.tree
    if "pi" in expression.traits:
        slots = enumerate(expression.slots)
        node = substitute(node, {slot_symbol(index): PI for index, slot in slots if slot.role == "pi"})
    with _skipping():
        result = evaluate(node, values={slot_symbol(index): number for index, number in enumerate(values)})
    return simplified(_fraction(result))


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
    with _skipping():
        return _fraction(evaluate(node))


def spread(expression: Expression, values: Sequence[Fraction], allowances: Sequence[Fraction]) -> Range:
    """The least and greatest value as each slot varies by its allowance."""
    nodes = [make("about", num(x), num(by)) if by else num(x) for x, by in zip(values, allowances)]
    with _skipping():
        low, high = enclose(expression.filled(nodes))
    return _fraction(low), _fraction(high)


@contextmanager
def _skipping() -> Iterator[None]:
    """Turns the falsifier's failure to compute into a Skip."""
    try:
        yield
    except Undefined as error:
        raise Skip("undefined", f"It has no real value: {error}.") from None
    except Unknown as error:
        raise Skip("not-computed", f"It was not computed: {error}.") from None


def _fraction(number: Any) -> Fraction:
    """A rational of FLINT's, or the middle of a ball."""
    if isinstance(number, arb):
        if number.contains(0):
            return Fraction(0)
        mantissa, exponent = number.mid().man_exp()
        return Fraction(int(mantissa)) * Fraction(2) ** int(exponent)
    return Fraction(int(number.p), int(number.q))
