"""The statement tree: what a formula means, unevaluated, with definitions expanded and data written in.

The prover and the falsifier share this module and no mathematics. Nothing here simplifies: `x/x` stays a quotient.

A node's `shape` is `()` for a scalar or a proposition and `(rows, columns)` for a matrix; a vector or a family is a
column. Sizes are integer-valued nodes, and indices run from 1. A set has the shape of its members.

Scalars
    num (data: Fraction)        const (data: "pi", "e" or "inf")        var (data: Symbol; any shape)
    add(a, b, ...)   neg(a)     terms of one shape
    mul(a, b, ...)   div(a, b)  at most one factor, or the numerator, is a matrix
    pow(a, b)                   defined for a > 0; for a = 0 and b >= 0 (0^0 is 1); for a < 0 and whole b
    call(a, ...)                data names one of FUNCTIONS
    apply(a, ...)               data is the Symbol of an arbitrary smooth function; arguments may be vectors
    antiderivative(f, u)        the indefinite integral of f du. It has no one value, so an equation that has one is
                                stated by the derivatives of its sides, and the engines never see it
    delta(i, j)                 Kronecker's
    cases(value, condition, ...)  the first value whose condition holds; undefined if none does
Binders, whose first argument is the bound `var` (BINDERS says where it is in scope)
    sum(k, body, low, high)  prod(k, body, low, high)   empty if high < low; limits may be infinite; any shape for sum
    integral(x, body, low, high)
    limit(x, body, point)       data: "+", "-" or ""; an integer x runs through whole numbers; may be infinite
    diff(x, body, point)        derivative at the point. For scalar x the body has any shape. For a vector or matrix x
                                the body is scalar and the result has x's shape; a partial is entry(diff(...), k)
    hessian(x, body, point)     x a vector
    tabulate(i, body, 1, n)     the column of the body's values; nested, with a column body, the matrix with those rows
    max(x, body, range)  min(x, body, range)    range is a proposition about x; undefined if not attained
Matrices
    matrix(entries, row by row)  identity()  ones()  zeros()  diag(column)
    entry(column, i)  entry(matrix, i, j)       undefined out of range
    ranked(column, k)           its kth smallest entry
    matmul(a, b)                a row times a column has shape (); other 1x1 matrices arise only from data
    transpose  inverse  pinv  trace  det  rank  norm (Euclidean, or Frobenius)
    beside(a, b, ...)  above(a, b, ...)         blocks side by side, and one above another; a scalar is 1x1
    kronecker(a, b)  vec(a)     the Kronecker product; the columns of a, one above another
    matpow(a, n)                a square matrix to a whole power, which may be negative only if a is invertible
    eigenvalue(a, i)            the i-th largest, with multiplicity; defined for a symmetric a and an i in range
Complex numbers. `core/complex_terms.py` says which terms are complex, and which operations take them.
    const (data: "i")           the imaginary unit; a `var` is complex if its symbol's sort says so
    re(a)  im(a)  arg(a)        of a scalar; arg lies in (-pi, pi], and is undefined at 0
    conj(a)  adjoint(matrix)    the conjugate of each entry; that, transposed
    complex(a)                  a real term of any shape, taken as a complex one
    Of a complex term, abs is the modulus, and sqrt, ln and a pow that is not whole are the principal values. A complex
    exponent needs a base that is positive, or complex and not 0. lt, le and whole are false of a number that is not
    real. pd and psd ask for a Hermitian matrix.
Randomness. A random variable is a `var` with a Law in the context; outside these nodes it is any value in its support.
    expect(a)  cov(a, b)  prob(proposition)     cov of columns is the matrix Cov(a_i, b_j); Var(a) is cov(a, a)
    law(parameters)             data: one of LAWS, or of ARBITRARY
    conditional(a, x, ...)      the mean of a given the random terms x, .... It is random, and defined almost surely
    occurs(a)                   a proposition: the event a happens. Its letter, or family, has the law of an event
    independent(a, b, c, ...)   a proposition: a and b are independent, given the terms c, ... or the one event c
    drawn(x, moment, x ~ law, condition)    a binder: the moment of a new independent variable or family x of that law,
                                            undefined unless the law's parameters meet the condition
    What is given an event is a quotient, and an indicator is cases(1, event, 0, and()). A claim in which an arbitrary
    variable or a `conditional` stands outside every mean holds almost surely; a given says so, as prob(p) = 1.
    A random sequence is a column of the size `inf`. A sum may have a random upper limit.
Functions of a law, whose point may be random
    density(law, x)             for counts, the probability of x. At an end of the support, a finite limit from within
    cumulative(law, x)          the probability of not exceeding x
    pdf(u, prob(a <= u), x)     a binder: the density of a, which is the derivative at x, or as above at an end
    divergence(law, law)        the mean, under the first law, of the logarithm of its density over the other's
Sets
    set(a, ...)  interval(low, high) (data: "[]", "()", "[)" or "(]")  kernel(matrix)  span(matrix)  shift(b, set)
    builder(x, member, condition)   argmax(x, body, range)   argmin(x, body, range)
Propositions
    eq(a, b)  ne(a, b)          scalars or matrices of one shape
    lt(a, b)  le(a, b)          scalars
    pd(a)  psd(a)               symmetric and positive (semi)definite
    whole(a)                    a is an integer
    member(a, set)  subset(s, t)  same(s, t)    `argmax = b` is same(argmax, set(b))
    follows(a, law)
    rounds(exact, printed)      `printed` is closed and holds nodes about(value, allowance); some values
                                within those allowances, ends included, make it equal to `exact` (entry by entry)
    and(...)  or(...)  not(p)  implies(p, q)  iff(p, q)     and() is true; p may be assumed for q to be defined
    bounded(x, body, point)     the body is defined and bounded near the point, which x approaches as in a limit
    each(i, p, low, high)       for every whole i in the range
    forall(x, p, range)  exists(x, p, range)  unique(x, p, range)
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from operator import is_

from .core.sorts import Sort

FUNCTIONS = {
    **dict.fromkeys(("sqrt", "exp", "ln", "abs", "sign", "floor", "ceil", "factorial", "gamma", "erf", "Phi"), 1),
    **dict.fromkeys(("sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh"), 1),
    **dict.fromkeys(("digamma", "trigamma"), 1),  # defined where gamma is
    # root(a, n) is the real n-th root. binom(n, k) needs a whole k, and is 0 for k < 0.
    **dict.fromkeys(("root", "binom", "max", "min"), 2),
}
LAWS = {
    "normal": ("mean", "variance"),  # or a mean column and a covariance matrix
    "moments": ("mean", "variance"),  # any law with these, scalar or vector; higher moments need not exist
    "bernoulli": ("p",),
    "binomial": ("n", "p"),
    "poisson": ("mean",),
    "exponential": ("rate",),
    "uniform": ("low", "high"),
    "chi2": ("degrees of freedom",),
    "gamma": ("shape", "rate"),
    "beta": ("a", "b"),
    "t": ("degrees of freedom",),
    "geometric": ("p",),  # the trials up to the first success: 1, 2, ...
    "negbin": ("r", "p"),  # the failures before success number r: 0, 1, ...
    "laplace": ("location", "scale"),
    "lognormal": ("mean of the logarithm", "variance of the logarithm"),
    "multinomial": ("n", "p"),  # p is a column, and so is the variable
}
COUNTS = frozenset({"bernoulli", "binomial", "poisson", "geometric", "negbin"})  # their values are among 0, 1, 2, ...
# Laws that say nothing of how their letters depend on each other, or on those declared earlier: any real variable with
# all its moments, an event, and a family of events of which exactly one happens.
ARBITRARY = frozenset({"any", "event", "partition"})
# How many arguments after the bound variable are in its scope.
BINDERS = {
    **dict.fromkeys(("sum", "prod", "integral", "limit", "diff", "hessian", "tabulate", "each", "pdf", "bounded"), 1),
    **dict.fromkeys(("max", "min", "argmax", "argmin", "builder", "forall", "exists", "unique"), 2),
    "drawn": 3,
}
SETS = frozenset({"set", "interval", "kernel", "span", "shift", "builder", "argmax", "argmin"})


@dataclass(frozen=True, slots=True, order=True)
class Symbol:
    """A letter. `name` is its LaTeX; `serial` tells apart letters that are spelled alike."""

    name: str
    serial: int = 0
    sort: Sort = Sort.REAL

    @property
    def is_whole(self) -> bool:
        return self.sort is Sort.WHOLE

    @property
    def is_random(self) -> bool:
        return self.sort is Sort.RANDOM


def random_among(symbols: Iterable[Symbol]) -> set[Symbol]:
    return {symbol for symbol in symbols if symbol.is_random}


Data = Fraction | Symbol | str | None
_NONE = frozenset[Symbol]()
_set = object.__setattr__


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Node:
    """An immutable term. `free` has its free letters, `size` counts its nodes, and `depth` its levels."""

    op: str
    args: tuple[Node, ...] = ()
    data: Data = None
    shape: tuple[Node, ...] = ()
    free: frozenset[Symbol] = field(init=False)
    size: int = field(init=False)
    depth: int = field(init=False)
    _hash: int = field(init=False)

    def __post_init__(self) -> None:
        args, data = self.args, self.data
        free = frozenset([data]) if type(data) is Symbol else _NONE
        size, depth = 1, 0
        reach = BINDERS.get(self.op, -1) + 1  # how many arguments, from the first, the bound letter is bound in
        for at, arg in enumerate(args):
            size += arg.size
            depth = arg.depth if arg.depth > depth else depth
            if not arg.free <= free:
                free = free | (arg.free - {args[0].symbol} if at < reach else arg.free)
        for part in self.shape:
            if not part.free <= free:
                free = free | part.free
        _set(self, "free", free)
        _set(self, "size", size)
        _set(self, "depth", depth + 1)
        _set(self, "_hash", hash((self.op, args, data, self.shape)))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and self._hash == other._hash
            and (self.op, self.data, self.args, self.shape) == (other.op, other.data, other.args, other.shape)
        )

    def __reduce__(self) -> tuple[Callable[..., Node], tuple[object, ...]]:
        return _unpickled, (self.op, self.args, self.data, self.shape)  # hashes differ between processes

    def __repr__(self) -> str:
        """The whole content, the same in every process: fit for a cache key or an ordering."""
        shape = "<{},{}>".format(*self.shape) if self.shape else ""
        data = _spelled(self.data) if isinstance(self.data, Symbol) else self.data
        if self.op == "const":
            return f"%{data}"
        if self.op in ("num", "var"):
            return f"{data}{shape}"
        label = "" if data is None else f"[{data}]"
        return f"{self.op}{label}{shape}({', '.join(map(repr, self.args))})"

    @property
    def symbol(self) -> Symbol:
        if not isinstance(self.data, Symbol):
            raise TypeError(f"{self.op} has no symbol")
        return self.data

    @property
    def value(self) -> Fraction:
        if not isinstance(self.data, Fraction):
            raise TypeError(f"{self.op} is not a number")
        return self.data

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each before its arguments."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.args[::-1]

    def map(self, change: Callable[[Node], Node]) -> Node:
        """This node with `change` applied to each argument."""
        args = tuple(map(change, self.args))
        return self if all(map(is_, args, self.args)) else Node(self.op, args, self.data, self.shape)


def _spelled(symbol: Symbol) -> str:
    serial = f"#{symbol.serial}" if symbol.serial else ""
    sort = f":{symbol.sort.name}" if symbol.sort else ""
    return symbol.name + serial + sort


def num(value: int | Fraction) -> Node:
    return Node("num", data=Fraction(value))


def var(symbol: Symbol, shape: tuple[Node, ...] = ()) -> Node:
    return Node("var", data=symbol, shape=shape)


def call(name: str, *args: Node) -> Node:
    return Node("call", args, name)


ZERO, ONE, TWO = num(0), num(1), num(2)
PI, E, INFINITY = (Node("const", data=name) for name in ("pi", "e", "inf"))
I = Node("const", data="i")  # noqa: E741
TRUE = Node("and")


@lru_cache(maxsize=2**15)  # equal trees are then mostly one object, which is quick to compare
def make(op: str, *args: Node, data: Data = None) -> Node:
    """A node with the shape that its arguments give it. Their shapes must already fit.

    >>> v = var(Symbol("v"), shape=(num(3), ONE))
    >>> make("transpose", v).shape
    (1, 3)
    """
    return Node(op, args, data, _SHAPES[op](*args) if op in _SHAPES else ())


def _outer(rows: Node, columns: Node) -> tuple[Node, ...]:
    """The shape of a product with these rows and columns, in which 1 by 1 is a scalar."""
    return () if rows == columns == ONE else (rows, columns)


def _rows(node: Node) -> Node:
    return node.shape[0] if node.shape else ONE


def _columns(node: Node) -> Node:
    return node.shape[1] if node.shape else ONE


def as_size(node: Node) -> Node:
    """A whole number multiplied out, with its terms and factors in order, so that equal sizes are equal trees.

    >>> m, n = var(Symbol("m")), var(Symbol("n"))
    >>> as_size(make("mul", make("add", ONE, n), m))
    add(m, mul(m, n))
    """
    if not node.args:
        return node
    counts = {_joined("mul", factors, ONE): count for factors, count in size_terms(node).items() if count}
    parts = []
    for term in sorted(counts, key=lambda term: (term == ONE, repr(term))):
        multiple = [factor for factor in (num(counts[term]), term) if factor != ONE]
        parts.append(_joined("mul", multiple, ONE))
    return _joined("add", parts, ZERO)


def _joined(op: str, parts: Sequence[Node], empty: Node) -> Node:
    return Node(op, tuple(parts)) if len(parts) > 1 else next(iter(parts), empty)


def size_terms(node: Node) -> Counter[tuple[Node, ...]]:
    """The coefficient of each product of letters in a whole number."""
    terms = Counter[tuple[Node, ...]]()
    match node:
        case Node("num") if node.value.denominator == 1:
            terms[()] = int(node.value)
        case Node("neg", (operand,)):
            terms.subtract(size_terms(operand))
        case Node("add", parts):
            for part in parts:
                terms.update(size_terms(part))
        case Node("pow", (base, exponent)) if exponent == TWO:
            return size_terms(Node("mul", (base, base)))
        case Node("mul", (first, *others)):
            rest = size_terms(_joined("mul", others, ONE))
            for (u, a), (v, b) in product(size_terms(first).items(), rest.items()):
                terms[tuple(sorted(u + v, key=repr))] += a * b
        case _:
            terms[node,] = 1
    return terms


def _total(sizes: Iterable[Node]) -> Node:
    return as_size(Node("add", tuple(sizes)))


def _times(*sizes: Node) -> Node:
    return as_size(Node("mul", sizes))


_SHAPES: dict[str, Callable[..., tuple[Node, ...]]] = {
    **dict.fromkeys(
        ("add", "neg", "mul", "div", "cases", "inverse", "expect", "set", "shift"),
        lambda *args: next((arg.shape for arg in args if arg.shape), ()),
    ),
    **dict.fromkeys(("sum", "integral", "limit", "builder", "drawn"), lambda _, body, *rest: body.shape),
    **dict.fromkeys(("argmax", "argmin"), lambda x, *rest: x.shape),
    **dict.fromkeys(("conj", "complex"), lambda a: a.shape),
    **dict.fromkeys(("transpose", "adjoint", "pinv"), lambda a: a.shape[::-1]),
    "conditional": lambda a, *given: a.shape,
    "diff": lambda x, body, _: x.shape or body.shape,
    "hessian": lambda x, *rest: (x.shape[0], x.shape[0]),
    "tabulate": lambda _, body, low, high: (high, _rows(body)),
    "diag": lambda a: (a.shape[0], a.shape[0]),
    "matmul": lambda a, b: _outer(a.shape[0], b.shape[1]),
    "cov": lambda a, b: _outer(_rows(a), _rows(b)),
    "beside": lambda *blocks: (_rows(blocks[0]), _total(map(_columns, blocks))),
    "above": lambda *blocks: (_total(map(_rows, blocks)), _columns(blocks[0])),
    "kronecker": lambda a, b: (_times(_rows(a), _rows(b)), _times(_columns(a), _columns(b))),
    "vec": lambda a: (_times(*a.shape), ONE),
    "matpow": lambda a, _: a.shape,
    "kernel": lambda a: (a.shape[1], ONE),
    "span": lambda a: (a.shape[0], ONE),
}


def block_rows(node: Node) -> list[tuple[Node, ...]]:
    """The blocks of a `beside` or an `above`, row by row. Rows that are cut in the same places make one grid."""
    if node.op == "beside":
        return [node.args]
    rows = [row.args if row.op == "beside" else (row,) for row in node.args]
    return rows if len({tuple(map(_columns, row)) for row in rows}) == 1 else [(row,) for row in node.args]


def block_matrix(rows: Sequence[Sequence[Node]]) -> Node:
    """The matrix of these blocks, whose shapes must fit."""
    lines = [make("beside", *row) if len(row) > 1 else row[0] for row in rows]
    return make("above", *lines) if len(lines) > 1 else lines[0]


def shape_of_values(law: Node) -> tuple[Node, ...]:
    """The shape of a variable with this law, which is that of its first parameter that has one."""
    return next((parameter.shape for parameter in law.args if parameter.shape), ())


def fresh(like: Node, taken: frozenset[Symbol]) -> Node:
    """A variable of the same name and type whose symbol is not taken."""
    serials = [symbol.serial for symbol in taken if symbol.name == like.symbol.name]
    return var(replace(like.symbol, serial=max([like.symbol.serial, *serials]) + 1), like.shape)


@lru_cache(maxsize=2**15)
def _unpickled(op: str, args: tuple[Node, ...], data: Data, shape: tuple[Node, ...]) -> Node:
    """The claims that a worker receives then share their givens, which makes comparing them quick."""
    return Node(op, args, data, shape)


def substitute(node: Node, values: Mapping[Symbol, Node]) -> Node:
    """Write values for free variables, in shapes too, renaming any bound variable that would capture one.

    >>> k, x = var(Symbol("k")), var(Symbol("x"))
    >>> substitute(make("sum", k, make("mul", k, x), ONE, TWO), {x.symbol: k})
    sum(k#1, mul(k#1, k), 1, 2)
    """
    if node.free.isdisjoint(values):
        return node
    if node.op == "var" and node.symbol in values:
        return values[node.symbol]
    shape = tuple(substitute(size, values) for size in node.shape)
    reach = BINDERS.get(node.op, -1) + 1
    outside = tuple(substitute(arg, values) for arg in node.args[reach:])
    if not reach:
        return Node(node.op, outside, node.data, shape)
    old = node.args[0]
    inner = {symbol: value for symbol, value in values.items() if symbol in node.free and symbol != old.symbol}
    incoming = frozenset[Symbol]().union(*(value.free for value in inner.values()))
    bound = substitute(old, inner)
    if old.symbol in incoming:
        inner[old.symbol] = bound = fresh(bound, incoming | node.free)
    return Node(node.op, (bound, *(substitute(arg, inner) for arg in node.args[1:reach]), *outside), node.data, shape)
