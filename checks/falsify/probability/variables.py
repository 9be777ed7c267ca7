"""The random variables in an expression, as functions of independent scalar sources."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from math import inf, prod
from operator import mul
from typing import NamedTuple

from flint import fmpq

from ...core.statement import Law
from ...tree import BINDERS, Node
from ..budget import meter
from ..dependence.operations import UNDER
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import Code, arguments, compiled, dimensions
from ..evaluate.scope import LAWS, SKEW, Scope, key, provenance_of
from ..numbers.certainty import Doubt
from ..numbers.matrices import Matrix, as_matrix, as_scalar, entries_of
from ..numbers.polynomials import NotPolynomial, Polynomial, exponential_terms, exponents, hessian, linear_parts
from ..numbers.reals import HALF, NIL, UNIT, Value, is_rational, is_zero, total
from ..numbers.scalars import divide, exp, sqrt
from .laws import UNSPECIFIED, Distribution, distribution, gamma_law, multinomial_law, point_mass, weighted_sum

_POLYNOMIAL_OPS = frozenset({"var", "entry", "add", "neg", "mul", "div", "pow", "sum", "matmul"})


class _Variable(NamedTuple):
    name: str  # its key in a scope
    sources: slice
    value: Callable[[list[Value]], Value]  # from those of its sources


class RandomVariables:
    """Those that are free in a node, in one scope."""

    def __init__(self, node: Node, scope: Scope) -> None:
        self.scope = scope
        self.provenance = provenance_of(scope)
        self.sources: list[Distribution] = []
        self._variables: list[_Variable] = []
        laws = scope.get(LAWS, ())
        self._random = {law.variable.symbol for law in laws}
        # For each source whose law is a stand-in that nobody chose, the first of those that it need not be independent
        # of. A result that needs more than the first two moments of such a group holds for the stand-in alone.
        self._unchosen: dict[int, int] = {}
        for law in laws:
            if law.variable.symbol in node.free:
                self._add(law)
        self.unknowns = Polynomial.unknowns(max(1, len(self.sources)))
        self._moments: dict[int, Value] = {0: UNIT}

    def _add(self, law: Law) -> None:
        first = len(self.sources)
        sources, value = _sources_of(law, self.scope)
        self.sources += sources
        self._variables.append(_Variable(key(law.variable.symbol), slice(first, len(self.sources)), value))
        if law.law.data == UNSPECIFIED and SKEW not in self.scope:
            self._unchosen |= {k: k if law.index else first for k in range(first, len(self.sources))}

    def _needs_whole_laws(self) -> None:
        """Record that the result depends on more than two moments, which nothing fixes for an unchosen law."""
        if self._unchosen:
            self.provenance.note(Doubt.ESTIMATED)

    def at(self, values: list[Value]) -> Scope:
        """The scope in which the sources have these values."""
        return self.scope | {name: value(values[sources]) for name, sources, value in self._variables}

    def of_standard(self, code: Code) -> Callable[[list[Value]], Value]:
        """The code as a function of the Z of each source."""
        return lambda zs: code(self.at([source.value(z) for source, z in zip(self.sources, zs)]))

    def symbolic(self) -> Scope:
        """The scope in which each source is its mean plus an unknown."""
        return self.at([x if is_zero(s.mean) else x + s.mean for x, s in zip(self.unknowns, self.sources)])

    def _moment(self, monomial: int) -> Value:
        """The mean of a product of powers of the unknowns."""
        if monomial not in self._moments:
            orders = dict(exponents(monomial))
            groups = [self._unchosen[k] for k, order in orders.items() if k in self._unchosen for _ in range(order)]
            if any(groups.count(group) > 2 for group in groups):
                self._needs_whole_laws()
            for k, order in orders.items():
                self.sources[k].require_moment(order)
            if 1 in orders.values():
                self._moments[monomial] = NIL
            else:
                self._moments[monomial] = reduce(mul, [self.sources[k].moment(order) for k, order in orders.items()])
        return self._moments[monomial]

    def mean(self, value: Value) -> Value:
        """The mean of a value computed in the symbolic scope."""
        x = self.unknowns[0]
        return total([self._mean_of_term(x.terms_of(p), q) for p, q in exponential_terms(value, x.level)])

    def _mean_of_term(self, polynomial: dict[int, Value], exponent: Value) -> Value:
        """The mean of a polynomial times the exponential of something linear."""
        meter.charge(2 * len(polynomial))
        if is_zero(exponent):
            return total([c * moment for m, c in polynomial.items() if not is_zero(moment := self._moment(m))])
        if self.degree(exponent) > 1:
            raise NotPolynomial
        self._needs_whole_laws()
        tilts, constant = linear_parts(self.unknowns, exponent)
        parts = []
        for monomial, c in polynomial.items():
            orders = dict(exponents(monomial))
            moments = (source.moment(orders.get(k, 0), tilts[k]) for k, source in enumerate(self.sources))
            parts.append(prod(moments, start=c))
        return total(parts) * exp(constant)

    def covariance(self, a: Value, b: Value) -> Value:
        """The covariance of two values computed in the symbolic scope."""
        has_heavy_tails = any(source.heavy_from is not None for source in self.sources)
        if has_heavy_tails or self.degree(a) > 1 or self.degree(b) > 1:
            return self.mean(a * b) - self.mean(a) * self.mean(b)
        meter.charge(len(self.sources))
        return total([x * y * source.variance for x, y, source in zip(self._slopes(a), self._slopes(b), self.sources)])

    def _slopes(self, value: Value) -> list[Value]:
        slopes, _ = linear_parts(self.unknowns, value)
        return slopes

    def degree(self, value: Value) -> float:
        """The degree in the unknowns, which is infinite for what is no polynomial."""
        if getattr(value, "level", 0) != self.unknowns[0].level:
            return 0
        return value.degree if isinstance(value, Polynomial) else inf

    def simplify_for(self, *nodes: Node) -> None:
        """If the nodes depend on the sources only through one combination of known law, let one source carry it.

        Sources that they do not depend on at all become constants.
        """
        self._needs_whole_laws()
        together = Node("and", nodes)
        with attempt():
            parts = self._polynomial_parts(together, self.symbolic(), 2)
            if len(parts) == 1 and self._carry_quadratic(*parts):
                return
        with attempt():
            self._carry_linear([self._slopes(part) for part in self._polynomial_parts(together, self.symbolic(), 1)])

    def _carry_linear(self, forms: list[list[Value]]) -> None:
        """Let the first source in some linear forms carry them all, if they are multiples of one with a known law."""
        used = [k for k in range(len(self.sources)) if any(not is_zero(form[k]) for form in forms)]
        sources = [source if k in used else point_mass(source.mean) for k, source in enumerate(self.sources)]
        if len(used) > 1 and _are_proportional(forms):
            first = used[0]
            form = next(form for form in forms if not is_zero(form[first]))
            carrier = weighted_sum([(divide(form[k], form[first]), sources[k]) for k in used])
            if carrier is not None:
                for k in used:
                    sources[k] = carrier if k == first else point_mass(NIL)
        self.sources = sources

    def _carry_quadratic(self, form: Value) -> bool:
        """Let one source carry a quadratic form y'Ay in centred normals, if it is a multiple of a chi-squared variable.

        It is c times one if A Var(y) / c is idempotent.
        """
        n = len(self.sources)
        terms = {m: c for m, c in self.unknowns[0].terms_of(form).items() if m and not is_zero(c)}
        if n < 2 or not all(source.is_normal for source in self.sources) or not all(map(is_rational, terms.values())):
            return False
        a = hessian(self.unknowns, form).scaled(HALF)
        weighted = Matrix.build(n, n, lambda i, j: a[i, j] * self.sources[j].variance)
        k = next((k for k in range(n) if a[k, k]), None)
        is_homogeneous = all(sum(order for _, order in exponents(monomial)) == 2 for monomial in terms)
        if k is None or weighted.exact() is None or not is_homogeneous:
            return False
        rank = weighted.rank()
        scale = weighted.trace() / rank
        if (weighted @ weighted).entries != weighted.scaled(scale).entries or not scale:
            return False
        squares, centre = gamma_law(fmpq(rank, 2), 2 * scale / a[k, k]), self.sources[k].mean
        self.sources = [point_mass(source.mean) for source in self.sources]
        self.sources[k] = replace(squares, value=lambda z: sqrt(squares.value(z)) + centre)
        return True

    def _polynomial_parts(self, node: Node, scope: Scope, degree: int) -> list[Value]:
        """The values of the largest random parts that are polynomials in the sources of at most this degree."""
        if node.free.isdisjoint(self._random):
            return []
        if node.op in _POLYNOMIAL_OPS:
            with attempt(), suppress(Undefined):
                values = entries_of(compiled(node)(scope))
                if all(self.degree(value) <= degree for value in values):
                    return values
        if node.op in BINDERS or node.op == UNDER:
            raise NotPolynomial
        return [part for arg in dict.fromkeys(node.args) for part in self._polynomial_parts(arg, scope, degree)]


def _sources_of(law: Law, scope: Scope) -> tuple[list[Distribution], Callable[[list[Value]], Value]]:
    """The independent sources of one random variable, and the function of their values that it is."""
    with_parameters = partial(distribution, str(law.law.data), skew=scope.get(SKEW, UNIT))
    parameters = arguments(law.law)
    if not law.variable.shape:
        return [with_parameters([as_scalar(code(scope)) for code in parameters])], lambda values: values[0]
    size, _ = dimensions(law.variable, scope)
    meter.charge(size * (4 + law.law.size))
    if law.law.data == "multinomial":
        trials, chances = (code(scope) for code in parameters)
        source, counts = multinomial_law(trials, entries_of(chances))
        return [source], lambda values: Matrix.column(counts(*values))
    if law.index is not None:
        scopes = ({**scope, key(law.index.symbol): fmpq(i)} for i in range(1, size + 1))
        return [with_parameters([code(inner) for code in parameters]) for inner in scopes], Matrix.column
    mean, covariance = (code(scope) for code in parameters)
    centre = mean if type(mean) is Matrix else Matrix.column([mean] * size)
    lower, variances = _decorrelated(as_matrix(covariance), size)

    def vector(values: list[Value]) -> Value:
        noise = Matrix.column(values)
        return centre + (noise if lower is None else lower @ noise)

    return [with_parameters([NIL, variance]) for variance in variances], vector


def _are_proportional(forms: list[list[Value]]) -> bool:
    return len(forms) == 1 or Matrix(len(forms), len(forms[0]), [c for form in forms for c in form]).rank() == 1


def _decorrelated(covariance: Matrix, size: int) -> tuple[Matrix | None, list[Value]]:
    """L and d with the covariance L diag(d) L'; no L if it is the identity."""
    if len(covariance.entries) == 1:
        return None, covariance.entries * size
    if all(is_zero(c) for k, c in enumerate(covariance.entries) if k % (size + 1)):
        return None, covariance.entries[:: size + 1]
    if (factorisation := covariance.ldl()) is None:
        raise Unknown("a covariance matrix is not positive semidefinite")
    return factorisation
