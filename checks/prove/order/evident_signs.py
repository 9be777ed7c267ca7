"""Signs that show in how a term is written, such as that of a square, and that expanding it would hide."""

from collections.abc import Iterator
from functools import lru_cache

from ...tree import ZERO, Node
from ..kernel.build import le, lt
from ..kernel.goal import Goal
from ..kernel.normal_form import Poly
from ..kernel.signs import ALLOWED, NEGATIVE, NONNEGATIVE, NULL, Signs, is_comparison, plus, signs, times


def written_signs(goal: Goal, node: Node) -> Signs:
    """The signs that a scalar, which is thereby shown to be defined, can take."""
    known = signs(goal, goal.poly(node))
    return known if len(known) < 2 else known & goal.remember(("written", node), lambda: _written(goal, node, known))


def _written(goal: Goal, node: Node, known: Signs) -> Signs:
    """The signs that follow from the outermost operation; `known` if it tells nothing."""
    match node.op, node.args:
        case "neg", (a,):
            return times(NEGATIVE, written_signs(goal, a))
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
    """The terms of a sum as it is written, each with the sign before it."""
    if node.op in ("add", "neg"):
        for arg in node.args:
            yield from _terms(arg, -sign if node.op == "neg" else sign)
    elif node != ZERO:
        yield node, sign


@lru_cache(maxsize=1 << 12)
def is_hiding(node: Node) -> bool:
    """Whether the term holds a length, or a power that the normal form multiplies out."""
    match node:
        case Node("pow", (base, Node("num") as exponent)) if exponent.value > 1:
            return base.op in ("add", "mul", "div", "neg", "matmul", "diff")
    return node.op == "norm" or (node.op != "entry" and any(map(is_hiding, node.args)))


def signs_of_terms(goal: Goal, p: Node) -> Iterator[Node]:
    """For the solver: the signs of the written terms of a comparison."""
    if not is_comparison(p):
        return
    terms = (term for side in p.args for term, _ in _terms(side))
    for term in filter(is_hiding, terms):
        poly = goal.poly(term)
        if len(poly.terms) < 2:
            continue
        known = written_signs(goal, term)
        if not {-1, 1} <= known and known != signs(goal, poly):
            relation = le if 0 in known else lt
            yield relation(term, ZERO) if -1 in known else relation(ZERO, term)


def as_written(goal: Goal, p: Node) -> bool:
    """Terms of known sign are set aside, and what is left must have a sign that agrees."""
    if not is_comparison(p) or not is_hiding(p):
        return False
    left, right = p.args
    terms = [*_terms(right), *_terms(left, -1)]
    polys = [goal.poly(term) * sign for term, sign in terms]
    total = Poly.sum(polys)
    known = [times(written_signs(goal, term), Signs({sign})) for term, sign in terms]
    helpful = [k for k, (term, _) in enumerate(terms) if is_hiding(term) and known[k] <= NONNEGATIVE][:8]
    goal.explain("order", "Squares are not negative, and the signs of the other terms give {}.", p)
    for chosen in [range(len(terms)), helpful, *([k] for k in helpful)]:
        result = signs(goal, total - Poly.sum(polys[k] for k in chosen))
        for k in chosen:
            result = plus(result, known[k])
        if result <= ALLOWED[p.op]:
            return True
    return False
