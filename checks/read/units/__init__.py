"""Units. A `unit` node lives only inside the reader: the engines get magnitudes in SI base units."""

from .algebra import Unit, as_node, dimension, has_units, in_base_units, unit_latex
from .dimensions import Dimensions, sizes_in, unit_of
from .spelling import unit

__all__ = [
    "Dimensions",
    "Unit",
    "as_node",
    "dimension",
    "has_units",
    "in_base_units",
    "sizes_in",
    "unit",
    "unit_latex",
    "unit_of",
]
