"""The meaning of sums and products, and of what their subscripts say."""

from ...core.sorts import Sort
from ...tree import ONE, Node, make, num
from ..syntax.nodes import NOTHING, Syntax, fault, joined
from .reader import Reader
from .sizes import tidy

# A body made of these alone is defined at the term that `j \ne i` leaves out.
_TOTAL = frozenset({"num", "var", "add", "neg", "mul", "entry", "expect", "cov"})


def repeated(reader: Reader, syntax: Syntax) -> Node:
    below, above, body = syntax.args
    if below.absent:
        below = _evident_index(reader, syntax)
    *letters, last = below.items
    if letters:  # i, j or i, j = 1
        first = last._replace(args=(letters[0], *last.args[1:])) if last.kind == "chain" else letters[0]
        rest = joined("list", *letters[1:], last) if letters[1:] else last
        return repeated(reader, syntax._replace(args=(first, above, syntax._replace(args=(rest, above, body)))))
    if below.kind != "chain":
        low, high = _declared_range(reader, below)
        return _over(reader, syntax, below, low, high if above.absent else reader.whole(above))
    relations = [relation.text for relation in below.args[1::2]]
    if relations == ["="] and not above.absent:
        return _over(reader, syntax, below.args[0], reader.whole(below.args[2]), reader.whole(above))
    if len(relations) == 1 and relations != ["="]:
        return _restricted(reader, syntax)
    if above.absent and len(relations) > 1 and set(relations) <= {"<", r"\le"}:
        return _between(reader, syntax)
    raise fault("syntax", below, "The range of this index is not clear.", r"Write it as in `\sum_{k=1}^{n}`.")


def _evident_index(reader: Reader, syntax: Syntax) -> Syntax:
    free = reader.term(syntax.args[2]).free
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
    binding = reader.bind(letter, sort=Sort.WHOLE, limits=(low, high))
    body = binding.capture(binding.reader.term(syntax.args[2]))
    body = reader.shapes.scalar(body) if syntax.text == "prod" else reader.shapes.alike([body], "sum")[0]
    if any(binding.variable.symbol in size.free for size in body.shape):
        raise fault("shape", syntax, "The terms of this sum differ in size.")
    return make(syntax.text, binding.variable, body, low, high)


def _step(node: Node, by: int) -> Node:
    return tidy(make("add", node, num(by)))


def _between(reader: Reader, syntax: Syntax) -> Node:
    r"""`1 \le i < j \le n`."""
    below, _, body = syntax.args
    first, relation, letter, *rest = below.args
    if len(rest) > 2:
        inner = syntax._replace(args=(joined("chain", letter, *rest), NOTHING, body))
        syntax = syntax._replace(args=(below, NOTHING, inner))
    low = _step(reader.whole(first), relation.text == "<")
    return _over(reader, syntax, letter, low, _step(reader.whole(rest[-1]), -(rest[-2].text == "<")))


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
        return _over(reader, syntax, letter, _step(limit, relation.text == ">"), high)
    low, high = _declared_range(reader, letter)
    if not (name and name.runs and (name.runs.low, name.runs.high) == (low, high) and above.absent):
        raise fault("unsupported", below, "Both sides must be indices with one range.", "Write the limits out.")
    if relation.text in ("<", r"\le"):
        return _over(reader, syntax, letter, low, _step(limit, -(relation.text == "<")))
    if relation.text in (">", r"\ge"):
        return _over(reader, syntax, letter, _step(limit, relation.text == ">"), high)
    if relation.text != r"\ne":
        raise fault("unsupported", below, "The range of this index is not clear.", "Write the limits out.")
    whole = _over(reader, syntax, letter, low, high)
    index, term = whole.args[:2]
    if whole.op == "sum" and all(node.op in _TOTAL or _is_square(node) for node in term.walk()):
        others = make("add", ONE, make("neg", make("delta", index, limit)))
        return make("sum", index, make("mul", others, term), low, high)
    parts = (make(whole.op, index, term, *ends) for ends in ((low, _step(limit, -1)), (_step(limit, 1), high)))
    return make("add" if whole.op == "sum" else "mul", *parts)


def _is_square(node: Node) -> bool:
    return node.op == "pow" and node.args[1] == num(2)
