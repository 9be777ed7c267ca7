"""A random expression multiplied out, so that each term shows which variables meet in it.

A term's matrices are kept as strands. Each end of a strand is a row or column of the result, a fixed index, nothing
(a dimension of 1), or a socket into which a random column is plugged. Taking an expectation joins sockets up.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, product

from ...tree import ONE, ZERO, E, Node, call, make, num, substitute
from ..kernel.build import add, between, div, is_infinite, le, lt, mul, power, whole
from ..kernel.rules import NoProof
from ..matrices.normal_form.translate import matrix_of, ring_of
from .randomness import Range, World, letter

MAX_TERMS = 2000  # the fourth power of a sum of six parts, which is past what notes write out


@dataclass(frozen=True)
class Socket:
    variable: Node
    serial: int  # tells apart the places where one variable occurs


End = Socket | Node | str | None
ROW, COLUMN, JOINT = "row", "column", "joint"


@dataclass(frozen=True)
class Strand:
    left: End
    matrix: Node | None  # None is an identity
    right: End

    def reverse(self) -> Strand:
        matrix = self.matrix
        if matrix is not None and matrix.shape:
            matrix = matrix.args[0] if matrix.op == "transpose" else make("transpose", matrix)
        return Strand(self.right, matrix, self.left)


@dataclass(frozen=True)
class Term:
    """The sum over `ranges` of the product of everything else. `factors` are random scalars that do not split."""

    constants: tuple[Node, ...] = ()
    factors: tuple[Node, ...] = ()
    strands: tuple[Strand, ...] = ()
    ranges: tuple[Range, ...] = ()

    def __mul__(self, other: Term) -> Term:
        return Term(
            self.constants + other.constants,
            self.factors + other.factors,
            self.strands + other.strands,
            self.ranges + other.ranges,
        )

    @property
    def sockets(self) -> list[Socket]:
        return [end for strand in self.strands for end in (strand.left, strand.right) if isinstance(end, Socket)]

    def relabel(self, labels: dict[End, End]) -> Term:
        strands = (Strand(labels.get(s.left, s.left), s.matrix, labels.get(s.right, s.right)) for s in self.strands)
        return replace(self, strands=tuple(strands))

    def join(self) -> Term:
        """With the two ends labelled JOINT multiplied together."""
        touching = [s for s in self.strands if JOINT in (s.left, s.right)]
        rest = tuple(s for s in self.strands if s not in touching)
        if not touching:
            return self
        first = touching[0] if touching[0].right == JOINT else touching[0].reverse()
        if len(touching) == 1:
            if first.left != JOINT or first.matrix is None:
                raise NoProof("a product of matrices whose shapes are not understood")
            return replace(self, constants=(*self.constants, make("trace", first.matrix)), strands=rest)
        second = touching[1] if touching[1].left == JOINT else touching[1].reverse()
        return replace(self, strands=(*rest, Strand(first.left, chain(first.matrix, second.matrix), second.right)))


def chain(a: Node | None, b: Node | None) -> Node | None:
    if a is None or b is None:
        return a or b
    return make("matmul", a, b) if a.shape and b.shape else mul(a, b)


def plain(node: Node) -> Term:
    """A node without randomness as a term."""
    if not node.shape:
        return Term((node,))
    rows, columns = node.shape
    return Term(strands=(Strand(None if rows == ONE else ROW, node, None if columns == ONE else COLUMN),))


def expand(node: Node, world: World) -> list[Term]:
    """Terms that add up to the node. All that is not random in it is shown to be defined."""
    return _Expander().terms(node, world)


class _Expander:
    def __init__(self) -> None:
        self.serials = count()

    def terms(self, node: Node, world: World) -> list[Term]:
        if not world.is_random(node):
            world.require_defined(node)
            return [plain(node)]
        terms = _RULES.get(node.op, _Expander.factor)(self, node, world)
        if len(terms) > MAX_TERMS:
            raise NoProof("the expectation has too many terms")
        return terms

    def factor(self, node: Node, world: World) -> list[Term]:
        if node.shape and node.op in ("diff", "hessian"):
            ring = ring_of(world.goal)
            return self.terms(ring.alphabet.node(matrix_of(ring, node)), world)
        if node.shape:
            raise NoProof("a random matrix that is not a polynomial in the variables")
        return [Term(factors=(node,))]

    def variable(self, node: Node, world: World) -> list[Term]:
        if not node.shape or node.shape[0] == ONE:
            return self.factor(node, world)
        return [Term(strands=(Strand(ROW, None, Socket(node, next(self.serials))),))]

    def add(self, node: Node, world: World) -> list[Term]:
        terms = [term for arg in node.args for term in self.terms(arg, world)]
        fixed = [term for term in terms if not (term.factors or term.strands or term.ranges)]
        if len(fixed) < 2:
            return terms
        return [Term((add(*(mul(*term.constants) for term in fixed)),)), *(t for t in terms if t not in fixed)]

    def neg(self, node: Node, world: World) -> list[Term]:
        return _times([Term((num(-1),))], self.terms(node.args[0], world))

    def mul(self, node: Node, world: World) -> list[Term]:
        return reduce(_times, (self.terms(arg, world) for arg in node.args))

    def div(self, node: Node, world: World) -> list[Term]:
        above, below = node.args
        return self.factor(node, world) if above == ONE else self.terms(mul(above, div(1, below)), world)

    def pow(self, node: Node, world: World) -> list[Term]:
        base, exponent = node.args
        if base == E:
            return self.call(call("exp", exponent), world)
        if exponent.op != "num" or exponent.value.denominator != 1 or not 0 < exponent.value <= 12:
            if world.is_random(base) or not world.goal.plainly(lt(0, base)):
                return self.factor(node, world)
            return self.call(call("exp", mul(call("ln", base), exponent)), world)
        times = int(exponent.value)
        if times % 2 == 0 and base.op == "call" and base.data in ("abs", "sqrt"):
            world.goal.require(*[le(0, base.args[0])] * (base.data == "sqrt"))
            return self.terms(power(base.args[0], times // 2 if base.data == "sqrt" else times), world)
        if times % 2 == 0 and base.op == "norm":
            a = base.args[0]
            square = make("matmul", make("transpose", a), a)
            return self.terms(power(make("trace", square) if square.shape else square, times // 2), world)
        return reduce(_times, (self.terms(base, world) for _ in range(times)))

    def call(self, node: Node, world: World) -> list[Term]:
        """The exponential of a sum is a product, which may split by independence."""
        if node.data != "exp" or any(part.shape for part in world.occurrences(node)):
            return self.factor(node, world)
        result = Term()
        for term in self.terms(node.args[0], world):
            if term.strands:
                return self.factor(node, world)
            factor = call("exp", mul(*term.constants, *term.factors))
            for index, low, high in reversed(term.ranges):
                factor = make("prod", index, factor, low, high)
            result *= Term(factors=(factor,)) if term.factors else Term((factor,))
        return [result]

    def sum(self, node: Node, world: World) -> list[Term]:
        old, body, low, high = node.args
        if any(world.is_random(limit) or is_infinite(limit) for limit in (low, high)):
            return self.factor(node, world)
        world.goal.require(whole(low), whole(high))
        span = (world.fresh(old), low, high)
        terms = self.terms(substitute(body, {old.symbol: span[0]}), world.within(span))
        return _times([Term(ranges=(span,))], terms)

    def entry(self, node: Node, world: World) -> list[Term]:
        matrix, *indices = node.args
        if any(map(world.is_random, indices)):
            return self.factor(node, world)
        for index, size in zip(indices, matrix.shape):
            world.goal.require(whole(index), between(ONE, index, size))
        if world.is_site(node):
            return self.factor(node, world)
        if matrix.op == "tabulate":
            row = substitute(matrix.args[1], {matrix.args[0].symbol: indices[0]})
            return self.terms(make("entry", row, indices[1]) if row.shape else row, world)
        return [term.relabel(dict(zip((ROW, COLUMN), indices))) for term in self.terms(matrix, world)]

    def matmul(self, node: Node, world: World) -> list[Term]:
        left, right = (self.terms(arg, world) for arg in node.args)
        pairs = _times([t.relabel({COLUMN: JOINT}) for t in left], [t.relabel({ROW: JOINT}) for t in right])
        return [term.join() for term in pairs]

    def transpose(self, node: Node, world: World) -> list[Term]:
        return [term.relabel({ROW: COLUMN, COLUMN: ROW}) for term in self.terms(node.args[0], world)]

    def trace(self, node: Node, world: World) -> list[Term]:
        return [term.relabel({ROW: JOINT, COLUMN: JOINT}).join() for term in self.terms(node.args[0], world)]

    def matrix(self, node: Node, world: World) -> list[Term]:
        """Each entry times the matrix that has a 1 in its place."""
        places = range(len(node.args))
        units = [Node("matrix", tuple(ONE if j == k else ZERO for j in places), None, node.shape) for k in places]
        return [t for unit, arg in zip(units, node.args) for t in _times([plain(unit)], self.terms(arg, world))]

    def tabulate(self, node: Node, world: World) -> list[Term]:
        """A column of values is the sum of each value times its unit vector."""
        index, body, low, high = node.args
        if body.shape:
            return self.factor(node, world)
        other = world.fresh(index)
        unit = make("tabulate", other, make("delta", other, index), low, high)
        return self.terms(make("sum", index, mul(body, unit), low, high), world)


def _times(left: list[Term], right: list[Term]) -> list[Term]:
    if len(left) * len(right) > MAX_TERMS:
        raise NoProof("the expectation has too many terms")
    return [a * b for a, b in product(left, right)]


_RULES: dict[str, Callable[[_Expander, Node, World], list[Term]]] = {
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
    "transpose": _Expander.transpose,
    "trace": _Expander.trace,
    "matrix": _Expander.matrix,
    "tabulate": _Expander.tabulate,
}


def degree_in_normals(term: Term, world: World) -> int | None:
    """How many normal variables the term multiplies, if it is random in no other way."""
    if not all(map(world.is_site, term.factors)):
        return None
    variables = [*map(letter, term.factors), *(socket.variable for socket in term.sockets)]
    return len(variables) if all(world.laws[x.symbol].law.data == "normal" for x in variables) else None
