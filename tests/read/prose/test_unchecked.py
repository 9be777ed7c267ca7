"""What a reader takes for a statement or a result is read or refused, and ordinary prose is left alone."""

import random

import pytest

from stepcheck.checks.read import read_pages
from stepcheck.checks.source.pages.elements import parse_page

LETTERS = "::: given\n$x, y \\in \\mathbb{R}$\n:::\n\n"
FIGURE = "::: {{.figure {block}}}\n[$2t$, $t \\in [0, 4]$]{{.curve {span}}}\nA line.\n:::"


def codes(text):
    page, problems = parse_page("a.md", text if text.startswith("---") else LETTERS + text)
    return {problem.code for problem in (*problems, *read_pages([page]).problems)}


@pytest.mark.parametrize(
    "text",
    [
        "So $2 + 2$ = 5.",
        "So 5 = $2 + 2$.",
        "$2 + 2$ = **five**",
        "**$2 + 2$** &#61; 5",
        "$2 + 2$ = `5`",
        "There are $x$ = 3 cases.",
        "$x^2$ < 0",
        "$1/x$ → 1",
        "$2 + 2$ is 5.",
        "$2 + 2$ equals $5$.",
        "$2 + 2 = 4$ + 1",
        "$2 + 2 = 4$ - 1.",
        "3 × $2 + 2 = 4$",
        "so −$2 = 2$",
        "$2 + 2 = 4$²",
        "$2 + 2 = 4$ million",
        "$2 + 2 = 4$ $+ 1$",
        "$x$ $= 3$",
        "$2 = 2$ $+ 1 = 1$",
        "$2$ $x = x$",
        "$1 +$ $2 = 2$",
        "$$x = x$$\n$$- 7x$$",
        "$$x = x$$\n\n$$\\begin{aligned} &\\quad - 7x \\end{aligned}$$",
        "$$x = x$$\n\nand\n\n$$+ 7x$$",
        "$$x + y$$\n\n$$- y = -y$$",
        "$$2 + 2$$\n\n= 5",
        "| a | b | c |\n|-|-|-|\n| $2 + 2$ | = | $5$ |",
        "2 + 2 = 5",
        "Then 3 × 4 = 13, and so on.",
        "(as 3 x 4 = 13)",
        "2*3*4 = 25",
        "2<sup>3</sup> = 9",
        "x = 2 + 2 = 5",
        "3 < 2",
        "√16 = 5",
        "5! = 100",
        "2 plus 2 equals 5.",
        "1 km = 100 m",
        "(a + b)² = a² + b²",
        "sin(0) = 1",
        "# Why 2 + 2 = 5",
        "a^[since 2 + 2 = 5]",
        "![2 + 2 = 5](a.png)",
        '[a](b.md "2 + 2 = 5")',
        "```{note}\n2 + 2 = 5\n```",
        '::: {.theorem title="2 + 2 = 5"}\n:::',
        '::: {.theorem title="\\(x = 1\\)"}\n:::',
        "```{note}\n:title: $x = 1$\n```",
        '```{python}\n#| fig-cap: "$1 + 1 = 3$"\n```',
        FIGURE.format(block="", span='label="$\\val{2}$"'),
        "---\nkeypoints:\n  - $1 + 1 = 3$\n---\n",
        "---\ndescription: 2 + 2 = 5\n---\n",
    ],
)
def test_a_statement_outside_one_formula_is_refused(text):
    assert codes(text) == {"unsupported"}


@pytest.mark.parametrize(
    "text",
    [
        "$3{,}75$",
        "$0{,}375 x$",
        "$3,75\\,\\mathrm{V}$",
        "$37\\,\\%$",
        "$37~\\text{\\%}$",
        "$\\mathbf{3}.75$",
        "$3{.}75$",
        "$\\displaystyle \\boxed{\\frac{1}{3}}$",
        "${1 \\over 3}$",
        "$3 \\times 10^{-4}$",
        "It is 3,75 metres.",
        "It is 0,375.",
        "1.5e3",
        "2e-3",
        "3 × 10⁻⁴",
        "3·75",
        '::: {.example title="The mean is 7.5"}\n:::',
        "4 ‰",
        "3.75/4",
        "**37**%",
        "$37$ %",
        "3.**75**",
        "3\\.75",
        "3&#46;75",
        "3.<!-- -->75",
        "$1$/$3$",
        "$3$.$75$",
        "$2 + 2 = 4$,5",
        FIGURE.format(block="", span='label="slope 7.5"'),
        FIGURE.format(block='y="mean $7.5$"', span=""),
        FIGURE.format(block='alt="It rises by 20%."', span=""),
        "---\ndescription: The mean is 7.5.\n---\n",
    ],
)
def test_a_number_is_unchecked_however_it_is_spelled(text):
    assert codes(text) == {"unchecked-number"}


@pytest.mark.parametrize("text", ["::: given\n~~$x > 0$~~\n:::", "~~$a := 2$~~"])
def test_what_is_struck_out_is_not_assumed(text):
    assert codes(text) == {"ambiguous"}


@pytest.mark.parametrize(
    "text",
    [
        "There are n = 3 cases, with 0 < p < 1 and y = mx + c.",
        "2 + 2 = 4, 3 × 4 = 12, (1 + 2)^2 = 9, 2³ > 7 and 1,000 - 1 = 999.",
        "$2 + 2$ is 4, and $3 \\times 4$ is 2 more than ten. Here $x$ is 5.",
        "Here $x$ = mass, and area = $x y$.",
        "Code 1 = yes, 2 = no; Group 1 = 20 people; 1st = 10 points; 3D > 2D.",
        "Choose File > Save, then a -> b => c.",
        "Step 1 - $x = x$ - a truism. (a) $x = x$, (b) $y = y$! The $2 = 2$-fold case.",
        "$x = x$ $y = y$ $\\square$",
        "$x = x$ – 3 of them, as $x$ → ∞.",
        "$$x \\le |x|$$\n$$-x \\le |x|$$",
        "$$x = x$$\n\nand its opposite is\n\n$$-x$$",
        "- $x = x$\n- $-x$",
        "a[^1.5]\n\n[^1.5]: b",
        '::: {.problem title="Physics 2.1" difficulty="2.5"}\n:::',
        "---\ndescription: For Python `3.11`.\n---\n",
        "Only $${}^{235}\\mathrm{U}$$ and r<sup>4</sup>/8",
        "| a | b |\n|-|-|\n| $x = x$ | -3 |\n| $y = y$ | $-y$ |",
        "<td>1</td><td>2</td> $x$<br>$y$",
        "[2 + 2 = 5]{.mention}, [$x$ = 3,75]{.mention} and `2 + 2 = 5`",
        "On 2027-01-04, 4.1.2027, 1/4/2027 or January 4,2027, see https://a.org/1.5?b=2=3.",
        "Take 1,2,3 or (1,2) or [0,1], i = 1,2 and pages 12,13, of 1,250 or 1,250,000.",
        "$\\frac{1}{2} x$, $x_{1,2}$, $(1,2)$, $0,1$, $1,2,3$, $1{,}250$, $1{,}250{,}000$ and $10^{-3}$",
        "It ends in 3. **5 more** follow.",
        FIGURE.format(block='x="$t$ / s" y="error (%)" xlim="0, 4.5"', span='label="n = 3"'),
        FIGURE.format(block="", span='.mention label="95% band"'),
        "---\ntitle: Lecture 2.1\nversion: 0.13\njupytext:\n  format_version: 0.13\n---\n",
        "```{figure} plots/fit-1.5.png\n:width: 50%\n\nA line.\n```",
    ],
)
def test_ordinary_writing_passes(text):
    assert not codes(text)


def test_any_prose_is_read_without_a_crash():
    scraps = [
        *"  12=+-−×^²!%.,/()[]<>*x√",
        "$x$",
        "$1 = 1$",
        "$$-x$$",
        "$3$",
        "\n\n",
        " is ",
        "^[a]",
        "`c`",
        "<b>",
        "km",
    ]
    chance = random.Random(0)
    found = {code for _ in range(600) for code in codes("".join(chance.choices(scraps, k=chance.randint(1, 14))))}
    assert "unsupported" in found
