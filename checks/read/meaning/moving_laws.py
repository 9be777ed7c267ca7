"""Moments as functions of a law's parameter: when the parameter moves, they are taken of another variable."""

from collections.abc import Mapping
from dataclasses import replace

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import INFINITY, LAWS, ONE, Node, Symbol, fresh, make, random_among, substitute, var
from ..law_table import DISTRIBUTIONS
from ..syntax.nodes import Syntax, fault
from .scope import Scope
from .with_data import outside_moments

_OF_DEPENDENCE = ("conditional", "independent")
MOMENTS = ("expect", "cov", "prob", "drawn", *_OF_DEPENDENCE)


def with_moving_laws(scope: Scope, term: Node, values: Mapping[Symbol, Node]) -> Node:
    """The term with each law that has one of these parameters written into its moments, at these values.

    The law of a letter of which more is known is left as it is.
    """
    moving = (law for law in scope.laws if (law.free - {law.variable.symbol}) & values.keys())
    laws = [law for law in moving if law.variable.symbol in term.free]
    if not laws or term.op == "pdf":
        return term
    if term.op not in MOMENTS:
        return term.map(lambda part: with_moving_laws(scope, part, values))
    if not _are_known_by_their_laws(scope, term):
        return term
    for law in laws:
        term = _drawn(law, term, values)
    return term


def refuse_limit_of_draw(scope: Scope, term: Node, letter: Syntax, written: Syntax) -> None:
    """A limit holds a random value fixed, though a reader has it follow its law as a parameter of that moves.

    A function of the parameter, such as a likelihood, is meant at a fixed value.
    """
    names = (scope.names.get(part.key or "") for part in written.walk())
    if not scope.laws or any(name and name.parameters for name in names):
        return
    draws = random_among(outside_moments(term, *MOMENTS, "pdf"))
    for draw in (law.variable for law in scope.laws if law.variable.symbol in draws):
        if any(symbol.name == letter.key for law in scope.laws_behind(draw) for symbol in law.law.free):
            message = f"`{draw.symbol.name}` would stay fixed in this limit, though its law depends on `{letter.key}`."
            raise fault("ambiguous", written, message, "Take the limit of a probability or a mean.")


def _are_known_by_their_laws(scope: Scope, moment: Node) -> bool:
    """Whether its random letters are independent, and no given says more of them than their laws do."""
    if any(part.op in _OF_DEPENDENCE for part in moment.walk()):
        return False
    letters = random_among(moment.free)
    laws = [law for law in scope.laws if law.variable.symbol in letters]
    are_independent = all(law.law.data in LAWS and not random_among(law.law.free) for law in laws)
    are_finite = all(INFINITY not in law.variable.shape for law in laws)
    return are_independent and are_finite and all(letters.isdisjoint(given.condition.free) for given in scope.givens)


def _drawn(law: Law, moment: Node, values: Mapping[Symbol, Node]) -> Node:
    """The moment of a bound letter that has this law, at these values of its parameters."""
    taken = frozenset(part.symbol for tree in (moment, *values.values()) for part in tree.walk() if part.op == "var")
    letter = fresh(var(replace(law.variable.symbol, sort=Sort.REAL), law.variable.shape), taken | law.free)
    conditions = make("and", *DISTRIBUTIONS[str(law.law.data)].conditions(*law.law.args))
    if law.index:
        conditions = make("each", law.index, conditions, ONE, letter.shape[0])
    moment = substitute(moment, {law.variable.symbol: letter})
    stated = replace(law, variable=letter).proposition
    return make("drawn", letter, moment, substitute(stated, values), substitute(conditions, values))


def with_declared_laws(scope: Scope, node: Node) -> Node:
    """The node with the declared variable again, wherever a law that was written in has stayed as it was declared."""
    if not scope.laws or not any(part.op == "drawn" for part in node.walk()):
        return node
    if node.op == "drawn":
        letter, moment, stated, _ = node.args
        for law in scope.laws:
            is_namesake = law.variable.symbol.name == letter.symbol.name and law.variable.symbol not in moment.free
            is_same = letter.shape == law.variable.shape and replace(law, variable=letter).proposition == stated
            if is_namesake and is_same and _are_known_by_their_laws(scope, make("expect", law.variable)):
                return with_declared_laws(scope, substitute(moment, {letter.symbol: law.variable}))
    return node.map(lambda part: with_declared_laws(scope, part))
