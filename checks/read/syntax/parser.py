"""The one LaTeX grammar, from statements down to products. `atoms` has the rest.

It is recursive descent because TeX's notation depends on where one stands: a bar opens or closes, `dx` ends an
integrand, and a function without brackets takes the factors after it.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from . import atoms
from .braces import bare_braces, with_a_sign, without_braces, without_labelled_braces
from .doubts import BRACES, TERMS, UNDERBRACE, Doubt
from .grammar import Grammar
from .layout import BREAK, flatten
from .lexer import Token, spelled, tokenize
from .nodes import NOTHING, Syntax, Unreadable, fault, joined
from .reach import free_letters
from .relations import is_relation
from .vocabulary import ARROWS, BIG, DECORATIONS, FUNCTIONS, QUANTIFIERS, RELATIONS

MAX_OPERATORS = 90  # explicit products, quotients or postfixes in a row, each of which deepens the tree


class Parsed(NamedTuple):
    syntax: Syntax
    doubts: frozenset[Doubt]


def parse(source: str) -> Syntax:
    return parse_tokens(tokenize(source)).syntax


def parse_tokens(tokens: list[Token], other: frozenset[Doubt] = frozenset()) -> Parsed:
    """The formula's syntax, with the less usual reading of the doubts in `other`."""
    tokens = without_labelled_braces(tokens) if UNDERBRACE in other else tokens
    braces = bare_braces(tokens)
    parser = Parser(flatten(without_braces(tokens, with_a_sign(tokens, braces) if BRACES in other else braces)), other)
    found = parser.separated("statements", parser.statement, BREAK)
    if parser.token.kind != "stop":
        raise parser.unexpected()
    return Parsed(found, frozenset(parser.doubts | ({BRACES} if braces else set())))


def has_relation(tokens: list[Token]) -> bool:
    """Whether a relation or an arrow stands outside every subscript. In brackets, `\\mid` only parts the contents."""
    scripts: list[bool] = []
    depth = 0
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None]):
        text = token.text if token.kind == "symbol" else ""
        depth += (text in _OPENERS) - (text in _CLOSERS)
        scripted = before is not None and before.text in ("_", "^")
        if text == "{":
            scripts.append(scripted)
        elif text == "}":
            del scripts[-1:]
        elif any(scripts) or scripted or (depth > 0 and text in _SEPARATORS):
            continue
        elif is_relation(text) or _is_stated(token):
            return True
        elif text == "|" and len(tokens) == 3 and before and after and "number" in (before.kind, after.kind):
            return True  # 3 | 7
    return False


def _is_stated(token: Token) -> bool:
    return token.kind == "word" and any(is_relation(character) for character in token.text)


_OPENERS, _CLOSERS = ("(", "[", r"\{", r"\langle"), (")", "]", r"\}", r"\rangle")
_SEPARATORS = (r"\mid", "∣", r"\parallel")


class Parser(Grammar):
    def __init__(self, tokens: list[Token], other: frozenset[Doubt] = frozenset()) -> None:
        super().__init__(tokens, other)
        # An operator looks past its operand, and what it saw there is then parsed again.
        self._atoms: dict[tuple[Token, str], tuple[Syntax, int]] = {}

    def separated(self, kind: str, part: Callable[[], Syntax], *separators: str) -> Syntax:
        parts = [part()]
        while self.accept(*separators):
            parts.append(part())
        return parts[0] if len(parts) == 1 else joined(kind, *parts)

    def statement(self) -> Syntax:
        claim = self.arrows()
        while self.peek() in _PROVISOS:
            text = "if" if self.take().text == r"\provided" else "all"
            claim = joined("provided", claim, self.disjunction(), text=text)
        return claim

    def arrows(self) -> Syntax:
        parts = [self.disjunction()]
        while self.peek() in ARROWS:
            parts += [self._relation(), self.disjunction()]
        return parts[0] if len(parts) == 1 else joined("arrows", *parts)

    def disjunction(self) -> Syntax:
        return self.separated("or", self.conjunction, r"\or")

    def conjunction(self) -> Syntax:
        parts, apart = [self.chain()], False
        while self._goes_on():
            if self.peek() in (*_PROVISOS, r"\or") and not self._quantifies():
                break
            self.accept(r"\and")
            apart = self.token.space == 2 or (apart and parts[-1].kind != "chain")  # as in `\quad a, b > 0`
            parts.append(self.chain())
            if apart and parts[-1].kind == "chain":
                parts[-1] = parts[-1]._replace(text="apart")
        for first, second in zip(parts, parts[1:]) if not self.depth else ():
            _refuse_shared_bounds(first, second)
        return parts[0] if len(parts) == 1 else joined("list", *parts)

    def _goes_on(self) -> bool:
        """Take what parts the items of a list. A comma that ends a cell is only punctuation."""
        following = self.tokens[self.index + 1]
        if self.peek() == "," and (following.kind == "end" or following.text in ("&", BREAK)):
            return False
        return self.accept(",", ";", r"\and") or (self.token.space == 2 and self.starts_factor())

    def chain(self) -> Syntax:
        start = self.token.start
        if self.peek() in QUANTIFIERS:
            return self.nested(self._quantifier)
        if self.accept(r"\neg"):
            return self.node("not", start, self.nested(self.chain))
        parts = [self.expression()]
        while self.peek() in RELATIONS or self.peek() == r"\overset" or self._is_signature(parts):
            parts += [self._relation(), self.expression()]
        return parts[0] if len(parts) == 1 else joined("chain", *parts)

    def _is_signature(self, parts: list[Syntax]) -> bool:
        return len(parts) == 1 and self.peek() == ":" and self.depth == 0

    def _relation(self) -> Syntax:
        token = self.take()
        if token.text != r"\overset":
            return self.node("relation", token.start, text=token.text)
        above = self.raw_argument()
        atoms.refuse_decimals(above)
        label = "".join(c for c in spelled(above).replace(r"\mathrm", "") if c.isalpha() or c in "?!")
        below = spelled(self.raw_argument())
        if below == r"\sim" and label in ("iid", "ind", "indep"):
            return self.node("relation", token.start, text="\\" + label[:3])
        if below == "=" and label in ("def", "Delta", "triangle"):
            return self.node("relation", token.start, text=":=")
        changed = label in _OTHER_MEANINGS or spelled(above) == "." or has_relation(above)
        if below in ("=", "<", ">", r"\le", r"\ge") and not changed:
            return self.node("relation", token.start, text=below)  # the label only gives a reason
        raise fault("unsupported", self.node("relation", token.start), "This relation has no checkable meaning.")

    def _quantifies(self) -> bool:
        return self.peek() == r"\forall" and any(token.text == ":" for token in self.tokens[self.index :])

    def _quantifier(self) -> Syntax:
        token = self.take()
        name = "unique" if self.accept("!") else token.text[1:]
        heads = [self.chain()]
        while heads[-1].kind != "chain" and self.peek() == "," and self.tokens[self.index + 1].kind != "stop":
            self.take()
            heads.append(self.chain())
        self.expect(":", ",")
        head = heads[0] if len(heads) == 1 else joined("list", *heads)
        letters = {(item.args[0] if item.kind == "chain" else item).key for item in heads}
        resume, body = self.index, self.disjunction()
        if self.peek() in ARROWS:  # the scope runs past an arrow only if the letter is used there
            end = self.index
            self.index = resume
            longer = self.arrows()
            if any(part.key in letters for later in longer.args[1:] for part in later.walk()):
                body = longer
            else:
                self.index = end
        return self.node("quantifier", token.start, head, body, text=name)

    def expression(self) -> Syntax:
        start = self.token.start
        terms = [self.node("pm", start, NOTHING, self.term()) if self.accept(r"\pm") else self.signed(self.term)]
        while self.peek() in ("+", "-", r"\pm") and self.differential.absent:
            if self.accept(r"\pm"):
                terms = [joined("pm", _sum_of(terms), self.term())]
            else:
                terms = _with_evaluated_terms(self, [*terms, self.signed(self.term)])
        return _sum_of(terms)

    def signed(self, operand: Callable[[], Syntax]) -> Syntax:
        start, negative = self.token.start, False
        while self.peek() in ("+", "-"):
            negative ^= self.take().text == "-"
        found = operand()
        return self.node("neg", start, found) if negative else found

    def term(self) -> Syntax:
        left = self.product()
        for _ in range(MAX_OPERATORS):
            if self.peek() in ("|", r"\rvert") and self.peek(1) == "_" and not self.closer:
                self.take()
                left = self.node("at", left.start, left, *self.limits())
            elif self.peek() in ("/", r"\cdot", r"\times", "*") and self.differential.absent:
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
            if self.token.space == 2 and self.token.kind != "word":
                break
            if bare and (self.token.space or self.peek() in FUNCTIONS | BIG | {r"\int"}):
                break
            factors.append(self.factor())
        return factors[0] if len(factors) == 1 else joined("product", *factors)

    def starts_factor(self) -> bool:
        if self.peek() in ("|", r"\|"):
            return self.peek() != self.closer and self.peek(1) != "_" and self.closer != "||"
        if self.at_differential():
            return False
        return self.token.kind in ("number", "letter", "word", "begin") or self.peek() in atoms.ATOMS

    def at_differential(self, ahead: int = 0) -> bool:
        return self.integrating and self.peek(ahead) == "d" and atoms.starts_name(self.tokens[self.index + ahead + 1])

    def factor(self) -> Syntax:
        base = self._atom()
        for _ in range(MAX_OPERATORS):
            if self.peek() == "!" and self._is_not_a_factorial(base):
                hint = r"Write `\ne` for unequal, `(n!)!` for two factorials, or a double factorial as a `\prod`."
                raise Unreadable("ambiguous", "This `!` may not be a factorial.", *self.token[2:4], hint)
            if self.peek() in _POSTFIXES:
                base = self.node(_POSTFIXES[self.take().text], base.start, base)
            elif self.peek() in ("^", "_"):
                base = self._scripted(base)
            else:
                return base
        raise self.too_deep()

    def _atom(self) -> Syntax:
        if self.integrating:  # a differential in it would have to be found again
            return self.nested(lambda: atoms.atom(self))
        key, start = (self.token, self.closer), self.index
        if key not in self._atoms:
            self._atoms[key] = self.nested(lambda: atoms.atom(self)), self.index - start
        found, length = self._atoms[key]
        self.index = start + length
        return found

    def _is_not_a_factorial(self, base: Syntax) -> bool:
        after = self.tokens[self.index + 1]
        return after.text == "!" or (after.text == "=" and after.start == self.token.end > base.end + 1)

    def _scripted(self, base: Syntax) -> Syntax:
        scripts = self.scripts()
        if "_" in scripts:
            if base.kind == "group" and base.text == "[]" and "^" in scripts and scripts["^"][1] not in ("2", "T"):
                return self.node("at", base.start, base, scripts["_"][0], scripts["^"][0])
            base = self.node("sub", base.start, base, scripts["_"][0], text=scripts["_"][1])
        if "^" not in scripts:
            return base
        exponent, text = scripts["^"]
        if base.kind == "power" and base.text.isdigit() and text.isdigit():
            message = "These two exponents are printed side by side, like one number."
            raise fault("ambiguous", self.node("power", base.start), message, "Put the first power in brackets.")
        if text == r"\prime" * text.count("\\") and text:
            for _ in range(text.count("\\")):
                base = self.node("prime", base.start, base)
            return base
        return self.node("power", base.start, base, exponent, text=text)

    def scripts(self) -> dict[str, tuple[Syntax, str]]:
        """A subscript and a superscript, in either order, each with its canonical text."""
        found: dict[str, tuple[Syntax, str]] = {}
        while self.peek() in ("^", "_"):
            if found and self.tokens[self.index - 1].braced:  # {x_i}_j
                break
            if self.peek() in found:
                raise self.unexpected("Use braces to say which script belongs to which.")
            mark = self.take().text
            start = self.token.start
            tokens = self.raw_argument()
            found[mark] = (self._script(tokens, start), spelled(tokens))
        return found

    def _script(self, tokens: list[Token], start: int) -> Syntax:
        r"""A script such as `+`, `*` or `\min` is no expression, but may still be part of a name."""
        if len({token.text for token in tokens}) <= 1 and all(token.kind == "symbol" for token in tokens):
            return self.node("label", start, text=spelled(tokens))
        inner = Parser(tokens, self.other)
        inner.depth, inner.doubts = self.depth + 1, self.doubts
        found = inner.separated("provided", inner.disjunction, ":", r"\mid")
        if inner.token.kind != "stop":
            raise inner.unexpected()
        return found

    def limits(self) -> tuple[Syntax, Syntax]:
        scripts = self.scripts()
        return scripts.get("_", (NOTHING,))[0], scripts.get("^", (NOTHING,))[0]

    def raw_argument(self) -> list[Token]:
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
        self.split_digit()
        return self.nested(lambda: atoms.atom(self))


_PROVISOS = (r"\provided", r"\forany", r"\forall")
_OTHER_MEANINGS = ("?", "!", "d", "p", "P", "as", "ae", "D", "mathcalD", "law", "dist", "cdot", "circ", "approx", "not")
_POSTFIXES = {"!": "factorial", "'": "prime", r"\%": "percent"}


def _refuse_shared_bounds(first: Syntax, second: Syntax) -> None:
    """`0 < a, b < 1` puts both letters between the bounds to some readers, and gives each one bound to others."""
    if all(part.kind == "chain" and len(part.args) == 3 and not part.text for part in (first, second)):
        (low, above, one), (other, below, _) = first.args, second.args
        rising = {above.text, below.text} <= {"<", r"\le"}
        if rising and not free_letters(low) and one.key and other.key and one.key != other.key:
            message = "Readers would disagree on whether both letters have both bounds."
            raise fault(
                "ambiguous", joined("", first, second), message, r"Write `a, b \in (0, 1)`, or each bound in full."
            )


def _with_evaluated_terms(parser: Grammar, terms: list[Syntax]) -> list[Syntax]:
    r"""In `x^3 + x^2 \Big|_1^2`, the bar is for each term before it that has its letter."""
    *earlier, last = terms
    bar = last.args[0] if last.kind == "neg" else last
    if bar.kind != "at" or bar.start != bar.args[0].start or bar.args[0].kind == "group":
        return terms
    letters = free_letters(bar.args[0])
    plain = list(takewhile(lambda term: not any(p.kind in ("at", "integral") for p in term.walk()), earlier[::-1]))
    count = max((at + 1 for at, term in enumerate(plain) if letters & free_letters(term)), default=0)
    if not count or parser.takes_other(TERMS):
        return terms
    own = last._replace(args=bar.args[:1]) if last.kind == "neg" else bar.args[0]
    body = joined("add", *earlier[-count:], own)
    return [*earlier[:-count], bar._replace(args=(body, *bar.args[1:]), start=body.start)]


def _sum_of(terms: list[Syntax]) -> Syntax:
    return terms[0] if len(terms) == 1 else joined("add", *terms)
