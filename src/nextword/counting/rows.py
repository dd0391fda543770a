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
from nextword.counting.shards import FORM_MASK, SHOWS_CASE, Shard
from nextword.counting.vocabulary import Renumbering
from nextword.kernels import kernel
from nextword.text.characters import Bytes
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END, START

SHAPE_BITS = 2
# A partition of this many rows is sorted within the processor's cache.
_PARTITION_ROWS = 1 << 17
_MAX_PARTITIONS = 1024
_SAMPLES_PER_PARTITION = 128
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


class Partitioning(NamedTuple):
    """Opening pairs fall into buckets, in order: one for a rare first word, many for a frequent."""

    first_buckets: Ids
    """Of each word, and the number of buckets at the end."""
    of_bucket: NDArray[np.uint16]


@dataclass
class ScatteredRows:
    rows: Cells
    offsets: Positions

    def partition(self, index: int) -> Cells:
        return self.rows[self.offsets[index] : self.offsets[index + 1]]


def plan_partitions(
    shards: Sequence[Shard], renumberings: Sequence[Renumbering], layout: RowLayout, words: int
) -> Partitioning:
    """Cut the opening pairs into ranges with about as many rows each, judging by a sample."""
    rows = sum(len(shard.tokens) for shard in shards)
    partitions = min(_MAX_PARTITIONS, rows // _PARTITION_ROWS + 1)
    stride = rows // (partitions * _SAMPLES_PER_PARTITION) + 1
    samples, random = [], np.random.default_rng(0)
    for shard, renumbering in zip(shards, renumberings, strict=True):
        places = random.integers(len(shard.tokens) - 1, size=len(shard.tokens) // stride + 1)
        samples.append(renumbering.words[shard.tokens[[places, places + 1]] & FORM_MASK])
    first, second = np.concatenate(samples, axis=1)
    first[first == END] = START
    is_frequent = np.bincount(first, minlength=words) > len(first) / partitions / 2
    bucket_counts = np.where(is_frequent, 1 << min(layout.word_bits, _SPLIT_BITS), 1)
    first_buckets = np.append(0, np.cumsum(bucket_counts)).astype(np.uint32)
    buckets = _buckets(first, second, first_buckets, layout.word_bits)
    sizes = np.bincount(buckets, minlength=first_buckets[-1])
    of_bucket = np.minimum((np.cumsum(sizes) - sizes) * partitions // len(first), partitions - 1)
    return Partitioning(first_buckets, of_bucket.astype(np.uint16))


def scatter(
    tokens: Ids, renumbering: Renumbering, layout: RowLayout, partitioning: Partitioning
) -> ScatteredRows:
    # Two line ends go before the tokens: one opens the first line, and one is the word before it.
    words = np.full(len(tokens) + layout.order + 1, END, np.uint32)
    shapes = np.empty(len(tokens), np.uint32)
    _renumber(tokens, renumbering.words, renumbering.shapes, words[2:], shapes)
    openers = words[1:].copy()
    openers[openers == END] = START
    fields = [openers, *(words[1 + place :] for place in range(1, layout.order)), words, shapes]

    columns = np.zeros((layout.columns[-1] + 1, len(tokens)), np.uint64)
    for field, column, shift in zip(fields, layout.columns, layout.shifts, strict=True):
        _fill_field(columns[column], field, shift)
    buckets = _buckets(openers, words[2:], partitioning.first_buckets, layout.word_bits)
    partitions = partitioning.of_bucket.take(buckets[: len(tokens)])
    sizes = np.bincount(partitions, minlength=partitioning.of_bucket[-1] + 1)
    offsets = np.concatenate(([0], np.cumsum(sizes)))
    rows = np.empty(columns.shape[::-1], np.uint64)
    _distribute(columns, partitions, offsets.copy(), rows)
    return ScatteredRows(rows, offsets)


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
    shift = max(0, word_bits - _SPLIT_BITS)
    for index, second in enumerate(second_words):
        first = np.uint64(first_words[index])
        start, stop = np.int64(first_buckets[first]), np.int64(first_buckets[first + np.uint64(1)])
        buckets[index] = start + (np.int64(second) >> shift & stop - start - 1)
    return buckets


@kernel
def _distribute(
    columns: Cells, partitions: NDArray[np.uint16], places: Positions, rows: Cells
) -> None:
    for index, partition in enumerate(partitions):
        place = np.uint64(places[partition])
        places[partition] += 1
        for column in range(len(columns)):
            rows[place, column] = columns[column, index]
