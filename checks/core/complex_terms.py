"""Which terms are complex. That goes by their form, never by their value: z times its conjugate is a complex term."""

from functools import lru_cache

from ..tree import BINDERS, I, Node
from .sorts import Sort
from .statement import Context

_OWN = frozenset({"conj", "adjoint", "re", "im", "arg", "complex"})
# Complex if an argument is.
_CARRYING = frozenset(
    {"add", "neg", "mul", "div", "pow", "cases", "conj", "adjoint", "expect", "entry", "matrix", "diag", "matmul"}
    | {"transpose", "inverse", "trace", "det", "beside", "above", "kronecker", "vec", "matpow", "set"}
    | {"sum", "prod", "integral", "limit", "diff", "tabulate", "antiderivative", "drawn"}
    | {"sqrt", "exp", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh"}
)
# These take complex arguments too.
_ACCEPTING = _CARRYING | _OWN | {"abs", "norm", "eq", "ne", "lt", "le", "pd", "psd", "whole", "rounds", "bounded"}


def operation(node: Node) -> str:
    """The node's operation, where a call goes by its function's name."""
    return str(node.data) if node.op == "call" else node.op


@lru_cache(maxsize=2**15)
def mentions_complex(node: Node) -> bool:
    """Whether anything in it belongs to the complex numbers, if only within a modulus."""
    if not node.args:
        return node == I or (node.op == "var" and node.symbol.sort is Sort.COMPLEX)
    return node.op in _OWN or any(map(mentions_complex, node.args))


def context_mentions_complex(context: Context) -> bool:
    parts = (*context.variables, *(given.condition for given in context.givens), *(law.law for law in context.laws))
    return any(map(mentions_complex, parts))


def is_complex(node: Node) -> bool:
    """Whether it is a complex number or matrix.

    >>> from stepcheck.checks.tree import call
    >>> is_complex(call("exp", I)), is_complex(call("abs", I))
    (True, False)
    """
    if not mentions_complex(node):
        return False
    if not node.args or node.op == "complex":
        return True
    return operation(node) in _CARRYING and any(map(is_complex, node.args))


@lru_cache(maxsize=2**12)
def misplaced(node: Node) -> Node | None:
    """The innermost part that has a complex term where it takes only real ones."""
    if not mentions_complex(node):
        return None
    if inner := next(filter(None, map(misplaced, node.args)), None):
        return inner
    return node if any(map(is_complex, _real_arguments(node))) else None


def _real_arguments(node: Node) -> tuple[Node, ...]:
    if node.op in ("forall", "exists"):
        return ()
    if operation(node) not in _ACCEPTING:
        return node.args
    if node.op in BINDERS:
        letter, _, *ends = node.args
        return letter, *ends
    return node.args[1:] if node.op in ("entry", "matpow", "antiderivative") else ()
