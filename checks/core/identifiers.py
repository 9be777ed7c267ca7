"""The Python names of letters, which the evidence's code, the cases and the NumPy functions all use."""

import keyword
import re
from collections.abc import Iterable

from ..tree import Symbol

_FONTS = re.compile(r"\\(?:math[a-z]+|boldsymbol|bm|text[a-z]*|operatorname)(?![A-Za-z])")
_ACCENT = re.compile(r"\\(?:wide)?(hat|bar|tilde|vec|dot|ddot|check|overline)(?![A-Za-z])\s*(\{[^{}]*\}|\\?[A-Za-z]+)")


def identifier(latex: str) -> str:
    r"""A letter's name as a programmer would type it.

    >>> [identifier(name) for name in (r"\sigma", r"\hat{\mu}", "x_{1}", r"\mathbf{v}", r"\lambda", "x'")]
    ['sigma', 'mu_hat', 'x_1', 'v', 'lambda_', 'x_prime']
    """
    spelled = _ACCENT.sub(r"\2 \1 ", _FONTS.sub("", latex)).replace("'", " prime ").replace("*", " star ")
    name = "_".join(re.findall("[A-Za-z0-9]+", spelled)) or "letter"
    if name[0].isdigit():
        return f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


def identifiers(symbols: Iterable[Symbol]) -> dict[Symbol, str]:
    """A different name for each letter. Of two that are spelled alike, the later one keeps the plain name.

    >>> list(identifiers([Symbol("x"), Symbol("x", serial=1)]).values())
    ['x', 'x_']
    """
    names: dict[Symbol, str] = {}
    taken: set[str] = set()
    for symbol in sorted(set(symbols), key=lambda symbol: (-symbol.serial, len(symbol.name), symbol)):
        name = identifier(symbol.name)
        while name in taken:
            name += "_"
        names[symbol] = name
        taken.add(name)
    return names
