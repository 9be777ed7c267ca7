"""A unit in the prose just after a formula, as in "$m = 2$ kg"."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...core.document import Element
from ...tree import Node
from ..meaning.scope import Scope
from ..meaning.with_data import with_data
from ..syntax.nodes import Syntax, Unreadable, joined
from ..units import dimension, has_units
from ..units.spelling import powers_of
from ..units.table import Size, entry, is_noun
from .decimals import is_result, with_rounded_conclusion

_LONGEST = 6  # words in a unit, as in "joules per kilogram per degree Celsius"
_WORD = re.compile(r"[ \t\n\u00a0\u2009\u202f]*((?:\$[^$]*\$|[^\s,;:!?.()\[\]—–]|\.(?=[^\W\d])|(?<=/)\([^()]*\))+)")
# Units that are more often plain words, or the names of things, after a formula.
_ENGLISH = re.compile(
    r"in|us|second|minute|bar|bit|turns?|cycles?|rotations?|knots?|stones?|grains?|gray|cups?|mole|rem|mas|"
    r"[bcdtuyBGPS]|[A-Z]{2}(?<!AU|[MGT][JWB]|M[VN]|KB)|A[ms]"
)
_UNCLEAR = ("in", "bar", "second", "minute", "bit", "t", "d", "u", "G", "S", "B")  # units if their clause ends there
_OTHER_SENSE = re.compile(r"\s*(?:of\s+freedom|-[^\W\d])")
_ENDED = re.compile(r"\s*(?:$|[,;:.)!?]|and\b)")
_THINGS_PER = re.compile(r"\s*([a-z]+s)(?=\s+per\s|/)")  # as in "3 widgets per hour"
_PART_OF_UNIT = re.compile(r"(?:\{\})?\^.*|\\(?:mu|Omega|cdot)\s*")
_NEW_SENTENCE = re.compile(r"\s*\n\s*A\s+[a-z]")


def prose_after(following: Sequence[Element], beyond: str) -> str:
    """The text that the elements start with, running on through the parts of a unit that are set as formulas."""
    text = ""
    for element in following:
        if element.kind == "math" and _PART_OF_UNIT.fullmatch(element.text) and text:
            text += f"${element.text}$"
        elif element.kind == "text":
            text += element.text
        else:
            return f"{text} …"  # the sentence goes on
    return text + beyond


def unit_after(prose: str) -> str | None:
    """The text of the unit that the prose starts with. A noun that only counts is left as a word."""
    if (things := _THINGS_PER.match(prose)) and not powers_of(things[1]):
        prose = prose[things.end() :]
    words: list[re.Match[str]] = []
    while len(words) < _LONGEST and (word := _WORD.match(prose, words[-1].end() if words else 0)):
        if _ENGLISH.fullmatch(word[1]) and not _is_meant(word, words):
            break
        words.append(word)
    if not words or _NEW_SENTENCE.match(prose):
        return None
    for last in words[::-1]:
        text = _plain(prose[: last.end()])
        found = powers_of(text)
        if found and not is_noun(last[1]):
            return None if _OTHER_SENSE.match(prose, last.end()) else text
    head, mark, _ = re.sub(r"\^", "/", _plain(words[0][1])).partition("/")
    if mark and entry(head) and not is_noun(head):
        raise Unreadable("units", f"`{words[0][1]}` is not a unit that is read.", hint="Write it inside the formula.")
    return None


def _is_meant(word: re.Match[str], before: list[re.Match[str]]) -> bool:
    if before:
        return before[-1][1] in ("per", "/", "square", "cubic")
    return word[1] in _UNCLEAR and bool(_ENDED.match(word.string, word.end()))


def _plain(text: str) -> str:
    """Without the marks of formulas and of Pandoc's superscripts: `m/s$^2$`, `m^2^`."""
    text = re.sub(r"\$([^$]*)\$", r"\1 ", text)
    return re.sub(r"\^([-−]?[0-9]+)\^", r"^\1 ", text).strip()


def with_unit_from_prose(scope: Scope, statement: Syntax, after: str) -> Syntax:
    """The statement as the reader takes it: with the unit that follows it, and its last result perhaps rounded."""
    return with_rounded_conclusion(_with_trailing_unit(scope, statement, after))


def _with_trailing_unit(scope: Scope, statement: Syntax, after: str) -> Syntax:
    """The statement with that unit on the number that it ends in.

    After arithmetic on pure numbers, as in "$3 + 4 = 7$ m", the unit labels both sides and is left out.
    """
    chain = _last_chain(statement)
    continues = chain is not None and _is_measured(chain.args[-1])
    if chain is None or not (continues or _is_bare(chain.args[-1])):
        return statement
    try:
        text = unit_after(after)
    except Unreadable as error:
        error.default_place(chain.args[-1])
        raise
    if text is None or _counts(scope, chain.args[0]):
        return statement
    found = powers_of(text) or {}
    mark = ""
    if not dimension(found):
        known = entry(name := next(iter(found)))
        if len(found) > 1 or known is None or known.size == Size(Fraction(1)):
            return statement
        text, mark = name, "?" if any(part.kind == "name" for part in chain.walk()) else "??"
    elif not _sets_a_letter(scope, statement, chain) and not any(_units_in(scope, statement)):
        return statement
    end = chain.end
    word = Syntax("word", (), text + mark, end, end)
    ordered = any(sign.text in ("<", ">", r"\le", r"\ge") for sign in chain.args[1::2])
    members = [
        _measured(member, word, chain.args[at - 1].text == r"\in")
        if at == len(chain.args) - 1 or (ordered and at % 2 == 0 and _is_bare(member))
        else member
        for at, member in enumerate(chain.args)
    ]
    return _replaced(statement, chain, chain._replace(args=tuple(members)))


def _last_chain(syntax: Syntax) -> Syntax | None:
    if syntax.kind in ("statements", "list", "arrows", "or", "provided"):
        return _last_chain(syntax.args[-1])
    return syntax if syntax.kind == "chain" else None


def _replaced(syntax: Syntax, old: Syntax, new: Syntax) -> Syntax:
    return new if syntax is old else syntax._replace(args=(*syntax.args[:-1], _replaced(syntax.args[-1], old, new)))


def _is_bare(member: Syntax) -> bool:
    """Whether it is made of numbers alone."""
    parts = list(member.walk())
    named = (part.kind == "name" and part.text not in (r"\pi", "e", r"\infty") for part in parts)
    return not any(named) and all(part.kind not in ("word", "val", "plug", "percent", "set") for part in parts)


def _is_measured(member: Syntax) -> bool:
    """Whether it is one number with a unit, which the prose may go on with."""
    return is_result(member) and any(part.kind == "word" for part in member.walk())


def _counts(scope: Scope, letter: Syntax) -> bool:
    """A whole letter is a number of things, even of years."""
    name = scope.names.get(letter.key or "")
    return bool(name and name.variable and name.variable.symbol.is_whole)


def _sets_a_letter(scope: Scope, statement: Syntax, chain: Syntax) -> bool:
    """Whether it compares one letter with numbers, as data, bounds and definitions do."""
    others = [member for member in chain.args[::2] if not _is_bare(member)]
    if statement.kind == "arrows" or len(others) != 1 or others[0].key is None:
        return False
    name = scope.names.get(others[0].key)
    return name is None or name.variable is not None or chain.args[1].text == ":="


def _units_in(scope: Scope, statement: Syntax) -> Iterator[bool]:
    """For each of its parts, whether a unit is written on it, in its data, or in what is assumed of it."""
    assumed = [
        *(given.condition for given in scope.givens),
        *(Node("and", (law.variable, law.law)) for law in scope.laws),
    ]
    for part in statement.walk():
        if name := scope.names.get(part.key or ""):
            value = with_data(name.value, scope)
            yield has_units(value) or any(has_units(with_data(it, scope)) for it in assumed if it.free & value.free)
        else:
            yield part.kind == "word" or part.key == r"\Omega"


def _measured(member: Syntax, word: Syntax, is_interval: bool) -> Syntax:
    if is_interval and member.kind == "group":
        ends = tuple(_measured(end, word, False) for end in member.args[0].items)
        return member._replace(args=(member.args[0]._replace(args=ends),))
    if member.kind == "pm":
        return member._replace(
            args=tuple(part if part.absent else _measured(part, word, False) for part in member.args)
        )
    return joined("product", *member.factors, word._replace(start=member.end, end=member.end))
