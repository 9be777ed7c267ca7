"""Shared helpers for tests that state claims in LaTeX."""

import tomllib
from pathlib import Path

from stepcheck.checks.read import read_statements

CORPUS = Path(__file__).parent / "corpus"


def statements(given, claim):
    """One statement for each link of the claim."""
    return read_statements(claim, given)


def corpus(name="claims"):
    return tomllib.loads((CORPUS / f"{name}.toml").read_text(encoding="utf-8"))["claim"]
