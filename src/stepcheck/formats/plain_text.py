"""LaTeX as a line of plain text, for a terminal."""

import re
from collections import deque
from collections.abc import Callable
from functools import cache

_TOKEN = re.compile(r"\\(?:begin|end)\{[A-Za-z*]+\}|\\[A-Za-z]+\*?|\\.|\s+|.", re.DOTALL)
_MATHS = re.compile(r"`[^`]*`|\$([^$]+)\$")
_ATOM = re.compile(r"[\d.]+|[^\W\d][\u0300-\u036f]*(_\w+)?[²³⁴⁵⁶⁷⁸⁹]*|\([^()]*\)|.")
_RAISED = str.maketrans("0123456789-T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ")
_SETS = str.maketrans("RNZ", "ℝℕℤ")
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303"}
_ACCENTS |= {"dot": "\u0307", "ddot": "\u0308", "vec": "\u20d7"}
_SYMBOLS = {
    **dict.fromkeys(("left", "right", "big", "bigl", "bigr", "Big", "Bigl", "Bigr", "displaystyle", "!"), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("lvert", "rvert", "vert", "mid"), "|"),
    **dict.fromkeys(("lVert", "rVert", "Vert", "|"), "‖"),
} | {"\\": ";", "implies": "⇒", "iff": "⇔", "ne": "≠", "le": "≤", "ge": "≥", "succeq": "⪰", "top": "T", "cdot": "·"}
_SYMBOLS |= {"lor": "∨", "land": "∧", "neg": "¬"}
_OPERATORS = (r"\sum", r"\prod", r"\int")
_FONTS = ("text", "mathrm", "mathbf", "mathit", "mathcal", "mathsf", "boldsymbol", "operatorname", "operatorname*")


def _tight(text: str) -> str:
    """In brackets, unless it is one symbol or has them already."""
    return text if _ATOM.fullmatch(text) else f"({text})"


# Each command's number of arguments, and how it is written with them.
_COMMANDS: dict[str, tuple[int, Callable[..., str]]] = {
    **dict.fromkeys(("frac", "tfrac", "dfrac"), (2, lambda a, b: f"{_tight(a)}/{_tight(b)}")),
    **dict.fromkeys(_FONTS, (1, lambda a: a)),
    **{name: (1, ("{}" + mark).format) for name, mark in _ACCENTS.items()},
    "mathbb": (1, lambda a: a.translate(_SETS)),
    "binom": (2, lambda n, k: f"C({n}, {k})"),
    "sqrt": (1, lambda a: f"√{_tight(a)}"),
}


def sentence(text: str) -> str:
    """Prose with mathematics between dollar signs. What stands in backticks is to be typed, so it stays."""
    return _MATHS.sub(lambda match: plain(match[1]) if match[1] else match[0], text)


def plain(latex: str) -> str:
    r"""A formula in Unicode.

    >>> plain(r"\frac{\sigma_i^2}{N - 1}")
    'σ_i²/(N - 1)'
    """
    try:
        tokens, text = deque(_TOKEN.findall(latex)), ""
        while tokens:  # a stray brace ends a group, but not the formula
            text += _group(tokens)
    except RecursionError:
        return latex
    return " ".join(text.split())


def printable(text: str) -> str:
    """A page's control characters must not reach a terminal, where they are commands."""
    return "".join(map(_harmless, text))


def _harmless(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else "\ufffd"


def _group(tokens: deque[str]) -> str:
    """Consume the tokens up to and with the next unmatched closing brace."""
    text = ""
    while tokens and tokens[0] != "}":
        text += _item(tokens, text.rstrip()[-1:])
    if tokens:
        tokens.popleft()
    return text


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _item(tokens).strip() if tokens else ""


def _item(tokens: deque[str], before: str = "") -> str:
    """Consume one symbol, group, script or command. `before` is the last character written."""
    token = tokens.popleft()
    if token == "{":
        return _group(tokens)
    if token in "^_":
        return _script(token, _argument(tokens))
    if not token.startswith("\\"):
        return {"&": ",", "~": " "}.get(token, token)
    if token.startswith((r"\begin{", r"\end{")):
        return "[" if token.startswith(r"\begin") else "]"
    if token[1:] not in _COMMANDS or (token == r"\sqrt" and tokens and tokens[0] == "["):
        return _spaced(_symbol(token[1:]), before, after=tokens[0] if tokens else "")
    count, write = _COMMANDS[token[1:]]
    text = write(*(_argument(tokens) for _ in range(count)))
    after = next((token for token in tokens if not token.isspace()), "")
    # Beside a factor or under a power, a bare a/b would read as something else.
    crowded = before.isalnum() or after.isalnum() or after in ("^", "(", r"\left") or _is_factor(after)
    return f"({text})" if "frac" in token and crowded else text


def _spaced(symbol: str, before: str, after: str) -> str:
    """A word such as `sin` is kept apart from a letter before it and from a command after it."""
    if len(symbol) < 2 or not symbol.isalpha():
        return symbol
    left = " " if before.isalnum() else ""
    right = " " if after.startswith("\\") else ""
    return left + symbol + right


def _is_factor(token: str) -> bool:
    return token.startswith("\\") and (token[1:] in _COMMANDS or _symbol(token[1:]).isalpha() or token in _OPERATORS)


def _script(mark: str, text: str) -> str:
    """A superscript or subscript, in raised characters where Unicode has them."""
    if mark == "^" and re.fullmatch(r"-?\d+|T", text):
        return text.translate(_RAISED)
    return mark + (text if mark == "_" and text.isalnum() else _tight(text))


@cache
def _symbol(name: str) -> str:
    """The character for a command, or else its name."""
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    from pylatexenc.latex2text import get_default_latex_context_db

    known = get_default_latex_context_db().get_macro_spec(name)
    text = getattr(known, "simplify_repl", None)
    return text if isinstance(text, str) and text and "%" not in text else name
