"""The exact range of an expression in rounded numbers."""

from fractions import Fraction

from flint import fmpq

from stepcheck.checks.falsify import enclose
from stepcheck.checks.tree import call, make, num


def about(text, allowance="0.005"):
    return make("about", num(Fraction(text)), num(Fraction(allowance)))


def test_rounded_numbers_give_the_exact_range():
    quotient = make("div", about("180.83"), about("17.36"))
    assert enclose(quotient) == (fmpq(180825, 17365), fmpq(180835, 17355))
    assert enclose(make("pow", about("0.00"), num(2))) == (0, fmpq(1, 40000))


def test_a_range_holds_the_peak_of_a_sine():
    low, high = enclose(call("sin", about("1.6", "0.05")))
    assert high == 1
    assert 0.996 < low < 0.997
