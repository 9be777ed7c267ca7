"""A claim that compares a letter's value with every other, as a proportionality does, has both values drawn."""

from dataclasses import replace

from ...core.statement import Given, Statement
from ...tree import Node, substitute, var
from ..evaluate.conditions import conjuncts


def with_second_points(statement: Statement) -> Statement:
    """The statement with a primed letter in its context for each "for all" over a namesake of a free letter."""
    if statement.proposition.op not in ("and", "each"):
        return statement
    context = statement.context
    variables, givens = list(context.variables), list(context.givens)

    def can_be_given(condition: Node) -> bool:
        return condition.free <= {variable.symbol for variable in variables}

    def opened(claim: Node) -> Node:
        match claim:
            case Node("and"):
                return claim.map(opened)
            case Node("each", (index, body, low, high)):
                return Node("each", (index, opened(body), low, high))
            case Node("forall", (letter, body, extent)) if _has_namesake(letter, body, variables):
                symbol = replace(letter.symbol, name=letter.symbol.name + "'", serial=-len(variables))
                variables.append(var(symbol, letter.shape))
                claim = substitute(Node("implies", (extent, body)), {letter.symbol: variables[-1]})
                while claim.op == "implies" and can_be_given(claim.args[0]):
                    premise, claim = claim.args
                    givens.extend(Given(part, "") for part in conjuncts(premise))
                return opened(claim)
        return claim

    proposition = opened(statement.proposition)
    if len(variables) == len(context.variables):
        return statement
    return Statement(proposition, replace(context, variables=tuple(variables), givens=tuple(givens)))


def _has_namesake(letter: Node, body: Node, variables: list[Node]) -> bool:
    """Whether the body also speaks of another letter of this spelling: a declared one, or an index."""
    others = body.free - {letter.symbol}
    is_sized = letter.free - {letter.symbol} <= {variable.symbol for variable in variables}
    return is_sized and any(other.name == letter.symbol.name for other in others)
