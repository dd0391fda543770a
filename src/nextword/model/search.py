"""The exact best words within a range of ids, found without a scan of the vocabulary."""

import heapq

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
from nextword.model.trie import BLOCK, Records, Trie, find, lower_bound, probability_at, word_at
from nextword.text.strings import Ids

Flags = NDArray[np.bool_]


@kernel
def best_words(
    trie: Trie, matches: Records, offerable: Flags, first_id: int, end_id: int, count: int
) -> tuple[Ids, NDArray[np.float64]]:
    """Return up to `count` offerable words from `first_id` up to `end_id`, likeliest first.

    Their log10 probabilities come second. Ties go to the lower id. A heap holds ranges of entries,
    keyed by their best entry. Taking that entry splits its range in two, which go back on the heap.
    """
    count = max(0, min(count, end_id - first_id))
    words, scores = np.empty(count, np.uint32), np.empty(count)
    heap = [_candidate(trie, matches, 0, 0, 1) for _ in range(0)]
    for depth, match in enumerate(matches):
        first = lower_bound(trie, depth, match.first, match.stop, first_id)
        stop = lower_bound(trie, depth, first, match.stop, end_id)
        if first < stop:
            heapq.heappush(heap, _candidate(trie, matches, depth, first, stop))
    found = 0
    while heap and found < count:
        cost, word, depth, position, first, stop = heapq.heappop(heap)
        if offerable[word] and not has_longer_match(trie, matches, depth, word):
            words[found], scores[found] = word, -cost
            found += 1
        for side_first, side_stop in ((first, position), (position + 1, stop)):
            if side_first < side_stop and found < count:
                heapq.heappush(heap, _candidate(trie, matches, depth, side_first, side_stop))
    return words[:found], scores[:found]


@inner_kernel
def _candidate(
    trie: Trie, matches: Records, depth: int, first: int, stop: int
) -> tuple[float, int, int, int, int, int]:
    position = _best_position(trie, depth, first, stop)
    cost = -(probability_at(trie, depth, position) + matches[depth].weight)
    return cost, word_at(trie, depth, position), depth, position, first, stop


@inner_kernel
def has_longer_match(trie: Trie, matches: Records, depth: int, word: int) -> bool:
    for longer in range(depth + 1, len(matches)):
        if find(trie, longer, matches[longer].first, matches[longer].stop, word) >= 0:
            return True
    return False


@inner_kernel
def _best_position(trie: Trie, depth: int, first: int, stop: int) -> int:
    """Return the first entry with the highest probability in a range that is not empty."""
    cells, level = trie.pages.cells, trie.levels[depth]
    width, values, size, next_tier = (
        level.value_bits,
        level.probabilities,
        level.count,
        level.maxima,
    )

    # Go up the tiers of block maxima. In each, read only the range's ends that fill no whole block.
    best_code, best_start, best_span, span = -1, 0, 1, 1
    while first < stop:
        inner_first, inner_stop = -(-first // BLOCK), stop // BLOCK
        left_stop = min(inner_first * BLOCK, stop)
        for end_first, end_stop in ((first, left_stop), (max(inner_stop * BLOCK, left_stop), stop)):
            code, index = _scan(cells, values, width, end_first, end_stop)
            if code > best_code or (code == best_code and index * span < best_start):
                best_code, best_start, best_span = code, index * span, span
        first, stop, size, span = inner_first, inner_stop, size // BLOCK, span * BLOCK
        values, next_tier = next_tier, next_tier + size * width

    # Then go down from the best block to its entry.
    while best_span > 1:
        best_span //= BLOCK
        values, next_tier, size, span = level.probabilities, level.maxima, level.count, 1
        while span < best_span:
            size, span = size // BLOCK, span * BLOCK
            values, next_tier = next_tier, next_tier + size * width
        first = best_start // best_span
        best_start = _scan(cells, values, width, first, first + BLOCK)[1] * best_span
    return best_start


@inner_kernel
def _scan(
    cells: NDArray[np.uint64], values: int, width: int, first: int, stop: int
) -> tuple[int, int]:
    """Return the highest of at most a block of codes, and where it first stands; -1 for none."""
    best = -1
    for index in range(first, stop):
        # A value's width divides 64, so it lies in one cell. The low bits break ties.
        bit = np.uint64(values + index * width)
        code = np.int64(cells[bit >> np.uint64(6)] >> (bit & np.uint64(63))) & (1 << width) - 1
        best = max(best, code * BLOCK + (BLOCK - 1 - (index - first)))  # type: ignore[assignment]
    return best // BLOCK, first + BLOCK - 1 - best % BLOCK
