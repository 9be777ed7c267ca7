"""Givens on complex letters, in a form from which values can be built."""

from collections.abc import Iterator
from dataclasses import replace

from ...core.complex_terms import is_complex, operation
from ...core.statement import Context, Given
from ...tree import ZERO, Node, call, make
from .pairs import lowered, part_letters
from .solutions import PARAMETER, Family, families


def _implied_bounds(condition: Node) -> Iterator[Node]:
    """Neither part of a letter exceeds its modulus."""
    if condition.op in ("lt", "le"):
        size, bound = condition.args
        if operation(size) == "abs" and size.args[0].op == "var" and is_complex(*size.args) and not is_complex(bound):
            yield from (make(condition.op, call("abs", part), lowered(bound)) for part in part_letters(*size.args))
    if condition.op in ("pd", "psd") and condition.args[0].op == "var" and is_complex(*condition.args):
        re, im = part_letters(*condition.args)
        yield make(condition.op, re)
        yield make("eq", make("neg", make("transpose", im)), im)


def lowered_context(context: Context) -> Context:
    """With two real letters for each complex one. Those that a family of solutions sets come last."""
    solved = families([given.condition for given in context.givens])
    givens = [
        Given(part, given.latex)
        for given in context.givens
        for condition in _in_place_of(given.condition, solved)
        for part in (*_implied_bounds(condition), *_parts(lowered(condition)))
    ]
    values = {letter: value.node for family in solved for letter, value in family.values.items()}
    letters = [variable for variable in context.variables if variable not in values]
    parts = (
        part for value in values.values() for part in value.walk() if part.op == "var" and part.symbol in value.free
    )
    letters += [*dict.fromkeys(part for part in parts if part.symbol.name.startswith(PARAMETER)), *values]
    variables = tuple(part for letter in letters for part in (part_letters(letter) if is_complex(letter) else [letter]))
    laws = tuple(replace(law, law=lowered(law.law)) for law in context.laws)
    return replace(context, variables=variables, givens=tuple(givens), laws=laws)


def _in_place_of(condition: Node, solved: list[Family]) -> list[Node]:
    """The first of a family's equations gives way to that family, and its others to nothing."""
    for equations, values, conditions in solved:
        if condition == equations[0]:
            return [*(part.node for part in conditions), *(make("eq", z, value.node) for z, value in values.items())]
        if condition in equations:
            return []
    return [condition]


def _parts(condition: Node) -> tuple[Node, ...]:
    parts = condition.args if condition.op == "and" else (condition,)
    return tuple(part for part in parts if part != make("eq", ZERO, ZERO))
