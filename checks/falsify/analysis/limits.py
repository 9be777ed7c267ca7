"""Limits, from asymptotic expansions or, failing that, estimated from values far out."""

from contextlib import suppress
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from ...tree import BINDERS, INFINITY, Node
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import Code, Rule, bound, compiled
from ..evaluate.conditions import is_estimated
from ..evaluate.scope import FINITE, Scope, provenance_of
from ..evaluate.truth import differ
from ..numbers import growth as rates
from ..numbers.asymptotic import Expansion, Phase
from ..numbers.certainty import Doubt, Provenance, Result, Uncertified, estimated, marked
from ..numbers.matrices import entries_of, shaped_like
from ..numbers.reals import NIL, UNIT, Function, Infinite, Value, ball, compose, is_infinite, sign
from ..numbers.scalars import power

FAR = fmpq(2**200)  # where a limit's expansion starts: past any constant that a page is likely to hold
DEPTHS = (3, 6, 10)  # the numbers of terms that are tried
SHARES = (fmpq(1, 7), fmpq(4, 11), fmpq(9, 13))  # of a period, with no symmetry between them
SIDES = {"+": (1,), "-": (-1,), "": (1, -1)}


def approach(point: Value, side: int) -> Function:
    """x as a function of u, which nears the point from one side as u goes to infinity."""
    if is_infinite(point):
        return lambda u: u * point.direction
    return lambda u: power(u, -UNIT) * side + point


def end_value(expansion: Expansion, finite: bool = False) -> Result:
    """The limit of an expansion. With `finite`, rising terms that seem to cancel are presumed to, with that doubt."""
    doubt = Doubt.NONE
    for term in expansion.terms:
        trend = rates.direction(term.growth)
        if trend == -1:
            break
        may_vanish = ball(term.coefficient).contains(0)
        if trend == 1 and not may_vanish and term is expansion.leading:
            return Infinite(sign(term.coefficient))
        if trend is None or term.rough:
            raise Unknown("a limit cannot be found")
        if trend == 0:
            return marked(term.coefficient, doubt)
        if not (finite and may_vanish):
            raise Unknown("a limit cannot be found")
        doubt = Doubt.IF_FINITE
    return marked(NIL, doubt)


def limit_at_infinity(function: Function, whole: bool = False, finite: bool = False) -> Result:
    """The limit of a function of u, with as few terms as will do. It is certified unless `finite` is presumed.

    >>> limit_at_infinity(lambda u: (u * 3 + 1) * power(u * 2, -UNIT))
    3/2
    """
    for depth in DEPTHS:
        with attempt():
            u = Expansion.variable(FAR, depth, whole)
            value, provenance = function(u), Provenance()
            ends = [provenance.take(end_value(u.of(entry), finite)) for entry in entries_of(value)]
            return provenance.mark(shaped_like(value, ends))
    raise Unknown("a limit cannot be found")


def _oscillates(function: Function) -> bool:
    """Whether it certainly has different limits along two sequences."""
    found: list[Value] = []
    for share in SHARES:
        with attempt(), suppress(Undefined):
            u = Expansion.variable(FAR, DEPTHS[1], phase=Phase(share))
            found.append(end_value(u.of(function(u))))
    return any(differ(found[0], other) for other in found[1:])


def _distances(a: Value, b: Value) -> list[Value]:
    return [abs(ball(x) - ball(y)) for x, y in zip(entries_of(a), entries_of(b))]


@dataclass(frozen=True)
class Limit:
    """One limit to be taken. Each path is a function of u, which goes to infinity."""

    provenance: Provenance  # that of the node whose value it is
    name: str = "a limit"  # in a message
    whole: bool = False  # u takes only whole values
    finite: bool = False  # it may be presumed finite
    pointwise: bool = False  # the function is evaluated at single points only, never over a range of an inner variable

    def along(self, paths: list[Function]) -> Value:
        """The common limit along one or two paths, of which one may lie outside the function's domain."""
        values, faults = [], []
        for path in paths:
            try:
                values.append(self.provenance.take(self._along_one(path)))
            except Undefined as error:
                faults.append(error)
            except Unknown:
                if self.pointwise and not self.whole and _oscillates(path):
                    raise Undefined(f"{self.name} of something that oscillates") from None
                raise
        if faults and (self.whole or not values):
            raise faults[0]
        if faults:
            self.provenance.note(Doubt.IF_DEFINED)
        if any(map(differ, entries_of(values[0]), entries_of(values[-1]))):
            ways = "even and odd numbers" if self.whole else "the two sides"
            raise Undefined(f"{self.name} that differs between {ways}")
        return values[0]

    def _along_one(self, path: Function) -> Result:
        if meter.effort == 0:
            with attempt(), suppress(Undefined):
                return self._estimate(path, self.whole)
        with attempt():
            return limit_at_infinity(path, self.whole, self.finite)
        with suppress(Undefined):
            return self._estimate(path, self.whole)
        return self._estimate(path, whole=True)  # (-1)^n / n is meant as a sequence, even if n was not declared whole

    def _estimate(self, path: Function, whole: bool) -> Uncertified:
        """The value far out, if going much further changes it little."""
        offsets = (0, 1) if whole else SHARES  # whole numbers alone would hide some oscillations
        with ctx.workprec(1024):
            near, far = (path(fmpq(2**bits) + offset) for bits, offset in zip((90, 120), offsets))
            changes = _distances(near, far)
            if self.provenance.has_estimate:  # an integral's mass may by now be in a peak too narrow to be found
                changes += [change * 1e-8 for change in _distances(path(fmpq(2**16)), far)]
        if not all(change < 1e-10 for change in changes):
            raise Unknown("a limit cannot be estimated")
        entries = [ball(y) + arb(0, change.upper() + 1e-30) for y, change in zip(entries_of(far), changes)]
        return estimated(shaped_like(far, entries))


def _up_to_infinity(node: Node) -> Node | None:
    """The series, infinite product or improper integral that a limit spells out, if it does."""
    match node.args:
        case (x, Node("sum" | "prod" | "integral", (index, term, low, high)) as body, goal):
            endless = Node(body.op, (index, term, low, goal), shape=body.shape)
            if goal == INFINITY and high == x and x.symbol not in endless.free:
                return endless
    return None


def _by_whole_steps(integral: Code) -> Code:
    """An integral up to n may converge, as that of sin(2 pi x) does, where the improper integral does not."""

    def run(scope: Scope) -> Value:
        try:
            return integral(scope)
        except Undefined as error:
            raise Unknown("a limit cannot be found") from error

    return run


def _limit(node: Node) -> Code:
    x, body, goal = node.args
    if (endless := _up_to_infinity(node)) is not None:
        code = compiled(endless)
        return _by_whole_steps(code) if x.symbol.is_whole and body.op == "integral" else code
    close, where = bound(x, body), compiled(goal)
    has_binders = any(part.op in BINDERS and part.op != "diff" for part in body.walk())
    pointwise = not (body.shape or is_estimated(body) or has_binders)

    def run(scope: Scope) -> Result:
        function, point = close(scope), where(scope)
        is_sequence = x.symbol.is_whole and is_infinite(point)
        limit = Limit(provenance_of(scope), whole=is_sequence, finite=scope.get(FINITE) == node, pointwise=pointwise)
        sides = (1,) if is_infinite(point) else SIDES[str(node.data or "")]
        paths = [compose(function, approach(point, side)) for side in sides]
        if not is_sequence:
            return limit.along(paths)
        if meter.effort:
            with attempt():
                return limit_at_infinity(paths[0], whole=True, finite=limit.finite)
        step = 2 * point.direction
        return limit.along([lambda u: function(u * step), lambda u: function(u * step + 1)])

    return run


RULES: dict[str, Rule] = {"limit": _limit}
