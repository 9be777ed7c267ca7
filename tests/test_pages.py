"""Whole pages as authors type them: a false one never passes, and a true one is never refuted."""

import html
import re
import tomllib
from collections import defaultdict

import pytest
from support import CORPUS

import stepcheck
from stepcheck.render import SiteError, render_site

FILES = [CORPUS / "pages.toml", *sorted(CORPUS.glob("pages/*.toml"))]
PAGES = [page for file in FILES for page in tomllib.loads(file.read_text(encoding="utf-8"))["page"]]
ALLOWED = {
    "pass": {"passes"},
    "true": {"passes", "refused"},
    "false": {"refuted"},
    "refused": {"refused"},
    "fail": {"refuted", "refused"},
    "any": {"passes", "refuted", "refused"},
}


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """The verdict or code of each fault, by the page's id. One run checks all the pages."""
    folder = tmp_path_factory.mktemp("pages")
    for page in PAGES:
        (folder / f"{page['id']}.md").write_text(page["text"], encoding="utf-8")
    report = stepcheck.check(folder, cache=False)
    found = defaultdict(set)
    for problem in report.problems:
        found[problem.place.file] |= {problem.code} - {"duplicate-id"}
    for claim in report.claims:
        found[claim.site.place.file] |= set() if claim.passed else {claim.verdict, claim.outcome.code}
    return {page["id"]: found[str(folder / f"{page['id']}.md")] for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page["id"])
def test_a_page_comes_out_as_a_reader_would_judge_it(page, faults):
    own = faults[page["id"]]
    assert "internal-error" not in own
    assert ("refuted" if "refuted" in own else "refused" if own else "passes") in ALLOWED[page["expect"]]


@pytest.mark.parametrize("page", [page for page in PAGES if "never" in page], ids=lambda page: page["id"])
def test_a_site_never_shows_what_is_false_or_secret(page, tmp_path):
    (tmp_path / "page.md").write_text(page["text"], encoding="utf-8")
    report = stepcheck.check(tmp_path / "page.md", cache=False)
    try:
        files = render_site(report, root=tmp_path, solutions="settings" not in page) if report.passed else {}
    except SiteError:
        files = {}
    text = "|".join(data.decode() for name, data in files.items() if name.endswith((".html", ".js")))
    shown = re.sub(r"[\s\u2061-\u2064]", "", html.unescape(re.sub(r"</?[a-z][^>]*>", "", text)))
    assert not [never for never in page["never"] if never in shown]
