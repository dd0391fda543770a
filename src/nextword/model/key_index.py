"""Finding a vocabulary's words by their search keys."""

import bisect

import numpy as np

from nextword.text.search_keys import LOOSE_RANGES, search_key
from nextword.text.strings import Ids, Strings

_AFTER_ALL_LETTERS = "\U0010ffff"
_TABLED = 0x10000


class KeyIndex:
    """The words that differ from their keys. The others are found in the vocabulary itself."""

    def __init__(self, words: Strings) -> None:
        ids = loosely_spelled(words)
        spelled = words.take(ids)
        rows = zip(
            spelled.convert(search_key).tolist(), spelled.tolist(), ids.tolist(), strict=True
        )
        entries = sorted((key, number) for key, word, number in rows if key != word)
        self._keys = [key for key, _ in entries]
        self.ids = np.array([number for _, number in entries], np.uint32)
        """In the order of their keys."""

    def span(self, prefix: str) -> tuple[int, int]:
        """Return the range in `ids` of the words whose keys begin with `prefix`."""
        first = bisect.bisect_left(self._keys, prefix)
        if first == len(self._keys) or not self._keys[first].startswith(prefix):
            return 0, 0
        return first, bisect.bisect_left(self._keys, prefix + _AFTER_ALL_LETTERS, first)

    def find(self, key: str) -> Ids:
        first = bisect.bisect_left(self._keys, key)
        return self.ids[first : bisect.bisect_right(self._keys, key, first)]


def loosely_spelled(words: Strings) -> Ids:
    """Return the places of the words with a letter that a search key may change."""
    is_loose = np.zeros(_TABLED, np.bool_)
    for first, last in LOOSE_RANGES:
        is_loose[first : last + 1] = True
    wide = _lines_with(np.flatnonzero(words.text >= 0xC0), words.offsets[1:] - 1)
    codes = np.frombuffer(str(words.take(wide).text.data, "utf-8").encode("utf-16-le"), np.uint16)
    return wide[_lines_with(np.flatnonzero(is_loose[codes]), np.flatnonzero(codes == ord("\n")))]


def _lines_with(places: np.ndarray, line_ends: np.ndarray) -> Ids:
    has_one = np.zeros(len(line_ends), np.bool_)
    has_one[line_ends.searchsorted(places)] = True
    return np.flatnonzero(has_one).astype(np.uint32)
