"""The meaning of block matrices, Kronecker products and eigenvalues."""

from collections.abc import Sequence

from ....tree import ONE, SETS, ZERO, Node, as_size, block_matrix, make
from ...syntax.nodes import Syntax, Unreadable, fault
from ..reader import Reader, Rule
from ..shapes import Shapes
from ..sizes import is_whole

_LARGEST, _SMALLEST = ({name, rf"\{name}", rf"\mathrm{{{name}}}"} for name in ("max", "min"))
_ZERO_MATRICES = ("O", r"\mathbf{O}", r"\mathrm{O}")
_FILLED = {**dict.fromkeys(("0", r"\mathbf{0}", *_ZERO_MATRICES), "zeros"), r"\mathbf{1}": "ones"}


def filled_with_sizes(reader: Reader, syntax: Syntax) -> Node | None:
    r"""Zeros or ones with their sizes below them: `0_{m \times n}`, or `0_n` for so many rows."""
    base, sizes = syntax.args
    op = _FILLED.get(base.key or base.text) if base.kind in ("name", "word", "number") else None
    if op and sizes.kind == "times" and sizes.text == r"\times":
        return Node(op, shape=tuple(as_size(reader.whole(size)) for size in sizes.args))
    if op and base.kind == "number" and sizes.kind == "name":
        return Node(op, shape=(reader.whole(sizes), reader.shapes.open_size()))
    return None


def cells(reader: Reader, matrix: Syntax) -> list[list[Node]]:
    """The cells of a matrix, row by row. Beside other matrices, an undeclared `O` is a zero."""
    unknown = [cell for row in matrix.args for cell in row.args if cell.key in _ZERO_MATRICES and not reader.name(cell)]
    rows = [[ZERO if cell in unknown else reader.term(cell) for cell in row.args] for row in matrix.args]
    if unknown and not any(cell.shape for row in rows for cell in row):
        reader.term(unknown[0])  # it raises the usual fault
    return rows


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


def refuse_horizon_as_transpose(reader: Reader, power: Syntax, base: Node) -> None:
    """Where T counts steps and the claim has a power `A^t` or `A^{T-1}`, its `A^T` may be a power too."""

    def is_count(letter: Syntax) -> bool:
        name = reader.scope.names.get(letter.text)
        return name is None or is_whole(name.value)  # one without a name here is bound

    if power.text != "T" or "T" not in reader.scope.names or len(set(base.shape)) != 1 or not is_count(power.script):
        return
    others = (other for other in reader.claim.walk() if other.kind == "power" and other.base.key == power.base.key)
    letters = (part for other in others if other.text not in ("T", "-T") for part in other.script.walk())
    if power.base.key and any(part.kind == "name" and part.text.isalpha() and is_count(part) for part in letters):
        hint = r"Write `^\top` for the transpose, or use another letter for the power."
        raise fault("ambiguous", power, "This is a transpose, or the power `T`.", hint)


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
    if head.text in _LARGEST | _SMALLEST:
        return make("eigenvalue", matrix, ONE if head.text in _LARGEST else size)
    return make("eigenvalue", matrix, reader.whole(head.script))


RULES: dict[str, Rule] = {"eigenvalue": _eigenvalue}
