"""What a book's maintainer can tell the audit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Options:
    exclude: tuple[str, ...] = ()  # globs, relative to `root`
    macros: Mapping[str, str] = field(default_factory=dict)  # name, with or without its backslash -> LaTeX with #1…
    decimal_mark: str = "auto"  # or "." or ","
    log_base: str = "any"  # or "e", "2" or "10": the base of a bare \log
    baseline: Path | None = None
    output: Path | None = None  # where the report goes: an earlier one there is no part of the book
    root: Path = Path()  # the folder of the settings
