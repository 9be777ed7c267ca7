"""The prover: normal forms and decision procedures. It never samples, and shows a claim defined as well as true."""

from . import arithmetic, equality, gamma, integers, logic, matrices, moments, order, powers, sums, trigonometry  # noqa: F401  (their rules)  # noqa: F401
from .attempt import prove

__all__ = ["prove"]
