"""Every way in which a book may mean a member of a chain, each written out in the notation of pages.

A book does not say whether `2\\frac12` is a mixed number or a product, or what the base of `\\log` is. So `_Speller`
asks `pick` at each such point, and `readings` runs it once for every combination of answers.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from ..compare.values import Reading, Skip, Slot, placeholder
from .numerals import LARGEST_EXPONENT, Numeral, numeral
from .spellings import CURRENCIES
from .tokens import Token

MOST_READINGS = 48
MOST_TOKENS = 2_000
T = TypeVar("T")

_BARS = {"|": "|", r"\lvert": "|", r"\rvert": "|"} | {
    name: name for name in (r"\lfloor", r"\rfloor", r"\lceil", r"\rceil")
}
_TRIGONOMETRIC = (r"\sin", r"\cos", r"\tan", r"\cot", r"\sec", r"\csc")
_PAIR = re.compile(r"\d+,(?:\d\d?|\d{4,})")
_PERCENT = {"%": 100, "‰": 1000}
_PRODUCT = (r"\times", r"\cdot")
_PI = Slot(Numeral(Fraction(314159265358979323846, 10**20), Fraction(0), 21, False), "pi")


@dataclass(frozen=True)
class Conventions:
    marks: tuple[str, ...] = (".",)
    log_base: str = "any"


def is_closed(tokens: list[Token]) -> bool:
    """Whether there is nothing here but numbers, constants, units and operations."""
    for token, after in zip(tokens, [*tokens[1:], None]):
        if token.kind in ("letter", "word", "command", "other"):
            if (
                token.text not in _BARS
                and token.text != r"\pi"
                and (token.text != "e" or not after or after.text != "^")
            ):
                return False
        elif not all(map(is_closed, token.parts)):
            return False
    return bool(tokens)


def readings(tokens: list[Token], conventions: Conventions) -> list[Reading]:
    """The likeliest first. Raises Skip if there is none."""
    if sum(1 for token in tokens for _ in token.walk()) > MOST_TOKENS:
        raise Skip("too-large", f"It has more than {MOST_TOKENS:,} symbols.")
    found: list[Reading] = []
    failures: list[Skip] = []
    pending: list[tuple[int, ...]] = [()]
    while pending:
        if len(found) + len(failures) > MOST_READINGS:
            raise Skip("ambiguous", "It can be read in too many ways.")
        speller = _Speller(conventions, pending.pop())
        try:
            found.append(speller.reading(tokens))
        except Skip as failure:
            failures.append(failure)
        pending += speller.alternatives
    if not found:
        raise failures[0]
    return found


class _Speller:
    def __init__(self, conventions: Conventions, answers: tuple[int, ...]) -> None:
        self.conventions, self.answers = conventions, answers
        self.picked: dict[str, int] = {}
        self.alternatives: list[tuple[int, ...]] = []
        self.slots: list[Slot] = []
        self.traits: set[str] = set()

    def pick(self, question: str, options: Sequence[T]) -> T:
        if question not in self.picked:
            path = tuple(self.picked.values())
            if len(path) >= len(self.answers):
                self.alternatives += [(*path, index) for index in range(1, len(options))]
            self.picked[question] = self.answers[len(path)] if len(path) < len(self.answers) else 0
        return options[self.picked[question]]

    def reading(self, tokens: list[Token]) -> Reading:
        tokens = self._trimmed(tokens)
        labels = [part for token in tokens for part in token.walk() if part.kind == "label"]
        angle = tokens[-1].text == "°" and any(token.text in _TRIGONOMETRIC for token in tokens)
        if len(labels) == 1 and labels[0] is tokens[-1] and not angle:  # a last unit covers all that is before it
            shape = rf"({self.spell(tokens[:-1])})\cdot{self._slot(Slot(None, labels[0].text))}"
        else:
            shape = self.spell(tokens)
        numbers = [slot for slot in self.slots if slot.number]
        lone = len(numbers) == 1 and not self.traits & {"operation", "pi"}
        return Reading(shape, tuple(self.slots), lone, frozenset(self.traits))

    def _trimmed(self, tokens: list[Token]) -> list[Token]:
        """Prose may number a calculation ("Step 2: …") or exclaim at its result."""
        if len(tokens) > 2 and tokens[0].prose and tokens[0].kind == "number" and tokens[1].text == ":":
            tokens = self.pick("numbered", [tokens, tokens[2:]])
        first, last = tokens[0], tokens[-1]
        if first.prose and first.kind == "number" and " " in first.text and len(tokens) > 1:  # "Row 3 100 + 5"
            tokens = self.pick("row", [tokens, [replace(first, text=first.text.partition(" ")[2]), *tokens[1:]]])
        if len(tokens) > 1 and last.text == "()" and last.gap and len(last.parts[0]) == 1:  # an equation's number
            tokens = self.pick("tagged", [tokens, tokens[:-1]]) if tokens[-2].kind in ("number", "label") else tokens
        if len(tokens) > 1 and tokens[-1].prose and tokens[-1].text == "!":
            factorial = tokens[-2].kind == "bracket" or (tokens[-2].kind == "number" and len(tokens[-2].text) < 3)
            tokens = self.pick("exclaimed", [tokens, tokens[:-1]]) if factorial else tokens[:-1]
        return tokens

    def _slot(self, slot: Slot) -> str:
        self.slots.append(slot)
        return placeholder(len(self.slots) - 1)

    def spell(self, tokens: list[Token], exact: bool = False) -> str:
        """`exact` says that whole numbers here are counts, as in an exponent, and were never rounded."""
        rest = tokens[::-1]
        parts: list[str] = []
        while rest:
            if rest[-1].kind == "operator":
                parts.append(self._operator(rest, parts, exact))
            elif rest[-1].text in _BARS:
                self.traits.add("operation")
                parts.append(_BARS[rest.pop().text] + " ")
            else:
                if parts and parts[-1][-1] in ")}" and not parts[-1].startswith("/"):
                    self.traits.add("operation")
                parts.append(self._factor(rest, exact))
        return "".join(parts)

    def _operator(self, rest: list[Token], parts: list[str], exact: bool) -> str:
        sign = rest.pop()
        if parts or sign.text != "-":
            self.traits.add("operation")
        if sign.text in ("+", "-", *_PRODUCT):
            return sign.text + " "
        self.traits.add("quotient")
        if sign.text == ":":
            self.traits.add("colon")
        negative = "-" if rest and rest[-1].text == "-" and rest.pop() else ""
        below = [self._factor(rest, exact, divisor=True)]
        # (a)/(b)(c), 1/2 ÷ 1/4 and 5·4/2·1 are all written by people who mean the divisor to run on.
        while rest and self._may_run_on(sign, rest[-1], parts):
            operator = rest.pop().text + " " if rest[-1].kind == "operator" else ""
            below.append(operator + self._factor(rest, exact))
        return rf"/({negative}{''.join(below)})" + r"\cdot " * bool(rest and self._is_factor(rest[-1]))

    def _may_run_on(self, sign: Token, following: Token, parts: list[str]) -> bool:
        if self._is_factor(following):
            return self.pick("juxtaposed", (True, False))
        if following.text == "/" and sign.text != "/":
            return self.pick("fractions", (True, False))
        product_above = len(parts) > 2 and parts[-2].strip() in _PRODUCT
        return following.text in _PRODUCT and product_above and self.pick("products", (False, True))

    @staticmethod
    def _is_factor(token: Token) -> bool:
        return token.kind != "operator" and token.text not in _BARS

    def _factor(self, rest: list[Token], exact: bool, divisor: bool = False) -> str:
        if not rest:
            raise Skip("syntax", "It ends with an operator.")
        exact = exact or (len(rest) > 1 and rest[-2].text == "!")
        text = self._base(rest, exact, divisor)
        while rest and rest[-1].kind in ("script", "mark", "label"):
            token = rest.pop()
            if token.kind == "label":
                text = rf"({text}\cdot{self._slot(Slot(None, token.text))})"
            elif token.text in _PERCENT:
                self.traits.add("percent")
                scaled = self.pick("percent", (True, False))  # or else the sign is a label
                text = rf"(\frac{{{text}}}{{{_PERCENT[token.text]}}})" if scaled else text
            elif token.text == "!" and rest and rest[-1].text == "!":
                raise Skip("notation", "A double factorial is not read.")
            elif token.text in ("^", "!") and not (token.parts and rest and rest[-1].text == "^"):
                if token.prose and rest and rest[-1].text == "/" and not rest[-1].gap:
                    self.traits.add("unbracketed")
                self.traits.update(("operation", "tabled", "power"))
                text = f"({text}^{{{self.spell(token.parts[0], True)}}})" if token.parts else f"({text}!)"
            elif token.text not in CURRENCIES:
                raise Skip("notation", "A subscript or a mark may change what a number means.")
        return text

    def _base(self, rest: list[Token], exact: bool, divisor: bool) -> str:
        token = rest.pop()
        if token.kind == "number":
            return self._number(token, rest, exact, divisor)
        if token.kind == "mark" and token.text in CURRENCIES and rest:
            return self.spell([rest.pop()]) if rest[-1].kind == "operator" else self._base(rest, exact, divisor)
        if token.kind == "bracket" and token.text in ("()", "[]", r"\{\}"):
            inside = self.spell(token.parts[0], exact)
            if _may_be_tuple(token):
                self.traits.add("enclosed")
            return f"({inside})"
        if token.text == r"\pi":
            self.traits.add("pi")
            return self._slot(_PI)
        self.traits.add("operation")
        if token.text == "e":
            self.traits.add("e")
            return "e"
        if token.text != r"\frac":
            self.traits.add("tabled")
        else:
            self.traits.add("quotient")
        if token.text == "√" and token.prose and rest and rest[-1].kind == "operator" and not rest[-1].gap:
            self.traits.add("unbracketed")
        if token.kind == "call":
            return self._call(token, exact)
        if token.kind == "function":
            return self._function(token.text, rest)
        raise Skip("syntax", "It is not a whole expression.")

    def _numeral(self, token: Token) -> Numeral:
        marks = self.conventions.marks
        mark = marks[0] if token.text.isdigit() else self.pick("mark", marks)
        if mark != marks[0]:
            self.traits.add("other-mark")
        if found := numeral(token.text, mark):
            return found
        raise Skip("number", f"`{token.text[:40]}` may be a list, or a number with another decimal mark.")

    def _number(self, token: Token, rest: list[Token], exact: bool, divisor: bool) -> str:
        number = self._numeral(token)
        if token.text == "10" and rest and (exponent := _whole_exponent(rest[-1])) is not None:
            rest.pop()
            self.traits.add("power-of-ten")
            return self._slot(Slot(Numeral(Fraction(1), Fraction(1), 1, True).shifted(exponent), "count"))
        scientific = len(rest) > 2 and rest[-1].text in _PRODUCT and rest[-2].text == "10"
        exponent = _whole_exponent(rest[-3]) if scientific else None
        if exponent is not None and (not divisor or self.pick("scientific", (True, False))):
            del rest[-3:]
            return self._slot(Slot(number.shifted(exponent), "operand"))
        text = self._slot(Slot(number, "count" if exact and number.whole else "operand"))
        fraction = _proper_fraction(rest) if number.whole else 0
        if fraction and (rest[-1].kind == "number" or self.pick("mixed", (True, False))):
            self.traits.add("operation")
            return f"({text}+{self.spell([rest.pop() for _ in range(fraction)], True)})"
        if rest and rest[-1].kind == "number":
            raise Skip("number", "Two numbers stand side by side.")
        return text

    def _call(self, token: Token, exact: bool) -> str:
        first = self.spell(token.parts[0], exact or token.text == r"\binom")
        if token.text in (r"\frac", r"\binom"):
            second = self.spell(token.parts[1], exact or token.text == r"\binom")
            return f"({token.text}{{{first}}}{{{second}}})"
        degree = "".join(part.text for part in token.parts[1]) if token.parts[1:] else "23"[token.text == "∛"]
        if not degree.isdigit():
            raise Skip("notation", "The degree of a root is not a whole number.")
        return rf"(\sqrt[{degree}]{{{first}}})"

    def _function(self, name: str, rest: list[Token]) -> str:
        scripts = {}
        while rest and rest[-1].kind == "script":
            script = rest.pop()
            scripts[script.text] = script.parts[0]
        power = scripts.get("^", [])
        if [token.text for token in power] == ["-", "1"] and name in _TRIGONOMETRIC[:3]:
            name, power = rf"\arc{name[1:]}", []
        if power and (name == r"\exp" or power[0].text == "-"):
            raise Skip("notation", "This power of a function may mean something else.")
        self.traits.add("function")
        if name in _TRIGONOMETRIC or name.startswith(r"\arc"):
            self.traits.add("trigonometry")
        first = len(self.slots)
        argument = self._argument(rest)
        if name in _TRIGONOMETRIC:
            marked = [index for index in range(first, len(self.slots)) if self.slots[index].role == "°"]
            for index in marked:
                self.slots[index] = Slot(Numeral(Fraction(1), Fraction(1), 1, True), "count")
            in_degrees = marked or ("pi" not in self.traits and self.pick("degrees", (False, True)))
            text = rf"{name}({argument}\cdot\frac{{\pi}}{{180}})" if in_degrees else f"{name}({argument})"
        elif name.startswith(r"\arc"):
            self.traits.add("angle")
            text = f"{name}({argument})" + self.pick("degrees", ("", r"\cdot\frac{180}{\pi}"))
        elif name in (r"\log", r"\lg"):
            text = rf"\frac{{\ln({argument})}}{{\ln({self._log_base(name, scripts.get('_'))})}}"
        else:
            text = f"{name}({argument})"
        if rest and rest[-1].kind == "script":
            raise Skip("ambiguous", "The power may be inside the function or outside it.")
        return f"(({text})^{{{self.spell(power, True)}}})" if power else f"({text})"

    def _argument(self, rest: list[Token]) -> str:
        if rest and rest[-1].kind == "bracket":
            return self._base(rest, False, False)
        sign = "-" if rest and rest[-1].text == "-" and rest.pop() else ""
        parts = [sign, self._factor(rest, False)]
        while rest and rest[-1].kind != "function" and (self._is_factor(rest[-1]) or rest[-1].text == "/"):
            if not self.pick("argument", (False, True)):
                break
            parts.append(rest.pop().text if rest[-1].text == "/" else "")
            parts.append(self._factor(rest, False))
        return f"({''.join(parts)})"

    def _log_base(self, name: str, written: list[Token] | None) -> str:
        if written:
            return self.spell(written, True)
        if name == r"\lg":
            return self.pick("lg", ("10", "2"))
        return self.pick("log", ("e", "10", "2")) if self.conventions.log_base == "any" else self.conventions.log_base


def _may_be_tuple(bracket: Token) -> bool:
    """`[3]`, `{3}` and `(1,2)` are more often a class, a set and a point than numbers."""
    inside = [token for token in bracket.parts[0] if token.text != "-"]
    return (
        len(inside) == 1
        and inside[0].kind == "number"
        and (bracket.text != "()" or bool(_PAIR.fullmatch(inside[0].text)))
    )


def _whole_exponent(token: Token) -> int | None:
    spelled = "".join(part.text for part in token.parts[0]) if token.text == "^" and token.parts else ""
    digits = spelled[1:] if spelled[:1] in "+-" else spelled
    small = digits.isascii() and digits.isdigit() and len(digits) < 5 and int(digits) <= LARGEST_EXPONENT
    return int(spelled) if small else None


def _proper_fraction(rest: list[Token]) -> int:
    """How many of the next tokens spell a fraction of whole numbers below one."""
    count, sides = 0, []
    if rest and rest[-1].text == r"\frac":
        count, sides = 1, ["".join(token.text for token in part) for part in rest[-1].parts]
    elif len(rest) > 2 and rest[-1].kind == "number" and rest[-2].text == "/":
        count, sides = 3, [rest[-1].text, rest[-3].text]
    plain = all(side.isascii() and side.isdigit() and len(side) < 20 for side in sides)
    return count if sides and plain and int(sides[0]) < int(sides[1]) else 0
