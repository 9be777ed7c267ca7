"""Each sentence of the evidence is true of the step as it is printed."""

import pytest
from site_support import having, tree, words

import stepcheck
from stepcheck.checks import verdict
from stepcheck.checks.core.settings import Settings
from stepcheck.checks.core.statement import Trial
from stepcheck.checks.run.files import gather
from stepcheck.checks.run.pages import read
from stepcheck.render import render_site

NORMAL = r"$X \sim \mathcal{N}(0, 1)$, $Y \sim \mathcal{N}(0, 1)$"
REAL = r"$a \in \mathbb{R}$"
ROWS = r"\begin{aligned} (a + 1)^2 &= a (a + 1) + a + 1 %s \\ &= a^2 + 2a + 1 \end{aligned}"
# The givens, the formula, what its last step's evidence says, and what it must not say. Spaces do not count.
CASES = [
    ("$v = 37$", "v > 10", "10 < 37", "on the left"),
    ("$v = 37$", "2v = 74", "the value 74", "for every value"),
    (REAL, r"\arg\min_u (u - a)^2 = a", "for every value", "As numbers"),
    (REAL, r"a > 1 \implies a > 3", "of its conclusion are 2 and 3", "3 and 2"),
    (REAL, r"a > 1 \implies 3 < a", "of its conclusion are 3 and 2", "2 and 3"),
    (REAL, r"a > 3 \impliedby 1 < a", "of its conclusion are 2 and 3", "3 and 2"),
    (REAL, r"a > 1 \implies a > \sum_{k = 1}^{2} k", "of its conclusion are 2 and 3", "3 and 2"),
    ("$v = 37$", "v > 40", "sides are 37 and 40", "conclusion"),
    ("$v = 37$", "36.5 = v", "sides are 73/2 and 37", "conclusion"),
    ("$v = 37$", "v = 36.5", "sides are 37 and 73/2", "conclusion"),
    ("$a = 2$, $b = 3$", r"\frac{a}{b} b = a + b - b", "some data leave it undefined", "not for all"),
    ("$a = 2$, $b = 2$", "a + b = a b", "not for all", "undefined"),
    (REAL, ROWS % r"&& \text{distribute}", "a(a+1)+a+1 = a2+2a+1", "distribute"),
    (REAL, ROWS % r", \quad \text{distribute}", "a(a+1)+a+1 = a2+2a+1", "distribute"),
    (NORMAL, r"\Var(X + Y) = 2", "X and Y are declared separately, and so are taken as independent", "every value"),
    (NORMAL, r"\Var(2X) = 4", "Proved", "taken as independent"),
    (NORMAL, r"\Var(X + Y) = 4", "taken as independent", "Proved"),
    ("$a > 0$", r"\log a^2 = 2 \log a", "natural logarithm", "SI base"),
    ("$a > 0$", r"\log_2 a^2 = 2 \log_2 a", "Proved", "natural logarithm"),
    (r"$d = 5\,\mathrm{km}$", r"d > 6\,\mathrm{km}", "SI base units", "Proved"),
    (r"$d = 5\,\mathrm{km}$, $n = 3$", "2n = 6", "Proved", "SI base"),
    (r"$d = 5\,\mathrm{km}$, $a > 0$", "a > 1", "sides are", "SI base"),
    (r"$d = 5\,\mathrm{km}$, $h = 6\,\mathrm{km}$", "d > h", "SI base units", "Proved"),
    (r"$x > 5\,\mathrm{km}$, $y > x$, $z > x$", "y > z", "SI base units", "Proved"),
    ("$v = 37$", r"v = 37 \quad \text{as given}", "Proved", "SI base"),
    ("$p = 0.5$", r"p = 50\%", "Proved", "SI base"),
    ("$a > 0$", "a > 0", "among the givens", "no case"),
    (REAL, r"a \in \mathbb{R}", "Proved", "Go on"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    for number, (givens, formula, *_) in enumerate(CASES):
        (folder / f"{number}.md").write_text(f"::: given\n{givens}\n:::\n\n$$\n{formula}\n$$\n")
    return render_site(stepcheck.check(folder, cache=False, jobs=1), root=folder)


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[1] for case in CASES])
def test_the_evidence_is_true_of_the_step(site, number):
    *_, true, untrue = (text.replace(" ", "") for text in CASES[number])
    said = words(having(tree(site[f"{number}.html"]), "evidence")[-1]).replace(" ", "")
    assert true in said and untrue not in said


def test_a_proof_that_was_tested_on_no_case_says_so(monkeypatch, tmp_path):
    (tmp_path / "a.md").write_text(f"::: given\n{REAL}\n:::\n\n$a + a = 2a$\n")
    (claim,) = read(gather([tmp_path], Settings()), {}).claims
    assert "no case" not in verdict.judge(claim.statement).reason
    monkeypatch.setattr(verdict, "falsify", lambda *_, **__: Trial(instance=True))
    reason = verdict.judge(claim.statement).reason
    assert "tested on no case" in reason and "for every value" in reason
