"""From what the reader found to the report."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from itertools import islice
from typing import Any

from .. import falsify, prove, verdict
from ..core.document import Place
from ..core.reading import Claim, Drawing, Premises, Quantity, Reading
from ..core.report import Outcome, Problem, Report, Result, Series, Value
from ..tree import TRUE
from . import values
from .as_printed import Shown
from .claims import Docket
from .consistency import consistency
from .hints import hints
from .jobs import Jobs
from .workers import Failure

_PASSING = {"claim": ("proved", "cited"), "cite": ("proved", "cited"), "tested": ("proved", "cited", "tested")}
_HINTED = 20  # a mend costs many verdicts, and nobody mends more steps than this before checking again
_NOWHERE = Place("", 0)


@cache
def warm_up() -> None:
    """Load what the engines load only when first used."""
    import_module("z3")
    prove.to_sympy(TRUE)
    # The caller may itself be a Hypothesis test, and Hypothesis refuses to run inside one on the same thread.
    with ThreadPoolExecutor() as thread:
        thread.submit(falsify.warm_up).result()


def decide(reading: Reading, jobs: Jobs, allow_tested: bool, wanted: Callable[[Place], bool]) -> Report:
    """The report on the wanted places. Claims elsewhere are judged only if a proof needs them."""
    claims = [claim for claim in reading.claims if wanted(claim.site.place)]
    docket = Docket(reading, jobs)
    for claim in claims:
        docket.start(claim)
    # Answers come in any order, so each has its slot.
    slots: list[list[Any]] = []

    def ask(build: Callable[[Any], Any], place: Place, function: Callable[..., Any], argument: Any) -> None:
        slots.append([])
        jobs.ask(partial(_receive, slots[-1], build, place), function, argument)

    for premises in reading.premises:
        if premises.places and any(map(wanted, premises.places)):
            # Places go by number, so that the answer is still good when lines move.
            numbered = replace(premises, places=tuple(Place("", line) for line in range(len(premises.places))))
            ask(partial(_placed, premises), premises.places[-1], consistency, numbered)
    for implied in reading.implied:
        if wanted(place := implied.problem.place):
            ask(partial(_if_false, implied.problem), place, verdict.is_false, implied.statement)
    for printing in reading.printings:
        if wanted(place := printing.site.start):
            ask(lambda texts, at=printing: Value(at.site, at.source, *texts), place, _printed, printing.quantity)  # type: ignore[misc]
    for drawing in reading.drawings:
        if wanted(drawing.span):
            ask(partial(replace, span=drawing.span), drawing.span, _series, replace(drawing, span=_NOWHERE))
    jobs.finish()

    found = [answer for slot in slots for answer in slot]
    shown = Shown({answer.site: answer for answer in found if isinstance(answer, Value)})
    for showing in reading.showings:
        shown.check(showing, docket.outcomes, jobs)
    jobs.finish()
    faults = (answer for answer in found if isinstance(answer, Problem))
    problems = dict.fromkeys([*reading.problems, *faults, *sorted(shown.problems, key=repr)])
    results = _results(claims, docket.outcomes, allow_tested)
    return Report(
        pages=tuple(page for page in reading.pages if wanted(Place(page.file, 1))),
        claims=tuple(replace(result, approximate=shown.approximate.get(result.id, ())) for result in results),
        problems=tuple(sorted((item for item in problems if wanted(item.place)), key=lambda item: item.place)),
        values=tuple(shown.values.values()),
        series=tuple(answer for answer in found if isinstance(answer, Series)),
        notes=tuple(note for note in reading.notes if wanted(note.place)),
    )


def with_hints(report: Report, reading: Reading, jobs: Jobs) -> Report:
    """The report with mends for the first false steps."""
    statements = {claim.id: claim.statement for claim in reading.claims}
    claims = list(report.claims)

    def add(number: int, found: tuple[str, ...] | Failure) -> None:
        if not isinstance(found, Failure):
            outcome = claims[number].outcome
            claims[number] = replace(claims[number], outcome=replace(outcome, hints=outcome.hints + found))

    false = (n for n, claim in enumerate(claims) if claim.verdict == "refuted" and claim.role != "refute")
    for number in islice(false, _HINTED):
        jobs.ask(partial(add, number), hints, statements[claims[number].id], claims[number].outcome)
    jobs.finish()
    return replace(report, claims=tuple(claims))


def _receive(slot: list[Any], build: Callable[[Any], Any], place: Place, answer: Any) -> None:
    if isinstance(answer, Failure):
        slot.append(Problem(place, answer.code, answer.message))
    elif isinstance(answer, str):
        slot.append(Problem(place, "no-value", answer))
    elif answer is not None:
        slot.append(build(answer))


def _if_false(problem: Problem, false: bool) -> Problem | None:
    return problem if false else None


def _placed(premises: Premises, problem: Problem) -> Problem:
    return replace(problem, place=premises.places[problem.place.line], end=None)


def _printed(quantity: Quantity) -> tuple[str, str] | str:
    try:
        return values.printed(quantity)
    except values.ValueFault as fault:
        return str(fault)


def _series(drawing: Drawing) -> Series | str:
    try:
        return values.series(drawing)
    except values.ValueFault as fault:
        return str(fault)


def _results(claims: Sequence[Claim], outcomes: dict[str, Outcome], allow_tested: bool) -> tuple[Result, ...]:
    formulas = defaultdict(list)
    for claim in claims:
        formulas[claim.site.formula].append(outcomes[claim.id])

    def passed(claim: Claim) -> bool:
        if claim.role == "refute":
            return _is_refutation(formulas[claim.site.formula])
        return outcomes[claim.id].verdict in _PASSING["tested" if allow_tested else claim.role]

    return tuple(Result(it.id, it.site, it.latex, it.role, outcomes[it.id], passed(it)) for it in claims)


def _is_refutation(links: Sequence[Outcome]) -> bool:
    """A formula is shown false by one link that fails where both of its sides are defined."""
    if any(link.verdict == "unread" or link.code == "internal-error" for link in links):
        return False
    return any(link.verdict == "refuted" and not (link.witness and link.witness.undefined) for link in links)
