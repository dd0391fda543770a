"""The counts of a corpus, and the function that calls the counting stages in turn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nextword.bits import Cells
from nextword.counting.rows import RowLayout, plan_partitions, scatter
from nextword.counting.shards import Shard
from nextword.counting.tally import MAX_TRACKED_COUNT, PartitionCounts, Tally, count_partition
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.counting.workspace import Result, Workspace
from nextword.kernels import kernel
from nextword.text.shapes import shapes_of
from nextword.text.strings import Ids, Positions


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
class Counts:
    levels: list[CountedLevel]
    """From unigrams up. The position of a unigram is its word id."""
    case_exceptions: Ids


def count_ngrams(
    shards: Sequence[Shard],
    vocabulary: CorpusVocabulary,
    thresholds: tuple[int, ...],
    workspace: Workspace,
) -> Counts:
    """Count up to order `len(thresholds)`, keeping n-grams seen more often than their threshold.

    Thresholds must not fall as the order rises, so that a kept n-gram's prefix and suffix are kept.
    """
    order, size = len(thresholds), vocabulary.words.size
    parts = _count_partitions(shards, vocabulary, thresholds, workspace)
    counts_of_counts = np.sum([part.counts_of_counts for part in parts], axis=0)
    exceptions = np.concatenate([part.case_exceptions for part in parts])

    unigrams = Tally(np.arange(size, dtype=np.uint32), *np.zeros((4, size), np.uint32))
    bigram_threshold = thresholds[1] if order > 1 else 0
    for part in parts:
        bigrams = part.tallies[0]
        _add_to_unigrams(unigrams, part.first_words, bigrams, bigram_threshold)
        if bigram_threshold:
            kept = bigrams.counts > bigram_threshold
            part.tallies[0] = Tally(*(column[kept] for column in bigrams))
    if order == 1:
        unigrams = unigrams._replace(adjusted=unigrams.counts, fanouts=unigrams.fanouts * 0)

    def join(level: int) -> CountedLevel:
        pieces = [part.tallies[level - 1] for part in parts] if level else [unigrams]
        words, counts, adjusted, totals, fanouts = map(np.concatenate, zip(*pieces, strict=True))
        starts = np.zeros(len(words) + 1, np.int64)
        np.cumsum(fanouts, out=starts[1:])
        histogram = counts_of_counts[level - 1] if level else _histogram(counts, adjusted)
        return CountedLevel(words, counts, adjusted, totals, starts, histogram)

    return Counts(list(workspace.stream(join, range(order))), exceptions)


def _count_partitions(
    shards: Sequence[Shard],
    vocabulary: CorpusVocabulary,
    thresholds: tuple[int, ...],
    workspace: Workspace,
) -> list[PartitionCounts]:
    layout = RowLayout.fitting(max(len(thresholds), 2), vocabulary.words.size)
    usual_shapes = shapes_of(vocabulary.spellings)

    def count(rows: Cells, _: Positions) -> PartitionCounts:
        return count_partition(rows, layout, thresholds, usual_shapes)

    return list(map_partitions(count, shards, vocabulary, layout, workspace))


def map_partitions(
    job: Callable[[Cells, Positions], Result],
    shards: Sequence[Shard],
    vocabulary: CorpusVocabulary,
    layout: RowLayout,
    workspace: Workspace,
) -> Iterator[Result]:
    """Yield in order what `job` makes of each partition's rows, and how many each shard gave."""
    partitioning = plan_partitions(shards, vocabulary.renumberings, layout, vocabulary.words.size)
    scattered = workspace.run(
        "Partitioning",
        lambda pair: scatter(pair[0].tokens, pair[1], layout, partitioning),
        list(zip(shards, vocabulary.renumberings, strict=True)),
    )

    def gather(index: int) -> Result:
        pieces = [rows.partition(index) for rows in scattered]
        return job(np.concatenate(pieces), np.array([len(piece) for piece in pieces]))

    filled = np.flatnonzero(np.diff(np.sum([rows.offsets for rows in scattered], axis=0))).tolist()
    for done, result in enumerate(workspace.stream(gather, filled), 1):
        workspace.progress("Counting", done / len(filled))
        yield result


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
