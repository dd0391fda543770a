"""Patterns of several words, matched backwards from the word that would complete them."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nextword.text.characters import fold

BOUNDARY = "^"
"""Stands for the start of a text, and for a mark that ends a sentence."""
LONGEST_PHRASE = 12
"""In words. No earlier word is looked at."""

_LOOK_BACK_CHARACTERS = 120
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|[,^]")
# An ellipsis is only a pause, and a line break may be that of wrapped text.
_SENTENCE_END = re.compile(r"(?<!\.)\.(?!\.)|[!?]")
_CHOICES = re.compile(r"\[(.*?)\]")
_DISGUISED = re.compile(r"(.)\1\1|\d")
_REPEATED = re.compile(r"(.)\1+")
_REPEATS = {"?": (0, 1), "*": (0, 3)}
_MOST_SKIPPED = 4
DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")


class Slot(NamedTuple):
    words: frozenset[str] | None
    """None for any word of the same sentence."""
    least: int = 1
    most: int = 1


Pattern = tuple[Slot, ...]


class Phrases:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self.patterns = list(patterns)
        self.last_words = frozenset[str]().union(*(p[-1].words or () for p in self.patterns))
        self._by_last_word: dict[str, tuple[frozenset[str] | None, list[Pattern]]] = {}

    @staticmethod
    def of(phrases: Iterable[Sequence[str]]) -> "Phrases":
        """Match just these sequences of words."""
        ends = (words[-LONGEST_PHRASE:] for words in phrases)
        return Phrases(tuple(Slot(frozenset([word])) for word in words) for words in ends)

    def can_end_with(self, word: str) -> bool:
        return bool(self.last_words) and self._as_last(word) in self.last_words

    def end(self, words: Sequence[str]) -> bool:
        """Tell whether `words`, as `phrase_words` gives them, end with one of the phrases."""
        if not self.last_words or (last := self._as_last(words[-1])) not in self.last_words:
            return False
        if len(words) < 2 or not self.can_end_with_pair(words[-2], last):
            return False
        earlier = [self._as_listed(word) for word in words[-LONGEST_PHRASE:-1]]
        return any(_ends(opening, earlier) for opening in self._by_last_word[last][1])

    def can_end_with_pair(self, previous: str, word: str) -> bool:
        """Words such as `you` are offered all the time, and the word before clears nearly all."""
        if not self.last_words or (last := self._as_last(word)) not in self.last_words:
            return False
        if last not in self._by_last_word:
            self._by_last_word[last] = self._ending_with(last)
        neighbours = self._by_last_word[last][0]
        return not neighbours or self._as_listed(previous) in neighbours

    def _ending_with(self, word: str) -> tuple[frozenset[str] | None, list[Pattern]]:
        """Return the words that can precede `word` (None for any), and its patterns without it."""
        openings = [pattern[:-1] for pattern in self.patterns if word in (pattern[-1].words or ())]
        neighbours: set[str] = set()
        for opening in openings:
            for slot in reversed(opening):
                if slot.words is None:
                    return None, openings
                neighbours |= slot.words
                if slot.least:
                    break
        return frozenset(neighbours), openings

    def _as_last(self, word: str) -> str:
        return word if word in self.last_words else self._as_listed(word.removesuffix("'s"))

    def _as_listed(self, word: str) -> str:
        """Read `kiiill` and `k1ll` as `kill`."""
        return self._by_skeleton.get(_skeleton(word), word) if _DISGUISED.search(word) else word

    @functools.cached_property
    def _by_skeleton(self) -> dict[str, str]:
        words = {word for p in self.patterns for slot in p for word in slot.words or ()}
        # Of `of` and `off`, the later one is kept.
        return {_skeleton(word): word for word in sorted(words, key=lambda w: (len(w), w))}


def _skeleton(word: str) -> str:
    return word if word.isdigit() else _REPEATED.sub(r"\1", word.translate(DIGITS_AS_LETTERS))


def _ends(pattern: Pattern, words: Sequence[str]) -> bool:
    if not pattern:
        return True
    choices, least, most = pattern[-1]
    for count in range(min(most, len(words)) + 1):
        if count and not (words[-count] in choices if choices else words[-count] != BOUNDARY):
            break
        if count >= least and _ends(pattern[:-1], words[: len(words) - count]):
            return True
    return False


def phrase_words(text: str) -> list[str]:
    """Return folded words, commas, and `BOUNDARY` where a sentence ends."""
    if text.isalpha() and text.isascii():
        return [text.lower()]
    return _TOKEN.findall(_SENTENCE_END.sub(BOUNDARY, _plain(text)))


def last_words(text: str) -> tuple[str, ...]:
    """Return the end of a text as `phrase_words`."""
    words = BOUNDARY, *phrase_words(text.rstrip()[-_LOOK_BACK_CHARACTERS:])
    return words[-LONGEST_PHRASE:]


def last_word(text: str) -> str:
    """Return the last of `last_words`, with less work."""
    words = phrase_words(text[-_LOOK_BACK_CHARACTERS:].rstrip().rpartition(" ")[2])
    return words[-1] if words else last_words(text)[-1]


def _plain(text: str) -> str:
    return fold(text).casefold().replace("ё", "е")


def parse_patterns(lines: Iterable[str]) -> list[Pattern]:
    """Read a pattern from each line. `docs/filter.md` describes the notation.

    >>> (pattern,) = parse_patterns(["@pet = cat[,s] dog", "feed|wash the? @pet"])
    >>> sorted(pattern[-1].words)
    ['cat', 'cats', 'dog']
    """
    classes: dict[str, frozenset[str]] = {}

    def words_of(choices: Iterable[str]) -> frozenset[str]:
        return frozenset[str]().union(*(classes.get(c) or _spelled_out(c) for c in choices))

    def slot(text: str) -> Slot:
        if text == "...":
            return Slot(None, 0, _MOST_SKIPPED)
        return Slot(words_of(text.rstrip("?*").split("|")), *_REPEATS.get(text[-1], (1, 1)))

    patterns = []
    for line in _plain("\n".join(lines)).splitlines():
        fields = line.split()
        if fields[1] == "=":
            classes[fields[0]] = words_of(fields[2:])
        else:
            patterns.append(tuple(map(slot, fields)))
    return patterns


def _spelled_out(choice: str) -> Iterable[str]:
    if "[" not in choice:
        return (choice,)
    return map("".join, itertools.product(*(part.split(",") for part in _CHOICES.split(choice))))
