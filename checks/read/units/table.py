"""The units that are read, each with its exact size in SI base units."""

from fractions import Fraction
from functools import cache
from math import prod
from typing import NamedTuple

# A row is `symbols | names | definition`. A symbol with `*` takes prefixes, and then so do the names. Names take
# plurals. A definition multiplies numbers and earlier units, of which those after a `/` divide; `base` starts a
# dimension. After each `or` comes another size that some readers give the unit.
_ROWS = """
m* | metre meter | base
kg | | base
s* sec secs | second | base
A* | ampere amp | base
K* °K degK | kelvin | base
mol* | mole | base
cd* | candela | base
USD $ | dollar | base
EUR € | euro | base
GBP £ | | base
JPY ¥ | yen | base
CHF | franc | base
INR ₹ | rupee | base
¢ | cent | USD / 100
g* gm | gram gramme | kg / 1000
msec | | s / 1000
rad* rads | radian | 1
sr | steradian | 1
° deg | degree | π / 180
arcmin | arcminute | ° / 60
arcsec | arcsecond | ° / 3600
mas | milliarcsecond | arcsec / 1000
gon | gradian | π / 200
rev revs | revolution rotation turn cycle | 2 π
% | percent | 1 / 100
‰ | permille | 1 / 1000
ppm | | 1e-6
ppb | | 1e-9
| dozen | 12
| hundred | 100
| thousand | 1e3
| million | 1e6
| billion | 1e9
| trillion | 1e12
bit* | bit | 1
B* | byte | 8
KB | | 1000 B
Hz* | hertz | 1 / s
N* | newton | kg m / s^2
Pa* | pascal | N / m^2
J* | joule | N m
W* | watt | J / s
C* | coulomb | A s
V* | volt | W / A
F* | farad | C / V
Ω* Ohm* | ohm | V / A
S* | siemens mho | A / V
Wb* | weber | V s
T* | tesla | Wb / m^2
H* | henry henries | Wb / A
lm* | lumen | cd
lx* | lux | lm / m^2
Bq* | becquerel | 1 / s
Gy* | gray | J / kg
Sv* | sievert | J / kg
kat* | katal | mol / s
°C degC | celsius Celsius centigrade | K
°F degF | fahrenheit Fahrenheit | 5 K / 9
°R degR | rankine | 5 K / 9
min mins | minute | 60 s
h hr hrs | hour | 60 min
d | day | 24 h
wk | week | 7 d
| fortnight | 14 d
yr* yrs y | year annum | 365.25 d or 365 d or 365.2425 d or 52 wk or 360 d
mo | month | yr / 12 or 30 d
| decade | 10 yr
| century centuries | 100 yr
| millennium millennia | 1000 yr
rpm RPM | | rev / min
rps | | rev / s
bpm | | 1 / min
bps* | baud | bit / s
Å | angstrom ångström | 1e-10 m
| micron | 1e-6 m
| fermi | 1e-15 m
in | inch inches | 0.0254 m
| thou | in / 1000
ft | foot feet | 12 in
yd | yard | 3 ft
| fathom | 6 ft
| furlong | 660 ft
mi | mile | 5280 ft
nmi | | 1852 m
AU au | | 149597870700 m
c | | 299792458 m / s
ly* | lightyear | c yr
pc* | parsec | 648000 AU / π
ha | hectare | 1e4 m^2
| acre | 43560 ft^2
b* | barn | 1e-28 m^2
L* l* ℓ* | litre liter | m^3 / 1000
cc | | mL
gal | gallon | 231 in^3 or 4.54609 L
qt | quart | gal / 4 or 1.1365225 L
pt | pint | gal / 8 or 0.56826125 L
| cup | gal / 16 or 250 mL or 240 mL
floz | | gal / 128 or 28.4130625 mL
tbsp | tablespoon | gal / 256 or 15 mL
tsp | teaspoon | gal / 768 or 5 mL
bbl | barrel | 42 gal
mph | | mi / h
kph kmph | | km / h
kn | knot | nmi / h
t | tonne | 1000 kg
Mt | megatonne | 1e6 t
Gt | gigatonne | 1e9 t
mcg | | 1e-6 g
lb lbs lbm | pound | 0.45359237 kg
oz | ounce | lb / 16
| stone | 14 lb
| grain | lb / 7000
| carat | 200 mg
| ton | 2000 lb or 1 t or 2240 lb
u amu Da* | dalton | 1.66053906892e-27 kg
kgf | | 9.80665 N
lbf | | 9.80665 lb N / kg
| slug | lbf s^2 / ft
dyn | dyne | 1e-5 N
bar* | bar | 1e5 Pa
atm | atmosphere | 101325 Pa
Torr* torr* | torr | atm / 760
mmHg | | Torr or 133.322387415 Pa
cmHg | | 10 mmHg
inHg | | 25.4 mmHg
psi | | lbf / in^2
ksi | | 1000 psi
erg | erg | 1e-7 J
eV* | electronvolt | 1.602176634e-19 J
cal* | calorie | 4.184 J or 4.1868 J or 4.186 J
Cal | Calorie | kcal
Wh* | | W h
Ah* | | A h
VA* | | V A
Btu BTU | | 1055.056 J
| therm | 1e5 Btu
Ry | rydberg | 13.60569312299 eV
| hartree | 2 Ry
hp | horsepower | 550 ft lbf / s or 746 W or 735.49875 W
M* | molar | mol / L
P | poise | Pa s / 10
cP | centipoise | P / 100
St | stokes | cm^2 / s
cSt | centistokes | St / 100
G* | gauss | 1e-4 T
Ci* | curie | 3.7e10 Bq
rem* | | Sv / 100
Jy* | jansky | 1e-26 W / m^2 Hz
| debye | 1e-21 C m^2 / s c
| dioptre diopter | 1 / m
"""
# What notes count. Each is a pure number.
_NOUNS = """
person people adult child children man men woman women student patient customer voter worker household family families
player passenger employee user visitor resident subject participant individual birth death case item unit piece part
product ticket book page word car vehicle call arrival order sale share coin card ball head tail success successes
failure defect error trial sample observation measurement reading point count event decay particle atom molecule ion
electron proton neutron nucleon nucleus nuclei photon cell bacterium bacteria colony colonies plant tree animal star
galaxy galaxies line slit fringe loop coil winding tooth teeth beat pulse oscillation wave step time way pixel frame
packet request operation iteration question mark vote game goal drop dose tablet box boxes bag bottle apple
"""
_PREFIX_SYMBOLS = dict(zip("fpnµumcdkMGT", (-15, -12, -9, -6, -6, -3, -2, -1, 3, 6, 9, 12), strict=True))
_PREFIX_NAMES = {"atto": -18, "femto": -15, "pico": -12, "nano": -9, "micro": -6, "milli": -3, "centi": -2, "deci": -1}
_PREFIX_NAMES |= {"deca": 1, "hecto": 2, "kilo": 3, "mega": 6, "giga": 9, "tera": 12, "peta": 15, "exa": 18}
# The rarer prefixes go only with these, so that `PV` or `am` is no unit.
_RARE = {
    "h": (2, "Pa m L"),
    "da": (1, "N"),
    "P": (15, "J W Hz B eV Wh Bq g"),
    "E": (18, "J W B"),
    "a": (-18, "J F mol"),
}
# Prefixed symbols that readers take for something else: decibels, bits or barns, differentials, words.
_NOT_UNITS = frozenset({"dB", "kb", "Mb", "Gb", "Tb", "dA", "dV", "dT", "dF", "dS", "dW", "dH", "dN", "ds", "MS", "TV"})
_SI = ("m", "kg", "s", "A", "K", "mol", "cd")
_BINARY = {"Ki": 1, "Mi": 2, "Gi": 3, "Ti": 4}
# Where each scale of temperature has its zero, in kelvins.
ZEROS = {"°C": Fraction("273.15"), "°F": Fraction("459.67") * 5 / 9}


class Size(NamedTuple):
    """A rational multiple of a power of π."""

    factor: Fraction
    pi: int = 0


class Entry(NamedTuple):
    """A unit: its size in base units, and the power of each of those."""

    name: str  # of its row, whatever its spelling and prefix
    size: Size
    dimension: tuple[tuple[str, Fraction], ...]
    others: tuple[Size, ...] = ()  # the sizes that some readers give it instead

    def times(self, factor: Fraction) -> "Entry":
        size, *others = (Size(size.factor * factor, size.pi) for size in (self.size, *self.others))
        return self._replace(size=size, others=tuple(others))


def entry(spelling: str) -> Entry | None:
    """The unit with this symbol or name. A `?` or `??` after it marks one from the prose, which may be only a label."""
    return _table().get(spelling.rstrip("?"))


def is_noun(spelling: str) -> bool:
    """Whether it names things that are counted, such as "students"."""
    found = entry(spelling)
    return found is not None and found.name == "count"


def is_counted(spelling: str) -> bool:
    """Whether it names things or money."""
    found = entry(spelling)
    return is_noun(spelling) or (found is not None and any(base not in _SI for base, _ in found.dimension))


@cache
def _table() -> dict[str, Entry]:
    """Each unit by each of its spellings, with prefixes and plurals."""
    table = dict.fromkeys(_with_plurals(_NOUNS.split()), Entry("count", Size(Fraction(1)), ()))
    for row in _ROWS.strip().splitlines():
        starred, names, definition = (column.split() for column in row.split("|"))
        symbols = [symbol.rstrip("*") for symbol in starred]
        found = _defined([*symbols, *names][0], " ".join(definition), table)
        stems = [symbol[:-1] for symbol in starred if symbol.endswith("*")]
        table = _prefixed(found, stems, _with_plurals(names) if stems else []) | table
        table |= dict.fromkeys([*symbols, *_with_plurals(names)], found)
    table |= {
        prefix + stem: table[stem].times(Fraction(1024**n)) for prefix, n in _BINARY.items() for stem in ("B", "bit")
    }
    for sized, power in (("kB KB kilobyte", 1), ("MB megabyte", 2), ("GB gigabyte", 3), ("TB terabyte", 4)):
        binary = (Size(Fraction(8 * 1024**power)),)
        table |= {name: table[name]._replace(others=binary) for name in _with_plurals(sized.split()) if name in table}
    return {name: found for name, found in table.items() if name not in _NOT_UNITS}


def _with_plurals(names: list[str]) -> list[str]:
    return [name + ending for name in names for ending in ("", "s")]


def _prefixed(found: Entry, symbols: list[str], names: list[str]) -> dict[str, Entry]:
    """The unit's multiples, by their prefixed symbols and names."""
    powers = {prefix + symbol: n for prefix, n in _PREFIX_SYMBOLS.items() for symbol in symbols}
    powers |= {prefix + name: n for prefix, n in _PREFIX_NAMES.items() for name in names}
    powers |= {
        prefix + symbol: n for prefix, (n, some) in _RARE.items() for symbol in symbols if symbol in some.split()
    }
    scaled = {n: found.times(Fraction(10) ** n) for n in set(powers.values())}
    return {spelling: scaled[n] for spelling, n in powers.items()}


def _defined(name: str, definition: str, table: dict[str, Entry]) -> Entry:
    """The unit that the last column of a row defines."""
    if definition == "base":
        return Entry(name, Size(Fraction(1)), ((name, Fraction(1)),))
    usual, *others = (_product(reading, table) for reading in definition.split(" or "))
    return Entry(name, usual.size, usual.dimension, tuple(other.size for other in others))


def _factor(word: str, table: dict[str, Entry]) -> Entry:
    """π, a number or an earlier unit."""
    if word == "π":
        return Entry("", Size(Fraction(1), pi=1), ())
    return Entry("", Size(Fraction(word)), ()) if word[0].isdigit() else table[word]


def _product(definition: str, table: dict[str, Entry]) -> Entry:
    """The size and dimension of a definition such as `kg m / s^2`."""
    factors: list[tuple[Entry, int]] = []
    for sign, side in zip((1, -1), definition.split("/")):
        for word, _, power in (factor.partition("^") for factor in side.split()):
            factors.append((_factor(word, table), sign * int(power or 1)))
    powers: dict[str, Fraction] = {}
    for found, count in factors:
        for base, exponent in found.dimension:
            powers[base] = powers.get(base, Fraction(0)) + exponent * count
    factor = prod((found.size.factor**count for found, count in factors), start=Fraction(1))
    size = Size(factor, sum(found.size.pi * count for found, count in factors))
    return Entry("", size, tuple(sorted((base, power) for base, power in powers.items() if power)))
