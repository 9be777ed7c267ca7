"""Settles what rows, cells, brackets and punctuation mean: whether a calculation runs on across them, or ends."""

from collections.abc import Iterator
from dataclasses import replace

from .spellings import CURRENCIES, words
from .tokens import SPACE, Token

# The kinds of token that end a calculation. After a SOFT end it may in truth run on, so its neighbours are doubted.
HARD, SOFT = "hard", "soft"
JOINING = ("operator", "equals", "relation")
_VALUES = ("number", "bracket", "call", "script", "mark")
_DOLLARS = words("R US AU NZ HK CA MX NT")  # the letters in R$ and US$
OF = words("of de von di van от")


def flowed(tokens: list[Token]) -> list[Token]:
    """The tokens as one line of text, with HARD and SOFT in place of layout."""
    return _punctuated(_rows_joined(list(_unwrapped(tokens))))


def _as(kind: str, token: Token) -> Token:
    return Token(kind, token.text, token.start, token.start, token.gap, token.prose, token.edge)


def _unwrapped(tokens: list[Token]) -> Iterator[Token]:
    """A bracket that holds a remark, not an operand, stands apart."""
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None]):
        if token.kind == "bracket" and _is_remark(before, token, after):
            inside = token.parts[0]
            yield from [_as(HARD, token), *_unwrapped(inside), replace(_as(HARD, token), start=token.end)]
        elif before and before.kind == "number" and _is_counter(token):
            yield token.parts[0][0]
        elif token.kind in ("open", "close") and token.prose:
            yield _as(SOFT if token.text == "(" else HARD, token)
        else:
            yield token


def _is_counter(token: Token) -> bool:
    """Chinese and Japanese books put the unit of a result in brackets: `960(元)`."""
    inside = token.parts[0] if token.text == "()" else []
    return len(inside) == 1 and inside[0].kind == "word" and inside[0].text >= "\u2e80"


def _is_remark(before: Token | None, bracket: Token, after: Token | None) -> bool:
    inside = bracket.parts[0]
    if inside and inside[0].kind in ("relation", "equals"):  # 5674 (< 6000)
        return True
    if not bracket.prose:
        return False
    if before and not bracket.gap and not bracket.edge and before.kind in ("word", "letter", "function"):
        return False  # the argument of a function
    if any(token.kind == "equals" for token in inside):
        return True
    if (before and before.kind in (*JOINING, "function")) or (after and after.kind in JOINING and not _is_sign(after)):
        return False
    numbering = len(inside) == 1 and len(inside[0].text) < 3 and (not after or after.gap > 0 or after.edge)
    return (
        numbering
        or any(token.kind == "word" or token.text == "%" for token in inside)
        and bracket.gap + (not before) > 0
    )


def _is_sign(token: Token) -> bool:
    return token.text == "-" and token.edge


def _rows_joined(tokens: list[Token]) -> list[Token]:
    rows: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == "row":
            rows.append([])
        rows[-1].append(token)
    found: list[Token] = []
    single = True  # the row before holds one statement, so a row that goes on is going on with that
    for row in rows:
        mark = row[0] if row and row[0].kind == "row" else None
        content = row[bool(mark) :]
        cells = _cells_joined(content)
        if not cells:
            continue
        if mark and found:
            if junction := _junction(found[-1], cells, content[0].kind == "cell", single):
                found.append(_as(junction, mark))
            elif found[-1].kind in JOINING and found[-1].text == cells[0].text:
                del cells[0]  # some traditions repeat the sign on the new line
            else:
                cells[0].gap = 0
        found += cells
        single = _statements(cells) <= 1
    return found


def _junction(last: Token, row: list[Token], indented: bool, single: bool) -> str | None:
    first = row[0]
    if not single:
        return SOFT if first.kind == "operator" or last.kind == "operator" else HARD
    if last.kind in ("operator", "equals"):
        return None
    if first.text == "-" and not indented and any(token.kind in ("equals", "relation") for token in row):
        return SOFT
    return None if first.kind in JOINING else SOFT


def _statements(row: list[Token]) -> int:
    """How many statements stand side by side in the last layout of this row."""
    count, counted = 0, False
    for token in row:
        if token.kind == "layout" or token.edge:
            count, counted = 0, False
        if token.kind in (HARD, "comma") or (token.kind == "stop" and token.text == ";"):
            counted = False
        elif token.kind == "equals" and not counted:
            count, counted = count + 1, True
    return count


def _cells_joined(row: list[Token]) -> list[Token]:
    found: list[Token] = []
    cells: list[Token] = []
    for index, token in enumerate(row):
        if token.kind == "cell":
            cells.append(token)
            continue
        if cells and found:
            if not cells[0].prose and found[-1].kind not in JOINING and _is_reason(row, index):
                break
            joins = found[-1].kind in JOINING or (token.kind in JOINING and not _starts_column(token, found, cells))
            if joins and len(cells) == 1 and (not cells[0].prose or "equals" in (found[-1].kind, token.kind)):
                token.gap = 0
            else:
                found.append(_as(SOFT if joins else HARD, cells[0]))
        cells = []
        found.append(token)
    return found


def _is_reason(row: list[Token], start: int) -> bool:
    """Whether the rest of this row is only text in the margin."""
    rest = (row[index] for index in range(start, len(row)))
    return all((token.prose or token.kind == "cell") and token.kind != "equals" and not token.edge for token in rest)


def _starts_column(token: Token, before: list[Token], cells: list[Token]) -> bool:
    return token.text == "-" and (cells[0].prose or any(earlier.kind == "equals" for earlier in before))


def _punctuated(tokens: list[Token]) -> list[Token]:
    found: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None]):
        before = found[-1] if found else None
        if token.text in CURRENCIES and token.kind == "mark":
            if after and not (before and before.kind == "number" and after.kind != "number"):
                after.gap, after.edge = token.gap, token.edge or after.edge
        elif token.text in _DOLLARS and after and after.text == "$" and not after.gap:
            after.gap, after.edge = token.gap, token.edge
        elif token.text in OF and before and after and _is_share(found) and after.kind in ("number", "mark"):
            found.append(replace(token, kind="operator", text=r"\times"))
        elif token.text == r"\dots" and before and before.kind == "number" and not before.text.isdigit():
            continue  # 0.333…
        elif token.kind == "layout" and (before and before.kind in JOINING or after and after.kind == "equals"):
            continue
        else:
            kind = _punctuation(before, token, after)
            found.append(_as(kind, token) if kind else token)
    return found


def _is_share(tokens: list[Token]) -> bool:
    """Whether these tokens end with a percentage or a fraction that is not a result, as it is in `= 15% of 240`."""
    slashed = len(tokens) > 2 and tokens[-2].text == "/" and tokens[-1].kind == "number" and not tokens[-1].gap
    start = -3 if slashed else {"%": -2, r"\frac": -1}.get(tokens[-1].text, 0)
    return start < 0 and not any(token.kind == "equals" for token in tokens[start - 1 : start])


def _punctuation(before: Token | None, token: Token, after: Token | None) -> str | None:
    close = after is not None and not after.gap and not after.edge
    if token.text == "." and token.prose and after and after.text == "^":
        return HARD  # a footnote's mark follows
    if token.text == "." and after and close and after.kind not in ("layout", "stop", HARD, SOFT):
        return "other"  # a product, a repeating decimal or a name
    if token.kind in ("stop", "layout"):
        return HARD
    if token.text == ":":
        numeric = before and after and before.kind in _VALUES and after.kind in ("number", "bracket", "call")
        return None if numeric and after and not after.edge and (token.gap or after.gap < SPACE) else HARD
    if token.text == "|" and token.prose:
        return HARD if token.gap and not close else SOFT
    if token.text == "-" and token.prose and after and after.kind == "word" and len(after.text) > 2:
        return HARD if token.edge or not (token.gap or after.gap) else None  # a dash or a hyphen
    return None
