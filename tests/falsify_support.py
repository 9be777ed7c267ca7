"""Shared helpers for the falsifier's tests."""

from support import statements

from stepcheck.checks.falsify import evaluate, falsify

FAMILY = [r"N \in \mathbb{N}", r"i = 1, \dots, N", r"x_i \in \mathbb{R}"]


def side(latex):
    """The tree of a closed expression."""
    (statement,) = statements([], rf"{latex} \le 0")
    left, _ = statement.proposition.args
    return left


def value(latex, given=()):
    (statement,) = statements(list(given), rf"{latex} \le 0")
    left, _ = statement.proposition.args
    return evaluate(left, statement.context)


def trial(given, claim, **options):
    (statement,) = statements(given, claim)
    return falsify(statement, **options)
