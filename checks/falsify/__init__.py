"""Attacks statements by evaluating them at concrete values. It shares no mathematics with the prover."""

from .budget import Undefined, Unknown
from .generate.draws import seeds as warm_up
from .numbers.matrices import Matrix
from .numbers.scalars import Infinite
from .search import Instance, falsify, instance
from .values import enclose, evaluate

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
