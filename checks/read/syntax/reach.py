r"""How far an operator, or a function without brackets, reaches.

The parser first takes all that could be meant. The rules here choose where to cut it, and name the doubt that is left.
"""

from collections.abc import Iterator
from typing import NamedTuple

from . import doubts
from .doubts import Doubt
from .grammar import Grammar
from .nodes import Syntax, joined

_OPERATORS = ("big", "derivative", "nabla", "integral")


class _Piece(NamedTuple):
    """A factor of a term, with the sign before it: none, `/` or one of multiplication."""

    joint: str
    factor: Syntax


class _Cut(NamedTuple):
    taken: int  # the pieces before it
    usual: bool  # whether the usual reading cuts there, or the other one
    doubt: Doubt


def operand(parser: Grammar, name: str, letters: set[str], divides: bool = False) -> Syntax:
    """What follows the operator `name`, which binds or varies the `letters`. It `divides` if a slash precedes it."""
    start = parser.index
    whole = parser.signed(parser.term)
    letters = letters or subscript_letters(next(_pieces(whole)).factor)
    pieces = list(_pieces(whole))
    cut = _derivative_cut(pieces) if name == "derivative" else _binder_cut(pieces, name, letters, divides)
    if cut and parser.differential.absent and cut.usual != parser.takes_other(cut.doubt):
        return _shortened(parser, start, whole, pieces[cut.taken - 1].factor.end)
    if len(pieces) == 1 and pieces[0].factor.kind == "group":
        return whole
    return _with_later_terms(parser, whole, name, set() if name == "derivative" else letters)


def argument(parser: Grammar) -> Syntax:
    r"""What follows `\sin` without a bracket: all of `2 \pi f t`, but of `x e^x` nobody can be sure."""
    start = parser.index
    whole = parser.signed(lambda: parser.product(bare=True))
    factors = [piece.factor for piece in _pieces(whole)]
    first = next((at for at, factor in enumerate(factors) if free_letters(factor) - {r"\pi"}), len(factors))
    if not factors[first + 1 :]:
        if len(factors) < 2 or first == len(factors):
            return whole
        first -= 1  # `\ln 2 x`
    seen = set[str]()
    for at, factor in enumerate(factors):
        if at > first and (_is_apart(factor) or free_letters(factor) & seen):
            return (
                _shortened(parser, start, whole, factors[at - 1].end) if parser.takes_other(doubts.ARGUMENT) else whole
            )
        seen |= free_letters(factor)
    return _shortened(parser, start, whole, factors[first].end) if parser.takes_other(doubts.WHOLE_ARGUMENT) else whole


def _is_apart(factor: Syntax) -> bool:
    """Whether it looks like a factor of its own, as an exponential or a derivative does."""
    exponential = factor.kind == "power" and bool(free_letters(factor.args[1]))
    return exponential or factor.kind in ("prime", "derivative") or (factor.key or "").startswith((r"\dot", r"\ddot"))


def _derivative_cut(pieces: list[_Piece]) -> _Cut | None:
    first = next((at for at, piece in enumerate(pieces) if free_letters(piece.factor)), len(pieces))
    later = list(enumerate(pieces))[first + 1 :]
    if not later:
        return None
    if first == 0 and pieces[0].factor.kind == "group":
        return _Cut(1, True, doubts.AFTER_BRACKET)
    for at, (joint, factor) in later:
        if joint not in ("", "/") or (factor.kind in ("derivative", "nabla") and not joint):
            return _Cut(at, False, doubts.FACTORS)
    count = first + 1 + (later[0][1].factor.kind == "group")  # f(x) stays whole
    return _Cut(count, False, doubts.ALL_FACTORS) if count < len(pieces) else None


def _binder_cut(pieces: list[_Piece], name: str, letters: set[str], divides: bool) -> _Cut | None:
    """Only the factors after the last one with the bound letter can stand outside."""
    count = max((at + 1 for at, piece in enumerate(pieces) if letters & free_letters(piece.factor)), default=0)
    if count in (0, len(pieces)) or (name == "sum" and not divides):  # a constant factor leaves a sum as it is
        return None
    joint, following = pieces[count]
    if following.kind == "big" and not name.startswith("arg"):
        return _Cut(count, True, doubts.NEXT_OPERATOR)
    if name != "prod" and not divides:
        return _Cut(count, False, doubts.ALL_FACTORS)
    if count == 1 and pieces[0].factor.kind == "group" and joint != "/":
        return _Cut(1, True, doubts.AFTER_BRACKET)
    return _Cut(count, False, doubts.FACTORS if joint else doubts.ALL_FACTORS)


def _with_later_terms(parser: Grammar, first: Syntax, name: str, letters: set[str]) -> Syntax:
    r"""In `\min_x x^2 - 2x` the second term has the bound letter too."""
    terms, ends = [first], [parser.index]
    while parser.peek() in ("+", "-") and not parser.integrating and len(terms) <= _MOST_TERMS:
        terms.append(parser.signed(parser.term))
        ends.append(parser.index)
        if any(part.kind in _OPERATORS for part in terms[-1].walk()):
            break
    using = [at for at, term in enumerate(terms) if at and letters & free_letters(term)]
    if using:
        count = 1 if parser.takes_other(doubts.TERMS) else using[-1] + 1
    else:
        # Nobody takes a sum over a family on to a constant, though many do so in `\sum_k 2k - 1`.
        plausible = len(terms) > 1 and (name != "sum" or not subscript_letters(first))
        count = len(terms) if plausible and parser.takes_other(doubts.ONE_TERM) else 1
    parser.index = ends[count - 1]
    return joined("add", *terms[:count]) if count > 1 else first


_MOST_TERMS = 8  # looked at after an operand; nobody leaves more of them without brackets


def _pieces(term: Syntax, joint: str = "") -> Iterator[_Piece]:
    if term.kind in ("times", "slash"):
        yield from _pieces(term.args[0], joint)
        yield from _pieces(term.args[1], term.text)
    elif term.kind in ("neg", "product"):
        for at, factor in enumerate(term.args):
            yield from _pieces(factor, "" if at else joint)
    else:
        yield _Piece(joint, term)


def _shortened(parser: Grammar, start: int, term: Syntax, end: int) -> Syntax:
    """The term up to the offset `end`. The parser goes on from there."""
    parser.index = next(at for at in range(start, parser.index + 1) if parser.tokens[at].start >= end)
    return _up_to(term, end)


def _up_to(term: Syntax, end: int) -> Syntax:
    if term.end <= end:
        return term
    parts = [_up_to(part, end) for part in term.args if part.start < end]
    return parts[0] if len(parts) == 1 and term.kind != "neg" else term._replace(args=tuple(parts), end=end)


def bound_letters(below: Syntax) -> set[str]:
    r"""The letters that a subscript such as `i, j`, `k = 1` or `0 < x < 1` binds."""
    below = below.args[0] if below.kind in ("provided", "group") else below
    heads = (item.args[2 if len(item.args) >= 5 else 0] if item.kind == "chain" else item for item in below.items)
    return {letter for head in heads for letter in ([head.key] if head.key else free_letters(head))}


def free_letters(syntax: Syntax) -> set[str]:
    """The names in it, with and without their scripts, but for those that it binds itself."""
    if syntax.kind == "name":
        return {syntax.text}
    letters = {letter for part in syntax.args for letter in free_letters(part)}
    if syntax.kind == "big":
        return letters - (bound_letters(syntax.args[0]) or subscript_letters(syntax.args[2]))
    if syntax.kind == "integral":
        return (free_letters(syntax.args[2]) - {syntax.args[3].key}) | free_letters(joined("", *syntax.args[:2]))
    return letters | {syntax.key} if syntax.kind == "sub" and syntax.key else letters


def subscript_letters(syntax: Syntax) -> set[str]:
    r"""What a bare `\sum` may run over."""
    return {letter for part in syntax.walk() if part.kind == "sub" for letter in free_letters(part.args[1])}
