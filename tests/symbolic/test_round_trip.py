"""The encoding loses nothing, and its code builds it again: on the course and on every corpus."""

import tomllib
from contextlib import suppress
from fractions import Fraction
from math import prod

import pytest
import sympy
from support import CORPUS, ROOT, statements
from sympy.core.function import AppliedUndef

from stepcheck.checks.core.statement import Context, Statement
from stepcheck.checks.read import Unreadable, read_pages
from stepcheck.checks.run.pages import parse
from stepcheck.checks.symbolic import Encoded, code, decode, encode
from stepcheck.checks.symbolic.letters import plus
from stepcheck.checks.tree import BINDERS, ONE, Symbol, make, random_among, var

SOURCES = ["course", *sorted(str(path.relative_to(CORPUS)) for path in CORPUS.rglob("*.toml"))]


def steps_of_pages(pages):
    for claim in read_pages([parse(name, text).page for name, text in pages.items()]).claims:
        if claim.statement:
            yield claim.latex, claim.statement


def steps(source):
    if source == "course":
        files = sorted(ROOT.glob("derivations/*.md"))
        yield from steps_of_pages({path.name: path.read_text(encoding="utf-8") for path in files})
        return
    corpus = tomllib.loads((CORPUS / source).read_text(encoding="utf-8"))
    for page in corpus.get("page", []):
        yield from steps_of_pages({"page.md": page["text"]})
    for entry in corpus.get("claim", []):
        for claim in (entry[side] for side in ("true", "false") if side in entry):
            with suppress(Unreadable):
                yield from ((claim, step) for step in statements(entry.get("given", []), claim))


def meaning(node, bound=()):
    """The tree without the serials of its letters, and with one spelling for each of a few equal ones."""
    op, args = node.op, list(node.args)
    if op == "var":
        letter = dict(bound).get(node.symbol, node.symbol.name.rstrip("'"))
        return letter, node.symbol.sort, [meaning(size, bound) for size in node.shape]
    if op == "num":
        return node.value
    if op == "entry":
        args[1:] = [plus(index, 0) for index in args[1:]]
        args = args[:2] if args[-1] == args[0].shape[1] == ONE else args
    if (op == "entry" and args[0].shape == (ONE, ONE) and args[1] == ONE) or (op, len(args)) in _IDLE:
        return meaning(args[0], bound)
    if op == "mul" and args[-1].op == "pow" and meaning(args[-1].args[1]) == -1:
        *above, below = args
        return meaning(make("div", above[0] if len(above) == 1 else make("mul", *above), below.args[0]), bound)
    reach = BINDERS.get(op, -1) + 1
    inner = (*bound, (args[0].symbol, len(bound))) if reach else bound
    parts = [meaning(arg, inner if place < reach else bound) for place, arg in enumerate(args)]
    if op == "neg" and isinstance(parts[0], Fraction):
        return -parts[0]
    if op == "pow" and parts[1] == -1:
        return "div", None, [1, parts[0]]
    data = node.data.name.rstrip("'") if op == "apply" else node.data
    return op, data, parts or [meaning(size, bound) for size in node.shape]


_IDLE = {("and", 1), ("or", 1), ("matrix", 1)}


def is_rewritten_as_built(node):
    """SymPy's constructors take an entry out of an explicit matrix, a constant out of a mean, a factor into cases."""
    is_constant_mean = node.op == "expect" and not random_among(node.free)
    return is_constant_mean or node.op == "cases" or (node.op == "entry" and node.args[0].op == "matrix")


def regrouped(node):
    """Without the grouping, order and signs of terms and factors, which Python's operators do not keep."""
    sign, factors = signed_factors(node)
    return sign, sorted(factors, key=str)


def signed_factors(node):
    op, args = node.op, node.args
    if op == "num":
        return node.value, []
    if op in ("neg", "mul", "div"):
        parts = [signed_factors(arg) for arg in (args[:1] if op == "div" else args)]
        divisors = [("divisor", regrouped(args[1]))] if op == "div" else []
        number = prod((number for number, _ in parts), start=Fraction(-1 if op == "neg" else 1))
        return number, [*divisors, *(factor for _, factors in parts for factor in factors)]
    if op in ("add", "and", "or", "set") or node.data in ("min", "max"):
        terms = flattened(node) if op == "add" else dict.fromkeys(flattened(node))
        parts = [regrouped(part) for part in terms]
        return Fraction(1), [(op, node.data, sorted(parts, key=str))]
    return Fraction(1), [(op, node.data, list(map(regrouped, args)))]


def flattened(node):
    return [part for arg in node.args for part in (flattened(arg) if arg.op == node.op != "call" else [arg])]


def whole_meaning(step):
    laws = [(law, ((law.index.symbol, 0),) if law.index else ()) for law in step.context.laws]
    return (
        meaning(step.proposition),
        [(given.latex, meaning(given.condition)) for given in step.context.givens],
        [(law.latex, meaning(law.variable), meaning(law.law, bound), bool(bound)) for law, bound in laws],
    )


@pytest.mark.parametrize("source", [source for source in SOURCES if next(steps(source), None)])
def test_each_step_comes_back_from_its_object_and_its_code_runs(source):
    for text, step in steps(source):
        encoded = encode(step)
        decoded, _ = decode(encoded)
        assert whole_meaning(decoded) == whole_meaning(step.within_reach()), text

        functions = {part.symbol.name for part in step.proposition.walk() if part.op == "apply"}
        assert functions or not encoded.statement.atoms(AppliedUndef), text

        pasted = {}
        exec(code(encoded), pasted)
        again, _ = decode(Encoded(pasted["statement"], pasted["givens"]))
        assert len(again.context.laws) == len(decoded.context.laws), text
        if not any(map(is_rewritten_as_built, decoded.proposition.walk())):
            assert regrouped(again.proposition) == regrouped(decoded.proposition), text


def object_of(given, claim):
    return encode(*statements(given, claim))


def test_a_decimal_that_ends_in_dots_is_told_from_a_rounded_one():
    (step,) = statements([], r"\pi = 3.1415\ldots")
    assert meaning(decode(encode(step))[0].proposition) == meaning(step.proposition)


def test_an_entry_before_the_first_does_not_become_the_last():
    (step,) = statements([r"x \in \mathbb{R}^3"], "x_{1 - 1} = x_3")
    assert meaning(decode(encode(step))[0].proposition) == meaning(step.proposition)


def test_nothing_is_simplified():
    assert str(object_of(["x > 0"], "x/x = 1").statement) == "Eq(x/x, 1)"


def test_a_bound_letter_captures_no_other():
    left = object_of([r"t \in \mathbb{R}", r"g(a) := \int_0^1 a t \, dt"], "g(t) = t/2").statement.lhs
    assert left.doit() == sympy.Symbol("t", real=True) / 2


def test_a_hidden_letter_stays_apart_from_the_one_that_hides_it():
    hidden, hiding = var(Symbol("x")), var(Symbol("x", serial=1))
    encoded = encode(Statement(make("eq", hidden, hiding), Context((hidden, hiding))))
    assert str(encoded.statement) == "Eq(x', x)"


def test_givens_that_share_no_letter_with_the_claim_are_left_out():
    encoded = object_of(["a > 0", "b > a", "c > 0"], "b > 0")
    assert encoded.labels == ("a > 0", "b > a")


@pytest.mark.parametrize("letter", [r"\lambda", r"\gamma", "E", r"\mathrm{Sum}", r"\mathrm{givens}", r"\hat\mu"])
def test_a_letter_does_not_hide_a_name_that_the_code_needs(letter):
    encoded = object_of([rf"{letter} \in \mathbb{{R}}"], rf"\sum_{{k=1}}^{{2}} \Gamma({letter}) + e > \pi")
    pasted = {}
    exec(code(encoded), pasted)
    assert pasted["statement"].free_symbols == encoded.statement.free_symbols
    assert pasted["statement"].has(sympy.gamma, sympy.E)
