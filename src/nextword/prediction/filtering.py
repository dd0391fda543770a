"""Which words may be offered."""

import re
from collections.abc import Iterable

import numpy as np

from nextword.kernels import inner_kernel, kernel
from nextword.model.search import Flags
from nextword.model.vocabulary import Vocabulary
from nextword.text.characters import LOWER, Bytes, character_at, encode, fold
from nextword.text.offensive import (
    OFFENSIVE_PARTS,
    bare_word,
    is_offensive,
    offensive_phrases,
    offensive_words,
)
from nextword.text.phrases import last_words
from nextword.text.strings import Positions, Strings
from nextword.text.tokenizer import WORD, next_token

_HASH, _APOSTROPHE, _S = b"#'s"
_SKELETON_MASK = (1 << 22) - 1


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
        return "\n" not in word and bool(are_words(Strings.of([folded]))[0] and self.passes(folded))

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

    def allows_after(self, before: str, word: str, is_chosen: bool = False) -> bool:
        """Tell whether a word, or several, may be offered after the text `before`."""
        phrases = offensive_phrases(self._language)
        if is_chosen or not self._offensive or word.lower() not in phrases.last_words:
            return True
        return not phrases.end(last_words(f"{before} {word}"))

    def _suspects(self, vocabulary: Vocabulary) -> np.ndarray:
        """Return the ids of the few words that `passes` may refuse."""
        listed = _skeletons(Strings.of(self._blocked | self._offensive))
        alike = np.flatnonzero(np.isin(_skeletons(vocabulary.words), listed, kind="table"))
        text, offsets = vocabulary.words
        letters = text.tobytes()
        hits = [
            match.start() for part in self._parts for match in re.finditer(encode(part), letters)
        ]
        return np.union1d(alike, np.searchsorted(offsets, hits, "right") - 1)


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
def _skeletons(words: Strings) -> Positions:
    """Return a short hash of each word that ignores `#`, a final `'s`, and repeats of a letter."""
    text, offsets = words
    skeletons = np.empty(len(offsets) - 1, np.int64)
    for word in range(len(skeletons)):
        at, end = offsets[word], offsets[word + 1] - 1
        while end - at > 1 and text[end - 1] == _S and text[end - 2] == _APOSTROPHE:
            end -= 2
        skeleton = previous = 0
        while at < end:
            character = 0
            for _ in range(character_at(text, at)[1]):
                character, at = character << 8 | text[at], at + 1
            if character != previous and character != _HASH:
                skeleton = skeleton * 1021 + character & _SKELETON_MASK
            previous = character
        skeletons[word] = skeleton
    return skeletons
