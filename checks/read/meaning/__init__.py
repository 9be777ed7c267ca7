"""From syntax to a statement tree, in a scope that says what each letter is.

`reader.py` applies the rules of `terms/` and `propositions/`, which `rules.py` gathers in one table.
"""
