"""What `:=` does to a scope."""

from dataclasses import replace
from typing import NamedTuple

from ...core.sorts import Sort
from ...tree import INFINITY, ONE, I, Node, var
from ..meaning.moving_laws import with_moving_laws
from ..meaning.probability.events import event, is_event
from ..meaning.reader import Binding, Reader
from ..meaning.rules import reader_in
from ..meaning.scope import Index, Name, Scope
from ..meaning.sizes import is_whole
from ..meaning.squares import in_the_square, is_square_of_positive
from ..meaning.terms.complex_numbers import names_the_unit
from ..meaning.terms.densities import namesakes, own_signature, signature_of
from ..meaning.terms.families import subscripts
from ..syntax.nodes import Syntax, Undeclared, Unreadable, fault
from .forms import split_call


class Head(NamedTuple):
    r"""What is defined, in its parts: `r`, `i` and `\theta` for `r_i(\theta)`."""

    letter: Syntax
    indices: list[Syntax]
    parameters: tuple[Syntax, ...]


def family_indices(scope: Scope, syntax: Syntax) -> list[Syntax]:
    """The letters of a subscript that is made of distinct declared indices alone."""
    if syntax.kind != "sub" or syntax.script.kind == "number":
        return []
    letters = subscripts(syntax.script, 2)
    names = [scope.names.get(letter.key or "") for letter in letters]
    are_distinct = len(set(map(id, names))) == len(names)
    return letters if are_distinct and all(name and name.runs for name in names) else []


def family_ranges(scope: Scope, syntax: Syntax) -> tuple[Index, ...]:
    """The ranges of the `family_indices`."""
    names = (scope.names[letter.key or ""] for letter in family_indices(scope, syntax))
    return tuple(name.runs for name in names if name.runs)


def split_head(scope: Scope, head: Syntax) -> Head:
    """Take apart what stands before `:=`, which must be a name."""
    name, parameters = split_call(head)
    if name.kind == "power" and family_indices(scope, name.base):  # s_i^2 is the family s^2
        member, exponent = name.args
        name = member.with_args(name.with_args(member.base, exponent), member.script)
    indices = family_indices(scope, name)
    is_product = head.kind == "product" and not parameters
    if name.key is None or is_product or not all(parameter.key for parameter in parameters):
        hint = r"Define one name, as in `w_i := …` or `f(x) := …`. Put a name of several letters in `\mathrm{…}`."
        raise fault("syntax", head, "Only a name can be defined.", hint)
    return Head(name.base if indices else name, indices, parameters)


def define(scope: Scope, head: Syntax, body: Syntax) -> Scope:
    """The scope after `head := body`."""
    letter, indices, parameters = split_head(scope, head)
    if names_the_unit(body) and not indices and not parameters:
        return scope.declared(letter.key or "", Name(I))
    counter = ""
    if not indices and _is_sequence(scope, letter, body):
        counter, indices, letter = letter.text, [letter.script], letter.base
    if _is_determined(scope, letter):
        raise fault("ambiguous", head, "This already has a value.", "Claim it with `=`, or define a new letter.")
    key = letter.key or ""
    old = scope.names.get(key)
    if parameters and not indices:
        signature = signature_of(head.factors[-1].content)
        if signature.after or (old and old.parameters and namesakes(scope, key) and own_signature(old) != signature):
            return scope.declared(signature.key(key), _likeliest_definition(scope, [], parameters, body))
    if old and is_arbitrary(old) and len(parameters) == len(old.parameters) and not indices:
        return fix_function(scope, old, parameters, body)
    if old and old.parameters and parameters and any(part.key == key for part in body.walk()):
        raise fault("unsupported", body, "A function cannot be defined by itself.", "Use a new letter.")
    name = _likeliest_definition(scope, indices, parameters, body)
    return scope.declared(key, replace(name, uses=name.uses - {key}, counter=counter))


def _likeliest_definition(scope: Scope, indices: list[Syntax], parameters: tuple[Syntax, ...], body: Syntax) -> Name:
    """Beside a family x_i, the x of f(x) is the column, unless only a number x makes f(x) readable or a number."""
    reader = reader_in(scope)
    columns = {letter: _namesake_shape(scope, letter, as_column=True) for letter in parameters}
    numbers = {letter: _namesake_shape(scope, letter, as_column=False) for letter in parameters}
    if columns == numbers:
        return _definition(reader, indices, columns, body)
    try:
        of_columns = _definition(reader, indices, columns, body)
    except Unreadable:
        return _definition(reader, indices, numbers, body)
    if not of_columns.value.shape:
        return of_columns
    try:
        of_numbers = _definition(reader, indices, numbers, body)
    except Unreadable:
        return of_columns
    return of_columns if of_numbers.value.shape else of_numbers


def _namesake_shape(scope: Scope, parameter: Syntax, as_column: bool) -> tuple[Node, ...]:
    """The shape of the declared letter that is spelled as this parameter is. A family is a column or a number."""
    name = scope.names.get(parameter.key or "")
    if not name or name.parameters or (name.indices and not as_column):
        return ()
    return (name.variable or name.value).shape


def _is_determined(scope: Scope, letter: Syntax) -> bool:
    """Whether another name already gives it a value, as for f', A^{-1} or x_1, though perhaps not x_0."""
    if not letter.args or not (owner := scope.names.get(letter.base.key or "")):
        return False
    match letter.kind, owner.indices:
        case "prime", _:
            return bool(owner.parameters)
        case "power", _:
            return letter.text in ("-1", "T", r"\top") and bool(owner.value.shape)
        case "sub", [Index(low=low)]:
            is_member = letter.text.isdigit() and low.op == "num" and low.value <= int(letter.text)
            return is_member or letter.script.kind == "add"
    return False


def _is_sequence(scope: Scope, letter: Syntax, body: Syntax) -> bool:
    """`a_n := 1/n` defines every term, if `a` is free for it."""
    if letter.kind != "sub" or letter.script.kind != "name" or letter.base.key in scope.names:
        return False
    if counter := scope.names.get(letter.text):
        return is_whole(counter.value) and any(part.key == letter.text for part in body.walk())
    try:
        reader_in(scope.with_real_i() if letter.text == "i" else scope).read(body)
    except Undeclared as error:
        return error.letter.key == letter.text
    return False


def _definition(reader: Reader, indices: list[Syntax], shapes: dict[Syntax, tuple[Node, ...]], body: Syntax) -> Name:
    """The meaning of the body, with its indices bound, and its parameters bound at these shapes."""
    squares = [letter for letter in shapes if is_square_of_positive(reader, letter)]
    if squares:
        return _of_squares(reader, indices, shapes, body, squares)
    bindings: list[Binding] = []
    ranges = []
    for letter in [*indices, *shapes]:
        old = reader.name(letter)
        is_whole_number = letter in indices or (old and old.variable and old.variable.symbol.is_whole)
        binding = reader.bind(letter, shapes.get(letter, ()), Sort.WHOLE if is_whole_number else Sort.REAL)
        bindings.append(binding)
        reader = binding.reader
        if letter in indices:
            low, high = (old.runs.low, old.runs.high) if old and old.runs else (ONE, INFINITY)
            ranges.append(Index(binding.variable, low, high))
    names_event = is_event(reader, body) and body.unbracketed.kind != "chain"
    value = event(reader, body) if names_event else reader.term(body)
    hidden = [old for letter in shapes if (name := reader.name(letter)) for old in name.hides]
    value = with_moving_laws(reader.scope, value, {old.symbol: old for old in hidden})
    for binding in bindings:
        value = binding.capture(value)
    if loose := [index for index in reader.free_indices(value) if not _is_a_count(reader.scope, index)]:
        message = f"The index `{loose[0].variable.symbol.name}` is free on the right only."
        raise fault("syntax", body, message, "Put it on the name too, or sum over it.")
    try:
        value = reader.shapes.settled(value)
    except Unreadable as error:
        raise fault(error.code, body, error.message, error.hint) from None
    parameters = tuple(binding.variable for binding in bindings[len(indices) :])
    return Name(value, tuple(ranges), parameters, uses=_uses(reader.scope, body, value))


def _of_squares(
    reader: Reader, indices: list[Syntax], shapes: dict[Syntax, tuple[Node, ...]], body: Syntax, squares: list[Syntax]
) -> Name:
    r"""`\ell(\mu, \sigma^2)` is a function of the square, and σ in its body is the root of that."""
    of_roots = {letter.base if letter in squares else letter: shape for letter, shape in shapes.items()}
    name = _definition(reader, indices, of_roots, body)
    value, parameters = name.value, []
    for letter, root in zip(shapes, name.parameters, strict=True):
        parameter = var(replace(root.symbol, name=letter.key or "")) if letter in squares else root
        if letter in squares:
            value = in_the_square(value, root, parameter)
        parameters.append(parameter)
    return replace(name, value=value, parameters=tuple(parameters))


def _is_a_count(scope: Scope, index: Index) -> bool:
    r"""Whether it is like the k of `k \in \{0, \dots, n\}` successes: one number, which numbers no family."""
    return index.variable.symbol in scope.counts and all(index not in name.indices for name in scope.names.values())


def _uses(scope: Scope, body: Syntax, value: Node) -> frozenset[str]:
    """The defined letters that are written out in the value, directly or through other definitions."""
    names = {part.key: name for part in body.walk() if part.key and (name := scope.names.get(part.key))}
    own = {key for key, name in names.items() if name.variable is None and name.value in value.walk()}
    return frozenset(own).union(*(name.uses for name in names.values()))


def is_arbitrary(name: Name) -> bool:
    """Whether it is a function that was declared without a formula."""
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
