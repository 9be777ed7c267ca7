"""Bounding transcendental functions where it matters.

The solver knows few facts about exp, say, so its counterexample may give exp x a wrong value. Certified bounds near
that x are then added, and it is asked again. The counterexamples only choose the bounds; each bound is true.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from ...elementary import ELEMENTARY
from ...tree import Node, num
from ..kernel.factors import base
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.rules import NoProof
from .comparisons import QUICK, UNITS_PER_STEP, Query
from .enclosures import BALL_FUNCTIONS, ends, exactly, precision
from .function_facts import INCREASING
from .presolve import has_evident_solution
from .solver import Constraint, Script, connect, nonnegative

MOST_ROUNDS = 24
# Far enough out that pages do not go there; the bounds would have hundreds of digits.
FARTHEST = 200
# Exponentials and logarithms are refined as the query's points.
_REFINED = INCREASING.intersection(BALL_FUNCTIONS) - {"exp", "ln"} | {"sin", "cos"}
# A function's name, its argument and its value.
Use = tuple[str, Poly, Poly]


def _enclosed(name: str, x: Fraction, grain: int) -> tuple[Fraction, Fraction]:
    """Bounds with short digits, which the solver is quicker with."""
    with precision(96):
        low, high = ends(BALL_FUNCTIONS[name](exactly(x)))
    scale = grain * max(1, int(1 / abs(low))) if name == "exp" else grain
    return Fraction(floor(low * scale), scale), Fraction(ceil(high * scale), scale)


def _bounds_near(name: str, u: Poly, v: Poly, x: Fraction, grain: int) -> Iterator[Constraint]:
    """What a function's value at the number x says of its value v at any u."""
    low, high = _enclosed(name, x, grain)
    step = u - x
    if name in ("sin", "cos"):  # Taylor's theorem, with a second derivative of at most 1 and a slope known to 2/grain
        other, _ = _enclosed("cos" if name == "sin" else "sin", x, grain)
        slope = other if name == "sin" else -other
        error = step * step * (Fraction(1, 2) + Fraction(1, grain)) + Fraction(1, grain)
        yield from (nonnegative(v - low - step * slope + error), nonnegative(step * slope + error + high - v))
        return
    yield connect("=>", nonnegative(step), nonnegative(v - low))
    yield connect("=>", nonnegative(-step), nonnegative(high - v))
    if name == "exp":  # above each tangent; and exp(-s) >= 1 - s bounds it from above
        yield from (nonnegative(v - (step + 1) * low), nonnegative(high - v * (1 - step)))


def _uses(query: Query) -> list[Use]:
    """The functions in a query whose bounds can be refined."""
    found: list[Use] = [("exp", u, v) for u, v in query.points() if u.free]
    return found + [(a.kind, a.argument, base(a)) for a in query.atoms if a.kind in _REFINED and a.node.free]


def _is_wrong(name: str, x: Fraction, y: Fraction, grain: int) -> bool:
    low, high = _enclosed(name, x, grain)
    return not low <= y <= high


def by_refinement(goal: Goal, p: Node) -> bool:
    """Ask the solver again and again, each time with bounds that rule out its last counterexample."""
    query = Query(goal, p, wide=True)
    uses = _uses(query)
    if not uses or has_evident_solution(query.formulas):
        return False
    if any(atom.kind in ("sum", "prod", "matmul", "trace", "det") for atom in query.atoms):
        return False
    script = query.script(1)
    probes = [(script.probe(u), script.probe(v)) for _, u, v in uses]
    for turn in range(MOST_ROUNDS):
        answer = script.ask(QUICK, model=True)
        goal.spend(100 + answer.work // UNITS_PER_STEP)
        if answer.model is None:
            goal.note("order", "Certified bounds on each function, piece by piece, leave no room to break {}.", p)
            return answer.contradictory
        values = [(_probed(answer.model, u), _probed(answer.model, v)) for u, v in probes]
        if not _refine(goal, script, uses, values, 2 ** (3 + turn // 2)):
            return False
    return False


def _probed(model: dict[str, Fraction], names: tuple[str, str]) -> Fraction:
    """The value in a counterexample of a normal form, from those of its numerator and denominator."""
    above, below = (model.get(name, Fraction(0)) for name in names)
    if not below:
        raise NoProof("the counterexample is not a point of the graph")
    return above / below


def _refine(goal: Goal, script: Script, uses: list[Use], values: list[tuple[Fraction, Fraction]], grid: int) -> bool:
    """Add bounds wherever the counterexample is off the graph. False if it is on all of them."""
    refined = False
    for (name, u, v), (x, y) in zip(uses, values):
        x = Fraction(max(-FARTHEST * grid, min(FARTHEST * grid, round(x * grid))), grid)
        in_domain = all(map(goal.plainly, ELEMENTARY[name].domain_at(num(x))))
        if in_domain and _is_wrong(name, x, y, 16 * grid**2):
            refined = True
            for bound in _bounds_near(name, u, v, x, 16 * grid**2):
                script.add(bound)
    return refined
