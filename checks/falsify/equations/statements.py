"""Restates a claim about the solutions of equations as one about their initial values."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ...core.statement import Context, Given, Statement
from ...tree import BINDERS, ZERO, Node, Symbol, call, make, num, substitute
from ..evaluate.conditions import conjuncts
from .differential import ANY_START, DifferentialSystem
from .partial import PolynomialSystem
from .recurrences import Recurrence
from .systems import EXISTS, SOLUTION, System, Universal, Unsolved, applications, universals

NEAR = num(Fraction(1, 8))


def with_solutions(statement: Statement) -> Statement:
    """The statement with the solutions of its givens' equations written in, where those can be found.

    Its new variables are the initial values, so a witness against it is one against the statement.
    """
    if all(given.condition.op != "forall" for given in statement.context.givens):
        return statement
    for group in _groups([given for given in _parts(statement.context) if given.condition.op == "forall"]):
        if not any(found.relation.op == "eq" for found in _relations(group)):
            statement = _with_positive_field(statement, group)
            continue
        with suppress(Unsolved):
            statement = _solved(statement, group)
    return statement


def near_starts(proposition: Node) -> list[Node]:
    """Conditions that put the points of a claim near the start of its solutions, from where they are cheap to reach."""
    places = [node.args[1:3] for node in proposition.walk() if node.op == SOLUTION]
    apart = [(point, start) for point, start in places if point.op == "var" and point != start]
    real = [(point, start) for point, start in apart if not point.symbol.is_whole and point.symbol in proposition.free]
    return [make("eq", point, make("add", start, NEAR)) for point, start in dict.fromkeys(real)]


def _with_positive_field(statement: Statement, group: list[Given]) -> Statement:
    """A field that is only given not to be 0, or to be positive, is the exponential of an arbitrary one."""
    function, *others = _functions(*(given.condition for given in group))
    for found in _relations(group):
        match found.relation:
            case Node("lt" | "le", (zero, Node("apply"))) | Node("ne", (Node("apply"), zero)) if zero == ZERO:
                if others or len(found.variables) < 2:
                    return statement
            case _:
                return statement
    logarithm = replace(function, name=rf"\ln {function.name}")

    def written_in(node: Node) -> Node:
        node = node.map(written_in) if function in node.free else node
        return call("exp", Node("apply", node.args, logarithm)) if node.data == function else node

    givens = [given for given in _parts(statement.context) if given not in group]
    context = replace(
        statement.context, givens=tuple(Given(written_in(given.condition), given.latex) for given in givens)
    )
    return Statement(written_in(statement.proposition), context)


def _parts(context: Context) -> list[Given]:
    return [Given(part, given.latex) for given in context.givens for part in conjuncts(given.condition)]


def _functions(*nodes: Node) -> set[Symbol]:
    return {term.symbol for term in applications(*nodes)}


def _groups(givens: list[Given]) -> list[list[Given]]:
    """Those that share functions, directly or through one another."""
    groups: list[list[Given]] = []
    for given in givens:
        if own := _functions(given.condition):
            linked = [group for group in groups if any(own & _functions(other.condition) for other in group)]
            groups = [group for group in groups if group not in linked] + [[*sum(linked, []), given]]
    return groups


def _relations(givens: list[Given]) -> list[Universal]:
    return [found for given in givens for found in universals(given.condition)]


def _solved(statement: Statement, group: list[Given]) -> Statement:
    context = statement.context
    others = [given for given in _parts(context) if given not in group]
    trees = [*(given.condition for given in others), statement.proposition]
    system = _system(_relations(group), trees)
    needed = system.node(EXISTS, system.start).free
    if any(part.op in BINDERS and part.args[0].symbol in needed for tree in trees for part in tree.walk()):
        raise Unsolved  # a letter of the equations would be captured
    conditions = [*system.conditions, make("le", system.node(EXISTS, system.start), ZERO)]
    givens = [Given(system.written_in(given.condition), given.latex) for given in others]
    givens += [Given(condition, given.latex) for condition in conditions for given in group]
    new = [variable for variable in (system.start, *system.initial) if variable.op == "var"]
    context = replace(context, variables=tuple(dict.fromkeys((*context.variables, *new))), givens=tuple(givens))
    return Statement(system.written_in(statement.proposition), context)


def _system(relations: list[Universal], trees: list[Node]) -> System:
    variables = [variable for relation in relations for variable in relation.variables]
    if any(variable.shape for variable in variables):
        raise Unsolved
    if len(variables) > len(relations):
        return PolynomialSystem(relations)
    functions = _functions(*(relation.relation for relation in relations))
    points = [point for tree in trees for point in _points(tree, functions) if not _functions(point)]
    if all(variable.symbol.is_whole for variable in variables):
        return Recurrence(relations, points)
    with suppress(Unsolved):
        return DifferentialSystem(relations, points[0] if points else ANY_START)
    return PolynomialSystem(relations)


def _points(node: Node, functions: set[Symbol]) -> Iterator[Node]:
    """The points without a bound letter at which the functions, or their derivatives, are taken."""
    match node:
        case Node("apply", (point,)) if node.symbol in functions and not point.shape:
            yield point
        case Node("diff", (x, body, point)):
            yield from _points(substitute(body, {x.symbol: point}), functions)
        case Node(op, args) if not node.free.isdisjoint(functions):
            bound = args[0].free if op in BINDERS else frozenset()
            yield from (point for arg in args for point in _points(arg, functions) if point.free.isdisjoint(bound))
