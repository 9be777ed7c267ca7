"""Complex terms in real and imaginary parts. What comes out is defined, and true, just where the original is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce

from ...core.complex_terms import is_complex, mentions_complex, misplaced, operation
from ...core.plugging import plugged
from ...tree import BINDERS, ONE, PI, TRUE, TWO, ZERO, E, I, Node, block_matrix, call, fresh, make, num
from ..kernel.build import (
    HALF,
    add,
    at,
    between,
    both,
    div,
    either,
    eq,
    is_infinite,
    mul,
    ne,
    neg,
    negation,
    power,
    whole,
)
from ..kernel.defined import is_defined
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from . import polar, rectangular
from .polar import Polar
from .rectangular import Rectangular, at_angle, is_nought, needing, of_real, over, plus, times

HIGHEST_EXPANDED = 12  # power that is multiplied out
LARGEST_WRITTEN_OUT = 4  # matrix whose determinant or inverse is found by cofactors
LARGEST = 100_000  # nodes of a part; each complex factor doubles them

_WITH_RANGE = ("sum", "prod", "each", "tabulate")


class Undecided(Exception):
    """The branch depends on a real condition, which is defined wherever the givens hold."""

    def __init__(self, condition: Node) -> None:
        self.condition = condition


@dataclass(frozen=True)
class Lowering:
    """`goal` has the real hypotheses at this point, and `outermost` those outside every binder."""

    goal: Goal
    outermost: Goal
    with_angles: frozenset[Node]  # the letters that are taken in polar form

    def decide(self, condition: Node) -> bool:
        """Whether a real condition holds here."""
        for answer, claim in ((True, condition), (False, negation(condition))):
            if self.goal.plainly(claim):
                return answer
        is_fixed = condition.free <= self.outermost.symbols and not self.goal.is_random(condition)
        if is_fixed and is_defined(self.outermost, condition):
            raise Undecided(condition)
        raise NoProof("the branch is not known")

    def opened(self, node: Node) -> tuple[Lowering, Node]:
        """The lowering for a binder's body, and the binder with a letter of which nothing else is known."""
        node = self.goal.bind(node)
        if node.op not in _WITH_RANGE or any(map(mentions_complex, node.args[2:])):
            return self, node
        index, _, low, high = node.args
        if not all(is_infinite(end) or is_defined(self.goal, end) for end in (low, high)):
            return self, node
        return replace(self, goal=self.goal.assuming(between(low, index, high))), node

    def real(self, node: Node) -> Node:
        """A real term or a proposition, with nothing complex left in it."""
        if not mentions_complex(node):
            return node
        if is_complex(node) or misplaced(node):
            raise NoProof("a complex term stands for a real one")
        match operation(node), node.args:
            case "pow", (base, exponent) if exponent == TWO and operation(base) in ("abs", "norm"):
                return self._squared(base)
            case "conj", (inside,):
                return self.real(inside)
            case "adjoint", (inside,):
                return make("transpose", self.real(inside))
            case name, parts if name in ("re", "im", "arg") or any(map(is_complex, parts)):
                return _REAL_VALUED[name](self, node)
        if node.op not in BINDERS:
            return node.map(self.real)
        inner, node = self.opened(node)
        reach = BINDERS[node.op] + 1
        args = (*map(inner.real, node.args[:reach]), *map(self.real, node.args[reach:]))
        return Node(node.op, args, node.data, node.shape)

    def _squared(self, size: Node) -> Node:
        (inside,) = size.args
        return self.parts(inside).squared_modulus if size.op == "norm" else power(self.modulus(inside), 2)

    def parts(self, node: Node) -> Rectangular:
        """The real and the imaginary part of any term."""
        if not is_complex(node):
            return of_real(self.real(node))
        found = self.goal.remember(("parts", node, self.with_angles), lambda: _PARTS[operation(node)](self, node))
        if any(part.size > LARGEST for part in found):
            raise NoProof("the parts are too long")
        return found

    def has_angle(self, node: Node) -> bool:
        """Whether a number's form shows an angle, as that of a product of exponentials does."""
        if not is_complex(node) or node == I or node in self.with_angles or operation(node) == "exp":
            return True
        factors = node.args[:1] if node.op == "pow" else node.args
        is_product = operation(node) in ("mul", "div", "neg", "conj", "pow", "sqrt", "complex")
        return is_product and all(map(self.has_angle, factors))

    def polar(self, node: Node) -> Polar:
        """A length and an angle for a number, factor by factor."""
        if not is_complex(node):
            return Polar(self.real(node), ZERO)
        if node in self.with_angles:
            return polar.of_letter(node)
        match operation(node), node.args:
            case "const", _:
                return Polar(ONE, div(PI, 2))
            case "complex", (inside,):
                return self.polar(inside)
            case "neg" | "conj" as op, (inside,):
                r, t = self.polar(inside)
                return Polar(neg(r), t) if op == "neg" else Polar(r, neg(t))
            case "mul", factors:
                lengths, angles = zip(*map(self.polar, factors))
                return Polar(mul(*lengths), add(*angles))
            case "div", (above, below):
                (r, t), (s, u) = self.polar(above), self.polar(below)
                return Polar(div(r, s), add(t, neg(u)))
            case "exp", (exponent,):
                x, y = self.parts(exponent)
                return Polar(call("exp", x), y)
            case "sqrt", (inside,):
                r, t = self.principal(inside)
                return Polar(call("sqrt", r), mul(HALF, t))
            case "pow", (base, exponent):
                return self._polar_power(base, exponent)
        return polar.from_parts(self.goal, self.parts(node), self.decide)

    def _polar_power(self, base: Node, exponent: Node) -> Polar:
        """De Moivre's formula. Any other power than a whole one is the principal one."""
        if is_complex(exponent):
            logarithm = ONE if base == E else call("ln", base)
            return self.polar(call("exp", mul(exponent, logarithm)))
        n = self.real(exponent)
        r, t = self.polar(base) if self.goal.plainly(whole(n)) else self.principal(base)
        return Polar(make("pow", r, n), mul(n, t))

    def principal(self, node: Node) -> Polar:
        return polar.principal(self.goal, self.polar(node), self.decide)

    def modulus(self, node: Node) -> Node:
        """That of a product is found factor by factor."""
        if not is_complex(node):
            return call("abs", self.real(node))
        if node in self.with_angles:
            return polar.of_letter(node).length
        match operation(node), node.args:
            case "neg" | "conj" | "complex", (inside,):
                return self.modulus(inside)
            case "mul" | "div", factors:
                return make(node.op, *map(self.modulus, factors))
            case "exp", (exponent,):
                x, y = self.parts(exponent)
                return needing(call("exp", x), y)
            case "sqrt", (inside,):
                return call("sqrt", self.modulus(inside))
            case "pow", (base, exponent) if not is_complex(exponent):
                return make("pow", self.modulus(base), self.real(exponent))
            case "prod", (_, _, low, high) if not (is_infinite(low) or is_infinite(high)):
                index, body, _, _ = node.args
                return self.real(make("prod", index, call("abs", body), low, high))
        return call("sqrt", self.parts(node).squared_modulus)


def _of_letter(lowering: Lowering, letter: Node) -> Rectangular:
    return at_angle(*polar.of_letter(letter)) if letter in lowering.with_angles else rectangular.of_letter(letter)


def _linear(lowering: Lowering, node: Node) -> Rectangular:
    """An operation that is linear in its first argument."""
    subject, *others = node.args
    rest = tuple(map(lowering.real, others))
    return lowering.parts(subject).map(lambda part: Node(node.op, (part, *rest), node.data, node.shape))


def _linear_binder(lowering: Lowering, node: Node) -> Rectangular:
    inner, node = lowering.opened(node)
    letter, body, *ends = node.args
    rest = tuple(map(lowering.real, ends))
    return inner.parts(body).map(lambda part: Node(node.op, (letter, part, *rest), node.data, node.shape))


def _arranged(lowering: Lowering, node: Node) -> Rectangular:
    """A matrix of entries or of blocks."""
    return Rectangular(*(Node(node.op, args, None, node.shape) for args in zip(*map(lowering.parts, node.args))))


def _cases(lowering: Lowering, node: Node) -> Rectangular:
    conditions = list(map(lowering.real, node.args[1::2]))
    by_part = zip(*map(lowering.parts, node.args[::2]))
    return Rectangular(
        *(make("cases", *(arg for case in zip(values, conditions) for arg in case)) for values in by_part)
    )


def _product(lowering: Lowering, node: Node) -> Rectangular:
    return reduce(partial(times, op=node.op), map(lowering.parts, node.args))


def _quotient(lowering: Lowering, node: Node) -> Rectangular:
    above, below = node.args
    if is_complex(below) and lowering.has_angle(below) and I not in (below, *below.args):
        r, t = lowering.polar(below)
        return times(lowering.parts(above), at_angle(div(1, r), neg(t)))
    return over(lowering.parts(above), lowering.parts(below))


def _power(lowering: Lowering, node: Node) -> Rectangular:
    base, exponent = node.args
    is_small = exponent.op == "num" and exponent.value.denominator == 1 and 0 < abs(exponent.value) <= HIGHEST_EXPANDED
    if not is_small or operation(base) == "exp" or base in lowering.with_angles:
        return at_angle(*lowering.polar(node))
    raised = _raised(lowering.parts(base), abs(int(exponent.value)))
    return raised if exponent.value > 0 else over(of_real(ONE), raised)


def _raised(z: Rectangular, n: int) -> Rectangular:
    if n == 1:
        return z
    return times(_raised(z, n // 2), _raised(z, n - n // 2))


def _root(lowering: Lowering, node: Node) -> Rectangular:
    (inside,) = node.args
    if lowering.has_angle(inside):
        return at_angle(*lowering.polar(node))
    return polar.root_by_parts(lowering.parts(inside), lowering.decide)


def _logarithm(lowering: Lowering, node: Node) -> Rectangular:
    r, t = lowering.principal(*node.args)
    return Rectangular(call("ln", r), t)


def _repeated_product(lowering: Lowering, node: Node) -> Rectangular:
    """Lengths multiply and angles add. A short product is written out."""
    if (factors := plugged(node)).op != "prod":
        return lowering.parts(factors)
    inner, node = lowering.opened(node)
    index, body, low, high = node.args
    if is_infinite(low) or is_infinite(high):
        raise NoProof("an infinite product")
    r, t = inner.polar(body)
    ends = lowering.real(low), lowering.real(high)
    return at_angle(make("prod", index, r, *ends), make("sum", index, t, *ends))


def _entries(matrix: Node) -> list[list[Node]]:
    size, _ = matrix.shape
    if size.op != "num" or size.value > LARGEST_WRITTEN_OUT:
        raise NoProof("a determinant or an inverse of a large complex matrix")
    places = [num(k + 1) for k in range(int(size.value))]
    return [[make("entry", matrix, *((i, j) if size != ONE else (i,))) for j in places] for i in places]


def _cofactor(rows: list[list[Node]], i: int, j: int) -> Node:
    minor = [row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]]
    return mul((-1) ** (i + j), _expanded(minor))


def _expanded(rows: list[list[Node]]) -> Node:
    """The determinant, by Laplace's expansion."""
    return add(*(mul(entry, _cofactor(rows, 0, j)) for j, entry in enumerate(rows[0]))) if rows else ONE


def _inverse(lowering: Lowering, node: Node) -> Rectangular:
    rows = _entries(*node.args)
    places = range(len(rows))
    adjugate = Node("matrix", tuple(_cofactor(rows, j, i) for i in places for j in places), shape=node.shape)
    return over(lowering.parts(adjugate), lowering.parts(_expanded(rows)))


def _out_of_reach(lowering: Lowering, node: Node) -> Rectangular:
    raise NoProof("no formula for the parts of", node)


def _function(lowering: Lowering, node: Node) -> Rectangular:
    return rectangular.FUNCTIONS[str(node.data)](lowering.parts(*node.args))


_PARTS: dict[str, Callable[[Lowering, Node], Rectangular]] = {
    **dict.fromkeys(("neg", "entry", "transpose", "trace", "diag", "vec", "expect"), _linear),
    **dict.fromkeys(("sum", "tabulate", "integral", "diff", "limit", "drawn"), _linear_binder),
    **dict.fromkeys(("matrix", "beside", "above"), _arranged),
    **dict.fromkeys(("mul", "matmul", "kronecker"), _product),
    **dict.fromkeys(rectangular.FUNCTIONS, _function),
    "const": lambda *_: Rectangular(ZERO, ONE),
    "var": _of_letter,
    "complex": lambda lowering, node: lowering.parts(*node.args),
    "conj": lambda lowering, node: lowering.parts(*node.args).conjugate,
    "adjoint": lambda lowering, node: lowering.parts(make("transpose", *node.args)).conjugate,
    "add": lambda lowering, node: plus(*map(lowering.parts, node.args)),
    "div": _quotient,
    "pow": _power,
    "sqrt": _root,
    "ln": _logarithm,
    "cases": _cases,
    "prod": _repeated_product,
    "det": lambda lowering, node: lowering.parts(_expanded(_entries(*node.args))),
    "inverse": _inverse,
    "matpow": _out_of_reach,
}


def _one_part(lowering: Lowering, node: Node) -> Node:
    x, y = lowering.parts(*node.args)
    return needing(x, y) if node.op == "re" else needing(y, x)


def _argument(lowering: Lowering, node: Node) -> Node:
    r, t = lowering.principal(*node.args)
    return needing(t, div(1, r))


def _sides(lowering: Lowering, relation: Node) -> list[Rectangular]:
    if any(map(is_infinite, relation.args)):
        raise NoProof("a complex number is compared with infinity")
    return list(map(lowering.parts, relation.args))


def _equation(lowering: Lowering, node: Node) -> Node:
    left, right = _sides(lowering, node)
    if node.op == "ne":
        return either(*map(ne, left, right))
    return both(*(make(node.op, *sides) for sides in zip(left, right)))


def _of_real_numbers(lowering: Lowering, node: Node) -> Node:
    """Only real numbers are ordered, or whole."""
    terms = list(map(lowering.parts, node.args))
    are_real = [eq(y, 0) for _, y in terms if not is_nought(y)]
    return both(*are_real, make(node.op, *(x for x, _ in terms)))


def _definite(lowering: Lowering, node: Node) -> Node:
    x, y = lowering.parts(*node.args)
    return make(node.op, block_matrix([[x, neg(y)], [y, x]]))


def _quantifier(lowering: Lowering, node: Node) -> Node:
    """The letter is first renamed, until its parts are new too."""
    letter, _, _ = node.args
    taken = lowering.goal.symbols | node.free
    while any(part.symbol in taken for part in (letter, *rectangular.of_letter(letter))):
        letter = fresh(letter, taken | letter.free)
    body, extent = at(node, letter)
    inner = replace(lowering, with_angles=lowering.with_angles - {letter})
    x, y = rectangular.of_letter(letter)
    return make(node.op, x, make(node.op, y, inner.real(body), inner.real(extent)), TRUE)


_REAL_VALUED: dict[str, Callable[[Lowering, Node], Node]] = {
    **dict.fromkeys(("re", "im"), _one_part),
    **dict.fromkeys(("eq", "ne", "rounds"), _equation),
    **dict.fromkeys(("lt", "le", "whole"), _of_real_numbers),
    **dict.fromkeys(("pd", "psd"), _definite),
    **dict.fromkeys(("forall", "exists"), _quantifier),
    "abs": lambda lowering, node: lowering.modulus(*node.args),
    "norm": lambda lowering, node: call("sqrt", lowering.parts(*node.args).squared_modulus),
    "bounded": lambda lowering, node: both(*(part for part in _linear_binder(lowering, node) if part != ZERO)),
    "arg": _argument,
}
