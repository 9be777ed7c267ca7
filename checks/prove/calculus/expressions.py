"""Looking at a tree or a normal form as a function of one variable."""

from ...tree import Node, Symbol, var
from ..kernel.build import le, lt, ne, power
from ..kernel.goal import Goal
from ..kernel.normal_form import Atom, Monomial, Poly, Rational, atom_of

ZERO_POLY, ONE_POLY = Poly({}), Poly.number(1)


def kind(node: Node) -> str:
    """The name of a function, or else the op. Only the greater or lesser of two numbers is a "max" or a "min"."""
    if node.op == "call":
        return str(node.data)
    return "optimum" if node.op in ("max", "min") else node.op


def parts_with(node: Node, x: Node) -> list[Node]:
    """The parts of a tree that depend on x, outermost first.

    >>> from stepcheck.checks.prove.kernel.terms import reals, sin
    >>> a, x = reals("a x")
    >>> parts_with((sin(a) * sin(x)).node, x.node)
    [mul(call[sin](a), call[sin](x)), call[sin](x), x]
    """
    if x.symbol not in node.free:
        return []
    return [node, *(part for arg in node.args for part in parts_with(arg, x))]


def kinds_with(node: Node, x: Node) -> set[str]:
    """The functions and operations that are applied to something that depends on x."""
    return {kind(part) for part in parts_with(node, x)}


def fresh_real(goal: Goal, like: Node, *beside: Node) -> Node:
    """A real scalar variable of which nothing is known, and which is not free in `beside`."""
    name = like.symbol.name if like.op == "var" else "t"
    return goal.fresh(var(Symbol(name)), *beside)


def as_numeric_power(node: Node) -> tuple[Node, Rational] | None:
    """The base and the exponent, if it is a power whose exponent is a number."""
    match node:
        case Node("pow", (base, Node("num") as exponent)):
            return base, exponent.value
    return None


def is_whole_number(node: Node) -> bool:
    return node.op == "num" and node.value.denominator == 1


def plainly_defined(goal: Goal, node: Node) -> bool:
    """A quick test of a guess. Asking for its normal form outright would search hard for a proof that it is defined."""
    is_arithmetic = node.op in ("add", "neg", "mul", "div", "pow", "call")
    if is_arithmetic and not all(plainly_defined(goal, arg) for arg in node.args):
        return False
    return all(goal.plainly(condition) for condition in _domain_conditions(node))


def _domain_conditions(node: Node) -> list[Node]:
    """What the outermost operation asks of its arguments, as far as that is simple to say."""
    match kind(node), node.args:
        case "ln", (argument,):
            return [lt(0, argument)]
        case "sqrt", (argument,):
            return [le(0, argument)]
        case "arcsin" | "arccos", (argument,):
            return [le(power(argument, 2), 1)]
        case "div", (_, denominator):
            return [ne(0, denominator)]
    conditions = []
    if numeric_power := as_numeric_power(node):
        base, exponent = numeric_power
        if exponent < 0:
            conditions.append(ne(0, base))
        if exponent.denominator > 1:
            conditions.append(le(0, base))
    return conditions


def terms_of(poly: Poly, x: Node) -> dict[Monomial, Poly]:
    """The coefficient of each product of atoms that depend on x."""
    return poly.split(lambda atom: x.symbol in atom.node.free)


def by_powers(poly: Poly, x: Node) -> dict[int, Poly] | None:
    """The coefficient of each power of x, if it is a polynomial in x.

    >>> x = var(Symbol("x"))
    >>> by_powers(3 * Poly.atom(x) ** 2 + 1, x)
    {0: Poly(1), 2: Poly(3)}
    """
    coefficients = {}
    for monomial, coefficient in terms_of(poly, x).items():
        match monomial:
            case ():
                coefficients[0] = coefficient
            case ((atom, int(degree)),) if atom == atom_of(x) and degree >= 0:
                coefficients[degree] = coefficient
            case _:
                return None
    return coefficients


def exponent_of(monomial: Monomial) -> Poly:
    """The sum of the arguments of its exponentials."""
    return Poly.sum(atom.argument * k for atom, k in monomial if atom.kind == "exp")


def lone_atom(monomial: Monomial) -> Atom | None:
    """The atom, if the product is one atom to the power 1."""
    match monomial:
        case ((atom, 1),):
            return atom
    return None


def without(monomial: Monomial, atom: Atom) -> Poly:
    """The product of the other factors."""
    return Poly.term((other, k) for other, k in monomial if other != atom)


def linear_combination(value: Poly, atoms: list[Atom]) -> tuple[list[tuple[Node, Node]], Poly] | None:
    """Each of the atoms that occurs, with its coefficient, and then the rest; None if it is not linear in them."""
    terms = value.split(atoms.__contains__)
    rest = terms.pop((), ZERO_POLY)
    weighted = []
    for monomial, coefficient in terms.items():
        if (atom := lone_atom(monomial)) is None:
            return None
        weighted.append((atom.node, coefficient.node))
    return weighted, rest
