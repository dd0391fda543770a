"""Word vectors that say how well a word suits the whole line, beyond the word just before it.

The line's vector is the sum of a vector for each of the last few words, which depends on its place,
and of a fading memory of all the words; negative parts are then cut off. Its product with a word's
own vector is that word's score. So one score covers skip-grams, word classes and topic.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import kernel, vector_kernel
from nextword.model.tables import Floats
from nextword.text.characters import Bytes
from nextword.text.shapes import SMALL
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import END, START

Rows = NDArray[np.uint16]

WIDTH = 64
PLACES = 3
MEMORY, OUTPUT, TABLES = PLACES, PLACES + 1, PLACES + 2
"""After the tables for each place come those for the memory, and for the word that is scored."""

# Some parts of the memory last two words, and some thirty. The gain gives all the same spread.
FADING = (1 - np.geomspace(0.5, 0.03, WIDTH)).astype(np.float32)
GAIN = np.sqrt(1 - FADING**2)


class Vectors(NamedTuple):
    rows: Rows
    """Of each word id."""
    codes: NDArray[np.int8]
    """By row, table, member of the ensemble, and part."""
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


@vector_kernel
def fill_line_vector(vectors: Vectors, history: Ids, line: Floats) -> None:
    """Fill `line`, which holds zeros and has a row for each member."""
    first = len(history) - 1
    while first > 0 and history[first] != START:
        first -= 1
    for member in range(len(line)):
        parts = line[member]
        for at in range(first, len(history)):
            row = vectors.rows[history[at]]
            codes, scale = vectors.codes[row, MEMORY, member], vectors.scales[row, MEMORY]
            for part in range(WIDTH):
                parts[part] = FADING[part] * parts[part] + GAIN[part] * scale * codes[part]
        for place in range(min(PLACES, len(history) - first)):
            row = vectors.rows[history[len(history) - 1 - place]]
            codes, scale = vectors.codes[row, place, member], vectors.scales[row, place]
            for part in range(WIDTH):
                parts[part] += scale * codes[part]
        for part in range(WIDTH):
            parts[part] = max(parts[part], np.float32(0))


@vector_kernel
def suitability(vectors: Vectors, line: Floats, word: int) -> float:
    row, total = vectors.rows[word], np.float32(0)
    for member in range(len(line)):
        codes, parts = vectors.codes[row, OUTPUT, member], line[member]
        for part in range(WIDTH):
            total += parts[part] * np.float32(codes[part])
    return total * vectors.scales[row, OUTPUT] / len(line)
