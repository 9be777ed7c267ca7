"""How an evaluation can fail, what it may cost, and how far its result can be trusted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from flint import ctx


class Undefined(Exception):
    """The expression certainly has no value here. The message names what is undefined."""


class Unknown(Exception):
    """The value could not be found, which says nothing about the claim. The message says why."""


class Exhausted(Unknown):
    """The work allowed for this evaluation is spent, so no other method should be tried."""


# Bits of ball arithmetic at each effort. At effort 0, integrals and optima are only estimated.
PRECISIONS = (128, 256, 4096)


@dataclass(slots=True)
class Meter:
    effort: int = 0
    spent: int = 0  # in visits of a node, about a microsecond each
    limit: int = 0
    estimated: bool = False  # a value is a numerical estimate, which can certify nothing
    presumed: bool = False  # a value is right provided that it exists, which was not shown
    grazing: bool = False  # the argument of a square root may touch zero, and is presumed not to cross it
    exact: Callable[..., Any] | None = None  # gives irrational values an exact form, in the last resort
    memory: dict[object, Any] = field(default_factory=dict)  # the last value of each costly part

    def charge(self, work: int) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise Exhausted("it takes too much work to evaluate")


meter = Meter()


@contextmanager
def working(effort: int, allowance: int, exact: Callable[..., Any] | None = None) -> Iterator[None]:
    """Evaluate with this effort and at most this much work, whatever was evaluated before."""
    saved = ctx.prec, meter.effort, meter.limit, meter.exact, meter.estimated, meter.presumed
    ctx.prec, meter.effort, meter.limit, meter.exact = PRECISIONS[effort], effort, meter.spent + allowance, exact
    meter.estimated = meter.presumed = False
    meter.memory.clear()
    try:
        yield
    finally:
        meter.memory.clear()
        ctx.prec, meter.effort, meter.limit, meter.exact, meter.estimated, meter.presumed = saved


@contextmanager
def grazing() -> Iterator[None]:
    """For an integrand only. If the presumption is wrong there, the integral is undefined, so the claim still fails."""
    before, meter.grazing = meter.grazing, True
    try:
        yield
    finally:
        meter.grazing = before


class attempt:
    """Like `suppress(Unknown)`, for a method that has an alternative, but running out of work is final."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        return kind is not None and issubclass(kind, Unknown) and kind is not Exhausted
