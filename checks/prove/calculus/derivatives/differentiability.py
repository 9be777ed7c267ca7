"""Derivatives and continuity inside a proof, where their conditions can be shown."""

from contextlib import suppress
from functools import partial

from ....elementary import ELEMENTARY
from ....tree import BINDERS, ONE, TRUE, ZERO, Node, Symbol, make, num, substitute
from ...kernel.build import AVERAGES, add, both, conjuncts, eq, is_infinite, le, lt, mul, neg, sub
from ...kernel.goal import Goal
from ...kernel.normal_form import Poly
from ...kernel.rules import NoProof
from ..expressions import kind, parts_with
from .derivative import Closer, Conditional, continuity, differential, expand_derivative, split_entry

LARGEST_EXPANDED = 3  # determinant
# These are continuous on their domains, so continuous wherever they are shown to be defined.
_CONTINUOUS = {
    *("var", "add", "neg", "mul", "div", "apply", "entry", "matrix", "matmul", "transpose", "trace", "det", "inverse"),
    *("norm", "max", "min"),
    *(row.name for row in ELEMENTARY.values() if row.continuous),
}


def derivative(goal: Goal, node: Node) -> Node | None:
    """A derivative by a number, or one entry of any derivative."""
    whole, indices = split_entry(node)
    if whole.op not in ("diff", "hessian"):
        return None
    x, _, _ = whole.args
    return _differentiated(goal, node) if indices or not x.shape else None


def by_components(goal: Goal, node: Node) -> Node | None:
    """A derivative by a vector or a matrix."""
    x, _, _ = node.args
    return _differentiated(goal, node) if x.shape else None


def _differentiated(goal: Goal, node: Node) -> Node:
    whole, _ = split_entry(node)
    _, body, point = whole.args
    is_parameter = any(point.free & law.law.free for law in goal.context.laws)
    if is_parameter and any(part.op in AVERAGES and part.free & goal.random for part in body.walk()):
        raise NoProof("the variable is a parameter of the law: readers would disagree on whether the law moves")
    value = goal.attempt(_expanded, goal, node)
    goal.note("calculus", "Differentiate, after showing that {} exists.", node)
    return value or _expanded(goal, _in_cases(node))


def _has_average(node: Node) -> bool:
    return any(part.op in AVERAGES for part in node.walk())


def _expanded(goal: Goal, node: Node) -> Node:
    value, conditions = expand_derivative(node, closer(goal, node))
    goal.require(*conditions)
    return value


def _in_cases(node: Node) -> Node:
    """The same tree with cases for what may be differentiable though the usual formula fails: x|x| and x^k at 0."""
    node = node.map(_in_cases)
    match node:
        case Node("det", (Node(shape=(Node("num") as size, _)) as matrix,)) if 1 < size.value <= LARGEST_EXPANDED:
            return _by_cofactors(matrix, 1, list(range(1, int(size.value) + 1)))
    if node.op not in ("mul", "pow"):
        return node
    factors = node.args if node.op == "mul" else node.args[:1]
    for j, factor in enumerate(factors):
        if branches := _branches(factor):
            first, test, second = branches
            before, after = node.args[:j], node.args[j + 1 :]
            if_true, if_false = (make(node.op, *before, branch, *after) for branch in (first, second))
            return make("cases", if_true, test, if_false, TRUE)
    match node:
        case Node("pow", (base, exponent)) if exponent.free and all(letter.is_whole for letter in exponent.free):
            one_where_defined = add(ONE, mul(0, base))
            return make("cases", one_where_defined, eq(exponent, 0), node, TRUE)
    return node


def _by_cofactors(matrix: Node, row: int, columns: list[int]) -> Node:
    """The minor of some columns, from a row down. Unlike Jacobi's formula, it serves a singular matrix too."""
    terms = []
    for place, column in enumerate(columns):
        minor = _by_cofactors(matrix, row + 1, [other for other in columns if other != column])
        terms.append(mul((-1) ** place, make("entry", matrix, num(row), num(column)), minor))
    return add(*terms) if terms else ONE


def _branches(node: Node) -> tuple[Node, Node, Node] | None:
    """For an absolute value, a maximum or a minimum: one value, the condition for it, and the other value."""
    match kind(node), node.args:
        case "abs", (a,):
            return a, le(neg(a), a), neg(a)
        case "max", (a, b):
            return a, le(b, a), b
        case "min", (a, b):
            return a, le(a, b), b
    return None


def slope(goal: Goal, body: Node, x: Node) -> Node:
    """The derivative by the variable x in normal form, shown to exist wherever the hypotheses hold."""
    value, conditions = differential(body, x, ONE, closer(goal, body), outermost=False)
    goal.require(*conditions)
    return value if value.shape else goal.normal(value)


def require_continuous(goal: Goal, body: Node, x: Node) -> None:
    """Show that a body, already known to be defined where the hypotheses allow x, is continuous on that set."""
    if x.symbol not in body.free:
        return
    match kind(body), body.args:
        case "sum" | "prod", (_, _, *limits) if not any(is_infinite(end) or x.symbol in end.free for end in limits):
            inner, _, term = goal.under(body)
            require_continuous(inner, term, x)
            return
        case "pow" | "root", (base, exponent):
            if x.symbol in exponent.free:
                goal.require(lt(ZERO, base))  # 0^x jumps at 0
        case name, _ if name not in _CONTINUOUS:
            goal.require(*continuity(body, x))
            return
    for arg in body.args:
        require_continuous(goal, arg, x)


def closer(goal: Goal, origin: Node) -> Closer:
    """What evaluates the expectations, optima and improper integrals inside `origin`, to be differentiated after."""
    return partial(_closed_form, goal, origin)


def _closed_form(goal: Goal, origin: Node, node: Node, x: Node, scope: tuple[Node, ...]) -> Conditional:
    """The value of a part of `origin` for all x in some open set, and the conditions that describe that set."""
    bound, places = _bound_letters_and_places(origin)
    if bound & goal.random:
        raise NoProof("a random letter is also bound")
    # The rules write points and limits into the body, where an average would take them for part of what it averages.
    if _has_average(node) and any(map(goal.is_random, places)):
        raise NoProof("an average is differentiated at a random point")

    # The hypotheses must not be taken to speak of x, or of the letters that are bound around the node.
    to_fresh: dict[Symbol, Node] = {}
    to_original: dict[Symbol, Node] = {}
    for letter in (part for tree in (x, node, *scope) for part in tree.walk() if part.op == "var"):
        is_local = letter == x or letter.symbol in bound or letter.symbol not in origin.free
        if is_local and letter.symbol not in to_fresh:
            new = goal.fresh(letter, origin, node, *scope, *to_fresh.values())
            to_fresh[letter.symbol] = new
            to_original[new.symbol] = letter

    variables = [x, *(letter for letter in to_original.values() if letter.symbol in node.free)]
    conditions = [condition for letter in variables for condition in _neighbourhood(goal, letter, origin)]
    inner = goal.assuming(*(substitute(p, to_fresh) for p in (*scope, *conditions)))
    renamed = substitute(node, to_fresh)
    lowered = inner.lower(renamed) if node.shape else inner.normal(renamed)
    value = lowered.node if isinstance(lowered, Poly) else lowered
    if any(part.op == node.op for part in parts_with(value, to_fresh[x.symbol])):
        raise NoProof("no derivative of", node)
    return substitute(value, to_original), conditions


def _bound_letters_and_places(tree: Node) -> tuple[set[Symbol], list[Node]]:
    """The variables of all its binders, and their points and limits."""
    letters, places = set(), []
    for part in tree.walk():
        if part.op in BINDERS:
            variable, *rest = part.args
            letters.add(variable.symbol)
            places += rest[BINDERS[part.op] :]
    return letters, places


def _neighbourhood(goal: Goal, x: Node, origin: Node) -> list[Node]:
    """An open set in which x probably lies: the strict inequalities that are known of its namesake, said of x.

    The letter at which a derivative by x is taken counts as a namesake.
    """
    if x.shape or x.symbol.is_whole:
        return []
    derivatives = [part.args for part in origin.walk() if part.op == "diff"]
    points = [point for letter, _, point in derivatives if letter.symbol.name == x.symbol.name]
    namesakes = [
        y.symbol for y in goal.context.variables if (y.symbol.name == x.symbol.name or y in points) and not y.shape
    ]
    conditions = []
    for namesake in namesakes:
        for hypothesis in conjuncts(both(*goal.hypotheses)):
            match hypothesis:
                case Node("lt" | "ne", (left, _)) if namesake in hypothesis.free and not left.shape:
                    of_x = substitute(hypothesis, {namesake: x})
                    with suppress(NoProof):
                        conditions += [*continuity(sub(*of_x.args), x), of_x]
    return conditions
