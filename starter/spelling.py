"""Giving the starter model a broad vocabulary of words that are spelled right."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from nextword.candidates.typos.letters import plain_letters
from nextword.text.characters import fold
from nextword.text.shapes import capitalise
from nextword.text.tokenizer import GAP

MIN_SIGHTINGS = 3
_WORD = re.compile(r"[^\W\d_]\w*(?:['’][^\W\d_]+)*")
# It is never offered, since it starts with a digit, and after it a word's case counts.
_SEPARATOR = " 0x "
_WORDS_A_LINE = 1000
# Nearly every shorter word, such as `lol`, is a letter away from a common one.
_SLIP_LETTERS = 5
_SLIP_RATIO = 30


class Spelling:
    """Trusts the words of a dictionary, and those that text with capitals uses several times."""

    def __init__(self, dictionary: list[str], cased_lines: Iterable[str]) -> None:
        self._dictionary = [word for word in dictionary if not word.endswith("'s")]
        written = Counter(word for line in cased_lines for word in _WORD.findall(line))
        self._seen: Counter[str] = Counter()
        for word, count in written.items():
            self._seen[fold(word)] += count
        listed = set(map(fold, dictionary))
        often = {word for word, count in self._seen.items() if count >= MIN_SIGHTINGS}
        names = {word for word in often if 2 * written[word] < self._seen[word]}
        self._trusted = listed | (often - self._slips(often - names, listed))
        kept = listed | names
        unmarked = {**plain_letters(), ord("'"): None}
        self._marked = {
            plain: word
            for word in self._dictionary
            if (plain := fold(word).translate(unmarked)) not in kept
        }

    def _slips(self, words: set[str], listed: set[str]) -> set[str]:
        """Return the words that are a letter away from a far commoner one."""
        commonest: Counter[str] = Counter()
        for word in listed:
            for key in _near_misses(word):
                commonest[key] = max(commonest[key], self._seen[word])
        return {
            word
            for word in words
            if len(word) >= _SLIP_LETTERS
            and any(commonest[key] >= _SLIP_RATIO * self._seen[word] for key in _near_misses(word))
        }

    def screen(self, line: str) -> str:
        """Restore accents and apostrophes, and leave a gap for each word that is not trusted."""
        return _WORD.sub(lambda word: self._mended(word[0]), line)

    def _mended(self, word: str) -> str:
        if marked := self._marked.get(fold(word)):
            return capitalise(marked) if word[0].isupper() else marked
        return word if fold(word) in self._trusted else GAP

    def missing_words(self) -> Iterator[str]:
        """Yield lines that teach the dictionary's other words, but no phrase."""
        # Of `Bill` and `bill`, the one in small letters comes last and stays.
        spellings = {fold(word): word for word in sorted(self._dictionary)}
        missing = [word for folded, word in spellings.items() if folded not in self._seen]
        for first in range(0, len(missing), _WORDS_A_LINE):
            yield "0X " + _SEPARATOR.join(missing[first : first + _WORDS_A_LINE])


def _near_misses(word: str) -> set[str]:
    """Two words that differ by one letter, or by a swap of two, share one of these."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
