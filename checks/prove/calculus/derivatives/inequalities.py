"""Inequalities and identities in one variable, by monotony. The other letters are held fixed."""

from functools import partial
from itertools import product

from ....elementary import ELEMENTARY
from ....tree import ONE, ZERO, Node, call, num, substitute
from ...kernel.build import AVERAGES, both, eq, is_infinite, le, lt, ne, replace, sub
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ...kernel.signs import gap, is_comparison
from ..intervals import Span, below, bounds
from ..limits.limits import toward
from .differentiability import kind, moving, real, slope
from .monotonicity import Sign, profile, smooth_pieces

# Without these the solver is complete, and calculus adds nothing.
_TRANSCENDENTAL = {"integral", *ELEMENTARY} - {"sqrt", "abs", "sign", "floor", "ceil", "factorial", "gamma"}
# An identity among the others is algebra.
_INVERSE = _TRANSCENDENTAL - {"exp", "ln", "sin", "cos", "erf"}
# Only the first few letters are tried as the variable, since each failure costs several calls of the solver.
MOST_VARIABLES = 3
# Work for a claim itself. A side condition, which is far more often false, gets less the deeper it lies.
SHARE = 8_000


def by_monotony(goal: Goal, claim: Node) -> bool:
    if not is_comparison(claim):
        return False
    with goal.nested("monotony", 1):  # the values at the ends are left to other methods
        gaps = [gap(goal, claim)]
        letters = _letters(gaps[0], _INVERSE if claim.op == "eq" else _TRANSCENDENTAL)[:MOST_VARIABLES]
        a, b = claim.args
        has_exponential = any(atom.kind == "exp" for atom in gaps[0].atoms)
        if letters and claim.op != "eq" and has_exponential and goal.plainly(both(lt(0, a), lt(0, b))):
            gaps.append(goal.poly(sub(call("ln", b), call("ln", a))))
        gaps.sort(key=_stubborn)
        ways = (partial(_along, goal, form.node, x) for x, form in product(letters, gaps))
        return any(goal.attempt(goal.within, SHARE // goal.work.depth**2, way, claim) for way in ways)


def _stubborn(form: Poly) -> int:
    """How many exponentials will outlast differentiation, with something harder than a letter in them."""
    return sum(atom.kind == "exp" and atom.node.args[0].op != "var" for atom in form.atoms)


def _letters(form: Poly, kinds: set[str]) -> list[Node]:
    """The letters and components inside functions of these kinds, the most used first."""
    found = [x for part in form.node.walk() if kind(part) in kinds for x in _leaves(part) if x.free <= form.free]
    return sorted(dict.fromkeys(found), key=lambda x: (x.op == "var" and x.symbol.is_whole, -found.count(x)))


def _leaves(node: Node) -> list[Node]:
    if node.op in ("var", "entry"):
        return [] if node.shape else [node]
    return [] if node.op in ("sum", "prod") else [leaf for arg in node.args for leaf in _leaves(arg)]


def _along(goal: Goal, form: Node, x: Node, claim: Node) -> bool:
    """The gap is taken as a function of a new letter t, on an interval that holds x, and t = x is a special case."""
    t = real(goal, x, claim)
    body = replace(form, x, t)
    if not (parts := moving(body, t)) or any(part.op in AVERAGES for part in parts):  # there t would not be x
        return False
    guesses = [p for c in (num(-1), ZERO, ONE) for p in (le(c, x), lt(c, x), le(x, c), lt(x, c)) if goal.plainly(p)]
    span = bounds(goal, t, [replace(p, x, t) for p in (*guesses, *goal.hypotheses) if p.op in ("lt", "le", "member")])
    if not below(goal, span.low, span.high) or not goal.plainly(span.contains(x)):
        return False
    ends = []
    for piece in smooth_pieces(goal, body, t, span):
        for part, sign in (
            [(piece, _vanishing(goal, body, t, piece))] if claim.op == "eq" else profile(goal, body, t, piece)
        ):
            if sign.direction < 0 or (claim.op == "lt" and sign != Sign(1)):
                return False
            ends += [part.low, part.high]
    for end in dict.fromkeys(ends):
        if not is_infinite(end) and not goal.plainly(ne(x, end)):
            goal.require(Node(claim.op, (ZERO, substitute(body, {t.symbol: end}))))
    goal.note("calculus", "Follow {} as a function of {}.", form, x)
    return True


def _vanishing(goal: Goal, body: Node, t: Node, piece: Span) -> Sign:
    """A function with no slope on an interval is constant."""
    inner = goal.assuming(piece.contains(t))
    value = inner.normal(body)
    inner.require(eq(slope(inner, value, t), 0))
    points = [substitute(value, {t.symbol: p}) for p in (ZERO, ONE, num(-1)) if goal.plainly(piece.contains(p))]
    if any(goal.holds(eq(p, 0)) for p in points):
        return Sign(0)
    for side in (1, -1):
        limit = goal.attempt(toward, goal, value, t, piece, side)
        if limit is not None and not is_infinite(limit) and goal.holds(eq(limit, 0)):
            return Sign(0)
    raise NoProof("the constant is not known")
