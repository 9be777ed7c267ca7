"""The sign of a term, where its form and the givens make that evident."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import isqrt, prod

from ....tree import INFINITY, PI, TWO, ZERO, E, Node, call, make, num
from ..scope import Scope
from ..sizes import tidy
from ..with_data import with_data
from .linear import difference, product

_DEEPEST = 3  # givens followed, as from 0 < a < b to 0 < b


@dataclass(frozen=True)
class Signs:
    """What the form of a term, with the givens, shows of its sign."""

    scope: Scope
    positive: frozenset[Node] = frozenset()  # variables that are so inside the region

    def with_positive(self, *variables: Node) -> "Signs":
        return replace(self, positive=self.positive.union(variables))

    def of(self, term: Node, strictly: bool = True, depth: int = _DEEPEST) -> int:
        """1 or -1, or 0 if it is not evident. Unless `strictly`, the term may also be 0."""
        if term.op == "num":
            return -1 if term.value < 0 else int(term.value > 0 or not strictly)
        if (
            term in (PI, E, INFINITY)
            or term in self.positive
            or term.op == "unit"
            or (term.op, term.data) == ("call", "exp")
        ):
            return 1
        if term.op == "var" and not term.shape:
            return self._of_letter(term, strictly, depth)
        signs = [self.of(arg, strictly, depth) for arg in term.args]
        match term.data if term.op == "call" else term.op:
            case "neg":
                return -signs[0]
            case "mul" | "div":
                return prod(signs)
            case "add" if len(set(signs)) == 1:
                return signs[0]
            case "pow" if term.args[1] == TWO:
                return int(not strictly or signs[0] != 0)
            case "pow":
                return int(signs[0] == 1)
            case "sqrt" | "abs":
                return int(not strictly or signs[0] != 0)
        return 0

    def _of_letter(self, letter: Node, strictly: bool, depth: int) -> int:
        if (value := with_data(letter, self.scope)) != letter:
            return self.of(value, strictly, depth)
        for condition in (given.condition for given in self.scope.givens if depth):
            if condition.op in ("lt", "le") and letter in condition.args:
                low, high = condition.args
                other, sign = (low, 1) if high == letter else (high, -1)
                needs_room = strictly and condition.op == "le"
                if self.of(product([num(sign), other]) if other != ZERO else ZERO, needs_room, depth - 1) == 1:
                    return sign
        return 0

    def in_order(self, low: Node, high: Node) -> bool:
        """Whether low ≤ high is evident."""
        stated = (make(op, low, high) for op in ("lt", "le"))
        givens = [given.condition for given in self.scope.givens]
        return any(p in givens for p in stated) or self.of(tidy(difference(high, low)), strictly=False) == 1

    def root(self, radicand: Node) -> Node:
        """The square root, taken where it evidently can be."""
        radicand = tidy(radicand)
        if radicand.op == "num" and radicand.value >= 0:
            root = Fraction(*map(isqrt, radicand.value.as_integer_ratio()))
            if root**2 == radicand.value:
                return num(root)
        if radicand.op == "pow" and radicand.args[1] == TWO and self.of(radicand.args[0], strictly=False) == 1:
            return radicand.args[0]
        return call("sqrt", radicand)
