"""Linear and quadratic forms in normal variables as sources of their own, where they are independent."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from ...tree import BINDERS, Node, random_among
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..evaluate.compiler import compiled
from ..evaluate.conditions import PROPOSITIONS
from ..numbers.matrices import Matrix
from ..numbers.polynomials import hessian, linear_parts
from ..numbers.reals import HALF, Value, is_zero
from .laws import Distribution, gamma_law, normal_law
from .variables import RandomVariables

_NOT_FORMS = "it is not a function of independent forms in normal variables"


class Form(NamedTuple):
    """A term that depends on the centred sources y only through `matrix` times y."""

    node: Node
    law: Distribution
    matrix: Matrix


def independent_forms(node: Node, variables: RandomVariables) -> list[Form]:
    """The forms through which alone the node is random, each normal or a multiple of a chi-squared variable."""
    sources, size = variables.sources, len(variables.sources)
    if not all(source.is_normal for source in sources):
        raise Unknown(_NOT_FORMS)
    meter.charge(size**3)
    covariance = Matrix.build(size, size, lambda i, j: sources[i].variance * int(i == j))
    forms = [_form(part, value, variables, covariance) for part, value in dict(_polynomials(node, variables)).items()]
    for first, second in combinations(forms, 2):
        if not all(map(is_zero, (first.matrix @ covariance @ second.matrix.transpose()).entries)):
            raise Unknown(_NOT_FORMS)
    return forms


def _polynomials(node: Node, variables: RandomVariables) -> Iterator[tuple[Node, Value]]:
    """The largest random parts of degree at most 2, without their fixed factors, each with its value."""
    random = [arg for arg in node.args if random_among(arg.free)]
    is_multiple = node.op in ("mul", "div", "neg") and len(random) == 1
    if not (node.shape or is_multiple or node.op in PROPOSITIONS):
        with attempt(), suppress(Undefined):
            if 0 < variables.degree(value := compiled(node)(variables.symbolic())) <= 2:
                yield node, value
                return
    if node.shape or node.op in BINDERS or not random:
        raise Unknown(_NOT_FORMS)
    for arg in random:
        yield from _polynomials(arg, variables)


def _form(node: Node, value: Value, variables: RandomVariables, covariance: Matrix) -> Form:
    """y'Ay is c times a chi-squared variable if A Var(y) / c is idempotent."""
    slopes, constant = linear_parts(variables.unknowns, value)
    if variables.degree(value) == 1:
        return Form(node, normal_law(constant, variables.covariance(value, value)), Matrix(1, len(slopes), slopes))
    a = hessian(variables.unknowns, value).scaled(HALF)
    weighted = a @ covariance
    if not all(map(is_zero, (constant, *slopes))) or weighted.exact() is None or not (rank := weighted.rank()):
        raise Unknown(_NOT_FORMS)
    scale = weighted.trace() / rank
    if scale <= 0 or (weighted @ weighted).entries != weighted.scaled(scale).entries:
        raise Unknown(_NOT_FORMS)
    return Form(node, gamma_law(fmpq(rank, 2), 2 * scale), a)
