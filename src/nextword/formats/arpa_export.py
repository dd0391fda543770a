"""Writing a model as an ARPA file, the text format that KenLM and speech toolkits read."""

from typing import BinaryIO

import numpy as np

from nextword.corpus.reading import MIXED
from nextword.file_kinds import Kind
from nextword.files import PathLike, gzipped_by_name
from nextword.kernels import inner_kernel, kernel
from nextword.model.model import Model
from nextword.model.tables import Floats, Table
from nextword.outputs import Output
from nextword.text.characters import Bytes
from nextword.text.strings import Ids, Strings

SCORES_NOTE = b"# These values are scores: they order words, but do not sum to one.\n"
LANGUAGE_NOTE = b"# nextword language: "
_BATCH = 1 << 16
_DECIMALS = 7
_NUMBER_BYTES = 32
_TAB, _NEWLINE, _SPACE, _MINUS, _POINT, _ZERO = b"\t\n -.0"


def export_arpa(model: Model, path: PathLike) -> None:
    """Write the model's folded tokens and stored values. A name ending in .gz is compressed.

    >>> nextword.export_arpa(predictor.model, "model.arpa")
    """
    output = Output(path, Kind.ARPA)
    output.check([model.file.name])
    tables = model.tables()
    with output.open() as file, gzipped_by_name(file, path) as target:
        target.write(LANGUAGE_NOTE + f"{model.language or MIXED}\n".encode())
        target.write(b"" if model.normalised else SCORES_NOTE)
        _write(tables, model.vocabulary.tokens, target)


def _write(tables: list[Table], words: Strings, file: BinaryIO) -> None:
    tables = [table for table in tables if len(table.words)]
    counts = "".join(f"ngram {order}={len(table.words)}\n" for order, table in enumerate(tables, 1))
    file.write(f"\\data\\\n{counts}".encode())
    lengths = np.diff(words.offsets)
    for order, table in enumerate(tables, 1):
        file.write(f"\n\\{order}-grams:\n".encode())
        for first in range(0, len(table.words), _BATCH):
            batch = slice(first, min(first + _BATCH, len(table.words)))
            ngrams = _ngrams(tables[:order], np.arange(batch.start, batch.stop))
            text = np.empty(lengths[ngrams].sum() + 2 * _NUMBER_BYTES * len(ngrams), np.uint8)
            size = _format(ngrams, table.probabilities[batch], table.backoffs[batch], words, text)
            file.write(text[:size].data)
    file.write(b"\n\\end\\\n")


def _ngrams(tables: list[Table], positions: np.ndarray) -> Ids:
    """Return a row of word ids for some n-grams of the last table."""
    columns = [tables[-1].words[positions]]
    for table in reversed(tables[:-1]):
        positions = table.starts.searchsorted(positions, "right") - 1
        columns.insert(0, table.words[positions])
    return np.column_stack(columns)


@kernel
def _format(
    ngrams: Ids, probabilities: Floats, backoffs: Floats, words: Strings, text: Bytes
) -> int:
    at = 0
    for row in range(len(ngrams)):
        at = _put_number(text, at, min(probabilities[row], 0.0))
        for place, word in enumerate(ngrams[row]):
            text[at] = _SPACE if place else _TAB
            at += 1
            for letter in range(words.offsets[word], words.offsets[word + 1] - 1):
                text[at] = words.text[letter]
                at += 1
        if backoffs[row] != 0:
            text[at] = _TAB
            at = _put_number(text, at + 1, backoffs[row])
        text[at] = _NEWLINE
        at += 1
    return at


@inner_kernel
def _put_number(text: Bytes, at: int, value: float) -> int:
    if value < 0:
        text[at] = _MINUS
        at += 1
    scaled = int(min(abs(value), 999.0) * 10**_DECIMALS + 0.5)
    whole_digits = 1 + (scaled >= 10 ** (_DECIMALS + 1)) + (scaled >= 10 ** (_DECIMALS + 2))
    stop = at + whole_digits + 1 + _DECIMALS
    for place in range(stop - 1, at - 1, -1):
        if place == at + whole_digits:
            text[place] = _POINT
        else:
            text[place] = _ZERO + scaled % 10
            scaled //= 10
    return stop
