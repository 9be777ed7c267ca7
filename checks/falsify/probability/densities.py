"""Rules for densities, distribution functions and divergences."""

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import COUNTS, TWO, Node, Symbol, call, fresh, make, var
from ..errors import Undefined, Unknown
from ..evaluate.compiler import Code, Rule, arguments, compiled
from ..evaluate.conditions import minus
from ..evaluate.scope import LAWS, Scope, provenance_of
from ..numbers.matrices import entries_of
from ..numbers.reals import NIL, Value, indices, sign, total, whole
from ..numbers.scalars import floor
from .laws import Distribution, distribution, multinomial_chance
from .marginals import marginal_of
from .ranks import with_ranks
from .transformed import density_at
from .variables import RandomVariables

MASS_WORK = 20
LOG_DENSITY = "log_density"  # the falsifier's own operation; for a law of counts, only at a count


def _distribution(law: Node) -> Code:
    parameters = arguments(law)
    return lambda scope: distribution(str(law.data), [parameter(scope) for parameter in parameters])


def _is_count(x: Node, scope: Scope) -> bool:
    """Whether it is a letter that takes only whole values."""
    counts = (law.variable for law in scope.get(LAWS, ()) if law.law.data in COUNTS)
    return x.op == "var" and (x.symbol.is_whole or x in counts)


def _mass(law: Distribution, x: Value, is_whole: bool) -> Value:
    if not is_whole and whole(x) is None:
        return NIL
    if law.outcomes is not None:
        return total([p for value, p in law.outcomes() if not sign(value - x)])
    count = x - law.value(NIL)
    return law.density(count) if sign(count) >= 0 else NIL


def _density(node: Node) -> Code:
    law, x = node.args
    point = compiled(x)
    if law.data == "multinomial":
        n, p = arguments(law)
        return lambda scope: multinomial_chance(entries_of(point(scope)), n(scope), entries_of(p(scope)))
    found = _distribution(law)
    if law.data in COUNTS:
        return lambda scope: _mass(found(scope), point(scope), _is_count(x, scope))
    return lambda scope: marginal_of(found(scope)).pdf(point(scope))


def _log_density(node: Node) -> Code:
    law, x = node.args
    found, point, plain = _distribution(law), compiled(x), compiled(call("ln", make("density", law, x)))

    def run(scope: Scope) -> Value:
        formula = found(scope).log_density
        return formula(point(scope)) if formula else plain(scope)

    return run


def _cumulative(node: Node) -> Code:
    law, x = node.args
    found, point = _distribution(law), compiled(x)

    def run(scope: Scope) -> Value:
        own, y = found(scope), point(scope)
        if own.outcomes is not None:
            return total([p for value, p in own.outcomes() if sign(value - y) <= 0])
        if own.cdf is not None:
            return marginal_of(own).cdf(y)
        return total([own.density(k) for k in indices(NIL, floor(y - own.value(NIL)), MASS_WORK)])

    return run


def _pdf(node: Node) -> Code:
    level, chance, point = node.args
    match chance:
        case Node("prob", (Node("le", (quantity, bound)),)) if bound == level and level.symbol not in quantity.free:
            code, at = compiled(with_ranks(quantity)), compiled(point)
        case _:
            return compiled(make("diff", *node.args))

    def run(scope: Scope) -> Value:
        variables = RandomVariables(quantity, scope)
        if not variables.sources:
            raise Unknown("a constant has no density")
        return provenance_of(scope).take(density_at(variables.of_standard(code), variables.sources, at(scope)))

    return run


def _between_normal_vectors(p: Node, q: Node) -> Node:
    (mean, covariance), (other_mean, other_covariance) = p.args, q.args
    size, _ = mean.shape
    gap, precision = minus(other_mean, mean), make("inverse", other_covariance)
    spread = make("trace", make("matmul", precision, covariance))
    distance = make("matmul", make("matmul", make("transpose", gap), precision), gap)
    volumes = call("ln", make("div", make("det", other_covariance), make("det", covariance)))
    return make("div", make("add", spread, distance, volumes, make("neg", size)), TWO)


def _divergence(node: Node) -> Code:
    p, q = node.args
    if p.args[0].shape:
        return compiled(_between_normal_vectors(p, q))
    x = fresh(var(Symbol("x", sort=Sort.RANDOM)), node.free)
    own, other = (make(LOG_DENSITY, law, x) for law in (p, q))
    mean, laws = compiled(make("expect", minus(own, other))), (Law(x, p, None, ""),)

    def run(scope: Scope) -> Value:
        try:
            return mean(scope | {LAWS: laws})
        except Undefined as error:
            raise Unknown("a divergence may be infinite") from error

    return run


RULES: dict[str, Rule] = {"density": _density, "cumulative": _cumulative, "pdf": _pdf, "divergence": _divergence}
RULES[LOG_DENSITY] = _log_density
