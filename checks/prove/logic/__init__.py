"""Connectives, quantifiers, sets, proof by cases, and the use of earlier results."""
