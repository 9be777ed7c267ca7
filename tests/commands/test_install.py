"""The package as a user gets it: outside the checkout, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(not (shutil.which("uv") and shutil.which("git")), reason="needs uv and git")


def run(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(source):
    run("uv", "build", "--wheel", "--python", sys.executable, source)
    return next(source.glob("dist/*.whl"))


def from_git(source):
    for step in ["init"], ["add", "."], ["commit", "-m", "Copy"]:
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [from_wheel, from_git])
def test_an_installed_copy_works(package, folder, write):
    source = folder / "source"
    for part in "src", "checks", "render":
        shutil.copytree(ROOT / part, source / part, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
    for part in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(ROOT / part, source)
    run("uv", "venv", "--python", sys.executable, "env")
    run("uv", "pip", "install", "--python", "env", "--no-deps", package(source))
    shutil.rmtree(source)
    # The dependencies are lent from this environment. A path in a .pth file does not bring its editable installs.
    (next(folder.glob("env/lib/*/site-packages")) / "lent.pth").write_text(sysconfig.get_path("purelib"))
    stepcheck = folder / "env/bin/stepcheck"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    write("notes/checks/__init__.py", "raise SystemExit('a folder of the user was imported')")
    write("notes/book.md", "So $3 \\times 4 = 12$.\n")

    def installed(*arguments):
        return run(stepcheck, *arguments, cwd="notes", env=environment)

    assert installed("init", ".").count("created") == 4
    assert "proved" in installed("check")
    assert "Wrote" in installed("build")
    assert "1 link confirmed" in installed("audit", "book.md")
    assert list(folder.glob("notes/site/assets/fonts/*.woff2")) and list(
        folder.glob("env/**/stepcheck/commands/preview.js")
    )
