"""Shared helpers for tests that state claims in LaTeX."""

import tomllib
from pathlib import Path

from stepcheck.checks.read import read_statements

CORPUS = Path(__file__).parent / "corpus"
ROOT = Path(__file__).parents[1]
FOLDERS = {"src/stepcheck": "stepcheck", "checks": "stepcheck.checks", "render": "stepcheck.render"}
# Each source file by the name of its module.
FILES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]): path
    for folder, package in FOLDERS.items()
    for path in (ROOT / folder).rglob("*.py")
}


def statements(given, claim):
    """One statement for each link of the claim."""
    return read_statements(claim, given)


def corpus(name="claims"):
    return tomllib.loads((CORPUS / f"{name}.toml").read_text(encoding="utf-8"))["claim"]
