"""An audit says what it did not read, and does not pass a book of which it checked nothing."""

import pytest

from stepcheck.formats import FORMATS

formats = pytest.mark.parametrize("form", FORMATS)


@formats
def test_an_audit_of_nothing_says_so_and_names_the_files(command, write, form):
    write("book/README.md", "A book."), write("book/one.ptx", "<m>1 + 1 = 3</m>"), write("book/cover.png", "")
    report = command("audit", "book", "--format", form).out
    assert "Nothing was checked" in report and "Passed" not in report
    assert "book/one.ptx" in report and "cover.png" not in report


@formats
def test_a_book_that_was_read_passes_without_a_warning(command, write, form):
    write("book/one.tex", "$1 + 1 = 2$"), write("book/one.pdf", "")
    report = command("audit", "book", "--format", form, "--exclude", "*.pdf").out
    assert "Nothing was checked" not in report and "one.pdf" not in report


def test_links_that_are_not_followed_are_named(command, write, folder):
    write("book/one.tex", "$1 + 1 = 2$"), write("other/two.tex", "$1 + 1 = 3$")
    for name, target in {"two.tex": "other/two.tex", "part": "other", "gone.tex": "nowhere"}.items():
        (folder / "book" / name).symlink_to(folder / target)
    report = command("audit", "book").out
    assert "leads out of the folder: book/part, book/two.tex." in report and "leads nowhere: book/gone.tex." in report
    assert report.endswith("; 3 files passed over.\n")


def test_a_book_in_another_format_is_named(command, write):
    write("book/one.rst", "")
    done = command("audit", "book")
    assert done.status == 2 and "Passed over: book/one.rst" in done.err
