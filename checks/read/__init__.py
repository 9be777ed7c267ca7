"""From Markdown and LaTeX to statements."""

from .pages import read_pages
from .statements import read_statements
from .syntax import Unreadable

__all__ = ["Unreadable", "read_pages", "read_statements"]
