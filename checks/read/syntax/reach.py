r"""How far an operator, or a function without brackets, reaches.

The parser first takes all that could be meant. The rules here choose where to cut it, and name the doubt that is left.
"""

from collections.abc import Iterator
from typing import NamedTuple

from . import doubts
from .doubts import Doubt
from .grammar import Grammar
from .nodes import Syntax, joined

_OPERATORS = ("big", "derivative", "nabla", "integral", "region")
_MOST_TERMS = 8  # looked at after an operand; nobody leaves more of them without brackets


class _Piece(NamedTuple):
    """A factor of a term, with the sign before it: none, `/` or one of multiplication."""

    joint: str
    factor: Syntax


class _Cut(NamedTuple):
    """A place in a term where one of its two readings ends the operand."""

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
    cut = _argument_cut(factors)
    if cut and parser.takes_other(cut.doubt):
        return _shortened(parser, start, whole, factors[cut.taken - 1].end)
    return whole


def _argument_cut(factors: list[Syntax]) -> _Cut | None:
    """Where the other reading of a bare argument ends, if it has one."""
    lettered = [at for at, factor in enumerate(factors) if free_letters(factor) - {r"\pi"}]
    if len(factors) < 2 or not lettered:
        return None
    shortest = min(lettered[0] + 1, len(factors) - 1)  # up to the first letter; in `\ln 2 x`, short of it
    seen = set[str]()
    for at, factor in enumerate(factors):
        if at >= shortest and (_is_apart(factor) or free_letters(factor) & seen):
            return _Cut(at, usual=False, doubt=doubts.ARGUMENT)
        seen |= free_letters(factor)
    return _Cut(shortest, usual=False, doubt=doubts.WHOLE_ARGUMENT)


def _is_apart(factor: Syntax) -> bool:
    """Whether it looks like a factor of its own, as an exponential or a derivative does."""
    exponential = factor.kind == "power" and bool(free_letters(factor.script))
    return exponential or factor.kind in ("prime", "derivative") or (factor.key or "").startswith((r"\dot", r"\ddot"))


def _derivative_cut(pieces: list[_Piece]) -> _Cut | None:
    """Where the operand of `d/dx` may end, short of the whole term."""
    first = next((at for at, piece in enumerate(pieces) if free_letters(piece.factor)), len(pieces))
    later = list(enumerate(pieces))[first + 1 :]
    if not later:
        return None
    if first == 0 and pieces[0].factor.kind == "group":
        return _Cut(1, usual=True, doubt=doubts.AFTER_BRACKET)
    for at, (joint, factor) in later:
        if joint not in ("", "/") or (factor.kind in ("derivative", "nabla") and not joint):
            return _Cut(at, usual=False, doubt=doubts.FACTORS)
    count = first + 1
    if pieces[count].factor.kind == "group":  # f(x) stays whole
        count += 1
    return _Cut(count, usual=False, doubt=doubts.ALL_FACTORS) if count < len(pieces) else None


def _binder_cut(pieces: list[_Piece], name: str, letters: set[str], divides: bool) -> _Cut | None:
    """Where the body of a sum or its like may end. Only factors after the last with its letter can stand outside."""
    count = max((at + 1 for at, piece in enumerate(pieces) if letters & free_letters(piece.factor)), default=0)
    if count in (0, len(pieces)) or (name == "sum" and not divides):  # a constant factor leaves a sum as it is
        return None
    joint, following = pieces[count]
    if following.kind == "big" and not name.startswith("arg"):
        return _Cut(count, usual=True, doubt=doubts.NEXT_OPERATOR)
    if name != "prod" and not divides:
        return _Cut(count, usual=False, doubt=doubts.ALL_FACTORS)
    if count == 1 and pieces[0].factor.kind == "group" and joint != "/":
        return _Cut(1, usual=True, doubt=doubts.AFTER_BRACKET)
    return _Cut(count, usual=False, doubt=doubts.FACTORS if joint else doubts.ALL_FACTORS)


def _with_later_terms(parser: Grammar, first: Syntax, name: str, letters: set[str]) -> Syntax:
    r"""In `\min_x x^2 - 2x` the second term has the bound letter too."""
    terms, ends = [first], [parser.index]
    while parser.peek() in ("+", "-") and not parser.integrating and len(terms) <= _MOST_TERMS:
        terms.append(parser.signed(parser.term))
        ends.append(parser.index)
        if terms[-1].contains(*_OPERATORS):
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


def _pieces(term: Syntax, joint: str = "") -> Iterator[_Piece]:
    """The factors of a term, from left to right."""
    if term.kind in ("times", "slash"):
        left, right = term.args
        yield from _pieces(left, joint)
        yield from _pieces(right, term.text)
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
    """The term without its factors after the offset `end`."""
    if term.end <= end:
        return term
    parts = [_up_to(part, end) for part in term.args if part.start < end]
    return parts[0] if len(parts) == 1 and term.kind != "neg" else term._replace(args=tuple(parts), end=end)


def bound_letters(below: Syntax) -> set[str]:
    r"""The letters that a subscript such as `i, j`, `k = 1` or `0 < x < 1` binds."""
    if below.kind in ("provided", "group"):
        below, *_ = below.args
    letters: set[str] = set()
    for item in below.items:
        is_between_bounds = item.kind == "chain" and len(item.members) > 2
        head = item.right if is_between_bounds else item.subject
        letters |= {head.key} if head.key else free_letters(head)
    return letters


def free_letters(syntax: Syntax) -> set[str]:
    r"""The names in it, with and without their subscripts, but for those that it binds itself.

    >>> from stepcheck.checks.read.syntax.parser import parse
    >>> sorted(free_letters(parse(r"a_0 + \sum_{k=1}^n k x")))
    ['a', 'a_{0}', 'n', 'x']
    """
    if syntax.kind == "name":
        return {syntax.text}
    if syntax.kind == "integral":
        low, high, body, variable = syntax.args
        if low.absent and high.absent:  # an indefinite integral is a function of its variable
            return free_letters(body) | free_letters(variable)
        return (free_letters(body) - {variable.key}) | free_letters(low) | free_letters(high)
    if syntax.kind == "region":
        region, body, *variables = syntax.args
        return (free_letters(region) | free_letters(body)) - {variable.key for variable in variables}
    letters = {letter for part in syntax.args for letter in free_letters(part)}
    if syntax.kind == "big":
        below, _, body = syntax.args
        return letters - (bound_letters(below) or subscript_letters(body))
    return letters | {syntax.key} if syntax.kind == "sub" and syntax.key else letters


def subscript_letters(syntax: Syntax) -> set[str]:
    r"""The letters in its subscripts, over which a bare `\sum` may run."""
    return {letter for part in syntax.walk() if part.kind == "sub" for letter in free_letters(part.script)}
