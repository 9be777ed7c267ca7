"""Fixtures: a real browser, and a working folder in which to write pages and run commands."""

import os
import shutil
from types import SimpleNamespace

import pytest

from stepcheck.cli import execute


@pytest.fixture(scope="module")
def browser():
    """Chromium from $CHROMIUM, the PATH or Playwright's own store. Without one its tests are skipped, except in CI.

    Playwright runs an event loop for as long as it lives, so it is stopped after each module.
    """
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", playwright.chromium.executable_path)
        path = next(filter(None, map(shutil.which, names)), None)
        if not path:
            give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
            give_up("No Chromium was found. Install one: uv run playwright install chromium")
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A tab with its own storage. An error in a script fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert not errors


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    def write(name, text):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def command(folder, capsys):
    """Runs `stepcheck` in this process, which spares each test the engines' imports."""

    def command(*arguments):
        status = execute(list(map(str, arguments)))
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return command
