"""Units as they are printed: in formulas, in the prose after them, on axes and in computed values."""

import pytest

from stepcheck.checks.read import read_pages, read_statements
from stepcheck.checks.read.numbers.prose_units import unit_after
from stepcheck.checks.read.syntax.nodes import Unreadable
from stepcheck.checks.read.units.spelling import powers_of
from stepcheck.checks.run.values import printed
from stepcheck.checks.source.pages.elements import parse_page
from stepcheck.checks.verdict import judge

GIVEN = r"""::: given
$m = 500\,\mathrm{g}$, $a = 2\,\mathrm{m/s^2}$, $v = 10\,\mathrm{ms^{-1}}$, $\tau = 2\,\mathrm{ms}$,
$U = 6\,\mathrm{V}$, $J = 2\,\mathrm{mA}$, $R = 3\,\mathrm{k}\Omega$, $\ell = 3\,\mu\mathrm{m}$,
$T_1 = 20^\circ\mathrm{C}$, $T_2 = 80\,{}^\circ\mathrm{C}$, $c = 4186\,\mathrm{J/kg\,K}$,
$N = 100\,\text{turns}$, $\omega = 60\,\mathrm{rpm}$, $r = 1\,\mathrm{m}$, $\theta = 30^\circ$,
$x \in \mathbb{R}$, $t > 0$, $h > 2\,\mathrm{m}$, $X \sim \mathcal{N}(5\,\mathrm{m}, 4\,\mathrm{m^2})$.
:::

"""

# A true claim, and a near miss.
PAIRS = r"""
1\,\mathrm{g/cm}^3 = 1000\,\mathrm{kg/m}^3 | 1\,\mathrm{g/cm}^3 = 0.001\,\mathrm{kg/m}^3
a = 2\,\text{m/s}^2 | a = 2\,\text{cm/s}^2
a = 2\,\mathrm{m}/\mathrm{s}^2 | a = 2\,\mathrm{m}/\mathrm{h}^2
a = 2\,\mathrm{ms}^{-2} | a = 2\,\mathrm{km\,s^{-2}}
a = 2\,\mathrm{m}\cdot\mathrm{s}^{-2} | a = 2\,\text{mm s⁻²}
a = 2\,\si{\metre\per\second\squared} | a = 2\,\si{\kilo\metre\per\second\squared}
a = 2\,\frac{\mathrm{m}}{\mathrm{s}^2} | a = 2\,\mathrm{\frac{km}{s^2}}
v = 36 \text{ kilometres per hour} | v = 36 \text{ miles per hour}
v = 36\,\mathrm{kmh^{-1}} | v = 10\,\mathrm{km/h}
10\,\mathrm{m} / 2\,\mathrm{s} = 5\,\mathrm{m/s} | 10\,\mathrm{m} / 2\,\mathrm{s} = 20\,\mathrm{m/s}
6\,\mathrm{m} / 2\,\mathrm{m}/\mathrm{s} = 3\,\mathrm{s} | 6\,\mathrm{m} / 2\,\mathrm{m}/\mathrm{s} = 12\,\mathrm{s}
1\,\mathrm{km} / 500\,\mathrm{m} = 2 | 1\,\mathrm{km} / 500\,\mathrm{m} = 0.002
1/2\,\mathrm{m} = 50\,\mathrm{cm} | 1/2\,\mathrm{m} = 5\,\mathrm{cm}
2\,\mathrm{N} \cdot 3\,\mathrm{m} = 6\,\mathrm{Nm} | 2\,\mathrm{N} \cdot 3\,\mathrm{m} = 6\,\mathrm{kNm}
mv = 5\,\mathrm{kgms^{-1}} | mv = 5000\,\mathrm{Ns}
c = 4.186\,\mathrm{kJ}/\mathrm{kg}\cdot\mathrm{K} | c = 4.186\,\mathrm{Jkg^{-1}K^{-1}}
c = 4.186\,\mathrm{J/g}^\circ\mathrm{C} | c = 4.186\,\mathrm{J}/(\mathrm{kg}\,^\circ\mathrm{C})
2\,\mathrm{W/mK} = 2\,\mathrm{W\,m^{-1}\,K^{-1}} | 2\,\mathrm{W/mK} = 2\,\mathrm{W\,cm^{-1}\,K^{-1}}
U/J = R | U/J = 3\,\Omega
\ell^2 = 9\,\mu\mathrm{m}^2 | \ell^2 = 9 \times 10^{-6}\,\mathrm{m}^2
1\,\mathrm{AU} = 1.496 \times 10^{8}\,\mathrm{km} | 1\,\mathrm{AU} = 1.496 \times 10^{11}\,\mathrm{km}
1\,\mathrm{kWh} = 3.6\,\mathrm{MJ} | 1\,\mathrm{kWh} = 3.6\,\mathrm{kJ}
1\,\mathrm{eV} = 1.60 \times 10^{-19}\,\mathrm{J} | 1\,\mathrm{MeV} = 1.60 \times 10^{-19}\,\mathrm{J}
0.5\,\mathrm{M} \cdot 20\,\mathrm{mL} = 10\,\mathrm{mmol} | 0.5\,\mathrm{M} \cdot 20\,\mathrm{mL} = 10\,\mathrm{mol}
760\,\mathrm{mmHg} = 1\,\mathrm{atm} | 1\,\mathrm{bar} = 1.00\,\mathrm{atm}
2\,\mathrm{d} = 48\,\mathrm{h} | 2\,\mathrm{d} = 48\,\mathrm{min}
2 \text{ dollars} = 200 \text{ cents} | 2 \text{ dollars} = 20 \text{ cents}
1\,\mathrm{KiB} = 1024\,\mathrm{B} | 1\,\mathrm{KiB} = 1023\,\mathrm{B}
N < 101 | N > 600
300 \text{ people} / 4\,\mathrm{km}^2 = 75\,\mathrm{km}^{-2} | 300 \text{ people} > 1 \text{ thousand}
\omega = 1\,\mathrm{Hz} | \omega \approx 6.28\,\mathrm{Hz}
\omega = 2\pi\,\mathrm{rad/s} | \omega = 1\,\mathrm{rad/s}
T_1 = 293.15\,\mathrm{K} | T_1 = 253.15\,\mathrm{K}
T_1 \approx 293\,\mathrm{K} | T_1 \approx 294\,\mathrm{K}
T_1 = 20 + 273.15 = 293.15\,\mathrm{K} | T_1 > 300\,\mathrm{K}
-40^\circ\mathrm{C} = -40^\circ\mathrm{F} | 37^\circ\mathrm{C} = 99.6^\circ\mathrm{F}
-5.5\,\text{°C} = 267.65\,\mathrm{K} | -5.5\,\text{°C} = -278.65\,\mathrm{K}
T_2 - T_1 = 60\,\mathrm{K} | T_2 - T_1 = 333.15\,\mathrm{K}
T_2 - T_1 = 108^\circ F | T_2 - T_1 = 140^\circ F
\frac{T_1 + T_2}{2} = 50^\circ\mathrm{C} | \frac{T_1 + T_2}{2} = 60^\circ\mathrm{C}
mc \cdot (T_2 - T_1) = 125.58\,\mathrm{kJ} | mc \cdot (T_2 - T_1) = 125.58\,\mathrm{J}
\operatorname{Var}(X) = 4\,\mathrm{m^2} | \operatorname{Var}(X) = 4\,\mathrm{cm^2}
h > 150\,\mathrm{cm} | h > 250\,\mathrm{cm}
x = 3\,\mathrm{m} \implies x^2 = 9\,\mathrm{m}^2 | x = 3\,\mathrm{cm} \implies x^2 = 9\,\mathrm{m}^2
\frac{d}{dt} \left( \frac12 a t^2 \right) = at | \frac{d}{dt} \left( \frac12 a t^2 \right) = 2at
"""
REFUSED = r"""
units | 10\,\mathrm{m} / 2\,\mathrm{s} = 5\,\mathrm{m\,s}
units | 1\,\mathrm{Nm} = 1000\,\mathrm{m/kg}
units | 3\,\mathrm{m/s} \cdot t + 2\,\mathrm{m} = 3\,\mathrm{kg} \cdot t + 2\,\mathrm{m}
units | \operatorname{Var}(X) = 4\,\mathrm{m}
units | \Pr(X > 5) = 1/2
units | h > 1
units | h > 1\,\mathrm{s}
units | x = 3\,\mathrm{m} \implies x^2 = 9\,\mathrm{m}
units | ma = 1
units | 1 \text{ dollar} = 1 \text{ euro}
units | e^{\tau} > 1
ambiguous | x / 2\,\mathrm{s} = x / 2\,\mathrm{s}
ambiguous | \omega r = 1\,\mathrm{m/s}
ambiguous | T_2 / T_1 = 4
ambiguous | mcT_1 = 41.86\,\mathrm{kJ}
ambiguous | 5^\circ\mathrm{C} = 5\,\mathrm{K}
ambiguous | T_1 = 293\,\mathrm{K}
ambiguous | T_1 + 5\,\mathrm{K} = 25^\circ\mathrm{C}
ambiguous | x > 0^\circ\mathrm{C} \implies x > 0\,\mathrm{K}
ambiguous | 1\,\mathrm{yr} = 365 \text{ days}
ambiguous | 1\,\mathrm{kB} = 1024\,\mathrm{B}
ambiguous | -\log_{10}(10^{-3}\,\mathrm{M}) = 0
ambiguous | \max(T_1, 200\,\mathrm{K}) = 200\,\mathrm{K}
ambiguous | 300\,\mathrm{K} - 290\,\mathrm{K} = -263.15^\circ\mathrm{C}
undeclared | 3\,\mathrm{PV} = 3\,\mathrm{PV}
"""
# Pages, and what becomes of them.
PROSE = r"""
proved | The force is $ma = 1$ N.
refuted | The force is $ma = 1000$ N.
units | The force is $ma = 1$ J.
proved | It moves at $v = 36$ km per hour, as before.
proved | So $a = 2$ m/s², or $a = 200$ cm s⁻².
proved | With [$M = 2$ kg]{.given}, $Ma = 4$ newtons act.
proved | With [$M = 2$]{.given} kg, $M = 4m$.
proved | With [$1 < y < 2$ km]{.given}, $y > r$.
proved | It is $3 \cdot 4 = 12$ m long.
proved | Then $2x = 6 \implies x = 3$ m.
proved | With [$n = 3$ in all]{.given}, [$k = 2$ as well]{.given} and [$j = 1$ a day]{.given}, $n = k + j$.
proved | With [$n = 3$ degrees of freedom]{.given} and [$k = 2$ turns out]{.given}, $n = k + 1$.
proved | With [$n \in \mathbb{N}$ and $n = 5$ years]{.given}, $2^n = 32$.
proved | That is $\pi/6 = 30$ degrees, or $180 - 150 = 30$ degrees.
refuted | That is $\pi/6 = 31$ degrees.
proved | With [$k = 3$ widgets per hour]{.given} and [$u = 2$ hours]{.given}, $ku = 6$.
proved | It moves at $v = 10\,\mathrm{m}$/s.
proved | With [$\phi = 30$ degrees]{.given}, $\sin\phi = 1/2$.
ambiguous | With [$\phi = 30$ degrees]{.given}, $\phi + 5 = 35$.
proved | It reaches $T_2 = 353.15$ K, or $T_2 = 80$ °C.
units | It moves at $v = 10$ m/sek.
units | It moves at $v = 10\,\mathrm{m/s}$ per second.
units | The force is $\val{ma}$ J.
"""
PRINTED = r"""
$\val{U/J}$ | 3\,\mathrm{V}/\mathrm{mA}
$\val{c}$ | 4186\,\mathrm{J}/(\mathrm{kg}\,\mathrm{K})
$\val{a}$ | 2\,\mathrm{m}/\mathrm{s}^{2}
$\val[1]{1/\tau}$ | 0.5\,\mathrm{msec}^{-1}
$\val{R}$ | 3\,\mathrm{k\Omega}
$\val{T_1}$ | 20\,{}^{\circ}\mathrm{C}
$\val{T_2 - T_1}$ | 60\,{}^{\circ}\mathrm{C}
$\val{N}$ | 100\,\mathrm{turns}
$\val{r \cdot 2\,\mathrm{rad}}$ | 2\,\mathrm{m}
$\val{ma}$ N. | 1
$\val[2]{T_1}$ K. | 293.15
$\val{\theta}$ degrees. | 30
$\val{r}$ in all. | 1\,\mathrm{m}
"""


def rows(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]


def reading(text):
    return read_pages([parse_page("a.md", GIVEN + text + "\n")[0]])


def outcomes(text):
    """The code of each fault, and the verdict on each claim that was read."""
    found = reading(text)
    verdicts = {judge(claim.statement).verdict if claim.statement else claim.unread.code for claim in found.claims}
    return verdicts | {problem.code for problem in found.problems}


@pytest.mark.parametrize("true, false", rows(PAIRS))
def test_a_unit_is_read_as_it_is_printed(true, false):
    assert outcomes(f"${true}$") == {"proved"}
    assert outcomes(f"${false}$") == {"refuted"}


@pytest.mark.parametrize("code, claim", rows(REFUSED))
def test_what_does_not_fit_is_refused(code, claim):
    assert outcomes(f"${claim}$") == {code}


@pytest.mark.parametrize("outcome, text", rows(PROSE))
def test_a_unit_in_the_prose(outcome, text):
    assert outcomes(text) == {outcome}


@pytest.mark.parametrize("text, expected", rows(PRINTED))
def test_a_value_is_printed_with_its_unit(text, expected):
    assert printed(reading(text).printings[0].quantity)[0] == expected


@pytest.mark.parametrize("command", [r"\val[4]", r"\plug"])
@pytest.mark.parametrize(
    "term", ["U/J", "c", "1/\\tau", "v/a", "R J", "\\ell^2", "T_1", "T_2 - T_1", "N", "m c", "\\omega"]
)
def test_what_is_printed_reads_back(command, term):
    shown = printed(reading(f"${command}{{{term}}}$").printings[0].quantity)[0]
    assert outcomes(f"${term} = {shown}$") == {"proved"}


@pytest.mark.parametrize(
    "label, drawn, codes",
    [
        ("$t$ / ms", r"\tau", set()),
        ("$t$ / s", r"\tau", {"units"}),
        (r"$t / \mathrm{s}$", r"\tau", {"units"}),
        ("time (milliseconds)", r"\tau", set()),
        ("time [h]", r"\tau", {"units"}),
        ("time in hours", r"\tau", {"units"}),
        ("$t$ / $10^{-3}$ s", r"\tau", set()),
        ("$t$ / $10^{3}$ ms", r"\tau", {"units"}),
        ("speed (m/s)", "v", set()),
        ("$v$ / km h$^{-1}$", "v", {"units"}),
        ("$d/s$", "v", set()),
        ("$T$ / K", "T_1", {"units"}),
        ("$t$ / h", r"\tau / (1\,\mathrm{h})", set()),
    ],
)
def test_an_axis_label_must_name_the_unit_that_is_drawn(label, drawn, codes):
    assert outcomes(f'::: {{.figure x="{label}" alt="A point."}}\n[$({drawn}, 1)$]{{.points}}\n:::') == codes


def test_two_drawings_share_the_units_of_their_axes():
    figure = '::: {{.figure alt="Two points."}}\n[$(r, m)$]{{.points}} [$({}, 0)$]{{.points}}\n:::'
    assert outcomes(figure.format(r"\ell")) == set()
    assert outcomes(figure.format(r"\tau")) == {"units"}


def test_a_missing_unit_has_a_mend():
    with pytest.raises(Unreadable, match="Give each number its unit"):
        read_statements("2 d = 6", [r"d = 3\,\mathrm{m}"])


@pytest.mark.parametrize(
    "prose, expected",
    [
        (" m/s$^2$, so", {"m": 1, "s": -2}),
        (" m^2^ wide", {"m": 2}),
        (r" $\mu$m wide", {"µm": 1}),
        (r" k$\Omega$.", {"kΩ": 1}),
        (r" $^\circ$C and", {"°C": 1}),
        (" J/(kg K) is", {"J": 1, "kg": -1, "K": -1}),
        (" square metres in all", {"metres": 2}),
        ("\nA car", None),
        (" s-orbitals", None),
        (" second order", None),
    ],
)
def test_where_a_unit_in_the_prose_ends(prose, expected):
    text = unit_after(prose)
    assert (text and powers_of(text)) == expected
