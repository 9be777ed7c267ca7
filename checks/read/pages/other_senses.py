"""Signs with a second sense, to which the words of the sentence or the failure of a claim may point."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...core.complex_terms import is_complex
from ...core.reading import Rival
from ...core.statement import Given, Statement
from ...tree import TRUE, ZERO, I, Node, call, fresh, make, substitute
from ..meaning.fields.operators import TIME, as_laplacian
from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..meaning.terms.complex_numbers import as_complex
from ..prose import words
from ..syntax.nodes import Syntax
from ..syntax.qualifiers import ORDERS

_SHIFTED = re.compile(r"(.+_\{[a-z]) ?[-+] ?\d+\}")  # a_{n+1}
_USUALLY_COMPLEX = ("z", "w", r"\zeta")
_TRANSPOSE = Rival(
    None, "This is a transpose, or the power `T`.", r"Write `^\top` for the transpose, or another letter for the power."
)


def suggested_by_words(sentence: str, written: list[Syntax], claim: Node, scope: Scope) -> Iterator[Rival]:
    """Where the sentence speaks of another sense than the one that was read, no verdict stands."""
    if (said := words.GROWTH.search(sentence)) and _has_order_at_zero(written, claim):
        message = f"This O-term is read near 0, but “{said[0]}” seems to speak of large values."
        yield Rival(None, message, r"State the limit, as in `\text{ as } n \to \infty`.")
    if (said := words.INCREMENT.search(sentence)) and any(as_laplacian(reader_in(scope), part) for part in written):
        message = f"This Δ is read as the Laplacian, but “{said[0]}” seems to speak of an increment."
        yield Rival(None, message, "Define the increment with `:=`, or write the second derivatives out.")
    if (said := words.NAMED_SEQUENCE.search(sentence)) and any(part.kind == "dots" for part in written):
        message = f"Dots are read by the simplest pattern of their terms, but “{said[0]}” seems to name another."
        yield Rival(None, message, "Write all the terms.")
    if (said := words.ASCENDING.search(sentence)) and _has_numbered_eigenvalue(written, claim):
        message = f"Eigenvalues are counted from the largest, but the words say “{said[0]}”."
        yield Rival(None, message, r"Count from the largest, or write `\lambda_{\min}` and `\lambda_{\max}`.")
    if words.PSEUDOINVERSE.search(sentence) and _has_mark(written, r"\dagger") and _has(claim, "adjoint"):
        message = "Beside complex letters a dagger is the conjugate transpose, but the words speak of a pseudoinverse."
        yield Rival(None, message, "Write `^+` for the one, and `^H` for the other.")
    if (said := words.AVERAGE.search(sentence)) and _has_bar_on_family(written, scope):
        message = f"This bar is read as the conjugate, but “{said[0]}” seems to speak of a mean."
        yield Rival(None, message, "Define the mean with `:=`.")
    if words.STEPS.search(sentence) and _may_be_power(written, scope):
        yield _TRANSPOSE


def suggested_by_letters(written: list[Syntax], claim: Node, scope: Scope) -> Iterator[Rival]:
    """Where the other letters about point to another sense than the one that was read, no verdict stands."""
    increments = [part for part in written if part.kind == "name" and part.text.startswith(r"\Delta ")]
    if any(part.key in scope.names for part in increments) and any(
        as_laplacian(reader_in(scope), part) for part in increments
    ):
        message = "One Δ here is read as the Laplacian, and another as an increment."
        yield Rival(None, message, "Define the increment with `:=`, or write the second derivatives out.")
    if scope.has_complex_letters and (letters := _real_by_default(written, claim, scope)):
        message = f"`{letters[0]}` is not declared, so it is read as real, but a complex number may be meant."
        yield Rival(None, message, rf"Declare `{letters[0]} \in \mathbb{{C}}` or `{letters[0]} \in \mathbb{{R}}`.")


def suggested_by_failure(statement: Statement, written: list[Syntax], scope: Scope, failure: str) -> Iterator[Rival]:
    """The senses in which a claim that has failed may be true."""
    claim, context = statement.proposition, statement.context
    if failure == "undefined" and _has(claim, "eigenvalue"):
        message = "This is undefined as it is read: eigenvalues are read only for a symmetric matrix."
        yield Rival(None, message, r"Assume `A^T = A`, or write `\det(A - \lambda I) = 0`.")
    if _may_be_power(written, scope) and any(part.key == "T" for part in _outside_marks(written)):
        yield _TRANSPOSE
    if I in claim.walk() and (principal := _with_principal_values(claim)) != claim:
        message = "A root or a logarithm of a negative real term is undefined, but its principal value may be meant."
        hint = r"Write `i \sqrt{a}` for `\sqrt{-a}`, and `\operatorname{Log}` for the logarithm."
        yield Rival(Statement(principal, context), message, hint)
    if (givens := tuple(map(_at_all_times, context.givens))) != context.givens:
        message = "A differential equation in a given is read at one point, but this needs it at all."
        yield Rival(Statement(claim, replace(context, givens=givens)), message, r"Begin it with `\forall t :`.")
    if any(_is_recurrence(given.condition, claim) for given in context.givens):
        message = "The terms of a recurrence in a given were read as single numbers."
        yield Rival(None, message, r"Begin it with `\forall n :`.")


def _has(claim: Node, op: str) -> bool:
    return any(part.op == op for part in claim.walk())


def _has_mark(written: list[Syntax], mark: str) -> bool:
    return any(part.kind == "power" and part.text == mark for part in written)


def _has_bar_on_family(written: list[Syntax], scope: Scope) -> bool:
    r"""Whether it has a `\bar z`, without a definition or a subscript, of a complex family or vector."""
    subscripted = [part.base for part in written if part.kind == "sub"]
    bars = (part.barred for part in written if part.key not in scope.names and part not in subscripted)
    names = (scope.names.get(letter.key or "") for letter in bars if letter)
    return any(name and is_complex(name.value) and (name.indices or name.value.shape) for name in names)


def _real_by_default(written: list[Syntax], claim: Node, scope: Scope) -> list[str]:
    """The undeclared letters that bear on the claim, and are called z or w or stand in a complex equation."""
    heads = (item for part in written if part.kind == "quantifier" for item in part.args[0].items)
    found = [head.text for head in heads if head.key in _USUALLY_COMPLEX and head.key not in scope.names]
    conditions = [given.condition for given in scope.givens]
    ordered = {side for condition in conditions if condition.op in ("lt", "le") for side in condition.args}
    equations = [it for it in conditions if _ties_complex_numbers(it) and it.free & claim.free]
    for key, name in scope.names.items():
        x = name.variable
        if name.implicit and x and not (x.symbol.is_whole or is_complex(x) or x in ordered):
            is_tied = any(x.symbol in equation.free for equation in equations)
            found += [key] if is_tied or (key in _USUALLY_COMPLEX and x.symbol in claim.free) else []
    return found


def _ties_complex_numbers(condition: Node) -> bool:
    """Whether it is like `Av = λv`. One with i or a conjugate, such as `z = x + iy`, names real parts."""
    names_parts = I in condition.walk() or _has(condition, "conj") or _has(condition, "adjoint")
    return condition.op == "eq" and any(map(is_complex, condition.args)) and not names_parts


def _has_order_at_zero(written: list[Syntax], claim: Node) -> bool:
    """Whether it has an O-term, and a limit at 0 that it does not state."""
    if not any(part.key in ORDERS for part in written):
        return False
    return any(part.op in ("bounded", "limit") and part.args[-1] == ZERO for part in claim.walk())


def _has_numbered_eigenvalue(written: list[Syntax], claim: Node) -> bool:
    scripts = (part.text for part in written if part.kind == "sub" and part.base.key == r"\lambda")
    is_numbered = any("max" not in script and "min" not in script for script in scripts)
    return is_numbered and _has(claim, "eigenvalue")


def _outside_marks(written: list[Syntax]) -> list[Syntax]:
    """The parts that are not the T of a transpose."""
    marks = [part.script for part in written if part.kind == "power" and part.text == "T"]
    return [part for part in written if part not in marks]


def _may_be_power(written: list[Syntax], scope: Scope) -> bool:
    """Whether a square matrix has the mark T, where T is a whole number that is no size and ends no range."""
    horizon = scope.names.get("T")
    if not (horizon and horizon.variable and horizon.variable.symbol.is_whole):
        return False
    sizes = [size for variable in scope.variables for size in variable.shape] + [index.high for index in scope.indices]
    if any(horizon.variable.symbol in size.free for size in sizes):
        return False
    bases = (scope.names.get(part.base.key or "") for part in written if part.kind == "power" and part.text == "T")
    return any(base and len(set(base.value.shape)) == 1 for base in bases)


def _with_principal_values(node: Node) -> Node:
    """With each root and logarithm that is not under an inequality taken of a complex number."""
    if node.op in ("lt", "le"):
        return node
    if node.op == "call" and node.data in ("sqrt", "ln") and any(map(_is_minus, node.walk())):
        return call(str(node.data), *map(as_complex, node.args))
    return node.map(_with_principal_values)


def _is_minus(node: Node) -> bool:
    return node.op == "neg" or (node.op == "num" and node.value < 0)


def _at_all_times(given: Given) -> Given:
    """An equation with the derivative of an arbitrary function at t or x, as it would hold at every such point."""
    condition = given.condition
    applications = {part for part in condition.walk() if part.op == "apply"}
    points = {part.args[-1] for part in condition.walk() if part.op == "diff"}
    letters = [point for point in points if point.op == "var" and point.symbol in condition.free and not point.shape]
    if condition.op != "eq" or len(letters) != 1 or not applications:
        return given
    (t,) = letters
    is_equation_in_x = t.symbol.name == "x" and any(t in part.args for part in applications)
    if t.symbol.name != TIME and not is_equation_in_x:
        return given
    bound = fresh(t, condition.free)
    return Given(make("forall", bound, substitute(condition, {t.symbol: bound}), TRUE), given.latex)


def _is_recurrence(condition: Node, claim: Node) -> bool:
    """Whether it ties a number called `a_{n+1}` to one called `a_n`, of which the claim speaks."""
    names = {symbol.name for symbol in condition.free}
    general = {shifted[1] + "}" for name in names if (shifted := _SHIFTED.fullmatch(name))}
    return any(symbol.name in general & names for symbol in claim.free)
