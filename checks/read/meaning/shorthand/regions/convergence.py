"""An integral over a region is an iterated one only if it converges absolutely."""

from collections.abc import Iterator

from .....tree import ZERO, Node, Symbol
from ...sizes import is_infinite
from ..signs import Signs


def may_depend_on_order(iterated: Node, integrand: Node, variables: list[Node], signs: Signs) -> bool:
    """Whether it is improper, and a change of sign in an inner integral may hide that it diverges.

    In polar coordinates the radius is innermost, so that a divergence shows before the angles can cancel it.
    """
    ranges = [part.args for part in iterated.walk() if part.op == "integral" and part.args[0] in variables]
    if len(ranges) < 2:
        return False
    letters = {x.symbol for x in variables}
    at_edge = inside = signs
    for x, _, low, _ in ranges:  # the outermost comes first
        at_edge = at_edge.with_positive(x) if at_edge.of(low) == 1 else at_edge
        inside = inside.with_positive(x) if inside.in_order(ZERO, low) else inside
    numerators = [factor for factor, is_below in _factors(integrand) if not is_below]
    denominators = [below for part in integrand.walk() for below in _denominators(part)]
    has_pole = not all(at_edge.of(below) or _is_away_from_zero(below, letters, inside) for below in denominators)
    unbounded = {x.symbol for x, _, *ends in ranges if any(map(is_infinite, ends))}
    if not has_pole and not unbounded:
        return False
    inner = {x.symbol for x, *_ in ranges[1:]}
    changing = [factor for factor in numerators if factor.free & inner and not inside.of(factor, strictly=False)]
    damping = [factor.free for factor in numerators if (factor.op, factor.data) == ("call", "exp")]
    if not has_pole and unbounded <= frozenset().union(*damping):
        return any(part.data == "exp" for factor in changing for part in factor.walk())
    return bool(changing)


def _factors(term: Node, is_below: bool = False) -> Iterator[tuple[Node, bool]]:
    """Each factor, and whether it is in the denominator."""
    match term:
        case Node("mul" | "neg", parts):
            for part in parts:
                yield from _factors(part, is_below)
        case Node("div", (numerator, denominator)):
            yield from _factors(numerator, is_below)
            yield from _factors(denominator, not is_below)
        case _:
            yield term, is_below


def _denominators(term: Node) -> list[Node]:
    match term:
        case Node("div", (_, denominator)):
            return [denominator]
        case Node("pow", (base, exponent)) if exponent.op != "num" or exponent.value < 0:
            return [base]
    return []


def _is_away_from_zero(term: Node, letters: set[Symbol], signs: Signs) -> bool:
    """Whether it is evidently not 0 in the region or on its edge, as 1 + x + y is for positive x and y."""
    match term:
        case _ if term.free.isdisjoint(letters):
            return True
        case Node("add", parts):
            has_constant = any(part.free.isdisjoint(letters) and signs.of(part) == 1 for part in parts)
            return has_constant and signs.of(term, strictly=False) == 1
        case Node("pow", (base, _)) | Node("call", (base,), "sqrt"):
            return _is_away_from_zero(base, letters, signs)
        case Node("mul", parts):
            return all(_is_away_from_zero(part, letters, signs) for part in parts)
    return (term.op, term.data) == ("call", "exp")
