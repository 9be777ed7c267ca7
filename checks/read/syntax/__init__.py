"""From LaTeX to syntax: a formula as it is written, before any letter has a meaning."""
