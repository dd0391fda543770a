"""Mixing the user's own words and phrases into the candidates."""

import functools
from operator import itemgetter

from nextword.personal.counts import Counts
from nextword.personal.dictionary import Changes
from nextword.personal.lessons import LINE_START, as_context
from nextword.prediction.cursor import Cursor
from nextword.prediction.filtering import WordFilter
from nextword.prediction.ngrams import Candidate
from nextword.text.characters import fold
from nextword.text.offensive import bare_word
from nextword.text.tokenizer import tokenize

# After no, one and two tokens: the most that the user's counts weigh beside the model's 1, and
# the number of sightings of the context at which they weigh half of that.
_WEIGHTS = ((0.25, 2000.0), (0.6, 20.0), (1.0, 6.0))
_DISCOUNT = 0.5
_SHARE_OF_AN_ADDED_WORD = 0.003
_LEAST_MASS = 1e-7
_CONTEXT_CHARACTERS = 100


class PersonalWords:
    """What a session knows of its dictionary."""

    def __init__(self, word_filter: WordFilter) -> None:
        self._filter = word_filter
        self.blocked: set[str] = set()
        self.spellings: dict[str, str] = {}
        """Of the folded words that may be offered."""
        self._added: set[str] = set()
        self._counts = Counts()
        self._tokens_of = functools.lru_cache(4096)(_tokens_of)

    def update(self, changes: Changes) -> None:
        if changes.is_everything:
            self.blocked, self.spellings, self._added = set(), {}, set()
            self._counts = Counts()
            self._tokens_of.cache_clear()
        entries = {fold(entry.word): entry for entry in changes.words}
        self.blocked.update(word for word, entry in entries.items() if entry.blocked)
        self._added.update(word for word, entry in entries.items() if entry.added)
        seen = self._counts.totals.get("", 0) + sum(entry.count for entry in changes.words)
        bonus = _SHARE_OF_AN_ADDED_WORD * (seen + _WEIGHTS[0][1])
        for word, entry in entries.items():
            if not self.is_blocked(word) and self._filter.passes(word, is_chosen=entry.added):
                self.spellings[word] = entry.word
                count = max(entry.count - _DISCOUNT, 0) + bonus * entry.added
                self._counts.update([("", word, count)])
        self._counts.update(
            (f"{earlier} {previous}" if earlier else previous, word, count - _DISCOUNT)
            for earlier, previous, word, count in changes.phrases
            if word in self.spellings
        )

    def is_blocked(self, folded: str) -> bool:
        return folded in self.blocked or bare_word(folded) in self.blocked

    def mix(
        self, cursor: Cursor, candidates: list[Candidate], mass: float, count: int
    ) -> list[Candidate]:
        """Interpolate, given the `mass` that the model has for all words that fit the cursor."""
        prefix, counts = fold(cursor.typed), self._counts
        whole = mass = max(mass, _LEAST_MASS)
        scores: dict[str, float] = {}
        for context, (most, half) in zip(self._contexts(cursor), _WEIGHTS, strict=False):
            seen = counts.totals.get(context)
            if seen is None:
                break
            total, found = counts.best(context, prefix, count)
            if not found:  # A longer context has no word that this one lacks.
                break
            weight = most / (seen + half)
            whole += weight * total
            for word, times in found:
                scores[word] = scores.get(word, 0.0) + weight * times
        if not scores:
            return candidates
        mixed = []
        for spelling, share in candidates:
            word = fold(spelling)
            # The model knows better where a word takes a capital, unless the user has said.
            written = self.spellings[word] if word in self._added else spelling
            mixed.append((written, (mass * share + scores.pop(word, 0.0)) / whole))
        mixed += [(self.spellings[word], score / whole) for word, score in scores.items()]
        mixed.sort(key=itemgetter(1), reverse=True)
        return mixed

    def _contexts(self, cursor: Cursor) -> tuple[str, ...]:
        # From the text rather than from the model's ids, which the user's own words lack.
        before = cursor.text[-_CONTEXT_CHARACTERS:].removesuffix(cursor.typed)
        tokens: tuple[str, ...] = (LINE_START,)
        for chunk in before.rstrip(" ").rsplit(" ", 2)[-2:]:
            tokens += self._tokens_of(chunk)
        if tokens[-1] == LINE_START:
            return "", LINE_START
        return "", tokens[-1], f"{tokens[-2]} {tokens[-1]}"


def _tokens_of(chunk: str) -> tuple[str, ...]:
    return tuple(map(as_context, tokenize(chunk)))
