"""Sorts a context into what a claim depends on, and groups of givens that need only be satisfiable."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from flint import fmpq

from ...core.statement import Context, Given, Law
from ...tree import Node, Symbol, make
from ..budget import Unknown, meter, working
from ..evaluate.compiler import LAWS, SKEW, Scope, for_data, key
from ..evaluate.conditions import branches, conjuncts, core_of, outcomes, support
from ..numbers.scalars import Value, rational
from .draws import FIRST, Draw
from .elimination import triangle
from .plans import Plan
from .smt import models

TRIES = 60  # at meeting a group of givens, before z3 is asked
GROUP_ALLOWANCE = 300_000
MOST_CONSTANTS, MOST_ORDERS = 12, 4


@dataclass(frozen=True)
class Group:
    """Variables that conditions tie to each other, and otherwise only to sizes that are already chosen."""

    variables: tuple[Node, ...]
    conditions: tuple[Node, ...]
    sizes: frozenset[Symbol]

    @lru_cache(maxsize=256)  # noqa: B019  # the steps of a derivation share their givens, and so their plans
    def plans(self, conditions: tuple[Node, ...] = (), variables: tuple[Node, ...] = ()) -> list[Plan]:
        """Ways to build cases that also meet more conditions: each solves the last of them for another variable."""
        everything = (*self.variables, *variables)
        plans = []
        for branch in branches(make("and", *self.conditions)):
            asked = (*branch, *self.conditions, *conditions)
            lead = conditions[-1:] or [c for c in branch if core_of(c).op in ("eq", "pd", "psd")][::-1]
            solvable = [v for v in everything[::-1] if v.op == "var" and v.symbol not in self.sizes]
            choices = [[v for v in solvable if v.symbol in c.free] for c in lead]
            lasts = dict.fromkeys(v for choice in choices if len(choice) > 1 or conditions for v in choice)
            plans += [Plan(everything, asked, self.sizes, [last]) for last in list(lasts)[:MOST_ORDERS]]
            plans += [] if lasts else [Plan(everything, asked, self.sizes)]
            derived, solved = triangle((*branch, *conditions), solvable)
            plans += [Plan(everything, (*derived, *asked), self.sizes, solved)] if solved else []
        return plans


class Scene:
    def __init__(self, proposition: Node, context: Context) -> None:
        givens = [part for given in context.givens for part in conjuncts(given.condition)]
        laws = {law.variable.symbol: law for law in context.laws}
        valued = frozenset[Symbol]().union(*map(outcomes, (proposition, *givens)))
        givens += [c for symbol, law in laws.items() if symbol in valued for c in support(law)]
        nodes = [proposition, *givens, *context.variables, *(law.law for law in context.laws)]
        functions = {n.symbol: n for node in nodes for n in node.walk() if n.op == "apply"}
        variables = [*functions.values(), *(v for v in context.variables if v.symbol in valued or v.symbol not in laws)]
        sizes = frozenset(s for node in nodes for n in node.walk() for size in n.shape for s in size.free)
        needs = {v.symbol: v.free for v in context.variables}
        for symbol, law in laws.items():
            needs[symbol] = law.variable.free | law.law.free - ({law.index.symbol} if law.index else set())

        def closure(symbols: frozenset[Symbol]) -> frozenset[Symbol]:
            return symbols.union(*(needs.get(symbol, ()) for symbol in symbols))

        links = [(given, closure(closure(given.free))) for given in givens]
        core = _reached(closure(closure(proposition.free)), [free for _, free in links], sizes)
        self.sizes = sizes & core
        self.core = _group(variables, [given for given, free in links if free and free <= core], core, sizes)
        self.others = [Group((), (given,), frozenset()) for given, free in links if not free]
        rest = [(given, free) for given, free in links if not free <= core]
        while rest:
            inside = _reached(rest[0][1], [free for _, free in rest], core)
            self.others.append(_group(variables, [g for g, free in rest if free <= inside], inside - core, sizes))
            rest = [(given, free) for given, free in rest if not free <= inside]
        self.laws = context.laws
        self.unnamed = [law for law in context.laws if law.law.data == "moments" and law.variable.symbol in core]
        self.start: Scope = {LAWS: context.laws}
        self.constants = constants([proposition, *self.core.conditions])
        self._inputs = [
            sorted(key(s) for s in self.sizes if any(s in closure(n.free) for n in (*g.variables, *g.conditions)))
            for g in self.others
        ]
        self._names = sorted({name for names in self._inputs for name in names})
        self.spent = 0  # on meeting the other givens at one size after another
        self._unmet: dict[tuple[int, ...], Group | None] = {}

    def unmet(self, scope: Scope) -> Group | None:
        """A group of the other givens that could not be met at this case's sizes."""
        sizes = tuple(int(scope[name].p) for name in self._names)
        if sizes not in self._unmet:
            self._unmet[sizes] = None
            for group, names in zip(self.others, self._inputs):
                found, work = satisfiable(group, tuple((name, scope[name]) for name in names), self.laws)
                self.spent += work if names else 0
                if not found:
                    self._unmet[sizes] = group
                    break
        return self._unmet[sizes]


def _reached(
    start: frozenset[Symbol], links: list[frozenset[Symbol]], barriers: frozenset[Symbol]
) -> frozenset[Symbol]:
    """The symbols that links join to those at the start, other than through a barrier."""
    while (grown := start.union(*(link for link in links if (link & start) - barriers))) != start:
        start = grown
    return start


def _group(variables: list[Node], conditions: list[Node], own: frozenset[Symbol], sizes: frozenset[Symbol]) -> Group:
    return Group(tuple(v for v in variables if v.symbol in own), tuple(dict.fromkeys(conditions)), sizes & own)


def constants(nodes: Iterable[Node]) -> list[Value]:
    """The numbers in some formulas, their negatives and their neighbours."""
    found = sorted({n.value for node in nodes for n in node.walk() if n.op == "num"}, key=lambda c: (-abs(c), c))
    near = [rational(c) + step for c in found[:MOST_CONSTANTS] for step in (0, 0, 1, -1, fmpq(1, 100), fmpq(-1, 100))]
    return near + [-c for c in near]


@lru_cache(maxsize=4096)
def satisfiable(group: Group, fixed: tuple[tuple[str, Value], ...], laws: tuple[Law, ...]) -> tuple[bool, int]:
    """Whether values were found, and the work that took, which must count the same when the answer is cached."""
    before, found = meter.spent, False
    with suppress(Unknown), working(0, GROUP_ALLOWANCE + sum(map(for_data, group.conditions))):
        found = _satisfied(group, {LAWS: laws, SKEW: fmpq(1), **dict(fixed)})
    work, meter.spent = meter.spent - before, before
    return found, work


def _satisfied(group: Group, start: Scope) -> bool:
    plans, near = group.plans(), constants(group.conditions)
    draws = (Draw(k if k < 4 else k + FIRST, near) for k in range(TRIES if group.variables else 1))
    if any(plans[k % len(plans)].build(start, draw) is not None for k, draw in enumerate(draws)):
        return True
    whole = Plan(group.variables, group.conditions, group.sizes)
    return any(whole.admits(scope) for scope in models(group.variables, group.conditions, start))


def written(group: Group, givens: Iterable[Given]) -> str:
    """The givens behind a group's conditions, as the author wrote them."""
    own = [g.latex for g in givens if not set(conjuncts(g.condition)).isdisjoint(group.conditions)]
    return ", ".join(f"${latex}$" for latex in dict.fromkeys(own))
