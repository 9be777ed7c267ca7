"""Lemmas as records, and the one function that applies them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from ...core.statement import Context, Given, Law, Statement
from ...tree import ONE, Node, Symbol, make
from .build import AVERAGES, alike, eq, le, whole
from .defined import require_defined
from .goal import Goal
from .instantiation import Family, Indices, Instantiation, Value, guess_values
from .rules import NoProof
from .terms import Term


@dataclass(frozen=True, kw_only=True)
class Lemma:
    """For all values of the letters at which the premises are defined and true, so is the conclusion.

    Sizes are at least 1. A letter is listed after those that its shape or its law mentions. A premise may speak of a
    random letter only within a mean or a probability.
    """

    name: str  # to follow "by": "Jensen's inequality"
    area: str  # as in "proved by calculus"
    letters: tuple[Term, ...]
    premises: tuple[Term, ...] = ()
    conclusion: Term

    @cached_property
    def sizes(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(size for letter in self.letters for size in letter.node.shape if size.free))

    @cached_property
    def has_averages(self) -> bool:
        return any(_has_averages(part.node) for part in (*self.premises, self.conclusion))

    @property
    def statement(self) -> Statement:
        """The lemma as a claim under givens, for the falsifier to attack."""
        conditions = [le(1, size) for size in self.sizes] + [premise.node for premise in self.premises]
        context = Context(
            variables=tuple(letter.node for letter in self.letters),
            givens=tuple(Given(condition, "") for condition in conditions),
            laws=tuple(Law(letter.node, letter.law, None, "") for letter in self.letters if letter.law),
        )
        return Statement(self.conclusion.node, context)


def apply(
    goal: Goal,
    lemma: Lemma,
    values: Mapping[str, Value] | None = None,
    *,
    to: Node | None = None,
    quick: bool = False,
    noted: bool = True,
) -> Node:
    """The lemma's conclusion at some values of its letters, once every premise is proved there; else NoProof.

    `values` go by the letters' names. With a term `to`, the lemma must be an equation whose left side matches that
    term, which gives the other values; the result is then the right side. With `quick`, only the quick methods are
    tried on the premises. A search that tries many instances turns off `noted`, and notes those that it needs.
    """
    chosen = _values(lemma, to, values or {})
    taken = goal.symbols.union(*(value.free for value in chosen.values()))
    instance = Instantiation(chosen, taken)
    for letter in lemma.letters:
        _require_shape(instance, letter.node)
    conclusion = instance.of(lemma.conclusion.node)
    if to is not None and (conclusion.op != "eq" or alike(conclusion.args[0]) != alike(to)):
        raise NoProof("the lemma does not match", to)

    _require_laws(goal, lemma, instance)
    for condition in _conditions_on_letters(goal, lemma, instance):
        _require(goal, condition, quick)
    for premise in lemma.premises:
        _require(goal, instance.of(premise.node), quick)

    if noted:
        _note(goal, lemma, instance)
    return conclusion if to is None else conclusion.args[1]


def _note(goal: Goal, lemma: Lemma, instance: Instantiation) -> None:
    """Quote the lemma as a textbook has it, and then the values. Written in, they give terms like t^(1 - 1)."""
    pairs = [(instance.of(letter.node), letter.node) for letter in lemma.letters]
    changed = [(value, letter) for value, letter in pairs if value != letter]
    if not changed or any(isinstance(value, Family) for value in instance.values.values()):
        goal.note(lemma.area, f"By {lemma.name}, {{}}.", instance.of(lemma.conclusion.node))
        return
    places = ", ".join("{} for {}" for _ in changed)
    goal.note(lemma.area, f"By {lemma.name}, {{}}, here with {places}.", lemma.conclusion.node, *chain(*changed))


def _values(lemma: Lemma, term: Node | None, named: Mapping[str, Value]) -> dict[Symbol, Value]:
    """A value for each letter: as named, else from the term, else from the shape of another letter's value."""
    letters = {letter.node.symbol.name: letter.node for letter in lemma.letters}
    values = {letters[name].symbol: value for name, value in named.items()}
    if term is not None:
        values = guess_values(lemma.conclusion.node.args[0], term, {}) | values
    for name, value in named.items():
        if isinstance(value, Node):
            values = guess_values(letters[name], value, {}) | values
    if any(letter.symbol not in values for letter in letters.values()):
        raise NoProof("a letter of the lemma has no value")
    return values


def _require_shape(instance: Instantiation, letter: Node) -> None:
    match instance.values[letter.symbol]:
        case Family(_, term):
            fits = letter.shape[1:] == (ONE,) and not term.shape
        case Indices():
            fits = letter.symbol.is_whole and not letter.shape
        case value:
            fits = value.shape == instance.shape_of(letter)
    if not fits:
        raise NoProof("a value of the wrong shape for", letter)


def _conditions_on_letters(goal: Goal, lemma: Lemma, instance: Instantiation) -> Iterator[Node]:
    """Show each value defined, and yield what else makes it one that its letter can take."""
    for letter in (term.node for term in lemma.letters):
        match instance.values[letter.symbol]:
            case Family(index, term):
                indices = instance.indices_of(letter.shape[0])
                require_defined(goal, make("each", index, eq(term, term), indices.low, indices.high))
            case Indices(low, high):
                yield from (whole(low), whole(high))
            case value:
                require_defined(goal, value)
                if letter.symbol.is_whole:
                    yield whole(value)
    for size in lemma.sizes:
        yield le(1, instance.of(size))


def _require_laws(goal: Goal, lemma: Lemma, instance: Instantiation) -> None:
    """Random letters take independent values with their laws. What an average holds fixed takes no random value."""
    unused = goal.random
    averaged_terms = any(isinstance(value, Family) and _has_averages(value.term) for value in instance.values.values())
    for letter in lemma.letters:
        if letter.law:
            value = instance.of(letter.node)
            sources = value.free & goal.random
            if not sources <= unused:
                raise NoProof("the values may depend on each other")
            unused -= sources
            law = instance.of(letter.law)
            if not any(own.variable == value and own.law == law for own in goal.context.laws):
                goal.require(make("follows", value, law))
            continue
        is_held_fixed = lemma.has_averages or (averaged_terms and letter.node.symbol.is_whole)
        if is_held_fixed and goal.is_random(instance.of(letter.node)):
            raise NoProof("a random value for a letter that an average holds fixed")


def _has_averages(node: Node) -> bool:
    return any(part.op in AVERAGES for part in node.walk())


def _require(goal: Goal, condition: Node, quick: bool) -> None:
    if not quick:
        goal.require(condition)
    elif condition.op == "each":
        _, _, low, high = condition.args
        _require(goal, make("and", whole(low), whole(high)), quick)
        inner, _, body = goal.under(condition)
        _require(inner, body, quick)
    else:
        goal.require_plainly(condition)
