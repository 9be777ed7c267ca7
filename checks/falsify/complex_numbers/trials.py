"""What was found about real and imaginary parts, said of the complex letters again."""

from dataclasses import replace

from ...core.statement import Shown, Trial
from ..witnesses import with_imaginary_part
from .pairs import PREFIXES
from .solutions import PARAMETER


def in_complex_letters(trial: Trial) -> Trial:
    sizes = tuple(size for size in trial.sizes if not size[0].startswith(PARAMETER))
    witness = trial.witness and replace(trial.witness, values=_joined(trial.witness.values))
    return replace(trial, witness=witness, sizes=sizes)


def _joined(values: tuple[tuple[str, Shown], ...]) -> tuple[tuple[str, Shown], ...]:
    """The two parts of a letter as one value. If only one of them matters, it stands alone."""
    real, imaginary = PREFIXES
    by_name = dict(values)
    joined = []
    for name, shown in values:
        letter = name.removeprefix(real).removeprefix(imaginary)
        if not (real + letter in by_name and imaginary + letter in by_name) or name == letter:
            joined.append((name, shown))
        elif name.startswith(real):
            joined.append((letter, with_imaginary_part(shown, by_name[imaginary + letter])))
    return tuple((name, shown) for name, shown in joined if not name.startswith(PARAMETER))
