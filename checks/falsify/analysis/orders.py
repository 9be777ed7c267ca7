"""Whether a function stays bounded near a point, which is what an O-term claims."""

from contextlib import suppress

from flint import ctx, fmpq

from ...tree import Node
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import Code, Rule, bound, compiled
from ..evaluate.scope import Scope
from ..evaluate.truth import FALSE, LIKELY, TRUE, UNLIKELY, Truth
from ..numbers import growth as rates
from ..numbers.asymptotic import Expansion
from ..numbers.reals import Function, ball, compose, is_infinite
from .limits import FAR, SHARES, SIDES, approach

DEPTHS = (4, 8, 14)  # the numbers of terms that are tried
SAMPLED_BITS = (40, 80)  # an estimate compares the values at these powers of 2


def _is_bounded(expansion: Expansion) -> Truth:
    """One rising term that is certainly there makes it unbounded, whether or not the faster ones cancel."""
    truth = TRUE
    for term in expansion.terms:
        trend = rates.direction(term.growth)
        if trend in (0, -1):
            break
        if trend == 1 and not ball(term.coefficient).contains(0):
            return FALSE
        if trend is None or term.rough:
            raise Unknown("an order of magnitude cannot be told")
        truth = LIKELY
    return truth


def _along(path: Function, whole: bool) -> Truth:
    """Whether a function of u is bounded as u goes to infinity."""
    for depth in DEPTHS:
        with attempt():
            u = Expansion.variable(FAR, depth, whole)
            return _is_bounded(u.of(path(u)))
    with ctx.workprec(2048), suppress(Undefined):
        offsets = (0, 1) if whole else SHARES
        near, far = (max(abs(ball(path(fmpq(2**bits) + k))).upper() for k in offsets) for bits in SAMPLED_BITS)
        return LIKELY if far <= near * 1.5 else UNLIKELY  # a logarithm would double
    raise Unknown("an order of magnitude cannot be told")


def _bounded(node: Node) -> Code:
    x, body, goal = node.args
    close, where = bound(x, body), compiled(goal)

    def run(scope: Scope) -> Truth:
        function, point = close(scope), where(scope)
        truths, faults = [], []
        for side in (1,) if is_infinite(point) else SIDES[str(node.data or "")]:
            try:
                truths.append(_along(compose(function, approach(point, side)), x.symbol.is_whole))
            except Undefined as error:
                faults.append(error)
        if not truths:
            raise faults[0]
        # Like a limit, it is taken on the side where it is defined.
        return min([*truths, LIKELY] if faults else truths)

    return run


RULES: dict[str, Rule] = {"bounded": _bounded}
