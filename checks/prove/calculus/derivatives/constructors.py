"""Constructors that drop zeros, which derivatives are full of. The caller must show that what it passes is defined."""

from ....tree import ONE, TRUE, ZERO, Node, make, num
from ...kernel import build


def zero(shape: tuple[Node, ...]) -> Node:
    return Node("zeros", shape=shape) if shape else ZERO


def is_zero(node: Node) -> bool:
    return node == ZERO or node.op == "zeros"


def add(*terms: Node) -> Node:
    nonzero = [term for term in terms if not is_zero(term)]
    return build.add(*(nonzero or terms[:1]))  # a zero term has the shape of the sum


def neg(a: Node) -> Node:
    if a.op == "num":
        return num(-a.value)
    return a if is_zero(a) else build.neg(a)


def sub(a: Node, b: Node) -> Node:
    return num(a.value - b.value) if a.op == b.op == "num" else add(a, neg(b))


def mul(*factors: Node) -> Node:
    product = build.mul(*factors)
    return zero(product.shape) if any(map(is_zero, factors)) else product


def div(a: Node, b: Node) -> Node:
    return a if is_zero(a) or b == ONE else build.div(a, b)


def power(a: Node, b: Node | int) -> Node:
    return ONE if b == ZERO else build.power(a, b)


def matmul(a: Node, b: Node) -> Node:
    product = make("matmul", a, b)
    return zero(product.shape) if is_zero(a) or is_zero(b) else product


def both(*propositions: Node) -> Node:
    return build.both(*(p for p in dict.fromkeys(propositions) if p != TRUE))


def implies(p: Node, q: Node) -> Node:
    return q if TRUE in (p, q) else build.implies(p, q)
