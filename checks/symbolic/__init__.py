"""Statements as SymPy objects, and back."""

from .classes import CLASSES
from .code import code
from .decoding import decode
from .encoding import Encoded, encode, expression
from .evaluation import at

__all__ = ["CLASSES", "Encoded", "at", "code", "decode", "encode", "expression"]
