r"""A formula with its `\val` and `\plug` written in, which must mean what was checked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ...core.document import Place
from ...core.reading import AsPrinted, PrintedLink
from ...core.statement import Statement
from ...tree import Node, num
from ..formulas.declarations import Declarer
from ..formulas.sameness import canonical
from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..numbers.distortion import is_distorted
from ..syntax.lexer import tokenize
from ..syntax.nodes import Syntax, Unreadable, fault
from ..syntax.parser import parse
from .rivals import Readings

Span = tuple[int, int]
_DOT, _OPEN, _CLOSE = r"\cdot ", r"\left(", r"\right)"
# What may be printed before and after a value, the plainest first.
_FRAMES = [
    (dot + opening, closing + last)
    for opening, closing in (("", ""), (_OPEN, _CLOSE))
    for dot, last in (("", ""), (_DOT, ""), ("", " " + _DOT), (_DOT, " " + _DOT))
]
_SIGNS = ("+", "-", r"\pm", r"\cdot", r"\times", "/")
_APART = (",", ";", ".", "(", ")", "[", "]", "{", "}", "&", "\\\\", "=", r"\approx", r"\{", r"\}", r"\pm")
_POSTFIXES = ("^", "_", "!", "'")
_PERCENT = re.compile(r"\s*(?:\\[,;: ]\s*)*(?:\\?%|per ?cent\b)")


@dataclass(frozen=True)
class Printer:
    """One formula, and its requests for values in order."""

    readings: Readings
    requests: Sequence[Syntax]
    _known: dict[tuple[str, ...], AsPrinted] = field(default_factory=dict, compare=False)

    def write_in(self, printed: Sequence[str]) -> AsPrinted:
        """The formula with these values. It is kept, so that a save need not do it again for the other pages."""
        values = tuple(printed)
        if values not in self._known:
            self._known[values] = self._framed(values)
        return self._known[values]

    def _framed(self, printed: Sequence[str]) -> AsPrinted:
        """Frame each value, from the last to the first so that the offsets of the others stay good."""
        source = self.readings.usual.source
        frames: list[tuple[str, str]] = []
        shown = source
        for request, value in reversed(list(zip(self.requests, printed))):
            span = request.start, request.end
            stand_in = value.replace(r"\pm", "+")  # it binds as a sum does
            if (frame := _frame(self.readings.usual.scope.interned, source, span, stand_in)) is None:
                return AsPrinted((), ())
            frames.insert(0, frame)
            source = _spliced(source, span, stand_in.join(frame))
            shown = shown if r"\pm" in value else _spliced(shown, span, value.join(frame))
        return AsPrinted(tuple(frames), tuple(self._links(shown, printed)))

    def _links(self, shown: str, printed: Sequence[str]) -> Iterator[PrintedLink]:
        written = self.readings.usual
        again = self.readings.again(source=shown).links if written.links else []
        for number, link in enumerate(written.links):
            values = [at for at, request in enumerate(self.requests) if link.start <= request.start < link.end]
            if not values or not isinstance(link.statement, Statement):
                continue
            beside = (sign for at in values for sign in _signs_beside(parse(written.source), self.requests[at].start))
            signs = [sign for sign in dict.fromkeys(beside) if link.start <= sign.start < link.end]
            equalities = tuple((sign.start, sign.end) for sign in signs if sign.text == "=")
            ordered = not signs or any(sign.text not in ("=", r"\approx") for sign in signs)
            statement = again[number].statement if len(again) == len(written.links) else None
            read = statement if isinstance(statement, Statement) else None
            rounded = tuple((self.requests[at].start, printed[at]) for at in values if self.requests[at].text)
            distorted = bool(rounded) and is_distorted(written.scope.interned, written.syntax, rounded)
            yield PrintedLink(number, read, tuple(values), equalities, ordered, distorted)


def refuse_unscaled_percent(source: str, request: Syntax, after: str, expression: Node) -> None:
    r"""Outside a claim, nothing else would notice that `\val{p}\%` prints a quarter as 0.25%."""
    scaled = any(num(100) in node.args for node in expression.walk() if node.op == "mul")
    if _PERCENT.match(source[request.end :] + after) and not scaled:
        hint = r"Write `\val{100 p}\%`."
        raise fault("units", request, "The value is a fraction of 1, and would be printed as a percentage.", hint)


def _spliced(source: str, span: Span, text: str) -> str:
    """In braces, as the site prints it: they hold it together as a script or an argument, and are not seen."""
    return f"{source[: span[0]]}{{{text}}}{source[span[1] :]}"


@lru_cache(maxsize=4096)
def _frame(scope: Scope, source: str, span: Span, value: str) -> tuple[str, str] | None:
    """The plainest brackets and dots with which the value reads as one whole in its place."""
    tokens = tokenize(source)
    before = next((token for token in reversed(tokens) if token.end <= span[0]), None)
    after = next((token for token in tokens if token.start >= span[1]), None)
    plain = re.fullmatch(r"[0-9.]+", value) is not None
    enclosed = value.startswith((_OPEN, "(", r"\begin")) and _is_one_factor(value)
    signs_meet = value.startswith("-") and before is not None and before.text in _SIGNS
    raised = not plain and not enclosed and after is not None and after.text in _POSTFIXES
    frames = [frame for frame in _FRAMES if _OPEN in frame[0] or not (signs_meet or raised)]
    if before and before.kind in ("letter", "word") and value[0] in "0123456789" and not before.prose:
        frames.sort(key=lambda frame: _DOT not in frame[0])  # x2 looks like a name
    meant = _meaning(scope, _spliced(source, span, rf"\val{{{value}}}"), span[0])
    if meant is None:  # the rest of the formula is only typeset, so the neighbours must decide
        neighbours = [token for token in (before, after) if token]
        alone = all(token.kind == "word" or token.text in _APART for token in neighbours)
        crowded = any(token.kind == "number" or token.text in (r"\val", r"\plug") for token in neighbours)
        return ("", "") if alone or enclosed or (plain and not crowded) else (_OPEN, _CLOSE)
    printed = ((frame, _spliced(source, span, value.join(frame))) for frame in frames)
    return next((frame for frame, text in printed if _meaning(scope, text, span[0]) == meant), None)


def _is_one_factor(value: str) -> bool:
    try:
        return parse(value).kind in ("group", "matrix")
    except Unreadable:
        return False


def _meaning(scope: Scope, source: str, offset: int) -> Node | None:
    """That of the term which holds the offset. Letters that it does not know are numbers."""
    try:
        term = _without_choices(_term_at(parse(source), offset))
        declarer = Declarer(scope, source, Place("", 1))
        declarer.declare_new_letters(term)
        return canonical(reader_in(declarer.scope).read(term))
    except Unreadable:
        return None


def _without_choices(term: Syntax) -> Syntax:
    parts = tuple(_without_choices(part) for part in term.args if not (term.kind == "pm" and part.absent))
    return term._replace(kind="add" if term.kind == "pm" else term.kind, args=parts)


def _term_at(syntax: Syntax, offset: int) -> Syntax:
    while syntax.kind in ("statements", "provided", "arrows", "or", "list", "chain", "quantifier", "not"):
        syntax = next((part for part in syntax.args if offset < part.end), syntax.args[-1])
    return syntax


def _signs_beside(formula: Syntax, offset: int) -> list[Syntax]:
    """The relations on either side of the member that holds the offset."""
    for chain in (part for part in formula.walk() if part.kind == "chain" and part.start <= offset < part.end):
        at = next(at for at, part in enumerate(chain.args) if offset < part.end)
        return [sign for sign in chain.args[max(at - 1, 0) : at + 2] if sign.kind == "relation"]
    return []
