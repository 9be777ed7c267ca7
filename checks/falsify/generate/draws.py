"""The raw cases that Hypothesis draws, once a process, and the numbers that are read from one."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from random import Random

from flint import fmpq

from ...tree import Node
from ..numbers.reals import Value, is_integer, rational

POOL, BITS = 128, 24
MOST_CONSTANTS = 12
_TINY = [fmpq(n) for n in (0, 1, 1, -1, 2)]
_SMALL = [fmpq(n) for n in range(-6, 7)]
_FRACTIONS = [fmpq(p, q) for q in (1, 2, 3, 4, 5, 10) for p in range(-3 * q - 3, 3 * q + 4) if p]
_SPECIAL = [fmpq(n) for n in (0, 0, 1, -1, 2, -2)] + [fmpq(1, 2), fmpq(-1, 2)]
_SPREAD = [fmpq(m) * fmpq(10) ** e for m in (1, -1, 3, -3, 7, -7) for e in (-3, -2, -1, 0, 1, 1, 2)]
_EXTREME = [fmpq(m) * fmpq(10) ** e for m in (1, -1, 2, -5) for e in (-12, -6, -4, 0, 3, 4, 6, 12)]
_SHARES = [fmpq(p, q) for q in (3, 4, 5, 7, 10, 16, 25, 100) for p in range(1, q, 1 + q // 12)]
_EDGES = [share for e in (2, 3, 6) for share in (fmpq(1, 10**e), 1 - fmpq(1, 10**e))]
_STYLES = ("small", "fractions", "special", "fractions", "spread", "small", "constants", "fractions")
_FIRST_SIZES = ((1,), (1, 2), (2,), (1, 2, 2), (2, 3), (1, 2, 3, 3))
_SIZES = (1, 2, 2, 2, 3, 3, 3, 4)
# Every so often a case goes further, in size or in magnitude.
_LARGER = {23: 5, 31: 6, 39: 7, 55: 9, 71: 12}
_EXTREME_EVERY, _SIZED_BY_CLAIM = 12, 32
FIRST = 12  # cases of the least sizes and the plainest numbers, so that a witness is usually small already


@cache
def seeds() -> tuple[int, ...]:
    """The seed of each raw case.

    Only booleans are drawn: into any other type Hypothesis mixes constants from whatever modules are imported,
    which would make verdicts depend on them, and it keeps those constants in a folder of the working directory.
    """
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, strategies

    drawn: list[int] = []

    @seed(0)
    @settings(
        settings.get_profile("default"),
        max_examples=POOL,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategies.tuples(*[strategies.booleans()] * BITS))
    def collect(bits: tuple[bool, ...]) -> None:
        drawn.append(sum(bit << place for place, bit in enumerate(bits)))

    collect()
    return tuple(drawn)


class Draw:
    """The choices of case `number`. `constants` come from the claim; `reach` widens every range, once cases repeat;
    `modest` keeps sizes and magnitudes down, for a claim that is costly to evaluate.
    """

    def __init__(self, number: int, constants: list[Value], reach: int = 0, modest: bool = False) -> None:
        self.number, self.constants, self.reach = number, constants, reach
        self.style = "tiny" if number < FIRST else _STYLES[number % len(_STYLES)]
        self.modest = modest
        self._is_sized_by_claim = number % _SIZED_BY_CLAIM == 14
        if modest and self.style in ("spread", "constants"):
            self.style = "fractions"
        if number > FIRST and number % _EXTREME_EVERY == 1 and not modest:
            self.style = "extreme"
        self._numbers = {
            "tiny": _TINY,
            "small": _SMALL,
            "special": _SPECIAL,
            "spread": _SPREAD,
            "extreme": _EXTREME,
            "constants": constants + _SPECIAL,
        }.get(self.style, _FRACTIONS)

    @cached_property
    def random(self) -> Callable[[], float]:
        lap, place = divmod(self.number, len(seeds()))
        return Random(seeds()[place] + (lap << BITS)).random

    @property
    def identity(self) -> tuple[object, ...]:
        """All that its choices depend on."""
        uses_constants = self.style == "constants" or self._is_sized_by_claim
        return self.number, self.reach, self.modest, str(self.constants) if uses_constants else ""

    def below(self, count: int) -> int:
        return int(self.random() * count)

    def pick(self, options: Sequence[Value]) -> Value:
        return options[int(self.random() * len(options))]

    def real(self) -> Value:
        if self.reach and self.random() < 0.7:
            return fmpq(self.below(2001) - 1000, self.pick((1000, 1000, 200, 100 if self.modest else 7)))
        return self._numbers[int(self.random() * len(self._numbers))]

    def digit(self) -> Value:
        return self.pick(_TINY if self.style == "tiny" else _SMALL)

    def share(self) -> Value:
        """A number strictly between 0 and 1."""
        if self.style == "tiny":
            return fmpq(self.pick((2, 2, 1, 3)), 4)
        if self.reach:
            return fmpq(1 + self.below(999), 1000)
        return self.pick(_EDGES if self.style in ("extreme", "spread") else _SHARES)

    def size(self) -> int:
        if self.number < FIRST:
            return int(self.pick(_FIRST_SIZES[self.number * len(_FIRST_SIZES) // FIRST]))
        if self.modest and self.reach < POOL:
            return int(self.pick(_SIZES))
        if self.modest:
            return 1 + self.below(4 + 2 * (self.reach // POOL) ** 2)
        if self.reach:
            return 1 + self.below(4 + self.reach)
        if self.number in _LARGER:
            return _LARGER[self.number] - self.below(2) * self.below(_LARGER[self.number])
        if self._is_sized_by_claim and (wholes := [int(c.p) for c in self.constants if is_integer(c) and 4 < c <= 64]):
            return int(self.pick(wholes))
        return int(self.pick(_SIZES))

    def degree(self) -> int:
        """Of an arbitrary function. A linear one is cheap, and makes a least-squares problem exactly solvable."""
        if self.modest and self.below(8):
            return int(self.pick((2, 1, 1, 1)))
        return int(self.pick((1, 2, 2) if self.style == "tiny" else (1, 2, 3, 3, 3, 4)))

    def whole(self) -> Value:
        if self.style in ("small", "fractions", "special") or self.reach:
            return fmpq(self.below(9 + self.reach) * self.pick((1, 1, -1)))
        return fmpq(self.real().floor())


def numbers_near(nodes: Iterable[Node]) -> list[Value]:
    """The largest numbers in some formulas, their neighbours and their negatives."""
    found = {part.value for node in nodes for part in node.walk() if part.op == "num"}
    largest = sorted(found, key=lambda c: (-abs(c), c))[:MOST_CONSTANTS]
    near = [rational(c) + step for c in largest for step in (0, 0, 1, -1, fmpq(1, 100), fmpq(-1, 100))]
    return near + [-c for c in near]
