"""What the header and the cells of a data column show, as LaTeX. Whatever could change their meaning is refused."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.document import Element
from ..syntax.nodes import Unreadable

# Before a formula, these nouns name it: "mass $m_i$". Another word may apply to it instead: "log $m_i$".
_QUANTITIES = """absorbance acceleration activity age altitude amount amplitude angle area brightness capacitance charge
concentration cost count current data demand density depth diameter displacement distance dose duration earnings energy
error expenditure extension field flow flux force frequency grade height humidity income index input intensity
length level lifetime load magnitude mark mass measurement momentum number observation outcome output period population
position power predictor pressure price probability profit quantity radius rate reading resistance response
result revenue run salary sales sample score signal size speed strain stress temperature tension thickness time
torque trial uncertainty value velocity voltage volume wage wavelength weight width work year yield""".split()  # noqa: SIM905
_SCALES = r"per\s?cent\w*|hundreds?|thousands?|[mb]illions?|dozens?"
_OPERATIONS = re.compile(
    rf"\b(?:{_SCALES}|of|in|on|per|from|over|minus|plus|times|twice|double|half|log\w*|ln|exp|sin|cos|tan|sqrt|root|"
    r"squared?|cubed?|inverse|reciprocal|negative|absolute|relative|cumulative|total|sum|mean|average|delta|"
    r"normali[sz]ed|standardi[sz]ed|scaled|cent(?:e?red))\b"
)
_HEADER = re.compile(r"(?P<before>[^$]*)\$(?P<formula>[^$]+)\$(?P<after>.*)", re.DOTALL)
_UNIT = re.compile(r",?\s*(?:(?P<slash>/)\s*|in\s+)?(?:[(\[]\s*(?:in\s+)?(?P<enclosed>.+?)\s*[)\]]|(?P<bare>.+))")
_NUMBER = re.compile(
    r"""(?P<sign>[-+−–]?)\s*
    (?: \$(?P<formula>[^$]+)\$
      | (?P<top>[0-9]+)\s*[/⁄]\s*(?P<bottom>[0-9]+)
      | (?P<digits>(?:[1-9][0-9]{0,2}(?:\s[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)
        (?: [eE](?P<exponent>[-+−]?[0-9]+)
          | \s*(?:[×x·]|\\times|\\cdot)\s*10
            (?: \^(?P<power>[-−]?[0-9]+|\{[-−]?[0-9]+\}) | (?P<raised>⁻?[⁰¹²³⁴-⁹]+) ) )?
    )\s*(?:(?P<percent>%)|(?P<unit>(?:[^\W\d_⁰¹²³⁴-⁹¼-¾]|°).*))?""",
    re.VERBOSE,
)
ONE_NUMBER = "Write one number, with a decimal point and no thousands separator. Put any other value between `$…$`."


class Header(NamedTuple):
    formula: str
    unit: str = ""  # what the words after it give
    divides: bool = False  # a slash stands before that unit


def shown_parts(element: Element) -> Iterator[Element]:
    """The elements in a cell, without its footnotes."""
    for child in element.children:
        if child.kind != "footnote":
            yield child
            yield from shown_parts(child)


def shown_text(cell: Element) -> str:
    """The cell without its markup, and with each formula between dollar signs."""
    parts = (f"${part.text}$" if part.kind == "math" else part.text for part in shown_parts(cell))
    return " ".join("".join(parts).split())


def is_mention(cell: Element) -> bool:
    return any("mention" in part.classes for part in cell.walk())


def _checked_text(cell: Element) -> str:
    """The `shown_text`, if nothing in the cell keeps it from being data."""
    for part in shown_parts(cell):
        if part.kind in ("strike", "image") or "mention" in part.classes:
            what = {"strike": "Struck-out text", "image": "An image"}.get(part.kind, "A mention")
            raise Unreadable("data", f"{what} cannot be part of the data.", hint="Remove it from this column.")
        if part.kind == "text" and "$" in part.text:
            raise Unreadable("data", "A dollar sign cannot be part of the data.", hint="Name the currency in the text.")
        if part.kind == "math" and re.search(r"\\(?:val|plug)\b", part.text):
            raise Unreadable("data", "No value is computed in a data column.", hint="Write the number itself.")
    return shown_text(cell)


def header_of(cell: Element) -> Header:
    """`$m_i$`, with perhaps a name before it and a unit after it: `mass $m_i$ (kg)`."""
    match = _HEADER.fullmatch(_checked_text(cell))
    if not match:
        raise Unreadable("data", "This header names no family.", hint="Write it as in `$y_i$`.")
    before, formula, after = (part.strip() for part in match.groups())
    if before.endswith("(") and after.startswith(")"):
        before, after = before[:-1].strip(), after[1:].strip()
    if before and not _is_name(before.lower()):
        hint = "Head the column with the letter for what its cells hold, and say in the text what that is."
        if before[0].isalpha() and not _OPERATIONS.search(before.lower()):
            hint = f"If the words only name it, write `{before}, ${formula}$`. If not, give the column its own letter."
        raise Unreadable("data", f"`{before}` may change what this column holds.", hint=hint)
    if re.search(rf"%|‰|\b(?:{_SCALES})\b", f"{before} {after}".lower()):
        hint = r"Write `$y_i / 1000$` if the cells count thousands, or put `%` in each cell. If not, remove the words."
        raise Unreadable("data", "Readers would disagree on whether this scale belongs to the values.", hint=hint)
    unit = _UNIT.fullmatch(after)
    return Header(formula, _unit(unit["enclosed"] or unit["bare"]), bool(unit["slash"])) if unit else Header(formula)


def _is_name(words: str) -> bool:
    """Whether the words before a header's formula only name it.

    >>> _is_name("spring length"), _is_name("log length"), _is_name("any words,")
    (True, False, True)
    """
    if words.endswith((",", ":")):
        return not re.search(r"[\d()\[\]/]", words)
    noun = words.split()[-1]
    is_plain = re.fullmatch(r"(?:[^\W\d_]|['’ -])+", words) is not None and not _OPERATIONS.search(words)
    return is_plain and (noun in _QUANTITIES or noun.removesuffix("s") in _QUANTITIES)


def _unit(text: str) -> str:
    r"""The LaTeX of a unit in prose, formulas or both, perhaps after a power of ten.

    >>> print(_unit("$10^3$ m/s$^2$"))
    10^3\,\mathrm{m/s^2}
    """
    if re.fullmatch(r"\$[^$]+\$|[0-9]+", text):
        return text.strip("$")
    scale = re.match(r"\$10\^[^$]+\$|10⁻?[⁰¹²³⁴-⁹]+", text)
    factor, name = (scale[0].strip("$"), text[scale.end() :]) if scale else ("", text)
    name = re.sub(r"\\(?:mathrm|text)\{([^{}]*)\}", r"\1", name)
    name = re.sub(r"(\\[A-Za-z]+)\$", r"\1 ", name).replace("$", "").strip()
    return rf"{factor}\,\mathrm{{{name}}}" if name else factor


def number_of(cell: Element) -> str:
    """The LaTeX of one formula, or of one number in prose, with perhaps a percent sign or a unit after it."""
    text = _checked_text(cell)
    match = _NUMBER.fullmatch(text) or _NUMBER.fullmatch(text.replace("$", ""))
    if not match:
        raise Unreadable("data", "This cell does not hold one number.", hint=ONE_NUMBER)
    suffix = _suffix(match)
    if match["formula"]:
        number = f"({match['formula']})" if suffix or match["sign"] else match["formula"]
    elif match["top"]:
        number = rf"\frac{{{match['top']}}}{{{match['bottom']}}}"
    else:
        number = match["digits"].replace(" ", "") + _power_of_ten(match)
    return match["sign"].strip("+") + number + suffix


def _power_of_ten(number: re.Match[str]) -> str:
    if number["raised"]:
        return rf" \times 10{number['raised']}"
    exponent = number["exponent"] or (number["power"] or "").strip("{}")
    return rf" \times 10^{{{exponent.removeprefix('+')}}}" if exponent else ""


def _suffix(number: re.Match[str]) -> str:
    if number["percent"]:
        return r"\%"
    return rf"\,{_unit(number['unit'])}" if number["unit"] else ""
