r"""Conditions that trail a formula, as in `|x| = x \quad (x > 0)`. Each belongs to its own statements alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from ..meaning.lists import shared
from ..meaning.scope import Scope
from ..syntax.doubts import EVERY_ROW, TRAILING, Doubt
from ..syntax.nodes import NOTHING, Syntax, joined
from ..syntax.reach import free_letters

Item = TypeVar("Item")
_BOUNDS = {"<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\notin"}


@dataclass
class Qualified:
    """A statement with the conditions that qualify it. Those that came after "for all" are also `universal`."""

    statement: Syntax
    conditions: list[Syntax] = field(default_factory=list)
    universal: list[Syntax] = field(default_factory=list)


def qualified(scope: Scope, formula: Syntax, given: bool, takes_other: Callable[[Doubt], bool]) -> list[Qualified]:
    """The formula's statements in order. A range in a given is one of them, since it declares its letter."""
    found: list[Qualified] = []
    above: list[Qualified] = []  # the statements of earlier rows that have no condition yet
    leading: list[Syntax] = []
    for row in _rows(formula):
        run: list[Qualified] = []
        closed = False
        for word, item in _items(row):
            trails = bool(run) and (
                _is_on_indices(scope, item) if given else _is_condition(scope, item, run, takes_other)
            )
            if word or trails or (item.kind == "range" and not given and (run or above)):
                reaches_up = item.kind == "range" or not run or (above and takes_other(EVERY_ROW))
                for owner in run + above if reaches_up else run:
                    parts = shared(item.args[0].items) if item.kind == "group" else [item]
                    owner.conditions += parts
                    owner.universal += parts if word == "all" else ()
                closed = True
            elif item.kind == "range" and not given and item != formula and _has_statement(formula):
                leading.append(item)
            else:
                run, above, closed = ([], [], False) if closed else (run, above, False)
                statements = [Qualified(statement, list(leading)) for _, statement in _items(item)]
                run, found = run + statements, found + statements
        above = [] if closed else above + run
    return found


def _has_statement(formula: Syntax) -> bool:
    return any(item.kind != "range" for row in _rows(formula) for _, item in _items(row))


def _rows(formula: Syntax) -> list[Syntax]:
    if formula.kind == "cases" and all(len(row.args) == 1 for row in formula.args):
        return [row.args[0] for row in formula.args]
    return [row for part in formula.args for row in _rows(part)] if formula.kind == "statements" else [formula]


def _items(row: Syntax) -> Iterator[tuple[str, Syntax]]:
    """What stands side by side in a row, each with "if" or "all" where a word made it a condition."""
    if row.kind == "provided":
        yield from _items(row.args[0])
        first, *others = shared(row.args[1].items)
        yield row.text, first
        word = row.text
        for item in others:  # a statement after the conditions is set apart from them
            word = "" if item.text == "apart" and not is_bound(item) else word
            yield word, item
    elif row.kind == "list":
        for item in shared(row.args):
            yield from [("", item)] if item.kind == "group" else _items(item)
    elif row.kind in ("statements", "cases") and _rows(row) != [row]:
        for part in _rows(row):
            yield from _items(part)
    elif row.kind == "group" and row.args[0].kind in ("chain", "arrows", "list"):
        yield from _items(row.args[0])
    elif (split := _before_brackets(row)) is not None:
        yield from (("", part) for part in split)
    elif row.kind == "arrows" and row.args[-1].kind == "list":
        last, *others = shared(row.args[-1].args)
        count = next((at for at, item in enumerate(others) if _may_trail(item)), len(others))
        consequence = joined("list", last, *others[:count]) if count else last
        yield "", joined("arrows", *row.args[:-1], consequence) if others[count:] else row
        yield from (("if", item) for item in others[count:])
    else:
        yield "", row


def _before_brackets(chain: Syntax) -> tuple[Syntax, Syntax] | None:
    r"""`|x| = x \; (x > 0)` is parsed with its condition as a last factor."""
    if chain.kind not in ("chain", "arrows", "add", "neg", "times", "slash", "product"):
        return None
    *first, last = chain.args
    if chain.kind == "product" and _is_bracketed(last):
        return joined("product", *first) if first[1:] else first[0], last
    split = _before_brackets(last)
    return split and (chain._replace(args=(*first, split[0]), end=split[0].end), split[1])


def _is_bracketed(item: Syntax) -> bool:
    return item.kind == "group" and item.text == "()" and any(part.kind == "chain" for part in item.args[0].items)


def _may_trail(item: Syntax) -> bool:
    return _is_bracketed(item) or item.kind == "range"


def _is_on_indices(scope: Scope, item: Syntax) -> bool:
    """Whether it is like `i ≠ j`, which no given could assume of every value."""
    names = [scope.names.get(key) for key in free_letters(item)]
    return (
        (item.kind == "chain" or _is_bracketed(item))
        and bool(names)
        and all(name and name.runs for name in names)
        and not any(part.kind == "dots" for part in item.walk())
    )


def _is_condition(scope: Scope, item: Syntax, run: list[Qualified], takes_other: Callable[[Doubt], bool]) -> bool:
    """Whether it qualifies the statements before it. What the data settle, or a definition, is a claim instead."""
    if item.kind == "range" or any(part.text in (":=", "=:") for owner in run for part in owner.statement.walk()):
        return False
    if _is_bracketed(item):
        bounds = shared(item.args[0].items)
        if any(part.text in (":=", "=:") for part in item.walk()):
            return False
        return any(part.kind == "range" for part in bounds) or any(_varies(scope, key) for key in free_letters(item))
    letters = {key for owner in run for key in free_letters(owner.statement)}
    subject = subject_of(item)
    last = run[-1]
    follows = item.text == "apart" or bool(last.conditions) or any(part.text == "=" for part in last.statement.args)
    if follows and is_bound(item) and subject and subject.key in letters and _varies(scope, subject.key):
        return True
    return item.kind == "chain" and subject is not None and takes_other(TRAILING)


def _varies(scope: Scope, key: str | None) -> bool:
    """Whether it is a letter that could take other values: new, or declared and without data."""
    name = scope.names.get(key or "")
    if name is None:
        return key not in ("e", r"\pi", r"\infty") and "_" not in (key or "")
    return name.variable is not None and name.variable.symbol not in scope.data


def is_bound(item: Syntax) -> bool:
    r"""Whether it only bounds one letter, as `x > 0`, `0 < p < 1`, `|r| < 1` and `n \in \mathbb{N}` do."""
    return item.kind == "range" or (subject_of(item) is not None and all(s.text in _BOUNDS for s in item.args[1::2]))


def subject_of(condition: Syntax) -> Syntax | None:
    """The letter that a condition is about, if it stands alone on its side."""
    if condition.kind not in ("chain", "range"):
        return condition if condition.key else None
    members = condition.args[::2] if condition.kind == "chain" else condition.args[:1]
    for member in members[1:2] if len(members) == 3 else members[: 1 + (members[0].kind == "number")]:
        letter = member.args[0] if member.kind == "abs" else member
        if letter.key and letter.kind != "power":
            return letter
    return None


def indices_first(items: list[Item], syntax_of: Callable[[Item], Syntax | None]) -> list[Item]:
    r"""In `y_i \in \mathbb{R}` for `i = 1, \dots, N`, the range is taken before the first subscript that needs it."""
    ordered: list[Item] = []
    subscripts: list[set[str | None]] = []
    declared: set[str | None] = set()
    for item in items:
        statements = [found.statement for found in qualified(Scope(), syntax_of(item) or NOTHING, True, bool)]
        indices = {part.args[0].key for part in statements if part.kind == "range"}
        at = next((at for at, used in enumerate(subscripts) if used & indices), len(ordered))
        at = max(at, len(ordered) - 1) if indices & declared else at  # a second range is that of one formula
        declared |= indices
        scripts = [part.args[1] for statement in statements for part in statement.walk() if part.kind == "sub"]
        ordered.insert(at, item)
        subscripts.insert(at, {letter.key for script in scripts for letter in script.walk()})
    return ordered
