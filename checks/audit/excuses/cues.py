"""What the words around a calculation say about it: that it is not ordinary arithmetic, or not meant to be true."""

import re
from fractions import Fraction
from functools import cached_property

from ...source.positions import HEADING
from ..infer.labels import SMALL_WORDS


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{pattern})", re.IGNORECASE)


_MODULAR = _words(
    r"[pb]?mod(?![a-z])|m[oó]dul[oi]\b|modular|modulaire|modulus\b(?! of)|congruen|kongruen|residue|restklasse|clock"
    r"|finite field|galois|characteristic [0-9$]|GF ?[({]|wraps? ?around|overflow"
    r"|(?-i:[ZF](?:\}+\s*_|\s*_[\s{]*[0-9kmnpqN]+\b)|Z\}*\s*/|[ℤ𝔽])"
    r"|primitive root|cyclic group|cipher|по модулю|corps fini|endliche[nr]? körper"
    r"|(?:8|16|32|64|eight|sixteen)[- ]bit (?:register|integer|arithmetic|signed|word)|u?int(?:8|16|32|64)"
)
_OTHER_ARITHMETIC = _words(
    r"binar(?:y|io|ia)|binaire|binär|dualsystem|[ot]ctal|oktal|hexade[cz]|hex\b|ternary|duodecimal|sexagesimal|radix"
    r"|bas(?:e|is)[- ~$]*(?:[0-9]|two|three|four|five|six|seven|eight|nine|twelve|sixteen|sixty|b\b)|two's complement"
    r"|boole|xor\b|bitwise|exclusive.or|nim\b|nimber|tropical|m(?:ax|in).plus|semiring|integer division|floor division"
    r"|truncat|concatenat|permutation group|cycle notation|transposition|symmetric group|legendre|jacobi symbol|adic\b"
    r"|(?:define|new|binary) (?:\w+ ){0,3}operation|cayley table|cryptarithm|next in the pattern|unsigned"
    r"|binári|dual(?:zahl|darstellung)|stellenwertsystem|base (?:dos|dois|deux|cinco|cinq|ocho|oito|huit|seize)"
    r"|двоичн|восьмеричн|шестнадцатеричн|систем\w+ счисления|digital root|casting out|numerolog|quersumme"
)
_MACHINE = _words(
    r"floating.point|float(?:16|32|64)|round-?off|digit (?:\w+ )?(?:arithmetic|chopping|rounding)|chopping"
)
# These introduce a list of statements, or a whole argument, so they reach far.
_SPURIOUS = _words(
    r"true or false|true/false|right or wrong|(?:find|spot|correct|identify|explain) (?:the|each|any|all|his|her) "
    r"(?:\w+ )?(?:mistake|error|flaw)|what(?: is|'s| went) wrong|which of (?:the|these)|fallac|bogus|sophism|howler"
    r"|truth.value|common (?:\w+ )?(?:mistake|error)|misconception|wahr oder falsch|vrai ou faux|verdadero o falso"
    r"|vero o falso|richtig oder falsch|verdadeiro ou falso|finde den fehler"
    r"|(?:which|whether|decide|determine|tell|circle) [^.?\n]{0,60}(?:is|are) (?:true|correct|right)\b"
    r"|check (?:if|whether)"
    r"|corri[gj][ea]\w* (?:l[oae]s?|os?) err|(?:encuentra|encontre|trouve[rz]?) (?:el |o |l['’]|l[oe]s )err"
    r"|(?:si|se) (?:es|son|está|estão|é|são) (?:correc?t|verdade|cert)|верно ли|найди(?:те)? ошибк|stimmt das"
)
_FALSE = _words(
    r"(?<!questions )(?<!question )(?<!answers )(?:wrong|incorrect|false)(?!\w*[- ](?:pos|neg|alarm|disc|guess|reject))"
    r"|untrue|mistake|erroneous|absurd|nonsens|contradict"
    r"|not (?:be )?(?:true|correct|valid|right|the case|hold|equal|a solution)|n't (?:true|correct|right)|invalid|tempt"
    r"|(?:the|an) error (?:in|is here)|misprint|typo|blunder|paradox|extraneous|naive|naïve|ridiculous|orwell"
    r"|(?:student|pupil|friend|someone|classmate)s? (?:\w+ )?(?:wr[io]te|claim|sa[yi]|think|argue|answer|compute)"
    r"|(?:not|n't) (?:work|satisfy|check|balance)\b"
    r"|falsch|widerspruch|irrt|faux|fausse|erreur|erron|fals[oa]\b|errad|sbagli|contradi|onwaar|fout\b|неверн|ложн|ошиб"
    r"|[✗✘❌]|\\xmark|\\lightning"
)
_LOGIC = _words(
    r"propositions?\b|statements?\b|sentences?\b|aussage|impossible|implication|vacuous|\\(?:neq?|neg|lnot|land|lor"
    r"|wedge|vee|bot)\b|[≠¬∧∨]"
)
_SUPPOSED = re.compile(
    r"(?:\b(?:if|whether|suppose|assume|wenn|si|iff|that|then|not|is|does)|[\"“«`'‘])[\s~]*(?:\$|\\\()?\s*$",
    re.IGNORECASE,
)
_ASKED = re.compile(r"[\s$]*(?:\\\))?\s*\?")
_VECTORS = _words(r"ve[ck]t(?:or|eur|tor)")
_LARGE = _words(r"thousand|[mb]illi[oaó]|tausend|milliers|000s\b|mio\b")
_HUNDREDTHS = _words(r"per ?cent|pour ?cent|prozent|por ?cien|cents?\b|pence|in \\?%")
_CARRIED = re.compile(
    r"[\s$,;(]*(?:and |with )?(?:carry|carried|write down|übertrag|je retiens|retenue|me llevo|vai um)"
)
# Words just after a result that say what it is counted in, and the factors that they may stand for.
_COUNTED_IN = (
    (_HUNDREDTHS, (100,)),
    (_words(r"tens\b|tenths|zehner|dizaines|de[cz]enas|десятк"), (10,)),
    (
        _words(
            r"(?:a|an|per|each|every|pro|im|par|por|al|ao|в) (?:year|annum|month|week|day|hour|jahr|monat|woche|an\b"
            r"|mois|semai?n|año|ano|m[eê]s|год|месяц)|annual|yearly|monthly|weekly|daily|p\.a\."
        ),
        (4, 7, 12, 24, 30, 52, 60, 365),
    ),
)
_NEGATIVE = _words(
    r"loss|decrease|decline|deficit|drop\b|reduction|below|lower|less\b|fewer|debt|short\b|verlust|perte|baisse|pérdida"
    r"|prejuízo|убыт"
)
_ESTIMATED = _words(
    r"about\b|roughly|approx|estimat|nearest|round(?:ed|ing)|etwa|ungefähr|gerundet|überschlag|environ\b|arrondi"
    r"|aprox|redonde|arredond|примерно|около|округл"
)
_STAR_DEFINED = re.compile(r"\b[a-z] ?(?:\*|∗|\\ast) ?[a-z] ?:?=")
_LAST_WORD = re.compile(r"([^\W\d_]+)\.?[ ~]#?\Z")
_LEADING = SMALL_WORDS | {"hence", "since", "because", "here", "now", "therefore", "get", "have", "item"}
_PI_AS_NAME = re.compile(r"(?:\\pi|π)\}?\s*(?:_|=\s*0?\.)|\\(?:hat|widehat|boldsymbol)\s*\{?\\pi")

NEAR, FAR = 200, 2_500  # characters: a sentence or two, and a page
THROUGHOUT = 8  # mentions that make a subject that of the whole file


class Cues:
    """The cues of one text. Each question is about the calculation between two offsets."""

    def __init__(self, text: str) -> None:
        self.text = text

    def _around(self, start: int, end: int, before: int, after: int) -> str:
        """The text near the calculation, within its section."""
        first = max(0, start - before, self.text.rfind(HEADING, max(0, start - before), start))
        last = self.text.find(HEADING, end, end + after)
        return self.text[first : last if last >= 0 else end + after]

    @cached_property
    def _modular_throughout(self) -> bool:
        return len(_MODULAR.findall(self.text)) >= max(THROUGHOUT, len(self.text) // 5_000)

    @cached_property
    def names_pi(self) -> bool:
        return bool(_PI_AS_NAME.search(self.text))

    def modular(self, start: int, end: int) -> bool:
        return bool(_MODULAR.search(self._around(start, end, FAR, 2 * NEAR))) or self._modular_throughout

    def other_arithmetic(self, start: int, end: int) -> bool:
        return bool(_OTHER_ARITHMETIC.search(self._around(start, end, FAR, NEAR)))

    def machine(self, start: int, end: int) -> bool:
        return bool(_MACHINE.search(self._around(start, end, FAR, NEAR)))

    def vectors(self, start: int, end: int) -> bool:
        return bool(_VECTORS.search(self._around(start, end, FAR, NEAR)))

    def scales(self, start: int, end: int) -> list[Fraction]:
        near, next_to = self._around(start, end, 2 * NEAR, NEAR), self._around(end, end, 10, 30)
        large = [Fraction(1000) ** power for power in (1, 2, 3)] if _LARGE.search(near) else []
        return large + [Fraction(factor) for cue, factors in _COUNTED_IN if cue.search(next_to) for factor in factors]

    def own_operation(self, start: int, end: int) -> bool:
        """Whether the calculation has a star, to which the text has given a meaning of its own."""
        starred = re.search(r"[*∗]|\\ast", self.text[start:end])
        return bool(starred and _STAR_DEFINED.search(self._around(start, start, FAR, 0)))

    def negative(self, end: int) -> bool:
        return bool(_NEGATIVE.search(self._around(end, end, 10, 15)))

    def estimated(self, start: int, end: int) -> bool:
        return bool(_ESTIMATED.search(self._around(start, end, 40, 40)))

    def carried(self, end: int) -> bool:
        return bool(_CARRIED.match(self.text, end))

    def word_before(self, start: int) -> str:
        """The word just before this offset, unless it is one that leads into a calculation."""
        found = _LAST_WORD.search(self.text, max(0, start - 30), start)
        return found[1] if found and found[1].lower() not in _LEADING else ""

    def disowned(self, start: int, end: int) -> bool:
        asked = _ASKED.match(self.text, end)
        return bool(
            asked
            or _FALSE.search(self._around(start, end, NEAR, NEAR))
            or _SPURIOUS.search(self._around(start, end, FAR // 2, 0))
        )

    def mentioned(self, start: int, end: int) -> bool:
        """Whether a simple equation may be an example of a statement, and not a statement."""
        near = self._around(start, end, 3 * NEAR, 2 * NEAR)
        return bool(_SUPPOSED.search(self._around(start, start, 30, 0)) or _LOGIC.search(near) or _FALSE.search(near))
