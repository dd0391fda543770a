"""Which words may be offered."""

import re
from collections.abc import Iterable

import numpy as np

from nextword.kernels import inner_kernel, kernel
from nextword.model.search import Flags
from nextword.model.vocabulary import Vocabulary
from nextword.text.characters import LOWER, Bytes, character_at, encode, fold
from nextword.text.offensive import OFFENSIVE_PARTS, bare_word, is_offensive, offensive_words
from nextword.text.strings import Strings
from nextword.text.tokenizer import WORD, next_token

_HASH = ord("#")


class WordFilter:
    """Lets words through, but no marker, punctuation, number, address, or blocked word."""

    def __init__(
        self,
        language: str,
        *,
        allow_offensive: bool = False,
        block: Iterable[str] = (),
        allow: Iterable[str] = (),
    ) -> None:
        self._language = language
        self._allowed = _folded(allow)
        self._parts = () if allow_offensive else OFFENSIVE_PARTS
        self._blocked = _folded(block)
        self._offensive = frozenset() if allow_offensive else offensive_words(language)

    def permits(self, word: str) -> bool:
        folded = fold(word)
        return "\n" not in word and bool(
            are_words(Strings.of([folded]))[0] and self.passes(folded)
        )

    def offerable(self, vocabulary: Vocabulary) -> Flags:
        """Return `permits` for every word of a vocabulary."""
        flags = are_words(vocabulary.words)
        suspects = self._suspects(vocabulary)
        flags[suspects] &= np.array(
            [self.passes(word) for word in vocabulary.words.take(suspects).tolist()], np.bool_
        )
        return flags

    def passes(self, folded: str, is_chosen: bool = False) -> bool:
        """Judge a word by the lists alone. One that the user chose may be offensive."""
        bare = bare_word(folded)
        if folded in self._blocked or bare in self._blocked:
            return False
        if is_chosen or folded in self._allowed or bare in self._allowed:
            return True
        return not (self._offensive and is_offensive(folded, self._language))

    def _suspects(self, vocabulary: Vocabulary) -> np.ndarray:
        """Return the ids of the few words that `passes` may refuse."""
        listed = self._blocked | self._offensive
        forms = (f"{tag}{word}{end}" for word in listed for tag in ("", "#") for end in ("", "'s"))
        text, offsets = vocabulary.words
        letters = text.tobytes()
        hits = [
            match.start() for part in self._parts for match in re.finditer(encode(part), letters)
        ]
        if self._offensive:
            hits += _stretched_letters(text).tolist()
        containing = np.searchsorted(offsets, hits, "right") - 1
        return np.union1d(vocabulary.ids(Strings.of(forms)), containing)


def _folded(words: Iterable[str]) -> frozenset[str]:
    listed = [words] if isinstance(words, str) else words
    return frozenset(part for word in listed for part in fold(word).split())


@kernel
def are_words(words: Strings) -> Flags:
    flags = np.empty(len(words.offsets) - 1, np.bool_)
    for word in range(len(flags)):
        flags[word] = _is_word(words.text, words.offsets[word], words.offsets[word + 1] - 1)
    return flags


@inner_kernel
def _is_word(text: Bytes, first: int, end: int) -> bool:
    kind, start, stop, _ = next_token(text, first)
    opening = character_at(text, first + (text[first] == _HASH))[0]
    return kind == WORD and start == first and stop == end and opening >= LOWER


@kernel
def _stretched_letters(text: Bytes) -> np.ndarray:
    """Return where a character of one or two bytes stands three times in a row."""
    found, count = np.empty(len(text), np.int64), 0
    for at in range(2, len(text)):
        wide = at > 4 and text[at] >= 0x80 and text[at] == text[at - 2] == text[at - 4]
        if text[at] == text[at - 1] == text[at - 2] or (wide and text[at - 1] == text[at - 3]):
            found[count] = at
            count += 1
    return found[:count]
