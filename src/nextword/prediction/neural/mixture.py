"""Mixing the neural model's words into the n-gram model's candidates."""

import heapq
import math
from collections.abc import Callable

import numpy as np

from nextword.files import PathLike
from nextword.model.mass import Offer
from nextword.model.model import Model
from nextword.prediction.cursor import Cursor
from nextword.prediction.filtering import WordFilter
from nextword.prediction.neural.decoding import Word, Words
from nextword.prediction.neural.model import NeuralModel, log_sum
from nextword.prediction.neural.weights import blend_for, situation
from nextword.prediction.ngrams import Candidate
from nextword.text.characters import fold
from nextword.text.sentences import starts_sentence
from nextword.text.shapes import capitalise
from nextword.text.strings import Strings
from nextword.text.tokenizer import UNKNOWN

POOL = 30
"""How many candidates each model puts forward, at least."""

_LEXICON_WORDS = 40_000
_LEAST_REST = 1e-3
"""Where nearly all is refused, what is left is mostly rounding error."""


class Mixture:
    def __init__(self, name: PathLike, model: Model, word_filter: WordFilter) -> None:
        self._vocabulary = model.vocabulary
        self._permits = word_filter.permits
        self._offerable = word_filter.offerable(model.vocabulary)
        self.blend = blend_for(model.language)
        self.neural = NeuralModel(name, _lexicon(model), self.blend.preamble)

    def best(
        self, cursor: Cursor, count: int, ngrams: Callable[[Cursor, int], list[Candidate]]
    ) -> list[Candidate]:
        """Return the best `count` words of the mixture that the filter permits."""
        words = self.neural_words(cursor, max(count, POOL))
        if not words.found:
            return ngrams(cursor, count)
        listed = {fold(word): Word(word, share) for word, share in ngrams(cursor, max(count, POOL))}
        before = text_before(cursor)
        weight = self.blend.weight(situation(before, cursor.typed, words.mass))
        mixed = {key: (1 - weight) * word.probability for key, word in listed.items()}
        for key, word in words.found.items():
            mixed[key] = mixed.get(key, 0.0) + weight * word.probability

        # Capitals that open a sentence, or that the typist left out, are for the casing step.
        trusts_case = not (cursor.typed.islower() or starts_sentence(before))

        def spelling(key: str) -> str:
            usual = listed[key].spelling if key in listed else self._usual_spelling(key)
            neural = words.found[key].spelling if key in words.found else key
            if usual is None:
                return neural if trusts_case else key
            return (
                neural if trusts_case and usual.islower() and neural == capitalise(usual) else usual
            )

        best = heapq.nlargest(count, mixed, key=mixed.__getitem__)
        return [(spelling(key), mixed[key]) for key in best]

    def neural_words(self, cursor: Cursor, count: int) -> Words:
        """Return the neural side alone. It has nothing to say of hashtags, or of a line's start."""
        before = text_before(cursor)
        if not (cursor.typed[0].isalpha() if cursor.typed else before.rpartition("\n")[2].strip()):
            return Words({}, 0.0)
        found, mass = self.neural.words(before, cursor.typed, count)
        typed = fold(cursor.typed)
        ids = self._vocabulary.ids(Strings.of(found)).tolist()
        refused = {
            key
            for key, word in zip(found, ids, strict=True)
            # To echo an unknown word would pass a typo off as a suggestion.
            if not (
                self._offerable[word] or (word == UNKNOWN and key != typed and self._permits(key))
            )
        }
        rest = max(1 - sum(found[key].probability for key in refused), _LEAST_REST)
        kept = ((key, word) for key, word in found.items() if key not in refused)
        return Words({key: Word(spelling, p / rest) for key, (spelling, p) in kept}, mass * rest)

    def rescore(self, cursor: Cursor, phrases: list[str], by_ngrams: list[float]) -> list[float]:
        """Return the mixture's log10 probability of each phrase, given those of the n-grams."""
        weight = self.blend.weight(situation(cursor.text))
        return [
            log_sum(
                math.log10(weight) + self.neural.log_probability(cursor.text, phrase),
                math.log10(1 - weight) + score,
            )
            for phrase, score in zip(phrases, by_ngrams, strict=True)
        ]

    def _usual_spelling(self, folded: str) -> str | None:
        [word] = self._vocabulary.ids(Strings.of([folded])).tolist()
        return None if word == UNKNOWN else self._vocabulary.spelling(word)


def text_before(cursor: Cursor) -> str:
    return cursor.text.removesuffix(cursor.typed)


def _lexicon(model: Model) -> dict[str, float]:
    """Return the model's most frequent words, as they are spelled, with their probabilities."""
    with model.file.reading():
        words = WordFilter(model.language, allow_offensive=True).offerable(model.vocabulary)
        weights = np.diff(Offer.of(model.trie, words).unigram_sums)
    frequent = np.argsort(-weights, kind="stable")[: min(_LEXICON_WORDS, np.count_nonzero(weights))]
    return {model.vocabulary.spelling(word): float(weights[word]) for word in frequent.tolist()}
