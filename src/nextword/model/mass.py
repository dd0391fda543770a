"""The total probability of the offerable words in a range of ids, by which suggestions are scaled.

Summing over the vocabulary would be slow. Instead, start from the unigrams' total, and for each
longer context add P(word | context) - backoff(context) * P(word | shorter context) over the words
that it lists. Sums over whole blocks of entries are worked out when first needed, and kept.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
from nextword.model.search import Flags
from nextword.model.trie import (
    BLOCK,
    Records,
    Trie,
    look_up,
    lower_bound,
    match_history,
    probability_at,
    word_at,
)
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN

LN_10 = math.log(10)


class AllowedWords(NamedTuple):
    """The words that may be offered, and the sums that depend on that."""

    offerable: Flags
    unigram_sums: NDArray[np.float64]
    """The total probability of the offerable words below each id."""
    block_sums: NDArray[np.float64]
    """0 until known. Threads that race to fill one write the same number."""

    @staticmethod
    def of(trie: Trie, offerable: Flags) -> "AllowedWords":
        blocks = int((trie.levels["count"] // BLOCK).sum())
        return AllowedWords(offerable, _unigram_sums(trie, offerable), np.zeros(blocks))


@kernel
def offerable_mass(
    trie: Trie, matches: Records, allowed: AllowedWords, first_id: int, end_id: int
) -> float:
    unigrams = allowed.unigram_sums[end_id] - allowed.unigram_sums[first_id]
    mass: float = unigrams * math.exp(LN_10 * matches[0].weight)
    for depth in range(1, len(matches)):
        match = matches[depth]
        first = lower_bound(trie, depth, match.first, match.stop, first_id)
        stop = lower_bound(trie, depth, first, match.stop, end_id)
        mass += _added_by_range(trie, matches, allowed, depth, first, stop) * math.exp(
            LN_10 * match.weight
        )
    return mass


@inner_kernel
def _added_by_range(
    trie: Trie, matches: Records, allowed: AllowedWords, depth: int, first: int, stop: int
) -> float:
    first_block, stop_block = -(-first // BLOCK), stop // BLOCK
    if first_block >= stop_block:
        return _added(trie, matches, allowed, depth, first, stop)
    added = _added(trie, matches, allowed, depth, first, first_block * BLOCK)
    added += _added(trie, matches, allowed, depth, stop_block * BLOCK, stop)
    offset = trie.levels[depth].first_block
    for block in range(first_block, stop_block):
        known = allowed.block_sums[np.uint64(offset + block)]
        if known == 0:
            known = (
                _added(trie, matches, allowed, depth, block * BLOCK, (block + 1) * BLOCK) or 1e-300
            )
            allowed.block_sums[offset + block] = known
        added += known
    return added


@inner_kernel
def _added(
    trie: Trie, matches: Records, allowed: AllowedWords, depth: int, first: int, stop: int
) -> float:
    added = 0.0
    for position in range(first, stop):
        word = word_at(trie, depth, position)
        if allowed.offerable[word]:
            backed_off = matches[depth].backoff + look_up(trie, matches, word, depth - 1)[0]
            added += math.exp(LN_10 * probability_at(trie, depth, position))
            added -= math.exp(LN_10 * backed_off)
    return added


@kernel
def _unigram_sums(trie: Trie, offerable: Flags) -> NDArray[np.float64]:
    match_history(trie, np.empty(0, np.uint32))  # Checks the unigrams' pages.
    sums = np.zeros(len(offerable) + 1)
    for word, is_offerable in enumerate(offerable):
        sums[word + 1] = sums[word]
        if is_offerable:
            sums[word + 1] += math.exp(LN_10 * probability_at(trie, 0, word))
    return sums


@kernel
def token_chances(trie: Trie, history: Ids, tokens: Ids) -> NDArray[np.float64]:
    """Return the probability that each token comes next; 0 for the unknown word."""
    matches, chances = match_history(trie, history), np.zeros(len(tokens))
    for place, token in enumerate(tokens):
        if token != UNKNOWN:
            chances[place] = 10 ** look_up(trie, matches, token, len(matches) - 1)[0]
    return chances
