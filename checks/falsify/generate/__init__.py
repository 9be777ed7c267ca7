"""Proposes cases that meet the givens, and simplifies those that break a claim."""
