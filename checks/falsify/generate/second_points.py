"""A claim that compares a letter's value with every other, as a proportionality does, has both values drawn."""

from dataclasses import replace

from ...core.statement import Given, Statement
from ...tree import Node, substitute, var
from ..evaluate.conditions import conjuncts


def with_second_points(statement: Statement) -> Statement:
    """The statement with a primed letter of its context for each "for all" over a namesake of a free letter."""
    context = statement.context
    variables, givens = list(context.variables), list(context.givens)

    def opened(claim: Node) -> Node:
        match claim:
            case Node("and"):
                return claim.map(opened)
            case Node("each", (index, body, low, high)):
                return Node("each", (index, opened(body), low, high))
            case Node("forall", (letter, body, extent)) if _is_second_point(letter, body, extent, variables):
                primed = var(
                    replace(letter.symbol, name=letter.symbol.name + "'", serial=-len(variables)), letter.shape
                )
                variables.append(primed)
                givens.extend(Given(part, "") for part in conjuncts(substitute(extent, {letter.symbol: primed})))
                return opened(substitute(body, {letter.symbol: primed}))
        return claim

    proposition = opened(statement.proposition) if statement.proposition.op in ("and", "each") else None
    if proposition is None or len(variables) == len(context.variables):
        return statement
    return Statement(proposition, replace(context, variables=tuple(variables), givens=tuple(givens)))


def _is_second_point(letter: Node, body: Node, extent: Node, variables: list[Node]) -> bool:
    """Whether the body also has a declared namesake of the letter, and the givens can state its range."""
    known = {variable.symbol for variable in variables} | {letter.symbol}
    namesakes = [other for other in variables if other.symbol.name == letter.symbol.name and other.symbol in body.free]
    return bool(namesakes) and extent.free <= known
