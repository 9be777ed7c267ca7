"""Building trees of matrices, in which a 1x1 matrix is a scalar, and telling which trees have to do with matrices."""

from collections.abc import Iterator
from functools import lru_cache, reduce

from ...tree import BINDERS, ONE, ZERO, Node, make
from ..kernel.build import AVERAGES, sub
from ..kernel.goal import Goal
from ..kernel.signs import is_comparison

# Inside these, a letter does not mean what the hypotheses say of it, or a term need not be defined.
SEALED = frozenset({*BINDERS, *AVERAGES, "cases", "implies"})


def zeros(rows: Node, columns: Node = ONE) -> Node:
    return ZERO if rows == columns == ONE else Node("zeros", shape=(rows, columns))


def identity_matrix(size: Node) -> Node:
    return ONE if size == ONE else Node("identity", shape=(size, size))


def transpose(node: Node) -> Node:
    match node.op, node.args:
        case "transpose", (original,):
            return original
    return make("transpose", node) if node.shape else node


def product(*factors: Node) -> Node:
    """The product of matrices that fit, among which a row times a column becomes a scalar."""
    return reduce(_times, factors)


def _times(left: Node, right: Node) -> Node:
    return make("matmul" if left.shape and right.shape else "mul", left, right)


def block_sizes(node: Node) -> tuple[Node, ...]:
    """The heights of blocks that stand above one another, or the widths of those side by side."""
    axis = ("above", "beside").index(node.op)
    return tuple(block.shape[axis] if block.shape else ONE for block in node.args)


def injection(sizes: tuple[Node, ...], place: int) -> Node:
    """The columns of the identity that belong to one part of a partition."""
    width = sizes[place]
    blocks = (identity_matrix(width) if k == place else zeros(size, width) for k, size in enumerate(sizes))
    return make("above", *blocks)


def as_sum_of_blocks(node: Node) -> Node:
    """Each block, moved to its place by an injection."""
    places = [injection(block_sizes(node), k) for k in range(len(node.args))]
    if node.op == "above":
        return make("add", *map(product, places, node.args))
    return make("add", *map(product, node.args, map(transpose, places)))


@lru_cache(maxsize=4096)
def mentions(node: Node, op: str) -> bool:
    return node.op == op or any(mentions(arg, op) for arg in node.args)


def inner(a: Node, b: Node) -> Node:
    """The sum of the products of matching entries."""
    gram = product(transpose(a), b)
    return make("trace", gram) if gram.shape else gram


def squared_length(node: Node) -> Node:
    return inner(node, node)


def squared_distance(a: Node, b: Node) -> Node:
    if b.op == "zeros":
        return squared_length(a)
    if a.op == "zeros":
        return squared_length(b)
    return squared_length(sub(a, b))


def is_about_matrices(relation: Node) -> bool:
    """Whether the sides of an equation, or the term that is called definite, are matrices and not scalars."""
    side, *_ = relation.args
    return bool(side.shape)


def has_matrices(node: Node) -> bool:
    """Whether a matrix occurs other than as a family of which an entry is taken."""
    match node.op, node.args:
        case "entry", (Node(op="var"), *_):
            return False
    return bool(node.shape) or any(map(has_matrices, node.args))


def bears_on(hypothesis: Node, claim: Node) -> bool:
    """Whether they share a variable other than a size or an index."""
    return any(not symbol.is_whole for symbol in hypothesis.free & claim.free)


def concerns_matrices(goal: Goal, claim: Node) -> bool:
    """Whether it is a comparison in which matrices occur, or variables of which a hypothesis on matrices speaks."""
    if not is_comparison(claim):
        return False
    related = (hypothesis for hypothesis in goal.hypotheses if bears_on(hypothesis, claim))
    return has_matrices(claim) or any(map(has_matrices, related))


def unsealed_parts(node: Node) -> Iterator[Node]:
    """The parts of a tree that are defined wherever it is, and to which the hypotheses apply."""
    yield node
    if node.op not in SEALED:
        for arg in node.args:
            yield from unsealed_parts(arg)
