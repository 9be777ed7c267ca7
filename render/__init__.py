"""Turns a report into a site. It does no mathematics, so every number that it prints is a checked one."""

from .formulas.mathml import typeset, typeset_prose
from .problems import site_problems
from .site import render_site
from .write import SiteError, write_site

__all__ = ["SiteError", "render_site", "site_problems", "typeset", "typeset_prose", "write_site"]
