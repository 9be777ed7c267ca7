"""The distributions that a page may name: a row for each of `tree.LAWS`."""

from collections.abc import Callable
from typing import NamedTuple

from ..core.sorts import Sort
from ..tree import ONE, ZERO, Node, Symbol, fresh, make, var
from .meaning.sizes import is_whole


class Distribution(NamedTuple):
    shown: str  # in the hint that lists the laws
    spellings: str  # the names that may stand before the bracket of its parameters
    conditions: Callable[..., list[Node]]  # what a given assumes of the parameters
    unit_powers: tuple[int, ...] = ()  # of the variable's unit, in each parameter; none if all are pure numbers
    of_vectors: bool = False  # it may take a mean column and a covariance matrix
    convention: str = ""  # what the evidence says, where books disagree


def _positive(*parameters: Node) -> list[Node]:
    return [make("lt", ZERO, parameter) for parameter in parameters]


def _positive_spread(centre: Node, spread: Node) -> list[Node]:
    return _positive(spread)


def _possible_success(*parameters: Node) -> list[Node]:
    """All are positive, and the last is a probability."""
    return [*_positive(*parameters), make("le", parameters[-1], ONE)]


def _probability(p: Node) -> list[Node]:
    return [make("le", ZERO, p), make("le", p, ONE)]


def _trials_and_probability(n: Node, p: Node) -> list[Node]:
    whole = [] if is_whole(n) else [make("whole", n)]
    return [make("le", ZERO, n), *_probability(p), *whole]


def _trials_and_probabilities(n: Node, p: Node) -> list[Node]:
    whole = [] if is_whole(n) else [make("whole", n)]
    if p.op == "matrix":
        signs, total = [make("le", ZERO, entry) for entry in p.args], make("add", *p.args)
    else:
        k, (size, _) = fresh(var(Symbol("k", sort=Sort.WHOLE)), p.free), p.shape
        signs = [make("each", k, make("le", ZERO, make("entry", p, k)), ONE, size)]
        total = make("sum", k, make("entry", p, k), ONE, size)
    return [make("le", ZERO, n), *signs, make("eq", total, ONE), *whole]


def _ordered_ends(low: Node, high: Node) -> list[Node]:
    return [make("lt", low, high)]


def _valid_variance(mean: Node, variance: Node) -> list[Node]:
    return [make("psd", variance) if variance.shape else make("le", ZERO, variance)]


DISTRIBUTIONS = {
    "normal": Distribution(r"`\mathcal{N}`", r"\mathcal{N} N Normal", _valid_variance, (1, 2), of_vectors=True),
    "bernoulli": Distribution("Bernoulli", "Bernoulli Bern Ber", _probability),
    "binomial": Distribution("Binomial", "Binomial Binom Bin", _trials_and_probability),
    "poisson": Distribution("Poisson", "Poisson Pois Poi", _positive),
    "exponential": Distribution("Exponential", "Exponential Exp Expo", _positive, (-1,)),
    "uniform": Distribution("Uniform", r"Uniform Unif U \mathcal{U}", _ordered_ends, (1, 1)),
    "gamma": Distribution(
        "Gamma",
        r"Gamma Gam Ga \Gamma",
        _positive,
        (0, -1),
        convention=r"$\operatorname{Gamma}(a, b)$ has the shape $a$ and the rate $b$, so its mean is $a/b$.",
    ),
    "beta": Distribution("Beta", "Beta", _positive),
    "t": Distribution(r"`t_\nu`", "t Student", _positive),
    "geometric": Distribution(
        "Geometric",
        "Geometric Geom Geo",
        _possible_success,
        convention=r"$\operatorname{Geometric}(p)$ counts the trials up to the first success: $1, 2, \dots$",
    ),
    "negbin": Distribution(
        "NegBin",
        "NegBin NegBinom NegBinomial NegativeBinomial NBin NB",
        _possible_success,
        convention=r"$\operatorname{NegBin}(r, p)$ counts the failures before success number $r$, "
        "and $p$ is the chance of success.",
    ),
    "laplace": Distribution(
        "Laplace",
        "Laplace Lap",
        _positive_spread,
        (1, 1),
        convention=r"$\operatorname{Laplace}(\mu, b)$ has the location $\mu$ and the scale $b$.",
    ),
    "lognormal": Distribution(
        "LogNormal",
        "LogNormal Lognormal LogN",
        _positive_spread,
        convention=r"The logarithm of a $\operatorname{LogNormal}(m, v)$ variable has the mean $m$ "
        "and the variance $v$.",
    ),
    "multinomial": Distribution("Multinomial", "Multinomial Mult Multi", _trials_and_probabilities),
    # These two have a notation of their own, and no name.
    "chi2": Distribution(r"`\chi^2_\nu`", "", _positive),
    "moments": Distribution("`(m, v)`", "", _valid_variance, (1, 2), of_vectors=True),
}
BY_SPELLING = {spelling: name for name, row in DISTRIBUTIONS.items() for spelling in row.spellings.split()}
