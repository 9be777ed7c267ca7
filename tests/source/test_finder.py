"""The one finder of formulas, as pages and the formats of books use it."""

from pathlib import Path

import pytest

from stepcheck.checks.source.book import Book
from stepcheck.checks.source.files import BookFiles
from stepcheck.checks.source.formats import BY_SUFFIX
from stepcheck.checks.source.pages.elements import parse_page


@pytest.fixture
def in_book(tmp_path):
    def in_book(suffix, content):
        """Each formula of a file, with the line on which it starts."""
        path = Path(tmp_path, f"a{suffix}")
        path.write_text(content, encoding="utf-8")
        (text,) = Book(BookFiles([path], tmp_path, exclude=(), output=None), macros={}).texts()
        starts = [(math.latex, math.offset + len(math.latex) - len(math.latex.lstrip())) for math in text.formulas]
        return [(latex.strip(), text.source.place(offset).line) for latex, offset in starts]

    return in_book


MARKDOWN = [
    ("a $x$ b\n\n$$y$$ {#e}", ["x", "y"]),
    (r"\(a\) and \[b \\[2pt] c\]", ["a", r"b \\[2pt] c"]),
    (r"\begin{align*}a &= b\end{align*}", [r"\begin{align*}a &= b\end{align*}"]),
    ("{math}`a`, :math:`b`, $`c`$ and `$d$`{=latex}, not `$e$`", ["a", "b", "c", "d"]),
    ("It costs $5, or $10 with tax ($x$), from $5-$10 a day.", ["x"]),
    ("```math\na\n```\n\n```{math}\n:label: e\n\nb\n```", ["a", "b"]),
    ("```{note}\n$a$\n```\n\n```{unheard-of}\n$b$\n```\n\n```{python}\n'$c$'\n```", ["a", "b"]),
    ("<!-- $a$ --> \\$b\\$ $c$", ["c"]),
]


@pytest.mark.parametrize(("source", "formulas"), MARKDOWN)
def test_a_page_and_a_book_have_the_same_formulas(in_book, source, formulas):
    page, _ = parse_page("a.md", source)
    assert [element.text.strip() for element in page.document.walk() if element.kind == "math"] == formulas
    assert [latex for latex, _ in in_book(".md", source)] == formulas


@pytest.mark.parametrize(
    ("suffix", "content", "formulas"),
    [
        (".md", "a\n\\\\(x\\\\) and\n\\\\[y\\\\]", [("x", 2), ("y", 3)]),
        (".md", "$5+$3\n\n5$ + 3$\n\nR$ 5 + R$ 3", []),
        (".md", "$$a \\hbox{ if $b$}$$\n$c$", [(r"a \hbox{ if $b$}", 1), ("c", 2)]),
        (".tex", "$5 $3 % $a$\n\\verb|$b$| $c$$d$", [("5", 1), ("c", 2), ("d", 2)]),
        (".tex", "\\def\\m#1{\\[#1\\]}\n\\m{\nx}", [("x", 3)]),
        (".txt", "\\def\\a{b}\n$\\a$", [(r"\a", 2)]),
        (".ipynb", '{"cells": [\n{"cell_type": "markdown", "source": [\n"a\\n",\n"$\\\\pi$"]}]}', [(r"\pi", 4)]),
    ],
)
def test_what_a_format_adds(in_book, suffix, content, formulas):
    assert in_book(suffix, content) == formulas


def test_the_docs_name_every_suffix():
    docs = (Path(__file__).parents[2] / "docs" / "audit.md").read_text(encoding="utf-8").lower()
    assert [suffix for suffix in BY_SUFFIX if f"`{suffix}`" not in docs] == []
