"""Corrections of the word being typed, weighed against its exact completions.

An exact completion weighs P(w | context), and a correction what the noisy channel gives it, times
`SLIP_ODDS`. Each one's probability is its share of the sum of all weights.
"""

from operator import itemgetter

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.candidates.typos.channel import NoisyChannel, OwnWords
from nextword.candidates.typos.context import ContextReader
from nextword.candidates.typos.error_model import ONLY_MARKS
from nextword.candidates.typos.joining import joined_word
from nextword.text.characters import fold
from nextword.text.lexicon import has_lexicon, lexicon

RARE_PREFIX = 4e-5
"""Above this unigram probability, a large model takes a prefix as it is, and saves the search."""
LEAST_ODDS = 0.02
"""A reading that is less likely than this beside the exact one, out of context, is not followed."""
SLIP_ODDS = 2.0
"""How much likelier a slip is than usual, given that the typed letters begin no common word."""
ON_TRACK_ODDS = 0.4
"""The same if they begin a rare word, and a lexicon has kept misspellings out of the exact ones."""
EXPECTED_MASS = 3e-5
"""Completions of such a rare prefix that are this likely in their context save the search too."""
RUNNER_UP = 0.05
"""For an edit beside a word that lacks only an accent or an apostrophe; and for the edits after the
best one, where they would crowd out exact completions."""
LISTED_AS_TYPED = 20.0
"""For a word of the lexicon that is typed in full."""
UNLISTED_AS_TYPED = 0.02
"""For a word of the corpus that is typed in full, in small letters, and that the lexicon lacks."""
RARE_AS_TYPED = 0.3
"""Without a lexicon, the same for a word that is rare and long."""

_AVERAGE_WORDS = 2
_LONG_WORD = 6


class Corrections(Rescorer):
    def __init__(self, below: CandidateSource, engine: Engine, own_words: OwnWords | None) -> None:
        super().__init__(below)
        self._model, self._ngrams, self._speller = engine.model, engine.ngrams, engine.speller
        self._engine, self._own_words = engine, own_words
        self._channel, self._context = engine.shared(NoisyChannel), engine.shared(ContextReader)

    def interpret(self, cursor: Cursor) -> Cursor:
        return self.below.interpret(self._context.repair(cursor))

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        """Return the best `count` of exact completions, which keep their order, and corrections."""
        speller, typed, exact = self._speller, cursor.typed, self.below.best(cursor, count)
        if len(typed) < 2 and not cursor.follows_rare_word:
            return exact
        prior = speller.probability(cursor.first_id, cursor.end_id)
        is_rare, lacks_marks = prior < RARE_PREFIX, typed.lower() in speller.unmarked
        # A small model has no rare words, so a prefix under a few average words is doubted too.
        is_doubted = is_rare or lacks_marks or prior < _AVERAGE_WORDS * speller.average_word
        if not (is_doubted or cursor.follows_rare_word):
            return exact
        trust = self._trust(cursor) if is_rare and prior and not lacks_marks else 1.0
        is_on_track = trust >= 1 and bool(exact) and fold(exact[0][0]).startswith(fold(typed))
        odds = ON_TRACK_ODDS if is_on_track and has_lexicon(self._model.language) else SLIP_ODDS

        exact_mass = self._ngrams.word_mass(cursor) * trust if prior else 0.0
        if odds == ON_TRACK_ODDS and not lacks_marks and exact_mass > EXPECTED_MASS:
            is_doubted = False
        if not (is_doubted or cursor.follows_rare_word):
            return exact

        found = [joined] if (joined := joined_word(self._engine, cursor)) else []
        if is_doubted:
            least, edits = min(prior, RARE_PREFIX) * LEAST_ODDS / odds, is_rare or not lacks_marks
            found += self._channel.corrections(cursor, self._own_words, least, edits=edits)
        if not found:
            return exact

        weights: dict[str, float] = {}
        for word, weight, likelihood in self._channel.shortlist(found, self._own_words):
            if likelihood < ONLY_MARKS:
                weight *= odds * (RUNNER_UP if lacks_marks or (is_on_track and weights) else 1.0)
            weights[word] = weight
        if self._own_words:
            exact_mass += self._own_words.prefix_mass(fold(typed))
        if not (is_rare or lacks_marks):
            weights = {word: weight for word, weight in weights.items() if weight > exact_mass}
        return _merged(exact, exact_mass, weights)[:count] if weights else exact

    def _trust(self, cursor: Cursor) -> float:
        """Return the factor for the completions of a rare prefix, by whether it is a right word."""
        folded, language = fold(cursor.typed), self._model.language
        if self._model.vocabulary.words.at(cursor.first_id) != folded:
            return 1.0
        if not has_lexicon(language):
            return RARE_AS_TYPED if len(folded) >= _LONG_WORD else 1.0
        if folded in lexicon(language):
            return LISTED_AS_TYPED
        itself = self._speller.probability(cursor.first_id, cursor.first_id + 1)
        longer = self._speller.probability(cursor.first_id + 1, cursor.end_id)
        return UNLISTED_AS_TYPED if itself > longer and cursor.typed.islower() else 1.0


def _merged(
    exact: list[Candidate], exact_mass: float, corrections: dict[str, float]
) -> list[Candidate]:
    corrected = sum(corrections.values())
    # A word without mass comes from another model, or from the user.
    scale = (exact_mass or corrected) if exact else 0.0
    whole = corrected + scale
    merged = {fold(word): (word, share * scale / whole) for word, share in exact}
    for word, weight in corrections.items():
        # It is among the exact words too if the corpus has the same slip.
        spelling, share = merged.get(fold(word), (word, 0.0))
        merged[fold(word)] = spelling, share + weight / whole
    return sorted(merged.values(), key=itemgetter(1), reverse=True)
