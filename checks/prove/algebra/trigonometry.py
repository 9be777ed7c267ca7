"""Sines and cosines, expanded by the addition formulas over the terms of their argument, and their inverses."""

from fractions import Fraction
from functools import reduce
from math import lcm, prod

from ...tree import PI, ZERO, Node, Symbol, call, num, var
from ..kernel.build import HALF, add, between, both, eq, lt, mul, neg, power, replace, sub
from ..kernel.factors import base, cancel, fraction, is_zero
from ..kernel.goal import Goal
from ..kernel.matching import subterms
from ..kernel.normal_form import Atom, Monomial, Poly, Rational, atom_of, size_of
from ..kernel.signs import gap, is_comparison
from .functions import leading_sign, odd_function
from .integers import is_whole
from .powers import alternation

# (cosine, sine) of an angle
Turn = tuple[Poly, Poly]
# The expansion of sin(kx) has k/2 terms; beyond this it stays an atom.
HIGHEST_MULTIPLE = 24
LONGEST_EXPANSION = 128
_NO_TURN = Poly.number(1), Poly({})
_PI = atom_of(PI)
_COORDINATE = var(Symbol("w"))


def _root(n: int) -> Poly:
    return Poly.term([(atom_of(num(n)), HALF)])


def _compose(first: Turn, second: Turn) -> Turn:
    """The addition formulas."""
    (cos_a, sin_a), (cos_b, sin_b) = first, second
    return cos_a * cos_b - sin_a * sin_b, sin_a * cos_b + cos_a * sin_b


def _repeat(turn: Turn, times: int) -> Turn:
    """The cosine and sine of a whole multiple of an angle."""
    cosine, sine = reduce(_compose, [turn] * abs(times), _NO_TURN)
    return cosine, sine if times >= 0 else -sine


def _opaque(angle: Poly) -> Turn:
    """The cosine and sine as atoms."""
    return Poly.atom(call("cos", angle.node)), Poly.atom(call("sin", angle.node))


_TWELFTH = _root(2) * (_root(3) + 1) * Fraction(1, 4), _root(2) * (_root(3) - 1) * Fraction(1, 4)
# From 0 to a right angle, in steps of pi/12.
_TWELFTHS = [_repeat(_TWELFTH, k) for k in range(7)]


def _of_pi(multiple: Rational) -> Turn:
    """The cosine and sine of a rational multiple of pi, reduced to an angle of at most pi/4 or to a known one."""
    quarters, rest = divmod(multiple, HALF)
    twelfths = rest * 12
    if twelfths.denominator == 1:
        small = _TWELFTHS[int(twelfths)]
    elif rest < HALF / 2:
        small = _opaque(base(_PI) * rest)
    else:
        cosine, sine = _opaque(base(_PI) * (HALF - rest))
        small = sine, cosine
    return _compose(_repeat(_TWELFTHS[6], int(quarters) % 4), small)


def _of_term(goal: Goal, monomial: Monomial, c: Rational) -> Turn:
    if monomial == ((_PI, 1),):
        return _of_pi(c)
    turns = Poly({tuple(factor for factor in monomial if factor != (_PI, 1)): c})
    if (_PI, 1) in monomial and is_whole(turns):
        return alternation(turns), Poly({})
    if abs(c.numerator) > HIGHEST_MULTIPLE or not monomial and c.denominator > 4:
        return _repeat(_opaque(Poly({monomial: size_of(c)})), 1 if c > 0 else -1)
    return _repeat(_of_unit(goal, Poly({monomial: 1}) * Fraction(1, c.denominator)), c.numerator)


def _of_unit(goal: Goal, angle: Poly) -> Turn:
    """The cosine and sine of an angle that is no multiple of another."""
    match angle.node:
        case Node("call", (sine,), "arcsin"):
            return goal.poly(call("sqrt", sub(1, power(sine, 2)))), goal.poly(sine)
        case Node("call", (tangent,), "arctan"):
            cosine = goal.poly(power(add(1, power(tangent, 2)), -HALF))
            return cosine, cosine * goal.poly(tangent)
    return _opaque(angle)


def turn(goal: Goal, angle: Poly) -> Turn:
    """The cosine and sine of an angle, expanded unless that would be too long."""
    turns = [_of_term(goal, *term) for term in angle]
    length = prod(len(cosine.terms) + len(sine.terms) for cosine, sine in turns)
    if length > LONGEST_EXPANSION:
        sign = leading_sign(angle)
        return _repeat(_opaque(angle * sign), sign)
    goal.spend(length)
    return reduce(_compose, turns, _NO_TURN)


def of_sin_or_cos(goal: Goal, node: Node) -> Poly:
    angle = goal.poly(node.args[0])
    shortest = min(angle, cancel(angle), key=lambda form: len(form.terms))
    cosine, sine = turn(goal, shortest)
    return sine if node.data == "sin" else cosine


def of_arcsin_or_arctan(goal: Goal, node: Node) -> Poly:
    """A multiple of pi/12 where the value is one, and otherwise an atom."""
    [written] = node.args
    argument = cancel(goal.poly(written))
    if node.data == "arcsin":
        goal.require(between(num(-1), written, num(1)))
    for twelfths in range(-6, 7) if not argument.free else ():
        cosine, sine = _of_pi(Fraction(twelfths, 12))
        if is_zero(sine - (argument if node.data == "arcsin" else argument * cosine)):
            return base(_PI) * Fraction(twelfths, 12)
    return odd_function(str(node.data), argument)


def in_common_angles(goal: Goal, poly: Poly) -> Node | None:
    """The same value with sin x and sin(x/2), say, both written in x/2; None if no two angles are so related."""
    steps: dict[Monomial, int] = {}
    for atom in _circular(poly):
        [(monomial, c)] = atom.argument
        steps[monomial] = lcm(steps.get(monomial, 1), c.denominator)
    new: dict[Node, Node] = {}
    for atom in _circular(poly):
        [(monomial, c)] = atom.argument
        times = int(c * steps[monomial])
        highest = 4 if (_PI, 1) in monomial[:1] else HIGHEST_MULTIPLE
        if 1 < times <= highest:
            unit = _opaque(Poly({monomial: 1}) * Fraction(1, steps[monomial]))
            cosine, sine = _repeat(unit, times)
            new[atom.node] = sine.node if atom.kind == "sin" else cosine.node

    def rewrite(node: Node) -> Node:
        return new.get(node) or (node.map(rewrite) if node.op in ("add", "mul", "pow", "call") else node)

    return rewrite(poly.node) if new else None


def _circular(poly: Poly) -> list[Atom]:
    """The sines and cosines of single terms, also inside roots, absolute values and logarithms."""
    nested = (atom for atom in poly.atoms if atom.is_compound or atom.kind in ("abs", "ln"))
    own = [atom for atom in poly.atoms if atom.kind in ("sin", "cos") and len(atom.argument.terms) == 1]
    return own + [inner for atom in nested for inner in _circular(atom.argument)]


def common_angles(goal: Goal, p: Node) -> bool:
    """Prove a comparison once related angles are written as multiples of one."""
    rewritten = is_comparison(p) and in_common_angles(goal, gap(goal, p))
    if not rewritten:
        return False
    goal.note("algebra", "Write every angle as a multiple of the smallest.")
    if goal.plainly(Node(p.op, (ZERO, rewritten))):
        return True
    # An equation needs only its numerator, as the denominator is already known not to vanish.
    numerator = p.op == "eq" and in_common_angles(goal, fraction(gap(goal, p))[0])
    return bool(numerator and numerator != rewritten and goal.plainly(eq(ZERO, numerator)))


def by_quadrant(goal: Goal, p: Node) -> bool:
    """The sign of a sine, cosine or tangent from the range of its angle, which the addition formulas would hide."""
    match p.args if p.op == "lt" else sorted(p.args, key=ZERO.__ne__):
        case zero, Node("call", (angle,), "sin" | "cos" | "tan" as name) if zero == ZERO:
            quarter = mul(Fraction(1, 2), PI)
            low, high = {"sin": (ZERO, PI), "cos": (neg(quarter), quarter), "tan": (ZERO, quarter)}[str(name)]
            return goal.plainly(both(lt(low, angle), lt(angle, high)))
    return False


def on_the_circle(goal: Goal, p: Node) -> bool:
    """The addition formulas hide the size of cos(a + b), so it and its sine are taken as a point of the circle."""
    angles = dict.fromkeys(node.args[0] for node in subterms(p) if node.op == "call" and node.data in ("sin", "cos"))
    general, inner = p, goal
    for angle in angles if is_comparison(p) else ():
        if sum(len(part.terms) for part in turn(goal, goal.poly(angle))) > 2 and not goal.is_random(angle):
            cosine = inner.fresh(_COORDINATE, p)
            sine = inner.fresh(_COORDINATE, p, cosine)
            general = replace(replace(general, call("cos", angle), cosine), call("sin", angle), sine)
            inner = inner.assuming(eq(add(power(cosine, 2), power(sine, 2)), 1))
    goal.explain("order", "A sine and a cosine lie between $-1$ and $1$, and their squares add up to $1$.")
    return general != p and inner.plainly(general)


def equal_angles(goal: Goal, p: Node) -> bool:
    """An angle between -2 pi and 2 pi whose cosine is 1 is 0; so is one between -pi and pi whose sine is 0."""
    if not is_comparison(p) or not any(atom.kind in ("arcsin", "arctan") for atom in gap(goal, p).atoms):
        return False
    angle = gap(goal, p).node
    goal.note("algebra", "Compare the sines and cosines of the two angles, which differ by less than a turn.")
    for radius, test in ((PI, eq(call("sin", angle), 0)), (mul(2, PI), eq(call("cos", angle), 1))):
        if goal.plainly(both(lt(neg(radius), angle), lt(angle, radius))):
            return goal.plainly(test)
    return False
