"""Flat tokens to nested ones: brackets hold their contents, and fractions, roots and scripts their arguments."""

from dataclasses import replace

from .tokens import DEEPEST, Token, TooDeep

_PAIRS = frozenset({"()", "[]", "{}", r"\{\}", r"\begin\end"})
_ARITY = {r"\frac": 2, r"\binom": 2}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_BRACES = (r"\underbrace", r"\overbrace")


def nested(tokens: list[Token]) -> list[Token]:
    """A bracket without a partner stays an `open` or `close` token."""
    found: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.kind == "close" and opened and _closes(found[opened[-1]], token):
            index = opened.pop()
            first = found[index]
            inside = [_bound(found[index + 1 :])]
            found[index:] = [
                Token(
                    "bracket",
                    first.text + token.text,
                    first.start,
                    token.end,
                    first.gap,
                    first.prose,
                    first.edge,
                    inside,
                )
            ]
            continue
        if token.kind == "open":
            opened.append(len(found))
            if len(opened) > DEEPEST:
                raise TooDeep
        found.append(token)
    return _bound(found)


def _closes(first: Token, last: Token) -> bool:
    return first.text + last.text in _PAIRS or first.text + last.text in ("(]", "[)")


def _bound(tokens: list[Token]) -> list[Token]:
    """These tokens with arguments given to the commands that take them, and plain braces dissolved."""
    found: list[Token] = []
    rest = tokens[::-1]
    while rest:
        token = rest.pop()
        if token.kind in ("script", "call") and not token.parts:
            found.append(_applied(token, rest))
        elif token.text in _INFIX:
            above, below = found, _bound([part for part in rest[::-1] if part.text not in _INFIX])
            return [Token("call", _INFIX[token.text], tokens[0].start, tokens[-1].end, parts=[above, below])]
        elif token.text in _BRACES and len(rest) > 2 and rest[-2].kind == "script":
            found += _dissolved(rest.pop())
            _applied(rest.pop(), rest)
        elif token.text == "{}" and not _groups(token, found, rest):
            found += _dissolved(token)
        else:
            found.append(token)
    return found


def _dissolved(token: Token) -> list[Token]:
    if token.text != "{}":
        return [token]
    inside = token.parts[0]
    if inside:
        inside[0].gap, inside[0].edge = max(token.gap, inside[0].gap), token.edge or inside[0].edge
        if len(inside) == 1 and inside[0].kind == "call":
            inside[0].start, inside[0].end = token.start, token.end
    return inside


def _groups(token: Token, before: list[Token], rest: list[Token]) -> bool:
    """Whether the author may mean these braces, which do not print, as brackets."""
    inside = token.parts[0]
    if before and before[-1].kind == "command":
        return not before[-1].prose
    if not any(part.kind == "operator" for part in inside) or not any(part.kind == "number" for part in inside):
        return False
    return bool(before and before[-1].text == "/") or bool(rest and rest[-1].text == "^")


def _applied(token: Token, rest: list[Token]) -> Token:
    degree = [rest.pop()] if token.text == r"\sqrt" and rest and rest[-1].text == "[]" else []
    for _ in range(_ARITY.get(token.text, 1)):
        if not rest or rest[-1].kind in ("equals", "close", "script", "call"):
            return replace(token, kind="other")
        argument = [_first_digit(rest) if token.text in _ARITY else rest.pop()]
        if argument[0].kind == "number" and len(argument[0].text) > 1 and not argument[0].prose and token.text != "√":
            return replace(token, kind="other")  # TeX takes one digit of 2^10, but the author may mean both
        if argument[0].text in ("-", "+") and rest and rest[-1].kind == "number":  # 10^-3
            argument.append(rest.pop())
        token.end = argument[-1].end
        token.parts.append(argument[0].parts[0] if argument[0].text == "{}" else argument)
    token.parts += [bracket.parts[0] for bracket in degree]
    if token.text == "^" and [part.text for part in token.parts[0]] in ([r"\circ"], ["°"], ["o"], ["∘"]):
        return replace(token, kind="mark", text="°", parts=[])
    return token


def _first_digit(rest: list[Token]) -> Token:
    r"""`\frac12` takes a digit for each argument."""
    token = rest.pop()
    if token.kind == "number" and len(token.text) > 1 and token.text[:2].isdigit():
        rest.append(replace(token, text=token.text[1:], start=token.start + 1))
        return replace(token, text=token.text[0], end=token.start + 1)
    return token
