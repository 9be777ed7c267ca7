"""Expectations, covariances, probabilities and laws."""
