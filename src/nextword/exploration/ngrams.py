"""What the report keeps of the n-gram counts, partition by partition.

The counting stages give each n-gram's count, and so its run among the sorted rows. The parts that
those rows came from split the count by part, with no second sort.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.counting.partitions import Partition, map_partitions
from nextword.counting.rows import RowLayout
from nextword.counting.sorting import sort_rows
from nextword.counting.tally import Tally, count_sorted
from nextword.execution.workspace import Workspace
from nextword.exploration.frequencies import Counts, histogram, top
from nextword.exploration.lexicon import CorpusLexicon, Flags
from nextword.exploration.survey import Survey
from nextword.kernels import kernel
from nextword.text.characters import Bytes
from nextword.text.shapes import shapes_of
from nextword.text.strings import Ids, Positions

ORDER = 5
MAX_THRESHOLD = 4
TOP_OF_EACH_PART = 2000

_BRANCH_ORDER = 3
_SPARE_ROWS = 300_000
_ROW_BYTES = 250


class Listed(NamedTuple):
    """N-grams in alphabetical order, one to a column."""

    words: Ids
    counts: Counts
    """A row for each part, and a last for all."""

    def take(self, indices: Positions) -> "Listed":
        return Listed(self.words[:, indices], self.counts[:, indices])


@dataclass
class Level:
    """The n-grams of one order that are words only: no punctuation, number or address is in one."""

    listed: list[Listed]
    """In pieces while they are gathered, and then in one."""
    spectra: list[Counter[int]]
    """For each part and for all, how many n-grams have each count, whether listed or not."""
    shared: int
    """How many occur in every part."""

    @staticmethod
    def of(listed: Listed, unlisted: Counts | None = None) -> "Level":
        """`unlisted` has, for each row of counts, the further n-grams that were seen once."""
        spectra = [histogram(row[row > 0]) for row in listed.counts]
        shared = int(np.count_nonzero(listed.counts.all(axis=0)))
        if unlisted is not None:
            for spectrum, once in zip(spectra, unlisted.tolist(), strict=True):
                spectrum += {1: once}
            shared += int(unlisted[-1]) if len(unlisted) == 2 else 0
        return Level([listed], spectra, shared)


@dataclass
class Ngrams:
    levels: dict[int, Level]
    kept: Counts
    """By order from 2 and by pruning threshold: a model's n-grams, which do hold punctuation."""
    contexts: Counts
    """Likewise, the n-grams one word shorter that those extend."""
    outer_words: Counts
    """By threshold, the first words of the first and of the last kept bigram, or -1."""
    case_exceptions: list[Ids] = field(default_factory=list)

    def listed(self, order: int) -> Listed:
        return self.levels[order].listed[0]


def frequent_from(words: Counts | int) -> Counts:
    """Return the count from which every bigram of a text this long is listed."""
    return np.maximum(3, words // 100_000)


def tabled_from(lexicon: CorpusLexicon, table_rows: int) -> int:
    """Return the least count of an n-gram in a table. Only the branches list rarer ones."""
    return 1 if lexicon.counts[-1].sum() <= table_rows else 2


def gather_ngrams(
    survey: Survey,
    lexicon: CorpusLexicon,
    roots: Sequence[int],
    table_rows: int,
    workspace: Workspace,
) -> Ngrams:
    """List the `table_rows` most frequent of each order, and those that some section needs."""
    layout = RowLayout.fitting(ORDER, len(lexicon.words))
    shapes = shapes_of(lexicon.vocabulary.spellings)
    totals = lexicon.counts.sum(axis=1)
    least = tabled_from(lexicon, table_rows)

    def examine(partition: Partition) -> Ngrams:
        rows, sizes = partition
        ranking = sort_rows(rows.cells, layout)
        counted = count_sorted(rows, ranking, layout, (0,) * ORDER, shapes)
        parts = np.repeat(np.arange(len(sizes), dtype=np.uint8), sizes)[ranking]
        parts = parts if rows.weights is None else np.repeat(parts, rows.weights[ranking])
        found = _walk(counted.first_words, counted.tallies, parts, lexicon, roots, least)
        found.case_exceptions.append(counted.case_exceptions)
        return found

    def trim(level: Level, order: int) -> None:
        listed = Listed(*(np.hstack(pieces) for pieces in zip(*level.listed, strict=True)))
        keep = np.isin(listed.words[0], roots) & (order <= _BRANCH_ORDER)
        if order == 2:
            keep |= (listed.counts >= frequent_from(totals)[:, None]).any(axis=0)
        keep[top(listed.counts[-1], table_rows)] = True
        for row in listed.counts:
            keep[top(row, TOP_OF_EACH_PART)] = True
        level.listed = [listed.take(np.flatnonzero(keep))]

    partitions = map_partitions(
        examine,
        survey.shards,
        lexicon.vocabulary,
        layout,
        workspace,
        groups=survey.part_of_shard,
        row_bytes=_ROW_BYTES,
    )
    ngrams = next(partitions)
    for more in partitions:
        _add(ngrams, more)
        for order, level in ngrams.levels.items():
            if sum(piece.words.shape[1] for piece in level.listed[1:]) > table_rows + _SPARE_ROWS:
                trim(level, order)
    for order, level in ngrams.levels.items():
        trim(level, order)
    ids = np.flatnonzero(lexicon.is_word)
    unigrams = Level.of(Listed(ids[None].astype(np.uint32), lexicon.counts[:, ids]))
    ngrams.levels = {1: unigrams} | ngrams.levels
    return ngrams


def _add(ngrams: Ngrams, more: Ngrams) -> None:
    ngrams.kept += more.kept
    ngrams.contexts += more.contexts
    # A frequent word opens bigrams in several partitions, but is one context.
    first, last = more.outer_words
    ngrams.contexts[0] -= (first >= 0) & (first == ngrams.outer_words[1])
    ngrams.outer_words[1, last >= 0] = last[last >= 0]
    ngrams.case_exceptions += more.case_exceptions
    for order, level in ngrams.levels.items():
        other = more.levels[order]
        level.listed += other.listed
        level.shared += other.shared
        for spectrum, addition in zip(level.spectra, other.spectra, strict=True):
            spectrum.update(addition)


def _walk(
    first_words: Ids,
    tallies: Sequence[Tally],
    parts: Bytes,
    lexicon: CorpusLexicon,
    roots: Sequence[int],
    least: int,
) -> Ngrams:
    """Go through the unpruned counts of a partition, from bigrams up."""
    bigrams = tallies[0]
    openers = (first_words[bigrams.counts > threshold] for threshold in range(MAX_THRESHOLD + 1))
    outer = np.array([own[[0, -1]] if len(own) else [-1, -1] for own in openers], np.int64).T
    kept, contexts = np.zeros((2, ORDER - 1, MAX_THRESHOLD + 1), np.int64)
    found = Ngrams({}, kept, contexts, outer)
    first_rows = np.cumsum(bigrams.counts, dtype=np.uint32) - bigrams.counts
    is_plain = lexicon.is_word[first_words] & lexicon.is_word[bigrams.words]
    is_rooted = np.isin(first_words, roots)
    parents = [first_words]
    for level, tally in enumerate(tallies):
        order = level + 2
        if level:
            fanouts = tallies[level - 1].fanouts
            own, first_rows, is_plain = _descend(
                fanouts, first_rows, is_plain, tally, lexicon.is_word
            )
            parents.append(own)
            is_rooted = is_rooted[own] if order <= _BRANCH_ORDER else np.zeros(len(own), np.bool_)
        _count_kept(tally.counts, parents[-1], found.kept[level], found.contexts[level])

        is_listed = is_plain & (is_rooted | (tally.counts >= least))
        chosen: NDArray[np.integer[Any]] = np.flatnonzero(is_listed)
        counts = np.zeros((len(lexicon.counts), len(chosen)), np.int64)
        _split_by_part(first_rows[chosen], tally.counts[chosen], parts, counts)
        once = np.bincount(parts[first_rows[is_plain & ~is_listed]], minlength=len(counts) - 1)
        words = np.empty((order, len(chosen)), np.uint32)
        for place in range(level, -1, -1):
            words[place + 1], chosen = tallies[place].words[chosen], parents[place][chosen]
        words[0] = chosen
        found.levels[order] = Level.of(Listed(words, counts), np.append(once, once.sum()))
    return found


@kernel
def _descend(
    fanouts: Ids, parent_rows: Ids, parent_is_plain: Flags, tally: Tally, is_word: Flags
) -> tuple[Ids, Ids, Flags]:
    """Return each n-gram's parent, its first row, and whether it is words only."""
    size = len(tally.counts)
    parents, first_rows = np.empty(size, np.uint32), np.empty(size, np.uint32)
    is_plain = np.empty(size, np.bool_)
    child = 0
    for parent, fanout in enumerate(fanouts):
        row = parent_rows[parent]
        for _ in range(fanout):
            parents[child], first_rows[child] = parent, row
            is_plain[child] = parent_is_plain[parent] & is_word[tally.words[child]]
            row += tally.counts[child]
            child += 1
    return parents, first_rows, is_plain


@kernel
def _split_by_part(first_rows: Ids, totals: Ids, parts: Bytes, counts: Counts) -> None:
    for index, first in enumerate(first_rows):
        counts[-1, index] = totals[index]
        for row in range(first, first + totals[index]):
            counts[parts[row], index] += 1


@kernel
def _count_kept(counts: Ids, parents: Ids, kept: Counts, contexts: Counts) -> None:
    for threshold in range(len(kept)):
        last_parent, ngrams, extended = np.int64(-1), 0, 0
        for index, count in enumerate(counts):
            is_kept, parent = count > threshold, np.int64(parents[index])
            ngrams += is_kept
            extended += is_kept & (parent != last_parent)
            last_parent = parent if is_kept else last_parent
        kept[threshold], contexts[threshold] = ngrams, extended
