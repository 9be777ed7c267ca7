"""Expectations, covariances, probabilities and laws."""

from . import bounds, chances, conditioning, distributions, means

__all__ = ["bounds", "chances", "conditioning", "distributions", "means"]
