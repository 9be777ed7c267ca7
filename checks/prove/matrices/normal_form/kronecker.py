"""Kronecker products and vec. Both are linear, so each has letters for single words only."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import product

from ....tree import ONE, Node, as_size, make
from ...kernel.build import mul
from ...kernel.factors import reciprocal
from ...kernel.normal_form import Poly
from .ring import Ring
from .words import UNIT, Matrix, constant, flip, identity, is_transposed, total, untransposed


def _size(sizes: Sequence[Node]) -> Node:
    return as_size(mul(*sizes))


def _word(matrix: Matrix, word: str) -> Matrix:
    """One word of a matrix, without its coefficient."""
    return matrix.like([(word, UNIT)])


def kronecker(ring: Ring, *factors: Matrix) -> Matrix:
    """The Kronecker product of normal forms, multiplied out."""
    terms = []
    for words in product(*(factor.terms for factor in factors)):
        ring.goal.spend()
        scale = Poly.product(factor.terms[word] for factor, word in zip(factors, words))
        terms.append(_of_words(ring, list(map(_word, factors, words))) * scale)
    rows, columns = (_size(sizes) for sizes in zip(*(factor.shape for factor in factors)))
    return total(terms, rows, columns)


def _of_words(ring: Ring, words: list[Matrix]) -> Matrix:
    alphabet = ring.alphabet
    factors = [part for word in words if not word.is_scalar for part in alphabet.factors.get(word.leading_word, [word])]
    if all(factor.is_identity for factor in factors):
        return identity(_size([factor.rows for factor in factors]))
    match factors:
        case [only]:
            return only
        case [column, row] if column.columns == row.rows == ONE:
            return column @ row
        case [row, column] if column.columns == row.rows == ONE:
            return column @ row
    letter = alphabet.letter(reduce(partial(make, "kronecker"), map(alphabet.node, factors)))
    alphabet.factors[letter] = tuple(factors)
    alphabet.contract = _contracted
    return alphabet.matrix(letter)


def vec(ring: Ring, matrix: Matrix) -> Matrix:
    """The columns of a normal form, one above another."""
    terms = (_vec_of_word(ring, _word(matrix, word)) * scale for word, scale in matrix.terms.items())
    return total(terms, _size(matrix.shape), ONE)


def _vec_of_word(ring: Ring, word: Matrix) -> Matrix:
    alphabet = ring.alphabet
    if ONE in word.shape:
        return word if word.columns == ONE else word.T
    match [alphabet.matrix(piece) for piece in alphabet.pieces(word.leading_word, ONE)]:
        case [column, row]:
            return kronecker(ring, ring.normal(row.T), column)
    letter = alphabet.letter(make("vec", alphabet.node(word)))
    alphabet.stacked[letter] = word
    alphabet.contract = _contracted
    return alphabet.matrix(letter)


def _factors(ring: Ring, letter: str) -> list[Matrix]:
    """Those of a letter that is a Kronecker product, which is transposed factor by factor."""
    factors = ring.alphabet.factors.get(untransposed(letter), ())
    return [factor.T if is_transposed(letter) else factor for factor in factors]


def _contracted(ring: Ring, matrix: Matrix) -> Matrix:
    terms = []
    for word, scale in matrix.terms.items():
        simpler = _simpler(ring, word)
        terms.append(matrix.term(word) if simpler is None else ring.normal(simpler) * scale)
    return total(terms, *matrix.shape)


def _simpler(ring: Ring, word: str) -> Matrix | None:
    """The word with one letter, or else two adjacent ones, rewritten."""
    alphabet = ring.alphabet
    for start in range(len(word)):
        for end, rewrite in ((start + 1, _renewed), (start + 2, _merged_either_way)):
            if end <= len(word) and (new := rewrite(ring, word[start:end])) is not None:
                ring.goal.spend()
                return alphabet.matrix(word[:start], new.rows) @ new @ alphabet.matrix(word[end:], new.columns)
    return None


def _renewed(ring: Ring, letter: str) -> Matrix | None:
    """The letter with its parts in normal form, if they are not."""
    if factors := _factors(ring, letter):
        new = kronecker(ring, *map(ring.normal, factors))
    elif inside := ring.alphabet.stacked.get(untransposed(letter)):
        column = vec(ring, ring.normal(inside))
        new = column.T if is_transposed(letter) else column
    else:
        return None
    return None if new.terms == {letter: UNIT} else new


def _merged_either_way(ring: Ring, pair: str) -> Matrix | None:
    if (merged := _merged(ring, *pair)) is not None:
        return merged
    transposed = _merged(ring, *flip(pair))
    return None if transposed is None else transposed.T


def _merged(ring: Ring, left: str, right: str) -> Matrix | None:
    """(A ⊗ B)(C ⊗ D) = AC ⊗ BD, (A ⊗ B) vec X = vec(B X A^T), and vec(X)^T vec(Y) = tr(X^T Y)."""
    alphabet = ring.alphabet
    firsts, seconds, x = _factors(ring, left), _factors(ring, right), alphabet.stacked.get(right)
    if x and (other := alphabet.stacked.get(flip(left))) and other.shape == x.shape:
        return constant(ring.trace(other.T @ x))
    if not firsts:
        return None
    widths = [factor.columns for factor in firsts]
    if x and widths == [x.columns, x.rows]:
        a, b = firsts
        return vec(ring, ring.times(b, x, a.T))
    if widths == [factor.rows for factor in seconds]:
        return kronecker(ring, *map(ring.times, firsts, seconds))
    if widths.count(ONE) == len(widths) - 1:  # a plain matrix C is 1 ⊗ C, or C ⊗ 1
        plain = alphabet.matrix(right)
        return kronecker(ring, *(factor if factor.columns == ONE else ring.times(factor, plain) for factor in firsts))
    return None


def as_kronecker(ring: Ring, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    """A and B, if the normal form is A ⊗ B multiplied out."""
    if matrix.is_zero or not (leading := ring.alphabet.factors.get(matrix.leading_word)):
        return None
    head, *others = leading
    tail = kronecker(ring, *others)
    firsts, seconds = [], []
    for word, scale in matrix.terms.items():
        first, *rest = ring.alphabet.factors.get(word) or [identity(head.rows), identity(tail.rows)]
        second = kronecker(ring, *rest)
        if (first.shape, second.shape) != (head.shape, tail.shape):
            return None
        if second.terms == tail.terms:
            firsts.append(first * scale)
        if first.terms == head.terms:
            seconds.append(second * scale)
    a, b = total(firsts, *head.shape), total(seconds, *tail.shape)
    if b.is_monomial:
        b = tail
    elif ring.nonzero(matrix.leading_coefficient):
        b *= reciprocal(matrix.leading_coefficient)
    return (a, b) if (kronecker(ring, a, b) - matrix).is_zero else None


def as_kronecker_of_squares(ring: Ring, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    factors = as_kronecker(ring, matrix)
    return factors if factors and all(factor.is_square for factor in factors) else None
