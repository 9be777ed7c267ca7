"""One formula in its scope: the definitions and givens that it adds, and the claims that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.document import Place
from ..meaning.scope import Scope
from ..meaning.terms.named_functions import has_large_angle
from ..numbers.prose_units import with_unit_from_prose
from ..syntax.doubts import AFRESH, DEGREES, INCREMENTS, ONE_POINT, Doubt
from ..syntax.layout import reasons
from ..syntax.lexer import Token, tokenize
from ..syntax.nodes import NOTHING, Syntax, Unreadable, fault, joined
from ..syntax.parser import parse_tokens
from ..syntax.reach import free_letters
from .assertions import annotation_claims, asserts, parsed_as
from .conditions import Qualified, indices_first, qualified
from .definitions import define, split_head
from .givens import Assumer
from .links import Link, links


class Proviso(NamedTuple):
    """A condition that the prose joins to a formula: `word` is "all" for "for all", and "if" for the others.

    It is "data" for a `given` span after "for all", which is assumed already but must still set data aside.
    """

    word: str
    source: str


@dataclass
class Formula:
    scope: Scope
    source: str
    place: Place
    after: str = ""  # the prose that follows it
    provisos: Sequence[Proviso] = ()
    other: frozenset[Doubt] = frozenset()  # the doubts on which to take the less usual reading
    links: list[Link] = field(default_factory=list)
    faults: list[Unreadable] = field(default_factory=list)  # of givens and definitions, which have no verdict
    doubts: set[Doubt] = field(default_factory=set)
    reasons: list[Token] = field(default_factory=list)  # the words at the ends of its rows
    syntax: Syntax = NOTHING
    blocked: bool = False  # a given or definition in it rests on one that was not read

    @property
    def asserts(self) -> bool:
        """Whether it has been read as a statement, and is not only typeset."""
        return not self.syntax.absent or bool(self.links or self.faults or self.blocked)

    @property
    def text(self) -> str:
        """The source with that of its provisos, to which the offsets of all their syntax refer."""
        return "\n".join([self.source, *(proviso.source for proviso in self.provisos)])

    def takes_other(self, doubt: Doubt) -> bool:
        self.doubts.add(doubt)
        return doubt in self.other

    def read(self, given: bool) -> None:
        if self.scope.proposed and self.takes_other(ONE_POINT):
            self.scope = replace(self.scope, data={**self.scope.proposed, **self.scope.data})
        try:
            syntax = self._syntax(given)
        except Unreadable as error:
            if given or ":=" in (token.text for token in _tokens(self.source)):
                self.spoil(error, 0, len(self.source))
            else:
                start = len(self.source) - len(self.source.lstrip())
                self.links.append(Link(start, start, len(self.source.rstrip()), error))
            return
        self.syntax = syntax or NOTHING
        if syntax and has_large_angle(self.scope, syntax) and self.takes_other(DEGREES):
            self.scope = replace(self.scope, in_degrees=True)
        statements = qualified(self.scope, syntax, given, self.takes_other) if syntax else []
        for item in indices_first(statements, lambda item: item.statement):
            try:
                self._qualified(item, given)
            except Unreadable as error:
                self.spoil(error, item.statement.start, item.statement.end)

    def _syntax(self, given: bool) -> Syntax | None:
        other = self.other | {doubt for letter, doubt in INCREMENTS.items() if letter in self.scope.names}
        if (found := parsed_as(self.source, given, other)) is None:
            return None
        self.doubts |= found.doubts - (other - self.other)
        self.reasons = reasons(tokenize(self.source)) if "\\text" in self.source else []
        for reason in self.reasons:
            if rf"\mathrm{{{reason.text}}}" in self.scope.names:
                message = "This is either a remark or a factor, since it is a declared name."
                raise Unreadable("ambiguous", message, reason.start, reason.end, "Remove the space, or the word.")
        syntax, offset = with_unit_from_prose(self.scope, found.syntax, self.after), len(self.source)
        for word, source in self.provisos:
            condition = parse_tokens(tokenize(" " * offset + "\n" + source), other).syntax
            offset += len(source) + 1
            names = (self.scope.names.get(key) for key in free_letters(condition))
            fixed = any(name and name.variable and name.variable.symbol in self.scope.data for name in names)
            if word != "data" or fixed:
                syntax = joined("provided", syntax, condition, text="all" if word == "all" else "if")
        return syntax

    def _qualified(self, item: Qualified, given: bool) -> None:
        statement = item.statement
        if given or any(part.text in (":=", "=:") and part.kind == "relation" for part in statement.args[1::2]):
            self._lasting(item, given)
            return
        try:
            scope = self._under(item)
        except Unreadable as error:
            self.links.append(Link(statement.start, statement.start, statement.end, error))
            return
        self._claims(scope, statement)

    def _under(self, item: Qualified) -> Scope:
        """The scope that assumes a claim's conditions."""
        if not item.conditions:
            return self.scope
        assumer = Assumer(self.scope.inner(), self.text, self.place)
        for condition in item.conditions:
            universal = condition in item.universal
            if assumer.is_narrowed(condition, universal) and not self.takes_other(AFRESH):
                assumer.take_afresh(condition, universal)
            else:
                assumer.provide(condition)
        return assumer.scope

    def _claims(self, scope: Scope, statement: Syntax) -> None:
        statement = statement.args[0] if statement.kind == "group" and asserts(statement.args[0]) else statement
        annotations = [part for part in statement.walk() if part.kind == "annotation"]
        if asserts(statement) or not annotations:
            self.links += links(scope, statement)
        for annotation in annotations:
            body, sign, label, *rest = annotation.args
            if sign.text in (":=", "=:") and not rest:
                self.scope = define(self.scope, label, body)
            elif annotation_claims(annotation) or label.key in scope.names:
                self.links += links(scope, joined("chain", body, sign._replace(text=sign.text or "="), label, *rest))

    def _lasting(self, item: Qualified, given: bool) -> None:
        """A given or a definition. A range beside it declares its letter, unless that has a meaning already."""
        outer = self.scope
        ranges = [condition for condition in item.conditions if condition.kind == "range"]
        others = [condition for condition in item.conditions if condition.kind != "range"]
        assumer = Assumer(outer, self.text, self.place)
        for condition in ranges:
            assumer.assume(condition)
        signs = [sign.text for sign in item.statement.args[1::2]] if item.statement.kind == "chain" else []
        if signs[:1] == [":="] or signs[-1:] == ["=:"]:
            if any(not condition.key for condition in others):
                hint = r"Write it with `cases`, or put the condition in a `given`."
                raise fault("unsupported", others[0], "Only an index's range can qualify a definition.", hint)
            self.scope = assumer.scope
            self._definition(item.statement, signs)
        else:
            assumer.assume_under(item.statement, others, item.universal)
            self.scope = assumer.scope
            for annotation in filter(annotation_claims, item.statement.walk()):
                raise fault("unsupported", annotation, "In a given, the label of a brace would go unchecked.")
        self.scope = self.scope.with_ranges_ended(outer, [condition.args[0].key or "" for condition in ranges])

    def _definition(self, syntax: Syntax, signs: list[str]) -> None:
        """`A := B = C` claims B = C, for every value of any parameter that is not a declared letter."""
        outer = self.scope
        if signs[0] == ":=":
            head, body, claimed = syntax.args[0], syntax.args[2], syntax.args[2:]
        else:
            head, body, claimed = syntax.args[-1], syntax.args[0], syntax.args[:-2]
        if any(sign != "=" for sign in signs[:-1]) and signs[0] != ":=":
            body = syntax.args[-3]  # in a ≤ b =: c, it is b that is named
        self.scope = define(outer, head, body)
        assumer = Assumer(outer.inner(), self.text, self.place)
        for letter in split_head(outer, head)[2]:
            if letter.key not in outer.names:
                assumer.declare_real(letter)
        if len(claimed) > 1 or any(part.kind == "annotation" for part in body.walk()):
            self._claims(assumer.scope, joined("chain", *claimed) if len(claimed) > 1 else body)

    def spoil(self, error: Unreadable, start: int, end: int) -> None:
        """Report it once, and keep whatever speaks of its letters from being judged without it."""
        if error.code == "blocked":
            self.blocked = True
        else:
            self.faults.append(error)
        reason = error.message if error.code == "blocked" else "This rests on a given or definition that was not read."
        tokens = [token for token in _tokens(self.source) if start <= token.start < end]
        heads = next((tokens[:at] for at, token in enumerate(tokens) if token.text == ":="), None)
        keys = _keys(tokens) if heads is None else _defined(heads)
        names = {key: self.scope.names.get(key) for key in keys}
        names = {key: name for key, name in names.items() if not (name and name.runs)}
        symbols = [name.variable.symbol for name in names.values() if name and name.variable and heads is None]
        self.scope = replace(self.scope, spoiled={**self.scope.spoiled, **dict.fromkeys([*names, *symbols], reason)})


def _tokens(source: str) -> list[Token]:
    try:
        return tokenize(source)
    except Unreadable:
        return []


def _keys(tokens: list[Token]) -> list[str]:
    """Every name in a formula or, if it has no syntax, every letter."""
    try:
        return [part.key for part in parse_tokens(tokens).syntax.walk() if part.key and part.kind != "power"]
    except Unreadable:
        return [token.text for token in tokens if token.kind == "letter"]


def _defined(tokens: list[Token]) -> list[str]:
    try:
        name = parse_tokens(tokens).syntax.factors[0]
    except Unreadable:
        return _keys(tokens)
    return [part.key or "" for part in (name, *name.args[:1] * (name.kind == "sub" and name.text.isalpha()))]
