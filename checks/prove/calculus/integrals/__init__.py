"""Antiderivatives and definite integrals."""
