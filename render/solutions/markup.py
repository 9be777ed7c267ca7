"""Finds markup that marks something as a solution. It reads text, so no parser need know the dialect."""

import re
from collections.abc import Iterator

from .words import names_solution, titles_solution

_CLASS_KEY = re.compile(
    r"(?:.*[-.])?(?:class(?:es)?|tags?|categories|type|role|visibility|when)(?:[-.].*)?|eval|echo|include"
)
_TITLE_KEY = re.compile(r"(?:.*[-.])?(?:(?:sub)?title|summary|cap(?:tion)?|header|heading|filename)")
_ATTRIBUTE = re.compile(r"""(?P<key>[^\s=,"']+)(?:\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s,]+))?""")

_BRACES = re.compile(r"(?:(?<=\\begin)|(?<![A-Za-z\\]))\{(?P<inside>[^{}]*)\}|\{(?P<glued>\.[^{}]*)\}")
_FENCE = re.compile(r"(?:```|~~~|:::)[ \t]*\{(?P<inside>[^{}\n]*)")
_TAG = re.compile(r"""<(?P<inside>[A-Za-z][\w-]*(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+))?)*)\s*/?>""")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_SUMMARY = re.compile(r"<summary\b[^<>]*>(?P<title>.{0,300}?)(?:</summary>|\n\n|\Z)", re.DOTALL | re.IGNORECASE)
_CALLOUT = re.compile(
    r"^[ \t>*+-]*(?:\[!|(?:!!!|\?\?\?\+?|///|===)[ \t]|\.\.[ ](?=[\w-]+::))"
    r"(?P<kind>[\w-]*)(?:\][+-]?|::)?(?P<title>.*)",
    re.MULTILINE,
)
_OPTION = re.compile(r"^[ \t>]*(?::|(?:#|//|%%|--)\|[ \t]*)(?P<key>[\w.-]+)[ \t]*[:=](?P<value>.*)", re.MULTILINE)
_CELL_LIST = re.compile(r"^[ \t>]*(?:#|//|%%|--)\|[ \t]+- (?P<item>[\w-]+)[ \t]*$", re.MULTILINE)
_YAML = re.compile(
    r"(?:\A\s*|(?:```|~~~|:::)[ \t]*\{.*\n[ \t>]*)---[ \t]*\n(?P<entries>(?s:.*?))^[ \t>]*(?:---|\.\.\.)", re.MULTILINE
)
_YAML_ENTRY = re.compile(
    r"""(?:^[ \t>-]*|\{[ \t]*)["']?(?P<key>[\w.-]+)["']?[ \t]*:(?=(?P<value>.*(?:\n[ \t>]*- [\w-]+$)*))""", re.MULTILINE
)
_FLOW_KEY = re.compile(r"""[{,]\s*["']?([\w-]+)["']?\s*:""")
COMMAND = re.compile(
    r"\\(?:solution|answer)s?\s*[\[{]|\\if(?:print|show)?(?:solution|answer)|\bBEGIN (?:SOLUTION|HIDDEN)"
)


def marked_offsets(text: str) -> Iterator[int]:
    """Where an attribute, directive, tag, callout, option or key of the text marks a solution.

    >>> list(marked_offsets('It is <b class="answer">4</b>, by [this]{#solution-exists}.'))
    [6]
    """
    tests = (
        (_BRACES, _braces_mark),
        (_FENCE, lambda fence: _attributes_mark(fence["inside"], bare=True)),
        (_TAG, _tag_marks),
        (_SUMMARY, lambda summary: titles_solution(summary["title"], folded=True)),
        (_CALLOUT, _callout_marks),
        (_OPTION, lambda option: _entry_marks(option["key"], option["value"])),
        (_CELL_LIST, lambda entry: names_solution(entry["item"])),
        (COMMAND, bool),
    )
    for pattern, marks in tests:
        yield from (found.start() for found in pattern.finditer(text) if marks(found))
    for block in _YAML.finditer(text):
        for entry in _YAML_ENTRY.finditer(text, *block.span("entries")):
            if _entry_marks(entry["key"], entry["value"]):
                yield entry.start()


def _entry_marks(key: str, value: str) -> bool:
    """Whether a key marks a solution, by its own name or by the classes, title or further keys that it gives."""
    key, value = key.lower(), value.strip()
    if names_solution(key):
        return True
    if _CLASS_KEY.fullmatch(key):
        return any(map(names_solution, re.split(r"[\s,]+", value)))
    if _TITLE_KEY.fullmatch(key):
        return titles_solution(value.strip("\"'"))
    return value.startswith(("{", "[")) and any(map(names_solution, _FLOW_KEY.findall(value)))


def _attributes_mark(attributes: str, bare: bool) -> bool:
    """`bare` is whether a word counts without a dot before it or a value after it. An id never does."""
    for attribute in _ATTRIBUTE.finditer(attributes):
        key, value = attribute["key"], attribute["value"]
        if value is not None:
            marks = _entry_marks(key, value)
        else:
            marks = (bare or key.startswith(".")) and not key.startswith("#") and names_solution(key)
        if marks:
            return True
    return False


def _braces_mark(braces: re.Match[str]) -> bool:
    inside = braces["inside"] or braces["glued"] or ""
    is_name = len(inside.split()) == 1
    is_shortcode = inside.startswith(("<", "%"))
    return _attributes_mark(inside, bare=is_name or is_shortcode)


def _tag_marks(tag: re.Match[str]) -> bool:
    inside = re.sub(r"\saria-hidden\b", " aria", tag["inside"])  # that hides an ornament from screen readers
    inside = re.sub(r"\s(?:id|title|label)(?=\s*=)", " class", inside)
    return _attributes_mark(inside, bare=True) or bool(_INVISIBLE.search(inside))


def _callout_marks(callout: re.Match[str]) -> bool:
    folded = "???" in callout[0] or "]-" in callout[0]
    return names_solution(callout["kind"]) or titles_solution(callout["title"], folded)
