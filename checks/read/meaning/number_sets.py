r"""What `\in \mathbb{R}^{n \times p}` and its like declare."""

from itertools import takewhile
from typing import NamedTuple

from ...core.sorts import Sort
from ...tree import ONE, ZERO, Node, make
from ..syntax.nodes import Syntax, fault, joined
from .reader import Reader
from .sizes import tidy

_NUMBERS = {r"\mathbb{R}": (Sort.REAL, None), r"\mathbb{Z}": (Sort.WHOLE, None), r"\mathbb{N}": (Sort.WHOLE, ONE)}
_SIGNS = {"0": ("le", ZERO), r"\ge0": ("le", ZERO), ">0": ("lt", ZERO), "++": ("lt", ZERO)}


class Type(NamedTuple):
    sort: Sort
    sizes: tuple[Syntax, ...]
    bound: tuple[str, Node] | None

    def shape(self, reader: Reader) -> tuple[Node, ...]:
        sizes = tuple(tidy(reader.whole(size)) for size in self.sizes)
        return (*sizes, ONE) if len(sizes) == 1 else sizes

    def conditions(self, value: Node) -> tuple[Node, ...]:
        return (make(self.bound[0], self.bound[1], value),) if self.bound else ()


def type_of(syntax: Syntax) -> Type | None:
    if syntax.kind == "name" and syntax.text in _NUMBERS:
        sort, least = _NUMBERS[syntax.text]
        return Type(sort, (), ("le", least) if least else None)
    inner = type_of(syntax.args[0]) if syntax.kind in ("sub", "power") else None
    if inner is None:
        return None
    if syntax.text == "+" and (syntax.kind == "power" or syntax.args[0].text == r"\mathbb{N}"):
        return inner._replace(bound=("le", ONE) if inner.sort is Sort.WHOLE else ("lt", ZERO))
    if syntax.kind == "sub" and syntax.text in _SIGNS and (inner.sort is Sort.WHOLE or syntax.text != "0"):
        return inner._replace(bound=_SIGNS[syntax.text])
    if syntax.kind == "sub" or inner.bound or inner.sort is Sort.WHOLE:
        hint = r"Write `\in \mathbb{R}` and state the sign as a condition."
        raise fault("ambiguous", syntax, "Readers would disagree on what this set holds.", hint)
    exponent = syntax.args[1]
    return inner._replace(
        sizes=exponent.args if (exponent.kind, exponent.text) == ("times", r"\times") else (exponent,)
    )


def _ends_list(first: Syntax, last: Syntax) -> bool:
    r"""Whether they are the ends of `x_1, \dots, x_n > 0`."""
    return (
        last.kind == "chain"
        and first.kind == last.args[0].kind == "sub"
        and first.args[0].key == last.args[0].args[0].key
    )


def _counted_on(first: Syntax, later: list[Syntax]) -> int:
    """How many of the later items count on from the first, as in `i = 1, 2, 3`."""
    if len(first.args) != 3 or first.args[1].text != "=" or not first.args[0].key or not first.args[2].text.isdigit():
        return 0
    start = int(first.args[2].text) if first.args[2].kind == "number" else -2
    counting = (item.kind == "number" and item.text == str(start + step) for step, item in enumerate(later, 1))
    return sum(1 for _ in takewhile(bool, counting))


def shared(items: tuple[Syntax, ...]) -> list[Syntax]:
    r"""The statements in a list, where `a, b > 0` is two. An index's range, `i = 1, \dots, N`, becomes one `range`."""
    found: list[Syntax] = []
    waiting: list[Syntax] = []
    rest = list(items)
    while rest:
        item = rest.pop(0)
        if item.kind == "dots" and waiting and rest and _ends_list(waiting[0], rest[0]):
            found, waiting = [*found, joined("listed", waiting[0], rest.pop(0))], []
            continue
        if item.kind != "chain":
            (waiting if item.key else found).append(item)
            continue
        if counted := _counted_on(item, rest):
            rest[counted - 1 : counted - 1] = [item._replace(kind="dots", args=(), text="")]
            del rest[: counted - 1]
        kinds = [later.kind for later in rest[:3]]
        if "dots" in kinds and "chain" not in kinds[: kinds.index("dots")] and len(rest) > kinds.index("dots") + 1:
            listed, rest = rest[: kinds.index("dots") + 2], rest[kinds.index("dots") + 2 :]
            item = joined("range", *item.args, *listed)
        found += [item._replace(args=(letter, *item.args[1:]), start=letter.start) for letter in waiting] + [item]
        waiting = []
    return found + waiting
