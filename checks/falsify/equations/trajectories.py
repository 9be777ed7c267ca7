"""The solution of an initial-value problem: exact at its start, and elsewhere enclosed by Taylor's method."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from flint import arb, arb_mat, fmpq

from ...tree import Node
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import compiled, cost, result_of
from ..evaluate.scope import Scope, key
from ..evaluate.truth import FALSE, TRUE
from ..numbers.exact import Exact
from ..numbers.jets import Jet
from ..numbers.matrices import Matrix
from ..numbers.polynomials import Polynomial, linear_parts
from ..numbers.reals import NIL, UNIT, Function, Value, ball, finite_ball, hull, is_real, is_zero, midpoint, total
from ..numbers.scalars import new_level
from .modes import flow
from .power_series import PowerSeries, long_series
from .systems import Solution, exactly, only_solution

ORDER = 14  # of the Taylor polynomial of one step
TOLERANCE = 1e-11  # for the relative error of one step
MARGIN = 1e-5  # by which the range of the Taylor polynomial is widened, to hold the solution
MOST_STEPS = 12
LONGEST_STEP = 1e12
LARGEST_EXPONENT = 10**45
HALVINGS = 3  # of a step that cannot be validated
PROBES = tuple(fmpq(side * size) for size in (1, 10, 1000, 10**30) for side in (1, -1))
_TOO_FAR = "a solution of the differential equation could not be followed so far"

State = list[Value]  # of each function in turn, its derivatives below the highest
Series = Callable[[int, list[Value]], Jet | PowerSeries]


@dataclass(frozen=True)
class Equations:
    """Residuals in the time and the variables of `chains`: of each function, its derivatives up to the highest."""

    time: Node
    chains: list[list[Node]]
    residuals: list[Node]
    guards: list[Node]  # relations other than equations, which must hold all along
    extent: Node

    @cached_property
    def work(self) -> int:
        return 4 * sum(map(cost, self.residuals)) + 10 * len(self.chains) ** 2


class Trajectory(Solution):
    """By the theorem of Picard and Lindelöf it exists around its start, and is smooth, where its equations are."""

    def __init__(self, equations: Equations, start: Value, initial: State, scope: Scope) -> None:
        self.equations, self.scope = equations, scope
        self.start, self.initial = _plain(start), initial
        self._formulas: dict[int, Function] = {}
        self._states: dict[object, State] = {}
        self._expansions: dict[object, list[list[Value]]] = {}

    def require_existence(self) -> None:
        self._taylor(self.start, self.initial, 2, Jet)
        self._require_guards(self.start, self.initial)
        for time in (NIL, UNIT, -UNIT):  # an equation that is given at a pole has no solution
            if result_of(self.equations.extent, self._scope_at(time, self.initial)) != FALSE:
                self._require_defined(time)
        if self.equations.guards and self._matrix is not None:
            for distance in PROBES:
                with attempt():
                    self._probe(self._matrix, self.start + distance)

    def _probe(self, matrix: Matrix, time: Value) -> None:
        """Raise Undefined if the solution of a linear equation certainly breaks a given at this time."""
        inner = self._scope_at(time, self._by_exponential(matrix, time))
        is_broken = any(result_of(guard, inner) == FALSE for guard in self.equations.guards)
        if is_broken and result_of(self.equations.extent, inner) != FALSE:
            raise Undefined("a solution that breaks a given")

    def _require_defined(self, time: Value) -> None:
        inner = self._scope_at(time, self.initial) | {key(chain[-1].symbol): UNIT for chain in self.equations.chains}
        for residual in self.equations.residuals:
            with attempt():
                result_of(residual, inner)

    def at(self, component: int, point: Value) -> Value:
        """At a jet, the Taylor polynomial to the jet's order is exact."""
        place = sum(len(chain) - 1 for chain in self.equations.chains[:component])
        base, offset, order = _split(point)
        if not is_real(base):
            return self._formula(place)(point - self.start)
        state = self._state_at(base)
        if not order:
            return state[place]
        known = self._expansions.get(exactly(base))
        if known is None or len(known[place]) <= order:
            known = self._expansions[exactly(base)] = self._taylor(base, state, order, Jet)
        value = NIL
        for coefficient in reversed(known[place][: order + 1]):
            value = offset * value + coefficient
        return value

    def _formula(self, place: int) -> Function:
        """One part of the state, as a function of the time since the start."""
        if place not in self._formulas:
            if self._matrix is None or (matrix := self._matrix.exact()) is None or self.equations.guards:
                raise Unknown("a solution of the differential equation is known only at numbers")
            self._formulas[place] = flow(matrix, [*self.initial, UNIT], place)
        return self._formulas[place]

    def _scope_at(self, time: Value, state: State) -> Scope:
        names = (key(variable.symbol) for chain in self.equations.chains for variable in chain[:-1])
        return {**self.scope, key(self.equations.time.symbol): time, **dict(zip(names, state))}

    def _highest(self, time: Value, state: State) -> list[Value]:
        """The highest derivatives, for which the equations are solved."""
        meter.charge(self.equations.work)
        chains = self.equations.chains
        unknowns = Polynomial.unknowns(len(chains), 1)
        inner = self._scope_at(time, state) | {key(chain[-1].symbol): top for chain, top in zip(chains, unknowns)}
        try:
            return only_solution(unknowns, [compiled(residual)(inner) for residual in self.equations.residuals])
        except Undefined as error:
            raise Unknown(f"the differential equation involves {error}") from error

    def _rates(self, time: Value, state: State) -> State:
        rates, rest = [], iter(state)
        for chain, highest in zip(self.equations.chains, self._highest(time, state)):
            rates += [next(rest) for _ in chain[:-1]][1:] + [highest]
        return rates

    def _require_guards(self, time: Value, state: State) -> None:
        """Each must hold on a neighbourhood, and comparing jets shows that."""
        if not self.equations.guards:
            return
        level = new_level()
        time, *state = (Jet(level, [value, UNIT]) for value in (time, *state))
        tops = zip(self.equations.chains, self._highest(time, state))
        inner = self._scope_at(time, state) | {key(chain[-1].symbol): top for chain, top in tops}
        with suppress(Undefined):
            if all(result_of(guard, inner) == TRUE for guard in self.equations.guards):
                return
        raise Unknown("a solution of the differential equation may break a given")

    def _taylor(self, time: Value, state: State, order: int, series: Series) -> list[list[Value]]:
        """The Taylor coefficients of each part of the state. Each round of Picard's iteration gains one."""
        terms = [[value] for value in state]
        for k in range(order):
            level, padding = new_level(), [] if k else [NIL]
            clock = series(level, [time, UNIT, *[NIL] * (k - 1)])
            rates = self._rates(clock, [series(level, own + padding) for own in terms])
            for own, rate in zip(terms, rates):
                own.append(clock.coefficient(rate, k) * fmpq(1, k + 1))
        return terms

    def _state_at(self, time: Value) -> State:
        if time is self.start or is_zero(time - self.start):
            return self.initial
        if exactly(time) not in self._states:
            matrix = self._matrix
            self._states[exactly(time)] = state = self._by_exponential(matrix, time) if matrix else self._by_steps(time)
            self._require_guards(time, state)
        return self._states[exactly(time)]

    @cached_property
    def _matrix(self) -> Matrix | None:
        """If the state, with a 1 after it, has a constant matrix times itself as its rate: that matrix."""
        if any(self.equations.time.symbol in residual.free for residual in self.equations.residuals):
            return None
        unknowns = Polynomial.unknowns(len(self.initial), 1)
        with attempt():
            rows = [linear_parts(unknowns, rate) for rate in self._rates(NIL, list(unknowns))]
            entries = [entry for slopes, constant in rows for entry in (*slopes, constant)]
            size = len(unknowns) + 1
            return Matrix(size, size, entries + [NIL] * size)
        return None

    def _by_exponential(self, matrix: Matrix, time: Value) -> State:
        size = len(self.initial)
        meter.charge(100 + 20 * size**3)
        exponent = arb_mat(matrix.map(ball).tolist()) * ball(time - self.start)
        if not all(abs(entry) < LARGEST_EXPONENT for entry in exponent.entries()):
            raise Unknown(_TOO_FAR)
        rows = exponent.exp().tolist()[:size]
        return [total([value * finite_ball(entry) for value, entry in zip((*self.initial, UNIT), row)]) for row in rows]

    def _by_steps(self, end: Value) -> State:
        time, state = self.start, list(map(ball, self.initial))
        with long_series():
            for taken in range(MOST_STEPS):
                terms = self._taylor(time, state, ORDER, PowerSeries.of)
                left, step = end - time, _step_size(terms)
                if abs(midpoint(left)) > 2 * step * (MOST_STEPS - taken):
                    break
                for _ in range(HALVINGS):
                    is_last = abs(midpoint(left)) <= step
                    change = left if is_last else step * (1 if left > 0 else -1)
                    if (after := self._step(time, terms, change)) is not None:
                        break
                    step = min(step, abs(midpoint(left))) / 2
                else:
                    break
                if is_last:
                    return after
                time, state = time + change, after
        raise Unknown(_TOO_FAR)

    def _step(self, time: Value, terms: list[list[Value]], change: Value) -> State | None:
        """The state a little later, if a box can be shown to hold the solution all the way.

        By Taylor's theorem the solution cannot leave a box whose interior holds the polynomial and its remainder.
        """
        span = hull(NIL, change)
        sizes = [abs(own[0]) + abs(_at(own, span) - own[0]) + TOLERANCE for own in terms]
        margins = [(size * MARGIN).upper() for size in sizes]
        box = [_at(own[:-1], span) + arb(0, margin) for own, margin in zip(terms, margins)]
        with attempt():
            last = [own[-1] for own in self._taylor(span + time, box, ORDER, PowerSeries.of)]
            self._require_guards(span + time, box)
            reach = span.abs_upper() ** ORDER
            if all(abs(coefficient) * reach < margin for coefficient, margin in zip(last, margins)):
                return [_at([*own[:-1], coefficient], ball(change)) for own, coefficient in zip(terms, last)]
        return None


def _at(coefficients: list[Value], x: Value) -> Value:
    value = arb(0)
    for coefficient in reversed(coefficients):
        value = value * x + coefficient
    return value


def _step_size(terms: list[list[Value]]) -> Value:
    """A step over which the last terms of the series are negligible."""
    scale = max(arb(1e-3), *(own[0].abs_upper() for own in terms))
    sizes = [(k, float(own[k].abs_upper() / scale)) for own in terms for k in (ORDER - 1, ORDER)]
    step = min(((TOLERANCE / size) ** (1 / k) for k, size in sizes if size), default=LONGEST_STEP)
    return midpoint(arb(step))


def _plain(value: Value) -> Value:
    if type(value) is Exact:
        return value.enclosure()
    if not is_real(value):
        raise Unknown("a solution of a differential equation is known only at numbers")
    return value


def _split(point: Value) -> tuple[Value, Value, int]:
    """A number, a jet that vanishes there and adds up with it to the point, and the order past which its powers do."""
    if not isinstance(point, Jet):
        return point.enclosure() if type(point) is Exact else point, NIL, 0
    first, *others = point.terms
    base, offset, _ = _split(first)
    orders = {jet.level: len(jet.terms) - 1 for jet in _jets_in(point)}
    return base, Jet(point.level, [offset, *others]), sum(orders.values())


def _jets_in(value: Value) -> list[Jet]:
    return [value, *(jet for term in value.terms for jet in _jets_in(term))] if isinstance(value, Jet) else []
