"""Stage 6, regroup by suffix. In: counted n-grams. Out: where each one's suffix lies a level down.

Smoothing needs each n-gram's probability without its first word, and that suffix was counted in
another partition. It extends the suffix of the n-gram's context, so one short search finds it.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nextword.counting.counts import CountedLevel
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.kernels import kernel
from nextword.model.tables import Floats
from nextword.text.strings import Ids, Positions


class MissingSuffixError(NextwordError):
    def __str__(self) -> str:
        return "The counts contradict each other. Make the count files again with `nextword count`."


def link_suffixes(levels: Sequence[CountedLevel], workspace: Workspace) -> list[Ids]:
    """Return the position of each n-gram's suffix, for each level. The first has none."""
    suffixes = [np.empty(0, np.uint32), *(level.words for level in levels[1:2])]
    for shorter, contexts, level in zip(levels, levels[1:], levels[2:], strict=False):
        links = workspace.zeros(len(level.words), np.uint32)
        search = (suffixes[-1], shorter.starts, contexts.words)
        searched = shorter.starts.nbytes + contexts.words.nbytes
        for window in workspace.windows(len(shorter.words), searched):
            job = partial(_link, contexts.starts, level.words, search, window, links)
            workspace.run_in_slices(job, len(contexts.words))
        suffixes.append(links)
    return suffixes


def copy_from_suffixes(lower: Floats, links: Ids, workspace: Workspace) -> Floats:
    """Return `lower[links]`, reading at random in only one window of `lower` at a time."""
    copies = workspace.zeros(len(links), np.float32)
    for window in workspace.windows(len(lower), lower.nbytes):
        workspace.run_in_slices(partial(_copy, lower, links, window, copies), len(links))
    return copies


@kernel
def _copy(
    lower: Floats, links: Ids, window: tuple[int, int], copies: Floats, first: int, stop: int
) -> None:
    for entry in range(np.uint64(first), np.uint64(stop)):
        if window[0] <= links[entry] < window[1]:
            copies[entry] = lower[links[entry]]


@kernel
def _link(
    starts: Positions,
    words: Ids,
    search: tuple[Ids, Positions, Ids],
    window: tuple[int, int],
    links: Ids,
    first_context: int,
    stop_context: int,
) -> None:
    context_suffixes, lower_starts, lower_words = search
    for context in range(first_context, stop_context):
        suffix = context_suffixes[context]
        if starts[context] == starts[context + 1] or not window[0] <= suffix < window[1]:
            continue
        low, stop = lower_starts[suffix], lower_starts[suffix + 1]
        for entry in range(starts[context], starts[context + 1]):
            word, size = words[entry], stop - low
            while size > 1:
                half = size >> 1
                low += half * (lower_words[np.uint64(low + half)] <= word)
                size -= half
            if size == 0 or lower_words[np.uint64(low)] != word:
                raise MissingSuffixError
            links[entry] = low
