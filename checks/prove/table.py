"""Everything that the prover tries, in the order in which it tries it.

A row is a function and the operations that it serves, where a call goes by its function's name. For any one operation,
the rows that name it are tried from the top down. `kernel.rules.Table` says what the functions take and return.
"""

from .algebra import (
    arithmetic,
    concrete,
    equality,
    equations,
    functions,
    gamma,
    integers,
    polygamma,
    powers,
    trigonometry,
)
from .calculus.derivatives import differentiability
from .calculus.derivatives import inequalities as calculus_inequalities
from .calculus.integrals import comparison as integral_comparison
from .calculus.integrals import definite as definite_integrals
from .calculus.integrals import double, numerical
from .calculus.limits import infinite, limits, orders
from .calculus.series import comparison as series_comparison
from .calculus.series import polygamma as polygamma_series
from .calculus.series import summation
from .dependence import claims, indicators, joint, named
from .dependence import inequalities as joint_inequalities
from .dependence import means as joint_means
from .equations import consequences
from .kernel import hypotheses
from .kernel.rules import Table, by_operation
from .logic import cases, connectives, earlier_results, existence, rewriting, sets
from .matrices import blocks as matrix_blocks
from .matrices import (
    cauchy_schwarz,
    commuting,
    explicit_powers,
    monotony,
    quadratics,
    ranks,
    restating,
    spectral,
    systems,
)
from .matrices import equations as matrix_equations
from .matrices import facts as matrix_facts
from .matrices import induction as matrix_induction
from .matrices import optima as matrix_optima
from .matrices import scalars as matrix_scalars
from .matrices.eigenvalues import bounds as eigenvalue_bounds
from .matrices.eigenvalues import sums as eigenvalue_sums
from .matrices.eigenvalues import values as eigenvalues
from .optima import profiling
from .optima import rules as optima
from .order import comparisons, enclosures, evident_signs, refinement, rounding, squaring
from .probability import conditioning, densities, derived, distributions, drawn, events, means, multinomial
from .probability import inequalities as probability_inequalities
from .probability import ranks as order_statistics
from .proposals import questions
from .sums import extremes, induction
from .sums.inequalities import comparison as sum_comparison
from .sums.normal_form import finite_sums as sums
from .sums.normal_form import products

# These also answer the questions that other methods ask in passing, most of which have the answer no.
QUICK_METHODS = by_operation(
    (infinite.infinite_values, "eq"),
    (connectives.each_part_plainly, "and"),
    (
        rewriting.by_hypothesis,
        "eq ne lt le pd psd member subset same rounds follows or not implies iff each forall exists unique",
    ),
    (rewriting.by_hypothesis, "occurs independent"),
    (events.certain, "eq"),
    (equality.by_normal_form, "eq ne lt le"),
    (integers.whole_by_form, "whole"),
    (named.is_count, "whole"),
    (evident_signs.as_written, "ne lt le"),
    (equality.by_enclosure, "ne lt le"),
    (matrix_equations.before_entries, "eq"),
    (concrete.each_in_turn, "each"),
    (concrete.by_entries_plainly, "eq ne pd psd"),
    (trigonometry.common_angles, "eq ne lt le"),
    (equality.by_collecting_exponents, "eq le"),
    (equations.by_reduction, "eq"),
    (matrix_equations.by_normal_form, "eq"),
    (trigonometry.on_the_circle, "ne lt le"),
    (sum_comparison.by_source, "ne lt le"),
    (comparisons.by_solver, "eq ne lt le whole occurs and or not implies iff forall exists"),
)

# Tried once the quick ones have failed. Those that take a claim apart come first, and blind searches last.
THOROUGH_METHODS = by_operation(
    (existence.only_the_witness, "unique"),
    (restating.as_sums_plainly, "eq ne lt le"),
    (orders.bounded, "bounded"),
    (rounding.some_reading, "or"),
    (connectives.each_part, "and"),
    (connectives.any_index, "each"),
    (connectives.any_value, "forall"),
    (connectives.both_ways, "iff"),
    (connectives.in_plainer_terms, "member subset same not unique"),
    (connectives.one_unless_the_others, "or"),
    (connectives.suppose, "implies"),
    (joint_inequalities.by_monotonicity, "eq lt le"),
    (joint_inequalities.by_booles_inequality, "lt le"),
    (joint_inequalities.by_general_inequalities, "eq ne lt le"),
    (joint_inequalities.by_zero_mean_square, "eq"),
    (consequences.from_equations, "eq ne lt le"),
    (optima.same_ranking, "same"),
    (matrix_blocks.block_by_block, "eq"),
    (matrix_induction.on_the_exponent, "eq lt le"),
    (commuting.as_for_numbers, "eq"),
    (eigenvalue_bounds.by_bounds, "eq ne lt le pd psd exists"),
    (restating.as_products, "eq ne lt le pd psd"),
    (systems.by_solving, "exists"),
    (systems.by_matrices, "forall"),
    (systems.by_projecting, "exists"),
    (matrix_equations.by_distance, "ne"),
    (matrix_equations.by_multiplying_out, "eq"),
    (matrix_equations.by_certificate, "pd psd"),
    (extremes.where_attained, "eq ne lt le"),
    (earlier_results.where_more_is_known, "eq ne lt le pd psd member subset same exists"),
    (concrete.each_in_turn_thoroughly, "each"),
    (quadratics.by_completing_squares, "lt le"),
    (sum_comparison.termwise, "eq ne lt le"),
    (restating.by_inner_products, "eq ne lt le"),
    (restating.by_later_rules, "eq ne lt le"),
    (matrix_equations.by_length, "eq"),
    (cauchy_schwarz.by_cauchy_schwarz, "lt le"),
    (monotony.by_monotone_determinants, "lt le"),
    (spectral.by_eigenvalues, "lt le pd psd"),
    (spectral.for_extreme_eigenvalues, "eq"),
    (existence.by_witness, "exists"),
    (distributions.follows, "follows"),
    (claims.follows, "follows"),
    (claims.independent, "independent"),
    (order_statistics.follows_by_spacings, "follows"),
    (rounding.by_rounding, "rounds"),
    (equations.by_substitution, "eq ne lt le pd psd whole member same rounds or"),
    (matrix_optima.extreme_eigenvalue, "eq"),
    (existence.by_a_change_of_sign, "exists"),
    (connectives.absurd, "not"),
    (probability_inequalities.by_inequalities, "ne lt le"),
    (optima.proposed_optimiser, "member"),
    (optima.proposed_optimisers, "same"),
    (trigonometry.by_quadrant, "ne lt"),
    (trigonometry.equal_angles, "eq"),
    (double.same_region, "eq"),
    (integral_comparison.additivity, "eq"),
    (polygamma_series.by_partial_fractions, "eq lt le"),
    (series_comparison.shifted_series, "eq"),
    (extremes.by_averaging, "exists"),
    (integral_comparison.under_one_sign, "eq lt le"),
    (extremes.by_contradiction, "exists"),
    (integral_comparison.cauchy_schwarz, "lt le"),
    (concrete.by_entries, "eq ne pd psd"),
    (induction.from_lower_limit, "eq"),
    (sum_comparison.by_lemmas, "eq ne lt le or not"),
    (restating.as_sums, "eq ne lt le"),
    (restating.by_quadratic_form, "pd psd"),
    (optima.stationary, "eq"),
    (cauchy_schwarz.by_cauchy_schwarz, "eq ne"),
    (profiling.by_profiling, "lt le"),
    (calculus_inequalities.by_monotony, "eq lt le"),
    (comparisons.by_solver_thoroughly, "eq ne lt le whole and or not implies iff forall exists"),
    (squaring.by_squaring, "lt le"),
    (integral_comparison.by_exceptional_values, "eq ne lt le"),
    (cases.by_cases, "eq ne lt le pd psd whole member subset same or exists"),
    (refinement.by_refinement, "eq ne lt le whole and or not implies iff forall exists"),
    (induction.by_induction, "eq lt le"),
    (induction.by_recurrence, "eq"),
    (cases.by_factors, "eq or"),
    (
        questions.with_proposals,
        "eq ne lt le member subset same rounds and or not implies iff each forall exists unique",
    ),
)

RULES = by_operation(
    (differentiability.derivative, "entry diff"),
    (matrix_scalars.of_det_of_power, "det"),
    (eigenvalues.of_eigenvalue, "eigenvalue"),
    (eigenvalue_sums.over_the_spectrum, "sum prod"),
    (concrete.explicit_scalar, "entry matmul trace det rank norm"),
    (concrete.short_written_out, "sum prod"),
    (indicators.over_partition, "sum"),
    (ranks.of_rank, "rank"),
    (matrix_scalars.of_det, "det"),
    (matrix_scalars.of_norm, "norm"),
    (matrix_scalars.of_scalar_product, "matmul"),
    (matrix_scalars.of_squared_norm, "pow"),
    (matrix_scalars.of_trace, "trace"),
    (sums.tabulated, "entry"),
    (matrix_scalars.of_entry, "entry"),
    (arithmetic.of_entry, "entry"),
    (summation.series, "sum prod"),
    (double.double_integral, "integral"),
    (definite_integrals.integral, "integral"),
    (limits.finite_limit, "limit"),
    (densities.of_density, "density"),
    (densities.of_cumulative, "cumulative"),
    (densities.of_divergence, "divergence"),
    (derived.of_pdf, "pdf"),
    (order_statistics.of_ranked, "ranked"),
    (multinomial.of_counts, "prob"),
    (drawn.of_drawn, "drawn"),
    (joint_means.of_mean, "expect prob conditional"),
    (events.probability, "prob"),
    (order_statistics.by_spacings, "cov"),
    (means.by_linearity, "expect"),
    (means.covariance, "cov"),
    (sums.finite_sum, "sum"),
    (products.finite_product, "prod"),
    (matrix_optima.quadratic_value, "max min"),
    (matrix_optima.attained_bound, "max min"),
    (optima.optimal_value, "max min"),
    (limits.by_continuity, "limit"),
    (order_statistics.by_spacings, "expect"),
    (derived.by_order_statistic, "expect"),
    (order_statistics.by_joint_density, "expect"),
    (multinomial.generating_function, "expect"),
    (means.by_law, "expect"),
    (conditioning.by_tail, "expect"),
    (conditioning.by_conditioning, "prob expect"),
    (means.by_normal_form, "expect"),
    (infinite.of_partial_sums, "limit"),
    (derived.mean_by_density, "expect"),
    (derived.chance_by_density, "prob"),
    (events.without_formula, "prob"),
    (means.by_domination, "expect"),
    (extremes.finite_extreme, "max min"),
    (infinite.of_riemann_sums, "limit"),
    (limits.by_sign_of_rate, "limit"),
    (arithmetic.of_add, "add"),
    (arithmetic.of_apply, "apply"),
    (indicators.of_cases, "cases"),
    (arithmetic.of_cases, "cases"),
    (arithmetic.of_div, "div"),
    (arithmetic.of_letter, "var const"),
    (arithmetic.of_mul, "mul"),
    (arithmetic.of_neg, "neg"),
    (differentiability.by_components, "diff hessian"),
    (gamma.of_binom, "binom"),
    (gamma.of_factorial, "factorial"),
    (gamma.of_gamma, "gamma"),
    (polygamma.of_polygamma, "digamma trigamma"),
    (integers.of_ceil, "ceil"),
    (integers.of_delta, "delta"),
    (integers.of_floor, "floor"),
    (powers.of_abs, "abs"),
    (powers.of_exp, "exp"),
    (powers.of_max_or_min, "max min"),
    (powers.of_ln, "ln"),
    (powers.of_pow, "pow"),
    (powers.of_root, "root"),
    (powers.of_sign, "sign"),
    (powers.of_sqrt, "sqrt"),
    (trigonometry.of_arcsin_or_arctan, "arcsin arctan"),
    (trigonometry.of_sin_or_cos, "cos sin"),
    (functions.by_row, " ".join(functions.BY_ROW)),
    (concrete.any_scalar, "entry matmul trace det rank norm"),
    (concrete.long_written_out, "sum prod"),
    (rewriting.defined_by_hypothesis, "diff limit sum prod integral max min prob expect cov"),
)

FACTS = by_operation(
    (integral_comparison.signs, "integral"),
    (series_comparison.signs, "sum"),
    (concrete.in_entries, "entry matmul trace det rank norm"),
    (concrete.long_but_closed, "sum prod"),
    (gamma.binomial_signs, "binom"),
    (polygamma.digamma_bounds, "digamma"),
    (explicit_powers.of_entry, "entry"),
    (eigenvalues.facts, "eigenvalue"),
    (ranks.rank_inequalities, "rank"),
    (matrix_facts.of_determinant, "det"),
    (matrix_facts.of_sources, "entry matmul trace det"),
    (matrix_facts.of_word, "entry matmul trace"),
    (means.in_support, "entry var"),
    (multinomial.in_support, "entry sum"),
    (densities.is_not_negative, "density"),
    (order_statistics.between_the_extremes, "ranked"),
    (named.in_support, "entry var"),
    (indicators.about_probability, "prob conditional"),
    (joint_means.about_mean, "expect conditional"),
    (sum_comparison.by_its_terms, "sum"),
    (extremes.bounds_the_terms, "max min"),
    (sums.by_branch, "cases"),
    (products.product_signs, "prod"),
)

READERS = by_operation(
    (concrete.each_spelled_out, "each"),
    (eigenvalue_bounds.at_the_ends, "each"),
    (hypotheses.distribute, "each"),
    (joint.almost_surely, "eq each"),
    (hypotheses.name_a_witness, "exists"),
    (hypotheses.unfolded, "eq pd psd member subset same not unique occurs"),
    (matrix_equations.positive_distance, "ne"),
    (matrix_blocks.signs_of_corners, "pd psd eq ne lt"),
    (systems.for_all_vectors, "forall"),
)

UNFOLDINGS = by_operation(
    (concrete.entry_by_entry, "eq ne pd psd"),
    (matrix_optima.stationary_points, "member subset same"),
    (systems.single_solution, "same"),
    (systems.solvability, "exists unique"),
    (optima.optimisers, "member subset same"),
    (existence.one_and_no_other, "unique"),
    (connectives.push_negation, "not"),
    (indicators.as_equation, "occurs"),
    (systems.membership, "member"),
    (sets.of_member, "member"),
    (sets.of_same, "same"),
    (sets.of_subset, "subset"),
)

ENCLOSURES = by_operation(
    (numerical.of_integral, "integral"),
    (numerical.of_series, "sum"),
    (eigenvalues.enclosure, "eigenvalue"),
    (enclosures.of_constant, "const"),
    (enclosures.of_function, " ".join(enclosures.BALL_FUNCTIONS)),
)

TABLE = Table(QUICK_METHODS, THOROUGH_METHODS, RULES, FACTS, READERS, UNFOLDINGS, ENCLOSURES)
