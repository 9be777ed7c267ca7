"""The meaning of letters: variables, components, definitions, and the functions that can be applied."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...core.sorts import Sort
from ...tree import INFINITY, ONE, PI, TRUE, E, Node, call, fresh, make, num, substitute, var
from ..syntax.nodes import NOTHING, Syntax, Undeclared, Unreadable, fault
from ..units import unit
from .reader import Reader, Rule
from .scope import Index, Name, Scope
from .sizes import counts_with, is_whole, least, position, tidy

CONSTANTS = {"e": E, r"\pi": PI, r"\infty": INFINITY, r"\emptyset": Node("set")}
_FILLED = {"I": "identity", r"\mathbf{I}": "identity", r"\mathbf{1}": "ones", r"\mathbb{1}": "ones"}
_FILLED[r"\mathbf{0}"] = "zeros"
_DOTTED = re.compile(r"\\(dd?)ot\{(.+)\}")
_OWN_NAME = "Define it with `:=`, or use a plain subscript for a member."
_EXP = r"Write `\exp(…)` for the exponential, or give the letter another name."
_TRANSPOSES = ("T", r"\top", r"\mathrm{T}", r"\mathrm{\top}")


class Function(NamedTuple):
    parameters: tuple[Node, ...]
    body: Node


def function(reader: Reader, syntax: Syntax) -> Function | None:
    """What this names, if it is something that takes arguments."""
    if name := reader.name(syntax):
        return Function(name.parameters, _whole(name)) if name.parameters else None
    if syntax.kind == "name" and (dotted := _DOTTED.fullmatch(syntax.text)):  # Newton's notation
        letter = syntax._replace(text=dotted[2])
        for _ in dotted[1]:
            letter = syntax._replace(kind="prime", args=(letter,))
        return function(reader, letter)
    if syntax.kind not in ("sub", "group", "prime", "nabla", "derivative"):
        return None
    if syntax.kind == "sub":
        name = reader.name(syntax.args[0])
        return Function(name.parameters, _member(reader, name, syntax)) if name and name.parameters else None
    inner = function(reader, syntax.args[0])
    if inner is None or syntax.kind == "group":
        return inner
    spelled = {parameter.symbol.name: parameter for parameter in inner.parameters}
    letters = [letter.key for letter in syntax.args[1:] if not letter.absent]
    if not letters and len(inner.parameters) > 1:
        raise fault("ambiguous", syntax, "This function has several parameters.", "Say which one to differentiate by.")
    if not all(letter in spelled for letter in letters):
        return None
    body = inner.body
    for by in [spelled[letter or ""] for letter in letters[::-1]] or inner.parameters:
        body = differentiated(reader, body, by, syntax, "hessian" if syntax.kind == "nabla" and syntax.text else "diff")
    return Function(inner.parameters, body)


def differentiated(reader: Reader, body: Node, by: Node, at: Syntax, op: str = "diff") -> Node:
    """The derivative with respect to a variable, at that variable."""
    body = reader.gathered(body, by, at)
    if counts_with(body, by):
        raise fault("unsupported", at, f"`{by.symbol.name}` counts something here, so it has no derivative.")
    if at.text != r"\partial" or by.symbol not in body.free:
        reader.refuse_ties(body, by, at)
    if op == "hessian" and by.shape[1:] != (ONE,):
        raise fault("shape", at, r"`\nabla^2` needs a vector.", r"For a number, write `\frac{d^2}{dx^2}`.")
    moving = fresh(var(replace(by.symbol, sort=Sort.REAL), by.shape), body.free)
    body = reader.shapes.scalar(body, "take the gradient of") if by.shape else body
    return make(op, moving, reader.vary(body, by, moving, at), by)


def applied(reader: Reader, found: Function, arguments: list[Node], at: Syntax) -> Node:
    if len(arguments) != len(found.parameters):
        hint = r"If a product is meant, write `\cdot`."
        raise fault("shape", at, f"This function takes {len(found.parameters)} arguments, not {len(arguments)}.", hint)
    values = {}
    for parameter, argument in zip(found.parameters, arguments):
        argument = reader.shapes.alike([parameter, argument], "match the parameter and argument,")[1]
        if not is_whole(argument) and counts_with(found.body, parameter):
            raise fault("not-whole", at, f"The argument for `{parameter.symbol.name}` must be a whole number.")
        values[parameter.symbol] = reader.shapes.matrix(argument, "pass") if parameter.shape else argument
    return reader.written_in(found.body, values, at)


def at_own_parameters(reader: Reader, found: Function, at: Syntax) -> Node:
    letters = [Syntax("name", (), parameter.symbol.name, at.start, at.end) for parameter in found.parameters]
    return applied(reader, found, [reader.term(letter) for letter in letters], at)


def _whole(name: Name) -> Node:
    """A name without its subscript: a family is its column, or its matrix."""
    if name.variable is not None:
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


def _member(reader: Reader, name: Name, syntax: Syntax) -> Node:
    from_one = name.variable is not None and all(index.low == ONE for index in name.indices)
    if not name.indices or (from_one and not name.value.shape):
        return _entry(reader, _whole(name), syntax)
    parts = subscripts(syntax.args[1], len(name.indices))
    if len(parts) != len(name.indices):
        raise fault("shape", syntax, f"This family has {len(name.indices)} indices, not {len(parts)}.")
    values = {index.variable.symbol: reader.whole(part) for index, part in zip(name.indices, parts)}
    member = substitute(name.value, values)
    if name.variable is not None:
        return member
    if name.counter:
        return _beside_declared(reader, name, syntax, member)
    if all(_is_within(reader, values[index.variable.symbol], index) for index in name.indices):
        return member
    if len(parts) == 1 and not member.shape:
        return make("entry", _whole(name), position(reader.whole(parts[0]), name.indices[0].low))
    ends = [(low, values[variable.symbol], high) for variable, low, high in name.indices]
    inside = [make("le", *pair) for low, at, high in ends for pair in ((low, at), (at, high))]
    return make("cases", member, make("and", *inside))


def _is_within(reader: Reader, place: Node, index: Index) -> bool:
    """Whether its form, and the givens, put it in the range. If not, the engines must see that a family ends."""
    ranges = {found.variable.symbol: (found.low, found.high) for found in reader.scope.indices}
    for name in reader.scope.names.values():
        if name.limits or (name.bound and name.runs):
            ranges[name.value.symbol] = name.limits or name.runs[1:]  # type: ignore[assignment, index]
    conditions = [given.condition for given in reader.scope.givens]

    def is_natural(gap: Node) -> bool:
        gap = tidy(gap)
        if moving := sorted(gap.free & ranges.keys(), key=lambda symbol: symbol.serial):
            linear = all(node.op in ("num", "var", "add", "mul") for node in gap.walk())
            ends = ranges[moving[-1]]
            return linear and all(is_natural(substitute(gap, {moving[-1]: end})) for end in ends)
        bound = least(gap, conditions)
        return bound is not None and bound >= 0

    return is_natural(make("add", place, make("neg", index.low))) and (
        index.high == INFINITY or is_natural(make("add", index.high, make("neg", place)))
    )


def _beside_declared(reader: Reader, sequence: Name, syntax: Syntax, member: Node) -> Node:
    """A term of the sequence, where those such as a_0 that have a name of their own keep their meaning."""
    base, written = syntax.args
    own = reader.name(written)
    if written.key == sequence.counter and not (own and own.bound):
        return member
    index = reader.whole(written)
    for key in reader.scope.names:
        digits = key.removeprefix(f"{base.key}_{{").removesuffix("}")
        if digits.isdigit() and not _is_within(reader, index, Index(index, num(int(digits) + 1), INFINITY)):
            declared = reader.term(syntax._replace(args=(base, Syntax("number", text=digits)), text=digits))
            member = make("cases", declared, make("eq", index, num(int(digits))), member, TRUE)
    return member


def _entry(reader: Reader, whole: Node, syntax: Syntax) -> Node:
    if not whole.shape:
        raise undeclared(reader, syntax)
    count = 1 if ONE in whole.shape else 2
    parts = subscripts(syntax.args[1], count)
    if len(parts) not in (count, 2):
        raise fault("shape", syntax, f"An entry of {reader.shapes.describe(whole)} needs {count} indices.")
    indices = [reader.whole(part) for part in parts]
    if any(index.op == "num" and index.value < 1 for index in indices):
        hint = r"Name them in a given, as in `\beta = (\beta_0, \beta_1)`."
        raise fault("shape", syntax, "Components are numbered from 1.", hint)
    if whole.shape[1] == ONE and indices[1:] == [ONE]:
        return make("entry", whole, indices[0])
    return make("entry", whole, *([ONE, *indices] if len(indices) == 1 and whole.shape[1] != ONE else indices))


def _known(reader: Reader, syntax: Syntax) -> Node | None:
    if found := function(reader, syntax):
        return at_own_parameters(reader, found, syntax)
    name = reader.name(syntax)
    if name and name.component:
        owner, number = name.component
        return make("entry", reader.term(Syntax("name", (), owner, syntax.start, syntax.end)), num(number))
    return _whole(name) if name else None


def _letter(reader: Reader, syntax: Syntax) -> Node:
    if known := _known(reader, syntax):
        return known
    if syntax.kind == "word":
        if found := unit(syntax.text):
            return found
    elif syntax.text in CONSTANTS:
        return CONSTANTS[syntax.text]
    elif syntax.text in _FILLED:
        return _filled(reader, syntax.text, reader.shapes.open_size())
    raise undeclared(reader, syntax)


def _filled(reader: Reader, letter: str, size: Node) -> Node:
    op = _FILLED[letter]
    return Node(op, shape=(size, size if op == "identity" else ONE if op == "ones" else reader.shapes.open_size()))


def _subscripted(reader: Reader, syntax: Syntax) -> Node:
    base, index = syntax.args
    if known := _known(reader, syntax):
        counters = [name for part in index.factors if (name := reader.name(part)) and (name.runs or name.bound)]
        if (
            known.op == "var"
            and known.symbol.name == syntax.key
            and counters
            and all(is_whole(n.value) for n in counters)
        ):
            hint = rf"To make it a family, declare the index first, as in `{index.factors[0].key} = 1, \dots, N`."
            raise fault("ambiguous", syntax, f"`{syntax.key}` was declared as one number, before its index.", hint)
        return known
    if reader.name(base) and (standard := _standard_subscript(index)):
        raise fault("unsupported", syntax, f"This is {standard} to a reader, which is not read.", _OWN_NAME)
    nought = index._replace(kind="number", args=(), text="0")
    name, first = reader.name(base), reader.name(syntax._replace(args=(base, nought), text="0"))
    if first and first.component == (base.key, 1):  # after β = (β_0, β_1), β_k counts from 0 too
        return make("entry", reader.term(base), tidy(make("add", reader.whole(index), ONE)))
    if name and (name.indices or name.value.shape):
        return _member(reader, name, syntax)
    if not name and base.key in _FILLED:
        return _filled(reader, base.key, tidy(reader.whole(index)))
    if not name and base.key == r"\delta" and len(pair := subscripts(index, 2)) == 2:
        return make("delta", *map(reader.whole, pair))
    if base.kind == "norm":
        return _norm(reader, syntax)
    if base.key is None or (base.kind == "power" and not name):
        return _entry(reader, reader.term(base), syntax)
    raise undeclared(reader, syntax)


def _standard_subscript(index: Syntax) -> str:
    if index.kind == "group" and index.args[0].kind != "list":
        return "an order statistic, or an estimate that leaves one out,"
    return "all the members but one" if index.kind == "neg" and index.args[0].kind == "name" else ""


def _norm(reader: Reader, syntax: Syntax) -> Node:
    inside = reader.shapes.matrix(reader.term(syntax.args[0].args[0]), "take the norm of")
    if syntax.text in ("F", r"\mathrm{F}") or (syntax.text == "2" and ONE in inside.shape):
        return make("norm", inside)
    if syntax.text != "1" or inside.shape[1] != ONE:
        raise fault("unsupported", syntax, "Only the Euclidean, Frobenius and vector 1-norms are read.")
    index = reader.scope.fresh("k", sort=Sort.WHOLE)[1]
    return make("sum", index, call("abs", make("entry", inside, index)), ONE, inside.shape[0])


def _power(reader: Reader, syntax: Syntax) -> Node:
    if known := _known(reader, syntax):
        return known
    base, exponent = syntax.args
    if base.kind == "sub" and not reader.name(base):  # \chi^2_k, where the family is called \chi^2
        swapped = base._replace(args=(syntax._replace(args=(base.args[0], exponent)), base.args[1]))
        if reader.name(swapped.args[0]):
            return reader.term(swapped)
    value = reader.term(base)
    if syntax.text in _TRANSPOSES and (value.shape or syntax.text != "T" or _is_matrix_product(reader, value)):
        is_tuple = base.kind == "group" and base.args[0].kind == "list"  # a tuple is a column either way
        return value if is_tuple else reader.shapes.transpose(value)
    if syntax.text in ("-T", r"-\top") and value.shape:
        return make("transpose", reader.shapes.power(value, num(-1)))
    if syntax.text in ("+", r"\dagger") and value.shape:
        return make("pinv", reader.shapes.matrix(value, "invert"))
    if syntax.text == r"\perp" and value.op in ("kernel", "span"):
        return _complement(reader, value)
    if syntax.text == r"\circ":
        return reader.shapes.multiply([value, make("div", PI, num(180))])
    numbered = exponent.kind == "group" and exponent.args[0].kind in ("number", "name")  # x^{(2)} is a name
    if numbered or exponent.kind == "label" or syntax.text in (r"\ast", r"\star", r"\perp", r"\dagger"):
        raise undeclared(reader, syntax)
    lettered = any(part.kind == "name" for part in exponent.walk())
    if base.key == "e" and value != E and not value.shape and lettered:
        raise fault("ambiguous", syntax, "This `e` is a declared letter, but looks like Euler's number.", _EXP)
    if value == E:
        return call("exp", reader.scalar(exponent))
    return reader.shapes.power(value, reader.term(exponent))


def _is_matrix_product(reader: Reader, value: Node) -> bool:
    """Only then is the T on a number a transpose, and not a letter that the author forgot to declare."""
    return "T" not in reader.scope.names and any(node.op == "matmul" for node in value.walk())


def _complement(reader: Reader, space: Node) -> Node:
    u, v = (reader.scope.fresh(letter, space.shape)[1] for letter in "uv")
    perpendicular = make("eq", make("matmul", make("transpose", u), v), num(0))
    return make("builder", u, u, make("forall", v, perpendicular, make("member", v, space)))


def _prime(reader: Reader, syntax: Syntax) -> Node:
    if known := _known(reader, syntax):
        return known
    value = reader.term(syntax.args[0])
    if not value.shape:
        hint = r"Define a function, as in `f(x) := …`, or write `\frac{d}{dx}`."
        raise fault("ambiguous", syntax, "A prime is read on a function or a matrix, and this is a number.", hint)
    return reader.shapes.transpose(value)


def undeclared(reader: Reader, syntax: Syntax) -> Unreadable:
    key = syntax.key
    if key is None:
        return fault("shape", syntax, "This script has no meaning here.")
    if syntax.kind == "word":
        hint = "Move words out of the formula, or define the name with `:=`."
        return fault("undeclared", syntax, f"`{syntax.text}` is neither a declared name nor a unit.", hint)
    spellings = [
        other + "".join(f"_{index.variable.symbol.name}" for index in name.indices[:1])
        for other, name in reader.scope.names.items()
    ]
    close = difflib.get_close_matches(key, spellings, 1, 0.6) if len(key) > 1 else []
    close += [other for other in spellings if other == key.swapcase()]
    hint = (
        rf"Declare it before this, in a `given` still in scope, as in `{key} \in \mathbb{{R}}`, or define it with `:=`."
    )
    if dotted := _DOTTED.fullmatch(key):
        hint = (
            rf"For a derivative, define the function or declare it with `{dotted[2]} : \mathbb{{R}} \to \mathbb{{R}}`."
        )
    if standard := standard_meaning(reader, syntax):
        return _undeclared(syntax, standard)
    if syntax.kind == "sub" and syntax.text.isalpha() and syntax.text[0] not in reader.scope.names:
        hint += rf" A family needs its index first, as in `{syntax.text[0]} = 1, \dots, N`."
    hint = f"Did you mean `{close[0]}`? {hint}" if close else hint
    return _undeclared(syntax, hint)


def standard_meaning(reader: Reader, letter: Syntax) -> str:
    """What to do with an unknown letter that readers give a meaning, which it would not have as a new number."""
    if averaged_family(reader.scope, letter):
        return r"Define the mean, as in `\bar x := \frac1N \sum_i x_i`."
    following = next(_after(reader.claim, letter), NOTHING)
    if letter.key == "d" and (following.key or following.kind == "group"):
        return r"Differentials are not read: write a derivative, as in `\frac{du}{dx}`."
    if letter.key in ("O", "o", r"\mathcal{O}") and following.kind == "group":
        return "Orders of magnitude are not read: state a limit or a bound."
    if letter.key == "i" and not any(part.kind == "sub" for part in reader.claim.walk()) and not reader.claim.absent:
        return r"Complex numbers are not read. For an index, declare its range, as in `i = 1, \dots, N`."
    return ""


def averaged_family(scope: Scope, letter: Syntax) -> Name | None:
    r"""The family x, if the letter is `\bar x`."""
    barred = re.fullmatch(r"\\bar\{(.+?)\}(_.*)?", letter.key or "")
    family = scope.names.get(barred[1]) if barred else None
    return family if family and family.indices else None


def _after(whole: Syntax, factor: Syntax) -> Iterator[Syntax]:
    for product in (part for part in whole.walk() if part.kind == "product"):
        yield from (second for first, second in zip(product.args, product.args[1:]) if first == factor)


def _undeclared(syntax: Syntax, hint: str) -> Unreadable:
    error = Undeclared("undeclared", f"`{syntax.key}` is not declared.", syntax.start, syntax.end, hint)
    error.letter = syntax
    return error


RULES: dict[str, Rule] = {"name": _letter, "word": _letter, "sub": _subscripted, "power": _power, "prime": _prime}
