"""The bounds that an inequality of the first or second degree puts on a variable."""

from dataclasses import dataclass, field

from .....tree import ONE, TWO, ZERO, Node, make, num
from ...sizes import tidy
from ..linear import combination, difference, negative, product, total
from ..signs import Signs


@dataclass
class Bounds:
    """The variable is above the one kind and below the other, where the `others`, free of it, are at most 0."""

    lower: list[Node] = field(default_factory=list)
    upper: list[Node] = field(default_factory=list)
    others: list[Node] = field(default_factory=list)


def bounds_of(x: Node, constraint: Node, signs: Signs) -> Bounds | None:
    """What `constraint ≤ 0` says of x. None unless it is evidently an interval."""
    if x.free.isdisjoint(constraint.free):
        return Bounds(others=[constraint])
    square = make("pow", x, TWO)
    form = combination(constraint, lambda part: part in (x, square))
    if form is None:
        return _of_shifted(x, constraint, signs)
    a, b = (tidy(total([c for c, part in form.terms if part == power])) for power in (square, x))
    c = tidy(form.rest)
    if a == ZERO:
        if b == ZERO:
            return Bounds(others=[c])
        end = _over(negative(c), b)
        return {1: Bounds(upper=[end]), -1: Bounds(lower=[end])}.get(signs.of(b))
    centre = _over(negative(b), tidy(product([TWO, a])))
    radicand = tidy(difference(_squared(centre), _over(c, a)))
    reach = signs.root(radicand)
    if signs.of(a) == 1:
        return Bounds([tidy(difference(centre, reach))], [tidy(total([centre, reach]))], [negative(radicand)])
    is_outside_circle = signs.of(a) == -1 and b == ZERO and x in signs.positive
    return Bounds(lower=[reach]) if is_outside_circle and signs.of(radicand, strictly=False) == 1 else None


def _of_shifted(x: Node, constraint: Node, signs: Signs) -> Bounds | None:
    """For a constraint that has x only in a square such as (x − a)²."""
    squares = {part for part in constraint.walk() if part.op == "pow" and part.args[1] == TWO and x.free <= part.free}
    if len(squares) != 1:
        return None
    (square,) = squares
    base, _ = square.args
    outer, inner = combination(constraint, square.__eq__), combination(base, x.__eq__)
    if outer is None or inner is None or x.free <= outer.rest.free:
        return None
    weight, slope = (tidy(total([c for c, _ in form.terms])) for form in (outer, inner))
    if x.free <= weight.free or signs.of(weight) != 1 or not signs.of(slope):
        return None
    radicand = _over(negative(outer.rest), weight)
    reach = signs.root(radicand)
    low, high = (_over(difference(end, inner.rest), slope) for end in (negative(reach), reach)[:: signs.of(slope)])
    return Bounds([low], [high], [negative(radicand)])


def _over(top: Node, bottom: Node) -> Node:
    if bottom.op == "num" or top == ZERO:
        return tidy(product([num(1 / bottom.value), top])) if top != ZERO else ZERO
    if bottom.op == "div" and bottom.args[0] == ONE:
        return product([tidy(top), bottom.args[1]])
    return make("div", tidy(top), bottom)


def _squared(term: Node) -> Node:
    return num(term.value**2) if term.op == "num" else make("pow", term, TWO)
