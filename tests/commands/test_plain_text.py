import pytest

from stepcheck.formats.plain_text import plain, printable, sentence


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{\sigma_i^2}{N - 1}", "σ_i²/(N - 1)"),
        (r"\frac{1}{N} \sum_i x_i", "(1/N) ∑_i x_i"),
        (r"\frac{a}{2 b}", "a/(2 b)"),
        (r"x^{n+1} \le \sqrt{a + b}", "x^(n+1) ≤ √(a + b)"),
        (r"\left( X^T X \right)^{-1}", "( Xᵀ X )⁻¹"),
        (r"\hat\mu \in \mathbb{R}", "μ\u0302 ∈ ℝ"),
        (r"\operatorname{E}[\ln Y] \neq 0", "E[ln Y] ≠ 0"),
        (r"a \sin\theta", "a sin θ"),
        (r"\frac{1}{", "1/()"),
        ("a}b", "ab"),
    ],
)
def test_latex_reads_as_text(latex, text):
    assert plain(latex) == text


def test_what_is_to_be_typed_stays():
    assert sentence(r"$\sigma$ is new: write `$\sigma > 0$`") == r"σ is new: write `$\sigma > 0$`"


def test_control_characters_do_not_reach_the_terminal():
    assert printable("a\x1b[2J\tb") == "a\ufffd[2J b"
