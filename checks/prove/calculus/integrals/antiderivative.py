"""Antiderivatives: proposed by the rules of a first course, and accepted only once differentiated back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from ....tree import ZERO, Node, call, make, substitute
from ...kernel.build import HALF, add, div, eq, lt, mul, ne, power, replace, sub
from ...kernel.factors import cancel, reciprocal
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly, read
from ...kernel.rules import NoProof
from ...kernel.signs import signs
from ..derivatives.differentiability import kind, moving, real, slope
from ..derivatives.partials import integrated
from .primitives import NOUGHT, exponent_of, primitive, terms_of
from .rational import of_radical, of_rational

# Substitutions and integrations by parts within one another.
DEPTH = 3
# These get simpler when differentiated.
_BY_PARTS = ("ln", "arctan", "arcsin", "erf")


def antiderivative(goal: Goal, integrand: Poly, x: Node) -> Node:
    """A function whose derivative is the integrand wherever the hypotheses allow x."""
    proposal = _propose(goal, integrand, x, DEPTH)
    found = goal.normal(proposal)
    # The normal form is quicker to differentiate, but writes x^(n + 1) as x x^n, whose second factor may be 0^0.
    goal.require(eq(goal.attempt(slope, goal, found, x) or slope(goal, proposal, x), integrand.node))
    return found


def _propose(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node:
    known, rest = [], NOUGHT
    for monomial, c in terms_of(integrand, x).items():
        if (found := goal.attempt(primitive, goal, monomial, x)) is not None:
            known.append(mul(c.node, found))
        else:
            rest += c * Poly.term(monomial)
    if not rest:
        return add(*known)
    found = goal.attempt(of_rational, goal, rest, x) or goal.attempt(of_radical, goal, rest, x)
    for way in _WAYS if depth else ():
        found = found or goal.attempt(way, goal, rest, x, depth - 1)
    if found is None:
        raise NoProof("no antiderivative")
    return add(*known, found)


def _termwise(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    terms = terms_of(integrand, x)
    if len(terms) == 1:
        return None
    return add(*(mul(c.node, _propose(goal, Poly.term(monomial), x, depth + 1)) for monomial, c in terms.items()))


def _inner_functions(integrand: Poly, x: Node) -> Iterator[tuple[Node, Callable[[Node], Node]]]:
    """What may be worth a name, with x in terms of that name where that helps."""
    for part in moving(integrand.node, x):
        name, inside = kind(part), part.args[0] if part.args else x
        if name == "ln" and inside == x:
            yield part, lambda u: call("exp", u)
        elif name == "pow" and part.args[1].op == "num" and (line := read(inside).linear(x)):
            if (n := part.args[1].value.denominator) > 1:
                a, b = (c.node for c in line)
                yield power(inside, Fraction(1, n)), partial(_from_root, a, b, n)
            elif inside == x and part.args[1].value > 1:
                yield part, lambda u: x
            elif inside == x:
                yield div(1, x), partial(div, 1)
        elif name == "pow" and (line := read(inside).linear(x)) and line[0]:
            yield inside, partial(_from_root, line[0].node, line[1].node, 1)
        elif name in ("exp", "ln", "sin", "cos", "arctan", "arcsin", "erf", "apply"):
            lower = integrated(part) if name == "apply" else None
            named = [part, *([inside] if not inside.shape and name != "exp" else []), *([lower] if lower else [])]
            named += [call("cos", inside)] * (name == "sin")
            yield from ((inner, lambda u: x) for inner in named)
    for atom in integrand.atoms:
        if atom.is_compound and (line := atom.argument.linear(x)) and line[0]:
            yield atom.node, partial(_from_root, line[0].node, line[1].node, 1)
        elif atom.is_compound or atom.kind == "exp":
            yield atom.argument.node, lambda u: x
    for monomial in terms_of(integrand, x):
        yield exponent_of(monomial).node, lambda u: x


def _from_root(a: Node, b: Node, n: int, u: Node) -> Node:
    return div(sub(power(u, n), b), a)


def _by_substitution(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    tried = set()
    for inner, inverse in _inner_functions(integrand, x):
        if inner != x and (inner, inverse(ZERO)) not in tried and x.free <= inner.free <= integrand.free:
            tried.add((inner, inverse(ZERO)))
            if (found := goal.attempt(_substituted, goal, integrand, x, inner, inverse, depth)) is not None:
                return found
    return None


def _substituted(
    goal: Goal, integrand: Poly, x: Node, inner: Node, inverse: Callable[[Node], Node], depth: int
) -> Node:
    u = real(goal, x, x, integrand.node)
    quotient = cancel(integrand * reciprocal(goal.poly(slope(goal, inner, x)))).node
    if kind(inner) == "cos":  # the normal form prefers the sine
        quotient = _in_cosines(quotient, call("sin", *inner.args), inner)
    body = substitute(replace(quotient, inner, u), {x.symbol: inverse(u)})
    if x.symbol in body.free:
        raise NoProof("x is left over")
    named = _supposing_defined(goal, body, u, signs(goal, goal.poly(inner)) == {1})
    if (found := named.attempt(_propose, named, named.poly(body), u, depth)) is not None:
        return substitute(found, {u.symbol: inner})
    if kind(inner) == "apply" or not any(kind(part) == "apply" for part in moving(body, u)):
        raise NoProof("no antiderivative")
    return make("integral", u, body, ZERO, inner)


def _supposing_defined(goal: Goal, body: Node, u: Node, positive: bool) -> Goal:
    """A goal in which to work on a proposal. It takes on trust what the body needs to be defined."""
    needs = [lt(0, u)] * positive
    for part in reversed(moving(body, u)):
        name, args = kind(part), part.args
        if name == "ln" or (name == "pow" and args[1].op == "num" and args[1].value.denominator > 1):
            needs.append(lt(0, args[0]))
        elif name == "div" or (name == "pow" and args[1].op == "num" and args[1].value < 0):
            needs.append(ne(args[name == "div"], 0))
    return goal.assuming(*needs)


def _in_cosines(node: Node, sine: Node, cosine: Node) -> Node:
    if node.op == "pow" and node.args[0] == sine and node.args[1].op == "num" and node.args[1].value % 2 == 0:
        return power(sub(1, power(cosine, 2)), node.args[1].value / 2)
    return node.map(lambda arg: _in_cosines(arg, sine, cosine))


def _by_tangent(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    """A rational function of a sine and a cosine is one of the tangent of the angle, or else of half of it."""
    angles = {part.args[0] for part in moving(integrand.node, x) if kind(part) in ("sin", "cos")}
    line = read(angle := angles.pop()).linear(x) if len(angles) == 1 else None
    if line is None:
        return None
    t, sine, cosine = real(goal, x, x, integrand.node), call("sin", angle), call("cos", angle)
    size = add(1, power(t, 2))
    for tangent, parts, new_sine, new_cosine in (
        (div(sine, cosine), 1, mul(t, power(size, -HALF)), power(size, -HALF)),
        (div(sine, add(1, cosine)), 2, div(mul(2, t), size), div(sub(2, size), size)),
    ):
        body = replace(replace(integrand.node, sine, new_sine), cosine, new_cosine)
        if x.symbol in body.free:
            return None
        named = _supposing_defined(goal, body, t, positive=False)
        if found := named.attempt(of_rational, named, cancel(named.poly(div(mul(parts, body), size))), t):
            return div(substitute(found, {t.symbol: tangent}), line[0].node)
    return None


def _by_parts(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    """Guess the product that some terms come from, and integrate what its derivative leaves over."""
    terms = terms_of(integrand, x)
    chosen = [(atom, k, m) for m in terms for atom, k in m if k > 0 and k.denominator == 1]
    derived = [(len(a.node.symbol.name), k, a) for a, k, _ in chosen if a.kind == "apply" and integrated(a.node)]
    logs = [(0, k, a) for a, k, _ in chosen if a.kind in _BY_PARTS]
    if not derived and not logs:
        return None
    _, k, atom = max(derived or logs)
    others = Poly.sum(c * Poly.term(part for part in m if part[0] != atom) for m, c in terms.items() if (atom, k) in m)
    if derived:
        guess = div(mul(others.node, integrated(atom.node) or ZERO), slope(goal, atom.node.args[0], x))
    else:
        guess = mul(power(atom.node, k), _propose(goal, others, x, depth))
    return add(guess, _propose(goal, cancel(integrand - goal.poly(slope(goal, goal.normal(guess), x))), x, depth))


_WAYS: tuple[Callable[[Goal, Poly, Node, int], Node | None], ...] = (
    _by_substitution,
    _by_parts,
    _by_tangent,
    _termwise,
)
