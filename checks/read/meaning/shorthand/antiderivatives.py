"""Indefinite integrals, and the equations between them."""

from functools import partial

from ....core.antiderivatives import NotUpToAConstant, derivative_of, has_antiderivative
from ....tree import ZERO, Node, fresh, make, substitute
from ...syntax.nodes import Syntax, Unreadable, fault
from ..degenerate import refuse_held_fixed
from ..reader import Reader, Rule
from ..terms.defined_functions import differentiated
from .substitutions import changes_of_variable, require_free


def indefinite(reader: Reader, syntax: Syntax) -> Node:
    """An integral without limits. Its variable is a declared letter, or one that is defined by another."""
    *_, body, letter = syntax.args
    return make("antiderivative", reader.scalar(body), reader.scalar(letter))


def _constant(reader: Reader, syntax: Syntax) -> Node:
    """A constant of integration is an integral of 0, by the variable of its chain if that is known."""
    (letter,) = syntax.args
    return make("antiderivative", ZERO, ZERO if letter.absent else reader.scalar(letter))


def equation(reader: Reader, left: Node, right: Node, at: Syntax) -> Node:
    """The sides have the same derivative."""
    try:
        left, right = (_undone(side) for side in (left, right))
        if not has_antiderivative(left) and not has_antiderivative(right):
            return make("eq", left, right)
        if not (has_antiderivative(left) and has_antiderivative(right)):
            hint = "Add `+ C` to the other side, or `+ K` if `C` is declared. The constant itself is never declared."
            raise fault("ambiguous", at, "Only one side has a constant of integration.", hint)
        if any(map(_is_not_for_all, reader.claim.walk())):
            message = (
                "An equation between indefinite integrals is about all values at once, so it can only be asserted."
            )
            raise fault("unsupported", at, message, "State it with derivatives.")
        changes = changes_of_variable(reader, [u for _, u in _integrals(left, right)])
        left, right = (substitute(side, changes) for side in (left, right))
        x = _variable(_integrals(left, right), at)
        require_free(reader, x, at)
        for side in (left, right):
            reader.refuse_ties(side, x, at)
            refuse_held_fixed(reader.scope, side, x.symbol.name, at)
        slope = partial(differentiated, reader, by=x, at=at)
        return make("eq", *(derivative_of(reader.gathered(side, x, at), x, slope) for side in (left, right)))
    except NotUpToAConstant as error:
        raise fault("ambiguous", at, str(error), "Give it limits, or work it out in a step of its own.") from None


def _is_not_for_all(part: Syntax) -> bool:
    return part.kind in ("not", "or") or (part.kind == "quantifier" and part.text != "forall")


def _undone(node: Node) -> Node:
    """With each derivative of an indefinite integral written as its integrand."""
    if not has_antiderivative(node):
        return node
    node = node.map(_undone)
    if node.op != "diff" or node.shape or not has_antiderivative(node):
        return node
    x, body, point = node.args
    if any(x.symbol not in u.free for _, u in _integrals(body)):
        raise NotUpToAConstant("An indefinite integral can be differentiated only by its own variable.")

    def slope(term: Node) -> Node:
        moving = fresh(x, term.free)
        return make("diff", moving, substitute(term, {x.symbol: moving}), x)

    return substitute(derivative_of(body, x, slope), {x.symbol: point})


def _integrals(*sides: Node) -> list[tuple[Node, ...]]:
    """The integrand and the variable of each indefinite integral, but for a constant whose variable is not known."""
    found = (node.args for side in sides for node in side.walk() if node.op == "antiderivative")
    return [args for args in found if args != (ZERO, ZERO)]


def _variable(integrals: list[tuple[Node, ...]], at: Syntax) -> Node:
    """The one letter with which all the variables of integration vary."""
    variables = [u for _, u in integrals]
    letters = {u for u in variables if u.op == "var"}
    letters = letters or {part for u in variables for part in u.walk() if part.op == "var" and not part.symbol.is_whole}
    if len(letters) != 1 or not all(letters <= set(u.walk()) for u in variables):
        hint = r"Start the chain with an integral by a declared letter, and define a new one by it, as in `u := x^2`."
        raise fault("ambiguous", at, "It is not clear which one letter varies in these integrals.", hint)
    return letters.pop()


def refuse_outside_equations(proposition: Node) -> None:
    if has_antiderivative(proposition):
        message = "An indefinite integral has no one value, so it can stand only in an equation about its variable."
        raise Unreadable("unsupported", message, hint="Give it limits.")


RULES: dict[str, Rule] = {"constant": _constant}
