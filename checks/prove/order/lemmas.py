"""The signs and bounds of the elementary functions as lemmas. The solver is told these of every function in sight."""

from ...elementary import ELEMENTARY, x
from ..kernel.lemma import Lemma

LEMMAS = tuple(
    Lemma(name=name, area="order", letters=(x,), premises=(*(row.domain or ()), *premises), conclusion=conclusion)
    for row in ELEMENTARY.values()
    for name, conclusion, premises in row.sign_and_bounds
)
