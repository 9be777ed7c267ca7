import errno
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from subprocess import run
from sys import executable

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepcheck.checks.core.settings import Settings
from stepcheck.checks.read import read_pages
from stepcheck.checks.run import Session, cache
from stepcheck.project import Project

# Two pages, as slots with their alternatives. Each edit can change a verdict, a number or a place somewhere else.
SLOTS = [
    ("a", ["", "Some words.\n\nAnd more.\n\n"]),
    ("a", ["::: {.theorem #first}\n", "::: {.cite #first}\n", "::: {.refute #first}\n", "::: {.lemma #other}\n"]),
    ("a", [rf"[${it}$]{{.given}} " for it in ("x > 0", "x < 0", r"x \in \mathbb{R}", "x > 1, x < 0")]),
    ("a", ["$f := x^2$ ", "$f := x^3$ ", ""]),
    ("a", ["$\\sqrt{f} = x$\n", "$f / x = x$\n", "$f = \\frac{x$\n", "$f = x^2 > 0$\n"]),
    ("a", [":::\n", ""]),
    (
        "b",
        ["::: {.example continues=first}\n", "\n\n::: {.example continues=first}\n", "::: {.proof continues=first}\n"],
    ),
    ("b", ["[$x = 2$]{.given} ", "[$x = 0.5$]{.given} ", "[$x = -2$]{.given} "]),
    ("b", ["$f = \\val{f} = 4$\n:::\n", "$\\val[1]{1/(f - 4)}$\n:::\n", "$f = 0.3$\n:::\n"]),
    ("b", ["", "\nBy [](#first), [$t > 0$]{.given} has $\\sqrt{t^2} = t$.\n"]),
]
EDITS = st.lists(st.tuples(st.sampled_from(range(len(SLOTS))), st.integers(0, 3)), min_size=3, max_size=6)
PAGE = "::: given\n$x > 0$\n:::\n\n$x + x = 2 x$\n\n$x = 2 x$\n"


def check(root, path="", counts=None, **options):
    project = Project((root / path,), Settings(root=root, jobs=1, **options))
    with Session(project.settings, None if counts is None else lambda done, _: counts.append(done)) as session:
        return project.check(session)


@settings(max_examples=10, deadline=None, database=None, derandomize=True)
@given(EDITS, st.sampled_from(["", "b.md"]))
def test_any_edits_give_the_same_report_with_the_cache_as_without(edits, path):
    chosen = [0] * len(SLOTS)
    # `watching` keeps what it has read in memory, as under `serve`; `check` starts anew from the disk.
    with tempfile.TemporaryDirectory() as name, Session(Settings(root=Path(name), jobs=1)) as watching:
        root = Path(name)
        for slot, choice in [(0, 0), *edits]:
            chosen[slot] = choice
            for page in "ab":
                parts = [texts[n % len(texts)] for n, (owner, texts) in zip(chosen, SLOTS) if owner == page]
                (root / f"{page}.md").write_text("".join(parts))
            warm = Project((root / path,), watching.settings).check(watching)
            assert warm == check(root, path) == check(root, path, cache=False)


def test_an_edit_redoes_only_what_it_reaches(folder, write):
    write("a.md", PAGE)
    check(folder)
    write("a.md", "New words.\n\n" + PAGE.replace("x = 2 x$\n\n", "x + x = 3 x$\n\n"))
    check(folder, counts=(counts := []))
    assert counts == [1]


def test_settings_and_linked_files_reach_the_report(folder, write):
    write("a.md", "[$n \\in \\mathbb{N}$]{.given} $\\sum_{k=1}^{n} \\frac{\\sin k}{k} > 0$ ![A plot](plot.png)\n")
    image = write("plot.png", b"PNG")
    assert [check(folder, allow_tested=allowed).passed for allowed in (True, False, True)] == [True, False, True]
    image.unlink()
    assert not check(folder, allow_tested=True).passed


def test_another_version_starts_afresh(folder, write, monkeypatch):
    write("a.md", PAGE)
    check(folder, counts=(first := []))
    monkeypatch.setattr(cache, "fingerprint", lambda: "0" * 16)
    check(folder, counts=(second := []))
    assert first == second != []
    assert sorted(os.listdir(folder / ".stepcheck")) == [".gitignore", "0" * 16]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"\x80\x04\xff",
        lambda data: data.replace(b"refuted", b"proved"),
    ],
)
def test_a_damaged_cache_is_rebuilt(folder, write, damage):
    write("a.md", PAGE)
    before = check(folder)
    for entry in folder.glob(".stepcheck/*/*"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert check(folder, counts=(redone := [])) == before and redone
    assert check(folder, counts=(redone := [])) == before and not redone


def test_a_full_disk_costs_only_time(folder, write, monkeypatch):
    def fill(path, text, **options):
        path.write_bytes(text[:70].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    write("a.md", PAGE)
    monkeypatch.setattr(Path, "write_text", fill)
    assert check(folder) == check(folder, cache=False)
    assert not list(folder.glob(".stepcheck/*/*"))


def test_a_time_out_is_not_remembered(folder, write, monkeypatch):
    write("a.md", PAGE)
    with monkeypatch.context() as patch:
        patch.setattr("stepcheck.checks.verdict.falsify", lambda *arguments, **options: 9 ** (9**9))
        assert {claim.outcome.code for claim in check(folder, timeout=0.1).claims} == {"timeout"}
    assert [claim.verdict for claim in check(folder).claims] == ["proved", "refuted"]


def test_runs_at_once_agree_whatever_their_hash_seed_locale_and_jobs(folder, write):
    def start(number):
        environment = os.environ | {"PYTHONHASHSEED": str(number), "LC_ALL": ["C", "C.UTF-8"][number - 1]}
        arguments = [executable, "-m", "stepcheck", "check", "a.md", "--format", "json", f"--jobs={number}"]
        return run(arguments, env=environment, capture_output=True).stdout

    write("a.md", PAGE + "\n[$\\mu > 0$, $b > 0$]{.given} $\\mu b x = 1$\n")
    with ThreadPoolExecutor() as threads:
        one, other = threads.map(start, [1, 2])
    assert one == other and b"refuted" in one
    assert replace(check(folder, "a.md"), pages=()) == replace(check(folder, "a.md", cache=False), pages=())


def test_pages_are_read_as_the_reader_alone_would_read_them():
    with Session(Settings(cache=False)) as session:
        first, again = (session.read([Path(__file__).parents[2] / "derivations"]) for _ in range(2))
    assert first == again == read_pages(first.pages)
