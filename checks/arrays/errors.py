"""What can go wrong when a formula is evaluated on arrays."""

from ..core.defined import ArgumentError
from ..core.latex import latex
from ..tree import Node

_LONGEST_QUOTE = 120  # characters


class Undefined(ArgumentError):
    """The formula has no value at these arguments, or none that floating point can find."""

    def __init__(self, part: Node, cause: str) -> None:
        super().__init__(part, cause)
        self.part, self.cause = part, cause

    def __str__(self) -> str:
        return f"{quoted(self.part)} cannot be computed for these values: {self.cause}."


class Unsupported(NotImplementedError):
    """The formula has an operation that is not evaluated numerically."""


def quoted(node: Node) -> str:
    text = latex(node)
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]} …`"
