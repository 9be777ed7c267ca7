"""One self-contained page that shows each finding typeset in its context."""

from base64 import b64encode
from dataclasses import replace
from importlib.resources import files
from itertools import groupby, pairwise
from operator import attrgetter

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from stepcheck.checks.core import document, report
from stepcheck.render import typeset

from .findings import Finding, findings_of
from .summary import conclusion, summary

_INLINE = 60  # characters of LaTeX; a longer formula gets a line of its own
_MOST_SKIPS = 500  # listed for each reason


def render(checked: report.Report) -> str:
    found = findings_of(checked)
    paragraphs = _paragraphs(checked)
    lines = {page.file: page.source.split("\n") for page in checked.pages}
    cards = [(finding, _context(finding, paragraphs), _source(finding, lines)) for finding in found]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string((files(__package__) / "report.html").read_text(encoding="utf-8")).render(
        report=checked,
        summary=summary(checked),
        conclusion=conclusion(checked),
        cards=cards,
        skips=_skips(checked) if checked.audited else [],
        most_skips=_MOST_SKIPS,
        font=_font() if found else "",
    )


def _paragraphs(checked: report.Report) -> dict[document.Place, document.Element]:
    """The paragraph, cell or heading round each formula."""
    return {
        part.place: paragraph
        for page in checked.pages
        for paragraph in page.root.walk()
        if paragraph.kind in ("paragraph", "cell", "heading")
        for part in paragraph.walk()
        if part.kind == "math"
    }


def _skips(checked: report.Report) -> list[tuple[str, list[report.Result]]]:
    """The calculations that an audit skipped, by the reason."""
    code = attrgetter("outcome.code")
    skipped = [claim for claim in checked.claims if claim.verdict == "unread" and code(claim) != "symbolic"]
    return [(reason, list(claims)) for reason, claims in groupby(sorted(skipped, key=code), code)]


def _font() -> str:
    font = files("stepcheck.render") / "templates" / "assets" / "fonts" / "stix-two-math.woff2"
    return b64encode(font.read_bytes()).decode()


def _context(finding: Finding, paragraphs: dict[document.Place, document.Element]) -> Markup:
    """The finding's paragraph, typeset, with its formula marked."""
    claim = finding.claim
    if not claim:
        return Markup()
    paragraph = claim.excerpt or paragraphs.get(claim.site.formula)
    if not paragraph:
        return typeset(claim.latex, display=True)
    parts = [part for part in paragraph.walk() if part.kind in ("text", "code", "math", "break")]
    # The stop after a formula that gets a line of its own would start the next line.
    parts[1:] = [
        replace(part, text=part.text.lstrip(".,;")) if _is_display(before) else part for before, part in pairwise(parts)
    ]
    return Markup().join(_part(part, "finding" in part.attributes or _holds(part, claim)) for part in parts)


def _is_display(part: document.Element) -> bool:
    return part.kind == "math" and ("display" in part.attributes or len(part.text) > _INLINE)


def _holds(part: document.Element, claim: report.Result) -> bool:
    """Whether this is the formula in which the claim stands."""
    return not claim.excerpt and part.kind == "math" and part.place == claim.site.formula


def _part(part: document.Element, marked: bool) -> Markup:
    display = _is_display(part)
    content = typeset(part.text, display) if part.kind == "math" else escape(part.text or " ")
    classes = " ".join(name for name, applies in (("display", display), ("marked", marked)) if applies)
    return Markup('<span class="{}">{}</span>').format(classes, content) if classes else content


def _source(finding: Finding, lines: dict[str, list[str]]) -> str:
    """The line to blame, around the place."""
    line = "".join(lines.get(finding.place.file, [])[finding.place.line - 1 : finding.place.line])
    first = max(0, finding.place.column - 160)
    last = first + 240
    opening = "…" if first > 0 else ""
    closing = "…" if last < len(line) else ""
    return opening + line[first:last].strip() + closing
