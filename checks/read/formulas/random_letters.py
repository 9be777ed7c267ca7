"""What a given says of random letters, beyond a law with fixed parameters."""

import re

from ...core.conditioning import indicator
from ...tree import COUNTS, ONE, ZERO, Node, make, random_among
from ..meaning.probability.conditioning import as_one
from ..meaning.probability.events import surely
from ..meaning.scope import Scope
from ..syntax.nodes import Syntax, joined

DECLARES = r"\is"  # the relation in the chain that `A \text{ event}` becomes
_KIND = re.compile(
    r"(?:(?:is|are|be|forms?) )?(?:an? |arbitrary )*(?P<tie>(?:mutually )?independent|disjoint)? ?"
    r"(?P<noun>events?|partition|random(?: variables?)?)?"
)
_POSITIVE = frozenset({"exponential", "chi2", "gamma", "beta", "lognormal", "geometric"})
_AT_MOST_ONE = frozenset({"beta", "bernoulli"})


def with_declarations(syntax: Syntax) -> Syntax:
    r"""The given with each `A, B \text{ events}` as a chain, whose right side has the words and all the letters."""
    if syntax.kind == "statements":
        return syntax.with_args(*map(with_declarations, syntax.args))
    items: list[Syntax] = []
    letters: list[Syntax] = []
    for item in syntax.items:
        match item.factors:
            case [letter, Syntax("word") as word] if letter.key and any(kind_of(word.text)):
                said = word._replace(kind="declared", args=(*letters, letter))
                item = joined("chain", letter, word._replace(kind="relation", text=DECLARES), said)
        letters = [*letters, item] if item.key or item.kind == "dots" else []
        items.append(item)
    return syntax.with_args(*items) if syntax.kind == "list" else items[0]


def kind_of(words: str) -> tuple[str, str]:
    """The law that the words declare and the tie between the letters, either of which may be empty.

    >>> kind_of("are independent events"), kind_of("random"), kind_of("form a partition")
    (('event', 'independent'), ('any', ''), ('event', 'partition'))
    """
    found = _KIND.fullmatch(" ".join(words.strip(" .,").split()))
    if not found:
        return "", ""
    noun, tie = found["noun"] or "", (found["tie"] or "").removeprefix("mutually ")
    if noun == "partition":
        return "event", noun
    return {"e": "event", "r": "any", "": ""}[noun[:1]], tie


def ties(tie: str, members: list[Node]) -> list[Node]:
    """The conditions that make events a partition or disjoint, or make events or variables mutually independent."""
    values = [indicator(member) if member.op == "occurs" else member for member in members]
    if tie == "independent":
        return [make("independent", as_one(values[:at]), values[at]) for at in range(1, len(values))]
    disjoint = [surely(make("not", make("and", a, b))) for at, b in enumerate(members) for a in members[:at]]
    return [*disjoint, surely(make("or", *members))] if tie == "partition" else disjoint


def depending_on(law: Node, given: list[Node]) -> Node:
    """A law known by its mean and variance, with each given term in its mean, if only with the coefficient 0.

    A law is independent of all that is not in its parameters, but two constant moments do not make it so.
    """
    mean, variance = law.args
    absent = [term for term in given if term not in (law.walk() if term.shape else law.args)]
    numbers = [make("norm", term) if term.shape else term for term in absent]
    if not numbers:
        return law
    nothing = make("mul", ZERO, *numbers)
    mean = make("mul", make("add", ONE, nothing), mean) if mean.shape else make("add", mean, nothing)
    return make("law", mean, variance, data=law.data)


def inverses_in(mean: Node) -> list[Node]:
    """That each matrix which is inverted in a law's first parameter has an inverse."""
    inverses = (part for part in dict.fromkeys(mean.walk()) if part.op == "inverse" and part.shape)
    fixed = [part for part in inverses if part.free <= mean.free and not random_among(part.free)]
    return [make("ne", make("det", *inverse.args), ZERO) for inverse in reversed(fixed)]


def on_parameter(scope: Scope, law: Node, condition: Node) -> list[Node]:
    """What is assumed for a law's condition on a parameter. If that is random, it holds almost surely."""
    if not random_among(condition.free):
        return [condition]
    names = {own.variable: own.law.data for own in scope.laws}

    def name_of(draw: Node) -> object:
        return names.get(draw.args[0] if draw.op == "entry" else draw)

    match condition:
        case Node("whole", (count,)) if name_of(count) in COUNTS:
            return []
        case Node("le", (chance, high)) if high == ONE and name_of(chance) in _AT_MOST_ONE:
            return []
        case Node("lt" | "le" as order, (low, value)) if low == ZERO:
            may_vanish = order == "le" or law.data == "poisson"  # a Poisson count with the mean 0 is 0
            signed = _POSITIVE | COUNTS if may_vanish else _POSITIVE
            factors = value.args if value.op in ("mul", "div") else (value,)
            rest = [ONE if name_of(factor) in signed else factor for factor in factors]
            if not any(random_among(factor.free) for factor in rest):
                return [make(order, ZERO, make(value.op, *rest))] if len(rest) > 1 else []
            return [surely(make("le" if may_vanish else order, ZERO, value))]
    return [surely(condition)]
