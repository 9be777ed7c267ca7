"""From Markdown and LaTeX to statements."""

from .formulas.statements import read_statements
from .pages.course import read_pages
from .syntax.nodes import Unreadable

__all__ = ["Unreadable", "read_pages", "read_statements"]
