"""A moment under a law of its own."""

from dataclasses import replace

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import Node, Symbol, substitute, var
from ..errors import Undefined, Unknown
from ..evaluate.compiler import Code, Rule, compiled
from ..evaluate.scope import LAWS, Scope, key
from ..evaluate.truth import FALSE, TRUE
from ..numbers.reals import Value


def _drawn(node: Node) -> Code:
    letter, moment, stated, condition = node.args
    # Under names of their own, the variable and its parameters are hidden by nothing that the moment binds.
    mark = f"@{node.size}"
    symbol = replace(letter.symbol, name=letter.symbol.name + mark, sort=Sort.RANDOM)
    parameters = {part for part in stated.walk() if part.op == "var" and part.symbol in stated.free - {letter.symbol}}
    copies: dict[Symbol, Node] = {
        part.symbol: var(replace(part.symbol, name=part.symbol.name + mark), part.shape) for part in parameters
    }
    law = Law.stated_by(substitute(stated, copies), var(symbol, letter.shape))
    code, allowed = compiled(substitute(moment, {letter.symbol: law.variable})), compiled(condition)

    def run(scope: Scope) -> Value:
        truth = allowed(scope)
        if truth == FALSE:
            raise Undefined("a law with a parameter out of its range")
        if truth != TRUE:
            raise Unknown("a parameter of a law may be out of its range")
        values = {key(copy.symbol): scope[key(original)] for original, copy in copies.items()}
        return code({**scope, **values, LAWS: (*scope.get(LAWS, ()), law)})

    return run


RULES: dict[str, Rule] = {"drawn": _drawn}
