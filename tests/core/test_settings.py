import pytest

from stepcheck.checks.core.settings import UsageError, find_settings


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("stepcheck.toml", 'title = "Café"\nallow-tested = true\n[audit]\nlog-base = "e"'),
        ("stepcheck.toml", '\ufefftitle = "Café"\r\nallow_tested = true\r\naudit.log_base = "e"\r\n'),
        ("stepcheck.toml", '[tool.stepcheck]\ntitle = "Café"\nallow-tested = true\naudit = { log-base = "e" }'),
        ("pyproject.toml", '[tool.stepcheck]\ntitle = "Café"\nallow-tested = true\naudit = { log-base = "e" }'),
    ],
)
def test_settings_are_found_above_a_page(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    found = find_settings(tmp_path / "derivations" / "page.md")
    assert (found.root, found.title, found.allow_tested, found.audit) == (tmp_path, "Café", True, {"log_base": "e"})


def test_the_search_ends_at_the_top_of_a_repository(tmp_path):
    (tmp_path / "stepcheck.toml").write_text("allow-tested = true")
    (tmp_path / "other" / ".git").mkdir(parents=True)
    assert not find_settings(tmp_path / "other").allow_tested


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'titel = "a"', "Did you mean `title`"),
        (b"zzz = 1", "The settings are pages, out"),
        (b'allow-tested = "false"', "true or false"),
        (b"jobs = true", "whole number from 0 to 256"),
        (b"timeout = nan", "number of seconds"),
        (b'exclude = "drafts"', "a list such as"),
        (b'out = "../elsewhere"', "must stay inside"),
        (b'templates = "/etc"', "must stay inside"),
        (b'[audit]\ndecimal-mark = ";"', r"\[audit\]: `decimal-mark` must be one of"),
        (b"title = Notes", "not valid TOML.*line 1"),
        ('title = "Café"'.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_bad_settings_name_the_cause(tmp_path, text, message):
    (tmp_path / "stepcheck.toml").write_bytes(text)
    with pytest.raises(UsageError, match=message):
        find_settings(tmp_path)
