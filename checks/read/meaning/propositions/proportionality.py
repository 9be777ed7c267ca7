r"""The meaning of `a \propto_v b`: a is b times a positive factor that does not depend on v."""

from ....tree import Node, call, fresh, make, substitute
from ...syntax.nodes import Syntax, fault
from ..lists import conjoined
from ..moving_laws import with_moving_laws
from ..reader import Reader

_NAME_IT = r"Name the letter that varies, as in `\propto_{\theta}`, or start with a function, as in `q(\theta)`."


def proportional(reader: Reader, left: Syntax, sign: Syntax, right: Syntax) -> Node:
    """The sides have one sign, and a(v) b(v') = a(v') b(v) for every v' in the range. So both may vanish together."""
    if reader.claim.kind or any(part.text == sign.text for part in reader.claim.walk()):
        hint = r"Claim it on its own. To assume it, name the factor, as in `c > 0` and `p(\theta) := c \, \theta^2`."
        raise fault("unsupported", sign, "A proportionality cannot be a given, or a part of a larger statement.", hint)
    variables = list(dict.fromkeys(_variable(reader, letter) for letter in sign.args))
    if not variables:
        raise fault("ambiguous", sign, "It is not clear what the factor may depend on.", _NAME_IT)
    a, b = (_with_its_letters(reader, reader.scalar(side), variables, side) for side in (left, right))
    extent = _range(reader, variables, sign)
    taken = frozenset(part.symbol for tree in (a, b, *extent) for part in tree.walk() if part.op == "var")
    others = {variable.symbol: fresh(variable, taken | variable.free) for variable in variables}
    other_a, other_b = a, b
    for variable in variables:
        other_a, other_b = (reader.vary(side, variable, others[variable.symbol], sign) for side in (other_a, other_b))
    same_ratio = make("eq", make("mul", a, other_b), make("mul", other_a, b))
    for variable in reversed(variables):  # each condition goes with the last letter that it speaks of
        own = [substitute(condition, others) for condition in extent if variable.symbol in condition.free]
        extent = [condition for condition in extent if variable.symbol not in condition.free]
        for condition in reversed(own[1:]):  # one may be defined only where those before it hold
            same_ratio = make("implies", condition, same_ratio)
        same_ratio = make("forall", others[variable.symbol], same_ratio, conjoined(own[:1]))
    return make("and", make("eq", call("sign", a), call("sign", b)), same_ratio)


def _variable(reader: Reader, written: Syntax) -> Node:
    r"""The declared letter that varies with `\theta`, with `\sigma^2` or with a whole family."""
    letter = written.base if written.kind == "power" and not reader.name(written) else written
    name = reader.name(letter)
    if name is None:
        reader.term(letter)  # for the fault of a letter that is not declared
    if name is None or name.variable is None or name.variable.symbol.is_random or name.component:
        raise fault("unsupported", written, "Only a declared letter that is not random can vary here.", _NAME_IT)
    return name.variable


def _with_its_letters(reader: Reader, side: Node, variables: list[Node], at: Syntax) -> Node:
    """The side with each variable wherever a definition or a law spells it."""
    for variable in variables:
        side = reader.gathered(side, variable, at)
        reader.refuse_ties(side, variable, at)
    return with_moving_laws(reader.scope, side, {variable.symbol: variable for variable in variables})


def _range(reader: Reader, variables: list[Node], at: Syntax) -> list[Node]:
    """All that is assumed of the variables. It must leave them room to vary while the other letters stay fixed."""
    symbols = {variable.symbol for variable in variables}
    own = frozenset().union(*(variable.free for variable in variables))
    givens = [given for given in reader.scope.givens if given.condition.free & symbols]
    for given in givens:
        ties = (part for part in given.condition.walk() if part.op == "eq" and part.free & symbols)
        if any(tie.free & given.condition.free - own for tie in ties):
            message = f"The given ${given.latex}$ ties this letter to others, so it cannot vary alone."
            raise fault("ambiguous", at, message, "Write it with `:=` to make it a definition.")
    names = (reader.scope.names[variable.symbol.name] for variable in variables)
    known = (condition for name in names for condition in (*name.kind, *name.range))
    restrictions = (condition for condition in reader.scope.restrictions if condition.free & symbols)
    return list(dict.fromkeys([*known, *(given.condition for given in givens), *restrictions]))
