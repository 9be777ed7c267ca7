r"""Letters that have their meaning from another spelling: `o_j` from `\mathbf{o}`, and `\sigma` from `\sigma^2`."""

import re

from ....tree import ONE, Node, call
from ...syntax.nodes import Syntax
from ..fields.operators import is_field
from ..reader import Reader
from ..scope import Name
from .families import member, subscripts

_VECTOR_FONTS = (r"\mathbf", r"\vec")
# A standard deviation is never negative. The r of r² may be, so no other letter is the root of its square.
_DEVIATION = re.compile(r"(\\(hat|tilde|bar)\{)?(\\sigma|\\tau|s)\}?(_.*)?")


def entry_of_bold(reader: Reader, syntax: Syntax) -> Node | None:
    r"""`o_j` as an entry of `\mathbf{o}` or `\vec{o}`, if the subscript can only count its entries."""
    base, script = syntax.args
    spellings = [Syntax("name", (), f"{font}{{{base.key}}}", base.start, base.end) for font in _VECTOR_FONTS]
    owners = [name for spelled in spellings if (name := reader.name(spelled)) and name.value.shape]
    has_namesake = any(re.fullmatch(rf"{re.escape(base.key or '')}_\{{\d+\}}", key) for key in reader.scope.names)
    if len(owners) == 1 and is_field(owners[0].parameters) and script.kind == "number" and not has_namesake:
        (bold,) = filter(reader.name, spellings)
        return reader.term(syntax.with_args(bold, script))
    if len(owners) != 1 or owners[0].indices or owners[0].parameters or has_namesake:
        return None
    (owner,) = owners
    sizes = [size for size in owner.value.shape if size != ONE] or [ONE]
    parts = subscripts(script, len(sizes))
    if len(parts) != len(sizes) or not all(_counts_to(reader, part, size) for part, size in zip(parts, sizes)):
        return None
    return member(reader, owner, syntax)


def _counts_to(reader: Reader, script: Syntax, size: Node) -> bool:
    """Whether it is a number up to the size, or made of whole letters none of which is an index with another range."""
    if script.kind == "number":
        return script.text.isdigit() and int(script.text) >= 1 and (size.op != "num" or int(script.text) <= size.value)
    names = [reader.name(part) for part in script.walk() if part.kind in ("name", "word")]
    return bool(names) and all(name and _is_counter(name, size) for name in names)


def _is_counter(name: Name, size: Node) -> bool:
    if name.runs and not name.bound:
        return (name.runs.low, name.runs.high) == (ONE, size)
    return name.value.op == "var" and name.value.symbol.is_whole


def square_of(reader: Reader, letter: Syntax) -> Syntax | None:
    """The square of a standard deviation's letter, if that square is defined and the letter is not."""
    if not _DEVIATION.fullmatch(letter.key or "") or reader.name(letter):
        return None
    square = Syntax("power", (letter, Syntax("number", (), "2", letter.end, letter.end)), "2", letter.start, letter.end)
    family = square.with_args(letter.base, square.script) if letter.kind == "sub" else None
    own, of_family = reader.name(square), family and reader.name(family)
    if own and not own.parameters and not own.value.shape:
        return square
    return square if of_family and of_family.indices and not reader.name(letter.base) else None


def root_of_variance(reader: Reader, letter: Syntax) -> Node | None:
    square = square_of(reader, letter)
    return call("sqrt", reader.scalar(square)) if square else None
