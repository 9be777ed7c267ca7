"""Means over named laws whose parameters are random: the last letters first, with the earlier ones held fixed."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from ...core.conditioning import indicator
from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import (
    BINDERS,
    COUNTS,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Node,
    Symbol,
    call,
    make,
    num,
    random_among,
    substitute,
    var,
)
from ..evaluate.conditions import minus
from .operations import CUT_SHORT, UNDER, held_fixed, unevaluated

HIGHEST_DEGREE = 6  # of a polynomial in random sums
Letters = set[Symbol]


class Hierarchy:
    """The named laws of a statement. Its methods take terms whose inner means are already translated."""

    def __init__(self) -> None:
        self.laws: dict[Symbol, Law] = {}
        self._serials = count(1000)

    def letters(self, *terms: Node) -> Letters:
        return {letter for term in terms for letter in held_fixed(term) if letter in self.laws}

    def ancestry(self, letters: Iterable[Symbol], given: Iterable[Symbol] = ()) -> Letters:
        """The letters with their parents, and theirs, as far as the given ones."""
        found = set(letters).difference(given)
        for letter in reversed(self.laws):
            if letter in found:
                found |= self.letters(self.laws[letter].law).difference(given)
        return found

    def mean(self, term: Node, given: Iterable[Symbol] = ()) -> Node:
        """The mean over all its letters but the given ones, which must not depend on the others."""
        left = self.ancestry(self.letters(term), set(given))
        while left:
            last = left - self.letters(*(self.laws[letter].law for letter in left))
            limits = [part.args[-1] for part in term.walk() if part.op in ("sum", "prod", "each", "entry")]
            layer = last - self.letters(*limits) or last
            term = self._over([law for letter, law in self.laws.items() if letter in layer], term)
            left -= layer
        return term

    def _over(self, laws: list[Law], term: Node) -> Node:
        """The mean over some letters that are independent while the others are held fixed."""
        if split := self._at_a_value(laws, term):
            return split
        if in_the_limit := self._in_random_limit(laws, term):
            return in_the_limit
        sequences = [law.variable for law in laws if INFINITY in law.variable.shape]
        is_event = term.op == "cases" and term == indicator(term.args[1])
        mean = make("prob", term.args[1]) if is_event else make("expect", term)
        if not sequences:
            return under(mean, laws)
        length = var(Symbol("L", next(self._serials), Sort.WHOLE))
        cut = Node(CUT_SHORT, (under(mean, laws),), shape=mean.shape)
        cut = substitute(cut, {sequence.symbol: var(sequence.symbol, (length, ONE)) for sequence in sequences})
        longest = ONE
        for end in reaches(term, sequences):
            if end.free <= term.free and end.free.isdisjoint(law.variable.symbol for law in laws):
                longest = call("max", longest, end)
        longest = make("add", longest, ONE)  # for a sequence that is numbered from 0
        return make("sum", length, cut, longest, longest)

    def _at_a_value(self, laws: list[Law], term: Node) -> Node | None:
        """On the event that a count has a value, the rest of the term has that value for it."""
        if term.op != "cases" or term.args[2:] != (ZERO, TRUE):
            return None
        value, event = term.args[:2]
        parts = event.args if event.op == "and" else (event,)
        own = {law.variable.symbol for law in laws}
        for law in (law for law in laws if law.law.data in COUNTS and not law.index):
            for part in (part for part in parts if part.op == "eq" and part.args[0] == law.variable):
                rest = make("cases", value, make("and", *(other for other in parts if other != part)), ZERO, TRUE)
                is_shadowed = any(inner.op == UNDER for inner in rest.walk())
                if own.isdisjoint(part.args[1].free) and not is_shadowed:
                    rest = substitute(rest, {law.variable.symbol: part.args[1]})
                    others = [other for other in laws if other != law]
                    chance = make("density", law.law, part.args[1])
                    return make("mul", chance, self._over(others, rest) if others else rest)
        return self._at_a_total(laws, term, parts)

    def _at_a_total(self, laws: list[Law], term: Node, parts: tuple[Node, ...]) -> Node | None:
        """On the event that two counts have a sum, the first runs from 0 to that."""
        counts = {law.variable for law in laws if law.law.data in COUNTS and not law.index}
        for part in parts:
            match part:
                case Node("eq", (Node("add", (first, second)), total)) if first != second and {first, second} <= counts:
                    if total.free.isdisjoint(law.variable.symbol for law in laws):
                        k = var(Symbol("k", next(self._serials), Sort.WHOLE))
                        split = [make("eq", first, k), make("eq", second, minus(total, k))]
                        event = make("and", *split, *(other for other in parts if other != part))
                        each = self._over(laws, make("cases", term.args[0], event, ZERO, TRUE))
                        return make("sum", k, each, ZERO, call("floor", total))
        return None

    def _in_random_limit(self, laws: list[Law], term: Node) -> Node | None:
        """The mean as a formula in N, where sums of identically distributed terms run to a count N.

        That of a polynomial of degree d in such sums is one of degree d in N, and so is known from d + 1 values.
        That of the exponential of one is a power.
        """
        families = {law.variable for law in laws if law.index and law.index.symbol not in law.law.free}
        sums = [part for part in dict.fromkeys(term.walk()) if part.op == "sum" and self._is_count(part.args[-1])]
        limits = {part.args[-1] for part in sums}
        if len(limits) != 1 or len(families) != len(laws) or term.shape:
            return None
        (limit,) = limits
        if not all(part.args[2] in (ZERO, ONE) and _is_stationary(part, families) for part in sums):
            return None

        def stopped(node: Node, at: int) -> Node:
            if node in sums:
                return make("sum", *node.args[:3], num(at))
            return node if node.op == UNDER else node.map(lambda arg: stopped(arg, at))

        letters = {family.symbol for family in families}
        is_exponential = term.data == "exp" or (term.op == "pow" and not self.letters(term.args[0]))
        if is_exponential and _is_linear(term.args[-1], sums, letters) and sums[0].args[2] == ONE and len(sums) == 1:
            return make("pow", self._over(laws, stopped(term, 1)), limit)
        degree = _degree(term, sums, letters)
        if degree > HIGHEST_DEGREE:
            return None
        points = range(degree + 1)
        basis = [[make("div", minus(limit, num(k)), num(at - k)) for k in points if k != at] for at in points]
        return make("add", *(make("mul", self._over(laws, stopped(term, at)), *basis[at]) for at in points))

    def _is_count(self, term: Node) -> bool:
        return term.op == "var" and term.symbol in self.laws and self.laws[term.symbol].law.data in COUNTS

    def conditional(self, term: Node, conditions: list[Node]) -> Node | None:
        """The mean given some terms, which keep their letters. None if no method applies."""
        bare = {condition.symbol for condition in conditions if condition.op == "var"}
        if self.ancestry(self.letters(term), bare).isdisjoint(self.ancestry(self.letters(*conditions))):
            return self.mean(term, bare)
        originals = self.ancestry(self.letters(term, *conditions))
        if on_entries := self._given_entries(term, conditions, originals):
            return on_entries
        are_normal = all(self._is_normal(self.laws[letter].variable) for letter in originals)
        if are_normal and all(map(self._is_normal, conditions)):
            return self._by_regression(term, conditions, originals)
        if self._are_counts(conditions):
            copies = self._copies(originals)
            same = make("and", *(make("eq", substitute(condition, copies), condition) for condition in conditions))
            event = same.args[0] if len(conditions) == 1 else same
            within = make("cases", substitute(term, copies), event, ZERO, TRUE)
            return make("div", self.mean(within, originals), self.mean(indicator(event), originals))
        return None

    def is_exact(self, term: Node, conditions: list[Node]) -> bool:
        """Whether `conditional` has a method for it other than Bayes' rule, whose sums may be infinite."""
        drawn = [condition for condition in conditions if self.letters(condition)]
        mean = self.conditional(term, drawn)
        return mean is not None and not (mean.op == "div" and mean != term and self._are_counts(drawn))

    def _are_counts(self, conditions: list[Node]) -> bool:
        return all(self.laws[letter].law.data in COUNTS for letter in self.letters(*conditions))

    def _given_entries(self, term: Node, conditions: list[Node], originals: Letters) -> Node | None:
        """Given some entries of independent families, the others are drawn again."""
        families = {condition.args[0] for condition in conditions if condition.op == "entry"}
        are_entries = all(c.op == "entry" and c.args[0].op == "var" and not self.letters(c.args[1]) for c in conditions)
        if not are_entries or not all(
            self.laws[x.symbol].index and not self.letters(self.laws[x.symbol].law) for x in families
        ):
            return None
        if any(not self.letters(self.laws[letter].law).isdisjoint(x.symbol for x in families) for letter in originals):
            return None
        copies = self._copies({family.symbol for family in families})

        def redrawn(node: Node) -> Node:
            if node.op == "entry" and node.args[0] in families and not self.letters(node.args[1]):
                family, place = node.args
                known = [part for c in conditions if c.args[0] == family for part in (c, make("eq", place, c.args[1]))]
                return make("cases", *known, make("entry", copies[family.symbol], place), TRUE)
            if node in families or (node.op in BINDERS and any(node.args[0].symbol in c.free for c in conditions)):
                return unevaluated(node)
            return node if node.op == UNDER and not self.letters(node) else node.map(redrawn)

        return self.mean(redrawn(term), (family.symbol for family in families))

    def _copies(self, letters: Letters) -> dict[Symbol, Node]:
        """An independent copy of these letters, which include their parents."""
        laws = [law for letter, law in self.laws.items() if letter in letters]
        copies = {
            law.variable.symbol: var(replace(law.variable.symbol, serial=next(self._serials)), law.variable.shape)
            for law in laws
        }
        for law in laws:
            copy = copies[law.variable.symbol]
            self.laws[copy.symbol] = replace(law, variable=copy, law=substitute(law.law, copies))
        return copies

    def _is_normal(self, term: Node) -> bool:
        """Whether it is affine in normal letters that are themselves jointly normal."""
        varying = [arg for arg in term.args if self.letters(arg)]
        if term.op == "var" and term.symbol in self.laws:
            law = self.laws[term.symbol].law
            return law.data == "normal" and self._is_normal(law.args[0]) and not self.letters(law.args[1])
        if not varying or term.op in ("add", "neg", "transpose", "matrix"):
            return all(map(self._is_normal, varying))
        place = {"mul": None, "matmul": None, "div": 0, "entry": 0, "sum": 1}.get(term.op, -1)
        is_placed = place is None or (place >= 0 and term.args[place] == varying[0])
        return len(varying) == 1 and is_placed and self._is_normal(varying[0])

    def _by_regression(self, term: Node, conditions: list[Node], originals: Letters) -> Node | None:
        """Matheron's rule: a copy, moved by the regression on its error in the conditions, has the conditional law."""
        if any(part.op == UNDER and self.letters(part) for part in term.walk()):
            return None
        if len(conditions) > 1 and any(condition.shape for condition in conditions):
            return None
        seen = conditions[0] if conditions[0].shape else _column(conditions)
        copies = self._copies(originals)
        error = minus(seen, substitute(seen, copies))
        scaled = _times(make("pinv", _as_matrix(self.covariance(seen, seen))), error)
        moved = {}
        for letter in self.letters(term):
            variable = self.laws[letter].variable
            shift = _times(
                _as_matrix(self.covariance(variable if variable.shape else _column([variable]), seen)), scaled
            )
            moved[letter] = make("add", copies[letter], shift if variable.shape else make("entry", shift, ONE))
        return self.mean(_held_replaced(term, moved), originals)

    def covariance(self, a: Node, b: Node) -> Node:
        return minus(self.mean(outer(a, b)), outer(self.mean(a), self.mean(b)))


def reaches(term: Node, sequences: list[Node]) -> list[Node]:
    """The indices and upper limits that say how far into the sequences the term goes."""
    parts = (part for part in dict.fromkeys(term.walk()) if not part.free.isdisjoint(x.symbol for x in sequences))
    return [
        part.args[-1] for part in parts if part.op in ("sum", "prod", "each", "entry") and part.args[-1] != INFINITY
    ]


def under(term: Node, laws: list[Law]) -> Node:
    declared = (Node("declared", (law.variable, law.law, *([law.index] if law.index else []))) for law in laws)
    return Node(UNDER, (term, *declared), shape=term.shape)


def outer(a: Node, b: Node) -> Node:
    """The product whose mean goes into the covariance."""
    if not b.shape:
        return make("mul", a, b)
    return make("matmul" if a.shape else "mul", a, make("transpose", b))


def _column(entries: list[Node]) -> Node:
    return Node("matrix", tuple(entries), shape=(num(len(entries)), ONE))


def _as_matrix(term: Node) -> Node:
    return term if term.shape else _column([term])


def _times(a: Node, b: Node) -> Node:
    return _as_matrix(make("matmul", a, b))


def _held_replaced(term: Node, values: dict[Symbol, Node]) -> Node:
    """Write values for letters, but not inside the means over them."""
    if term.op == UNDER or term.free.isdisjoint(values):
        return term
    return values.get(term.symbol, term) if term.op == "var" else term.map(lambda arg: _held_replaced(arg, values))


def _is_stationary(summed: Node, families: set[Node]) -> bool:
    """Whether its term depends on the index only through the families' entries there, and on no other entries."""
    index, term, low, _ = summed.args
    place = index if low == ONE else make("add", index, ONE)

    def is_local(node: Node) -> bool:
        if node.op == "entry" and node.args[0] in families and node.args[1] == place:
            return True
        is_other = (
            node == index or node in families or node.op == UNDER or (node.op == "sum" and random_among(node.free))
        )
        return not is_other and all(map(is_local, node.args))

    return is_local(term)


def _degree(term: Node, sums: list[Node], letters: Letters) -> int:
    """Its degree as a polynomial in the sums. It is too high if the letters stand anywhere else."""
    if term in sums:
        return 1
    if letters.isdisjoint(held_fixed(term)):
        return 0
    degrees = [_degree(arg, sums, letters) for arg in term.args]
    match term.op, term.args:
        case "add" | "neg", _:
            return max(degrees)
        case "mul", _:
            return sum(degrees)
        case "div", _ if not degrees[1]:
            return degrees[0]
        case "pow", (_, Node("num") as exponent) if exponent.value in range(1, HIGHEST_DEGREE + 1):
            return degrees[0] * int(exponent.value)
    return HIGHEST_DEGREE + 1


def _is_linear(term: Node, sums: list[Node], letters: Letters) -> bool:
    """Whether it is a multiple of one of the sums."""
    if term.op not in ("mul", "neg"):
        return term in sums
    varying = [arg for arg in term.args if not letters.isdisjoint(held_fixed(arg))]
    return len(varying) == 1 and _is_linear(varying[0], sums, letters)
