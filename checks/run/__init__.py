"""From paths to a report: finding pages, the cache, and the workers that run the engines."""

from .cache import CACHE_FOLDER
from .files import SUFFIXES, gather, linked_files
from .session import SITE_LOCK, Session, with_documents

__all__ = ["CACHE_FOLDER", "SITE_LOCK", "SUFFIXES", "Session", "gather", "linked_files", "with_documents"]
