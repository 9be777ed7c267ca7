"""Expectations, term by term. Separate variables are independent, so each is averaged on its own."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import factorial
from typing import TypeVar

from ...tree import ZERO, Node, Symbol, make
from ..kernel.build import add, at, both, eq, le, mul, negation
from ..kernel.rules import NoProof
from .expansion import Product, expand
from .one_variable import average
from .space import IndexRange, Space, index_of, mean_of
from .vectors import assemble, contract, entries_as_strands

MOST_ENTRIES = 6  # 203 partitions, for each of a product's terms
T = TypeVar("T")


def expectation(body: Node, space: Space) -> Node:
    """The mean of the body. Each part that does not split is left as an `expect` node of its own."""
    means = [_of_term(term, body.shape, space) for term in expand(body, space)]
    means = [mean for mean in means if mean != ZERO]
    if body.shape and not means:
        return Node("zeros", shape=body.shape)
    return add(*means)


def partitions(items: Sequence[T]) -> Iterator[list[list[T]]]:
    """The ways to split the items into blocks, each of which keeps their order.

    >>> list(partitions("ab"))
    [[['a'], ['b']], [['a', 'b']]]
    """
    if not items:
        yield []
        return
    first, *others = items
    for blocks in partitions(others):
        yield [[first], *blocks]
        for k, block in enumerate(blocks):
            yield [*blocks[:k], [first, *block], *blocks[k + 1 :]]


def _of_term(term: Product, shape: tuple[Node, ...], space: Space) -> Node:
    inner = space.within(*term.ranges)
    for factor in term.factors:
        _require_beside_empty_sums(factor, term.ranges, space)
    term = entries_as_strands(term, inner)
    means = [_of_group(group, inner) for group in _independent_groups(term.factors, inner)]
    of_vectors = add(*(assemble(part, shape, inner) for part in contract(term, inner)))
    if ZERO in (*means, of_vectors):
        for mean in means:
            inner.require_defined(mean)
        return ZERO
    return term.summed(mul(*term.constants, *means, of_vectors))


def _require_beside_empty_sums(factor: Node, ranges: Sequence[IndexRange], space: Space) -> None:
    """A factor that was drawn into a sum must have a mean even if that sum has no terms."""
    if space.is_draw(factor):
        return
    own = _ranges_of(factor, ranges)
    outer = inner = space.within(*own)
    for span in ranges:
        if span in own:
            continue
        if not inner.goal.plainly(le(span.low, span.high)):
            outer.require_defined(mean_of(factor))
        inner = inner.within(span)


def _ranges_of(factor: Node, ranges: Sequence[IndexRange]) -> list[IndexRange]:
    """The ranges of the factor's indices, and of the indices in their limits."""
    letters = factor.free
    own: list[IndexRange] = []
    for span in reversed(ranges):
        if span.letter.symbol in letters:
            letters |= span.low.free | span.high.free
            own.insert(0, span)
    return own


def _independent_groups(factors: Sequence[Node], space: Space) -> list[list[Node]]:
    """The factors in groups that share no variable."""
    groups: dict[frozenset[Symbol], list[Node]] = {}
    for factor in factors:
        letters = space.letters(factor)
        linked = [shared for shared in groups if shared & letters]
        members = [member for shared in linked for member in groups.pop(shared)]
        groups[letters.union(*linked)] = [*members, factor]
    return list(groups.values())


def _of_group(factors: list[Node], space: Space) -> Node:
    by_draw: dict[Node | None, list[Node]] = {}
    for factor in factors:
        by_draw.setdefault(space.only_draw(factor), []).append(factor)
    if None in by_draw:
        mean = space.goal.attempt(_of_products, factors, space)
    else:
        functions = {draw: mul(*found) for draw, found in by_draw.items()}
        mean = space.goal.attempt(_by_cumulants, functions, space)
    return mean or mean_of(mul(*factors))


def _of_products(products: list[Node], space: Space) -> Node | None:
    """The mean of products over one range, whose factors depend on different entries of the families."""
    if any(product.op != "prod" for product in products):
        return None
    letter, _, low, high = products[0].args
    if any(product.args[2:] != (low, high) for product in products):
        return None
    index = space.fresh(letter)
    body = mul(*(factor for product in products for factor in at(product, index)))
    if not space.is_fixed_range(low, high) or not space.is_local(body, index):
        return None
    space.goal.note("moments", "The mean of a product of independent factors is the product of their means.")
    return make("prod", index, mean_of(body), low, high)


def _by_cumulants(functions: dict[Node, Node], space: Space) -> Node:
    """The mean of a product of functions of one family's entries, each filed under its entry.

    It is the sum, over the partitions of the factors, of the product of the blocks' joint cumulants. A cumulant is
    zero unless all its factors depend on one entry, which Kronecker deltas say.
    """
    draws = list(functions)
    if len(draws) > MOST_ENTRIES:
        raise NoProof("a moment of too high an order")
    blocks = (block for size in range(1, len(draws) + 1) for block in combinations(draws, size))
    cumulants = {block: _cumulant({draw: functions[draw] for draw in block}, space) for block in blocks}
    products = ([cumulants[tuple(block)] for block in partition] for partition in partitions(draws))
    if len(draws) > 1:
        space.goal.note("moments", "Different entries are independent: only the ways in which indices coincide count.")
    return add(*(mul(*product) for product in products if ZERO not in product))


def _cumulant(functions: dict[Node, Node], space: Space) -> Node:
    """The joint cumulant of functions of entries, times the deltas which say that those entries are one."""
    first, *others = functions
    space.require_defined(first)
    index_pairs = [(index_of(first), index_of(draw)) for draw in others]
    moved = [space.swap(function, draw, first) for draw, function in functions.items()]
    try:
        terms = [_term_of_cumulant(first, partition, space) for partition in partitions(moved)]
    except NoProof:  # a moment that need not exist does no harm where the entries cannot coincide
        coincide = both(*(eq(i, j) for i, j in index_pairs))
        if others and space.goal.plainly(negation(coincide)):
            return ZERO
        raise
    value = space.goal.poly(add(*terms)).node
    if value == ZERO:
        return ZERO
    return mul(*(make("delta", i, j) for i, j in index_pairs), value)


def _term_of_cumulant(draw: Node, partition: list[list[Node]], space: Space) -> Node:
    cuts = len(partition) - 1
    means = (average(draw, space.law(draw), mul(*block), space) for block in partition)
    return mul((-1) ** cuts * factorial(cuts), *means)
