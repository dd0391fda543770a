"""Running a job on each partition: planning them, scattering the shards, and gathering the rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from nextword.counting.rows import (
    Partitioning,
    RowLayout,
    Rows,
    ScatteredRows,
    Stretch,
    plan_partitions,
    sample_pairs,
    scatter,
    stretches_of,
)
from nextword.counting.shards import Shard
from nextword.counting.sorting import merge_equal_rows
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.execution.memory import MB
from nextword.execution.storage import Stored
from nextword.execution.workspace import Result, Workspace
from nextword.text.strings import Positions

ROW_BYTES = 150
"""The memory that counting a partition takes for each row."""

# A partition of this many rows is sorted within the processor's cache.
_PARTITION_ROWS = 1 << 17
# The usual limit is passed only if partitions would otherwise be too large for the memory.
_USUAL_PARTITIONS, _MAX_PARTITIONS = 1024, 2**16 - 1
_SAMPLES_PER_PARTITION = 128
_SCATTER_BYTES = 70
_MOST_UNMERGED_ROWS = 1 << 22


class Partition(NamedTuple):
    rows: Rows
    group_sizes: Positions
    """The rows come in the order of the shards' groups, and each group gave this many."""


class _Piece(NamedTuple):
    group: int
    rows: Stored
    first: int
    stop: int


class _TooLargeError(Exception):
    """Its argument is an estimate of the partition's distinct rows."""


def map_partitions(
    job: Callable[[Partition], Result],
    shards: Sequence[Shard],
    vocabulary: CorpusVocabulary,
    layout: RowLayout,
    workspace: Workspace,
    *,
    groups: Sequence[int] | None = None,
    row_bytes: int = ROW_BYTES,
) -> Iterator[Result]:
    """Yield `job(partition)` for each partition in order. A job takes `row_bytes` for each row.

    `groups` gives each shard's group, in rising order. Rows of different groups are not merged.
    """
    grouped = zip(shards, vocabulary.renumberings, groups or [0] * len(shards), strict=True)
    stretches = [(own, group) for shard, ids, group in grouped for own in stretches_of(shard, ids)]
    if not stretches:
        return
    sources, source_groups = [own for own, _ in stretches], [group for _, group in stretches]
    partitioning = _plan(sources, layout, vocabulary.words.size, row_bytes, workspace)
    spread = partial(scatter, layout=layout, partitioning=partitioning, store=workspace.store)
    results = workspace.distribute(spread, sources, lambda own: own.size * _SCATTER_BYTES)
    scattered = list(workspace.report("Partitioning", results, len(sources)))
    sizes = np.diff(sum(rows.offsets.astype(np.int64) for rows in scattered))

    spare = workspace.spare()
    most_rows = max(spare, 50 * MB) // row_bytes
    merge_above = min(most_rows, _MOST_UNMERGED_ROWS)
    gather = partial(_gather, job, layout, merge_above, most_rows)
    filled = np.flatnonzero(sizes).tolist()
    pieces = (_pieces(scattered, source_groups, index) for index in filled)
    counted = workspace.distribute(gather, pieces, lambda own: _size(own) * row_bytes)
    try:
        yield from workspace.report("Counting", counted, len(filled))
    except _TooLargeError as error:
        purpose = "Counting what follows the most frequent pair of words"
        raise workspace.memory.refusal(error.args[0] * row_bytes, spare, purpose) from None


def _plan(
    stretches: list[Stretch], layout: RowLayout, words: int, row_bytes: int, workspace: Workspace
) -> Partitioning:
    rows = sum(stretch.size for stretch in stretches)
    fitting = rows * row_bytes * 4 // max(workspace.spare(), 50 * MB)
    count = min(max(min(_USUAL_PARTITIONS, rows // _PARTITION_ROWS), fitting) + 1, _MAX_PARTITIONS)
    sample = partial(sample_pairs, stride=rows // (count * _SAMPLES_PER_PARTITION) + 1)
    pairs = workspace.distribute(sample, stretches, lambda own: own.size * _SCATTER_BYTES // 4)
    return plan_partitions(np.concatenate(list(pairs), axis=1), count, layout, words)


def _pieces(scattered: list[ScatteredRows], groups: list[int], index: int) -> list[_Piece]:
    spans = (rows.offsets[index : index + 2].tolist() for rows in scattered)
    return [
        _Piece(group, rows.rows, first, stop)
        for group, rows, (first, stop) in zip(groups, scattered, spans, strict=True)
        if stop > first
    ]


def _size(pieces: list[_Piece]) -> int:
    return sum(piece.stop - piece.first for piece in pieces)


def _gather(
    job: Callable[[Partition], Result],
    layout: RowLayout,
    merge_above: int,
    most_rows: int,
    pieces: list[_Piece],
) -> Result:
    parts: list[Rows] = []
    group_sizes = np.zeros(pieces[-1].group + 1, np.int64)
    total = _size(pieces)
    for group, own in groupby(pieces, lambda piece: piece.group):
        if total > merge_above:
            parts.append(_merge(list(own), layout, most_rows - int(group_sizes.sum()), total))
        else:
            parts += (Rows.unpack(rows[first:stop], layout) for _, rows, first, stop in own)
        group_sizes[group] = sum(part.size for part in parts) - group_sizes.sum()
    rows = Rows.join(parts)
    del parts
    return job(Partition(rows, group_sizes))


def _merge(pieces: list[_Piece], layout: RowLayout, most_rows: int, total: int) -> Rows:
    """Merge equal rows while reading, for a pair with too many to hold, such as `. </s>`."""
    parts: list[Rows] = []
    merged = waiting = read = 0
    for number, (_, rows, first, stop) in enumerate(pieces, 1):
        parts.append(merge_equal_rows(Rows.unpack(rows[first:stop], layout), layout))
        waiting, read = waiting + parts[-1].size, read + stop - first
        if waiting > merged or merged + waiting > most_rows or number == len(pieces):
            parts = [merge_equal_rows(Rows.join(parts), layout)]
            merged, waiting = parts[0].size, 0
        if merged > most_rows:
            raise _TooLargeError(merged * total // read)
    return parts[0]
