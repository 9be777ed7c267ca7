"""The author's loop on a course, relative to `python -c "import sympy"` in the same run.

    python benchmarks/loop.py [FOLDER] [--edits N]

It times `check` with nothing changed and, under `serve`, the wait from saving one changed step to receiving the page
that shows its verdict. The edits are spread evenly over the proved equations of a copy of the course. Each one adds
to the right side a term never seen before: in turn one that keeps the step true, and one that makes it false.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

import stepcheck
from stepcheck.checks.core import report

STEPCHECK = [sys.executable, "-m", "stepcheck"]
REPEATS = 9
PAUSE = 2.0  # an author's, between saves
_open = build_opener(ProxyHandler({})).open


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def fetch(url: str) -> str:
    with _open(url) as response:
        return str(response.read().decode())


def edited(source: str, site: report.Site, term: str) -> str:
    lines = source.split("\n")
    line, column = lines[site.end.line - 1], site.end.column - 1
    lines[site.end.line - 1] = line[:column] + term + line[column:]
    return "\n".join(lines)


def wait_for(url: str, page: str, marker: str) -> None:
    version = ""
    while marker not in fetch(url + page):
        version = fetch(f"{url}.stepcheck/version?after={version}")


def waits(steps: list[report.Result]) -> Iterator[float]:
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*STEPCHECK, "serve", "--port", "0"], text=True, **pipes) as server:  # type: ignore[call-overload]
        try:
            url = re.findall(r"http://\S+", server.stdout.readline())[0]
            wait_for(url, "", "<main")
            for number, step in enumerate(steps):
                file, marker = Path(step.site.place.file), str(70_001 + number)
                source = file.read_text(encoding="utf-8")
                time.sleep(PAUSE)
                start = time.perf_counter()
                file.write_text(edited(source, step.site, f" + {marker}" + f" - {marker}" * (number % 2)), "utf-8")
                wait_for(url, f"{file.stem}.html", f"<mn>{marker}</mn>")
                yield time.perf_counter() - start
                file.write_text(source, encoding="utf-8")
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "derivations")
    parser.add_argument("--edits", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(options.folder, Path(copy, "derivations"))
        if (cache := options.folder.parent / ".stepcheck").is_dir():  # spares the first check, which is not timed
            shutil.copytree(cache, Path(copy, ".stepcheck"))
        with chdir(copy):
            course = stepcheck.check()
            commands = [sys.executable, "-c", "import sympy"], [*STEPCHECK, "check"]
            baseline, cached = map(median, zip(*([seconds(it) for it in commands] for _ in range(REPEATS))))
            steps = [it for it in course.claims if it.verdict == "proved" and re.search(r"(?<!:)=", it.latex)]
            saves = sorted(waits(steps[:: max(1, len(steps) // options.edits)][: options.edits]))
    print(f"{len(course.pages)} pages, {len(course.claims)} claims")
    rows = {"import sympy": baseline, "check, nothing changed": cached}
    rows |= {f"save to verdict, median of {len(saves)}": median(saves), "save to verdict, slowest": saves[-1]}
    for name, value in rows.items():
        print(f"{name:32}{value:7.3f} s{value / baseline:7.2f}x")


if __name__ == "__main__":
    main()
