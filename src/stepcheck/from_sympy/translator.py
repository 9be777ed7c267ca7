"""SymPy objects as statement trees. What has no exact counterpart is refused, never approximated."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from stepcheck.checks import tree
from stepcheck.checks.core.sorts import Sort

from .letters import ONE, ZERO, Letters, Node, Unsupported, make, offset_of, plus

_CONSTANTS = {sympy.pi: tree.PI, sympy.E: tree.E, sympy.oo: tree.INFINITY, -sympy.oo: make("neg", tree.INFINITY)}
_CALLS = {
    **{name: name for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign", "floor", "factorial")},
} | {
    "gamma": "gamma",
    "erf": "erf",
    "Abs": "abs",
    "ceiling": "ceil",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "binomial": "binom",
}
_OPERATIONS = {"Add": "add", "MatAdd": "add", "KroneckerDelta": "delta", "And": "and", "Or": "or", "Not": "not"}
_OPERATIONS |= {"Implies": "implies", "Trace": "trace", "Determinant": "det", "Equality": "eq", "Unequality": "ne"}
_OPERATIONS |= {"StrictLessThan": "lt", "LessThan": "le", "StrictGreaterThan": "gt", "GreaterThan": "ge"}


class Translator:
    """A method named after a SymPy class translates that class and its subclasses."""

    def __init__(self) -> None:
        self.letters = Letters()
        self._bound: dict[Any, Node] = {}
        self._ranges: dict[Node, tuple[Node, Node]] = {}
        self._functions: dict[Any, tree.Symbol] = {}

    def assume(self, expression: Any) -> None:
        """Add a given."""
        condition = self.proposition(expression)
        self.letters.conditions.append(condition)

    def proposition(self, expression: Any) -> Node:
        """A relation, or a logical combination of relations, as a tree."""
        if isinstance(expression, bool):
            raise Unsupported(f"this is Python's {expression}: `==` compares spellings. Write `Eq(a, b)`")
        if not isinstance(expression, sympy.logic.boolalg.Boolean) or expression.is_Symbol:
            raise Unsupported(f"{expression} asserts nothing. Write a relation, such as `Eq(a, b)` or `a <= b`")
        for matrix in sorted(expression.atoms(sympy.MatrixSymbol), key=str):
            self._shape(matrix)  # so that a size is known to be one before it is met as a number
        # A free Idx with a range means "for each".
        indices = sorted((i for i in expression.atoms(sympy.Idx) if _occurs_free(i, expression)), key=str)
        limits = [(index, index.lower, index.upper) for index in indices if index.upper is not None]
        return self._binders("each", expression, limits)

    def node(self, expression: Any) -> Node:
        """Any expression as a tree. Raises Unsupported."""
        expression = sympy.ImmutableMatrix(expression) if isinstance(expression, sympy.MatrixBase) else expression
        if expression in self._bound:
            return self._bound[expression]
        if expression in _CONSTANTS:
            return _CONSTANTS[expression]
        if isinstance(expression, AppliedUndef):
            return self._applied(expression)
        for kind in type(expression).__mro__:
            if rule := getattr(self, f"_{kind.__name__}", None):
                return rule(expression)  # type: ignore[no-any-return]
            if kind.__name__ in _CALLS:
                return tree.call(_CALLS[kind.__name__], *map(self._scalar, expression.args))
            if kind.__name__ in _OPERATIONS:
                return _operation(_OPERATIONS[kind.__name__], *map(self.node, expression.args))
        raise Unsupported(f"{type(expression).__name__} has no counterpart in stepcheck's real mathematics")

    def _scalar(self, expression: Any) -> Node:
        if (node := self.node(expression)).shape:
            raise Unsupported(f"{expression} is a matrix where a number is needed")
        return node

    def _Symbol(self, letter: Any) -> Node:
        return self.letters.declare(letter)

    def _Idx(self, index: Any) -> Node:
        return self.letters.declare(index, sort=Sort.WHOLE)

    def _Rational(self, number: Any) -> Node:
        return tree.num(Fraction(number.p, number.q))

    def _Float(self, number: Any) -> Node:
        return tree.num(Fraction(str(number)))  # the decimal that was typed, not its binary neighbour

    def _Mul(self, product: Any) -> Node:
        factors = list(map(self.node, product.args))
        if matrices := [factor for factor in factors if factor.shape]:
            scalars = [factor for factor in factors if not factor.shape]
            factors = [*scalars, reduce(_product, matrices)]
        return factors[0] if len(factors) == 1 else make("mul", *factors)

    _MatMul = _Mul

    def _Pow(self, power: Any) -> Node:
        base, exponent = self._scalar(power.base), power.exp
        if exponent.is_Rational and exponent < 0:
            return make("div", ONE, _raised(base, self.node(-exponent)))
        return _raised(base, self._scalar(exponent))

    def _log(self, logarithm: Any) -> Node:
        return reduce(lambda a, b: make("div", a, b), (tree.call("ln", self._scalar(a)) for a in logarithm.args))

    def _MinMaxBase(self, extreme: Any) -> Node:
        name = type(extreme).__name__.lower()
        return reduce(lambda a, b: tree.call(name, a, b), map(self._scalar, extreme.args))

    def _TrigonometricFunction(self, function: Any) -> Node:
        parts = {"sec": (None, "cos"), "csc": (None, "sin"), "cot": ("cos", "sin")}.get(type(function).__name__)
        if parts is None:
            raise Unsupported(f"{type(function).__name__} has no counterpart in stepcheck")
        return make("div", *(tree.call(name, self._scalar(function.args[0])) if name else ONE for name in parts))

    def _Piecewise(self, cases: Any) -> Node:
        return make("cases", *(self.node(part) for case in cases.args for part in case))

    def _BooleanTrue(self, _: Any) -> Node:
        return tree.TRUE

    def _BooleanFalse(self, _: Any) -> Node:
        return make("not", tree.TRUE)

    def _Equivalent(self, equivalence: Any) -> Node:
        first, *others = map(self.node, equivalence.args)
        links = [make("iff", first, other) for other in others]
        return links[0] if len(links) == 1 else make("and", *links)

    def _applied(self, application: Any) -> Node:
        function = application.func
        if any(key not in ("real", "commutative") for key in function._kwargs):
            raise Unsupported(f"assumptions on the function {function} are not supported")
        if function not in self._functions:
            self._functions[function] = self.letters.fresh(function, Sort.FUNCTION).symbol
        return make("apply", *map(self._scalar, application.args), data=self._functions[function])

    def _under(self, letter: Any, body: Callable[[Node], Node], whole: bool = False) -> tuple[Node, Node]:
        """A fresh letter for `letter`, and what `body` makes with it in force."""
        if not isinstance(letter, sympy.Symbol | sympy.Idx):
            raise Unsupported(f"{letter} is not a plain symbol, so it cannot be bound. In LaTeX it can")
        outer, fresh = dict(self._bound), self.letters.fresh(letter, Sort.WHOLE if whole else Sort.REAL)
        self._bound[letter] = fresh
        try:
            return fresh, body(fresh)
        finally:
            self._bound = outer

    def _binders(self, op: str, body: Any, limits: Sequence[Any]) -> Node:
        """The body under one `op` for each of SymPy's limits, of which the last is the outermost."""
        if not limits:
            return self.node(body)
        *inner_limits, (letter, *ends) = limits
        if len(ends) != 2:
            raise Unsupported("an integral needs both its limits. State an antiderivative with Derivative")
        low, high = map(self._scalar, ends)
        if op != "integral" and not all(end.is_integer or end.is_infinite for end in ends):
            raise Unsupported(f"the limits of {letter} must be integers: declare them with integer=True")
        # SymPy counts from 0 and the tree from 1: shifting the whole sum keeps x[i] a plain entry.
        shift = op != "integral" and low == ZERO and body.has(sympy.Indexed, MatrixElement)
        if shift:
            low, high = ONE, plus(high, 1)

        def inner(fresh: Node) -> Node:
            self._ranges[fresh] = low, high
            self._bound[letter] = plus(fresh, -1) if shift else fresh
            return self._binders(op, body, inner_limits)

        return make(op, *self._under(letter, inner, op != "integral"), low, high)

    def _Sum(self, total: Any) -> Node:
        return self._binders("sum", total.function, total.limits)

    def _Product(self, product: Any) -> Node:
        return self._binders("prod", product.function, product.limits)

    def _Integral(self, integral: Any) -> Node:
        return self._binders("integral", integral.function, integral.limits)

    def _Limit(self, limit: Any) -> Node:
        body, letter, point, side = limit.args
        variable, term = self._under(letter, lambda _: self._scalar(body), bool(letter.is_integer))
        direction = "" if point.is_infinite or str(side) == "+-" else str(side)
        return make("limit", variable, term, self._scalar(point), data=direction)

    def _Derivative(self, derivative: Any) -> Node:
        if not all(count.is_Integer for _, count in derivative.variable_count):
            raise Unsupported("the order of a derivative must be a number")
        return reduce(self._differentiated, derivative.variables, self.node(derivative.expr))

    def _differentiated(self, body: Node, letter: Any) -> Node:
        point = self.node(letter)
        whole, *indices = point.args if point.op == "entry" else (point,)
        if whole.op != "var" or (whole.shape and body.shape):
            raise Unsupported(f"cannot differentiate this by {letter}")
        fresh = self.letters.fresh(getattr(letter, "base", letter), shape=whole.shape)
        result = make("diff", fresh, tree.substitute(body, {whole.symbol: fresh}), whole)
        return make("entry", result, *indices) if indices else result

    def _Subs(self, evaluation: Any) -> Node:
        body, letters, points = evaluation.args
        values, outer = list(map(self._scalar, points)), dict(self._bound)
        fresh = [self.letters.fresh(letter) for letter in letters]
        self._bound |= dict(zip(letters, fresh))
        inside, self._bound = self.node(body), outer
        return tree.substitute(inside, {letter.symbol: value for letter, value in zip(fresh, values)})

    def _Indexed(self, member: Any) -> Node:
        base, indices = member.base, list(map(self._scalar, member.indices))
        if len(indices) > 2:
            raise Unsupported(f"{member} has more than two indices")
        if base not in self.letters.variables:
            sizes = list(map(self._size, base.shape)) if base.shape else [None] * len(indices)
            self.letters.declare_family(base, list(map(self._span, indices, sizes)))
        return self.letters.member(base, indices)

    def _span(self, index: Node, size: Node | None) -> tuple[int, Node]:
        """A family's first index and length: those of its first sum, or else 0 and its shape."""
        letter, offset = offset_of(index)
        low, high = self._ranges.get(letter, (None, tree.INFINITY))
        plain = low == ONE and high != tree.INFINITY and not any(bound.symbol in high.free for bound in self._ranges)
        if plain and size in (None, high):
            return 1 + offset, high
        if size is None:
            raise Unsupported("cannot tell the size of a family: give it one, as in `IndexedBase('x', shape=(n,))`")
        return 0, size

    def _size(self, size: Any) -> Node:
        if size.is_Symbol and size.is_integer is None:
            self.letters.declare(size, sort=Sort.WHOLE)  # a size is whole by nature
        node = self._scalar(size)
        if not all(symbol.is_whole for symbol in node.free):
            raise Unsupported(f"the size {size} must be an integer: declare it with integer=True")
        return node

    def _shape(self, matrix: Any) -> tuple[Node, ...]:
        return tuple(map(self._size, matrix.shape))

    def _MatrixSymbol(self, matrix: Any) -> Node:
        shape = self._shape(matrix)
        return self.letters.declare(matrix, () if shape == (ONE, ONE) else shape)

    def _ImmutableDenseMatrix(self, matrix: Any) -> Node:
        entries = tuple(map(self._scalar, matrix))
        return entries[0] if len(entries) == 1 else Node("matrix", entries, shape=self._shape(matrix))

    def _Identity(self, matrix: Any) -> Node:
        return self._filled("identity", matrix, ONE)

    def _ZeroMatrix(self, matrix: Any) -> Node:
        return self._filled("zeros", matrix, ZERO)

    def _OneMatrix(self, matrix: Any) -> Node:
        return self._filled("ones", matrix, ONE)

    def _filled(self, op: str, matrix: Any, scalar: Node) -> Node:
        shape = self._shape(matrix)
        self.letters.need_sizes(shape)
        return scalar if shape == (ONE, ONE) else Node(op, shape=shape)

    def _Transpose(self, matrix: Any) -> Node:
        return make("transpose", inner) if (inner := self.node(matrix.arg)).shape else inner

    _Adjoint = _Transpose

    def _MatPow(self, power: Any) -> Node:
        base, exponent = self.node(power.base), power.exp
        if not base.shape:
            return self._Pow(power)
        if not exponent.is_Integer or not 0 < abs(exponent) <= 64:
            raise Unsupported("the power of a matrix must be a whole number from -64 to 64")
        return reduce(_product, [base if exponent > 0 else make("inverse", base)] * abs(int(exponent)))

    def _MatrixElement(self, element: Any) -> Node:
        matrix = self.node(element.parent)
        if not matrix.shape:
            return matrix
        row, column = (plus(self._scalar(index), 1) for index in (element.i, element.j))
        _, columns = matrix.shape
        indices = [row] if columns == column == ONE else [row, column]
        return make("entry", matrix, *indices)


def _occurs_free(index: Any, expression: Any) -> bool:
    if index in getattr(expression, "bound_symbols", ()):
        return False
    return bool(expression == index or any(_occurs_free(index, part) for part in expression.args))


def _operation(op: str, *args: Node) -> Node:
    if op in ("trace", "det") and not args[0].shape:
        return args[0]
    if op in ("add", "eq", "ne") and len({arg.shape for arg in args}) > 1:
        raise Unsupported("the shapes on the two sides of a sum or an equation differ")
    if op in ("lt", "le", "gt", "ge") and any(arg.shape for arg in args):
        raise Unsupported("matrices have no order")
    if mirror := {"gt": "lt", "ge": "le"}.get(op):
        return make(mirror, *reversed(args))
    return make(op, *args)


def _product(left: Node, right: Node) -> Node:
    if left.shape and right.shape and left.shape[1] != right.shape[0]:
        raise Unsupported("the shapes in a product of matrices do not fit")
    return make("matmul" if left.shape and right.shape else "mul", left, right)


def _raised(base: Node, exponent: Node) -> Node:
    if exponent == tree.num(Fraction(1, 2)):
        return tree.call("sqrt", base)
    return base if exponent == ONE else make("pow", base, exponent)
