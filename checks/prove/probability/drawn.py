"""A moment under a law of its own, as that of a new random letter."""

from dataclasses import replace

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import BINDERS, ONE, Node, Symbol, make, substitute, var
from ..kernel.build import AVERAGES
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from .laws import Distribution

_COUNT = "letters drawn"


def of_drawn(goal: Goal, node: Node) -> Node:
    """The value of the moment, in which the new letter must no longer stand."""
    letter, moment, stated, condition = node.args
    # What one proof remembers is shared by its goals, so no two laws may ever have the same letter.
    goal.work.shared[_COUNT] = count = goal.work.shared.get(_COUNT, 0) + 1
    symbol = replace(letter.symbol, serial=-count, sort=Sort.RANDOM)
    law = Law.stated_by(stated, var(symbol, letter.shape))
    if law.free & goal.random:
        raise NoProof("a law with a random parameter")
    goal.require(condition, _conditions(law))
    inner = _with_law(goal, law, node)
    value = _evaluated(inner, substitute(moment, {letter.symbol: law.variable}), symbol)
    if symbol in value.free:
        raise NoProof("no formula for", node)
    return value


def _evaluated(goal: Goal, term: Node, letter: Symbol) -> Node:
    """The term with its moments of the letter worked out. Those of matrices give way one rule at a time."""
    if letter not in term.free:
        return term
    if not term.shape:
        return goal.normal(term)
    if term.op in ("sum", "tabulate"):
        inner, index, body = goal.under(term)
        return Node(term.op, (index, _evaluated(inner, body, letter), *term.args[2:]), shape=term.shape)
    if term.op not in AVERAGES:
        return term if term.op in BINDERS else term.map(lambda part: _evaluated(goal, part, letter))
    lowered = goal.lower(term)
    if isinstance(lowered, Poly) or lowered == term:
        raise NoProof("no formula for", term)
    goal.spend()
    return _evaluated(goal, lowered, letter)


def _conditions(law: Law) -> Node:
    """What the parameters must meet for there to be such a variable."""
    *_, last = law.law.args
    is_covariance = last.shape and law.law.data in ("normal", "moments")
    conditions = make("psd", last) if is_covariance else Distribution(law.law).conditions
    if not law.index:
        return conditions
    size, _ = law.variable.shape
    return make("and", make("le", ONE, size), make("each", law.index, conditions, ONE, size))


def _with_law(goal: Goal, law: Law, node: Node) -> Goal:
    """The goal with one more independent variable. The letters that are bound around the node are free in it."""
    context = goal.context
    letters = (part for part in node.walk() if part.op == "var" and part.symbol in node.free)
    variables = tuple(dict.fromkeys((*context.variables, *letters, law.variable)))
    return goal.afresh(replace(context, variables=variables, laws=(*context.laws, law)))
