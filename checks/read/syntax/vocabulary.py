"""The LaTeX commands that are understood, and the other spellings of each."""

from ..function_table import NAMED


def commands(names: str) -> frozenset[str]:
    """The commands with these names, which spaces part."""
    return frozenset("\\" + name for name in names.split())


_GREEK_NAMES = """alpha beta gamma delta varepsilon epsilon zeta eta theta vartheta iota kappa lambda mu mu nu xi pi rho
varrho sigma varsigma tau upsilon varphi phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
ell hbar infty"""
GREEK_LETTERS = dict(zip("αβγδεϵζηθϑικλμµνξπρϱσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩℓħ∞", _GREEK_NAMES.split(), strict=True))
LETTERS = commands(_GREEK_NAMES + " varpi varkappa top ast star dagger circ emptyset")
DECORATIONS = commands("hat bar tilde vec dot ddot check breve underline mathbf mathcal mathbb mathfrak mathscr")
PROSE = commands("text textrm textnormal textit mbox")
WORDS = PROSE | commands("mathrm operatorname mathsf mathit mathop si unit")
FUNCTIONS = commands(" ".join(NAMED) + " det tr rank diag ker col dim vecop E Var Cov Corr SD Pr Re Im Arg Log")
BIG = commands("sum prod lim max min argmax argmin bigcap bigcup")
SET_OPERATORS = commands("cap cup setminus")
INDICATORS = frozenset({r"\mathbf{1}", r"\mathbb{1}", r"\mathbb{I}", r"\mathbf{I}", "I"})
RELATIONS = frozenset({"=", "<", ">", ":=", "=:"}) | commands(
    "ne le ge approx succ succeq prec preceq in notin subseteq supseteq sim iid ind to propto perp ll gg"
)
ARROWS = commands("implies iff impliedby")
QUANTIFIERS = commands("forall exists nexists")
# Widths in eighteenths of an em. Several narrow spaces in a row part two statements as one wide space does.
SPACES = {
    **dict.fromkeys(("\\,", r"\thinspace"), 3),
    **dict.fromkeys(("\\:", "\\>", r"\medspace"), 4),
    **dict.fromkeys(("\\;", "\\ ", "\\\n", "~", r"\space", r"\thickspace"), 5),
    r"\enspace": 9,
    **dict.fromkeys(commands("quad qquad hspace hfill"), 18),
}
WIDE_GAP = 15
DEGREES = ("°", r"\degree")
CURRENCIES = (r"\$", "€", "£", "¥")
IGNORED = frozenset({"\\!"}) | commands(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag mathstrut strut allowbreak hline"
)
IGNORED_WITH_ARGUMENT = commands("label tag color textcolor vspace phantom vphantom hphantom eqref ref")
SIZES = commands("left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm")
LAYOUTS = frozenset({"aligned", "align", "split", "gather", "gathered", "equation", "eqnarray", "multline", "alignat",
                     "alignedat", "flalign", "displaymath"})  # fmt: skip
WITH_COLUMNS = frozenset({"array", "tabular", "alignat", "alignedat", "IEEEeqnarray"})  # their first argument
MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "vmatrix", "smallmatrix", "array"})

_SPELLINGS = {
    r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦ <=",
    r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧ >=",
    r"\ne": r"\neq ≠",
    "<": r"\lt ＜",
    ">": r"\gt ＞",
    ":=": r"\coloneqq \coloneq \triangleq ≔",
    "=:": r"\eqqcolon",
    ":": r"\colon",
    "-": "− –",
    "/": r"\div ÷ ∕ ⁄",
    "'": "′ ’",
    "|": r"\vert",
    r"\mid": "∣",
    r"\perp": r"\bot ⊥ ⟂ ⫫",
    r"\cap": "∩",
    r"\cup": "∪",
    r"\setminus": r"\backslash ∖",
    r"\mathbb": r"\mathbbm \mathds",
    r"\|": r"\Vert ‖",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\cdot": "· ⋅ ∙",
    r"\times": "×",
    r"\otimes": "⊗",
    r"\pm": "±",
    r"\approx": "≈",
    r"\in": "∈",
    r"\notin": "∉",
    r"\subseteq": "⊆",
    r"\sim": "∼",
    r"\succ": "≻",
    r"\succeq": r"\succcurlyeq ⪰",
    r"\preceq": r"\preccurlyeq ⪯",
    "=": "＝",
    r"\equiv": "≡",
    r"\propto": "∝",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
    r"\impliedby": r"\Leftarrow \Longleftarrow ⇐ ⟸",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    r"\and": r"\land \wedge ∧",
    r"\or": r"\lor \vee ∨",
    r"\neg": r"\lnot ¬",
    r"\forall": "∀",
    r"\exists": "∃",
    r"\dots": r"\ldots \cdots \dotsc \dotsb … ...",
    r"\frac": r"\tfrac \dfrac \cfrac \nicefrac",
    r"\binom": r"\tbinom \dbinom",
    r"\hat": r"\widehat",
    r"\bar": r"\overline",
    r"\tilde": r"\widetilde",
    r"\mathbf": r"\boldsymbol \bm \pmb \textbf",
    r"\top": r"\intercal ⊤",
    r"\emptyset": r"\varnothing ∅",
    r"\overset": r"\stackrel",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\int": "∫",
    r"\iint": "∬",
    r"\iiint": "∭",
    r"\partial": "∂",
    r"\nabla": "∇",
    r"\langle": "⟨",
    r"\rangle": "⟩",
    r"\mathbb{R}": "ℝ",
    r"\mathbb{N}": "ℕ",
    r"\mathbb{Z}": "ℤ",
    r"\mathbb{C}": "ℂ",
    r"\Re": "ℜ",
    r"\Im": "ℑ",
    r"\dagger": r"\dag †",
    r"\\": r"\cr \newline",
}
ALIASES = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()} | {
    letter: "\\" + name for letter, name in GREEK_LETTERS.items()
}

_MEANINGS = {
    **{"\\" + name: function.spellings for name, function in NAMED.items()},
    "=": "equals isequalto",
    r"\tr": "Tr trace",
    r"\rank": "rk Rank",
    r"\vecop": "vec Vec",
    r"\Var": "var",
    r"\Cov": "cov",
    r"\Corr": "corr Cor cor",
    r"\SD": "sd",
    r"\Pr": "Prob",
    r"\col": "Col im range span",
    r"\ker": "null Null Ker",
    r"\and": "and",
    r"\or": "or",
    r"\iff": "iff ifandonlyif",
    r"\neg": "not",
    r"\provided": "for if when whenever provided providedthat aslongas assuming",
    r"\forany": "forall forevery foreach forany forallreal foreveryreal foranyreal",
    r"\otherwise": "otherwise else",
    ":": "suchthat s.t.",
    r"\arg": "arg",
    "d": "d",
    "e": "e",
}
# The words in \operatorname{…}, \text{…} and their like that are not names or units, without their spaces.
KEYWORDS = {name[1:]: name for name in FUNCTIONS | BIG} | {
    word: meaning for meaning, words in _MEANINGS.items() for word in words.split()
}
