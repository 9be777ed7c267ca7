"""Every lemma that the prover takes on trust. The tests set the falsifier on each."""

from .algebra import polygamma
from .calculus import lemmas as calculus
from .complex_numbers import lemmas as complex_numbers
from .matrices import lemmas as matrices
from .order import lemmas as order
from .probability import lemmas as probability
from .sums import lemmas as sums

LEMMAS = (
    *polygamma.LEMMAS,
    *order.LEMMAS,
    *sums.LEMMAS,
    *probability.LEMMAS,
    *calculus.LEMMAS,
    *matrices.LEMMAS,
    *complex_numbers.LEMMAS,
)
