r"""Functions named as densities are, where `p(\theta)`, `p(y \mid \theta)` and `p(\theta \mid y)` are three functions.

One that is defined with a bar goes by its whole head, and the letters of the arguments tell which one is meant.
"""

from typing import NamedTuple

from ...syntax.nodes import Syntax, fault
from ..scope import Name, Scope


class Signature(NamedTuple):
    """The letters before the bar and after it. Any other argument is the empty string."""

    before: tuple[str, ...]
    after: tuple[str, ...] = ()

    def key(self, letter: str) -> str:
        return f"{letter}({'|'.join(','.join(side) for side in self if side)})"


def arguments_of(content: Syntax) -> tuple[Syntax, ...]:
    """What commas, and perhaps one bar, separate."""
    sides = content.args if content.kind == "conditioned" else (content,)
    return tuple(item for side in sides for item in side.items)


def signature_of(content: Syntax) -> Signature:
    sides = content.args if content.kind == "conditioned" else (content,)
    return Signature(*(tuple(item.key or "" for item in side.items) for side in sides))


def namesakes(scope: Scope, letter: str) -> dict[Signature, str]:
    """The functions of this letter that go by their whole heads, each with its key."""
    keys = [key for key in scope.names if key.startswith(f"{letter}(") and key.endswith(")")]
    heads = {key: key.removeprefix(f"{letter}(")[:-1].split("|") for key in keys}
    return {Signature(*(tuple(side.split(",")) for side in sides)): key for key, sides in heads.items()}


def own_signature(function: Name) -> Signature:
    return Signature(tuple(parameter.symbol.name for parameter in function.parameters))


def meant(scope: Scope, head: Syntax, content: Syntax) -> Syntax:
    """The name of the function that `head(content)` applies."""
    letter, written = head.key or "", signature_of(content)
    known = namesakes(scope, letter)
    plain = scope.names.get(letter)
    if plain and plain.parameters:
        if not known and not written.after:
            return head
        own = own_signature(plain).before
        cut = len(own) if known else len(written.before)  # f(x, θ) may be written f(x | θ)
        known.setdefault(Signature(own[:cut], own[cut:]), letter)
    fitting = [signature for signature in known if _fits(signature, written, list(known))]
    if written in known:
        fitting = [written]
    if len(fitting) != 1:
        hint = "Define it with `:=` for these letters, or give each function a letter of its own."
        raise fault(
            "ambiguous", head, f"It is not clear which function `{letter}` is meant with these arguments.", hint
        )
    return head._replace(kind="name", args=(), text=known[fitting[0]])


def _fits(signature: Signature, written: Signature, known: list[Signature]) -> bool:
    """Whether it takes these arguments, and none of them is spelled as the parameter of another place is."""
    if list(map(len, signature)) != list(map(len, written)):
        return False
    parameters = {letter for other in known for side in other for letter in side}
    for own, argument in zip(signature.before + signature.after, written.before + written.after):
        stem = argument if argument in parameters else argument.partition("_")[0]
        if stem in parameters and stem != own:
            return False
    return True
