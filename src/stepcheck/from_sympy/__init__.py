"""SymPy objects as statement trees."""

from .letters import Unsupported
from .translator import Translator

__all__ = ["Translator", "Unsupported"]
