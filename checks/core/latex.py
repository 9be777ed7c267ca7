"""A statement tree as LaTeX, with no more brackets than its meaning needs."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from ..tree import BINDERS, ONE, TRUE, Node, Symbol, substitute, var

# How tightly a printed form binds. An operator with a body (OPEN) swallows the factors after it.
ARROW, LOGIC, RELATION, SUM, OPEN, PRODUCT, POWER, ATOM = range(8)
Printed = tuple[str, int]


def latex(node: Node) -> str:
    return _printed(node)[0]


def decimal(value: Fraction) -> str | None:
    """The number in full, if its decimals end."""
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if scaled.denominator != 1:
        return None
    digits = str(Decimal(abs(scaled.numerator))).rjust(places + 1, "0")  # str(int) refuses long numbers
    return "-" * (value < 0) + f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def _at(node: Node, level: int) -> str:
    text, own = _printed(node)
    return text if own >= level else rf"\left({text}\right)"


def _printed(node: Node) -> Printed:
    if node.op in BINDERS:
        node = _distinct(node)
    if node.op in _TEMPLATES:
        template, level, inner = _TEMPLATES[node.op]
        return template.format(*(_at(arg, inner) for arg in node.args)), level
    return _RULES[node.op](node)


def _distinct(node: Node) -> Node:
    """With the bound letter respelled if a free letter of its body looks the same."""
    bound, reach = node.args[0], BINDERS[node.op] + 1
    others = {symbol.name for arg in node.args[1:reach] for symbol in arg.free if symbol != bound.symbol}
    if bound.symbol.name not in others:
        return node
    letters = "ijklmrs" if bound.symbol.is_whole else "tuvwz"
    name = next(
        name
        for count in range(len(others) + 1)
        for name in (f"{c}_{{{count}}}" if count else c for c in letters)
        if name not in others
    )
    renamed = {bound.symbol: var(Symbol(name, 0, bound.symbol.sort), bound.shape)}
    return Node(
        node.op, (*(substitute(arg, renamed) for arg in node.args[:reach]), *node.args[reach:]), node.data, node.shape
    )


def _number(node: Node) -> Printed:
    value = node.value
    text = decimal(abs(value))
    level = ATOM if text else POWER
    text = text or rf"\frac{{{decimal(Fraction(abs(value.numerator)))}}}{{{decimal(Fraction(value.denominator))}}}"
    return ("-" + text, SUM) if value < 0 else (text, level)


def _sum(node: Node) -> Printed:
    text = _at(node.args[0], SUM)
    for term in node.args[1:]:
        part = _at(term, OPEN if term.op == "add" else SUM)
        text += f" - {part[1:]}" if part.startswith("-") else f" + {part}"
    return text, SUM


def _product(node: Node) -> Printed:
    parts = [_at(factor, PRODUCT) for factor in node.args[:-1]] + [_at(node.args[-1], OPEN)]
    text = parts[0]
    for part in parts[1:]:
        numeric = part[0].isdigit() or (part.startswith(r"\frac") and text[-1].isdigit())
        text += (r" \cdot " if numeric else r"\," if part.startswith(r"\mathrm") else " ") + part
    return text, OPEN if _printed(node.args[-1])[1] == OPEN else PRODUCT


def _call(node: Node) -> Printed:
    name, args = str(node.data), [latex(arg) for arg in node.args]
    if name == "factorial":
        return _at(node.args[0], ATOM) + "!", POWER
    if name in _CALLS:
        return _CALLS[name].format(*args), POWER if name in ("sqrt", "root") else ATOM
    head = _HEADS.get(name, rf"\operatorname{{{name}}}")
    return rf"{head}\left({', '.join(args)}\right)", POWER


def _entry(node: Node) -> Printed:
    base = _at(node.args[0], ATOM)
    base = rf"\left({base}\right)" if node.args[0].op == "var" and ("_" in base or "^" in base) else base
    return f"{base}_{{{', '.join(map(latex, node.args[1:]))}}}", ATOM


def _matrix(node: Node) -> Printed:
    width = int(node.shape[1].value)
    rows = [" & ".join(map(latex, node.args[at : at + width])) for at in range(0, len(node.args), width)]
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}", ATOM


def _cases(node: Node) -> Printed:
    pairs = zip(node.args[::2], node.args[1::2])
    rows = [f"{latex(value)} & " + (r"\text{otherwise}" if when == TRUE else latex(when)) for value, when in pairs]
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", ATOM


def _derivative(node: Node) -> Printed:
    letter, body, point = latex(node.args[0]), _at(node.args[1], OPEN), latex(node.args[2])
    sign = (
        rf"\nabla_{{{letter}}}{'^2' * (node.op == 'hessian')}" if node.args[0].shape else rf"\frac{{d}}{{d {letter}}}"
    )
    return (
        (f"{sign} {body}", OPEN)
        if letter == point
        else (rf"\left. {sign} {body} \right|_{{{letter} = {point}}}", POWER)
    )


def _optimum(node: Node) -> Printed:
    letter, body, within = node.args
    below = latex(letter) + ("" if within == TRUE else f" : {latex(within)}")
    name = node.op.replace("arg", "arg\\")
    return rf"\{name}_{{{below}}} {_at(body, OPEN)}", OPEN


def _quantifier(node: Node) -> Printed:
    letter, body, within = node.args
    sign, joint = (
        (r"\forall", r"\implies") if node.op == "forall" else (r"\exists" + "!" * (node.op == "unique"), r"\land")
    )
    condition = "" if within == TRUE else f"{_at(within, RELATION)} {joint} "
    return f"{sign} {latex(letter)} : {condition}{_at(body, RELATION)}", ARROW


def _joined(joint: str, empty: str) -> Callable[[Node], Printed]:
    return lambda node: (joint.join(_at(arg, RELATION) for arg in node.args) or empty, LOGIC)


def _listed(opening: str, node: Node, closing: str = r"\right)") -> str:
    return f"{opening}{', '.join(map(latex, node.args))}{closing}"


def _unit(node: Node) -> Printed:
    name = str(node.data).rstrip("?")
    if name in ("°C", "°F"):
        return rf"{{}}^{{\circ}}\mathrm{{{name[1]}}}", ATOM
    signs = str.maketrans({"µ": r"\mu ", "Ω": r"\Omega", "%": r"\%", "$": "USD", "°": "deg"})
    return rf"\mathrm{{{name.translate(signs)}}}", ATOM


def _covariance(node: Node) -> Printed:
    if node.args[0] == node.args[1]:
        return rf"\operatorname{{Var}}\left({latex(node.args[0])}\right)", POWER
    return _listed(r"\operatorname{Cov}\left(", node), POWER


def _law(node: Node) -> Printed:
    heads = {"normal": r"\mathcal{N}", "moments": "", "chi2": r"\chi^2"}
    return _listed(heads.get(str(node.data), rf"\operatorname{{{str(node.data).title()}}}") + r"\left(", node), ATOM


def _filled(node: Node) -> Printed:
    letter = {"identity": "I", "ones": r"\mathbf{1}", "zeros": r"\mathbf{0}"}[node.op]
    sized = node.op == "identity" or (node.op == "ones" and node.shape[1] == ONE)
    return letter + f"_{{{latex(node.shape[0])}}}" * sized, ATOM


_TEX_FUNCTIONS = "exp ln sin cos tan arcsin arccos arctan sinh cosh tanh max min Phi"
_HEADS = {"gamma": r"\Gamma"} | {name: "\\" + name for name in _TEX_FUNCTIONS.split()}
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
    "delta": (r"\delta_{{{}, {}}}", ATOM, SUM),
    "transpose": (r"{}^\top", POWER, ATOM),
    "inverse": ("{}^{{-1}}", POWER, ATOM),
    "pinv": ("{}^+", POWER, ATOM),
    "norm": (r"\left\lVert {} \right\rVert", ATOM, ARROW),
    "det": (r"\det\left({}\right)", POWER, ARROW),
    "trace": (r"\operatorname{{tr}}\left({}\right)", POWER, ARROW),
    "rank": (r"\operatorname{{rank}}\left({}\right)", POWER, ARROW),
    "diag": (r"\operatorname{{diag}}\left({}\right)", POWER, ARROW),
    "kernel": (r"\ker\left({}\right)", POWER, ARROW),
    "span": (r"\operatorname{{col}}\left({}\right)", POWER, ARROW),
    "expect": (r"\operatorname{{E}}\left[{}\right]", POWER, ARROW),
    "prob": (r"\Pr\left({}\right)", POWER, ARROW),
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


def _operator(node: Node) -> Printed:
    letter, body = latex(node.args[0]), _at(node.args[1], OPEN)
    low, *high = map(latex, node.args[2:])
    if node.op == "integral":
        return rf"\int_{{{low}}}^{{{high[0]}}} {body} \, d {letter}", OPEN
    if node.op == "limit":
        point = f"{_at(node.args[2], ATOM)}^{node.data}" if node.data else low
        return rf"\lim_{{{letter} \to {point}}} {body}", OPEN
    return rf"\{node.op}_{{{letter} = {low}}}^{{{high[0]}}} {body}", OPEN


_RULES: dict[str, Callable[[Node], Printed]] = {
    **dict.fromkeys(("sum", "prod", "integral", "limit"), _operator),
    **dict.fromkeys(("max", "min", "argmax", "argmin"), _optimum),
    **dict.fromkeys(("forall", "exists", "unique"), _quantifier),
    **dict.fromkeys(("identity", "ones", "zeros"), _filled),
    **dict.fromkeys(("diff", "hessian"), _derivative),
    **dict.fromkeys(("mul", "matmul"), _product),
    "num": _number,
    "var": lambda node: (node.symbol.name, POWER if "^" in node.symbol.name else ATOM),
    "const": lambda node: ({"pi": r"\pi", "e": "e", "inf": r"\infty"}[str(node.data)], ATOM),
    "unit": _unit,
    "add": _sum,
    "pow": lambda node: (f"{_at(node.args[0], ATOM)}^{{{latex(node.args[1])}}}", POWER),
    "call": _call,
    "apply": lambda node: (_listed(node.symbol.name + r"\left(", node), POWER),
    "entry": _entry,
    "matrix": _matrix,
    "cases": _cases,
    "cov": _covariance,
    "law": _law,
    "set": lambda node: (_listed(r"\left\{", node, r"\right\}") if node.args else r"\emptyset", ATOM),
    "interval": lambda node: (_listed(rf"\left{str(node.data)[0]}", node, rf"\right{str(node.data)[1]}"), ATOM),
    "and": _joined(r" \land ", r"\text{true}"),
    "or": _joined(r" \lor ", r"\text{false}"),
}
