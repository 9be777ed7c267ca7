"""From a statement to its proof: alone, then with facts, of which only the needed ones are kept."""

from collections.abc import Callable, Sequence

from ...core.latex import latex
from ...core.statement import Context, Fact, Proof, Statement
from ...tree import Node, Symbol
from ..algebra.equality import EVIDENT
from ..complex_numbers.reductions import is_about_complex, real_facts, reductions
from ..logic.earlier_results import FACTS, informed
from ..logic.rewriting import by_rewriting
from ..table import TABLE
from .build import conjuncts
from .goal import BUDGET, Goal, Note, Work
from .hypotheses import with_givens
from .rules import NoProof, OutOfBudget

# Data make a statement long, and the work on it must be allowed to grow in step.
UNITS_PER_NODE = 40
LONGEST_TRACE = 12
# A part longer than this would not help a reader.
LONGEST_SHOWN = 50
Strategy = Callable[[Goal, Node, Sequence[Statement]], bool]


def start(context: Context, budget: int = BUDGET) -> Goal:
    """The first goal of a proof, whose hypotheses are the givens."""
    return with_givens(Goal(context, Work(TABLE, budget)))


def allowance(node: Node) -> int:
    """The units of work that a claim of this size may take."""
    return BUDGET + UNITS_PER_NODE * min(node.size, 1_000_000)


def prove(statement: Statement, facts: Sequence[Fact] = (), effort: float = 1.0) -> Proof | None:
    """A proof that the statement is defined and true, or None if none was found within a fixed amount of work.

    `effort` scales that amount. A fiftieth is enough for most proofs.
    """
    if facts:
        facts = real_facts(facts, start)
    if is_about_complex(statement):
        return _through_real_numbers(statement, facts, effort)
    budget = int(allowance(statement.proposition) * effort)
    for strategy in (_plainly, _rewriting, _thoroughly) if facts else (_thoroughly,):
        if goal := _run(strategy, statement, facts, budget):
            return _proof(*_fewest(strategy, statement, list(facts), goal, budget - goal.work.left), statement)
    return None


def _through_real_numbers(statement: Statement, facts: Sequence[Fact], effort: float) -> Proof | None:
    """Every method takes letters to be real, so a statement about complex numbers is first reduced to real ones."""
    for statements, sentences, share in reductions(statement, start):
        proofs = []
        for real in statements:
            if (proof := prove(real, facts, effort * share)) is None:
                break
            proofs.append(proof)
        else:
            methods = ["complex numbers"] * bool(sentences) + [proof.method for proof in proofs[-1:]]
            trace = (*sentences, *(sentence for proof in proofs[-1:] for sentence in proof.trace))
            used = tuple(dict.fromkeys(fact for proof in proofs for fact in proof.facts))
            givens = _givens_in_reach(statement.context, statement.proposition)
            return Proof(", then ".join(methods), trace, givens, used)
    return None


def _run(strategy: Strategy, statement: Statement, facts: Sequence[Fact], budget: int) -> Goal | None:
    """The finished goal, if a strategy proves the statement within the budget."""
    try:
        goal = start(statement.context, budget)
        goal.work.shared[FACTS] = stated = [fact.statement for fact in facts]
        return goal if strategy(goal, statement.proposition, stated) else None
    except (OutOfBudget, NoProof, RecursionError):
        return None


def _plainly(goal: Goal, p: Node, facts: Sequence[Statement]) -> bool:
    return informed(goal, p, facts).plainly(p)


def _thoroughly(goal: Goal, p: Node, facts: Sequence[Statement]) -> bool:
    return informed(goal, p, facts).holds(p)


def _rewriting(goal: Goal, p: Node, facts: Sequence[Statement]) -> bool:
    """Prove the claim after replacing parts of it by what earlier results make equal to them."""
    goal = informed(goal, p, facts)
    claims = list(by_rewriting(goal, p, facts))
    for ask in (goal.plainly, goal.holds):
        for claim in claims:
            if goal.within(BUDGET // 4, ask, claim):
                goal.note("earlier results", "By the earlier results, that is enough: the claim becomes {}.", claim)
                return True
    return False


def _fewest(
    strategy: Strategy, statement: Statement, facts: list[Fact], goal: Goal, spent: int
) -> tuple[Goal, list[Fact]]:
    """Drop facts, in halves and then singly, while the proof goes through with hardly more work."""
    step = len(facts)
    while step:
        for first in reversed(range(0, len(facts), step)):
            fewer = facts[:first] + facts[first + step :]
            if shorter := _run(strategy, statement, fewer, spent + 500):
                goal, facts = shorter, fewer
        step = min(step // 2, len(facts))
    return goal, facts


def _proof(goal: Goal, facts: list[Fact], statement: Statement) -> Proof:
    """The record of a finished goal. No other module of the prover makes a Proof."""
    notes = list(dict.fromkeys(goal.work.notes))
    notes = [note for note in notes if note.sentence != EVIDENT] or notes
    areas = list(dict.fromkeys(note.area for note in notes))
    sentences = list(dict.fromkeys(_sentence(note, statement.proposition) for note in notes))
    if len(sentences) > LONGEST_TRACE:
        sentences[LONGEST_TRACE - 2 : -1] = [f"({len(sentences) - LONGEST_TRACE + 1} further steps are left out.)"]
    givens = _givens_in_reach(statement.context, statement.proposition)
    used = tuple(fact.id for fact in facts)
    if notes:
        return Proof(", then ".join(areas[:3]), tuple(sentences), givens, used)
    if any(statement.proposition in conjuncts(given.condition) for given in statement.context.givens):
        return Proof("the givens", ("This is among the givens.",), givens, used)
    return Proof("inspection", ("This needs no step beyond the meaning of its terms.",), givens, used)


def _sentence(note: Note, claim: Node) -> str:
    """A note with its formulas typeset."""
    first, *rest = note.sentence.split("{}")
    sentence = first + "".join(_quoted(node, claim) + after for node, after in zip(note.nodes, rest))
    return sentence[:1].upper() + sentence[1:]


def _quoted(node: Node, claim: Node) -> str:
    """A long formula is named as the step only if it is the whole of it."""
    if node.size <= LONGEST_SHOWN:
        return f"${latex(node)}$"
    return "the step" if node == claim else "[a long formula]"


def _givens_in_reach(context: Context, p: Node) -> tuple[str, ...]:
    """The givens and laws that share letters with the claim, directly or through one another."""
    stated = [(given.latex, given.condition.free) for given in context.givens]
    stated += [(law.latex, law.variable.free | law.law.free) for law in context.laws]
    letters: frozenset[Symbol] = p.free
    while (wider := letters.union(*(free for _, free in stated if free & letters))) != letters:
        letters = wider
    return tuple(dict.fromkeys(text for text, free in stated if free & letters and text))
