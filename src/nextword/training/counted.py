"""A counted corpus: all that any method, at any size, needs to make a model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nextword.counting.counts import CountedLevel
from nextword.counting.shards import Shard
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.execution.workspace import Workspace
from nextword.kernels import kernel
from nextword.text.strings import Ids, Positions


@dataclass
class Counted:
    shards: list[Shard]
    vocabulary: CorpusVocabulary
    thresholds: tuple[int, ...]
    levels: list[CountedLevel]
    suffixes: list[Ids]
    case_exceptions: Ids
    workspace: Workspace
    """Where the levels lie."""

    def by_slices(self, depth: int, positions: Positions) -> Iterator[Positions]:
        """Yield indices of `positions` in a level, in groups that lie close together in it.

        Negative positions are left out.
        """
        order = np.argsort(positions)
        ordered = positions[order]
        for part in self.workspace.slices(len(self.levels[depth].words)):
            first, stop = ordered.searchsorted([part.start, part.stop])
            yield order[first:stop]

    def find_extensions(self, depth: int, contexts: Positions, words: Positions) -> Positions:
        """Return where each word stands among the extensions of its context at `depth`, or -1."""
        found = np.full(len(words), -1)
        starts, last_words = self.levels[depth].starts, self.levels[depth + 1].words
        for own in self.by_slices(depth, contexts):
            found[own] = _find_extensions(starts, last_words, contexts[own], words[own])
        return found


@kernel
def _find_extensions(
    starts: Positions, last_words: Ids, contexts: Positions, words: Positions
) -> Positions:
    found = np.full(len(words), -1)
    for index, context in enumerate(contexts):
        first, stop = starts[context], starts[context + 1]
        position = first + np.searchsorted(last_words[first:stop], words[index])
        if position < stop and last_words[position] == words[index]:
            found[index] = position
    return found
