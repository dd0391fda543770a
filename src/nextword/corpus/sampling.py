"""Taking some of the lines of a source. The choice does not depend on where blocks end.

Each time that a line counts is drawn on its own, as if the line stood there so often.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from nextword.corpus.blocks import Block


def first_lines(blocks: Iterable[Block], count: int) -> Iterator[Block]:
    for block in blocks:
        lines = block.text.count(b"\n")
        if lines >= count:
            yield block.select(np.arange(lines) < count)
            return
        yield block
        count -= lines


def sample_fraction(blocks: Iterable[Block], fraction: float, seed: list[int]) -> Iterator[Block]:
    random = np.random.default_rng(seed)
    for block in blocks:
        if block.counts is None:
            yield block.select(random.random(block.text.count(b"\n")) < fraction)
        else:
            yield block.recounted(random.binomial(block.counts, fraction))


def sample_lines(
    blocks: Iterable[Block], count: int, total: int, seed: list[int]
) -> Iterator[Block]:
    """Keep `count` of the `total` lines, in their order."""
    chosen = np.sort(np.random.default_rng(seed).choice(total, min(count, total), replace=False))
    first = 0
    for block in blocks:
        bounds = first + np.append(0, np.cumsum(block.line_counts))
        first = int(bounds[-1])
        yield block.recounted(np.diff(chosen.searchsorted(bounds)))
