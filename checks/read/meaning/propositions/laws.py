r"""The meaning of a distribution, which follows `\sim`."""

from ....core.complex_terms import is_complex
from ....tree import LAWS, ONE, Node, make, num
from ...law_table import BY_SPELLING, DISTRIBUTIONS
from ...syntax.nodes import Syntax, fault
from ..reader import Reader


def law(reader: Reader, syntax: Syntax, value: Node | None = None) -> Node:
    """The `law` node of a distribution. `value` is what follows the law, where that has a shape already."""
    name, written = _name_and_parameters(syntax)
    parameters = [reader.term(item) for item in written]
    if any(map(is_complex, parameters)):
        raise fault("unsupported", syntax, "A law's parameters must be real.", "Give a law to each real part.")
    if name == "multinomial" and len(parameters) > 1:
        return _multinomial(reader, parameters, value)
    if len(parameters) != len(LAWS[name]):
        raise fault("shape", syntax.factors[-1], f"This distribution takes: {', '.join(LAWS[name])}.")
    shaped = [node for node in (value, *parameters) if node is not None and node.shape]
    if not (shaped and DISTRIBUTIONS[name].of_vectors):
        return make("law", *map(reader.shapes.scalar, parameters), data=name)
    size, _ = shaped[0].shape
    column, square = Node("zeros", shape=(size, ONE)), Node("zeros", shape=(size, size))
    mean, covariance = parameters
    _, mean = reader.shapes.alike([column, mean], "match this law's parameters,")
    _, covariance = reader.shapes.alike([square, covariance], "match this law's parameters,")
    if value is not None:
        reader.shapes.alike([value, column], "match the law to its variable,")
    return make("law", mean, covariance, data=name)


def _multinomial(reader: Reader, parameters: list[Node], value: Node | None) -> Node:
    """The probabilities are one column, or are listed."""
    trials, p, *others = parameters
    if others:
        p = Node("matrix", tuple(map(reader.shapes.scalar, (p, *others))), shape=(num(1 + len(others)), ONE))
    if p.shape[1:] != (ONE,):
        raise reader.shapes.mismatch("take the probabilities of a multinomial law from", p)
    if value is not None:
        reader.shapes.alike([value, p], "match the law to its variable,")
    return make("law", reader.shapes.scalar(trials), p, data="multinomial")


def names_a_law(syntax: Syntax) -> bool:
    """Whether it starts as a law with a name does."""
    head = syntax.factors[0]
    while head.kind in ("sub", "power"):
        head = head.base
    return head.text in (*BY_SPELLING, r"\chi") and syntax.kind not in ("name", "word")


def _name_and_parameters(syntax: Syntax) -> tuple[str, tuple[Syntax, ...]]:
    match syntax.factors:
        case [Syntax("power", [Syntax("sub", [Syntax(text=r"\chi"), degrees]), _], "2")]:
            return "chi2", (degrees,)
        case [Syntax("power", [Syntax(text=r"\chi"), _], "2"), Syntax("group", [content, *_])]:
            return "chi2", content.items
        case [Syntax("sub", [Syntax(text="t"), degrees])]:
            return "t", (degrees,)
        case [Syntax("sub", [Syntax(text="t"), _]), _]:
            pass  # a noncentral, shifted or scaled law
        case [Syntax("group", [content, *_])]:
            return "moments", content.items
        case [Syntax("sub", [head, _]) | head, Syntax("group", [content, *_])] if head.text in BY_SPELLING:
            return BY_SPELLING[head.text], content.items
    *others, last = (row.shown for row in DISTRIBUTIONS.values())
    raise fault("unsupported", syntax, "This distribution is not known.", f"Use {', '.join(others)} or {last}.")
