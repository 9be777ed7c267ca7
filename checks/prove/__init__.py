"""The prover: normal forms and decision procedures. It never samples, and shows a claim defined as well as true."""

from ..core.statement import Proof
from ..symbolic import Encoded, decode
from .exact_value import NoValue, value
from .kernel.attempt import prove

__all__ = ["NoValue", "prove", "prove_encoded", "value"]


def prove_encoded(encoded: Encoded, effort: float = 1.0) -> Proof | None:
    """A proof of a SymPy object from its givens. It is lowered to a tree, which `prove` brings to normal forms."""
    return prove(*decode(encoded), effort=effort)
