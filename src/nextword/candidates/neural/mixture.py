"""Mixing the neural model's words into the candidates.

    P(word) = weight * P_neural(word) + (1 - weight) * P_below(word)

The weight depends on the language and on the situation (`weights.py`).
"""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.filtering import WordFilter, are_words
from nextword.candidates.neural.decoding import Word, Words
from nextword.candidates.neural.model import NeuralModel, log_sum
from nextword.candidates.neural.weights import blend_for, situation
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.files import PathLike
from nextword.model.mass import AllowedWords
from nextword.model.model import Model
from nextword.text.characters import fold
from nextword.text.sentences import starts_sentence
from nextword.text.shapes import capitalise
from nextword.text.strings import Strings
from nextword.text.tokenizer import UNKNOWN

POOL = 30
"""How many candidates each model puts forward, at least."""

_LEXICON_WORDS = 40_000
_LEAST_REST = 1e-3
"""A floor for the probability that refused words leave, which is divided by and may round to 0."""


class NeuralMixture(Rescorer):
    def __init__(self, below: CandidateSource, model: Model, name: PathLike) -> None:
        super().__init__(below)
        self.is_slow = True
        self._vocabulary = model.vocabulary
        self.blend = blend_for(model.language)
        self.neural = NeuralModel(name, _lexicon(model), self.blend.preamble)

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        words = self.neural_words(cursor, max(count, POOL))
        if not words.found:
            return self.below.best(cursor, count)
        from_below = self.below.best(cursor, max(count, POOL))
        listed = {fold(word): Word(word, share) for word, share in from_below}
        before = cursor.before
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
        """Return the neural model's words, unmixed: none inside a hashtag or at a line's start."""
        before = cursor.before
        if not (cursor.typed[0].isalpha() if cursor.typed else before.rpartition("\n")[2].strip()):
            return Words({}, 0.0)
        found, mass = self.neural.words(before, cursor.typed, count)
        typed = fold(cursor.typed)
        keys = Strings.of(found)
        is_known, is_word = self._vocabulary.ids(keys) != UNKNOWN, are_words(keys)
        # Do not offer back what was typed if the vocabulary lacks it: it may be a typo.
        refused = {
            key
            for key, known, word in zip(found, is_known, is_word, strict=True)
            if not word or (key == typed and not known)
        }
        rest = max(1 - sum(found[key].probability for key in refused), _LEAST_REST)
        kept = ((key, word) for key, word in found.items() if key not in refused)
        return Words({key: Word(spelling, p / rest) for key, (spelling, p) in kept}, mass * rest)

    def score(self, cursor: Cursor, choices: Sequence[str]) -> list[float]:
        weight = self.blend.weight(situation(cursor.before))
        return [
            log_sum(
                math.log10(weight) + self.neural.log_probability(cursor.before, phrase),
                math.log10(1 - weight) + score,
            )
            for phrase, score in zip(choices, self.below.score(cursor, choices), strict=True)
        ]

    def _usual_spelling(self, folded: str) -> str | None:
        [word] = self._vocabulary.ids(Strings.of([folded])).tolist()
        return None if word == UNKNOWN else self._vocabulary.spelling(word)


def _lexicon(model: Model) -> dict[str, float]:
    """Return the model's most frequent words, as they are spelled, with their probabilities."""
    with model.file.reading():
        words = WordFilter(model.language, allow_offensive=True).offerable(model.vocabulary)
        weights = np.diff(AllowedWords.of(model.trie, words).unigram_sums)
    frequent = np.argsort(-weights, kind="stable")[: min(_LEXICON_WORDS, np.count_nonzero(weights))]
    return {model.vocabulary.spelling(word): float(weights[word]) for word in frequent.tolist()}
