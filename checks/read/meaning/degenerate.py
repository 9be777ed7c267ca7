"""Refuses formulas that would hold only because something in them cannot vary, though a reader takes it to."""

from dataclasses import replace
from itertools import pairwise

from ...tree import ZERO, Node, Symbol, random_among
from ..formulas.conditions import subject_of
from ..syntax.nodes import Syntax, Unreadable, fault, joined
from ..syntax.parser import parse
from .lists import shared
from .moving_laws import with_moving_laws
from .reader import Reader
from .scope import Scope

_MOMENTS = ("expect", "cov", "prob")
_IF_CONSTANT = 'If it is meant to be one, call it "constant" in the words of its `given`.'


def refuse_constant_derivative(reader: Reader, body: Node, by: Node, syntax: Syntax) -> None:
    """`dv/dt` is 0 for a number v. A partial derivative holds other letters fixed, so only a lone one is refused."""
    variable, *_ = by.args or (by,)  # it may be a component or a square
    varying = variable.symbol.name
    if syntax.text == "d":
        refuse_held_fixed(reader.scope, body, varying, syntax)
    letters = _not_called_constant(reader.scope, body)
    moving = with_moving_laws(reader.scope, body, {variable.symbol: variable})
    if any(symbol.name == varying for symbol in moving.free) or all(letter.is_whole for letter in letters):
        return
    operand, *_ = syntax.args
    if syntax.text == "d" or (operand.unbracketed.key and body.op in ("var", "entry")):
        name = next(letter.name for letter in letters if not letter.is_whole)
        message = f"`{name}` is a number that does not vary with `{varying}`, so this derivative could only be 0."
        hint = rf"Declare `{name} : \mathbb{{R}} \to \mathbb{{R}}` and write `{name}({varying})`. {_IF_CONSTANT}"
        raise fault("degenerate", syntax, message, hint)


def refuse_constant_moment(reader: Reader, value: Node, written: Syntax) -> None:
    """The variance of a letter without a law is 0, and it is its own mean."""
    scope = reader.scope
    letters = _not_called_constant(scope, value)
    lawless = [letter for letter in letters if scope.called.get(letter) == "random" and not letter.is_random]
    if not lawless and (not letters or random_among(value.free) or _are_coefficients(scope, letters, written)):
        return
    name = max(lawless or letters, key=lambda letter: not letter.is_whole).name
    hint = rf"Give it one, as in `{name} \sim (\mu, \sigma^2)` for any law with that mean and variance. {_IF_CONSTANT}"
    raise fault("degenerate", written, f"`{name}` has no law, so it is not random here.", hint)


def with_letters_called(scope: Scope, source: str, word: str) -> Scope:
    """The scope with the letters that the formula declares, or only names, called by the word."""
    try:
        letters = [subject_of(item) for item in shared(parse(source).items)]
    except Unreadable:
        return scope
    keys = {part.key for letter in letters if letter for part in (letter, *letter.args[:1])}
    symbols = {name.variable.symbol for key, name in scope.names.items() if key in keys and name.variable}
    return replace(scope, called={**scope.called, **dict.fromkeys(symbols, word)})


def _not_called_constant(scope: Scope, term: Node) -> list[Symbol]:
    """The declared letters of a term, but for sizes and those that the page calls constant."""
    declared = {variable.symbol for variable in scope.variables}
    sizes = {symbol for variable in scope.variables for size in variable.shape for symbol in size.free}
    return sorted(symbol for symbol in term.free & declared - sizes if scope.called.get(symbol) != "constant")


def refuse_held_fixed(scope: Scope, body: Node, letter: str, syntax: Syntax) -> None:
    """A number that the words say depends on something would stay fixed in a derivative or an integral."""
    for symbol in sorted(body.free):
        if scope.called.get(symbol) == "varying" and symbol.name != letter:
            message = f"The words say that `{symbol.name}` varies, but it is declared as one number."
            hint = rf"Declare `{symbol.name} : \mathbb{{R}} \to \mathbb{{R}}` and write `{symbol.name}({letter})`."
            raise fault("degenerate", syntax, message, hint)


def _are_coefficients(scope: Scope, letters: list[Symbol], written: Syntax) -> bool:
    """Beside random capitals, a small Latin letter or a law's parameter is a constant to every reader."""
    if not scope.laws or any(law.variable.symbol.name.islower() for law in scope.laws):
        return False
    spelled = {part.key for part in written.walk()}
    parameters = {symbol for law in scope.laws for symbol in law.law.free}
    families = {variable.symbol for variable in scope.variables if variable.shape}
    small = {letter for letter in letters if letter.name[0].islower() and letter not in families}
    return all(letter.name in spelled and letter in small | parameters for letter in letters)


def refuse_joint_law(condition: Node, syntax: Syntax) -> None:
    """Variables with laws of their own are independent, so `Corr(X, Y) = ρ` could only say that ρ is 0."""
    if condition.op == "eq" and ZERO in condition.args:
        return
    for moment in (node for node in condition.walk() if node.op in _MOMENTS):
        of_two = moment.op == "cov" and len(set(moment.args)) > 1
        if of_two or len(random_among(moment.free)) > 1:
            message = "Variables with laws of their own are independent, so a given cannot say how they vary together."
            hint = "Give them one law, as a vector with its covariance matrix. To name a moment, use `:=`."
            raise fault("degenerate", syntax, message, hint)


def refuse_differentials(left: Syntax, right: Syntax) -> None:
    """With a number called d, `du = x dx` would be read as products, and the d would cancel."""
    before, after = _differentials(left), _differentials(right)
    if before and ((after and after != before) or right.text == "0"):
        hint = r"Write a derivative, as in `\frac{du}{dx} = …`, or `d \cdot x` for a product."
        raise fault("ambiguous", joined("", left, right), "These are differentials to a reader, not products.", hint)


def _differentials(term: Syntax) -> set[str]:
    """The letters after a d, if each of its terms has one."""
    if term.kind in ("add", "neg", "group"):
        parts = [_differentials(part) for part in term.args]
        return set().union(*parts) if all(parts) else set()
    if term.kind in ("frac", "slash"):
        numerator, _ = term.args
        return _differentials(numerator)
    if term.kind not in ("product", "times"):
        return set()
    after_d = [second for first, second in pairwise(term.factors) if first.key == "d"]
    own = {factor.key or "(…)" for factor in after_d if factor.key or factor.kind == "group"}
    return own.union(*map(_differentials, term.args))


def uncertain_value(assumption: Syntax) -> Syntax | None:
    r"""The value in `m = 5 \pm 2` or `G = 6.674(15)`, which would be read as two values, or as a product."""
    if assumption.sign != "=":
        return None
    for part in assumption.right.walk():
        match part:
            case Syntax("pm", [value, _]) if not value.absent and not part.contains("root"):
                return part
            case Syntax("product", [value, Syntax("group", [error, *_]), *_]) if "." in value.text:
                return part if error.text.isdigit() and assumption.left.key else None
    return None


def uncertainty_fault(value: Syntax) -> Unreadable:
    hint = r"Write it as a datum of its own in a `given`, as in `m = 5.39 \pm 0.03`."
    return fault("unsupported", value, "A value with its uncertainty is not read in this form or place.", hint)
