"""Rules for limits and derivatives."""

from collections.abc import Callable
from contextlib import suppress

from flint import arb, ctx, fmpq

from ...tree import BINDERS, INFINITY, Node
from ..budget import Undefined, Unknown, attempt, meter
from ..evaluate.compiler import FINITE, Code, Scope, bound, compiled, cost, fitted, rule
from ..evaluate.conditions import is_estimated
from ..evaluate.logic import compare
from ..numbers import growth as rates
from ..numbers.asymptotic import Germ, Phase
from ..numbers.jets import Jet
from ..numbers.matrices import Matrix, cells, entrywise, like
from ..numbers.scalars import NIL, UNIT, Infinite, Value, ball, divide, is_real, power, sign

Function = Callable[[Value], Value]
FAR = fmpq(2**200)  # where a limit's expansion starts: past any constant that a page is likely to hold
DEPTHS = (3, 6, 10)
SHARES = (fmpq(1, 7), fmpq(4, 11), fmpq(9, 13))  # of a period, with no symmetry between them


def approach(point: Value, side: int) -> Function:
    """x as a function of u, which nears the point from one side as u goes to infinity."""
    if type(point) is Infinite:
        return lambda u: u * point.direction
    return lambda u: power(u, -UNIT) * side + point


def end_value(germ: Germ, finite: bool = False) -> Value:
    """The limit of a germ. With `finite`, what it must be if it is finite, where large terms seem to cancel."""
    for term in germ.terms:
        trend = rates.direction(term.growth)
        if trend == -1:
            break
        if trend == 1 and not ball(term.coefficient).contains(0) and term is germ.terms[0]:
            return Infinite(sign(term.coefficient))
        if trend is None or term.rough or trend == 1 and not (finite and ball(term.coefficient).contains(0)):
            raise Unknown("a limit cannot be found")
        if trend == 0:
            return term.coefficient
        meter.presumed = True
    return NIL


def one_sided(function: Function, whole: bool = False, finite: bool = False) -> Value:
    """The limit of a function of u, with as few terms as will do."""
    for depth in DEPTHS:
        with attempt():
            u = Germ.variable(FAR, depth, whole)
            return entrywise(lambda y: end_value(u.of(y), finite), function(u))  # noqa: B023
    raise Unknown("a limit cannot be found")


def _oscillates(function: Function) -> bool:
    """Whether it certainly has different limits along two sequences."""
    found: list[Value] = []
    for share in SHARES:
        with attempt(), suppress(Undefined):
            u = Germ.variable(FAR, DEPTHS[1], phase=Phase(share))
            found.append(end_value(u.of(function(u))))
    return any(compare(found[0], other)[0] for other in found[1:])


def _estimate(function: Function, whole: bool) -> Value:
    """The value far out, if going much further changes it little. Whole numbers alone would hide some oscillations."""
    with ctx.workprec(1024):
        offsets = (0, 1) if whole else SHARES
        near, far = (function(fmpq(2**bits) + offset) for bits, offset in zip((90, 120), offsets))
        gaps = [abs(ball(a) - ball(b)) for a, b in zip(cells(near), cells(far))]
        if meter.estimated:  # an integral's mass may by now be in a peak too narrow for the nodes to find
            early = cells(function(fmpq(2**16)))
            gaps += [abs(ball(a) - ball(b)) * 1e-8 for a, b in zip(early, cells(far))]
    if not all(gap < 1e-10 for gap in gaps):
        raise Unknown("a limit cannot be estimated")
    meter.estimated = True
    return like(far, [ball(y) + arb(0, gap.upper() + 1e-30) for y, gap in zip(cells(far), gaps)])


def limit(paths: list[Function], what: str, whole: bool = False, finite: bool = False, plain: bool = False) -> Value:
    """The common limit along several paths, of which one may lie outside the function's domain.

    A `plain` function is evaluated at single points only, never over a range of an inner variable.
    """
    values, faults = [], []
    for path in paths:
        try:
            values.append(_along(path, whole, finite))
        except Undefined as error:
            faults.append(error)
        except Unknown:
            if plain and not whole and _oscillates(path):
                raise Undefined(f"{what} of something that oscillates") from None
            raise
    if faults and (whole or not values):
        raise faults[0]
    meter.presumed |= bool(faults)
    if any(compare(a, b)[0] for a, b in zip(cells(values[0]), cells(values[-1]))):
        raise Undefined(f"{what} that differs between {'even and odd numbers' if whole else 'the two sides'}")
    return values[0]


def _along(path: Function, whole: bool, finite: bool) -> Value:
    if meter.effort == 0:
        with attempt(), suppress(Undefined):
            return _estimate(path, whole)
    with attempt():
        return one_sided(path, whole, finite)
    with suppress(Undefined):  # (-1)^n / n is meant as a sequence, even if n was not declared whole
        return _estimate(path, whole)
    return _estimate(path, whole=True)


def _by_whole_steps(integral: Code) -> Code:
    """An integral up to n may converge, as that of sin(2 pi x) does, where the improper integral does not."""

    def run(scope: Scope) -> Value:
        try:
            return integral(scope)
        except Undefined as error:
            raise Unknown("a limit cannot be found") from error

    return run


@rule("limit")
def _limit(node: Node) -> Code:
    x, body, goal = node.args
    if goal == INFINITY and body.op in ("sum", "prod", "integral") and body.args[3] == x:
        endless = Node(body.op, (*body.args[:3], goal), shape=body.shape)
        if x.symbol not in endless.free:
            code = compiled(endless)
            return _by_whole_steps(code) if x.symbol.is_whole and body.op == "integral" else code
    close, where = bound(x, body), compiled(goal)
    plain = (
        not body.shape and not is_estimated(body) and all(n.op == "diff" or n.op not in BINDERS for n in body.walk())
    )

    def run(scope: Scope) -> Value:
        function, point, finite = close(scope), where(scope), scope.get(FINITE) == node

        def along(path: Function) -> Function:
            return lambda u: function(path(u))

        if type(point) is not Infinite:
            sides = {"+": [1], "-": [-1]}.get(str(node.data), [1, -1])
            return limit([along(approach(point, side)) for side in sides], "a limit", finite=finite, plain=plain)
        if not x.symbol.is_whole:
            return limit([along(approach(point, 1))], "a limit", finite=finite, plain=plain)
        with attempt():
            if meter.effort:
                return one_sided(along(approach(point, 1)), whole=True, finite=finite)
        parities = [lambda u: u * (2 * point.direction), lambda u: u * (2 * point.direction) + 1]
        return limit(list(map(along, parities)), "a limit", whole=True, finite=finite)

    return run


def derivative(function: Function, point: Value) -> Value:
    """By a jet; where a part is not smooth, the whole may still be, so then by the limit of the quotient."""
    x = Jet.variable(point)
    try:
        return entrywise(lambda y: x.coefficient(y, 1), function(x))
    except Unknown:
        if not is_real(point) or type(point) is arb and not point.is_exact() or meter.spent > meter.limit:
            raise
    here = function(point)

    def quotient(side: int) -> Function:
        return lambda u: entrywise(lambda y: y * u * side, function(divide(fmpq(side), u) + point) - here)

    slope = limit([quotient(1), quotient(-1)], "a derivative")
    if any(type(y) is Infinite for y in cells(slope)):
        raise Undefined("an infinite derivative")
    return slope


def gradient(function: Function, point: Value) -> list[Value]:
    """The derivative by each entry of the point."""
    entries = cells(point)
    return [
        derivative(lambda t: function(like(point, [*entries[:k], t, *entries[k + 1 :]])), x)  # noqa: B023
        for k, x in enumerate(entries)
    ]


@rule("diff", "hessian")
def _derivative(node: Node) -> Code:
    variable, close, where = node.args[0], bound(*node.args[:2]), compiled(node.args[2])

    def run(scope: Scope) -> Value:
        body, point = close(scope), fitted(variable, where(scope))
        if not variable.shape:
            meter.charge(2 * cost(node))
            return derivative(body, point)

        def scalar(x: Value) -> Value:
            meter.charge(2 * cost(node))
            return cells(body(x))[0]

        if node.op == "diff":
            return like(point, gradient(scalar, point))
        rows = gradient(lambda x: Matrix.column(gradient(scalar, x)), point)
        return Matrix(len(rows), len(rows), [entry for row in rows for entry in row.entries])

    return run
