"""A report in one line."""

from collections import Counter, defaultdict

from stepcheck.checks.core import report

from .plain_text import printable

_MOST_NAMED = 10
_VERDICTS: tuple[report.Verdict, ...] = ("proved", "tested", "cited", "refuted", "undecided", "unread")


def summary(findings: report.Report) -> str:
    counts = _audited(findings) if findings.audited else _checked(findings)
    problems = f"; {counted(len(findings.problems), 'problem')}" * bool(findings.problems)
    files = counted(len(findings.pages), "file" if findings.audited else "page")
    unread = f"; {counted(len(findings.passed_over), 'file')} passed over" * bool(findings.passed_over)
    return f"{conclusion(findings)}: {files}, {counts}{problems}{unread}."


def conclusion(findings: report.Report) -> str:
    if not findings.passed:
        return "Failed"
    return "Nothing was checked" if findings.checked_nothing else "Passed"


def passed_over(findings: report.Report) -> list[str]:
    """A sentence for each reason why files were not read, which names the first of them."""
    files = defaultdict(list)
    for file, reason in findings.passed_over:
        files[reason].append(printable(file))
    sentences = []
    for reason, names in files.items():
        more = f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
        sentences.append(f"Not read, as {reason}: {', '.join(names[:_MOST_NAMED])}{more}.")
    return sentences


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def skips(findings: report.Report) -> list[tuple[str, int]]:
    """How many links an audit skipped for each kind of reason, the commonest first."""
    counts = Counter(claim.outcome.code for claim in findings.claims if claim.verdict == "unread")
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _audited(findings: report.Report) -> str:
    verdicts = Counter(claim.verdict for claim in findings.claims)
    excused = [claim.outcome.code for claim in findings.claims if claim.verdict == "refuted" and claim.passed]
    aside = excused.count("in-comment")
    known = len(excused) - aside
    reasons = ", ".join(f"{count:,} {code}" for code, count in skips(findings))
    return (
        f"{counted(verdicts['proved'], 'link')} confirmed, {verdicts['refuted']:,} wrong"
        + f" ({known:,} in the baseline)" * bool(known)
        + f" ({aside:,} in comment environments)" * bool(aside)
        + f", {verdicts['unread']:,} skipped"
        + f" ({reasons})" * bool(reasons)
    )


def _checked(findings: report.Report) -> str:
    intended = [claim.role == "refute" and claim.passed for claim in findings.claims]
    verdicts = Counter(claim.verdict for claim, meant in zip(findings.claims, intended) if not meant)
    parts = [f"{verdicts[name]:,} {name}" for name in _VERDICTS if verdicts[name]]
    parts += [f"{sum(intended):,} in refutations"] * any(intended)
    notes = Counter(note.kind for note in findings.notes)
    extras = {"computed value": len(findings.values), "mention": notes["mention"]}
    extras["unchecked whole number"] = notes["whole-number"]
    return (
        counted(len(findings.claims), "claim")
        + f" ({', '.join(parts)})" * bool(parts)
        + "".join(f", {counted(number, noun)}" for noun, number in extras.items() if number)
    )
