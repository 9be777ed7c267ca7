"""Relations between matrices as rewrite rules, with a bounded share of their consequences (Buchberger and Mora).

Every rule is a true equation, so a completion that stops early loses proofs and never makes a false one.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...kernel.factors import cancel, fraction, reciprocal
from ...kernel.normal_form import Poly
from .words import UNIT, Terms, collect, enclosed, order, transposed_terms, weight

# Non-commutative bases can be infinite. Woodbury's identity and the Penrose conditions close well within these bounds.
LONGEST_OVERLAP = 9
OVERLAPS_PER_RELATION = 150
LARGEST_RULE = 16


class Overlap(NamedTuple):
    """A word that starts with the left side of one rule and ends with that of another. The shortest sorts first."""

    length: int
    word: str
    first: str
    second: str


class Rules:
    """Each rule replaces a word by lesser ones.

    `nonzero` says whether a coefficient may be divided by; `spend` is told of the work done.
    """

    def __init__(self, nonzero: Callable[[Poly], bool], spend: Callable[[int], None], outer: Rules | None) -> None:
        self.replacements: dict[str, Terms] = dict(outer.replacements) if outer else {}
        # Relations that make no rule, since their leading coefficient may vanish.
        self.unoriented: list[Terms] = list(outer.unoriented) if outer else []
        self._reduced: dict[str, Terms] = {}
        self._nonzero = nonzero
        self._spend = spend

    def reduce(self, terms: Terms) -> Terms:
        """Apply the rules until none fits."""
        if not self.replacements:
            return terms
        pairs = [
            (new, coefficient * factor)
            for word, coefficient in terms.items()
            for new, factor in self.reduce_word(word).items()
        ]
        self._spend(weight(value for _, value in pairs) // 4)
        return collect(pairs)

    def reduce_word(self, word: str) -> Terms:
        if word not in self._reduced:
            self._reduced[word] = self._rewrite(word)
        return self._reduced[word]

    def _rewrite(self, word: str) -> Terms:
        for left, right in self.replacements.items():
            if left in word:
                self._spend(1)
                before, _, after = word.partition(left)
                return self.reduce(enclosed(before, right, after))
        return {word: UNIT}

    def reduce_by_unoriented(self, terms: Terms) -> Terms:
        """Use the unoriented relations too, on terms whose coefficient is a multiple of the one that may vanish."""
        for word in sorted(terms, key=order, reverse=True):
            for relation in self.unoriented:
                if multiple := self._cancelling_multiple(relation, word, terms[word]):
                    rest = collect([*terms.items(), *multiple.items()])
                    return self.reduce_by_unoriented(self.reduce(rest))
        return terms

    def _cancelling_multiple(self, relation: Terms, word: str, coefficient: Poly) -> Terms | None:
        """The multiple of a relation whose leading term is the negative of this term, if it is defined."""
        left = max(relation, key=order)
        if not left or left not in word:
            return None
        self._spend(weight(relation.values()))
        quotient = cancel(coefficient * reciprocal(relation[left]))
        _, denominator = fraction(quotient)
        if not self._nonzero(Poly.term(denominator)):
            return None
        before, _, after = word.partition(left)
        return _scaled(enclosed(before, relation, after), -quotient)

    def left_multipliers(self, letter: str) -> list[str]:
        """The words W, other than the empty one, for which a rule replaces W times the letter."""
        return [left[:-1] for left in self.replacements if len(left) > 1 and left.endswith(letter)]

    def relate(self, *relations: Terms) -> None:
        """Record that each polynomial, and so its transpose, is zero."""
        pending = [*relations, *map(transposed_terms, relations)]
        overlaps: list[Overlap] = []
        allowance = OVERLAPS_PER_RELATION
        while pending or (overlaps and allowance):
            if pending:
                relation = self.reduce(pending.pop(0))
            else:
                overlap = heapq.heappop(overlaps)
                if overlap.first not in self.replacements or overlap.second not in self.replacements:
                    continue
                allowance -= 1
                relation = self.reduce(self._critical_pair(overlap))
                if weight(relation.values()) > LARGEST_RULE:
                    continue
            if relation and (left := self._orient(relation, pending)):
                for overlap in self._overlaps(left):
                    heapq.heappush(overlaps, overlap)

    def _critical_pair(self, overlap: Overlap) -> Terms:
        """The difference between the two ways to rewrite an overlap."""
        _, word, first, second = overlap
        one = enclosed("", self.replacements[first], word.removeprefix(first))
        other = enclosed(word.removesuffix(second), self.replacements[second], "")
        return collect([*one.items(), *_scaled(other, -UNIT).items()])

    def _orient(self, relation: Terms, displaced: list[Terms]) -> str | None:
        """Make a rule for the greatest word, if its coefficient is known not to vanish, and return that word.

        The rules whose left side contains that word become relations again, and are added to `displaced`.
        """
        left = max(relation, key=order)
        if not left or not self._nonzero(relation[left]):
            self.unoriented.append(relation)
            return None
        for old in list(self.replacements):
            if left in old:
                displaced.append({**self.replacements.pop(old), old: -UNIT})
        scale = -reciprocal(relation[left])
        self.replacements[left] = collect((word, value * scale) for word, value in relation.items() if word != left)
        self._reduced.clear()
        return left

    def _overlaps(self, new: str) -> Iterator[Overlap]:
        for old in self.replacements:
            yield from _overlaps_of(new, old)
            if old != new:
                yield from _overlaps_of(old, new)


def _overlaps_of(first: str, second: str) -> Iterator[Overlap]:
    """The ways in which the end of one word is the start of another.

    >>> [overlap.word for overlap in _overlaps_of("BDD", "DDF")]
    ['BDDDF', 'BDDF']
    """
    for shared in range(1, min(len(first), len(second))):
        if first.endswith(second[:shared]):
            word = first + second[shared:]
            if len(word) <= LONGEST_OVERLAP:
                yield Overlap(len(word), word, first, second)


def _scaled(terms: Terms, factor: Poly) -> Terms:
    return {word: factor * coefficient for word, coefficient in terms.items()}
