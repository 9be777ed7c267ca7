"""What can be told of a tree without evaluating it: its simpler conditions, its factors and its corners."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice, product

from ...tree import BINDERS, INFINITY, ONE, ZERO, Node, Symbol, block_rows, make
from ..numbers.functions import called

PROPOSITIONS = frozenset(
    {"eq", "ne", "lt", "le", "pd", "psd", "whole", "member", "subset", "same", "follows", "rounds"}
    | {"and", "or", "not", "implies", "iff", "each", "forall", "exists", "unique", "at_most_likely", "bounded"}
)
GRAZING_ROOT = "grazing_root"  # the falsifier's own operation: a square root presumed defined where it grazes zero
BOTH_PARTS = "complex"  # marks the `and` of the real and the imaginary part of one equation
MOST_BRANCHES = 8
_ANALYTIC = frozenset({"integral", "limit", "expect", "cov", "prob", "max", "min", "argmax", "argmin"})
_ANALYTIC |= {"pdf", "divergence"}
_SOMETIMES_UNCERTIFIED = _ANALYTIC | {"bounded", "diff", "hessian", "follows", GRAZING_ROOT}
_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "le", "le": "lt"}  # once the sides are swapped


@lru_cache(maxsize=4096)
def is_estimated(node: Node) -> bool:
    """Whether a first evaluation may only estimate it."""
    return node.op in _ANALYTIC or node == INFINITY or any(map(is_estimated, node.args))


@lru_cache(maxsize=4096)
def may_be_uncertified(node: Node) -> bool:
    """Whether its result can be `Uncertified`. Other nodes are spared the cost of keeping a provenance."""
    return node.op in _SOMETIMES_UNCERTIFIED or node == INFINITY or any(map(may_be_uncertified, node.args))


def minus(a: Node, b: Node) -> Node:
    return make("add", a, make("neg", b))


def conjuncts(node: Node) -> list[Node]:
    """Simpler conditions that together say the same.

    >>> from stepcheck.checks.tree import ONE, ZERO, Symbol, var
    >>> conjuncts(make("member", var(Symbol("x")), make("interval", ZERO, ONE, data="[)")))
    [le(0, x), lt(x, 1)]
    """
    match node:
        case Node("and", parts):
            return [conjunct for part in parts for conjunct in conjuncts(part)]
        case Node("each", (index, body, low, high)):
            return [make("each", index, part, low, high) for part in conjuncts(body)]
        case Node("member", (x, Node("interval", (low, high), str(brackets)))):
            above, below = ("le" if bracket in "[]" else "lt" for bracket in brackets)
            return [make(above, low, x), make(below, x, high)]
        case Node("member", (x, Node("kernel", (matrix,)))):
            image = make("matmul", matrix, x)
            return [make("eq", image, Node("zeros", shape=image.shape))]
        case Node("lt" | "le", (Node("call", (Node("var" | "entry", shape=()) as x,), "abs"), limit)):
            return [make(node.op, make("neg", limit), x), make(node.op, x, limit)]
        case Node("pd" | "psd", (Node("above") as matrix,)):
            return [*_of_definite_blocks(node.op, block_rows(matrix)), node]
        case Node("eq", (Node("above" | "beside") as matrix, other) | (other, Node("above" | "beside") as matrix)):
            return [*_of_equal_blocks(matrix, other), node]
        case Node("not", (Node(op, (left, right)),)) if op in _OPPOSITE:
            return [make(_OPPOSITE[op], right, left)]
        case Node("not", (Node("implies", (premise, conclusion)),)):
            return conjuncts(premise) + conjuncts(make("not", conclusion))
        case Node("not", (Node("or", parts),)):
            return [conjunct for part in parts for conjunct in conjuncts(make("not", part))]
        case Node("not", (Node("not", (inner,)),)):
            return conjuncts(inner)
    return [node]


def _of_definite_blocks(op: str, rows: list[tuple[Node, ...]]) -> Iterator[Node]:
    """What a (semi)definite matrix asks of the variables among its blocks, if its diagonal blocks are square."""
    diagonal = [row[k] for k, row in enumerate(rows) if len(row) == len(rows)]
    if not diagonal or any(block.shape != block.shape[::-1] for block in diagonal):
        return
    for block in (block for block in diagonal if block.op == "var"):
        yield make(op, block) if block.shape else make("lt" if op == "pd" else "le", ZERO, block)
    for i, j in combinations(range(len(rows)), 2):
        upper, lower = rows[i][j], rows[j][i]
        if upper.op == lower.op == "var" and upper.shape:
            yield make("eq", lower, make("transpose", upper))


def _of_equal_blocks(matrix: Node, other: Node) -> Iterator[Node]:
    """That each variable among the blocks of a matrix equals its part of the other one."""
    if matrix.op == "var":
        yield make("eq", matrix, other)
    elif matrix.op in ("above", "beside") and matrix.free.isdisjoint(other.free - _sizes(other)):
        axis = int(matrix.op == "beside")
        sizes = [block.shape[axis] if block.shape else ONE for block in matrix.args]
        for place, block in enumerate(matrix.args):
            parts = (Node("identity" if k == place else "zeros", shape=(s, sizes[place])) for k, s in enumerate(sizes))
            picker = make("above", *parts)
            part = make("matmul", other, picker) if axis else make("matmul", make("transpose", picker), other)
            yield from _of_equal_blocks(block, part)


def _sizes(node: Node) -> set[Symbol]:
    return {symbol for part in node.walk() for size in part.shape for symbol in size.free}


def branches(node: Node) -> list[tuple[Node, ...]]:
    """Some ways for a proposition to be true, each a list of conditions."""
    match node:
        case Node("or", parts):
            return [branch for part in parts for branch in branches(part)][:MOST_BRANCHES]
        case Node("not", (Node("and", parts),)):
            return branches(make("or", *(make("not", part) for part in parts)))
        case Node("and", parts):
            choices = islice(product(*map(branches, parts)), MOST_BRANCHES)
            return [sum(choice, ()) for choice in choices]
        case Node("member", (x, Node("set", members))):
            return [(make("eq", x, member),) for member in members]
    return [tuple(conjuncts(node))]


def within_each(condition: Node) -> Node:
    """The relation inside any number of `each`."""
    match condition:
        case Node("each", (_, body, _, _)):
            return within_each(body)
    return condition


def asserted_parts(proposition: Node) -> tuple[Node, ...]:
    """The parts of a conjunction, or the conclusion of an implication."""
    match proposition:
        case Node("and" | "cut_short", parts):
            return parts
        case Node("implies", (_, conclusion)):
            return (conclusion,)
    return ()


def factors(node: Node) -> list[Node]:
    """Parts that make the whole vanish, if it is defined, when they do."""
    match node:
        case Node("mul", parts):
            return [factor for part in parts for factor in factors(part)]
        case Node("pow", (base, Node("num") as exponent)) if exponent.value > 0:
            return factors(base)
        case Node("neg" | "div", (numerator, *_)):
            return factors(numerator)
        case Node("call", (argument,)) if called(node).same_zeros:
            return factors(argument)
    return [] if not node.free or node.shape or called(node).never_zero else [node]


def switches(node: Node) -> Iterator[Node]:
    """Quantities at whose zeros an expression may have a corner or a jump."""
    if node.op in ("lt", "le") or called(node).corner:
        match node.args:
            case (argument,):
                yield argument
            case (left, right):
                yield minus(left, right)
    if node.op in ("density", "cumulative") and not node.args[1].shape:  # a support ends at 0, at 1 or at a parameter
        law, x = node.args
        ends = {"uniform": law.args, "laplace": law.args[:1], "beta": (ZERO, ONE)}.get(str(law.data), (ZERO,))
        yield from (minus(x, end) for end in ends)
    if node.op not in BINDERS:
        for arg in node.args:
            yield from switches(arg)
