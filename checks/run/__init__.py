"""From paths to a report: finding pages, the cache, and the workers that run the engines."""

from .session import Session

__all__ = ["Session"]
