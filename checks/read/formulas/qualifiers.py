"""Conditions that are not assumed, but say how a relation is meant: a limit, an order, a tolerance."""

from collections.abc import Callable
from dataclasses import replace

from ..syntax.doubts import AS_EXPANSION, LOOSER, Doubt
from ..syntax.nodes import Syntax
from ..syntax.qualifiers import ORDERS, is_limit
from .conditions import Qualified, is_bound, subject_of

_CLOSE, _LOOSE = "1", "10"  # per cent


def with_qualified_relations(item: Qualified, takes_other: Callable[[Doubt], bool]) -> Qualified:
    """With such conditions made the arguments of each relation that they bear on."""
    if not item.conditions:
        return item
    qualifiers = [part for part in item.conditions if is_qualifier(part)]
    approximates = any(part.kind == "relation" and part.text == r"\approx" for part in item.statement.walk())
    extents = _extent(item, takes_other) if approximates and not qualifiers else []
    statement = _qualified(item.statement, tuple(qualifiers + extents))
    if statement == item.statement:
        return item
    return replace(item, statement=statement, conditions=[part for part in item.conditions if part not in qualifiers])


def is_qualifier(condition: Syntax) -> bool:
    return condition.kind in ("accuracy", "within") or is_limit(condition)


def _extent(item: Qualified, takes_other: Callable[[Doubt], bool]) -> list[Syntax]:
    """A range without a tolerance, as its letter and the percentage that is taken for one."""
    bounds = [part for part in item.conditions if part.kind == "chain" and is_bound(part) and r"\ne" not in part.signs]
    if not bounds or not (letter := subject_of(bounds[0])):
        return []
    number = letter._replace(kind="number", args=(), text=_LOOSE if takes_other(LOOSER) else _CLOSE)
    percentage = number._replace(kind="percent", args=(number,), text="")
    return [letter._replace(kind="extent", args=(letter, percentage), text="expansion" * takes_other(AS_EXPANSION))]


def _qualified(statement: Syntax, qualifiers: tuple[Syntax, ...]) -> Syntax:
    if statement.kind in ("arrows", "group", "list"):
        return statement.with_args(*(_qualified(part, qualifiers) for part in statement.args))
    if statement.kind != "chain":
        return statement
    limits = tuple(qualifier for qualifier in qualifiers if qualifier.kind == "chain")
    names_order = any(qualifier.kind == "accuracy" for qualifier in qualifiers)
    parts = [statement.left]
    for _, sign, right in statement.links:
        has_order = sign.text == "=" and any(part.key in ORDERS for part in right.walk())
        if sign.text == r"\approx" or (sign.text == "=" and names_order and not has_order):
            own = qualifiers
        elif sign.text == r"\propto":
            own = sign.args
        else:
            own = limits if has_order or sign.text in (r"\sim", r"\to") else ()
        parts += [sign.with_args(*own), right]
    return statement.with_args(*parts)
