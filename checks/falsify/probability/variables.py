"""The random variables in an expression, as functions of independent scalar sources."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf, prod

from flint import fmpq

from ...core.statement import Law
from ...tree import BINDERS, Node
from ..budget import Undefined, Unknown, attempt, meter
from ..evaluate.compiler import LAWS, SKEW, Scope, compiled, dimensions, key
from ..numbers.matrices import Matrix, as_matrix, cells
from ..numbers.polynomials import Polynomial, exponential_terms, exponents, hessian, linear_parts
from ..numbers.scalars import HALF, NIL, UNIT, Value, apply, divide, is_zero, total
from .laws import LAWS as NAMED
from .laws import Distribution, gamma, normal


def distribution(name: str, parameters: list[Value], scope: Scope) -> Distribution:
    if name == "moments":
        parameters = [*parameters, scope.get(SKEW, UNIT)]
    return NAMED[name](*parameters)


class Chance:
    def __init__(self, node: Node, scope: Scope) -> None:
        self.scope = scope
        self.sources: list[Distribution] = []
        # Each variable's key, its first source, and the function of its sources that it is.
        self._variables: list[tuple[str, int, Callable[[list[Value]], Value]]] = []
        self.random = {law.variable.symbol for law in scope.get(LAWS, ())}
        # For each source whose law is a stand-in that nobody chose, the first of those that it need not be independent
        # of. A result that needs more than the first two moments of such a group holds for the stand-in alone.
        self._open: dict[int, int] = {}
        for law in scope.get(LAWS, ()):
            if law.variable.symbol in node.free:
                first = len(self.sources)
                self._variables.append((key(law.variable.symbol), first, self._add(law)))
                if law.law.data == "moments" and SKEW not in scope:
                    self._open |= {k: k if law.index else first for k in range(first, len(self.sources))}
        self._unknowns = Polynomial.unknowns(max(1, len(self.sources)))
        self._moments: dict[int, Value] = {0: UNIT}

    def _add(self, law: Law) -> Callable[[list[Value]], Value]:
        name, codes = str(law.law.data), [compiled(parameter) for parameter in law.law.args]
        if not law.variable.shape:
            self.sources.append(distribution(name, [cells(code(self.scope))[0] for code in codes], self.scope))
            return lambda values: values[0]
        size = dimensions(law.variable, self.scope)[0]
        meter.charge(size * (4 + law.law.size))
        if law.index is not None:
            for i in range(size):
                inner = {**self.scope, key(law.index.symbol): fmpq(i + 1)}
                self.sources.append(distribution(name, [code(inner) for code in codes], inner))
            return lambda values: Matrix.column(values[:size])
        mean, covariance = (code(self.scope) for code in codes)
        lower, variances = _decorrelated(as_matrix(covariance), size)
        self.sources += [distribution(name, [NIL, variance], self.scope) for variance in variances]
        centre = mean if type(mean) is Matrix else Matrix.column([mean] * size)
        return lambda values: centre + (Matrix.column(values[:size]) if lower is None else
                                        lower @ Matrix.column(values[:size]))  # fmt: skip

    def at(self, values: list[Value]) -> Scope:
        """The scope in which the sources have these values."""
        return self.scope | {name: make(values[first:]) for name, first, make in self._variables}

    def symbolic(self) -> Scope:
        """The scope in which each source is its mean plus an unknown."""
        return self.at([x if is_zero(s.mean) else x + s.mean for x, s in zip(self._unknowns, self.sources)])

    def _moment(self, monomial: int) -> Value:
        if monomial not in self._moments:
            parts = list(exponents(monomial))
            groups = [self._open[s] for s, k in parts if s in self._open for _ in range(k)]
            meter.estimated |= any(groups.count(group) > 2 for group in groups)
            factors = [NIL] if any(k == 1 for _, k in parts) else [self.sources[s].moment(k) for s, k in parts]
            self._moments[monomial] = prod(factors[1:], start=factors[0])
        return self._moments[monomial]

    def mean(self, value: Value) -> Value:
        """Of a value computed in the symbolic scope."""
        x = self._unknowns[0]
        return total([self._tilted(x.terms_of(p), q) for p, q in exponential_terms(value, x.level)])

    def _tilted(self, terms: dict[int, Value], exponent: Value) -> Value:
        meter.charge(2 * len(terms))
        if is_zero(exponent):
            return total([c * moment for m, c in terms.items() if not is_zero(moment := self._moment(m))])
        if (form := self.linear(exponent)) is None:
            raise Unknown("it is not a polynomial")
        meter.estimated |= bool(self._open)
        (tilts, constant), parts = form, []
        for monomial, c in terms.items():
            orders = dict(exponents(monomial))
            factors = (source.moment(orders.get(k, 0), tilts[k]) for k, source in enumerate(self.sources))
            parts.append(prod(factors, start=c))
        return total(parts) * apply("exp", constant)

    def covariance(self, a: Value, b: Value) -> Value:
        left, right = self.linear(a), self.linear(b)
        if left is None or right is None:
            return self.mean(a * b) - self.mean(a) * self.mean(b)
        meter.charge(len(self.sources))
        return total([x * y * source.variance for x, y, source in zip(left[0], right[0], self.sources)])

    def linear(self, value: Value) -> tuple[list[Value], Value] | None:
        return None if self._degree(value) > 1 else linear_parts(self._unknowns, value)

    def _degree(self, value: Value) -> float:
        return getattr(value, "degree", inf) if getattr(value, "level", 0) == self._unknowns[0].level else 0

    def reduce(self, nodes: list[Node]) -> None:
        """If the nodes depend on the sources only through one combination of known law, let one source carry it.

        Sources that they do not depend on at all become constants.
        """
        meter.estimated |= bool(self._open)
        with attempt():
            parts = self._parts(Node("and", tuple(nodes)), self.symbolic(), 2)
            if len(parts) == 1 and self._carry_quadratic(parts[0]):
                return
        with attempt():
            parts = self._parts(Node("and", tuple(nodes)), self.symbolic(), 1)
            forms = [linear_parts(self._unknowns, part)[0] for part in parts]
            used = [k for k in range(len(self.sources)) if any(not is_zero(form[k]) for form in forms)]
            sources = [s if k in used else normal(s.mean, NIL) for k, s in enumerate(self.sources)]
            if len(used) > 1 and _proportional(forms):
                form = next(form for form in forms if not is_zero(form[used[0]]))
                weighted = [(divide(form[k], form[used[0]]), sources[k]) for k in used]
                if (carrier := _combined(weighted)) is not None:
                    sources = [normal(NIL if k in used else s.mean, NIL) for k, s in enumerate(sources)]
                    sources[used[0]] = carrier
            self.sources = sources

    def _carry_quadratic(self, part: Value) -> bool:
        """For independent centred normals, y'Ay is c times a chi-squared variable if A Var(y) / c is idempotent."""
        terms = self._unknowns[0].terms_of(part)
        n, coefficients = len(self.sources), {m: c for m, c in terms.items() if m and not is_zero(c)}
        if n < 2 or not all(s.normal for s in self.sources) or any(type(c) is not fmpq for c in coefficients.values()):
            return False
        a = hessian(self._unknowns, part).scaled(HALF)
        m = Matrix.build(n, n, lambda i, j: a[i, j] * self.sources[j].variance)
        k = next((k for k in range(n) if a[k, k]), None)
        if k is None or m.exact() is None or any(sum(e for _, e in exponents(t)) != 2 for t in coefficients):
            return False
        scale, centre = m.trace() / m.rank(), self.sources[k].mean
        if (m @ m).entries != m.scaled(scale).entries or not scale:
            return False
        squares = gamma(fmpq(m.rank(), 2), 2 * scale / a[k, k])
        self.sources = [normal(s.mean, NIL) for s in self.sources]
        self.sources[k] = replace(squares, value=lambda z: apply("sqrt", squares.value(z)) + centre)
        return True

    def _parts(self, node: Node, scope: Scope, degree: int) -> list[Value]:
        """The values of the largest parts that are polynomials in the sources of at most this degree."""
        if node.free.isdisjoint(self.random):
            return []
        if node.op in ("var", "entry", "add", "neg", "mul", "div", "pow", "sum", "matmul"):
            with attempt(), suppress(Undefined):
                values = cells(compiled(node)(scope))
                if all(self._degree(value) <= degree for value in values):
                    return values
        if node.op in BINDERS:
            raise Unknown("it is not a polynomial")
        return [part for arg in dict.fromkeys(node.args) for part in self._parts(arg, scope, degree)]


def _combined(weighted: list[tuple[Value, Distribution]]) -> Distribution | None:
    """The law of a weighted sum of normal variables, or of gamma variables that then have one scale."""
    if all(source.normal for _, source in weighted):
        return normal(total([w * s.mean for w, s in weighted]), total([w * w * s.variance for w, s in weighted]))
    scaled = [(s.gamma[0], w * s.gamma[1]) for w, s in weighted if s.gamma is not None]
    if len(scaled) == len(weighted) and all(scale == scaled[0][1] for _, scale in scaled[1:]):
        return gamma(total([shape for shape, _ in scaled]), scaled[0][1])
    return None


def _proportional(forms: list[list[Value]]) -> bool:
    return len(forms) == 1 or Matrix(len(forms), len(forms[0]), [c for form in forms for c in form]).rank() == 1


def _decorrelated(covariance: Matrix, size: int) -> tuple[Matrix | None, list[Value]]:
    """L and d with the covariance L diag(d) L'; no L if it is the identity."""
    if len(covariance.entries) == 1:
        return None, covariance.entries * size
    if all(is_zero(c) for k, c in enumerate(covariance.entries) if k % (size + 1)):
        return None, covariance.entries[:: size + 1]
    if (factors := covariance.ldl()) is None:
        raise Unknown("a covariance matrix is not positive semidefinite")
    return factors
