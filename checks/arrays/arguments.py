"""The keywords of a formula, and the checks that their values are numbers of the right shapes."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from ..core.defined import ArgumentError
from ..core.identifiers import identifiers
from ..core.latex import latex
from ..core.sorts import Sort
from ..tree import ONE, Node, Symbol
from .frames import Frame, Value
from .rewriting import total
from .table import RULES


class Signature:
    """The letters for which a caller gives values. A size that an array shows is not among them."""

    def __init__(
        self,
        letters: Iterable[Node],
        functions: Iterable[Symbol] = (),
        kept: Collection[Symbol] = (),
        names: Mapping[Symbol, str] | None = None,
    ) -> None:
        """`kept` are letters that must be given even if they are sizes."""
        letters = list(letters)
        sizes = {_only_letter(size) for letter in letters for size in letter.shape}
        self.letters = [letter for letter in letters if letter.symbol not in sizes or letter.symbol in kept]
        self.functions = sorted(functions)
        symbols = [*(letter.symbol for letter in self.letters), *self.functions]
        names = names or identifiers(symbols)
        self.names = {symbol: names[symbol] for symbol in symbols}
        self.known = frozenset(self.names).union(letter.symbol for letter in letters)
        self._totals = {letter: total(letter) for letter in self.letters if letter.shape[1:] == (ONE,)}

    def bind(self, arguments: Mapping[str, object]) -> Frame:
        """The frame of these arguments, with the sizes that they show. Raises if one is not of its letter's type."""
        values: dict[Symbol, Value] = {}
        frame = Frame(RULES, values)
        for symbol in self.functions:
            if not callable(function := arguments[self.names[symbol]]):
                raise ArgumentError(f"{self.names[symbol]} must be a function, not {type(function).__name__}.")
            values[symbol] = function
        for letter in self.letters:
            name = self.names[letter.symbol]
            values[letter.symbol] = _shaped(name, letter, _as_floats(name, arguments[name]))
        self._find_sizes(values)
        for letter in self.letters:
            self._check_entries(frame, letter)
        return frame

    def require_keywords(self, given: Collection[str], caller: str) -> None:
        wanted = self.names.values()
        faults = [f"{name} is missing" for name in wanted if name not in given]
        faults += [f"{name} is not one of them" for name in given if name not in wanted]
        if faults:
            raise TypeError(f"{caller} takes the keywords ({', '.join(wanted)}): {', '.join(faults)}.")

    def _find_sizes(self, values: dict[Symbol, Value]) -> None:
        """Take each size from the first array that shows it, and require the others to agree."""
        axes = [(letter, axis, size) for letter in self.letters for axis, size in enumerate(letter.shape)]
        counts = [letter.symbol for letter in self.letters if not letter.shape]
        sources = {symbol: f"{self.names[symbol]} is {values[symbol]:g}" for symbol in counts}
        for letter, axis, size in axes:
            if (symbol := _only_letter(size)) and symbol not in values:
                values[symbol] = _solved(size, symbol, values[letter.symbol].shape[axis])
                sources[symbol] = self._extent(letter, axis, values)
        frame = Frame(RULES, values)
        for letter, axis, size in axes:
            is_whole = all(values[symbol] % 1 == 0 for symbol in size.free)
            if not is_whole or frame.value(size) != values[letter.symbol].shape[axis]:
                others = "".join(f", and {sources[symbol]}" for symbol in sorted(size.free) if is_whole)
                raise ArgumentError(f"{self._extent(letter, axis, values)}, but must have {latex(size)}{others}.")

    def _extent(self, letter: Node, axis: int, values: Mapping[Symbol, Value]) -> str:
        count = values[letter.symbol].shape[axis]
        one, many = ("entry", "entries") if letter.shape[1] == ONE else [("row", "rows"), ("column", "columns")][axis]
        return f"{self.names[letter.symbol]} has {count} {one if count == 1 else many}"

    def _check_entries(self, frame: Frame, letter: Node) -> None:
        value = frame.letters[letter.symbol]
        if not self._has_finite_sum(frame, letter):
            self._refuse_any(letter, value, ~np.isfinite(value), "finite")
        if letter.symbol.sort is Sort.WHOLE:
            self._refuse_any(letter, value, value % 1 != 0, "a whole number")

    def _has_finite_sum(self, frame: Frame, letter: Node) -> bool:
        """Then every entry is finite. This takes one pass, and the formula often needs a column's sum anyway."""
        try:
            summed = frame.value(self._totals[letter]) if letter in self._totals else frame.value(letter).sum()
        except (ArgumentError, FloatingPointError):
            return False
        return bool(np.isfinite(summed))

    def _refuse_any(self, letter: Node, value: Value, faulty: Value, wanted: str) -> None:
        if faulty.any():
            place = tuple(np.argwhere(faulty)[0])
            raise ArgumentError(f"{self.entry(letter, place)} is {value[place]}, but must be {wanted}.")

    def entry(self, letter: Node, place: tuple[int, ...]) -> str:
        """An entry as the caller would write it."""
        return _subscripted(self.names[letter.symbol], place[:1] if letter.shape[1:] == (ONE,) else place)


def _subscripted(name: str, place: Iterable[int]) -> str:
    return f"{name}[{indices}]" if (indices := ", ".join(map(str, place))) else name


def _only_letter(size: Node) -> Symbol | None:
    """The n of a size such as n or 2n + 1, which the size then determines."""
    letters = [part for part in size.walk() if part.op == "var"]
    is_linear = all(part.op in ("var", "num", "add", "neg", "mul") for part in size.walk())
    return letters[0].symbol if is_linear and len(letters) == 1 else None


def _solved(size: Node, letter: Symbol, count: int) -> Value:
    if size.op == "var":
        return np.float64(count)
    at_zero, at_one = (Frame(RULES, {letter: np.float64(value)}).value(size) for value in (0, 1))
    return (count - at_zero) / (at_one - at_zero)


def _as_floats(name: str, given: Any) -> Value:
    """A read-only array, which shares the caller's memory where it can."""
    if hasattr(type(given), "units") or hasattr(type(given), "unit"):
        raise ArgumentError(f"{name} has a unit, which would be lost. Pass its plain numbers, in SI base units.")
    if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given):
        masked = _subscripted(name, np.argwhere(np.ma.getmaskarray(given))[0])
        raise ArgumentError(f"{masked} is masked. Leave that reading out of every argument.")
    try:
        array = np.asarray(given)
    except ValueError:
        raise ArgumentError(f"{name} must have rows of one length.") from None
    if array.dtype.kind == "O":
        for place, item in np.ndenumerate(array):
            if not isinstance(item, Real | Decimal):
                raise ArgumentError(f"{_subscripted(name, place)} is {item!r}, but must be a real number.")
    elif array.dtype.kind not in "biuf":
        raise ArgumentError(f"{name} must hold real numbers, not {array.dtype.name}.")
    try:
        floats = array.astype(float, copy=False).view()
    except (OverflowError, FloatingPointError):
        raise ArgumentError(f"{name} holds a number that is too large for a float.") from None
    floats.flags.writeable = False
    return floats


def _shaped(name: str, letter: Node, array: Value) -> Value:
    """A number as a scalar, and anything else with two axes."""
    found = f"an array of shape {array.shape}" if array.ndim else "one number"
    if not letter.shape:
        if array.ndim:
            raise ArgumentError(f"{name} must be one number, not {found}.")
        return array[()]
    rows, columns = letter.shape
    if not array.size:
        raise ArgumentError(f"{name} is empty, but must have at least one entry.")
    if array.ndim == 1 and ONE in letter.shape:
        return array[:, np.newaxis] if columns == ONE else array[np.newaxis]
    if array.ndim != 2 or (columns == ONE and array.shape[1] != 1):
        height, width = latex(rows), latex(columns)
        wanted = f"a column of {height} numbers" if columns == ONE else f"a matrix of {height} by {width}"
        raise ArgumentError(f"{name} must be {wanted}, not {found}.")
    return array
