"""A counted corpus: all that any method, at any size, needs to make a model."""

from dataclasses import dataclass

import numpy as np

from nextword.counting.counts import CountedLevel
from nextword.counting.shards import Shard
from nextword.counting.vocabulary import CorpusVocabulary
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


@kernel
def find_extensions(
    starts: Positions, last_words: Ids, contexts: Positions, words: Positions
) -> Positions:
    """Return where each word stands among the extensions of its context, or -1."""
    found = np.full(len(words), -1)
    for index, context in enumerate(contexts):
        if context >= 0:
            first, stop = starts[context], starts[context + 1]
            position = first + np.searchsorted(last_words[first:stop], words[index])
            if position < stop and last_words[position] == words[index]:
                found[index] = position
    return found
