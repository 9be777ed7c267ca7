"""Statements about complex numbers, reduced to statements about real ones before any other method sees them."""
