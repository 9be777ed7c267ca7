"""The rules for terms: letters, arithmetic, functions, sums, calculus and units."""
