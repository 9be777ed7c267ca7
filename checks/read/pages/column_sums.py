"""A sum, difference or product that is set in a column, with its result under a rule, and synthetic division."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...core.document import Place
from ...core.reading import Implied
from ...core.report import Problem
from ..formulas.formula import Formula
from ..meaning.scope import Scope
from ..prose.implied import statements_of
from .arrays import Array, Row

_SIGN = re.compile(r"(?:[-+−×÷]|\\(?:times|div|cdot)(?![A-Za-z]))")
_SPELLINGS = {"−": "-", "×": r"\times", r"\cdot": r"\times", "÷": r"\div"}
_UNSEEN = re.compile(r"\\(?:[hv]?phantom|hspace)\s*\{[^{}]*\}|\\[,;:! ]|\\q?quad\b|~|\{\}|\{,\}|\\?\$")
_CARRY = re.compile(r"\\overset\s*\{[^{}]*\}\s*\{([0-9])\}")
_LINED = re.compile(r"\\(?:underline|overline|mathbf)\s*\{(.*)\}", re.DOTALL)
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_TOTAL = re.compile(r"\b(?:total|sum)\b", re.IGNORECASE)
_MENTION = "mark it as a `mention`."


class _Line(NamedTuple):
    sign: str
    term: str  # empty if it cannot be read
    place: Place


def is_column_sum(array: Array) -> bool:
    """Whether a rule stands under two rows or more, which a sign joins or which are one column of numbers."""
    above, *below = _blocks(array)
    if "|" in array.columns or len(above) < 2 or not below:
        return False
    if any(map(_has_operator, above[1:])):
        return True
    labels = [cell.words for cell in below[0][0].cells if cell.words]
    are_numbers = all(len(_parts(row)) == 1 and _NUMBER.fullmatch(_line(row).term) for row in above)
    return are_numbers and all(map(_TOTAL.search, labels))


def in_column(scope: Scope, array: Array) -> Iterator[Implied | Problem]:
    """The claim that the line under each rule is what the lines above it come to."""
    above, *blocks = [[_line(row) for row in block] for block in _blocks(array)]
    if _is_long_multiplication(above, blocks):
        partial_products, (result,) = blocks
        yield from _partial_products(scope, above, partial_products)
        yield from _comes_to(scope, above, result)
        return
    for block in blocks:
        yield from _comes_to(scope, above, block[0])
        above = block
    if len(above) > 1:
        yield _unread(above[-1].place)


def is_synthetic_division(array: Array) -> bool:
    """Whether it has a root before a bar, and rows of coefficients, of products that start late, and of sums."""
    if array.columns[1:2] != "|" or [row.under_rule for row in array.rows] != [False, False, True]:
        return False
    top, products, sums = ([cell.latex for cell in row.cells] for row in array.rows)
    has_one_root = bool(top[0]) != bool(products[0]) and not sums[0]
    return len(top) == len(products) == len(sums) > 2 and has_one_root and products[1] in ("", r"\downarrow")


def in_synthetic_division(scope: Scope, array: Array) -> Iterator[Implied | Problem]:
    """Each product is the root times the sum before it, and each sum is that of its column."""
    (above, *top), (beside, _, *products), (_, *sums) = (row.cells for row in array.rows)
    root = _bracketed(above.latex or beside.latex)
    yield from _claimed(scope, top[0].latex, _Line("", sums[0].latex, sums[0].place))
    for coefficient, product, (before, total) in zip(top[1:], products, pairwise(sums)):
        multiplied = rf"{root} \times {_bracketed(before.latex)}"
        yield from _claimed(scope, multiplied, _Line("", product.latex, product.place))
        added = f"{coefficient.latex} + {_bracketed(product.latex)}"
        yield from _claimed(scope, added, _Line("", total.latex, total.place))


def _blocks(array: Array) -> list[list[Row]]:
    r"""The rows between rules, which `\underline` and `\overline` may draw too."""
    blocks: list[list[Row]] = [[]]
    for row in array.rows:
        if row.under_rule or row.cells[-1].latex.startswith(r"\overline"):
            blocks.append([])
        blocks[-1].append(row)
        if r"\underline" in row.cells[-1].latex:
            blocks.append([])
    return [block for block in blocks if block]


def _parts(row: Row) -> list[str]:
    """What its cells show, without labels, spacing and carried digits."""
    cells = (_CARRY.sub(r"\1", _UNSEEN.sub("", cell.latex)) for cell in row.cells if not cell.words)
    return [part for cell in cells if (part := _LINED.sub(r"\1", cell).strip())]


def _has_operator(row: Row) -> bool:
    """Whether it starts with a sign, other than the minus of the first of several entries."""
    first, *others = _parts(row) or [""]
    is_negative_entry = bool(others) and re.fullmatch(r"[-−]\s*\w+", first) is not None
    return _SIGN.match(first) is not None and not is_negative_entry


def _line(row: Row) -> _Line:
    """The row's sign and term. Digits may each have a column."""
    parts, place = _parts(row), row.cells[-1].place
    text = " ".join(parts)
    sign = found[0] if (found := _SIGN.match(text)) else ""
    term = text.removeprefix(sign).strip()
    if re.fullmatch(r"[0-9., ]+", term):
        is_one_number = len(parts) == 1 or " " not in term or all(len(digit.strip(".")) < 2 for digit in term.split())
        is_shifted = not row.cells[-1].latex
        term = re.sub(r" |,(?=[0-9]{3}(?![0-9]))", "", term) if is_one_number and not is_shifted else ""
    return _Line(_SPELLINGS.get(sign, sign), term, place)


def _comes_to(scope: Scope, lines: list[_Line], result: _Line) -> Iterator[Implied | Problem]:
    first, *others = lines
    signs = {line.sign for line in others} - {""} or {"+"}
    is_mixed = len(signs) > 1 and not (signs == {"+", "-"} and all(line.sign for line in others))
    # The minus before `x + 1` may be that of the row, or of its first term.
    is_doubtful = any(line.sign == "-" and re.search("[-+−]", re.sub(r"\(.*\)", "", line.term)) for line in others)
    if not others or is_mixed or is_doubtful or not all(line.term for line in (*lines, result)):
        yield _unread(result.place)
        return
    steps = [f"{line.sign or min(signs)} {_bracketed(line.term)}" for line in others]
    yield from _claimed(scope, " ".join([_bracketed(_signed(first)), *steps]), result)


def _claimed(scope: Scope, working: str, result: _Line) -> Iterator[Implied | Problem]:
    claim = f"{working} = {_signed(result)}"
    statements = statements_of(Formula(scope, claim, result.place))
    message = f"This column says that ${claim}$, which is false."
    problem = Problem(result.place, "false", message, f"Mend it. If it is meant otherwise, {_MENTION}")
    yield from (Implied(statement, problem) for statement in statements)
    if not statements:
        yield _unread(result.place)


def _is_long_multiplication(factors: list[_Line], blocks: list[list[_Line]]) -> bool:
    if [line.sign for line in factors] != ["", r"\times"] or len(blocks) != 2:
        return False
    partial_products, results = blocks
    are_added = len(partial_products) > 1 and all(line.sign in ("", "+") for line in partial_products)
    return are_added and len(results) == 1


def _partial_products(scope: Scope, factors: list[_Line], lines: list[_Line]) -> Iterator[Implied | Problem]:
    """Each is the first factor times a digit of the second, from the right, with or without the zeros of its place."""
    top, bottom = (line.term.replace(".", "") for line in factors)
    digits = [(digit, power) for power, digit in enumerate(reversed(bottom)) if digit != "0"]
    written = [line for line in lines if not re.fullmatch("0+", line.term)]
    are_whole = all(re.fullmatch("[0-9]{1,100}", term) for term in (top, bottom, *(line.term for line in lines)))
    if not are_whole or len(digits) != len(written):
        yield _unread(lines[0].place)
        return
    for (digit, power), line in zip(digits, written):
        has_zeros = len(line.term) > len(str(int(top) * int(digit)))
        multiplier = digit + "0" * power if has_zeros else digit
        yield from _claimed(scope, rf"{int(top)} \times {multiplier}", line)


def _signed(line: _Line) -> str:
    return line.sign.removeprefix("+") + line.term


def _bracketed(term: str) -> str:
    return term if _NUMBER.fullmatch(term) else f"({term})"


def _unread(place: Place) -> Problem:
    message = "This is set out as a calculation in a column, but it cannot be read as one, so nothing checks it."
    return Problem(place, "unsupported", message, f"State it as an equation, or {_MENTION}")
