"""Antiderivatives: proposed by a few rules or by SymPy, and accepted only once differentiated back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from ...tree import ZERO, Node, call, make, substitute
from ..algebra import cancel, reciprocal
from ..build import HALF, add, div, eq, lt, mul, power, replace, sub
from ..goal import Goal
from ..poly import Monomial, Poly, atom_of
from ..rules import NoProof
from .partials import integrated
from .primitives import NOUGHT, by_powers, primitive
from .roots import zeros
from .scale import sign
from .slopes import kind, moving, real, slope

# Substitutions and integrations by parts within one another.
DEPTH = 4
# SymPy's work cannot be counted, so it is asked only about integrands with at most this many nodes.
LARGEST_FOR_SYMPY = 40
# These get simpler when differentiated.
_BY_PARTS = ("ln", "arctan", "arcsin", "erf")


def antiderivative(goal: Goal, integrand: Poly, x: Node, *, slowly: bool = False) -> Node:
    """A function whose derivative is the integrand wherever the hypotheses allow x."""
    proposal = _by_sympy(goal, integrand, x) if slowly else _propose(goal, integrand, x, DEPTH)
    found = goal.normal(proposal)
    goal.require(eq(slope(goal, found, x), integrand.node))
    return found


def terms_of(integrand: Poly, x: Node) -> dict[Monomial, Poly]:
    return integrand.split(lambda atom: x.symbol in atom.node.free)


def _propose(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node:
    known, rest = [], NOUGHT
    for monomial, c in terms_of(integrand, x).items():
        if (found := goal.attempt(primitive, goal, monomial, x)) is not None:
            known.append(mul(c.node, found))
        else:
            rest += c * Poly.term(monomial)
    if not rest:
        return add(*known)
    for way in _WAYS if depth else ():
        if (found := goal.attempt(way, goal, rest, x, depth - 1)) is not None:
            return add(*known, found)
    raise NoProof("no antiderivative")


def _termwise(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    terms = terms_of(integrand, x)
    if len(terms) == 1:
        return None
    return add(*(mul(c.node, _propose(goal, Poly.term(monomial), x, depth + 1)) for monomial, c in terms.items()))


def _inner_functions(integrand: Poly, x: Node) -> Iterator[Node]:
    """What may be worth a name."""
    for atom in integrand.atoms:
        if x.symbol in atom.node.free and atom.node != x:
            arguments = [atom.node] if atom.is_compound else [*atom.node.args[:1], atom.node]
            yield from (node for node in arguments if node != x and not node.shape and x.symbol in node.free)
            yield from (part for part in moving(atom.node, x) if kind(part) in ("exp", "ln", "sin", "cos"))
            if atom.kind == "apply" and (lower := integrated(atom.node)):
                yield lower
    if any(part.op == "pow" and part.args[0] == x and part.args[1].op == "num" for part in moving(integrand.node, x)):
        exponents = [p.args[1].value for p in moving(integrand.node, x) if p.op == "pow" and p.args[0] == x]
        yield power(x, HALF if any(k.denominator == 2 for k in exponents) else max(exponents))


def _by_substitution(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    for inner in dict.fromkeys(_inner_functions(integrand, x)):
        if inner != x and (found := goal.attempt(_substituted, goal, integrand, x, inner, depth)) is not None:
            return found
    return None


def _substituted(goal: Goal, integrand: Poly, x: Node, inner: Node, depth: int) -> Node | None:
    u = real(goal, x, x, integrand.node)
    rate = goal.poly(slope(goal, inner, x))
    if not rate:
        return None
    direction = sign(goal, goal.poly(inner))
    named = goal.assuming(eq(u, inner), *([lt(0, mul(direction, u))] if direction else []))
    quotient = cancel(integrand * reciprocal(rate)).node
    if kind(inner) == "cos":  # the normal form prefers the sine
        quotient = _in_cosines(quotient, call("sin", *inner.args), inner)
    body = named.poly(replace(quotient, inner, u))
    if x.symbol in body.free:
        inverses = [root for root in zeros(named, sub(inner, u), x) if named.plainly(eq(root, x))]
        if not inverses:
            return None
        body = named.poly(substitute(body.node, {x.symbol: inverses[0]}))
    if any(kind(part) == "apply" for part in moving(body.node, u)) and kind(inner) != "apply":
        whole = make("integral", u, body.node, ZERO, inner)
        return named.attempt(_composed, named, body, u, inner, depth) or whole
    return _composed(named, body, u, inner, depth)


def _composed(goal: Goal, body: Poly, u: Node, inner: Node, depth: int) -> Node:
    return substitute(_propose(goal, body, u, depth), {u.symbol: inner})


def _in_cosines(node: Node, sine: Node, cosine: Node) -> Node:
    if node.op == "pow" and node.args[0] == sine and node.args[1].op == "num" and node.args[1].value % 2 == 0:
        return power(sub(1, power(cosine, 2)), node.args[1].value / 2)
    return node.map(lambda arg: _in_cosines(arg, sine, cosine))


def _by_parts(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    """Guess the product that one term comes from, and integrate what its derivative leaves over."""
    terms = terms_of(integrand, x)
    chosen = [(atom, k, m) for m in terms for atom, k in m if k > 0 and k.denominator == 1]
    derived = [(a, m) for a, k, m in chosen if k == 1 and a.kind == "apply" and integrated(a.node)]
    logs = [(k, a, m) for a, k, m in chosen if a.kind in _BY_PARTS]
    if derived:
        atom, monomial = max(derived, key=lambda pair: len(pair[0].node.symbol.name))
        others = Poly.term(part for part in monomial if part[0] != atom) * terms[monomial]
        guess = div(mul(others.node, integrated(atom.node) or ZERO), slope(goal, atom.node.args[0], x))
    elif logs:
        k, atom, monomial = max(logs)
        others = Poly.sum(
            c * Poly.term(part for part in m if part[0] != atom) for m, c in terms.items() if (atom, k) in m
        )
        guess = mul(power(atom.node, k), _propose(goal, others, x, depth))
    else:
        return None
    return add(guess, _propose(goal, cancel(integrand - goal.poly(slope(goal, goal.normal(guess), x))), x, depth))


def _by_partial_fractions(goal: Goal, integrand: Poly, x: Node, depth: int) -> Node | None:
    atoms = [atom for atom in integrand.atoms if x.symbol in atom.node.free]
    if any(k.denominator > 1 for monomial in terms_of(integrand, x) for _, k in monomial):
        return None
    if not all(atom.node == x or (atom.is_compound and by_powers(atom.argument, x)) for atom in atoms):
        return None
    parts = terms_of(integrand, x)
    if not all(_is_simple(monomial, x) for monomial in parts):
        parts = terms_of(partial_fractions(goal, integrand, x), x)
    return add(*(mul(c.node, _of_fraction(goal, monomial, x)) for monomial, c in parts.items()))


def partial_fractions(goal: Goal, value: Poly, x: Node) -> Poly:
    """A proposal."""
    from ..symbolic import Bridge, sympy

    bridge = Bridge(goal)
    try:
        return goal.poly(bridge.node(sympy.apart(bridge.expr(cancel(value)), bridge.expr(x))))
    except (sympy.PolynomialError, NotImplementedError) as error:
        raise NoProof("no partial fractions") from error


def _is_simple(monomial: Monomial, x: Node) -> bool:
    below = [atom for atom, _ in monomial if atom.is_compound]
    degree = max(by_powers(below[0].argument, x) or [0]) if below else 0
    return not below or (len(below) == 1 and 0 <= dict(monomial).get(atom_of(x), 0) < degree)


def _of_fraction(goal: Goal, monomial: Monomial, x: Node) -> Node:
    """Of a power of x, of a linear factor, or of a quadratic one with 1 or x above it."""
    below = [(atom, -int(k)) for atom, k in monomial if atom.is_compound]
    if not below:
        return _propose(goal, Poly.term(monomial), x, 0)
    (atom, n), *others = below
    q, coefficients = atom.node, by_powers(atom.argument, x) or {}
    c, b, a = (coefficients.get(k, NOUGHT).node for k in range(3))
    of_slope = call("ln", call("abs", q)) if n == 1 else div(power(q, 1 - n), 1 - n)  # of q'/q^n
    if others or max(coefficients) > 2 or not _is_simple(monomial, x):
        raise NoProof("not a partial fraction")
    if max(coefficients) == 1:
        return div(of_slope, b)
    rate, discriminant = add(mul(2, a, x), b), sub(mul(4, a, c), power(b, 2))
    if goal.holds(lt(0, discriminant)):
        root = call("sqrt", discriminant)
        found = div(mul(2, call("arctan", div(rate, root))), root)
    else:
        root = call("sqrt", mul(-1, discriminant))
        found = div(call("ln", call("abs", div(sub(rate, root), add(rate, root)))), root)
    for k in range(1, n):
        found = div(add(div(rate, power(q, k)), mul(4 * k - 2, a, found)), mul(k, discriminant))
    return found if len(monomial) == 1 else div(sub(of_slope, mul(b, found)), mul(2, a))


_WAYS: tuple[Callable[[Goal, Poly, Node, int], Node | None], ...] = (
    _by_partial_fractions,
    _by_substitution,
    _by_parts,
    _termwise,
)


def _by_sympy(goal: Goal, integrand: Poly, x: Node) -> Node:
    parts = moving(integrand.node, x)
    if integrand.node.size > LARGEST_FOR_SYMPY or any(p.op not in ("var", "add", "mul", "pow", "call") for p in parts):
        raise NoProof("not for SymPy")
    from ..symbolic import Bridge

    bridge = Bridge(goal)
    return bridge.node(_integrated_by_sympy(bridge.expr(integrand), bridge.expr(x)))


@lru_cache(maxsize=256)
def _integrated_by_sympy(integrand: Any, x: Any) -> Any:
    import sympy
    from sympy.integrals.manualintegrate import manualintegrate

    try:
        found = manualintegrate(integrand, x)
    except Exception:  # SymPy fails in many ways, and all of them mean only that it has no proposal
        return sympy.Integral(integrand, x)
    found = found.replace(sympy.Piecewise, lambda first, *_: first[0])
    found = found.replace(sympy.asinh, lambda u: sympy.log(u + sympy.sqrt(u**2 + 1)))
    return found.replace(sympy.log, lambda u: sympy.log(sympy.Abs(u, evaluate=False), evaluate=False))
