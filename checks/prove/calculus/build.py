"""Short ways to build trees. They drop zeros and ones, so the caller must show that what it passes in is defined."""

from fractions import Fraction

from ...tree import ONE, TRUE, ZERO, Node, make, num

HALF = num(Fraction(1, 2))


def zero(shape: tuple[Node, ...]) -> Node:
    return Node("zeros", shape=shape) if shape else ZERO


def is_zero(node: Node) -> bool:
    return node == ZERO or node.op == "zeros"


def add(*terms: Node) -> Node:
    kept = [term for term in terms if not is_zero(term)] or terms[:1] or [ZERO]
    return kept[0] if len(kept) == 1 else make("add", *kept)


def neg(a: Node) -> Node:
    if a.op == "num":
        return num(-a.value)
    return a if is_zero(a) else a.args[0] if a.op == "neg" else make("neg", a)


def sub(a: Node, b: Node) -> Node:
    return num(a.value - b.value) if a.op == b.op == "num" else add(a, neg(b))


def mul(*factors: Node) -> Node:
    kept = [factor for factor in factors if factor != ONE] or [ONE]
    product = kept[0] if len(kept) == 1 else make("mul", *kept)
    return zero(product.shape) if any(map(is_zero, kept)) else product


def div(a: Node, b: Node) -> Node:
    return a if is_zero(a) or b == ONE else make("div", a, b)


def power(a: Node, b: Node | int) -> Node:
    b = num(b) if isinstance(b, int) else b
    return ONE if b == ZERO else a if b == ONE else make("pow", a, b)


def matmul(a: Node, b: Node) -> Node:
    product = make("matmul", a, b)
    return zero(product.shape) if is_zero(a) or is_zero(b) else product


def eq(a: Node, b: Node) -> Node:
    return make("eq", a, b)


def ne(a: Node, b: Node) -> Node:
    return make("ne", a, b)


def lt(a: Node, b: Node) -> Node:
    return make("lt", a, b)


def le(a: Node, b: Node) -> Node:
    return make("le", a, b)


def both(*propositions: Node) -> Node:
    kept = [p for p in dict.fromkeys(propositions) if p != TRUE]
    return kept[0] if len(kept) == 1 else make("and", *kept)


def implies(p: Node, q: Node) -> Node:
    return q if TRUE in (p, q) else make("implies", p, q)


def is_infinite(node: Node) -> bool:
    return is_infinite(node.args[0]) if node.op == "neg" else node.op == "const" and node.data == "inf"
