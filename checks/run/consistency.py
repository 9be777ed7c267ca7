"""Whether the givens of a scope can hold together. Anything would follow from givens that cannot."""

from collections.abc import Sequence
from dataclasses import replace

from ..core.reading import Premises
from ..core.report import Problem
from ..core.statement import Given, Statement
from ..falsify import falsify, instance
from ..prove import prove
from ..tree import Node, make
from .blow_up import blowing_up


def consistency(premises: Premises) -> Problem | None:
    """The givens' contradiction, if they have one. It is placed at the first given that cannot join those before it."""
    context = premises.context
    search = instance(context)
    if search.found and (equation := blowing_up(context)):
        message = f"The solution of ${equation.latex}$ reaches infinity in a finite time, so none holds throughout."
        hint = r"Give the equation up to the pole, as in `\forall t < 1 :`."
        return Problem(premises.places[context.givens.index(equation)], "contradictory-givens", message, hint)
    if search.found:
        return None if premises.may_pin else _forced_equality(premises)
    if search.broken:
        message = f"The given ${search.broken.latex}$ does not hold for these data."
        place = premises.places[context.givens.index(search.broken)]
        return Problem(place, "contradictory-givens", message, "Mend the data, or declare the letter again.")
    for count, (given, place) in enumerate(zip(context.givens, premises.places)):
        before = replace(context, givens=context.givens[:count])
        if prove(Statement(make("not", given.condition), before)):
            message = f"The given ${given.latex}$ contradicts those before it."
            return Problem(
                place, "contradictory-givens", message, "Anything would follow from them, so nothing is proved."
            )
    obstacle = search.obstacle or "no values were found that meet them all"
    message = f"The givens may be contradictory: {obstacle}."
    return Problem(
        premises.places[-1], "contradictory-givens", message, "Define a letter with `:=` in place of an equation."
    )


def _forced_equality(premises: Premises) -> Problem | None:
    """An inequality that the others leave no room to be strict, as in `x ≥ 0` with `x ≤ 0`. Equations may force it."""
    context = premises.context
    bounds = [given for given in context.givens if _without_ranges(given.condition).op != "eq"]
    without_equations = replace(context, givens=tuple(bounds))
    for given in reversed(bounds):
        inequality = _without_ranges(given.condition)
        if inequality.op != "le" or not inequality.free or _is_lone_lower_bound(given, bounds):
            continue
        equality = Statement(_as_equation(given.condition), without_equations)
        if not falsify(equality).witness and prove(equality):
            message = f"With the other givens, ${given.latex}$ can only hold as an equation."
            hint = "Give each case a block or a list item of its own. If the equation is meant, write that."
            return Problem(premises.places[context.givens.index(given)], "degenerate", message, hint)
    return None


def _without_ranges(condition: Node) -> Node:
    """What is said for each index."""
    while condition.op == "each":
        _, condition, *_ = condition.args
    return condition


def _as_equation(inequality: Node) -> Node:
    if inequality.op == "each":
        index, body, *limits = inequality.args
        return make("each", index, _as_equation(body), *limits)
    return make("eq", *inequality.args)


def _is_lone_lower_bound(given: Given, bounds: Sequence[Given]) -> bool:
    """Whether it is like N ≥ 1, with nothing else that could hold N down. That spares most scopes any work."""
    low, letter = _without_ranges(given.condition).args
    if low.op != "num" or letter.op != "var":
        return False
    others = [_without_ranges(other.condition) for other in bounds if other != given]
    lesser_sides = [other.args[0] for other in others if other.args]
    return not any(side == letter or letter in side.args for side in lesser_sides)
