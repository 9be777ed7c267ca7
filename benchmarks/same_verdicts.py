"""Does each proved or refuted step of the corpora get the same verdict from `verify(step.statement, step.givens)`?

python benchmarks/same_verdicts.py ['**/*.toml']
"""

import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import stepcheck

CORPORA = Path(__file__).parents[1] / "tests" / "corpus"


def pages(patterns: list[str]) -> Iterator[str]:
    for path in sorted(path for pattern in patterns for path in CORPORA.glob(pattern)):
        corpus = tomllib.loads(path.read_text(encoding="utf-8"))
        yield from (page["text"] for page in corpus.get("page", []))
        for claim in corpus.get("claim", []):
            givens = "\n\n".join(f"${given}$" for given in claim["given"])
            sides = (claim[side] for side in ("true", "false") if side in claim)
            yield from (f"::: given\n{givens}\n:::\n\n$${side}$$\n" for side in sides)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages(sys.argv[1:] or ["**/*.toml"])):
            Path(folder, f"{number}.md").write_text(page, encoding="utf-8")
        steps = [step for step in stepcheck.load(folder, cache=False).claims if step.verdict in ("proved", "refuted")]
        differing = 0
        for step in steps:
            if (result := stepcheck.verify(step.statement, step.givens)).verdict != step.verdict:
                differing += 1
                print(step.latex, step.verdict, result.verdict, result.reason, sep=" | ", flush=True)
    print(f"steps: {len(steps)}, with another verdict: {differing}")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
