"""The rule for a claim that a term has a stated law."""

from math import inf

from flint import fmpq

from ...tree import Node, Symbol, make, var
from ..errors import attempt
from ..evaluate.compiler import Code, Rule, arguments, compiled
from ..evaluate.scope import Scope, key
from ..evaluate.truth import FALSE, LIKELY, UNKNOWN, Truth, equal
from ..numbers.matrices import Matrix, as_matrix, entries_of
from ..numbers.reals import UNIT, Value, is_infinite, midpoint
from ..numbers.scalars import power
from .laws import UNSPECIFIED, Distribution, distribution
from .moments import covariance, expectation
from .variables import RandomVariables

MOMENTS_COMPARED = 4
LONGEST_COMPARED = 3  # the length of a vector, beyond which only two moments are compared
LEVEL = var(Symbol("level"))


def _marginal(parameter: Value, k: int) -> Value:
    """The parameter of the kth entry of a vector: that of its mean, or of the diagonal of its covariance."""
    matrix = as_matrix(parameter)
    return matrix[k % matrix.rows, k % matrix.columns]


def _moments_agree(subject: Node, k: int, marginals: list[Distribution], scope: Scope) -> Truth:
    """Whether each entry of the subject has the kth moment of its law."""
    found = entries_of(expectation(subject, scope, lambda x: power(x, fmpq(k))))
    return min(equal(moment, law.raw_moment(k)) for moment, law in zip(found, marginals))


def _telling_points(law: Distribution) -> list[Value]:
    """A few values within the bulk of the law."""
    low, high = law.ends
    if law.cdf is None:
        middle = fmpq(midpoint(law.mean).floor())
        return [middle, middle + 1]
    typical = law.shape_and_scale[0] if law.shape_and_scale else UNIT
    shares = fmpq(-4 if is_infinite(low) else 2, 7), fmpq(9 if is_infinite(high) else 5, 7)
    return [law.value(share * typical) for share in shares]


def _chances_agree(claim: Node, law: Distribution, scope: Scope) -> Truth:
    """Whether the subject has the law's distribution function at a few points."""
    subject, stated = claim.args
    found, expected = compiled(make("prob", make("le", subject, LEVEL))), compiled(make("cumulative", stated, LEVEL))
    truth = LIKELY
    for point in _telling_points(law):
        if truth != FALSE:
            there = scope | {key(LEVEL.symbol): point}
            truth = min(truth, equal(found(there), expected(there)))
    return truth


def _is_polynomial(subject: Node, scope: Scope) -> bool:
    variables = RandomVariables(subject, scope)
    with attempt():
        return variables.degree(compiled(subject)(variables.symbolic())) < inf
    return False


def _follows(node: Node) -> Code:
    """Moments or probabilities that differ refute it; those that agree only make it likely."""
    subject, law = node.args
    name, parameters = str(law.data), arguments(law)
    *_, last_parameter = law.args
    has_covariance = subject.shape and last_parameter.shape

    def run(scope: Scope) -> Truth:
        values = [parameter(scope) for parameter in parameters]
        if not subject.shape and name != UNSPECIFIED:
            stated = distribution(name, values)
            if stated.heavy_from is not None:
                return _chances_agree(node, stated, scope)
            if not _is_polynomial(subject, scope):
                with attempt():
                    if (truth := _chances_agree(node, stated, scope)) != UNKNOWN:
                        return truth
        means = entries_of(expectation(subject, scope))
        marginals = [distribution(name, [_marginal(value, k) for value in values]) for k in range(len(means))]
        truth = min(LIKELY, equal(Matrix.column(means), Matrix.column([own.mean for own in marginals])))
        if has_covariance:
            truth = min(truth, equal(covariance(subject, subject, scope), values[-1]))
        highest = 2 if name == UNSPECIFIED or len(means) > LONGEST_COMPARED else MOMENTS_COMPARED
        for k in range(2, highest + 1):
            if truth < LIKELY:
                break
            with attempt():
                truth = min(truth, _moments_agree(subject, k, marginals, scope))
        return truth

    return run


RULES: dict[str, Rule] = {"follows": _follows}
