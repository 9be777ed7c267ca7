"""Rewrites a statement about dependent letters into one that the other rules evaluate. Its witnesses are the first's.

Arbitrary letters are put on finite spaces, and named laws are taken as independent of them, which the givens allow.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product

from ...core.conditioning import indicator
from ...core.sorts import Sort
from ...core.statement import Context, Given, Law, Statement
from ...tree import INFINITY, ONE, TRUE, ZERO, Node, Symbol, make, num, random_among, substitute, var
from ..evaluate.conditions import PROPOSITIONS, minus, within_each
from ..probability.laws import UNSPECIFIED
from .finite_spaces import AXIS, FiniteSpace
from .hierarchies import Hierarchy, outer, reaches, under
from .operations import CUT_SHORT, held_fixed, unevaluated

_MEANS = ("expect", "cov", "prob", "follows")
_OF_CONDITIONS = ("conditional", "independent")
MOMENTS_COMPARED = 4


def translated(statement: Statement) -> Statement:
    """The statement itself, if all its random letters are independent and nothing is conditioned on one."""
    laws = statement.context.laws
    if not laws or (all(law.is_plain for law in laws) and not any(map(_has_conditions, _stated(statement)))):
        return statement
    sequences = [law.variable for law in laws if INFINITY in law.variable.shape]
    stated = Node("and", tuple(_stated(statement)))
    if not any(random_among(end.free) for end in reaches(stated, sequences)):
        statement = _cut_short(statement, [x for x in sequences if x.symbol in statement.proposition.free])
    statement = _Translator(_stated(statement), statement.context).statement(statement)
    valued = held_fixed(statement.proposition)
    return _cut_short(statement, [x for x in statement.context.variables if x in sequences and x.symbol in valued])


def _stated(statement: Statement) -> list[Node]:
    return [statement.proposition, *(given.condition for given in statement.context.givens)]


@lru_cache(maxsize=4096)
def _has_conditions(node: Node) -> bool:
    return node.op in _OF_CONDITIONS or any(map(_has_conditions, node.args))


def _spaces(stated: list[Node], laws: tuple[Law, ...]) -> Iterator[FiniteSpace]:
    """A space for each group of arbitrary letters that the propositions join."""
    groups: list[set[Symbol]] = []
    for node in stated:
        letters = random_among(node.free)
        for law in reversed(laws):
            letters |= random_among(law.law.free) if law.variable.symbol in letters else set()
        groups = [group for group in groups if not group & letters] + [
            letters.union(*(g for g in groups if g & letters))
        ]
    parts = [part for node in stated for part in node.walk() if part.op in _OF_CONDITIONS]
    terms = [term for part in parts for term in part.args[part.op == "conditional" :]]
    conditioning = {letter for term in terms for letter in term.free}
    for serial, group in enumerate(groups):
        if own := [law for law in laws if law.is_arbitrary and law.variable.symbol in group]:
            givens = [node for node in stated[1:] if _has_conditions(node) and not node.free.isdisjoint(group)]
            yield FiniteSpace(own, conditioning, serial, may_repeat=len(givens) > 1)


class _Translator:
    def __init__(self, stated: list[Node], context: Context) -> None:
        self.spaces = list(_spaces(stated, context.laws))
        self.space_of = {letter: space for space in self.spaces for letter in space.laws}
        self.plain = {law.variable.symbol for law in context.laws if law.is_plain}
        self.known: dict[Node, Node] = {}  # what the givens so far say that conditional means are
        self.named = Hierarchy()
        for law in context.laws:
            if not law.is_arbitrary:
                self.named.laws[law.variable.symbol] = replace(law, law=self.term(law.law, nested=True))

    def statement(self, statement: Statement) -> Statement:
        context, named = statement.context, tuple(self.named.laws.values())
        proposition = self._by_moments(statement.proposition) or self.term(statement.proposition)
        if space := self._space(proposition):
            proposition = space.almost_surely(proposition)
        givens = [Given(condition, "") for space in self.spaces for condition in space.conditions]
        givens += [Given(part, given.latex) for given in context.givens for part in self._given(given.condition)]
        # A letter that names a mean, as in E[X] = μ, is given its value once the space has been drawn.
        equations = [within_each(given.condition) for given in context.givens]
        equations = [p for p in equations if p.op == "eq" and random_among(p.free) and p.args[1] != ONE]
        naming = {letter for equation in equations for letter in equation.free}
        arbitrary = {law.variable for law in context.laws if law.is_arbitrary}
        letters = [variable for variable in context.variables if variable not in arbitrary]
        variables = [
            *(letter for letter in letters if letter.symbol not in naming),
            *(variable for space in self.spaces for variable in space.variables),
            *(letter for letter in letters if letter.symbol in naming),
        ]
        listed = (law for space in self.spaces for law in space.listed())
        return Statement(proposition, Context(tuple(variables), tuple(givens), (*named, *listed)))

    def _by_moments(self, claim: Node) -> Node | None:
        """E[Y | X] = Z needs E[Y X^k] = E[Z X^k]. That is tested where the conditional mean has no exact value."""
        for mean, value in (claim.args, claim.args[::-1]) if claim.op == "eq" else ():
            if mean.op != "conditional" or mean.shape or _has_conditions(value):
                continue
            body, *given = mean.args
            drawn = [self.term(condition, nested=True) for condition in given]
            if any(x.shape for x in given) or self.named.is_exact(self.term(body, nested=True), drawn):
                continue
            weights = [ONE, *(make("pow", condition, num(k)) for condition in given for k in (1, 2))]
            sides = ([make("expect", make("mul", side, weight)) for side in (body, value)] for weight in weights)
            agree = self.term(make("and", *(make("eq", *pair) for pair in sides)))
            return Node("at_most_likely", (Node(CUT_SHORT, (agree,)),))
        return None

    def _space(self, *terms: Node) -> FiniteSpace | None:
        """The space on whose outcome the translated terms depend."""
        return next((space for space in self.spaces if any(space.outcome.symbol in term.free for term in terms)), None)

    def _given(self, condition: Node) -> Iterator[Node]:
        """Conditions that together imply the given, in forms that cases can be built to meet."""
        match condition:
            case Node("each", (index, body, low, high)):
                known = self.known.copy()
                yield from (make("each", index, part, low, high) for part in self._given(body))
                self.known = known
                return
            case Node("eq", (Node("prob", (event,)), chance)) if chance == ONE:
                sure = self.term(event, nested=True)
                if (space := self._space(sure)) and not self.named.letters(sure):
                    if not any(part.op in ("occurs", "conditional") for part in event.walk()):
                        yield space.everywhere(sure)
                        return
                    if sure.op == "eq" and not sure.args[0].shape and event.op == "eq":
                        gaps = self._pooled_gaps(space, event) or space.pooled(minus(*sure.args), space.outcome)
                        yield make("eq", gaps, Node("zeros", shape=gaps.shape))
                        return
            case Node("independent", terms):
                yield from self._of_axes(terms)
        yield self.term(condition)

    def _pooled_gaps(self, space: FiniteSpace, equation: Node) -> Node | None:
        """E[Y | X] = g(X) says that Y - g(X) adds up to 0 wherever X is the same, which is linear in the weights."""

        def with_known(node: Node) -> Node:
            return self.known.get(node) or node.map(with_known)

        left, right = map(with_known, equation.args)
        mean, *others = left.args if left.op == "add" else (left,)
        if mean.op != "conditional" or not random_among(equation.free) <= space.laws.keys():
            return None
        body, *given = mean.args
        value = minus(right, make("add", *others)) if others else right
        if not random_among(value.free) <= {term.symbol for term in given if term.op == "var"} or _has_conditions(
            value
        ):
            return None
        self.known[mean] = value
        return space.pooled(*(self.term(term, nested=True) for term in (minus(body, value), *given)))

    def _of_axes(self, terms: tuple[Node, ...]) -> Iterator[Node]:
        """That the axes of the variables are independent, which can be arranged before their values are chosen."""
        first, second, *_ = terms
        letters = random_among(Node("and", terms).free)
        spaces = [space for space in self.spaces if letters <= space.laws.keys()]
        if spaces and random_among(first.free).isdisjoint(second.free) and all(_is_bare(term) for term in terms):
            (space,) = spaces
            axes = [self.term(substitute(term, space.digits), nested=True) for term in terms]
            yield space.independent(*(indicator(axis) if axis.op in PROPOSITIONS else axis for axis in axes))

    def term(self, node: Node, nested: bool = False) -> Node:
        """A `nested` term stands inside a mean that has been given its own laws."""
        random = random_among(node.free)
        if not random or node.op == "drawn":  # whose other letters are independent
            return node
        if node.op in _MEANS and not nested and random <= self.plain and not _has_conditions(node):
            return node
        match node:
            case Node("var") if space := self.space_of.get(node.symbol):
                return space.whole_letter(node.symbol)
            case Node("entry", (Node("var") as family, place)) if space := self.space_of.get(family.symbol):
                return self._member(space, family, self.term(place, nested))
            case Node("occurs", (letter,)):
                return make("eq", self.term(letter), ONE)
            case Node("pdf") if nested or not random <= self.plain:
                return unevaluated(node)
            case Node(op) if op not in (*_MEANS, *_OF_CONDITIONS):
                return node.map(lambda arg: self.term(arg, nested))
        first, *others = (self.term(arg, nested=True) for arg in node.args)
        match node.op:
            case "expect":
                return self._mean(first)
            case "prob":
                return self._mean(indicator(first))
            case "cov":
                return self._covariance(first, *others)
            case "conditional":
                return self._conditional(first, others)
            case "independent":
                return self._independent(first, others[0], others[1:])
        return self._follows(first, *others)

    def _member(self, space: FiniteSpace, family: Node, place: Node) -> Node:
        """It is undefined out of range, as an entry of the column is."""
        law = space.laws[family.symbol]
        if law.index and law.law.data != "partition" and family.shape[0] != ONE:
            return substitute(space.values[family.symbol], {law.index.symbol: place})
        return make("entry", space.whole_letter(family.symbol), place)

    def _mean(self, term: Node) -> Node:
        term = self.named.mean(term)
        return space.mean(term) if (space := self._space(term)) else term

    def _covariance(self, a: Node, b: Node) -> Node:
        return minus(self._mean(outer(a, b)), outer(self._mean(a), self._mean(b)))

    def _conditional(self, term: Node, conditions: list[Node]) -> Node:
        conditions = [part for given in conditions for part in (given.args if given.op == "matrix" else (given,))]
        drawn = [condition for condition in conditions if self.named.letters(condition)]
        on_outcomes = [condition for condition in conditions if condition not in drawn]
        parameters = [self.named.laws[letter].law for letter in self.named.ancestry(self.named.letters(*drawn))]
        tells_of_outcome = any(self._depends_beyond(part, on_outcomes) for part in (*drawn, *parameters))
        averaged = self.named.conditional(term, drawn)
        if averaged is None or (tells_of_outcome and self._space(averaged)):
            return unevaluated(term)
        return space.mean(averaged, *on_outcomes) if (space := self._space(averaged)) else averaged

    def _depends_beyond(self, term: Node, conditions: list[Node]) -> bool:
        """Whether it depends on the outcome other than through the conditions."""
        if term in conditions or not self._space(term):
            return False
        return term.op == "var" or any(self._depends_beyond(arg, conditions) for arg in term.args)

    def _independent(self, a: Node, b: Node, conditions: list[Node]) -> Node:
        """On a finite space it is decided. Otherwise moments that do not factor refute it."""
        event = next((condition for condition in conditions if condition.op in PROPOSITIONS), None)
        space = self._space(a, b, *conditions)
        if space and not self.named.letters(a, b, *conditions):
            if event is None:
                return space.independent(a, b, *conditions)
            is_possible = make("lt", ZERO, make("div", ONE, self._mean(indicator(event))))
            return make("and", is_possible, space.independent(a, b, on=indicator(event)))
        if not conditions and self._sources(a).isdisjoint(self._sources(b)):
            return TRUE

        def mean(term: Node) -> Node:
            if event is None:
                return self._conditional(term, conditions) if conditions else self._mean(term)
            return make("div", self._mean(make("mul", indicator(event), term)), self._mean(indicator(event)))

        pairs = product(*([make("pow", x, num(k)) for k in (1, 2) for x in _entries(side)] for side in (a, b)))
        gaps = [minus(mean(make("mul", x, y)), make("mul", mean(x), mean(y))) for x, y in pairs]
        if a.shape and a.op != "matrix" or b.shape and b.op != "matrix":
            gaps = [make("norm", self._covariance(a, b))] if not conditions else [unevaluated(ONE)]
        return Node("at_most_likely", (make("and", *(make("eq", self._mean(gap), ZERO) for gap in gaps)),))

    def _sources(self, term: Node) -> set[object]:
        """The named letters and the space on which a term depends."""
        letters = self.named.ancestry(self.named.letters(term))
        space = self._space(term, *(self.named.laws[letter].law for letter in letters))
        return {*letters, *([space] if space else [])}

    def _follows(self, quantity: Node, law: Node) -> Node:
        """Moments that differ from those of a variable with the law refute it."""
        model = var(Symbol("Z", -1, Sort.RANDOM), quantity.shape)

        def of_model(op: str, *terms: Node) -> Node:
            return under(make(op, *terms), [Law(model, law, None, "")])

        if quantity.shape or law.data == UNSPECIFIED:
            sides = [(self._mean(quantity), of_model("expect", model))]
            sides += [(self._covariance(quantity, quantity), of_model("cov", model, model))]
        else:
            powers = [[make("pow", x, num(k)) for x in (quantity, model)] for k in range(1, MOMENTS_COMPARED + 1)]
            sides = [(self._mean(own), of_model("expect", due)) for own, due in powers]
        return Node("at_most_likely", (make("and", *(make("eq", *pair) for pair in sides)),))


def _cut_short(statement: Statement, sequences: list[Node]) -> Statement:
    """With each of these sequences as a column that is longer than the proposition reaches."""
    context, proposition = statement.context, statement.proposition
    if not sequences:
        return statement
    length = var(Symbol(AXIS, 1000, Sort.WHOLE))
    columns = {sequence.symbol: var(sequence.symbol, (length, ONE)) for sequence in sequences}

    def cut(node: Node) -> Node:
        return columns[node.symbol] if node in sequences else node.map(cut)

    ends = [end for end in reaches(proposition, sequences) if end.free <= held_fixed(proposition)]
    givens = [replace(given, condition=cut(given.condition)) for given in context.givens]
    givens += [Given(make("lt", end, length), "") for end in dict.fromkeys((ZERO, *ends))]
    laws = tuple(replace(law, variable=cut(law.variable), law=cut(law.law)) for law in context.laws)
    variables = (*map(cut, context.variables), length)
    return Statement(Node(CUT_SHORT, (cut(proposition),)), Context(variables, tuple(givens), laws))


def _entries(term: Node) -> tuple[Node, ...]:
    return term.args if term.op == "matrix" else (term,)


def _is_bare(term: Node) -> bool:
    """Whether it is a letter, an event, an indicator or a tuple of those."""
    return all(part.op in ("var", "matrix", "occurs", "cases", "num", "and") for part in term.walk())
