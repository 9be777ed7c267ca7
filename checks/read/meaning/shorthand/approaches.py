r"""The limit in which an expansion is meant, as in `\text{as } x \to 0`."""

from collections.abc import Callable
from typing import NamedTuple

from ....core.sorts import Sort
from ....tree import INFINITY, ZERO, Node, make
from ...numbers.estimates import estimate
from ...syntax.nodes import Syntax, Undeclared, fault
from ...syntax.qualifiers import LIMITS
from ..moving_laws import refuse_limit_of_draw
from ..reader import Binding, Reader
from ..sizes import counts_with, is_infinite, tidy
from ..terms.calculus import real_or_whole, sided
from .linear import difference
from .signs import Signs
from .substitutions import is_constant

STATE_IT = r"State the limit, as in `\text{as } x \to 0`."
_COUNTS = ("m", "n", "N", "T")  # as a rule these grow, even where they are not declared whole


class Approach(NamedTuple):
    """A bound letter that tends to a point, from the side "+" or "-", or from both."""

    binding: Binding
    point: Node
    side: str

    @property
    def variable(self) -> Node:
        return self.binding.variable

    def read(self, syntax: Syntax) -> Node:
        """A term in which the letter varies."""
        term = self.binding.capture(self.binding.reader.scalar(syntax))
        refuse_limit_of_draw(self.binding.reader.scope, term, self.binding.letter, syntax)
        if not self.variable.symbol.is_whole and counts_with(term, self.variable):
            raise fault("not-whole", self.binding.letter, "This letter counts something here, so it must be whole.")
        return term

    def of(self, op: str, body: Node) -> Node:
        """The `limit` of the body, or that it is `bounded`."""
        return make(op, self.variable, body, self.point, data=self.side)


def stated(qualifiers: tuple[Syntax, ...]) -> Syntax | None:
    r"""The `x \to c` among what qualifies a relation."""
    limits = [qualifier for qualifier in qualifiers if qualifier.kind == "chain"]
    if len(limits) > 1:
        raise fault("unsupported", limits[1], "Only one letter can tend to a limit.", "Hold the others fixed.")
    return limits[0] if limits else None


def towards(reader: Reader, limit: Syntax, claim: Callable[[Approach], Node]) -> Node:
    r"""The claim in the limit `x \to c`. `x \ll a` lets x tend to 0, and `x \gg a` to infinity."""
    target, side = sided(limit.right)
    if limit.sign in LIMITS:
        target = target._replace(kind="number" if limit.sign == r"\ll" else "name", args=(), text=LIMITS[limit.sign])
    letter = limit.left.content if limit.left.kind == "abs" else limit.left
    point = reader.scalar(target)
    if letter != limit.left and point != ZERO:
        raise fault("ambiguous", limit, "The letter itself may tend to either of two limits.", STATE_IT)
    return approaching(reader, letter, point, claim, side)


def approaching(reader: Reader, letter: Syntax, point: Node, claim: Callable[[Approach], Node], side: str = "") -> Node:
    """The claim as the letter tends to the point, from the side that the givens allow."""
    name = reader.name(letter)
    if name and name.variable is None and name.value.free:
        hint = "Let a declared letter tend to its limit."
        raise fault("ambiguous", letter, "This letter is defined by others, and any of them may be what varies.", hint)
    allowed = _allowed_side(reader, name.variable, point, letter) if name and name.variable else ""

    def taken(whole: bool) -> Node:
        binding = reader.bind(letter, sort=Sort.WHOLE if whole else Sort.REAL)
        return claim(Approach(binding, point, "" if is_infinite(point) else side or allowed))

    return real_or_whole(taken, name, point)


def _allowed_side(reader: Reader, x: Node, point: Node, at: Syntax) -> str:
    """The side on which a given such as `x > 0` keeps the letter. Raises if one keeps it away from the point."""
    side = ""
    for given in reader.scope.givens:
        for low, high in _inequalities(given.condition):
            if x not in (low, high):
                continue
            bound, direction = (low, 1) if high == x else (high, -1)
            gap = tidy(difference(bound, point))
            if gap == ZERO:
                side = "+" if direction == 1 else "-"
            elif not is_infinite(bound) and Signs(reader.scope).of(gap) == direction:
                raise fault("ambiguous", at, f"The given ${given.latex}$ keeps this letter from that limit.", STATE_IT)
    return side


def _inequalities(condition: Node) -> list[tuple[Node, ...]]:
    """The smaller and the greater side of each inequality that it states."""
    match condition:
        case Node("lt" | "le", sides):
            return [sides]
        case Node("member", (x, Node("interval", (low, high)))):
            return [(low, x), (x, high)]
    return []


def by_default(reader: Reader, sizes: list[Syntax], claim: Callable[[Approach], Node]) -> Node:
    """The claim as the one letter whose powers these are tends to 0, or to infinity if it is a whole number."""
    try:
        terms = [reader.scalar(size) for size in sizes]
    except Undeclared as error:
        inner = reader.bind(error.letter)
        is_small = all(_small_letters(inner.reader.scalar(size)) == {inner.variable} for size in sizes)
        if is_small and error.letter.key not in _COUNTS:
            return approaching(reader, error.letter, ZERO, claim)
        raise fault("ambiguous", sizes[0], "It is not clear in which limit this is meant.", STATE_IT) from None
    letters = {part for term in terms for part in term.walk() if part.op == "var" and part.symbol in term.free}
    are_counts = all(letter.symbol.is_whole for letter in letters)
    if not are_counts:
        letters = set.intersection(*map(_small_letters, terms))
    if len(letters) > 1:
        letters = {x for x in letters if not is_constant(reader.scope, x.symbol)}
    if len(letters) != 1 or (not are_counts and any(x.symbol.name in _COUNTS for x in letters)):
        raise fault("ambiguous", sizes[0], "It is not clear in which limit this is meant.", STATE_IT)
    letter = sizes[0]._replace(kind="name", args=(), text=letters.pop().symbol.name)
    return approaching(reader, letter, INFINITY if are_counts else ZERO, claim)


def _small_letters(size: Node) -> set[Node]:
    """The real letters of which it has a positive power as a factor."""
    match size:
        case Node("var"):
            return set() if size.symbol.is_whole else {size}
        case Node("mul", factors):
            return set[Node]().union(*map(_small_letters, factors))
        case Node("div", (numerator, denominator)):
            return _small_letters(numerator) - set(denominator.walk())
        case Node("pow", (base, exponent)) if exponent.op != "neg" and (estimate(exponent) or 0) >= 0:
            return _small_letters(base)
        case Node("call", (argument,), "abs" | "sqrt"):
            return _small_letters(argument)
    return set()
