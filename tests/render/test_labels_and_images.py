"""What references to labels and images print, and the directives that name a file."""

import pytest
from site_support import dead_links, tree, words

import stepcheck
from stepcheck.render import render_site

PRINTED = [
    ("## Start {#sec-a}", "@Sec-a @smith2020 me@tbl-a.org", "Start @smith2020 me@tbl-a.org"),
    ("![A plot](p.png){#fig-p}", "@fig-p [](#fig-p)", "Figure 1 Figure 1"),
    ("::: figure\nFirst.\n:::\n\n![A plot](p.png){#fig:p}", "[](#fig:p)", "Figure 2"),
    ("![A plot](p.png){#photo}", "[](#photo)", "A plot"),
    ("::: {#fig-p}\n![](p.png)\n\nA plot.\n:::", "@fig-p", "Figure 1"),
    ("```{figure} p.png\n:name: p\nA plot.\n```", "{numref}`p` {numref}`Fig. %s <p>`", "Figure 1 Fig. 1"),
    (":::{figure-md} p\n![](p.png)\n\nA plot.\n:::", "{ref}`p`", "Figure 1"),
    ("(intro)=\n## Start here", "[](#intro) {ref}`intro` {ref}`this <intro>`", "Start here Start here this"),
    ("(a)=\n(b)=\n\n## Start {#c}", "[](#a) [](#b) [](#c)", "Start Start Start"),
    ("(a)=\n::: lemma\nWords.\n:::", "{prf:ref}`a`", "Lemma 1"),
    ("(a)=\n$$x$$", "{eq}`a`", "(1)"),
    ("(a)=\nWords.", "[there](#a)", "there"),
]
REFUSED = [
    ("```{figure} missing.png\nGone.\n```", "image"),
    ("```{image} missing.png\n```", "image"),
    (":::{image} missing.png\n:::", "image"),
    ("```{include} p.md\n```", "unsupported"),
    (":::{include} missing.md\n:::", "unsupported"),
    ("```{literalinclude} a.py\n```", "unsupported"),
    ("{{< include _part.qmd >}}", "unsupported"),
    ("(a)=\n::: lemma\n:::\n\n(a)=\n::: lemma\n:::", "duplicate-id"),
    ("## A {#a}\n\n{ref}`$x = y$ <a>`", "unclosed-math"),
]


@pytest.fixture
def check(tmp_path):
    def checked(source):
        (tmp_path / "p.png").write_bytes(b"")
        (tmp_path / "p.md").write_text(f"# P\n\n## Methods\n\n{source}\n")
        return stepcheck.check(tmp_path, cache=False, jobs=1)

    return checked


@pytest.mark.parametrize("solutions", [True, False])
@pytest.mark.parametrize(("labelled", "references", "printed"), PRINTED)
def test_a_reference_prints_the_name_of_what_it_leads_to(check, tmp_path, labelled, references, printed, solutions):
    report = check(f"{labelled}\n\n{references}")
    files = render_site(report, root=tmp_path, solutions=solutions)
    assert not report.problems and not dead_links(files)
    assert words(tree(files["index.html"]).findall(".//article/p")[-1]) == printed


@pytest.mark.parametrize("name", ["figure", "image"])
@pytest.mark.parametrize("fence", ["```", ":::"])
def test_a_directive_shows_its_image(check, tmp_path, name, fence):
    files = render_site(check(f"{fence}{{{name}}} p.png\n:alt: A plot\n:width: 50%\n{fence}"), root=tmp_path)
    (image,) = tree(files["index.html"]).findall(".//figure/img")
    assert image.get("src") in files and (image.get("alt"), image.get("style")) == ("A plot", "width: 50%")


@pytest.mark.parametrize(("source", "code"), REFUSED)
def test_what_cannot_be_shown_or_checked_fails(check, source, code):
    assert {problem.code for problem in check(source).problems} == {code}


def test_an_include_may_be_shown_as_code(check):
    assert not check("`{{< include a.md >}}`\n\n````markdown\n```{include} a.md\n```\n````").problems
