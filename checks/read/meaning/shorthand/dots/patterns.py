"""The general term of a few that are shown, from the sequences that their numbers begin."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product as choices
from itertools import takewhile
from math import factorial, isqrt, prod

from .....tree import ONE, ZERO, Node, call, make, num, substitute
from ...sizes import tidy
from ..linear import negative, product
from .samples import are_same

ENOUGH_TERMS = 4  # for any sequence of the table; fewer show only the plainest
MOST_GUESSES = 2_000
_STEPS = (1, 2, 3, 4, -1, -2)


def general_terms(terms: Sequence[Node], k: Node) -> Iterator[Node]:
    """Each general term that gives these for k = 0, 1, …, and is written as the last of them is."""
    last = len(terms) - 1
    is_negative, _ = without_sign(terms[last])
    sizes = [_with_exponents(without_sign(term)[1]) for term in terms]
    template = sizes[last]
    alike = [_numbers(size) for size in takewhile(lambda size: _skeleton(size) == _skeleton(template), sizes[::-1])]
    alike.reverse()
    richness = len(terms) if len(alike) > 1 or len(terms) >= ENOUGH_TERMS else 1
    options = [list(dict.fromkeys(_sequences(column, last, k, richness))) for column in zip(*alike)]
    if prod(map(len, options)) > MOST_GUESSES:
        return
    for sequences in choices(*options):
        size = _filled(template, iter(sequences))
        alternating = make("pow", num(-1), tidy(make("add", k, num((last + is_negative) % 2))))
        steady = negative(size) if is_negative else size
        for general in (steady, product([alternating, size]))[: 2 if len(terms) > 2 else 1]:
            if k.symbol in general.free and all(are_same(at(general, k, j), terms[j]) for j in range(last, -1, -1)):
                yield general


def at(general: Node, k: Node, index: Node | int) -> Node:
    return substitute(general, {k.symbol: num(index) if isinstance(index, int) else index})


def without_sign(term: Node) -> tuple[bool, Node]:
    """Whether a minus stands before it, and the rest."""
    if term.op == "neg" or (term.op == "num" and term.value < 0):
        return True, negative(term)
    return False, term


def _with_exponents(term: Node) -> Node:
    """With the exponent 1 on each letter that is a factor, as the y of x²y may be the second of 1, y, y², …"""
    if term.op == "var" and not term.shape:
        return make("pow", term, ONE)
    return term.map(_with_exponents) if term.op == "mul" else term


def _skeleton(term: Node) -> Node:
    return ZERO if term.op == "num" else term.map(_skeleton)


def _numbers(term: Node) -> list[Fraction]:
    return [part.value for part in term.walk() if part.op == "num"]


def _filled(template: Node, values: Iterator[Node]) -> Node:
    return next(values) if template.op == "num" else template.map(lambda arg: _filled(arg, values))


def _sequences(known: tuple[Fraction, ...], last: int, k: Node, richness: int) -> Iterator[Node]:
    """Sequences that end in the known values at k = last. The more terms are shown, the more kinds are tried."""
    for sequence in _ending_in(known, last, k, richness):
        if all(are_same(at(sequence, k, last - back), num(value)) for back, value in enumerate(reversed(known))):
            yield sequence


def _ending_in(known: tuple[Fraction, ...], last: int, k: Node, richness: int) -> Iterator[Node]:
    value = known[-1]

    def arithmetic(end: Fraction | int, step: Fraction | int) -> Node:
        return tidy(make("add", make("mul", num(step), k), num(end - step * last)))

    yield num(value)
    if len(set(known)) == 1 and len(known) > 1:
        return
    for step in [value - known[-2]] if len(known) > 1 else _STEPS:
        yield arithmetic(value, step)
    if richness < 2 or not value:
        return
    for ratio in [value / known[-2]] if len(known) > 1 and known[-2] else map(Fraction, (2, 3, 4, 5, 10)):
        yield product([num(value / ratio**last), make("pow", num(ratio), k)])
    if richness < 3 or value.denominator != 1 or value < 1:
        return
    for count, step in choices((count for count in range(2, 20) if factorial(count) == value), (1, 2)):
        yield call("factorial", arithmetic(count, step))
    if richness < ENOUGH_TERMS:
        return
    for exponent, step in choices((2, 3, 4, 6), (1, 2)):
        if (base := round(float(value) ** (1 / exponent))) ** exponent == value:
            yield make("pow", arithmetic(base, step), num(exponent))
    for gap, step, share in ((1, 1, 1), (1, 1, 2), (2, 1, 1), (2, 2, 1), (1, 2, 1)):  # as 1·2, 2·3, …, or half of that
        first = (isqrt(gap**2 + 4 * share * int(value)) - gap) // 2
        yield product([num(Fraction(1, share)), arithmetic(first, step), arithmetic(first + gap, step)])
    for base, shift, step in choices((2, 3), (0, 1), (1, 2)):  # as 1·2, 2·4, 3·8, …
        growth = make("pow", num(base), arithmetic(step * last + shift, step))
        yield product([arithmetic(step * last + 1, step), growth])
