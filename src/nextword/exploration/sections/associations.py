"""Words that go together: side by side, and anywhere in the same line."""

import numpy as np
from numpy.typing import NDArray

from nextword.exploration.frequencies import Counts, Figures, top
from nextword.exploration.ngrams import frequent_from
from nextword.exploration.study import Study, View
from nextword.kernels import kernel
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END

CORRELATED_WORDS = 1000

_PAIRS = 15
_LEAST_LINES = 3
_OTHER_WORD, _NO_WORD = -1, -2


def collocations(study: Study) -> list[Figures]:
    """Rank the frequent bigrams of content words by Dice's coefficient."""
    lexicon, bigrams = study.lexicon, study.ngrams.listed(2)
    first, second = bigrams.words
    is_eligible = lexicon.is_topical[first] & lexicon.is_topical[second] & (first != second)

    def describe(row: int) -> list[Figures]:
        words, counts = lexicon.counts[row], bigrams.counts[row]
        dice = 2 * counts / np.maximum(words[first] + words[second], 1)
        is_frequent = counts >= frequent_from(words.sum())
        return [
            {
                "text": lexicon.show(first[pair], second[pair]),
                "count": int(counts[pair]),
                "dice": float(dice[pair]),
            }
            for pair in top(dice * (is_eligible & is_frequent), _PAIRS)
        ]

    return [{"collocations": describe(view.row)} for view in study.views]


def correlations(study: Study) -> list[Figures]:
    """Rank pairs of frequent content words by the phi coefficient over lines."""
    lexicon = study.lexicon
    chosen = top(lexicon.counts[-1] * lexicon.is_topical, CORRELATED_WORDS)
    slots = np.where(lexicon.is_word, _OTHER_WORD, _NO_WORD)
    slots[chosen] = np.arange(len(chosen))

    def count(shard: int) -> NDArray[np.int32]:
        return _count_pairs(lexicon.ids_in_shard(shard), slots, len(chosen))

    by_part = np.zeros((len(study.parts), 2, len(chosen), len(chosen)), np.int64)
    shards = study.workspace.stream(count, range(len(study.part_of_shard)), lexicon.bytes_to_scan)
    for part, pairs in zip(study.part_of_shard, shards, strict=True):
        by_part[part] += pairs

    def describe(view: View) -> list[Figures]:
        in_line, adjacent = by_part[view.parts.start : view.parts.stop].sum(axis=0)
        together = np.triu(in_line + in_line.T, 1)
        # Pairs that mostly stand side by side are collocations, which have their own list.
        is_eligible = (together >= _LEAST_LINES) & (2 * (adjacent + adjacent.T) < together)
        first, second = np.nonzero(is_eligible)
        both, own = together[first, second], in_line.diagonal()
        phi = _phi(both, own[first], own[second], view.lines.count - view.lines.empty)
        return [
            {
                "words": [lexicon.show(chosen[first[pair]]), lexicon.show(chosen[second[pair]])],
                "lines": int(both[pair]),
                "phi": float(phi[pair]),
            }
            for pair in top(phi, _PAIRS)
        ]

    return [{"correlations": describe(view)} for view in study.views]


def _phi(both: Counts, first: Counts, second: Counts, lines: int) -> NDArray[np.float64]:
    joint, one, other = both / lines, first / lines, second / lines
    spread = np.sqrt(one * (1 - one) * other * (1 - other))
    return np.divide(joint - one * other, spread, out=np.zeros(len(both)), where=spread > 0)


@kernel
def _count_pairs(ids: Ids, slots: Positions, size: int) -> NDArray[np.int32]:
    """Count for two words the lines with both, and the times that no word stands between them.

    Each count is split between the two orders. The first diagonal has the lines of one word.
    """
    pairs = np.zeros((2, size, size), np.int32)
    present, last_line = np.empty(size, np.int64), np.full(size, -1, np.int64)
    line, count, previous = 0, 0, _OTHER_WORD
    for word in ids:
        slot = slots[word]
        if word == END:
            line, count, previous = line + 1, 0, _OTHER_WORD
        elif slot >= 0:
            if previous >= 0:
                pairs[1, previous, slot] += 1
            if last_line[slot] != line:
                last_line[slot], present[count] = line, slot
                count += 1
                for earlier in range(count):
                    pairs[0, slot, present[earlier]] += 1
        previous = previous if slot == _NO_WORD else slot
    return pairs
