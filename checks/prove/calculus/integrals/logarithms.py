"""Integrals with logarithms among their factors, by differentiating with respect to an exponent."""

from collections.abc import Callable
from fractions import Fraction

from ....core.sorts import Sort
from ....tree import ZERO, Node, Symbol, make, substitute, var
from ...kernel.build import lt, mul, power
from ...kernel.goal import Goal
from ...kernel.normal_form import Monomial, Poly
from ..expressions import terms_of

_SMALL = Fraction(1, 4)
# The third derivative of the Gamma function has no name here.
MOST_LOGARITHMS = 2
Integrator = Callable[[Goal, Monomial], Node]


def by_an_exponent(goal: Goal, monomial: Monomial, t: Node, integrate: Integrator) -> Node | None:
    """The integral of f ln g is the derivative at 0 of that of f g^ε, where f keeps its sign.

    It is enough to know the latter for small ε on one side of 0, by a formula that is smooth at 0: the difference
    quotients of g^ε are monotone in ε, and so are its derivatives where g < 1 and where g > 1. If there are two
    logarithms, the square of each is then integrable, and so is their product.
    """
    logarithms = [(atom, k) for atom, k in monomial if atom.kind == "ln"]
    if not logarithms or any(k < 0 or k.denominator > 1 for _, k in logarithms):
        return None
    if sum(k for _, k in logarithms) > MOST_LOGARITHMS:
        return None
    rest = Poly.term(tuple(factor for factor in monomial if factor not in logarithms)).node
    whole = Poly.term(monomial).node
    letters = [goal.fresh(var(Symbol(name, sort=Sort.REAL)), whole) for name in (r"\epsilon", r"\eta")]
    exponents = letters[: len(logarithms)]
    raised = mul(rest, *(power(atom.argument.node, e) for (atom, _), e in zip(logarithms, exponents)))
    for low, high in ((0, _SMALL), (-_SMALL, 0)):
        inner = goal.assuming(*(bound for e in exponents for bound in (lt(low, e), lt(e, high))))
        if (value := inner.attempt(_of_one_term, inner, raised, t, integrate)) is None:
            continue
        for (_, order), exponent in zip(logarithms, exponents):
            for _ in range(int(order)):
                value = make("diff", exponent, value, exponent)
        goal.note("calculus", "A logarithm in {} is the derivative of a power by its exponent.", whole)
        return goal.normal(substitute(value, {exponent.symbol: ZERO for exponent in exponents}))
    return None


def _of_one_term(goal: Goal, integrand: Node, t: Node, integrate: Integrator) -> Node | None:
    match list(terms_of(goal.poly(integrand), t).items()):
        case [(monomial, coefficient)]:
            return mul(coefficient.node, integrate(goal, monomial))
    return None
