"""Whether tokens state something, decided without parsing them."""

from .lexer import Token
from .relations import is_relation

_DEPTH_CHANGES = {**dict.fromkeys(("(", "[", r"\{", r"\langle"), 1), **dict.fromkeys((")", "]", r"\}", r"\rangle"), -1)}
_SEPARATORS = (r"\mid", "∣", r"\parallel")


def has_relation(tokens: list[Token]) -> bool:
    r"""Whether a relation or an arrow stands outside every script. In brackets, `\mid` only parts the contents.

    >>> from stepcheck.checks.read.syntax.lexer import tokenize
    >>> [has_relation(tokenize(source)) for source in ("x < 1", r"\sum_{k=1}^n k", r"P(A \mid B)", "3 | 7")]
    [True, False, False, True]
    """
    open_braces: list[bool] = []  # for each, whether it holds a script
    depth = 0
    for before, token in zip([None, *tokens], tokens):
        text = token.text if token.kind == "symbol" else ""
        depth += _DEPTH_CHANGES.get(text, 0)
        starts_script = before is not None and before.text in ("_", "^")
        if text == "{":
            open_braces.append(starts_script)
        elif text == "}":
            del open_braces[-1:]
        elif any(open_braces) or starts_script or (depth > 0 and text in _SEPARATORS):
            continue
        elif is_relation(text) or _is_word_with_relation(token) or (text == "|" and _is_divisibility(tokens, token)):
            return True
    return False


def _is_word_with_relation(token: Token) -> bool:
    return token.kind == "word" and any(is_relation(character) for character in token.text)


def _is_divisibility(tokens: list[Token], bar: Token) -> bool:
    """Whether the tokens are all of a statement such as `3 | 7`."""
    if len(tokens) != 3:
        return False
    divisor, middle, multiple = tokens
    return middle is bar and "number" in (divisor.kind, multiple.kind)
