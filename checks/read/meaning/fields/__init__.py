"""Vector calculus: cross products, and the gradient, divergence, curl and Laplacian, written out in components."""
