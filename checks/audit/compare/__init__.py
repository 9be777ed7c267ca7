"""Computes the two sides of a link, and says whether they agree up to rounding and units."""
