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
from ..units.algebra import Powers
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
    """The text of the unit that the prose starts with. A noun that only counts is left as a word.

    >>> unit_after(" metres per second, at most"), unit_after(" in the first case")
    ('metres per second', None)
    """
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
    first = words[0][1]
    head, mark, _ = _plain(first).replace("^", "/").partition("/")
    if mark and entry(head) and not is_noun(head):
        raise Unreadable("units", f"`{first}` is not a unit that is read.", hint="Write it inside the formula.")
    return None


def _is_meant(word: re.Match[str], before: list[re.Match[str]]) -> bool:
    """Whether a word such as "in" or "second" is a unit here."""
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
    if chain is None:
        return statement
    last = chain.members[-1]
    if not (_is_measured(last) or _is_bare(last)):
        return statement
    try:
        text = unit_after(after)
    except Unreadable as error:
        error.default_place(last)
        raise
    if text is None or _counts(scope, chain.left):
        return statement
    found = powers_of(text) or {}
    if not dimension(found):
        text = _as_possible_label(found, chain)
    elif not _sets_a_letter(scope, statement, chain) and not any(_units_in(scope, statement)):
        return statement
    return _replaced(statement, chain, _with_unit(chain, text)) if text else statement


def _as_possible_label(unit: Powers, chain: Syntax) -> str | None:
    """A pure number such as "million", marked as perhaps only a label. None if it would change no value."""
    name, *others = unit
    known = entry(name)
    if others or known is None or known.size == Size(Fraction(1)):
        return None
    return name + ("?" if chain.contains("name") else "??")


def _with_unit(chain: Syntax, unit: str) -> Syntax:
    """The chain with the unit on its last member and, in an inequality, on each other bare number."""
    is_inequality = any(sign in ("<", ">", r"\le", r"\ge") for sign in chain.signs)
    parts = [_measured(chain.left, unit) if is_inequality and _is_bare(chain.left) else chain.left]
    for _, sign, member in chain.links:
        if member is chain.members[-1] or (is_inequality and _is_bare(member)):
            is_interval = sign.text == r"\in" and member.kind == "group"
            member = _measured_ends(member, unit) if is_interval else _measured(member, unit)
        parts += [sign, member]
    return chain.with_args(*parts)


def _last_chain(syntax: Syntax) -> Syntax | None:
    if syntax.kind in ("statements", "list", "arrows", "or", "provided"):
        return _last_chain(syntax.args[-1])
    return syntax if syntax.kind == "chain" else None


def _replaced(syntax: Syntax, old: Syntax, new: Syntax) -> Syntax:
    """The statement with `new` for its last chain, `old`."""
    if syntax is old:
        return new
    *others, last = syntax.args
    return syntax.with_args(*others, _replaced(last, old, new))


def _is_bare(member: Syntax) -> bool:
    """Whether it is made of numbers alone."""
    names = {part.text for part in member.walk() if part.kind == "name"}
    return names <= {r"\pi", "e", r"\infty"} and not member.contains("word", "val", "plug", "percent", "set")


def _is_measured(member: Syntax) -> bool:
    """Whether it is one number with a unit, which the prose may go on with."""
    return is_result(member) and member.contains("word")


def _counts(scope: Scope, letter: Syntax) -> bool:
    """A whole letter is a number of things, even of years."""
    name = scope.names.get(letter.key or "")
    return bool(name and name.variable and name.variable.symbol.is_whole)


def _sets_a_letter(scope: Scope, statement: Syntax, chain: Syntax) -> bool:
    """Whether it compares one letter with numbers, as data, bounds and definitions do."""
    others = [member for member in chain.members if not _is_bare(member)]
    if statement.kind == "arrows" or len(others) != 1 or others[0].key is None:
        return False
    name = scope.names.get(others[0].key)
    return name is None or name.variable is not None or chain.sign == ":="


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


def _measured(member: Syntax, unit: str) -> Syntax:
    """The member with the unit after it, and after each side of a `±`."""
    if member.kind == "pm":
        return member.with_args(*(part if part.absent else _measured(part, unit) for part in member.args))
    return joined("product", *member.factors, Syntax("word", (), unit, member.end, member.end))


def _measured_ends(interval: Syntax, unit: str) -> Syntax:
    ends = [_measured(end, unit) for end in interval.content.items]
    return interval.with_args(interval.content.with_args(*ends))
