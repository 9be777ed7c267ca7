"""Random mixtures of Markdown's marks, which the parser and the site must both survive."""

import random

SCRAPS = (
    *"$$$\n\n\n  []{}()|*_`>#-^!\\:\t\u00a0\x01",
    *(
        "$$",
        "$x$",
        "a",
        "1",
        ":::",
        "\n::: proof\n",
        "\n:::\n",
        "{.given}",
        "{#a}",
        "```",
        "\n```math\n",
        "<!--",
        "-->",
    ),
    *(
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "\n|-|-|\n",
        "[^a]",
        "\n[^a]: ",
        "](b)",
        "\n- ",
        "\n---\n",
        "\\begin{align}",
        "&amp;",
    ),
    *("\n```{note}\n", "\n```{math}", "\n:::{math}\n", "\n```\n", "\n:label: a", "{math}`", "\n> "),
    *("\\end{align}", "\\\\", "&", "\\label{b}", "\n::: figure\n", "\n::: solution\n", "\n# ", "![", "\x0c", "\u2028"),
)


def scrambled(count, seed=0):
    chance = random.Random(seed)
    return ["".join(chance.choices(SCRAPS, k=chance.randint(1, 30))) for _ in range(count)]
