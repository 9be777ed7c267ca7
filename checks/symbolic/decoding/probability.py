"""Rules for `sympy.stats`."""

from typing import Any

from sympy import Symbol
from sympy.logic.boolalg import Boolean

from ... import tree
from ...core.conditioning import Condition
from ...core.latex import latex
from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import Node, make
from ..letters import Unsupported
from .decoder import Decoder, Rule


def _distribution(decoder: Decoder, distribution: Any) -> Node:
    from ..laws import BY_KIND

    family = BY_KIND.get(type(distribution))
    parameters = family.parameters(*distribution.args) if family else None
    if not family or parameters is None:
        raise Unsupported(f"{distribution} has no counterpart among stepcheck's laws")
    return make("law", *map(decoder.matrix if family.of_vectors else decoder.scalar, parameters), data=family.law)


def _random_letter(decoder: Decoder, letter: Any) -> Node:
    """One that `sympy.stats` has made carries its law. Any other has it from a given."""
    shape = decoder.shape(letter) if letter.is_Matrix else ()
    distribution = getattr(letter.pspace, "distribution", None) if letter.pspace.args else None
    if distribution is None:
        return decoder.letters.declare(letter, shape, Sort.RANDOM)
    law = decoder.node(distribution)
    if any(symbol.serial for symbol in law.free):
        raise Unsupported(f"the law of {letter} depends on a bound letter")
    variable = decoder.letters.declare(letter, law.args[0].shape, Sort.RANDOM)
    decoder.laws.setdefault(letter, Law(variable, law, None, latex(make("follows", variable, law))))
    return variable


def _split(decoder: Decoder, expression: Any) -> tuple[list[Node], Condition]:
    """The arguments of a probability or a moment, and its condition: a relation, or a random term."""
    condition = expression._condition
    if condition is None:
        return list(map(decoder.node, expression.args)), Condition()
    terms, given = list(map(decoder.node, expression.args[:-1])), decoder.node(condition)
    is_event = isinstance(condition, Boolean) and not isinstance(condition, Symbol)
    laws = (law.law.data for law in decoder.laws.values() if law.variable.symbol in given.free and law.law.args)
    if not tree.random_among(given.free) or (given.op == "eq" and not tree.COUNTS.issuperset(laws)):
        raise Unsupported("a condition must be random, and cannot be one value of a continuous variable")
    return terms, Condition(given) if is_event else Condition(None, (given,))


def _mean(decoder: Decoder, mean: Any) -> Node:
    terms, condition = _split(decoder, mean)
    return condition.mean(*terms)


def _probability(decoder: Decoder, chance: Any) -> Node:
    terms, condition = _split(decoder, chance)
    return condition.probability(*terms)


def _covariance(decoder: Decoder, covariance: Any) -> Node:
    (first, *others), condition = _split(decoder, covariance)
    if any(term.shape[1:] not in ((), (tree.ONE,)) for term in (first, *others)):
        raise Unsupported("a covariance is of numbers or of columns")
    return condition.covariance(first, *(others or [first]))


RULES: dict[str, Rule] = {
    "Distribution": _distribution,
    "RandomSymbol": _random_letter,
    "Expectation": _mean,
    "Probability": _probability,
    "Variance": _covariance,
    "Covariance": _covariance,
}
