"""A complex term as two real ones. It is defined just where both of those are."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple

from ...core.complex_terms import is_complex, mentions_complex, misplaced, operation
from ...core.sorts import Sort
from ...tree import INFINITY, ONE, TRUE, TWO, ZERO, E, Node, block_matrix, call, make, num, substitute, var
from ..errors import Unknown
from ..evaluate.conditions import BOTH_PARTS, minus

PREFIXES = r"\operatorname{Re} ", r"\operatorname{Im} "
LARGEST = 200_000  # nodes; each complex factor doubles them
HIGHEST_EXPANDED = 3  # power, for which the solvers get a polynomial

_TOTAL = frozenset({"num", "var", "const", "add", "neg", "mul", "exp", "sin", "cos"})


class Pair(NamedTuple):
    """A part is None if the form of the term makes it zero."""

    re: Node | None
    im: Node | None

    def each(self, change: Callable[[Node], Node]) -> "Pair":
        return Pair(self.re and change(self.re), self.im and change(self.im))

    @property
    def conjugate(self) -> "Pair":
        return Pair(self.re, self.im and make("neg", self.im))

    @property
    def present(self) -> list[Node]:
        return [part for part in self if part]

    @property
    def both(self) -> tuple[Node, Node]:
        shape = self.present[0].shape
        zero = Node("zeros", shape=shape) if shape else ZERO
        return self.re or zero, self.im or zero


def part_letters(letter: Node) -> tuple[Node, Node]:
    """The real letters for the parts of a complex one."""
    symbol = letter.symbol
    re, im = (var(replace(symbol, name=prefix + symbol.name, sort=Sort.REAL), letter.shape) for prefix in PREFIXES)
    return re, im


@lru_cache(maxsize=4096)
def lowered(node: Node) -> Node:
    """A real term or a proposition, with nothing complex left in it. Raises Unknown."""
    if not mentions_complex(node):
        return node
    if is_complex(node) or misplaced(node):
        raise Unknown("a complex number stands where a real one is needed")
    match operation(node), node.args:
        case "pow", (base, exponent) if exponent == TWO and operation(base) in ("abs", "norm"):
            return _squared_size(pair(*base.args))
        case "conj" | "adjoint", (real,):
            return lowered(real) if node.op == "conj" else make("transpose", lowered(real))
        case name, parts if name in ("re", "im", "arg") or any(map(is_complex, parts)):
            return _TO_REALS[name](node)
    return node.map(lowered)


@lru_cache(maxsize=4096)
def pair(node: Node) -> Pair:
    """The real and the imaginary part of any term."""
    if not is_complex(node):
        return Pair(lowered(node), None)
    found = _PAIRS[operation(node)](node)
    if any(part.size > LARGEST for part in found.present):
        raise Unknown("it is too long in real and imaginary parts")
    return found


def _added(*terms: Node | None) -> Node | None:
    present = [term for term in terms if term]
    return make("add", *present) if len(present) > 1 else next(iter(present), None)


def _times(z: Pair, w: Pair, op: str = "mul") -> Pair:
    def product(a: Node | None, b: Node | None) -> Node | None:
        if a and b and op == "mul" and ONE in (a, b):
            return b if a == ONE else a
        return a and b and make(op, a, b)

    lost = product(z.im, w.im)
    return Pair(
        _added(product(z.re, w.re), lost and make("neg", lost)), _added(product(z.re, w.im), product(z.im, w.re))
    )


def _squared_size(z: Pair) -> Node:
    squares = [make("pow", make("norm", part) if part.shape else part, TWO) for part in z.present]
    return _added(*squares) or ZERO


def _size(z: Pair) -> Node:
    match z.present:
        case [part] if not part.shape:
            return call("abs", part)
    return call("sqrt", _squared_size(z))


def _over(z: Pair, w: Pair) -> Pair:
    if len(w.present) == 1:
        (divisor,) = w.present
        turned = z if w.re else Pair(z.im, z.re).conjugate
        return turned.each(lambda part: make("div", part, divisor))
    return _times(z, w.conjugate).each(lambda part: make("div", part, _squared_size(w)))


def _exponential(z: Pair) -> Pair:
    turn = Pair(call("cos", z.im), call("sin", z.im)) if z.im else Pair(ONE, None)
    return _times(Pair(call("exp", z.re), None), turn) if z.re else turn


def _own(op: str, *args: Node, shape: tuple[Node, ...] = ()) -> Pair:
    """One of the operations in `operations.py`."""
    return Pair(Node(op, args, "re", shape), Node(op, args, "im", shape))


def _argument(z: Pair) -> Node:
    angle, _ = _own("complex_argument", *z.both).both
    return angle


def _logarithm(z: Pair) -> Pair:
    return Pair(make("div", call("ln", _squared_size(z)), TWO), _argument(z))


def _sum(node: Node) -> Pair:
    terms = list(map(pair, node.args))
    return Pair(_added(*(term.re for term in terms)), _added(*(term.im for term in terms)))


def _product(node: Node) -> Pair:
    """Exponentials are joined first, which leaves an integrand with one sine or cosine."""
    waves = [factor for factor in node.args if operation(factor) == "exp" and is_complex(factor)]
    factors = [factor for factor in node.args if factor not in waves]
    if exponent := _added(*(wave.args[0] for wave in waves)):
        factors.append(call("exp", exponent))
    return reduce(_times, map(pair, factors))


def _is_whole(node: Node) -> bool:
    if node.op == "num":
        return node.value.denominator == 1
    if node.op in ("var", "entry"):
        return node.symbol.is_whole if node.op == "var" else _is_whole(node.args[0])
    return node.op in ("add", "neg", "mul") and all(map(_is_whole, node.args))


def _power(node: Node) -> Pair:
    base, exponent = node.args
    if base == E:
        return _exponential(pair(exponent))
    if not is_complex(base):
        return _exponential(_times(pair(exponent), pair(call("ln", base))))
    if _is_whole(exponent) and operation(base) == "exp":
        return _exponential(_times(pair(exponent), pair(*base.args)))
    if exponent.op == "num" and exponent.value in range(1, HIGHEST_EXPANDED + 1):
        return reduce(_times, [pair(base)] * int(exponent.value))
    if _is_whole(exponent):
        return _own("complex_power", *pair(base).both, lowered(exponent))
    principal = _exponential(_times(pair(exponent), _logarithm(pair(base)))).both
    if is_complex(exponent):
        return Pair(*principal)
    at_zero = make("pow", ZERO, lowered(exponent)), ZERO
    is_zero = make("eq", _squared_size(pair(base)), ZERO)
    return Pair(*(make("cases", special, is_zero, usual, TRUE) for special, usual in zip(at_zero, principal)))


def _circular(node: Node) -> Pair:
    x, y = pair(*node.args).both
    name = str(node.data)
    if name in ("tan", "tanh"):
        sine, cosine = (pair(call(name.replace("tan", part), *node.args)) for part in ("sin", "cos"))
        return _over(sine, cosine)
    of_x, of_y = {
        "sin": (("sin", "cos"), ("cosh", "sinh")),
        "cos": (("cos", "sin"), ("cosh", "sinh")),
        "sinh": (("sinh", "cosh"), ("cos", "sin")),
        "cosh": (("cosh", "sinh"), ("cos", "sin")),
    }[name]
    found = Pair(*(make("mul", call(f, x), call(g, y)) for f, g in zip(of_x, of_y)))
    return found.conjugate if name == "cos" else found


def _linear(node: Node, place: int = 0) -> Pair:
    """An operation that is linear in one of its arguments."""
    before, after = (tuple(map(lowered, args)) for args in (node.args[:place], node.args[place + 1 :]))
    return pair(node.args[place]).each(lambda part: Node(node.op, (*before, part, *after), node.data, node.shape))


def _arranged(node: Node) -> Pair:
    """A matrix of entries or blocks, or a value by cases."""
    is_value = [node.op != "cases" or place % 2 == 0 for place in range(len(node.args))]
    parts = [pair(arg).both if value else (lowered(arg),) * 2 for arg, value in zip(node.args, is_value)]
    return Pair(*(Node(node.op, args, node.data, node.shape) for args in zip(*parts)))


def _repeated_product(node: Node) -> Pair:
    index, body, low, high = node.args
    if INFINITY in (*low.walk(), *high.walk()):
        raise Unknown("an infinite product has complex factors")
    low, high = lowered(low), lowered(high)
    count = make("add", minus(high, low), ONE)
    factor = substitute(body, {index.symbol: make("add", index, minus(low, ONE))})
    columns = (make("tabulate", index, part, ONE, count) for part in pair(factor).both)
    parts = zip((ONE, ZERO), _own("complex_product", *columns).both)
    return Pair(*(make("cases", empty, make("lt", high, low), part, TRUE) for empty, part in parts))


def _matrix_power(node: Node) -> Pair:
    matrix, exponent = (*node.args, num(-1))[:2]
    return _own("complex_matrix_power", *pair(matrix).both, lowered(exponent), shape=node.shape)


_PAIRS: dict[str, Callable[[Node], Pair]] = {
    **dict.fromkeys(("neg", "transpose", "trace", "vec", "diag", "entry", "expect"), _linear),
    **dict.fromkeys(("sum", "integral", "limit", "diff", "tabulate", "drawn"), lambda node: _linear(node, 1)),
    **dict.fromkeys(("matrix", "beside", "above", "cases"), _arranged),
    **dict.fromkeys(("matmul", "kronecker"), lambda node: _times(pair(node.args[0]), pair(node.args[1]), node.op)),
    **dict.fromkeys(("sin", "cos", "tan", "sinh", "cosh", "tanh"), _circular),
    **dict.fromkeys(("inverse", "matpow"), _matrix_power),
    "const": lambda _: Pair(None, ONE),
    "var": lambda node: Pair(*part_letters(node)),
    "complex": lambda node: pair(*node.args),
    "conj": lambda node: pair(*node.args).conjugate,
    "adjoint": lambda node: pair(make("transpose", *node.args)).conjugate,
    "add": _sum,
    "mul": _product,
    "div": lambda node: _over(*map(pair, node.args)),
    "pow": _power,
    "prod": _repeated_product,
    "exp": lambda node: _exponential(pair(*node.args)),
    "ln": lambda node: _logarithm(pair(*node.args)),
    "sqrt": lambda node: _own("complex_root", *pair(*node.args).both),
    "det": lambda node: _own("complex_determinant", *pair(*node.args).both),
}


def _one_part(node: Node) -> Node:
    """The other part must be defined too."""
    re, im = pair(*node.args).both
    kept, other = (re, im) if node.op == "re" else (im, re)
    is_total = all(operation(part) in _TOTAL for part in other.walk())
    return kept if is_total else make("add", kept, make("mul", ZERO, other))


def _equation(node: Node) -> Node:
    if any(side in (INFINITY, make("neg", INFINITY)) for side in node.args):
        raise Unknown("a complex number is compared with infinity")
    left, right = (pair(side).both for side in node.args)
    if node.op == "ne":
        return make("or", *(make("ne", *sides) for sides in zip(left, right)))
    return make("and", *(make(node.op, *sides) for sides in zip(left, right)), data=BOTH_PARTS)


def _of_real_numbers(node: Node) -> Node:
    """An order, or being whole."""
    terms = list(map(pair, node.args))
    are_real = [make("eq", term.im, ZERO) for term in terms if term.im]
    return make("and", *are_real, make(node.op, *(term.both[0] for term in terms)))


def _definite(node: Node) -> Node:
    """X + iY is Hermitian and definite just if this real matrix is symmetric and definite."""
    x, y = pair(*node.args).both
    return make(node.op, block_matrix([[x, make("neg", y)], [y, x]]))


def _quantifier(node: Node) -> Node:
    letter, body, extent = node.args
    re, im = part_letters(letter)
    return make(node.op, re, make(node.op, im, lowered(body), lowered(extent)), TRUE)


_TO_REALS: dict[str, Callable[[Node], Node]] = {
    **dict.fromkeys(("re", "im"), _one_part),
    **dict.fromkeys(("abs", "norm"), lambda node: _size(pair(*node.args))),
    **dict.fromkeys(("eq", "ne", "rounds"), _equation),
    **dict.fromkeys(("lt", "le", "whole"), _of_real_numbers),
    **dict.fromkeys(("pd", "psd"), _definite),
    **dict.fromkeys(("forall", "exists"), _quantifier),
    "bounded": lambda node: make("and", *_linear(node, 1).present),
    "arg": lambda node: _argument(pair(*node.args)),
}
