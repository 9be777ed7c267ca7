"""Between normal forms and SymPy, for the methods that let SymPy propose an answer."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import sympy

from ...symbolic.functions import SYMPY_FUNCTIONS
from ...tree import INFINITY, PI, E, Node, call, num
from .build import add, mul, neg, power
from .goal import Goal
from .normal_form import Atom, Poly, read
from .rules import NoProof
from .signs import POSITIVE, signs

_NAMES = {function: name for name, function in SYMPY_FUNCTIONS.items()}
_CONSTANTS = {sympy.pi: PI, sympy.E: E, sympy.oo: INFINITY, -sympy.oo: neg(INFINITY)}


class Bridge:
    """Elementary functions cross as themselves; any other atom is a real symbol, whatever it depends on."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.symbols: dict[Node, Any] = {}

    def expr(self, term: Node | Poly) -> Any:
        poly = term if isinstance(term, Poly) else self.goal.poly(term)
        products = ((c, *(self._atom(atom) ** sympy.Rational(k) for atom, k in monomial)) for monomial, c in poly)
        return sympy.Add(*(sympy.Mul(sympy.Rational(c), *factors) for c, *factors in products))

    def _atom(self, atom: Atom) -> Any:
        node = atom.node
        if atom.is_compound:
            return self.expr(atom.argument)
        if node.op == "const":
            return sympy.pi if node == PI else sympy.E
        if node.op == "pow" or (node.op == "call" and atom.kind in SYMPY_FUNCTIONS):
            return SYMPY_FUNCTIONS.get(atom.kind, sympy.Pow)(*(self.expr(read(arg)) for arg in node.args))
        if node not in self.symbols:
            kind = "integer" if node.op == "var" and node.symbol.is_whole else "real"
            known = {"positive": True} if signs(self.goal, Poly.atom(node)) == POSITIVE else {}
            self.symbols[node] = sympy.Symbol(f"a{len(self.symbols)}", **{kind: True}, **known)
        return self.symbols[node]

    def node(self, expr: Any) -> Node:
        """A tree for what SymPy returned. It is only a proposal: not even known to be defined."""
        if expr.is_Rational:
            return num(Fraction(int(expr.p), int(expr.q)))
        known = {**_CONSTANTS, **{symbol: node for node, symbol in self.symbols.items()}}
        if expr in known:
            return known[expr]
        if expr.func is sympy.erfc:
            return self.node(1 - sympy.erf(*expr.args))
        if expr.func in _NAMES and len(expr.args) <= 2:
            return call(_NAMES[expr.func], *map(self.node, expr.args))
        if expr.is_Add:
            return add(*map(self.node, expr.args))
        if expr.is_Mul:
            return mul(*map(self.node, expr.args))
        if expr.is_Pow:
            return power(*map(self.node, expr.args))
        raise NoProof(f"{expr.func} has no tree")
