"""The rules of differentiation, on the tree, each with conditions under which the derivative exists.

The conditions are open: where they hold, the body is defined and differentiable on a whole neighbourhood, and the
formula is right on all of it. That is what lets a derivative be differentiated again. The one exception, a junction of
`cases` at which the pieces agree to first order, is allowed only in the outermost derivative.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ....core.sorts import Sort
from ....tree import ONE, TRUE, ZERO, E, Node, call, fresh, make, num, substitute, var
from ...kernel.build import between, either, eq, finite, is_infinite, le, lt, ne, whole
from ...kernel.rules import NoProof
from ..expressions import is_whole_number, kind
from .components import entry, index_count, new_indices, over_indices, symbols_in, unit
from .constructors import add, both, div, implies, is_zero, matmul, mul, neg, power, sub, zero
from .elementary import derivative_at
from .partials import arguments, partial

# A term, and the conditions under which it is the one asked for.
Conditional = tuple[Node, list[Node]]
# Takes a node that has no rule (an expectation, an improper integral), the variable, and the ranges of the indices
# around the node. Gives its closed form, and open conditions under which the two are equal.
Closer = Callable[[Node, Node, tuple[Node, ...]], Conditional]


def _refuse(node: Node, x: Node, scope: tuple[Node, ...]) -> Conditional:
    raise NoProof("no derivative of", node)


def differential(
    body: Node, x: Node, dx: Node = ONE, close: Closer = _refuse, *, outermost: bool = True
) -> Conditional:
    """The derivative of `body` as `x` moves along `dx`, and propositions about `x` under which it exists.

    >>> from stepcheck.checks.prove.kernel.terms import ln, reals
    >>> [x] = reals("x")
    >>> differential(ln(x).node, x.node)
    (div(1, x), [lt(0, x)])
    """
    d = _Differential(x, dx, close, allows_junctions=outermost)
    return d(body), list(dict.fromkeys(d.conditions))


def continuity(body: Node, x: Node) -> list[Node]:
    """Propositions about `x` under which `body` is defined around it and continuous at it."""
    d = _Differential(x, x, _refuse, continuity_only=True)
    d(body)
    return d.conditions


def expand_derivative(node: Node, close: Closer = _refuse, *, outermost: bool = True) -> Conditional:
    """A `diff` or `hessian` node, or an entry of one, written without it."""
    derivative, indices = split_entry(node)
    bound, body, point = derivative.args
    if bound.shape and not indices:
        return _by_components(derivative, close, outermost)
    taken = symbols_in(node)
    x = var(replace(fresh(bound, taken).symbol, sort=Sort.REAL), bound.shape)
    body = substitute(body, {bound.symbol: x})
    if derivative.op == "hessian":
        body = make("entry", make("diff", x, body, x), indices[0])
        indices = indices[1:]
    elif indices and not x.shape:
        body, indices = make("entry", body, *indices), ()
    conditions = [] if point.op in ("var", "num") else [finite(point)]
    for k, size in zip(indices, x.shape):
        conditions += [whole(k), le(ONE, k), le(k, size)]
    d = _Differential(x, unit(x.shape, indices, taken), close, conditions, allows_junctions=outermost)
    at_point = {x.symbol: point}
    value = substitute(d(body), at_point)
    return value, [substitute(condition, at_point) for condition in dict.fromkeys(d.conditions)]


def split_entry(node: Node) -> tuple[Node, tuple[Node, ...]]:
    """The matrix and the indices of an entry. Any other node comes back with no indices."""
    if node.op != "entry":
        return node, ()
    matrix, *indices = node.args
    return matrix, tuple(indices)


def _by_components(node: Node, close: Closer, outermost: bool) -> Conditional:
    """A derivative by a vector or a matrix, as the table of its entries."""
    indices = new_indices(index_count(node), symbols_in(node))
    component, conditions = expand_derivative(make("entry", node, *indices), close, outermost=outermost)
    table = over_indices("tabulate", indices, component, node.shape)
    return table, [over_indices("each", indices, both(*conditions), node.shape)]


@dataclass
class _Differential:
    """Called on a node, gives its derivative and collects the conditions."""

    x: Node
    dx: Node
    close: Closer
    conditions: list[Node] = field(default_factory=list)
    scope: tuple[Node, ...] = ()  # the ranges of the indices around the node
    allows_junctions: bool = True
    continuity_only: bool = False  # the derivative will not be used, so corners are allowed

    def __call__(self, node: Node) -> Node:
        if self.moves(node):
            return _RULES.get(node.op, _of_closed_form)(self, node)
        if node.op not in ("num", "const", "var") or is_infinite(node):
            self.need(finite(node))
        return zero(node.shape)

    def moves(self, *nodes: Node) -> bool:
        """Whether any of them depends on the variable."""
        return any(self.x.symbol in node.free for node in nodes)

    def need(self, *conditions: Node) -> None:
        self.conditions += [condition for condition in conditions if condition != TRUE]

    def separately(self, node: Node) -> tuple[Node, Node]:
        """The derivative and its condition, which is not collected."""
        inner = replace(self, conditions=[])
        return inner(node), both(*inner.conditions)

    def opened(self, binder: Node) -> tuple[Node, ...]:
        """A binder's variable, body and limits, renamed so as to capture nothing."""
        k, body, low, high = binder.args
        taken = symbols_in(self.dx, self.x, *self.scope)
        if k.symbol not in taken:
            return binder.args
        new = fresh(k, taken | symbols_in(binder))
        return new, substitute(body, {k.symbol: new}), low, high


def _of_closed_form(d: _Differential, node: Node) -> Node:
    value, conditions = d.close(node, d.x, d.scope)
    d.need(*conditions)
    return d(value)


def _of_variable(d: _Differential, node: Node) -> Node:
    return d.dx if node.symbol == d.x.symbol else _of_closed_form(d, node)


def _of_sum(d: _Differential, node: Node) -> Node:
    return add(*map(d, node.args))


def _of_linear(d: _Differential, node: Node) -> Node:
    changed = node.map(d)
    return zero(node.shape) if all(map(is_zero, changed.args)) else changed


def _product_rule(d: _Differential, node: Node) -> Node:
    factors = node.args
    return add(*(mul(*factors[:j], d(factor), *factors[j + 1 :]) for j, factor in enumerate(factors)))


def _quotient_rule(d: _Differential, node: Node) -> Node:
    a, b = node.args
    d.need(ne(b, ZERO))
    return sub(div(d(a), b), div(mul(d(b), a), power(b, 2)))


def _power_rule(d: _Differential, node: Node) -> Node:
    base, exponent = node.args
    if d.moves(exponent):
        d.need(lt(ZERO, base))
        logarithm = ONE if base == E else call("ln", base)
        from_exponent = mul(d(exponent), logarithm)
        from_base = div(mul(exponent, d(base)), base)
        return mul(node, add(from_exponent, from_base))
    d(exponent)  # for the conditions under which it is defined
    is_even = is_whole_number(exponent) and exponent.value % 2 == 0
    outer = mul(exponent, power(base, sub(exponent, ONE)))
    match kind(base), base.args:
        case "norm", (vector,) if is_even:
            return d(power(_inner_product(vector, vector), num(exponent.value / 2)))
        case "abs", (u,) if is_even:
            return d(make("pow", u, exponent))
        case "abs", (u,):
            d.need(either(lt(ONE, exponent), ne(u, ZERO)))
            return mul(outer, call("sign", u), d(u))
    if not is_whole_number(exponent):
        as_whole_power = both(whole(exponent), either(le(ONE, exponent), ne(base, ZERO)))
        d.need(either(lt(ZERO, base), as_whole_power))
    elif exponent.value < 0:
        d.need(ne(base, ZERO))
    return mul(outer, d(base))


def _chain_rule(d: _Differential, node: Node) -> Node:
    match node.data, node.args:
        case "abs" | "max" | "min", _ if d.continuity_only:
            return _of_sum(d, node)
        case "max", (a, b):
            return d(make("cases", a, le(b, a), b, TRUE))
        case "min", (a, b):
            return d(make("cases", a, le(a, b), b, TRUE))
        case "root", (u, n) if not d.moves(n):
            d.need(ne(u, ZERO), eq(node, node))
            return div(mul(node, d(u)), mul(n, u))
    u, *_ = node.args
    outer, condition = derivative_at(str(node.data), u)
    d.need(condition)
    return mul(outer, d(u))


def _of_arbitrary_function(d: _Differential, node: Node) -> Node:
    """The chain rule, through each component of each argument."""
    terms = []
    for slot, argument in enumerate(arguments(node)):
        change = d(argument)
        indices = new_indices(index_count(argument), symbols_in(node, change))
        term = mul(partial(node, slot, tuple(indices)), entry(change, *indices))
        if is_zero(term):
            continue
        for k, size in zip(indices, argument.shape):
            term = make("sum", k, term, ONE, size)
        terms.append(term)
    return add(*terms)


def _termwise(d: _Differential, node: Node) -> Node:
    """A finite sum or a table; or a finite product, by its logarithmic derivative."""
    k, body, low, high = d.opened(node)
    if d.moves(low, high) or is_infinite(low) or is_infinite(high):
        return _of_closed_form(d, node)
    inside = replace(d, scope=(*d.scope, between(low, k, high)))
    change, condition = inside.separately(body)
    if node.op == "prod":
        condition = both(condition, ne(body, ZERO))
    d.need(*(whole(end) for end in (low, high) if end != ONE and end not in node.shape))
    if condition != TRUE:
        d.need(make("each", k, condition, low, high))
    if node.op == "prod":
        return mul(node, make("sum", k, div(change, body), low, high))
    return Node(node.op, (k, change, low, high), shape=node.shape)


def _leibniz_rule(d: _Differential, node: Node) -> Node:
    """An integral. By compactness, conditions that hold on a closed interval hold on a neighbourhood of it."""
    t, body, low, high = d.opened(node)
    in_t = _Differential(t, ONE, d.close, scope=d.scope, allows_junctions=False, continuity_only=not d.moves(body))
    _, is_regular = in_t.separately(body)
    terms = []
    if not d.moves(body):
        d.need(finite(node))
    elif is_infinite(low) or is_infinite(high):
        return _of_closed_form(d, node)
    else:
        change, condition = replace(d, allows_junctions=False).separately(body)
        between_limits = either(both(le(low, t), le(t, high)), both(le(high, t), le(t, low)))
        d.need(make("forall", t, both(is_regular, condition), between_limits))
        terms.append(make("integral", t, change, low, high))
    for end, sign in ((high, ONE), (low, num(-1))):
        speed = ZERO if is_infinite(end) else d(end)
        if d.moves(end):
            at_end = {t.symbol: end}
            d.need(substitute(is_regular, at_end))
            terms.append(mul(sign, substitute(body, at_end), speed))
    return add(zero(node.shape), *terms)


def _of_derivative(d: _Differential, node: Node) -> Node:
    value, conditions = expand_derivative(node, d.close, outermost=False)
    d.need(*conditions)
    # What the inner derivative drops must stay defined.
    derivative, _ = split_entry(node)
    y, body, point = derivative.args
    without_junctions = replace(d, allows_junctions=False)
    without_junctions(substitute(body, {y.symbol: point}))
    return d(value)


def _of_entry(d: _Differential, node: Node) -> Node:
    matrix, indices = split_entry(node)
    if d.moves(*indices):
        raise NoProof("no derivative by an index")
    if matrix.op in ("diff", "hessian"):
        return _of_derivative(d, node)
    for k, size in zip(indices, matrix.shape):
        d.need(both(whole(k), between(ONE, k, size)))
    return entry(d(matrix), *indices)


def _closure(d: _Differential, p: Node, truth: bool) -> Node:
    """A proposition that holds at every limit of points at which `p` has this truth value."""
    if not d.moves(p):
        return p if truth else make("not", p)
    if p.op == "not":
        (negated,) = p.args
        return _closure(d, negated, not truth)
    if p.op in ("and", "or"):
        dual = "or" if p.op == "and" else "and"
        return make(p.op if truth else dual, *(_closure(d, part, truth) for part in p.args))
    if p.op not in ("lt", "le", "eq", "ne"):
        raise NoProof("no boundary of", p)
    a, b = p.args
    replace(d, continuity_only=True)(make("add", a, b))  # both sides must be continuous
    if p.op in ("lt", "le"):
        return le(a, b) if truth else le(b, a)
    sides_are_equal = truth if p.op == "eq" else not truth
    return eq(a, b) if sides_are_equal else TRUE


def _of_cases(d: _Differential, node: Node) -> Node:
    """Near the point the function is made of the pieces that reach it.

    Each of them must be the one in force there, or agree with that one in value and slope.
    """
    values, tests = node.args[::2], node.args[1::2]
    slopes, conditions = zip(*map(d.separately, values))
    derivative = make("cases", *(part for branch in zip(slopes, tests) for part in branch))
    if tests[-1] != TRUE:
        d.need(make("forall", d.x, make("or", *tests), TRUE))
    at_junctions = []
    for j, (value, slope, condition, test) in enumerate(zip(values, slopes, conditions, tests)):
        earlier = tests[:j]
        reaches = both(_closure(d, test, True), *(_closure(d, other, False) for other in earlier))
        if d.continuity_only:
            fits = eq(value, node)
        elif d.allows_junctions:
            fits = both(eq(value, node), eq(slope, derivative))
        else:
            fits = both(test, *(make("not", other) for other in earlier))
        d.need(implies(reaches, condition))
        at_junctions.append(implies(reaches, fits))
    d.need(*at_junctions)
    return derivative


def _inner_product(a: Node, b: Node) -> Node:
    product = matmul(make("transpose", a), b)
    return make("trace", product) if product.shape else product


def _of_matrix_product(d: _Differential, node: Node) -> Node:
    a, b = node.args
    return add(matmul(d(a), b), matmul(a, d(b)))


def _of_kronecker_product(d: _Differential, node: Node) -> Node:
    a, b = node.args
    return add(make("kronecker", d(a), b), make("kronecker", a, d(b)))


def _of_trace(d: _Differential, node: Node) -> Node:
    """Under a trace, the n terms of the derivative of A^n are equal."""
    match node.args:
        case (Node("matpow", (base, exponent)),) if not d.moves(exponent):
            d.need(whole(exponent), le(ONE, exponent))
            lower = make("matpow", base, sub(exponent, ONE))
            return mul(exponent, make("trace", matmul(lower, d(base))))
    return _of_linear(d, node)


def _of_norm(d: _Differential, node: Node) -> Node:
    (vector,) = node.args
    d.need(ne(node, ZERO))
    return div(_inner_product(vector, d(vector)), node)


def _of_inverse(d: _Differential, node: Node) -> Node:
    (matrix,) = node.args
    d.need(eq(node, node))  # the invertible matrices are an open set
    return neg(matmul(matmul(node, d(matrix)), node))


def _jacobi_formula(d: _Differential, node: Node) -> Node:
    (matrix,) = node.args
    d.need(ne(node, ZERO))
    return mul(node, make("trace", matmul(make("inverse", matrix), d(matrix))))


_RULES: dict[str, Callable[[_Differential, Node], Node]] = {
    **dict.fromkeys(("neg", "transpose", "diag", "matrix", "beside", "above", "vec"), _of_linear),
    **dict.fromkeys(("sum", "prod", "tabulate"), _termwise),
    **dict.fromkeys(("diff", "hessian"), _of_derivative),
    "var": _of_variable,
    "add": _of_sum,
    "mul": _product_rule,
    "div": _quotient_rule,
    "pow": _power_rule,
    "call": _chain_rule,
    "apply": _of_arbitrary_function,
    "cases": _of_cases,
    "integral": _leibniz_rule,
    "entry": _of_entry,
    "matmul": _of_matrix_product,
    "kronecker": _of_kronecker_product,
    "trace": _of_trace,
    "inverse": _of_inverse,
    "det": _jacobi_formula,
    "norm": _of_norm,
}
