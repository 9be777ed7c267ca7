"""A finite probability space for some arbitrary letters. Its weights and their values are variables like any others.

The outcomes form a grid. An event, a partition and a variable that is conditioned on each have an axis of their own,
so that every combination of their values is there. Other variables have a value of their own at each outcome.
"""

from collections.abc import Sequence
from dataclasses import replace

from ...core.sorts import Sort
from ...core.statement import Law
from ...tree import ONE, TWO, ZERO, Node, Symbol, make, num, var
from .operations import DEPENDENCE, POOLED, unevaluated

WEIGHTS = r"P(\omega)"
AXIS = r"\text{outcomes}"  # the name of the variables that decide the form of a space
OUTCOMES = "outcomes"  # the name of a law that lists a letter's value at each outcome, for a witness to show
MOST_CELLS = 64
LONGEST_AXIS = 6


class FiniteSpace:
    """`values` has each letter's value at the `outcome`; for a family, that of its member at the law's index.

    With `may_repeat`, some cases have the same values in every cell of the grid, so that conditional moments can agree.
    """

    def __init__(self, laws: Sequence[Law], conditioning: set[Symbol], serial: int, may_repeat: bool) -> None:
        self.laws = {law.variable.symbol: law for law in laws}
        self.outcome = var(Symbol(r"\omega", -1 - serial, Sort.WHOLE))
        self.values: dict[Symbol, Node] = {}
        self.digits: dict[Symbol, Node] = {}  # of the variables that have an axis
        self.variables: list[Node] = []
        self.conditions: list[Node] = []
        self._radices: list[Node] = []
        given = [law for law in laws if law.variable.symbol in conditioning and law.law.data == "any" and not law.index]
        radix = 3 if len(given) == 1 or (len(laws) == len(given) == 2) else 2
        for law in laws:
            self._give_axis(law, radix if law in given else 0)
        tabled = [law for law in laws if law.variable.symbol not in self.values]
        cells = self._stride
        if tabled:
            self._radices.append(self._choice(serial, 1, LONGEST_AXIS))
        self.size = self._stride
        self._row = self.outcome  # of a table
        if tabled and may_repeat:
            stride = make("pow", cells, self._choice(-1 - serial, 0, 1))
            self._row = make("add", Node("digit", (self.outcome, stride, self.size)), ONE)
        for law in tabled:
            self._give_table(law)
        self.weights = var(Symbol(WEIGHTS, serial), (self.size, ONE))
        self.variables.append(self.weights)
        self.conditions += [self.everywhere(make("le", ZERO, self.weight)), make("eq", self.mean(ONE), ONE)]

    @property
    def _cells(self) -> int:
        cells = 1
        for radix in self._radices:
            cells *= int(radix.value) if radix.op == "num" else 1
        return cells

    @property
    def _stride(self) -> Node:
        letters = [radix for radix in self._radices if radix.op != "num"]
        return make("mul", num(self._cells), *letters) if letters else num(self._cells)

    @property
    def weight(self) -> Node:
        return make("entry", self.weights, self.outcome)

    def _choice(self, serial: int, low: int, high: int) -> Node:
        """A new whole variable, which decides the form of the space."""
        letter = var(Symbol(AXIS, serial, Sort.WHOLE))
        self.variables.append(letter)
        self.conditions += [make("le", num(low), letter), make("le", letter, num(high))]
        return letter

    def _axis(self, radix: Node) -> Node:
        digit = Node("digit", (self.outcome, self._stride, radix))
        self._radices.append(radix)
        return digit

    def _give_axis(self, law: Law, radix: int) -> None:
        letter, kind = law.variable, law.law.data
        count, *_ = letter.shape or (ONE,)
        if kind == "partition" and law.index:
            self.values[letter.symbol] = make("delta", law.index, make("add", self._axis(count), ONE))
        elif kind == "event" and count.op == "num" and count.value < (MOST_CELLS // self._cells).bit_length():
            digits = tuple(self._axis(TWO) for _ in range(int(count.value)))
            column = Node("matrix", digits, shape=(count, ONE))
            self.values[letter.symbol] = make("entry", column, law.index) if law.index else digits[0]
        elif radix and self._cells * radix <= MOST_CELLS // 4:
            table = var(replace(letter.symbol, sort=Sort.REAL), (num(radix), ONE))
            self.variables.append(table)
            self.digits[letter.symbol] = digit = self._axis(num(radix))
            self.values[letter.symbol] = make("entry", table, make("add", digit, ONE))

    def _give_table(self, law: Law) -> None:
        letter, is_event = law.variable, law.law.data == "event"
        count, *_ = letter.shape or (ONE,)
        table = var(replace(letter.symbol, sort=Sort.REAL), (self.size, count))
        value = make("entry", table, self._row, *([law.index] if law.index and count != ONE else []))
        self.variables.append(table)
        self.values[letter.symbol] = value
        if is_event:
            either = self.everywhere(make("or", make("eq", value, ZERO), make("eq", value, ONE)))
            self.conditions.append(make("each", law.index, either, ONE, count) if law.index else either)

    def whole_letter(self, symbol: Symbol) -> Node:
        """A letter's value at the outcome, which for a family is a column."""
        law, value = self.laws[symbol], self.values[symbol]
        return make("tabulate", law.index, value, ONE, law.variable.shape[0]) if law.index else value

    def listed(self) -> list[Law]:
        """For a witness: each letter's values, outcome by outcome."""
        tables = {law: self.table(self.whole_letter(symbol)) for symbol, law in self.laws.items()}
        return [Law(law.variable, make("law", table, data=OUTCOMES), None, law.latex) for law, table in tables.items()]

    def table(self, term: Node) -> Node:
        return make("tabulate", self.outcome, term, ONE, self.size)

    def everywhere(self, proposition: Node) -> Node:
        return make("each", self.outcome, proposition, ONE, self.size)

    def almost_surely(self, proposition: Node) -> Node:
        return self.everywhere(make("implies", make("lt", ZERO, self.weight), proposition))

    def pooled(self, term: Node, *keys: Node) -> Node:
        return Node(POOLED, (self.weights, *map(self.table, (term, *keys))), shape=self.weights.shape)

    def mean(self, term: Node, *given: Node) -> Node:
        """Given some terms, it is a function of the outcome."""
        if term.shape and not given:
            return make("sum", self.outcome, make("mul", self.weight, term), ONE, self.size)
        if term.shape:
            return unevaluated(term)
        if not given:
            return make("entry", self.pooled(term), ONE)
        return make("div", *(make("entry", self.pooled(part, *given), self.outcome) for part in (term, ONE)))

    def independent(self, *terms: Node, on: Node | None = None) -> Node:
        """That the first two terms are independent given the others, and where an indicator is 1."""
        weights = self.pooled(on, self.outcome) if on else self.weights
        return make("eq", Node(DEPENDENCE, (weights, *map(self.table, terms))), ZERO)
