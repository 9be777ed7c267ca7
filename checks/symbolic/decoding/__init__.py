"""SymPy objects as statement trees. What has no exact counterpart is refused, never approximated."""

from ...core.statement import Fact, Statement
from ..encoding import Encoded
from . import algebra, analysis, complex_numbers, probability, propositions
from .decoder import RULES, Decoder
from .premises import Premises

__all__ = ["Decoder", "Premises", "decode"]

for _subject in (algebra, analysis, complex_numbers, probability, propositions):
    RULES.update(_subject.RULES)


def decode(encoded: Encoded) -> tuple[Statement, list[Fact]]:
    """What `encode` was given, but for the serials of its letters and a few equal spellings."""
    premises = Premises(encoded.givens, encoded.labels)
    proposition = premises.decoder.node(encoded.statement)
    return Statement(proposition, premises.context()), premises.facts
