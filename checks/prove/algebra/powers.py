"""Roots, powers, exponentials, logarithms and absolute values.

Each is split over the factors of its argument, as far as their signs are known. A power of a positive base with a
symbolic exponent is an exponential.
"""

from collections.abc import Iterator

from ...tree import ONE, ZERO, E, Node, call, make, num
from ..kernel.build import HALF, add, div, eq, le, lt, mul, ne, power, sub, whole
from ..kernel.factors import base, cancel, factor, is_zero, primes, reciprocal
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Poly, Rational, atom_of, size_of
from ..kernel.rules import NoProof
from ..kernel.signs import NEGATIVE, POSITIVE, is_nonnegative, is_positive, orientation, signs
from ..order.enclosures import bounds
from .arithmetic import one_over
from .integers import is_whole

# x^n is written x^2 x^(n - 2) if n >= 2 is known, so that it can meet x^(n - 2). Pages go no further down than this.
DEEPEST_SHIFT = 3
HIGHEST_EXACT_POWER = 20_000


def magnitude(goal: Goal, atom: Atom) -> Atom:
    """The atom that is this one's absolute value."""
    match orientation(goal, base(atom)):
        case 1:
            return atom
        case -1:
            return atom_of((-base(atom)).node)
    return atom_of(call("abs", atom.node))


def _magnitudes(goal: Goal, poly: Poly) -> Iterator[tuple[Atom, Rational]]:
    """The absolute value of a normal form that is not plainly zero, as powers of atoms that are not negative."""
    coefficient, factors = factor(poly)
    yield from primes(size_of(coefficient))
    for atom, exponent in factors:
        if atom.kind != "pow" or atom.node.args[0] != num(-1):
            yield atom if exponent.denominator > 1 else magnitude(goal, atom), exponent


def root(goal: Goal, poly: Poly, exponent: Rational) -> Poly:
    """A rational power of the absolute value."""
    if is_zero(poly):
        return Poly({})
    factors = list(_magnitudes(goal, poly))
    # Factors of unknown sign stay together if their product has one: the square of sqrt(xy) must be xy.
    unknown = [(atom, k) for atom, k in factors if atom.kind == "abs" and k % 2 == 1]
    together = Poly.product(atom.argument for atom, _ in unknown)
    if len(unknown) > 1 and (sign := orientation(goal, together)):
        steps = [(atom, -1) for atom, _ in unknown]
        factors = [*factors, *steps, (atom_of((together * sign).node), 1)]
    result = Poly.term((atom, k * exponent) for atom, k in factors)
    return Poly.sum(Poly.product(_unnegated(*power) for power in monomial) * c for monomial, c in result)


def _unnegated(atom: Atom, exponent: Rational) -> Poly:
    """Whole negative powers go back to the one spelling that denominators have."""
    if atom.is_compound and exponent.denominator == 1:
        return reciprocal(atom.argument) ** int(-exponent)
    if atom.kind == "abs" and exponent < 0 and exponent % 2 == 0:
        return reciprocal(atom.argument) ** int(-exponent)
    return Poly.term([(atom, exponent)])


def exponential(poly: Poly) -> Poly:
    """The exponential of a sum, as a product over its terms; exp(c ln a) becomes a power of a."""
    shortest = min(poly, cancel(poly), key=lambda form: len(form.terms))
    if any(size_of(c) > HIGHEST_EXACT_POWER and m and m[0][0].kind == "ln" for m, c in shortest):
        return Poly.atom(call("exp", shortest.node))
    factors = []
    for monomial, coefficient in shortest:
        match monomial:
            case ():
                factors.append((atom_of(E), coefficient))
            case ((atom, 1),) if atom.kind == "ln":
                factors.append((atom_of(atom.node.args[0]), coefficient))
            case _:
                factors.append((atom_of(call("exp", Poly({monomial: 1}).node)), coefficient))
    return Poly.term(factors)


def logarithm(goal: Goal, poly: Poly, asked: Node | None = None) -> Poly:
    """The logarithm of the absolute value of a normal form that is not zero."""
    return Poly.sum(_log_of_atom(goal, atom, asked) * exponent for atom, exponent in _magnitudes(goal, poly))


def _log_of_atom(goal: Goal, atom: Atom, asked: Node | None) -> Poly:
    """`asked` is the logarithm that is being translated, which must not be asked for again."""
    if atom.kind == "exp":
        return atom.argument
    if atom.node == E:
        return Poly.number(1)
    node = call("ln", atom.node)
    # The logarithm of a product or a determinant may have a rule of its own.
    special = goal.attempt(goal.poly, node) if atom.kind in ("prod", "det", "norm") and node != asked else None
    return Poly.atom(node) if special is None else special


def of_exp(goal: Goal, node: Node) -> Poly:
    return exponential(goal.poly(node.args[0]))


def of_ln(goal: Goal, node: Node) -> Poly:
    [a] = node.args
    argument = goal.poly(a)
    goal.require(lt(ZERO, a))
    return logarithm(goal, _nonzero(argument), node)


def _nonzero(poly: Poly) -> Poly:
    """A normal form that was shown not to be zero. If it is zero all the same, no rule can go on."""
    if is_zero(poly):
        raise NoProof("the hypotheses contradict each other")
    return poly


def of_abs(goal: Goal, node: Node) -> Poly:
    """The argument or its negative if its sign is known, and otherwise a product over its factors."""
    argument = goal.poly(node.args[0])
    known = signs(goal, argument)
    if -1 not in known:
        return argument
    if 1 not in known:
        return -argument
    result = root(goal, argument, 1)
    sign = any(atom.kind == "abs" for atom in result.atoms) and orientation(goal, argument)
    return argument * sign if sign else result


def of_sign(goal: Goal, node: Node) -> Node | Poly:
    """u/|u| where u is not zero, and otherwise the product of the signs of its factors."""
    [a] = node.args
    if goal.plainly(ne(a, ZERO)):
        return div(a, call("abs", a))
    if is_zero(goal.poly(a)):
        return ZERO
    coefficient, factors = factor(goal.poly(a))
    result = Poly.number(1 if coefficient > 0 else -1)
    for atom, k in factors:
        known = signs(goal, base(atom))
        if known == NEGATIVE:
            result *= -1 if k % 2 == 1 else 1
        elif known != POSITIVE:
            result *= Poly.atom(call("sign", atom.node)) ** (1 if k % 2 == 1 else 2)
    return result


def of_max_or_min(goal: Goal, node: Node) -> Node | None:
    """The greater and the lesser of a and b are (a + b ± |a - b|)/2."""
    if node.op != "call":
        return None
    a, b = node.args
    side = 1 if node.data == "max" else -1
    return mul(HALF, add(a, b, mul(side, call("abs", sub(a, b)))))


def of_sqrt(goal: Goal, node: Node) -> Node:
    return power(node.args[0], HALF)


def of_root(goal: Goal, node: Node) -> Node:
    """The real n-th root. Only an odd n allows a negative argument."""
    a, n = node.args
    goal.require(whole(n), le(ONE, n))
    if goal.plainly(le(ZERO, a)) or not goal.plainly(whole(div(add(n, 1), 2))):
        return make("pow", a, div(1, n))  # which refuses a negative base, unless n is 1
    return mul(call("sign", a), make("pow", call("abs", a), div(1, n)))


def of_pow(goal: Goal, node: Node) -> Poly | None:
    """A negative exponent needs a base that is not zero, and a fractional one a base that is not negative."""
    a, b = node.args
    if a.shape:
        return None
    below, above = goal.poly(a), cancel(goal.poly(b))
    exponent = above.constant
    if exponent is None:
        return _symbolic_power(goal, a, above)
    if size_of(exponent) > HIGHEST_EXACT_POWER and below.constant and below.constant > 0:
        return _high_power(goal, below, exponent)
    if exponent.denominator == 1:
        goal.spend(min(len(below.terms) ** min(abs(int(exponent)), 4), 4000) // 8)
        return below ** int(exponent) if exponent >= 0 else one_over(goal, a) ** int(-exponent)
    goal.require(le(ZERO, a) if exponent > 0 else lt(ZERO, a))
    return root(goal, below if exponent > 0 else _nonzero(below), exponent)


def _high_power(goal: Goal, below: Poly, exponent: Rational) -> Poly:
    """As in compound interest: the digits are too many to write, but ball arithmetic can bound the value."""
    size = logarithm(goal, below) * exponent
    if max(map(abs, bounds(goal, size, 256))) > HIGHEST_EXACT_POWER:
        raise NoProof("the power is too large")
    return exponential(size)


def _symbolic_power(goal: Goal, a: Node, exponent: Poly) -> Poly:
    """A power whose exponent is not a number. Unless that is whole, the base must not be negative."""
    below = goal.poly(a)
    integral = goal.plainly(whole(exponent.node))
    if is_positive(goal, below) or (not integral and goal.holds(lt(ZERO, a))):
        return exponential(exponent * logarithm(goal, _nonzero(below)))
    if not integral:
        goal.require(le(ZERO, a), le(ZERO, exponent.node))
        if is_zero(below):
            return goal.poly(make("cases", ONE, eq(exponent.node, ZERO), ZERO, make("and")))
        return Poly.product(_power_of_atom(goal, atom, exponent, k) for atom, k in _magnitudes(goal, below))
    if not goal.plainly(ne(a, ZERO)):
        goal.require(make("or", le(ZERO, exponent.node), ne(a, ZERO)))
    if is_zero(below):
        return goal.poly(make("delta", exponent.node, ZERO))
    coefficient, factors = factor(below)
    result = Poly.product(
        _power_of_atom(goal, atom, exponent, k) for atom, k in (*primes(size_of(coefficient)), *factors)
    )
    return result * alternation(exponent) if coefficient < 0 else result


def alternation(exponent: Poly) -> Poly:
    """(-1) to a whole power."""
    if not all(is_whole(Poly({monomial: c})) for monomial, c in exponent):
        return Poly.atom(make("pow", num(-1), exponent.node))
    odd = (Poly.term((atom, 1) for atom, _ in monomial) for monomial, c in exponent if c % 2)  # n^k has n's parity
    return Poly.product(Poly.number(-1) if m == 1 else Poly.atom(make("pow", num(-1), m.node)) for m in odd)


def _power_of_atom(goal: Goal, atom: Atom, exponent: Poly, times: Rational) -> Poly:
    """(atom^times)^exponent, which is defined. If the atom may be negative, both exponents are whole."""
    value, total = base(atom), exponent * times
    if is_positive(goal, value):
        return exponential(total * logarithm(goal, value))
    if is_positive(goal, -value):
        return alternation(total) * exponential(total * logarithm(goal, value))
    if times < 0 or goal.plainly(ne(atom.node, ZERO)):
        if is_nonnegative(goal, value):
            return exponential(total * logarithm(goal, value))
        if all(c.denominator == 1 and _is_whole(goal, Poly({m: 1})) for m, c in total):
            return Poly.term((atom_of(_raised(atom, Poly({m: 1}))), c) for m, c in total)
    return _power_of_possible_zero(goal, atom, total)


def _is_whole(goal: Goal, exponent: Poly) -> bool:
    """By its form, or as a power such as 2^n is."""
    is_power = any(atom.kind == "exp" for atom in exponent.atoms)
    return is_whole(exponent) or (is_power and goal.plainly(whole(exponent.node)))


def _raised(atom: Atom, exponent: Poly) -> Node:
    return atom.node if exponent == 1 else make("pow", atom.node, exponent.node)


def _power_of_possible_zero(goal: Goal, atom: Atom, exponent: Poly) -> Poly:
    """x^(a + b) = x^a x^b needs a, b >= 0, and whole a and b unless x >= 0."""
    unsigned = is_nonnegative(goal, base(atom))
    constant = exponent.terms.get((), 0)
    terms = [(Poly({monomial: 1}), c) for monomial, c in exponent if monomial]
    for parts in (terms, [(exponent - constant, 1)]):
        if not all(c > 0 and (unsigned or (c.denominator == 1 and _is_whole(goal, part))) for part, c in parts):
            continue
        found = [_whole_lower_bound(goal, part) for part, _ in parts]
        shifts = [shift for shift in found if shift is not None]
        left = constant + sum(c * shift for (_, c), shift in zip(parts, shifts))
        if len(shifts) == len(parts) and left >= 0 and (unsigned or left.denominator == 1):
            powers = ((atom_of(_raised(atom, part - shift)), c) for (part, c), shift in zip(parts, shifts))
            return Poly.term([*powers, (atom, left)])
    return Poly.atom(_raised(atom, exponent))


def _whole_lower_bound(goal: Goal, exponent: Poly) -> int | None:
    """The greatest small whole number that the exponent is known to reach."""
    shifts = range(DEEPEST_SHIFT, -DEEPEST_SHIFT - 1, -1)
    return next((shift for shift in shifts if is_nonnegative(goal, exponent - shift)), None)
