"""Word vectors that say how well a word suits the whole line, beyond the word just before it.

They make a recurrent network with no matrices. Each word of the line changes a memory, and the last
one reads it; the products are elementwise:

    line   = READ[word] * memory + ADD[word]
    memory = KEEP[word] * memory + STORE[word]

A candidate's score is the dot product of `line` and `OUTPUT[candidate]`. So one score covers
skip-grams, word classes, topic and association.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import kernel, vector_kernel
from nextword.model.tables import Floats
from nextword.simd import rows_of
from nextword.text.characters import Bytes
from nextword.text.shapes import SMALL
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import END, START

Rows = NDArray[np.uint16]

WIDTH = 64
KEEP, STORE, READ, ADD, OUTPUT, TABLES = range(6)
_dot, _multiply_add = rows_of(WIDTH)


class Vectors(NamedTuple):
    rows: Rows
    """The row of each word id."""
    codes: NDArray[np.int8]
    """By row, table, member of the ensemble, and dimension."""
    scales: Floats
    """By row and table."""


def assign_rows(words: Strings, shapes: Bytes, frequent: Ids, row_count: int) -> Rows:
    """Give each frequent word a row. The others share the rest, by ending and by case."""
    rows = _shared_rows(words, shapes, len(frequent), row_count - len(frequent))
    rows[frequent] = np.arange(len(frequent))
    rows[START] = rows[END]
    return rows


@kernel
def _shared_rows(words: Strings, shapes: Bytes, first: int, count: int) -> Rows:
    rows = np.empty(len(shapes), np.uint16)
    for word in range(len(rows)):
        end = words.offsets[word + 1] - 1
        letters = 2 if words.text[end - 1] < 0x80 else 4
        code = 0
        for at in range(max(words.offsets[word], end - letters), end):
            code = code * 131 + words.text[at]
        rows[word] = first + (2 * (code % (count // 2 - 1 | 1)) + (shapes[word] != SMALL))
    return rows


@kernel
def suitabilities(vectors: Vectors, history: Ids, words: Ids) -> Floats:
    """Return the score of each word after the last line of `history`."""
    line = np.zeros((vectors.codes.shape[2], WIDTH), np.float32)
    _fill_line(vectors, history, line)
    scores = np.empty(len(words), np.float32)
    for place, word in enumerate(words):
        scores[place] = _score(vectors, line, word)
    return scores


@vector_kernel
def _fill_line(vectors: Vectors, history: Ids, line: Floats) -> None:
    first = len(history) - 1
    while first > 0 and history[first] != START:
        first -= 1
    for member in range(len(line)):
        parts = line[member]
        for at in range(first, len(history)):
            row = vectors.rows[history[at]]
            factor, term = (READ, ADD) if at == len(history) - 1 else (KEEP, STORE)
            codes, scales = vectors.codes[row], vectors.scales[row]
            _multiply_add(parts, scales[factor], parts, 0)
            _multiply_add(parts, codes[factor, member], parts, 0)
            _multiply_add(parts, scales[term], codes[term, member], parts)


@vector_kernel
def _score(vectors: Vectors, line: Floats, word: int) -> float:
    row, total = vectors.rows[word], np.float32(0)
    for member in range(len(line)):
        total += _dot(line[member], vectors.codes[row, OUTPUT, member])
    return total * vectors.scales[row, OUTPUT] / len(line)
