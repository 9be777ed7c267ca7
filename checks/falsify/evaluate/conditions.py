"""Takes propositions apart: into conditions that can be met one by one, and into aims worth steering cases to."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from ...core.statement import Law
from ...tree import BINDERS, INFINITY, ONE, ZERO, Node, Symbol, call, fresh, make, substitute

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "le", "le": "lt"}
_RANDOM = ("expect", "cov", "prob", "follows")
_INDEXED = ("each", "sum", "prod", "tabulate")
_ANALYTIC = ("integral", "limit", "expect", "cov", "prob", "max", "min", "argmax", "argmin")
MOST_BRANCHES = 8


def conjuncts(node: Node) -> list[Node]:
    """Simpler conditions that together say the same."""
    if node.op == "and":
        return [part for arg in node.args for part in conjuncts(arg)]
    if node.op == "each":
        return [make("each", node.args[0], part, *node.args[2:]) for part in conjuncts(node.args[1])]
    if node.op == "member" and node.args[1].op == "interval":
        x, (low, high), brackets = node.args[0], node.args[1].args, str(node.args[1].data)
        return [
            make("le" if bracket in "[]" else "lt", *pair) for bracket, pair in zip(brackets, ((low, x), (x, high)))
        ]
    if node.op in ("lt", "le") and node.args[0].op == "call" and node.args[0].data == "abs":
        (inside,), limit = node.args[0].args, node.args[1]
        if inside.op in ("var", "entry") and not inside.shape:
            return [make(node.op, make("neg", limit), inside), make(node.op, inside, limit)]
    if node.op == "member" and node.args[1].op == "kernel":
        image = make("matmul", node.args[1].args[0], node.args[0])
        return [make("eq", image, Node("zeros", shape=image.shape))]
    if node.op == "not" and (inner := node.args[0]).op in _OPPOSITE:
        return [make(_OPPOSITE[inner.op], *inner.args[::-1])]
    if node.op == "not" and inner.op == "implies":
        return conjuncts(make("and", inner.args[0], make("not", inner.args[1])))
    if node.op == "not" and inner.op == "or":
        return conjuncts(make("and", *(make("not", arg) for arg in inner.args)))
    return conjuncts(inner.args[0]) if node.op == "not" and inner.op == "not" else [node]


@lru_cache(maxsize=4096)
def is_estimated(node: Node) -> bool:
    """Whether a first evaluation may only estimate it."""
    return node.op in _ANALYTIC or node == INFINITY or any(map(is_estimated, node.args))


def branches(node: Node) -> list[tuple[Node, ...]]:
    """Ways for a proposition to be true, each a list of conditions."""
    if node.op == "or":
        return [branch for arg in node.args for branch in branches(arg)][:MOST_BRANCHES]
    if node.op == "not" and node.args[0].op == "and":
        return branches(make("or", *(make("not", arg) for arg in node.args[0].args)))
    if node.op == "and":
        return [sum(choice, ()) for choice in islice(product(*map(branches, node.args)), MOST_BRANCHES)]
    if node.op == "member" and node.args[1].op == "set":
        return [(make("eq", node.args[0], member),) for member in node.args[1].args]
    return [tuple(conjuncts(node))]


def core_of(condition: Node) -> Node:
    """The relation inside any `each`."""
    return core_of(condition.args[1]) if condition.op == "each" else condition


def outcomes(node: Node) -> frozenset[Symbol]:
    """The letters that stand outside every expectation, where a random one is any value in its support."""
    if node.op in _RANDOM:
        return frozenset()
    if node.op == "var":
        return node.free
    return frozenset[Symbol]().union(*map(outcomes, node.args)) & node.free


def support(law: Law) -> list[Node]:
    """Conditions under which a value is certainly in the support. Degenerate laws are left out."""
    x = law.variable if law.index is None else make("entry", law.variable, law.index)
    name, first, last = law.law.data, law.law.args[0], law.law.args[-1]
    counted = [make("whole", x), make("le", ZERO, x), make("lt", ZERO, last)]
    conditions = {
        "bernoulli": [*counted, make("le", x, ONE), make("lt", last, ONE)],
        "binomial": [*counted, make("le", x, first), make("lt", last, ONE)],
        "poisson": counted,
        "exponential": [make("lt", ZERO, x)],
        "chi2": [make("lt", ZERO, x)],
        "uniform": [make("lt", first, x), make("lt", x, last)],
    }.get(str(name)) or [make("pd", last) if last.shape else make("lt", ZERO, last)]
    if law.index is None:
        return conditions
    return [make("each", law.index, condition, ONE, law.variable.shape[0]) for condition in conditions]


@dataclass(frozen=True)
class Aim:
    """Conditions to meet beside the givens, which may speak of some more variables."""

    conditions: tuple[Node, ...] = ()
    variables: tuple[Node, ...] = ()

    def under(self, binder: Node, taken: frozenset[Symbol]) -> tuple["Aim", Node]:
        """This aim with a binder's variable free within its range, and the binder's body."""
        x = fresh(binder.args[0], taken | {v.symbol for v in self.variables})
        body, *rest = (substitute(arg, {binder.args[0].symbol: x}) for arg in binder.args[1:])
        if binder.op in _INDEXED:
            rest = [make("le", binder.args[2], x), make("le", x, binder.args[3])]
        return Aim((*self.conditions, *(c for r in rest for c in conjuncts(r))), (*self.variables, x)), body

    def meeting(self, proposition: Node) -> list["Aim"]:
        return [Aim(self.conditions + branch, self.variables) for branch in branches(proposition)]


def premises(node: Node, taken: frozenset[Symbol], aim: Aim = Aim()) -> Iterator[Aim]:  # noqa: B008
    """Aims that make the left of an implication, or a side of an equivalence, true."""
    if node.op in ("each", "forall"):
        inner, body = aim.under(node, taken)
        yield from premises(body, taken, inner)
    elif node.op in ("implies", "iff"):
        for side in node.args[: 1 if node.op == "implies" else 2]:
            for met in aim.meeting(side):
                yield met
                yield from premises(node.args[1], taken, met) if node.op == "implies" else ()
    elif node.op in ("and", "or"):
        for arg in node.args:
            yield from premises(arg, taken, aim)


def _critical(node: Node) -> list[Node]:
    """Where this node changes its behaviour, or stops being defined."""
    args = node.args
    if node.op in ("lt", "le", "ne") and not {INFINITY, make("neg", INFINITY)} & set(args):
        return [make("eq", *args)]
    if node.op == "div":
        return [make("eq", factor, ZERO) for factor in factors(args[1])]
    if node.op == "call" and node.data == "tan":
        return [make("eq", call("cos", *args), ZERO)]
    if node.op == "inverse":
        return [make("eq", make("det", args[0]), ZERO)]
    if node.op == "pow" and not (args[1].op == "num" and args[1].value > 0 and args[1].value.denominator == 1):
        return [make("eq", factor, ZERO) for factor in factors(args[0])]
    if node.op == "call" and node.data in ("sqrt", "ln", "abs", "sign", "root"):
        return [make("eq", factor, ZERO) for factor in factors(args[0])] + [make("lt", args[0], ZERO)]
    if node.op == "call" and node.data in ("max", "min"):
        return [make("eq", *args)]
    return list(args[1::2]) if node.op == "cases" else []


def factors(node: Node) -> list[Node]:
    """Parts that make the whole vanish, if it is defined, when they do."""
    if node.op == "mul":
        return [factor for arg in node.args for factor in factors(arg)]
    positive_power = node.op == "pow" and node.args[1].op == "num" and node.args[1].value > 0
    if positive_power or node.op in ("neg", "div") or node.op == "call" and node.data in ("sqrt", "abs"):
        return factors(node.args[0])
    return [] if not node.free or node.shape or node.op == "call" and node.data in ("exp", "cosh") else [node]


def edges(node: Node, taken: frozenset[Symbol], aim: Aim = Aim()) -> Iterator[Aim]:  # noqa: B008
    """Aims at the roots of denominators, of each inequality's difference, and the like."""
    if not node.free or node.op in _RANDOM:
        return
    for proposition in _critical(node):
        yield from aim.meeting(proposition) if proposition.free else ()
    if node.op in (*_INDEXED, "forall"):
        inner, body = aim.under(node, taken)
        yield from edges(body, taken, inner)
    elif node.op == "diff":
        yield from edges(substitute(node.args[1], {node.args[0].symbol: node.args[2]}), taken, aim)
    elif node.op == "implies":
        yield from edges(node.args[0], taken, aim)
        for met in aim.meeting(node.args[0]):
            yield from edges(node.args[1], taken, met)
    elif node.op not in BINDERS:
        for arg in node.args:
            yield from edges(arg, taken, aim)
