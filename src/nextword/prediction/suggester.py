"""A keystroke, from typed text to suggestions. `Predictor` and `Session` both answer this way."""

import copy
import operator
import unicodedata
from collections.abc import Iterable, Set
from typing import Self

from nextword.candidates.cursor import WINDOW, Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate, CandidateSource
from nextword.candidates.typos.autocorrect import Autocorrector
from nextword.candidates.typos.channel import OwnWords
from nextword.candidates.typos.joining import JoinedWord
from nextword.errors import NextwordError
from nextword.model.pages import DamagedModelError
from nextword.prediction.casing import casing_at
from nextword.prediction.letters import LISTED_WORDS, Letters
from nextword.prediction.phrases import FIRST_WORDS, best_phrases
from nextword.prediction.queries import QueryCompletions
from nextword.prediction.selection import Selection
from nextword.prediction.stack import stack_sources
from nextword.prediction.suggestion import Suggestion

_MAX_K = 2**31
_CHARACTERS_AFTER = 80
_new = tuple.__new__
"""Twice as quick as a named tuple's own constructor."""


class Suggester:
    """Threads may share it."""

    _own_words: OwnWords | None = None

    def __init__(self, engine: Engine, selection: Selection) -> None:
        self.engine, self.model, self.word_filter = engine, engine.model, engine.word_filter
        self.selection = selection
        self.source = self._stack(quick=False)

    @property
    def is_slow(self) -> bool:
        """Whether an answer takes milliseconds, as in neural mode."""
        return self.source.is_slow

    def without_neural(self) -> Self:
        """Return a twin that leaves out the slow sources, and so answers at once.

        >>> predictor.without_neural().is_slow
        False
        """
        if not self.is_slow:
            return self
        twin = copy.copy(self)
        twin.source = self._stack(quick=True)
        return twin

    def suggest(self, text: str, k: int = 3, *, after: str = "") -> list[Suggestion]:
        """Return the best `k` words for a cursor between `text` and `after`.

        A begun word is completed or corrected.

        >>> predictor.suggest("see you tomo")[0].word
        'tomorrow'
        >>> predictor.suggest("I am looking ", after=" to seeing you")[0].word
        'forward'
        """
        cursor = self.cursor(text, after)
        return self._offer(cursor, k, len(text) - len(cursor.typed))

    def phrases(self, text: str, k: int = 3) -> list[Suggestion]:
        """Return the best `k` runs of two to five words for a cursor at the end of `text`.

        A model of queries gives the rest of whole queries, the most searched first.

        >>> predictor.phrases("I am looking forw")[0].word
        'forward to'
        """
        count, quick, ngrams = checked_k(k), self.without_neural(), self.engine.ngrams
        skipped = max(len(checked_text(text)) - WINDOW - 1, 0)
        recent = text[skipped:]
        if self.model.is_for_queries:
            completions = self.engine.shared(QueryCompletions)
            whole = completions.best(recent, count, quick.look_ahead, self.selection.allows)
            return [query._replace(start=query.start + skipped) for query in whole]
        firsts = self.look_ahead(recent, max(count, FIRST_WORDS))
        found = best_phrases(
            quick.look_ahead,
            lambda text: ngrams.word_mass(self.cursor(text)),
            recent,
            firsts,
            count,
        )
        return [phrase._replace(start=phrase.start + skipped) for phrase in found]

    def letters(self, text: str) -> dict[str, float]:
        """Return the probability of each next character, highest first. Letters are small.

        >>> next(iter(predictor.letters("good mornin")))
        'g'
        """
        cursor = self.source.interpret(self.cursor(text))
        candidates = self.selection.best(self.source, cursor, LISTED_WORDS)
        return self.engine.shared(Letters).next(cursor, candidates)

    def predict(self, text: str, k: int = 3) -> list[Suggestion]:
        """Return the best `k` words to follow the finished phrase `text`.

        >>> predictor.predict("I would like")[0].word
        'to'
        """
        return self._offer(self.cursor_after(text), k, len(text))

    def rank(self, text: str, choices: Iterable[str]) -> list[Suggestion]:
        """Order words or phrases by how likely each is to follow the finished phrase `text`.

        >>> [choice.word for choice in predictor.rank("see you next", ["cat", "week"])]
        ['week', 'cat']
        """
        cursor, distinct = self.cursor_after(text), _distinct_choices(choices)
        try:
            scores = self.source.score(self.source.interpret(cursor), distinct)
        except DamagedModelError:
            raise DamagedModelError(self.model.file.name) from None
        best = max(scores, default=0.0)
        weights = [10 ** (score - best) for score in scores]
        total = sum(weights)
        ranked = sorted(zip(distinct, weights, strict=True), key=lambda pair: -pair[1])
        return [Suggestion(choice, weight / total, len(text)) for choice, weight in ranked]

    def correct(self, text: str) -> Suggestion | None:
        """Return a replacement for the last word of `text` if it is surely a slip, or else None.

        The word is finished. Spaces and punctuation may follow it; they are not replaced.

        >>> predictor.correct("I went to teh").word
        'the'
        """
        end = _end_of_last_word(checked_text(text))
        cursor = self.cursor(text[:end])
        if not (self.engine.typos and cursor.typed) or self.selection.is_chosen(cursor.typed):
            return None
        try:
            found = self.engine.shared(Autocorrector).correct(cursor, self._own_words)
        except DamagedModelError:
            raise DamagedModelError(self.model.file.name) from None
        if found is None or not self.selection.allows(cursor.before, found[0]):
            return None
        return self._written(cursor, [found], end - len(cursor.typed))[0]

    def look_ahead(self, text: str, k: int) -> list[Suggestion]:
        """Return suggestions for a text that the user has not typed, so a session notes nothing."""
        return Suggester.suggest(self, text, k)

    def cursor(self, text: str, after: str = "") -> Cursor:
        """Return the cursor between two texts."""
        cursor = self.engine.ngrams.reader.read(checked_text(text))
        if after == "":
            return cursor
        rest_of_line = checked_text(after)[:_CHARACTERS_AFTER].partition("\n")[0]
        return cursor._replace(after=rest_of_line.rstrip())

    def cursor_after(self, phrase: str) -> Cursor:
        """Return the cursor for a new word after `phrase`."""
        cursor = self.cursor(phrase)
        return self.cursor(phrase[-WINDOW:] + " ") if cursor.typed else cursor

    def _stack(self, *, quick: bool) -> CandidateSource:
        return stack_sources(self.engine, quick=quick)

    def _offer(
        self, cursor: Cursor, k: int, start: int, skipped: Set[str] = frozenset()
    ) -> list[Suggestion]:
        """Ask the sources, and filter and case their words."""
        source, count = self.source, checked_k(k)
        try:
            candidates = self.selection.best(source, source.interpret(cursor), count, skipped)
        except DamagedModelError:  # A kernel cannot know the file's name.
            raise DamagedModelError(self.model.file.name) from None
        return self._written(cursor, candidates, start)

    def _written(self, cursor: Cursor, candidates: list[Candidate], start: int) -> list[Suggestion]:
        """Write each word in the case that its place needs. `start` is that of the typed word."""
        write, suggestions = casing_at(cursor, self.model), []
        for word, probability in candidates:
            if type(word) is JoinedWord:
                earlier = start + len(cursor.typed) - len(word.cursor.typed)
                suggestions += self._written(word.cursor, [(str(word), probability)], earlier)
            else:
                suggestions.append(_new(Suggestion, (write(word), probability, start)))
        if write is str or len({word for word, _, _ in suggestions}) == len(suggestions):
            return suggestions
        # `Maße` and `Masse` are alike in capitals.
        distinct: dict[tuple[str, int], Suggestion] = {}
        for suggestion in suggestions:
            distinct.setdefault(suggestion[::2], suggestion)
        return list(distinct.values())


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise NextwordError(f"The text must be a string, not {type(text).__name__}.")
    return text


def checked_k(k: int) -> int:
    try:
        count = operator.index(k)
    except TypeError:
        count = 0
    if count < 1:
        raise NextwordError(f"k must be a whole number, 1 or more, not {k!r}.")
    return min(count, _MAX_K)


def _end_of_last_word(text: str) -> int:
    end = len(text)
    while end > max(len(text) - WINDOW, 0) and unicodedata.category(text[end - 1])[0] not in "LMN":
        end -= 1
    return end


def _distinct_choices(choices: Iterable[str]) -> list[str]:
    if isinstance(choices, str):
        raise NextwordError('The choices must be a list of strings, such as ["week", "cat"].')
    return list(dict.fromkeys(map(checked_text, choices)))
