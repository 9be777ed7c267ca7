"""The falsifier's strategy, for other people's Hypothesis tests."""

from typing import TYPE_CHECKING

from ..core.complex_terms import is_complex
from ..core.statement import Context, Statement
from ..tree import Node, Symbol, make, random_among
from .complex_numbers.givens import lowered_context
from .complex_numbers.pairs import lowered
from .errors import Unknown

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def cases(node: Node, context: Context, *, modest: bool = False) -> "SearchStrategy[dict[Symbol, object]]":
    """A strategy for values of the letters that a proposition or a term depends on, which certainly meet the givens.

    A value is an int, a Fraction, a tuple of rows of those, or a callable. It is a float only where no rational was
    found to do. About half the cases of an implication meet its premise. `modest` keeps magnitudes moderate.
    Raises ValueError if no values can be found.

    >>> from hypothesis import find
    >>> from stepcheck.checks import tree
    >>> x = tree.var(Symbol("x"))
    >>> find(cases(x, Context((x,))), lambda case: case[x.symbol] < 0)[x.symbol]
    Fraction(-1, 1)
    """
    from .generate.exported import Exported  # plain arithmetic never needs Hypothesis, which is slow to import

    if any(not law.is_plain and law.variable.symbol in node.free for law in context.laws):
        node, context = _without_chance(Statement(node, context).within_reach())
    if any(map(is_complex, Statement(node, context).within_reach().context.variables)):
        raise ValueError("no values are made for complex letters")
    try:
        node, context = lowered(node), lowered_context(context)
    except Unknown as error:
        raise ValueError(f"no values are made where {error}") from None
    return Exported(node, context, modest)


def _without_chance(statement: Statement) -> tuple[Node, Context]:
    """The plain letters and their own givens. Events and variables that depend on each other get no values."""
    context = statement.context
    letters = tuple(letter for letter in context.variables if not letter.symbol.is_random)
    givens = tuple(given for given in context.givens if not random_among(given.condition.free))
    return make("and", *(make("eq", letter, letter) for letter in letters)), Context(letters, givens)
