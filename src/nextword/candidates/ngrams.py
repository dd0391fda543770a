"""Candidates from the n-gram model."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.query_reader import QueryReader
from nextword.candidates.reader import Reader
from nextword.candidates.source import Candidate, CandidateSource
from nextword.kernels import kernel, pinned
from nextword.model.mass import LN_10, AllowedWords, offerable_mass
from nextword.model.model import Model
from nextword.model.search import Flags, best_words
from nextword.model.trie import Trie, match_history, score_tokens
from nextword.model.vocabulary import CaseExceptions, shape_after
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN

Found = list[tuple[int, int, float]]
"""Each word's id, shape and share. A kernel hands over a short list sooner than three arrays."""


class NgramSource(CandidateSource):
    """The bottom of every stack. Its search skips the words that the filter always refuses."""

    is_slow = False

    def __init__(self, model: Model, offerable: Flags) -> None:
        self._model = model
        self.reader = QueryReader(model) if model.is_for_queries else Reader(model)
        self.allowed = AllowedWords.of(model.trie, offerable)
        self._spellings: dict[int, str] = {}

    def interpret(self, cursor: Cursor) -> Cursor:
        return cursor

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        model = self._model
        found = _best(
            model.trie,
            self.allowed,
            model.vocabulary.exceptions,
            cursor.history,
            cursor.first_id,
            cursor.end_id,
            count,
        )
        return self.spell_all(found)

    def score(self, cursor: Cursor, choices: Sequence[str]) -> list[float]:
        return [
            float(np.sum(self.token_scores(cursor, tokens))) - self.unknown_penalty(tokens)
            for tokens in map(self.tokens, choices)
        ]

    def unknown_penalty(self, tokens: Ids) -> float:
        """In log10: the unknown word stands for at least as many words as are known."""
        return math.log10(len(self._model.vocabulary)) * tokens.tolist().count(UNKNOWN)

    def word_mass(self, cursor: Cursor) -> float:
        """Return the probability that one of the words that fit the cursor comes next."""
        span = cursor.first_id, cursor.end_id
        return min(_mass(self._model.trie, self.allowed, cursor.history, *span), 1)

    def tokens(self, phrase: str) -> Ids:
        tokens = self.reader.read(phrase + " ").history[1:]
        return tokens if len(tokens) else np.array([UNKNOWN], np.uint32)

    def token_scores(self, cursor: Cursor, tokens: Ids) -> NDArray[np.float64]:
        history = cursor.history[-self._model.order :]
        return score_tokens(self._model.trie, np.concatenate((history, tokens)))[len(history) :]

    def spell_all(self, found: Found) -> list[Candidate]:
        spell = self.spell
        return [(spell(word, shape), share) for word, shape, share in found]

    def spell(self, word: int, shape: int) -> str:
        spelling = self._spellings.get(word)
        if spelling is None:
            spelling = self._spellings[word] = self._model.vocabulary.spelling(word)
        return self._model.case_rules.reshape(spelling, shape) if shape else spelling

    def spell_after(self, history: Ids, word: int) -> str:
        return self.spell(word, _shape_after(self._model.vocabulary.exceptions, history, word))


@pinned
@kernel
def _mass(trie: Trie, allowed: AllowedWords, history: Ids, first_id: int, end_id: int) -> float:
    return offerable_mass(trie, match_history(trie, history), allowed, first_id, end_id)


@kernel
def _shape_after(exceptions: CaseExceptions, history: Ids, word: int) -> int:
    return shape_after(exceptions, history[-1], word)


@pinned
@kernel
def _best(
    trie: Trie,
    allowed: AllowedWords,
    exceptions: CaseExceptions,
    history: Ids,
    first_id: int,
    end_id: int,
    count: int,
) -> Found:
    matches = match_history(trie, history)
    words, scores = best_words(trie, matches, allowed.offerable, first_id, end_id, count)
    mass = offerable_mass(trie, matches, allowed, first_id, end_id)
    found = []
    for place, word in enumerate(words):
        shape, chance = shape_after(exceptions, history[-1], word), math.exp(LN_10 * scores[place])
        found.append((word, shape, chance / max(mass, chance)))
    return found
