"""Signs that show in how a term is written, such as that of a square, and that expanding it would hide."""

from collections.abc import Iterator
from functools import lru_cache

from ...tree import ZERO, Node
from ..kernel.build import le, lt
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.signs import ALLOWED, NONNEGATIVE, NULL, Signs, is_comparison, plus, signs, times

_NEGATIVE = Signs({-1})


def written_signs(goal: Goal, node: Node) -> Signs:
    """The signs that a scalar, which is thereby shown to be defined, can take."""
    known = signs(goal, goal.poly(node))
    return known if len(known) < 2 else known & goal.remember(("written", node), lambda: _written(goal, node, known))


def _written(goal: Goal, node: Node, known: Signs) -> Signs:
    match node.op, node.args:
        case "neg", (a,):
            return times(_NEGATIVE, written_signs(goal, a))
        case "add" | "mul", (first, *others):
            result = written_signs(goal, first)
            for other in others:
                result = (plus if node.op == "add" else times)(result, written_signs(goal, other))
            return result
        case "div", (a, b):
            return times(written_signs(goal, a), written_signs(goal, b) - NULL)
        case "pow", (a, b) if b.op == "num" and b.value > 0:
            below = written_signs(goal, a)
            return below if b.value % 2 == 1 else Signs(map(abs, below))
        case "call", (a,) if node.data in ("abs", "sqrt"):
            return Signs(map(abs, written_signs(goal, a)))
        case "norm", _:
            return NONNEGATIVE
        case "sum", _:
            inner, _, body = goal.under(node)
            terms = inner.attempt(written_signs, inner, body)
            return known if terms is None or {-1, 1} <= terms else terms | NULL
    return known


def _terms(node: Node, sign: int = 1) -> Iterator[tuple[Node, int]]:
    if node.op in ("add", "neg"):
        for arg in node.args:
            yield from _terms(arg, -sign if node.op == "neg" else sign)
    elif node != ZERO:
        yield node, sign


@lru_cache(maxsize=1 << 12)
def is_hiding(node: Node) -> bool:
    """Whether the term holds a length, or a power that the normal form multiplies out."""
    if node.op == "pow" and node.args[1].op == "num" and node.args[1].value > 1:
        return node.args[0].op in ("add", "mul", "div", "neg", "matmul", "diff")
    return node.op == "norm" or (node.op != "entry" and any(map(is_hiding, node.args)))


def signs_of_terms(goal: Goal, p: Node) -> Iterator[Node]:
    """For the solver: the signs of the written terms of a comparison."""
    for term, _ in (found for side in p.args for found in _terms(side)) if is_comparison(p) else ():
        if is_hiding(term) and len((poly := goal.poly(term)).terms) > 1:
            known = written_signs(goal, term)
            if not {-1, 1} <= known and known != signs(goal, poly):
                sides = (ZERO, term) if -1 not in known else (term, ZERO)
                yield (le if 0 in known else lt)(*sides)


def as_written(goal: Goal, p: Node) -> bool:
    """Terms of known sign are set aside, and what is left must have a sign that agrees."""
    if not is_comparison(p) or not is_hiding(p):
        return False
    terms = [*_terms(p.args[1]), *_terms(p.args[0], -1)]
    polys = [goal.poly(term) * sign for term, sign in terms]
    total = Poly.sum(polys)
    known = [times(written_signs(goal, term), Signs({sign})) for term, sign in terms]
    helpful = [k for k, term in enumerate(terms) if is_hiding(term[0]) and known[k] <= NONNEGATIVE][:8]
    goal.explain("order", "Squares are not negative, and the signs of the other terms give {}.", p)
    for chosen in [range(len(terms)), helpful, *([k] for k in helpful)]:
        result = signs(goal, total - Poly.sum(polys[k] for k in chosen))
        for k in chosen:
            result = plus(result, known[k])
        if result <= ALLOWED[p.op]:
            return True
    return False
