"""Which spellings are right, in a language for which the package has a word list."""

import bisect
import functools
import gzip
from pathlib import Path

from nextword.text.characters import encode
from nextword.text.strings import Strings
from nextword.text.wordlists import word_list

_BLOCK, _LONGEST_LINE = 1024, 64


class Lexicon:
    """Sorted lines that are searched where they lie, since a set of them is slow to build."""

    def __init__(self, lines: bytes = b"", informal: frozenset[str] = frozenset()) -> None:
        self._lines, self._informal = b"\n" + lines, informal
        starts = (self._lines.find(b"\n", at) for at in range(0, len(lines), _BLOCK))
        self._openings = [
            b"\n" + lines[at : lines.find(b"\n", at) + 1] for at in starts if at < len(lines)
        ]
        """The first whole line in each block of bytes."""

    def __contains__(self, folded: str) -> bool:
        """Slang counts, as does a dropped `g`. Names do not."""
        word = folded.removesuffix("'s")
        if word in self._informal or self._is_listed(word):
            return True
        return word.endswith("in") and self._is_listed(word + "g")

    def words(self) -> Strings:
        """Return the words of the main list."""
        return Strings.from_lines(self._lines[1:])

    def _is_listed(self, word: str) -> bool:
        line = encode(f"\n{word}\n")
        start = _BLOCK * max(bisect.bisect_right(self._openings, line) - 1, 0)
        return self._lines.find(line, start, start + _BLOCK + 2 * _LONGEST_LINE) >= 0


def lexicon_path(language: str) -> Path:
    return Path(__file__).parent / "lists" / f"words.{language}.txt.gz"


def has_lexicon(language: str) -> bool:
    return language == "en"


@functools.cache
def lexicon(language: str) -> Lexicon:
    """Return a language's lexicon, which is empty for all but English."""
    if not has_lexicon(language):
        return Lexicon()
    lines = gzip.decompress(lexicon_path(language).read_bytes())
    return Lexicon(lines, word_list(f"informal.{language}"))
