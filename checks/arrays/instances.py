"""The exact values of a step's letters: drawing them by name, and checking those that a caller gives."""

from collections.abc import Mapping
from fractions import Fraction
from numbers import Rational
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import falsify
from ..core.identifiers import identifiers
from ..core.sorts import Sort
from ..core.statement import Given, Statement
from ..read.meaning.with_data import outside_moments
from ..tree import ONE, TRUE, ZERO, Node, Symbol, make, num, substitute
from .arguments import Signature
from .frames import Frame, strictly
from .givens import Checks, broken, with_supports

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class Instances:
    """A case has the letters of the claim, and may have those that the givens tie to them."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        proposition, self._context = statement.proposition, statement.within_reach().context
        used = proposition.free.union(*(given.condition.free for given in self._context.givens))
        self._functions = sorted(symbol for symbol in used if symbol.sort is Sort.FUNCTION)
        self._letters = {letter.symbol: letter for letter in self._context.variables}
        self._names = identifiers([*self._letters, *self._functions])
        # A random letter under an expectation takes no value, but the parameters of its law do.
        laws = [law for law in self._context.laws if law.variable.symbol in proposition.free]
        needed = proposition.free.union(*(law.free for law in laws))
        valued = outside_moments(proposition) if all(law.is_plain for law in laws) else frozenset()
        self._needed = {symbol for symbol in needed if not symbol.is_random or symbol in valued}

    def cases(self) -> "SearchStrategy[dict[str, Any]]":
        return falsify.cases(self._statement.proposition, self._statement.context).map(self._by_name)

    def _by_name(self, case: Mapping[Symbol, Any]) -> dict[str, Any]:
        """With columns flat, and without the sizes that they show."""
        named = {}
        for symbol, name in self._signature(set(case), kept=set()).names.items():
            is_column = symbol in self._letters and self._letters[symbol].shape[1:] == (ONE,)
            named[name] = tuple(entry for (entry,) in case[symbol]) if is_column else case[symbol]
        return named

    def _signature(self, symbols: set[Symbol], kept: set[Symbol]) -> Signature:
        letters = [letter for symbol, letter in self._letters.items() if symbol in symbols]
        sizes = {symbol for letter in letters for symbol in letter.free} - symbols
        letters += [self._letters[symbol] for symbol in sorted(sizes)]
        return Signature(letters, symbols.intersection(self._functions), kept, self._names)

    def values(self, case: Mapping[str, Any]) -> dict[Symbol, object]:
        """The case by letter, with its sizes and with each array as rows. Raises if the notes do not allow it."""
        given = {symbol for symbol, name in self._names.items() if name in case}
        signature = self._signature(given | self._needed, kept=given)
        signature.require_keywords(case, "This step")
        with strictly():
            frame = signature.bind(case)
            values = {symbol: self._exact(symbol, case, frame) for symbol in frame.letters}
            for condition in with_supports(self._context):
                if condition.condition.free <= values.keys():
                    self._require(condition, values, Checks([condition], signature), frame)
        return values

    def _exact(self, symbol: Symbol, case: Mapping[str, Any], frame: Frame) -> object:
        """The caller's own numbers, of which the frame has only floats."""
        if symbol in self._functions:
            return frame.letters[symbol]
        floats = frame.letters[symbol]
        entries = np.array(case.get(self._names[symbol], floats), dtype=object).reshape(floats.shape)
        if symbol.is_whole:
            entries = np.vectorize(int, otypes=[object])(entries)
        return tuple(map(tuple, entries.tolist())) if entries.ndim else entries.item()

    def _require(self, given: Given, values: Mapping[Symbol, object], checks: Checks, frame: Frame) -> None:
        """Exact values are judged exactly. Floats, and what that leaves open, are judged to within rounding."""
        holds = _holds_exactly(given.condition, values)
        if not holds:
            checks.require(frame)  # which also names the entry at fault
        if holds is False:
            names = ", ".join(self._names[symbol] for symbol in sorted(given.condition.free))
            raise broken(given, f"look at the exact value of {names}.")


def _holds_exactly(condition: Node, values: Mapping[Symbol, Any]) -> bool | None:
    written = {}
    for symbol in condition.free:
        entries = np.array(values[symbol], dtype=object)
        if not all(isinstance(entry, Rational) for entry in entries.flat):
            return None
        numbers = tuple(num(Fraction(int(entry.numerator), int(entry.denominator))) for entry in entries.flat)
        written[symbol] = Node("matrix", numbers, shape=tuple(map(num, entries.shape))) if entries.ndim else numbers[0]
    try:
        return bool(falsify.evaluate(make("cases", ONE, substitute(condition, written), ZERO, TRUE)) == 1)
    except falsify.Undefined:
        return False
    except falsify.Unknown:
        return None
