"""Taking some of the lines of a source. The choice does not depend on where blocks end."""

from collections.abc import Iterable, Iterator

import numpy as np

from nextword.corpus.lines import line_ends, select_lines


def first_lines(blocks: Iterable[bytes], count: int) -> Iterator[bytes]:
    for block in blocks:
        ends = line_ends(block)
        if len(ends) >= count:
            yield block[: ends[count - 1]]
            return
        yield block
        count -= len(ends)


def sample_fraction(blocks: Iterable[bytes], fraction: float, seed: list[int]) -> Iterator[bytes]:
    random = np.random.default_rng(seed)
    for block in blocks:
        yield select_lines(block, random.random(block.count(b"\n")) < fraction)


def sample_lines(
    blocks: Iterable[bytes], count: int, total: int, seed: list[int]
) -> Iterator[bytes]:
    """Keep `count` of the `total` lines, in their order."""
    chosen = np.sort(np.random.default_rng(seed).choice(total, min(count, total), replace=False))
    first = 0
    for block in blocks:
        keep = np.zeros(block.count(b"\n"), np.bool_)
        low, high = np.searchsorted(chosen, [first, first + len(keep)])
        keep[chosen[low:high] - first] = True
        first += len(keep)
        yield select_lines(block, keep)
