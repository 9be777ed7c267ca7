"""Families of solutions for equations on complex letters that random values would hardly ever meet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.complex_terms import is_complex
from ...core.sorts import Sort
from ...core.terms import Term, equal, function, operation
from ...tree import ONE, PI, TRUE, I, Node, Symbol, call, make, var

PARAMETER = "?"  # starts the name of a letter that only serves to build values

_I = Term(I)
_INDEX = Term(var(Symbol(PARAMETER, sort=Sort.WHOLE)))


class Family(NamedTuple):
    """Values that certainly meet some equations, for any parameters that meet the conditions."""

    equations: tuple[Node, ...]
    values: dict[Node, Term]  # a value may speak of the letters before it
    conditions: tuple[Term, ...] = ()


def families(givens: Sequence[Node]) -> list[Family]:
    """At most one for each letter."""
    equations = [(given, *sides) for given in givens if given.op == "eq" for sides in (given.args, given.args[::-1])]
    found: list[Family] = []
    for family in (
        *_with_eigenvectors(equations),
        *filter(None, (_of_one_letter(*equation) for equation in equations)),
    ):
        if all(family.values.keys().isdisjoint(other.values) for other in found):
            found.append(family)
    return found


def _parameter(letter: Node, name: str, sort: Sort = Sort.REAL, *, scalar: bool = False) -> Term:
    symbol = Symbol(PARAMETER + name + letter.symbol.name, letter.symbol.serial, sort)
    return Term(var(symbol, () if scalar else letter.shape))


def _on_the_circle(z: Node) -> Term:
    """The rational points, but for -1."""
    t = _parameter(z, "t")
    return (1 + _I * t) / (1 - _I * t)


def _unitary(u: Node) -> Term:
    """Cayley's transform of a skew-Hermitian matrix."""
    p, q, one = _parameter(u, "p"), _parameter(u, "q"), Term(Node("identity", shape=u.shape))
    skew = p - p.T + _I * (q + q.T)
    return 2 * operation("inverse", one + skew) - one


def _only_letter(node: Node) -> Node | None:
    letters = {part for part in node.walk() if part.op == "var" and is_complex(part)}
    return letters.pop() if len(letters) == 1 else None


def _says_unitary(u: Node, left: Node, right: Node) -> bool:
    if not u.shape or u.shape != u.shape[::-1]:
        return False
    adjoint = make("adjoint", u)
    is_gram = left in (make("matmul", adjoint, u), make("matmul", u, adjoint)) and right.op == "identity"
    return is_gram or (left, right) == (adjoint, make("inverse", u))


def _of_one_letter(equation: Node, left: Node, right: Node) -> Family | None:
    """A unitary matrix, a point of a circle, or a root of unity."""
    if (z := _only_letter(left)) is None:
        return None
    if _says_unitary(z, left, right):
        return Family((equation,), {z: _unitary(z)})
    if z.shape or z.symbol in right.free or is_complex(right):
        return None
    if left == call("abs", z):
        return Family((equation,), {z: Term(right) * _on_the_circle(z)}, (Term(right) >= 0,))
    match left:
        case Node("pow", (base, exponent)) if base == z and right == ONE and not is_complex(exponent):
            k, order = _parameter(z, "k", Sort.WHOLE), Term(exponent)
            root = function("exp")(2 * Term(PI) * _I * k / order)
            return Family((equation,), {z: root}, (operation("whole", order), k >= 0, k <= order - 1))
    return None


def _with_eigenvectors(equations: Sequence[tuple[Node, ...]]) -> Iterator[Family]:
    """A Hermitian or a unitary matrix with given eigenvectors, from its spectral decomposition."""
    for kind, left, right in equations:
        if (a := _only_letter(left)) is None or not a.shape:
            continue
        is_unitary = _says_unitary(a, left, right)
        pairs = {pair: equation for equation, *sides in equations if (pair := _eigenpair(a, *sides))}
        letters = [letter for pair in pairs for letter in pair]
        if (
            not pairs
            or len(set(letters)) < len(letters)
            or not (is_unitary or (left, right) == (make("adjoint", a), a))
        ):
            continue
        if is_unitary and not all(is_complex(value) for value, _ in pairs):
            continue
        values = {
            value: _on_the_circle(value) if is_unitary else _parameter(value, "r")
            for value, _ in pairs
            if is_complex(value)
        }
        size, basis = Term(a.shape[0]), _unitary(a)
        spectrum: list[Term | int] = []
        for place, (value, vector) in enumerate(pairs, 1):
            axis = operation("tabulate", _INDEX, operation("delta", _INDEX, place), 1, size)
            values[vector] = _parameter(vector, "c", scalar=True) * (basis @ axis)
            spectrum += [Term(value), equal(_INDEX, place)]
        rest = 1 if is_unitary else _parameter(a, "d", scalar=True)
        diagonal = operation(
            "diag", operation("tabulate", _INDEX, operation("cases", *spectrum, rest, Term(TRUE)), 1, size)
        )
        values[a] = basis @ diagonal @ operation("adjoint", basis)
        yield Family((kind, *pairs.values()), values, (size >= len(pairs),))


def _eigenpair(a: Node, left: Node, right: Node) -> tuple[Node, Node] | None:
    """The letters λ and v of Av = λv."""
    match right:
        case Node("mul", (Node("var", shape=()) as value, Node("var") as v)) if is_complex(v) and v.shape[1:] == (ONE,):
            return (value, v) if left == make("matmul", a, v) else None
    return None
