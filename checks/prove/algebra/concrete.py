"""Sizes that are numbers: sums and products are written out, and matrices computed entry by entry."""

from collections.abc import Callable, Iterator
from itertools import product

from ...tree import ONE, ZERO, Node, call, make, num
from ..kernel.build import add, at, between, both, either, eq, is_infinite, le, lt, mul, ne, whole
from ..kernel.factors import cancel, is_zero, reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from . import dense
from .arithmetic import one_over
from .dense import Grid

# A longer range over no data is first offered to the methods for symbolic ranges.
SHORT_RANGE = 64
LONGEST_RANGE = 100_000
MOST_ENTRIES = 1_000_000
# Hypotheses about matrices of letters are spelled out up to this many entries.
FEW_ENTRIES = 16


def indices(goal: Goal, binder: Node, most: int) -> list[Node]:
    """The values of a binder's index, if its limits are numbers."""
    _, _, *limits = binder.args
    low, high = (None if is_infinite(limit) else goal.poly(limit).constant for limit in limits)
    if not isinstance(low, int) or not isinstance(high, int) or high - low >= most:
        raise NoProof("the range is not a short one of numbers")
    return [num(k) for k in range(low, high + 1)]


def _body_at(binder: Node, index: Node) -> Node:
    [body] = at(binder, index)
    return body


def _holds_data(node: Node) -> bool:
    """Whether a matrix is written out in it."""
    return node.op == "matrix" or any(map(_holds_data, node.args))


def _is_explicit(node: Node) -> bool:
    """Whether it is better computed than reasoned about."""
    return _holds_data(node) or not any(part.op == "var" and part.shape for part in node.walk())


def _longest_range(binder: Node) -> int:
    return LONGEST_RANGE if _holds_data(binder) else SHORT_RANGE


def _written_out(goal: Goal, node: Node, most: int) -> Node:
    """A sum or product as its terms, if they are few enough."""
    terms = [_body_at(node, k) for k in indices(goal, node, most)]
    if node.shape and not terms:
        return Node("zeros", shape=node.shape)
    return (add if node.op == "sum" else mul)(*terms)


def short_written_out(goal: Goal, node: Node) -> Node:
    return _written_out(goal, node, _longest_range(node))


def long_written_out(goal: Goal, node: Node) -> Node:
    return _written_out(goal, node, LONGEST_RANGE)


def long_but_closed(goal: Goal, node: Node) -> Iterator[Node]:
    """For the solver: the value of a sum or product without letters."""
    if not node.free:
        yield eq(node, _written_out(goal, node, LONGEST_RANGE))


def each_in_turn(goal: Goal, p: Node) -> bool:
    """Prove a claim about data at each index."""
    return _holds_data(p) and all(goal.plainly(_body_at(p, k)) for k in indices(goal, p, LONGEST_RANGE))


def each_in_turn_thoroughly(goal: Goal, p: Node) -> bool:
    return all(goal.holds(_body_at(p, k)) for k in indices(goal, p, _longest_range(p)))


def each_spelled_out(goal: Goal, p: Node) -> list[Node]:
    """A hypothesis about a few indices, at each of them."""
    _, _, low, high = p.args
    if low.op == high.op == "num" and p.free:
        return [_body_at(p, k) for k in indices(goal, p, FEW_ENTRIES)]
    return []


def _size(goal: Goal, node: Node) -> tuple[int, int]:
    rows, columns = (goal.poly(size).constant for size in node.shape)
    if not isinstance(rows, int) or not isinstance(columns, int) or min(rows, columns) < 1:
        raise NoProof("the size is not a number")
    if rows * columns > MOST_ENTRIES:
        raise NoProof("the matrix is too large")
    return rows, columns


def grid(goal: Goal, node: Node) -> Grid:
    """The entries of a term, which is thereby shown to be defined. A scalar is one by one."""
    if not node.shape:
        return [[goal.poly(node)]]
    return goal.remember(("grid", node), lambda: _grid(goal, node))


def _grid(goal: Goal, node: Node) -> Grid:
    rows, columns = _size(goal, node)
    goal.spend(rows * columns // 16)
    if node.op in _GRIDS:
        return _GRIDS[node.op](goal, node)
    lowered = None if node.op == "var" else goal.attempt(goal.lower, node)
    if isinstance(lowered, Node) and lowered != node:
        return grid(goal, lowered)
    return _by_entries(goal, node)


def _by_entries(goal: Goal, node: Node) -> Grid:
    rows, columns = _size(goal, node)

    def entry(i: int, j: int) -> Poly:
        place = (i, j) if columns > 1 else (i,)
        return goal.poly(make("entry", node, *map(num, place)))

    return [[entry(i, j) for j in range(1, columns + 1)] for i in range(1, rows + 1)]


def _filled(entry: Callable[[int, int], int]) -> Callable[[Goal, Node], Grid]:
    """The rule for a matrix whose entries depend only on their places."""

    def fill(goal: Goal, node: Node) -> Grid:
        rows, columns = _size(goal, node)
        return [[Poly.number(entry(i, j)) for j in range(columns)] for i in range(rows)]

    return fill


def _listed(goal: Goal, node: Node) -> Grid:
    _, columns = _size(goal, node)
    return [list(map(goal.poly, node.args[start : start + columns])) for start in range(0, len(node.args), columns)]


def _multiple(goal: Goal, node: Node) -> Grid:
    [matrix] = (factor for factor in node.args if factor.shape)
    scalars = [factor for factor in node.args if not factor.shape]
    return dense.scaled(grid(goal, matrix), goal.poly(mul(*scalars)))


def _quotient(goal: Goal, node: Node) -> Grid:
    matrix, divisor = node.args
    return dense.scaled(grid(goal, matrix), one_over(goal, divisor))


def _tabulated(goal: Goal, node: Node) -> Grid:
    return [_flat(grid(goal, _body_at(node, k))) for k in indices(goal, node, LONGEST_RANGE)]


def _inverse(goal: Goal, a: Grid) -> Grid:
    """The adjugate over the determinant, which must not be zero."""
    if (numbers := dense.rational(a)) is not None and numbers.det() != 0:
        return dense.of_rational(numbers.inv())
    determinant, adjugate = dense.leverrier(a)[-1]
    goal.require(ne(determinant.node, ZERO))
    return [list(map(cancel, row)) for row in dense.scaled(adjugate, reciprocal(determinant))]


def _product(goal: Goal, node: Node) -> Grid:
    """Factors whose shared size is a letter have no entries to list, though their product has."""
    left, right = node.args
    _, shared = left.shape
    if goal.poly(shared).constant is None:
        return _by_entries(goal, node)
    return dense.product(grid(goal, left), grid(goal, right))


def _power(goal: Goal, node: Node) -> Grid:
    """With letters in the exponent, the entries are atoms unless the base is diagonal."""
    matrix, exponent = node.args
    goal.require(whole(exponent))
    a, count = grid(goal, matrix), goal.poly(exponent)
    if not goal.plainly(le(ZERO, exponent)):
        inverted = _inverse(goal, a)
        if goal.plainly(le(exponent, ZERO)):
            a, count = inverted, -count
    diagonal = [row[k] for k, row in enumerate(a)]
    if a == dense.diagonal(diagonal):
        return dense.diagonal([goal.poly(make("pow", entry.node, count.node)) for entry in diagonal])
    if isinstance(count.constant, int):
        goal.spend(count.constant * (1 if dense.rational(a) is not None else 1000))
        return dense.power(a, count.constant)
    power = make("matpow", as_tree(a), count.node)
    places = [num(k + 1) for k in range(len(a))]
    return [[goal.atom(make("entry", power, i, j)) for j in places] for i in places]


def as_tree(a: Grid) -> Node:
    return Node("matrix", tuple(entry.node for entry in _flat(a)), shape=(num(len(a)), num(len(a[0]))))


def _gram_steps(goal: Goal, a: Grid) -> list[tuple[Poly, Grid]]:
    """Leverrier's steps for A^T A, as many as the rank: its e_k is not zero just up to there."""
    steps = dense.leverrier(dense.product(dense.transposed(a), a))
    while steps:
        minors, _ = steps[-1]
        if not (is_zero(minors) or goal.plainly(eq(minors.node, ZERO))):
            goal.require(ne(minors.node, ZERO))
            break
        steps.pop()
    return steps


def _pseudo_inverse(goal: Goal, a: Grid) -> Grid:
    """Decell's formula: M_r A^T / e_r, where r is the rank."""
    if len(a) < len(a[0]):
        return dense.transposed(_pseudo_inverse(goal, dense.transposed(a)))
    steps = _gram_steps(goal, a)
    if not steps:
        return dense.scaled(dense.transposed(a), Poly({}))
    minors, m = steps[-1]
    return dense.scaled(dense.product(m, dense.transposed(a)), reciprocal(minors))


def _flat(a: Grid) -> list[Poly]:
    return [entry for row in a for entry in row]


_GRIDS: dict[str, Callable[[Goal, Node], Grid]] = {
    "matrix": _listed,
    "identity": _filled(lambda i, j: int(i == j)),
    "ones": _filled(lambda i, j: 1),
    "zeros": _filled(lambda i, j: 0),
    "add": lambda goal, node: dense.summed([grid(goal, term) for term in node.args]),
    "neg": lambda goal, node: dense.scaled(grid(goal, node.args[0]), Poly.number(-1)),
    "mul": _multiple,
    "div": _quotient,
    "matmul": _product,
    "transpose": lambda goal, node: dense.transposed(grid(goal, node.args[0])),
    "diag": lambda goal, node: dense.diagonal(_flat(grid(goal, node.args[0]))),
    "inverse": lambda goal, node: _inverse(goal, grid(goal, node.args[0])),
    "pinv": lambda goal, node: _pseudo_inverse(goal, grid(goal, node.args[0])),
    "tabulate": _tabulated,
    "beside": lambda goal, node: dense.beside([grid(goal, block) for block in node.args]),
    "above": lambda goal, node: [row for block in node.args for row in grid(goal, block)],
    "kronecker": lambda goal, node: dense.kronecker(*(grid(goal, factor) for factor in node.args)),
    "vec": lambda goal, node: [[entry] for entry in _flat(dense.transposed(grid(goal, node.args[0])))],
    "matpow": _power,
}


def _entry(goal: Goal, a: Grid, places: tuple[Node, ...]) -> Poly:
    """The entry at a place. An index that is not a number picks its entry by Kronecker deltas."""
    choices = []
    for place, size in zip((*places, ONE), (len(a), len(a[0]))):
        index = goal.poly(place).constant
        if isinstance(index, int) and 1 <= index <= size:
            choices.append([(index, ONE)])
        else:
            goal.require(whole(place), between(ONE, place, num(size)))
            choices.append([(k, make("delta", place, num(k))) for k in range(1, size + 1)])
    return Poly.sum(a[i - 1][j - 1] * goal.poly(u) * goal.poly(v) for (i, u), (j, v) in product(*choices))


def _rank(goal: Goal, a: Grid) -> int:
    if (numbers := dense.rational(a)) is not None:
        return int(numbers.rank())
    return len(_gram_steps(goal, a if len(a) >= len(a[0]) else dense.transposed(a)))


def _scalar(goal: Goal, node: Node) -> Poly:
    """An entry, scalar product, trace, determinant, rank or norm, computed from the entries."""
    matrix, *others = node.args
    a = grid(goal, matrix)
    match node.op:
        case "entry":
            return _entry(goal, a, tuple(others))
        case "matmul":
            [[value]] = dense.product(a, grid(goal, *others))
            return value
        case "trace":
            return dense.trace(a)
        case "det":
            return dense.determinant(a)
        case "rank":
            return Poly.number(_rank(goal, a))
    return goal.poly(call("sqrt", Poly.sum(entry * entry for entry in _flat(a)).node))


def _is_composite(node: Node) -> bool:
    """Whether it is a scalar other than an entry of a named matrix."""
    return not node.shape and (node.op != "entry" or node.args[0].op != "var")


def explicit_scalar(goal: Goal, node: Node) -> Poly | None:
    operands = [arg for arg in node.args if arg.shape]
    return _scalar(goal, node) if _is_composite(node) and any(map(_is_explicit, operands)) else None


def any_scalar(goal: Goal, node: Node) -> Poly | None:
    return _scalar(goal, node) if _is_composite(node) else None


def _is_small(node: Node) -> bool:
    shapes = [part.shape for part in node.walk() if part.shape]
    return all(rows.op == columns.op == "num" and rows.value * columns.value <= FEW_ENTRIES for rows, columns in shapes)


def in_entries(goal: Goal, node: Node) -> Iterator[Node]:
    """For the solver: a scalar made of small matrices, in terms of their entries."""
    if _is_composite(node) and _is_small(node):
        yield eq(node, _scalar(goal, node).node)


def entry_by_entry(goal: Goal, p: Node) -> Node | None:
    """A relation between explicit or small matrices, as relations between scalars."""
    if not any(arg.shape for arg in p.args) or not (_is_explicit(p) or _is_small(p)):
        return None
    left, *right = p.args
    a = grid(goal, left)
    b = grid(goal, *right) if right else dense.transposed(a)  # a definite matrix must be symmetric
    pairs = [(x.node, y.node) for x, y in zip(_flat(a), _flat(b), strict=True) if x != y]
    if p.op == "ne":
        return either(*(ne(x, y) for x, y in pairs))
    return both(*(eq(x, y) for x, y in pairs), *_signs_of_minors(p.op, a))


def _signs_of_minors(relation: str, a: Grid) -> list[Node]:
    """What makes a symmetric matrix positive definite or semidefinite."""
    if relation == "pd":  # Sylvester's criterion
        corners = ([row[:k] for row in a[:k]] for k in range(1, len(a) + 1))
        return [lt(ZERO, dense.determinant(corner).node) for corner in corners]
    if relation == "psd":  # real eigenvalues are not negative just when their symmetric polynomials are not
        return [le(ZERO, minors.node) for minors, _ in dense.leverrier(a)]
    return []


def by_entries_plainly(goal: Goal, p: Node) -> bool:
    entries = entry_by_entry(goal, p)
    goal.note("arithmetic", "Compute the matrices entry by entry.")
    return entries is not None and goal.plainly(entries)


def by_entries(goal: Goal, p: Node) -> bool:
    entries = entry_by_entry(goal, p)
    goal.note("arithmetic", "Compute the matrices entry by entry.")
    return entries is not None and goal.holds(entries)
