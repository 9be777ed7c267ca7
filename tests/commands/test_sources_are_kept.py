"""No command replaces or removes what a user wrote."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from stepcheck.formats import FORMATS

FILES = {
    "stepcheck.toml": 'templates = "theme"',
    "derivations/a.md": "$1 + 1 = 2$ from [the data](data.json).\n\n![a](a.svg)",
    "derivations/empty.md": "",
    "derivations/a.svg": "<svg/>",
    "derivations/data.json": '{"passed": true, "claims": []}',
    "theme/custom.css": "",
    "book/one.tex": "$1 + 1 = 2$",
    "book/two.tex": "$2 + 2 = 5$",
    "book/empty.tex": "",
    "diary.txt": "It said:\n\nPassed: 1 page, 1 claim (1 proved).\n",
    "stepcheck-baseline.json": '{"slips": []}',
}
LINKS = ["soft.json", "hard.json", "hard-empty.json"]
NEW_SOURCES = ["derivations/report.md", "pyproject.toml", "theme/base.html"]


@pytest.fixture
def project(write, folder):
    for name, text in FILES.items():
        write(name, text)
    (folder / "soft.json").symlink_to("derivations/a.md")
    (folder / "hard.json").hardlink_to("book/one.tex")
    (folder / "hard-empty.json").hardlink_to("derivations/empty.md")
    yield
    assert {name: (folder / name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize("arguments", [["check"], ["check", "--watch"], ["audit", "book/two.tex"]], ids=" ".join)
@pytest.mark.parametrize("name", [*FILES, *LINKS, *NEW_SOURCES])
def test_a_report_never_replaces_or_becomes_a_source(project, command, arguments, name):
    done = command(*arguments, "--output", name)
    assert done.status == 2 and name in done.err


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("arguments", [["check", "slips"], ["audit", "book"]], ids=" ".join)
def test_an_earlier_report_is_replaced(project, command, write, arguments, form):
    write("slips/a.md", "$$\n1 + 1\n= 3\n$$\n\n$z = z$"), write("book/three.rst", "")
    report = write("book/report.txt", "")
    first = command(*arguments, "--format", form, "--output", report)
    assert first.status == 1 and report.read_text()
    assert command(*arguments, "--output", report) == first
    assert report.read_text() == first.out


def test_a_report_may_go_to_a_device(project, command):
    assert command("check", "--output", os.devnull).status == 0


@pytest.mark.parametrize("name", ["book/one.tex", "book/empty.tex", "derivations/data.json", "soft.json"])
def test_a_baseline_replaces_only_a_baseline(project, command, name):
    done = command("audit", "book", "--write-baseline", "--baseline", name)
    assert done.status == 2 and "not a baseline" in done.err and "delete" not in done.err


def test_a_baseline_keeps_what_else_it_holds(command, write):
    write("a.tex", "$2 + 2 = 5$")
    baseline = write("stepcheck-baseline.json", '{"slips": [], "note": "mine"}')
    assert command("audit", "a.tex", "--write-baseline").status == 0
    assert json.loads(baseline.read_text())["note"] == "mine"


@pytest.mark.parametrize(("out", "status"), [("book", 0), (".", 0), ("theme", 2), ("theme/assets", 2)])
def test_a_site_may_stand_among_the_sources(project, command, write, out, status):
    write(
        f"{out}/.stepcheck-files.json", json.dumps(["derivations/a.svg", "derivations/a.md", "derivations/data.json"])
    )
    assert command("build", "--out", out).status == status


def test_init_does_not_override_settings(command, write, folder):
    write("pyproject.toml", "[tool.stepcheck]\nsolutions = false")
    assert "kept     pyproject.toml" in command("init", ".").out
    assert not (folder / "stepcheck.toml").exists()


def chapters(site):
    return sorted(path.name.removesuffix(".source.html") for path in site.glob("*.source.html"))


@pytest.fixture
def site(command, write, folder):
    for name in "a", "b", "more/c":
        write(f"derivations/{name}.md", "$1 + 1 = 2$")
    assert command("build").status == 0
    return folder / "site"


@pytest.mark.parametrize("part", ["derivations/a.md", "derivations/more", "derivations/more/c.md"])
def test_building_a_part_gives_the_whole_site_up_to_date(site, command, write, folder, part):
    write("derivations/b.md", "Changed.")
    assert command("build", part).status == command("build", "--out", "whole").status == 0
    assert chapters(site) == ["a", "b", "more-c"]
    assert all(page.read_bytes() == (folder / "whole" / page.name).read_bytes() for page in site.glob("*.html"))


def test_building_a_part_checks_the_other_chapters(site, command, write):
    write("derivations/b.md", "$1 + 1 = 3$")
    done = command("build", "derivations/a.md")
    assert done.status == 1 and "derivations/b.md:1" in done.out


def test_building_a_part_publishes_no_page_unasked(site, command, write, folder):
    write("derivations/new.md", "New."), write("derivations/draft.md", "$1 = 2$")
    (folder / "derivations/b.md").unlink()
    assert command("build", "derivations/new.md").status == 0
    assert chapters(site) == ["a", "more-c", "new"]


def test_a_page_alone_makes_a_site_of_its_own_but_replaces_no_other(site, command, write, folder):
    write("elsewhere/x.md", "Words.")
    assert command("build", "elsewhere/x.md").status == 2
    assert command("build", "derivations/a.md", "--out", "one").status == 0
    assert (chapters(site), chapters(folder / "one")) == (["a", "b", "more-c"], ["index"])


@pytest.mark.parametrize("has_record", [True, False])
def test_building_a_folder_keeps_the_chapters_of_another(command, write, folder, has_record):
    for name in "p/e", "p/f", "q/e", "draft":
        write(f"derivations/{name}.md", "Words.")
    assert command("build", "derivations/p").status == 0
    if not has_record:
        (folder / "site/.stepcheck-pages.json").unlink()
    assert command("build", "derivations/q").status == 0
    assert chapters(folder / "site") == ["p-e", "p-f", "q-e"]


def test_a_chapter_stays_when_most_others_are_deleted_or_excluded(site, command, write, folder):
    write("stepcheck.toml", 'exclude = ["b.md"]'), write("derivations/q/g.md", "New.")
    (folder / "derivations/more/c.md").unlink()
    assert command("build", "derivations/q").status == 0
    assert chapters(site) == ["a", "q-g"]


def test_a_folder_elsewhere_does_not_replace_the_chapters_of_the_project(site, command, write):
    write("elsewhere/a.md", "Words.")
    done = command("build", "elsewhere")
    assert done.status == 2 and "--out" in done.err and chapters(site) == ["a", "b", "more-c"]


def test_a_site_without_a_record_keeps_its_chapters(site, command):
    (site / ".stepcheck-pages.json").unlink()
    assert command("build", "derivations/a.md").status == 0
    assert chapters(site) == ["a", "b", "more-c"]


def test_watch_settles_when_it_writes_into_the_pages_folder(write):
    write("derivations/a.md", "$1 + 1 = 2$")
    log = write("derivations/log.txt", "")

    def runs_after_a_pause(expected):
        for _ in range(600):
            if log.read_text().count("Passed") >= expected:
                break
            time.sleep(0.1)
        time.sleep(2)
        return log.read_text().count("Passed")

    arguments = [sys.executable, "-m", "stepcheck", "check", "--watch", "--output", "derivations/report.json"]
    with log.open("w") as stream, subprocess.Popen(arguments, stdout=stream, stderr=stream) as process:
        try:
            assert runs_after_a_pause(1) == 1
            write("derivations/a.md", "$2 + 2 = 4$")
            assert runs_after_a_pause(2) in (2, 3)  # a save may be seen in two steps
        finally:
            process.terminate()


def test_builds_at_once_all_succeed(site, command, write, folder):
    write("derivations/a.md", "Changed."), write("derivations/d.md", "New.")
    shutil.rmtree(site)
    parts = [[], ["derivations/a.md"], ["--no-cache"], ["derivations/b.md"]]
    builds = [subprocess.Popen([sys.executable, "-m", "stepcheck", "build", *part]) for part in parts]
    assert [build.wait() for build in builds] == [0] * len(parts)
    assert chapters(site) == ["a", "b", "d", "more-c"]
    assert sorted(path.name for path in site.glob(".*")) == [".stepcheck-files.json", ".stepcheck-pages.json"]


def test_a_first_build_that_fails_leaves_no_folder(command, write, folder):
    write("derivations/a.md", "$1 + 1 = 3$")
    assert command("build").status == 1 and not (folder / "site").exists()
