"""A link whose sides differ, with what is needed to ask whether it is really a slip."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from ..compare.rounding import Comparison
from ..compare.units import commensurable, is_firm
from ..compare.values import Reading
from ..infer.chains import Member
from ..infer.interpreter import Conventions
from .cues import Cues

CLOSE = Fraction(5, 4)  # a common change of unit alters a number by more than this factor


@dataclass(frozen=True)
class Mismatch:
    left: Member
    right: Member
    comparisons: list[Comparison]  # the likeliest first
    derived: bool  # the left side is itself the result of a calculation
    runs_on: bool  # the chain goes on after the right side
    cues: Cues
    conventions: Conventions

    @property
    def best(self) -> Comparison:
        return self.comparisons[0]

    @property
    def span(self) -> tuple[int, int]:
        return self.left.tokens[0].start, self.right.tokens[-1].end

    @property
    def sides(self) -> tuple[Reading, Reading]:
        return self.best.work, self.best.result

    @property
    def whole(self) -> bool:
        return all(side.whole for side in self.sides)

    @property
    def approximate(self) -> bool:
        return self.right.approximate

    def has(self, trait: str) -> bool:
        return any(trait in side.traits for side in self.sides)

    def within(self, factor: Fraction) -> bool:
        """Whether the sizes of the two sides differ by less than this factor."""
        computed, printed = abs(self.best.computed), abs(self.best.printed)
        return computed < printed * factor and printed < computed * factor

    def near(self, share: Fraction) -> bool:
        return self.best.computed * self.best.printed > 0 and self.within(1 + share)

    def scaled_by(self, factors: Iterable[Fraction]) -> bool:
        """Whether the result would be right if it were multiplied or divided by one of these."""
        best, result = self.best, self.best.result.numbers[0]
        if not best.printed or not best.computed:
            return False
        low, high = best.allowed()
        operands = min((high - low) / 2 / abs(best.computed), Fraction(1, 50)) + Fraction(1, 200)
        rounded = result.value and (best.result.lone or not self.whole)
        last_place = result.step * 10**result.zeros / result.value if rounded else 0
        slack = operands + min(last_place, Fraction(1, 4))
        ratio = best.computed / best.printed
        return any(abs(ratio * scale - 1) <= slack for factor in factors for scale in (factor, 1 / factor))


def labels_clash(comparison: Comparison) -> bool:
    """Whether the numbers can agree only if a unit or a percent sign is overlooked: 3 m × 4 m = 12 m, 1/4 = 0.25%."""
    work, result = comparison.work, comparison.result
    share = "quotient" in work.traits and len(work.numbers) == 2 and work.whole and 0 < comparison.computed < 1
    if share and "percent" in result.traits - work.traits and comparison.scale == 1:
        return True
    labelled = all(len(side.labels) == len(side.numbers) for side in (work, result))
    return labelled and all(map(is_firm, work.labels + result.labels)) and not commensurable(work, result)


def tens(first: int, last: int) -> list[Fraction]:
    return [Fraction(10) ** exponent for exponent in range(first, last + 1)]
