"""Mathematical notes in which every step is proved and every number is computed."""

# pytest loads this package in every project that has it installed, so nothing is imported until it is used.
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import ArgumentError, Definition, Notes, Report, Step, UsageError, check, load, verify
    from .verification import Verification

__all__ = ["ArgumentError", "Definition", "Notes", "Report", "Step", "UsageError", "Verification"]
__all__ += ["check", "load", "verify"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'stepcheck' has no attribute {name!r}")
    from . import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
