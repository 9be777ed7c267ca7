"""What `:=` does to a scope."""

from dataclasses import replace

from ...core.sorts import Sort
from ...tree import INFINITY, ONE, Node
from ..meaning.reader import Binding, Reader
from ..meaning.rules import reader_in
from ..meaning.scope import Index, Name, Scope
from ..meaning.sizes import is_whole
from ..meaning.terms.families import subscripts
from ..syntax.nodes import Syntax, Undeclared, Unreadable, fault


def family_indices(scope: Scope, syntax: Syntax) -> list[Syntax]:
    """The letters of a subscript that is made of declared indices alone."""
    if syntax.kind != "sub":
        return []
    letters = subscripts(syntax.args[1], 2) if syntax.args[1].kind != "number" else []
    names = [scope.names.get(letter.key or "") for letter in letters]
    return letters if all(name and name.runs for name in names) and len(set(map(id, names))) == len(names) else []


def split_head(scope: Scope, head: Syntax) -> tuple[Syntax, list[Syntax], tuple[Syntax, ...]]:
    r"""The name, the indices and the parameters of `r_i(\theta)`."""
    name, *rest = head.factors
    parameters = rest[0].args[0].items if len(rest) == 1 and rest[0].kind == "group" else ()
    if name.kind == "power" and name.args[0].kind == "sub" and family_indices(scope, name.args[0]):
        inner = name.args[0]  # s_i^2 is the family s^2
        name = inner._replace(args=(name._replace(args=(inner.args[0], name.args[1])), inner.args[1]))
    indices = family_indices(scope, name)
    if name.key is None or (rest and not parameters) or not all(parameter.key for parameter in parameters):
        hint = r"Define one name, as in `w_i := …` or `f(x) := …`. Put a name of several letters in `\mathrm{…}`."
        raise fault("syntax", head, "Only a name can be defined.", hint)
    return name.args[0] if indices else name, indices, parameters


def define(scope: Scope, head: Syntax, body: Syntax) -> Scope:
    letter, indices, parameters = split_head(scope, head)
    if body.kind == "root" and body.args[0].kind == "neg" and body.args[0].args[0].kind == "number":
        raise fault("unsupported", body, "Complex numbers are not read.", "Put what needs them in a `cite` block.")
    counter = letter.text if not indices and _is_sequence(scope, letter, body) else ""
    if counter:
        letter, indices = letter.args[0], [letter.args[1]]
    if _is_determined(scope, letter):
        raise fault("ambiguous", head, "This already has a value.", "Claim it with `=`, or define a new letter.")
    old = scope.names.get(letter.key or "")
    if old and is_arbitrary(old) and len(parameters) == len(old.parameters) and not indices:
        return fix_function(scope, old, parameters, body)
    if old and old.parameters and parameters and any(part.key == letter.key for part in body.walk()):
        raise fault("unsupported", body, "A function cannot be defined by itself.", "Use a new letter.")
    reader = reader_in(scope)
    attempts = [_parameter_shapes(scope, parameters, columns) for columns in (True, False)]
    try:
        name = _definition(reader, indices, dict(zip(parameters, attempts[0])), body)
        if name.value.shape and attempts[0] != attempts[1]:
            name = _or_else(reader, indices, dict(zip(parameters, attempts[1])), body, name)
    except Unreadable:
        if attempts[0] == attempts[1]:
            raise
        name = _definition(reader, indices, dict(zip(parameters, attempts[1])), body)
    return scope.declared(letter.key or "", replace(name, uses=name.uses - {letter.key or ""}, counter=counter))


def _is_determined(scope: Scope, letter: Syntax) -> bool:
    """Whether another name already gives it a value, as for f', A^{-1} or x_1, though perhaps not x_0."""
    if not letter.args or not (owner := scope.names.get(letter.args[0].key or "")):
        return False
    if letter.kind == "prime":
        return bool(owner.parameters)
    if letter.kind != "sub" or len(owner.indices) != 1:
        return letter.kind == "power" and letter.text in ("-1", "T", r"\top") and bool(owner.value.shape)
    low = owner.indices[0].low
    return letter.args[1].kind == "add" or (letter.text.isdigit() and low.op == "num" and low.value <= int(letter.text))


def _is_sequence(scope: Scope, letter: Syntax, body: Syntax) -> bool:
    """`a_n := 1/n` defines every term, if `a` is free for it."""
    if letter.kind != "sub" or letter.args[1].kind != "name" or letter.args[0].key in scope.names:
        return False
    if counter := scope.names.get(letter.text):
        return is_whole(counter.value) and any(part.key == letter.text for part in body.walk())
    try:
        reader_in(scope).term(body)
    except Undeclared as error:
        return error.letter.key == letter.text
    return False


def _parameter_shapes(scope: Scope, parameters: tuple[Syntax, ...], columns: bool) -> list[tuple[Node, ...]]:
    """Each takes its namesake's shape. Beside a family x_i, the x of f(x) may be the column or one number."""
    names = [scope.names.get(parameter.key or "") for parameter in parameters]
    return [
        () if not name or name.parameters or (name.indices and not columns) else (name.variable or name.value).shape
        for name in names
    ]


def _or_else(
    reader: Reader, indices: list[Syntax], shapes: dict[Syntax, tuple[Node, ...]], body: Syntax, other: Name
) -> Name:
    try:
        name = _definition(reader, indices, shapes, body)
    except Unreadable:
        return other
    return other if name.value.shape else name


def _definition(reader: Reader, indices: list[Syntax], shapes: dict[Syntax, tuple[Node, ...]], body: Syntax) -> Name:
    bindings: list[Binding] = []
    ranges = []
    for letter in [*indices, *shapes]:
        old = reader.name(letter)
        whole = letter in indices or bool(old and old.variable is not None and old.variable.symbol.is_whole)
        bindings.append(reader.bind(letter, shapes.get(letter, ()), Sort.WHOLE if whole else Sort.REAL))
        reader = bindings[-1].reader
        if letter in indices:
            ranges.append(Index(bindings[-1].variable, *(old.runs[1:] if old and old.runs else (ONE, INFINITY))))
    value = reader.term(body)
    for binding in bindings:
        value = binding.capture(value)
    if loose := reader.free_indices(value):
        message = f"The index `{loose[0].variable.symbol.name}` is free on the right only."
        raise fault("syntax", body, message, "Put it on the name too, or sum over it.")
    try:
        value = reader.shapes.settled(value)
    except Unreadable as error:
        raise fault(error.code, body, error.message, error.hint) from None
    parameters = tuple(binding.variable for binding in bindings[len(indices) :])
    return Name(value, tuple(ranges), parameters, uses=_uses(reader.scope, body, value))


def _uses(scope: Scope, body: Syntax, value: Node) -> frozenset[str]:
    names = {part.key: name for part in body.walk() if part.key and (name := scope.names.get(part.key))}
    own = {key for key, name in names.items() if name.variable is None and name.value in value.walk()}
    return frozenset(own).union(*(name.uses for name in names.values()))


def is_arbitrary(name: Name) -> bool:
    return name.value.op == "apply" and name.value.args == name.parameters and name.implicit


def fix_function(scope: Scope, old: Name, parameters: tuple[Syntax, ...], body: Syntax) -> Scope:
    """Data for an arbitrary function. A parameter may be a number where a column of one is declared."""
    reader = reader_in(scope)
    shapes = {letter: declared.shape for letter, declared in zip(parameters, old.parameters)}
    name = _definition(reader, [], shapes, body)
    value = reader.shapes.scalar(name.value)
    if any(node.op == "apply" for node in value.walk()):
        raise fault("unsupported", body, "An arbitrary function must be fixed by a formula that has none in it.")
    return replace(scope, data={**scope.data, old.value.symbol: replace(name, value=value, depth=scope.depth)})
