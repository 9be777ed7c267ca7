"""The grammar of terms: sums, products, and factors with their scripts."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from .atoms.table import ATOMS, atom
from .doubts import TERMS, Doubt
from .grammar import Grammar
from .layout import WIDE
from .lexer import Token, spelled
from .nodes import NOTHING, Syntax, Unreadable, fault, joined, joined_if_several
from .reach import free_letters
from .vocabulary import BIG, DECORATIONS, FUNCTIONS

MAX_OPERATORS = 90  # explicit products, quotients or postfixes in a row, each of which deepens the tree
_POSTFIXES = {"!": "factorial", "'": "prime", r"\%": "percent"}


class _Script(NamedTuple):
    syntax: Syntax
    text: str  # its canonical LaTeX


class TermParser(Grammar):
    """The rules from a sum down to a factor. `Parser` adds those for statements."""

    def __init__(self, tokens: list[Token], other: frozenset[Doubt] = frozenset()) -> None:
        super().__init__(tokens, other)
        # An operator looks past its operand, and what it saw there is then parsed again.
        self._atoms: dict[tuple[Token, str], tuple[Syntax, int]] = {}

    def separated(self, kind: str, part: Callable[[], Syntax], *separators: str) -> Syntax:
        """One part, or a node of this kind for several with separators between them."""
        parts = [part()]
        while self.accept(*separators):
            parts.append(part())
        return joined_if_several(kind, parts)

    def expression(self) -> Syntax:
        """Terms with `+`, `-` or `±` between them."""
        start = self.token.start
        terms = [self.node("pm", start, NOTHING, self.term()) if self.accept(r"\pm") else self.signed(self.term)]
        while self.peek() in ("+", "-", r"\pm") and self.differential.absent:
            if self.accept(r"\pm"):
                terms = [joined("pm", joined_if_several("add", terms), self.term())]
            else:
                terms = _with_evaluated_terms(self, [*terms, self.signed(self.term)])
        return joined_if_several("add", terms)

    def signed(self, operand: Callable[[], Syntax]) -> Syntax:
        """The operand, with the signs before it."""
        start, negative = self.token.start, False
        while self.peek() in ("+", "-"):
            if self.take().text == "-":
                negative = not negative
        found = operand()
        return self.node("neg", start, found) if negative else found

    def term(self) -> Syntax:
        r"""Products with `/` or `\cdot` between them, or a bar after them that evaluates them."""
        left = self.product()
        for _ in range(MAX_OPERATORS):
            if self.peek() in ("|", r"\rvert") and self.peek(1) == "_" and not self.closer:
                self.take()
                left = self.node("at", left.start, left, *self.limits())
            elif self.peek() in ("/", r"\cdot", r"\times", r"\otimes", "*") and self.differential.absent:
                if self.peek() == r"\cdot" and self.at_differential(1):
                    self.take()
                    return left
                operator = self.take().text
                left = joined("slash" if operator == "/" else "times", left, self.signed(self.product), text=operator)
            else:
                return left
        raise self.too_deep()

    def product(self, bare: bool = False) -> Syntax:
        """Factors side by side. A `bare` one is a function's argument, and ends at a space or the next function."""
        factors = [self.factor()]
        while self.starts_factor() and self.differential.absent:
            if self.token.space == WIDE and self.token.kind != "word":
                break
            if bare and (
                self.token.space
                or self.peek() in FUNCTIONS | BIG | {r"\int", r"\iint", r"\iiint"}
                or self._at_dots_of_product(factors)
            ):
                break
            factors.append(self.factor())
        return joined_if_several("product", factors)

    def _at_dots_of_product(self, factors: list[Syntax]) -> bool:
        r"""Whether dots come next, other than those of `3.14\ldots`."""
        return self.peek() == r"\dots" and "." not in factors[-1].text

    def starts_factor(self) -> bool:
        """Whether the next token can start another factor of this product."""
        if self.peek() in ("|", r"\|"):
            return self.peek() != self.closer and self.peek(1) != "_" and self.closer != "||"
        if self.at_differential():
            return False
        return self.token.kind in ("number", "letter", "word", "begin") or self.peek() in ATOMS

    def at_differential(self, ahead: int = 0) -> bool:
        """Whether the `dx` of an open integral stands here."""
        return self.integrating and self.peek(ahead) == "d" and self.starts_name(ahead + 1)

    def factor(self) -> Syntax:
        """An atom, with its scripts, primes and other marks."""
        base = self._remembered_atom()
        for _ in range(MAX_OPERATORS):
            if self.peek() == "!" and self._is_not_a_factorial(base):
                hint = r"Write `\ne` for unequal, `(n!)!` for two factorials, or a double factorial as a `\prod`."
                raise Unreadable(
                    "ambiguous", "This `!` may not be a factorial.", self.token.start, self.token.end, hint
                )
            if self.peek() in _POSTFIXES:
                base = self.node(_POSTFIXES[self.take().text], base.start, base)
            elif self.peek() in ("^", "_"):
                base = self._scripted(base)
            else:
                return base
        raise self.too_deep()

    def atom(self) -> Syntax:
        return self.nested(lambda: atom(self))

    def _remembered_atom(self) -> Syntax:
        if self.integrating:  # a differential in it would have to be found again
            return self.atom()
        key, start = (self.token, self.closer), self.index
        if key not in self._atoms:
            self._atoms[key] = self.atom(), self.index - start
        found, length = self._atoms[key]
        self.index = start + length
        return found

    def _is_not_a_factorial(self, base: Syntax) -> bool:
        """Whether the next `!` belongs to `!!`, or to a spaced `!=`."""
        after = self.tokens[self.index + 1]
        return after.text == "!" or (after.text == "=" and after.start == self.token.end > base.end + 1)

    def _scripted(self, base: Syntax) -> Syntax:
        """The base with the scripts that follow it. `[F]_a^b` is F evaluated between its limits."""
        below, above = self._scripts()
        if below and above and base.kind == "group" and base.text == "[]" and above.text not in ("2", "T"):
            return self.node("at", base.start, base, below.syntax, above.syntax)
        if below and above and base.kind == "group" and base.text == "[]":  # or else an entry, squared or transposed
            return self.node("at", base.start, base, below.syntax, above.syntax, text=below.text)
        if below:
            base = self.node("sub", base.start, base, below.syntax, text=below.text)
        return self._raised(base, above) if above else base

    def _raised(self, base: Syntax, exponent: _Script) -> Syntax:
        if base.kind == "power" and base.text.isdigit() and exponent.text.isdigit():
            message = "These two exponents are printed side by side, like one number."
            raise fault("ambiguous", self.node("power", base.start), message, "Put the first power in brackets.")
        primes = exponent.text.count(r"\prime")
        if primes and exponent.text == r"\prime" * primes:
            for _ in range(primes):
                base = self.node("prime", base.start, base)
            return base
        return self.node("power", base.start, base, exponent.syntax, text=exponent.text)

    def _scripts(self) -> tuple[_Script | None, _Script | None]:
        """The subscript and the superscript, which may be written in either order."""
        found: dict[str, _Script] = {}
        while self.peek() in ("^", "_"):
            if found and self.previous.braced:  # {x_i}_j
                break
            if self.peek() in found:
                raise self.unexpected("Use braces to say which script belongs to which.")
            mark = self.take().text
            start = self.token.start
            tokens = self.raw_argument()
            found[mark] = _Script(self._script(tokens, start), spelled(tokens))
        return found.get("_"), found.get("^")

    def _script(self, tokens: list[Token], start: int) -> Syntax:
        r"""A script such as `+`, `*` or `\min` is no expression, but may still be part of a name."""
        if len({token.text for token in tokens}) <= 1 and all(token.kind == "symbol" for token in tokens):
            return self.node("label", start, text=spelled(tokens))
        inner = type(self)(tokens, self.other)
        inner.depth, inner.doubts = self.depth + 1, self.doubts
        found = inner.separated("provided", inner.disjunction, ":", r"\mid")
        if inner.token.kind != "stop":
            raise inner.unexpected()
        return found

    def limits(self) -> tuple[Syntax, Syntax]:
        """What stands below and above an operator."""
        below, above = self._scripts()
        return below.syntax if below else NOTHING, above.syntax if above else NOTHING

    def raw_argument(self) -> list[Token]:
        """The tokens of a command's argument, unparsed."""
        self.split_digit()
        if not self.accept("{"):
            start = self.index
            if self.peek() in DECORATIONS or self.peek() == r"\frac":
                self.argument()
            else:
                self.take()
            return self.tokens[start : self.index]
        start, depth = self.index, 1
        while depth:
            if self.token.kind == "stop":
                raise self.unexpected("Add the missing `}`.")
            depth += {"{": 1, "}": -1}.get(self.peek(), 0)
            self.take()
        return self.tokens[start : self.index - 1]

    def argument(self) -> Syntax:
        """A command's argument: what braces hold, or else one atom or digit."""
        self.split_digit()
        return self.atom()


def _with_evaluated_terms(parser: Grammar, terms: list[Syntax]) -> list[Syntax]:
    r"""In `x^3 + x^2 \Big|_1^2`, the bar is for each term before it that has its letter."""
    *earlier, last = terms
    bar = last.content if last.kind == "neg" else last
    if bar.kind != "at":
        return terms
    body, below, above = bar.args
    if bar.start != body.start or body.kind == "group":  # `\left.` or a bracket shows where the body starts
        return terms
    letters = free_letters(body)
    plain = takewhile(lambda term: not term.contains("at", "integral"), reversed(earlier))
    count = max((back for back, term in enumerate(plain, 1) if letters & free_letters(term)), default=0)
    if not count or parser.takes_other(TERMS):
        return terms
    signed_body = last.with_args(body) if last.kind == "neg" else body
    longer = joined("add", *earlier[-count:], signed_body)
    return [*earlier[:-count], bar._replace(args=(longer, below, above), start=longer.start)]
