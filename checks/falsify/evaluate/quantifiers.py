"""Rules for "for all", "there exists" and set builders."""

from collections.abc import Callable
from dataclasses import dataclass

from ...tree import Node, Symbol, make, var
from ..errors import attempt
from ..generate.solving import residuals
from ..numbers.matrices import entries_of, shaped_like
from ..numbers.polynomials import Polynomial, hessian, linear_parts
from ..numbers.reals import NIL, Function, Value, is_zero
from .compiler import Code, Rule, bound, filled
from .conditions import conjuncts
from .scope import Scope, key
from .sets import Affine, Finite, Sample, Set, affine, is_nonempty, is_singleton
from .solution_sets import Condition
from .truth import FALSE, TRUE, Truth, equal, is_definite


def _exists(node: Node) -> Code:
    x, claim, within = node.args
    condition = Condition(x, make("and", within, claim))
    question = is_nonempty if node.op == "exists" else is_singleton
    return lambda scope: question(condition.solve(scope))


def _says_nonzero(x: Node, condition: Node) -> bool:
    match condition:
        case Node("ne", (subject, Node("zeros"))):
            return subject == x
    return False


def _is_definite_form(x: Node, claim: Node, scope: Scope) -> bool:
    """Whether a claim holds for all x because it asserts a quadratic form to be (semi)definite, and it is."""
    assumed: list[Node] = []
    while claim.op == "implies":
        premise, claim = claim.args
        assumed += conjuncts(premise)
    strictly = claim.op == "lt" and bool(assumed)
    if not (x.shape and (strictly or claim.op == "le") and all(_says_nonzero(x, part) for part in assumed)):
        return False
    model = filled(x, scope, NIL)
    unknowns = Polynomial.unknowns(len(entries_of(model)), 2)
    excess = -residuals(claim, {**scope, key(x.symbol): shaped_like(model, list(unknowns))})[0]
    slopes, constant = linear_parts(unknowns, excess)
    truth = is_definite(hessian(unknowns, excess), strictly)
    return all(map(is_zero, (*slopes, constant))) and truth == TRUE


def _is_identity(x: Node, equation: Node, domain: Affine, scope: Scope) -> Truth:
    """Whether an equation between polynomials of low degree holds throughout a flat, by its coefficients."""
    unknowns = Polynomial.unknowns(len(domain.directions), 4)
    polynomials = residuals(equation, {**scope, key(x.symbol): domain.at(unknowns)})
    return min(equal(c, NIL) for polynomial in polynomials for c in unknowns[0].terms_of(polynomial).values())


def _forall(node: Node) -> Code:
    x, claim, within = node.args
    close = bound(x, claim)
    allowed = Condition(x, within)
    counterexample = Condition(x, make("and", within, make("not", claim)))

    def run(scope: Scope) -> Truth:
        domain, holds = allowed.solve(scope), close(scope)
        sampled: Truth = min((holds(point) for point, _ in domain.samples()), default=TRUE)
        if sampled == FALSE or isinstance(domain, Finite):
            return sampled
        if isinstance(domain, Affine) and claim.op == "eq":
            with attempt():
                return _is_identity(x, claim, domain, scope)
        with attempt():
            if _is_definite_form(x, make("implies", within, claim), scope):
                return TRUE
        return -is_nonempty(counterexample.solve(scope))

    return run


@dataclass
class Image(Set):
    """The values that a function takes over a set. `preimage` is the set of what it maps to a given point."""

    source: Set
    function: Function
    preimage: Callable[[Value], Set]

    def contains(self, x: Value) -> Truth:
        return is_nonempty(self.preimage(x))

    def samples(self) -> list[Sample]:
        return [Sample(self.function(x), truth) for x, truth in self.source.samples()]


def _affine_image(function: Function, source: Affine) -> Set:
    """Raises Unknown unless the function is linear."""
    unknowns = Polynomial.unknowns(len(source.directions), 1)
    parts = [linear_parts(unknowns, entry) for entry in entries_of(function(source.at(unknowns)))]
    jacobian = [slopes for slopes, _ in parts]
    return affine(function(source.point), [list(column) for column in zip(*jacobian)])


def _builder(node: Node) -> Code:
    x, member, within = node.args
    condition, close = Condition(x, within), bound(x, member)
    target = var(Symbol("target", -1), member.shape)
    reaches_target = Condition(x, make("and", within, make("eq", member, target)))

    def run(scope: Scope) -> Set:
        source, function = condition.solve(scope), close(scope)
        if member == x:
            return source
        if isinstance(source, Finite):
            return Finite([function(value) for value in source.members])
        if isinstance(source, Affine):
            with attempt():
                return _affine_image(function, source)
        here = scope.copy()
        return Image(source, function, lambda y: reaches_target.solve({**here, key(target.symbol): y}))

    return run


RULES: dict[str, Rule] = {"exists": _exists, "unique": _exists, "forall": _forall, "builder": _builder}
