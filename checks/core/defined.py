"""What the reader makes of a name that a page defines, and the error for values that it is not defined at."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..tree import Node, Symbol
from .statement import Context


class ArgumentError(ValueError):
    """A value is not one that the notes allow. The message names it, and the given that it breaks."""

    __module__ = "stepcheck"  # where users import it from


@dataclass(frozen=True)
class Defined:
    """A term with the data written in and the units gone. Its parameters are among the context's variables."""

    name: str
    term: Node
    context: Context
    parameters: tuple[Node, ...] = ()
    defaults: Mapping[Symbol, Node] = field(default_factory=dict)  # the data for a parameter's letter, if it has any
