"""How hard an evaluation tries, and how much work it may do."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from flint import ctx

from .errors import Exhausted

# Bits of ball arithmetic at each effort. At effort 0, integrals and optima are only estimated.
PRECISIONS = (128, 256, 4096)


@dataclass(slots=True)
class Meter:
    """The settings of the evaluation in progress and its count of work. It says nothing of any result."""

    effort: int = 0
    exact: Any = None  # an `ExactForms`, if irrational values are to be kept exact where they can be
    spent: int = 0  # in visits of a node, about a microsecond each
    limit: int = sys.maxsize  # set by `working`
    memory: dict[object, Any] = field(default_factory=dict)  # the last value of each costly part

    @property
    def left(self) -> int:
        """The work that may still be done. It is negative once the limit is passed."""
        return self.limit - self.spent

    def charge(self, work: int) -> None:
        """Count some work, and raise Exhausted if that passes the limit."""
        self.spent += work
        if self.spent > self.limit:
            raise Exhausted("it takes too much work to evaluate")


meter = Meter()


@contextmanager
def working(effort: int, allowance: int, exact: Any = None) -> Iterator[None]:
    """Evaluate with this effort and at most this much work, whatever was evaluated before."""
    saved = ctx.prec, meter.effort, meter.limit, meter.exact
    ctx.prec = PRECISIONS[effort]
    meter.effort = effort
    meter.limit = meter.spent + allowance
    meter.exact = exact
    meter.memory.clear()
    try:
        yield
    finally:
        meter.memory.clear()
        meter.spent = min(meter.spent, meter.limit + 1)  # work that was refused was never done
        ctx.prec, meter.effort, meter.limit, meter.exact = saved
