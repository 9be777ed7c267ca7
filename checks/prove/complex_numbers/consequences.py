"""True things to add to the givens, which would be hard to see once the terms are in parts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...core.complex_terms import is_complex, mentions_complex, operation
from ...tree import ONE, ZERO, Node, call, make
from ..kernel.build import eq, implies, is_infinite, le, lt, ne, power, sub
from ..kernel.goal import Goal
from ..kernel.instantiation import Family, Indices
from ..kernel.lemma import apply
from ..kernel.matching import subterms
from ..kernel.rules import NoProof
from . import lemmas
from .lowering import Lowering, Undecided


def consequences(goal: Goal, givens: Sequence[Node], letters: Sequence[Node]) -> Iterator[Node]:
    """Each complex given, with what follows from it and from the goal's real ones."""
    for given in givens:
        match given:
            case Node("eq", (Node("pow", (root, order)), one)) if one == ONE and not mentions_complex(order):
                if goal.plainly(ne(order, 0)):
                    yield eq(call("abs", root), 1)
        yield given
        match given:
            case Node("ne", (a, b)) if is_complex(a) or is_complex(b):
                gap = a if b == ZERO or b.op == "zeros" else sub(a, b)
                yield lt(0, power(make("norm", gap) if gap.shape else call("abs", gap), 2))
            case Node("pd" | "psd", (a,)) if is_complex(a):
                yield eq(make("adjoint", a), a)
                for v in (letter for letter in letters if letter.shape == (a.shape[0], ONE)):
                    form = make("re", make("matmul", make("matmul", make("adjoint", v), a), v))
                    yield le(0, form)
                    if given.op == "pd":
                        yield implies(lt(0, power(make("norm", v), 2)), lt(0, form))


def inequalities(lowering: Lowering, claim: Node) -> list[Node]:
    """The triangle inequality and that of Cauchy and Schwarz, for each modulus of a sum or of an inner product."""
    found = []
    is_inequality = any(part.op in ("lt", "le") for part in claim.walk())
    for part in subterms(claim) if is_inequality else ():
        if operation(part) == "abs" and is_complex(*part.args):
            for bound in (_triangle, _cauchy_schwarz):
                with suppress(NoProof, Undecided):
                    found.append(bound(lowering, *part.args))
    return found


def _as_families(lowering: Lowering, total: Node, terms: Sequence[Node]) -> dict[str, Family | Indices]:
    """The parts of some terms of a finite sum, as values for a lemma's letters."""
    index, _, low, high = total.args
    if any(is_infinite(end) or mentions_complex(end) for end in (low, high)):
        raise NoProof("not a finite sum")
    parts = [Family(index, part) for term in terms for part in lowering.parts(term)]
    return {"n": Indices(low, high), **dict(zip("abcd", parts))}


def _triangle(lowering: Lowering, total: Node) -> Node:
    if total.op != "sum":
        raise NoProof("not a sum")
    inner, total = lowering.opened(total)
    _, body, _, _ = total.args
    return apply(lowering.goal, lemmas.TRIANGLE, _as_families(inner, total, [body]))


def _cauchy_schwarz(lowering: Lowering, total: Node) -> Node:
    match total:
        case Node("matmul", (row, column)):
            parts = (*lowering.parts(make("transpose", row)), *lowering.parts(column))
            return apply(lowering.goal, lemmas.CAUCHY_SCHWARZ_FOR_VECTORS, dict(zip("abcd", parts)))
        case Node("sum", (_, Node("mul", (_, _)), _, _)):
            inner, total = lowering.opened(total)
            return apply(lowering.goal, lemmas.CAUCHY_SCHWARZ, _as_families(inner, total, total.args[1].args))
    raise NoProof("not an inner product")
