"""What the commas of a list of statements mean."""

from ...tree import Node, make
from ..syntax.nodes import Syntax, joined


def conjoined(parts: list[Node]) -> Node:
    """The proposition that all of these hold."""
    return parts[0] if len(parts) == 1 else make("and", *parts)


def shared(items: tuple[Syntax, ...]) -> list[Syntax]:
    r"""The statements in a list, where `a, b > 0` is two. An index's range, `i = 1, \dots, N`, becomes one `range`.

    >>> from stepcheck.checks.read.syntax.parser import parse
    >>> [(item.kind, item.left.key) for item in shared(parse(r"a, b > 0, i = 1, \dots, N").items)]
    [('chain', 'a'), ('chain', 'b'), ('range', 'i')]
    """
    found: list[Syntax] = []
    waiting: list[Syntax] = []  # lone letters, which share the next statement
    rest = list(items)
    while rest:
        item = rest.pop(0)
        if item.kind == "dots" and waiting and rest and _ends_list(waiting[0], rest[0]):
            found.append(joined("listed", waiting[0], rest.pop(0)))
            waiting = []
        elif item.kind == "chain":
            item, rest = _with_range(item, rest)
            _, *predicate = item.args
            found += [item._replace(args=(letter, *predicate), start=letter.start) for letter in waiting]
            found.append(item)
            waiting = []
        elif item.key:
            waiting.append(item)
        else:
            found.append(item)
    return found + waiting


def _ends_list(first: Syntax, last: Syntax) -> bool:
    r"""Whether they are the ends of `x_1, \dots, x_n > 0`."""
    return last.kind == "chain" and first.kind == last.left.kind == "sub" and first.base.key == last.left.base.key


def _with_range(chain: Syntax, later: list[Syntax]) -> tuple[Syntax, list[Syntax]]:
    """The chain, as a `range` if the later items go on with it; and the items that are left."""
    if counted := _counted_on(chain, later):  # i = 1, 2, 3 is i = 1, …, 3
        dots = chain._replace(kind="dots", args=(), text="")
        later = [dots, *later[counted - 1 :]]
    for at, item in enumerate(later[:3]):
        if item.kind == "chain":
            break
        if item.kind == "dots" and at + 1 < len(later):
            return joined("range", *chain.args, *later[: at + 2]), later[at + 2 :]
    return chain, later


def _counted_on(first: Syntax, later: list[Syntax]) -> int:
    """How many of the later items count on from the first, as in `i = 1, 2, 3`."""
    if not (first.is_link("=") and first.left.key and first.right.kind == "number" and first.right.text.isdigit()):
        return 0
    start, count = int(first.right.text), 0
    for item in later:
        if item.kind != "number" or item.text != str(start + count + 1):
            break
        count += 1
    return count
