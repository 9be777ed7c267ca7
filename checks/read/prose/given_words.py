"""A `given` held against its own words, which may say something else than its formulas are read as."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...core.document import Element
from ...core.reading import Implied
from ...core.report import Problem
from ...core.statement import Law, Statement
from ...tree import ONE, Node, Symbol, make, num, random_among, substitute
from ..formulas.formula import Formula
from ..formulas.sameness import canonical
from ..formulas.tied_laws import laws_in_force
from ..meaning.probability.events import surely
from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..meaning.with_data import closed, context_of
from ..numbers.estimates import estimate
from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from ..syntax.reach import free_letters
from .implied import statements_of
from .random_words import other_counts, ties_in_words
from .sentences import items_in

# Patterns are matched against the words with each formula written in between dollars.

_FORMULA = r"\$[^$]*\$"
_STOP = re.compile(r"(?<=[.!?;])\s")

_DEPENDENT = re.compile(
    r"(?<!not )\b(?:dependent|correlated)\b|without replacement|\bsame (?:toss|roll|draw|trial|card)", re.IGNORECASE
)
_INDEPENDENT = re.compile(r"\bindependen", re.IGNORECASE)
_NOT_INDEPENDENT = re.compile(
    r"(?:\b(?:not|never|cannot|no longer|without|non)|n['’]t)[ -]"
    r"(?:(?:necessarily|always|be|to|assumed?|assuming|known|need|their|mutually|statistically|jointly) )*independen\w+"
    r"|\bindependence (?:is not|fails|need not|cannot)|\bindependent or not",
    re.IGNORECASE,
)
_VARY_TOGETHER = re.compile(
    r"(?<!\bzero )(?<!\bno )(?<!\bwithout )\b(?:correlation|covariance)s?\b|\bnon-?zero (?:correlation|covariance)",
    re.IGNORECASE,
)
_IS_ZERO_OR_A_NAME = re.compile(r"[a-z ]*?(?:zero\b|0(?!\.?\d)|\$(?:[^$]*=)? ?0 ?\.?\$|\$[^$]*:=[^$]*Co[vr])")
_LISTED = rf"{_FORMULA}(?: and {_FORMULA})?"
_SUBJECT = re.compile(rf"{_LISTED}(?=[^$]*$)")
_OBJECT = re.compile(rf"(?: coefficient)? (?:of|between|with) {_LISTED}")

_VALUE = rf"(?P<value>\d+(?:\.\d+)?(?![\d/])|{_FORMULA})"
_OTHER_QUANTITY = r"(?:rate|number|count|frequency|parameter|variance|square|root|reciprocal|inverse|over|and|but)s?\b"
_DURATION = r"(?:sec|min|hour|day|week|month|year)"
_NOT_PER = rf"(?!(?: (?!{_DURATION})[a-z]+)? (?:per|an?|each|every)\b)"

_PRESENTS = re.compile(
    r"\b(?:(?P<follows>hence|therefore|thus|consequently|it follows|which (?:gives|implies|means))"
    r"|(?P<known>recall|remember|not(?:e|ice) that|observe that|we know|well[ -]known))\b|[,.] (?P<so>so(?: that)?)\b",
    re.IGNORECASE,
)
_ASSUMES = re.compile(r"\b(?:assum\w+|suppos\w+|let|take|choose|require|need|if|where|with|for|such)\b", re.IGNORECASE)
_COMPARISONS = {"=", "<", ">", r"\le", r"\ge"}
_MOMENTS = ("expect", "cov", "prob")


class _Misnomer(NamedTuple):
    """A quantity that some books write as a law's last parameter, where stepcheck reads another."""

    words: str  # a pattern for its names
    laws: tuple[str, ...]
    read_as: str
    parameter_for: Callable[[Node], Node]  # the parameter as it is read, from this quantity
    mend: str  # the same in LaTeX, for a quantity a


def _reciprocal(value: Node) -> Node:
    return make("div", ONE, value)


def _square(value: Node) -> Node:
    return make("pow", value, num(2))


_MEAN = r"mean|average|expect(?:ed|ation)|scale"
_DEVIATION = r"standard (?:deviation|error)|s\.?d\.?|std"
_MISNOMERS = (
    _Misnomer(_MEAN, ("exponential",), "rate", _reciprocal, "1/a"),
    _Misnomer("scale", ("gamma",), "rate", _reciprocal, "1/a"),
    _Misnomer("rate", ("laplace",), "scale", _reciprocal, "1/a"),
    _Misnomer(_DEVIATION, ("normal", "moments", "lognormal"), "variance", _square, "a^2"),
    _Misnomer("precision", ("normal", "lognormal"), "variance", _reciprocal, "1/a"),
)


def against_words(
    given: Element, around: tuple[str, str], outer: Scope, scope: Scope
) -> tuple[Scope, list[Problem | Implied]]:
    """What is wrong with a given that led from `outer` to `scope`, and the scope to go on in.

    `around` is the prose just before and after it.
    """
    spoken_of = _laws_spoken_of(given, outer, scope)
    if not spoken_of:
        return scope, [*_tied_measurements(given, outer, scope), *_presented_as_facts(given, scope)]
    text, laws = _in_its_sentence(given, around), [law for law in spoken_of if not law.is_arbitrary]
    misread = _other_parameters(given, text, laws, scope) | other_counts(given.place, text, laws)
    misread |= ties_in_words(given.place, _NOT_INDEPENDENT.sub("", text), spoken_of, scope)
    problems = [*_dependence_in_words(given, spoken_of, scope), *dict.fromkeys(misread.values())]
    onward = _with_laws_spoiled(scope, list(misread)) if misread else scope
    return onward, [*problems, *_values_left_out(given, scope), *_presented_as_facts(given, scope)]


def _dependence_in_words(given: Element, laws: list[Law], scope: Scope) -> Iterator[Problem]:
    """Words that tie together variables which their separate laws make independent."""
    tied = [law for law in laws[1:] if law.is_arbitrary or random_among(law.law.free)]
    text = _text(given)
    if tied:  # the words may be true of those, unless they are said of two others
        separate = {law.variable.symbol.name for law in laws if law not in tied}
        said = next((found[0] for found in _DEPENDENT.finditer(text) if len(_letters_meant(found) & separate) > 1), "")
    else:
        said = _dependence(text, laws, scope) if len(laws) > 1 else ""
    if said:
        message = f"Variables with laws of their own are independent, but the words say “{said}”."
        hint = "Define one from the other with `:=`, or give them one law as a vector."
        yield Problem(given.place, "degenerate", message, hint)


def _tied_measurements(given: Element, outer: Scope, scope: Scope) -> Iterator[Problem]:
    """Words that tie together measurements whose uncertainties are added in quadrature."""
    measured = [
        datum for symbol, datum in scope.data.items() if datum.contributions and outer.data.get(symbol) != datum
    ]
    if len(measured) > 1 and (said := _dependence(_text(given), [], scope)):
        message = f"Different measurements are independent, but the words say “{said}”."
        yield Problem(
            given.place, "ambiguous", message, "Write out the formula for the uncertainty, with its covariance."
        )


def _dependence(text: str, laws: list[Law], scope: Scope) -> str:
    """The words that deny independence, if any."""
    independent = _INDEPENDENT.search(_NOT_INDEPENDENT.sub("", text))
    if (found := _DEPENDENT.search(text)) and not independent:
        return found[0]
    defined = {key for key, name in scope.names.items() if not name.variable and random_among(name.value.free)}
    has_vector = any(law.variable.shape and not law.index for law in laws)  # which has a covariance of its own
    moments_explained = has_vector or (independent and defined)
    for sentence in _STOP.split(text):
        denials = list(_NOT_INDEPENDENT.finditer(sentence))
        if not (moments_explained or _INDEPENDENT.search(sentence)):
            moments = _VARY_TOGETHER.finditer(sentence)
            denials += [moment for moment in moments if not _IS_ZERO_OR_A_NAME.match(sentence, moment.end())]
        for denial in denials:
            if defined.isdisjoint(_letters_meant(denial)):
                return denial[0]
    return ""


def _letters_meant(said: re.Match[str]) -> set[str]:
    """The letters of which the words are said: those just before them, and those after "of" or "between"."""
    listed = _OBJECT.match(said.string, said.end())
    subject = _SUBJECT.search(said.string[: said.start()])
    sources = re.findall(_FORMULA, " ".join(found[0] for found in (subject, listed) if found))
    try:
        subjects = [item.subject for source in sources for item in parse(source.strip("$")).items]
    except Unreadable:
        return set()
    return {key for subject in subjects for part in subject.walk() if (key := part.key)}


def _laws_spoken_of(given: Element, outer: Scope, scope: Scope) -> list[Law]:
    """Those that the given declares, and those whose letters it names."""
    if not scope.laws:
        return []
    keys = {part.key for formula in _formulas(given) for item in items_in(formula) for part in item.walk()}
    return [law for law in laws_in_force(scope) if law not in outer.laws or law.variable.symbol.name in keys]


def _in_its_sentence(given: Element, around: tuple[str, str]) -> str:
    """Its words, with the rest of the sentence on either side."""
    before, after = map(_STOP.split, around)
    return " ".join(f"{before[-1]} {_text(given)} {after[0]}".split())


def _other_parameters(given: Element, text: str, laws: list[Law], scope: Scope) -> dict[Law, Problem]:
    """The laws whose parameter the words call something else than it is read as."""
    problems = {}
    for misnomer in _MISNOMERS:
        for law in laws:
            if law.law.data in misnomer.laws and (said := _misnamed(text, misnomer, law, laws, scope)):
                message = f"The last parameter of ${law.latex}$ is read as the {misnomer.read_as}"
                hint = f"Write the {misnomer.read_as} there: `{misnomer.mend}` in place of `a`."
                problems[law] = Problem(given.place, "ambiguous", f"{message}, but the words say “{said}”.", hint)
    return problems


def _with_laws_spoiled(scope: Scope, laws: list[Law]) -> Scope:
    """The scope in which nothing is judged that speaks of these laws' variables."""
    symbols: list[str | Symbol] = [law.variable.symbol for law in laws]
    spoiled = dict.fromkeys(symbols, "This rests on a law that was not read.")
    return replace(scope, spoiled={**scope.spoiled, **spoiled})


def _misnamed(text: str, misnomer: _Misnomer, law: Law, laws: list[Law], scope: Scope) -> str:
    """The words that give the quantity the very value of the law's parameter, unless that is true of some law here."""
    parameter = law.law.args[-1]
    name = rf"(?<![\\\w])(?:{misnomer.words})s?(?!\w)"
    if said := re.search(rf"\bparamet\w+ (?:is |being |by |with )+(?:the |its )?{name}", text, re.IGNORECASE):
        return "" if _is_true_of(misnomer, parameter, law, scope) else said[0]
    if misnomer.words == _MEAN and not _is_true_of(misnomer, parameter, law, scope):
        mean_is_parameter = {make("expect", law.variable), parameter}
        for stated in scope.givens:
            sides = set(stated.condition.args)
            if stated.condition.op == "eq" and sides == mean_is_parameter and stated.latex in text:
                return f"${stated.latex}$"
    patterns = (
        rf"{name}(?: (?!{_OTHER_QUANTITY})[a-z-]+| {_FORMULA}(?= is)){{0,5}}?[ :=]+{_VALUE}{_NOT_PER}",
        rf"{_VALUE},? (?:(?:is|be|being|as) )?(?:the|its|their) (?:[a-z]+ )?{name}(?! rate| number| count)",
        rf"{_VALUE}(?: [a-z]+)? on {name}",
    )
    for said in (found for pattern in patterns for found in re.finditer(pattern, text, re.IGNORECASE)):
        for value in _values(said["value"].strip("$"), scope):
            if _same(value, parameter, scope) and not any(_is_true_of(misnomer, value, it, scope) for it in laws):
                return said[0]
    return ""


def _is_true_of(misnomer: _Misnomer, value: Node, law: Law, scope: Scope) -> bool:
    """Whether the law, as it is read, gives the quantity this value."""
    first, last = law.law.args[0], law.law.args[-1]
    if law.law.data in misnomer.laws:
        return not value.shape and _same(misnomer.parameter_for(value), last, scope)
    starts_with_mean = law.law.data not in ("binomial", "uniform")
    return misnomer.words == _MEAN and starts_with_mean and _same(value, first, scope)


def _values(source: str, scope: Scope) -> Iterator[Node]:
    r"""What a formula names: each member of `\sigma = 15`, but only the letter of `\sigma > 0`."""
    try:
        syntax = parse(source).items[0]
        for member in syntax.members if syntax.sign == "=" else [syntax.subject]:
            yield reader_in(scope).term(member)
    except Unreadable:
        return


def _same(one: Node, other: Node, scope: Scope) -> bool:
    """Whether they have the same form, or the same value on the data."""
    one, other = closed(one, scope), closed(other, scope)
    if one.free or other.free or one.shape or other.shape:
        return canonical(one) == canonical(other)
    first, second = estimate(one), estimate(other)
    return first is not None and second is not None and math.isclose(first, second)


def _values_left_out(given: Element, scope: Scope) -> Iterator[Implied]:
    r"""A law given `X = x` is read for every value of X, so the conditions on x must leave none out."""
    laws = (item.right for it in _formulas(given) for item in items_in(it) if item.kind == "chain")
    for item in (item for law in laws if law.kind == "conditioned" for item in law.args[-1].items):
        names = [scope.names.get(side.key or "") for side in (item.left, item.right)] if item.is_link("=") else []
        match [name.variable if name else None for name in names]:
            case [Node() as draw, Node() as value] if draw.symbol.is_random and not draw.shape:
                for own in (it for it in scope.givens if it.condition.free == value.free):
                    message = (
                        f"This law is read for every value of `{item.left.key}`, but ${own.latex}$ leaves some out."
                    )
                    problem = Problem(given.place, "ambiguous", message, "Give the law for all of them, with `cases`.")
                    covered = surely(substitute(own.condition, {value.symbol: draw}))
                    yield Implied(Statement(closed(covered, scope), context_of(scope)), problem)


def _presented_as_facts(given: Element, scope: Scope) -> Iterator[Implied]:
    """A condition that the words present as a consequence, or as known, must hold without being assumed."""
    presented = [(said, formula) for said, formula in _presented(given) if _is_fact(said, formula, scope)]
    places = {formula.place for _, formula in presented}
    if not places:
        return
    unassumed = scope.without_givens([it for it, place in zip(scope.givens, scope.places) if place in places])
    for said, formula in presented:
        message = f"“{said[0].strip(',. ')}” presents this as a fact, but it does not follow from the other givens."
        hint = "In a `given` it would be assumed. Mend it and claim it outside, or write “assume”."
        for statement in statements_of(Formula(unassumed, formula.text, formula.place)):
            yield Implied(statement, Problem(formula.place, "ambiguous", message, hint))


def _presented(given: Element) -> Iterator[tuple[re.Match[str], Element]]:
    """Each formula that follows such words in its sentence, with those words."""
    said, prose = None, ""
    for part in _running(given):
        if part.kind != "math":
            prose += part.text or " "
            continue
        prose = " ".join(prose.split())
        if prose not in ("and", ",", ", and"):
            *_, said = None, *_PRESENTS.finditer(prose)
            rest = prose[said.end() :] + " " if said else ""
            if _ASSUMES.search(rest) or _STOP.search(rest):
                said = None
        if said:
            yield said, part
        prose = ""


def _is_fact(said: re.Match[str], formula: Element, scope: Scope) -> bool:
    """Whether it is offered as true already. Declarations and data are not, and neither is a recalled `F = ma`.

    "So that" often puts a premise in symbols, and counts only before a moment, which the laws have settled.
    """
    items = items_in(formula)
    if not items or not all(item.kind == "chain" and _COMPARISONS.issuperset(item.signs) for item in items):
        return False
    conditions = [it.condition for it, place in zip(scope.givens, scope.places) if place == formula.place]
    if said.lastgroup == "so":
        return any(node.op in _MOMENTS for condition in conditions for node in condition.walk())
    return bool(conditions) and not any(_sets_letter(item, said, scope) for item in items)


def _sets_letter(chain: Syntax, said: re.Match[str], scope: Scope) -> bool:
    """Whether it bounds a letter, recalls a formula for one, or gives one for a letter that nothing else speaks of."""
    if not chain.left.key:
        return False
    if said.lastgroup == "known" or len(free_letters(chain)) == 1:
        return True
    name = scope.names.get(chain.left.key)
    variable = name.variable if name else None
    return variable is not None and sum(variable.symbol in it.condition.free for it in scope.givens) == 1


def _running(element: Element) -> Iterator[Element]:
    """Its text and formulas in order, but for mentions. A paragraph or a break gives a space."""
    if "mention" not in element.classes:
        if element.kind in ("text", "math", "paragraph", "break"):
            yield element
        for child in element.children:
            yield from _running(child)


def _formulas(element: Element) -> list[Element]:
    return [part for part in _running(element) if part.kind == "math"]


def _text(element: Element) -> str:
    """Its words on one line, with each formula between dollars."""
    parts = (f"${part.text}$" if part.kind == "math" else part.text or " " for part in _running(element))
    return " ".join("".join(parts).split())
