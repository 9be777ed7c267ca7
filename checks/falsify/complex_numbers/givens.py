"""Givens on complex letters, in a form from which values can be built."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...core.complex_terms import is_complex, operation
from ...core.sorts import Sort
from ...core.statement import Context, Given
from ...core.terms import Term, equal, function
from ...core.terms import operation as term
from ...tree import ONE, PI, ZERO, I, Node, Symbol, call, make, var
from .pairs import lowered, part_letters

PARAMETER = "?"  # starts the name of a letter that only serves to build values

_I = Term(I)


class Family(NamedTuple):
    """Values of a letter that certainly meet an equation, for any parameters that meet the conditions."""

    letter: Node
    value: Term
    parameters: tuple[Term, ...]
    conditions: tuple[Term, ...] = ()


def _parameter(letter: Node, name: str, sort: Sort = Sort.REAL) -> Term:
    return Term(var(Symbol(PARAMETER + name + letter.symbol.name, letter.symbol.serial, sort), letter.shape))


def _on_a_circle(z: Node, radius: Term) -> Family:
    """The rational points."""
    t = _parameter(z, "t")
    return Family(z, radius * (1 + _I * t) / (1 - _I * t), (t,), (radius >= 0,))


def _roots_of_unity(z: Node, order: Term) -> Family:
    k = _parameter(z, "k", Sort.WHOLE)
    root = function("exp")(2 * Term(PI) * _I * k / order)
    return Family(z, root, (k,), (term("whole", order), k >= 0, k <= order - 1))


def _unitary(u: Node) -> Family:
    """Cayley's transform of a skew-Hermitian matrix."""
    p, q, one = _parameter(u, "p"), _parameter(u, "q"), Term(Node("identity", shape=u.shape))
    skew = p - p.T + _I * (q + q.T)
    return Family(u, 2 * term("inverse", one + skew) - one, (p, q))


def _family(left: Node, right: Node) -> Family | None:
    """Solutions of an equation that random values would hardly ever meet."""
    letters = {part for part in left.walk() if part.op == "var" and is_complex(part)}
    if len(letters) != 1:
        return None
    (z,) = letters
    if z.shape:
        adjoint = make("adjoint", z)
        is_gram = left in (make("matmul", adjoint, z), make("matmul", z, adjoint)) and right.op == "identity"
        is_unitary = is_gram or (left, right) == (adjoint, make("inverse", z))
        return _unitary(z) if is_unitary and z.shape == z.shape[::-1] else None
    if z.symbol in right.free or is_complex(right):
        return None
    if left == call("abs", z):
        return _on_a_circle(z, Term(right))
    if left.op == "pow" and left.args[0] == z and right == ONE and not is_complex(left.args[1]):
        return _roots_of_unity(z, Term(left.args[1]))
    return None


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
    """With two real letters for each complex one."""
    families: dict[Node, Family] = {}
    givens = []
    for given in context.givens:
        conditions = [given.condition]
        sides = given.condition.args
        family = (_family(*sides) or _family(*sides[::-1])) if given.condition.op == "eq" else None
        if family and families.setdefault(family.letter, family) is family:
            conditions = [part.node for part in (*family.conditions, equal(Term(family.letter), family.value))]
        for condition in conditions:
            givens += [Given(part, given.latex) for part in (*_implied_bounds(condition), *_parts(lowered(condition)))]
    variables: list[Node] = []
    for variable in context.variables:
        variables += [parameter.node for parameter in families[variable].parameters] if variable in families else []
        variables += part_letters(variable) if is_complex(variable) else [variable]
    laws = tuple(replace(law, law=lowered(law.law)) for law in context.laws)
    return replace(context, variables=tuple(variables), givens=tuple(givens), laws=laws)


def _parts(condition: Node) -> tuple[Node, ...]:
    return (
        tuple(part for part in condition.args if part != make("eq", ZERO, ZERO))
        if condition.op == "and"
        else (condition,)
    )
