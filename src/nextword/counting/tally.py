"""Stage 5, count. In: the rows of one partition. Out: its n-grams of each order from 2, sorted."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.bits import Cells
from nextword.counting.partitions import Partition
from nextword.counting.rows import SHAPE_BITS, RowLayout, Rows
from nextword.counting.sorting import sort_rows
from nextword.kernels import kernel
from nextword.text.characters import Bytes
from nextword.text.shapes import CAPITALS, SMALL
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, START, UNKNOWN

# Counts of counts go up to this count, which also takes in all higher ones.
MAX_TRACKED_COUNT = 63
_MIN_CASE_VOTES = 2
_LISTED = 2**32 - 1


class Tally(NamedTuple):
    """One entry for each n-gram of one order that pruning keeps."""

    words: Ids
    """The last word."""
    counts: Ids
    adjusted: Ids
    """Kneser-Ney's count: distinct words before it, or the count at top order or a line's start."""
    totals: Ids
    """The sum of `adjusted` over the n-grams that extend it, pruned or not."""
    fanouts: Ids
    """How many n-grams that extend it are kept."""


@dataclass
class PartitionCounts:
    first_words: Ids
    """The first word of each bigram."""
    tallies: list[Tally]
    counts_of_counts: NDArray[np.int64]
    """By order from 2, then plain or adjusted, then count. Pruned n-grams are included."""
    case_exceptions: Ids
    """Rows of previous word, word and shape, where that is not the word's usual shape."""
    listed: Ids
    """Two rows: the words that a word list gives without a context, and their counts."""


class _Runs(NamedTuple):
    """Facts about each sorted row, worked out once and used in counting every order."""

    shared: Bytes
    """How many leading words it shares with the next row."""
    lengths: Bytes
    """How many of its words come before the line ends."""
    repeats: Ids
    """One past the last row with the same word before it; 0 if there is none.

    `_LISTED` marks a row from a word list, whose uses all count as having different words before.
    """


def count_partition(
    partition: Partition, layout: RowLayout, thresholds: tuple[int, ...], usual_shapes: Bytes
) -> PartitionCounts:
    """Count one partition. Bigrams are all kept: the unigrams' counts come from them."""
    rows = partition.rows
    return count_sorted(rows, sort_rows(rows.cells, layout), layout, thresholds, usual_shapes)


def count_sorted(
    rows: Rows, ranking: Ids, layout: RowLayout, thresholds: tuple[int, ...], usual_shapes: Bytes
) -> PartitionCounts:
    """Count a partition whose rows `sort_rows` has ranked."""
    fields, weights = unpack_fields(rows.cells, ranking, layout), rows.weights_of(ranking)
    words, before, shapes = fields[: layout.order], fields[-2], fields[-1]
    runs = _find_runs(words, before, np.zeros(len(usual_shapes), np.uint32))
    listed = np.empty((2, 0), np.uint32)
    if rows.weights is not None:  # See `counting/weights.py` for the rows of a word list.
        own = np.flatnonzero(before == START)
        runs.lengths[own], runs.repeats[own] = (words[:, own] != START).sum(axis=0), _LISTED
        alone = own[runs.lengths[own] == 1]
        listed = np.array([words[0, alone], weights[alone]])

    tallies: list[Tally] = []
    counts_of_counts = np.zeros((layout.order - 1, 2, MAX_TRACKED_COUNT + 1), np.int64)
    from_longer = np.zeros((2, rows.size), np.uint32)
    found = np.empty((rows.size + 1, len(Tally._fields)), np.uint32)
    for order in range(layout.order, 1, -1):
        threshold = thresholds[order - 1] if order > 2 else 0
        kept = _tally(
            words, weights, runs, order, threshold, from_longer, found, counts_of_counts[order - 2]
        )
        last_rows, *columns = (column.copy() for column in found[:kept].T)
        tallies.insert(0, Tally(words[order - 1].take(last_rows), *columns))
    exceptions = _case_exceptions(words, shapes, weights, last_rows, usual_shapes)
    return PartitionCounts(words[0].take(last_rows), tallies, counts_of_counts, exceptions, listed)


@kernel
def unpack_fields(rows: Cells, order: Ids, layout: RowLayout) -> Ids:
    """Return an array for each field, of the rows at the positions in `order`."""
    fields = np.empty((len(layout.columns), len(order)), np.uint32)
    column = np.empty(len(order), np.uint64)
    for field in range(len(fields)):
        if field == 0 or layout.columns[field] != layout.columns[field - 1]:
            source = np.uint64(layout.columns[field])
            for index, row in enumerate(order):
                column[index] = rows[row, source]
        width = SHAPE_BITS if field == len(fields) - 1 else layout.word_bits
        shift, mask = np.uint64(layout.shifts[field]), np.uint64((1 << width) - 1)
        values = fields[field]
        for index in range(len(column)):
            values[index] = column[index] >> shift & mask
    return fields


@kernel
def _find_runs(words: Ids, before: Ids, last_seen: Ids) -> _Runs:
    order, rows = words.shape
    shared, lengths = np.full(rows, order, np.uint8), np.full(rows, order, np.uint8)
    for place in range(order - 1, -1, -1):
        here, following = words[place], words[place, 1:]
        for row in range(len(following)):
            shared[row] = place if here[row] != following[row] else shared[row]
        for row in range(rows):
            lengths[row] = place + 1 if here[row] == END else lengths[row]
    shared[-1] = 0
    repeats = np.empty(rows, np.uint32)
    for row, word in enumerate(before):
        repeats[row] = last_seen[word]
        last_seen[word] = row + 1
    return _Runs(shared, lengths, repeats)


@kernel
def _tally(
    words: Ids,
    weights: Ids,
    runs: _Runs,
    order: int,
    threshold: int,
    from_longer: Ids,
    found: Ids,
    counts_of_counts: NDArray[np.int64],
) -> int:
    """Fill `found` with the last row and the counts of each kept n-gram, and return their number.

    `from_longer` holds the adjusted counts and the kept marks of the order above, and is left
    holding this order's. Nothing branches, since where a run ends cannot be predicted.
    """
    shared, lengths, repeats = runs
    openers, longer_counts, longer_kept = words[0], from_longer[0], from_longer[1]
    is_top = order == len(words)
    kept = length = count = distinct = total = fanout = 0
    for row in range(len(shared)):
        distinct += weights[row] if repeats[row] == _LISTED else repeats[row] <= row - length
        length += 1
        count += weights[row]
        total += longer_counts[row]
        fanout += longer_kept[row]
        adjusted = count if is_top | (openers[row] == START) else distinct
        entry = np.uint64(kept)
        found[entry, 0], found[entry, 1], found[entry, 2] = row, count, adjusted
        found[entry, 3], found[entry, 4] = total, fanout

        ends = shared[row] < order
        is_ngram = ends & (lengths[row] >= order)
        counts_of_counts[0, np.uint64(min(count, MAX_TRACKED_COUNT))] += is_ngram
        counts_of_counts[1, np.uint64(min(adjusted, MAX_TRACKED_COUNT))] += is_ngram
        is_kept = is_ngram & (count > threshold)
        longer_counts[row], longer_kept[row] = adjusted * is_ngram, is_kept
        kept += is_kept
        carry = ends - 1
        length, count, distinct = length & carry, count & carry, distinct & carry
        total, fanout = total & carry, fanout & carry
    return kept


@kernel
def _case_exceptions(
    words: Ids, shapes: Ids, weights: Ids, last_rows: Ids, usual_shapes: Bytes
) -> Ids:
    exceptions = np.empty((len(last_rows), 3), np.uint32)
    votes = np.zeros(CAPITALS + 1, np.int64)
    count = first = 0
    for last in last_rows:
        if last - first + weights[last] >= _MIN_CASE_VOTES and words[1, last] != UNKNOWN:
            usual = best = usual_shapes[words[1, last]]
            for shape in range(len(votes)):
                votes[shape] = 0
            for row in range(first, last + 1):
                votes[shapes[np.uint64(row)]] += weights[np.uint64(row)]
            for shape in range(SMALL, CAPITALS + 1):
                best = shape if votes[shape] > votes[best] else best
            if best != usual and votes[best] >= _MIN_CASE_VOTES:
                exceptions[count, 0], exceptions[count, 1] = words[0, last], words[1, last]
                exceptions[count, 2] = best
                count += 1
        first = last + 1
    return exceptions[:count].copy()
