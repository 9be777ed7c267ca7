r"""Conditions that trail a formula, as in `|x| = x \quad (x > 0)`. Each belongs to its own statements alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from ..meaning.lists import shared
from ..meaning.scope import Scope
from ..syntax.doubts import EVERY_ROW, TRAILING, Doubt
from ..syntax.nodes import NOTHING, Syntax, joined, joined_if_several
from ..syntax.qualifiers import is_limit
from ..syntax.reach import free_letters
from .forms import bracketed_items, has_definition, takes_event

Item = TypeVar("Item")
_BOUNDS = {"<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\notin"}


@dataclass
class Qualified:
    """A statement with the conditions that qualify it. Those that came after "for all" are also `universal`."""

    statement: Syntax
    conditions: list[Syntax] = field(default_factory=list)
    universal: list[Syntax] = field(default_factory=list)

    def qualify(self, condition: Syntax, word: str) -> None:
        """Add a condition, or each of several in brackets."""
        parts = shared(condition.content.items) if condition.kind == "group" else [condition]
        self.conditions += parts
        if word == "all":
            self.universal += parts


def qualified(scope: Scope, formula: Syntax, given: bool, takes_other: Callable[[Doubt], bool]) -> list[Qualified]:
    r"""The formula's statements in order. A range in a given is one of them, since it declares its letter.

    >>> from ..syntax.parser import parse
    >>> formula = parse(r"|x| = x \text{ for } x > 0")
    >>> (found,) = qualified(Scope(), formula, False, lambda doubt: False)
    >>> found.statement.signs, [condition.signs for condition in found.conditions]
    (['='], [['>']])
    """

    def trails(item: Syntax, run: list[Qualified]) -> bool:
        return _is_on_indices(scope, item) if given else _is_condition(scope, item, run, takes_other)

    found: list[Qualified] = []
    above: list[Qualified] = []  # the statements of earlier rows that have no condition yet
    leading: list[Syntax] = []  # the ranges that come before any statement
    for row in _rows(formula):
        run: list[Qualified] = []  # the statements of this row that a condition would qualify
        closed = False  # they have one, so the next statement starts a new run
        for word, item in _items(scope, row):
            is_range_of_claim = item.kind == "range" and not given
            if (run and trails(item, run)) or word or (is_range_of_claim and (run or above)):
                reaches_up = item.kind == "range" or not run or (above and takes_other(EVERY_ROW))
                for owner in run + above if reaches_up else run:
                    owner.qualify(item, word)
                closed = True
            elif is_range_of_claim and item != formula and _has_statement(scope, formula):
                leading.append(item)
            else:
                if closed:
                    run, above, closed = [], [], False
                statements = [Qualified(statement, list(leading)) for _, statement in _items(scope, item)]
                run += statements
                found += statements
        above = [] if closed else above + run
    return found


def _has_statement(scope: Scope, formula: Syntax) -> bool:
    return any(item.kind != "range" for row in _rows(formula) for _, item in _items(scope, row))


def _rows(formula: Syntax) -> list[Syntax]:
    """The rows of a display, or of a `cases` with one column. Anything else is one row."""
    if formula.kind == "cases" and all(len(row.args) == 1 for row in formula.args):
        return [row.content for row in formula.args]
    if formula.kind == "statements":
        return [row for part in formula.args for row in _rows(part)]
    return [formula]


def _items(scope: Scope, row: Syntax) -> Iterator[tuple[str, Syntax]]:
    """What stands side by side in a row, each with "if" or "all" where a word made it a condition."""
    if row.kind == "provided":
        statement, conditions = row.args
        yield from _items(scope, statement)
        yield from _after_word(row.text, conditions)
    elif row.kind == "list":
        for item in shared(row.items):
            yield from [("", item)] if item.kind == "group" else _items(scope, item)
    elif row.kind in ("statements", "cases") and _rows(row) != [row]:
        for part in _rows(row):
            yield from _items(scope, part)
    elif row.kind == "group" and row.content.kind in ("chain", "arrows", "list"):
        yield from _items(scope, row.content)
    elif split := _split_off_brackets(scope, row):
        yield from (("", part) for part in split)
    elif row.kind == "arrows" and row.members[-1].kind == "list":
        yield from _implication_and_conditions(row)
    else:
        yield "", row


def _after_word(word: str, conditions: Syntax) -> Iterator[tuple[str, Syntax]]:
    """The items after "if" or "for all". They are conditions, up to a statement that a wide space sets apart."""
    first, *others = shared(conditions.items)
    yield word, first
    for item in others:
        if item.text == "apart" and not is_bound(item):
            word = ""
        yield word, item


def _implication_and_conditions(arrows: Syntax) -> Iterator[tuple[str, Syntax]]:
    """The list after the last arrow is the consequence, up to a range or a condition in brackets."""
    *premises, last = arrows.args
    items = shared(last.items)
    for at, item in enumerate(items[1:], 1):
        if _is_bracketed(item) or item.kind == "range":
            yield "", joined("arrows", *premises, joined_if_several("list", items[:at]))
            yield from (("if", condition) for condition in items[at:])
            return
    yield "", arrows


def _split_off_brackets(scope: Scope, syntax: Syntax) -> tuple[Syntax, Syntax] | None:
    r"""The statement and the condition of `|x| = x \; (x > 0)`, which is parsed with the brackets as a last factor."""
    if syntax.kind not in ("chain", "arrows", "add", "neg", "times", "slash", "product"):
        return None
    *earlier, last = syntax.args
    if syntax.kind == "product" and _is_bracketed(last):
        if takes_event(earlier[-1]) and earlier[-1].key not in scope.names and last.start == earlier[-1].end:
            return None
        return joined_if_several("product", earlier), last
    if not (split := _split_off_brackets(scope, last)):
        return None
    shortened, brackets = split
    return syntax._replace(args=(*earlier, shortened), end=shortened.end), brackets


def _is_bracketed(item: Syntax) -> bool:
    """Whether it is a relation in round brackets."""
    return item.text == "()" and any(part.kind == "chain" for part in bracketed_items(item))


def _is_on_indices(scope: Scope, item: Syntax) -> bool:
    """Whether it is like `i ≠ j`, which no given could assume of every value."""
    names = [scope.names.get(key) for key in free_letters(item)]
    return (
        (item.kind == "chain" or _is_bracketed(item))
        and bool(names)
        and all(name and name.runs for name in names)
        and not item.contains("dots")
    )


def _is_condition(scope: Scope, item: Syntax, run: list[Qualified], takes_other: Callable[[Doubt], bool]) -> bool:
    """Whether it qualifies the statements before it. What the data settle, or a definition, is a claim instead."""
    if item.kind == "range" or any(has_definition(owner.statement) for owner in run):
        return False
    if is_limit(item.unbracketed):
        return True
    if _is_bracketed(item):
        has_range = any(part.kind == "range" for part in shared(item.content.items))
        return not has_definition(item) and (has_range or any(_varies(scope, key) for key in free_letters(item)))
    if not (subject := subject_of(item)):
        return False
    last = run[-1]
    follows_equation = any(part.text == "=" for part in last.statement.args)
    placed_as_condition = item.text == "apart" or bool(last.conditions) or follows_equation
    is_about_them = any(subject.key in free_letters(owner.statement) for owner in run)
    if placed_as_condition and is_about_them and is_bound(item) and _varies(scope, subject.key):
        return True
    return item.kind == "chain" and takes_other(TRAILING)


def _varies(scope: Scope, key: str | None) -> bool:
    """Whether it is a letter that could take other values: new, or declared and without data."""
    name = scope.names.get(key or "")
    if name is None:
        return key not in ("e", r"\pi", r"\infty") and "_" not in (key or "")
    return name.variable is not None and name.variable.symbol not in scope.data


def is_bound(item: Syntax) -> bool:
    r"""Whether it only bounds one letter, as `x > 0`, `0 < p < 1`, `|r| < 1` and `n \in \mathbb{N}` do."""
    return item.kind == "range" or (subject_of(item) is not None and _BOUNDS.issuperset(item.signs))


def subject_of(condition: Syntax) -> Syntax | None:
    """The letter that a condition is about, if it stands alone on its side.

    >>> from ..syntax.parser import parse
    >>> [subject_of(parse(source)).key for source in ("x > y", "0 < y", "a < p < b", "|r| < 1")]
    ['x', 'y', 'p', 'r']
    >>> subject_of(parse("x + y > 0")) is None
    True
    """
    if condition.kind not in ("chain", "range"):
        return condition if condition.key else None
    match condition.members if condition.kind == "chain" else [condition.left]:
        case [_, middle, _]:
            side = middle
        case [first, second, *_] if first.kind == "number":
            side = second
        case _:
            side = condition.left
    letter = side.content if side.kind == "abs" else side
    return letter if letter.key and letter.kind != "power" else None


def indices_first(items: list[Item], syntax_of: Callable[[Item], Syntax | None]) -> list[Item]:
    r"""In `y_i \in \mathbb{R}` for `i = 1, \dots, N`, the range is taken before the first subscript that needs it."""
    ordered: list[Item] = []
    subscripts: list[set[str | None]] = []
    declared: set[str | None] = set()
    for item in items:
        found = qualified(Scope(), syntax_of(item) or NOTHING, given=True, takes_other=lambda doubt: True)
        statements = [each.statement for each in found]
        indices = {statement.left.key for statement in statements if statement.kind == "range"}
        at = next((at for at, used in enumerate(subscripts) if used & indices), len(ordered))
        if indices & declared:  # a second range is that of one formula
            at = max(at, len(ordered) - 1)
        declared |= indices
        scripts = [part.script for statement in statements for part in statement.walk() if part.kind == "sub"]
        ordered.insert(at, item)
        subscripts.insert(at, {letter.key for script in scripts for letter in script.walk()})
    return ordered
