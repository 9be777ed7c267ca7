"""What the solver is told of the elementary functions. Every formula made here is true of all defined atoms."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise

from ...elementary import ELEMENTARY, Bound, Elementary
from ...tree import PI, E, Node, call
from ..kernel.factors import base, fraction, reciprocal
from ..kernel.function_terms import polynomial_at
from ..kernel.normal_form import Atom, Poly, atom_of, read, size_of
from ..kernel.rules import NoProof
from .solver import Constraint, connect, nonnegative, positive, same_sign, zero

# A point of a function's graph; unless said otherwise, (u, exp u).
Point = tuple[Poly, Poly]
MOST_POINTS = 7
_PI = Poly.atom(PI)
_HALF_PI = _PI * Fraction(1, 2)


def _if(condition: Constraint, *conclusions: Constraint) -> Constraint:
    return connect("=>", condition, connect("and", *conclusions))


def _inside(low: Poly, x: Poly, high: Poly) -> Constraint:
    return connect("and", positive(x - low), positive(high - x))


def _within(x: Poly, radius: Poly) -> Constraint:
    return connect("and", nonnegative(radius - x), nonnegative(radius + x))


def _abs(y: Poly, x: Poly) -> list[Constraint]:
    return [nonnegative(y), connect("or", zero(y - x), zero(y + x))]


def _sign(y: Poly, x: Poly) -> list[Constraint]:
    return [same_sign(y, x), connect("or", zero(y), zero(y - 1), zero(y + 1))]


def _between_zeros(y: Poly, x: Poly, zeros: list[Poly], first_sign: int) -> Iterator[Constraint]:
    """y vanishes at each of the zeros, and its sign alternates between them."""
    for k, (low, high) in enumerate(pairwise(zeros)):
        yield _if(_inside(low, x, high), positive(y * first_sign * (-1) ** k))
    for point in zeros:
        yield _if(zero(x - point), zero(y))


def _sin(y: Poly, x: Poly) -> list[Constraint]:
    zeros = [_PI * k for k in range(-2, 3)]
    return [_within(y, Poly.number(1)), same_sign(x - y, x), *_between_zeros(y, x, zeros, 1)]


def _cos(y: Poly, x: Poly) -> list[Constraint]:
    zeros = [_HALF_PI * k for k in range(-3, 6, 2)]
    sine = Poly.atom(call("sin", x.node))
    circle = Constraint("circle", (zero(y), zero(sine)))
    return [circle, _if(zero(x), zero(y - 1)), *_between_zeros(y, x, zeros, -1)]


def _of_row(row: Elementary, atom: Atom) -> Iterator[Constraint]:
    """The domain, sign and bounds, as far as they are polynomial. The solver is left to prove a bound's premises."""
    domain = [Bound("the domain", condition) for condition in row.domain or ()]
    for bound in (*domain, *row.sign_and_bounds):
        with suppress(NoProof):
            conclusion = _comparison(bound.conclusion.node, atom)
            premises = [_comparison(premise.node, atom) for premise in bound.premises]
            yield _if(connect("and", *premises), conclusion) if premises else conclusion


def _comparison(relation: Node, atom: Atom) -> Constraint:
    match relation:
        case Node("eq", (Node("call", (left,), "sign"), Node("call", (right,), "sign"))):
            return same_sign(polynomial_at(left, atom), polynomial_at(right, atom))
        case Node("lt" | "le" | "eq", (left, right)):
            compare = {"lt": positive, "le": nonnegative, "eq": zero}[relation.op]
            return compare(polynomial_at(right, atom) - polynomial_at(left, atom))
    raise NoProof("not a comparison", relation)


# What takes the place of a function's row: kind -> (value, argument) -> formulas
_OF_FUNCTION: dict[str, Callable[[Poly, Poly], list[Constraint]]] = {
    "abs": _abs,
    "sign": _sign,
    "sin": _sin,
    "cos": _cos,
    "ln": lambda y, x: [positive(x)],
}
INCREASING = frozenset(row.name for row in ELEMENTARY.values() if row.increasing)


def of_atom(atom: Atom) -> list[Constraint]:
    """What is true of one atom and its arguments."""
    y = base(atom)
    if atom.kind in _OF_FUNCTION:
        return _OF_FUNCTION[atom.kind](y, atom.argument)
    if atom.kind in ELEMENTARY:
        return list(_of_row(ELEMENTARY[atom.kind], atom))
    if atom.kind == "delta":
        i, j = arguments(atom)
        equal = zero(i - j)
        return [_if(equal, zero(y - 1)), connect("or", equal, zero(y))]
    if atom.kind == "pow":
        return _of_power(y, *arguments(atom))
    return []


def _of_power(y: Poly, x: Poly, n: Poly) -> list[Constraint]:
    """What is true of y = x^n."""
    if x == -1:
        return [connect("or", zero(y - 1), zero(y + 1)), _if(zero(n), zero(y - 1))]
    grows = [_if(nonnegative(x), same_sign(y - 1, x - 1)), _if(zero(x), zero(y))]
    return [
        _if(zero(n), zero(y - 1)),
        _if(zero(n - 1), zero(y - x)),
        _if(positive(x), positive(y)),
        _if(zero(y), zero(x)),
        _if(positive(n), *grows, _if(_within(x, Poly.number(1)), _within(y, Poly.number(1)))),
    ]


def arguments(atom: Atom) -> list[Poly]:
    """The normal forms inside an atom that this module or its congruence looks into."""
    if atom.is_compound:
        return [atom.argument]
    if atom.node.op in ("call", "pow", "delta", "apply", "entry"):
        return [read(arg) for arg in atom.node.args if not arg.shape]
    return []


def of_pairs(atoms: Iterable[Atom]) -> Iterator[Constraint]:
    """Equal arguments give equal values, and monotone functions keep order."""
    for a, b in combinations([atom for atom in atoms if not atom.is_compound and arguments(atom)], 2):
        if _head(a) != _head(b) or a.kind in ("exp", "ln", "abs", "sign", "delta"):
            continue
        rise, runs = base(a) - base(b), [x - y for x, y in zip(arguments(a), arguments(b))]
        if a.kind in INCREASING:
            yield same_sign(rise, runs[0])
        elif not any(run.constant for run in runs):
            yield _if(connect("and", *map(zero, runs)), zero(rise))
        if a.kind in ("sin", "cos"):
            yield from of_sine_or_cosine(a.kind, (a.argument, base(a)), (b.argument, base(b)))
        elif a.kind == "gamma":
            yield from _of_gammas(a, b)
        elif a.kind == "pow":
            (x, m), (y, n) = arguments(a), arguments(b)
            comparable = connect("and", nonnegative(x), nonnegative(y), zero(m - n), positive(m))
            yield _if(comparable, same_sign(rise, x - y))


def _of_gammas(a: Atom, b: Atom) -> Iterator[Constraint]:
    """Gamma increases from 1.4616 on, and Gamma(x - 1) = Gamma(x)/(x - 1)."""
    x, y = a.argument - 1, b.argument - 1
    rises = {Fraction(1, 2): base(a) - base(b), Fraction(3, 2): base(a) * y - base(b) * x}
    for start, rise in rises.items():
        yield _if(connect("and", nonnegative(x - start), nonnegative(y - start)), same_sign(rise, x - y))


def of_sine_or_cosine(kind: str, first: Point, second: Point) -> Iterator[Constraint]:
    """Between two points of a sine or cosine the slope is at most 1, and between two extrema it has one sign."""
    (u, v), (s, t) = first, second
    run, rise = u - s, v - t
    yield connect("or", _within(rise, run), _within(rise, -run))
    for k in range(-1, 3):
        middle = _PI * k if kind == "sin" else _PI * k - _HALF_PI
        monotone = connect("and", *(_within(x - middle, _HALF_PI) for x in (u, s)))
        yield _if(monotone, same_sign(rise, -run if k % 2 else run))


def _head(atom: Atom) -> object:
    """What two atoms share if they are the same function, perhaps of different numbers."""
    return atom.node.op, atom.node.data, [arg if arg.shape else None for arg in atom.node.args]


def exponent_of(atom: Atom) -> Poly | None:
    """The u for which the atom is exp u, if it is an exponential."""
    if atom.node == E:
        return Poly.number(1)
    return atom.argument if atom.kind == "exp" else None


def points(polys: Iterable[Poly], atoms: Iterable[Atom]) -> list[Point]:
    """The exponentials and logarithms in sight: alone, and in the combinations that normal forms have split."""
    found = [point for poly in polys for point in _points_in(poly)]
    for atom in atoms:
        if atom.kind == "ln":
            found.append((base(atom), atom.argument))
        elif atom.kind == "exp":
            found.append((atom.argument, base(atom)))
    distinct: dict[Poly, Poly] = {}
    for u, v in found:
        if u and u not in distinct and -u not in distinct:
            distinct[u] = v
    return list(distinct.items())[:MOST_POINTS]


@lru_cache(maxsize=1 << 12)
def _points_in(poly: Poly) -> tuple[Point, ...]:
    """The products of exponentials and the sums of logarithms in one normal form."""
    found: list[Point] = []
    powers = list(poly.split(lambda atom: exponent_of(atom) is not None))
    for monomial in filter(None, powers):
        found.append((Poly.sum((exponent_of(a) or Poly({})) * k for a, k in monomial), Poly({monomial: 1})))
    divides_by_log = any(atom.kind == "ln" and k < 0 for monomial in poly.terms for atom, k in monomial)
    cleared = fraction(poly)[0] if divides_by_log else poly
    for logs in cleared.split(lambda atom: atom.kind != "ln").values():
        found += _combined_logarithms(logs)
    return tuple(found)


def _combined_logarithms(poly: Poly) -> Iterator[Point]:
    """A sum of small multiples of logarithms is the logarithm of a product of powers."""
    logs = [(atom, poly.terms[((atom, 1),)]) for atom in poly.atoms if ((atom, 1),) in poly.terms]
    varying = [(atom, c) for atom, c in logs if atom.node.free]
    unit = min((size_of(c) for _, c in varying or logs), default=1)
    for part in (logs, varying):
        weights = [(atom, Fraction(c, unit)) for atom, c in part]
        if len(part) > 1 and all(abs(k.numerator) * k.denominator <= 6 for _, k in weights):
            value = Poly.term((atom_of(atom.node.args[0]), k) for atom, k in weights)
            yield Poly.sum(base(atom) * k for atom, k in weights), value


def _above_tangent(u: Poly, v: Poly) -> Constraint:
    """exp u >= 1 + u, with equality at 0 alone."""
    return connect("or", positive(v - 1 - u), connect("and", zero(u), zero(v - 1)))


def of_points(graph: list[Point], tangents: int) -> Iterator[Constraint]:
    """The exponential increases; with `tangents` 1 it is above its tangent at 0, and with 2 above all of them."""
    for u, v in graph:
        yield same_sign(v - 1, u)
        if tangents and u.free:
            yield _above_tangent(u, v)
            yield _above_tangent(-u, reciprocal(v))
    for (u, v), (s, t) in combinations(graph, 2):
        if u.free or s.free:
            yield same_sign(v - t, u - s)
            yield same_sign(v * t - 1, u + s)
            if tangents > 1:
                yield _above_tangent(u - s, v * reciprocal(t))
                yield _above_tangent(s - u, t * reciprocal(v))
