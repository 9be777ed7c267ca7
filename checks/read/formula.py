"""One formula in its scope: the definitions and givens that it adds, and the claims that it makes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeVar

from ..document import Place
from .definitions import define, split_head
from .givens import Assumer
from .lexer import Token, tokenize
from .links import Link, links
from .measures import with_unit_from_prose
from .parser import has_relation, parse_tokens
from .scope import Scope
from .syntax import Syntax, Unreadable, fault, joined
from .types import shared

Item = TypeVar("Item")
_STATEMENTS = ("chain", "arrows", "quantifier")


@lru_cache(maxsize=4096)
def parsed(source: str, given: bool = False) -> Syntax | None:
    """The formula's syntax, or None if it asserts nothing and is only typeset."""
    tokens = tokenize(source)
    try:
        syntax = parse_tokens(tokens)
    except Unreadable as error:
        under_brace = error.code == "unsupported" and "brace{" in source
        if has_relation(tokens) or under_brace or (given and error.code == "unknown-latex"):
            raise
        return None
    if _asserts(syntax):
        return syntax
    if has_relation([token for token in tokens if token.kind == "word"]):
        raise fault("unsupported", syntax, r"A relation inside `\text` would go unchecked.", "Move it out.")
    return None


def _asserts(syntax: Syntax) -> bool:
    """A relation inside Pr(…), a set builder, a subscript or a case's condition is part of a value."""
    if syntax.kind in _STATEMENTS:
        return True
    if syntax.kind == "builder" or syntax.text == "Pr" or (syntax.kind == "product" and syntax.args[0].text == "P"):
        return False
    parts = {"big": syntax.args[2:], "at": syntax.args[:1], "sub": syntax.args[:1]}.get(syntax.kind, syntax.args)
    return any(_asserts(row.args[0]) for row in parts) if syntax.kind == "cases" else any(map(_asserts, parts))


@dataclass
class Formula:
    scope: Scope
    source: str
    place: Place
    after: str = ""  # the prose that follows it
    links: list[Link] = field(default_factory=list)
    faults: list[Unreadable] = field(default_factory=list)  # of givens and definitions, which have no verdict
    asserts: bool = True

    def read(self, given: bool) -> None:
        try:
            syntax = parsed(self.source, given)
            syntax = syntax and with_unit_from_prose(self.scope, syntax, self.after)
        except Unreadable as error:
            if given or ":=" in (token.text for token in _tokens(self.source)):
                self._spoil(error, 0, len(self.source))
            else:
                start = len(self.source) - len(self.source.lstrip())
                self.links.append(Link(start, error.start, len(self.source.rstrip()), error))
            return
        self.asserts = syntax is not None
        statements = _statements(syntax) if syntax else []
        for statement in indices_first(statements, lambda part: part):
            try:  # a range may stand beside the claim that it is for
                self._statement(statement, given or (statement.kind == "range" and len(statements) > 1))
            except Unreadable as error:
                self._spoil(error, statement.start, statement.end)

    def _statement(self, syntax: Syntax, given: bool) -> None:
        signs = [sign.text for sign in syntax.args[1::2]] if syntax.kind == "chain" else []
        if syntax.kind == "provided":
            self._provided(syntax, given)
        elif signs[:1] == [":="]:
            self.scope = define(outer := self.scope, syntax.args[0], syntax.args[2])
            self._rest_of_definition(outer, syntax)
        elif signs[-1:] == ["=:"]:
            self.links += links(self.scope, joined("chain", *syntax.args[:-2])) if signs[1:] else ()
            self.scope = define(self.scope, syntax.args[-1], syntax.args[-3] if not signs[1:] else syntax.args[0])
        elif given:
            self.scope = self._assumed(self.scope, [syntax])
        else:
            self.links += links(self.scope, syntax)

    def _rest_of_definition(self, outer: Scope, syntax: Syntax) -> None:
        """`A := B = C` claims B = C, for every value of any parameter that is not a declared letter."""
        if len(syntax.args) > 3:
            assumer = Assumer(outer.inner(), self.source, self.place)
            for letter in split_head(outer, syntax.args[0])[2]:
                if letter.key not in outer.names:
                    assumer.declare_real(letter)
            self.links += links(assumer.scope, joined("chain", *syntax.args[2:]))

    def _provided(self, syntax: Syntax, given: bool) -> None:
        r"""`claim \text{ for } x > 0` is the claim in a scope that assumes the condition."""
        body, condition = syntax.args
        conditions = [item for item in shared(condition.items) if not item.key]
        if given or any(part.text == ":=" for part in body.walk()):
            if any(item.kind != "range" for item in conditions):
                hint = r"Write it with `\implies` or `cases`."
                raise fault(
                    "unsupported", condition, "Only an index's range can qualify a given or a definition.", hint
                )
            self.scope = self._assumed(self.scope, conditions)
            for statement in _statements(body):
                self._statement(statement, given)
            return
        try:
            inner = self._assumed(self.scope.inner(), conditions)
        except Unreadable as error:
            self.links.append(Link(syntax.start, body.start, syntax.end, error))
            return
        self.links += [link for statement in _statements(body) for link in links(inner, statement)]

    def _assumed(self, scope: Scope, statements: list[Syntax]) -> Scope:
        assumer = Assumer(scope, self.source, self.place)
        for statement in statements:
            assumer.assume(statement)
        return assumer.scope

    def _spoil(self, error: Unreadable, start: int, end: int) -> None:
        """Report it once, and keep whatever speaks of its letters from being judged without it."""
        self.faults += [error] * (error.code != "blocked")
        reason = error.message if error.code == "blocked" else "This rests on a given or definition that was not read."
        tokens = [token for token in _tokens(self.source) if start <= token.start < end]
        heads = next((tokens[:at] for at, token in enumerate(tokens) if token.text == ":="), None)
        keys = _keys(tokens) if heads is None else _defined(heads)
        names = {key: self.scope.names.get(key) for key in keys}
        names = {key: name for key, name in names.items() if not (name and name.runs)}
        symbols = [name.variable.symbol for name in names.values() if name and name.variable and heads is None]
        self.scope = replace(self.scope, spoiled={**self.scope.spoiled, **dict.fromkeys([*names, *symbols], reason)})


def indices_first(items: list[Item], syntax_of: Callable[[Item], Syntax | None]) -> list[Item]:
    r"""In `y_i \in \mathbb{R}` for `i = 1, \dots, N`, the range is taken before the first subscript that needs it."""
    ordered: list[Item] = []
    subscripts: list[set[str | None]] = []
    for item in items:
        syntax = syntax_of(item)
        statements = _statements(syntax) if syntax else []
        indices = {part.args[0].key for part in statements if part.kind == "range"}
        at = next((at for at, used in enumerate(subscripts) if used & indices), len(ordered))
        scripts = [part.args[1] for statement in statements for part in statement.walk() if part.kind == "sub"]
        ordered.insert(at, item)
        subscripts.insert(at, {letter.key for script in scripts for letter in script.walk()})
    return ordered


def _statements(syntax: Syntax) -> list[Syntax]:
    if syntax.kind == "cases" and all(len(row.args) == 1 for row in syntax.args):
        return [found for row in syntax.args for found in _statements(row.args[0])]
    if syntax.kind in ("statements", "list"):
        parts = shared(syntax.args) if syntax.kind == "list" else syntax.args
        return [found for part in parts for found in _statements(part)]
    return _statements(syntax.args[0]) if syntax.kind == "group" and _asserts(syntax) else [syntax]


def _tokens(source: str) -> list[Token]:
    try:
        return tokenize(source)
    except Unreadable:
        return []


def _keys(tokens: list[Token]) -> list[str]:
    """Every name in a formula or, if it has no syntax, every letter."""
    try:
        return [part.key for part in parse_tokens(tokens).walk() if part.key and part.kind != "power"]
    except Unreadable:
        return [token.text for token in tokens if token.kind == "letter"]


def _defined(tokens: list[Token]) -> list[str]:
    try:
        name = parse_tokens(tokens).factors[0]
    except Unreadable:
        return _keys(tokens)
    return [part.key or "" for part in (name, *name.args[:1] * (name.kind == "sub" and name.text.isalpha()))]
