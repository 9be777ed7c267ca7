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
    low, high = (None if is_infinite(limit) else goal.poly(limit).constant for limit in binder.args[2:])
    if not isinstance(low, int) or not isinstance(high, int) or high - low >= most:
        raise NoProof("the range is not a short one of numbers")
    return [num(k) for k in range(low, high + 1)]


def _holds_data(node: Node) -> bool:
    return node.op == "matrix" or any(map(_holds_data, node.args))


def _is_explicit(node: Node) -> bool:
    """Whether it is better computed than reasoned about."""
    return _holds_data(node) or not any(part.op == "var" and part.shape for part in node.walk())


def _most(binder: Node) -> int:
    return LONGEST_RANGE if _holds_data(binder) else SHORT_RANGE


def _written_out(goal: Goal, node: Node, most: int) -> Node:
    terms = [at(node, k)[0] for k in indices(goal, node, most)]
    if node.shape and not terms:
        return Node("zeros", shape=node.shape)
    return (add if node.op == "sum" else mul)(*terms)


def short_written_out(goal: Goal, node: Node) -> Node:
    return _written_out(goal, node, _most(node))


def long_written_out(goal: Goal, node: Node) -> Node:
    return _written_out(goal, node, LONGEST_RANGE)


def long_but_closed(goal: Goal, node: Node) -> Iterator[Node]:
    if not node.free:
        yield eq(node, _written_out(goal, node, LONGEST_RANGE))


def each_in_turn(goal: Goal, p: Node) -> bool:
    return _holds_data(p) and all(goal.plainly(at(p, k)[0]) for k in indices(goal, p, LONGEST_RANGE))


def each_in_turn_thoroughly(goal: Goal, p: Node) -> bool:
    return all(goal.holds(at(p, k)[0]) for k in indices(goal, p, _most(p)))


def each_spelled_out(goal: Goal, p: Node) -> list[Node]:
    if all(limit.op == "num" for limit in p.args[2:]) and p.free:
        return [at(p, k)[0] for k in indices(goal, p, FEW_ENTRIES)]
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
    places = [[(num(i + 1), num(j + 1))[: 1 + (columns > 1)] for j in range(columns)] for i in range(rows)]
    return [[goal.poly(make("entry", node, *place)) for place in row] for row in places]


def _filled(entry: Callable[[int, int], int]) -> Callable[[Goal, Node], Grid]:
    def fill(goal: Goal, node: Node) -> Grid:
        rows, columns = _size(goal, node)
        return [[Poly.number(entry(i, j)) for j in range(columns)] for i in range(rows)]

    return fill


def _listed(goal: Goal, node: Node) -> Grid:
    columns = _size(goal, node)[1]
    return [list(map(goal.poly, node.args[start : start + columns])) for start in range(0, len(node.args), columns)]


def _multiple(goal: Goal, node: Node) -> Grid:
    [matrix] = (factor for factor in node.args if factor.shape)
    return dense.scaled(grid(goal, matrix), goal.poly(mul(*(factor for factor in node.args if not factor.shape))))


def _inverse(goal: Goal, a: Grid) -> Grid:
    if (numbers := dense.rational(a)) is not None and numbers.det() != 0:
        return dense.of_rational(numbers.inv())
    determinant, adjugate = dense.leverrier(a)[-1]
    goal.require(ne(determinant.node, ZERO))
    return [list(map(cancel, row)) for row in dense.scaled(adjugate, reciprocal(determinant))]


def _gram_steps(goal: Goal, a: Grid) -> list[tuple[Poly, Grid]]:
    """Leverrier's steps for A^T A, as many as the rank: its e_k is not zero just up to there."""
    steps = dense.leverrier(dense.product(dense.transposed(a), a))
    while steps and (is_zero(steps[-1][0]) or goal.plainly(eq(steps[-1][0].node, ZERO))):
        steps.pop()
    if steps:
        goal.require(ne(steps[-1][0].node, ZERO))
    return steps


def _pseudo_inverse(goal: Goal, a: Grid) -> Grid:
    """Decell's formula: M_r A^T / e_r, where r is the rank."""
    if len(a) < len(a[0]):
        return dense.transposed(_pseudo_inverse(goal, dense.transposed(a)))
    for minors, m in _gram_steps(goal, a)[-1:]:
        return dense.scaled(dense.product(m, dense.transposed(a)), reciprocal(minors))
    return dense.scaled(dense.transposed(a), Poly({}))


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
    "div": lambda goal, node: dense.scaled(grid(goal, node.args[0]), one_over(goal, node.args[1])),
    "matmul": lambda goal, node: dense.product(*(grid(goal, factor) for factor in node.args)),
    "transpose": lambda goal, node: dense.transposed(grid(goal, node.args[0])),
    "diag": lambda goal, node: dense.diagonal(_flat(grid(goal, node.args[0]))),
    "inverse": lambda goal, node: _inverse(goal, grid(goal, node.args[0])),
    "pinv": lambda goal, node: _pseudo_inverse(goal, grid(goal, node.args[0])),
    "tabulate": lambda goal, node: [_flat(grid(goal, at(node, k)[0])) for k in indices(goal, node, LONGEST_RANGE)],
}


def _entry(goal: Goal, a: Grid, places: tuple[Node, ...]) -> Poly:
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
    a = grid(goal, node.args[0])
    match node.op:
        case "entry":
            return _entry(goal, a, node.args[1:])
        case "matmul":
            return dense.product(a, grid(goal, node.args[1]))[0][0]
        case "trace":
            return dense.trace(a)
        case "det":
            return dense.determinant(a)
        case "rank":
            return Poly.number(_rank(goal, a))
    return goal.poly(call("sqrt", Poly.sum(entry * entry for entry in _flat(a)).node))


def _is_composite(node: Node) -> bool:
    return not node.shape and (node.op != "entry" or node.args[0].op != "var")


def explicit_scalar(goal: Goal, node: Node) -> Poly | None:
    operands = [arg for arg in node.args if arg.shape]
    return _scalar(goal, node) if _is_composite(node) and any(map(_is_explicit, operands)) else None


def any_scalar(goal: Goal, node: Node) -> Poly | None:
    return _scalar(goal, node) if _is_composite(node) else None


def _is_small(node: Node) -> bool:
    shapes = [part.shape for part in node.walk() if part.shape]
    return all(r.op == c.op == "num" and r.value * c.value <= FEW_ENTRIES for r, c in shapes)


def in_entries(goal: Goal, node: Node) -> Iterator[Node]:
    if _is_composite(node) and _is_small(node):
        yield eq(node, _scalar(goal, node).node)


def entry_by_entry(goal: Goal, p: Node) -> Node | None:
    if not any(arg.shape for arg in p.args) or not (_is_explicit(p) or _is_small(p)):
        return None
    a = grid(goal, p.args[0])
    b = grid(goal, p.args[1]) if p.args[1:] else dense.transposed(a)
    pairs = [(x.node, y.node) for x, y in zip(_flat(a), _flat(b), strict=True) if x != y]
    if p.op == "ne":
        return either(*(ne(x, y) for x, y in pairs))
    if p.op == "pd":  # Sylvester's criterion
        signs = [lt(ZERO, dense.determinant([row[:k] for row in a[:k]]).node) for k in range(1, len(a) + 1)]
    else:  # real eigenvalues are not negative just when their symmetric polynomials are not
        signs = [le(ZERO, minors.node) for minors, _ in dense.leverrier(a)] if p.op == "psd" else []
    return both(*(eq(x, y) for x, y in pairs), *signs)


def by_entries_plainly(goal: Goal, p: Node) -> bool:
    entries = entry_by_entry(goal, p)
    goal.note("arithmetic", "Compute the matrices entry by entry.")
    return entries is not None and goal.plainly(entries)


def by_entries(goal: Goal, p: Node) -> bool:
    entries = entry_by_entry(goal, p)
    goal.note("arithmetic", "Compute the matrices entry by entry.")
    return entries is not None and goal.holds(entries)
