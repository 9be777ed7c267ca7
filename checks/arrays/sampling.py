"""Arguments for a definition, drawn by Hypothesis, on which any two sound programs for it agree."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from .. import falsify
from ..core.defined import ArgumentError
from ..core.sorts import Sort
from ..core.statement import Context, Given
from ..tree import ONE, Node, Symbol, call, make, num, substitute
from .frames import EPSILON, Value, strictly
from .function import ArrayFunction
from .givens import with_supports

_RELATIVE, _ABSOLUTE = 1e-6, 1e-12  # the tolerances of `pytest.approx`
_WORST_CONDITION = 1e3  # normal equations square it, and then still keep ten digits
_ROUNDINGS = 300  # another program's error is taken as that of this many roundings of each argument
_NUDGE = 1e-9


def cases(function: ArrayFunction) -> SearchStrategy[dict[str, Any]]:
    """Floats, ints, arrays and callables by keyword, which meet the givens and leave the formula well conditioned."""
    defined, signature = function.defined, function.signature
    # An observed value of a random letter is any real number that its law allows.
    random = [law.variable for law in defined.context.laws]
    real = {letter.symbol: replace(letter, data=replace(letter.symbol, sort=Sort.REAL)) for letter in random}
    of_values = [given for given in with_supports(defined.context) if not _has_moments(given.condition)]
    of_values.append(Given(_is_defined(defined.term), rf"{defined.name} \text{{ is defined}}"))
    givens = tuple(Given(substitute(given.condition, real), given.latex) for given in of_values)
    context = Context(tuple(substitute(variable, real) for variable in defined.context.variables), givens)
    letters = {signature.names[letter.symbol]: substitute(letter, real) for letter in signature.letters}

    def as_arguments(case: Mapping[Symbol, object]) -> dict[str, Any]:
        numbers = {name: _as_floats(letter, case[letter.symbol]) for name, letter in letters.items()}
        return numbers | {signature.names[symbol]: case[symbol] for symbol in signature.functions}

    everything = Node("set", (substitute(defined.term, real), *letters.values()))  # a parameter may go unused
    drawn = falsify.cases(everything, context, modest=True).map(as_arguments)
    return drawn.filter(lambda arguments: is_well_conditioned(function, arguments))


def _is_defined(term: Node) -> Node:
    """A condition that holds wherever the term has a value, so that few draws are wasted where it has none."""
    return make("lt", num(-1), make("norm", term) if term.shape else call("abs", term))


def _has_moments(condition: Node) -> bool:
    return any(part.op in ("expect", "cov", "prob", "follows") for part in condition.walk())


def _as_floats(letter: Node, value: Any) -> Value:
    array = np.array(value, dtype=int if letter.symbol.is_whole else float)
    if not letter.shape:
        return array.item()
    return array.ravel() if letter.shape[1] == ONE else array


def is_well_conditioned(function: ArrayFunction, arguments: Mapping[str, Any]) -> bool:
    """Whether the value is defined, and so steady that rounding errors stay within the tolerances."""
    try:
        value = function(arguments)
        with strictly():
            frame = function.signature.bind({name: _nudged(argument) for name, argument in arguments.items()})
            change = np.abs(function.evaluate(frame) - value)
    except ArgumentError:
        return False
    error = change * (_ROUNDINGS * EPSILON / _NUDGE)
    is_steady = np.all(error <= np.maximum(_RELATIVE * np.abs(value), _ABSOLUTE))
    return bool(is_steady) and max(frame.conditioning, default=1) <= _WORST_CONDITION


def _nudged(argument: Any) -> Any:
    """With each real entry a little larger, by uneven amounts. A symmetric matrix stays symmetric."""
    array = np.asarray(argument)
    if array.dtype.kind != "f":
        return argument
    steps = np.random.default_rng(array.size).uniform(size=array.shape)
    if array.ndim == 2 and len(array) == len(array.T):
        steps = (steps + steps.T) / 2
    return array + _NUDGE * np.abs(array).max() * steps
