r"""What the site prints for a formula with `\val` and `\plug` in it has the value that was checked.

The MathML is read back by a few lines that share nothing with stepcheck's reader.
"""

import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from stepcheck.checks.core.settings import Settings
from stepcheck.checks.run import Session, with_documents
from stepcheck.render import render_site

DATA = {"a": Fraction(2), "b": Fraction(-3), "c": Fraction(1, 3), "h": Fraction(5, 2), "k": Fraction(12)}
GIVEN = "::: given\n$a = 2$, $b = -3$, $c = 1/3$, $h = 2.5$ and $k = 12$.\n:::\n\n"
SUM, PRODUCT, ATOM = range(3)


def bracketed(term, level):
    latex, value, own = term
    return (latex if own >= level else f"({latex})"), value


def combined(form, first, second):
    """A term is its LaTeX, its value, and how tightly it binds. An author takes each `\\val` for one whole."""
    template, levels, level, operation = form
    (left, x), (right, y) = bracketed(first, levels[0]), bracketed(second, levels[1])
    assume(y or "/" not in template and "frac" not in template)
    assume(template != "{} {}" or not re.match(r"\d|\\frac|\([\w\\]+\)", right))  # refused, with or without a value
    return template.format(left, right), operation(x, y), level


FORMS = [
    ("{} + {}", (SUM, PRODUCT), SUM, lambda x, y: x + y),
    ("{} - {}", (SUM, PRODUCT), SUM, lambda x, y: x - y),
    ("{} {}", (ATOM, ATOM), PRODUCT, lambda x, y: x * y),
    (r"{} \cdot {}", (PRODUCT, ATOM), PRODUCT, lambda x, y: x * y),
    ("{} / {}", (ATOM, ATOM), SUM, lambda x, y: x / y),
    (r"\frac{{{}}}{{{}}}", (SUM, SUM), PRODUCT, lambda x, y: x / y),
    ("{}^2", (ATOM, SUM), PRODUCT, lambda x, _: x * x),
    ("-{}", (PRODUCT, SUM), SUM, lambda x, _: -x),
]


def terms(leaves, most):
    return st.recursive(
        leaves, lambda parts: st.builds(combined, st.sampled_from(FORMS), parts, parts), max_leaves=most
    )


PLAIN = st.sampled_from([*((name, value, ATOM) for name, value in DATA.items()), ("7", Fraction(7), ATOM)])
COMPUTED = st.builds(
    lambda command, term: (rf"\{command}{{{term[0]}}}", term[1], ATOM),
    st.sampled_from(["val", "plug"]),
    terms(PLAIN, 3),
)


def as_python(node):
    """The characters as a reader sees them. Only fractions, scripts and printed brackets group."""
    parts = [as_python(child) for child in node]
    if node.tag == "mfrac":
        return f"<({parts[0]})/({parts[1]})>"
    if node.tag == "msup":
        return f"{parts[0]}^<{parts[1]}>"
    return (node.text or "") + "".join(parts)


def value_of(seen):
    assert not re.search(r"\d<\(\d+\)/\(\d+\)>", seen), "this is a mixed number"
    assert not re.search(r"/[^-+·()<>]*[\w.]([a-z(<])|>\^", seen.replace(")/(", ")÷(")), "this can be read in two ways"
    code = seen.replace("<", "(").replace(">", ")")
    code = re.sub(r"(?<=[\da-z)])(?=[a-z(])|(?<=[a-z)])(?=\d)", "*", code)
    code = re.sub(r"[\d.]+", lambda number: f"F('{number[0]}')", code).replace("·", "*").replace("^", "**")
    return eval(code, {"F": Fraction, **DATA})


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("printed")

    def formula(latex):
        (folder / "page.md").write_text(f"{GIVEN}So $${latex}$$\n", encoding="utf-8")
        report = with_documents(session.check([folder / "page.md"], lambda _: (), documents=False))
        assert report.passed, [*report.problems, *(claim.outcome for claim in report.claims)]
        page = render_site(report, root=folder, only=[str(folder / "page.md")])["index.html"].decode()
        display = page[page.index("So ") : page.index("<button", page.index("So "))]
        pieces = re.findall(r"<math.*?</math>", display, re.DOTALL)
        seen = "".join(as_python(ElementTree.fromstring(piece)) for piece in pieces)
        return re.sub(r"[\s\u2061-\u2064]", "", seen).replace("−", "-").replace("⋅", "·")

    with Session(Settings(root=folder, cache=False, jobs=1)) as session:
        yield formula


@settings(max_examples=150, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(terms(COMPUTED | PLAIN, 4).filter(lambda term: re.search(r"\\val|\\plug", term[0])))
def test_a_printed_formula_has_the_value_that_was_checked(printed, term):
    latex, value, _ = term
    left, right = printed(rf"{latex} = \frac{{{value.numerator}}}{{{value.denominator}}}").split("=")
    assert value_of(left) == value_of(right) == value


@pytest.mark.parametrize(
    "latex, seen",
    [
        (r"10 - \plug{a + k} = -4", "10-(2+12)=-4"),
        (r"2 \val{a} = 4", "2·2=4"),
        (r"\val{b}^2 = 9", "(-3)^<2>=9"),
        (r"\val{a} + \val{k} = 14", "2+12=14"),
        (r"c = \val[2]{c}", "c=0.33"),
        (r"h = \val[0]{h}", "h≈3"),
        (r"\val[0]{1.4} + \val[0]{1.4} = \val[0]{2.8}", "1+1≈3"),
        (r"\val{a} / \val{k} = 50% / 3", "2/12=50%/3"),
    ],
)
def test_no_more_is_added_than_the_meaning_needs(printed, latex, seen):
    assert printed(latex) == seen
