"""The calls to SymPy, and the bounds on what each is given.

Only algorithms on polynomials are used, and those end soon when the degrees are low. The searches behind `integrate`,
`summation` and `simplify` are not: they can run on for minutes, and the course of `heurisch` depends on the hash seed.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import sympy
from sympy.integrals.risch import risch_integrate
from sympy.polys.matrices import DomainMatrix

Expr = Any
# Of a numerator or a denominator, in the unknowns and their functions together.
MOST_DEGREE = 8
# Each letter other than the unknowns slows the arithmetic, and counts as this many degrees.
PARAMETER_DEGREE = 2
# The most solutions that equations may have: beyond this, roots have no formula.
MOST_SOLUTIONS = 4
# A longer answer would use up the budget in being checked.
MOST_OPERATIONS = 150


@lru_cache(maxsize=1 << 8)
def solved(kind: str, terms: tuple[Expr, ...], unknowns: tuple[Expr, ...]) -> tuple[Expr, ...]:
    """SymPy's answers in a fixed order, the shortest first. There are none if it fails."""
    solver = {"antiderivative": antiderivatives, "antidifference": antidifferences, "solutions": solutions}[kind]
    try:
        answers = solver(terms, unknowns)
    except (MemoryError, RecursionError):  # these depend on more than the question
        raise
    except Exception:  # SymPy gives up with errors of many kinds
        return ()
    return tuple(sympy.ordered(answer for answer in answers if sympy.count_ops(answer) <= MOST_OPERATIONS))


def _with_letters(terms: Sequence[Expr], unknowns: Sequence[Expr]) -> tuple[list[Expr], dict[Expr, Expr]]:
    """The terms with a letter for each constant such as pi or ln a, and what the letters stand for.

    SymPy's arithmetic is quick on rational numbers and letters, and very slow on anything else.
    """
    letters: dict[Expr, Expr] = {}

    def lettered(part: Expr) -> Expr:
        is_arithmetic = part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer)
        if part.is_Rational or part.is_Symbol:
            return part
        if is_arithmetic or part.has(*unknowns):
            return part.func(*map(lettered, part.args))
        return letters.setdefault(part, sympy.Symbol(f"c{len(letters)}", real=True, positive=part.is_positive))

    return [lettered(term) for term in terms], {letter: part for part, letter in letters.items()}


def _polynomial(expr: Expr, unknowns: Sequence[Expr]) -> Expr:
    """As a polynomial in the unknowns and the functions of them."""
    expanded = sympy.expand(expr, log=False)
    generators = [] if expanded.is_number else sympy.Poly(expanded).gens
    moving = [generator for generator in generators if generator.has(*unknowns)]
    return sympy.Poly(expanded, *(moving or unknowns))


def _fraction(expr: Expr, unknowns: Sequence[Expr]) -> list[Expr]:
    """Its numerator and its denominator, as polynomials."""
    return [_polynomial(part, unknowns) for part in sympy.fraction(sympy.together(expr))]


def _degree_allowed(terms: Sequence[Expr], unknowns: Sequence[Expr]) -> int:
    parameters = set().union(*(term.free_symbols for term in terms)) - set(unknowns)
    return MOST_DEGREE - PARAMETER_DEGREE * len(parameters)


def antiderivatives(terms: Sequence[Expr], unknowns: Sequence[Expr]) -> list[Expr]:
    """By Risch's algorithm, to which sines and cosines are complex exponentials.

    >>> x = sympy.Symbol("x", real=True)
    >>> antiderivatives([x * sympy.exp(x) / (1 + x) ** 2], [x])
    [exp(x)/(x + 1)]
    """
    (written,), constants = _with_letters(terms, unknowns)
    (x,) = unknowns
    integrand = written.rewrite((sympy.sin, sympy.cos), sympy.exp)
    if not _suits_risch(integrand, x):
        return []
    found = risch_integrate(integrand, x, conds="none")
    if found.has(sympy.Integral, sympy.RootSum):
        return []
    real = found.replace(sympy.log, _log_of_size) if integrand == written else _real_part(found)
    return [real.xreplace(constants)]


def _suits_risch(integrand: Expr, x: Expr) -> bool:
    """Whether it is of low degree in x and two plain functions of x at most, and its poles are easily found."""
    functions = [part for part in integrand.atoms(sympy.Function, sympy.Pow) if part.has(x)]
    arguments = [part.args[0] for part in functions if part.is_Function]
    if any(part.is_Pow and not part.exp.is_Integer for part in functions):
        return False
    if not all(argument.is_polynomial(x) and sympy.degree(argument, x) <= 2 for argument in arguments):
        return False
    numerator, denominator = _fraction(integrand, [x])
    generators = {*numerator.gens, *denominator.gens} - {x}
    degree = max(numerator.total_degree(), denominator.total_degree())
    allowed = _degree_allowed([integrand], [x]) - (PARAMETER_DEGREE if len(generators) == 2 else 0)
    if len(generators) > 2 or degree > allowed:
        return False
    # A logarithm's argument becomes a denominator when it is differentiated.
    in_logarithms = (part.args[0] for part in functions if isinstance(part, sympy.log))
    _, factors = _polynomial(sympy.Mul(denominator.as_expr(), *in_logarithms), [x]).factor_list()
    match [factor for factor, _ in factors if factor.total_degree() > 1]:
        case []:
            return True
        case [factor] if all(coefficient.is_Rational for coefficient in factor.coeffs()):
            return factor.total_degree() == 2 or (not generators and len(factors) == 1 and _has_short_roots(factor))
    return False


def _has_short_roots(polynomial: Expr) -> bool:
    """Whether it is like x^3 + 2 or x^4 - x^2 + 1."""
    is_even = all(degree % 2 == 0 for (degree,) in polynomial.monoms())
    return bool(polynomial.degree() <= 4 and (polynomial.length() == 2 or is_even))


def _log_of_size(argument: Expr) -> Expr:
    return sympy.log(sympy.Abs(argument, evaluate=False), evaluate=False)


def _real_part(expr: Expr) -> Expr:
    """The real part, in real functions. The angle of a logarithm's argument may be out by a multiple of pi."""
    real_terms: dict[Expr, Expr] = {}

    def in_polar_form(argument: Expr) -> Expr:
        real, imaginary = argument.as_real_imag()
        size, angle = sympy.Dummy(real=True), sympy.Dummy(real=True)
        real_terms[size] = sympy.log(real**2 + imaginary**2) / 2
        real_terms[angle] = sympy.atan(imaginary / real)
        return size + sympy.I * angle

    rectangular = expr.replace(sympy.exp, lambda z: sympy.expand_complex(sympy.exp(z)))
    real, _ = rectangular.replace(sympy.log, in_polar_form).as_real_imag()
    return real.xreplace(real_terms)


def antidifferences(terms: Sequence[Expr], unknowns: Sequence[Expr]) -> list[Expr]:
    """T with T(k + 1) - T(k) equal to the term, by Gosper's algorithm.

    >>> k = sympy.Symbol("k", integer=True)
    >>> antidifferences([k * sympy.gamma(k + 1)], [k])
    [gamma(k + 1)]
    """
    (term,), (k,) = terms, unknowns
    if (written := _ratio(term, k)) is None:
        return []
    (ratio,), constants = _with_letters([written], unknowns)
    allowed = _degree_allowed([ratio], unknowns)
    above, below = _fraction(ratio, unknowns)
    if max(above.degree(), below.degree()) > allowed:
        return []
    a, b, c = _gosper_form(above, below)
    if c.degree() > allowed or (polynomial := _gosper_polynomial(a, b, c)) is None:
        return []
    multiplier = sympy.factor(b.as_expr() * polynomial / c.as_expr())
    return [sympy.factor(multiplier.xreplace(constants) * term)]


def _ratio(term: Expr, k: Expr) -> Expr | None:
    """The next term over this one, if that is a rational function. SymPy's `hypersimp` would call `simplify`."""
    arguments = [gamma.args[0] for gamma in term.atoms(sympy.gamma)]
    numbers = [number for argument in arguments for number in argument.atoms(sympy.Rational)]
    if any(abs(number) > MOST_DEGREE for number in numbers):  # a Gamma function is expanded into that many factors
        return None
    ratios = []
    for factor in sympy.Mul.make_args(term):
        base, exponent = factor.args if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
        if base.is_Add and not base.is_polynomial(k):
            return None
        this, following = (sympy.expand(base.subs(k, k + step), func=True) for step in (0, 1))
        ratios.append(sympy.factor(following / this) ** exponent)
    ratio = sympy.Mul(*ratios)
    return ratio if ratio.is_rational_function(k) else None


def _gosper_form(above: Expr, below: Expr) -> tuple[Expr, Expr, Expr]:
    """a, b and c such that the ratio is a(k) c(k + 1) / (b(k + 1) c(k)), and c has what cancels in a product.

    SymPy's `gosper_normal` finds the shifts from a resultant, which can take a minute where there is a parameter.
    """
    a, b = above.unify(below)
    c = a.one
    for shift in range(MOST_DEGREE):
        common = a.gcd(b.shift(shift))
        a, b = a.exquo(common), b.exquo(common.shift(-shift))
        c *= sympy.prod(common.shift(-j) for j in range(1, shift + 1))
    return a, b.shift(-1), c


def _gosper_polynomial(a: Expr, b: Expr, c: Expr) -> Expr | None:
    """A polynomial p with a(k) p(k + 1) - b(k) p(k) = c(k), of a degree at most one above that of c."""
    k = a.gen
    powers = [sympy.Poly(k**degree, k) for degree in range(c.degree() + 2)]
    columns = [*(a * power.shift(1) - b * power for power in powers), c]
    height = max(column.degree() for column in columns) + 1
    system = sympy.Matrix([[column.nth(row) for column in columns] for row in range(height)])
    reduced, denominator, pivots = DomainMatrix.from_Matrix(system).clear_denoms_rowwise(convert=True)[1].rref_den()
    if len(powers) in pivots:
        return None
    values = reduced.to_Matrix()[:, -1] / reduced.domain.to_sympy(denominator)
    return sum(value * k**degree for degree, value in zip(pivots, values))


def solutions(terms: Sequence[Expr], unknowns: Sequence[Expr]) -> list[Expr]:
    """Values of the first unknown at which all the terms may be 0. An unknown that is left free is taken as 1.

    The equations must be polynomial in one function of each unknown.

    >>> x, y = sympy.symbols("x y", real=True)
    >>> sorted(solutions([sympy.exp(x) + y - 5, y * sympy.exp(x) - 6], [x, y]))
    [log(2), log(3)]
    """
    lettered, constants = _with_letters(terms, unknowns)
    numerators = [_fraction(term, unknowns)[0] for term in lettered]
    generators = list(sympy.ordered({generator for numerator in numerators for generator in numerator.gens}))
    degree = sympy.prod(numerator.total_degree() for numerator in numerators)
    if any(sum(generator.count(unknown) for generator in generators) > 1 for unknown in unknowns):
        return []
    if degree > min(MOST_SOLUTIONS, _degree_allowed(lettered, unknowns) + PARAMETER_DEGREE):
        return []

    x, *_ = unknowns
    values = sympy.symbols(f"u:{len(generators)}")
    equations = [numerator.as_expr().subs(list(zip(generators, values))) for numerator in numerators]
    free = dict.fromkeys([*unknowns, *values], sympy.S.One)
    found = []
    for generator, value in zip(generators, values):
        inverses = _solve([generator - value], [x]) if generator.has(x) else []
        for inverse, solution in product(inverses, _solve(equations, values) if inverses else []):
            found.append(inverse[x].xreplace(solution).xreplace(free).xreplace(constants))
    return found


def _solve(equations: Sequence[Expr], unknowns: Sequence[Expr]) -> list[dict[Expr, Expr]]:
    """Without SymPy's own checks and simplification, and without the long formulas for cubics and quartics."""
    options = {"check": False, "simplify": False, "cubics": False, "quartics": False}
    return list(sympy.solve(equations, unknowns, dict=True, **options))
