"""Rules for `sympy.stats`."""

from typing import Any

from ... import tree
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
    if any(symbol.serial or symbol.is_random for symbol in law.free):
        raise Unsupported(f"the law of {letter} depends on a bound letter or on another random variable")
    variable = decoder.letters.declare(letter, law.args[0].shape, Sort.RANDOM)
    decoder.laws.setdefault(letter, Law(variable, law, None, latex(make("follows", variable, law))))
    return variable


def _unconditional(expression: Any) -> Any:
    if expression._condition is not None:
        raise Unsupported("a condition on a probability or a moment is not supported")
    return expression.args


def _covariance(decoder: Decoder, covariance: Any) -> Node:
    first, *others = map(decoder.node, _unconditional(covariance))
    if any(term.shape[1:] not in ((), (tree.ONE,)) for term in (first, *others)):
        raise Unsupported("a covariance is of numbers or of columns")
    return make("cov", first, *(others or [first]))


RULES: dict[str, Rule] = {
    "Distribution": _distribution,
    "RandomSymbol": _random_letter,
    "Expectation": lambda decoder, mean: make("expect", *map(decoder.node, _unconditional(mean))),
    "Probability": lambda decoder, chance: make("prob", *map(decoder.node, _unconditional(chance))),
    "Variance": _covariance,
    "Covariance": _covariance,
}
