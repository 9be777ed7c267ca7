"""Expectations, term by term. Separate variables are independent, so each is averaged on its own."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import factorial
from typing import TypeVar

from ...tree import ZERO, Node, Symbol, make, substitute
from ..kernel.build import add, both, eq, is_infinite, le, mul, negation, whole
from ..kernel.rules import NoProof
from .one_variable import average
from .randomness import Range, World
from .terms import Term, expand
from .vectors import assemble, contract, plug_entries

MOST_ENTRIES = 6  # 203 partitions, for each of a product's terms
T = TypeVar("T")


def expectation(body: Node, world: World) -> Node:
    """The mean of the body. Each part that does not split is left as an `expect` node of its own."""
    terms = [value for term in expand(body, world) if (value := _term(term, body.shape, world)) != ZERO]
    return add(*terms) if terms or not body.shape else Node("zeros", shape=body.shape)


def partitions(items: Sequence[T]) -> Iterator[list[list[T]]]:
    """Each block keeps the order of the items."""
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        for k, block in enumerate(rest):
            yield [*rest[:k], [items[0], *block], *rest[k + 1 :]]


def _term(term: Term, shape: tuple[Node, ...], world: World) -> Node:
    inner = world.within(*term.ranges)
    for factor in term.factors:
        _require_beside_empty_sums(factor, term.ranges, world)
    term = plug_entries(term, inner)
    means = [_group(group, inner) for group in _independent(term.factors, inner)]
    paired = add(*(assemble(part, shape, inner) for part in contract(term, inner)))
    if ZERO in (*means, paired):
        for mean in means:
            inner.require_defined(mean)
        return ZERO
    value = mul(*term.constants, *means, paired)
    for index, low, high in reversed(term.ranges):
        value = make("sum", index, value, low, high)
    return value


def _require_beside_empty_sums(factor: Node, ranges: Sequence[Range], world: World) -> None:
    """A factor that was drawn into a sum must be defined even if that sum has no terms."""
    if world.is_site(factor):
        return
    letters, own = factor.free, list[Range]()
    for span in reversed(ranges):
        if span[0].symbol in letters:
            letters, own = letters | span[1].free | span[2].free, [span, *own]
    outer = inner = world.within(*own)
    for span in (span for span in ranges if span not in own):
        if not inner.goal.plainly(le(*span[1:])):
            outer.require_defined(make("expect", factor))
        inner = inner.within(span)


def _independent(factors: Sequence[Node], world: World) -> list[list[Node]]:
    """The factors in groups that share no variable."""
    groups: list[tuple[frozenset[Symbol], list[Node]]] = []
    for factor in factors:
        letters = world.letters(factor)
        linked = [group for group in groups if group[0] & letters]
        groups = [group for group in groups if not group[0] & letters]
        groups.append((letters.union(*(g[0] for g in linked)), [f for g in linked for f in g[1]] + [factor]))
    return [members for _, members in groups]


def _group(factors: list[Node], world: World) -> Node:
    by_site: dict[Node | None, list[Node]] = {}
    for factor in factors:
        by_site.setdefault(world.only_site(factor), []).append(factor)
    if None not in by_site:
        mean = world.goal.attempt(_by_cumulants, {site: mul(*found) for site, found in by_site.items()}, world)
    else:
        mean = world.goal.attempt(_product, factors, world)
    return mean or make("expect", mul(*factors))


def _product(factors: list[Node], world: World) -> Node | None:
    """Factors that depend on different entries of the families are independent."""
    if not all(factor.op == "prod" and factor.args[2:] == factors[0].args[2:] for factor in factors):
        return None
    old, _, low, high = factors[0].args
    index = world.fresh(old)
    body = mul(*(substitute(factor.args[1], {factor.args[0].symbol: index}) for factor in factors))
    if any(world.is_random(limit) or is_infinite(limit) for limit in (low, high)) or not world.is_local(body, index):
        return None
    world.goal.require(whole(low), whole(high))
    world.goal.note("moments", "The mean of a product of independent factors is the product of their means.")
    return make("prod", index, make("expect", body), low, high)


def _by_cumulants(factors: dict[Node, Node], world: World) -> Node:
    """The mean of a product of functions of one family's entries.

    It is the sum, over the partitions of the factors, of the product of the blocks' joint cumulants. A cumulant is
    zero unless all its factors depend on one entry, which Kronecker deltas say.
    """
    if len(factors) > MOST_ENTRIES:
        raise NoProof("a moment of too high an order")
    blocks = (block for size in range(len(factors)) for block in combinations(factors, size + 1))
    cumulants = {block: _cumulant({site: factors[site] for site in block}, world) for block in blocks}
    products = ([cumulants[tuple(block)] for block in parts] for parts in partitions(list(factors)))
    if len(factors) > 1:
        world.goal.note("moments", "Different entries are independent: only the ways in which indices coincide count.")
    return add(*(mul(*product) for product in products if ZERO not in product))


def _cumulant(block: dict[Node, Node], world: World) -> Node:
    first, *others = block
    world.require_defined(first)
    same = [eq(first.args[1], site.args[1]) for site in others]
    moved = [world.swap(factor, site, first) for site, factor in block.items()]
    if any(world.only_site(factor) != first for factor in moved):
        raise NoProof("an index is bound within a factor")
    try:
        terms = [
            mul(
                (-1) ** (len(parts) - 1) * factorial(len(parts) - 1),
                *(average(first, world.law(first), mul(*part), world) for part in parts),
            )
            for parts in partitions(moved)
        ]
    except NoProof:  # a moment that need not exist does no harm where the entries cannot coincide
        if same and world.goal.plainly(negation(both(*same))):
            return ZERO
        raise
    value = world.goal.poly(add(*terms)).node
    return value if value == ZERO else mul(*(make("delta", *equal.args) for equal in same), value)
