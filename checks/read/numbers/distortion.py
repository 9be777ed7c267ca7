r"""Whether working that is printed with rounded values is still near its exact value, as `\approx` would say."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from ..meaning.rules import reader_in
from ..meaning.scope import Scope
from ..syntax.nodes import Syntax, Unreadable
from ..syntax.parser import parse
from .estimates import magnitude, within
from .members import member_of
from .rounding import ROUGH


@lru_cache(maxsize=4096)
def is_distorted(scope: Scope, formula: Syntax, printed: tuple[tuple[int, str], ...]) -> bool:
    r"""Whether a member is far off, or undefined, with the rounded values `printed`, each after its offset.

    A member may move by a last place for each value, as a sum of rounded terms does, or by a small share of itself.
    """
    chains = (part for part in formula.walk() if part.kind == "chain")
    members = [member for chain in chains for member in chain.members if member.kind != "val"]
    with suppress(Unreadable):  # a value with its error, or a letter that only the claim's own condition declares
        values = {offset: parse(text) for offset, text in printed}
        reader = reader_in(scope)
        last_places = sum(2 * member_of(reader, value, approximate=True).allowance for value in values.values())
        for member in members:
            exact = member_of(reader, member, approximate=False).value
            if exact is None:
                continue
            shown = member_of(reader, _with_values(member, values), approximate=False).value
            if shown is None or not within(exact, shown, max(last_places, ROUGH * magnitude(exact))):
                return True
    return False


def _with_values(syntax: Syntax, values: Mapping[int, Syntax]) -> Syntax:
    if syntax.kind == "val" and syntax.start in values:
        return syntax.with_args(values[syntax.start])
    return syntax.with_args(*(_with_values(part, values) for part in syntax.args))
