"""SymPy's class for each function of the tree that has one."""

import sympy

SYMPY_FUNCTIONS = {
    **{name: getattr(sympy, name) for name in ("exp", "sign", "floor", "factorial", "gamma", "erf")},
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "ln": sympy.log,
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "binom": sympy.binomial,
    "arcsin": sympy.asin,
    "arccos": sympy.acos,
    "arctan": sympy.atan,
    "max": sympy.Max,
    "min": sympy.Min,
}
