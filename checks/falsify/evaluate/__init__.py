"""Turns a tree into code that finds its value or its truth: arithmetic, logic, sets and quantifiers."""
