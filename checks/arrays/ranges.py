"""Sums, products and all else that runs through a range of whole numbers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..tree import INFINITY, ONE, TRUE, TWO, ZERO, Node, call, make, num
from .errors import Undefined, Unsupported, quoted
from .frames import Frame, Rule, Value, dot
from .rewriting import product, with_constants_outside

_MOST_POINTS = 2**22  # in one frame, which bounds the memory of a double sum or a very long one


def run_of(frame: Frame, low: Node, high: Node) -> range:
    """The range between two limits that do not vary."""
    return range(frame.size(low), frame.size(high) + 1)


def _sum(frame: Frame, node: Node) -> Value:
    index, body, low, high = node.args
    if np.all(frame.value(low) <= frame.value(high)):
        if (simpler := with_constants_outside(node)) != node:
            return frame.value(simpler)
        pair = _as_two_factors(body)
        if pair and not frame.parent and len(run := run_of(frame, low, high)) <= _MOST_POINTS:
            return dot(*map(frame.running(index.symbol, run).spread, pair))
    return _fold(np.add, 0.0, frame, *node.args)


def _as_two_factors(body: Node) -> tuple[Node, Node] | None:
    """Two scalars whose product is the body, so that its sum is their dot product."""
    match body.op, body.args:
        case "pow", (base, exponent) if exponent == TWO:
            return base, base
        case "mul", (*others, last) if not body.shape:
            return product(others), last
    return None


def _fold(combine: np.ufunc, empty: float, frame: Frame, index: Node, body: Node, low: Node, high: Node) -> Value:
    """The body's values over the range, combined. `empty` is the result for an empty range."""
    if not frame.parent:
        result = np.full(frame.shape(body), empty)[()]
        run = run_of(frame, low, high)
        for start in range(0, len(run), _MOST_POINTS):
            piece = run[start : start + _MOST_POINTS]
            inner = frame.running(index.symbol, piece, shared=piece == run)
            result = combine(result, combine.reduce(inner.spread(body)))
        return result
    lows = frame.spread(low)
    counts = np.maximum(frame.spread(high) - lows + 1, 0).astype(np.intp)
    results = np.full((frame.count, *frame.shape(body)), empty)
    if counts.any() and frame.indices.isdisjoint(low.free | body.free - {index.symbol}):
        # Only the upper limit varies, so one running total serves all points.
        longest = frame.root.running(index.symbol, range(int(lows[0]), int(lows[0]) + counts.max()))
        results[counts > 0] = combine.accumulate(longest.spread(body))[counts[counts > 0] - 1]
        return results
    for points in _batches(counts):
        inner = frame.only(points).nested(index.symbol, lows[points], counts[points])
        results[points] = combine.reduceat(inner.spread(body), np.cumsum(counts[points]) - counts[points])
    return results


def _product(frame: Frame, node: Node) -> Value:
    with np.errstate(under="raise"):  # unlike a term of a sum, a product that is rounded to 0 is simply wrong
        return _fold(np.multiply, 1.0, frame, *node.args)


def _batches(counts: Value) -> list[Value]:
    """The points whose ranges are not empty, in groups that are small enough to be evaluated at once."""
    points = np.flatnonzero(counts)
    groups = np.cumsum(counts[points]) // _MOST_POINTS
    return np.split(points, np.flatnonzero(np.diff(groups)) + 1) if len(points) else []


def _tabulate(frame: Frame, node: Node) -> Value:
    index, body, _, _ = node.args
    rows, columns = frame.shape(node)
    if not frame.parent:
        return frame.running(index.symbol, range(1, rows + 1)).spread(body).reshape(rows, columns)
    inner = frame.nested(index.symbol, np.ones(frame.count), np.full(frame.count, rows))
    return inner.spread(body).reshape(frame.count, rows, columns)


def as_range(node: Node) -> tuple[Node, Node, Node, Node, Node]:
    """An optimum or a quantifier over whole numbers, as its index, body, limits and any further condition."""
    index, body, limits = node.args
    lows, highs, others = [], [], []
    for part in _conjuncts(limits):
        below, above = part.args if part.op in ("le", "lt") else (index, index)
        if above == index and index.symbol not in below.free:
            lows.append(call("ceil", below) if part.op == "le" else make("add", call("floor", below), ONE))
        elif below == index and index.symbol not in above.free:
            highs.append(call("floor", above) if part.op == "le" else make("add", call("ceil", above), num(-1)))
        else:
            others.append(part)
    if not (index.symbol.is_whole and lows and highs):
        raise Unsupported(f"{quoted(node)} is not evaluated on arrays: it does not run over a finite range of indices.")
    return index, body, lows[0], highs[0], limits if others or len(lows) + len(highs) > 2 else TRUE


def _conjuncts(condition: Node) -> Iterator[Node]:
    if condition.op == "and":
        for part in condition.args:
            yield from _conjuncts(part)
    else:
        yield condition


def _optimum(combine: np.ufunc, worst: Node, frame: Frame, node: Node) -> Value:
    index, body, low, high, condition = as_range(node)
    candidate = make("cases", body, condition, worst, TRUE)
    best = _fold(combine, frame.value(worst), frame, index, candidate, low, high)
    if np.isinf(best).any():
        raise Undefined(node, "its range is empty")
    return best


def _forall(frame: Frame, node: Node) -> Value:
    index, body, low, high, condition = as_range(node)
    return frame.value(make("each", index, make("implies", condition, body), low, high))


def _how_many(frame: Frame, node: Node) -> Value:
    """How many values of a quantifier's index make its body true."""
    index, body, low, high, condition = as_range(node)
    return frame.value(make("sum", index, make("cases", ONE, make("and", condition, body), ZERO, TRUE), low, high))


RULES: dict[str, Rule] = {
    "sum": _sum,
    "prod": _product,
    "each": lambda frame, node: _fold(np.logical_and, True, frame, *node.args),
    "tabulate": _tabulate,
    "max": partial(_optimum, np.maximum, make("neg", INFINITY)),
    "min": partial(_optimum, np.minimum, INFINITY),
    "forall": _forall,
    "exists": lambda frame, node: _how_many(frame, node) > 0,
    "unique": lambda frame, node: _how_many(frame, node) == 1,
}
