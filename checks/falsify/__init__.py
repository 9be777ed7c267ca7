"""Attacks statements by evaluating them at concrete values. It shares no mathematics with the prover."""

from .evaluation import enclose, evaluate
from .matrices import Matrix
from .scalars import Infinite
from .work import Undefined, Unknown

__all__ = ["Infinite", "Matrix", "Undefined", "Unknown", "enclose", "evaluate"]
