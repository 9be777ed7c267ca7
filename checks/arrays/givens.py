"""Checking arguments against the givens, and saying which entry breaks one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import numpy as np

from ..core.defined import ArgumentError
from ..core.statement import Context, Given, Law
from ..tree import ONE, ZERO, Node, Symbol, make, num, substitute
from .arguments import Signature
from .errors import Undefined, Unsupported
from .frames import Frame
from .ranges import run_of
from .rewriting import canonical, spare_index
from .table import require_rules

# The values that a law allows, given its parameters. A law that is not here allows any.
_SUPPORTS: dict[str, Callable[..., list[Node]]] = {
    "bernoulli": lambda x, p: [make("member", x, make("set", ZERO, ONE))],
    "binomial": lambda x, n, p: [make("whole", x), make("le", ZERO, x), make("le", x, n)],
    "poisson": lambda x, mean: [make("whole", x), make("le", ZERO, x)],
    "exponential": lambda x, rate: [make("le", ZERO, x)],
    "chi2": lambda x, freedom: [make("le", ZERO, x)],
    "uniform": lambda x, low, high: [make("le", low, x), make("le", x, high)],
}


class Checks:
    """The givens that bear on some arguments. One that needs other values too, or has no rule, is `unchecked`."""

    def __init__(self, givens: Iterable[Given], signature: Signature) -> None:
        self._signature = signature
        self._checked: dict[Node, Given] = {}
        self.unchecked: list[Given] = []
        for given in givens:
            letters = given.condition.free
            if letters and letters <= signature.known and _has_rules(given.condition):
                self._checked.setdefault(canonical(given.condition), given)
            elif letters & _values_in(given.condition, signature):
                self.unchecked.append(given)

    @property
    def checked(self) -> list[Given]:
        return list(self._checked.values())

    def require(self, frame: Frame) -> None:
        """Raise ArgumentError for the first given that the frame's arguments break."""
        for condition, given in self._checked.items():
            try:
                holds = frame.value(condition)
            except Undefined as error:
                raise broken(given, str(error)) from None
            if not holds:
                raise broken(given, f"{self._fault(frame, condition)}.")

    def _fault(self, frame: Frame, condition: Node) -> str:
        while condition.op == "each":
            index, body, low, high = condition.args
            run = run_of(frame, low, high)
            first = np.argmin(frame.running(index.symbol, run).spread(body))
            condition = substitute(body, {index.symbol: num(run[first])})
        if condition.op in ("pd", "psd"):
            kind = "definite" if condition.op == "pd" else "semidefinite"
            return f"the matrix is not symmetric and positive {kind}, to within rounding"
        findings = list(dict.fromkeys(self._values(frame, condition)))
        is_computed = any(side.op not in ("num", "var", "entry") for side in condition.args)
        if condition.op in ("eq", "ne", "lt", "le") and is_computed and not condition.args[0].shape:
            findings.append("it compares {:.15g} with {:.15g}".format(*frame.values(condition)))
        arrays = [name for symbol, name in self._signature.names.items() if symbol in condition.free]
        return ", and ".join(findings) or f"look at {', '.join(arrays)}"

    def _values(self, frame: Frame, node: Node) -> Iterator[str]:
        """The numbers and single entries that the condition speaks of, in words."""
        names = self._signature.names
        match node.op, node.args:
            case "var", _ if not node.shape and node.symbol in frame.letters:
                yield f"{names.get(node.symbol, node.symbol.name)} is {frame.value(node):.15g}"
            case "entry", (Node(op="var") as letter, *indices) if node.free <= self._signature.known:
                place = tuple(frame.size(index) - 1 for index in indices)
                with suppress(Undefined):  # in a part of the condition that was not reached
                    yield f"{self._signature.entry(letter, place)} is {frame.value(node):.15g}"
            case _:
                for arg in node.args:
                    yield from self._values(frame, arg)


def broken(given: Given, finding: str) -> ArgumentError:
    return ArgumentError(f"The given `{given.latex}` does not hold: {finding}")


def _values_in(condition: Node, signature: Signature) -> set[Symbol]:
    """The arguments that a condition limits, with those sizes that it compares and does not merely run through."""
    sides = condition.args if condition.op in ("eq", "ne", "lt", "le") else ()
    return set(signature.names) | {side.symbol for side in sides if side.op == "var"} & signature.known


def _has_rules(condition: Node) -> bool:
    try:
        require_rules(condition)
    except Unsupported:
        return False
    return True


def with_supports(context: Context) -> list[Given]:
    """The givens, and that the value observed for each random letter is one that its law allows."""
    return [*context.givens, *(Given(part, law.latex) for law in context.laws for part in _support(law))]


def _support(law: Law) -> list[Node]:
    if law.law.data not in _SUPPORTS:
        return []
    allowed = _SUPPORTS[str(law.law.data)]
    if not law.variable.shape:
        return allowed(law.variable, *law.law.args)
    index, (rows, _) = law.index or spare_index(law.law.free), law.variable.shape
    return [make("each", index, part, ONE, rows) for part in allowed(make("entry", law.variable, index), *law.law.args)]
