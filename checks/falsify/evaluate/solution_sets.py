"""The values of a bound variable that meet a condition: found exactly where a way is known, else sampled."""

from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, pairwise

from flint import fmpq

from ...tree import INFINITY, TWO, Node, make
from ..analysis.bisection import ends_of, near_end, undecided_parts
from ..analysis.roots import all_roots
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..generate.draws import ORDINARY, TINY, Styles, around_constants
from ..generate.plans import Plan, Stage, met
from ..generate.ranges import Range
from ..generate.sampling import drawn
from ..generate.solving import MOST_UNKNOWNS, all_residuals, containing_set, residuals
from ..numbers.matrices import as_scalar, entries_of, shaped_like
from ..numbers.polynomials import Polynomial, solve_linear
from ..numbers.reals import NIL, Value, is_rational, midpoint
from .compiler import bound, compiled, filled
from .conditions import branches, conjuncts, within_each
from .scope import Scope, key, tie
from .sets import Affine, Finite, Sample, Set, affine
from .truth import FALSE, TRUE, UNLIKELY, Truth

TINY_SAMPLES, SAMPLES = 3, 8  # tries at a member of a set, at the least effort


def _squared(part: Node) -> Node:
    """A comparison of a norm with a number, as one of polynomials. Any other is left as it is."""
    match part:
        case Node("eq" | "le", (Node("norm"), Node("num") as radius)) if radius.value >= 0:
            return make(part.op, *(make("pow", side, TWO) for side in part.args))
    return part


class Condition:
    """What is worked out once about a condition on x."""

    def __init__(self, x: Node, condition: Node) -> None:
        self.x = x
        self.name = key(x.symbol)
        self.node = make("and", *map(_squared, conjuncts(condition)))
        everything = conjuncts(self.node)
        self.parts = [part for part in everything if x.symbol in part.free]
        self.fixed = make("and", *(part for part in everything if x.symbol not in part.free))
        self.equations = [part for part in self.parts if within_each(part).op == "eq"]
        self.stage = Stage(x, self.parts, is_size=False)
        self.with_sort = make("and", make("whole", x), self.node) if x.symbol.is_whole else self.node
        self.test = bound(x, self.with_sort)
        self.named_set: Node | None = None  # S, if all that the condition says is that x is in S
        match self.with_sort.args:
            case (Node("member") as only,):
                self.named_set = containing_set(x, only)

    @cached_property
    def plans(self) -> list[Plan]:
        return [Plan([self.x], [*branch, self.node], frozenset()) for branch in branches(self.node)]

    @cached_property
    def styles(self) -> Styles:
        return (*ORDINARY, around_constants([self.node]))

    def drawn(self, scope: Scope, most: int = SAMPLES) -> list[Value]:
        """Some values that certainly meet it."""
        tries = SAMPLES * (1 + 2 * meter.effort)
        cases = drawn(self.plans, [(TINY,)] * TINY_SAMPLES + [self.styles] * (tries - TINY_SAMPLES), scope, 1)
        return list(islice((case[self.name] for case in cases if case is not None), most))

    def bounds(self, scope: Scope) -> Range:
        """An interval that holds a scalar x, or the only entry of x."""
        within: Range = as_scalar(self.stage.ranges(scope))
        return within

    def solve(self, scope: Scope) -> Set:
        """The set of the values that meet it."""
        if compiled(self.fixed)(scope) == FALSE:
            return Finite([])
        with attempt(), suppress(Undefined):
            if self.named_set and isinstance(named := compiled(self.named_set)(scope), Finite | Affine):
                return named
            if (candidates := self._candidates(scope)) is not None:
                return self._among(candidates, scope)
        return Region(self, scope)

    def _candidates(self, scope: Scope) -> Set | None:
        """A set that holds every solution, and whose members solve the equations that it came from."""
        if not self.x.shape and (options := self.bounds(scope).options) is not None:
            return Finite(options)
        if self.x.symbol.is_whole and not self.x.shape:
            low, high = self.bounds(scope).wholes()
            if low is not None and high is not None:
                meter.charge(max(0, high - low) * self.node.size)
                return Finite([fmpq(n) for n in range(low, high + 1)])
        with attempt():
            return self.flat(scope)
        return self._roots(scope) if len(self.equations) == 1 else None

    def _roots(self, scope: Scope) -> Set | None:
        """The solutions of the only equation, if it is a polynomial in one number."""
        (equation,) = self.equations
        model = filled(self.x, scope, NIL)
        if len(entries_of(model)) != 1:
            return None

        def residual(t: Value) -> Value:
            found = residuals(equation, {**scope, self.name: shaped_like(model, [t])})
            return found[0] if len(found) == 1 else NIL

        zeros = all_roots(residual)
        return None if zeros is None else Finite([shaped_like(model, [zero]) for zero in zeros])

    def flat(self, scope: Scope) -> Set:
        """The solutions of the equations, if they are linear."""
        model = filled(self.x, scope, NIL)
        size = len(entries_of(model))
        if size > MOST_UNKNOWNS:
            raise Unknown("there are too many unknowns")
        unknowns = Polynomial.unknowns(size, 1)
        inner = {**scope, self.name: shaped_like(model, list(unknowns))}
        solved = solve_linear(unknowns, all_residuals(self.equations, inner))
        return Finite([]) if solved is None else affine(shaped_like(model, solved.particular), solved.kernel)

    def _among(self, candidates: Set, scope: Scope) -> Set:
        """Those of the candidates that meet the rest of the condition."""
        rest = make("and", self.fixed, *(part for part in self.parts if part not in self.equations))
        if not isinstance(candidates, Finite):
            if len(self.parts) > len(self.equations) or self.x.symbol.is_whole or not met(rest, scope):
                raise Unknown("more than equations restrict it")
            return candidates
        if self.x.symbol.is_whole or (not self.x.shape and self.bounds(scope).options is not None):
            rest = self.with_sort  # the candidates were listed without regard to the equations
        truths = [compiled(rest)({**scope, self.name: x}) for x in candidates.members]
        if not set(truths) <= {TRUE, FALSE}:
            raise Unknown("a condition cannot be decided")
        return Finite([x for x, truth in zip(candidates.members, truths) if truth == TRUE])


def _comparisons(node: Node) -> list[Node] | None:
    """The comparisons of finite scalars that a proposition is made of, if it is made of nothing else."""
    match node:
        case Node("eq" | "ne" | "lt" | "le", (Node(shape=()), _)) if INFINITY not in node.walk():
            return [node]
        case Node("and" | "or" | "not" | "implies" | "iff", parts):
            found = [_comparisons(part) for part in parts]
            return None if None in found else [comparison for part in found for comparison in part or ()]
    return None


class Region(Set):
    """A solution set that is known only by its condition."""

    def __init__(self, condition: Condition, scope: Scope) -> None:
        self.condition = condition
        self.scope = scope.copy()
        self._model = filled(condition.x, scope, NIL)
        self._test = condition.test(scope)

    def contains(self, x: Value) -> Truth:
        try:
            return int(self._test(shaped_like(self._model, entries_of(x))))
        except Undefined:  # by custom {x : ln x > 0} just leaves such points out, so they are no witnesses
            return UNLIKELY

    @cached_property
    def members(self) -> list[Value]:
        """Some points that are certainly in it."""
        if self.sign_chart is not None:
            return [x for x, truth in self.sign_chart if truth == TRUE]
        return self.condition.drawn(self.scope, 4)

    @cached_property
    def sign_chart(self) -> list[Sample] | None:
        """The truth of a condition on polynomials at each of their roots, and at a point between each two."""
        if (boundary := self._boundary()) is None:
            return None
        cuts = sorted({midpoint(zero) for zero, _ in boundary}) or [NIL]
        between = [(a + b) / 2 for a, b in pairwise([cuts[0] - 2, *cuts, cuts[-1] + 2])]
        chart = [Sample(x, self.contains(x)) for x in between]
        for zero, equation in boundary:
            inner = {**self.scope, self.condition.name: zero}
            tie(inner, [equation])
            chart.append(Sample(zero, compiled(self.condition.node)(inner)))
        return chart

    def _boundary(self) -> list[tuple[Value, Node]] | None:
        """The only points at which the truth can change, each with the equation that it solves."""
        x = self.condition.x
        if x.shape or x.symbol.is_whole or (comparisons := _comparisons(self.condition.node)) is None:
            return None
        points = []
        for comparison in comparisons:
            if x.symbol in comparison.free:
                if (zeros := all_roots(partial(self._residual, comparison))) is None:
                    return None
                points += [(zero, make("eq", *comparison.args)) for zero in zeros]
        return points

    def _residual(self, comparison: Node, x: Value) -> Value:
        return residuals(comparison, {**self.scope, self.condition.name: x})[0]

    def samples(self) -> list[Sample]:
        return [Sample(x, TRUE) for x in self.members]

    def samples_suffice(self, other: Set) -> bool:
        """Only if it is empty, which balls and expansions may show of an interval."""
        if self.sign_chart is not None and all(truth == FALSE for _, truth in self.sign_chart):
            return True
        if self.members or self.condition.x.shape or not meter.effort:
            return False
        within = self.condition.bounds(self.scope)

        def fails(x: Value) -> bool:
            return bool(self._test(x) == FALSE)

        with attempt(), suppress(Undefined):
            low, high = near_end(fails, within, 1), near_end(fails, within, -1)
            ends = filter(is_rational, ends_of(within))
            return all(map(fails, ends)) and not undecided_parts(fails, low, high, self.condition.node.size)
        return False
