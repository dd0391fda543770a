"""Stage 3, scatter. In: a shard. Out: a row for each of its positions, grouped by partition.

A row holds the n-gram that starts at a position, then the word before it and the shape of its
second word. With the word before at hand, Kneser-Ney's continuation counts need no second sort.
A partition is a range of opening word pairs, so even the rows of `the` spread over many.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.bits import Cells, width_for
from nextword.counting.shards import FORM_MASK, SHOWS_CASE, SavedRows, Shard
from nextword.counting.vocabulary import Renumbering
from nextword.execution.storage import Store, Stored
from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import Bytes
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END, START

SHAPE_BITS = 2
_STRETCH_TOKENS = 1_400_000
_CACHED_ROWS = 1 << 15
"""Rows are put together so many at a time, which fit in the processor's cache."""
_SPLIT_BITS = 10


class RowLayout(NamedTuple):
    """Where each field lies in a row's 64-bit columns. Rows sort as their fields do."""

    order: int
    word_bits: int
    columns: Positions
    shifts: Positions

    @staticmethod
    def fitting(order: int, vocabulary_size: int) -> "RowLayout":
        word_bits = width_for(vocabulary_size - 1)
        columns, shifts, column, free = [], [], 0, 64
        for width in [word_bits] * (order + 1) + [SHAPE_BITS]:
            if width > free:
                column, free = column + 1, 64
            free -= width
            columns.append(column)
            shifts.append(free)
        return RowLayout(order, word_bits, np.array(columns), np.array(shifts))

    @property
    def width(self) -> int:
        return int(self.columns[-1]) + 1


class Rows(NamedTuple):
    cells: Cells
    weights: Ids | None = None
    """How many positions each row stands for, unless each stands for one."""

    @staticmethod
    def unpack(stored: Cells, layout: RowLayout) -> "Rows":
        """Stored rows have their weights, if any, in a further column."""
        if stored.shape[1] == layout.width:
            return Rows(stored)
        return Rows(stored[:, :-1].copy(), stored[:, -1].astype(np.uint32))

    @staticmethod
    def join(parts: Sequence["Rows"]) -> "Rows":
        cells = np.concatenate([part.cells for part in parts])
        if all(part.weights is None for part in parts):
            return Rows(cells)
        return Rows(cells, np.concatenate([part.weights_of(slice(None)) for part in parts]))

    @property
    def size(self) -> int:
        return len(self.cells)

    def weights_of(self, chosen: Ids | slice) -> Ids:
        """Return the weights in the order of `chosen`, which must name every row."""
        return np.ones(self.size, np.uint32) if self.weights is None else self.weights[chosen]


@dataclass
class TextStretch:
    """Some positions of a shard: all of them, unless it has a very long line."""

    tokens: Stored
    renumbering: Renumbering
    first: int
    size: int
    weights: Stored | None

    def pairs(self, places: Positions) -> Ids:
        tokens = self.tokens[max(self.first - 1, 0) : self.first + self.size]
        return self.renumbering.apply(tokens[[np.maximum(places - 1, 0), places]])

    def fields(self, order: int) -> tuple[list[Ids], Ids | None]:
        """Return the words of each n-gram, the word before it and its second word's shape."""
        lead = min(self.first, 2)
        tokens = self.tokens[self.first - lead : self.first + self.size + order]
        # Two line ends go before the tokens: one opens the first line, one is the word before it.
        words = np.full(len(tokens) + order + 1, END, np.uint32)
        shapes = np.empty(len(tokens), np.uint32)
        _renumber(tokens, self.renumbering.words[:], self.renumbering.shapes[:], words[2:], shapes)
        openers = words[1:].copy()
        openers[openers == END] = START
        fields = [openers, *(words[1 + place :] for place in range(1, order)), words, shapes]
        own = slice(self.first, self.first + self.size)
        weights = None if self.weights is None else self.weights[own].astype(np.uint32)
        return [field[lead : lead + self.size] for field in fields], weights


@dataclass
class SavedStretch:
    """Like `TextStretch`, for rows from a count file or a word list."""

    rows: SavedRows
    renumbering: Renumbering
    size: int

    def pairs(self, places: Positions) -> Ids:
        return self.renumbering.apply(self.rows.pairs()[:, places])

    def fields(self, order: int) -> tuple[list[Ids], Ids]:
        *forms, shapes, weights = self.rows.fields(order)
        words = self.renumbering.words[:]
        return [*(words.take(field) for field in forms), shapes], weights


Stretch = TextStretch | SavedStretch


def stretches_of(shard: Shard, renumbering: Renumbering) -> list[Stretch]:
    tokens = shard.tokens
    return [SavedStretch(rows, renumbering, rows.size) for rows in shard.saved] + [
        TextStretch(
            tokens, renumbering, first, min(_STRETCH_TOKENS, len(tokens) - first), shard.weights
        )
        for first in range(0, len(tokens), _STRETCH_TOKENS)
    ]


class Partitioning(NamedTuple):
    """Opening pairs fall into buckets, in order: one for a rare first word, many for a frequent."""

    first_buckets: Ids
    """The first bucket of each word, followed by the number of buckets."""
    of_bucket: NDArray[np.uint16]


@dataclass
class ScatteredRows:
    rows: Stored
    offsets: Ids
    """Where each partition starts, and the last one stops."""


def sample_pairs(stretch: Stretch, stride: int) -> Ids:
    """Return the first and the second words of about one row in `stride`."""
    random = np.random.default_rng(stretch.size)
    return stretch.pairs(random.integers(stretch.size, size=stretch.size // stride + 1))


def plan_partitions(pairs: Ids, partitions: int, layout: RowLayout, words: int) -> Partitioning:
    """Cut the opening pairs into ranges with about as many rows each, judging by a sample."""
    first, second = pairs
    first[first == END] = START
    is_frequent = np.bincount(first, minlength=words) > len(first) / partitions / 2
    bucket_counts = np.where(is_frequent, 1 << min(layout.word_bits, _SPLIT_BITS), 1)
    first_buckets = np.append(0, np.cumsum(bucket_counts)).astype(np.uint32)
    buckets = _buckets(first, second, first_buckets, layout.word_bits)
    sizes = np.bincount(buckets, minlength=first_buckets[-1])
    of_bucket = np.minimum((np.cumsum(sizes) - sizes) * partitions // len(first), partitions - 1)
    return Partitioning(first_buckets, of_bucket.astype(np.uint16))


def scatter(
    stretch: Stretch, layout: RowLayout, partitioning: Partitioning, store: Store
) -> ScatteredRows:
    fields, weights = stretch.fields(layout.order)
    sizes = np.zeros(int(partitioning.of_bucket[-1]) + 1, np.int64)
    partitions = _partitions(fields[0], fields[1], partitioning, layout.word_bits, sizes)
    offsets = np.concatenate(([0], np.cumsum(sizes)))
    rows = np.empty((stretch.size, layout.width + (weights is not None)), np.uint64)
    places = offsets.copy()
    for first in range(0, stretch.size, _CACHED_ROWS):
        own = slice(first, first + _CACHED_ROWS)
        columns = np.zeros(rows[own].shape[::-1], np.uint64)
        for field, column, shift in zip(fields, layout.columns, layout.shifts, strict=True):
            _fill_field(columns[column], field[own], shift)
        if weights is not None:
            columns[-1] = weights[own]
        _distribute(columns, partitions[own], places, rows)
    return ScatteredRows(store.keep(rows)[0], offsets.astype(np.uint32))


@kernel
def _renumber(tokens: Ids, word_of: Ids, shape_of: Bytes, words: Ids, shapes: Ids) -> None:
    for index, token in enumerate(tokens):
        form = np.uint64(token & FORM_MASK)
        words[index] = word_of[form]
        shapes[index] = shape_of[form] * (token >= SHOWS_CASE)


@kernel
def _fill_field(column: Cells, field: Ids, shift: int) -> None:
    for index in range(len(column)):
        column[index] |= np.uint64(field[index]) << np.uint64(shift)


@kernel
def _buckets(first_words: Ids, second_words: Ids, first_buckets: Ids, word_bits: int) -> Positions:
    buckets = np.empty(len(second_words), np.int64)
    for index, second in enumerate(second_words):
        buckets[index] = _bucket(first_words[index], second, first_buckets, word_bits)
    return buckets


@kernel
def _partitions(
    first_words: Ids, second_words: Ids, plan: Partitioning, word_bits: int, sizes: Positions
) -> NDArray[np.uint16]:
    """Return the partition of each row, and count them in `sizes`."""
    partitions = np.empty(len(second_words), np.uint16)
    for index in range(len(partitions)):
        bucket = _bucket(first_words[index], second_words[index], plan.first_buckets, word_bits)
        partitions[index] = plan.of_bucket[np.uint64(bucket)]
    for partition in partitions:
        sizes[partition] += 1
    return partitions


@inner_kernel
def _bucket(first: int, second: int, first_buckets: Ids, word_bits: int) -> np.int64:
    word = np.uint64(first)
    start, stop = np.int64(first_buckets[word]), np.int64(first_buckets[word + np.uint64(1)])
    return start + (np.int64(second) >> max(0, word_bits - _SPLIT_BITS) & stop - start - 1)


@kernel
def _distribute(
    columns: Cells, partitions: NDArray[np.uint16], places: Positions, rows: Cells
) -> None:
    for index, partition in enumerate(partitions):
        place = np.uint64(places[partition])
        places[partition] += 1
        for column in range(len(columns)):
            rows[place, column] = columns[column, index]
