"""The run of terms that dots stand for: its general term, and the range of its index."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, count
from typing import NamedTuple

from .....tree import INFINITY, Node, make, num
from ....numbers.estimates import Estimate, magnitude, within
from ...sizes import is_whole, tidy
from ..linear import difference, product
from .patterns import ENOUGH_TERMS, at, general_terms
from .samples import are_same, value_at

MOST_OCCURRENCES = 6  # of the last index, each of which may or may not vary
MOST_TERMS = 2**40
_HALF = num(Fraction(1, 2))
_STARTS = (1, 0, 2, 3, 4, 5, -1, 6, 7, 8, 9, 10)


class Run(NamedTuple):
    """It covers the last `before` of the terms before the dots, and the first `after` of those after them."""

    general: Node
    low: Node
    high: Node
    before: int
    after: int


def finite_runs(first: Sequence[Node], last: Sequence[Node], k: Node) -> list[Run]:
    """The runs from these first terms to these last ones, in the likeliest kind of reading that has any."""
    readings: tuple[Callable[[], Iterator[Run]], ...] = (
        lambda: _from_last_term(first, last, k, by_letter=True),
        lambda: _from_last_term(first, last, k, by_letter=False),
        lambda: (_reversed(run) for run in _from_last_term(last[::-1], first[::-1], k, by_letter=True)),
        lambda: _from_first_terms(first, last, k),
    )
    found: list[list[Run]] = []
    for reading in readings:
        runs = [run for run in reading() if _has_room(run)]
        most = max((run.before + run.after for run in runs), default=0)
        found.append([run for run in runs if run.before + run.after == most])
        if most == len(first) + len(last):
            break
    return max(found, key=lambda runs: runs[0].before + runs[0].after if runs else 0)


def endless_runs(first: Sequence[Node], k: Node) -> list[Run]:
    """The series that these terms begin. The first of them may be exceptions, if enough are left."""
    fewest = ENOUGH_TERMS if len(first) > ENOUGH_TERMS else ENOUGH_TERMS - 1
    for shown in range(len(first), fewest - 1, -1):
        if generals := list(general_terms(first[-shown:], k)):
            return [Run(general, num(0), INFINITY, shown, 0) for general in generals]
    return []


def agree(runs: list[Run], k: Node) -> bool:
    """Whether they have the same terms, as far as a few more show."""
    first, *others = runs

    def term(run: Run, place: int) -> Node:
        return at(run.general, k, _plus(run.low, place))

    def is_same(run: Run) -> bool:
        same_count = first.high == run.high == INFINITY or are_same(*(difference(r.high, r.low) for r in (first, run)))
        places = range(first.before + 3)
        return same_count and run.before == first.before and all(are_same(term(first, j), term(run, j)) for j in places)

    return all(map(is_same, others))


def _has_room(run: Run) -> bool:
    """Whether its range can hold the terms that are shown."""
    span = tidy(difference(run.high, run.low))
    return span.op != "num" or span.value + 1 >= run.before + run.after


def _plus(index: Node, offset: int) -> Node:
    return tidy(make("add", index, num(offset)))


def _reversed(run: Run) -> Run:
    return run._replace(before=run.after, after=run.before)


def _from_last_term(first: Sequence[Node], last: Sequence[Node], k: Node, by_letter: bool) -> Iterator[Run]:
    """A term after the dots is the general one: at a whole letter, or else at a whole expression such as 2n."""
    for after in range(len(last), 0, -1):
        term = last[after - 1]
        ends = [part for part in _whole_parts(term) if (part.op == "var") == by_letter]
        for high, general in ((end, found) for end in ends for found in _generalised(term, end, k)):
            if all(are_same(at(general, k, _plus(high, -back)), last[after - 1 - back]) for back in range(1, after)):
                yield from (Run(general, low, high, before, after) for low, before in _starts(general, first, k))


def _whole_parts(term: Node) -> list[Node]:
    """Its whole-valued parts that have a letter."""
    parts = (part for part in term.walk() if part.free and part.free <= term.free and not part.shape)
    parts = (part for part in parts if part.op != "neg")
    return [part for part in dict.fromkeys(parts) if is_whole(part) and not any(p.op == "entry" for p in part.walk())]


def _generalised(term: Node, end: Node, k: Node) -> Iterator[Node]:
    """The term with k for some occurrences of the end, perhaps with the signs alternating up to it."""
    places = range(sum(part == end for part in term.walk()))
    sizes = range(len(places), 0, -1) if len(places) <= MOST_OCCURRENCES else (len(places), 1)
    parities = [parity for parity in (0, 1) if is_whole(tidy(make("mul", _HALF, _plus(end, parity))))]
    for chosen in (chosen for size in sizes for chosen in combinations(places, size)):
        general = _replaced(term, end, k, chosen, count())
        yield general
        yield from (product([make("pow", num(-1), _plus(k, parity)), general]) for parity in parities)


def _replaced(node: Node, old: Node, new: Node, chosen: tuple[int, ...], places: Iterator[int]) -> Node:
    if node == old:
        return new if next(places) in chosen else old
    return node.map(lambda arg: _replaced(arg, old, new, chosen, places))


def _starts(general: Node, first: Sequence[Node], k: Node) -> Iterator[tuple[Node, int]]:
    """The index of the first term that fits, and how many do. One alone fits only if it is all, or is a member."""
    numbers = [part for part in first[-1].walk() if part.op == "num" and is_whole(part)]
    for index in dict.fromkeys([*map(num, _STARTS), *numbers, *_whole_parts(first[-1])]):
        fitting = 0
        while fitting < len(first) and are_same(at(general, k, _plus(index, -fitting)), first[-1 - fitting]):
            fitting += 1
        is_member = any(part.op in ("entry", "apply") and k.symbol in part.free for part in general.walk())
        if fitting >= min(2, len(first)) or (fitting and is_member and not _skips(general, first[-2], k)):
            yield _plus(index, 1 - fitting), fitting


def _skips(general: Node, earlier: Node, k: Node) -> bool:
    """Whether the term before is of the same form, as in x_1 + x_3 + …, where every second one may be meant."""
    return any(are_same(at(general, k, index), earlier) for index in _STARTS)


def _from_first_terms(first: Sequence[Node], last: Sequence[Node], k: Node) -> Iterator[Run]:
    """The first terms show the pattern, and the term after the dots says where it ends."""
    for general in general_terms(first, k) if len(first) > 1 else ():
        ends = [_plus(part, offset) for part in _whole_parts(last[0]) for offset in range(-3, 2)]
        ends = ends or [_position(general, last[0], k, len(first), signed) for signed in (True, False)]
        for end in dict.fromkeys(ends):
            after = 0
            while after < len(last) and are_same(at(general, k, _plus(end, after)), last[after]):
                after += 1
            if after:
                yield Run(general, num(0), _plus(end, after - 1), len(first), after)


def _position(general: Node, term: Node, k: Node, start: int, signed: bool) -> Node:
    """Where the term may stand, by bisection, in a sequence whose terms grow or shrink from this index on."""

    def size(node: Node) -> Estimate | None:
        value = value_at(node, 0)
        return value if value is None or signed else magnitude(value)

    target, initial = size(term), size(at(general, k, start - 1))
    if target is None or initial is None:
        return num(start)
    low, high = start, MOST_TERMS
    while low < high:
        middle = min((low + high) // 2, 2 * low)
        value = size(at(general, k, middle))
        is_short = value is not None and not within(value, target) and (value < target) == (initial < target)
        low, high = (middle + 1, high) if is_short else (low, middle)
    return num(low)
