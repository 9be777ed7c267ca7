"""The reader on damaged input, and against its own printer."""

import os
import random
import re

import pytest
from support import CORPUS, corpus

from stepcheck.checks.core.latex import latex
from stepcheck.checks.falsify import evaluate
from stepcheck.checks.read import Unreadable, read_pages, read_statements
from stepcheck.checks.source.pages.elements import parse_page
from stepcheck.checks.tree import call, make, num

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1500))
PIECE = re.compile(r"\\[A-Za-z]+|\\.|:::+|[0-9]+|.", re.DOTALL)
EXTRA = PIECE.findall(r"\val\plug\pm\dots\forall\exists\\&\{\}|'%²√")
EXTRA += [":=", "=:", r"\text{", r"\text{for}", r"\begin{cases}", r"\end{cases}"]


def damaged(text, pieces, chance):
    parts = PIECE.findall(text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(parts) + 1)
        parts[at : at + chance.choice([0, 1, 1, 4])] = chance.choices(pieces, k=chance.choice([0, 1, 1, 2]))
    return "".join(part + " " * (part[0] == "\\") for part in parts)


def test_a_damaged_formula_is_read_or_refused_with_a_message():
    chance, entries, read = random.Random(1), corpus(), 0
    for _ in range(ROUNDS):
        entry = chance.choice(entries)
        formulas = [*entry["given"], entry["false"]]
        at = chance.choice([-1, chance.randrange(len(formulas))])
        formulas[at] = damaged(formulas[at], PIECE.findall(" ".join(formulas)) + EXTRA, chance)
        try:
            read += all(latex(statement.proposition) for statement in read_statements(formulas[-1], formulas[:-1]))
        except Unreadable as error:
            assert error.message, formulas
    assert 0 < read < ROUNDS


def test_a_damaged_page_is_read():
    chance, page = random.Random(2), (CORPUS / "example.md").read_text(encoding="utf-8")
    for _ in range(ROUNDS // 100):
        text = page
        for _ in range(8):
            text = damaged(text, PIECE.findall(page) + EXTRA, chance)
        document, problems = parse_page("a.md", text)
        reading = read_pages([document])
        assert problems or reading.problems or reading.claims


def expression(chance, depth):
    if not depth:
        return num(chance.choice([1, 2, 3, 10, -2])) if chance.random() < 0.8 else num(5 / num(4).value)
    op = chance.choice(["add", "mul", "neg", "div", "pow", "abs"])
    first, second = (expression(chance, chance.randrange(depth)) for _ in range(2))
    if op == "div":
        return make(op, first, make("add", make("pow", second, num(2)), num(1)))
    if op in ("neg", "abs"):
        return make(op, first) if op == "neg" else call(op, first)
    return make(op, first, num(chance.choice([2, 3])) if op == "pow" else second)


@pytest.mark.parametrize("seed", range(4))
def test_a_printed_tree_reads_back_with_its_value(seed):
    chance = random.Random(seed)
    for _ in range(100):
        tree = expression(chance, 5)
        (statement,) = read_statements(f"{latex(tree)} < 0")
        assert evaluate(statement.proposition.args[0]) == evaluate(tree), latex(tree)
