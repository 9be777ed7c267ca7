"""A list of SymPy givens as a context."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from ...core.latex import latex
from ...core.statement import Context, Fact, Given, Law, Statement
from ...tree import ONE, Node, make
from ..classes.logic import EarlierResult
from ..letters import Unsupported
from .decoder import Decoder


class Premises:
    """The givens, and the decoder that goes on to read the claim in the same letters."""

    def __init__(self, givens: Sequence[Any], labels: Sequence[str] = (), definitions: Mapping[Any, Any] = {}) -> None:
        self.decoder = Decoder(definitions=definitions)
        self.conditions: list[Given] = []
        self.facts: list[Fact] = []
        for given, label in zip_longest(givens, labels):
            self.add(given, label)

    def add(self, given: Any, label: str | None = None) -> None:
        if isinstance(given, EarlierResult):
            self.facts.append(Fact(label or str(len(self.facts)), _earlier(*given.args)))
        else:
            self.assume(self.decoder.node(given), label)

    def assume(self, condition: Node, label: str | None = None) -> None:
        label = latex(condition) if label is None else label
        law = _law(condition, label)
        letters = [letter for letter, node in self.decoder.letters.variables.items() if law and node == law.variable]
        if law and letters[0] not in self.decoder.laws:
            self.decoder.laws[letters[0]] = law
        else:
            self.conditions.append(Given(condition, label))

    def context(self) -> Context:
        """With every letter that the decoder has met so far, and what its assumptions say of it."""
        letters, laws = self.decoder.letters, self.decoder.laws
        for letter, variable in letters.variables.items():
            if variable.symbol.is_random and letter not in laws:
                raise Unsupported(f"the random variable {letter} has no law that stepcheck knows")
        assumed = [Given(condition, latex(condition)) for condition in letters.assumptions]
        return Context(tuple(letters.variables.values()), (*assumed, *self.conditions), tuple(laws.values()))


def _earlier(proposition: Any, *givens: Any) -> Statement:
    premises = Premises(givens)
    return Statement(premises.decoder.node(proposition), premises.context())


def _law(condition: Node, label: str) -> Law | None:
    """The law that the condition declares, of a random letter or of each entry of one."""
    match condition:
        case Node("follows", (Node("var") as letter, law)) if letter.symbol.is_random:
            return Law(letter, law, None, label)
        case Node("each", (index, Node("follows", (Node("entry", (Node("var") as letter, _)) as entry, law)), *limits)):
            if letter.symbol.is_random and entry == make("entry", letter, index) and limits == [ONE, letter.shape[0]]:
                return Law(letter, law, index, label)
    return None
