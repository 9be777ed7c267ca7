"""Checks the calculations in an existing book, unchanged.

book → tex, markup, macros    files to the text that they print, each character keeping its place
passages → tokens → nesting → layout, labels → chains    that text to chains of members
readings → values, measures → rounding → doubts → links    each link to a verdict
"""

from .baseline import write_baseline
from .options import NoInput, Options
from .run import audit

__all__ = ["NoInput", "Options", "audit", "write_baseline"]
