"""Comparisons and their Boolean combinations, by the solver over the atoms with true facts about each."""

from collections.abc import Iterable, Iterator

from ...tree import INFINITY, PI, Node, Symbol, call
from ..algebra.powers import logarithm
from ..kernel.build import MINUS_INFINITY, eq, is_infinite
from ..kernel.factors import base
from ..kernel.goal import Goal
from ..kernel.hypotheses import INDEXED, instances, unfolded
from ..kernel.normal_form import Atom, Poly
from ..kernel.rules import NoProof
from ..kernel.signs import POSITIVE, facts_of, gap, is_comparison, signs
from .enclosures import bounds
from .evident_signs import signs_of_terms
from .function_facts import Point, arguments, of_atom, of_pairs, of_points, of_sine_or_cosine, points
from .presolve import has_evident_solution
from .solver import Constraint, Script, connect, nonnegative, positive, same_sign, zero

PROPOSITIONS = ("lt", "le", "eq", "ne", "and", "or", "not", "implies", "iff", "whole", "forall", "exists")
_CONNECTIVES = {"and": "and", "or": "or", "not": "not", "implies": "=>", "iff": "="}
# The solver's own units of work: for a question asked in passing, and for one that matters.
QUICK, THOROUGH = 40_000, 600_000
UNITS_PER_STEP = 100
# Facts bring atoms, which bring facts.
ROUNDS = 3
MOST_ATOMS = 60


def formula(goal: Goal, p: Node) -> Constraint:
    """The proposition, which is thereby shown to be defined, for the solver; else NoProof."""
    return goal.remember(("formula", p), lambda: _formula(goal, p))


def _formula(goal: Goal, p: Node) -> Constraint:
    if p.op in ("lt", "le") and sum(map(is_infinite, p.args)) == 1:
        left, right = p.args
        goal.poly(right if is_infinite(left) else left)
        is_true = left == MINUS_INFINITY or right == INFINITY
        return connect("and" if is_true else "or")
    if is_comparison(p):
        relation = {"lt": positive, "le": nonnegative}.get(p.op, zero)(gap(goal, p))
        return connect("not", relation) if p.op == "ne" else relation
    if p.op in _CONNECTIVES:
        return connect(_CONNECTIVES[p.op], *(formula(goal, part) for part in p.args))
    if p.op == "whole" and not p.args[0].shape:
        return formula(goal, eq(p.args[0], call("floor", p.args[0])))
    if p.op in ("forall", "exists"):
        return _quantified(goal, goal.bind(p))
    for plainer in unfolded(goal, p):
        return formula(goal, plainer)
    raise NoProof("not for the solver")


def _quantified(goal: Goal, p: Node) -> Constraint:
    """The solver decides quantifiers over a real letter that occurs only in polynomials."""
    x, body, extent = p.args
    if x.shape or x.symbol.is_whole or p.free & goal.random:
        raise NoProof("not a real letter")
    inside = connect("=>" if p.op == "forall" else "and", formula(goal, extent), formula(goal, body))
    powers = (power for leaf in inside.leaves() for monomial in leaf.terms for power in monomial)
    if any(x.symbol in atom.node.free and (atom.node != x or k not in range(1, 9)) for atom, k in powers):
        raise NoProof("not a polynomial")
    return Constraint(p.op, (inside,), Poly.atom(x))


class Query:
    """The denial of a claim, with what is known of the things in it."""

    def __init__(self, goal: Goal, claim: Node, wide: bool) -> None:
        self.goal = goal
        self.formulas: dict[Constraint, None] = {}
        self.atoms: dict[Atom, Goal] = {}  # each with a goal in which it is defined
        self._wide = wide
        self._symbols: set[Symbol] = set()
        self._unused = list(goal.links())
        self._add(goal, connect("not", formula(goal, claim)))
        if not claim.free:
            self._symbols |= goal.symbols
        self._assume((goal, fact) for fact in goal.gather(signs_of_terms, claim))
        self._gather()
        self.stated = [leaf for known in self.formulas for leaf in known.leaves()]

    def _add(self, home: Goal, known: Constraint) -> None:
        self.formulas[known] = None
        self._meet(home, known.leaves())

    def _meet(self, home: Goal, polys: Iterable[Poly]) -> None:
        """Record the atoms of some normal forms, and those inside them."""
        for atom in (atom for poly in polys for atom in poly.atoms if atom not in self.atoms):
            self.atoms[atom] = home
            self._symbols |= atom.node.free
            self._meet(home, arguments(atom))

    def _assume(self, propositions: Iterable[tuple[Goal, Node]]) -> None:
        for home, p in propositions:
            if known := home.attempt(formula, home, p):
                self._add(home, known)

    def _assume_with_signs(self, hypotheses: list[tuple[Goal, Node]]) -> None:
        self._assume(hypotheses)
        for home, p in hypotheses:
            self._assume((home, fact) for fact in home.gather(signs_of_terms, p))

    def _bears(self, hypothesis: Node) -> bool:
        """Sizes and indices occur in nearly everything, so sharing one counts only in a wide search."""
        shared = hypothesis.free & self._symbols
        if self._wide or all(symbol.is_whole for symbol in hypothesis.free):
            return bool(shared) or not hypothesis.free
        return any(not symbol.is_whole for symbol in shared)

    def _gather(self) -> None:
        """Add the hypotheses, facts and instances that bear on the atoms, and then on the atoms that those bring."""
        done = 0
        for _ in range(ROUNDS):
            while bearing := [link for link in self._unused if self._bears(link[1])]:
                self._unused = [link for link in self._unused if link not in bearing]
                self._assume_with_signs([link for link in bearing if link[1].op in PROPOSITIONS])
            new = list(self.atoms.items())[done:MOST_ATOMS]
            done += len(new)
            self._assume((home, fact) for atom, home in new for fact in facts_of(home, atom))
            if any(atom.kind in INDEXED for atom, _ in new):
                self._assume(instances(self.goal, [a.node for a in self.atoms if a.kind in INDEXED]))
            if len(self.atoms) == done:
                break

    def script(self, tangents: int) -> Script:
        return Script([*self.formulas, *self.lemmas(tangents)])

    def lemmas(self, tangents: int) -> list[Constraint]:
        """What is true of the functions in sight. Of exponentials, what `of_points` says, or nothing for -1."""
        known = [lemma for atom in self.atoms for lemma in of_atom(atom)]
        known += [*of_pairs(self.atoms), *self._in_logarithms(), *self._at_named_angles()]
        known += of_points(self.points(), tangents) if tangents >= 0 else ()
        leaves = [leaf for part in (*self.formulas, *known) for leaf in part.leaves()]
        for atom in dict.fromkeys(atom for leaf in leaves for atom in leaf.atoms):
            closed = not atom.node.free and not atom.is_compound
            if closed and (ends := self.goal.attempt(bounds, self.goal, base(atom), 32)):
                low, high = ends
                known += [nonnegative(base(atom) - low), nonnegative(high - base(atom))]
        return known

    def _in_logarithms(self) -> Iterator[Constraint]:
        """Two positive products of powers compare as their logarithms do."""
        for leaf in dict.fromkeys(self.stated):
            above = Poly({monomial: c for monomial, c in leaf if c > 0})
            below = above - leaf
            opposed = len(above.terms) == len(below.terms) == 1
            in_exponents = (inner for atom in leaf.atoms if atom.kind == "exp" for inner in atom.argument.atoms)
            if not opposed or not any(atom.kind == "ln" for atom in in_exponents):
                continue
            if signs(self.goal, above) == signs(self.goal, below) == POSITIVE:
                yield same_sign(leaf, logarithm(self.goal, above) - logarithm(self.goal, below))

    def _at_named_angles(self) -> Iterator[Constraint]:
        """Where an angle is compared with a multiple of pi, its sine and cosine are compared with theirs."""
        for atom in self.atoms:
            for leaf in dict.fromkeys(self.stated) if atom.kind in ("sin", "cos") else ():
                for angle in (atom.argument - leaf, atom.argument + leaf):
                    if [a.node for a in angle.atoms] == [PI]:
                        value = self.goal.poly(call(atom.kind, angle.node))
                        yield from of_sine_or_cosine(atom.kind, (atom.argument, base(atom)), (angle, value))

    def points(self) -> list[Point]:
        return points(self.stated, self.atoms)

    def refutes(self, script: Script, limit: int, integers: bool = False) -> bool:
        """Taking whole unknowns as real loses solutions of none, and lets the solver for polynomials work."""
        integers = (integers or script.linear) and not script.quantified
        answer = script.ask(limit, integers)
        self.goal.spend(40 + answer.work // UNITS_PER_STEP)
        return answer.contradictory


def _noted(goal: Goal, p: Node) -> bool:
    goal.explain("order", "No real values meet the hypotheses and break {}.", p)
    return True


def by_solver(goal: Goal, p: Node) -> bool:
    """Ask the solver briefly, with the hypotheses nearest to the claim."""
    query = Query(goal, p, wide=False)
    if has_evident_solution(query.formulas):
        return False
    varying = sum(bool(u.free) for u, _ in query.points())
    levels = [0, 1] if varying else [0]
    if varying > 2:
        levels.insert(0, -1)
    return any(query.refutes(query.script(level), QUICK) for level in levels) and _noted(goal, p)


def by_solver_thoroughly(goal: Goal, p: Node) -> bool:
    """Ask the solver at length, with every hypothesis that shares a letter with the claim."""
    query = Query(goal, p, wide=True)
    if has_evident_solution(query.formulas):
        return False
    script = query.script(1)
    if query.refutes(script, THOROUGH) or (not script.linear and query.refutes(script, QUICK, integers=True)):
        return _noted(goal, p)
    return len(query.points()) > 1 and query.refutes(query.script(2), THOROUGH) and _noted(goal, p)
