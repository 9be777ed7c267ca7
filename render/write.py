"""Puts a site on disk, beside whatever else is there."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .data import MANIFEST, encode_names, read_names

_STAGING = ".stepcheck-staging"


class SiteError(Exception):
    """The site could not be made. The message gives the cause and the mend."""


def write_site(files: Mapping[str, bytes], out: Path, sources: Iterable[str] = ()) -> None:
    """Everything is written aside first, so a full disk changes nothing; then each file moves in whole.

    Assets move before the pages that use them and old files go last, so the site is whole at every moment.
    A file that no build wrote never joins the manifest, and one of the `sources` leaves it.
    The caller sees to it that no other build writes to `out` meanwhile.
    """
    staging = out / _STAGING
    try:
        protected = {os.path.realpath(source) for source in sources if os.path.exists(source)}
        earlier = {name for name in _earlier(out) if os.path.realpath(out / name) not in protected}
        changed = [name for name, data in files.items() if _differs(out, name, data, earlier)]
        changed.sort(key=lambda name: (name.endswith(".html"), (out / name).exists(), name))
        ours = earlier.intersection(files).union(changed)
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        for index, name in enumerate(changed):
            (staging / str(index)).write_bytes(files[name])
            (out / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / "during").write_bytes(encode_names(earlier | ours))
        (staging / "after").write_bytes(encode_names(ours))
        os.replace(staging / "during", out / MANIFEST)
        for index, name in enumerate(changed):
            os.replace(staging / str(index), out / name)
        for name in sorted(earlier.difference(files)):
            _remove(out, name)
        os.replace(staging / "after", out / MANIFEST)
    except OSError as error:
        raise SiteError(
            f"Cannot write the site to {out}: {error.strerror}. Mend that, or choose another folder."
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _earlier(out: Path) -> set[str]:
    """The files that earlier builds wrote."""
    return {name for name in read_names(out / MANIFEST) or () if _inside(out, name)}


def _inside(out: Path, name: str) -> bool:
    return "\0" not in name and (out / name).parent.resolve().is_relative_to(out.resolve())


def _differs(out: Path, name: str, data: bytes, earlier: set[str]) -> bool:
    """Whether the file must be written. Raises SiteError if that would harm one that is not the site's."""
    path = out / name
    if not _inside(out, name):
        raise SiteError(f"{path.parent} leads out of {out}. Remove that link, or choose another folder.")
    if not os.path.lexists(path):
        return True
    if path.is_file() and path.read_bytes() == data:
        return False
    if name not in earlier or path.is_dir():
        raise SiteError(f"{path} is in the way, and no build wrote it. Move it, or choose another folder.")
    return True


def _remove(out: Path, name: str) -> None:
    """Delete a file, and its folder if that leaves it empty."""
    path = out / name
    if not path.is_dir():
        path.unlink(missing_ok=True)
        if path.parent != out:
            with suppress(OSError):  # it still holds other files
                path.parent.rmdir()
