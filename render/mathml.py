"""LaTeX as MathML, in pieces between which a line may break (browsers do not break a `<math>` element)."""

import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

MAX_LENGTH = 20_000  # characters of LaTeX; a long derivation has about 1,500
MAX_BRACES = 100  # levels; browsers and our own walk over the MathML recurse on them
SHORT = 14  # a formula with at most this many symbols is never broken

_MACROS = {
    name: rf"\operatorname{{{name}}}" for name in ("Var", "Cov", "E", "tr", "rank", "diag", "erf", "val", "plug")
}
_CONVERTER = LatexToMathML(macros=_MACROS, fancy_error=False, allow_unreliable_rendering=True)
# math-core has no way to attach a class, so a computed number is given this colour, which is then swapped for one.
_COMPUTED_COLOUR = "010203"
_RELATIONS = set("=≠<>≤≥⩽⩾≈≔≡∼∝⪰⪯≻≺⊆⊂⟹⟸⟺⇒⇐⇔")
_OPERATORS = set("+−±∓×⋅·")
_REWRITES = (
    (re.compile(r"\\(?:label|tag\*?)\s*\{[^{}]*\}|\\(?:nonumber|notag)\b"), ""),
    (re.compile(r"(\\(?:begin|end))\{(?:split|align\*?|flalign\*?|eqnarray\*?)\}"), r"\1{aligned}"),
    (re.compile(r"(\\(?:begin|end))\{(?:equation|gather|multline|displaymath)\*?\}"), r"\1{gathered}"),
    (re.compile(r"\\(val|plug)\s*\[[^\]]*\]"), r"\\\1"),
    (re.compile(r"\\mbox\b"), r"\\text"),
    (re.compile(r"(?<!\\):="), r"\\coloneqq "),
)
_WORDS = re.compile(r"\\text\s*\{([^{}]*\$[^{}]*)\}")
_DOLLARS = re.compile(r"(?<!\\)\$((?:[^$\\]|\\.)+)\$", re.DOTALL)


@dataclass(frozen=True)
class Piece:
    mathml: Markup
    major: bool = False  # it starts at a relation or after a wide space: the better place for a break


def computed(latex: str) -> str:
    """LaTeX that is typeset with the class `computed`."""
    return rf"{{\color[HTML]{{{_COMPUTED_COLOUR}}}{latex}}}"


def typeset(latex: str, display: bool = False) -> Markup:
    """One `<math>` element or, if the LaTeX cannot be typeset, its source marked as an error."""
    try:
        return _serialise(list(_convert(latex)), ' display="block"' if display else "")
    except LatexError as error:
        return _unset(latex, error)


def typeset_prose(text: str) -> Markup:
    """A sentence with mathematics between dollar signs."""
    parts = _DOLLARS.split(text)
    return Markup().join(inline(part) if index % 2 else escape(part) for index, part in enumerate(parts))


def inline(latex: str) -> Markup:
    return Markup("<wbr>").join(piece.mathml for piece in pieces(latex, display=False))


def typesetting_error(latex: str) -> str:
    try:
        _convert(latex)
    except LatexError as error:
        return _message(error)
    return ""


@lru_cache(maxsize=20_000)
def pieces(latex: str, display: bool) -> tuple[Piece, ...]:
    """As in print, a line of text breaks after an operator, and a display before it."""
    try:
        tree = _convert(latex)
    except LatexError as error:
        return (Piece(_unset(latex, error)),)
    style = ' displaystyle="true"' if display else ""
    if not display and sum(bool(node.text) for node in tree.iter()) <= SHORT:
        return (Piece(_serialise(list(tree), style)),)
    groups: list[tuple[bool, list[ElementTree.Element]]] = [(False, [])]
    depth = 0
    for node in _top_level(tree):
        symbol = node.text if node.tag == "mo" else ""
        depth += (symbol in ("(", "[", "{", "⟨")) - (symbol in (")", "]", "}", "⟩"))
        operator = depth <= 0 and symbol in _RELATIONS | _OPERATORS and not {"lspace", "rspace"} <= set(node.keys())
        gap = depth <= 0 and (symbol == "," or node.tag == "mspace" and node.get("width") in ("1em", "2em"))
        if operator:
            node.set("form", "infix")
        if operator and display:
            groups.append((symbol in _RELATIONS, []))
        groups[-1][1].append(node)
        if gap or (operator and not display):
            groups.append((gap, []))
    return tuple(Piece(_serialise(nodes, style), major) for major, nodes in groups if nodes)


def _top_level(tree: ElementTree.Element) -> list[ElementTree.Element]:
    r"""What `\plug` prints can be long, so it is opened up for breaking, each part keeping the class."""
    nodes: list[ElementTree.Element] = []
    for node in tree:
        opened = node.get("class") == "computed" and any(child.text in _OPERATORS for child in node[1:])
        for child in node if opened else ():
            child.set("class", "computed")
        nodes += node if opened else [node]
    return nodes


def _convert(latex: str) -> ElementTree.Element:
    if len(latex) > MAX_LENGTH or _nesting(latex) > MAX_BRACES:
        raise LatexError("The formula is too long, or nested too deeply")
    for pattern, replacement in _REWRITES:
        latex = pattern.sub(replacement, latex)
    latex = _WORDS.sub(lambda words: r"\text{" + _DOLLARS.sub(r"}\1\\text{", words[1]) + "}", latex)
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=False)
    mathml = mathml.replace(f'style="color:#{_COMPUTED_COLOUR};"', 'class="computed"')
    try:
        return ElementTree.fromstring(mathml.replace("&ApplyFunction;", "\u2061").replace("&nbsp;", "\u00a0"))
    except ElementTree.ParseError:
        raise LatexError("The formula holds a character that cannot be shown") from None


def _nesting(latex: str) -> int:
    depth = deepest = 0
    for mark in re.findall(r"[{}]|\\left\b|\\right\b", latex):
        depth += 1 if mark in ("{", r"\left") else -1
        deepest = max(depth, deepest)
    return deepest


def _serialise(nodes: list[ElementTree.Element], attributes: str) -> Markup:
    return Markup(f"<math{attributes}>{''.join(map(_xml, nodes))}</math>")


def _xml(node: ElementTree.Element) -> str:
    """Several times faster than `ElementTree.tostring`, which took most of a build's time."""
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in node.items()) if node.attrib else ""
    return f"<{node.tag}{attributes}>{escape(node.text) if node.text else ''}{''.join(map(_xml, node))}</{node.tag}>"


def _message(error: LatexError) -> str:
    return re.sub(r"^\d+: ", "", str(error)).rstrip(".") + "."


def _unset(latex: str, error: LatexError) -> Markup:
    return Markup('<code class="unset" title="{}">{}</code>').format(_message(error), latex[:MAX_LENGTH])
