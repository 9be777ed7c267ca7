"""Refuses a law for a letter that the page has tied to other random ones, since the law would make it independent."""

import re

from ...core.statement import Law
from ...tree import random_among
from ..meaning.scope import Scope
from ..syntax.nodes import Syntax, fault
from .declarations import is_member
from .definitions import family_indices

_BARRED = re.compile(r"\\bar\{(?P<stem>.+?)(?:_\{?\w+\}?)?\}(?:_.*)?")
_EXTREME = re.compile(r"(?P<stem>.+?)_\{(?:.*(?:max|min).*|\(.*\))\}")
_CLAIM_IT = r"Claim its law with `\sim` outside the `given`."
_DEFINE_IT = r"Define `{}` with `:=`, and claim its law with `\sim` outside the `given`."
_NEW_LETTER = "For an independent variable, use a new letter."


def refuse_tied_law(scope: Scope, letter: Syntax) -> None:
    """Raise a fault if the letter is a parameter of a law, is defined from random letters, or is a statistic."""
    key = (letter.base if family_indices(scope, letter) else letter).key or ""
    laws = laws_in_force(scope)
    if tie := _as_parameter(scope, letter, laws) or _as_defined(scope, key, laws) or _as_statistic(scope, letter, laws):
        cause, mend = tie
        message = f"{cause}, but a law of its own would make it independent."
        raise fault("degenerate", letter, message, f"{mend} {_NEW_LETTER}")


def laws_in_force(scope: Scope) -> list[Law]:
    """The laws whose variables have not been hidden by a later use of their letters."""
    named = {name.variable for name in scope.names.values()}
    return [law for law in scope.laws if law.variable in named]


def _as_parameter(scope: Scope, letter: Syntax, laws: list[Law]) -> tuple[str, str] | None:
    r"""The cause and the mend, for a prior on `\theta`, `\theta_i` or `\sigma^2` that follows the likelihood."""
    is_of_base = letter.kind == "power" or family_indices(scope, letter)
    key = (letter.base if is_of_base else letter).key or ""
    name = scope.names.get(letter.key or "") or scope.names.get(key)
    for law in laws:
        if name and name.variable and name.variable.symbol in law.law.free:
            mend = r"State its law first, and then the other as in `y \mid \theta \sim …`."
            return f"`{key}` is a parameter of ${law.latex}$", mend
    return None


def _as_defined(scope: Scope, key: str, laws: list[Law]) -> tuple[str, str] | None:
    """The cause and the mend, for `Y` after `Y := 2X`."""
    name = scope.names.get(key)
    if not name or name.variable:
        return None
    if sources := sorted({law.variable.symbol for law in laws}.intersection(random_among(name.value.free))):
        return f"`{key}` is defined from `{sources[0].name}`", _CLAIM_IT
    return None


def _as_statistic(scope: Scope, letter: Syntax, laws: list[Law]) -> tuple[str, str] | None:
    r"""The cause and the mend, for `\bar Y`, `Y_{\max}` or `Y_1` beside a family `Y`, or `Y_i` after `\bar Y`."""
    key = letter.key or ""
    for law in laws:
        other = law.variable.symbol.name
        if is_member(scope, letter) and letter.base.key == other:
            return f"`{key}` is a member of the family `{other}`", _CLAIM_IT
        if _is_statistic_of(key, f"{other}_i" if law.variable.shape else other):
            return f"`{key}` is computed from `{other}`", _DEFINE_IT.format(key)
        if _is_statistic_of(other, key):
            return f"`{key}` goes into `{other}`", _DEFINE_IT.format(other)
    return None


def _is_statistic_of(statistic: str, member: str) -> bool:
    r"""Whether the first name is spelled as the mean or an extreme of a sample with this member.

    A letter without a subscript stands for the population, and is in no sample.

    >>> [_is_statistic_of(r"\bar{Y}_{n}", member) for member in ("Y_{2}", "Y", "X_{2}")]
    [True, False, False]
    """
    spelled = _BARRED.fullmatch(statistic) or _EXTREME.fullmatch(statistic)
    if not spelled or _EXTREME.fullmatch(member):
        return False
    return member.startswith(spelled["stem"] + "_")
