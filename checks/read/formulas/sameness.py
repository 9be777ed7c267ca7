"""Whether two trees mean the same by their form alone."""

from ...tree import Node, num


def canonical(node: Node) -> Node:
    """The tree with the brackets that change nothing taken out: those of a + (b + c), a(bc), (−a)b and a(b/c)."""
    negative, rest = _signed(node)
    return Node("neg", (rest,), shape=rest.shape) if negative else rest


def _signed(node: Node) -> tuple[bool, Node]:
    """Whether it has a minus sign in all, and its canonical form without that sign."""
    if node.op == "num":
        return node.value < 0, num(abs(node.value))
    if node.op == "neg":
        negative, rest = _signed(*node.args)
        return not negative, rest
    if node.op == "add":
        terms = [canonical(term) for term in node.args]
        flat = (part for term in terms for part in (term.args if term.op == "add" else [term]))
        return False, Node("add", tuple(flat), shape=node.shape)
    if node.op not in ("mul", "div"):
        return False, node.map(canonical)
    signs, factors = zip(*map(_signed, node.args))
    if node.op == "div":
        top, bottom = factors
        factors = (top, Node("reciprocal", (bottom,)))
    flat = (part for factor in factors for part in (factor.args if factor.op == "mul" else [factor]))
    return signs.count(True) % 2 == 1, Node("mul", tuple(sorted(flat, key=repr)), shape=node.shape)
