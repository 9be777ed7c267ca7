"""The ways in which a statement about complex numbers follows from statements about real ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...core.complex_terms import context_mentions_complex, is_complex, mentions_complex, operation
from ...core.sorts import Sort
from ...core.statement import Context, Fact, Given, Statement
from ...tree import ONE, TRUE, ZERO, I, Node, Symbol, fresh, make, substitute, var
from ..kernel.build import alike, both, conjuncts, eq, le, lt, ne, negation, power
from ..kernel.build import replace as replace_term
from ..kernel.goal import Goal
from ..kernel.matching import subterms
from ..kernel.rules import NoProof, OutOfBudget
from . import polar, rectangular
from .consequences import consequences, inequalities
from .continuation import UNIT, Continuation, solved_conjugates, transform_value
from .geometric_sums import summed
from .lowering import Lowering, Undecided
from .roots_of_unity import are_equal

MOST_SPLITS = 4  # each doubles the work
CONTINUATION_SHARE = 0.25  # of the budget: most proofs need far less, and the other way is still to be tried

_PARTS = "Write each complex number in its real and imaginary parts, which must agree separately."
_POLAR = "Write ${}$ by its modulus and principal argument."
_BRANCHES = "Take each branch of the principal argument in turn."
_GEOMETRIC = "Multiply out, and sum each geometric progression of complex numbers."
_NAMED = (
    "Give each principal root a name, of which it is known what its square is and that its real part is not negative."
)
_CYCLOTOMIC = (
    "Both sides are polynomials in one root of unity, and their difference is a multiple of its minimal polynomial."
)
_TRANSFORM = "Work out the transform with a real number for $i$. It is entire, so that formula holds at $i$."
_CONTINUED = (
    "Both sides are holomorphic in each complex letter and its conjugate, so by the identity theorem"
    " it is enough to compare them for real values."
)

Start = Callable[[Context], Goal]


class Reduction(NamedTuple):
    """Real statements that together imply a complex one, with sentences that say why."""

    statements: list[Statement]
    sentences: list[str]
    share: float = 1.0


def is_about_complex(statement: Statement) -> bool:
    return mentions_complex(statement.proposition) or context_mentions_complex(statement.context)


def reductions(statement: Statement, start: Start) -> Iterator[Reduction]:
    """`start` makes a goal from real givens, for the questions that arise on the way."""
    statement = _as_quadratic_form(_with_values_written_in(statement))
    claim = statement.proposition
    has_unit = any(part == I or part.op == "im" for part in claim.walk())
    continued = [partial(_by_continuation, keeps_unit=keeps) for keeps in (False, True)[: 1 + has_unit]]
    ways: list[Callable[[Statement, Start], Reduction]] = [_in_parts, _with_roots_named]
    if any(map(_is_hard_in_parts, claim.walk())) or any(solved_conjugates(_complex_givens(statement.context))):
        ways = [*continued, *ways]
    elif any(part.op == "integral" for part in claim.walk()):
        ways += continued
    if any(part.op in ("integral", "expect") and is_complex(part) for part in claim.walk()):
        ways.append(_with_transforms_continued)
    for way in (_among_roots_of_unity, *ways):
        with suppress(NoProof, OutOfBudget, Undecided):
            yield way(statement, start)


def _among_roots_of_unity(statement: Statement, start: Start) -> Reduction:
    if not (mentions_complex(statement.proposition) and are_equal(start(Context()), statement.proposition)):
        raise NoProof("not an equation between roots of unity")
    return Reduction([], [_CYCLOTOMIC])


def _as_quadratic_form(statement: Statement) -> Statement:
    """A matrix is definite if it is Hermitian and its form is positive."""
    claim = statement.proposition
    if claim.op not in ("pd", "psd") or not is_complex(*claim.args):
        return statement
    (a,) = claim.args
    v = fresh(var(Symbol("v", sort=Sort.COMPLEX), (a.shape[0], ONE)), claim.free)
    form = make("re", make("matmul", make("matmul", make("adjoint", v), a), v))
    is_nonzero = ne(v, Node("zeros", shape=v.shape))
    positive = make("forall", v, lt(0, form), is_nonzero) if claim.op == "pd" else make("forall", v, le(0, form), TRUE)
    return replace(statement, proposition=both(eq(make("adjoint", a), a), positive))


def _with_roots_named(statement: Statement, start: Start) -> Reduction:
    """Many claims need only that a root squares to its radicand, and lies in the right half-plane."""
    claim, context = statement.proposition, statement.context
    roots = [part for part in subterms(claim) if operation(part) == "sqrt" and is_complex(part)]
    if not roots or any(symbol.is_random for root in roots for symbol in root.free):
        raise NoProof("no roots to name")
    statements = []
    for root in sorted(dict.fromkeys(roots), key=lambda root: -root.size):
        (square,) = root.args
        statements += _in_parts(Statement(eq(square, square), statement.context), start).statements
        w = fresh(var(Symbol("w", sort=Sort.COMPLEX)), claim.free.union(*(x.free for x in context.variables)))
        claim = replace_term(claim, root, w)
        context = _extended(context, [w], [eq(power(w, 2), square), le(0, make("re", w))])
    main = _in_parts(Statement(claim, context), start)
    return Reduction([*statements, *main.statements], [_NAMED, *main.sentences])


def _with_transforms_continued(statement: Statement, start: Start) -> Reduction:
    """The other side may already have -1 for i^2, and then is not the same function of a real number."""
    claim = statement.proposition
    goal = start(_extended(_real_part_of(statement.context), [UNIT], ()))
    for part in dict.fromkeys(subterms(claim)):
        if part.op in ("integral", "expect") and is_complex(part):
            value = transform_value(goal, part)
            claim = replace_term(claim, part, value if is_complex(value) else make("complex", value))
    main = _in_parts(replace(statement, proposition=claim), start)
    return Reduction(main.statements, [_TRANSFORM, *main.sentences])


def _is_hard_in_parts(node: Node) -> bool:
    if not is_complex(node):
        return False
    is_general_power = node.op == "pow" and node.args[1].op != "num"
    is_large = any(size.op != "num" for size in node.shape) and node.op not in ("var", "tabulate")
    return is_general_power or is_large or node.op in ("det", "inverse", "matpow", "prod", "expect")


def _with_values_written_in(statement: Statement) -> Statement:
    """A complex letter that a given sets equal to a term is replaced by it."""
    for given in statement.context.givens:
        match given.condition:
            case Node("eq", (Node("var") as z, value)) if is_complex(z) and z.symbol not in value.free:
                if any(z.symbol in law.free for law in statement.context.laws):
                    continue
                values = {z.symbol: value if is_complex(value) else make("complex", value)}
                givens = tuple(replace(g, condition=substitute(g.condition, values)) for g in statement.context.givens)
                context = replace(statement.context, givens=givens)
                return _with_values_written_in(Statement(substitute(statement.proposition, values), context))
    return statement


def _real_part_of(context: Context) -> Context:
    """Without the complex letters and the givens that mention anything complex."""
    if any(mentions_complex(law.law) for law in context.laws):
        raise NoProof("a law has complex numbers in its parameters")
    variables = tuple(variable for variable in context.variables if not is_complex(variable))
    givens = tuple(given for given in context.givens if not mentions_complex(given.condition))
    return replace(context, variables=variables, givens=givens)


def _extended(context: Context, letters: Sequence[Node], conditions: Sequence[Node]) -> Context:
    givens = (*context.givens, *(Given(condition, "") for condition in conditions))
    return replace(context, variables=(*context.variables, *letters), givens=givens)


def _complex_givens(context: Context) -> list[Node]:
    return [
        part for given in context.givens if mentions_complex(given.condition) for part in conjuncts(given.condition)
    ]


def in_real_letters(context: Context, with_angles: frozenset[Node], start: Start) -> Context:
    """What the givens say of the letters' parts. One that cannot be said so is left out."""
    real = _real_part_of(context)
    for letter in filter(is_complex, context.variables):
        if letter in with_angles:
            real = _extended(real, polar.of_letter(letter), polar.facts_of_letter(letter))
        else:
            real = _extended(real, rectangular.of_letter(letter), ())
    for condition in consequences(start(real), _complex_givens(context), context.variables):
        goal = start(real)
        with suppress(NoProof, Undecided):
            real = _extended(real, (), [Lowering(goal, goal, with_angles).real(condition)])
    for letter in context.variables:
        if letter in with_angles and any(letter.symbol in given.condition.free for given in context.givens):
            real = _extended(real, (), polar.sector(start(real), letter))
    return real


def _in_parts(statement: Statement, start: Start) -> Reduction:
    claim, context = statement.proposition, statement.context
    angled = polar.letters_with_angles(make("and", claim, *_complex_givens(context)))
    with_angles = frozenset(angled.intersection(context.variables))
    sentences = [_POLAR.format(letter.symbol.name) for letter in context.variables if letter in with_angles]
    statements, waiting = [], [(in_real_letters(context, with_angles, start), 0)]
    while waiting:
        real, splits = waiting.pop()
        goal = start(real)
        lowering = Lowering(goal, goal, with_angles)
        try:
            shorter = summed(lowering, claim)
            lowered = lowering.real(shorter)
            statements.append(Statement(lowered, _extended(real, (), inequalities(lowering, claim))))
        except Undecided as split:
            if splits == MOST_SPLITS:
                raise NoProof("too many branches") from None
            waiting += [
                (_extended(real, (), [case]), splits + 1) for case in (split.condition, negation(split.condition))
            ]
            sentences.append(_BRANCHES)
        else:
            sentences += [_GEOMETRIC] * (alike(shorter) != alike(claim))
    return Reduction(statements, [*dict.fromkeys(sentences), _PARTS] if mentions_complex(claim) else [])


def _by_continuation(statement: Statement, start: Start, keeps_unit: bool) -> Reduction:
    givens = _complex_givens(statement.context)
    solved = list(solved_conjugates(givens))
    continuation = Continuation({letter: value for letter, value, _ in solved}, keeps_unit)
    equation = continuation.equation(statement.proposition)
    nonzero = {divisor for _, _, divisor in solved if divisor}
    nonzero |= {given.args[0] for given in givens if given.op == "ne" and given.args[1] == ZERO}
    statements = []
    for condition in dict.fromkeys(shown for shown, _ in continuation.conditions):
        if not _is_evident(condition, nonzero):
            statements += _in_parts(Statement(condition, statement.context), start).statements
    assumed = list(dict.fromkeys(real for _, real in continuation.conditions))
    context = _extended(_real_part_of(statement.context), list(continuation.letters), assumed)
    main = _in_parts(Statement(equation, context), start)
    return Reduction([*statements, *main.statements], [_CONTINUED, *main.sentences], CONTINUATION_SHARE)


def _is_evident(condition: Node, nonzero: set[Node]) -> bool:
    """Whether it says that a product of numbers that are not 0, or of invertible matrices, is not 0."""
    if condition.op == "or":
        return _is_evident(condition.args[-1], nonzero)
    return condition.op == "ne" and _is_nonzero(condition.args[0], nonzero)


def _is_nonzero(node: Node, nonzero: set[Node]) -> bool:
    if node in nonzero or node == I:
        return True
    match node.op, node.args:
        case "conj" | "neg" | "mul", factors:
            return all(_is_nonzero(factor, nonzero) for factor in factors)
        case "det", (Node("transpose" | "adjoint" | "conj" | "inverse" | "matmul", factors),):
            are_square = all(factor.shape == factor.shape[::-1] for factor in factors)
            return are_square and all(_is_nonzero(make("det", factor), nonzero) for factor in factors)
    return False


def real_facts(facts: Sequence[Fact], start: Start) -> list[Fact]:
    """The earlier results in real and imaginary parts, but for those that cannot be said so in full."""
    kept = []
    for fact in facts:
        with suppress(NoProof, OutOfBudget, Undecided):
            kept.append(
                replace(fact, statement=_equivalent(fact.statement, start))
                if is_about_complex(fact.statement)
                else fact
            )
    return kept


def _equivalent(statement: Statement, start: Start) -> Statement:
    real = _real_part_of(statement.context)
    letters = filter(is_complex, statement.context.variables)
    real = _extended(real, [part for letter in letters for part in rectangular.of_letter(letter)], ())
    goal = start(real)
    lowering = Lowering(goal, goal, frozenset())
    givens = list(map(lowering.real, _complex_givens(statement.context)))
    return Statement(lowering.real(statement.proposition), _extended(real, (), givens))


def real_term(node: Node, context: Context, start: Start) -> tuple[Node, Context]:
    """A real term and its context, with nothing complex left in either."""
    real = in_real_letters(context, frozenset(), start)
    goal = start(real)
    try:
        return Lowering(goal, goal, frozenset()).real(node), real
    except Undecided:
        raise NoProof("the branch is not known") from None
