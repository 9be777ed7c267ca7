"""The one table of how each operation of the tree is evaluated."""

from .analysis import derivatives, integrals, limits, optima, orders, series
from .complex_numbers import operations as complex_numbers
from .dependence import operations
from .equations import systems
from .evaluate import algebra, compiler, logic, matrices, quantifiers, sets
from .evaluate.compiler import Rule
from .probability import densities, drawn, moments, ranks, stated_laws

RULES: dict[str, Rule] = {
    **algebra.RULES,  # numbers, functions and matrices
    **matrices.RULES,  # blocks, Kronecker products, powers and eigenvalues
    **complex_numbers.RULES,
    **logic.RULES,  # relations and connectives
    **sets.RULES,
    **quantifiers.RULES,
    **series.RULES,  # sums, products and tables
    **limits.RULES,
    **orders.RULES,
    **derivatives.RULES,
    **integrals.RULES,
    **optima.RULES,
    **systems.RULES,  # the solutions of differential equations and recurrences
    **moments.RULES,  # expectations and probabilities
    **stated_laws.RULES,
    **densities.RULES,
    **drawn.RULES,
    **ranks.RULES,
    **operations.RULES,  # finite spaces, and laws with random parameters
}


def install() -> None:
    """Hand the table to the compiler, which cannot import it: each rule calls the compiler for its arguments."""
    compiler.use_rules(RULES)
