"""Stage 4, sort. In: the rows of one partition. Out: their order by n-gram."""

import numpy as np

from nextword.bits import Cells
from nextword.counting.rows import RowLayout, Rows
from nextword.kernels import kernel
from nextword.text.strings import Ids
from nextword.text.tokenizer import END


def sort_rows(rows: Cells, layout: RowLayout) -> Ids:
    """Return the positions of the rows in order of their n-grams.

    NumPy sorts plain integers with vector instructions, several times faster than it sorts by key.
    So each round packs a row's position, the run of rows that it still ties with, and as many more
    bits of its n-gram as fit into one integer.
    """
    order = np.arange(len(rows), dtype=np.uint32)
    tied, runs = order.copy(), np.zeros(len(rows), np.uint32)
    position_bits = len(rows).bit_length()
    for column in range(layout.columns[layout.order - 1] + 1):
        values = np.ascontiguousarray(rows[:, column])
        lowest = int(layout.shifts[: layout.order][layout.columns[: layout.order] == column][-1])
        highest = int(values.min() ^ values.max()).bit_length()
        while highest > lowest and len(tied):
            width = min(highest - lowest, 64 - position_bits - int(runs[-1]).bit_length())
            highest -= width
            keys = _make_keys(values, order, tied, runs, highest, width, position_bits)
            keys.sort()
            left = _apply_keys(keys, order, tied, runs, position_bits)
            tied, runs = tied[:left], runs[:left]
    return order


def merge_equal_rows(rows: Rows, layout: RowLayout) -> Rows:
    """Return each distinct row once, in order, with the sum of its weights."""
    cells = rows.cells.copy()
    _blank_after_line_ends(cells, layout)
    ranking = sort_rows(cells, layout._replace(order=len(layout.columns)))
    weights = rows.weights_of(ranking)
    count = _add_up_runs(cells, ranking, weights)
    return Rows(cells.take(ranking[:count], axis=0), weights[:count].copy())


@kernel
def _blank_after_line_ends(rows: Cells, layout: RowLayout) -> None:
    """Overwrite the words after a line end: they are never counted, but would make rows differ."""
    mask = np.uint64((1 << layout.word_bits) - 1)
    for row in range(len(rows)):
        has_ended = False
        for field in range(1, layout.order):
            column, shift = layout.columns[field], np.uint64(layout.shifts[field])
            word = rows[row, column] >> shift & mask
            if has_ended:
                rows[row, column] ^= (word ^ np.uint64(END)) << shift
            has_ended |= word == END


@kernel
def _add_up_runs(rows: Cells, ranking: Ids, weights: Ids) -> int:
    """Move one of each run of equal rows, and the run's weight, to the front. Count the runs."""
    last = 0
    for index in range(1, len(ranking)):
        differs = False
        for column in range(rows.shape[1]):
            differs |= rows[ranking[index], column] != rows[ranking[last], column]
        if differs:
            last += 1
            ranking[last], weights[last] = ranking[index], weights[index]
        else:
            weights[last] += weights[index]
    return last + 1


@kernel
def _make_keys(
    values: Cells, order: Ids, tied: Ids, runs: Ids, shift: int, width: int, position_bits: int
) -> Cells:
    keys = np.empty(len(tied), np.uint64)
    mask = (np.uint64(1) << np.uint64(width)) - np.uint64(1)
    for index, place in enumerate(tied):
        row = order[place]
        key = np.uint64(runs[index]) << np.uint64(width) | values[row] >> np.uint64(shift) & mask
        keys[index] = key << np.uint64(position_bits) | row
    return keys


@kernel
def _apply_keys(keys: Cells, order: Ids, tied: Ids, runs: Ids, position_bits: int) -> int:
    """Reorder the tied rows, move those that still tie to the front of `tied`, and count them."""
    bits = np.uint64(position_bits)
    left, run, ties_with_last = 0, -1, False
    for index, key in enumerate(keys):
        place = tied[index]
        order[place] = key & (np.uint64(1) << bits) - np.uint64(1)
        ties_with_next = index + 1 < len(keys) and keys[index + 1] >> bits == key >> bits
        run += ties_with_next & (not ties_with_last)
        tied[np.uint64(left)], runs[np.uint64(left)] = place, run
        left += ties_with_last | ties_with_next
        ties_with_last = ties_with_next
    return left
