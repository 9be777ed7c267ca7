"""What a SymPy user means by a claim and its givens, beyond what the objects say."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..core.complex_terms import misplaced, operation
from ..core.latex import latex
from ..core.reading import Rival
from ..core.statement import Context, Fact, Given, Statement
from ..read.law_table import DISTRIBUTIONS
from ..read.meaning.with_data import outside_moments
from ..tree import ONE, ZERO, Node, make, random_among
from .decoding import Premises
from .decoding.analysis import under_limits
from .letters import Unsupported
from .solved import as_proposition, definitions_among, speaks_of_function

__all__ = ["Meant", "Unsupported", "meaning"]


@dataclass(frozen=True)
class Meant:
    statement: Statement
    facts: tuple[Fact, ...]
    if_false: tuple[Rival, ...] = ()  # other readings, which may spare a claim that fails
    if_undefined: tuple[Rival, ...] = ()

    def rivals(self, failure: str) -> Iterator[Rival]:
        if failure:
            yield from self.if_false
        if failure == "undefined":
            yield from self.if_undefined


def meaning(claim: Any, givens: Sequence[Any]) -> Meant:
    """The claim under its givens.

    `Eq(f(x), …)` defines f if the claim differentiates f by x, as it does to check a solution from `dsolve`.
    Otherwise it may as well speak of one point.
    """
    givens = [as_proposition(part) for given in givens for part in (given if _is_system(given) else [given])]
    claim = as_proposition(claim)
    definitions = definitions_among(givens)
    moving = [equation for equation in definitions.values() if _differentiates(claim, equation.lhs)]
    is_solution = bool(moving) and not any(_is_pinned(equation.lhs, givens) for equation in moving)
    meant = _translated(claim, givens, definitions if is_solution else {})
    everywhere = () if is_solution else tuple(_read_everywhere(claim, givens, definitions))
    return replace(meant, if_false=everywhere, if_undefined=tuple(_with_longer_families(claim)))


def _is_pinned(application: Any, givens: Sequence[Any]) -> bool:
    """Whether an equation such as x = 0 makes f(x) a value at one point."""
    equations = (given for given in givens if isinstance(given, sympy.Eq) and not given.atoms(AppliedUndef))
    return any(equation.has(*application.args) for equation in equations)


def _read_everywhere(claim: Any, givens: Sequence[Any], definitions: Mapping[Any, Any]) -> Iterator[Rival]:
    """With the givens on a function taken for all values of its argument, as an implicit solution is meant."""
    for equation in filter(speaks_of_function, givens):
        message = f"`{equation}` may be meant at one point, where this fails, or at every point."
        hint = f"Give `AtOnePoint({equation})`, or else put it in `ForAll(x, …, True)`."
        if equation in definitions.values():
            yield Rival(_translated(claim, givens, definitions).statement, message, hint)
        elif any(_differentiates(claim, application) for application in equation.atoms(AppliedUndef)):
            yield Rival(None, message, hint)


def _with_longer_families(claim: Any) -> Iterator[Rival]:
    """A family without a shape gets that of its first sum, which a shifted index may pass."""
    shifted = [member for member in claim.atoms(sympy.Indexed) if not all(i.is_Atom for i in member.indices)]
    for base in sorted({member.base for member in shifted if not member.base.shape}, key=str):
        hint = f"Give it a size, as in `IndexedBase('{base}', shape=(n + 2,))`. It then counts from 0."
        yield Rival(None, f"The range of `{base}` is not stated, and its first sum does not show it.", hint)


def _is_system(given: Any) -> bool:
    return isinstance(given, list | tuple) and bool(given) and not any(isinstance(item, Mapping) for item in given)


def _differentiates(claim: Any, application: Any) -> bool:
    derivatives = claim.atoms(sympy.Derivative)
    return any(part.has(application) and set(part.variables) & set(application.args) for part in derivatives)


def _translated(claim: Any, givens: Sequence[Any], definitions: Mapping[Any, Any]) -> Meant:
    premises = Premises([], definitions=definitions)
    decoder = premises.decoder
    matrices = sympy.Tuple(claim, *givens).atoms(sympy.MatrixSymbol)
    for matrix in sorted(filter(_size_is_unstated, matrices), key=str):
        decoder.shape(matrix)  # so that a size is known to be whole before it is met as a number
    for given in givens:
        if given in definitions.values():
            premises.conditions.append(_defined(decoder.scalar(given.rhs), given))
        elif indices := _ranged_indices(given):
            premises.assume(under_limits("each", decoder, given, indices))
        else:
            premises.add(given)
    proposition = under_limits("each", decoder, claim, _ranged_indices(claim))
    context = premises.context()
    for node in (proposition, *(given.condition for given in context.givens)):
        if part := misplaced(node):
            raise Unsupported(f"`{operation(part)}` takes only real terms, in {latex(part)}")
    _refuse_conditions_on_values(context)
    stated = {part for given in context.givens for part in _conjuncts(given.condition)}
    _need_whole_limits(proposition, stated)
    unstated = [*_sizes(proposition, context, stated), *_parameters(context, stated)]
    givens = (*(Given(condition, latex(condition)) for condition in dict.fromkeys(unstated)), *context.givens)
    return Meant(Statement(proposition, replace(context, givens=givens)), tuple(premises.facts))


def _refuse_conditions_on_values(context: Context) -> None:
    """The engines take a law as it is declared, so they would pass over a given that changes it."""
    for given in context.givens:
        if random_among(outside_moments(given.condition)):
            mend = "State it as the premise of `Implies`, or write the formula into the claim"
            raise Unsupported(f"the condition ${given.latex}$ on a random value would change its law. {mend}")


def _size_is_unstated(matrix: Any) -> bool:
    return any(size.is_Symbol and size.is_integer is None for size in matrix.shape)


def _defined(formula: Node, equation: Any) -> Given:
    """That a solution is defined at the point in question, as a given is taken to be."""
    return Given(make("lt", formula, make("add", formula, ONE)), sympy.latex(equation))


def _ranged_indices(proposition: Any) -> list[tuple[Any, ...]]:
    """A free Idx with a range means "for each"."""
    free = (index for index in proposition.atoms(sympy.Idx) if _occurs_free(index, proposition))
    return [(index, index.lower, index.upper) for index in sorted(free, key=str) if index.upper is not None]


def _occurs_free(index: Any, expression: Any) -> bool:
    if index in getattr(expression, "bound_symbols", ()):
        return False
    return bool(expression == index or any(_occurs_free(index, part) for part in expression.args))


def _need_whole_limits(proposition: Node, stated: set[Node]) -> None:
    limits = (limit for part in proposition.walk() if part.op in ("sum", "prod") for limit in part.args[2:])
    for limit in limits:
        is_real = limit.op == "var" and not (limit.symbol.is_whole or limit.symbol.is_random)
        if is_real and make("whole", limit) not in stated:
            raise Unsupported(f"the limit {latex(limit)} must be an integer: declare it with integer=True")


def _sizes(proposition: Node, context: Context, stated: set[Node]) -> Iterator[Node]:
    """That the size of each matrix is at least 1, where no given says so."""
    filled = [part for part in proposition.walk() if part.op in ("identity", "ones", "zeros")]
    letters = {variable.symbol for variable in context.variables}
    for size in (size for matrix in (*context.variables, *filled) for size in matrix.shape):
        if not size.free or not size.free <= letters or {make("le", ONE, size), make("lt", ZERO, size)} & stated:
            continue
        if make("le", ZERO, size) in stated:
            raise Unsupported(f"{latex(size)} is a size, so it cannot be 0: declare it with positive=True")
        yield make("le", ONE, size)


def _conjuncts(condition: Node) -> list[Node]:
    return [part for arg in condition.args for part in _conjuncts(arg)] if condition.op == "and" else [condition]


def _parameters(context: Context, stated: set[Node]) -> Iterator[Node]:
    """What each law needs of its parameters, where no given says so."""
    for law in (law for law in context.laws if law.is_plain):
        for condition in DISTRIBUTIONS[str(law.law.data)].conditions(*law.law.args):
            if law.index and law.index.symbol in condition.free:
                condition = make("each", law.index, condition, ONE, law.variable.shape[0])
            if condition not in stated:
                yield condition
