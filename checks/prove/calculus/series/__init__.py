"""Infinite series and products: their values, their convergence, and claims that compare them."""
