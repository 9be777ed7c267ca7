"""Telling whether a term that is shown is an instance of a general one, by their values at a few fixed points."""

from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b

from .....tree import Node, num
from ....numbers.estimates import Estimate, estimate, within

SAMPLES = range(4)  # whole letters take both parities, and real ones both signs
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow", "call", "about"})


def are_same(first: Node, second: Node) -> bool:
    """Whether they have the same value at every sample, and have one at some.

    >>> from stepcheck.checks.tree import ONE, Symbol, make, var
    >>> x = var(Symbol("x"))
    >>> are_same(make("pow", x, ONE), x), are_same(make("call", x, data="abs"), x)
    (True, False)
    """
    if first == second:
        return True
    is_defined = False
    for sample in SAMPLES:
        a, b = value_at(first, sample), value_at(second, sample)
        if a is None or b is None:
            if a is not b:
                return False
        elif not within(a, b):
            return False
        is_defined |= a is not None
    return is_defined


@lru_cache(maxsize=2**14)
def value_at(node: Node, sample: int) -> Estimate | None:
    """What cannot be calculated, such as an entry or an expectation, is an arbitrary function of its arguments."""
    if node.op in ("num", "const"):
        return estimate(node)
    if node.op == "var":
        code = _code(repr(node))
        if node.symbol.is_whole:
            least = 24 if node.symbol.name in "nN" else 8  # as in n choose k
            return Fraction(least + 2 * (_code((code, sample)) % 7) + sample % 2)
        size = Fraction(300 + _code((code, sample)) % 601, 1009)
        return (size, size + 1, -size, size if code % 2 else -size)[sample]
    values = [value_at(arg, sample) for arg in node.args]
    numbers = [value for value in values if value is not None]
    if len(numbers) < len(values):
        return None
    if node.op in _ARITHMETIC and not node.shape:
        value = estimate(Node(node.op, tuple(num(Fraction(number)) for number in numbers), node.data))
        is_rounded = any(isinstance(number, float) for number in numbers)
        return float(value) if is_rounded and value is not None else value
    return Fraction(_code((node.op, node.data, [f"{float(number):.9g}" for number in numbers])), 2**32)


def _code(content: object) -> int:
    return int.from_bytes(blake2b(repr(content).encode(), digest_size=4).digest())
