"""The prover: normal forms and decision procedures. It never samples, and shows a claim defined as well as true."""

from . import arithmetic, equality, gamma, integers, logic, order, powers, trigonometry  # noqa: F401  (their rules)
from .attempt import prove

__all__ = ["prove"]
