"""Proposed antiderivatives of the common products of a power, an exponential and waves. Nothing here is trusted."""

from __future__ import annotations

from fractions import Fraction

from ....tree import PI, Node, call
from ...kernel.build import HALF, add, div, eq, mul, ne, power, sub
from ...kernel.factors import cancel, factor, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Monomial, Poly, atom_of, read
from ..limits.growth_rates import sign

# (real part, imaginary part)
Complex = tuple[Poly, Poly]
NOUGHT, UNIT = Poly({}), Poly.number(1)


class Fork(Exception):
    """The answer depends on whether a proposition about the other letters holds."""


def vanishes(goal: Goal, value: Poly) -> bool:
    if sign(goal, value) == 0:
        return True
    if value.constant is None and not goal.plainly(ne(value.node, 0)):
        doubtful = [atom.node for atom, _ in factor(value)[1] if not goal.plainly(ne(atom.node, 0))]
        raise Fork(eq(doubtful[0] if doubtful else value.node, 0))
    return False


def terms_of(poly: Poly, x: Node) -> dict[Monomial, Poly]:
    """The coefficient of each product of atoms that depend on x."""
    return poly.split(lambda atom: x.symbol in atom.node.free)


def by_powers(poly: Poly, x: Node) -> dict[int, Poly] | None:
    """The coefficients of a polynomial in x."""
    found = {}
    for monomial, c in terms_of(poly, x).items():
        atom, k = monomial[0] if monomial else (atom_of(x), 0)
        if len(monomial) > 1 or atom.node != x or not isinstance(k, int) or k < 0:
            return None
        found[k] = c
    return found


def exponent_of(monomial: Monomial) -> Poly:
    """The sum of the arguments of its exponentials."""
    return Poly.sum(atom.argument * k for atom, k in monomial if atom.kind == "exp")


def primitive(goal: Goal, monomial: Monomial, x: Node) -> Node | None:
    powers = dict(monomial)
    n = powers.pop(atom_of(x), 0)
    exponent = exponent_of(monomial)
    others = {atom: k for atom, k in powers.items() if atom.kind != "exp"}
    log = atom_of(call("ln", x))
    line, k = exponent.linear(log.node), others.get(log, 0)
    if set(others) <= {log} and line and not line[1] and x.symbol not in line[0].free and isinstance(k, int) and k >= 0:
        return _power_and_logarithm(goal, Poly.term(monomial), line[0] + n, k, x)
    raised = [atom.node.args[1] for atom in others if atom.kind == "pow" and atom.node.args[0] == x]
    if not exponent and raised and len(raised) == len(others) and not any(x.symbol in s.free for s in raised):
        degree = (Poly.sum(read(s) * k for s, k in zip(raised, others.values())) + n + 1).node
        return div(power(x, degree), degree)
    quadratic = by_powers(exponent, x)
    if quadratic is None or not isinstance(n, int):
        return None
    growth = Poly.term((atom, k) for atom, k in monomial if atom.kind == "exp").node
    if n >= 0 and max(quadratic, default=0) == 2 and not others:
        return _gaussian(goal, n, -quadratic[2], quadratic.get(1, NOUGHT), growth, x)
    waves = _waves(tuple(others.items()), x)
    if n < 0 or waves is None or max(quadratic, default=0) > 1:
        return None
    return mul(growth, add(*(_damped(goal, n, (quadratic.get(1, NOUGHT), w), c, x) for w, c in waves.items())))


def _power_and_logarithm(goal: Goal, term: Poly, s: Poly, k: int, x: Node) -> Node:
    """Of term = x^s (ln x)^k, by parts."""
    log = call("ln", call("abs", x))
    if vanishes(goal, s + 1):
        return div(power(log, k + 1), k + 1)
    plain = Poly.term((atom, j) for atom, j in next(iter(term))[0] if atom.kind != "ln")
    terms, c = [], reciprocal(s + 1)
    for j in range(k, -1, -1):
        terms.append(mul(c.node, *[power(log, j)] * (j > 0)))
        c = c * reciprocal(s + 1) * -j
    return mul((plain * Poly.atom(x)).node, add(*terms))


def _gaussian(goal: Goal, n: int, a: Poly, b: Poly, growth: Node, x: Node) -> Node:
    """Of x^n g, where g = exp(bx - ax^2): since g' = (b - 2ax) g, each power comes from the two below it."""
    centre, width = cancel(b * reciprocal(a) * HALF), reciprocal(a) * HALF
    scale = mul(HALF, call("sqrt", div(PI, a.node)), call("exp", (b * centre * HALF).node))
    found = [mul(scale, call("erf", mul(call("sqrt", a.node), sub(x, centre.node))))]
    for k in range(n):
        lower = sub(mul(k, found[k - 1]), mul(power(x, k), growth)) if k else mul(-1, growth)
        found.append(goal.normal(add(mul(centre.node, found[k]), mul(width.node, lower))))
    return found[n]


def _times(a: Complex, b: Complex) -> Complex:
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]


def _waves(monomial: Monomial, x: Node) -> dict[Poly, Complex] | None:
    """A product of sines and cosines of multiples of x, as the coefficient of exp(iwx) for each frequency w."""
    found = {NOUGHT: (UNIT, NOUGHT)}
    for atom, k in monomial:
        line = atom.argument.linear(x) if atom.kind in ("sin", "cos") and isinstance(k, int) and k > 0 else None
        if line is None or line[1]:
            return None
        for _ in range(int(k)):
            before, found = found, {}
            for side in (1, -1):
                half = (UNIT * HALF, NOUGHT) if atom.kind == "cos" else (NOUGHT, UNIT * Fraction(-side, 2))
                for w, c in before.items():
                    old, new = found.get(w + line[0] * side, (NOUGHT, NOUGHT)), _times(c, half)
                    found[w + line[0] * side] = old[0] + new[0], old[1] + new[1]
    return {w: c for w, c in found.items() if c[0] or c[1]}


def _damped(goal: Goal, n: int, z: Complex, c: Complex, x: Node) -> Node:
    """The real part of an antiderivative of c x^n exp(zx), without its factor exp(x Re z)."""
    if vanishes(goal, z[0] ** 2 + z[1] ** 2 if z[0] and z[1] else z[0] + z[1]):
        return mul(c[0].node, power(x, n + 1), Fraction(1, n + 1))
    size = reciprocal(z[0] ** 2 + z[1] ** 2)
    inverse, angle, terms = (z[0] * size, -z[1] * size), mul(z[1].node, x), []
    for k in range(n, -1, -1):
        c = _times(c, inverse)
        wave = sub(mul(c[0].node, call("cos", angle)), mul(c[1].node, call("sin", angle)))
        terms.append(mul(wave, *[power(x, k)] * (k > 0)))
        c = c[0] * -k, c[1] * -k
    return add(*terms)
