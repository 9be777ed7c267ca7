"""The numbers, sizes and degrees that Hypothesis chooses from.

Every table has its plainest entries first, because Hypothesis shrinks a choice towards the start of its table.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import truediv
from typing import Protocol, TypeVar

from flint import fmpq

from ...tree import Node
from ..numbers.reals import Value, is_integer, rational

T = TypeVar("T")

MOST_CONSTANTS = 12
MOST_CHOICES = 499  # for one case; a prime, so that a large matrix that repeats them has no equal rows
MANY = 4  # entries, from which it is faster to draw them together
FAR = 128  # the reach at which even a modest case needs greater sizes
PLAINEST = (fmpq(0), fmpq(1), fmpq(-1), fmpq(2), fmpq(1, 2))


def _plainest_first(numbers: Iterable[Value]) -> tuple[Value, ...]:
    """The numbers in the order of their heights.

    >>> _plainest_first([fmpq(-1), fmpq(7, 2), fmpq(3), fmpq(1)])
    (1, -1, 3, 7/2)
    """
    return tuple(sorted(numbers, key=lambda x: (abs(x.p) + x.q, x.q, x < 0)))


def _table(numbers: Iterable[Value]) -> tuple[Value, ...]:
    """The numbers, after the plainest of all, so that a small choice means the same in every style."""
    return PLAINEST + _plainest_first(x for x in numbers if x not in PLAINEST)


_TINY = tuple(map(fmpq, (0, 1, -1, 2, 1)))
_DIGITS = _plainest_first(map(fmpq, range(-6, 7)))
_FRACTIONS = _table(fmpq(p, q) for q in (1, 2, 3, 4, 5, 10) for p in range(-3 * q - 3, 3 * q + 4))
_SPECIAL = (*PLAINEST, fmpq(-2), fmpq(-1, 2), fmpq(0))
_SPREAD = _table(fmpq(m) * fmpq(10) ** e for m in (1, -1, 3, -3, 7, -7) for e in (-3, -2, -1, 0, 1, 1, 2))
_EXTREME = _table(fmpq(m) * fmpq(10) ** e for m in (1, -1, 2, -5) for e in (-12, -6, -4, 3, 4, 6, 12))
_WHOLES = _plainest_first(fmpq(n * sign) for n in range(9) for sign in (1, 1, -1))
_QUARTERS = tuple(fmpq(p, 4) for p in (2, 2, 1, 3))
_SHARES = _plainest_first(fmpq(p, q) for q in (3, 4, 5, 7, 10, 16, 25, 100) for p in range(1, q, 1 + q // 12))
_EDGES = (fmpq(1, 2), *(share for e in (2, 3, 6) for share in (fmpq(1, 10**e), 1 - fmpq(1, 10**e))))
_SIZES = (1, 2, 2, 2, 3, 3, 3, 4)


@dataclass(frozen=True)
class Style:
    """The tables that one case is drawn from. Its name stands for them all."""

    name: str
    reals: Sequence[Value] = field(default=_FRACTIONS, compare=False, repr=False)
    wholes: Sequence[Value] = field(default=_WHOLES, compare=False, repr=False)
    digits: Sequence[Value] = field(default=_DIGITS, compare=False, repr=False)
    shares: Sequence[Value] = field(default=_SHARES, compare=False, repr=False)
    sizes: Sequence[int] = field(default=_SIZES, compare=False, repr=False)
    degrees: Sequence[int] = field(default=(1, 2, 3, 3, 3, 4), compare=False, repr=False)
    divisors: Sequence[int] = field(default=(), compare=False, repr=False)  # of a real, to have many more of them
    is_tiny: bool = False  # it has so few values that cases often repeat


Styles = tuple[Style, ...]


def _of_magnitudes(name: str, reals: Sequence[Value], shares: Sequence[Value] = _EDGES) -> Style:
    """A style whose whole numbers are as large as its real ones."""
    return Style(name, reals, wholes=[fmpq(x.floor()) for x in reals], shares=shares)


def _tiny(*sizes: int) -> Style:
    return Style(f"tiny, of sizes {sizes}", _TINY, _TINY, _TINY, _QUARTERS, sizes, degrees=(1, 2, 2), is_tiny=True)


TINIEST, TINIER, TINY = _tiny(1), _tiny(1, 2, 2, 2), _tiny(1, 2, 2, 3, 3)
PLANAR = _tiny(2)
SPARSE = replace(_tiny(2, 2, 2, 3), name="sparse", reals=tuple(map(fmpq, (0, 1, -1, 0, 0, 0, 0, 1))))
SMALL = Style("small", _DIGITS)
SPECIAL = Style("special", _SPECIAL)
FRACTIONS = Style("fractions")
SPREAD = _of_magnitudes("spread", _SPREAD)
EXTREME = _of_magnitudes("extreme", _EXTREME)
LARGE = Style("large", sizes=(3, 5, 6, 7, 9, 12))
MODERATE = (SMALL, SMALL, SPECIAL, FRACTIONS, FRACTIONS, FRACTIONS)
ORDINARY = (*MODERATE, SPREAD)
# For a claim that is costly to evaluate. A linear function makes a least-squares problem exactly solvable.
CHEAP = tuple(replace(style, name=f"cheap {style.name}", degrees=(1,) * 11 + (2, 2, 2, 2, 3)) for style in MODERATE)


def around_constants(nodes: Iterable[Node]) -> Style:
    """The style of the largest numbers in some formulas, their neighbours and their negatives."""
    found = {part.value for node in nodes for part in node.walk() if part.op == "num"}
    largest = sorted(found, key=lambda c: (-abs(c), c))[:MOST_CONSTANTS]
    near = [rational(c) + step for c in largest for step in (0, 0, 1, -1, fmpq(1, 100), fmpq(-1, 100))]
    sizes = sorted(int(c.p) for c in near if is_integer(c) and 4 < c <= 64)
    style = _of_magnitudes(f"around {', '.join(map(str, largest))}", _table([*near, *(-c for c in near)]), _SHARES)
    return replace(style, sizes=sorted(_SIZES * (1 + len(sizes) // 3) + tuple(sizes)))


_FINE = _table(fmpq(p, 10) for p in range(-120, 121))
_DIVISORS = (1, 2, 3, 4, 5, 7, 8, 10, 11, 13, 20, 25, 50)
_FINE_SHARES = _plainest_first(fmpq(p, 250) for p in range(1, 250))


def wide(reach: int, cheap: bool) -> Style:
    """A style with more values of every kind, for when cases repeat. The greater the reach, the more."""
    if not cheap:
        sizes: Sequence[int] = range(1, 5 + reach)
    elif reach < FAR:
        sizes = _SIZES
    else:
        sizes = range(1, 5 + 2 * (reach // FAR) ** 2)
    wholes = [fmpq(n * sign) for n in range(9 + reach) for sign in (1, 1, -1)]
    usual = CHEAP[0] if cheap else SMALL
    name = f"{usual.name}, widened by {reach}"
    return Style(name, _FINE, wholes, _DIGITS, _FINE_SHARES, sizes, usual.degrees, _DIVISORS)


class Source(Protocol):
    """Where Hypothesis makes and records its choices."""

    def draw_integer(self, min_value: int, max_value: int) -> int: ...

    def draw_bytes(self, min_size: int, max_size: int) -> bytes: ...


class Draw:
    """The choices of one case. Hypothesis makes each of them, and the first is the style."""

    def __init__(self, source: Source, styles: Styles) -> None:
        self._source = source
        self._made: list[int] = []
        self.style = self.pick(styles)

    def below(self, count: int) -> int:
        """One of 0, ..., count - 1. Hypothesis bounds the size of a case, so a vast one repeats its choices."""
        if count <= 1:
            return 0
        is_vast = len(self._made) >= MOST_CHOICES
        choice = self._made[-MOST_CHOICES] if is_vast else self._source.draw_integer(0, count - 1)
        self._made.append(choice)
        return choice % count

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        """Several picks. Many are drawn as a byte each, which is five times as fast but shrinks more slowly."""
        if count < MANY or self.style.is_tiny or not 1 < len(options) <= 256 or len(self._made) + count > MOST_CHOICES:
            return [self.pick(options) for _ in range(count)]
        choices = self._source.draw_bytes(count, count)
        self._made += choices
        return [options[choice % len(options)] for choice in choices]

    def reals(self, count: int) -> list[Value]:
        numbers = self.picks(self.style.reals, count)
        return list(map(truediv, numbers, self.picks(self.style.divisors, count))) if self.style.divisors else numbers

    def digits(self, count: int) -> list[Value]:
        return self.picks(self.style.digits, count)

    def real(self) -> Value:
        x = self.pick(self.style.reals)
        return x / self.pick(self.style.divisors) if self.style.divisors else x

    def whole(self) -> Value:
        return self.pick(self.style.wholes)

    def digit(self) -> Value:
        return self.pick(self.style.digits)

    def share(self) -> Value:
        """A number strictly between 0 and 1."""
        return self.pick(self.style.shares)

    def size(self) -> int:
        return self.pick(self.style.sizes)

    def degree(self) -> int:
        """Of an arbitrary function."""
        return self.pick(self.style.degrees)
