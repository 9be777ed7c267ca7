"""One whole formula: the givens and definitions that it adds, and the claims that it makes."""
