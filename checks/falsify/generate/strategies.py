"""Hypothesis strategies: for values that meet the givens, and for values near a given case."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from flint import arb, fmpq
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.strategies import SearchStrategy

from ...core.statement import Law
from ...tree import Node
from ..budget import working
from ..errors import Unknown
from ..evaluate.scope import LAWS, SKEW, Scope, key
from ..numbers.matrices import entries_of
from ..numbers.reals import Value, is_rational, midpoint, rational
from .draws import PLAINEST, Draw, Styles
from .plans import SKEWS, Plan
from .special_matrices import with_mirrored_entry

ROOT_DIGITS = 6  # of the rationals that may stand in for an irrational number


class Meeting(SearchStrategy[Scope | None]):
    """Values that certainly meet a plan's conditions, or None if the choices lead to none within the work allowed.

    A variable is drawn up to `draws` times. If `skewed`, a law that is known only by two moments is drawn too.
    """

    def __init__(
        self, plan: Plan, styles: Styles, laws: tuple[Law, ...], draws: int, allowance: int, skewed: bool
    ) -> None:
        super().__init__()
        self.plan, self.styles, self.laws = plan, styles, laws
        self.draws, self.allowance, self.skewed = draws, allowance, skewed

    def do_draw(self, data: ConjectureData) -> Scope | None:
        draw = Draw(data, self.styles)
        start = {LAWS: self.laws, SKEW: draw.pick(SKEWS) if self.skewed else SKEWS[0]}
        with suppress(Unknown), working(0, self.allowance):
            return self.plan.build(start, draw, self.draws)
        return None

    def __repr__(self) -> str:
        return f"meeting({self.plan}; {', '.join(style.name for style in self.styles)})"


meeting = lru_cache(maxsize=2048)(Meeting)  # claims with the same givens share a strategy, and so its cases


class _Number:
    """A number as two choices: how fine its fractional part is, and its whole part."""

    def __init__(self, x: Value) -> None:
        near = midpoint(x)
        self.whole = int(near.trunc())
        self.fraction = Fraction(int(near.p), int(near.q)) - self.whole
        finest = self.fraction.denominator if is_rational(x) else 10**ROOT_DIGITS + 1
        powers = (10**k for k in range(1, finest.bit_length()))
        self.denominators = [q for q in (0, 1, 2, 5, *powers) if q < finest and finest > 1]
        self.choices = len(self.denominators), self.whole

    def draw(self, data: ConjectureData) -> Value | None:
        """Another number, or None for this one."""
        fineness = data.draw_integer(0, len(self.denominators))
        whole = data.draw_integer(-abs(self.whole), abs(self.whole))
        if (fineness, whole) == self.choices:
            return None
        if fineness == len(self.denominators):
            return rational(whole + self.fraction)
        if not (denominator := self.denominators[fineness]):
            return fmpq(whole)
        least = Fraction(1 if self.fraction > 0 else -1, denominator)
        return rational(whole + (self.fraction.limit_denominator(denominator) or least))


class Near(SearchStrategy[Scope | None]):
    """A case with some of its numbers rounded or lessened. They need not meet the givens.

    It turns a case that was solved for, and not drawn, into `choices` that Hypothesis can shrink.
    """

    def __init__(self, variables: Sequence[Node], scope: Scope) -> None:
        super().__init__()
        self.scope = scope
        self.numbers = list(_numbers(variables, scope))
        self.choices = tuple(choice for _, _, number in self.numbers for choice in number.choices)

    def do_draw(self, data: ConjectureData) -> Scope:
        scope = self.scope.copy()
        for name, place, number in self.numbers:
            if (entry := number.draw(data)) is not None:
                scope[name] = with_mirrored_entry(scope[name], place, entry)
        return scope

    def __repr__(self) -> str:
        return "near(a case)"


def _numbers(variables: Sequence[Node], scope: Scope) -> Iterator[tuple[str, int, _Number]]:
    """Each entry that could be plainer, with its variable's key and its place."""
    for name in (key(variable.symbol) for variable in variables):
        for place, x in enumerate(entries_of(scope[name])):
            if type(x) is arb or (is_rational(x) and x not in PLAINEST):
                with suppress(Unknown):
                    yield name, place, _Number(x)
