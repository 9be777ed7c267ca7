"""A definition as a function of arrays."""

from collections.abc import Mapping

import numpy as np

from ..core.defined import Defined
from ..core.sorts import Sort
from ..tree import ONE, Node
from .arguments import Signature
from .arithmetic import temporaries
from .errors import Undefined
from .frames import Frame, Value, strictly
from .givens import Checks, with_supports
from .rewriting import canonical
from .table import RULES, require_rules


class ArrayFunction:
    """Raises Unsupported if the definition has an operation that is not evaluated on arrays."""

    def __init__(self, defined: Defined) -> None:
        require_rules(defined.term)
        self.defined = defined
        self._term = canonical(defined.term)
        self._temporaries = temporaries(self._term)
        used = defined.term.free.union(*(parameter.free for parameter in defined.parameters))
        letters = [letter for letter in defined.context.variables if letter.symbol in used]
        functions = [symbol for symbol in used if symbol.sort is Sort.FUNCTION]
        self.signature = Signature(letters, functions, kept={parameter.symbol for parameter in defined.parameters})
        self.checks = Checks(with_supports(defined.context), self.signature)
        with strictly():
            data = defined.defaults.items()
            self.defaults = {self.signature.names[symbol]: Frame(RULES, {}).value(value) for symbol, value in data}

    def __call__(self, arguments: Mapping[str, object]) -> Value:
        arguments = {**self.defaults, **arguments}
        self.signature.require_keywords(arguments, f"`{self.defined.name}`")
        with strictly():
            frame = self.signature.bind(arguments)
            try:
                self.checks.require(frame)
                return self.evaluate(frame)
            finally:
                frame.forget()

    def evaluate(self, frame: Frame) -> Value:
        """The value in a frame of the arguments, whatever the givens say of them."""
        frame.temporaries = self._temporaries
        return _returned(self._term, frame.value(self._term))


def _returned(term: Node, value: Value) -> Value:
    """A float, or an array of its own with a column made flat."""
    if not np.isfinite(value).all():
        raise Undefined(term, "it is too large for a float")
    if not term.shape:
        return float(value)
    _, columns = term.shape
    return np.array(value[:, 0] if columns == ONE else value)
