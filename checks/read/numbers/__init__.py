"""Typed numbers: which of them are rounded, and what a chain of them claims."""
