"""stepcheck beside its peers, in one run on an idle machine.

    uv run --group peers python benchmarks/speed.py [sympy] [workers] [sphinx] [growth] [loop] [audit]

A command's time is wall-clock time from its start to its exit. A single claim's time is CPU time.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
COURSE = HERE.parent / "derivations"


def run(*arguments: object) -> tuple[float, float]:
    """The seconds that a Python module takes, and its largest process in megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def check(*arguments: object, jobs: int = 1) -> tuple[float, float]:
    return run("stepcheck", "check", "--format", "json", "--no-cache", "--jobs", jobs, *arguments)


def against_sympy() -> None:
    import plain_sympy

    from stepcheck.checks.prove import prove
    from stepcheck.checks.read import read_statements
    from stepcheck.checks.verdict import judge

    def cpu(work: Callable[..., object], statements: tuple[object, ...]) -> float:
        start = time.process_time()
        for statement in statements:
            work(statement)
        return time.process_time() - start

    entries = tomllib.loads((HERE.parent / "tests/corpus/claims.toml").read_text(encoding="utf-8"))["claim"]
    claims = [(entry["given"], entry[side], side) for entry in entries for side in ("true", "false") if side in entry]
    claims = [claim for claim in claims if all(map(plain_sympy.can_state, read_statements(claim[1], claim[0])))]
    Path("claims").mkdir()
    for number, (given, claim, _) in enumerate(claims):
        givens = "\n\n".join(f"${formula}$" for formula in given)
        Path(f"claims/{number}.md").write_text(f"::: given\n{givens}\n:::\n\n$${claim}$$\n", encoding="utf-8")
    ours = check("claims")[0]
    links = [read_statements(claim, given) for given, claim, _ in claims]
    theirs = list(map(plain_sympy.seconds, links))
    print(
        f"{len(claims)} claims: check {ours:.1f} s, SymPy {sum(theirs):.1f} s, {sum(theirs) / ours:.1f} times as fast"
    )
    true = [(statements, peer) for statements, peer, claim in zip(links, theirs, claims) if claim[2] == "true"]
    proving = [(peer, cpu(prove, statements)) for statements, peer in true]
    total = sum(peer for peer, _ in proving) / sum(own for _, own in proving)
    print(f"proving alone, {len(true)} true claims: {total:.1f} times, median {median(p / o for p, o in proving):.1f}")
    print(f"proving and testing: median {median(peer / cpu(judge, s) for s, peer in zip(links, theirs)):.1f} times")


def workers() -> None:
    one, two = map(median, zip(*([check(COURSE, jobs=jobs)[0] for jobs in (1, 2)] for _ in range(3))))
    print(f"the course: one worker {one:.1f} s, two {two:.1f} s, {one / two:.2f} times as fast")


def against_sphinx() -> None:
    shutil.copytree(COURSE, "derivations")
    uncached = run("stepcheck", "build")[0]
    cached = median(run("stepcheck", "build")[0] for _ in range(3))
    source = Path(shutil.copytree(COURSE, "sphinx"))
    settings = 'extensions = ["myst_parser"]\nmyst_enable_extensions = ["dollarmath", "colon_fence", "attrs_inline"]\n'
    (source / "conf.py").write_text(settings)
    for page in source.glob("*.md"):  # MyST drops a fence whose directive it does not know, with all inside it
        lines = page.read_text(encoding="utf-8").split("\n")
        page.write_text("\n".join("" if line.startswith(":::") else line for line in lines), encoding="utf-8")
    with (source / "index.md").open("a") as index:
        index.write("\n```{toctree}\n:glob:\n0*\n```\n")
    peer = median(run("sphinx", "-E", "-a", "-q", source, f"html{number}")[0] for number in range(3))
    print(f"Sphinx {peer:.2f} s; build, cached {cached / peer:.2f} times that, uncached {uncached / peer:.1f} times")


GIVEN = "::: given\n$N \\in \\mathbb{N}$, $i = 1, \\dots, N$, $y_i \\in \\mathbb{R}$\n:::\n\n"


def step(k: int) -> str:
    return f"$$\\sum_i (y_i + {k})^2 = \\sum_i y_i^2 + {2 * k} \\sum_i y_i + {k * k} N$$\n\n"


def table(rows: int) -> str:
    cells = "".join(f"| {k % 97}.{k % 7} |\n" for k in range(rows))
    return f"{GIVEN}::: given\n| $y_i$ |\n|---|\n{cells}:::\n\n$\\val[3]{{\\sum_i y_i^2 / N}}$, $\\sum_i y_i > 0$\n"


INPUTS: dict[str, tuple[int, Callable[[int], list[str]]]] = {
    "pages": (30, lambda count: [GIVEN + step(k) for k in range(count)]),
    "claims in a page": (30, lambda count: [GIVEN + "".join(map(step, range(count)))]),
    "rows in a table": (300, lambda count: [table(count)]),
    "lines in a book": (2000, lambda count: ["".join(f"So ${k} + 0.25 = {k}.25$.\n\n" for k in range(count))]),
}


def growth() -> None:
    for name, (count, pages) in INPUTS.items():
        costs = []
        for size in (count, 10 * count):
            folder = Path(f"{name}-{size}")
            folder.mkdir()
            for number, page in enumerate(pages(size)):
                (folder / f"{number}.md").write_text(page, encoding="utf-8")
            costs.append(run("stepcheck", "audit", "--no-cache", folder) if "book" in name else check(folder))
        (small, low), (large, high) = costs
        print(f"{count} {name}, {small:.1f} s; ten times: {large / small:.1f} the time, {high / low:.1f} the memory")


def script(name: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, HERE / name], check=True)


PARTS = {
    "workers": workers,
    "sphinx": against_sphinx,
    "growth": growth,
    "loop": script("loop.py"),
    "audit": script("audit_speed.py"),
    "sympy": against_sympy,  # last: a child's peak memory starts at its parent's, which this one raises
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            PARTS[part]()
            sys.stdout.flush()
