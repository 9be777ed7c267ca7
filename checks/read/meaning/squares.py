r"""The square of a positive letter as a variable in its own right, as the variance `\sigma^2` is."""

from ...tree import TWO, ZERO, Node, call, make
from ..syntax.nodes import Syntax
from .reader import Reader

SQUARED = "^{2}"


def is_square_of_positive(reader: Reader, syntax: Syntax) -> bool:
    """Whether it squares a letter that is given to be positive, and is no name of its own."""
    if syntax.kind != "power" or syntax.text != "2" or reader.name(syntax):
        return False
    root = reader.name(syntax.base)
    conditions = (given.condition for given in reader.scope.givens)
    return bool(root and root.variable and make("lt", ZERO, root.variable) in conditions)


def in_the_square(node: Node, root: Node, square: Node) -> Node:
    """The node with √v for the root, where v is its square. Then (√v)² is v, and √v > 0 says that v > 0."""
    if node in (root, make("pow", root, TWO)):
        return call("sqrt", square) if node == root else square
    if node == make("lt", ZERO, root):
        return make("lt", ZERO, square)
    return node.map(lambda arg: in_the_square(arg, root, square)) if root.free <= node.free else node
