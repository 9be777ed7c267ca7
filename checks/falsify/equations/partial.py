"""Linear partial differential equations, of which polynomials are the solutions tried."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import combinations_with_replacement, cycle, islice
from math import prod

from ...tree import ONE, ZERO, Node, Symbol, num, var
from ..budget import meter, working
from ..errors import Undefined, Unknown
from ..evaluate.compiler import compiled
from ..evaluate.scope import Scope, key
from ..numbers.matrices import Solutions, entries_of
from ..numbers.polynomials import Polynomial, solve_linear
from ..numbers.reals import NIL, Value, is_rational, is_zero, total
from .systems import SEED, Solution, System, Universal, Unsolved, applications, letters_of, scalar_residuals

SOLVING = 400_000  # the work allowed to find the solutions at one set of values
MOST_COEFFICIENTS = 64
SEED_LENGTH = 7
HIGHEST_DEGREE = 4
Letters = tuple[tuple[str, Value], ...]
Monomial = tuple[int, ...]  # the places of the arguments that are its factors


class PolynomialSystem(System):
    """The solutions of a bounded degree form a flat. A few numbers, used round and round, pick a point of it."""

    def __init__(self, givens: Sequence[Universal]) -> None:
        terms = applications(*(given.relation for given in givens))
        if any(given.relation.op != "eq" for given in givens) or any(arg.shape for term in terms for arg in term.args):
            raise Unsolved
        self.equations = [(given.variables, part) for given in givens for part in scalar_residuals(given.relation)]
        arities = {term.symbol: len(term.args) for term in terms}
        self.functions = sorted(arities)
        for degree in range(HIGHEST_DEGREE, 1, -1):
            self.monomials = [_monomials(arities[function], degree) for function in self.functions]
            if sum(map(len, self.monomials)) <= MOST_COEFFICIENTS:
                break
        self.initial = [var(Symbol(f"{SEED}{self.functions}", -1), (num(SEED_LENGTH), ONE))]
        self.start, self.conditions = ZERO, []
        bound = [variable.symbol for given in givens for variable in given.variables]
        self.letters = letters_of([given.relation for given in givens], [*self.functions, *bound])

    def solution(self, start: Value, initial: list[Value], scope: Scope) -> Solution:
        return Polynomials(self, initial, scope)

    def initial_variable(self, node: Node) -> Node | None:
        return None


def _monomials(arity: int, degree: int) -> list[Monomial]:
    return [own for k in range(degree + 1) for own in combinations_with_replacement(range(arity), k)]


def _value(monomials: list[Monomial], coefficients: list[Value], arguments: list[Value]) -> Value:
    meter.charge(len(monomials))
    terms = [(monomial, c) for monomial, c in zip(monomials, coefficients) if not is_zero(c)]
    return total([prod((arguments[place] for place in monomial), start=c) for monomial, c in terms])


def _functions(system: PolynomialSystem, coefficients: Sequence[Value]) -> list[partial[Value]]:
    rest = iter(coefficients)
    return [partial(_value, own, list(islice(rest, len(own)))) for own in system.monomials]


@lru_cache(maxsize=256)
def _flat(system: PolynomialSystem, letters: Letters) -> tuple[Solutions | None, int]:
    """The coefficients for which each residual is the zero polynomial, and the work that finding them took."""
    count = sum(map(len, system.monomials))
    before, found = meter.spent, None
    with suppress(Unknown, Undefined), working(0, SOLVING):
        if all(map(is_zero, _coefficients_of_residuals(system, letters, [NIL] * count))):
            found = Solutions([NIL] * count, [])  # all that is found of a nonlinear equation
        unknowns = Polynomial.unknowns(count, 1)
        found = solve_linear(unknowns, _coefficients_of_residuals(system, letters, unknowns))
    work, meter.spent = meter.spent - before, before
    return found, work


def _coefficients_of_residuals(system: PolynomialSystem, letters: Letters, own: Sequence[Value]) -> list[Value]:
    """The coefficients of the polynomials that the residuals are, if the functions have these."""
    scope = dict(letters) | dict(zip(map(key, system.functions), _functions(system, own)))
    found: list[Value] = []
    for variables, residual in system.equations:
        point = Polynomial.unknowns(len(variables))
        value = compiled(residual)(scope | {key(x.symbol): unknown for x, unknown in zip(variables, point)})
        found += point[0].terms_of(value).values()
    return found


class Polynomials(Solution):
    def __init__(self, system: PolynomialSystem, initial: list[Value], scope: Scope) -> None:
        if not all(map(is_rational, scope.values())):
            raise Unknown("a partial differential equation is solved only for rational numbers")
        flat, work = _flat(system, tuple(scope.items()))
        meter.charge(min(work // 4, SOLVING // 16) if scope else 0)
        if flat is None:
            raise Unknown("no polynomials solve the equations")
        (seed,) = initial
        weights = [weight + place % 3 for place, weight in zip(range(len(flat.kernel)), cycle(entries_of(seed)))]
        meter.charge(len(weights) * len(flat.particular) // 8)
        coefficients = [
            total([first, *(weight * c for weight, c in zip(weights, others) if not is_zero(c))])
            for first, *others in zip(flat.particular, *flat.kernel)
        ]
        self.is_trivial = not flat.kernel and all(map(is_zero, flat.particular))
        self.system, self.functions = system, _functions(system, coefficients)

    def require_existence(self) -> None:
        """It was found outright."""

    def at(self, component: int, point: Value) -> Value:
        if self.is_trivial:  # it shows that the givens can hold, but is no test of a claim
            raise Unknown("the only solution found of the equations is 0")
        return self.functions[component](entries_of(point))

    def described(self) -> list[tuple[str, str]]:
        return [(f.name, _written(*function.args)) for f, function in zip(self.system.functions, self.functions)]


def _written(monomials: list[Monomial], coefficients: list[Value]) -> str:
    """A polynomial as text.

    >>> _written([(), (0, 0), (0, 1), (1, 1)], [2, 1, -3, NIL])
    '(t1, t2) ↦ 2 + t1^2 - 3 t1 t2'
    """
    letters = [f"t{place + 1}" for place in range(max(monomials[-1]) + 1)]
    terms = []
    for monomial, c in zip(monomials, coefficients):
        powers = [letters[place] + f"^{k}" * (k > 1) for place, k in Counter(monomial).items()]
        if not is_zero(c):
            terms.append(" ".join(powers if powers and c == 1 else [str(c), *powers]))
    return f"({', '.join(letters)}) ↦ {' + '.join(terms) or 0}".replace("+ -", "- ")
