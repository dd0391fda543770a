"""Candidates from the n-gram model."""

import math

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import kernel
from nextword.model.mass import LN_10, Offer, offerable_mass
from nextword.model.model import Model
from nextword.model.search import Flags, best_words
from nextword.model.trie import Trie, match_history, score_tokens
from nextword.model.vocabulary import CaseExceptions, shape_after
from nextword.prediction.cursor import Cursor, read_cursor
from nextword.text.characters import Bytes
from nextword.text.shapes import reshape
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN

Candidate = tuple[str, float]
"""A word as it is spelled inside a sentence, and its probability."""


class NgramCandidates:
    def __init__(self, model: Model, offerable: Flags) -> None:
        self._model = model
        self.offer = Offer.of(model.trie, offerable)
        self._spellings: dict[int, str] = {}

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        """Return the likeliest words that fit the cursor, with their shares of all that fit."""
        model = self._model
        words, shapes, probabilities = _best(
            model.trie,
            self.offer,
            model.vocabulary.exceptions,
            cursor.history,
            cursor.first_word,
            cursor.stop_word,
            count,
        )
        spelled = map(self.spell, words.tolist(), shapes.tolist())
        return list(zip(spelled, probabilities.tolist(), strict=True))

    def log_probability(self, cursor: Cursor, phrase: str) -> float:
        """Return the log10 probability that a word or phrase follows the cursor's history."""
        vocabulary = self._model.vocabulary
        tokens = read_cursor(phrase + " ", vocabulary.index, self._model.cleaner).history[1:]
        tokens = tokens if len(tokens) else np.array([UNKNOWN], np.uint32)
        history = cursor.history[-self._model.order :]
        scores = score_tokens(self._model.trie, np.concatenate((history, tokens)))[len(history) :]
        # The unknown word stands for at least as many words as are known.
        unknown = int(np.count_nonzero(tokens == UNKNOWN))
        return float(scores.sum()) - unknown * math.log10(len(vocabulary))

    def spell(self, word: int, shape: int) -> str:
        spelling = self._spellings.get(word)
        if spelling is None:
            spelling = self._spellings[word] = self._model.vocabulary.spelling(word)
        return reshape(spelling, shape) if shape else spelling


@kernel
def _best(
    trie: Trie,
    offer: Offer,
    exceptions: CaseExceptions,
    history: Ids,
    first_word: int,
    stop_word: int,
    count: int,
) -> tuple[Ids, Bytes, NDArray[np.float64]]:
    matches = match_history(trie, history)
    words, scores = best_words(trie, matches, offer.offerable, first_word, stop_word, count)
    mass = offerable_mass(trie, matches, offer, first_word, stop_word)
    shapes = np.empty(len(words), np.uint8)
    for place, word in enumerate(words):
        shapes[place] = shape_after(exceptions, history[-1], word)
        probability = math.exp(LN_10 * scores[place])
        scores[place] = probability / max(mass, probability)
    return words, shapes, scores
