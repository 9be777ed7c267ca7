"""Derivatives and continuity inside a proof, where their conditions can be shown."""

from contextlib import suppress
from functools import partial

from ....elementary import ELEMENTARY
from ....tree import BINDERS, ONE, TRUE, ZERO, Node, Symbol, make, substitute, var
from ...kernel.build import AVERAGES, add, conjuncts, eq, is_infinite, le, lt, mul, ne, neg, power, sub
from ...kernel.goal import Goal
from ...kernel.rules import NoProof
from .derivative import Closer, Lowered, continuity, differential, expand_derivative

# These are continuous on their domains, so continuous wherever they are shown to be defined.
_CONTINUOUS = {
    *("var", "add", "neg", "mul", "div", "apply", "entry", "matrix", "matmul", "transpose", "trace", "det", "inverse"),
    *("norm", "max", "min"),
    *(row.name for row in ELEMENTARY.values() if row.continuous),
}


def kind(node: Node) -> str:
    """The name of a function, or else the op. Only the greater or lesser of two numbers is a "max" or a "min"."""
    return str(node.data) if node.op == "call" else "optimum" if node.op in ("max", "min") else node.op


def moving(node: Node, x: Node) -> list[Node]:
    """The parts of a tree that depend on x, outermost first."""
    return [node, *(part for arg in node.args for part in moving(arg, x))] if x.symbol in node.free else []


def real(goal: Goal, like: Node, *beside: Node) -> Node:
    """A real scalar variable of which nothing is known."""
    return goal.fresh(var(Symbol(like.symbol.name if like.op == "var" else "t")), *beside)


def plainly_defined(goal: Goal, node: Node) -> bool:
    """A quick test of a guess. Asking for its normal form outright would search hard for a proof that it is defined."""
    name, args = kind(node), node.args
    if node.op in ("add", "neg", "mul", "div", "pow", "call") and not all(plainly_defined(goal, a) for a in args):
        return False
    fixed = args[1].value if name == "pow" and args[1].op == "num" else None
    needs = {
        lt: name == "ln",
        ne: name == "div" or (fixed is not None and fixed < 0),
        le: name == "sqrt" or (fixed is not None and fixed.denominator > 1),
    }
    if name in ("arcsin", "arccos"):
        return goal.plainly(le(power(args[0], 2), 1))
    return all(goal.plainly(relation(0, args[name == "div"])) for relation, needed in needs.items() if needed)


def derivative(goal: Goal, node: Node) -> Node | None:
    whole = node.args[0] if node.op == "entry" else node
    if whole.op not in ("diff", "hessian") or (node is whole and node.args[0].shape):
        return None
    return _differentiated(goal, node)


def by_components(goal: Goal, node: Node) -> Node | None:
    return _differentiated(goal, node) if node.args[0].shape else None


def _differentiated(goal: Goal, node: Node) -> Node:
    whole = node.args[0] if node.op == "entry" else node
    parameters = frozenset[Symbol]().union(*(law.law.free for law in goal.context.laws))
    if whole.args[2].free & parameters and any(part.op in AVERAGES for part in whole.args[1].walk()):
        raise NoProof("the variable is a parameter of the law: readers would disagree on whether the law moves")
    value = goal.attempt(_expanded, goal, node)
    if value is None and (piecewise := _by_pieces(node)) == node:
        raise NoProof("no derivative of", node)
    goal.note("calculus", "Differentiate, after showing that {} exists.", node)
    return value or _expanded(goal, piecewise)


def _expanded(goal: Goal, node: Node) -> Node:
    value, conditions = expand_derivative(node, closer(goal, node))
    goal.require(*conditions)
    return value


def _by_pieces(node: Node) -> Node:
    """The same tree with cases for what may be differentiable though the usual formula fails: x|x| and x^k at 0."""
    node = node.map(_by_pieces)
    for j, arg in enumerate(node.args[:1] if node.op == "pow" else node.args if node.op == "mul" else ()):
        if arg.op == "call" and arg.data in ("abs", "max", "min"):
            a, b = arg.args[0], neg(arg.args[0]) if arg.data == "abs" else arg.args[1]
            first, second = (make(node.op, *node.args[:j], part, *node.args[j + 1 :]) for part in (a, b))
            return make("cases", first, le(a, b) if arg.data == "min" else le(b, a), second, TRUE)
    if node.op == "pow" and node.args[1].free and all(symbol.is_whole for symbol in node.args[1].free):
        return make("cases", add(ONE, mul(0, node.args[0])), eq(node.args[1], 0), node, TRUE)
    return node


def slope(goal: Goal, body: Node, x: Node) -> Node:
    """The derivative by the variable x in normal form, shown to exist wherever the hypotheses hold."""
    value, conditions = differential(body, x, ONE, closer(goal, body), outermost=False)
    goal.require(*conditions)
    return goal.normal(value) if not value.shape else value


def require_continuous(goal: Goal, body: Node, x: Node) -> None:
    """Show that a body, already known to be defined where the hypotheses allow x, is continuous on that set."""
    name, args = kind(body), body.args
    if x.symbol not in body.free:
        return
    if name in ("pow", "root") and x.symbol in args[1].free:
        goal.require(lt(ZERO, args[0]))  # 0^x jumps at 0
    elif name in ("sum", "prod") and not any(is_infinite(end) or x.symbol in end.free for end in args[2:]):
        inner, _, term = goal.under(body)
        require_continuous(inner, term, x)
        return
    elif name not in _CONTINUOUS and name not in ("pow", "root"):
        goal.require(*continuity(body, x))
        return
    for arg in args:
        require_continuous(goal, arg, x)


def closer(goal: Goal, origin: Node) -> Closer:
    """What evaluates the expectations, optima and improper integrals inside `origin`, to be differentiated after."""
    return partial(_close, goal, origin)


def _close(goal: Goal, origin: Node, node: Node, x: Node, scope: tuple[Node, ...]) -> Lowered:
    binders = [part for part in origin.walk() if part.op in BINDERS]
    bound = {binder.args[0].symbol for binder in binders}
    if bound & goal.random:
        raise NoProof("a random letter is also bound")
    # The rules write points and limits into the body, where an average would take them for part of what it averages.
    places = (place for binder in binders for place in binder.args[BINDERS[binder.op] + 1 :])
    if any(part.op in AVERAGES for part in node.walk()) and any(map(goal.is_random, places)):
        raise NoProof("an average is differentiated at a random point")
    names: dict[Symbol, Node] = {}
    back: dict[Symbol, Node] = {}
    for part in (part for tree in (x, node, *scope) for part in tree.walk() if part.op == "var"):
        if part.symbol not in names and (part == x or part.symbol in bound or part.symbol not in origin.free):
            names[part.symbol] = new = goal.fresh(part, origin, node, *scope, *names.values())
            back[new.symbol] = part
    near = [c for y in (x, *back.values()) for c in _neighbourhood(goal, y) if y == x or y.symbol in node.free]
    inner = goal.assuming(*(substitute(p, names) for p in (*scope, *near)))
    renamed = substitute(node, names)
    lowered = inner.lower(renamed) if node.shape else inner.normal(renamed)
    if not isinstance(lowered, Node) or any(part.op == node.op for part in moving(lowered, names[x.symbol])):
        raise NoProof("no derivative of", node)
    return substitute(lowered, back), near


def _neighbourhood(goal: Goal, x: Node) -> list[Node]:
    """An open set in which x probably lies: the strict inequalities that are known of its namesake, said of x."""
    conditions = []
    for namesake in goal.context.variables:
        if namesake.symbol.name == x.symbol.name and not namesake.shape and not x.shape and not x.symbol.is_whole:
            for p in (part for hypothesis in goal.hypotheses for part in conjuncts(hypothesis)):
                if p.op in ("lt", "ne") and namesake.symbol in p.free and not p.args[0].shape:
                    moved = substitute(p, {namesake.symbol: x})
                    with suppress(NoProof):
                        conditions += [*continuity(sub(*moved.args), x), moved]
    return conditions
