"""A random expression multiplied out, so that each term shows which variables meet in it.

A term's matrices are kept as strands. Each end of a strand is a row or column of the result, a fixed index, nothing
(a dimension of 1), or a socket into which a random column is plugged. Taking an expectation joins sockets up.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, product

from ...tree import ONE, ZERO, E, Node, call, make, num
from ..kernel.build import add, at, between, div, le, lt, mul, power, whole
from ..kernel.rules import NoProof
from ..matrices.normal_form.translate import matrix_of, ring_of
from ..matrices.trees import as_sum_of_blocks
from .space import IndexRange, Space, letter_of

MOST_TERMS = 2000  # the fourth power of a sum of six parts, which is past what notes write out
MOST_POWER = 12


@dataclass(frozen=True)
class Socket:
    """One place at which a random column occurs."""

    variable: Node
    serial: int  # tells apart the places where one variable occurs


End = Socket | Node | str | None
ROW, COLUMN, JOINT = "row", "column", "joint"


@dataclass(frozen=True)
class Strand:
    """A matrix that is not random, with what it is multiplied by on either side."""

    left: End
    matrix: Node | None  # None is an identity
    right: End

    def reverse(self) -> Strand:
        """The same strand, read from its other end."""
        match self.matrix:
            case Node("transpose", (matrix,)):
                return Strand(self.right, matrix, self.left)
            case Node(shape=(_, _)) as matrix:
                return Strand(self.right, make("transpose", matrix), self.left)
        return Strand(self.right, self.matrix, self.left)


@dataclass(frozen=True)
class Product:
    """The sum over `ranges` of the product of everything else. `factors` are random scalars that do not split."""

    constants: tuple[Node, ...] = ()
    factors: tuple[Node, ...] = ()
    strands: tuple[Strand, ...] = ()
    ranges: tuple[IndexRange, ...] = ()

    def __mul__(self, other: Product) -> Product:
        return Product(
            self.constants + other.constants,
            self.factors + other.factors,
            self.strands + other.strands,
            self.ranges + other.ranges,
        )

    @property
    def sockets(self) -> list[Socket]:
        return [end for strand in self.strands for end in (strand.left, strand.right) if isinstance(end, Socket)]

    def summed(self, value: Node) -> Node:
        """The sum of a value over this term's ranges."""
        for index, low, high in reversed(self.ranges):
            value = make("sum", index, value, low, high)
        return value

    def relabel(self, labels: dict[End, End]) -> Product:
        def relabelled(strand: Strand) -> Strand:
            return Strand(labels.get(strand.left, strand.left), strand.matrix, labels.get(strand.right, strand.right))

        return replace(self, strands=tuple(map(relabelled, self.strands)))

    def extended(self, matrix: Node, end: End) -> Product:
        """With the end labelled JOINT multiplied by a matrix, whose far end is given."""
        return replace(self, strands=(*self.strands, Strand(JOINT, matrix, end))).join()

    def join(self) -> Product:
        """With the two ends labelled JOINT multiplied together."""
        touching = [strand for strand in self.strands if JOINT in (strand.left, strand.right)]
        rest = tuple(strand for strand in self.strands if strand not in touching)
        if not touching:
            return self
        first = touching[0] if touching[0].right == JOINT else touching[0].reverse()
        if len(touching) == 1:
            if first.left != JOINT or first.matrix is None:
                raise NoProof("a product of matrices whose shapes are not understood")
            return replace(self, constants=(*self.constants, make("trace", first.matrix)), strands=rest)
        _, second = touching
        if second.left != JOINT:
            second = second.reverse()
        joined = Strand(first.left, multiplied(first.matrix, second.matrix), second.right)
        return replace(self, strands=(*rest, joined))


def multiplied(a: Node | None, b: Node | None) -> Node | None:
    """The product of two matrices or numbers, where None is an identity."""
    if a is None or b is None:
        return a or b
    return make("matmul", a, b) if a.shape and b.shape else mul(a, b)


def _constant(node: Node) -> Product:
    """A node without randomness as a term."""
    if not node.shape:
        return Product((node,))
    rows, columns = node.shape
    left = None if rows == ONE else ROW
    right = None if columns == ONE else COLUMN
    return Product(strands=(Strand(left, node, right),))


def expand(node: Node, space: Space) -> list[Product]:
    """Terms that add up to the node. All that is not random in it is shown to be defined."""
    return _Expander().terms(node, space)


class _Expander:
    """One method for each operation, which multiplies out a random node with that operation."""

    def __init__(self) -> None:
        self.serials = count()

    def terms(self, node: Node, space: Space) -> list[Product]:
        if not space.is_random(node):
            space.require_defined(node)
            return [_constant(node)]
        rule = _RULES.get(node.op, _Expander.factor)
        terms = rule(self, node, space)
        if len(terms) > MOST_TERMS:
            raise NoProof("the expectation has too many terms")
        return terms

    def factor(self, node: Node, space: Space) -> list[Product]:
        """What does not split is kept whole."""
        if node.shape and node.op in ("diff", "hessian"):
            ring = ring_of(space.goal)
            return self.terms(ring.alphabet.node(matrix_of(ring, node)), space)
        if node.shape:
            raise NoProof("a random matrix that is not a polynomial in the variables")
        return [Product(factors=(node,))]

    def variable(self, node: Node, space: Space) -> list[Product]:
        if not node.shape or node.shape[0] == ONE:
            return self.factor(node, space)
        socket = Socket(node, next(self.serials))
        return [Product(strands=(Strand(ROW, None, socket),))]

    def add(self, node: Node, space: Space) -> list[Product]:
        terms = [term for arg in node.args for term in self.terms(arg, space)]
        fixed = [term for term in terms if not (term.factors or term.strands or term.ranges)]
        if len(fixed) < 2:
            return terms
        constant = add(*(mul(*term.constants) for term in fixed))
        return [_constant(constant), *(term for term in terms if term not in fixed)]

    def neg(self, node: Node, space: Space) -> list[Product]:
        (operand,) = node.args
        return _times([_constant(num(-1))], self.terms(operand, space))

    def mul(self, node: Node, space: Space) -> list[Product]:
        return reduce(_times, (self.terms(arg, space) for arg in node.args))

    def div(self, node: Node, space: Space) -> list[Product]:
        numerator, denominator = node.args
        if numerator == ONE:
            return self.factor(node, space)
        return self.terms(mul(numerator, div(1, denominator)), space)

    def pow(self, node: Node, space: Space) -> list[Product]:
        base, exponent = node.args
        if base == E:
            return self.call(call("exp", exponent), space)
        if exponent.op == "num" and exponent.value in range(1, MOST_POWER + 1):
            return self._whole_power(base, int(exponent.value), space)
        if space.is_random(base) or not space.goal.plainly(lt(0, base)):
            return self.factor(node, space)
        return self.call(call("exp", mul(call("ln", base), exponent)), space)

    def _whole_power(self, base: Node, times: int, space: Space) -> list[Product]:
        """An even power undoes an absolute value, a square root or a norm."""
        half, is_odd = divmod(times, 2)
        match base:
            case Node("call", (u,), "abs") if not is_odd:
                return self.terms(power(u, times), space)
            case Node("call", (u,), "sqrt") if not is_odd:
                space.goal.require(le(0, u))
                return self.terms(power(u, half), space)
            case Node("norm", (u,)) if not is_odd:
                gram = make("matmul", make("transpose", u), u)
                square = make("trace", gram) if gram.shape else gram
                return self.terms(power(square, half), space)
        return reduce(_times, (self.terms(base, space) for _ in range(times)))

    def call(self, node: Node, space: Space) -> list[Product]:
        """The exponential of a sum is a product, which may split by independence."""
        if node.data != "exp" or any(part.shape for part in space.occurrences(node)):
            return self.factor(node, space)
        (exponent,) = node.args
        result = Product()
        for term in self.terms(exponent, space):
            if term.strands:
                return self.factor(node, space)
            factor = call("exp", mul(*term.constants, *term.factors))
            for index, low, high in reversed(term.ranges):
                factor = make("prod", index, factor, low, high)
            result *= Product(factors=(factor,)) if term.factors else _constant(factor)
        return [result]

    def sum(self, node: Node, space: Space) -> list[Product]:
        letter, _, low, high = node.args
        if not space.is_fixed_range(low, high):
            return self.factor(node, space)
        space.goal.require(whole(low), whole(high))
        span = IndexRange(space.fresh(letter), low, high)
        (body,) = at(node, span.letter)
        return _times([Product(ranges=(span,))], self.terms(body, space.within(span)))

    def entry(self, node: Node, space: Space) -> list[Product]:
        matrix, *indices = node.args
        if any(map(space.is_random, indices)):
            return self.factor(node, space)
        for index, size in zip(indices, matrix.shape):
            space.goal.require(whole(index), between(ONE, index, size))
        if space.is_draw(node):
            return self.factor(node, space)
        if matrix.op == "tabulate":
            row_index, *column_index = indices
            (row,) = at(matrix, row_index)
            return self.terms(make("entry", row, *column_index) if row.shape else row, space)
        return _relabelled(self.terms(matrix, space), dict(zip((ROW, COLUMN), indices)))

    def matmul(self, node: Node, space: Space) -> list[Product]:
        left, right = (self.terms(arg, space) for arg in node.args)
        pairs = _times(_relabelled(left, {COLUMN: JOINT}), _relabelled(right, {ROW: JOINT}))
        return [term.join() for term in pairs]

    def transpose(self, node: Node, space: Space) -> list[Product]:
        (matrix,) = node.args
        return _relabelled(self.terms(matrix, space), {ROW: COLUMN, COLUMN: ROW})

    def trace(self, node: Node, space: Space) -> list[Product]:
        (matrix,) = node.args
        closed = _relabelled(self.terms(matrix, space), {ROW: JOINT, COLUMN: JOINT})
        return [term.join() for term in closed]

    def matrix(self, node: Node, space: Space) -> list[Product]:
        """Each entry times the matrix that has a 1 in its place."""
        terms = []
        for place, entry in enumerate(node.args):
            digits = tuple(ONE if other == place else ZERO for other in range(len(node.args)))
            unit = Node("matrix", digits, shape=node.shape)
            terms += _times([_constant(unit)], self.terms(entry, space))
        return terms

    def blocks(self, node: Node, space: Space) -> list[Product]:
        return self.terms(as_sum_of_blocks(node), space)

    def tabulate(self, node: Node, space: Space) -> list[Product]:
        """A column of values is the sum of each value times its unit vector."""
        index, body, low, high = node.args
        if body.shape:
            return self.factor(node, space)
        other = space.fresh(index)
        unit = make("tabulate", other, make("delta", other, index), low, high)
        return self.terms(make("sum", index, mul(body, unit), low, high), space)


def _relabelled(terms: list[Product], labels: dict[End, End]) -> list[Product]:
    return [term.relabel(labels) for term in terms]


def _times(left: list[Product], right: list[Product]) -> list[Product]:
    if len(left) * len(right) > MOST_TERMS:
        raise NoProof("the expectation has too many terms")
    return [a * b for a, b in product(left, right)]


_RULES: dict[str, Callable[[_Expander, Node, Space], list[Product]]] = {
    "var": _Expander.variable,
    "add": _Expander.add,
    "neg": _Expander.neg,
    "mul": _Expander.mul,
    "div": _Expander.div,
    "pow": _Expander.pow,
    "call": _Expander.call,
    "sum": _Expander.sum,
    "entry": _Expander.entry,
    "matmul": _Expander.matmul,
    "beside": _Expander.blocks,
    "above": _Expander.blocks,
    "transpose": _Expander.transpose,
    "trace": _Expander.trace,
    "matrix": _Expander.matrix,
    "tabulate": _Expander.tabulate,
}


def degree_in_normals(term: Product, space: Space) -> int | None:
    """How many normal variables the term multiplies, if it is random in no other way."""
    if not all(map(space.is_draw, term.factors)):
        return None
    variables = [*map(letter_of, term.factors), *(socket.variable for socket in term.sockets)]
    return len(variables) if all(space.laws[x.symbol].law.data == "normal" for x in variables) else None
