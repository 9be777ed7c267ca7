"""Conditions that are worth steering cases to: a claim's premises, and the boundaries at which it changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ...tree import BINDERS, INFINITY, ZERO, Node, Symbol, fresh, make, num, substitute
from ..dependence.operations import DEPENDENCE, UNDER
from ..evaluate.conditions import branches, conjuncts, factors
from ..numbers.functions import called

RANDOM_OPS = ("expect", "cov", "prob", "follows", "drawn", UNDER, DEPENDENCE)
_INDEXED = ("each", "sum", "prod", "tabulate")
_INFINITIES = {INFINITY, make("neg", INFINITY)}


@dataclass(frozen=True)
class Target:
    """Conditions to meet beside the givens, which may speak of some more variables."""

    conditions: tuple[Node, ...] = ()
    variables: tuple[Node, ...] = ()

    def under(self, binder: Node, taken: frozenset[Symbol]) -> tuple["Target", Node]:
        """This target with a binder's variable free within its range, and the binder's body."""
        variable, body, *limits = binder.args
        x = fresh(variable, taken | {v.symbol for v in self.variables})
        renaming = {variable.symbol: x}
        if binder.op in _INDEXED:
            low, high = limits
            within = make("and", make("le", low, x), make("le", x, high))
        else:
            within = substitute(make("and", *limits), renaming)
        return Target((*self.conditions, *conjuncts(within)), (*self.variables, x)), substitute(body, renaming)

    def meeting(self, proposition: Node) -> list["Target"]:
        """This target together with each way for a proposition to be true."""
        return [Target(self.conditions + branch, self.variables) for branch in branches(proposition)]


ANYWHERE = Target()


def premises(node: Node, taken: frozenset[Symbol], target: Target = ANYWHERE) -> Iterator[Target]:
    """Targets that make the left of an implication, or a side of an equivalence, true."""
    match node:
        case Node("each" | "forall"):
            inner, body = target.under(node, taken)
            yield from premises(body, taken, inner)
        case Node("implies", (premise, conclusion)):
            for assumed in target.meeting(premise):
                yield assumed
                yield from premises(conclusion, taken, assumed)
        case Node("iff", sides):
            for side in sides:
                yield from target.meeting(side)
        case Node("and" | "or", parts):
            for part in parts:
                yield from premises(part, taken, target)


def just_beyond(inequality: Node) -> Target:
    """The target at which an inequality fails by a thousandth."""
    small, large = inequality.args
    return Target((make("eq", small, make("add", large, num(Fraction(1, 1000)))),))


def _vanishing(node: Node) -> list[Node]:
    return [make("eq", factor, ZERO) for factor in factors(node)]


def _is_counting_number(node: Node) -> bool:
    return node.op == "num" and node.value > 0 and node.value.denominator == 1


def _critical(node: Node) -> list[Node]:
    """Propositions that hold where this node changes its behaviour, or stops being defined."""
    function = called(node)
    match node:
        case Node("lt" | "le" | "ne", sides) if _INFINITIES.isdisjoint(sides):
            return [make("eq", *sides)]
        case Node("div", (_, denominator)):
            return _vanishing(denominator)
        case Node("inverse", (matrix,)):
            return [make("eq", make("det", matrix), ZERO)]
        case Node("pow", (base, exponent)) if not _is_counting_number(exponent):
            return _vanishing(base)
        case Node("complex_power" | "complex_argument" | "complex_root", (x, y, *_)):  # the origin, and the cut
            return [make("and", make("eq", x, ZERO), make("eq", y, ZERO)), make("eq", y, ZERO)]
        case Node("cases", values_and_conditions):
            return list(values_and_conditions[1::2])
        case Node("call", args) if function.definition is not None:
            return _critical(function.definition(*args))
        case Node("call", (argument, *_)) if function.changes_at_zero:
            return [*_vanishing(argument), make("lt", argument, ZERO)]
        case Node("call", (left, right)) if function.corner:
            return [make("eq", left, right)]
    return []


def boundaries(node: Node, taken: frozenset[Symbol], target: Target = ANYWHERE) -> Iterator[Target]:
    """Targets at the roots of denominators, of each inequality's difference, and the like."""
    if not node.free or node.op in RANDOM_OPS:
        return
    for proposition in _critical(node):
        if proposition.free:
            yield from target.meeting(proposition)
    match node:
        case Node(op) if op in (*_INDEXED, "forall"):
            inner, body = target.under(node, taken)
            yield from boundaries(body, taken, inner)
        case Node("diff", (x, body, point)):
            yield from boundaries(substitute(body, {x.symbol: point}), taken, target)
        case Node("implies", (premise, conclusion)):
            yield from boundaries(premise, taken, target)
            for assumed in target.meeting(premise):
                yield from boundaries(conclusion, taken, assumed)
        case Node(op, parts) if op not in BINDERS:
            for part in parts:
                yield from boundaries(part, taken, target)
