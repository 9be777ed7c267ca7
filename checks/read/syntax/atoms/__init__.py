"""The grammar of single factors, by subject. `table.py` says which rule each first token starts."""
