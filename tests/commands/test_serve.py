import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from stepcheck.commands import server

FILLER = "Words to scroll past.\n\n" * 60
PAGE = "::: given\n$x > 0$\n:::\n\n" + FILLER + "$$%s$$\n\n" + FILLER


@contextmanager
def running(*arguments):
    """The command, which must end quietly on Ctrl-C and leave no process in its group."""
    command = [sys.executable, "-m", "stepcheck", *arguments, "--jobs", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[0]
    assert process.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_a_broken_step_appears_in_place_and_goes_when_mended(page, write, folder):
    expect.set_options(timeout=30_000)
    write("derivations/a.md", PAGE % "x + x = 2 x")
    with running("serve", "--port", "0") as process:
        page.goto(re.search(r"http://\S+", process.stdout.readline())[0])
        expect(page.locator("main math").first).to_be_visible()
        page.wait_for_load_state()  # until a reload ends, the browser may still restore the old scroll position
        page.evaluate("window.sameTab = true; scrollTo({top: 1500, behavior: 'instant'})")
        witness = page.locator("main").get_by_text("This is false").locator("visible=true")

        write("derivations/a.md", PAGE % "x + x = 3 x")
        expect(witness.first).to_be_visible()
        assert page.evaluate("scrollY") == 1500

        write("derivations/a.md", PAGE % r"x + x = \frac{")
        expect(witness).to_have_count(0)
        write("stepcheck.toml", "title = ")
        expect(page.get_by_role("status")).to_contain_text("not valid TOML")

        write("derivations/a.md", PAGE % "x + x = 2 x")
        write("stepcheck.toml", 'title = "Mended"')
        expect(page.locator(".site-title")).to_have_text("Mended")
        expect(page.locator(".banner")).to_have_count(0)
        assert page.evaluate("[window.sameTab, scrollY]") == [True, 1500]
    assert not (folder / "site").exists()


def test_watch_reports_again_after_a_save(write):
    write("a.md", "$1 + 1 = 2$")
    with running("check", "--watch", "a.md") as process:
        assert any("1 proved" in line for line in process.stdout)
        write("a.md", "$1 + 1 = 3$")
        assert any("a.md:1:" in line for line in process.stdout)


def test_only_the_site_is_served_and_only_to_this_machine(write):
    write("secret.txt", "secret")
    preview = server.start(0)
    preview.show({"index.html": b"<body>home</body>", "a b.css": b"style"})

    def get(path, **headers):
        connection = HTTPConnection(*preview.server_address)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.read()

    try:
        assert preview.server_address[0] == "127.0.0.1"
        assert b"home<script" in get("/")[1] and get("/a%20b.css") == (200, b"style")
        assert {get(path)[0] for path in ("/secret.txt", "/../secret.txt", "/.stepcheck/../secret.txt")} == {404}
        assert get("/", Host="notes.example")[0] == 403
    finally:
        preview.shutdown()
        preview.server_close()
