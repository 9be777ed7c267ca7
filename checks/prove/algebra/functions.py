"""The normal form of an elementary function that has no rule of its own, from its row in the table."""

from ...core.terms import as_node
from ...elementary import ELEMENTARY, term_at
from ...tree import Node, call
from ..kernel.factors import cancel
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof

BY_ROW = [row.name for row in ELEMENTARY.values() if not row.has_own_rule]


def by_row(goal: Goal, node: Node) -> Node | Poly:
    """Show the argument to be in the domain. Then use the definition or a special value, or else make an atom."""
    row = ELEMENTARY[str(node.data)]
    [written] = node.args
    if row.domain is None:
        raise NoProof("no known domain for", node)
    argument = goal.poly(written)
    goal.require(*row.domain_at(written))
    if row.definition is not None:
        return term_at(row.definition, written)
    argument = cancel(argument)
    signs = (1, -1) if row.parity else (1,)
    for point, value in row.values:
        for sign in signs:
            if argument * sign == goal.poly(as_node(point)):
                return goal.poly(as_node(value)) * (sign if row.parity == "odd" else 1)
    if row.parity == "odd":
        return odd_function(row.name, argument)
    if row.parity == "even" and argument:
        argument *= leading_sign(argument)
    return Poly.atom(call(row.name, argument.node))


def leading_sign(poly: Poly) -> int:
    """The sign of the leading coefficient, which chooses one of p and -p."""
    return 1 if poly.terms[max(poly.terms)] > 0 else -1


def odd_function(name: str, argument: Poly) -> Poly:
    """An odd function at an argument in its domain, with f(-u) written as -f(u)."""
    if not argument:
        return argument
    sign = leading_sign(argument)
    return Poly.atom(call(name, (argument * sign).node)) * sign
