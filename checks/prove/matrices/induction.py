"""Induction on the exponent of a matrix."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.sorts import Sort
from ...tree import BINDERS, Node, Symbol, make, num, substitute, var
from ..kernel.build import add, at, le, lt
from ..kernel.goal import Goal
from .trees import mentions, product

COUNTERS = "mjlrs"  # names, of which the first that is not in use is taken
# The latest of these that the givens allow is the base case.
STARTS = (3, 2, 1, 0)
MOST_LETTERS = 2
MOST_STEPS = 4  # by which an exponent may grow with m
ALLOWANCE = 15_000  # for one step


def on_the_exponent(goal: Goal, claim: Node) -> bool:
    """The claim is shown for each m from a start up to n. Hypotheses and sizes stay those of n."""
    if not mentions(claim, "matpow"):
        return False
    with goal.nested("induction on an exponent", 1):
        letters = [n for n in dict.fromkeys(_counters(claim)) if n.symbol in claim.free]
        return any(goal.attempt(_induct, goal, claim, n) for n in letters[:MOST_LETTERS])


def _counters(claim: Node) -> Iterator[Node]:
    """The whole letters in exponents of matrices, and in the upper limits of sums."""
    counts = (part.args[-1] for part in claim.walk() if part.op in ("matpow", "sum"))
    return (n for count in counts for n in count.walk() if n.op == "var" and n.symbol.is_whole and not n.shape)


def _induct(goal: Goal, claim: Node, n: Node) -> bool:
    start = next((num(k) for k in STARTS if goal.plainly(le(k, n))), None)
    names = {part.symbol.name for part in claim.walk() if part.op == "var"} | {x.name for x in goal.symbols}
    counter = var(Symbol(min(COUNTERS, key=names.__contains__), sort=Sort.WHOLE))
    m = goal.fresh(counter, claim, *(node.args[0] for node in claim.walk() if node.op in BINDERS))
    general = _generalised(claim, n, m)
    if start is None or substitute(general, {m.symbol: n}) != claim:
        return False
    if not goal.holds(substitute(general, {m.symbol: start})):
        return False
    step = goal.assuming(le(start, m), lt(m, n), general)
    goal.note("induction", "By induction from {}: if {}, the same holds one step on.", start, general)
    forms = dict.fromkeys(_one_on(step, general, m, on_the_left) for on_the_left in (True, False))
    return any(map(step.plainly, forms)) or any(step.within(ALLOWANCE, step.holds, form) for form in forms)


def _generalised(node: Node, n: Node, m: Node) -> Node:
    """With m for n, except in sizes."""
    if node == n:
        return m
    return node if node.op == "tabulate" else node.map(lambda arg: _generalised(arg, n, m))


def _one_on(goal: Goal, node: Node, m: Node, on_the_left: bool) -> Node:
    """The node at m + 1, with each power and sum in terms of its value at m. That value is known to be defined."""

    def following(part: Node) -> Node:
        return substitute(part, {m.symbol: add(m, 1)})

    def growth(count: Node) -> int:
        change = goal.attempt(lambda: (goal.poly(following(count)) - goal.poly(count)).constant)
        return change if isinstance(change, int) else 0

    match node.op, node.args:
        case "matpow", (base, exponent) if m.symbol not in base.free and 0 < (steps := growth(exponent)) <= MOST_STEPS:
            factors = [base] * steps
            return product(*factors, node) if on_the_left else product(node, *factors)
        case "sum", (_, body, low, high) if m.symbol not in body.free | low.free and growth(high) == 1:
            if goal.plainly(le(low, add(high, 1))):
                return make("add", node, *at(node, following(high)))
    if node.op in BINDERS or not node.args:
        return following(node)
    return node.map(lambda arg: _one_on(goal, arg, m, on_the_left))
