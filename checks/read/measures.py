"""Units where they stand in a formula, or in the prose just after one."""

from ..tree import Node
from .decimals import with_rounded_conclusion
from .reader import Reader
from .scope import Scope
from .syntax import Syntax, fault, joined
from .units import check_units, has_units


def with_units(reader: Reader, written: list[Syntax]) -> list[Syntax]:
    """The factors of a product, with each prefix joined to its unit."""
    factors: list[Syntax] = []
    for factor in written:
        if both := _prefixed(reader, factors, factor):
            factors[-1] = both
        elif factor.key == r"\Omega" and factors and not reader.name(factor):
            factors.append(factor._replace(kind="word"))
        else:
            factors.append(factor)
    return factors


def _prefixed(reader: Reader, before: list[Syntax], factor: Syntax) -> Syntax | None:
    r"""`\mu\mathrm{m}` and `\mathrm{k}\Omega`, after a number."""
    if len(before) < 2 or before[-2].kind != "number" or reader.name(factor):
        return None
    if before[-1].key == r"\mu" and factor.kind == "word":
        return joined("word", before[-1], factor, text=r"\mu " + factor.text)
    if before[-1].kind == "word" and factor.key == r"\Omega":
        return joined("word", before[-1], factor, text=before[-1].text + factor.text)
    return None


def is_unit(reader: Reader, syntax: Syntax) -> bool:
    base = syntax.args[0] if syntax.kind == "power" else syntax
    return base.kind == "word" and not reader.name(base)


def denominator(reader: Reader, top: Syntax, factors: list[Syntax]) -> tuple[Syntax, list[Syntax]]:
    """Of the factors after a slash, what divides `top` and what multiplies the quotient."""
    first, *rest = factors
    if rest and (is_unit(reader, first) or not all(is_unit(reader, factor) for factor in rest)):
        hint = r"Write `\frac{a}{bc}` or `\frac{a}{b} c`."
        raise fault("ambiguous", joined("", *factors), "Readers would disagree on where this denominator ends.", hint)
    return first, rest


def check_dimensions(proposition: Node, scope: Scope) -> None:
    """Raise unless the dimensions agree. The scope's data are already written in."""
    if has_units(proposition):
        check_units(proposition)


def with_unit_from_prose(scope: Scope, statement: Syntax, after: str) -> Syntax:
    return with_rounded_conclusion(statement)
