r"""Drops the braces that nobody sees: `{x + 1}^2` is printed as x + 1², and is read so."""

from typing import NamedTuple

from .lexer import Token
from .vocabulary import DECORATIONS

_LABELLED = (r"\underbrace", r"\overbrace")
_ARGUMENTS = {
    **dict.fromkeys((*DECORATIONS, "^", "_", r"\sqrt", r"\val", r"\plug", *_LABELLED, r"\boxed"), 1),
    **dict.fromkeys((r"\frac", r"\binom", r"\overset", r"\underset"), 2),
}
_COMPUTED = (r"\val", r"\plug")
_WITH_OPTION = (r"\sqrt", *_COMPUTED)
_INFIXES = (r"\over", r"\choose")


class _Opening(NamedTuple):
    at: int
    visible: bool  # it holds a command's argument, or a fraction
    owed: int  # the arguments that commands before it still wait for
    computed: bool = False  # it holds what a `\val` or `\plug` computes, which is not printed as it is written


def bare_braces(tokens: list[Token]) -> dict[int, int]:
    """The index of each closing brace by that of its opening one, for the pairs that only group."""
    pairs: dict[int, int] = {}
    openings: list[_Opening] = []
    owed, command = 0, ""
    for index, token in enumerate(tokens):
        text = token.text if token.kind == "symbol" else ""
        innermost = tokens[openings[-1].at].text if openings else ""
        if text == "{":
            openings.append(_Opening(index, owed > 0, max(owed - 1, 0), owed > 0 and command in _COMPUTED))
            owed = 0
        elif text == "[" and owed and tokens[index - 1].text in _WITH_OPTION:
            openings.append(_Opening(index, True, owed))
            owed = 0
        elif (innermost, text) in (("{", "}"), ("[", "]")):
            start, visible, owed, _ = openings.pop()
            if not visible and index > start + 1 and not any(outer.computed for outer in openings):
                pairs[start] = index
        elif text in _INFIXES and openings:
            openings[-1] = openings[-1]._replace(visible=True)
        else:
            taken = len(token.text) if token.kind == "number" else 1  # TeX gives a command one digit
            owed = max(owed - taken, 0) + _ARGUMENTS.get(text, 0)
            command = text if text in _ARGUMENTS else command
    return pairs


def with_a_sign(tokens: list[Token], pairs: dict[int, int]) -> dict[int, int]:
    r"""The pairs that start with a sign, as in `a \textcolor{red}{- b}` or `n{+}1`. Nobody takes them for brackets."""
    signed = {start: end for start, end in pairs.items() if tokens[start + 1].text in ("+", "-", "=")}
    return {start: end for start, end in signed.items() if "^" not in (t.text for t in tokens[end + 1 : end + 2])}


def without_braces(tokens: list[Token], pairs: dict[int, int]) -> list[Token]:
    """The tokens without these pairs. Their neighbours take their room, so that no span holds half of a pair."""
    kept: list[Token] = []
    closers = set(pairs.values())
    opening: Token | None = None
    for index, token in enumerate(tokens):
        if index in pairs:
            opening = opening or token
        elif index in closers:
            kept[-1:] = [last._replace(end=token.end, braced=True) for last in kept[-1:]]
        elif opening:
            kept.append(token._replace(start=opening.start, space=max(token.space, opening.space)))
            opening = None
        else:
            kept.append(token)
    return kept


def without_labelled_braces(tokens: list[Token]) -> list[Token]:
    r"""The tokens with each `\underbrace{a + b}_{label}` as a plain `a + b`."""
    kept = list(tokens)
    for at in reversed([at for at, token in enumerate(tokens) if token.text in _LABELLED]):
        end = _argument_end(kept, at + 1)
        labelled = end < len(kept) and kept[end].text in ("_", "^")
        kept[at : _argument_end(kept, end + 1) if labelled else end] = kept[at + 1 : end]
    return kept


def _argument_end(tokens: list[Token], start: int) -> int:
    """The index after the one token, or the pair of braces, that stands at `start`."""
    depth = 0
    for at in range(start, len(tokens)):
        depth += {"{": 1, "}": -1}.get(tokens[at].text, 0)
        if depth <= 0:
            return at + 1
    return len(tokens)
