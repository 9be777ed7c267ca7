"""A report with its solutions cut out. The site is made from that alone, so no template can leak one."""

from .cutting import without_solutions

__all__ = ["without_solutions"]
