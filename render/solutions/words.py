"""The words that name a solution: in a class or a key, as a title, and before an answer in running text."""

import re

_WORDS = {"solution", "solutions", "sol", "sols", "soln", "solns", "answer", "answers", "ans", "answerkey"}
_WORDS |= {"hidden", "hide", "spoiler", "instructor", "instructors", "teacher", "teachers"}
_QUALIFIERS = {"no", "not", "with", "without", "has"}  # a problem that is `.with-solution` is not itself one

_NOUN = r"(?:solutions?|answers?|soln|ans)\b"
_KIND = (
    r"(?:model|worked|sample|example|suggested|possible|proposed|official|reference|full|detailed|final|correct"
    r"|selected|alternative|instructor['’]?s?|teacher['’]?s?|hints?(?: and| &| ?/|,))"
)
_INVITATION = r"(?:(?:click|tap|expand)(?: here)? (?:for|to \w+)|show(?:/hide)?|see|reveal|view|toggle)(?: the)?"
_TASK = (
    r"(?:problem(?: set)?|exercise|question|part|task|example|quiz|exam|midterm|homework|hw|assignment|(?:work)?sheet"
    r"|tutorial|lab|week|chapter|section)s?\b"
)
_NUMBER = r"(?:[a-z]?\d+(?:\.\d+)*[a-z]?\b|\(\w{1,4}\)|@[\w-]+|(?-i:[A-Z]|[IVX]+|[b-h]|a(?! \w))\b)"
_WHICH = rf"(?:(?:the|this|all|selected|odd|even|practice|previous) ){{0,2}}(?:{_TASK}|{_NUMBER})"
_LABEL = (
    rf"(?!a )(?:(?:{_TASK}|{_NUMBER})[ .:,)–—-]*){{0,4}}(?:{_INVITATION} )?(?:{_KIND} ?){{0,2}}{_NOUN}"
    rf"(?: (?:key|sketch|outline|manual)| (?:and|&|with) (?:hints?|explanations?|discussion|comments|{_NOUN}))?"
    rf"(?: (?:to|of|for)(?= {_WHICH}))?(?: ?{_WHICH}){{0,4}}"
)
_TITLE = re.compile(rf"\W*{_LABEL}(?: (?:to|for))?(?:\W*$|\s*[.:(\[–—]| -)|\W*answers? (?:to|for) ", re.IGNORECASE)
_LEAD_IN = re.compile(
    rf"{_LABEL}(?: \([^()]*\))?(?: (?:to|for) [^\w\s]\S*)?(?:\s*[.:](?!\w)|\s*[:–—]| -+ |[*_]|</|[ \t]*$)",
    re.IGNORECASE,
)
_MENTION = re.compile(rf"\b{_NOUN}", re.IGNORECASE)


def names_solution(name: str) -> bool:
    """Whether a class or a key marks a solution.

    >>> [names_solution(name) for name in ("answer", "model-solution", "content-hidden", "with-solution")]
    [True, True, True, False]
    """
    words = set(re.findall(r"[a-z]+", name.lower()))
    return bool(words & _WORDS) and not words & _QUALIFIERS


def titles_solution(title: str, folded: bool = False) -> bool:
    """Whether the title is that of a solution. Over something that is folded away, the word alone is enough.

    >>> [titles_solution(title) for title in ("3. Solution", "Answer to part (b)", "Solutions of linear systems")]
    [True, True, False]
    """
    return bool(_TITLE.match(" ".join(title.split())) or (folded and _MENTION.search(title)))


def lead_in(text: str) -> str:
    """The words with which the text announces a solution, if it opens with any.

    >>> lead_in("Suggested answer: four"), lead_in("Answer each question.")
    ('Suggested answer:', '')
    """
    found = _LEAD_IN.match(text)
    return found[0] if found else ""
