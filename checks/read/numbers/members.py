"""One member of a chain of numbers: as it is printed, and as it may have been before it was rounded."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ...core.plugging import plugged
from ...tree import Node, make
from ..meaning.reader import Reader
from ..meaning.scope import Scope
from ..meaning.with_data import bare, with_data
from ..syntax.nodes import Syntax
from .decimals import as_printed, decimals_of, is_result, marked
from .estimates import Estimate, estimate, holds, magnitude, within


@dataclass(frozen=True)
class Member:
    """A member of a chain. `loose` has an `about` node for each number that may be rounded."""

    scope: Scope
    loose: Node
    is_result: bool

    @cached_property
    def node(self) -> Node:
        """The member with each decimal taken as exact."""
        return as_printed(self.loose)

    @cached_property
    def decimals(self) -> list[Node]:
        return decimals_of(self.loose)

    @cached_property
    def written_out(self) -> Node:
        """The member on the data, with each short sum written out and each entry looked up."""
        return plugged(with_data(self.node, self.scope))

    @cached_property
    def value(self) -> Estimate | None:
        return estimate(bare(self.written_out))

    def value_with(self, numbers: Sequence[Node]) -> Estimate | None:
        """The estimate with these in place of its decimals."""
        return estimate(bare(plugged(with_data(self.having(numbers), self.scope))))

    def having(self, numbers: Sequence[Node]) -> Node:
        """The member with these in place of its decimals."""
        waiting = iter(numbers)

        def filled(node: Node) -> Node:
            return next(waiting) if node.op == "about" else node.map(filled)

        return filled(self.loose)

    @cached_property
    def allowance(self) -> Estimate:
        """About how far the value moves as each decimal varies by half its last place."""
        total: Estimate = Fraction(0)
        if self.value is None:
            return total
        for at, decimal in enumerate(self.decimals):
            moved = self.value_with([*self.decimals[:at], make("add", *decimal.args), *self.decimals[at + 1 :]])
            if moved is not None:
                total += magnitude(moved - self.value)
        return total

    def rounds(self, other: "Member") -> bool:
        """Whether the other's estimate lies within this member's allowance."""
        return self.value is not None and other.value is not None and within(self.value, other.value, self.allowance)


def member_of(reader: Reader, syntax: Syntax, approximate: bool, like: Node | None = None) -> Member:
    r"""The member, in the shape of `like`. If it follows `\approx`, its whole numbers may be rounded too."""
    loose = reader.term(marked(syntax, whole=approximate))
    if like is not None:
        _, loose = reader.shapes.alike([like, loose], "compare")
    return Member(reader.scope, loose, is_result(syntax))


def seems_true(claim: Node, scope: Scope) -> bool | None:
    """Whether estimates on the scope's data bear the claim out. None if it cannot be estimated."""
    return holds(bare(plugged(with_data(claim, scope))))
