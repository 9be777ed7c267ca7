"""The course covers its syllabus, and takes nothing on trust but the classical theorems."""

from site_support import COURSE, built, checked

SYLLABUS = {
    "prove": """
        gauss-density likelihood-product log-monotone log-likelihood mle-is-least-squares equal-errors units
        stationarity gauss-newton-step weighted-mean arithmetic-mean weighted-mean-variance combining-helps
        normal-equations gram-null-space solution-exists rss-expansion minimiser-set unique-iff-full-rank
        fitted-values-unique line-formulae line-determinant variance-mle profile-likelihood exact-fit
        free-sigma-each fitted-mean-bias quadratic-expansion parameter-covariance delta-chi-one goodness-needs-scale
        ridge-is-map flat-prior ols-unbiased gls-likelihood gls-estimator pair-variance laplace-absolute
        outlier-influence total-least-squares quiz-fixed-variance quiz-rank quiz-fitted-values quiz-free-variance
        quiz-exact-fit orthogonal-complement degrees-of-freedom gauss-markov fisher-information cramer-rao
        gaussian-prior ridge-as-readings recursive-least-squares
    """,
    "refute": """
        stationary-not-minimum best-fit-may-not-exist errors-not-data always-unique single-point ridge-height
        chi-squared-alone unknown-sigma-same-fit known-mean-bias inverse-curvature delta-chi-joint
        residuals-not-errors unit-slope low-chi-squared heteroscedastic-bias gauss-markov-regardless
        correlation-wrong-fit marginal-is-not-tls
    """,
    "number": """
        voltage-mean voltage-error length-mean line-fit line-chi-squared full-rank-fit full-rank-rival deficient-fit
        deficient-family profile-example line-errors wrong-model correlated-pair
    """,
    "cite": """
        central-limit gauss-characterisation laplace-median attenuation
    """,
}


def blocks():
    elements = (element for page in checked(COURSE).pages for element in page.document.walk())
    return {element.attributes.get("id"): element for element in elements if element.kind == "block"}


def test_the_course_passes_with_nothing_merely_tested():
    report = checked(COURSE)
    assert report.passed
    assert all(note.kind == "whole-number" for note in report.notes)
    assert {(claim.role, claim.verdict) for claim in report.claims} == {
        ("claim", "proved"),
        ("refute", "refuted"),
        ("cite", "cited"),
    }


def test_each_result_is_an_anchor_of_its_kind():
    found, html = blocks(), b"".join(built(COURSE).values())
    for kind, names in SYLLABUS.items():
        for name in names.split():
            assert f'id="{name}"'.encode() in html
            assert {"refute", "cite"} & set(found[name].classes) == {"refute", "cite"} & {kind}, name
    assert {name for name, block in found.items() if "cite" in block.classes} == set(SYLLABUS["cite"].split())
