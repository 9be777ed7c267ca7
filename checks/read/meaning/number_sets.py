r"""What `\in \mathbb{R}^{n \times p}` and its like declare."""

from typing import NamedTuple

from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, as_size, make
from ..syntax.nodes import Syntax, fault
from .reader import Reader

_NUMBERS = {r"\mathbb{R}": (Sort.REAL, None), r"\mathbb{Z}": (Sort.WHOLE, None), r"\mathbb{N}": (Sort.WHOLE, ONE)}
_NUMBERS[r"\mathbb{C}"] = (Sort.COMPLEX, None)
_SIGNS = {"0": ("le", ZERO), r"\ge0": ("le", ZERO), ">0": ("lt", ZERO), "++": ("lt", ZERO)}


class Type(NamedTuple):
    """A set of numbers, vectors or matrices."""

    sort: Sort
    sizes: tuple[Syntax, ...]
    bound: tuple[str, Node] | None  # from below, such as ("lt", 0)

    def shape(self, reader: Reader) -> tuple[Node, ...]:
        sizes = tuple(as_size(reader.whole(size)) for size in self.sizes)
        return (*sizes, ONE) if len(sizes) == 1 else sizes

    def conditions(self, value: Node) -> tuple[Node, ...]:
        if not self.bound:
            return ()
        order, least = self.bound
        return (make(order, least, value),)


def type_of(syntax: Syntax) -> Type | None:
    """The set of numbers, vectors or matrices that this names, if it names one."""
    if syntax.kind == "name" and syntax.text in _NUMBERS:
        sort, least = _NUMBERS[syntax.text]
        return Type(sort, (), ("le", least) if least else None)
    inner = type_of(syntax.base) if syntax.kind in ("sub", "power") else None
    if inner is None:
        return None
    if inner.sort is Sort.COMPLEX and (syntax.kind == "sub" or syntax.script.kind == "label" or syntax.text == r"\ast"):
        hint = r"Write `\in \mathbb{C}` and state the rest as a condition."
        raise fault("ambiguous", syntax, "Readers would disagree on what this set holds.", hint)
    if syntax.text == "+" and (syntax.kind == "power" or syntax.base.text == r"\mathbb{N}"):
        return inner._replace(bound=("le", ONE) if inner.sort is Sort.WHOLE else ("lt", ZERO))
    if syntax.kind == "sub" and syntax.text in _SIGNS and (inner.sort is Sort.WHOLE or syntax.text != "0"):
        return inner._replace(bound=_SIGNS[syntax.text])
    if syntax.kind == "sub" or inner.bound or inner.sort is Sort.WHOLE:
        hint = r"Write `\in \mathbb{R}` and state the sign as a condition."
        raise fault("ambiguous", syntax, "Readers would disagree on what this set holds.", hint)
    exponent = syntax.script
    is_of_matrices = exponent.kind == "times" and exponent.text == r"\times"
    return inner._replace(sizes=exponent.args if is_of_matrices else (exponent,))
