"""Derivatives on the tree, each with conditions under which it exists.

The conditions are open: where they hold, the body is defined and differentiable on a whole neighbourhood, and the
formula is right on all of it. That is what lets a derivative be differentiated again. The one exception, a junction of
`cases` at which the pieces agree to first order, is allowed only in the outermost derivative.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ....core.sorts import Sort
from ....tree import ONE, TRUE, ZERO, E, Node, Symbol, call, fresh, make, num, substitute, var
from ...kernel.build import between, eq, finite, is_infinite, le, lt, ne
from ...kernel.rules import NoProof
from .constructors import add, both, div, implies, is_zero, matmul, mul, neg, power, sub, zero
from .elementary import derivative_at
from .partials import arguments, partial, rank_of

Lowered = tuple[Node, list[Node]]
# Given a node that has no rule (an expectation, an improper integral) the variable and the ranges of the indices
# around it: an equal node that has, and open conditions under which it is equal.
Closer = Callable[[Node, Node, tuple[Node, ...]], Lowered]


def _refuse(node: Node, x: Node, scope: tuple[Node, ...]) -> Lowered:
    raise NoProof("no derivative of", node)


def differential(body: Node, x: Node, dx: Node = ONE, close: Closer = _refuse, *, outermost: bool = True) -> Lowered:
    """The derivative of `body` as `x` moves along `dx`, and propositions about `x` under which it exists."""
    tangent = _Tangent(x, dx, close, junctions=outermost)
    return tangent(body), list(dict.fromkeys(tangent.conditions))


def continuity(body: Node, x: Node) -> list[Node]:
    """Propositions about `x` under which `body` is defined around it and continuous at it."""
    tangent = _Tangent(x, x, _refuse, kinks=True)
    tangent(body)
    return tangent.conditions


def expand_derivative(node: Node, close: Closer = _refuse, *, outermost: bool = True) -> Lowered:
    """A `diff` or `hessian` node, or an entry of one, written without it."""
    whole, indices = (node.args[0], node.args[1:]) if node.op == "entry" else (node, ())
    old, body, point = whole.args
    if old.shape and not indices:
        return _by_components(whole, close, outermost)
    x = fresh(old, _symbols(node))
    x = var(replace(x.symbol, sort=Sort.REAL), x.shape)
    body = substitute(body, {old.symbol: x})
    conditions = [finite(point)] if point.op not in ("var", "num") else []
    if whole.op == "hessian":
        body = make("entry", make("diff", x, body, x), indices[0])
        indices = indices[1:]
    elif indices and not x.shape:
        body, indices = make("entry", body, *indices), ()
    for k, size in zip(indices, x.shape):
        conditions += [make("whole", k), le(ONE, k), le(k, size)]
    tangent = _Tangent(x, _unit(x.shape, indices, _symbols(node)), close, conditions, junctions=outermost)
    at = {x.symbol: point}
    return substitute(tangent(body), at), [substitute(c, at) for c in dict.fromkeys(conditions)]


def _by_components(node: Node, close: Closer, outermost: bool) -> Lowered:
    indices = _indices(rank_of(node), _symbols(node))
    entry, conditions = expand_derivative(make("entry", node, *indices), close, outermost=outermost)
    condition = both(*conditions)
    for k, size in reversed(list(zip(indices, node.shape))):
        condition = make("each", k, condition, ONE, size)
    return _tabulate(indices, entry, node.shape), [condition]


def _symbols(*nodes: Node) -> frozenset[Symbol]:
    return frozenset(part.data for node in nodes for part in node.walk() if isinstance(part.data, Symbol))


def _indices(count: int, taken: frozenset[Symbol]) -> list[Node]:
    return [fresh(var(Symbol(name, sort=Sort.WHOLE)), taken) for name in "rs"[:count]]


def _tabulate(indices: list[Node], body: Node, shape: tuple[Node, ...]) -> Node:
    for k, size in reversed(list(zip(indices, shape))):
        body = make("tabulate", k, body, ONE, size)
    return body


def _unit(shape: tuple[Node, ...], at: tuple[Node, ...], taken: frozenset[Symbol]) -> Node:
    indices = _indices(len(at), taken)
    return _tabulate(indices, mul(*(make("delta", i, k) for i, k in zip(indices, at))), shape)


def _entry(matrix: Node, *indices: Node) -> Node:
    if is_zero(matrix):
        return ZERO
    if matrix.op == "tabulate" and len(indices) == rank_of(matrix):
        row = substitute(matrix.args[1], {matrix.args[0].symbol: indices[0]})
        return _entry(row, *indices[1:]) if indices[1:] else row
    return make("entry", matrix, *indices)


@dataclass
class _Tangent:
    """Called on a node, gives its derivative and collects the conditions."""

    x: Node
    dx: Node
    close: Closer
    conditions: list[Node] = field(default_factory=list)
    scope: tuple[Node, ...] = ()
    junctions: bool = True
    kinks: bool = False  # only continuity is asked for, and the derivative will not be used

    def __call__(self, node: Node) -> Node:
        if not self.moves(node):
            if node.op not in ("num", "const", "var") or is_infinite(node):
                self.need(finite(node))
            return zero(node.shape)
        return _RULES.get(node.op, _closed)(self, node)

    def moves(self, *nodes: Node) -> bool:
        return any(self.x.symbol in node.free for node in nodes)

    def need(self, *conditions: Node) -> None:
        self.conditions += [condition for condition in conditions if condition != TRUE]

    def aside(self, node: Node) -> tuple[Node, Node]:
        """The derivative and its condition, which is not collected."""
        inner = replace(self, conditions=[])
        return inner(node), both(*inner.conditions)

    def opened(self, binder: Node) -> tuple[Node, Node]:
        """A binder's variable and body, renamed so as to capture nothing."""
        k, body = binder.args[:2]
        taken = _symbols(self.dx, self.x, *self.scope)
        if k.symbol not in taken:
            return k, body
        new = fresh(k, taken | _symbols(binder))
        return new, substitute(body, {k.symbol: new})


def _closed(d: _Tangent, node: Node) -> Node:
    value, conditions = d.close(node, d.x, d.scope)
    d.need(*conditions)
    return d(value)


def _linear(d: _Tangent, node: Node) -> Node:
    parts = tuple(map(d, node.args))
    return zero(node.shape) if all(map(is_zero, parts)) else Node(node.op, parts, node.data, node.shape)


def _mul(d: _Tangent, node: Node) -> Node:
    return add(*(mul(*node.args[:j], d(factor), *node.args[j + 1 :]) for j, factor in enumerate(node.args)))


def _div(d: _Tangent, node: Node) -> Node:
    a, b = node.args
    d.need(ne(b, ZERO))
    return sub(div(d(a), b), div(mul(d(b), a), power(b, 2)))


def _pow(d: _Tangent, node: Node) -> Node:
    a, b = node.args
    if d.moves(b):
        d.need(lt(ZERO, a))
        return mul(node, add(mul(d(b), ONE if a == E else call("ln", a)), div(mul(b, d(a)), a)))
    d(b)
    whole = b.op == "num" and b.value.denominator == 1
    if a.op == "norm" and whole and b.value % 2 == 0:
        return d(power(_inner(a.args[0], a.args[0]), num(b.value / 2)))
    if a.op == "call" and a.data == "abs":
        u = a.args[0]
        if whole and b.value % 2 == 0:
            return d(make("pow", u, b))
        d.need(make("or", lt(ONE, b), ne(u, ZERO)))
        return mul(b, power(a, sub(b, ONE)), call("sign", u), d(u))
    if whole:
        d.need(ne(a, ZERO) if b.value < 0 else TRUE)
    else:
        d.need(make("or", lt(ZERO, a), both(make("whole", b), make("or", le(ONE, b), ne(a, ZERO)))))
    return mul(b, power(a, sub(b, ONE)), d(a))


def _call(d: _Tangent, node: Node) -> Node:
    u, *rest = node.args
    if d.kinks and node.data in ("abs", "max", "min"):
        return add(*map(d, node.args))
    if node.data in ("max", "min"):
        first = le(rest[0], u) if node.data == "max" else le(u, rest[0])
        return d(make("cases", u, first, rest[0], TRUE))
    if node.data == "root" and not d.moves(*rest):
        d.need(ne(u, ZERO), eq(node, node))
        return div(mul(node, d(u)), mul(rest[0], u))
    outer, condition = derivative_at(str(node.data), u)
    d.need(condition)
    return mul(outer, d(u))


def _apply(d: _Tangent, node: Node) -> Node:
    terms = []
    for slot, argument in enumerate(arguments(node)):
        change = d(argument)
        indices = _indices(rank_of(argument), _symbols(node, change))
        term = mul(partial(node, slot, tuple(indices)), _entry(change, *indices) if indices else change)
        for k, size in zip(indices, argument.shape):
            term = term if is_zero(term) else make("sum", k, term, ONE, size)
        terms.append(term)
    return add(*terms)


def _indexed(d: _Tangent, node: Node) -> Node:
    """A finite sum, product or table."""
    low, high = node.args[2:]
    if d.moves(low, high) or is_infinite(low) or is_infinite(high):
        return _closed(d, node)
    k, body = d.opened(node)
    change, condition = replace(d, scope=(*d.scope, between(low, k, high))).aside(body)
    if node.op == "prod":
        change, condition = div(change, body), both(condition, ne(body, ZERO))
    d.need(*(make("whole", end) for end in (low, high) if end != ONE and end not in node.shape))
    d.need(TRUE if condition == TRUE else make("each", k, condition, low, high))
    if node.op == "prod":
        return mul(node, make("sum", k, change, low, high))
    return Node(node.op, (k, change, low, high), shape=node.shape)


def _integral(d: _Tangent, node: Node) -> Node:
    """Leibniz's rule. By compactness, conditions that hold on a closed interval hold on a neighbourhood of it."""
    t, body = d.opened(node)
    low, high = node.args[2:]
    along = _Tangent(t, ONE, d.close, scope=d.scope, junctions=False, kinks=not d.moves(body))
    along(body)
    regular = both(*along.conditions)
    terms = []
    if d.moves(body):
        if is_infinite(low) or is_infinite(high):
            return _closed(d, node)
        change, condition = replace(d, junctions=False).aside(body)
        inside = make("or", both(le(low, t), le(t, high)), both(le(high, t), le(t, low)))
        d.need(make("forall", t, both(regular, condition), inside))
        terms.append(make("integral", t, change, low, high))
    else:
        d.need(finite(node))
    for end, sign in ((high, ONE), (low, num(-1))):
        speed = d(end) if not is_infinite(end) else ZERO
        if d.moves(end):
            d.need(substitute(regular, {t.symbol: end}))
            terms.append(mul(sign, substitute(body, {t.symbol: end}), speed))
    return add(zero(node.shape), *terms)


def _nested(d: _Tangent, node: Node) -> Node:
    value, conditions = expand_derivative(node, d.close, outermost=False)
    y, body, point = (node.args[0] if node.op == "entry" else node).args
    d.need(*conditions)
    replace(d, junctions=False)(
        substitute(body, {y.symbol: point})
    )  # what the inner derivative drops must stay defined
    return d(value)


def _component(d: _Tangent, node: Node) -> Node:
    matrix, *indices = node.args
    if d.moves(*indices):
        raise NoProof("no derivative by an index")
    if matrix.op in ("diff", "hessian"):
        return _nested(d, node)
    d.need(*(both(make("whole", k), between(ONE, k, size)) for k, size in zip(indices, matrix.shape)))
    return _entry(d(matrix), *indices)


def _closure(d: _Tangent, p: Node, truth: bool) -> Node:
    """A proposition that holds at every limit of points at which `p` has this truth value."""
    if not d.moves(p):
        return p if truth else make("not", p)
    if p.op == "not":
        return _closure(d, p.args[0], not truth)
    if p.op in ("and", "or"):
        return make("and" if (p.op == "and") == truth else "or", *(_closure(d, q, truth) for q in p.args))
    if p.op not in ("lt", "le", "eq", "ne"):
        raise NoProof("no boundary of", p)
    a, b = p.args
    replace(d, kinks=True)(make("add", a, b))
    if p.op in ("eq", "ne"):
        return eq(a, b) if (p.op == "eq") == truth else TRUE
    return le(a, b) if truth else le(b, a)


def _cases(d: _Tangent, node: Node) -> Node:
    """Near the point the function is made of the pieces that reach it. Each of them must be the one in force there, or
    agree with that one in value and slope."""
    values, tests = node.args[::2], node.args[1::2]
    pieces = [d.aside(value) for value in values]
    result = make("cases", *(part for (slope, _), test in zip(pieces, tests) for part in (slope, test)))
    if tests[-1] != TRUE:
        d.need(make("forall", d.x, make("or", *tests), TRUE))
    touching = []
    for j, (value, (slope, condition)) in enumerate(zip(values, pieces)):
        reaches = both(_closure(d, tests[j], True), *(_closure(d, test, False) for test in tests[:j]))
        in_force = both(tests[j], *(make("not", test) for test in tests[:j]))
        agrees = both(eq(value, node), TRUE if d.kinks else eq(slope, result))
        d.need(implies(reaches, condition))
        touching.append(implies(reaches, agrees if d.junctions or d.kinks else in_force))
    d.need(*touching)
    return result


def _inner(a: Node, b: Node) -> Node:
    product = matmul(make("transpose", a), b)
    return make("trace", product) if product.shape else product


def _norm(d: _Tangent, node: Node) -> Node:
    d.need(ne(node, ZERO))
    return div(_inner(node.args[0], d(node.args[0])), node)


def _inverse(d: _Tangent, node: Node) -> Node:
    d.need(eq(node, node))  # the invertible matrices are an open set
    return neg(matmul(matmul(node, d(node.args[0])), node))


def _det(d: _Tangent, node: Node) -> Node:
    d.need(ne(node, ZERO))
    return mul(node, make("trace", matmul(make("inverse", node.args[0]), d(node.args[0]))))


_RULES: dict[str, Callable[[_Tangent, Node], Node]] = {
    **dict.fromkeys(("neg", "transpose", "trace", "diag", "matrix"), _linear),
    **dict.fromkeys(("sum", "prod", "tabulate"), _indexed),
    **dict.fromkeys(("diff", "hessian"), _nested),
    "var": lambda d, node: d.dx if node.symbol == d.x.symbol else _closed(d, node),
    "add": lambda d, node: add(*map(d, node.args)),
    "mul": _mul,
    "div": _div,
    "pow": _pow,
    "call": _call,
    "apply": _apply,
    "cases": _cases,
    "integral": _integral,
    "entry": _component,
    "matmul": lambda d, node: add(matmul(d(node.args[0]), node.args[1]), matmul(node.args[0], d(node.args[1]))),
    "inverse": _inverse,
    "det": _det,
    "norm": _norm,
}
