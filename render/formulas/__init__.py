"""A formula from LaTeX to MathML: its rows and cells, and where its lines may break."""
