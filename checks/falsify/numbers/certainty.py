"""Whether a value is certified. A bare value is; any other is wrapped, with the reason, in `Uncertified`.

The wrapper has no arithmetic, order or truth. To compute with it one must `take` it into a `Provenance`, which then
marks the result. The compiler does that at every node, so the doubt passes through signs, pivots and choices of case
as it does through sums.
"""

from dataclasses import dataclass
from enum import Flag, auto
from typing import Any

from ..errors import Unknown
from .reals import Value


class Doubt(Flag):
    """The reasons why a value may be wrong."""

    NONE = 0
    ESTIMATED = auto()  # its error is only guessed, so it can show nothing
    IF_DEFINED = auto()  # it is right provided that the expression has a value at all
    IF_FINITE = auto()  # it is right provided that a limit is finite


@dataclass(frozen=True, slots=True, eq=False)
class Uncertified:
    """A value, or a truth, that is not known to be right."""

    value: Value
    doubt: Doubt

    def __bool__(self) -> bool:
        raise TypeError("an uncertified value has no truth")


Result = Any  # a value that may be Uncertified


def marked(value: Value, doubt: Doubt) -> Result:
    """A bare value with this doubt, if any."""
    return value if doubt is Doubt.NONE else Uncertified(value, doubt)


def estimated(value: Value) -> Uncertified:
    return Uncertified(value, Doubt.ESTIMATED)


def unwrapped(result: Result) -> tuple[Value, Doubt]:
    """The bare value and the doubt about it."""
    return (result.value, result.doubt) if type(result) is Uncertified else (result, Doubt.NONE)


class Provenance:
    """The doubts of all the values that one computation has taken.

    >>> provenance = Provenance()
    >>> provenance.mark(provenance.take(estimated(1)) + 1)
    Uncertified(value=2, doubt=<Doubt.ESTIMATED: 1>)
    """

    __slots__ = ("doubt", "is_open")

    def __init__(self, is_open: bool = True) -> None:
        self.doubt = Doubt.NONE
        self.is_open = is_open  # once its result is out, a further doubt could not reach it, and is refused

    @property
    def has_estimate(self) -> bool:
        return Doubt.ESTIMATED in self.doubt

    def note(self, doubt: Doubt) -> None:
        """Record that the computation rests on something with this doubt."""
        if not self.is_open:
            raise Unknown("its value could be estimated, but not certified")
        self.doubt |= doubt

    def take(self, result: Result) -> Value:
        """The bare value, to compute with. Its doubt is recorded."""
        if type(result) is not Uncertified:
            return result
        self.note(result.doubt)
        return result.value

    def mark(self, result: Result) -> Result:
        """The result of the computation, with every doubt that was recorded."""
        value = self.take(result)
        self.is_open = False
        return marked(value, self.doubt)


CERTIFIED_ONLY = Provenance(is_open=False)  # for a computation that has no way to mark its result
