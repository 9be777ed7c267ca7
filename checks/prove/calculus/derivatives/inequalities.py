"""Inequalities and identities in one variable, by the sign of a derivative. The other letters are held fixed."""

from collections import Counter
from functools import partial
from itertools import product

from ....elementary import ELEMENTARY
from ....tree import ONE, ZERO, Node, call, make, num, substitute
from ...kernel.build import AVERAGES, both, eq, is_infinite, le, lt, ne, replace, sub
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ...kernel.signs import gap, is_comparison
from ..expressions import fresh_real, kind, parts_with
from ..intervals import BOTH_SIDES, Interval, below, bounds
from ..limits.limits import toward
from .differentiability import slope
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
    """Follow the difference of the sides, or of their logarithms, as a function of one letter."""
    if not is_comparison(claim):
        return False
    with goal.nested("monotony", 1):  # the values at the ends are left to other methods
        difference = gap(goal, claim)
        kinds = _INVERSE if claim.op == "eq" else _TRANSCENDENTAL
        letters = _letters_inside(difference, kinds)[:MOST_VARIABLES]
        forms = [difference]
        left, right = claim.args
        has_exponential = any(atom.kind == "exp" for atom in difference.atoms)
        if letters and claim.op != "eq" and has_exponential and goal.plainly(both(lt(0, left), lt(0, right))):
            forms.append(goal.poly(sub(call("ln", right), call("ln", left))))
        forms.sort(key=_hard_exponentials)
        units = SHARE // goal.work.depth**2
        methods = (partial(_along, goal, form.node, x) for x, form in product(letters, forms))
        return any(goal.attempt(goal.within, units, method, claim) for method in methods)


def _hard_exponentials(form: Poly) -> int:
    """How many exponentials will outlast differentiation, with something harder than a letter in them."""
    exponents = [exponent for atom in form.atoms if atom.kind == "exp" for exponent in atom.node.args]
    return len([exponent for exponent in exponents if exponent.op != "var"])


def _letters_inside(form: Poly, kinds: set[str]) -> list[Node]:
    """The letters and components inside functions of these kinds: the most used first, and whole numbers last."""
    calls = [part for part in form.node.walk() if kind(part) in kinds]
    uses = Counter(x for part in calls for x in _scalar_letters(part) if x.free <= form.free)
    most_used = [x for x, _ in uses.most_common()]
    return sorted(most_used, key=lambda x: x.op == "var" and x.symbol.is_whole)


def _scalar_letters(node: Node) -> list[Node]:
    """The letters and components in it, outside sums and products."""
    if node.op in ("var", "entry"):
        return [] if node.shape else [node]
    if node.op in ("sum", "prod"):
        return []
    return [letter for arg in node.args for letter in _scalar_letters(arg)]


def _along(goal: Goal, form: Node, x: Node, claim: Node) -> bool:
    """The gap is taken as a function of a new letter t, on an interval that holds x, and t = x is a special case."""
    t = fresh_real(goal, x, claim)
    body = replace(form, x, t)
    parts = parts_with(body, t)
    if not parts or any(part.op in AVERAGES for part in parts):  # there t would not be x
        return False
    interval = _likely_range(goal, x, t)
    if not below(goal, interval.low, interval.high) or not goal.plainly(interval.contains(x)):
        return False
    ends = []
    for piece in smooth_pieces(goal, body, t, interval):
        signed = [(piece, _vanishing(goal, body, t, piece))] if claim.op == "eq" else profile(goal, body, t, piece)
        for part, sign in signed:
            if sign.direction < 0 or (claim.op == "lt" and sign != Sign(1, strict=True)):
                return False
            ends += [part.low, part.high]
    for end in dict.fromkeys(ends):  # the pieces are open
        if not is_infinite(end) and not goal.plainly(ne(x, end)):
            goal.require(make(claim.op, ZERO, substitute(body, {t.symbol: end})))
    goal.note("calculus", "Follow {} as a function of {}.", form, x)
    return True


def _likely_range(goal: Goal, x: Node, t: Node) -> Interval:
    """The interval of t that the hypotheses on x describe. One on an average of x would mislead."""
    comparisons = [p for c in (num(-1), ZERO, ONE) for p in (le(c, x), lt(c, x), le(x, c), lt(x, c))]
    known = [p for p in comparisons if goal.plainly(p)]
    known += [p for p in goal.hypotheses if p.op in ("lt", "le", "member")]
    return bounds(goal, t, [replace(p, x, t) for p in known])


def _vanishing(goal: Goal, body: Node, t: Node, piece: Interval) -> Sign:
    """Show that the body is 0 on the piece: it has no slope, and is 0 at a point or towards an end."""
    inner = goal.assuming(piece.contains(t))
    value = inner.normal(body)
    inner.require(eq(slope(inner, value, t), 0))
    points = [point for point in (ZERO, ONE, num(-1)) if goal.plainly(piece.contains(point))]
    if any(goal.holds(eq(substitute(value, {t.symbol: point}), 0)) for point in points):
        return Sign(0)
    for side in BOTH_SIDES:
        limit = goal.attempt(toward, goal, value, t, piece, side)
        if limit is not None and not is_infinite(limit) and goal.holds(eq(limit, 0)):
            return Sign(0)
    raise NoProof("the constant is not known")
