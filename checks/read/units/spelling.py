r"""From the text of a unit, such as `J/kg\,K`, `Nm`, `ms^{-1}` or `metres per second`, to the units that it names."""

import re
from fractions import Fraction
from functools import lru_cache

from ...tree import Node
from .algebra import Powers, as_node, power, product
from .table import ZEROS, entry, is_counted

_LONGEST = 120  # characters
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SIUNITX_PREFIXES = "femto|pico|nano|micro|milli|centi|deci|hecto|kilo|mega|giga|tera"
_RESPELLINGS = [
    (r"\\(?:mathrm|text|textrm)\s*\{([^{}]*)\}", r"\1"),
    (r"\\[td]?frac\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\{((?:[^{}]|\{[^{}]*\})*)\}", r"(\1)/(\2)"),
    (r"\\!|\\left|\\right|\{\}", ""),
    (r"\\[,;: ]|\\cdot|\\times|[~·⋅*×\s]", " "),
    (r"(?:\\(?:up|text)?mu(?![a-z])|[μµ]) *", "µ"),
    (r"\\(?:Up)?[Oo]mega *|\u2126", "Ω"),
    (r"\\AA|\\mathring\{A\}|\u212b", "Å"),
    (r"\\ell", "ℓ"),
    (r"\\([%$])", r"\1"),
    (r"\\degreeCelsius|℃", " °C"),
    (r"\^ *(?:\\circ|\{ *\\circ *\})|\\(?:text)?degree\b|º", "°"),
    (r"(?:°|\bdeg(?:rees?)? ) *(C(?:elsius)?|centigrade|F(?:ahrenheit)?|K)\b", lambda m: f" °{m[1][0].upper()}"),
    (r"\bC°", "°C"),
    (rf"\\({_SIUNITX_PREFIXES}) *\\", r" \1"),
    (r"\\(?=[a-z])", " "),
    ("−", "-"),
    ("[⁰¹²³⁴-⁹⁻⁺]+", lambda m: f"^{m[0].translate(_RAISED)} "),
    (r"\bper cent\b", "%"),
    (r"\bper\b", "/"),
    (r"\b(?:square|sq) +(\w+)", r"\1^2"),
    (r"\b(?:cubic|cu) +(\w+)", r"\1^3"),
    (r" +squared\b", "^2"),
    (r" +cubed\b", "^3"),
    (r"\b(mm|cm|in) +Hg\b", r"\1Hg"),
    (r"\bfl +oz\b", "floz"),
    (r"\b(light|electron)[- ]+(?=year|volt)", r"\1"),
    (r"\bnautical +miles?\b", "nmi"),
    (r"\bastronomical +units?\b", "AU"),
    (r"\bmetric +tons?\b", "tonne"),
    (r"(?<=[^\W\d])[-.](?=[^\W\d])", " "),
    (r"\b(W */ *\(? *)mK\b", r"\1m K"),  # a conductivity
]
_TOKEN = re.compile(
    r""" \s* (?: (?P<name>°?[^\W\d_]+|[°%‰$€£¥₹¢]) | (?P<sign>[/()]|1(?=\s*/))
               | \^\s*(?:\{\s*(?P<braced>[-+]?[0-9]{1,2}(?:/[1-9])?)\s*\}|(?P<bare>[-+]?[0-9]{1,2})) )""",
    re.VERBOSE,
)
# The symbols that are printed with no space between them, as in `Nm`, `kgm^2`, `Jkg^{-1}` and `J/molK`.
_JOINED = re.compile(
    r"(?P<first>[kM]?[NJWΩ]|[kM]?Pa|mPa|[MG]?eV|k?V|kg|g(?=cm|mol|m?L|dm)|k?m(?=[sh]$)|cm(?=s$)|mol|rad|Wb|[ATCFHLK])"
    r"(?P<rest>mol|kg|mL|[cdmk]?m|[sKLhCAg])(?P<last>s|K)?"
)


def unit(text: str) -> Node | None:
    r"""The unit that `\mathrm{kg\,m/s^2}` names, if it names one that measures. Money and things are only counted."""
    found = powers_of(text)
    return None if found is None or any(map(is_counted, found)) else as_node(found)


def powers_of(text: str) -> Powers | None:
    """The power of each unit that the text names, if it is made of units.

    >>> {name: int(exponent) for name, exponent in powers_of("J/kg K").items()}
    {'J': 1, 'kg': -1, 'K': -1}
    >>> powers_of("bias") is None
    True
    """
    found = _parsed(text) if len(text) <= _LONGEST else None
    return None if found is None else dict(found)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> tuple[tuple[str, Fraction], ...] | None:
    if text.endswith("?"):  # a unit from the prose, which may be only a label
        return ((text, Fraction(1)),) if entry(text) else None
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text)  # type: ignore[call-overload]
    text = text.strip().removesuffix(".")
    tokens = list(_TOKEN.finditer(text))
    if "".join(token[0] for token in tokens) != text or not any(token["name"] for token in tokens):
        return None
    waiting = tokens[::-1]
    found = _quotient(waiting)
    return None if found is None or waiting else tuple(found.items())


def _quotient(waiting: list[re.Match[str]]) -> Powers | None:
    """Take units from the end of `waiting`, up to a `)`. All after a slash are below it: J/kg K is J/(kg K)."""
    factors: list[Powers] = []
    sign = 1
    while waiting and waiting[-1]["sign"] != ")":
        token = waiting.pop()
        if token["sign"] in ("/", "1"):
            sign = -1 if token["sign"] == "/" else sign
            if not waiting:
                return None
            continue
        if token["sign"] == "(":
            inside = _quotient(waiting)
            closed = bool(waiting and waiting.pop())
            found = power(inside, _exponent(waiting)) if inside is not None and closed else None
        else:
            found = _named(token["name"], _exponent(waiting), sign) if token["name"] else None
        if found is None:
            return None
        factors.append(power(found, sign))
    return product(factors)


def _exponent(waiting: list[re.Match[str]]) -> Fraction:
    """Take the exponent that comes next, or else 1."""
    if not waiting or not (waiting[-1]["braced"] or waiting[-1]["bare"]):
        return Fraction(1)
    token = waiting.pop()
    return Fraction(token["braced"] or token["bare"])


def _named(name: str, exponent: Fraction, sign: int) -> Powers | None:
    """The units in one run of letters, whose exponent belongs to the last. `sign` is -1 after a slash."""
    per_second = name in ("ms", "rads") and exponent < 0
    if (found := entry(name)) and not per_second:
        if found.name in ZEROS:
            return {found.name: exponent}
        return {"msec" if name == "ms" and sign < 0 else name: exponent}
    if not (joined := _JOINED.fullmatch(name)):
        return None
    *before, last = filter(None, joined.groups())
    return product([*({symbol: Fraction(1)} for symbol in before), {last: exponent}])
