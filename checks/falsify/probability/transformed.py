"""The distribution function and the density of a function of continuous sources, of which one may be held fixed."""

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from ..analysis.integrals import corners_of, integrate
from ..budget import meter
from ..errors import Undefined, Unknown, attempt
from ..numbers.certainty import Result
from ..numbers.reals import NIL, UNIT, Function, Value, hull
from .laws import Distribution
from .marginals import Marginal, as_marginal
from .subdivision import mean_by_boxes

Quantity = Callable[[list[Value]], Value]  # from the Z of each source
Given = Callable[[Value], Marginal]  # its law, for a value of the source that is held fixed
PROBE = fmpq(3, 7)  # within the range of every Z
CONDITIONAL_WORK = 40
WORK_PER_BOX = 1500
MOST_BOXES = 400


def marginal(quantity: Quantity, sources: list[Distribution]) -> Marginal:
    """The law, if each source enters once, or in sums that stay within a family."""
    zs = Marginal.of_sources(sources)
    try:
        return as_marginal(quantity(list(zs)), zs[0])
    except Undefined as error:
        raise Unknown(f"a random quantity may involve {error}") from error


def _conditional_law(quantity: Quantity, sources: list[Distribution]) -> tuple[Distribution, Given]:
    """A source such that the law can be found once it is held fixed."""
    for k in reversed(range(len(sources)) if len(sources) > 1 else ()):

        def given(z: Value, k: int = k) -> Marginal:
            return marginal(lambda zs: quantity([*zs[:k], z, *zs[k:]]), sources[:k] + sources[k + 1 :])

        with attempt():
            if sources[k].cdf is not None and given(PROBE):
                return sources[k], given
    raise Unknown("it needs an integral over several random variables")


def _averaged(source: Distribution, given: Given, curve: Callable[[Marginal], Value], y: Value) -> Result:
    """The mean of a conditional curve at y. That has a corner where a knot passes y."""

    def distance(j: int) -> Function:
        def at(z: Value) -> Value:
            knots = given(z).curves.knots
            if j >= len(knots):
                raise Unknown("a knot has gone")
            return knots[j] - y

        return at

    def weighted(z: Value) -> Value:
        return curve(given(z)) * source.density(z)

    corners = [NIL]
    for j in range(len(given(PROBE).curves.knots)):
        with attempt(), suppress(Undefined):
            corners += corners_of([distance(j)])
    return integrate(weighted, *source.ends, CONDITIONAL_WORK, corners)


def chance_below(quantity: Quantity, sources: list[Distribution], y: Value) -> Result:
    """The probability that the quantity, which is shown to have a density, is at most y."""
    with attempt():
        return marginal(quantity, sources).cdf(y)
    source, given = _conditional_law(quantity, sources)
    if not meter.effort:
        return _averaged(source, given, lambda law: law.cdf(y), y)
    most = min(MOST_BOXES, meter.left // WORK_PER_BOX)
    return mean_by_boxes(lambda zs: given(*zs).cdf(y), [source], hull(NIL, UNIT), CONDITIONAL_WORK, most)


def density_at(quantity: Quantity, sources: list[Distribution], y: Value) -> Result:
    with attempt():
        return marginal(quantity, sources).pdf(y)
    return _averaged(*_conditional_law(quantity, sources), lambda law: law.pdf(y), y)
