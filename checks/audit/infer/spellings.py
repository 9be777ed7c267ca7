"""How books spell arithmetic, beyond the vocabulary of pages."""

from ...read.syntax import vocabulary
from ...read.syntax.relations import is_relation


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


def _each(table: dict[str, list[str]]) -> dict[str, str]:
    return {name: value for value, names in table.items() for name in names}


_OTHER_NAMES = {"sin": "sen", "tan": "tg", "cot": "ctg cotg", "arcsin": "arcsen", "arctan": "arctg"}
ALIASES = vocabulary.ALIASES | _each(
    {
        "=": ["＝"],
        r"\approx": [*"≃≐≒≅", "~=", *_commands("simeq doteq cong thickapprox fallingdotseq approxeq")],
        "-": ["‐", "‑", "－", "--", r"\textminus"],
        "+": ["＋", r"\+"],
        r"\times": ["*", "∗", "✕", "⨯", r"\*", r"\ast", r"\texttimes"],
        r"\cdot": ["•", r"\cdotp", r"\centerdot", r"\textperiodcentered"],
        r"\div": ["÷", r"\div", r"\textdiv"],
        "/": [r"\slash", "／"],
        "%": [r"\%", "％", r"\percent"],
        "°": ["º", "˚", r"\degree", r"\textdegree"],
        "$": [r"\$", r"\textdollar"],
        "€": [r"\euro", r"\texteuro"],
        "£": [r"\pounds", r"\textsterling"],
        "(": ["（", r"\lparen"],
        ")": ["）", r"\rparen"],
        ",": ["，", "、"],
        r"\frac": [r"\sfrac"],
        **{"\\" + name: _commands(others) for name, others in _OTHER_NAMES.items()},
        r"\textbf": [r"\textbf"],
        r"\overline": [r"\overline"],
    }
)
CURRENCIES = frozenset("$€£¥₹₩₽")
FUNCTIONS = _commands("ln log lg exp sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh")
FUNCTION_WORDS = {name[1:]: name for name in FUNCTIONS if name not in (r"\sec", r"\cot")} | {"sqrt": "√"}
FUNCTION_WORDS |= {other: "\\" + name for name, others in _OTHER_NAMES.items() for other in others.split()}
KINDS = _each(
    {
        "operator": ["+", "-", "/", ":", r"\times", r"\cdot", r"\div"],
        "equals": ["=", r"\approx"],
        "relation": [
            *(vocabulary.RELATIONS | vocabulary.ARROWS) - {"=", r"\approx"},
            *["!=", "==", "+=", "-=", "*=", "/=", "=>", "->", "∴", r"\and", r"\or"],
        ],
        "open": ["(", "[", "{", r"\{"],
        "close": [")", "]", "}", r"\}"],
        "script": ["^", "_"],
        "call": [r"\frac", r"\binom", r"\sqrt", "√", "∛"],
        "function": FUNCTIONS,
        "mark": ["%", "‰", "°", "!", *CURRENCIES],
        "comma": [","],
        "cell": ["&"],
        "stop": [*'.;?"“”„«»。；：—✓✔', "---", "`", r"\checkmark", r"\qed", r"\qedhere", r"\square", r"\blacksquare"],
    }
)
SPACES = {name: 1 + (width >= vocabulary.WIDE_GAP) for name, width in vocabulary.SPACES.items() if name != r"\hspace"}
IGNORED = vocabulary.IGNORED | {
    *_commands(
        "rm bf it em sf small footnotesize scriptsize large Large normalsize pause xspace relax protect ensuremath"
    ),
    *["\u200b", "\u2060", "\u2061", "\u2062", "\ufeff"],
}
WITH_ARGUMENT = _each(
    {
        "text": _commands("text textrm textnormal textit textbf textsf textup mathrm mbox hbox fbox emph"),
        "look": _commands("boxed mathbf mathit mathsf underline Aboxed alert structure hl"),
        "name": _commands("operatorname mathop"),
        "cancel": _commands("cancel bcancel xcancel"),
        "dropped": _commands("label tag color textcolor colorbox vspace phantom vphantom hphantom cellcolor"),
        "space": _commands("hspace intertext shortintertext"),
        "number": _commands("num numprint np nombre"),
        "unit": _commands("si unit"),
        "quantity": _commands("SI qty"),
        "angle": _commands("ang"),
        "substance": _commands("ce ch"),
        "raised": _commands("textsuperscript"),
    }
)
LAYOUTS = vocabulary.LAYOUTS | {"array", "IEEEeqnarray", "dmath", "math", "subequations", "multlined"}
BRANCHES = words("cases dcases rcases")
WITH_COLUMNS = frozenset({"array", "tabular", "alignat", "alignedat", "IEEEeqnarray"})
PREFIXES = frozenset(
    {"femto", "pico", "nano", "micro", "milli", "centi", "deci", "hecto", "kilo", "mega", "giga", "tera"}
)
SIUNITX = {"per": "/", "squared": "^2 ", "cubed": "^3 ", "percent": "%", "degree": "°", "celsius": "°C "}
SIUNITX |= {"degreeCelsius": "°C "}


def kind_of(symbol: str) -> str | None:
    """`\\mid` and its like part the contents of a bracket, so they do not end a member."""
    related = symbol not in (r"\not", r"\parallel", r"\mid", r"\perp", "∣") and is_relation(symbol)
    return KINDS.get(symbol, "relation" if related else None)
