"""When SymPy is asked.

A claim is first tried with the prover's own rules, and the questions that they leave open are only recorded. If that
fails and SymPy can answer one, the claim is tried once more with its answers. So SymPy costs nothing where it is not
needed, and cannot spoil a proof that does without it.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...tree import Node
from ..kernel.factors import factor
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly

Kind = Literal["antiderivative", "antidifference", "solutions"]
# The price of the second try, with a unit more for each node of the claim. A fiftieth of the budget cannot pay it.
SECOND_TRY = 2_000
# SymPy does not count its work, so the number and the size of the questions are bounded instead.
MOST_QUESTIONS = 8
MOST_NODES = 200
LARGEST_EXPONENT = 8
LARGEST_NUMBER = 1_000
_ARITHMETIC = {"var", "add", "mul", "pow"}
# The functions of the unknowns that the solver for each kind of question can handle.
_FUNCTIONS: dict[Kind, set[str]] = {
    "antiderivative": {"exp", "ln", "sin", "cos"},
    "antidifference": {"exp", "gamma"},
    "solutions": {"exp", "ln", "sin", "cos"},
}


class Question(NamedTuple):
    kind: Kind
    terms: tuple[Poly, ...]
    unknowns: tuple[Node, ...]


@dataclass
class Questions:
    """The questions of one proof, each with the goal in which it first arose."""

    recorded: dict[Question, Goal] = field(default_factory=dict)
    are_answered: bool = False


def _questions(goal: Goal) -> Questions:
    found: Questions = goal.work.shared.setdefault(Questions, Questions())
    return found


def proposed(goal: Goal, kind: Kind, terms: list[Poly], unknowns: list[Node]) -> list[Node]:
    """SymPy's answers, which may be wrong or undefined. During the first try there are none."""
    question = Question(kind, tuple(map(_factored, terms)), tuple(unknowns))
    questions = _questions(goal)
    if len(questions.recorded) < MOST_QUESTIONS and _is_suitable(question):
        questions.recorded.setdefault(question, goal)
    if not questions.are_answered or question not in questions.recorded:
        return []
    return _answers(goal, question)


def _factored(term: Poly) -> Poly:
    """As one product, which is no longer a normal form but is often much shorter."""
    coefficient, factors = factor(term)
    return Poly({factors: coefficient})


def _is_suitable(question: Question) -> bool:
    """Whether it is short, and the unknowns occur only in functions that SymPy is given as themselves."""
    trees = [term.node for term in question.terms]
    if sum(tree.size for tree in trees) > MOST_NODES:
        return False
    letters = {unknown.symbol for unknown in question.unknowns}
    parts = [part for tree in trees for part in tree.walk() if part.free & letters]
    operations = {part.data if part.op == "call" else part.op for part in parts}
    numbers = [part for tree in trees for part in tree.walk() if part.op == "num"]
    exponents = [exponent for _, exponent in (part.args for part in parts if part.op == "pow") if exponent.op == "num"]
    return (
        bool(parts)
        and operations <= _ARITHMETIC | _FUNCTIONS[question.kind]
        and _are_at_most(numbers, LARGEST_NUMBER)
        and _are_at_most(exponents, LARGEST_EXPONENT)
    )


def _are_at_most(numbers: list[Node], bound: int) -> bool:
    """Whether no numerator or denominator among them is larger."""
    return all(max(abs(number.value.numerator), number.value.denominator) <= bound for number in numbers)


def _answers(goal: Goal, question: Question) -> list[Node]:
    """Put the question to SymPy, and keep the answers that the tree can express."""
    from ..kernel.sympy_bridge import Bridge
    from .solvers import solved

    bridge = Bridge(goal)
    terms = tuple(map(bridge.expr, question.terms))
    unknowns = tuple(bridge.expr(Poly.atom(unknown)) for unknown in question.unknowns)
    trees = (goal.attempt(bridge.node, answer) for answer in solved(question.kind, terms, unknowns))
    return [tree for tree in trees if tree is not None]


def with_proposals(goal: Goal, p: Node) -> bool:
    """Try the whole claim again, if SymPy answers a question that the first try left open."""
    questions = _questions(goal)
    price = SECOND_TRY + p.size
    if goal.work.depth > 1 or questions.are_answered or not questions.recorded or goal.work.left < price:
        return False
    goal.spend(price)
    if not any(home.attempt(_answers, home, question) for question, home in list(questions.recorded.items())):
        return False
    questions.recorded.clear()
    questions.are_answered = True
    goal.work.depth -= 1  # some methods serve only near the top
    try:
        return goal.afresh().holds(p)
    finally:
        questions.are_answered = False
        goal.work.depth += 1
