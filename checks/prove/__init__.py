"""The prover: normal forms and decision procedures. It never samples, and shows a claim defined as well as true."""

from . import arithmetic, calculus, equality, gamma, integers, logic, matrices, moments, optima, order, powers, sums, trigonometry  # noqa: F401  (their rules)  # noqa: F401
from .attempt import prove

__all__ = ["prove"]
