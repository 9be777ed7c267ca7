"""Statements as SymPy objects."""
