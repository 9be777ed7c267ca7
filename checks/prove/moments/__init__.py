"""Expectations, covariances, probabilities and laws."""

from . import bounds, chances, distributions, means

__all__ = ["bounds", "chances", "distributions", "means"]
