r"""A formula as it was written, before any letter has a meaning.

number  name  word      `text` is the digits, the letter's canonical LaTeX, or the inside of \mathrm{…} or \text{…}
sub(base, index)  power(base, exponent)   `text` is the script's canonical LaTeX
prime(base)  factorial(base)  percent(base)
product(a, b, …)        side by side. Whether f(x) is a product depends on what f is
times(a, b)  slash(a, b)  frac(a, b)  add(a, b, …)  neg(a)  pm(a, b)  root(a, n)  binom(a, b)
group(a)                `text` is both brackets, such as "()" or "[)"
abs  norm  floor  ceil  inner  set(list)  builder(member, condition)
function(argument, exponent, base)   `text` is its name; the argument is a group or stands bare
big(below, above, body)   `text`: sum, prod, lim, max, min, argmax, argmin
integral(low, high, body, variable)  derivative(body, variable, …)  nabla(body, variable)  at(body, below, above)
matrix(row, …)  cases(row, …)  row(cell, …)
chain(a, relation, b, …)  arrows(p, relation, q, …)  list(a, b, …)  or(p, q, …)  not(p)  provided(p, condition)
quantifier(head, body)  statements(p, q, …)
val(a)  plug(a)         `text` is the option in square brackets
dots  nothing           nothing stands for an absent part
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple


class Syntax(NamedTuple):
    kind: str
    args: tuple[Syntax, ...] = ()
    text: str = ""
    start: int = 0
    end: int = 0

    def walk(self) -> Iterator[Syntax]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    @property
    def absent(self) -> bool:
        return self.kind == "nothing"

    @property
    def items(self) -> tuple[Syntax, ...]:
        """What commas separate."""
        return self.args if self.kind == "list" else (self,)

    @property
    def factors(self) -> tuple[Syntax, ...]:
        return self.args if self.kind == "product" else (self,)

    @property
    def key(self) -> str | None:
        r"""The name that this would be, were it one: `\hat{\mu}`, `S_{xy}`, `\chi^{2}`."""
        if self.kind == "name":
            return self.text
        if self.kind == "word":
            return rf"\mathrm{{{self.text}}}"
        if self.kind not in ("sub", "power", "prime") or (base := self.args[0].key) is None:
            return None
        return base + "'" if self.kind == "prime" else f"{base}{'_' if self.kind == 'sub' else '^'}{{{self.text}}}"


NOTHING = Syntax("nothing")


def joined(kind: str, *args: Syntax, text: str = "") -> Syntax:
    """A node that spans its arguments."""
    return Syntax(kind, args, text, args[0].start, args[-1].end)


class Unreadable(Exception):
    """A formula that was not understood: what is wrong, at which offsets of its text, and what to try."""

    def __init__(self, code: str, message: str, start: int = 0, end: int = 0, hint: str = "") -> None:
        super().__init__(code, message, start, end, hint)
        self.code, self.message, self.start, self.end, self.hint = code, message, start, end, hint

    def default_place(self, syntax: Syntax) -> None:
        """An error raised where no syntax was at hand takes the place of the nearest part that has one."""
        if not self.end:
            self.start, self.end = syntax.start, syntax.end

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


def fault(code: str, at: Syntax, message: str, hint: str = "") -> Unreadable:
    return Unreadable(code, message, at.start, at.end, hint)


class Undeclared(Unreadable):
    """A letter that has no meaning yet, which a given or a definition may go on to give it."""

    letter: Syntax = NOTHING
