"""Look-up in the packed trie: the n-grams that continue a text, and a word's probability.

`depth` is the length of a context, and so the index of the level that holds its continuations.
Whatever is read from the file and then used as a position is clamped, since Numba checks nothing.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.bits import count_ones, read_bits
from nextword.kernels import inner_kernel, kernel
from nextword.model.pages import Pages, check_bits
from nextword.model.tables import NEVER
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, START

BLOCK = 16
"""For the best-first search, the highest probability of every so many entries is stored."""

_BIT_POSITIONS = ("words", "probabilities", "maxima", "contexts", "starts", "backoffs")
_SIZES = ("count", "context_count", "first_block", "word_bits", "value_bits", "start_bits")
_SCALES = ("base", "step", "backoff_base", "backoff_step")
LEVEL = np.dtype(
    [(name, np.int64) for name in _BIT_POSITIONS + _SIZES] + [(name, float) for name in _SCALES],
    align=True,
)

MATCH = np.dtype(
    [("first", np.int64), ("stop", np.int64), ("backoff", float), ("weight", float)], align=True
)
"""For one depth: the entries that continue the text's last words, that context's backoff weight,
and the sum of the weights of all longer contexts, which is added to its entries' log10 values."""

Records = NDArray[Any]


class Trie(NamedTuple):
    pages: Pages
    levels: Records


def tier_sizes(count: int) -> list[int]:
    """Return how many maxima each tier has: one for each full block of the tier below."""
    return [count // BLOCK, *tier_sizes(count // BLOCK)] if count >= BLOCK else []


@kernel
def match_history(trie: Trie, history: Ids) -> Records:
    """Return a `MATCH` for each depth, given the word ids so far."""
    matches = np.empty(len(trie.levels), MATCH)
    fill_matches(trie, history, len(history), matches)
    return matches


@kernel
def score_tokens(trie: Trie, tokens: Ids) -> NDArray[np.float64]:
    """Return the log10 probability of each token after those before it.

    The first is only context and scores 0. After `END`, a new line starts.
    """
    scores, history = np.zeros(len(tokens)), tokens.copy()
    matches = np.empty(len(trie.levels), MATCH)
    for index in range(1, len(tokens)):
        if history[index - 1] == END:
            history[index - 1] = START
        fill_matches(trie, history, index, matches)
        scores[index] = look_up(trie, matches, tokens[index], len(matches) - 1)[0]
    return scores


@inner_kernel
def fill_matches(trie: Trie, history: Ids, length: int, matches: Records) -> None:
    weight = 0.0
    for depth in range(len(matches) - 1, -1, -1):
        first, stop, backoff = 0, trie.levels[0].count if depth <= length else 0, 0.0
        for step in range(depth if depth <= length else 0):
            position = find(trie, step, first, stop, history[length - depth + step])
            if position < 0:
                first, stop, backoff = 0, 0, 0.0
                break
            first, stop, backoff = _continuations(trie, step, position)
        match = matches[depth]
        match.first, match.stop, match.backoff, match.weight = first, stop, backoff, weight
        _check_entries(trie, depth, first, stop)
        weight += backoff


@inner_kernel
def look_up(trie: Trie, matches: Records, word: int, deepest: int) -> tuple[float, int]:
    """Return a word's log10 probability, and the depth that gave it, after `deepest` words."""
    weight = 0.0
    for depth in range(deepest, -1, -1):
        match = matches[depth]
        position = find(trie, depth, match.first, match.stop, word)
        if position >= 0:
            return probability_at(trie, depth, position) + weight, depth
        weight += match.backoff
    return NEVER, 0


@inner_kernel
def find(trie: Trie, depth: int, first: int, stop: int, word: int) -> int:
    """Return the position of `word` among entries `first` up to `stop`, or -1."""
    position = lower_bound(trie, depth, first, stop, word)
    return position if position < stop and word_at(trie, depth, position) == word else -1


@inner_kernel
def lower_bound(trie: Trie, depth: int, first: int, stop: int, word: int) -> int:
    if depth == 0:
        return max(first, min(word, stop))
    cells, level = trie.pages.cells, trie.levels[depth]
    words, width = level.words, level.word_bits
    while first < stop:
        middle = (first + stop) >> 1
        before = read_bits(cells, words + middle * width, width) < word
        first = middle + 1 if before else first
        stop = stop if before else middle
    return first


@inner_kernel
def word_at(trie: Trie, depth: int, position: int) -> int:
    if depth == 0:
        return position
    level = trie.levels[depth]
    word = read_bits(trie.pages.cells, level.words + position * level.word_bits, level.word_bits)
    return min(word, trie.levels[0].count - 1)


@inner_kernel
def probability_at(trie: Trie, depth: int, position: int) -> float:
    level = trie.levels[depth]
    width = level.value_bits
    code = read_bits(trie.pages.cells, level.probabilities + position * width, width)
    return level.base + level.step * code if code else NEVER


@inner_kernel
def _continuations(trie: Trie, depth: int, position: int) -> tuple[int, int, float]:
    """Return the entries of the next level that extend an n-gram, and its backoff weight."""
    level, pages = trie.levels[depth], trie.pages
    if level.context_count == 0:
        return 0, 0, 0.0
    pair, bit = level.contexts + 128 * (position >> 6), position & 63
    if not _read_checked(pages, pair + bit, 1):
        return 0, 0, 0.0
    rank = _read_checked(pages, pair + 64, 62) + count_ones(read_bits(pages.cells, pair, bit))
    rank = min(rank, level.context_count - 1)
    width = level.start_bits
    stop = _read_checked(pages, level.starts + (rank + 1) * width, width)
    stop = min(stop, trie.levels[depth + 1].count)
    first = min(_read_checked(pages, level.starts + rank * width, width), stop)
    width = trie.levels[depth + 1].word_bits
    words = trie.levels[depth + 1].words
    check_bits(pages, words + first * width, words + stop * width)
    code = _read_checked(pages, level.backoffs + rank * level.value_bits, level.value_bits)
    return first, stop, level.backoff_base + level.backoff_step * code if code else NEVER


@inner_kernel
def _read_checked(pages: Pages, position: int, width: int) -> int:
    check_bits(pages, position, position + width)
    return read_bits(pages.cells, position, width)


@inner_kernel
def _check_entries(trie: Trie, depth: int, first: int, stop: int) -> None:
    """Check the probabilities of a range of entries, and the maxima of the blocks within it."""
    level = trie.levels[depth]
    width, values, size, next_tier = (
        level.value_bits,
        level.probabilities,
        level.count,
        level.maxima,
    )
    while first < stop:
        check_bits(trie.pages, values + first * width, values + stop * width)
        first, stop, size = -(-first // BLOCK), stop // BLOCK, size // BLOCK
        values, next_tier = next_tier, next_tier + size * width
