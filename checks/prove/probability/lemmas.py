"""Inequalities between means, which hold for any law."""

from ...core.statement import Statement
from ...tree import ONE, Node, make, substitute
from ..kernel.lemma import Lemma
from ..kernel.terms import Term, equal, operation, random_variable, reals
from ..sums.convexity import CURVATURES, Curvature

# Not a law that a page can state: a quantity follows it if its mean exists.
ANY_LAW_WITH_A_MEAN = make("law", data="any law with a mean")

U = random_variable("U", str(ANY_LAW_WITH_A_MEAN.data))
a, b, q, y = reals("a b q y")


class LemmaForAnyLaw(Lemma):
    """A lemma whose one random letter, U, may have any law with a mean."""

    @property
    def statement(self) -> Statement:
        """The lemma for the falsifier to attack: for all laws on two points, which are enough to decide convexity."""
        constants = (letter for letter in self.letters if letter != U)
        on_two_points = Lemma(
            name=self.name,
            area=self.area,
            letters=(a, b, q, *constants),
            premises=(q > 0, q < 1, *(Term(_on_two_points(premise.node)) for premise in self.premises)),
            conclusion=Term(_on_two_points(self.conclusion.node)),
        )
        return on_two_points.statement


def _on_two_points(node: Node) -> Node:
    """With the averages written out, for a U that is a with probability q, and otherwise b."""

    def values(part: Node) -> list[Term]:
        return [Term(substitute(part, {U.node.symbol: point.node})) for point in (a, b)]

    match node:
        case Node("expect", (body,)):
            first, second = values(body)
            return (q * first + (1 - q) * second).node
        case Node("cov", (left, right)) if left == right:
            first, second = values(left)
            return (q * (1 - q) * (first - second) ** 2).node
        case Node("eq", (Node("prob", (event,)), chance)) if chance == ONE:
            first, second = values(event)
            return (first & second).node
    return node.map(_on_two_points)


def _mean(term: Term) -> Term:
    return operation("expect", term)


def _surely(event: Term) -> Term:
    return equal(operation("prob", event), 1)


def _jensen(curvature: Curvature, *, strict: bool) -> Lemma:
    """The mean of f(U) enters through a premise, which says that it exists. So U lies where f is defined."""
    at_the_mean = curvature.function(_mean(U))
    mean_value = _mean(curvature.function(U))
    premises = [*curvature.conditions, mean_value <= y if curvature.is_convex else y <= mean_value]
    if curvature.needs_sign:
        premises.append(_surely(U >= 0))
    if strict:
        premises.append(operation("cov", U, U) > 0)
    small, large = (at_the_mean, y) if curvature.is_convex else (y, at_the_mean)
    return LemmaForAnyLaw(
        name="Jensen's inequality, strict as the variance is not zero" if strict else "Jensen's inequality",
        area="moments",
        letters=(U, y, *curvature.parameters),
        premises=tuple(premises),
        conclusion=small < large if strict else small <= large,
    )


JENSEN = {name: _jensen(curvature, strict=False) for name, curvature in CURVATURES.items()}
STRICT_JENSEN = {name: _jensen(curvature, strict=True) for name, curvature in CURVATURES.items() if curvature.is_strict}
NONNEGATIVE_MEAN = LemmaForAnyLaw(
    name="the mean of what is never negative",
    area="moments",
    letters=(U,),
    premises=(_surely(U >= 0),),
    conclusion=_mean(U) >= 0,
)

LEMMAS = (*JENSEN.values(), *STRICT_JENSEN.values(), NONNEGATIVE_MEAN)
