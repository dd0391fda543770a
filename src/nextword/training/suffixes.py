"""Stage 6, regroup by suffix. In: counted n-grams. Out: where each one's suffix lies a level down.

Smoothing needs each n-gram's probability without its first word, and that suffix was counted in
another partition. It extends the suffix of the n-gram's context, so one short search finds it.
"""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

import numpy as np

from nextword.counting.workspace import Workspace
from nextword.kernels import kernel
from nextword.text.strings import Ids, Positions


class Level(Protocol):
    words: Ids
    starts: Positions


def link_suffixes(levels: Sequence[Level], workspace: Workspace) -> list[Ids]:
    """Return the position of each n-gram's suffix, for each level. The first has none."""
    suffixes = [np.empty(0, np.uint32), *(level.words for level in levels[1:2])]
    for shorter, contexts, level in zip(levels, levels[1:], levels[2:], strict=False):
        links = np.empty(len(level.words), np.uint32)
        search = (suffixes[-1], shorter.starts, contexts.words)
        job = partial(_link, contexts.starts, level.words, search, links)
        workspace.run_in_slices(job, len(contexts.words))
        suffixes.append(links)
    return suffixes


@kernel
def _link(
    starts: Positions,
    words: Ids,
    search: tuple[Ids, Positions, Ids],
    links: Ids,
    first_context: int,
    stop_context: int,
) -> None:
    context_suffixes, lower_starts, lower_words = search
    for context in range(first_context, stop_context):
        if starts[context] == starts[context + 1]:
            continue
        suffix = context_suffixes[context]
        low, stop = lower_starts[suffix], lower_starts[suffix + 1]
        for entry in range(starts[context], starts[context + 1]):
            word, size = words[entry], stop - low
            while size > 1:
                half = size >> 1
                low += half * (lower_words[np.uint64(low + half)] <= word)
                size -= half
            links[entry] = low
