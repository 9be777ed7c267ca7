"""Where a formula may break across lines. Browsers never break a `<math>` element, so it is cut into several."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

# How good a place is for a break.
OPERATOR, RELATION, STATEMENT = range(3)
SHORT = 16  # characters: an inline formula with no more is never broken
STUB = 2  # nor is a piece with so few left on its own
SCRIPTS = ("msub", "msup", "msubsup")

_RANKS = (
    dict.fromkeys("+−±∓×⋅·", OPERATOR)
    | dict.fromkeys("=≠<>≤≥⩽⩾≈≔≡∼∝⪰⪯≻≺⊆⊂", RELATION)
    | dict.fromkeys("⟹⟸⟺⇒⇐⇔", STATEMENT)
)
_BRACKETS = dict.fromkeys("([{⟨", 1) | dict.fromkeys(")]}⟩", -1)


@dataclass
class Run:
    """Nodes that stay on one line, and the rank of the break before them."""

    rank: int
    nodes: list[Element] = field(default_factory=list)


def width(nodes: Iterable[Element]) -> int:
    """In characters."""
    return sum(len(text) for node in nodes for text in node.itertext())


def cut(tree: Element, display: bool) -> list[Run]:
    """As in print, a line of text breaks after an operator, and a display before it. Neither breaks in brackets."""
    if not display and width(tree) <= SHORT:
        return [Run(STATEMENT, list(tree))]
    runs, depth = [Run(STATEMENT)], 0
    for node in _top_level(tree):
        rank = _rank(node) if depth <= 0 else None
        depth += _unclosed(node)
        if rank is not None:
            node.set("form", "infix")
        if rank is not None and display:
            runs.append(Run(rank))
        trailing = node.tag == "mspace" and len(runs) > 1 and not runs[-1].nodes
        current = runs[-2] if trailing else runs[-1]  # a space stays on the line that it ends
        current.nodes.append(node)
        if depth <= 0 and (node.text == "," or node.get("width") in ("1em", "2em")):
            runs.append(Run(STATEMENT))
        elif rank is not None and not display:
            runs.append(Run(rank))
    return _without_stubs(_with_left_sides(runs) if display else runs, display)


def _rank(node: Element) -> int | None:
    """How good a place for a break this operator is. None if it is no place for one."""
    sign = node.get("lspace") == node.get("rspace") == "0"  # as in -x
    return _RANKS.get(node.text or "") if node.tag == "mo" and not sign else None


def _unclosed(node: Element) -> int:
    """In `(a + b)^2` the closing bracket is the base of a script. What stands in a row is balanced by itself."""
    base = node[0] if node.tag in SCRIPTS else node
    return _BRACKETS.get("".join(base.itertext()), 0)


def _top_level(tree: Element) -> list[Element]:
    r"""What `\plug` prints can be long, so it is opened up for breaking, each part keeping the class."""
    nodes: list[Element] = []
    for node in tree:
        if node.get("class") == "computed" and any(_rank(child) is not None for child in node):
            for child in node:
                child.set("class", "computed")
                nodes.append(child)
        else:
            nodes.append(node)
    return nodes


def _with_left_sides(runs: list[Run]) -> list[Run]:
    """A left side alone on a line is a last resort."""
    kept: list[Run] = []
    for run in runs:
        if kept and not (width(run.nodes) and width(kept[-1].nodes)):
            kept[-1].nodes += run.nodes
        elif kept and run.rank == RELATION and kept[-1].rank == STATEMENT and not _has_relation(kept[-1]):
            kept.append(Run(OPERATOR, run.nodes))
        elif run.nodes:
            kept.append(run)
    return kept


def _has_relation(run: Run) -> bool:
    return any(_rank(node) == RELATION for node in run.nodes)


def _without_stubs(runs: list[Run], display: bool) -> list[Run]:
    """With each piece that is too short for a line joined to its neighbour."""
    kept = runs[:1]
    for run in runs[1:]:
        if display:
            joins = run.rank == OPERATOR and width(kept[-1].nodes) <= STUB
        else:
            joins = width(run.nodes) <= STUB and width(kept[-1].nodes) <= SHORT
        if joins:
            kept[-1].nodes += run.nodes
        elif run.nodes:
            kept.append(run)
    return kept
