"""Chains of typed numbers: which decimals are rounded, and what each link then claims."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from ..tree import PI, SETS, Node, make, num
from .arithmetic import resolved
from .closing import is_closed, with_data
from .logic import relation
from .meaning import reader_in
from .reader import Reader
from .scope import Scope
from .syntax import Syntax, Unreadable, fault
from .units import as_node, dimension, has_units, unit_of

_EQUAL = ("=", r"\approx")
# A typed decimal may have been rounded only where it is reached through these.
_ARITHMETIC = {"product", "add", "neg", "frac", "slash", "times", "group", "list", "matrix", "row", "root", "percent"}
_ARITHMETIC |= {"power", "abs", "function"}
_MOMENTS = ("E", "Var", "Cov", "Corr", "SD", "Pr")


class Comparison(NamedTuple):
    """One link of a chain as it is written, and how to find what it claims."""

    left: Syntax
    sign: Syntax
    right: Syntax
    meaning: Callable[[Reader], Node]


def comparisons(scope: Scope, parts: tuple[Syntax, ...]) -> Iterator[Comparison]:
    """The links of a chain, whose `parts` are its members with the relations between them."""
    exact: Syntax | None = None  # the first closed member of a run of equalities
    for at in range(0, len(parts) - 1, 2):
        left, sign, right = parts[at : at + 3]
        meaning = partial(relation, left=left, sign=sign, right=right)
        exact = exact or left if sign.text in _EQUAL and _is_number(scope, left) else None
        approximated = sign.text == r"\approx" and _is_result(right)  # its letters may cancel
        if (approximated and not left.text.startswith("arg")) or (exact and _is_number(scope, right)):
            meaning = partial(_numerical, exact=exact or left, sign=sign, right=right, later=parts[at + 3 :])
        elif sign.text in _EQUAL and left.text.startswith("arg") and _is_result(right):
            meaning = partial(_optimiser, left=left, sign=sign, right=right)
        yield Comparison(left, sign, right, meaning)
        if exact and _is_result(exact) and _is_number(scope, right) and not _has_decimals(right):
            exact = right  # the first member was the rounded result of this one


@lru_cache(maxsize=256)
def _is_number(scope: Scope, member: Syntax) -> bool:
    reader = reader_in(scope)
    try:
        value = reader.term(member)
        return value.op not in SETS and is_closed(reader.shapes.settled(value), scope)
    except Unreadable:
        return False


def _numerical(reader: Reader, exact: Syntax, sign: Syntax, right: Syntax, later: tuple[Syntax, ...]) -> Node:
    """A later member of a closed chain against the first, allowing for the digits to which it is printed."""
    approximate = sign.text == r"\approx"
    loose = _loosened(reader, right, approximate)
    first = _loosened(reader, exact, approximate) if _is_result(exact) else None
    if first and (first != exact if loose == right else not _is_result(right)):
        exact, right, loose = right, exact, first  # the result stands on the left
    if approximate and loose == right and not any(part.kind == "val" for part in right.walk()):
        hint = "Write a decimal on the right, whose digits say how close it is."
        raise fault("unsupported", sign, "Nothing says how close this approximation is.", hint)
    value, printed = reader.term(exact), reader.term(loose)
    printed = reader.shapes.multiply([printed, *_implied_unit(reader, value, printed, later)])
    return make("eq" if loose == right else "rounds", *reader.shapes.alike([value, printed], "compare"))


def _optimiser(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """There is one optimiser, and it rounds to the printed number."""
    optimisers, printed = reader.term(left), reader.term(_loosened(reader, right, sign.text != "="))
    if printed.op == "neg":
        printed = printed.args[0].map(lambda part: num(-part.value) if part is printed.args[0].args[0] else part)
    if printed.op != "about" or optimisers.shape or with_data(optimisers, reader.scope).free:
        return relation(reader, left, sign, right)
    value, allowance = (part.value for part in printed.args)
    best = reader.scope.fresh("t")[1]
    near = make("and", make("le", num(value - allowance), best), make("le", best, num(value + allowance)))
    return make("exists", best, make("same", optimisers, make("set", best)), near)


def _implied_unit(reader: Reader, exact: Node, printed: Node, later: tuple[Syntax, ...]) -> list[Node]:
    """A member without a unit has that of the chain's last member, or else that of the data."""
    exact = with_data(exact, reader.scope)
    if has_units(with_data(printed, reader.scope)) or printed.free or not has_units(exact):
        return []
    if later and all(sign.text in _EQUAL for sign in later[::2]) and _is_number(reader.scope, later[-1]):
        last = with_data(reader.term(later[-1]), reader.scope)
        exact = last if has_units(last) else exact
    unit = unit_of(exact)
    return [as_node(unit)] if unit and (dimension(unit) or PI not in printed.walk()) else []  # π/6 and 30° are radians


def _has_decimals(syntax: Syntax) -> bool:
    return any(part.kind == "number" and "." in part.text for part in syntax.walk())


def _is_result(syntax: Syntax) -> bool:
    """One printed number, perhaps with a sign, a power of ten or a unit; or a matrix of them."""
    if syntax.kind in ("neg", "percent", "matrix", "row", "list", "group"):
        return all(map(_is_result, syntax.args))
    if syntax.kind in ("times", "product"):
        bases = [
            factor.args[0] if factor.kind == "power" else factor for arg in syntax.args[1:] for factor in arg.factors
        ]
        return _is_result(syntax.args[0]) and all(base.kind == "word" or base.text == "10" for base in bases)
    return syntax.kind == "number" or (syntax.kind == "power" and syntax.text == r"\circ")


def _loosened(reader: Reader, syntax: Syntax, approximate: bool) -> Syntax:
    """With each decimal marked as rounded; after `\\approx`, a whole result too."""
    whole = approximate and _is_result(syntax)
    if syntax.kind == "number":
        return syntax._replace(kind="rounded") if whole or "." in syntax.text else syntax
    if syntax.kind not in _ARITHMETIC or syntax.text in _MOMENTS:
        return syntax
    if syntax.kind == "product" and len(factors := resolved(reader, syntax)) != len(syntax.args):
        loose = tuple(_loosened(reader, factor, False) for factor in factors)
        return syntax if loose == tuple(factors) else syntax._replace(args=loose)
    scaled = syntax.kind in ("times", "product", "power")
    args = (_loosened(reader, arg, whole and not (scaled and at)) for at, arg in enumerate(syntax.args))
    return syntax._replace(args=tuple(args))
