"""How many lines hold a phrase. A count alone cannot tell a habit from one line that stutters."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword.exploration.frequencies import Counts
from nextword.exploration.study import Study, View
from nextword.kernels import inner_kernel, kernel
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END

WIDESPREAD_LINES = 5

_ODD = np.uint64(0x9E3779B97F4A7C15)

Phrase = tuple[int, ...]


class Held(NamedTuple):
    lines: int
    is_widespread: bool
    """Whether at least `WIDESPREAD_LINES` of those lines differ from each other."""


class Dispersion:
    """One pass over the tokens, for phrases that are given as word ids."""

    def __init__(self, study: Study, phrases: Sequence[Phrase]) -> None:
        lexicon, ordered = study.lexicon, sorted(set(phrases))
        self._lines: defaultdict[tuple[int, Phrase], int] = defaultdict(int)
        self._some_hashes: defaultdict[tuple[int, Phrase], set[int]] = defaultdict(set)
        if not ordered:
            return
        words = np.concatenate(ordered)
        offsets = np.cumsum([0, *map(len, ordered)])
        by_first_word = np.searchsorted(words[offsets[:-1]], np.arange(len(lexicon.words) + 1))

        def find(shard: int) -> Counts:
            return _find(lexicon.ids_in_shard(shard), words, offsets, by_first_word)

        shards = study.workspace.stream(
            find, range(len(study.part_of_shard)), lexicon.bytes_to_scan
        )
        for part, found in zip(study.part_of_shard, shards, strict=True):
            for index, (lines, different, *hashes) in enumerate(found.tolist()):
                self._lines[part, ordered[index]] += lines
                self._some_hashes[part, ordered[index]].update(hashes[:different])

    def of(self, phrase: Phrase, view: View) -> Held:
        hashes = set[int]().union(*(self._some_hashes[part, phrase] for part in view.parts))
        lines = sum(self._lines[part, phrase] for part in view.parts)
        return Held(lines, len(hashes) >= WIDESPREAD_LINES)


@kernel
def _find(ids: Ids, words: Positions, offsets: Positions, by_first_word: Positions) -> Counts:
    """Return for each phrase its lines, and the number and the hashes of the first that differ."""
    found = np.zeros((len(offsets) - 1, 2 + WIDESPREAD_LINES), np.int64)
    last_line = np.full(len(found), -1)
    first, line_hash = 0, _ODD
    for end, word in enumerate(ids):
        line_hash = (line_hash ^ line_hash >> np.uint64(32) ^ word) * _ODD
        if word != END:
            continue
        for at in range(first, end):
            for phrase in range(by_first_word[ids[at]], by_first_word[ids[at] + 1]):
                own, length = offsets[phrase], offsets[phrase + 1] - offsets[phrase]
                same = 1
                while same < length and ids[at + same] == words[own + same]:
                    same += 1
                if same == length and last_line[phrase] != first:
                    last_line[phrase] = first
                    _add_line(found[phrase], np.int64(line_hash))
        first, line_hash = end + 1, _ODD
    return found


@inner_kernel
def _add_line(row: Counts, line_hash: np.int64) -> None:
    row[0] += 1
    for known in range(row[1]):
        if row[2 + known] == line_hash:
            return
    if row[1] < WIDESPREAD_LINES:
        row[2 + row[1]] = line_hash
        row[1] += 1
