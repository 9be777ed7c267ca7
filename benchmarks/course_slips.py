"""Plants one slip at a time in the text of the course's claims, and lists those that the check lets through.

    uv run python benchmarks/course_slips.py [COUNT] [SEED]

A survivor is a fault only if it is false: some slips leave a claim true.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

from stepcheck.checks.core.reading import Claim
from stepcheck.checks.core.statement import Fact
from stepcheck.checks.read import read_pages
from stepcheck.checks.source.pages.elements import parse_page
from stepcheck.checks.verdict import judge

SLIPS: dict[str, Callable[[re.Match[str]], str]] = {
    r"\+(?!\})": lambda _: "-",
    r"(?<!\^\{)-": lambda _: "+",
    r"(?<![\[0-9._])[0-9]+(?![\]0-9.])": lambda digits: str(int(digits[0]) + 1),
    r"(?<![:_]) = ": lambda _: r" = 2 \cdot ",
    r"(?<![A-Za-z\\{])N(?![A-Za-z}])": lambda _: "(N - 1)",
    r"\^2": lambda _: "",
    r"\^\{-1\}": lambda _: "",
    r"\\le\b|<": lambda _: ">",
    r"\\ge\b|>": lambda _: "<",
    r"\\max": lambda _: r"\min",
    r"\\min(?=_)": lambda _: r"\max",
}


def slips(claim: Claim, source: str) -> Iterator[tuple[str, str]]:
    """The page with each slip that fits this claim, and the claim as it then reads."""
    start = sum(len(line) + 1 for line in source.split("\n")[: claim.site.start.line - 1]) + claim.site.start.column - 1
    for pattern, slip in SLIPS.items():
        for match in re.finditer(pattern, claim.latex):
            wrong = claim.latex[: match.start()] + slip(match) + claim.latex[match.end() :]
            yield source[:start] + wrong + source[start + len(claim.latex) :], " ".join(wrong.split())


def main(count: int = 300, seed: int = 0) -> None:
    pages = {
        path.name: parse_page(path.name, path.read_text(encoding="utf-8"))[0] for path in sorted(Path().glob("*.md"))
    }
    course, chance = read_pages(list(pages.values())), random.Random(seed)
    known = {claim.statement for claim in course.claims}
    options = [list(slips(c, pages[c.site.place.file].source)) * (c.role == "claim") for c in course.claims]
    chosen = [(claim, slip) for claim, own in zip(course.claims, options) for slip in chance.sample(own, len(own))[:1]]
    chosen += chance.sample(
        [(c, s) for c, own in zip(course.claims, options) for s in own if (c, s) not in chosen], count
    )
    verdicts: Counter[str] = Counter()
    for claim, (source, wrong) in chosen[:count]:
        file = claim.site.place.file
        needed = [page for page in pages.values() if page.file != file and _is_continued(page.source, source)]
        reading = read_pages([*needed, parse_page(file, source)[0]])
        facts = {
            other.id: Fact(other.id, other.statement)
            for other in reading.claims
            if other.statement in known and other.statement and other.role == "claim"
        }
        changed = [
            c
            for c in reading.claims
            if c.site.formula == claim.site.formula and (c.statement is None or c.statement not in known)
        ]
        found = {
            judge(c.statement, [facts[s] for s in c.supports if s in facts]).verdict if c.statement else "unread"
            for c in changed
        }
        found |= {"unread" for problem in reading.problems if problem.code != "unknown-id"}  # not all pages were read
        verdict = min(found - {"proved"}, default="survived")
        verdicts[verdict] += 1
        if verdict == "survived":
            print(f"{claim.id}: {wrong}", flush=True)
    print(dict(verdicts))


def _is_continued(other: str, source: str) -> bool:
    return any(f"#{name}" in other for name in re.findall(r"continues=([\w-]+)", source))


if __name__ == "__main__":
    with chdir(Path(__file__).parents[1] / "derivations"):
        main(*map(int, sys.argv[1:]))
