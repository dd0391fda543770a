"""The one form that every smoothing method, and an ARPA file, compiles to."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import kernel
from nextword.text.strings import Ids, Positions

Floats = NDArray[np.float32]

MAX_ORDER = 6
NEVER = -99.0
"""The log10 probability of what cannot happen, as in ARPA files."""


@dataclass
class Table:
    """The n-grams of one order, sorted by context and then by last word.

    A word that does not follow a context here gets its probability after the context's last words,
    times the context's backoff weight. In the first table, a word's position is its id.
    """

    words: Ids
    probabilities: Floats
    """In log10, as are the backoff weights."""
    backoffs: Floats
    starts: Positions
    """Entries `starts[i]` up to `starts[i + 1]` of the next table extend n-gram `i`."""


def parents(starts: Positions) -> Positions:
    """Return, for each n-gram of the next table, the position of its context."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


@kernel
def find_extensions(
    starts: Positions, last_words: Ids, contexts: Positions, words: Positions
) -> Positions:
    """Return where each word stands among the extensions of its context; -1 if either is absent."""
    found = np.full(len(words), -1)
    for index, context in enumerate(contexts):
        if context < 0:
            continue
        low, size = starts[context], starts[context + 1] - starts[context]
        while size > 1:
            half = size >> 1
            low += half * (last_words[np.uint64(low + half)] <= words[index])
            size -= half
        if size and last_words[np.uint64(low)] == words[index]:
            found[index] = low
    return found
