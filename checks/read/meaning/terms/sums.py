"""The meaning of sums and products, and of what their subscripts say."""

from ....core.sorts import Sort
from ....tree import ONE, TWO, Node, make, num
from ...syntax.nodes import NOTHING, Syntax, fault, joined, joined_if_several
from ..probability.events import over_family
from ..reader import Reader
from ..sizes import tidy

# A body made of these alone is defined at the term that `j \ne i` leaves out.
_TOTAL = frozenset({"num", "var", "add", "neg", "mul", "entry", "expect", "cov"})


def repeated(reader: Reader, syntax: Syntax) -> Node:
    """A sum or a product, over the range that its limits or its index's declaration give."""
    below, above, body = syntax.args
    if below.absent:
        below = _evident_index(reader, syntax)
    if below.kind == "list":  # i, j or i, j = 1: one operator inside another
        outer, *others = below.args
        last = others[-1]
        if last.kind == "chain":
            _, *limit = last.args
            outer = last.with_args(outer, *limit)
        inner = syntax.with_args(joined_if_several("list", others), above, body)
        return repeated(reader, syntax.with_args(outer, above, inner))
    if below.kind != "chain":
        low, high = _declared_range(reader, below)
        return _over(reader, syntax, below, low, high if above.absent else reader.whole(above))
    signs = below.signs
    if signs == ["="] and not above.absent:
        return _over(reader, syntax, below.left, reader.whole(below.right), reader.count(above))
    if len(signs) == 1 and signs != ["="]:
        return _restricted(reader, syntax)
    if above.absent and len(signs) > 1 and set(signs) <= {"<", r"\le"}:
        return _between(reader, syntax)
    raise fault("syntax", below, "The range of this index is not clear.", r"Write it as in `\sum_{k=1}^{n}`.")


def _evident_index(reader: Reader, syntax: Syntax) -> Syntax:
    r"""For a bare `\sum`, the one declared index that is free in its body."""
    _, _, body = syntax.args
    free = reader.read(body).free
    keys = [key for key, name in reader.scope.names.items() if name.runs and name.value.symbol in free]
    if len(keys) != 1:
        raise fault("ambiguous", syntax, "It is not clear which index this runs over.", r"Write it, as in `\sum_i`.")
    return Syntax("name", (), keys[0], syntax.start, syntax.end)


def _declared_range(reader: Reader, letter: Syntax) -> tuple[Node, Node]:
    name = reader.name(letter)
    if name is None or name.runs is None:
        hint = rf"Declare it in a `given`, as in `{letter.key or 'i'} = 1, \dots, N`, or write its limits here."
        raise fault("undeclared", letter, "This index has no declared range.", hint)
    return name.runs.low, name.runs.high


def _over(reader: Reader, syntax: Syntax, letter: Syntax, low: Node, high: Node) -> Node:
    """The sum or product of the body in `syntax`, as the letter runs from `low` to `high`."""
    if syntax.text in ("bigcap", "bigcup"):
        return over_family(reader, syntax, letter, low, high)
    binding = reader.bind(letter, sort=Sort.WHOLE, limits=(low, high))
    _, _, written = syntax.args
    body = binding.capture(binding.reader.term(written))
    if syntax.text == "prod":
        body = reader.shapes.scalar(body)
    else:
        (body,) = reader.shapes.alike([body], "sum")
    if any(binding.variable.symbol in size.free for size in body.shape):
        raise fault("shape", syntax, "The terms of this sum differ in size.")
    return make(syntax.text, binding.variable, body, low, high)


def _step(node: Node, by: int) -> Node:
    return tidy(make("add", node, num(by)))


def _nearest(bound: Node, sign: str) -> Node:
    """The whole k nearest to the bound for which `k sign bound` holds."""
    return _step(bound, {"<": -1, ">": 1}.get(sign, 0))


def _between(reader: Reader, syntax: Syntax) -> Node:
    r"""`1 \le i < j \le n`."""
    below, _, body = syntax.args
    first, relation, letter, *rest = below.args
    if len(rest) > 2:
        inner = syntax._replace(args=(joined("chain", letter, *rest), NOTHING, body))
        syntax = syntax._replace(args=(below, NOTHING, inner))
    *_, last_relation, last = rest
    low = _step(reader.whole(first), 1 if relation.text == "<" else 0)
    return _over(reader, syntax, letter, low, _nearest(reader.whole(last), last_relation.text))


def _restricted(reader: Reader, syntax: Syntax) -> Node:
    r"""`j \ne i`, `i < j` or `k \ge 0`. In `i < j` both run, unless an outer operator has bound `j`."""
    below, above, body = syntax.args
    letter, relation, other = below.args
    name = reader.name(other)
    elsewhere = name and name.runs and name.value.symbol in reader.shared_indices(syntax)
    runs_too = not elsewhere or any(part.key == other.key for part in body.walk())
    if name and name.runs and not name.bound and runs_too and (letter.key or "") < (other.key or ""):
        reader.paired.add(name.value.symbol)
        return repeated(reader, syntax._replace(args=(other, above, syntax)))
    limit = reader.whole(other)
    if relation.text in (">", r"\ge") and not ((own := reader.name(letter)) and own.runs):
        high = reader.term(Syntax("name", (), r"\infty")) if above.absent else reader.whole(above)
        return _over(reader, syntax, letter, _nearest(limit, relation.text), high)
    low, high = _declared_range(reader, letter)
    if not (name and name.runs and (name.runs.low, name.runs.high) == (low, high) and above.absent):
        raise fault("unsupported", below, "Both sides must be indices with one range.", "Write the limits out.")
    if relation.text in ("<", r"\le"):
        return _over(reader, syntax, letter, low, _nearest(limit, relation.text))
    if relation.text in (">", r"\ge"):
        return _over(reader, syntax, letter, _nearest(limit, relation.text), high)
    if relation.text != r"\ne" or syntax.text not in ("sum", "prod"):
        raise fault("unsupported", below, "The range of this index is not clear.", "Write the limits out.")
    return _without_term(_over(reader, syntax, letter, low, high), limit)


def _without_term(whole: Node, left_out: Node) -> Node:
    """The sum or product without its term at one value of the index."""
    index, term, low, high = whole.args
    if whole.op == "sum" and all(node.op in _TOTAL or _is_square(node) for node in term.walk()):
        others = make("add", ONE, make("neg", make("delta", index, left_out)))
        return make("sum", index, make("mul", others, term), low, high)
    before = make(whole.op, index, term, low, _step(left_out, -1))
    after = make(whole.op, index, term, _step(left_out, 1), high)
    return make("add" if whole.op == "sum" else "mul", before, after)


def _is_square(node: Node) -> bool:
    return node.op == "pow" and node.args[-1] == TWO
