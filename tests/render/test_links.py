"""A link that passes the check works on the site, and one that would not work fails."""

import pytest
from site_support import dead_links, tree, unchecked, words

import stepcheck
from stepcheck.render import render_site, site_problems

OTHER = "# Other\n\n## Bayes' rule\n\n## 2. The $\\chi^2$ test\n\n## Notes\n\n## Notes\n\n$$x \\label{eq:x}$$\n"
OWN = "## My part\n\n::: {.lemma #mine}\n### A title\n:::\n\n"
GOOD = [
    "[x](#mine) [x](#my-part) [](#my-part) [x](#a-title) [x](#) [x](#eq:x)",
    "[](b.md) [](./b.md?raw=1#eq:x) [x](b.md#other) [x](b.md#bayes-rule) [x](b.md#notes-1) [x](b.md#notes-2)",
    "[x](b.md#2-the-chi2-test) [x](b.md#the-chi2-test) [x](b.md#2-the-χ²-test)",
    r"\eqref{eq:x} $\ref{eq:x}$ $x \text{ by \eqref{eq:x}}$ \cref{mine}",
    "[x](data.csv) [x](data.csv?v=2) [x](my%20data.csv) [x](<my data.csv>) [x](sub/../data.csv#row=2)",
    "[x](claims.html) [x](b.html) [x](https://example.org/a.md#b) [x](mailto:a@example.org)",
    "[x][name] a[i][j] `[x][nope]` `\\ref{nope}` me@eq-example.org\n\n[name]: data.csv",
    "[x](b.html#eq:x) [x](b.html#bayes-rule) [x](b.html#content) [x](index.html)",
    "{ref}`mine` {eq}`eq:x` {numref}`Lemma %s <mine>` {doc}`b` ``{ref}`nope` `` @smith2020",
]
BAD = {
    "unknown-id": ["[x](#nowhere)", "[](#nowhere)", "[](b.md#nope)", "[x](b.md#notes-3)", "[x](#Mine)", "[x](#notes)"]
    + [r"\eqref{nope}", r"$\eqref{nope}$", r"$x \ref{nope}$", "@eq-nope", "@tbl-nope", "@Fig-nope", r"\ref{top}"]
    + ["{ref}`nope`", "{eq}`nope`", "{numref}`nope`", "{ref}`words <nope>`", "{prf:ref}`nope`"],
    "broken-link": ["[x](missing.pdf)", "[x](c.md)", "[x](B.md)", "[x](Data.csv)", "[x](sub)", "[x](sub/)", "[x]()"]
    + ["[x](.env)", "[x](.git/config)", "[x](../../outside.csv)", "[x](leak.csv)", "[x](/data.csv)", "[x](c.html)"]
    + ["[x](b.md.bak)", "[x](alias.txt)", "[x](old/a.html)", "[x](www.example.org)", "[x][nope]", "[the *x*][]"],
}


@pytest.fixture
def pages(tmp_path):
    root = tmp_path / "project"
    pages = root / "derivations"
    names = ["data.csv", "my data.csv", "sub/a.txt", ".env", ".git/config", "b.md.bak", "old/a.html"]
    for name in [*names, "old/.stepcheck-files.json", "../../outside.csv"]:
        (pages / name).parent.mkdir(parents=True, exist_ok=True)
        (pages / name).write_text(name)
    (root / "stepcheck.toml").write_text("")
    (pages / "b.md").write_text(OTHER)
    (pages / "leak.csv").symlink_to(tmp_path / "outside.csv")
    (pages / "alias.txt").symlink_to(pages / "b.md")
    return pages


def check(pages, source, path=""):
    (pages / "a.md").write_text(OWN + source)
    return stepcheck.check(pages / path, cache=False, jobs=1)


@pytest.mark.parametrize("path", ["", "a.md"])
@pytest.mark.parametrize("source", GOOD)
def test_a_good_link_passes(pages, source, path):
    assert not check(pages, source, path).problems


@pytest.mark.parametrize("path", ["", "a.md"])
@pytest.mark.parametrize(("code", "source"), [(code, source) for code in BAD for source in BAD[code]])
def test_a_dead_link_fails_once_with_a_hint(pages, code, source, path):
    report = check(pages, source, path)
    (problem,) = report.problems
    assert problem.code == code and problem.hint
    assert not [name for name in render_site(report, root=pages.parent) if name.startswith("files/")]


@pytest.mark.parametrize("href", ["b.html#nope", "b.html#mine", "b.md#mine", "a.md#eq:x", "b.html#lemma-2.1"])
def test_an_id_must_be_on_the_page_that_the_link_names(pages, href):
    (problem,) = check(pages, f"::: remark\n:::\n\n[x]({href}) [x](a.html#remark-1.2)").problems
    assert problem.code == "unknown-id" and problem.place.column == 1


def test_headings_on_two_pages_may_share_an_id(pages):
    (pages / "b.md").write_text("# Other {#start}")
    assert not check(pages, "## Here {#start}\n\n[x](a.md#start) [x](b.md#start)").problems


def test_links_that_pass_lead_somewhere(pages):
    files = render_site(check(pages, " ".join(GOOD[:4]) + " [x](data.csv) [x](claims.html)"), root=pages.parent)
    assert not dead_links(files) and files["files/derivations/data.csv"] == b"data.csv"
    (paragraph,) = tree(files["a.html"]).findall(".//article/p")
    assert len(paragraph.findall("a")) == 20
    assert "(2.1) 2.1 x by (2.1) Lemma 1.1" in words(paragraph)


@pytest.mark.parametrize("path", ["", "a.md"])
@pytest.mark.parametrize("target", ["../README.md", "draft.md", "draft.md#a", "draft.html", ".private/c.md"])
def test_a_link_to_a_page_that_no_build_publishes_fails(pages, target, path):
    (pages.parent / "stepcheck.toml").write_text('exclude = ["draft.md"]')
    (pages / ".git").rename(pages / ".private")  # or the search for settings would end here
    for name in "../README.md", "draft.md", ".private/c.md", "sub/c.md":
        (pages / name).write_text("# A")
    (problem,) = check(pages, f"[x]({target}) [x](b.md) [x](b.html) [x](sub/c.md)", path).problems
    assert problem.code == "broken-link" and "not part of the site" in problem.message


def test_outside_a_project_a_folder_is_a_whole_site_but_a_page_is_not(command, write):
    write("notes/one/a.md", "[x](b.md) [x](../two/c.md)"), write("notes/one/b.md", ""), write("notes/two/c.md", "")
    assert command("check", "notes").status == command("check", "notes/one/a.md").status == 0
    assert command("build", "notes/one/a.md").status == 0
    done = command("build", "notes/one")
    assert done.status == 1 and "`../two/c.md` is not part of the site" in done.out


def test_beside_a_built_site_only_its_own_files_are_refused(command, write):
    write("derivations/a.md", "[x](data.csv)"), write("derivations/data.csv", "1")
    assert (
        command("build", "--out", "derivations").status
        == command("build", "--out", "derivations", "--no-cache").status
        == 0
    )
    write("derivations/a.md", "[x](files/derivations/data.csv)")
    done = command("build", "--out", "derivations")
    assert done.status == 1 and "is in a built site" in done.out


@pytest.mark.parametrize(("name", "text"), [("a.html", ""), ("a.SVG", ""), ("a.js", ""), ("a", ""), ("a.rss", " <a/>")])
def test_a_file_that_could_run_is_published_as_text(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    files = render_site(unchecked(tmp_path, b=f"[x]({name})"), root=tmp_path)
    (link,) = tree(files["index.html"]).findall(".//article/p/a")
    assert link.get("href").endswith(".txt") and link.get("download") == name and link.get("href") in files


def test_a_link_may_lead_to_an_asset_of_the_templates(tmp_path):
    (tmp_path / "look/assets").mkdir(parents=True)
    (tmp_path / "look/assets/a.pdf").write_text("")
    report = unchecked(tmp_path, a="[x](assets/a.pdf)\n[x](assets/b.pdf)")
    assert [problem.place.line for problem in site_problems(report, tmp_path, tmp_path / "look")] == [2]
