"""Rules for relations, connectives and sets."""

from functools import partial
from typing import Any

import sympy

from ... import tree
from ...core.antiderivatives import has_antiderivative
from ...core.complex_terms import is_complex
from ...tree import ONE, TRUE, ZERO, Node, make
from ..letters import Unsupported
from . import expansions
from .decoder import Decoder, Rule, alike

_FALSE = make("not", TRUE)
_ANY_MEMBER = sympy.Dummy("x")


def _connective(op: str, decoder: Decoder, proposition: Any) -> Node:
    return make(op, *map(decoder.node, proposition.args))


def _equivalence(decoder: Decoder, equivalence: Any) -> Node:
    first, *others = map(decoder.node, equivalence.args)
    links = [make("iff", first, other) for other in others]
    return links[0] if len(links) == 1 else make("and", *links)


def _equation(decoder: Decoder, relation: Any) -> Node:
    is_equal = isinstance(relation, sympy.Eq)
    if is_equal and isinstance(relation.rhs, sympy.Expr) and expansions.has_order_term(relation.rhs):
        return expansions.to_order(decoder, *relation.args)
    sides = list(map(decoder.node, relation.args))
    if is_equal and any(map(has_antiderivative, sides)):
        return expansions.up_to_a_constant(sides)
    sets = [side.op in tree.SETS for side in sides]
    if any(sets) and not all(sets):
        raise Unsupported("a set is compared with something that is not one")
    if all(sets):
        shape = max((side.shape for side in sides), key=len)
        sides = [side if side.args else Node("set", shape=shape) for side in sides]  # the empty set fits any shape
        return make("same", *sides) if is_equal else make("not", make("same", *sides))
    return make("eq" if is_equal else "ne", *alike(sides))


def _inequality(op: str, decoder: Decoder, relation: Any) -> Node:
    low, high = decoder.scalar(relation.lts), decoder.scalar(relation.gts)
    # `solve` writes a range that has no end as x < oo.
    is_unbounded = (relation.lts is -sympy.oo and high.op == "var") or (relation.gts is sympy.oo and low.op == "var")
    return TRUE if is_unbounded and not (is_complex(low) or is_complex(high)) else make(op, low, high)


def _membership(decoder: Decoder, member: Node, members: Any) -> Node:
    """The condition for being in a set."""
    within = partial(_membership, decoder, member)
    match members:
        case sympy.Union() | sympy.Intersection():
            return make("or" if members.is_Union else "and", *map(within, members.args))
        case sympy.Complement():
            whole, removed = map(within, members.args)
            return make("and", whole, make("not", removed))
        case sympy.ConditionSet():
            variable = decoder.fresh(members.sym)
            condition = decoder.under(members.sym, variable).node(members.condition)
            return make("and", within(members.base_set), tree.substitute(condition, {variable.symbol: member}))
        case sympy.Range() if members.step == 1:
            bounds = [(members.start, make("le", decoder.scalar(members.start), member))]
            bounds += [(members.stop, make("lt", member, decoder.scalar(members.stop)))]
            return make("and", make("whole", member), *(bound for end, bound in bounds if not end.is_infinite))
    if members is sympy.UniversalSet:
        return _membership(decoder, member, sympy.Reals)
    if members is sympy.Integers:
        return make("whole", member)
    if members is sympy.Naturals or members is sympy.Naturals0:
        return make("and", make("whole", member), make("le", ONE if members is sympy.Naturals else ZERO, member))
    if members is sympy.Complexes:
        return make("eq", member, member)
    if members is sympy.Reals and is_complex(member):
        return make("eq", make("conj", member), member)
    if members is sympy.Reals and member.op == "var":
        return TRUE
    return make("member", member, decoder.node(members))


def _by_condition(decoder: Decoder, members: Any) -> Node:
    if isinstance(members, sympy.Range) and members.step != 1:
        raise Unsupported("a Range must go in steps of 1")
    variable = decoder.fresh(_ANY_MEMBER)
    return make("builder", variable, variable, _membership(decoder.under(_ANY_MEMBER, variable), variable, members))


def _image(decoder: Decoder, image: Any) -> Node:
    if len(image.base_sets) > 1:
        raise Unsupported("an ImageSet must have one variable")
    (letter,), (base,) = image.lamda.variables, image.base_sets
    variable = decoder.fresh(letter, whole=bool(base.is_subset(sympy.Integers)))
    inner = decoder.under(letter, variable)
    condition = TRUE if base is sympy.Integers else _membership(inner, variable, base)
    return make("builder", variable, inner.node(image.lamda.expr), condition)


def _interval(decoder: Decoder, interval: Any) -> Node:
    brackets = ("(" if interval.left_open else "[") + (")" if interval.right_open else "]")
    return make("interval", decoder.scalar(interval.start), decoder.scalar(interval.end), data=brackets)


RULES: dict[str, Rule] = {
    **{op.capitalize(): partial(_connective, op) for op in ("and", "or", "not", "implies")},
    **dict.fromkeys(("Union", "Intersection", "Complement", "ConditionSet"), _by_condition),
    **dict.fromkeys(("Range", "Integers", "Naturals"), _by_condition),
    **dict.fromkeys(("StrictLessThan", "StrictGreaterThan"), partial(_inequality, "lt")),
    **dict.fromkeys(("LessThan", "GreaterThan"), partial(_inequality, "le")),
    **dict.fromkeys(("Equality", "Unequality"), _equation),
    "Equivalent": _equivalence,
    "BooleanTrue": lambda *_: TRUE,
    "BooleanFalse": lambda *_: _FALSE,
    "AtOnePoint": lambda decoder, given: decoder.node(given.args[0]),
    "Contains": lambda decoder, relation: _membership(decoder, decoder.node(relation.args[0]), relation.args[1]),
    "EmptySet": lambda *_: make("set"),
    "FiniteSet": lambda decoder, members: make("set", *alike(list(map(decoder.node, members.args)))),
    "Interval": _interval,
    "ImageSet": _image,
}
