"""The words that the audit looks for, in one file for each language. `en.toml` says what each entry is for.

A book does not name its language, and may mix several, so the words of all of them apply to every book.
"""

import re
import tomllib
from importlib.resources import files
from typing import Any

LANGUAGES: dict[str, dict[str, dict[str, Any]]] = {
    file.name: tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted(files(__name__).iterdir(), key=str)
    if file.name.endswith(".toml")
}


def _entries(section: str, name: str) -> list[Any]:
    found = [language[section][name] for language in LANGUAGES.values() if name in language.get(section, {})]
    if not found:
        raise LookupError(f"no language has {section}.{name}")
    return found


def words(name: str) -> frozenset[str]:
    """The words of a list, in every language.

    >>> {"of", "von"} <= words("share")
    True
    """
    return frozenset(word for entry in _entries("words", name) for word in entry.split())


def cue(name: str, followed_by: str = "") -> re.Pattern[str]:
    """A pattern for the phrases of a cue in every language, from the start of a word and in either case.

    >>> bool(cue("false").search("Das ist falsch.")), bool(cue("false").search("an attempt"))
    (True, False)
    """
    phrases = "|".join(phrase for entry in _entries("cues", name) for phrase in entry)
    return re.compile(rf"(?<![^\W\d_])(?:{phrases}){followed_by}", re.IGNORECASE)


def table(section: str) -> dict[str, Any]:
    """The spellings of a section in every language, each with its meaning."""
    return {key: value for language in LANGUAGES.values() for key, value in language.get(section, {}).items()}
