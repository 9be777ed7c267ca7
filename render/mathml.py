"""LaTeX as MathML, in pieces between which a line may break (browsers do not break a `<math>` element)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

MAX_LENGTH = 20_000  # characters of LaTeX; a long derivation has about 1,500
MAX_DEPTH = 100  # levels of nesting. math-core overflows its stack at some thousands, and our own walk at 300
SHORT = 16  # a formula with at most this many characters is never broken
WIDE = 26  # a piece with more may not fit a phone, so it gets a box that can scroll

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
_TOKEN = re.compile(r"\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\(?:begin|end|left|right)(?![a-zA-Z])|\\.|%.*|[{}&]")
_DEPTH = {"{": 1, r"\begin": 1, r"\left": 1, "}": -1, r"\end": -1, r"\right": -1}
_WORDS = re.compile(r"\\text\s*\{([^{}]*\$[^{}]*)\}")
_DOLLARS = re.compile(r"(?<!\\)\$((?:[^$\\]|\\.)+)\$", re.DOTALL)
_QUOTED = re.compile(rf"`([^`]+)`|{_DOLLARS.pattern}([.,;:)]*)", re.DOTALL)
_UNBROKEN = Markup('<span class="unbroken">{}{}</span>')
_TYPOGRAPHY = (
    (re.compile(r"---"), "—"),
    (re.compile(r"(?<=\w)--(?=\w)|(?<= )--(?= )"), "–"),
    (re.compile(r"\.\.\."), "…"),
    (re.compile(r'(?<=[\s(\[—])"|^"(?=\w)'), "“"),
    (re.compile(r'"'), "”"),
    (re.compile(r"(?<=[\s(\[—“])'|^'(?=\w\w)"), "‘"),
    (re.compile(r"'"), "’"),
)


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
        return _serialise(list(_convert(latex, display)), ' display="block"' if display else "")
    except LatexError as error:
        return _unset(latex, error)


def typeset_prose(text: str) -> Markup:
    """A sentence with mathematics between dollar signs, and code between backticks."""
    html, position = [], 0
    for match in _QUOTED.finditer(text):
        code, latex, stop = match.groups()
        shown = Markup("<code>{}</code>").format(code) if code else inline(latex, stop)
        html += [typography(text[position : match.start()]), shown]
        position = match.end()
    return Markup().join([*html, typography(text[position:])])


def typography(text: str) -> Markup:
    """Prose with the quotation marks and dashes of print."""
    for pattern, replacement in _TYPOGRAPHY if re.search(r"--|\.\.|['\"]", text) else ():
        text = pattern.sub(replacement, text)
    return escape(text)


def inline(latex: str, after: str = "", before: str = "") -> Markup:
    """A formula in a line of text. A browser would break the line between it and its punctuation, so that joins it."""
    html = [piece.mathml for piece in pieces(latex, display=False)] or [Markup()]
    if before:
        html[0] = _UNBROKEN.format(before, html[0])
    if after:
        html[-1] = _UNBROKEN.format(html[-1], after)
    return Markup("<wbr>").join(html)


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
        tree = _convert(latex, display)
    except LatexError as error:
        return (Piece(_unset(latex, error)),)
    if not display and _width(tree) <= SHORT:
        return (Piece(_piece(list(tree), display)),)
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
    return tuple(Piece(_piece(nodes, display), major) for major, nodes in groups if any(map(_visible, nodes)))


def _piece(nodes: list[ElementTree.Element], display: bool) -> Markup:
    html = _serialise(nodes, ' displaystyle="true"' if display else "")
    return Markup('<span class="wide">{}</span>').format(html) if not display and _width(nodes) > WIDE else html


def _visible(node: ElementTree.Element) -> bool:
    return node.tag != "mrow" or len(node) > 0


def _width(nodes: Iterable[ElementTree.Element]) -> int:
    return sum(len(text) for node in nodes for text in node.itertext())


def _top_level(tree: ElementTree.Element) -> list[ElementTree.Element]:
    r"""What `\plug` prints can be long, so it is opened up for breaking, each part keeping the class."""
    nodes: list[ElementTree.Element] = []
    for node in tree:
        opened = node.get("class") == "computed" and any(child.text in _OPERATORS for child in node[1:])
        for child in node if opened else ():
            child.set("class", "computed")
        nodes += node if opened else [node]
    return nodes


def _convert(latex: str, display: bool = False) -> ElementTree.Element:
    if len(latex) > MAX_LENGTH or any(depth > MAX_DEPTH for _, depth in tokens(latex)):
        raise LatexError("The formula is too long, or nested too deeply")
    for pattern, replacement in _REWRITES:
        latex = pattern.sub(replacement, latex)
    latex = _WORDS.sub(lambda words: r"\text{" + _DOLLARS.sub(r"}\1\\text{", words[1]) + "}", latex)
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    mathml = mathml.replace(f'style="color:#{_COMPUTED_COLOUR};"', 'class="computed"')
    mathml = mathml.replace('<mo stretchy="true">\u0332</mo></mover>', '<mspace class="overline"/></mover>')
    try:
        tree = ElementTree.fromstring(mathml.replace("&ApplyFunction;", "\u2061").replace("&nbsp;", "\u00a0"))
    except ElementTree.ParseError:
        raise LatexError("The formula holds a character that cannot be shown") from None
    if _too_deep(tree):
        raise LatexError("The formula is nested too deeply")
    return tree


def tokens(latex: str) -> Iterator[tuple[re.Match[str], int]]:
    """Commands, braces, comments and the separators of rows and cells, each with the depth of nesting after it."""
    depth = 0
    for token in _TOKEN.finditer(latex):
        depth += _DEPTH.get(token[0], 0)
        yield token, depth


def _too_deep(tree: ElementTree.Element) -> bool:
    r"""`\sqrt\sqrt x` nests without a brace."""
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node]
        if not level:
            return False
    return True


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
