"""The values of a bound variable that meet a condition, and the rules for quantifiers and set builders."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from flint import fmpq

from ...tree import INFINITY, TWO, Node, Symbol, make, var
from ..analysis.bisection import doubtful, ends_of, near_end
from ..analysis.roots import all_roots
from ..budget import Undefined, Unknown, attempt, meter
from ..generate.constraints import constants
from ..generate.draws import Draw
from ..generate.plans import Plan, Stage, met
from ..generate.ranges import Range
from ..generate.solving import MOST_UNKNOWNS, gaps, holder
from ..numbers.matrices import Matrix, cells, like
from ..numbers.polynomials import Polynomial, hessian, linear_parts
from ..numbers.scalars import NIL, Value, is_zero, midpoint
from .compiler import Code, Scope, bound, compiled, filled, key, rule, tie
from .conditions import branches, conjuncts, core_of
from .logic import FALSE, RELATIONS, TRUE, UNLIKELY, Truth, atomic, equal
from .sets import Affine, Finite, Set, affine, occupied, single

SAMPLES = (0, 3, 9, 16, 17, 20, 22, 25)  # numbers of draws in several styles


def _squared(part: Node) -> Node:
    """A norm that is compared with a number, as a polynomial."""
    if part.op in ("eq", "le") and part.args[0].op == "norm" and part.args[1].op == "num" and part.args[1].value >= 0:
        return make(part.op, *(make("pow", side, TWO) for side in part.args))
    return part


class Condition:
    """What is worked out once about a condition on x."""

    def __init__(self, x: Node, condition: Node) -> None:
        condition = make("and", *map(_squared, conjuncts(condition)))
        self.x, self.node, self.name = x, condition, key(x.symbol)
        self.parts = [part for part in conjuncts(condition) if x.symbol in part.free]
        self.fixed = make("and", *(part for part in conjuncts(condition) if x.symbol not in part.free))
        self.equations = [part for part in self.parts if core_of(part).op == "eq"]
        self.stage = Stage(x, self.parts, is_size=False)
        only = condition.args[0] if len(condition.args) == 1 and not x.symbol.is_whole else condition
        self.holder = holder(x, only) if only.op == "member" else None
        self.test = bound(x, make("and", make("whole", x), condition) if x.symbol.is_whole else condition)

    @cached_property
    def plans(self) -> list[Plan]:
        return [Plan([self.x], [*branch, self.node], frozenset()) for branch in branches(self.node)]

    def drawn(self, scope: Scope, most: int = len(SAMPLES)) -> list[Value]:
        """Some values that certainly meet it."""
        near, found = constants([self.node]), []
        for k, number in enumerate(SAMPLES * (1 + 2 * meter.effort) if self.plans else ()):
            draw = Draw(number + 32 * (k // len(SAMPLES)), near)
            if (inner := self.plans[k % len(self.plans)].build(scope, draw, 1)) is not None:
                found.append(inner[self.name])
                if len(found) == most:
                    break
        return found

    def bounds(self, scope: Scope) -> Range:
        """An interval that holds a scalar x, or the only entry of x."""
        within: Range = self.stage.ranges(scope).entries[0]
        return within

    def solve(self, scope: Scope) -> Set:
        """Exactly where a way is known, else as a region that can be sampled."""
        if compiled(self.fixed)(scope) == FALSE:
            return Finite([])
        with attempt(), suppress(Undefined):
            if self.holder and isinstance(source := compiled(self.holder)(scope), Finite | Affine):
                return source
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
        if len(self.equations) == 1 and len(cells(model := filled(self.x, scope, NIL))) == 1:

            def gap(t: Value) -> Value:
                found = gaps(self.equations[0], {**scope, self.name: like(model, [t])})
                return found[0] if len(found) == 1 else NIL

            if (zeros := all_roots(gap)) is not None:
                return Finite([like(model, [zero]) for zero in zeros])
        return None

    def flat(self, scope: Scope) -> Set:
        """The solutions of the equations, if they are linear."""
        model = filled(self.x, scope, NIL)
        if len(cells(model)) > MOST_UNKNOWNS:
            raise Unknown("there are too many unknowns")
        unknowns = Polynomial.unknowns(len(cells(model)), 1)
        inner = {**scope, self.name: like(model, list(unknowns))}
        rows = [linear_parts(unknowns, gap) for equation in self.equations for gap in gaps(equation, inner)]
        solved = Matrix(len(rows), len(unknowns), [c for row, _ in rows for c in row]).solve([-c for _, c in rows])
        return Finite([]) if solved is None else affine(like(model, solved[0]), solved[1])

    def _among(self, candidates: Set, scope: Scope) -> Set:
        others = make("and", self.fixed, *(part for part in self.parts if part not in self.equations))
        if not isinstance(candidates, Finite):
            if len(self.parts) > len(self.equations) or self.x.symbol.is_whole or not met(others, scope):
                raise Unknown("more than equations restrict it")
            return candidates
        if self.x.symbol.is_whole or not self.x.shape and self.bounds(scope).options is not None:
            others = make("and", *[make("whole", self.x)] * self.x.symbol.is_whole, self.node)
        truths = [compiled(others)({**scope, self.name: x}) for x in candidates.members]
        if not set(truths) <= {TRUE, FALSE}:
            raise Unknown("a condition cannot be decided")
        return Finite([x for x, truth in zip(candidates.members, truths) if truth == TRUE])


def _relations(node: Node) -> list[Node] | None:
    """The comparisons of scalars that a proposition is made of, if it is made of nothing else."""
    if node.op in ("eq", "ne", "lt", "le"):
        return None if node.args[0].shape or INFINITY in node.walk() else [node]
    parts = list(map(_relations, node.args)) if node.op in ("and", "or", "not", "implies", "iff") else [None]
    return None if None in parts else [relation for part in parts for relation in part or ()]


class Region(Set):
    def __init__(self, condition: Condition, scope: Scope) -> None:
        self.condition, self.scope = condition, scope.copy()
        self._model, self._test = filled(condition.x, scope, NIL), condition.test(scope)

    def contains(self, x: Value) -> Truth:
        try:
            return int(self._test(like(self._model, cells(x))))
        except Undefined:  # by custom {x : ln x > 0} just leaves such points out, so they are no witnesses
            return UNLIKELY

    @cached_property
    def members(self) -> list[Value]:
        if self.pieces is not None:
            return [x for x, truth in self.pieces if truth == TRUE]
        return self.condition.drawn(self.scope, 4)

    @cached_property
    def pieces(self) -> list[tuple[Value, Truth]] | None:
        """A condition on polynomials changes its truth only at their roots: so those, and a point between each two."""
        condition, scope = self.condition, self.scope
        if condition.x.shape or condition.x.symbol.is_whole or (relations := _relations(condition.node)) is None:
            return None
        points = []
        for relation in relations:
            if condition.x.symbol in relation.free:
                zeros = all_roots(lambda t: gaps(relation, {**scope, condition.name: t})[0])  # noqa: B023
                if zeros is None:
                    return None
                points += [(zero, make("eq", *relation.args)) for zero in zeros]
        cuts = sorted({midpoint(zero) for zero, _ in points}) or [NIL]
        between = [(a + b) / 2 for a, b in zip([cuts[0] - 2, *cuts], [*cuts, cuts[-1] + 2])]
        found = [(x, self.contains(x)) for x in between]
        for zero, equation in points:
            tie(inner := {**scope, condition.name: zero}, [equation])
            found.append((zero, compiled(condition.node)(inner)))
        return found

    def samples(self) -> list[tuple[Value, Truth]]:
        return [(x, TRUE) for x in self.members]

    def spanned(self, other: Set) -> bool:
        """Only if it is empty, which balls and germs may show of an interval."""
        if self.pieces is not None and all(truth == FALSE for _, truth in self.pieces):
            return True
        if self.members or self.condition.x.shape or not meter.effort:
            return False
        within = self.condition.bounds(self.scope)

        def fails(x: Value) -> bool:
            return bool(self._test(x) == FALSE)

        with attempt(), suppress(Undefined):
            inside = near_end(fails, within, 1), near_end(fails, within, -1)
            ends = [end for end in ends_of(within) if type(end) is fmpq]
            return all(map(fails, ends)) and not doubtful(fails, *inside, self.condition.node.size)
        return False


@rule("exists", "unique")
def _exists(node: Node) -> Code:
    condition = Condition(node.args[0], make("and", node.args[2], node.args[1]))
    question = occupied if node.op == "exists" else single
    return atomic(lambda scope: question(condition.solve(scope)))


def _is_definite(x: Node, claim: Node, scope: Scope) -> bool:
    """Whether a claim holds for all x because it asserts a quadratic form to be (semi)definite, and it is."""
    assumed: list[Node] = []
    while claim.op == "implies":
        assumed, claim = assumed + conjuncts(claim.args[0]), claim.args[1]
    nonzero = all(part.op == "ne" and part.args[0] == x and part.args[1].op == "zeros" for part in assumed)
    if not (x.shape and nonzero and (claim.op == "le" or claim.op == "lt" and assumed)):
        return False
    model = filled(x, scope, NIL)
    unknowns = Polynomial.unknowns(len(cells(model)), 2)
    excess = -gaps(claim, {**scope, key(x.symbol): like(model, list(unknowns))})[0]
    slopes, constant = linear_parts(unknowns, excess)
    form = RELATIONS["psd" if claim.op == "le" else "pd"](hessian(unknowns, excess))
    return all(map(is_zero, (*slopes, constant))) and form == TRUE


@rule("forall")
def _forall(node: Node) -> Code:
    x, claim, within = node.args
    allowed, holds = Condition(x, within), bound(x, claim)
    against = Condition(x, make("and", within, make("not", claim)))

    def decide(scope: Scope) -> Truth:
        domain, test = allowed.solve(scope), holds(scope)
        sampled = min((test(value) for value, _ in domain.samples()), default=TRUE)
        if sampled == FALSE or isinstance(domain, Finite):
            return int(sampled)
        if isinstance(domain, Affine) and claim.op == "eq":
            with attempt():
                unknowns = Polynomial.unknowns(len(domain.directions), 4)
                differences = gaps(claim, {**scope, allowed.name: domain.at(unknowns)})
                return min(equal(c, NIL) for gap in differences for c in unknowns[0].terms_of(gap).values())
        with attempt():
            if _is_definite(x, make("implies", within, claim), scope):
                return TRUE
        return -occupied(against.solve(scope))

    return atomic(decide)


class Image(Set):
    """The values that an expression takes over a set. `preimage` is the set of what it maps to a given point."""

    def __init__(self, source: Set, member: Callable[[Value], Value], preimage: Callable[[Value], Set]) -> None:
        self.source, self.member, self.preimage = source, member, preimage

    def contains(self, x: Value) -> Truth:
        return occupied(self.preimage(x))

    def samples(self) -> list[tuple[Value, Truth]]:
        return [(self.member(x), truth) for x, truth in self.source.samples()]


@rule("builder")
def _builder(node: Node) -> Code:
    x, member, within = node.args
    condition, close, target = Condition(x, within), bound(x, member), var(Symbol("target", -1), member.shape)
    reaching = Condition(x, make("and", within, make("eq", member, target)))

    def run(scope: Scope) -> Set:
        source, function, here = condition.solve(scope), close(scope), scope.copy()
        if member == x:
            return source
        if isinstance(source, Finite):
            return Finite([function(value) for value in source.members])
        if isinstance(source, Affine):
            with attempt():
                unknowns = Polynomial.unknowns(len(source.directions), 1)
                parts = [linear_parts(unknowns, entry) for entry in cells(function(source.at(unknowns)))]
                return affine(function(source.point), [list(column) for column in zip(*(row for row, _ in parts))])
        return Image(source, function, lambda y: reaching.solve({**here, key(target.symbol): y}))

    return run
