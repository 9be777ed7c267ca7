"""Letters with indices: the members of families and sequences, and the entries of vectors and matrices."""

from ....tree import INFINITY, ONE, TRUE, Node, Symbol, make, num, substitute
from ...syntax.nodes import Syntax, Unreadable, fault
from ..reader import PROPOSITIONS, Reader
from ..scope import Index, Name, Scope
from ..sizes import least, position, tidy
from .undeclared import undeclared


def as_a_whole(name: Name) -> Node:
    """A name without its subscript: a family is its column, or its matrix."""
    if name.value.op in PROPOSITIONS:
        if name.indices:
            raise Unreadable("shape", "This is a family of events.", hint="Give it a subscript.")
        return name.value
    if name.variable is not None and INFINITY not in name.variable.shape:
        return name.variable
    value = name.value
    if any(index.high == INFINITY for index in name.indices):
        raise Unreadable("shape", "This is a sequence.", hint="Give it a subscript.")
    if name.indices and (len(name.indices) + len(value.shape) > 3 or value.shape[1:] not in ((), (ONE,))):
        raise Unreadable("shape", "This family is too large to be a matrix.", hint="Give it a subscript.")
    for variable, low, high in reversed(name.indices):
        value = substitute(value, {variable.symbol: tidy(make("add", variable, low, num(-1)))})
        value = make("tabulate", variable, value, ONE, position(high, low))
    return value


def subscripts(syntax: Syntax, count: int) -> list[Syntax]:
    """The indices in a subscript: `ij`, `i,j` and `12` are each two, where two are needed."""
    parts = list(syntax.items)
    if len(parts) < count and syntax.kind == "number":
        return [syntax._replace(text=digit) for digit in syntax.text]
    return list(syntax.factors) if len(parts) < count else parts


def member(reader: Reader, name: Name, syntax: Syntax) -> Node:
    """The member of the family, sequence or matrix `name` that the subscript of `syntax` picks."""
    from_one = name.variable is not None and all(index.low == ONE for index in name.indices)
    from_one &= name.value.op != "occurs" and all(index.high != INFINITY for index in name.indices)
    if not name.indices or (from_one and not name.value.shape):
        return entry(reader, as_a_whole(name), syntax)
    parts = subscripts(syntax.script, len(name.indices))
    if len(parts) != len(name.indices):
        raise fault("shape", syntax, f"This family has {len(name.indices)} indices, not {len(parts)}.")
    places = {index: reader.whole(part) for index, part in zip(name.indices, parts)}
    value = substitute(name.value, {index.variable.symbol: place for index, place in places.items()})
    if name.variable is not None or name.is_sequence:
        return value
    if name.counter:
        return _beside_declared(reader, name, syntax, value)
    if all(is_within(reader, place, index) for index, place in places.items()):
        return value
    if value.op in PROPOSITIONS:
        raise fault("shape", syntax, "This index may be outside the range of the family of events.")
    # It may be out of range, and must then be undefined.
    if len(parts) == 1 and not value.shape:
        (index,), (part,) = name.indices, parts
        return make("entry", as_a_whole(name), position(reader.whole(part), index.low))
    in_range = []
    for index, place in places.items():
        in_range += [make("le", index.low, place), make("le", place, index.high)]
    return make("cases", value, make("and", *in_range))


def is_within(reader: Reader, place: Node, index: Index) -> bool:
    """Whether the form of `place`, and the givens, put it in the index's range."""
    ranges = _ranges(reader.scope)
    conditions = [given.condition for given in reader.scope.givens]

    def is_natural(gap: Node) -> bool:
        gap = tidy(gap)
        if moving := sorted(gap.free & ranges.keys(), key=lambda symbol: symbol.serial):
            innermost = moving[-1]
            linear = all(node.op in ("num", "var", "add", "mul") for node in gap.walk())
            return linear and all(is_natural(substitute(gap, {innermost: end})) for end in ranges[innermost])
        bound = least(gap, conditions)
        return bound is not None and bound >= 0

    if not is_natural(make("add", place, make("neg", index.low))):
        return False
    return index.high == INFINITY or is_natural(make("add", index.high, make("neg", place)))


def _ranges(scope: Scope) -> dict[Symbol, tuple[Node, ...]]:
    """The least and greatest value of each index and of each bound letter that has them."""
    ranges: dict[Symbol, tuple[Node, ...]] = {variable.symbol: (low, high) for variable, low, high in scope.indices}
    for name in scope.names.values():
        if name.limits:
            ranges[name.value.symbol] = name.limits
        elif name.bound and name.runs:
            ranges[name.value.symbol] = (name.runs.low, name.runs.high)
    return ranges


def _beside_declared(reader: Reader, sequence: Name, syntax: Syntax, term: Node) -> Node:
    """A term of the sequence, where those such as a_0 that have a name of their own keep their meaning."""
    base, written = syntax.args
    own = reader.name(written)
    if written.key == sequence.counter and not (own and own.bound):
        return term
    index = reader.whole(written)
    for key in reader.scope.names:
        digits = key.removeprefix(f"{base.key}_{{").removesuffix("}")
        if digits.isdigit() and not is_within(reader, index, Index(index, num(int(digits) + 1), INFINITY)):
            declared = reader.term(syntax._replace(args=(base, Syntax("number", text=digits)), text=digits))
            term = make("cases", declared, make("eq", index, num(int(digits))), term, TRUE)
    return term


def entry(reader: Reader, whole: Node, syntax: Syntax) -> Node:
    """The entry of a vector or a matrix that the subscript of `syntax` picks."""
    if not whole.shape:
        raise undeclared(reader, syntax)
    count = 1 if ONE in whole.shape else 2
    parts = subscripts(syntax.script, count)
    if len(parts) not in (count, 2):
        raise fault("shape", syntax, f"An entry of {reader.shapes.describe(whole)} needs {count} indices.")
    indices = [reader.whole(part) for part in parts]
    if any(index.op == "num" and index.value < 1 for index in indices):
        hint = r"Name them in a given, as in `\beta = (\beta_0, \beta_1)`."
        raise fault("shape", syntax, "Components are numbered from 1.", hint)
    _, columns = whole.shape
    first, *second = indices
    if columns == ONE and second == [ONE]:
        return make("entry", whole, first)
    if columns != ONE and not second:  # a row
        return make("entry", whole, ONE, first)
    return make("entry", whole, *indices)
