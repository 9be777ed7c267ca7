"""Makes a witness as plain as it can be."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from flint import arb, fmpq

from ...tree import Node
from ..budget import meter
from ..evaluate.scope import Scope, key
from ..numbers.matrices import Matrix, entries_of, with_entry
from ..numbers.reals import Value, is_integer, is_rational, midpoint, simplest_between

SHRINKING = 100_000  # the work allowed, in visits of a node
_PLAINEST = [fmpq(0), fmpq(1), fmpq(-1), fmpq(2), fmpq(1, 2)]


def _height(x: Value) -> Value:
    return abs(x.p) + x.q


def _beside(root: Value) -> Iterator[Value]:
    """Rationals ever nearer to an irrational root, as the claim may fail there too."""
    centre = midpoint(root)
    for digits, side in product((1, 3, 6), (1, -1)):
        step = side * (abs(centre) + 1) / 10**digits
        yield simplest_between(*sorted((centre, centre + step)))


def _plainer(x: Value, whole: bool) -> Iterable[Value]:
    """Numbers to try in place of x, the plainest first.

    >>> _plainer(fmpq(12), whole=True)
    [0, 1, -1, 2, 6, 11]
    """
    if not is_rational(x):
        return _beside(x) if type(x) is arb else []
    if x in _PLAINEST:
        options = _PLAINEST[: _PLAINEST.index(x)]
    else:
        options = [fmpq((x * share).trunc()) for share in (fmpq(1, 1000), fmpq(1, 10), fmpq(1, 2))]
        if not is_integer(x):
            options += [simplest_between(x - abs(x) / 10**k, x + abs(x) / 10**k) for k in (1, 2, 3, 4, 6, 9)]
        elif 2 < x < 30:
            options.append(x - 1)
        options = _PLAINEST + [y for y in options if _height(y) < _height(x)]
    return [y for y in dict.fromkeys(options) if is_integer(y) or not whole]


def shrink(variables: list[Node], scope: Scope, breaks: Callable[[Scope], bool]) -> Scope:
    """Replace the variables' numbers by plainer ones for as long as the case still breaks the claim."""
    stop = meter.spent + SHRINKING
    places = [(v, k) for v in variables for k in range(len(entries_of(scope[key(v.symbol)])))]
    moved = True
    while moved:
        moved = False
        for variable, k in places:
            name = key(variable.symbol)
            for plain in _plainer(entries_of(scope[name])[k], variable.symbol.is_whole):
                if meter.spent > stop:
                    return scope
                trial = {**scope, name: with_mirrored_entry(scope[name], k, plain)}
                if breaks(trial):
                    scope, moved = trial, True
                    break
    return scope


def with_mirrored_entry(value: Value, k: int, entry: Value) -> Value:
    """The value with one entry changed, and its mirror image too if the value is a symmetric matrix."""
    if type(value) is Matrix and value.rows == value.columns and value.transpose().entries == value.entries:
        row, column = divmod(k, value.columns)
        value = with_entry(value, column * value.columns + row, entry)
    return with_entry(value, k, entry)
