"""With `solutions=False`, SECRET and 1369 are in no file of the site, and PUBLIC still is."""

import pytest
from site_support import dead_links, having, tree, unchecked, words

import stepcheck
from stepcheck.checks.read.syntax import vocabulary
from stepcheck.render import SiteError, render_site
from stepcheck.render.solutions.scopes import DEFINITION

CLASSES = ["solution", "answer", "Answers", "soln", "model-solution", "hidden", "content-hidden", "instructor-only"]
MARKED = [
    *(f"::: {name}\nSECRET\n:::\nPUBLIC" for name in CLASSES),
    *(f"[SECRET]{{.{name}}} PUBLIC" for name in CLASSES),
    "PUBLIC [one\nSECRET $x$ ^[SECRET]]{#SECRET .solution a='SECRET'} and [SECRET]{#sol-b}",
    "::: {#sol-SECRET}\nSECRET\n:::\nPUBLIC @sol-SECRET",
    '::: {.content-visible when-profile="solutions"}\nSECRET\n:::\nPUBLIC',
    "::: {.callout-tip collapse=true}\n## Solution\nSECRET\n:::\nPUBLIC",
    '::: {.callout-note title="Answer to Exercise 1.2"}\nSECRET\n:::\nPUBLIC',
    "::: problem\nPUBLIC\n\n- > ::: solution SECRET\n  > ::: remark\n  > SECRET\n  > :::\n  > :::\n:::",
    "## SECRET {.solution}\n\n### SECRET\n\n$$\nx\n$$ {#SECRET}\n\n[a](\nhttps://example.org/SECRET)\n\n## PUBLIC",
    "| a | b |\n|---|---|\n| PUBLIC | [SECRET]{.answer} |",
    "## [SECRET]{.answer} PUBLIC",
    "PUBLIC [a [SECRET]{.answer}]{.mention}",
    "PUBLIC\n\n```{.python .solution}\nSECRET\n\nSECRET\n```",
    "PUBLIC [a[^a]]{.solution}\n\n[^a]: SECRET[^b]\n\n    [SECRET][c]\n\n[^b]: SECRET\n\n[c]: https://example.org/SECRET",
    "[a][b]\n\n::: solution\n[c][d]\n:::\n\n[b]: https://example.org/PUBLIC\n[d]: https://example.org\n  'SECRET'",
    "PUBLIC[^a]\n\n::: solution\n[^a]: SECRET\n:::",
    "PUBLIC ![SECRET](SECRET.png){.solution} [![a](SECRET.png) [b](SECRET.csv)]{.solution}",
    '---\ntitle: PUBLIC\nanswer: |\n  SECRET\n---\n::: {.problem answer="SECRET"}\nAdd.\n:::',
    "::: {.solution #SECRET}\n## SECRET too\n:::\n::: {.problem continues=SECRET}\n"
    + "PUBLIC [](#SECRET) [a](#secret-too)\n:::",
    "(SECRET)=\n::: solution\nWords.\n:::\nPUBLIC {ref}`SECRET` {ref}`this <SECRET>`",
    "::: solution\n$$x \\label{SECRET}$$\n:::\nPUBLIC \\eqref{SECRET} $x \\eqref{SECRET}$",
    "PUBLIC\n\n::: solution\nSECRET, and never closed",
    "## Solutions\n\nPUBLIC\n\n::: solution\nSECRET\n:::\n\n**Answer:** [SECRET]{.answer}",
]
UNMARKED = ["## Solution\n\nFour.", "**Answer.** Four.", "Solution: four.", "<details><summary>Answer</summary>\nFour."]
NO_SOLUTIONS = [
    "## Solutions of a quadratic\n\nPUBLIC",
    "::: example\n**Solution.** PUBLIC\n:::",
    "::: {.problem .with-solution}\nPUBLIC\n:::",
    "::: {.theorem #sol-exists}\nPUBLIC\n:::",
    "The solution: PUBLIC",
]
DATA = "::: given\n$m = 2$ and $v = 37$.\n:::\n\n"
ENERGY = r"$K := \frac12 m v^2$"
LATER = [
    f"::: {{.solution #a}}\n{ENERGY}\n:::\n::: {{.problem continues=a}}\n%s\n:::",
    f"::: {{.solution #a}}\n{ENERGY}\n:::\n::: {{.remark #b continues=a}}\n:::\n::: {{.remark continues=b}}\n%s\n:::",
    f"::: answer\n{ENERGY}\n:::\n::: proof\n%s\n:::",
    f"[{ENERGY}]{{.solution}}\n\n%s",
    "::: {.given .hidden}\n$K = 1369$\n:::\n\n%s",
    "::: given\n[$K = 1369$]{.answer}\n:::\n\n%s",
]


def holding(files, text):
    return {name for name, data in files.items() if text.lower().encode() in (name.encode() + data).lower()}


def public_site(folder, source):
    (folder / "a.md").write_text(source)
    return render_site(stepcheck.check(folder, cache=False, jobs=1), root=folder, solutions=False)


@pytest.mark.parametrize("source", MARKED)
def test_a_solution_is_in_no_file(tmp_path, source):
    for name in ("SECRET.png", "SECRET.csv"):
        (tmp_path / name).write_text("SECRET")
    report = unchecked(tmp_path, a=source)
    assert holding(render_site(report, root=tmp_path), "SECRET")
    files = render_site(report, root=tmp_path, solutions=False)
    assert not holding(files, "SECRET") and not dead_links(files)
    assert all(b"PUBLIC" in files[name] for name in ("index.html", "index.source.html"))


@pytest.mark.parametrize("source", UNMARKED)
def test_an_unmarked_solution_stops_the_build(tmp_path, source):
    with pytest.raises(SiteError, match=r"a\.md:1: this reads as a solution"):
        render_site(unchecked(tmp_path, a=source), root=tmp_path, solutions=False)


@pytest.mark.parametrize("source", NO_SOLUTIONS)
def test_what_is_no_solution_stays(tmp_path, source):
    assert b"PUBLIC" in render_site(unchecked(tmp_path, a=source), root=tmp_path, solutions=False)["index.html"]


@pytest.mark.parametrize("source", LATER)
def test_later_evidence_does_not_quote_a_solution(tmp_path, source):
    files = public_site(tmp_path, DATA + source % "$K > 1000$, and $K < 1000$")
    assert not holding(files, "1369")
    assert [words(mark) for mark in having(tree(files["index.html"]), "mark")] == ["", "failed"]
    with pytest.raises(SiteError, match="declarations of a solution"):
        public_site(tmp_path, DATA + source % r"$\val{K}$")


def test_a_solution_that_declares_nothing_for_them_leaves_later_steps_alone(tmp_path):
    files = public_site(tmp_path, DATA + f"::: solution\n{ENERGY}\n:::\n[$m = 2$]{{.answer}} $\\val{{v}} > m$")
    assert "2<37" in words(tree(files["index.html"]))


def test_a_preview_tells_of_a_fault_in_a_solution_without_quoting_it(tmp_path):
    files = public_site(tmp_path, "::: solution\n$1369 = 2$ [a](SECRET.pdf)\n:::\n[a [SECRET]{.answer}]{.mention}")
    assert not holding(files, "1369") and not holding(files, "SECRET")
    assert "2 things to mend" in words(tree(files["index.html"]))


def test_numbers_are_those_of_the_full_notes(tmp_path):
    source = "::: {.solution #s}\n$$a$$ {#a}\n\n::: lemma\n:::\n:::\n$$b$$ {#b}\n\n::: {.lemma #c}\n:::\n\n"
    report = unchecked(tmp_path, a=source + "See [](#s), [](#a), [](#b), [](#c).")
    page = tree(render_site(report, root=tmp_path, solutions=False)["index.html"])
    assert "See the solution, (1), (2), Lemma 2." in words(page)


def test_every_spelling_of_a_definition_is_followed():
    spellings = [sign for name in (":=", "=:") for sign in (name, *vocabulary._SPELLINGS[name].split())]
    assert all(map(DEFINITION.search, [*spellings, r"\overset{\text{def}}{=}"]))
