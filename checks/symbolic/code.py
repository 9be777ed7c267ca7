"""An encoded statement as a Python program that builds it again."""

import builtins
import json
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from ..core.identifiers import identifier
from .classes import CLASSES
from .encoding import Encoded
from .functions import SYMPY_FUNCTIONS
from .table import unevaluated

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)  # how tightly a piece of code binds
_LONGEST_REPEATED = 60  # characters; a longer part that is used twice gets a name
_LONGEST_CHAIN = 12  # terms joined by + or *, each of which nests the object one level deeper
_SINGLETONS = {sympy.pi: "pi", sympy.E: "E", sympy.oo: "oo", sympy.true: "true", sympy.false: "false"}
_SINGLETONS |= {sympy.I: "I", sympy.Integers: "Integers", sympy.EmptySet: "EmptySet"}
_SHORT_NAMES = {sympy.Eq: "Eq", sympy.Ne: "Ne", sympy.Lt: "Lt", sympy.Le: "Le"}
_SHORT_NAMES |= {sympy.ImmutableMatrix: "ImmutableMatrix"}
_OWN_NAMES = {"statement", "givens", "evaluate", "unevaluated", *_SINGLETONS.values(), *keyword.kwlist, *dir(builtins)}
_OWN_NAMES |= {"sqrt", "re", "im", "arg", "conjugate", *(function.__name__ for function in SYMPY_FUNCTIONS.values())}
_OF_VECTORS = ("VarianceMatrix", "CrossCovarianceMatrix")
_CLASS_OR_PART = re.compile(r"[A-Z][a-z][A-Za-z]*|part\d+")

Code = tuple[str, int]


def code(encoded: Encoded) -> str:
    r"""The program. It leaves the claim in `statement`, and what it rests on in `givens`.

    >>> from stepcheck.checks.read import read_statements
    >>> from stepcheck.checks.symbolic import encode
    >>> print(code(encode(*read_statements("x/x = 1", ["x > 0"]))))
    from sympy import Eq, Lt, Symbol, evaluate
    x = Symbol("x", real=True)
    with evaluate(False):
        statement = Eq(x/x, 1)
        givens = [Lt(0, x)]
    """
    return _Program([encoded.statement, *encoded.givens]).text()


class _Program:
    def __init__(self, objects: list[Any]) -> None:
        self.objects = objects
        self.imports: defaultdict[str, set[str]] = defaultdict(set, sympy={"evaluate"})
        self.declarations: list[str] = []
        self.parts: list[str] = []
        self.names: dict[Any, str] = {}
        self.written: dict[int, Code] = {}
        self.uses = Counter(map(id, _occurrences(objects)))

    def text(self) -> str:
        statement, *givens = map(self.of, self.objects)
        listed = ", ".join(givens)
        if len(listed) > _LONGEST_REPEATED:
            listed = "".join(f"\n        {given}," for given in givens) + "\n    "
        imports = [f"from {module} import {', '.join(sorted(names))}" for module, names in self.imports.items()]
        body = [*self.parts, f"statement = {statement}", f"givens = [{listed}]"]
        return "\n".join([*imports, *self.declarations, "with evaluate(False):", *(f"    {line}" for line in body)])

    def of(self, term: Any, at_least: int = _SUM) -> str:
        """The code of a term, in brackets if it binds less tightly than asked."""
        if id(term) not in self.written:
            text, tightness = self._code(term)
            if self.uses[id(term)] > 1 and len(text) > _LONGEST_REPEATED:
                text, tightness = self._part(text), _ATOM
            self.written[id(term)] = text, tightness
        text, tightness = self.written[id(term)]
        return text if tightness >= at_least else f"({text})"

    def imported(self, name: str, module: str = "sympy") -> str:
        self.imports[module].add(name)
        return name

    def call(self, kind: Any, *args: Any) -> Code:
        return f"{self.imported(*_origin(kind))}({', '.join(map(self.of, args))})", _ATOM

    def _code(self, term: Any) -> Code:
        kind = type(term)
        if term.is_Integer:
            return str(term.p), _ATOM if term.p >= 0 else _SIGNED
        if term.is_Rational:
            return f"{self.imported('Rational')}({term.p}, {term.q})", _ATOM
        if not term.args and term in _SINGLETONS:
            return self.imported(_SINGLETONS[term]), _ATOM
        if term is -sympy.oo:
            return f"-{self.imported('oo')}", _SIGNED
        if isinstance(term, sympy.Symbol | sympy.MatrixSymbol) or _is_random(term):
            return self._letter(term), _ATOM
        if kind in (sympy.Add, sympy.Mul) and len(term.args) <= _LONGEST_CHAIN:
            return self._sum(term.args) if kind is sympy.Add else self._product(term.args)
        if kind is sympy.Pow:
            return self._power(*term.args)
        if kind is MatrixElement and isinstance(term.parent, sympy.MatrixSymbol):
            return f"{self.of(term.parent)}[{self.of(term.i)}, {self.of(term.j)}]", _ATOM
        if kind is sympy.ImmutableMatrix:
            rows = ", ".join(f"[{', '.join(map(self.of, row))}]" for row in self._rows(term))
            return f"{self.imported('ImmutableMatrix')}([{rows}])", _ATOM
        if kind is sympy.BlockMatrix:
            rows = ", ".join(f"[{', '.join(map(self.of, row))}]" for row in self._rows(term.blocks))
            return f"{self.imported('BlockMatrix')}([{rows}])", _ATOM
        if kind.__name__ in _OF_VECTORS and term.has(sympy.BlockMatrix, sympy.KroneckerProduct):
            return self._with_sizes_evaluated(term), _ATOM
        if isinstance(term, sympy.Tuple):
            return f"({', '.join(map(self.of, term.args))})", _ATOM
        if isinstance(term, AppliedUndef):
            return f"{self._letter(kind)}({', '.join(map(self.of, term.args))})", _ATOM
        if kind in (sympy.And, sympy.Or) and term.has(sympy.Derivative):  # SymPy cannot sort these unevaluated
            arguments = ", ".join([self.imported(kind.__name__), *map(self.of, term.args)])
            return f"{self.imported(unevaluated.__name__, unevaluated.__module__)}({arguments})", _ATOM
        if kind is sympy.Limit:
            *args, side = term.args
            return f'{self.imported("Limit")}({", ".join(map(self.of, args))}, "{side}")', _ATOM
        return self.call(kind, *term.args[:1]) if kind is sympy.Inverse else self.call(kind, *term.args)

    def _part(self, text: str, prefix: str = "") -> str:
        """The name of a new part that is built before the statement."""
        self.parts.append(f"{prefix}part{len(self.parts) + 1} = {text}")
        return f"part{len(self.parts)}"

    def _with_sizes_evaluated(self, term: Any) -> str:
        """SymPy does not see that blocks make a vector while their widths add up to an unevaluated 0 + 1."""
        vectors = ", ".join([self._part(self.of(vector)) for vector in term.args])
        kind: type = type(term)
        return self._part(f"{self.imported(*_origin(kind))}({vectors})", prefix="with evaluate(True): ")

    def _rows(self, matrix: Any) -> list[list[Any]]:
        entries = matrix.args[2].args
        return [entries[start : start + matrix.cols] for start in range(0, len(entries), matrix.cols)]

    def _first(self, term: Any, at_least: int) -> str:
        """The left operand of an operator. Python would itself compute with two of its own numbers."""
        return f"{self.imported('Integer')}({term.p})" if term.is_Integer else self.of(term, at_least)

    def _operand(self, term: Any, following: Any, at_least: int) -> str:
        return self._first(term, at_least) if following.is_Integer else self.of(term, at_least)

    def _sum(self, terms: tuple[Any, ...]) -> Code:
        text = self._operand(terms[0], terms[1], _SUM)
        for term in terms[1:]:
            written = self.of(term, _PRODUCT)
            text += f" - {written[1:]}" if written.startswith("-") else f" + {written}"
        return text, _SUM

    def _product(self, factors: tuple[Any, ...]) -> Code:
        if factors[0] is sympy.S.NegativeOne and len(factors) == 2 and not _is_divisor(factors[1]):
            return f"-{self.of(factors[1], _PRODUCT)}", _PRODUCT
        second = factors[1].base if _is_divisor(factors[1]) else factors[1]
        text = self._operand(factors[0], second, _PRODUCT)
        for factor in factors[1:]:
            text += f"/{self.of(factor.base, _POWER)}" if _is_divisor(factor) else f"*{self.of(factor, _POWER)}"
        return text, _PRODUCT

    def _power(self, base: Any, exponent: Any) -> Code:
        if exponent is sympy.S.Half:
            return f"{self.imported('sqrt')}({self.of(base)})", _ATOM
        return f"{self._operand(base, exponent, _ATOM)}**{self.of(exponent, _ATOM)}", _POWER

    def _letter(self, letter: Any) -> str:
        """The Python name of a symbol or a function, which is declared when it is first met."""
        if letter not in self.names:
            declaration = self._declaration(letter)
            name = identifier(letter.name)
            while name in self.names.values() or name in _OWN_NAMES or _CLASS_OR_PART.fullmatch(name):
                name += "_"
            self.names[letter] = name
            self.declarations.append(f"{name} = {declaration}")
        return self.names[letter]

    def _declaration(self, letter: Any) -> str:
        name = json.dumps(letter.name, ensure_ascii=False)
        if isinstance(letter, type):
            return f"{self.imported('Function')}({name}, real=True)"
        if type(letter) is sympy.Symbol:
            sort = next(sort for sort in ("integer", "real", "complex") if letter.assumptions0.get(sort))
            return f"{self.imported('Symbol')}({name}, {sort}=True)"
        if _is_random(letter):
            name = f"{self.imported('Symbol')}({name}, real=True)"
        sizes = map(self.of, letter.shape) if letter.is_Matrix else ()
        kind: type = type(letter)
        return f"{self.imported(*_origin(kind))}({', '.join([name, *sizes])})"


def _is_random(letter: Any) -> bool:
    return hasattr(type(letter), "pspace")


def _is_divisor(factor: Any) -> bool:
    return type(factor) is sympy.Pow and factor.exp is sympy.S.NegativeOne


@cache
def _origin(kind: Any) -> tuple[str, str]:
    """The name of a class, and the module to import it from."""
    name = _SHORT_NAMES.get(kind, kind.__name__)
    if kind in CLASSES:
        return name, "stepcheck.symbolic"
    is_in_stats = kind.__module__.startswith("sympy.stats") and getattr(sympy.stats, name, None) is kind
    if is_in_stats or getattr(sympy, name, None) is kind:
        return name, "sympy.stats" if is_in_stats else "sympy"
    return name, kind.__module__


def _occurrences(objects: list[Any]) -> Iterator[Any]:
    """Each part, once for each different object that holds it."""
    seen, waiting = set(), list(objects)
    while waiting:
        yield (part := waiting.pop())
        if id(part) not in seen:
            seen.add(id(part))
            waiting += part.args
