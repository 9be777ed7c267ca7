"""Claims and hypotheses about block matrices, block by block."""

from __future__ import annotations

from collections.abc import Iterator

from ...tree import ONE, Node, make, num
from ..kernel.build import eq, le, lt, mul
from ..kernel.goal import Goal
from .normal_form.blocks import blocks_of, has_blocks
from .normal_form.ring import DEFINITE
from .normal_form.translate import difference, ring_of
from .trees import is_about_matrices, mentions, zeros

# A first factor with more rows or columns than this is not written out in blocks.
MOST_BLOCKS = 4


def block_by_block(goal: Goal, equation: Node) -> bool:
    if not is_about_matrices(equation) or not _is_in_blocks(equation):
        return False
    ring = ring_of(goal)
    gap = difference(ring, *equation.map(_spread).args)
    if not gap.is_zero and not has_blocks(ring, gap):
        return False
    goal.note("matrices", "The two sides of {} agree block by block.", equation)
    blocks = (block for block in blocks_of(ring, gap) if not block.is_zero)
    return all(goal.holds(eq(ring.alphabet.node(block), zeros(*block.shape))) for block in blocks)


def signs_of_corners(goal: Goal, hypothesis: Node) -> Iterator[Node]:
    """Those diagonal blocks and Schur complements of a semidefinite matrix that are numbers have its sign."""
    if _is_in_blocks(hypothesis) and (hypothesis.op in ("pd", "psd") or not is_about_matrices(hypothesis)):
        ring = ring_of(goal.assuming(hypothesis))
        for known, given in ring.given_definite:
            if known.is_scalar:
                yield (lt if given == DEFINITE else le)(0, ring.trace(known).node)


def _is_in_blocks(node: Node) -> bool:
    return mentions(node, "above") or mentions(node, "beside")


def _spread(node: Node) -> Node:
    """With vec and ⊗ taken into the blocks, or the few entries, of their first argument."""
    node = node.map(_spread)
    match node.op, node.args:
        case "vec", (Node("beside", blocks),):
            return make("above", *(_spread(make("vec", block)) if block.shape else block for block in blocks))
        case "kronecker", (Node("above" | "beside" as op, blocks), other):
            return make(op, *(_spread(make("kronecker", block, other)) for block in blocks))
        case "kronecker", (Node(shape=()) as number, other):
            return mul(number, other)
        case "kronecker", (first, other) if all(size.op == "num" and size.value <= MOST_BLOCKS for size in first.shape):
            return _with_multiples(first, other)
    return node


def _with_multiples(first: Node, other: Node) -> Node:
    """The matrix whose block (i, j) is the other times entry (i, j) of the first."""
    rows, columns = ([num(k + 1) for k in range(int(size.value))] for size in first.shape)

    def block(i: Node, j: Node) -> Node:
        return mul(make("entry", first, i) if columns == [ONE] else make("entry", first, i, j), other)

    return make("above", *(make("beside", *(block(i, j) for j in columns)) for i in rows))
