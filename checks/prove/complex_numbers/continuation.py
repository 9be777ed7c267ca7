"""The identity theorem: an equation between holomorphic terms that holds for real values holds for complex ones.

A letter's conjugate counts as a second letter, and so may i. The real equation may assume that its denominators are not
0, once they are shown not to be 0 at the complex values. Each is then holomorphic and not constantly 0, so those
assumptions leave a connected domain that has a real open set in it. No other given on a complex letter may be assumed:
z^2 + w^2 = 0 says more of real numbers than of complex ones.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ...core.complex_terms import is_complex, mentions_complex, operation
from ...tree import INFINITY, TWO, I, Node, Symbol, call, make, num, size_terms, substitute, var
from ..kernel.build import HALF, add, div, either, eq, is_infinite, le, mul, ne, neg, power, sub, whole
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .rectangular import real_letter

UNIT = var(Symbol(r"{\mathrm{i}}"))  # the real letter that takes the place of i

_ENTIRE = frozenset(
    {
        "add",
        "neg",
        "mul",
        "matrix",
        "diag",
        "matmul",
        "transpose",
        "trace",
        "det",
        "beside",
        "above",
        "kronecker",
        "vec",
    }
    | {"exp", "sin", "cos", "sinh", "cosh"}
)


def solved_conjugates(givens: Sequence[Node]) -> Iterator[tuple[Node, Node, Node | None]]:
    """Each letter whose conjugate a given expresses, with that expression and what the given shows not to be 0."""
    for given in givens:
        if given.op in ("pd", "psd") and given.args[0].op == "var":
            yield given.args[0], make("transpose", *given.args), None
        for left, right in (given.args, given.args[::-1]) if given.op == "eq" else ():
            for z in dict.fromkeys(part for part in left.walk() if part.op == "var" and is_complex(part)):
                yield from _solved(z, left, right)


def _solved(z: Node, left: Node, right: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    if left == make("conj", z):
        yield z, right, None
    if not z.shape:
        is_radius = right.op == "num" and right.value > 0
        if is_radius and operation(left) == "abs" and left.args == (z,):
            yield z, div(power(right, 2), z), z
        return
    adjoint = make("adjoint", z)
    if left == adjoint:
        yield z, make("transpose", right), None
    is_gram = left in (make("matmul", adjoint, z), make("matmul", z, adjoint))
    if is_gram and right.op == "identity" and z.shape == z.shape[::-1]:
        yield z, make("transpose", make("inverse", z)), make("det", z)


@dataclass
class Continuation:
    """Writes real letters for complex ones, and gathers what it assumes in doing so."""

    conjugates: dict[Node, Node]
    keeps_unit: bool
    letters: dict[Node, None] = field(default_factory=dict)
    # Each condition as it must be shown of the complex values, and as it may be assumed of the real ones.
    conditions: list[tuple[Node, Node]] = field(default_factory=list)

    def equation(self, claim: Node) -> Node:
        if claim.op == "each" and not any(map(mentions_complex, claim.args[2:])):
            return self._over_range(claim, self.equation)
        if claim.op != "eq":
            raise NoProof("only an equation is continued")
        sides = claim.args
        if any(_has_bare_modulus(side) for side in sides):
            sides = tuple(map(_squared, sides))
        return eq(*map(self.term, sides))

    def term(self, node: Node, bar: bool = False) -> Node:
        """The term, or its conjugate, in the real letters."""
        if not mentions_complex(node):
            return node
        match operation(node), node.args:
            case "const", _:
                unit = I if self.keeps_unit else self._letter(UNIT)
                return neg(unit) if bar else unit
            case "var", _:
                return self._of_letter(node, bar)
            case "complex" | "conj" as op, (inside,):
                return self.term(inside, bar != (op == "conj"))
            case "adjoint", (inside,):
                return make("transpose", self.term(inside, not bar))
            case "re", (inside,):
                return mul(HALF, add(self.term(inside), self.term(inside, True)))
            case "im", (inside,):
                return mul(HALF, self.term(I), sub(self.term(inside, True), self.term(inside)))
            case "pow", (base, exponent) if exponent == TWO and operation(base) in ("abs", "norm"):
                return self.term(_squared(base))
            case "entry", (matrix, *indices) if not any(map(mentions_complex, indices)):
                return make("entry", self.term(matrix, bar), *indices)
            case "sum" | "prod" | "tabulate", (_, _, *limits) if not any(map(mentions_complex, limits)):
                if any(map(is_infinite, limits)) and not self._is_power_series(node):
                    raise NoProof("a series may converge for real values alone")
                return self._over_range(node, lambda body: self.term(body, bar))
            case "expect", (body,) if not self.keeps_unit and operation(body) == "exp" and _is_affine(body.args[0]):
                return make("expect", self.term(body, bar))  # finite for all real values, it is entire
            case "integral", (x, body, low, high) if not self.keeps_unit and _is_laplace_transform(node):
                before = len(self.conditions)
                integrand = self.term(body, bar)
                if len(self.conditions) == before:
                    return make("integral", x, integrand, low, high)
        return self._holomorphic(node, bar)

    def _letter(self, letter: Node) -> Node:
        self.letters[letter] = None
        return letter

    def _of_letter(self, letter: Node, bar: bool) -> Node:
        if bar and letter in self.conjugates:
            known = self.conjugates.pop(letter)  # which may itself speak of the conjugate
            try:
                return self.term(known)
            finally:
                self.conjugates[letter] = known
        return self._letter(real_letter(letter, r"{\overline{{}}}" if bar else "{{}}"))

    def _holomorphic(self, node: Node, bar: bool) -> Node:
        name = operation(node)
        if name not in _ENTIRE | {"div", "pow", "inverse", "matpow"}:
            raise NoProof("it may not be holomorphic")
        real = node.map(lambda arg: self.term(arg, bar))
        if name in ("pow", "matpow"):
            _, exponent = node.args
            if mentions_complex(exponent):
                raise NoProof("a complex exponent")
            if not (exponent.op == "num" and exponent.value >= 0 and exponent.value.denominator == 1):
                self.conditions.append((whole(exponent), whole(exponent)))
                self._assume(node.args[0], real.args[0], le(0, exponent))
        elif name in ("div", "inverse"):
            self._assume(node.args[-1], real.args[-1])
        return real

    def _assume(self, divisor: Node, real: Node, *unless: Node) -> None:
        """That a number is not 0, or a matrix is invertible."""
        if mentions_complex(divisor):
            shown, assumed = (either(*unless, ne(make("det", x) if x.shape else x, 0)) for x in (divisor, real))
            self.conditions.append((shown, assumed))

    def _over_range(self, node: Node, change: Callable[[Node], Node]) -> Node:
        """The binder with its body changed. What that assumes is assumed for each index."""
        index, body, low, high = node.args
        before = len(self.conditions)
        changed = Node(node.op, (index, change(body), low, high), node.data, node.shape)

        def for_each(condition: Node) -> Node:
            if high == INFINITY:
                return make("forall", index, condition, le(low, index))
            return make("each", index, condition, low, high) if index.symbol in condition.free else condition

        self.conditions[before:] = [(for_each(a), for_each(b)) for a, b in self.conditions[before:]]
        return changed

    def _is_power_series(self, node: Node) -> bool:
        """Whether it sums real multiples of rising powers of one affine term. Convergent on a line, it is entire."""
        index, body, low, _ = node.args
        body = _complex_factor(body)
        if self.keeps_unit or node.op != "sum" or is_infinite(low) or body.op != "pow":
            return False
        base, exponent = body.args
        rate = size_terms(exponent)
        is_rising = rate.pop((index,), 0) > 0 and not any(index.symbol in x.free for term in rate for x in term)
        return is_rising and index.symbol not in base.free and _is_affine(base)


def transform_value(goal: Goal, transform: Node) -> Node:
    """The value of a Fourier integral or a characteristic function: that for a real number, with i written for it."""
    continuation = Continuation({}, keeps_unit=False)
    real = continuation.term(transform)
    if continuation.conditions or list(continuation.letters) != [UNIT]:
        raise NoProof("not an entire function of i alone")
    value = substitute(_with_whole_powers(goal.normal(real)), {UNIT.symbol: I})
    continuation.term(value)  # which refuses a value that is not holomorphic
    if continuation.conditions or any(part.op in ("integral", "expect") for part in value.walk()):
        raise NoProof("no entire closed form")
    return value


def _with_whole_powers(node: Node) -> Node:
    """A real term with each power of an exponential as one exponential, which has no branches."""
    node = node.map(_with_whole_powers)
    match node:
        case Node("pow", (Node("call", (inside,), "exp"), exponent)):
            return call("exp", mul(exponent, inside))
    return node


def _complex_factor(node: Node) -> Node:
    """The term without the real factors and divisors round it."""
    inner = list(filter(mentions_complex, node.args))
    is_multiple = node.op in ("mul", "neg") or (node.op == "div" and not mentions_complex(node.args[1]))
    return _complex_factor(*inner) if is_multiple and len(inner) == 1 else node


def _is_laplace_transform(integral: Node) -> bool:
    """Whether it is of a real function times e^{ux + v}, for affine u and v. Finite for real u, it is entire."""
    x, body, *limits = integral.args
    body = _complex_factor(body)
    if integral.shape or operation(body) != "exp" or any(map(mentions_complex, limits)):
        return False
    (exponent,) = body.args
    terms = filter(mentions_complex, exponent.args if exponent.op == "add" else [exponent])
    return all(_is_affine(term) and _is_affine(term, lambda part: x.symbol in part.free) for term in terms)


def _is_affine(node: Node, varies: Callable[[Node], bool] = mentions_complex) -> bool:
    """Whether it has degree 1 at most in what varies: by default, the complex letters and i together."""
    inner = list(filter(varies, node.args))
    if not inner:
        return True
    if node.op == "div":
        return not varies(node.args[1]) and _is_affine(node.args[0], varies)
    is_linear = node.op == "add" or (node.op in ("neg", "mul", "matmul", "transpose") and len(inner) == 1)
    return is_linear and all(_is_affine(part, varies) for part in inner)


def _has_bare_modulus(node: Node) -> bool:
    if node.op == "pow" and node.args[1] == TWO:
        return False
    is_modulus = operation(node) in ("abs", "norm") and mentions_complex(node)
    return is_modulus or (node.op in ("mul", "div", "pow") and any(map(_has_bare_modulus, node.args)))


def _squared(node: Node) -> Node:
    """The square of a term that cannot be negative, without its moduli."""
    match operation(node), node.args:
        case "abs", (z,):
            return mul(z, make("conj", z))
        case "norm", (a,):
            gram = make("matmul", make("adjoint", a), a)
            return make("trace", gram) if gram.shape else gram
        case "mul" | "div", _:
            return node.map(_squared)
        case "num", _ if node.value >= 0:
            return num(node.value**2)
        case "pow", (base, exponent):
            return make("pow", _squared(base), exponent)
    raise NoProof("a side may be negative")
