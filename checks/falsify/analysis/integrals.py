"""The rule for integrals, which tries each method in turn: closed forms, then enclosures, then an estimate."""

from contextlib import suppress
from itertools import islice

from flint import arb, ctx, fmpq

from ...tree import BINDERS, Node
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.algebra import scalar_code
from ..evaluate.compiler import Code, Rule, bound, compiled, cost, filled, result_of
from ..evaluate.conditions import GRAZING_ROOT, switches
from ..evaluate.scope import Scope, provenance_of
from ..evaluate.truth import is_below
from ..numbers.certainty import Doubt, Provenance, Result, Uncertified, marked, unwrapped
from ..numbers.functions import called
from ..numbers.polynomials import coefficients
from ..numbers.reals import NIL, UNIT, Function, Value, hull, is_infinite, midpoint, total
from ..numbers.scalars import Extension, divide, exp, power, sqrt
from .closed_forms import Subinterval, in_closed_form, subintervals
from .enclosures import enclose_improper, enclose_smooth
from .iterated import as_single
from .oscillatory import Oscillation, oscillation_in
from .quadrature import estimate_integral
from .roots import roots
from .series import each_entry

MOST_CORNERS = 8  # for each quantity whose zeros they are
TAIL_START = 16  # the least start that an expansion may have
GRAZE = 1e-2  # the widest ball around zero whose square root is taken
ENCLOSING_BITS = 192


def integrate(
    function: Function, low: Value, high: Value, work: int, corners: list[Value], lenient: Function | None = None
) -> Result:
    """The improper integral, which may be only an estimate. `corners` are points where the function may not be smooth.

    `lenient` is the same function with square roots that may graze zero, to be tried in the last resort.
    """
    is_proper = not (is_infinite(low) or is_infinite(high))
    if is_proper:
        with attempt(), suppress(Undefined):
            return _of_polynomial(function, low, high)
    if isinstance(low, Extension) or isinstance(high, Extension):
        corners = []
    elif is_below(high, low):
        value, doubt = unwrapped(integrate(function, high, low, work, corners, lenient))
        return marked(-value, doubt)
    elif low == high:
        return NIL
    pieces = subintervals(low, high, corners)
    with attempt(), suppress(Undefined):
        return total([in_closed_form(function, piece) for piece in pieces])
    if len(pieces) == 1 and is_infinite(low) and is_infinite(high):
        pieces = subintervals(low, high, [NIL])
    if meter.effort:
        with ctx.workprec(ENCLOSING_BITS):
            with attempt():
                return enclose_improper(function, pieces, work)
            if is_proper:
                with attempt(), suppress(Undefined):
                    return enclose_smooth(function, low, high, work)
            if lenient is not None:
                with attempt():
                    return enclose_improper(lenient, pieces, work)
    return _estimate(function, pieces, work)


def _of_polynomial(function: Function, low: Value, high: Value) -> Value:
    terms = ((fmpq(degree + 1), c) for degree, c in coefficients(function).items())
    return total([(power(high, k) - power(low, k)) * (1 / k) * c for k, c in terms])


def _estimate(function: Function, pieces: list[Subinterval], work: int) -> Result:
    provenance = Provenance()
    try:
        parts = [provenance.take(estimate_integral(function, low, high, work)) for low, high in pieces]
    except Undefined as error:  # perhaps at one point only
        raise Unknown(f"an integrand involves {error}") from error
    return provenance.mark(total(parts))


def corners_of(functions: list[Function]) -> list[Value]:
    """Some zeros of each function."""
    return [root for function in functions for root in islice(roots(function, [UNIT]), MOST_CORNERS)]


def _peaks(exponent: Function) -> list[Value]:
    """Where a Gaussian factor has its mass, which nodes spread around the origin could miss."""
    with attempt(), suppress(Undefined):
        terms = coefficients(exponent, 2)
        return [midpoint(divide(terms.get(1, NIL), terms.get(2, NIL) * -2))]
    return []


def _oscillating(integrand: Oscillation, low: Value, high: Value, work: int, corners: list[Value]) -> Result:
    """In closed form over a finite range; else a tail at each infinite end, and the part between."""
    finite_ends = [end for end in (low, high) if not is_infinite(end)]
    if len(finite_ends) == 2:
        if not low < high:
            raise Unknown("a range may be reversed")
        return total([integrand.by_parts(piece) for piece in subintervals(low, high, corners)])
    start = fmpq(max([TAIL_START, *(2 * abs(midpoint(end)).ceil() for end in finite_ends)]))
    tails = [
        integrand.tail(start, end.direction) * (end.direction * side)
        for end, side in ((low, -1), (high, 1))
        if is_infinite(end)
    ]
    low, high = (start * end.direction if is_infinite(end) else end for end in (low, high))
    corners = corners + [fmpq(k) for k in (-4, 0, 4)]  # an amplitude changes fastest near the origin
    between, doubt = unwrapped(integrate(integrand, low, high, work, corners))
    return marked(total([*tails, between]), doubt)


def _grazing_root(node: Node) -> Code:
    """A square root whose argument, where it may touch zero, is presumed not to cross it."""
    (argument,) = map(scalar_code, node.args)

    def run(scope: Scope) -> Result:
        x = argument(scope)
        if type(x) is arb and x.contains(0) and 0 < x.rad() < GRAZE:
            return Uncertified(hull(NIL, x.upper().sqrt()), Doubt.IF_DEFINED)
        return sqrt(x)

    return run


def _with_grazing_roots(node: Node) -> Node:
    """For an integrand only. If the presumption is wrong there, the integral is undefined, so the claim still fails."""
    node = node.map(_with_grazing_roots)
    return Node(GRAZING_ROOT, node.args) if called(node).value is sqrt else node


def _integral(node: Node) -> Code:
    x, body, lower, upper = node.args
    close, work = bound(x, body), cost(body)
    start, stop = compiled(lower), compiled(upper)
    parts = list(body.walk())
    bends = [bound(x, switch) for switch in dict.fromkeys(switches(body)) if x.symbol in switch.free]
    exponents = [bound(x, *part.args) for part in parts if called(part).value is exp and x.symbol in part.free]
    oscillation = oscillation_in(body, x)
    has_roots = any(called(part).value is sqrt for part in parts)
    may_graze = has_roots and not body.shape and all(part.op not in BINDERS for part in parts)
    close_leniently = bound(x, _with_grazing_roots(body)) if may_graze else None

    def run(scope: Scope) -> Result:
        low, high = start(scope), stop(scope)
        corners = corners_of([bend(scope) for bend in bends])
        ends_vary = isinstance(low, Extension) or isinstance(high, Extension)
        if oscillation and not ends_vary and low != high:
            with attempt():
                return _oscillating(oscillation(scope), low, high, work, corners)
        if is_infinite(low) or is_infinite(high):
            corners += [peak for exponent in exponents for peak in _peaks(exponent(scope)) if peak not in corners][:1]
        lenient = close_leniently(scope) if close_leniently else None

        def integral(function: Function) -> Value:
            return provenance_of(scope).take(integrate(function, low, high, work, corners, lenient))

        return each_entry(integral, close(scope), filled(node, scope, NIL))

    return run


def _single_or_double(node: Node) -> Code:
    directly, single = _integral(node), as_single(node)
    if single is None:
        return directly

    def run(scope: Scope) -> Result:
        with attempt(), suppress(Undefined):
            value, doubt = unwrapped(result_of(single, scope))
            return marked(value, doubt | Doubt.IF_DEFINED)
        return directly(scope)

    return run


RULES: dict[str, Rule] = {"integral": _single_or_double, GRAZING_ROOT: _grazing_root}
