"""What a label measures. The units are those of pages, with the spellings and the looseness of books."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ..read import units
from ..read.syntax import Unreadable
from ..tree import Node, make, num
from .labels import GUESSED
from .values import Reading, filled, value_of

_POWERS = {"percent": -2, "hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
SCALES = {word: Fraction(10) ** power for word, power in _POWERS.items()} | {"dozen": Fraction(12)}
# A temperature is a difference here. `ZEROS` turns one that stands alone into kelvins.
ZEROS = {"°C": Fraction("273.15"), "°F": Fraction("459.67") * 5 / 9, "K": Fraction(0)}
_RESPELLED = {"°C": "K", "°F": "degR", "°K": "K", "°": "degree", "Cal": "kcal", "rev": "turn", "lbs": "lb"}
_PHRASES = {r"\bmm Hg\b": "mmHg", r"\bsquare (\w+)": r"\1 ^2", r"\bcubic (\w+)": r"\1 ^3", r"\b([kM]) Ω": r"\1Ω"}
_METRIC = re.compile(
    r"(?:[pnµμumcdhkMG]|pico|nano|micro|milli|centi|kilo|mega|giga)?"
    r"(?:m|g|s|A|K|mol|N|J|W|Pa|Hz|V|Ω|L|l|(?:met(?:er|re)|lit(?:er|re)|gram|second|volt|ampere|ohm|watt|joule|newton)s?)"
    r"|°C|hertz|pascal|kelvin|mole"
)
# Units with one meaning. Only these can show a link to be wrong; a ton, a month or a kilobyte can only confirm one.
_FIRM = re.compile(
    rf"{_METRIC.pattern}|h|hr|hours?|min|minutes?|ft|feet|inch(?:es)?|mi|miles?|atm|mmHg|[kM]?(?:eV|Wh)|°F"
)
_COHERENT = re.compile("m|kg|s|A|K|mol|N|J|W|Pa|Hz|V|Ω|rad")


class Measure(NamedTuple):
    node: Node
    size: Fraction  # in SI base units


@lru_cache(maxsize=5_000)
def _factors(label: str) -> list[tuple[str, int]]:
    """Names and their powers. Everything after a slash is below it: J/kg·K is J/(kg·K)."""
    for phrase, spelling in _PHRASES.items():
        label = re.sub(phrase, spelling, label)
    found, sign = [], 1
    for slash, name, power in re.findall(r"(/ )?([^ /^]+)(?: \^(-?[0-9]))?", label):
        sign = -1 if slash else sign
        found.append((name, sign * int(power or 1)))
    return found


def is_coherent(label: str) -> bool:
    return all(_COHERENT.fullmatch(name) for name, _ in _factors(label))


def is_metric(label: str) -> bool:
    return all(_METRIC.fullmatch(name) for name, _ in _factors(label))


def is_firm(label: str) -> bool:
    return all(_FIRM.fullmatch(name) or name in SCALES for name, _ in _factors(label))


@lru_cache(maxsize=5_000)
def measure(label: str) -> Measure | None:
    """None if the label is not a unit."""
    nodes = []
    for name, power in _factors(label.lstrip(GUESSED)):
        node = num(SCALES[name]) if name in SCALES else units.unit(_RESPELLED.get(name, name))
        if node is None:
            return None
        nodes.append(make("pow", node, num(power)))
    node = make("mul", num(1), *nodes)
    return Measure(node, value_of(units.in_base_units(node)))


@lru_cache(maxsize=100)
def commensurable(left: Reading, right: Reading) -> bool:
    """Whether all the labels are units, and the two sides, and all the terms of each, have one dimension."""
    if not all(map(measure, left.labels + right.labels)):
        return False
    try:
        return units.unit_of(make("eq", _dimensional(left), _dimensional(right))) is not None
    except Unreadable:
        return False


def _dimensional(reading: Reading) -> Node:
    measures = [slot.number or measure(slot.role) for slot in reading.slots]
    return filled(
        reading, [found.node if isinstance(found, Measure) else num(found.value) for found in measures if found]
    )
