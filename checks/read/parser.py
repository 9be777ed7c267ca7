"""The one LaTeX grammar, from statements down to products. `atoms` has the rest.

It is recursive descent because TeX's notation depends on where one stands: a bar opens or closes, `dx` ends an
integrand, and a function without brackets takes the factors after it.
"""

from __future__ import annotations

from collections.abc import Callable

from . import atoms
from .grammar import Grammar
from .layout import BREAK, flatten
from .lexer import Token, spelled, tokenize
from .syntax import NOTHING, Syntax, Unreadable, fault, joined
from .vocabulary import ARROWS, BIG, DECORATIONS, FUNCTIONS, OTHER_RELATIONS, QUANTIFIERS, RELATIONS

MAX_OPERATORS = 90  # explicit products, quotients or postfixes in a row, each of which deepens the tree


def parse(source: str) -> Syntax:
    return parse_tokens(tokenize(source))


def parse_tokens(tokens: list[Token]) -> Syntax:
    parser = Parser(flatten(tokens))
    found = parser.separated("statements", parser.statement, BREAK)
    if parser.token.kind != "stop":
        raise parser.unexpected()
    return found


def has_relation(tokens: list[Token]) -> bool:
    """Whether a relation or an arrow stands outside every subscript."""
    scripts: list[bool] = []
    for before, token in zip([None, *tokens], tokens):
        if token.kind == "symbol" and token.text == "{":
            scripts.append(before is not None and before.text in ("_", "^"))
        elif token.kind == "symbol" and token.text == "}":
            del scripts[-1:]
        elif not any(scripts) and (token.text in _ASSERTING if token.kind == "symbol" else _is_stated(token)):
            return True
    return False


def _is_stated(token: Token) -> bool:
    return token.kind == "word" and any(sign in token.text for sign in "=<>≠≤≥≈")


_ASSERTING = RELATIONS | OTHER_RELATIONS | ARROWS


class Parser(Grammar):
    def separated(self, kind: str, part: Callable[[], Syntax], *separators: str) -> Syntax:
        parts = [part()]
        while self.accept(*separators):
            parts.append(part())
        return parts[0] if len(parts) == 1 else joined(kind, *parts)

    def statement(self) -> Syntax:
        claim = self.arrows()
        if self.accept(r"\provided", r"\forall"):
            return joined("provided", claim, self.disjunction())
        return claim

    def arrows(self) -> Syntax:
        parts = [self.disjunction()]
        while self.peek() in ARROWS:
            parts += [self._relation(), self.disjunction()]
        return parts[0] if len(parts) == 1 else joined("arrows", *parts)

    def disjunction(self) -> Syntax:
        return self.separated("or", self.conjunction, r"\or")

    def conjunction(self) -> Syntax:
        parts = [self.chain()]
        while self.accept(",", ";", r"\and") or (self.token.space == 2 and self.starts_factor()):
            if self.peek() in (r"\provided", r"\forall", r"\or") and not self._quantifies():
                break
            self.accept(r"\and")
            parts.append(self.chain())
        return parts[0] if len(parts) == 1 else joined("list", *parts)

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
        label = "".join(c for c in spelled(self.raw_argument()).replace(r"\mathrm", "") if c.isalpha() or c in "?!")
        below = spelled(self.raw_argument())
        if below == r"\sim" and label in ("iid", "ind", "indep"):
            return self.node("relation", token.start, text="\\" + label[:3])
        if below == "=" and label == "def":
            return self.node("relation", token.start, text=":=")
        if below in ("=", "<", ">", r"\le", r"\ge") and label not in ("?", "!", "d", "p", "as", "D"):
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
                terms.append(self.signed(self.term))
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
        base = self.nested(lambda: atoms.atom(self))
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
        if text == r"\prime" * text.count("\\") and text:
            for _ in range(text.count("\\")):
                base = self.node("prime", base.start, base)
            return base
        return self.node("power", base.start, base, exponent, text=text)

    def scripts(self) -> dict[str, tuple[Syntax, str]]:
        """A subscript and a superscript, in either order, each with its canonical text."""
        found: dict[str, tuple[Syntax, str]] = {}
        while self.peek() in ("^", "_"):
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
        inner = Parser(tokens)
        inner.depth = self.depth + 1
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


_POSTFIXES = {"!": "factorial", "'": "prime", r"\%": "percent"}


def _sum_of(terms: list[Syntax]) -> Syntax:
    return terms[0] if len(terms) == 1 else joined("add", *terms)
