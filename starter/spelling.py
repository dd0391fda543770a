"""Giving the starter model a broad vocabulary of words that are spelled right."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from nextword.text.characters import fold
from nextword.text.tokenizer import GAP

MIN_SIGHTINGS = 3
_WORD = re.compile(r"[^\W\d_]\w*(?:['’][^\W\d_]+)*")
# It is never offered, since it starts with a digit, and after it a word's case counts.
_SEPARATOR = " 0x "
_WORDS_A_LINE = 1000


class Spelling:
    """Trusts the words of a dictionary, and those that text with capitals uses several times."""

    def __init__(self, dictionary: list[str], cased_lines: Iterable[str]) -> None:
        self._dictionary = [word for word in dictionary if not word.endswith("'s")]
        self._seen = Counter(word for line in cased_lines for word in _WORD.findall(fold(line)))
        often = (word for word, count in self._seen.items() if count >= MIN_SIGHTINGS)
        self._trusted = {*map(fold, dictionary), *often}

    def screen(self, line: str) -> str:
        """Leave a gap for each word that is not trusted."""
        return _WORD.sub(lambda word: word[0] if fold(word[0]) in self._trusted else GAP, line)

    def missing_words(self) -> Iterator[str]:
        """Yield lines that teach the dictionary's other words, but no phrase."""
        # Of `Bill` and `bill`, the one in small letters comes last and stays.
        spellings = {fold(word): word for word in sorted(self._dictionary)}
        missing = [word for folded, word in spellings.items() if folded not in self._seen]
        for first in range(0, len(missing), _WORDS_A_LINE):
            yield "0X " + _SEPARATOR.join(missing[first : first + _WORDS_A_LINE])
