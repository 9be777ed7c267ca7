"""The spellings that have a second plausible reading.

The parser takes the usual reading and notes the doubt. Asked to, it takes the other one, so that both can be checked.
"""

from enum import IntEnum
from typing import NamedTuple


class Usage(IntEnum):
    """How far custom settles which reading is meant."""

    SETTLED = 0  # the other reading only keeps a claim that it makes true from being called false
    USUAL = 1  # so too, but a given, a definition or a value, which have no verdict, must mean the same both ways
    OPEN = 2  # a claim must hold both ways


class Doubt(NamedTuple):
    """A place where a formula has two readings, and what to tell the author if that matters."""

    usage: Usage
    message: str
    hint: str


ADD_BRACKETS = "Add brackets that settle it."
_BRACKETS = "Put the operand in brackets, and any other factor in front of the operator."

BRACES = Doubt(
    Usage.USUAL,
    "Braces and colours are not brackets: the page shows this formula without them, and then it says something else.",
    "Write `(…)` round what belongs together.",
)
AFTER_BRACKET = Doubt(
    Usage.USUAL,
    "A bracket straight after an operator is its whole operand, but more may be meant here.",
    "Put the whole operand in one pair of brackets.",
)
FACTORS = Doubt(Usage.OPEN, "Readers would disagree on which of these factors the operator takes.", _BRACKETS)
ALL_FACTORS = Doubt(Usage.SETTLED, "The operator takes all the factors after it, but fewer may be meant.", _BRACKETS)
NEXT_OPERATOR = Doubt(Usage.SETTLED, "The operator ends where the next one starts, but more may be meant.", _BRACKETS)
TERMS = Doubt(
    Usage.OPEN,
    "Readers would disagree on whether the operator reaches past the `+` or `-`, where its letter is used again.",
    "Put the operand in brackets, or use another letter outside it.",
)
ONE_TERM = Doubt(
    Usage.SETTLED, "The operator ends at the next `+` or `-`, but more may be meant.", "Put the operand in brackets."
)
ARGUMENT = Doubt(Usage.OPEN, "Readers would disagree on where this function's argument ends.", "Put it in brackets.")
WHOLE_ARGUMENT = Doubt(
    Usage.SETTLED, "The function takes all the letters after it, but fewer may be meant.", "Put them in brackets."
)
RAISED_ARGUMENT = Doubt(
    Usage.SETTLED,
    "The power is read as that of the function's value, but that of its argument may be meant.",
    ADD_BRACKETS,
)
LAPLACIAN = Doubt(
    Usage.USUAL,
    r"`\nabla^2` of a number is read as its Hessian, but its Laplacian may be meant.",
    r"Write `\Delta` for the Laplacian, or the matrix of second derivatives for the Hessian.",
)
COMMON_LOG = Doubt(Usage.SETTLED, r"`\log` is the natural logarithm, but this holds in base 10.", r"Write `\log_{10}`.")
BINARY_LOG = Doubt(Usage.SETTLED, r"`\log` is the natural logarithm, but this holds in base 2.", r"Write `\log_2`.")
INCREMENTS = {
    letter: Doubt(
        Usage.SETTLED,
        f"`{letter}` before a letter is read as one name, a change in that letter, but a product may be meant.",
        r"Write `\cdot` for a product.",
    )
    for letter in (r"\Delta", r"\delta")
}
TRAILING = Doubt(
    Usage.SETTLED,
    "What ends this formula is read as a claim of its own, but it may be a condition.",
    r"Write `\text{ for }` before a condition.",
)
EVERY_ROW = Doubt(
    Usage.SETTLED,
    "The condition is read as that of its own row, but this row needs it too.",
    "Put it in a `given` before the formula.",
)
AFRESH = Doubt(
    Usage.SETTLED,
    "The condition takes its letter afresh, without the data and givens that it had, and this holds only with them.",
    "Repeat what is needed in the condition, or leave the condition out.",
)
ONE_POINT = Doubt(
    Usage.SETTLED,
    "A given such as `f(a) = 2a`, for a declared `a`, is about that one point, but this needs it at others.",
    "Write it with `:=` to fix the whole function.",
)
DEGREES = Doubt(
    Usage.OPEN,
    "An angle without a unit is in radians, but this one is large enough to be taken for degrees.",
    r"Write `^\circ` or `\,\mathrm{rad}` after it.",
)
_TOLERANCE = r"Say how close the sides are, as in `\text{ to within } 5\%`."
LOOSER = Doubt(Usage.SETTLED, r"Over a range, `\approx` means within 1%, and this is further off.", _TOLERANCE)
AS_EXPANSION = Doubt(
    Usage.OPEN,
    "This is either a Taylor expansion or an approximation within 1% over the range, but it is not both.",
    _TOLERANCE.removesuffix(".") + r", or to which order, as in `\text{ to first order}`.",
)
UNDERBRACE = Doubt(
    Usage.OPEN, "Readers would disagree on whether a brace with a label also groups.", "Put brackets round its terms."
)
