r"""Arbitrary sequences. Each is an arbitrary function that is only ever taken at whole numbers.

After `n \in \mathbb{N}`, the given `a_n \in \mathbb{R}` declares one number. It becomes the nth term of a sequence as
soon as a statement speaks of other terms.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from ...core.sorts import Sort
from ...tree import INFINITY, Node, fresh, make, num, substitute
from ..meaning.fields.components import length_of
from ..meaning.lists import conjoined
from ..meaning.number_sets import Type
from ..meaning.scope import Name
from ..meaning.sizes import is_infinite
from ..syntax.nodes import Syntax, fault
from ..syntax.reach import bound_letters, free_letters
from .declarations import Declarer


def take_as_sequences(declarer: Declarer, statement: Syntax, given: bool) -> None:
    """Make a sequence of each number `a_n` whose other terms the statement speaks of."""
    is_definition = statement.sign == ":="
    parts = list((statement.right if is_definition else statement).walk())
    terms = [
        part for part in parts if part.kind == "sub" and part.base.key and part.base.key not in declarer.scope.names
    ]
    heads = [part.args[0] for part in parts if part.kind in ("quantifier", "big")]
    if is_definition and statement.left.kind == "sub":
        heads.append(statement.left.script)
    bound = {letter for head in heads for letter in bound_letters(head)}
    for term in terms:
        is_bound = any(part.key in bound for part in term.script.walk())
        is_new = (is_definition or not given) and term.key not in declarer.scope.names
        if (
            (is_bound or is_new)
            and term.base.key not in declarer.scope.names
            and (general := _general_term(declarer, term.base.key or ""))
        ):
            _declare(declarer, term, *general)
    for quantifier in (part for part in parts if part.kind == "quantifier"):
        _declare_counters(declarer, quantifier)


def _declare_counters(declarer: Declarer, quantifier: Syntax) -> None:
    r"""In `\forall n : a_{n+1} = 2 a_n`, a new n runs through the indices of the sequence."""
    head, body = quantifier.args
    for term in (part for part in body.walk() if part.kind == "sub"):
        sequence = declarer.scope.names.get(term.base.key or "")
        for letter in (item.subject for item in head.items):
            is_new = letter.key not in declarer.scope.names and letter.key in free_letters(term.script)
            if sequence and sequence.is_sequence and is_new:
                first = sequence.indices[0].low
                declarer.declare(letter, Type(Sort.WHOLE, (), None if is_infinite(first) else ("le", first)))


def _general_term(declarer: Declarer, base: str) -> tuple[Name, Name] | None:
    """The meanings of `a_n` and of its n, if one was declared as a number or a vector and the other as whole."""
    names = declarer.scope.names
    for letter, counter in names.items():
        term = names.get(f"{base}_{{{letter}}}")
        if term and term.variable and counter.variable and not counter.runs and not term.indices:
            symbol = term.variable.symbol
            is_size = any(symbol in size.free for other in declarer.scope.variables for size in other.shape)
            is_plain = symbol.sort in (Sort.REAL, Sort.WHOLE) and not is_size and symbol not in declarer.scope.data
            if is_plain and counter.variable.symbol.is_whole and (not term.value.shape or length_of(term.value)):
                return term, counter
    return None


def _declare(declarer: Declarer, at: Syntax, term: Name, counter: Name) -> None:
    """Declare the sequence. The numbers that were named as its terms become those terms."""
    base, n = at.base.key or "", counter.value
    numbers = {key: name for key, name in declarer.scope.names.items() if key.startswith(f"{base}_{{")}
    scripts = {key: key.removeprefix(f"{base}_{{").removesuffix("}") for key in numbers}
    if any(re.fullmatch(rf"{re.escape(n.symbol.name)} ?[-+].+", script) for script in scripts.values()):
        hint = rf"Begin a recurrence with `\forall {n.symbol.name} :`."
        raise fault("ambiguous", at, f"The terms of `{base}` in a given were read as single numbers.", hint)
    first = next((condition.args[0] for condition in counter.kind), make("neg", INFINITY))
    sequence = declarer.declare_sequence(base, first, length_of(term.value))

    def term_at(index: Node) -> Node:
        return substitute(sequence.value, {sequence.indices[0].variable.symbol: index})

    for key, name in numbers.items():
        if scripts[key].isdigit() and name.value.shape == term.value.shape and not name.parameters:
            declarer.scope = declarer.scope.named(key, name)
            declarer.add(make("eq", term_at(num(int(scripts[key]))), name.value))
    if term.value.symbol.is_whole:
        term = replace(term, kind=(*term.kind, make("whole", term.value)))
        declarer.add(term.kind[-1])
    _put_in_place(declarer, term, counter, term_at)


def _put_in_place(declarer: Declarer, term: Name, counter: Name, term_at: Callable[[Node], Node]) -> None:
    """Write the nth term for the number that stood for it. A bound on that number is one on every term."""
    old, n = term.value.symbol, counter.value

    def of_sequence(condition: Node) -> Node:
        if condition not in (*term.kind, *term.range):
            return substitute(condition, {old: term_at(n)})
        k = fresh(n, condition.free)
        extent = conjoined([substitute(part, {n.symbol: k}) for part in counter.kind])
        return make("forall", k, substitute(condition, {old: term_at(k)}), extent)

    scope = declarer.scope.without(old.name)
    using = {key: name for key, name in scope.names.items() if old in name.value.free}
    defined = {key: replace(name, value=substitute(name.value, {old: term_at(n)})) for key, name in using.items()}
    declarer.scope = replace(
        scope,
        names={**scope.names, **defined},
        variables=tuple(variable for variable in scope.variables if variable != term.value),
        givens=tuple(replace(given, condition=of_sequence(given.condition)) for given in scope.givens),
    )
