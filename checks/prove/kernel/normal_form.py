"""The normal form of scalars: a sum of rational multiples of products of powers of atoms.

An atom is a tree that arithmetic cannot open, such as a letter, y_i, ln x or a sum over an index. A polynomial becomes
an atom when it stands under a root or in a denominator. Whoever makes a negative power has shown that the atom is not
zero, and whoever makes a fractional power that it is not negative: so exponents simply add.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import floor

from ...tree import ONE, ZERO, Node, Symbol, call, num
from .build import add, mul, power
from .rules import NoProof

Rational = int | Fraction
# Far above what a page expands to, and reached in well under a second.
MOST_PRODUCTS = 60_000
MOST_BITS = 400_000


class Atom(str):
    """The `repr` of a tree, so that atoms hash and sort quickly, and alike in every process."""

    node: Node
    kind: str  # the function's name for a call, else the op
    is_compound: bool
    # (n, p) where atom^n = p, by which higher powers are reduced
    relation: tuple[int, Poly] | None

    @property
    def argument(self) -> Poly:
        """What a compound stands for, or the first argument of a function."""
        return read(self.node if self.is_compound else self.node.args[0])


Monomial = tuple[tuple[Atom, Rational], ...]


@lru_cache(maxsize=1 << 14)
def atom_of(node: Node) -> Atom:
    atom = Atom(repr(node))
    atom.node = node
    atom.kind = str(node.data) if node.op == "call" else node.op
    atom.is_compound = node.op in ("add", "mul", "num")
    atom.relation = _relation(atom)
    return atom


def _relation(atom: Atom) -> tuple[int, Poly] | None:
    """The identity by which high powers of an atom are reduced, such as cos^2 = 1 - sin^2."""
    if atom.is_compound:
        return 1, atom.argument
    match atom.kind:
        case "abs":
            return 2, atom.argument**2
        case "cos":
            return 2, 1 - Poly.atom(call("sin", *atom.node.args)) ** 2
        case "delta":
            return 2, Poly({((atom, 1),): 1})
        case "cases" if atom.node.args[::2] == (ONE, ZERO):
            return 2, Poly({((atom, 1),): 1})
        case "sign":
            return 3, Poly({((atom, 1),): 1})
        case "pow" if atom.node.args[0] == num(-1):
            return 2, Poly.number(1)
    return None


def tidy(value: Rational) -> Rational:
    """Whole numbers as `int`, which is many times quicker."""
    return value.numerator if value.denominator == 1 else value


def size_of(value: Rational) -> Rational:
    """`abs`, of which the type checker loses track on a union."""
    return -value if value < 0 else value


def merged(factors: Iterable[tuple[Atom, Rational]]) -> Monomial:
    """The product of some powers, with each atom once and in order."""
    exponents: dict[Atom, Rational] = {}
    for atom, exponent in factors:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted((atom, tidy(exponent)) for atom, exponent in exponents.items() if exponent))


def _reducible(atom: Atom, exponent: Rational) -> bool:
    return atom.relation is not None and (exponent >= atom.relation[0] or (exponent < 0 and atom.node.op == "num"))


class Poly:
    """A normal form, which is immutable. `==` compares spellings; `factors.is_zero` also clears denominators.

    >>> x = Poly.atom(Node("var", data=Symbol("x")))
    >>> (x + 1) * (x - 1) == x**2 - 1
    True
    """

    __slots__ = ("_atoms", "_free", "_hash", "_node", "terms")

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms
        self._node: Node | None = None
        self._hash: int | None = None
        self._atoms: list[Atom] | None = None
        self._free: frozenset[Symbol] | None = None

    @staticmethod
    @lru_cache(maxsize=1 << 10)
    def number(value: Rational) -> Poly:
        return Poly({(): tidy(value)} if value else {})

    @staticmethod
    @lru_cache(maxsize=1 << 12)
    def atom(node: Node) -> Poly:
        return Poly({((atom_of(node), 1),): 1})

    @staticmethod
    def term(factors: Iterable[tuple[Atom, Rational]], coefficient: Rational = 1) -> Poly:
        """A product of powers, reduced by the atoms' relations."""
        monomial = merged(factors)
        for atom, exponent in monomial:
            if atom.relation and _reducible(atom, exponent):
                period, value = atom.relation
                times = floor(Fraction(exponent, period))
                lifted = value**times if times > 0 else Poly.number(1 / atom.node.value) ** -times
                return Poly.term([*monomial, (atom, -period * times)], coefficient) * lifted
        return Poly({monomial: tidy(coefficient)} if coefficient else {})

    @staticmethod
    def sum(parts: Iterable[Poly]) -> Poly:
        terms: dict[Monomial, Rational] = {}
        for part in parts:
            for monomial, coefficient in part.terms.items():
                terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        return Poly({monomial: tidy(coefficient) for monomial, coefficient in terms.items() if coefficient})

    @staticmethod
    def product(parts: Iterable[Poly]) -> Poly:
        result = Poly.number(1)
        for part in parts:
            result *= part
        return result

    def __add__(self, other: Poly | Rational) -> Poly:
        return _plus(self, 1, other if isinstance(other, Poly) else Poly.number(other))

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | Rational) -> Poly:
        return _plus(self, -1, other if isinstance(other, Poly) else Poly.number(other))

    def __rsub__(self, other: Rational) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            other = tidy(other)
            return Poly({monomial: tidy(c * other) for monomial, c in self.terms.items()} if other else {})
        for a, b in ((self, other), (other, self)):
            if (constant := a.constant) is not None:
                return b if constant == 1 else b * constant
        if len(self.terms) * len(other.terms) > MOST_PRODUCTS:
            raise NoProof("the expansion is too long")
        return _product(self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Poly:
        if exponent < 0:
            raise ValueError("use factors.reciprocal, once the polynomial is known not to be zero")
        if exponent < 2:
            return self if exponent else Poly.number(1)
        bits = max((max(abs(c.numerator), c.denominator).bit_length() - 1 for c in self.terms.values()), default=0)
        if bits * exponent > MOST_BITS or exponent > MOST_BITS:
            raise NoProof("the power is too large")
        root = self ** (exponent // 2)
        return root * root * self if exponent % 2 else root * root

    def __eq__(self, other: object) -> bool:
        return self.terms == other.terms if isinstance(other, Poly) else self.constant == other

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        """(monomial, coefficient) in a fixed order, the constant first."""
        return iter(sorted(self.terms.items()))

    def __repr__(self) -> str:
        return f"Poly({self.node!r})"

    @property
    def constant(self) -> Rational | None:
        """The value, if it is a rational number."""
        if len(self.terms) == 1:
            return self.terms.get(())
        return None if self.terms else 0

    @property
    def atoms(self) -> list[Atom]:
        if self._atoms is None:
            self._atoms = sorted({atom for monomial in self.terms for atom, _ in monomial})
        return self._atoms

    @property
    def free(self) -> frozenset[Symbol]:
        if self._free is None:
            self._free = frozenset[Symbol]().union(*(atom.node.free for atom in self.atoms))
        return self._free

    @property
    def node(self) -> Node:
        if self._node is None:
            self._node = add(*(_written(*term) for term in self))
        return self._node

    def split(self, chosen: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
        """The coefficient of each product of chosen atoms."""
        groups: dict[Monomial, dict[Monomial, Rational]] = {}
        for monomial, coefficient in self:
            inner = tuple(factor for factor in monomial if chosen(factor[0]))
            groups.setdefault(inner, {})[tuple(factor for factor in monomial if factor not in inner)] = coefficient
        return {inner: Poly(terms) for inner, terms in sorted(groups.items())}

    def linear(self, x: Node) -> tuple[Poly, Poly] | None:
        """(a, b) if this is a x + b, where the letter or atom x occurs in neither, not even inside an atom."""
        groups = self.split(lambda atom: x.symbol in atom.node.free if x.op == "var" else x in atom.node.walk())
        slope, rest = groups.pop(((atom_of(x), 1),), Poly({})), groups.pop((), Poly({}))
        return None if groups else (slope, rest)


# A search meets the same few normal forms again and again. A result that is kept also keeps its hash, atoms and tree.
@lru_cache(maxsize=1 << 12)
def _plus(a: Poly, sign: int, b: Poly) -> Poly:
    return Poly.sum((a, b if sign == 1 else -b))


@lru_cache(maxsize=1 << 10)
def _product(a: Poly, b: Poly) -> Poly:
    return Poly.sum(Poly.term(m + n, c * d) for m, c in a.terms.items() for n, d in b.terms.items())


@lru_cache(maxsize=1 << 14)
def _written(monomial: Monomial, coefficient: Rational) -> Node:
    return mul(coefficient, *(power(atom.node, k) for atom, k in monomial))


@lru_cache(maxsize=1 << 14)
def read(node: Node) -> Poly:
    """The inverse of `Poly.node`. It checks nothing, so it serves for no other tree."""
    if node.op == "add":
        return Poly.sum(map(read, node.args))
    factors = node.args if node.op == "mul" else (node,)
    coefficient = factors[0] if factors[0].op == "num" else ONE
    powers = [_read_power(factor) for factor in factors if factor.op != "num"]
    return Poly.term(powers, coefficient.value)


def _read_power(node: Node) -> tuple[Atom, Rational]:
    if node.op == "pow":
        base, exponent = node.args
        if exponent.op == "num":
            return atom_of(base), exponent.value
    return atom_of(node), 1
