"""SymPy's class for each function of the tree that has one."""

import sympy

from ..elementary import ELEMENTARY

SYMPY_FUNCTIONS = {
    **{row.name: getattr(sympy, row.sympy) for row in ELEMENTARY.values() if row.sympy},
    "binom": sympy.binomial,
    "max": sympy.Max,
    "min": sympy.Min,
}
