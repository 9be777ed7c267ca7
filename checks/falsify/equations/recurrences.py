"""Recurrences, which are solved term by term."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from flint import arb, fmpq

from ...tree import Node, Symbol, num, size_terms, substitute
from ..budget import meter
from ..errors import Undefined, Unknown
from ..evaluate.compiler import compiled, cost, result_of
from ..evaluate.scope import Scope, key
from ..evaluate.truth import TRUE
from ..numbers.polynomials import Polynomial
from ..numbers.reals import NIL, Value, is_rational, whole
from .systems import (
    Solution,
    System,
    Universal,
    Unsolved,
    applications,
    letters_of,
    matching,
    new_variable,
    only_solution,
    scalar_residuals,
)

MOST_TERMS = 2000
TERMS_CHECKED = 8  # of a solution, before it is taken to meet the givens
LONGEST_BITS = 2000  # a longer term is carried as a ball
INDEX = Node("var", data=Symbol("index", -1))


def first_index(given: Universal) -> int | None:
    """The least value of its variable, if numbers bound it from below. It may also be bounded from above."""
    (n,) = given.variables
    bounds = [part for part in given.extent if part.op in ("le", "lt") and part.args[1] == n]
    if not bounds or any(part.args[0].op != "num" or part.args[0].value.denominator > 1 for part in bounds):
        return None
    return max(int(part.args[0].value) + (part.op == "lt") for part in bounds)


def _shifts(node: Node) -> list[tuple[Symbol, int]]:
    """Each function that is taken at the index plus a number, with that number."""
    found = []
    for term in applications(node):
        counts = size_terms(term.args[0])
        if len(term.args) == 1 and counts.keys() - {()} == {(INDEX,)} and counts[INDEX,] == 1:
            found.append((term.symbol, counts[()]))
    return found


class Recurrence(System):
    """Equations that hold from the index 0 on, each of which gives the latest term of one sequence."""

    def __init__(self, givens: Sequence[Universal], points: Sequence[Node]) -> None:
        """`points` are the indices that the other givens and the claim speak of."""
        relations = []
        for given in givens:
            if (first := first_index(given)) is None:
                raise Unsolved
            shifted = Node("add", (INDEX, num(first)))
            relations.append(substitute(given.relation, {given.variables[0].symbol: shifted}))
        self.residuals = [part for relation in relations if relation.op == "eq" for part in scalar_residuals(relation)]
        self.guards = [relation for relation in relations if relation.op != "eq"]
        shifts = list(map(_shifts, self.residuals))
        latest = dict(sorted(pair for own in shifts for pair in own))
        earliest = dict(sorted((pair for own in shifts for pair in own), reverse=True))
        leading = [
            sorted({f for f, k in own if k == latest[f]}, key=lambda f: (earliest[f] - latest[f], f)) for own in shifts
        ]
        self.functions = list(matching(leading))
        self.latest = [latest[function] for function in self.functions]
        named = [int(point.value) for point in points if point.op == "num" and abs(point.value) < TERMS_CHECKED]
        places = [(f, k) for f in self.functions for k in range(min([earliest[f], *named]), latest[f])]
        self.places = {
            (f, k): new_variable(f"{{{f.name}}}_{{{k}}}" if "_" in f.name else f"{f.name}_{{{k}}}") for f, k in places
        }
        self.start, self.initial, self.conditions = num(0), list(self.places.values()), []
        self.letters = letters_of(relations, [INDEX.symbol, *self.functions])

    def solution(self, start: Value, initial: list[Value], scope: Scope) -> Solution:
        return Terms(self, dict(zip(self.places, initial)), scope)

    def initial_variable(self, node: Node) -> Node | None:
        match node:
            case Node("apply", (Node("num") as index,)) if index.value.denominator == 1:
                return self.places.get((node.symbol, int(index.value)))
        return None


class Terms(Solution):
    """The terms found so far. Those before the initial ones are in no equation, and are 0."""

    def __init__(self, recurrence: Recurrence, initial: dict[tuple[Symbol, int], Value], scope: Scope) -> None:
        self.recurrence, self.terms = recurrence, initial
        self.scope = scope | {key(function): partial(self._term, function) for function in recurrence.functions}
        self.steps = self.checked = 0
        self.is_stepping = False

    def require_existence(self) -> None:
        self._advance(TERMS_CHECKED)
        self._require_guards()

    def at(self, component: int, point: Value) -> Value:
        term = self._term(self.recurrence.functions[component], [point])
        self._require_guards()
        return term

    def _require_guards(self) -> None:
        for index in range(self.checked, self.steps + 1) if self.recurrence.guards else ():
            inner = {**self.scope, key(INDEX.symbol): fmpq(index)}
            with suppress(Undefined):
                if all(result_of(guard, inner) == TRUE for guard in self.recurrence.guards):
                    self.checked = index + 1
                    continue
            raise Unknown("a solution of the recurrence may break a given")

    def _term(self, function: Symbol, arguments: list[Value]) -> Value:
        (point,) = arguments
        if (index := whole(point)) is None:
            raise Unknown("a sequence is known only at whole numbers")
        if (function, index) not in self.terms:
            self._advance(index - self.recurrence.latest[self.recurrence.functions.index(function)] + 1)
        return self.terms.get((function, index), NIL)

    def _advance(self, steps: int) -> None:
        if steps > MOST_TERMS or (self.is_stepping and steps > self.steps):
            raise Unknown("a term of the recurrence is out of reach")
        while self.steps < steps:
            self._step()

    def _step(self) -> None:
        recurrence = self.recurrence
        meter.charge(20 + 2 * sum(map(cost, recurrence.residuals)))
        places = [(function, latest + self.steps) for function, latest in zip(recurrence.functions, recurrence.latest)]
        unknowns = Polynomial.unknowns(len(places), 1)
        inner = {**self.scope, key(INDEX.symbol): fmpq(self.steps)}
        self.terms.update(zip(places, unknowns))
        self.is_stepping = True
        try:
            values = only_solution(unknowns, [compiled(residual)(inner) for residual in recurrence.residuals])
        except Undefined as error:
            raise Unknown(f"the recurrence involves {error}") from error
        finally:
            self.is_stepping = False
            for place in places:
                del self.terms[place]
        self.terms.update(zip(places, map(_shortened, values)))
        self.steps += 1


def _shortened(value: Value) -> Value:
    return arb(value) if is_rational(value) and value.height_bits() > LONGEST_BITS else value
