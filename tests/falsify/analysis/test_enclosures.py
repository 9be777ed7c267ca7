"""Integrals, series, limits and optima are enclosed in narrow balls."""

import pytest
from falsify_support import value
from flint import arb, ctx


@pytest.mark.parametrize(
    ("latex", "closed_form"),
    [
        (r"\int_0^1 \ln x \, dx", lambda: arb(-1)),
        (r"\int_0^1 \frac{1}{\sqrt{x (1 - x)}} \, dx", arb.pi),
        (r"\int_{-\infty}^\infty e^{-(x - 50)^2} \, dx", lambda: arb.pi().sqrt()),
        (r"\int_0^\infty \frac{x}{e^x - 1} \, dx", lambda: arb.pi() ** 2 / 6),
        (r"\int_0^\pi |\cos x| \, dx", lambda: arb(2)),
        (r"\int_3^2 \frac{1}{x} \, dx", lambda: (arb(2) / 3).log()),
        (r"\sum_{k=1}^\infty \frac{1}{k^3}", lambda: arb(3).zeta()),
        (r"\sum_{k=0}^\infty \frac{(-1)^k}{2k + 1}", lambda: arb.pi() / 4),
        (r"\sum_{k=0}^\infty \frac{k \, 3^k}{k!}", lambda: 3 * arb(3).exp()),
        (r"\lim_{x \to \infty} (1 + 2/x)^x", lambda: arb(2).exp()),
        (r"\lim_{x \to \infty} x \, e^{x^2/2} (1 - \Phi(x)) e^{-x}", lambda: arb(0)),
        (r"\int_0^\infty \frac{\sin x}{x} \, dx", lambda: arb.pi() / 2),
        (r"\int_{-\infty}^\infty \frac{x \sin(x + 1)}{1 + x^2} \, dx", lambda: arb.pi() * arb(1).cos() / arb(1).exp()),
        (r"\int_{-1}^1 |x| \cos(99 \pi x) \, dx", lambda: -4 / (99 * arb.pi()) ** 2),
        (r"\int_1^\infty x^2 e^{-x^2} \, dx", lambda: arb(-1).exp() / 2 + arb.pi().sqrt() * arb(1).erfc() / 4),
        (r"\int_{-1}^\infty |x| e^{-x} \, dx", lambda: arb(2)),
        (r"\sum_{k=-1}^\infty k^2 2^{-k}", lambda: arb(8)),
        (r"\int_0^1 \sqrt{1 - x^2} \, dx", lambda: arb.pi() / 4),
        (r"\int_0^1 \arcsin x \, dx", lambda: arb.pi() / 2 - 1),
        (r"\int_2^\infty \frac{dx}{x \ln^2 x}", lambda: 1 / arb(2).log()),
        (r"\int_1^\infty \frac{\ln^2 x}{x^3} \, dx", lambda: arb(1) / 4),
        (r"\max_t (t e^{-t^2})", lambda: (2 * arb.const_e()).rsqrt()),
    ],
)
def test_a_ball_is_narrow_and_holds_the_value(latex, closed_form):
    found = arb(value(latex))
    with ctx.workprec(8192):
        assert found.overlaps(closed_form())
    assert found.rad() < 1e-7
