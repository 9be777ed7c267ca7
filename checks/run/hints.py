"""Mends for a false step. Each is a small edit of the statement, and is offered only if the edit makes it hold."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from ..core.latex import latex
from ..core.reading import Quantity
from ..core.report import Outcome
from ..core.statement import Given, Statement, Witness
from ..falsify import falsify
from ..tree import BINDERS, ONE, TWO, ZERO, Node, make, num
from ..verdict import judge
from .values import ValueFault, printed

_TRIES = 60  # of each kind. A wrong guess falls at one of its first cases, so this is a few tenths of a second
_LARGEST = 2_000  # nodes; beyond that, one wrong guess costs as much as a verdict
_QUOTED = 14  # nodes; a longer term is not worth printing twice

# What to say after "It holds", and the statement that must then hold.
Mend = tuple[str, Statement]


def hints(statement: Statement, outcome: Outcome) -> tuple[str, ...]:
    """At most one mend of the formula and one of its givens."""
    claim, witness = statement.proposition, outcome.witness
    if witness is None or claim.size > _LARGEST:
        return ()
    if claim.op == "rounds":
        return tuple(_right_rounding(statement))
    counts = [letter for letter in statement.context.variables if _is_count(letter) and letter.symbol in claim.free]
    edits = () if witness.undefined else _edits(claim, witness, counts)
    of_formula = ((words, replace(statement, proposition=edited)) for words, edited in edits)
    of_givens = (_assuming(statement, condition) for condition in dict.fromkeys(_conditions(statement, witness)))
    return (*_first_that_holds(of_formula), *_first_that_holds(of_givens))


def _first_that_holds(mends: Iterator[Mend]) -> list[str]:
    """The hint for the first mend that is proved or tested, if there is one."""
    for words, statement in islice(mends, _TRIES):
        trial = falsify(statement)
        if trial.witness or not trial.instance:
            continue
        match judge(statement).verdict:
            case "proved":
                return [f"It holds {words}."]
            case "tested":
                return [f"It held on every case tried {words}."]
    return []


def _right_rounding(statement: Statement) -> Iterator[str]:
    """The exact value to as many decimals as were typed."""
    exact, typed = statement.proposition.args
    if typed.op == "mul" and sorted(part.op for part in typed.args) == ["about", "num"]:  # the size of its unit
        typed, unit = sorted(typed.args, key=lambda part: part.op)
        exact = make("div", exact, unit)
    if typed.op == "about" and all(part.op == "num" for part in typed.args):
        _, allowance = typed.args
        last_place = 2 * allowance.value
        decimals = len(str(last_place.denominator)) - 1
        if last_place == Fraction(1, 10**decimals):
            with suppress(ValueFault):
                rounded, _ = printed(Quantity(exact, statement.context, decimals=decimals))
                yield f"The exact value rounds to ${rounded}$."


def _edits(claim: Node, witness: Witness, counts: list[Node]) -> Iterator[tuple[str, Node]]:
    """Each edit in words, with the edited claim. `counts` are its whole-number letters."""
    if claim.op == "each":
        index, body, *limits = claim.args
        for words, edited in _edits(body, witness, counts):
            yield words, make("each", index, edited, *limits)
    elif claim.op == "iff":
        left, right = claim.args
        yield "from left to right only", make("implies", left, right)
        yield "from right to left only", make("implies", right, left)
    elif claim.op in ("eq", "le", "lt", "same"):
        yield from _relation_edits(claim, witness)
        left, right = claim.args
        # The tree has only < and ≤, so it does not know on which side the author wrote what.
        first, second = ("lesser side", "greater side") if claim.op in ("le", "lt") else ("left", "right")
        for words, edited in _side_edits(right, counts):
            yield f"{words} on the {second}", make(claim.op, left, edited)
        for words, edited in _side_edits(left, counts):
            yield f"{words} on the {first}", make(claim.op, edited, right)


def _relation_edits(claim: Node, witness: Witness) -> Iterator[tuple[str, Node]]:
    """Another relation between the same sides, or a constant factor between them."""
    left, right = claim.args
    if claim.op == "lt":
        yield "if equality is allowed", make("le", left, right)
    if claim.op in ("le", "lt"):
        yield "with the inequality turned round", make(claim.op, right, left)
    # Any two numbers have a ratio, so it is news only between expressions.
    if claim.op == "eq" and claim.free:
        yield "with the opposite sign: the right side is minus the left", make("eq", left, make("neg", right))
        for ratio in dict.fromkeys((*_ratio(witness), Fraction(2), Fraction(1, 2))):
            times = {Fraction(2): "twice", Fraction(1, 2): "half"}.get(ratio, f"${latex(num(ratio))}$ times")
            words = f"up to a factor: the right side is {times} the left"
            yield words, make("eq", make("mul", num(ratio), left), right)


def _ratio(witness: Witness) -> Iterator[Fraction]:
    """Of the right side to the left, if both are rational and not zero."""
    with suppress(TypeError, ValueError, ZeroDivisionError):
        left, right = (Fraction(str(side)) for side in witness.sides)
        if left and right:
            yield right / left


def _side_edits(side: Node, counts: list[Node]) -> Iterator[tuple[str, Node]]:
    """Outer terms first: the deeper ones mostly come from definitions. A term is changed wherever it stands."""
    if not side.free:
        return
    yield from ((_instead(new, side), new) for new in _off_by_one(side))
    for count in counts:
        yield f"with a factor ${latex(count)}$", make("mul", count, side)
        yield f"with a factor $1/{latex(count)}$", make("div", side, count)
    queue, seen = deque([side]), {side}
    while queue:
        term = queue.popleft()
        for position in _operands(term):
            old = term.args[position]
            for new in _slips(term, position, counts):
                edited = Node(term.op, (*term.args[:position], new, *term.args[position + 1 :]), term.data, term.shape)
                words = _instead(edited, term) if term.size <= _QUOTED and term.op != "add" else _instead(new, old)
                yield words, _replaced(side, term, edited)
            if old not in seen:
                seen.add(old)
                queue.append(old)


def _instead(new: Node, old: Node) -> str:
    """The words for a replacement."""
    if old.size > _QUOTED and (make("neg", old) == new or make("neg", new) == old):
        return f"with the other sign for the term ${latex(old)}$"
    return f"with ${latex(new)}$ for ${latex(old)}$"


def _is_count(term: Node) -> bool:
    return term.op == "var" and term.symbol.is_whole and not term.shape


def _operands(term: Node) -> range:
    """The positions of the arguments to edit. A bound letter, its limits and an entry's indices are left alone."""
    if term.op in BINDERS:
        return range(1, 2)
    return range(1 if term.op == "entry" else len(term.args))


def _slips(term: Node, position: int, counts: list[Node]) -> Iterator[Node]:
    """What a writer may have meant in that place."""
    old = term.args[position]
    if term.op in ("mul", "div", "pow", "call"):
        yield from _off_by_one(old)
    if term.op == "add":
        yield _negated(old)
    if term.op in ("add", "neg", "mul", "div") and not old.shape:
        match old.op, old.args:
            case "pow", (base, exponent) if exponent == TWO:
                yield base
            case "var" | "entry", _:
                yield make("pow", old, TWO)
    if term.op in ("add", "neg") and old.op != "neg":
        # The 2 of a cross term, or the N of a constant that was summed.
        for factor in [TWO, *counts] if old.free else counts:
            yield _times(factor, old)


def _negated(term: Node) -> Node:
    if term.op != "neg":
        return make("neg", term)
    (positive,) = term.args
    return positive


def _times(factor: Node, term: Node) -> Node:
    if term.op != "num":
        return make("mul", factor, term)
    return {ONE: factor, num(-1): make("neg", factor)}.get(term, make("mul", term, factor))


def _off_by_one(term: Node) -> Iterator[Node]:
    """N - 1 and N + 1 for N, and x for x plus a constant."""
    if _is_count(term):
        yield make("add", term, make("neg", ONE))
        yield make("add", term, ONE)
    elif term.op == "add" and len(term.args) == 2:
        rest, offset = term.args
        if not offset.free:
            yield rest


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node.size <= old.size:
        return new if node == old else node
    return node.map(lambda part: _replaced(part, old, new))


# What each operation needs of its arguments.
_DOMAINS: dict[object, Callable[..., Node]] = {
    "div": lambda _, denominator: make("ne", denominator, ZERO),
    "inverse": lambda matrix: make("ne", make("det", matrix), ZERO),
    "ln": lambda argument: make("lt", ZERO, argument),
    "sqrt": lambda argument: make("le", ZERO, argument),
}


def _conditions(statement: Statement, witness: Witness) -> Iterator[Node]:
    """Givens that are often forgotten, the weaker first."""
    claim, context = statement.proposition, statement.context
    random = {law.variable for law in context.laws}
    letters = [letter for letter in context.variables if letter.symbol in claim.free and letter not in random]
    yield from (make("le", TWO, letter) for letter in letters if _is_count(letter))
    for term in claim.walk() if witness.undefined else ():
        if domain := _DOMAINS.get(term.data if term.op == "call" else term.op):
            condition = domain(*term.args)
            if condition.free and condition.free <= {letter.symbol for letter in letters}:
                yield condition
    for letter in letters:
        if not letter.shape:
            yield from (make("ne", letter, ZERO), make("le", ZERO, letter), make("lt", ZERO, letter))
        elif letter.shape[0] == letter.shape[1]:
            yield make("eq", make("transpose", letter), letter)


def _assuming(statement: Statement, condition: Node) -> Mend:
    givens = (*statement.context.givens, Given(condition, latex(condition)))
    return f"given ${latex(condition)}$", replace(statement, context=replace(statement.context, givens=givens))
