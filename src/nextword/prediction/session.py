"""One typist's state: their dictionary, their abbreviations, and the words they passed over."""

import threading
from collections.abc import Mapping
from typing import Self

from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.personal.dictionary import Dictionary, Entry
from nextword.personal.lessons import Lesson
from nextword.prediction.cursor import Cursor
from nextword.prediction.ngrams import Candidate
from nextword.prediction.personal import SPARE, PersonalWords
from nextword.prediction.predictor import Predictor, Suggestion, checked_k, checked_text
from nextword.prediction.replacements import Replacements
from nextword.text.characters import fold
from nextword.text.strings import Strings
from nextword.text.tokenizer import UNKNOWN

MAX_LESSON_CHARACTERS = 5_000_000

_SHARE_OF_AN_EXPANSION = 0.5


class Session:
    """Made by `Predictor.session`. Threads may share it."""

    def __init__(
        self,
        predictor: Predictor,
        personal: PathLike | None = None,
        skip_passed: bool = False,
        replacements: Mapping[str, str] | PathLike | None = None,
    ) -> None:
        self.predictor = predictor
        self.skip_passed = skip_passed
        self._replacements = None if replacements is None else Replacements(replacements)
        self._learns = personal is not None
        self._dictionary = Dictionary(personal)
        self._personal = PersonalWords(predictor.word_filter, predictor.speller)
        self._lock = threading.Lock()
        self._offered: dict[str, set[str]] = {}
        """For each prefix of the word being typed."""
        self._word_start = (0, "")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._dictionary.close()

    def suggest(self, text: str, k: int = 3) -> list[Suggestion]:
        """Return the best `k` words for a cursor at the end of `text`, completing a begun word."""
        cursor, count = self.predictor.cursor(text), checked_k(k)
        start = len(text) - len(cursor.typed)
        with self._lock:
            if not self.skip_passed:
                candidates = self._candidates(cursor, count, set())
            else:
                candidates = self._candidates(cursor, count, self._passed(text, start))
                self._offered[cursor.typed] = {fold(word) for word, _ in candidates}
        return self.predictor.present(cursor, candidates, start)

    def predict(self, text: str, k: int = 3) -> list[Suggestion]:
        """Return the best `k` words to follow the finished phrase `text`."""
        cursor = self.predictor.cursor_after(text)
        with self._lock:
            candidates = self._candidates(cursor, checked_k(k), set())
        return self.predictor.present(cursor, candidates, len(text))

    def learn(self, text: str) -> None:
        """Learn from finished text, unless there is no `personal` file or learning is paused."""
        if len(checked_text(text)) > MAX_LESSON_CHARACTERS:
            raise NextwordError(
                f"At most {MAX_LESSON_CHARACTERS:,} characters can be learned at a time, "
                f"not {len(text):,}. Give the text in parts."
            )
        if self._learns:
            lesson = Lesson(text)
            trusted = self._trusted_spellings(list(lesson.counts))
            with self._lock:
                self._dictionary.learn(lesson, trusted)

    @property
    def paused(self) -> bool:
        """Whether `learn` does nothing. The file keeps this, for all its sessions."""
        with self._lock:
            return self._dictionary.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        with self._lock:
            self._dictionary.paused = paused

    def add(self, word: str) -> None:
        """Offer a word from now on, even an offensive or a blocked one."""
        with self._lock:
            self._dictionary.add(word)

    def block(self, word: str) -> None:
        """Never offer a word, even if the model has it."""
        with self._lock:
            self._dictionary.block(word)

    def forget(self, word: str) -> bool:
        """Remove every trace of a word, a block too. Tell whether it was listed."""
        with self._lock:
            return self._dictionary.forget(word)

    def wipe(self) -> None:
        """Forget everything."""
        with self._lock:
            self._dictionary.wipe()

    def words(self) -> list[Entry]:
        """Return the added and blocked words, then the learned ones by frequency."""
        with self._lock:
            return self._dictionary.words()

    def export(self) -> str:
        """Return the words and phrases as JSON text."""
        with self._lock:
            return self._dictionary.export()

    def _trusted_spellings(self, words: list[str]) -> dict[str, str]:
        """Return the usual spellings of the words that can be no secret and no typo."""
        vocabulary = self.predictor.model.vocabulary
        ids = vocabulary.ids(Strings.of(words)).tolist()
        return {
            word: vocabulary.spelling(number)
            for word, number in zip(words, ids, strict=True)
            if number != UNKNOWN and not self.predictor.speller.is_misspelling(word, number)
        }

    def _passed(self, text: str, start: int) -> set[str]:
        """Return the words that were offered for shorter prefixes of the word at `start`."""
        typed, word_start = text[start:], (start, text[max(0, start - 100) : start])
        kept = self._offered.items() if word_start == self._word_start else ()
        self._offered = {
            prefix: words for prefix, words in kept if prefix != typed and typed.startswith(prefix)
        }
        self._word_start = word_start
        return set().union(*self._offered.values())

    def _candidates(self, cursor: Cursor, count: int, passed: set[str]) -> list[Candidate]:
        personal = self._personal
        if self._dictionary.may_have_changed():
            personal.update(self._dictionary.changes())
        if self._replacements:
            before = self._replacements.expand(cursor.text.removesuffix(cursor.typed))
            cursor = self.predictor.cursor(before + cursor.typed)
        if not (passed or personal.blocked):
            return self._mixed(cursor, count)[:count]

        asked = count + len(passed)
        while True:
            found = self._mixed(cursor, asked)
            kept = [
                (word, share)
                for word, share in found
                if (key := fold(word)) not in passed and not personal.is_blocked(key)
            ]
            if len(kept) >= count or len(found) < asked:
                break
            asked = 2 * asked + 2
        kept_share = sum(share for _, share in kept)
        rest = max(1 - sum(share for _, share in found), 0.0) + kept_share
        return [(word, share / rest if share else 0.0) for word, share in kept[:count]]

    def _mixed(self, cursor: Cursor, count: int) -> list[Candidate]:
        """Return at least `count` candidates, if there are so many."""
        if self._personal.entries:
            found = self._personal.mix(
                cursor, self.predictor.candidates(cursor, count + SPARE), count
            )
        else:
            found = self.predictor.candidates(cursor, count)
        expansion = self._replacements and self._replacements.expansions.get(fold(cursor.typed))
        if not expansion:
            return found
        others = [(word, share) for word, share in found if fold(word) != fold(expansion)]
        own = sum(share for word, share in found if fold(word) == fold(expansion))
        scale = 1 - _SHARE_OF_AN_EXPANSION
        first = (expansion, _SHARE_OF_AN_EXPANSION + scale * own if others else 1.0)
        return [first, *((word, scale * share) for word, share in others)]
