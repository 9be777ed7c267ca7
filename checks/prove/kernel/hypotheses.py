"""Reading hypotheses: the givens, what their being defined implies, and the instances of quantified ones."""

from collections.abc import Iterator, Sequence
from itertools import count, islice, product

from ...elementary import ELEMENTARY
from ...tree import BINDERS, ZERO, Node, Symbol, make, substitute
from .build import AVERAGES, alike, between, conjuncts, eq, finite, is_infinite, le, may_be_infinite, ne
from .goal import Goal

MOST_INSTANCES = 64
# Terms that may be beyond every rule. That one is defined is recorded as the hypothesis that it equals itself.
OPAQUE = ("integral", "limit", "sum", "prod", "max", "min", "expect", "cov", "prob", "diff")
# The atoms in which to look for the indices at which a quantified hypothesis may serve.
INDEXED = ("entry", "apply", "prob", "expect", "conditional", "cases")


def with_givens(goal: Goal) -> Goal:
    """The goal with its context's givens. Plain ones come first, so that they can serve in reading the others."""
    givens = [part for given in goal.context.givens for part in conjuncts(given.condition)]
    ordered = sorted(givens, key=_is_intricate)
    return goal.assuming(*(p for given in ordered for p in with_domain(given)))


def with_domain(hypothesis: Node) -> tuple[Node, ...]:
    """A proposition that is taken to be defined and true, after what its being defined implies."""
    return (*domain(hypothesis), hypothesis)


def _is_intricate(given: Node) -> bool:
    return any(node.op in ("call", "div", "inverse", "sum", "prod", "expect", "cov") for node in given.walk())


def domain(node: Node) -> Iterator[Node]:
    """Conditions that hold because the node is defined, inner ones first."""
    if node.op in OPAQUE and not node.shape and (node.op not in ("sum", "prod") or any(map(is_infinite, node.args))):
        yield eq(alike(node), alike(node))
    elif node.op in ("each", "sum", "prod", "tabulate"):
        i, body, low, high = node.args
        yield from (make("each", i, condition, low, high) for condition in domain(body))
    elif node.op not in BINDERS and node.op not in ("cases", "implies", "iff", "or", *AVERAGES):
        for arg in _finite_parts(node):
            yield from domain(arg)
        yield from (condition for condition in _own_domain(node) if condition.free)


def _finite_parts(node: Node) -> list[Node]:
    """A side of a relation may be an infinite limit, sum or integral, unless it equals something finite."""
    if node.op not in ("eq", "ne", "lt", "le", "member", "set", "interval"):
        return list(node.args)
    finite = [arg for arg in node.args if not may_be_infinite(arg)]
    return list(node.args) if node.op == "eq" and finite else finite


def _own_domain(node: Node) -> Iterator[Node]:
    """What the outermost operation needs of its arguments."""
    match node.data if node.op == "call" else node.op, node.args:
        case "div", (_, below):
            yield ne(below, ZERO)
        case str(name), (a,) if node.op == "call" and name in ELEMENTARY:
            yield from ELEMENTARY[name].domain_at(a)
        case "inverse", (a,) if a.shape:
            yield ne(make("det", a), ZERO)
        case "eigenvalue", (a, _):
            yield eq(make("transpose", a), a)
        case "pow", (a, b) if b.op == "num" and not a.shape:
            if b.value < 0:
                yield ne(a, ZERO)
            if b.value.denominator > 1:
                yield le(ZERO, a)


def unfolded(goal: Goal, proposition: Node) -> list[Node]:
    """The proposition in plainer terms, if it has any."""
    results = (goal.attempt(unfold, goal, proposition) for unfold in goal.table.unfoldings.of(proposition))
    return list(islice(filter(None, results), 1))


def distribute(goal: Goal, hypothesis: Node) -> Iterator[Node]:
    """Split a hypothesis about each index into its parts."""
    i, body, low, high = goal.bind(hypothesis).args
    parts = unfolded(goal, body) if body.op == "member" else conjuncts(body)
    if parts != [body]:
        yield from (make("each", i, part, low, high) for part in parts)


def name_a_witness(goal: Goal, hypothesis: Node) -> Iterator[Node]:
    """Give a name to something that a hypothesis says exists."""
    # A negative serial, far from those of bound letters, keeps the witness apart from every letter made later.
    x, body, extent = hypothesis.args
    if not hypothesis.free & goal.random:
        serial = next(goal.work.shared.setdefault("witnesses", count(-1000, -1)))
        witness = Node("var", data=Symbol(x.symbol.name, serial, x.symbol.sort.of_values), shape=x.shape)
        yield from (substitute(p, {x.symbol: witness}) for p in (*with_domain(extent), *with_domain(body)))


def instances(goal: Goal, terms: Sequence[Node]) -> Iterator[tuple[Goal, Node]]:
    """Quantified hypotheses, at the arguments of those entries and applications in `terms` that they speak of.

    Each comes after the goal in which to read it, whose hypotheses all hold in this one.
    """
    ground = list(dict.fromkeys(found for term in terms for found in _applications(term)))
    for parent, hypothesis in goal.links() if ground else ():
        if hypothesis.op in ("each", "forall"):
            yield from islice(_instances(goal, parent, hypothesis, ground), MOST_INSTANCES)


def _applications(node: Node) -> Iterator[Node]:
    """The entries and the values of arbitrary functions that hold no bound letter."""
    if node.op in ("entry", "apply"):
        yield node
    for arg in node.args:
        bound = node.args[0].symbol if node.op in BINDERS else None
        yield from (found for found in _applications(arg) if bound not in found.free)


def _head(node: Node) -> object:
    return node.data if node.op == "apply" else node.args[0]


def _instances(goal: Goal, home: Goal, hypothesis: Node, ground: list[Node]) -> Iterator[tuple[Goal, Node]]:
    if hypothesis.op not in ("each", "forall"):
        yield home, hypothesis
        return
    x, body, *_ = hypothesis.args
    for value in _candidates(goal, x, body, ground):
        extent = _in_range(hypothesis, value)
        typed = _admissible(x, value)
        if not goal.captures(hypothesis, value) and all(map(goal.plainly, typed + conjuncts(extent))):
            instance = substitute(body, {x.symbol: value})
            for part in conjuncts(instance):
                yield from _instances(goal, home.assuming(extent, *domain(part)), part, ground)


def _in_range(hypothesis: Node, value: Node) -> Node:
    """The claim that a quantified hypothesis speaks of a value."""
    if hypothesis.op == "each":
        _, _, low, high = hypothesis.args
        return between(low, value, high)
    x, _, extent = hypothesis.args
    return substitute(extent, {x.symbol: value})


def _admissible(x: Node, value: Node) -> list[Node]:
    """What makes a value one that x can take. It may come from a branch that is not taken, and so be undefined."""
    if x.symbol.is_whole and not x.shape:
        return [make("whole", value)]
    return [finite(value)] if value.args else []


def _candidates(goal: Goal, x: Node, body: Node, ground: list[Node]) -> list[Node]:
    """The values of x at which an entry or an application in the body is one of those in `ground`."""
    patterns = [node for node in body.walk() if node.op in ("entry", "apply") and x.symbol in node.free]
    found = []
    for pattern, term in product(patterns, ground):
        if _head(pattern) == _head(term):
            for slot, value in zip(pattern.args, term.args):
                if solution := _solved(goal, x, slot, value):
                    found.append(solution)
    return list(dict.fromkeys(found))


def _solved(goal: Goal, x: Node, slot: Node, value: Node) -> Node | None:
    """The x at which an argument of the form x or x + c has a value."""
    if slot == x and value.shape == x.shape:
        return value
    match slot:
        case Node("add", (letter, offset)) if letter == x and not x.shape and not offset.free:
            return goal.attempt(goal.normal, make("add", value, make("neg", offset)))
    return None
