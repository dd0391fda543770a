"""The counts of a corpus, and the function that calls the counting stages in turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nextword.counting.partitions import map_partitions
from nextword.counting.rows import RowLayout
from nextword.counting.shards import Shard
from nextword.counting.tally import MAX_TRACKED_COUNT, Tally, count_partition
from nextword.counting.vocabulary import MAX_COUNT, CorpusVocabulary
from nextword.errors import NextwordError
from nextword.execution.storage import Stored
from nextword.execution.workspace import Workspace
from nextword.kernels import kernel
from nextword.text.shapes import shapes_of
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END

MAX_NGRAMS = 2**32 - 1
"""The most n-grams of one order, since suffix links have 32 bits."""


@dataclass
class CountedLevel:
    """The kept n-grams of one order, sorted by context and then by last word. See `Tally`."""

    words: Ids
    counts: Ids
    adjusted: Ids
    totals: Ids
    starts: Positions
    """Entries `starts[i]` up to `starts[i + 1]` of the next level extend n-gram `i`."""
    counts_of_counts: NDArray[np.int64]
    """How many n-grams, pruned or not, have each count (row 0) and adjusted count (row 1)."""


@dataclass
class NgramCounts:
    levels: list[CountedLevel]
    """From unigrams up. The position of a unigram is its word id."""
    case_exceptions: Ids


def count_ngrams(
    shards: Sequence[Shard],
    vocabulary: CorpusVocabulary,
    thresholds: tuple[int, ...],
    workspace: Workspace,
) -> NgramCounts:
    """Count up to order `len(thresholds)`, keeping n-grams seen more often than their threshold.

    Thresholds must not fall as the order rises, so that a kept n-gram's prefix and suffix are kept.
    """
    order, size = len(thresholds), vocabulary.words.size
    layout = RowLayout.fitting(max(order, 2), size)
    shapes = shapes_of(vocabulary.spellings)
    job = partial(count_partition, layout=layout, thresholds=thresholds, usual_shapes=shapes)

    unigrams = Tally(np.arange(size, dtype=np.uint32), *np.full((4, size), 0, np.uint32))
    bigram_threshold = thresholds[1] if order > 1 else 0
    pieces: list[list[Sequence[Stored]]] = [[] for _ in range(order)]
    counts_of_counts = np.zeros((layout.order - 1, 2, MAX_TRACKED_COUNT + 1), np.int64)
    exceptions, listed = [], np.zeros(size, np.uint32)
    for part in map_partitions(job, shards, vocabulary, layout, workspace):
        bigrams = part.tallies[0]
        _add_to_unigrams(unigrams, part.first_words, bigrams, bigram_threshold)
        np.add.at(listed, *part.listed)
        if bigram_threshold:
            kept = bigrams.counts > bigram_threshold
            part.tallies[0] = Tally(*(column[kept] for column in bigrams))
        for own, tally in zip(pieces[1:], part.tallies, strict=False):
            own.append(workspace.scratch.keep(*tally))
        counts_of_counts += part.counts_of_counts
        exceptions.append(part.case_exceptions)
    _add_word_lists(unigrams, listed)
    if order == 1:
        unigrams = unigrams._replace(adjusted=unigrams.counts, fanouts=unigrams.fanouts * 0)
    pieces[0].append(unigrams)
    histograms = [_histogram(unigrams.counts, unigrams.adjusted), *counts_of_counts]

    def join(level: int) -> CountedLevel:
        return _join(pieces[level], histograms[level], workspace)

    return NgramCounts(list(workspace.stream(join, range(order))), np.concatenate(exceptions))


def _add_word_lists(unigrams: Tally, listed: Ids) -> None:
    """Where a list's counts would dwarf those of a text, the text is raised to weigh as much."""
    adjusted = unigrams.adjusted.astype(np.int64)
    factor = max(1, int(listed.sum()) // int(adjusted.sum())) if unigrams.counts[END] else 1
    unigrams.adjusted[:] = np.minimum(adjusted * factor + listed, MAX_COUNT)
    unigrams.counts[:] += listed


def _join(
    pieces: list[Sequence[Stored]], histogram: NDArray[np.int64], workspace: Workspace
) -> CountedLevel:
    """Put the stored tallies of one order end to end, and empty `pieces`."""
    count = sum(len(piece[0]) for piece in pieces)
    if count > MAX_NGRAMS:
        raise NextwordError(
            f"A model holds at most {MAX_NGRAMS:,} n-grams of one order, and this one would have "
            f"{count:,}. Raise the counts of --prune."
        )
    words, counts, adjusted, totals = (workspace.zeros(count, np.uint32) for _ in range(4))
    starts, first = workspace.zeros(count + 1, np.int64), 0
    while pieces:
        *columns, fanouts = pieces.pop(0)
        stop = first + len(fanouts)
        for whole, column in zip((words, counts, adjusted, totals), columns, strict=True):
            whole[first:stop] = column[:]
        np.cumsum(fanouts[:], out=starts[first + 1 : stop + 1])
        starts[first + 1 : stop + 1] += starts[first]
        first = stop
        workspace.page_out_if_needed()
    return CountedLevel(words, counts, adjusted, totals, starts, histogram)


def _histogram(*counts: Ids) -> NDArray[np.int64]:
    capped = (np.minimum(column[column > 0], MAX_TRACKED_COUNT) for column in counts)
    return np.array([np.bincount(column, minlength=MAX_TRACKED_COUNT + 1) for column in capped])


@kernel
def _add_to_unigrams(unigrams: Tally, first_words: Ids, bigrams: Tally, threshold: int) -> None:
    for index, first in enumerate(first_words):
        last = bigrams.words[index]
        unigrams.counts[last] += bigrams.counts[index]
        unigrams.adjusted[last] += 1
        unigrams.totals[first] += bigrams.adjusted[index]
        unigrams.fanouts[first] += bigrams.counts[index] > threshold
