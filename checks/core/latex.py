"""A statement tree as LaTeX, with no more brackets than its meaning needs."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import count

from ..tree import BINDERS, ONE, TRUE, ZERO, Node, Symbol, block_rows, random_among, substitute, var
from .complex_terms import is_complex

# How tightly a printed form binds. An operator with a body (OPEN) swallows the factors after it.
ARROW, LOGIC, RELATION, SUM, OPEN, PRODUCT, POWER, ATOM = range(8)
Printed = tuple[str, int]


def latex(node: Node) -> str:
    r"""The node as LaTeX.

    >>> from stepcheck.checks.tree import TWO, make
    >>> print(latex(make("pow", make("add", var(Symbol("x")), ONE), TWO)))
    \left(x + 1\right)^{2}
    """
    return _printed(node)[0]


def decimal(value: Fraction) -> str | None:
    """The number in full, if its decimals end.

    >>> decimal(Fraction(-3, 8)), decimal(Fraction(1, 3))
    ('-0.375', None)
    """
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if scaled.denominator != 1:
        return None
    digits = str(Decimal(abs(scaled.numerator))).rjust(places + 1, "0")  # str(int) refuses long numbers
    text = f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")
    return f"-{text}" if value < 0 else text


def pmatrix(entries: Sequence[str], columns: int) -> str:
    """A matrix in round brackets, from the LaTeX of its entries row by row."""
    rows = [" & ".join(entries[start : start + columns]) for start in range(0, len(entries), columns)]
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"


def _bracketed(node: Node, level: int) -> str:
    """In brackets, unless it binds at least as tightly as the level."""
    text, own = _printed(node)
    return text if own >= level else rf"\left({text}\right)"


def _printed(node: Node) -> Printed:
    if node.op in BINDERS:
        node = _distinct(node)
    if node.op in _TEMPLATES:
        template, level, inner = _TEMPLATES[node.op]
        return template.format(*(_bracketed(arg, inner) for arg in node.args)), level
    return _RULES[node.op](node)


def _distinct(node: Node) -> Node:
    """With the bound letter respelled if a free letter of its body looks the same."""
    reach = BINDERS[node.op] + 1
    (bound, *inside), outside = node.args[:reach], node.args[reach:]
    taken = {symbol.name for arg in inside for symbol in arg.free if symbol != bound.symbol}
    if bound.symbol.name not in taken:
        return node
    name = next(name for name in _spare_names(bound.symbol) if name not in taken)
    respelled = var(Symbol(name, 0, bound.symbol.sort), bound.shape)
    inside = [substitute(arg, {bound.symbol: respelled}) for arg in inside]
    return Node(node.op, (respelled, *inside, *outside), node.data, node.shape)


def _spare_names(like: Symbol) -> Iterator[str]:
    letters = "ijklmrs" if like.is_whole else "tuvwz"
    yield from letters
    for number in count(1):
        yield from (f"{letter}_{{{number}}}" for letter in letters)


def _number(node: Node) -> Printed:
    size = abs(node.value)
    if text := decimal(size):
        level = ATOM
    else:
        numerator, denominator = (decimal(Fraction(part)) for part in size.as_integer_ratio())
        text, level = rf"\frac{{{numerator}}}{{{denominator}}}", POWER
    return (f"-{text}", SUM) if node.value < 0 else (text, level)


def _sum(node: Node) -> Printed:
    first, *others = node.args
    text = _bracketed(first, SUM)
    for term in others:
        part = _bracketed(term, OPEN if term.op == "add" else SUM)
        text += f" - {part[1:]}" if part.startswith("-") else f" + {part}"
    return text, SUM


def _product(node: Node) -> Printed:
    *factors, last = node.args
    text, *parts = [*(_bracketed(factor, PRODUCT) for factor in factors), _bracketed(last, OPEN)]
    for part in parts:
        text += _multiplication_sign(text, part) + part
    _, level = _printed(last)
    return text, OPEN if level == OPEN else PRODUCT


def _multiplication_sign(left: str, right: str) -> str:
    """A dot where two numbers would run together, a thin space before a unit, and otherwise none."""
    if right[0].isdigit() or (right.startswith(r"\frac") and left[-1].isdigit()):
        return r" \cdot "
    return r"\," if right.startswith(r"\mathrm") else " "


def _call(node: Node) -> Printed:
    name, args = str(node.data), [latex(arg) for arg in node.args]
    if name == "factorial":
        return _bracketed(node.args[0], ATOM) + "!", POWER
    if name == "ln" and is_complex(node):
        name = "Log"
    if name in _CALLS:
        return _CALLS[name].format(*args), POWER if name in ("sqrt", "root") else ATOM
    head = _HEADS.get(name, rf"\operatorname{{{name}}}")
    return rf"{head}\left({', '.join(args)}\right)", POWER


def _entry(node: Node) -> Printed:
    matrix, *indices = node.args
    base = _bracketed(matrix, ATOM)
    if matrix.op == "var" and ("_" in base or "^" in base):
        base = rf"\left({base}\right)"
    return f"{base}_{{{', '.join(map(latex, indices))}}}", ATOM


def _matrix(node: Node) -> Printed:
    _, columns = node.shape
    return pmatrix([latex(entry) for entry in node.args], int(columns.value)), ATOM


def _blocks(node: Node) -> Printed:
    rows = block_rows(node)
    return pmatrix([latex(block) for row in rows for block in row], len(rows[0])), ATOM


def _eigenvalue(node: Node) -> Printed:
    matrix, index = node.args
    subscript = {matrix.shape[0]: r"\min", ONE: r"\max"}.get(index) or latex(index)
    return rf"\lambda_{{{subscript}}}\left({latex(matrix)}\right)", POWER


def _cases(node: Node) -> Printed:
    match node.args:
        case value, event, otherwise, _ if otherwise == ZERO and node.args[-1] == TRUE and random_among(event.free):
            factor = "" if value == ONE else _bracketed(value, PRODUCT) + r" \, "
            return rf"{factor}\mathbf{{1}}\left\{{{latex(event)}\right\}}", PRODUCT
    pairs = zip(node.args[::2], node.args[1::2])
    rows = [f"{latex(value)} & " + (r"\text{otherwise}" if when == TRUE else latex(when)) for value, when in pairs]
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", ATOM


def _derivative(node: Node) -> Printed:
    variable, body, at = node.args
    letter, point = latex(variable), latex(at)
    if not variable.shape:
        sign = rf"\frac{{d}}{{d {letter}}}"
    elif node.op == "hessian":
        sign = rf"\nabla_{{{letter}}}^2"
    else:
        sign = rf"\nabla_{{{letter}}}"
    text = f"{sign} {_bracketed(body, OPEN)}"
    if letter == point:
        return text, OPEN
    return rf"\left. {text} \right|_{{{letter} = {point}}}", POWER


def _optimum(node: Node) -> Printed:
    letter, body, within = node.args
    below = latex(letter) + ("" if within == TRUE else f" : {latex(within)}")
    name = node.op.replace("arg", "arg\\")
    return rf"\{name}_{{{below}}} {_bracketed(body, OPEN)}", OPEN


def _quantifier(node: Node) -> Printed:
    letter, body, within = node.args
    sign = {"forall": r"\forall", "exists": r"\exists", "unique": r"\exists!"}[node.op]
    joint = r"\implies" if node.op == "forall" else r"\land"
    condition = "" if within == TRUE else f"{_bracketed(within, RELATION)} {joint} "
    return f"{sign} {latex(letter)} : {condition}{_bracketed(body, RELATION)}", ARROW


def _joined(joint: str, empty: str) -> Callable[[Node], Printed]:
    """The rule for a connective, given what stands between its arguments and what it is without any."""
    return lambda node: (joint.join(_bracketed(arg, RELATION) for arg in node.args) or empty, LOGIC)


def _listed(opening: str, node: Node, closing: str = r"\right)") -> str:
    """The arguments between two brackets, with commas."""
    return f"{opening}{', '.join(map(latex, node.args))}{closing}"


def _unit(node: Node) -> Printed:
    name = str(node.data).rstrip("?")
    if name in ("°C", "°F"):
        return rf"{{}}^{{\circ}}\mathrm{{{name[1]}}}", ATOM
    signs = str.maketrans({"µ": r"\mu ", "Ω": r"\Omega", "%": r"\%", "$": "USD", "°": "deg"})
    return rf"\mathrm{{{name.translate(signs)}}}", ATOM


def _covariance(node: Node) -> Printed:
    first, second = node.args
    if first == second:
        return rf"\operatorname{{Var}}\left({latex(first)}\right)", POWER
    return _listed(r"\operatorname{Cov}\left(", node), POWER


def _conditional(node: Node) -> Printed:
    value, *given = map(latex, node.args)
    return rf"\operatorname{{E}}\left[{value} \mid {', '.join(given)}\right]", POWER


def _independent(node: Node) -> Printed:
    first, second, *given = (_bracketed(arg, SUM) for arg in node.args)
    return rf"{first} \perp {second}" + (rf" \mid {', '.join(given)}" if given else ""), RELATION


def _law(node: Node) -> Printed:
    heads = {"normal": r"\mathcal{N}", "moments": "", "chi2": r"\chi^2", "t": "t"}
    heads |= {"negbin": r"\operatorname{NegBin}", "lognormal": r"\operatorname{LogNormal}"}
    return _listed(heads.get(str(node.data), rf"\operatorname{{{str(node.data).title()}}}") + r"\left(", node), ATOM


def _filled(node: Node) -> Printed:
    """The identity and a column of ones say their size."""
    rows, columns = node.shape
    letter = {"identity": "I", "ones": r"\mathbf{1}", "zeros": r"\mathbf{0}"}[node.op]
    if node.op == "identity" or (node.op == "ones" and columns == ONE):
        return f"{letter}_{{{latex(rows)}}}", ATOM
    return letter, ATOM


def _power(node: Node) -> Printed:
    base, exponent = node.args
    return f"{_bracketed(base, ATOM)}^{{{latex(exponent)}}}", POWER


def _interval(node: Node) -> Printed:
    brackets = str(node.data)
    return _listed(rf"\left{brackets[0]}", node, rf"\right{brackets[1]}"), ATOM


def _sum_or_product(node: Node) -> Printed:
    index, body, low, high = node.args
    return rf"\{node.op}_{{{latex(index)} = {latex(low)}}}^{{{latex(high)}}} {_bracketed(body, OPEN)}", OPEN


def _integral(node: Node) -> Printed:
    variable, body, low, high = node.args
    return rf"\int_{{{latex(low)}}}^{{{latex(high)}}} {_bracketed(body, OPEN)} \, d {latex(variable)}", OPEN


def _limit(node: Node) -> Printed:
    _, body, _ = node.args
    return rf"\lim_{{{_approach(node)}}} {_bracketed(body, OPEN)}", OPEN


def _bounded(node: Node) -> Printed:
    _, body, _ = node.args
    term, size = body.args if body.op == "div" else (body, ONE)
    return rf"{latex(term)} = O\left({latex(size)}\right) \text{{ as }} {_approach(node)}", ARROW


def _approach(node: Node) -> str:
    variable, _, point = node.args
    target = f"{_bracketed(point, ATOM)}^{node.data}" if node.data else latex(point)
    return rf"{latex(variable)} \to {target}"


_TEX_FUNCTIONS = "exp ln sin cos tan arcsin arccos arctan sinh cosh tanh max min Phi"
_HEADS = {"gamma": r"\Gamma", "digamma": r"\psi", "trigamma": r"\psi'"}
_HEADS |= {name: "\\" + name for name in _TEX_FUNCTIONS.split()}
_CALLS = {
    "sqrt": r"\sqrt{{{}}}",
    "root": r"\sqrt[{1}]{{{0}}}",
    "abs": r"\left\lvert {} \right\rvert",
    "floor": r"\left\lfloor {} \right\rfloor",
    "ceil": r"\left\lceil {} \right\rceil",
    "binom": r"\binom{{{}}}{{{}}}",
}
# The template, how tightly the result binds, and how tightly each argument must.
_TEMPLATES = {
    "neg": ("-{}", SUM, OPEN),
    "div": (r"\frac{{{}}}{{{}}}", POWER, ARROW),
    "antiderivative": (r"\int {} \, d {}", OPEN, ATOM),
    "delta": (r"\delta_{{{}, {}}}", ATOM, SUM),
    "transpose": (r"{}^\top", POWER, ATOM),
    "adjoint": (r"{}^\dagger", POWER, ATOM),
    "conj": (r"\overline{{{}}}", ATOM, ARROW),
    "re": (r"\operatorname{{Re}}\left({}\right)", POWER, ARROW),
    "im": (r"\operatorname{{Im}}\left({}\right)", POWER, ARROW),
    "arg": (r"\operatorname{{Arg}}\left({}\right)", POWER, ARROW),
    "inverse": ("{}^{{-1}}", POWER, ATOM),
    "pinv": ("{}^+", POWER, ATOM),
    "kronecker": (r"\left({} \otimes {}\right)", ATOM, PRODUCT),
    "vec": (r"\operatorname{{vec}}\left({}\right)", POWER, ARROW),
    "norm": (r"\left\lVert {} \right\rVert", ATOM, ARROW),
    "det": (r"\det\left({}\right)", POWER, ARROW),
    "trace": (r"\operatorname{{tr}}\left({}\right)", POWER, ARROW),
    "rank": (r"\operatorname{{rank}}\left({}\right)", POWER, ARROW),
    "diag": (r"\operatorname{{diag}}\left({}\right)", POWER, ARROW),
    "kernel": (r"\ker\left({}\right)", POWER, ARROW),
    "span": (r"\operatorname{{col}}\left({}\right)", POWER, ARROW),
    "expect": (r"\operatorname{{E}}\left[{}\right]", POWER, ARROW),
    "prob": (r"\Pr\left({}\right)", POWER, ARROW),
    "density": (r"f_{{{}}}\left({}\right)", POWER, ARROW),
    "cumulative": (r"F_{{{}}}\left({}\right)", POWER, ARROW),
    "pdf": (r"\left. \frac{{d}}{{d {0}}} {1} \right|_{{{0} = {2}}}", POWER, ARROW),
    "divergence": (r"D_{{\mathrm{{KL}}}}\left({} \,\|\, {}\right)", POWER, ARROW),
    "drawn": (r"\left({1} \text{{ where }} {2}\right)", ATOM, ARROW),
    "ranked": ("{{{}}}_{{({})}}", POWER, ATOM),
    "shift": ("{} + {}", SUM, SUM),
    "about": ("{0}", ATOM, ATOM),
    "eq": ("{} = {}", RELATION, SUM),
    "same": ("{} = {}", RELATION, SUM),
    "ne": (r"{} \ne {}", RELATION, SUM),
    "lt": ("{} < {}", RELATION, SUM),
    "le": (r"{} \le {}", RELATION, SUM),
    "rounds": (r"{} \approx {}", RELATION, SUM),
    "pd": (r"{} \succ 0", RELATION, SUM),
    "psd": (r"{} \succeq 0", RELATION, SUM),
    "whole": (r"{} \in \mathbb{{Z}}", RELATION, SUM),
    "member": (r"{} \in {}", RELATION, SUM),
    "subset": (r"{} \subseteq {}", RELATION, SUM),
    "follows": (r"{} \sim {}", RELATION, SUM),
    "not": (r"\neg {}", LOGIC, ATOM),
    "implies": (r"{} \implies {}", ARROW, LOGIC),
    "iff": (r"{} \iff {}", ARROW, LOGIC),
    "each": (r"{1} \text{{ for }} {0} = {2}, \dots, {3}", ARROW, LOGIC),
    "builder": (r"\left\{{ {1} : {2} \right\}}", ATOM, ARROW),
    "tabulate": (r"\left({1}\right)_{{{0} = {2}}}^{{{3}}}", POWER, ARROW),
}


_RULES: dict[str, Callable[[Node], Printed]] = {
    **dict.fromkeys(("sum", "prod"), _sum_or_product),
    **dict.fromkeys(("max", "min", "argmax", "argmin"), _optimum),
    **dict.fromkeys(("forall", "exists", "unique"), _quantifier),
    **dict.fromkeys(("identity", "ones", "zeros"), _filled),
    **dict.fromkeys(("diff", "hessian"), _derivative),
    **dict.fromkeys(("mul", "matmul"), _product),
    "num": _number,
    "var": lambda node: (node.symbol.name, POWER if "^" in node.symbol.name else ATOM),
    "const": lambda node: ({"pi": r"\pi", "e": "e", "i": r"\mathrm{i}", "inf": r"\infty"}[str(node.data)], ATOM),
    "complex": lambda node: _printed(*node.args),
    "unit": _unit,
    "add": _sum,
    "pow": _power,
    "matpow": _power,
    "beside": _blocks,
    "above": _blocks,
    "eigenvalue": _eigenvalue,
    "call": _call,
    "apply": lambda node: (_listed(node.symbol.name + r"\left(", node), POWER),
    "entry": _entry,
    "matrix": _matrix,
    "cases": _cases,
    "cov": _covariance,
    "conditional": _conditional,
    "independent": _independent,
    "occurs": lambda node: _printed(node.args[0]),
    "law": _law,
    "set": lambda node: (_listed(r"\left\{", node, r"\right\}") if node.args else r"\emptyset", ATOM),
    "interval": _interval,
    "integral": _integral,
    "limit": _limit,
    "bounded": _bounded,
    "and": _joined(r" \land ", r"\text{true}"),
    "or": _joined(r" \lor ", r"\text{false}"),
}
