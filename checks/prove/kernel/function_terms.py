"""Reading the terms of the table of elementary functions as normal forms."""

from math import prod

from ...tree import PI, Node
from .factors import base
from .normal_form import Atom, Poly
from .rules import NoProof


def polynomial_at(term: Node, atom: Atom) -> Poly:
    """A polynomial in x, pi and f(x), at an atom f(u). Any other term raises NoProof."""
    match term:
        case Node("num"):
            return Poly.number(term.value)
        case Node("var"):
            return atom.argument
        case Node("const") if term == PI:
            return Poly.atom(PI)
        case Node("call", (Node("var"),)) if term.data == atom.kind:
            return base(atom)
        case Node("neg", (negated,)):
            return -polynomial_at(negated, atom)
        case Node("add", parts):
            return Poly.sum(polynomial_at(part, atom) for part in parts)
        case Node("mul", parts):
            return prod((polynomial_at(part, atom) for part in parts), start=Poly.number(1))
        case Node("div", (above, Node("num") as below)):
            return polynomial_at(above, atom) * (1 / below.value)
        case Node("pow", (factor, Node("num") as times)) if times.value > 0 and times.value.denominator == 1:
            return prod([polynomial_at(factor, atom)] * int(times.value), start=Poly.number(1))
    raise NoProof("not a polynomial", term)
