"""The eigenvalues of a symmetric matrix, the largest first: their normal forms, sums and bounds."""
