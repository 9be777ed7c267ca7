"""From LaTeX to syntax: a formula as it is written, before any letter has a meaning.

`lexer.py` makes tokens, `parser.py` parses them, and `nodes.py` defines what comes out.
"""
