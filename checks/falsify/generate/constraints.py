"""Sorts a context into what a claim depends on, and groups of givens that need only be satisfiable."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from ...core.statement import Context, Given, Law
from ...tree import Node, Symbol, make
from ..budget import meter, working
from ..dependence.operations import POOLED, UNDER, held_fixed
from ..errors import Unknown
from ..evaluate.compiler import for_data
from ..evaluate.conditions import branches, conjuncts, within_each
from ..evaluate.scope import LAWS, SKEW, Scope, key
from ..numbers.reals import UNIT, Value
from ..probability.laws import UNSPECIFIED, support
from .draws import EXTREME, LARGE, ORDINARY, TINIER, around_constants
from .elimination import triangular_form
from .plans import Plan
from .sampling import drawn
from .smt import models
from .targets import RANDOM_OPS

TRIES = 60  # at meeting a group of givens, before z3 is asked
TINY_TRIES = 4  # the first of those, at the smallest values
GROUP_ALLOWANCE = 300_000
MOST_ORDERS = 4  # in which the variables of one branch are chosen
Symbols = frozenset[Symbol]


@dataclass(frozen=True)
class Group:
    """Variables that conditions tie to each other, and otherwise only to sizes that are already chosen."""

    variables: tuple[Node, ...]
    conditions: tuple[Node, ...]
    sizes: Symbols

    @lru_cache(maxsize=256)  # noqa: B019  # the steps of a derivation share their givens, and so their plans
    def plans(self, conditions: tuple[Node, ...] = (), variables: tuple[Node, ...] = ()) -> list[Plan]:
        """Ways to build cases that also meet more conditions: each solves the last of them for another variable."""
        everything = (*self.variables, *variables)
        solvable = [v for v in reversed(everything) if v.op == "var" and v.symbol not in self.sizes]
        plans = []
        for branch in branches(make("and", *self.conditions)):
            asked = (*branch, *self.conditions, *conditions)
            to_solve = conditions[-1:] or [c for c in reversed(branch) if within_each(c).op in ("eq", "pd", "psd")]
            choices = [[v for v in solvable if v.symbol in c.free] for c in to_solve]
            lasts = dict.fromkeys(v for choice in choices if len(choice) > 1 or conditions for v in choice)
            orders = [[last] for last in islice(lasts, MOST_ORDERS)] or [[]]
            plans += [Plan(everything, asked, self.sizes, last) for last in orders]
            if any(side.op in ("above", "beside") for c in to_solve if c.op == "eq" for side in c.args):
                blocks = [v for v in reversed(solvable) if any(c.op == "eq" and c.args[0] == v for c in branch)]
                plans.append(Plan(everything, asked, self.sizes, blocks))
            derived, solved = triangular_form((*branch, *conditions), solvable)
            if solved:
                plans.append(Plan(everything, (*derived, *asked), self.sizes, solved))
        return plans

    def as_written(self, givens: Iterable[Given]) -> str:
        """The givens behind its conditions, as the author wrote them."""
        own = [given.latex for given in givens if not set(conjuncts(given.condition)).isdisjoint(self.conditions)]
        return ", ".join(f"${latex}$" for latex in dict.fromkeys(own) if latex)


class Constraints:
    """The `core` group, which a proposition depends on, and the `others`, which can only rule out some sizes."""

    def __init__(self, proposition: Node, context: Context) -> None:
        givens, variables = _givens_and_variables(proposition, context)
        nodes = [proposition, *givens, *context.variables, *(law.law for law in context.laws)]
        parts = [part for node in nodes for part in node.walk()]
        functions = {part.symbol: part for part in parts if part.op == "apply"}
        variables = [*functions.values(), *variables]
        sizes = frozenset(symbol for part in parts for size in part.shape for symbol in size.free)
        self._needs = _dependencies(context)

        def group(conditions: list[Node], own: Symbols) -> Group:
            return Group(tuple(v for v in variables if v.symbol in own), tuple(dict.fromkeys(conditions)), sizes & own)

        links = {given: self._widened(self._widened(given.free)) for given in givens}
        core = _reached(self._widened(self._widened(proposition.free)), links.values(), barriers=sizes)
        self.core = group([given for given, free in links.items() if free and free <= core], core)
        self.others = [group([given], frozenset()) for given, free in links.items() if not free]
        rest = {given: free for given, free in links.items() if not free <= core}
        while rest:
            inside = _reached(next(iter(rest.values())), rest.values(), barriers=core)
            self.others.append(group([given for given, free in rest.items() if free <= inside], inside - core))
            rest = {given: free for given, free in rest.items() if not free <= inside}

        self.laws = context.laws
        self.unspecified = [law for law in self.laws if law.law.data == UNSPECIFIED and law.variable.symbol in core]
        self.adjustable = [v for v in self.core.variables if v.op == "var" and v.symbol not in sizes]
        self.start: Scope = {LAWS: context.laws}
        self.constants = around_constants([proposition, *self.core.conditions])
        self.spent = 0  # on meeting the other givens at one size after another
        self._shared_sizes = [self._sizes_in(other) for other in self.others]
        self._all_shared = sorted({name for names in self._shared_sizes for name in names})
        self._unmet: dict[tuple[int, ...], Group | None] = {}

    def _widened(self, symbols: Symbols) -> Symbols:
        """The symbols, with the sizes and the parameters of the laws of each."""
        return symbols.union(*(self._needs.get(symbol, ()) for symbol in symbols))

    def _sizes_in(self, group: Group) -> list[str]:
        """The keys of the core's sizes that another group depends on."""
        used = [self._widened(node.free) for node in (*group.variables, *group.conditions)]
        return sorted(key(size) for size in self.core.sizes if any(size in symbols for symbols in used))

    def unmet(self, scope: Scope) -> Group | None:
        """A group of the other givens that could not be met at this case's sizes."""
        sizes = tuple(int(scope[name].p) for name in self._all_shared)
        if sizes not in self._unmet:
            self._unmet[sizes] = self._first_unmet(scope)
        return self._unmet[sizes]

    @property
    def last_unmet(self) -> Group | None:
        """The last group of the other givens that ruled out a case."""
        return next(filter(None, reversed(self._unmet.values())), None)

    def _first_unmet(self, scope: Scope) -> Group | None:
        for group, names in zip(self.others, self._shared_sizes):
            found, work = _satisfiable(group, tuple((name, scope[name]) for name in names), self.laws)
            if names:
                self.spent += work
            if not found:
                return group
        return None


def _outside_expectations(node: Node) -> Symbols:
    """The variables that stand outside every expectation, where a random one is any value in its support."""
    if node.op in (UNDER, POOLED):
        return held_fixed(node)
    if node.op in RANDOM_OPS:
        return frozenset()
    if node.op == "var":
        return node.free
    return Symbols().union(*map(_outside_expectations, node.args)) & node.free


def _givens_and_variables(proposition: Node, context: Context) -> tuple[list[Node], list[Node]]:
    """The conditions to meet and the variables to give values, among which are the random ones that need one."""
    givens = [part for given in context.givens for part in conjuncts(given.condition)]
    valued = Symbols().union(*map(_outside_expectations, (proposition, *givens)))
    for law in reversed(context.laws):
        valued |= law.law.free if law.variable.symbol in valued else frozenset()
    givens += [condition for law in context.laws if law.variable.symbol in valued for condition in support(law)]
    unvalued = {law.variable.symbol for law in context.laws} - valued
    return givens, [v for v in context.variables if v.symbol not in unvalued]


def _dependencies(context: Context) -> dict[Symbol, Symbols]:
    """For each variable, those in its shape and in the parameters of its law."""
    needs = {v.symbol: v.free for v in context.variables}
    for law in context.laws:
        index = {law.index.symbol} if law.index else set()
        needs[law.variable.symbol] = law.variable.free | (law.law.free - index)
    return needs


def _reached(start: Symbols, links: Iterable[Symbols], barriers: Symbols) -> Symbols:
    """The symbols that links join to those at the start, other than through a barrier."""
    links = list(links)
    while (grown := start.union(*(link for link in links if (link & start) - barriers))) != start:
        start = grown
    return start


@lru_cache(maxsize=4096)
def _satisfiable(group: Group, fixed: tuple[tuple[str, Value], ...], laws: tuple[Law, ...]) -> tuple[bool, int]:
    """Whether values were found, and the work that took, which must count the same when the answer is cached."""
    before, found = meter.spent, False
    with suppress(Unknown), working(0, GROUP_ALLOWANCE + sum(map(for_data, group.conditions))):
        found = _finds_values(group, {LAWS: laws, SKEW: UNIT, **dict(fixed)})
    work = meter.spent - before
    meter.spent = before
    return found, work


def _finds_values(group: Group, start: Scope) -> bool:
    if not group.variables:
        return any(plan.everything(start) for plan in group.plans())
    any_style = (*ORDINARY, around_constants(group.conditions), LARGE, EXTREME)
    styles = [(TINIER,)] * TINY_TRIES + [any_style] * (TRIES - TINY_TRIES)
    if any(scope is not None for scope in drawn(group.plans(), styles, start)):
        return True
    givens = Plan(group.variables, group.conditions, group.sizes)
    return any(map(givens.admits, models(group.variables, group.conditions, start)))
