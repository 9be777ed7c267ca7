"""Attacks statements by evaluating them at concrete values. It shares no mathematics with the prover."""

from .evaluation import enclose, evaluate
from .matrices import Matrix
from .pool import seeds as warm_up
from .scalars import Infinite
from .search import Instance, falsify, instance
from .work import Undefined, Unknown

__all__ = [
    "Infinite",
    "Instance",
    "Matrix",
    "Undefined",
    "Unknown",
    "enclose",
    "evaluate",
    "falsify",
    "instance",
    "warm_up",
]
