"""Numbers as r e^{it}, and the branch on which an argument is principal."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...core.complex_terms import is_complex, operation
from ...tree import PI, ZERO, Node, call
from ..kernel.build import HALF, add, both, div, eq, implies, le, lt, mul, neg, sub
from ..kernel.goal import Goal
from ..kernel.rules import NoProof
from .rectangular import Rectangular, real_letter

# Whether a real condition holds. It raises if that is not known, and the proof may then go on by cases.
Decide = Callable[[Node], bool]

MOST_TURNS = 2  # that are taken off an angle by cases; beyond them a ceiling counts the turns

_TURN, _RIGHT_ANGLE = mul(2, PI), div(PI, 2)


class Polar(NamedTuple):
    """The length may be negative, and the angle any number. A term is defined just where both are."""

    length: Node
    angle: Node


def of_letter(letter: Node) -> Polar:
    return Polar(real_letter(letter, r"\lvert {} \rvert"), real_letter(letter, r"{\operatorname{Arg} {}}"))


def facts_of_letter(letter: Node) -> list[Node]:
    """What is true of a number's modulus and principal argument, for which any angle serves at 0."""
    r, t = of_letter(letter)
    cosine, sine = call("cos", t), call("sin", t)
    to_the_right = both(lt(neg(_RIGHT_ANGLE), t), lt(t, _RIGHT_ANGLE))
    return [
        *(le(0, r), lt(neg(PI), t), le(t, PI)),
        implies(to_the_right, lt(0, cosine)),
        *(implies(eq(t, end), eq(cosine, 0)) for end in (_RIGHT_ANGLE, neg(_RIGHT_ANGLE))),
        *(implies(beyond, lt(cosine, 0)) for beyond in (lt(_RIGHT_ANGLE, t), lt(t, neg(_RIGHT_ANGLE)))),
        implies(both(lt(0, t), lt(t, PI)), lt(0, sine)),
        implies(lt(t, 0), lt(sine, 0)),
        implies(eq(t, 0), eq(cosine, 1)),
        implies(eq(t, PI), eq(cosine, -1)),
    ]


def sector(goal: Goal, letter: Node) -> list[Node]:
    """The bounds that the hypotheses put on a letter's argument, in right angles."""
    _, t = of_letter(letter)
    ends = (neg(_RIGHT_ANGLE), ZERO, _RIGHT_ANGLE, PI)
    above = (order(t, end) for end in ends for order in (lt, le))
    below = (order(end, t) for end in reversed(ends) for order in (lt, le))
    return [bound for bounds in (above, below) if (bound := next(filter(goal.plainly, bounds), None))]


def letters_with_angles(node: Node) -> set[Node]:
    """The complex letters that are factors of something whose root, logarithm, argument or general power is taken."""
    found = set()
    for part in node.walk():
        is_general_power = part.op == "pow" and (part.args[1].op != "num" or part.args[1].value.denominator > 1)
        if is_general_power or operation(part) in ("sqrt", "ln", "arg"):
            found |= set(_factor_letters(part.args[0]))
    return found


def _factor_letters(node: Node) -> Iterator[Node]:
    if not is_complex(node) or node.shape:
        return
    if node.op == "var":
        yield node
    elif operation(node) in ("mul", "div", "neg", "conj", "pow", "sqrt"):
        for factor in node.args[:1] if node.op == "pow" else node.args:
            yield from _factor_letters(factor)


def from_parts(goal: Goal, z: Rectangular, decide: Decide) -> Polar:
    """At an angle that the parts already show, or else by the half-plane in which the number lies."""
    x, y = z
    for angle in dict.fromkeys(part.args[0] for part in y.walk() if operation(part) == "sin"):
        for t in (angle, neg(angle)) if angle.free <= y.free and goal.attempt(goal.poly, angle) is not None else ():
            cosine, sine = call("cos", t), call("sin", t)
            if goal.plainly(eq(mul(x, sine), mul(y, cosine))):
                return Polar(goal.normal(add(mul(x, cosine), mul(y, sine))), t)
    modulus = call("sqrt", z.squared_modulus)
    if goal.plainly(lt(0, x)):
        return Polar(modulus, call("arctan", div(y, x)))
    if goal.plainly(lt(x, 0)):
        return Polar(modulus, add(call("arctan", div(y, x)), PI if decide(le(0, y)) else neg(PI)))
    if decide(eq(y, 0)):
        return Polar(x, ZERO)
    return Polar(modulus, sub(_RIGHT_ANGLE if decide(lt(0, y)) else neg(_RIGHT_ANGLE), call("arctan", div(x, y))))


def principal(goal: Goal, z: Polar, decide: Decide) -> Polar:
    """With a length that is not negative, and an angle in (-pi, pi]."""
    r, t = z if decide(le(0, z.length)) else (neg(z.length), add(z.angle, PI))
    reach = mul(2 * MOST_TURNS + 1, PI)
    if not goal.plainly(both(lt(neg(reach), t), le(t, reach))):
        return Polar(r, sub(t, mul(_TURN, call("ceil", div(sub(t, PI), _TURN)))))
    for _ in range(MOST_TURNS + 1):
        if not decide(le(t, PI)):
            t = sub(t, _TURN)
        elif not decide(lt(neg(PI), t)):
            t = add(t, _TURN)
        else:
            return Polar(r, t)
    raise NoProof("the angle is out of reach")


def root_by_parts(z: Rectangular, decide: Decide) -> Rectangular:
    """The principal square root lies in the right half-plane, and on the same side of the real axis as its square."""
    x, y = z
    modulus = call("sqrt", z.squared_modulus)
    u, v = (call("sqrt", mul(HALF, add(modulus, part))) for part in (x, neg(x)))
    return Rectangular(u, v if decide(le(0, y)) else neg(v))
