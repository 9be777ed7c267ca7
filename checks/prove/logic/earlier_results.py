"""Earlier results as hypotheses. A fact serves at any values that meet every given and law of its own context."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from ...core.statement import Context, Law, Statement
from ...tree import ONE, TWO, ZERO, Node, Symbol, make, num, substitute
from ..kernel.build import AVERAGES, HALF, alike, conjuncts, is_infinite, whole
from ..kernel.defined import is_defined
from ..kernel.goal import Goal
from ..kernel.hypotheses import with_domain
from ..kernel.matching import Values, match, subterms

# Where a proof keeps its facts.
FACTS = "facts"
MOST_MATCHES = 6
# Deeper down are side conditions, too many to match against every fact.
DEEPEST_USE = 4
_CONNECTIVES = ("and", "or", "not", "implies", "iff")
_RELATIONS = ("eq", "ne", "lt", "le", "same", "subset", "member")


def informed(goal: Goal, p: Node, facts: Sequence[Statement]) -> Goal:
    """The goal with those instances of the facts that may bear on p."""
    for fact in facts:
        notes = len(goal.work.notes)
        with goal.nested(FACTS + " in use", 1):  # no fact serves to meet the givens of another
            found = [*_instances(goal, fact, p), *_for_each_term(goal, fact, p)]
        del goal.work.notes[notes:]
        for instance in found:
            if instance not in goal.hypotheses:
                goal = goal.assuming(*with_domain(instance))
                goal.note("earlier results", "Use the earlier result {}.", instance)
    return goal


def _for_each_term(goal: Goal, fact: Statement, p: Node) -> Iterator[Node]:
    """The fact at every term of a sum or product in p."""
    for binder in dict.fromkeys(part for part in subterms(p) if part.op in ("sum", "prod")):
        inner, i, body = goal.under(binder)
        own = [instance for instance in _instances(inner, fact, body) if i.symbol in instance.free]
        _, _, *limits = binder.args
        if own and all(is_infinite(limit) or goal.plainly(whole(limit)) for limit in limits):
            yield from (make("each", i, instance, *limits) for instance in own)


def where_more_is_known(goal: Goal, p: Node) -> bool:
    """Under a supposition or a binder, a fact's givens may hold that did not at the outset."""
    if not 1 < goal.work.depth <= DEEPEST_USE:
        return False
    inner = informed(goal, p, goal.work.shared.get(FACTS, ()))
    with goal.nested(FACTS + " in use", 1):
        return inner is not goal and inner.holds(p)


def _instances(goal: Goal, fact: Statement, target: Node) -> list[Node]:
    """The fact in the letters of the same names, and wherever one of its parts matches a part of the target."""
    letters = frozenset(x.symbol for x in fact.context.variables)
    parts = list(dict.fromkeys(subterms(target)))
    matches = (match(pattern, part, letters, {}) for pattern in _patterns(fact.proposition) for part in parts)
    found: dict[Node, None] = {}
    tried: list[Values] = []
    for values in [{}, *islice(filter(None, matches), 8 * MOST_MATCHES)]:
        for completed in _completions(goal, fact, values, parts):
            if completed not in tried and len(found) < MOST_MATCHES:
                tried.append(completed)
                if instance := goal.attempt(instance_at, goal, fact, completed):
                    found[instance] = None
    return list(found)


def _patterns(p: Node) -> list[Node]:
    """The proposition, its sides, and the functions in it: the larger first."""
    found = [p]
    if p.op in _CONNECTIVES:
        found += (pattern for part in p.args for pattern in _patterns(part))
    elif p.op in _RELATIONS:
        found += p.args
        found += (part for part in subterms(p) if part.op not in ("add", "neg", "mul", "div") and part.size > 1)
    return sorted((pattern for pattern in dict.fromkeys(found) if pattern.args), key=lambda node: -node.size)


def _completions(goal: Goal, fact: Statement, values: Values, parts: list[Node]) -> Iterator[Values]:
    """Extend a match to the proposition's other letters: by name, and by matching its other parts."""
    letters = frozenset(x.symbol for x in fact.context.variables)
    yield values
    for pattern in _patterns(fact.proposition) if values else ():
        if (pattern.free & letters) - values.keys():
            options = (match(pattern, part, letters, values) for part in parts)
            yield from islice(filter(None, options), 3)


def instance_at(goal: Goal, fact: Statement, values: Values) -> Node | None:
    """The fact at these values, and at some for its other letters, if all its context can be shown to hold there."""
    values = _by_laws(goal, fact.context, values)
    for x in fact.context.variables:
        shape = tuple(substitute(size, values) for size in x.shape)
        choices = [values[x.symbol]] if x.symbol in values else _choices(goal, x, shape, fact)
        fitting = (value for value in choices if _admits(goal, fact, values | {x.symbol: value}, x))
        if (value := next(fitting, None)) is None:
            return None
        values = values | {x.symbol: value}
    closed = (given for given in _givens(fact) if not given.free & values.keys())
    if not _same_laws(goal, fact, values) or not all(map(goal.holds, closed)):
        return None
    return substitute(fact.proposition, values)


def _givens(fact: Statement) -> list[Node]:
    return [part for given in fact.context.givens for part in conjuncts(given.condition)]


def _by_laws(goal: Goal, context: Context, values: Values) -> Values:
    """The law of a matched random letter fixes its parameters."""
    letters = frozenset(x.symbol for x in context.variables)
    for law in context.laws:
        for own in goal.context.laws:
            if values.get(law.variable.symbol) == own.variable:
                values = match(_whole_law(law), _whole_law(own), letters, values) or values
    return values


def _choices(goal: Goal, x: Node, shape: tuple[Node, ...], fact: Statement) -> list[Node]:
    """Namesakes; and for a letter that the proposition does not mention, plain values that may meet its givens."""
    namesakes = [y for y in goal.context.variables[::-1] if y.symbol.name == x.symbol.name]
    namesakes.sort(key=lambda y: y.symbol != x.symbol)
    if x.symbol in fact.proposition.free:
        return namesakes
    if not shape:
        return [*namesakes, ONE, TWO, num(HALF), ZERO, num(3), num(-1)]
    rows, columns = shape
    plain = ["identity", "ones", "zeros"] if rows == columns else ["ones", "zeros"]
    return [*namesakes, *(Node(op, shape=shape) for op in plain)]


def _admits(goal: Goal, fact: Statement, values: Values, x: Node) -> bool:
    """Whether x's value has its type, and meets the givens of which x is the last letter to be declared."""
    value, letters = values[x.symbol], [y.symbol for y in fact.context.variables]
    later = letters[letters.index(x.symbol) + 1 :]
    if tuple(substitute(size, values) for size in x.shape) != value.shape:
        return False
    if not is_defined(goal, value):
        return False
    due = [substitute(p, values) for p in _givens(fact) if x.symbol in p.free and p.free.isdisjoint(later)]
    typed = [whole(value)] if x.symbol.is_whole else []
    known = goal.remember("alike", lambda: frozenset(map(alike, goal.hypotheses)))
    return all(alike(p) in known or goal.holds(p) for p in typed + due)


def _whole_law(law: Law) -> Node:
    """The law of a letter; for a family, the table of its members' laws."""
    return make("tabulate", law.index, law.law, ONE, law.variable.shape[0]) if law.index else law.law


def _same_laws(goal: Goal, fact: Statement, values: Values) -> bool:
    """Distinct random letters must stand for distinct ones with the same laws, and the others for nothing random.

    A random letter that nothing mentions needs no counterpart: it is independent of the rest.
    """
    stated = [fact.proposition, *_givens(fact)]
    mentioned = frozenset[Symbol]().union(*(p.free for p in stated))
    for law in reversed(fact.context.laws):
        mentioned |= law.law.free if law.variable.symbol in mentioned else frozenset()
    laws = [law for law in fact.context.laws if law.variable.symbol in mentioned]
    if not laws and not any(node.op in AVERAGES for p in stated for node in p.walk()):
        return True
    unused = {law.variable: alike(_whole_law(law)) for law in goal.context.laws}
    random = {law.variable.symbol for law in fact.context.laws}
    if any(value.free & goal.random for letter, value in values.items() if letter not in random):
        return False
    for law in laws:
        own_law = unused.pop(values[law.variable.symbol], None)
        if own_law != alike(substitute(_whole_law(law), values)):
            return False
    # A named law is independent of the arbitrary letters before it, but not of those after it.
    places = {law.variable: at for at, law in enumerate(goal.context.laws)}
    return all(
        places[values[first.variable.symbol]] < places[values[second.variable.symbol]]
        for first, second in combinations(laws, 2)
        if first.is_arbitrary and not second.is_arbitrary
    )
