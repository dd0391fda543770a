"""Which words may be offered, and after which others."""

from collections.abc import Set
from typing import Any, NamedTuple

import numpy as np

from nextword.candidates.user_lists import Listed, read_entries
from nextword.kernels import inner_kernel, kernel
from nextword.model.model import Model
from nextword.model.search import Flags
from nextword.model.vocabulary import Vocabulary
from nextword.text.characters import LOWER, Bytes, character_at, fold
from nextword.text.offensive import (
    are_offensive,
    bare_word,
    harmless_phrases,
    is_offensive,
    offensive_phrases,
)
from nextword.text.phrases import Phrases, last_word, last_words, phrase_words
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import WORD, next_token

_HASH = ord("#")
_MOST_REMEMBERED = 50_000


class _Part(NamedTuple):
    word: str
    is_blocked: bool
    is_withheld: bool


class WordFilter:
    """Lets words through, but no marker, punctuation, number, address, or blocked word.

    `offerable` and `passes` tell what may be offered somewhere, as `Dick` may after
    `Moby`. `allows_after` has the last word on each suggestion. `flagged` are the folded words
    that are offensive by the model's own account. With `numbers`, those and web addresses pass.
    """

    def __init__(
        self,
        language: str,
        flagged: Set[str] = frozenset(),
        *,
        numbers: bool = False,
        allow_offensive: bool = False,
        block: Listed = (),
        allow: Listed = (),
    ) -> None:
        self._numbers = numbers
        self.withholds_offensive = not allow_offensive
        self._language, self._flagged = language, frozenset(flagged)
        self._blocked, self.blocked_phrases = _words_and_phrases(block)
        self._allowed, allowed_phrases = _words_and_phrases(allow)
        self.offensive_phrases = Phrases([]) if allow_offensive else offensive_phrases(language)
        self.excused_phrases = allowed_phrases, harmless_phrases(language)
        self._doubts: dict[str, tuple[_Part, ...]] = {}

    @staticmethod
    def of(model: Model, **lists: Any) -> "WordFilter":
        """Return the filter for a model. The keywords are those of `nextword.load`."""
        return WordFilter(model.language, model.offensive, numbers=model.is_for_queries, **lists)

    def offerable(self, vocabulary: Vocabulary) -> Flags:
        """Tell for each token of a vocabulary whether it is a word that `passes`."""
        flags = self._are_words(vocabulary.words)
        if self.withholds_offensive:
            offensive = np.flatnonzero(self._are_offensive(vocabulary))
            words = vocabulary.words.take(offensive).tolist()
            flags[offensive] &= np.array([*map(self._can_be_excused, words)], np.bool_)
        if self._blocked:
            flags[_ids_of_forms(self._blocked, vocabulary)] = False
        return flags

    def offerable_anywhere(self, vocabulary: Vocabulary) -> Flags:
        """Return `offerable` less the words that need a name before them.

        It is for word lists that go to other programs, which will not ask `allows_after`.
        """
        flags = self.offerable(vocabulary)
        for word in np.flatnonzero(flags & self._are_offensive(vocabulary)):
            flags[word] = not self._is_withheld(vocabulary.words.at(int(word)))
        return flags

    def passes(self, folded: str, is_chosen: bool = False) -> bool:
        """Judge a word by the lists alone. One that the user chose may be offensive."""
        if _is_among(folded, self._blocked):
            return False
        return is_chosen or not self._is_withheld(folded) or self._can_be_excused(folded)

    def allows_after(self, before: str, word: str, is_chosen: bool = False) -> bool:
        """Tell whether a word, or several, may be offered after the text `before`.

        What the user chose is held to their own blocked words and phrases only.
        """
        parts = self._doubts.get(word)
        if parts is None:
            if len(self._doubts) > _MOST_REMEMBERED:
                self._doubts.clear()
            parts = self._doubts[word] = self._doubtful_parts(word)
        if not parts:
            return True
        if len(parts) == 1 and not (parts[0].is_blocked or parts[0].is_withheld):
            pair = last_word(before), parts[0].word
            if not (
                self.offensive_phrases.can_end_with_pair(*pair)
                or self.blocked_phrases.can_end_with_pair(*pair)
            ):
                return True
        words = last_words(before)
        for part, is_blocked, is_withheld in parts:
            words += (part,)
            if is_blocked or self.blocked_phrases.end(words):
                return False
            is_offence = is_withheld or self.offensive_phrases.end(words)
            if is_offence and not (is_chosen or any(p.end(words) for p in self.excused_phrases)):
                return False
        return True

    def _doubtful_parts(self, text: str) -> tuple[_Part, ...]:
        """Return the words of a suggestion, or none if it may be offered after anything."""
        parts, is_doubtful = [], False
        for word in fold(text).split():
            is_blocked, is_withheld = _is_among(word, self._blocked), self._is_withheld(word)
            for part in phrase_words(word):
                parts.append((part, is_blocked or part in self._blocked, is_withheld))
                is_doubtful |= (
                    parts[-1][1]
                    or is_withheld
                    or self.offensive_phrases.can_end_with(part)
                    or self.blocked_phrases.can_end_with(part)
                )
        return tuple(map(_Part._make, parts)) if is_doubtful else ()

    def _are_words(self, tokens: Strings) -> Flags:
        flags = are_words(tokens)
        if self._numbers:
            others = np.flatnonzero(~flags)
            flags[others] = [
                one[:1].isalnum() and " " not in one for one in tokens.take(others).tolist()
            ]
        return flags

    def _are_offensive(self, vocabulary: Vocabulary) -> Flags:
        flags = are_offensive(vocabulary.words, self._language)
        if self._flagged:
            flags[_ids_of_forms(self._flagged, vocabulary)] = True
        return flags

    def _is_withheld(self, folded: str) -> bool:
        return (
            self.withholds_offensive
            and (is_offensive(folded, self._language) or _is_among(folded, self._flagged))
            and not _is_among(folded, self._allowed)
        )

    def _can_be_excused(self, folded: str) -> bool:
        """Tell whether an offensive word is allowed, or ends a name or an allowed phrase."""
        word = folded.removesuffix("'s")
        return _is_among(folded, self._allowed) or any(
            word in p.last_words for p in self.excused_phrases
        )


def _words_and_phrases(listed: Listed) -> tuple[frozenset[str], Phrases]:
    entries = [fold(entry) for entry in read_entries(listed)]
    words = {entry for entry in entries if " " not in entry}
    words |= {word.strip(".:!?") for word in words}
    phrases = (phrase_words(entry.strip(".:!?")) for entry in entries if not entry.isalpha())
    return frozenset(words), Phrases.of(phrase for phrase in phrases if len(phrase) > 1)


def _ids_of_forms(words: frozenset[str], vocabulary: Vocabulary) -> Ids:
    forms = (f"{a}{word}{b}" for word in words for a in ("", "#") for b in ("", "'s"))
    return vocabulary.ids(Strings.of(forms))


def _is_among(folded: str, words: frozenset[str]) -> bool:
    """A listed word stands for its hashtag and its possessive too."""
    return bool(words) and not words.isdisjoint(
        (folded, bare_word(folded), folded.removesuffix("'s"))
    )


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
