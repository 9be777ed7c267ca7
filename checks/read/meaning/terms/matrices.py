"""The meaning of block matrices, Kronecker products and eigenvalues."""

from collections.abc import Sequence

from ....tree import ONE, SETS, ZERO, Node, block_matrix, make
from ...syntax.nodes import Syntax, Unreadable, fault
from ..reader import Reader, Rule
from ..shapes import Shapes

_EXTREMES = (r"\max", r"\min")


def fitted_blocks(shapes: Shapes, rows: Sequence[Sequence[Node]]) -> Node:
    """The matrix of these blocks. A number is a 1×1 block, but a `0` takes the shape that it needs."""
    heights = [shapes.open_size() for _ in rows]
    widths = [shapes.open_size() for _ in rows[0]]
    for row, height in zip(rows, heights):
        for block, width in zip(row, widths):
            if block.op in SETS:
                raise shapes.mismatch("use as a block", block)
            if block != ZERO and not all(map(shapes.same_size, (height, width), block.shape or (ONE, ONE))):
                message = f"The blocks do not fit: {shapes.describe(block)} differs from its row or its column."
                raise Unreadable("shape", message, hint="Look for a missing transpose or identity matrix.")

    def sized(block: Node, height: Node, width: Node) -> Node:
        block = shapes.as_found(Node("zeros", shape=(height, width)) if block == ZERO else block)
        return ZERO if block == Node("zeros", shape=(ONE, ONE)) else block

    lines = [[sized(block, height, width) for block, width in zip(row, widths)] for row, height in zip(rows, heights)]
    return block_matrix(lines)


def block_diagonal(shapes: Shapes, blocks: Sequence[Node]) -> Node:
    squares = [shapes.square(block, "put on a diagonal") if block.shape else block for block in blocks]
    places = range(len(squares))
    return fitted_blocks(shapes, [[squares[i] if i == j else ZERO for j in places] for i in places])


def kronecker_product(reader: Reader, syntax: Syntax) -> Node:
    r"""A number is refused, for `\det A \otimes B` may be meant as the determinant of the product."""
    factors = [reader.term(side) for side in syntax.args]
    if any(not factor.shape or factor.op in SETS for factor in factors):
        raise reader.shapes.mismatch("take the Kronecker product of", *factors)
    return make("kronecker", *factors)


def refuse_mixed_products(syntax: Syntax) -> None:
    r"""`A \otimes BC` has BC as a factor, but `A \otimes B \cdot C` may not."""
    left, _ = syntax.args
    if left.kind == "times" and left.text == r"\otimes" != syntax.text:
        raise fault("ambiguous", syntax, "Readers would disagree on which product comes first.", "Add brackets.")


def names_an_eigenvalue(reader: Reader, head: Syntax, tail: Syntax) -> bool:
    r"""Whether this is `\lambda_i` before a square matrix, and the page has no such number of its own."""
    if head.kind != "sub" or head.base.key != r"\lambda" or reader.name(head):
        return False
    own = reader.name(head.base)
    if (own and (own.indices or own.parameters or own.value.shape)) or len(tail.unbracketed.items) > 1:
        return False
    shape = reader.term(tail).shape
    return bool(shape) and shape.count(ONE) != 1


def _eigenvalue(reader: Reader, syntax: Syntax) -> Node:
    head, tail = syntax.args
    matrix = reader.shapes.square(reader.term(tail), "take an eigenvalue of")
    size, _ = matrix.shape
    ends = dict(zip(_EXTREMES, (ONE, size)))
    return make("eigenvalue", matrix, ends.get(head.text) or reader.whole(head.script))


RULES: dict[str, Rule] = {"eigenvalue": _eigenvalue}
