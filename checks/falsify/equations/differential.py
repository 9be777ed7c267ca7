"""Ordinary differential equations, as relations between a time and the derivatives of the functions there."""

from collections.abc import Sequence

from ...core.latex import latex
from ...tree import ZERO, Node, Symbol, fresh, make, substitute
from ..evaluate.scope import Scope
from ..numbers.reals import Value
from .systems import (
    Solution,
    System,
    Universal,
    Unsolved,
    applications,
    letters_of,
    matching,
    new_variable,
    scalar_residuals,
)
from .trajectories import Equations, Trajectory

TIME = new_variable("time")
ANY_START = new_variable("t_0")  # for a solution that nothing takes at a point of its own
FREE_ORDER = 3  # a function that no equation fixes is a polynomial of a degree below this, or a little more


class Derivatives:
    """Rewrites terms in the time, with a variable for each derivative of each function there."""

    def __init__(self) -> None:
        self.variables: dict[Symbol, tuple[Symbol, int]] = {}

    def variable(self, function: Symbol, order: int) -> Node:
        found = new_variable(f"{function.name}#{function.serial}^{order}")
        self.variables[found.symbol] = function, order
        return found

    def orders(self, *nodes: Node) -> dict[Symbol, int]:
        """The highest derivative of each function in some rewritten terms."""
        free = frozenset[Symbol]().union(*(node.free for node in nodes))
        return dict(sorted(self.variables[symbol] for symbol in free if symbol in self.variables))

    def rewritten(self, node: Node) -> Node:
        match node:
            case Node("apply", (point,)) if point == TIME:
                return self.variable(node.symbol, 0)
            case Node("diff", (x, body, point)) if point == TIME and TIME.symbol not in body.free:
                return self.rate(self.rewritten(substitute(body, {x.symbol: TIME})))
        return node.map(self.rewritten) if TIME.symbol in node.free else node

    def rate(self, node: Node) -> Node:
        """The derivative of a rewritten term, as the time and every variable move on."""
        if node.op == "var" and node.symbol in self.variables:
            function, order = self.variables[node.symbol]
            return self.variable(function, order + 1)
        if node.op == "matrix":
            return node.map(self.rate)
        step = fresh(new_variable("step"), frozenset(part.symbol for part in node.walk() if part.op == "var"))
        moved = {TIME.symbol: make("add", TIME, step)}
        for symbol in node.free & self.variables.keys():
            now = self.variable(*self.variables[symbol])
            moved[symbol] = make("add", now, make("mul", step, self.rate(now)))
        return make("diff", step, substitute(node, moved), ZERO)


class DifferentialSystem(System):
    """Equations that can be solved for the highest derivatives, perhaps after being differentiated."""

    def __init__(self, givens: Sequence[Universal], start: Node) -> None:
        derivatives = Derivatives()
        relations = [substitute(given.relation, {given.variables[0].symbol: TIME}) for given in givens]
        equations = [part for relation in relations if relation.op == "eq" for part in scalar_residuals(relation)]
        guards = [derivatives.rewritten(relation) for relation in relations if relation.op != "eq"]
        residuals, constraints = _solvable(derivatives, list(map(derivatives.rewritten, equations)))
        if not all(map(derivatives.orders, residuals)):
            raise Unsolved
        orders = derivatives.orders(*residuals)
        solved = matching(_choices(derivatives, residuals))
        for function, order in derivatives.orders(*residuals, *guards).items():
            if function not in solved:
                orders[function] = max(FREE_ORDER, order + 2)
                residuals.append(derivatives.variable(function, orders[function]))
            elif order > orders[function]:
                raise Unsolved
        if any(part.symbol in orders for part in applications(*residuals, *guards)):
            raise Unsolved  # a delay, or an integral of the solution
        self.functions, self.start = list(orders), start
        self._initial = {(f, k): _initial_value(f, k, start) for f, order in orders.items() for k in range(order)}
        self.initial = list(self._initial.values())
        self.letters = letters_of([*residuals, *guards], [TIME.symbol, *derivatives.variables])
        at_start = {derivatives.variable(*place).symbol: value for place, value in self._initial.items()}
        self.conditions = [make("eq", substitute(part, {**at_start, TIME.symbol: start}), ZERO) for part in constraints]
        extents = [substitute(make("and", *given.extent), {given.variables[0].symbol: TIME}) for given in givens]
        self.letters += letters_of(extents, [TIME.symbol, *(letter.symbol for letter in self.letters)])
        self.conditions += [substitute(extent, {TIME.symbol: start}) for extent in extents if start == ANY_START]
        chains = [[derivatives.variable(f, k) for k in range(order + 1)] for f, order in orders.items()]
        self._equations = Equations(TIME, chains, residuals, guards, make("and", *extents))

    def solution(self, start: Value, initial: list[Value], scope: Scope) -> Solution:
        return Trajectory(self._equations, start, initial, scope)

    def initial_variable(self, node: Node) -> Node | None:
        if node.op == "diff" and node.shape and not node.args[0].shape:
            parts = [self.initial_variable(part) for part in _by_components(node)]
            return Node("matrix", tuple(filter(None, parts)), shape=node.shape) if parts and all(parts) else None
        found = derivative_at(node)
        return self._initial.get(found[:2]) if found and found[2] == self.start else None


def _by_components(node: Node) -> list[Node]:
    """The components of a derivative, of any order, of a vector that is written out."""
    match node:
        case Node("diff", (x, body, point)) if not x.shape:
            return [make("diff", x, part, point) for part in _by_components(body)]
    return list(node.args) if node.op == "matrix" else []


def derivative_at(node: Node) -> tuple[Symbol, int, Node] | None:
    """The function, the order and the point, if it is a derivative of a function of one number."""
    match node:
        case Node("apply", (point,)):
            return node.symbol, 0, point
        case Node("diff", (x, body, point)) if not x.shape and (inner := derivative_at(body)):
            function, order, inner_point = inner
            return (function, order + 1, point) if inner_point == x else None
    return None


def _initial_value(function: Symbol, order: int, start: Node) -> Node:
    primes = "'" * order if order < 4 else f"^{{({order})}}"
    return new_variable(f"{function.name}{primes}({latex(start)})")


def _choices(derivatives: Derivatives, residuals: list[Node]) -> list[list[Symbol]]:
    """For each equation, the functions whose highest derivative it has, those of high order first."""
    highest = derivatives.orders(*residuals)
    choices = []
    for own in map(derivatives.orders, residuals):
        leading = [function for function, order in own.items() if order == highest[function] > 0]
        choices.append(sorted(leading, key=lambda function: -own[function]))
    return choices


def _solvable(derivatives: Derivatives, residuals: list[Node]) -> tuple[list[Node], list[Node]]:
    """Equations that each have a highest derivative, and those that were differentiated to that end.

    A term whose derivative is 0 is itself 0 if it is so at the start.
    """
    constraints = []
    for _ in range(2):
        lacking = [residual for residual, own in zip(residuals, _choices(derivatives, residuals)) if not own]
        constraints += lacking
        residuals = [derivatives.rate(residual) if residual in lacking else residual for residual in residuals]
    return residuals, constraints
