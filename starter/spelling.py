"""Giving the starter model a broad vocabulary of words that are spelled right."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_lowercase

from nextword.candidates.typos.letters import plain_letters
from nextword.text.characters import fold
from nextword.text.shapes import capitalise
from nextword.text.tokenizer import GAP

MIN_SIGHTINGS = 3
_WORD = re.compile(r"[^\W\d_]\w*(?:['’][^\W\d_]+)*")
_WORDS_A_LINE = 1000
_CONTEXTS_OF_TODAYS_WORDS = 8
"""Kneser-Ney rates a word by how many tokens it follows."""
# Nearly every shorter word, such as `lol`, is a letter away from a common one.
_SLIP_LETTERS = 5
_SLIP_RATIO = 30
_COMMONEST_WORDS = 300


class Spelling:
    """Trusts the words of a dictionary, and those that text with capitals uses several times."""

    def __init__(
        self,
        dictionary: Sequence[str],
        cased_lines: Iterable[str],
        rare_words: Sequence[str] = (),
        todays_words: Sequence[str] = (),
    ) -> None:
        """`rare_words` are taught only if the text uses them. `todays_words` overrule in case."""
        self._todays_words, todays = todays_words, set(map(fold, todays_words))
        dictionary = [*(word for word in dictionary if fold(word) not in todays), *todays_words]
        rare_words = [word for word in rare_words if fold(word) not in todays]
        self._dictionary = [word for word in dictionary if not word.endswith("'s")]
        written = Counter(word for line in cased_lines for word in set(_WORD.findall(line)))
        self._seen: Counter[str] = Counter()
        for word, count in written.items():
            self._seen[fold(word)] += count
        listed = set(map(fold, dictionary)) | (set(map(fold, rare_words)) & self._seen.keys())
        often = {word for word, count in self._seen.items() if count >= MIN_SIGHTINGS}
        names = {word for word in often if len(word) > 3 and 2 * written[word] < self._seen[word]}
        unlisted = often - listed
        self._trusted = listed | (
            unlisted - self._slips(unlisted - names, listed) - self._broken(unlisted, names, listed)
        )
        kept, unmarked = listed | names, {**plain_letters(), ord("'"): None}
        self._respelled = {
            plain: word
            for word in dictionary
            if (plain := fold(word).translate(unmarked)) not in kept
            and (self._seen[fold(word)] > self._seen[plain] or not word.endswith("'s"))
        }
        # A name that the lists write in one way only is always written so: `GitHub`. But a short
        # one may be slang that they lack, as `Ur` is.
        ways = Counter(map(fold, {*dictionary, *filter(str.islower, rare_words)}))
        self._names = {
            fold(word): word
            for word in self._dictionary
            if not word.islower()
            and ways[fold(word)] == 1
            and (len(word) >= _SLIP_LETTERS or 2 * written[fold(word)] <= self._seen[fold(word)])
        }

    def _slips(self, words: set[str], listed: set[str]) -> set[str]:
        """Return the words that are a letter away from a far commoner one."""
        commonest: Counter[str] = Counter()
        for word in listed & self._seen.keys():
            for key in _near_misses(word):
                commonest[key] = max(commonest[key], self._seen[word])
        return {
            word
            for word in words
            if len(word) >= _SLIP_LETTERS
            and any(commonest[key] >= _SLIP_RATIO * self._seen[word] for key in _near_misses(word))
        }

    def _broken(self, words: set[str], names: set[str], listed: set[str]) -> set[str]:
        """Return the pieces of words, such as `didn`, and words run together, such as `alot`."""
        common = {word for word, _ in self._seen.most_common(_COMMONEST_WORDS)}
        return {
            word
            for word in words
            if "_" in word
            or f"{word}'t" in listed
            or (
                word not in names
                and any(
                    word[:at] in common and word[at:] in common for at in range(1, len(word) - 2)
                )
            )
        }

    def screen(self, line: str) -> str:
        """Restore accents, apostrophes and names' case, and leave a gap for each untrusted word.

        A line without capitals gets none, so that training learns no spelling from it.
        """
        screened = _WORD.sub(lambda word: self._mended(word[0]), line)
        return screened.lower() if line.islower() else screened

    def without_rare_words(self, line: str) -> str:
        """Leave a gap for each word that the text with capitals seldom uses."""
        return _WORD.sub(lambda w: w[0] if self._seen[fold(w[0])] >= MIN_SIGHTINGS else GAP, line)

    def _mended(self, word: str) -> str:
        folded = fold(word)
        if marked := self._respelled.get(folded):
            return capitalise(marked) if word[0].isupper() else marked
        return self._names.get(folded, word) if folded in self._trusted else GAP

    def missing_words(self) -> Iterator[str]:
        """Yield lines that teach the dictionary's other words, but no phrase."""
        # Of `Bill` and `bill`, the one in small letters comes last and stays.
        spellings = {fold(word): word for word in sorted(self._dictionary)}
        missing = [word for folded, word in spellings.items() if self._seen[folded] < MIN_SIGHTINGS]
        for number, words in enumerate(
            [missing, *[self._todays_words] * _CONTEXTS_OF_TODAYS_WORDS]
        ):
            # It is never offered, since it starts with a digit, and after it a word's case counts.
            separator = f"0{ascii_lowercase[number]}"
            for first in range(0, len(words), _WORDS_A_LINE):
                yield f" {separator} ".join(["0X", *words[first : first + _WORDS_A_LINE]])


def _near_misses(word: str) -> set[str]:
    """Two words that differ by one letter, or by a swap of two, share one of these."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
