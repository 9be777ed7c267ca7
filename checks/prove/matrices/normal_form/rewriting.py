"""Relations between matrices as rewrite rules, with a bounded share of their consequences (Buchberger and Mora).

Every rule is a true equation, so a completion that stops early loses proofs and never makes a false one.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator

from ...kernel.factors import cancel, fraction, reciprocal
from ...kernel.normal_form import Poly
from .words import UNIT, Terms, collect, flip, order, weight

# Non-commutative bases can be infinite. Woodbury's identity and the Penrose conditions close well within these bounds.
LONGEST_OVERLAP = 9
OVERLAPS_PER_RELATION = 150
LARGEST_RULE = 16


class Rules:
    """`nonzero` says whether a coefficient may be divided by; `spend` is told of the work done."""

    def __init__(self, rules: dict[str, Terms], nonzero: Callable[[Poly], bool], spend: Callable[[int], None]) -> None:
        self.rules = rules
        self.stuck: list[Terms] = []  # relations whose leading coefficient may vanish
        self._reduced: dict[str, Terms] = {}
        self._nonzero = nonzero
        self._spend = spend

    def reduce(self, terms: Terms) -> Terms:
        if not self.rules:
            return terms
        pairs = [(new, a * b) for word, a in terms.items() for new, b in self.reduce_word(word).items()]
        self._spend(weight(value for _, value in pairs) // 4)
        return collect(pairs)

    def reduce_word(self, word: str) -> Terms:
        if word not in self._reduced:
            left = next((left for left in self.rules if left in word), None)
            if left is None:
                self._reduced[word] = {word: UNIT}
            else:
                self._spend(1)
                before, _, after = word.partition(left)
                self._reduced[word] = self.reduce(_between(before, self.rules[left], after))
        return self._reduced[word]

    def unstick(self, terms: Terms) -> Terms:
        """Reduce by the stuck relations too, in terms whose coefficient is a multiple of the one that may vanish."""
        for word in sorted(terms, key=order, reverse=True):
            for relation in self.stuck:
                if (left := max(relation, key=order)) and left in word:
                    self._spend(weight(relation.values()))
                    quotient = cancel(terms[word] * reciprocal(relation[left]))
                    if self._nonzero(Poly.term(fraction(quotient)[1])):
                        before, _, after = word.partition(left)
                        multiple = ((new, -quotient * c) for new, c in _between(before, relation, after).items())
                        return self.unstick(self.reduce(collect([*terms.items(), *multiple])))
        return terms

    def relate(self, *relations: Terms) -> None:
        """Record that each polynomial, and so its transpose, is zero."""
        pending = [*relations, *({flip(word): value for word, value in terms.items()} for terms in relations)]
        overlaps: list[tuple[int, str, str, str]] = []
        allowance = OVERLAPS_PER_RELATION
        derived = False
        while pending or (overlaps and allowance):
            if not pending:
                _, word, first, second = heapq.heappop(overlaps)
                if first in self.rules and second in self.rules:
                    allowance -= 1
                    pending.append(self._difference(word, first, second))
                    derived = True
                continue
            terms = self.reduce(pending.pop(0))
            wanted = terms and not (derived and weight(terms.values()) > LARGEST_RULE)
            derived = False
            if wanted and (left := self._orient(terms, pending)):
                for overlap in self._overlaps(left):
                    heapq.heappush(overlaps, overlap)

    def _difference(self, word: str, first: str, second: str) -> Terms:
        """The gap between the two rewritings of a word that starts with `first` and ends with `second`."""
        one = _between("", self.rules[first], word[len(first) :])
        other = _between(word[: -len(second)], self.rules[second], "")
        return collect([*one.items(), *((new, -value) for new, value in other.items())])

    def _orient(self, terms: Terms, displaced: list[Terms]) -> str:
        """Make a rule for the greatest word, if its coefficient is known not to vanish, and return that word."""
        left = max(terms, key=order)
        if not left or not self._nonzero(terms[left]):
            self.stuck.append(terms)
            return ""
        for old in [old for old in self.rules if left in old]:
            displaced.append({**self.rules.pop(old), old: -UNIT})
        scale = -reciprocal(terms[left])
        self.rules[left] = collect((word, value * scale) for word, value in terms.items() if word != left)
        self._reduced.clear()
        return left

    def _overlaps(self, new: str) -> Iterator[tuple[int, str, str, str]]:
        for old in self.rules:
            for first, second in {(new, old): None, (old, new): None}:
                for shared in range(1, min(len(first), len(second))):
                    if first.endswith(second[:shared]) and len(word := first + second[shared:]) <= LONGEST_OVERLAP:
                        yield len(word), word, first, second


def _between(before: str, terms: Terms, after: str) -> Terms:
    return {before + word + after: value for word, value in terms.items()}
