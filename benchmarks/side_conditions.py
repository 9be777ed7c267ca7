"""Do the tests notice when a side condition of the prover is removed?

    python benchmarks/side_conditions.py [--only calculus/] [-k conditions] [--seconds 1] [--fresh] [--list]

The conditions are found in the syntax of checks/prove/, and each is removed in turn:

  require   An argument of `require(...)`. It is not asked for. `both(a, b)` and `*several` are one argument each.
  question  A use of `holds` or `plainly`, called or handed to `map`, `within` or the like. It answers True.
            Left out are those whose truth makes a rule give up at once.
  guard     An operand of an `if` that leads to `raise NoProof`. It never stops the rule. One that only asks a
            question is counted as that question.

Two kinds are counted, but not removed:

  limit     An operand of a guard that names a limit on size or depth (MOST_..., LONGEST_... and so on).
  premise   A premise of a `Lemma` record. tests/prove/test_lemmas.py tests these from their table.

No other test in the code is counted: a rule that looks at the form of a term and returns None is not mutated.

A mutant is caught if a test under tests/prove/ fails on it. The first failure is reported: a near miss is proved, a
true claim is lost, the prover raises, or some other assertion fails. A mutant that hangs is not counted as caught.

One pass without mutants records in which tests each condition fails, for only those tests can change. They are run
cheapest first for `--seconds`, so the share that is caught is a lower bound. The pass is kept in `--cache`, and
repeated only for tests that are new, or that go through a chosen file whose conditions have changed. After other
changes to the prover the kept pass may overlook a test; `--fresh` repeats all of it. The run needs `fork`, which
Windows lacks.
"""

import argparse
import gc
import os
import sys
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import pytest
from mutation.sites import Site
from mutation.switchboard import ROOT, InstrumentedProver, Switchboard
from mutation.trials import CATCHES, Baseline, Outcome, Tests, try_mutant

TESTS = ROOT / "tests" / "prove"
# These spend their time in the falsifier.
LEFT_OUT = ("test_labels.py", "test_soundness.py")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--only", nargs="+", default=[""], metavar="PART", help='conditions whose "path:line function" has such a part')
    add("-k", default="", metavar="EXPRESSION", help="only these tests, as for pytest: 'conditions or sums/'")
    add("--seconds", type=float, default=1.0, help="of tests for each mutant, besides test_conditions.py")
    add("--cache", type=Path, default=ROOT / ".stepcheck" / "side_conditions.json")
    add("--fresh", action="store_true", help="repeat the whole pass without mutants")
    add("--list", action="store_true", help="list the conditions, and run nothing")
    add("--verbose", action="store_true", help="list the mutants that are caught too")
    return parser.parse_args()


def processor_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def folder_of(site: Site) -> str:
    folder, *rest = Path(site.path).relative_to("checks/prove").parts
    return folder if rest else "(top)"


def print_table(outcomes: list[Outcome]) -> None:
    by_folder: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in outcomes:
        by_folder[folder_of(outcome.site)][outcome.catch] += 1
    by_folder["all"] = Counter(outcome.catch for outcome in outcomes)
    columns = ("conditions", *CATCHES, "survived", "caught")
    print(f"\n{'':12}", *columns, sep="  ")
    for folder, counts in by_folder.items():
        total, survived = counts.total(), counts[""]
        cells = (total, *(counts[catch] for catch in CATCHES), survived, f"{1 - survived / total:.1%}")
        print(f"{folder:12}", *(f"{cell:>{len(column)}}" for cell, column in zip(cells, columns)), sep="  ")


def print_premises() -> None:
    from stepcheck.checks.prove.lemmas import LEMMAS  # not before the import hook is in place

    premises = sum(len(lemma.premises) for lemma in LEMMAS)
    print(f"besides, in the whole prover: {premises} premises of {len(LEMMAS)} lemmas, left to test_lemmas.py")


def run(options: argparse.Namespace, prover: InstrumentedProver, sites: list[Site], tests: Tests) -> None:
    baseline = Baseline(options.cache, prover.sites)
    paths = {site.path for site in sites}
    stale = [name for name in tests.items if options.fresh or baseline.is_stale(name, tests.version(name), paths)]
    print(f"{len(sites)} mutants, {len(tests.items)} tests, {len(stale)} to run without a mutant", flush=True)
    for name in stale:
        baseline.record(tests, name, prover.switchboard)
        if failure := baseline.records[name]["failure"]:
            print(f"FAILS without a mutant, so is left out ({failure}): {name}", flush=True)
    baseline.save()
    print(f"processor time so far: {processor_seconds():.0f} s", flush=True)
    gc.freeze()  # or each child would copy the whole heap at its first collection
    outcomes = []
    try:
        for site in sites:
            outcome = try_mutant(site, tests, baseline, prover.switchboard, options.seconds)
            outcomes.append(outcome)
            if options.verbose or not outcome.catch:
                print(f"{site.place}: {site.text}\n    {outcome.catch or 'SURVIVED'}: {outcome.detail}", flush=True)
    finally:
        baseline.save()
    print_table(outcomes)
    print_premises()


def main() -> int:
    options = parse_options()
    prover = InstrumentedProver(Switchboard())
    chosen = [site for site in prover.sites if any(part in site.place for part in options.only)]
    kinds = Counter(site.kind for site in chosen)
    print("found:", ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items())) or "nothing")
    mutated = [site for site in chosen if site.kind != "limit"]
    if options.list or not mutated:
        for site in chosen:
            print(f"{site.place}: {site.text}  ({site.kind})")
        return int(not chosen)
    prover.install()
    import sympy  # noqa: F401  (once here, or else in each child that needs it)

    arguments = [str(TESTS), "-k", options.k, *(f"--ignore={TESTS / name}" for name in LEFT_OUT)]
    arguments += ["--override-ini=addopts=", "--capture=no", "-p", "no:terminal", "-p", "no:cacheprovider"]
    status = pytest.main(arguments, plugins=[Tests(partial(run, options, prover, mutated))])
    print(f"processor time: {processor_seconds():.0f} s")
    return status


if __name__ == "__main__":
    sys.exit(main())
