"""Equations between differentials, such as `du = 2x \\, dx`."""

from ....tree import ZERO, Node, Symbol, make, substitute
from ...syntax.nodes import Syntax, fault, joined
from ..degenerate import refuse_held_fixed
from ..lists import conjoined
from ..reader import Reader, Rule
from ..terms.defined_functions import differentiated
from .linear import Combination, combination, product, total
from .substitutions import changes_of_variable, is_constant, require_free

# Where only the usual variables of calculus have differentials, every reader holds the coefficients fixed.
_USUAL_VARIABLES = frozenset([*"stuvwxyz", r"\theta", r"\phi"])
_COEFFICIENTS = frozenset(["a", "b", "c", "k"]) | {r"\alpha", r"\beta", r"\lambda", r"\mu", r"\sigma", r"\omega"}


def marked(reader: Reader, syntax: Syntax) -> Syntax:
    """With each undeclared `d` joined to the letter or the bracket after it."""
    if "d" in reader.scope.names or "d" in reader.scope.spoiled or syntax.kind in ("integral", "big", "at"):
        return syntax
    parts: list[Syntax] = []
    for part in syntax.args:
        is_operand = (part.key and part.kind != "power") or part.kind in ("group", "function")
        if syntax.kind == "product" and parts and parts[-1].key == "d" and is_operand:
            parts[-1] = Syntax("differential", (part,), "", parts[-1].start, part.end)
        else:
            parts.append(marked(reader, part))
    return syntax.with_args(*parts)


def equation(reader: Reader, left: Syntax, right: Syntax) -> Node:
    """The sides agree as each letter with a differential varies alone."""
    at = joined("", left, right)
    sides = [reader.scalar(side) for side in (left, right)]
    changes = changes_of_variable(reader, _operands(sides))
    sides = [substitute(side, changes) for side in sides]
    operands = _operands(sides)
    variables = _variables(operands, at)
    for x in variables:
        require_free(reader, x, at)
        for operand in operands:
            refuse_held_fixed(reader.scope, operand, x.symbol.name, at)
    _refuse_forgotten_letters(reader, operands, {x.symbol for x in variables}, at)
    forms = [_form(side, at) for side in sides]
    return conjoined([make("eq", *(_along(reader, form, x, at) for form in forms)) for x in variables])


def _operands(sides: list[Node]) -> list[Node]:
    return list(dict.fromkeys(node.args[0] for side in sides for node in side.walk() if node.op == "differential"))


def _variables(operands: list[Node], at: Syntax) -> list[Node]:
    """The letters that vary freely: those with differentials of their own, or else all those of the others."""
    compounds = [operand for operand in operands if operand.op != "var"]
    inside = [part for term in compounds for part in term.walk() if part.op == "var" and part.symbol in term.free]
    variables = [operand for operand in operands if operand.op == "var"]
    variables = variables or [x for x in dict.fromkeys(inside) if not x.symbol.is_whole]
    if not variables or not set(variables) <= set(inside):
        message = "Nothing says how the letters of these differentials depend on each other."
        raise fault("ambiguous", at, message, "Define one by the other first, as in `u := x^2`.")
    return variables


def _refuse_forgotten_letters(reader: Reader, operands: list[Node], varying: set[Symbol], at: Syntax) -> None:
    """For f := xy, `df = y dx` is wrong unless y is a constant."""
    scope = reader.scope
    coefficients = _COEFFICIENTS if all(symbol.name in _USUAL_VARIABLES for symbol in varying) else frozenset()
    coefficients -= {symbol.name for symbol, word in scope.called.items() if word in ("varying", "variable")}
    for letter in scope.variables:
        symbol = letter.symbol
        is_used = any(symbol in operand.free for operand in operands)
        if is_used and not is_constant(scope, symbol) and symbol not in varying and symbol.name not in coefficients:
            hint = f'Add the term in `d{symbol.name}`, or call it "constant" in the words of its `given`.'
            raise fault("ambiguous", at, f"It is not clear whether `{symbol.name}` varies too.", hint)


def _form(side: Node, at: Syntax) -> Combination:
    form = combination(side, lambda node: node.op == "differential")
    if form is None or form.rest != ZERO or any(_operands([operand]) for operand in _operands([side])):
        hint = r"Write a derivative, as in `\frac{du}{dx} = …`."
        raise fault("unsupported", at, "Differentials are read only where each term has just one, as a factor.", hint)
    return form


def _along(reader: Reader, form: Combination, x: Node, at: Syntax) -> Node:
    """The coefficient of dx."""
    terms = []
    for coefficient, differential in form.terms:
        (operand,) = differential.args
        if operand == x:
            terms.append(coefficient)
        elif operand.op != "var":
            terms.append(product([coefficient, differentiated(reader, operand, x, at)]))
    return total(terms)


RULES: dict[str, Rule] = {"differential": lambda reader, syntax: make("differential", reader.scalar(syntax.content))}
