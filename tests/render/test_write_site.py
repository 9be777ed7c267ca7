import errno
import json
import os
from itertools import count
from pathlib import Path

import pytest

from stepcheck.checks.core.site_files import MANIFEST
from stepcheck.render import SiteError, write_site

OLD = {"index.html": b"gone.html", "gone.html": b"images/a.png", "images/a.png": b""}
NEW = {"index.html": b"new.html", "new.html": b"assets/b.css", "assets/b.css": b""}


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


def failing(function, after, error):
    calls = count()

    def wrapper(*arguments):
        if next(calls) == after:
            raise error
        return function(*arguments)

    return wrapper


def test_a_build_removes_only_what_a_build_wrote(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_site(OLD, tmp_path)
    write_site(NEW, tmp_path)
    assert contents(tmp_path) == NEW | {"CNAME": b"mine"}
    assert not (tmp_path / "images").exists()


def test_a_file_in_the_way_is_kept(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(SiteError, match="no build wrote it"):
        write_site(NEW, tmp_path)
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_an_edited_manifest_cannot_reach_outside(tmp_path):
    (out := tmp_path / "site").mkdir()
    (tmp_path / "thesis").write_bytes(b"mine")
    (out / MANIFEST).write_text(json.dumps(["../thesis", str(tmp_path / "thesis"), 3]))
    write_site(NEW, out)
    assert (tmp_path / "thesis").read_bytes() == b"mine"


@pytest.mark.parametrize("after", range(5))
def test_a_full_disk_changes_nothing(tmp_path, monkeypatch, after):
    write_site(OLD, tmp_path)
    monkeypatch.setattr(Path, "write_bytes", failing(Path.write_bytes, after, OSError(errno.ENOSPC, "No space left")))
    with pytest.raises(SiteError, match="No space left"):
        write_site(NEW, tmp_path)
    assert contents(tmp_path) == OLD


@pytest.mark.parametrize("after", range(5))
def test_an_interrupted_build_leaves_a_whole_site_and_the_next_tidies_up(tmp_path, monkeypatch, after):
    write_site(OLD, tmp_path)
    monkeypatch.setattr(os, "replace", failing(os.replace, after, KeyboardInterrupt()))
    with pytest.raises(KeyboardInterrupt):
        write_site(NEW, tmp_path)
    files = contents(tmp_path)
    assert "index.html" in files and all(link.decode() in files for link in files.values() if link)
    write_site(OLD, tmp_path)
    assert contents(tmp_path) == OLD


def test_a_file_that_only_equals_ours_is_never_removed(tmp_path):
    (tmp_path / "gone.html").write_bytes(OLD["gone.html"])
    write_site(OLD, tmp_path)
    write_site(NEW, tmp_path)
    assert contents(tmp_path) == NEW | {"gone.html": OLD["gone.html"]}


def test_a_file_that_has_become_a_source_is_kept(tmp_path):
    write_site(OLD, tmp_path)
    write_site(NEW, tmp_path, sources=[str(tmp_path / "images/a.png")])
    assert contents(tmp_path) == NEW | {"images/a.png": b""}
