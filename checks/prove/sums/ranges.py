"""A finite range of an index, and the sum of one product of atoms over it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor

from ...core.sorts import Sort
from ...tree import TRUE, ZERO, Node, Symbol, make, substitute, var
from ..kernel.build import Operand, at, between, both, is_infinite, le, lift, lt, whole
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Monomial, Poly, Rational

# Every range is opened with this letter, so that ranges with the same limits share what is known about them.
INDEX = var(Symbol("k", sort=Sort.WHOLE))
# A range of known length is written out if it is no longer than this.
SHORT = 12


@dataclass(frozen=True)
class Range:
    """The whole numbers from `low` to `high`. `goal` is the one outside the range."""

    goal: Goal
    index: Node
    low: Poly
    high: Poly

    @cached_property
    def inner(self) -> Goal:
        """The goal in which the index lies in the range."""
        return self.goal.assuming(between(self.low.node, self.index, self.high.node))

    @property
    def count(self) -> Poly:
        """The number of terms, if the range is proper."""
        return self.high - self.low + 1

    @property
    def is_proper(self) -> bool:
        """Whether the limits are known not to cross by more than an empty range needs."""
        return self.is_occupied or self.goal.plainly(le(0, self.count.node))

    @property
    def has_members(self) -> Node:
        """The proposition that it is not empty."""
        return le(self.low.node, self.high.node)

    @property
    def is_occupied(self) -> bool:
        return self.goal.plainly(self.has_members)

    @property
    def is_empty(self) -> bool:
        return not self.is_occupied and self.goal.plainly(lt(self.high.node, self.low.node))

    def holds(self, place: Node) -> bool:
        """Whether the place is known to be one of its members."""
        if self.goal.is_random(place):  # an average within the term would take it for its own
            return False
        return self.goal.plainly(both(between(self.low.node, place, self.high.node), whole(place)))

    def moves(self, node: Node) -> bool:
        """Whether the tree depends on the index."""
        return self.index.symbol in node.free

    def varies(self, atom: Atom) -> bool:
        return self.moves(atom.node)

    def at(self, body: Node, place: Poly | Operand) -> Node:
        """The body with the place written for the index."""
        value = place.node if isinstance(place, Poly) else lift(place)
        return substitute(body, {self.index.symbol: value})

    def over(self, body: Node, op: str = "sum") -> Node:
        return make(op, self.index, body, self.low.node, self.high.node)

    def unless_empty(self, node: Node, otherwise: Node = ZERO) -> Node:
        return make("cases", node, self.has_members, otherwise, TRUE)

    def written_out(self, body: Node) -> list[Node] | None:
        """The body at each member, if the range is known to be short."""
        count = self.count.constant
        if count is None or count > SHORT:
            return None
        return [self.at(body, self.low + step) for step in range(int(count))]

    def offset(self, form: Poly) -> Poly | None:
        """c, if the form is a rational multiple of index + c."""
        slope, rest = form.linear(self.index) or (Poly({}), form)
        return rest * Fraction(1, slope.constant) if slope.constant else None


def opened(goal: Goal, binder: Node, *beside: Node) -> tuple[Range, Node] | None:
    """The range and the body of a finite scalar sum or product."""
    _, body, low, high = binder.args
    if body.shape or is_infinite(low) or is_infinite(high):
        return None
    limits = [goal.poly(limit) for limit in (low, high)]
    goal.require(*(whole(node) for node, limit in zip((low, high), limits) if whole_part(limit) != limit))
    index = goal.fresh(INDEX, binder, *beside)
    (term,) = at(binder, index)
    return Range(goal, index, *limits), term


def whole_part(value: Poly) -> Poly:
    """The terms that are plainly whole numbers, and the floor of the constant."""
    constant = floor(constant_term(value))
    terms = {
        monomial: coefficient
        for monomial, coefficient in value
        if monomial and coefficient.denominator == 1 and all(_is_whole_power(*factor) for factor in monomial)
    }
    return Poly(terms) + constant


def _is_whole_power(atom: Atom, exponent: Rational) -> bool:
    return atom.kind == "var" and atom.node.symbol.is_whole and exponent > 0 and exponent.denominator == 1


def constant_term(value: Poly) -> Rational:
    return value.terms.get((), 0)


def outside(node: Node) -> Iterator[Node]:
    """The parts of a normal form that mention no variable bound within it."""
    return (part for part in node.walk() if part.free <= node.free)


@dataclass(frozen=True)
class Piece:
    """The sum of a product of atoms that all depend on the index. `normalise` carries on with a rewritten sum."""

    range: Range
    monomial: Monomial
    normalise: Callable[[Node], Poly]

    @cached_property
    def body(self) -> Node:
        return Poly.term(self.monomial).node

    @property
    def node(self) -> Node:
        return self.range.over(self.body)

    def term(self, place: Poly | Operand) -> Poly:
        return self.range.goal.poly(self.range.at(self.body, place))

    def summed(self, body: Node | None = None, low: Poly | None = None, high: Poly | None = None) -> Poly:
        """The normal form of the sum with some of its parts changed."""
        span = self.range
        low = span.low if low is None else low
        high = span.high if high is None else high
        return self.normalise(make("sum", span.index, body or self.body, low.node, high.node))
