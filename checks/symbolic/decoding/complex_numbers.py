"""Rules for the imaginary unit, conjugates and the parts of a complex number."""

from functools import partial
from typing import Any

import sympy

from ...core.complex_terms import is_complex
from ...tree import Node, make
from .decoder import Decoder, Rule


def _of_number(op: str, decoder: Decoder, call: Any) -> Node:
    return make(op, decoder.scalar(call.args[0]))


def _adjoint(decoder: Decoder, adjoint: Any) -> Node:
    """SymPy writes the conjugate of a matrix as the adjoint of its transpose."""
    (inside,) = adjoint.args
    matrix = decoder.matrix(inside)
    if not is_complex(matrix):
        return make("transpose", matrix)
    return make("conj", *matrix.args) if isinstance(inside, sympy.Transpose) else make("adjoint", matrix)


RULES: dict[str, Rule] = {
    **{op: partial(_of_number, op) for op in ("re", "im", "arg")},
    "conjugate": partial(_of_number, "conj"),
    "Adjoint": _adjoint,
}
