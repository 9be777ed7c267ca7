"""The SymPy classes that a step's `statement` and `givens` use where SymPy has none. docs/api.md lists them."""

from stepcheck.checks import symbolic

_CLASSES = {kind.__name__: kind for kind in symbolic.CLASSES}
globals().update(_CLASSES)
__all__ = sorted(_CLASSES)
