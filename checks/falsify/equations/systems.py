"""What differential equations and recurrences have in common: a solution that its initial values fix."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ...tree import ZERO, Node, Symbol, make, num, var
from ..budget import meter
from ..errors import Unknown
from ..evaluate.compiler import Code, Rule, arguments, compiled
from ..evaluate.conditions import conjuncts
from ..evaluate.scope import Scope, key
from ..numbers.polynomials import Polynomial, solve_linear
from ..numbers.reals import NIL, Value, is_rational, is_real

SOLUTION = "solution"  # the falsifier's own operation: solution(component, point, start, initial values and letters)
EXISTS = -1  # the component that is 0 if the solution exists, and has no value otherwise
DESCRIPTION = -2  # the component that is the formula of each function, if it has one
SEED = "seed of "  # starts the name of a variable that only picks one of the solutions
MOST_EQUATIONS = 9


class Unsolved(Exception):
    """The givens are not of the kind that a method solves."""


class Universal(NamedTuple):
    """A relation that holds for all values of some variables, within an extent."""

    variables: tuple[Node, ...]
    relation: Node
    extent: tuple[Node, ...]


def universals(condition: Node) -> list[Universal]:
    """The relations under any number of "for all"."""
    if condition.op != "forall":
        return [Universal((), condition, ())]
    x, body, extent = condition.args
    inner = [found for part in conjuncts(body) for found in universals(part)]
    return [Universal((x, *found.variables), found.relation, (*conjuncts(extent), *found.extent)) for found in inner]


def applications(*nodes: Node) -> list[Node]:
    return [part for node in nodes for part in node.walk() if part.op == "apply"]


def scalar_residuals(equation: Node) -> list[Node]:
    """The left side less the right, for each component."""
    left, right = equation.args
    residual = make("add", left, make("neg", right))
    if not residual.shape:
        return [residual]
    rows, columns = residual.shape
    if rows.op != "num" or columns != num(1):
        raise Unsolved
    return [_component(residual, place) for place in range(int(rows.value))]


def _component(node: Node, place: int) -> Node:
    match node:
        case Node(shape=()):
            return node
        case Node("matrix", entries):
            return entries[place]
        case Node("zeros"):
            return ZERO
        case Node("add" | "neg" | "mul" | "div", parts):
            return make(node.op, *(_component(part, place) for part in parts))
        case Node("diff", (x, body, point)) if not x.shape:
            return make("diff", x, _component(body, place), point)
    return make("entry", node, num(place + 1))


def matching(choices: Sequence[Sequence[Symbol]]) -> tuple[Symbol, ...]:
    """A different function for each equation, from among its choices."""
    if len(choices) <= MOST_EQUATIONS:
        for chosen in product(*(own[:3] for own in choices)):
            if len(set(chosen)) == len(chosen):
                return chosen
    raise Unsolved


def only_solution(unknowns: list[Polynomial], residuals: list[Value]) -> list[Value]:
    """The values of the unknowns, if linear residuals fix them."""
    solved = solve_linear(unknowns, residuals)
    if solved is None or solved.kernel:
        raise Unknown("an equation cannot be solved for its highest term")
    return solved.particular


class Solution(ABC):
    """The solution of a system at one case."""

    @abstractmethod
    def at(self, component: int, point: Value) -> Value:
        """The certified value of one of the functions."""

    @abstractmethod
    def require_existence(self) -> None:
        """Raise Unknown unless there is a solution with these initial values, which meets the inequalities given."""

    def described(self) -> list[tuple[str, str]]:
        """The name and the formula of each function, unless its initial values describe it."""
        return []


class System(ABC):
    """Equations that fix some functions, once the `initial` variables have values at the `start`."""

    functions: list[Symbol]
    start: Node
    initial: list[Node]
    letters: list[Node]  # the other variables in the equations, and an application of each other function
    conditions: list[Node]  # that the initial values must meet

    @abstractmethod
    def solution(self, start: Value, initial: list[Value], scope: Scope) -> Solution:
        """`scope` has the values of the `letters`."""

    @abstractmethod
    def initial_variable(self, node: Node) -> Node | None:
        """The variable that a term such as y'(0) is."""

    @cached_property
    def name(self) -> "_Name":
        name = _Name(vars(self))
        name.system = self
        return name

    def node(self, component: int, *arguments: Node) -> Node:
        point = arguments[0] if len(arguments) == 1 else Node("matrix", arguments, shape=(num(len(arguments)), num(1)))
        return Node(SOLUTION, (num(component), point, self.start, *self.initial, *self.letters), self.name)

    def written_in(self, node: Node) -> Node:
        """The tree with the solution for the functions."""
        if node.free.isdisjoint(self.functions):
            return node
        if variable := self.initial_variable(node):
            return variable
        node = node.map(self.written_in)
        if node.op == "apply" and node.symbol in self.functions:
            return self.node(self.functions.index(node.symbol), *node.args)
        return node


class _Name(str):
    """A text that tells systems apart, and so can be a node's data, with the system itself."""

    system: System


def letters_of(nodes: Sequence[Node], own: Sequence[Symbol]) -> list[Node]:
    """The free variables of some trees, and an application of each function in them, but for their own symbols."""
    free = frozenset[Symbol]().union(*(node.free for node in nodes)).difference(own)
    parts = [part for node in nodes for part in node.walk() if part.op in ("var", "apply") and part.data in free]
    if any(part.symbol.is_random for part in parts):
        raise Unsolved
    return list(dict.fromkeys(part if part.op == "var" else part.map(_origin) for part in parts))


def _origin(argument: Node) -> Node:
    return Node("zeros", shape=argument.shape) if argument.shape else ZERO


def new_variable(name: str) -> Node:
    """A real variable that no page can name."""
    return var(Symbol(name, -1))


def exactly(value: Value) -> object:
    """Something to hash that only equal values share, as long as they are kept."""
    if is_rational(value):
        return value
    return (value.mid().man_exp(), value.rad().man_exp()) if is_real(value) and value.is_finite() else (id(value),)


def formulas(conditions: Sequence[Node], scope: Scope) -> list[tuple[str, str]]:
    """The name and the formula of each solution that the conditions ask for, where it has one."""
    nodes = [part for condition in conditions for part in condition.args if part.op == SOLUTION]
    asking = dict.fromkeys(
        Node(SOLUTION, (num(DESCRIPTION), *node.args[1:]), node.data) for node in nodes if node.args[0] == num(EXISTS)
    )
    return [formula for node in asking for formula in compiled(node)(scope)]


def _solution(node: Node) -> Code:
    if not isinstance(node.data, _Name):
        raise TypeError("a solution without its system")
    system = node.data.system
    component = int(node.args[0].value)
    _, point, start, *rest = arguments(node)
    names = [key(letter.symbol) for letter in system.letters]
    count = len(system.initial)

    def run(scope: Scope) -> Value:
        pairs = zip(system.letters, names, rest[count:])
        values = {name: code(scope) if letter.op == "var" else scope[name] for letter, name, code in pairs}
        inputs = [start(scope), *(code(scope) for code in rest[:count])]
        fingerprint = node.data, *map(exactly, (*values.values(), *inputs))
        if fingerprint not in meter.memory:
            meter.memory[fingerprint] = system.solution(inputs[0], inputs[1:], values), values, inputs
        solution, *_ = meter.memory[fingerprint]
        if component == DESCRIPTION:
            return solution.described()
        if component != EXISTS:
            return solution.at(component, point(scope))
        solution.require_existence()
        return NIL

    return run


RULES: dict[str, Rule] = {SOLUTION: _solution}
