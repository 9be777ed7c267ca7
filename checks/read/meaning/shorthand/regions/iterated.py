"""An integral over a region as an iterated one: in polar coordinates if it is round, else variable by variable."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import permutations
from itertools import product as choices
from math import cos, pi, sin

from .....tree import INFINITY, PI, TRUE, TWO, ZERO, Node, Symbol, call, fresh, make, num, substitute, var
from ....numbers.estimates import estimate
from ...sizes import is_infinite, tidy
from ..linear import combination, difference, negative, product, total
from ..signs import Signs
from .bounds import Bounds, bounds_of

_SECTORS = 8  # of a turn; their edges are the axes and the diagonals


def iterated(body: Node, variables: list[Node], constraints: list[Node], signs: Signs) -> Node | None:
    """The integral where each constraint is at most 0. The first variable is innermost, unless another is simpler."""
    found = [form for order in permutations(variables) if (form := _in_order(body, list(order), constraints, signs))]
    return min(found, key=_awkwardness, default=None)


def _awkwardness(integral: Node) -> tuple[int, int]:
    """How many case distinctions it has, and how many roots of what varies."""
    parts = list(integral.walk())
    roots = sum(part.data == "sqrt" and not part.free <= integral.free for part in parts)
    return sum(part.op == "cases" or part.data in ("max", "min") for part in parts), roots


def _in_order(body: Node, variables: list[Node], constraints: list[Node], signs: Signs) -> Node | None:
    constraints = [part for part in dict.fromkeys(map(tidy, constraints)) if not signs.in_order(part, ZERO)]
    if not variables:
        return _provided(body, constraints)
    if len(variables) > 1 and (round_form := _in_polar_coordinates(body, variables, constraints, signs)):
        return round_form
    x, *outer = variables
    known = signs.with_positive(*(y for y in outer if tidy(negative(y)) in constraints))
    bounds = Bounds()
    for constraint in constraints:
        if (own := bounds_of(x, constraint, known)) is None:
            return None
        bounds = Bounds(bounds.lower + own.lower, bounds.upper + own.upper, bounds.others + own.others)
    lower = _greatest(bounds.lower, known)
    upper = [tidy(negative(end)) for end in _greatest([tidy(negative(end)) for end in bounds.upper], known)]
    low = reduce(lambda a, b: call("max", a, b), lower) if lower else negative(INFINITY)
    high = reduce(lambda a, b: call("min", a, b), upper) if upper else INFINITY
    integral = make("integral", x, body, low, high)
    has_room = [difference(a, b) for a, b in choices(lower, upper) if not known.in_order(a, b)]
    if found := _in_order(integral, outer, bounds.others + has_room, signs):
        return found
    found = _in_order(_provided(integral, has_room), outer, bounds.others, signs)
    return found if found and not any(map(is_infinite, found.walk())) else None


def _provided(value: Node, constraints: list[Node]) -> Node:
    """The value, or 0 where the region is empty."""
    conditions = [make("le", constraint, ZERO) for constraint in constraints]
    if not conditions:
        return value
    return make("cases", value, conditions[0] if len(conditions) == 1 else make("and", *conditions), ZERO, TRUE)


def _greatest(ends: list[Node], signs: Signs) -> list[Node]:
    """The ends that are not evidently below another."""
    kept: list[Node] = []
    for end in ends:
        if not any(signs.in_order(end, other) for other in kept):
            kept = [other for other in kept if not signs.in_order(other, end)] + [end]
    return kept


def _in_polar_coordinates(body: Node, variables: list[Node], constraints: list[Node], signs: Signs) -> Node | None:
    """For a disc, a ring, a ball or a shell about the origin, or a part of one between axes and diagonals."""
    taken = body.free.union(*(part.free for part in (*variables, *constraints)))
    r, theta, phi = (fresh(var(Symbol(name)), taken) for name in ("r", r"\theta", r"\phi"))
    letters = frozenset(x.symbol for x in variables)
    radial = [_by_radius(constraint, variables, r) for constraint in constraints]
    angular = [constraint for constraint in radial if constraint.free & letters]
    radial = [constraint for constraint in radial if constraint not in angular]
    body = _by_radius(body, variables, r)
    if not any(r.symbol in part.free for part in radial) and (r.symbol not in body.free or body.free & letters):
        return None
    x, y, *heights = sorted(variables, key=lambda variable: variable.symbol.name)
    sine, cosine = call("sin", theta), call("cos", theta)
    if heights:
        (z,) = heights
        horizontal = [r, call("sin", phi)]
        body = _by_radius(body, [x, y], product(horizontal))
        values = {x: product([*horizontal, cosine]), y: product([*horizontal, sine]), z: product([r, call("cos", phi)])}
        element = [make("pow", r, TWO), call("sin", phi)]
        vertical = [constraint for constraint in angular if constraint.free & letters == z.free]
        level = [constraint for constraint in angular if constraint not in vertical]
        arcs = [(phi, _arc(vertical, z, x, _SECTORS // 2)), (theta, _arc(level, x, y, _SECTORS))]
    else:
        values, element = {x: product([r, cosine]), y: product([r, sine])}, [r]
        arcs = [(theta, _arc(angular, x, y, _SECTORS))]
    integrand = product([substitute(body, {letter.symbol: value for letter, value in values.items()}), *element])
    found = _from_the_origin(integrand, r, radial, signs)
    for angle, arc in arcs:
        found = make("integral", angle, found, *arc) if found and arc else None
    return found


def _from_the_origin(integrand: Node, r: Node, constraints: list[Node], signs: Signs) -> Node | None:
    """The integral by the radius, with the bound r ≥ 0 that its being positive would leave unsaid."""
    found = [bounds_of(r, constraint, signs.with_positive(r)) for constraint in constraints]
    linear = [negative(r)]
    for bounds in found:
        if bounds is None:
            return None
        linear += [difference(end, r) for end in bounds.lower] + [difference(r, end) for end in bounds.upper]
        linear += bounds.others
    return _in_order(integrand, [r], linear, signs)


def _by_radius(node: Node, variables: list[Node], radius: Node) -> Node:
    """With the sum of the squares of the variables as the square of the radius, and its root as the radius."""
    if node.free.isdisjoint(variables[0].free):
        return node
    squares = [make("pow", x, TWO) for x in variables]
    if node.op == "add" and (form := combination(node, squares.__contains__)):
        weights = {tidy(total([c for c, part in form.terms if part == square])) for square in squares}
        if len(weights) == 1 and weights != {ZERO}:
            return total([_by_radius(form.rest, variables, radius), product([*weights, make("pow", radius, TWO)])])
    node = node.map(lambda arg: _by_radius(arg, variables, radius))
    return radius if node == call("sqrt", make("pow", radius, TWO)) else node


def _arc(constraints: list[Node], x: Node, y: Node, count: int) -> tuple[Node, Node] | None:
    """The angles, within the first `count` sectors, between which the constraints on a direction all hold."""
    inside = set(range(count))
    for constraint in constraints:
        form = combination(constraint, lambda part: part in (x, y))
        if form is None or tidy(form.rest) != ZERO:
            return None
        a, b = (estimate(total([c for c, part in form.terms if part == letter])) for letter in (x, y))
        if a is None or b is None or not (a or b) or (a and b and abs(a) != abs(b)):
            return None
        inside &= {k for k, angle in _middles(count) if a * cos(angle) + b * sin(angle) < 0}
    if not inside:
        return None
    first = next((k for k in sorted(inside) if (k - 1) % _SECTORS not in inside), 0)
    first -= _SECTORS if first + len(inside) > _SECTORS else 0
    low, high = (Fraction(2 * k, _SECTORS) for k in (first, first + len(inside)))
    return _times_pi(low), _times_pi(high)


def _middles(count: int) -> Iterator[tuple[int, float]]:
    return ((k, (2 * k + 1) * pi / _SECTORS) for k in range(count))


def _times_pi(share: Fraction) -> Node:
    return product([num(share), PI]) if share else ZERO
