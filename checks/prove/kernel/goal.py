"""The state of a proof: the hypotheses in force, the work left and the trace so far."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar, cast

from ...core.statement import Context
from ...tree import BINDERS, Node, Symbol, fresh, var
from .build import AVERAGES, FALSE, alike, between, conjuncts, negation, rebind
from .factors import cancel
from .normal_form import Poly
from .rules import NoProof, OutOfBudget, Table

T = TypeVar("T")
# A unit is about one step of translation. Most claims need a few hundred, and the hardest in the corpora half of this.
BUDGET = 60_000
# Methods that call methods: deeper than this, a search has lost its way.
DEEPEST = 24


class Note(NamedTuple):
    area: str
    sentence: str
    nodes: tuple[Node, ...]


@dataclass
class Work:
    """What all the goals of one proof share."""

    table: Table
    left: int = BUDGET
    depth: int = 0
    translating: int = 0
    notes: list[Note] = field(default_factory=list)
    shared: dict[Hashable, Any] = field(default_factory=dict)


class Goal:
    """A chain of hypotheses, each defined and true. A hypothesis is read in its `parent`, so never through itself."""

    def __init__(self, context: Context, work: Work, parent: Goal | None = None, latest: Node | None = None) -> None:
        self.context = context
        self.work = work
        self.table = work.table
        self.parent = parent
        self.latest = latest
        self.hypotheses: tuple[Node, ...] = (*parent.hypotheses, latest) if parent and latest else ()
        self.symbols: frozenset[Symbol] = (
            parent.symbols | latest.free if parent and latest else frozenset(x.symbol for x in context.variables)
        )
        self._memory: dict[Hashable, tuple[Any, list[Note]]] = {}
        self._children: dict[Node, Goal] = {}

    @property
    def random(self) -> frozenset[Symbol]:
        return frozenset(law.variable.symbol for law in self.context.laws)

    def is_random(self, node: Node) -> bool:
        """Whether a random letter occurs in it outside every mean and probability."""
        if node.op in AVERAGES or node.free.isdisjoint(self.random):
            return node.op == "conditional"
        return node.op == "var" or any(map(self.is_random, node.args))

    def captures(self, binder: Node, *values: Node) -> bool:
        """Whether a value, written for the bound letter, would be averaged over where that letter is held fixed."""
        x = binder.args[0].symbol
        return any(map(self.is_random, values)) and any(p.op in AVERAGES and x in p.free for p in binder.walk())

    def links(self) -> Iterator[tuple[Goal, Node]]:
        """Each hypothesis, the latest first, after the goal in which to read it."""
        goal = self
        while goal.parent and goal.latest:
            yield goal.parent, goal.latest
            goal = goal.parent

    def assuming(self, *propositions: Node) -> Goal:
        """This goal with more hypotheses. The caller has shown that they are defined."""
        goal = self
        for proposition in propositions:
            for part in conjuncts(proposition):
                goal = goal._with(part)
        return goal

    def _with(self, hypothesis: Node) -> Goal:
        if hypothesis in self.hypotheses:
            return self
        if hypothesis not in self._children:
            self.spend()
            self._children[hypothesis] = child = Goal(self.context, self.work, self, hypothesis)
            for reader in self.table.readers.of(hypothesis):
                with suppress(NoProof):
                    child = child.assuming(*reader(self, hypothesis))
            self._children[hypothesis] = child
        return self._children[hypothesis]

    def without(self, symbols: Iterable[Symbol]) -> Goal:
        """This goal without the hypotheses that mention any of the letters."""
        dropped = frozenset(symbols)
        goal = self
        for parent, hypothesis in self.links():
            if hypothesis.free & dropped:
                goal = parent
        return goal.assuming(*(p for p in self.hypotheses[len(goal.hypotheses) :] if not p.free & dropped))

    def afresh(self, context: Context | None = None) -> Goal:
        """This goal with the same hypotheses, and no memory of what was tried in it. A context must extend its own."""
        goal = Goal(context or self.context, self.work)
        for hypothesis in self.hypotheses:
            goal = Goal(goal.context, self.work, goal, hypothesis)
        return goal

    def fresh(self, like: Node, *beside: Node) -> Node:
        """A variable of that name and type, of which nothing is known and which is not free in `beside`."""
        usual = var(replace(like.symbol, serial=max(like.symbol.serial, 0)), like.shape)
        taken = self.symbols.union(*(node.free for node in beside))
        return fresh(usual, taken) if usual.symbol in taken else usual

    def bind(self, binder: Node) -> Node:
        """The binder, renamed so that no hypothesis speaks of its variable. Always do this before going under one."""
        x = self.fresh(binder.args[0], binder)
        return binder if x == binder.args[0] else rebind(binder, x)

    def under(self, binder: Node) -> tuple[Goal, Node, Node]:
        """For a binder (x, body, low, high): the goal in which low <= x <= high, then x and the body."""
        x, body, low, high = self.bind(binder).args
        return self.assuming(between(low, x, high)), x, body

    def spend(self, units: int = 1) -> None:
        """Count some work, and end the attempt once the budget is used up."""
        self.work.left -= units
        if self.work.left < 0:
            raise OutOfBudget

    def within(self, units: int, ask: Callable[[Node], bool], proposition: Node) -> bool:
        """Ask, but give up after so much work, so that some is left for other ways."""
        work = self.work
        spare, notes = max(work.left - units, 0), len(work.notes)
        work.left -= spare
        try:
            return ask(proposition)
        except OutOfBudget:
            del work.notes[notes:]
            if not spare:
                raise
            return False
        finally:
            work.left += spare

    @contextmanager
    def nested(self, name: str, most: int) -> Iterator[None]:
        """Limit how deeply one method may call on itself."""
        depth = self.work.shared.get(name, 0)
        if depth >= most:
            raise NoProof("nested too deeply")
        self.work.shared[name] = depth + 1
        try:
            yield
        finally:
            self.work.shared[name] = depth

    def note(self, area: str, sentence: str, *nodes: Node) -> None:
        """Add to the trace. Each `{}` stands for a node, typeset. The notes of a failed attempt are dropped."""
        self.work.notes.append(Note(area, sentence, nodes))

    def explain(self, area: str, sentence: str, *nodes: Node) -> None:
        """A note on a routine step, which is left out when it only serves the translation of a term."""
        if not self.work.translating:
            self.note(area, sentence, *nodes)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once in this goal, be the result a value or NoProof. Asking again meanwhile is NoProof."""
        notes = self.work.notes
        if key in self._memory:
            result, made = self._memory[key]
            notes += made
        else:
            self.spend()
            self._memory[key] = NoProof("circular"), []
            start = len(notes)
            try:
                result = compute()
            except NoProof as failure:
                result = NoProof(*failure.args)  # without the traceback, which would keep every frame alive
                del notes[start:]
            except OutOfBudget:
                del self._memory[key]
                raise
            self._memory[key] = result, list(dict.fromkeys(notes[start:]))
        if isinstance(result, NoProof):
            raise NoProof(*result.args)
        return cast(T, result)

    def attempt(self, function: Callable[..., T], *arguments: object) -> T | None:
        """Call a function; NoProof becomes None, and the notes of a failure are dropped."""
        start = len(self.work.notes)
        try:
            result = function(*arguments)
        except NoProof:
            result = None
        if result is None or result is False:
            del self.work.notes[start:]
        return result

    def gather(self, function: Callable[[Goal, Node], Iterable[Node]], node: Node) -> list[Node]:
        """What a function yields for a node in this goal, computed once; nothing if it fails."""
        found: list[Node] | None = self.attempt(self.remember, (function, node), lambda: list(function(self, node)))
        return found or []

    def lower(self, node: Node) -> Node | Poly:
        """What the first rule that applies makes of a term of any shape."""
        return self.remember(("lower", node), lambda: self._lower(node))

    def _lower(self, node: Node) -> Node | Poly:
        if node.op in BINDERS and self.captures(node, *node.args[BINDERS[node.op] + 1 :]):
            raise NoProof("a random limit or point for a letter that stands in an average")
        failure = NoProof(f"no rule for {node.op}")
        for rule in self.table.rules.of(node):
            start = len(self.work.notes)
            self.work.translating += 1
            try:
                if (result := rule(self, node)) is not None:
                    return cast(Node | Poly, result)
            except NoProof as error:
                failure = error
            finally:
                self.work.translating -= 1
            del self.work.notes[start:]
        raise failure

    def poly(self, node: Node) -> Poly:
        """The normal form of a scalar, which is thereby shown to be defined; else NoProof."""
        if node.op == "num":
            return Poly.number(node.value)
        result = self.lower(node)
        return result if isinstance(result, Poly) else self.remember(("poly", node), lambda: self.poly(result))

    def normal(self, node: Node) -> Node:
        """The normal form as a tree, in lowest terms: the spelling for the arguments of an atom."""
        return cancel(self.poly(node)).node

    def atom(self, node: Node) -> Poly:
        """An opaque scalar. The caller has shown that it is defined, and has put its arguments in normal form."""
        return Poly.atom(alike(node))

    def holds(self, proposition: Node) -> bool:
        """Whether the proposition was shown to be defined and true. False means only that it was not."""
        return self.plainly(proposition) or (not self._is_false(proposition) and self._try(proposition, quick=False))

    def _is_false(self, proposition: Node) -> bool:
        """Whether a quick method proves the opposite of a comparison, so that the thorough ones need not try it."""
        notes = len(self.work.notes)
        false = proposition.op in ("eq", "ne", "lt", "le") and self.plainly(negation(proposition))
        del self.work.notes[notes:]
        return false and not self.plainly(FALSE)

    def plainly(self, proposition: Node) -> bool:
        """Like `holds`, by the quick methods alone: for a question whose answer may well be no."""
        return proposition in self.hypotheses or self._try(proposition, quick=True)

    def require(self, *propositions: Node) -> None:
        """Prove side conditions. Routine ones stay out of the trace."""
        for proposition in propositions:
            notes = len(self.work.notes)
            if self.plainly(proposition):
                del self.work.notes[notes:]
            elif not self.holds(proposition):
                raise NoProof("cannot show", proposition)

    def require_plainly(self, proposition: Node) -> None:
        """Prove a side condition by the quick methods alone."""
        notes = len(self.work.notes)
        if not self.plainly(proposition):
            raise NoProof("cannot show", proposition)
        del self.work.notes[notes:]

    def _try(self, proposition: Node, quick: bool) -> bool:
        def search() -> bool:
            methods = self.table.quick_methods if quick else self.table.thorough_methods
            return any(self.attempt(method, self, proposition) for method in methods.of(proposition))

        if self.work.depth >= DEEPEST:
            return False
        self.work.depth += 1
        try:
            return bool(self.attempt(self.remember, (quick, proposition), search))
        finally:
            self.work.depth -= 1
