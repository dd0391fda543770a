"""Corrections of the word being typed, weighed against its exact completions."""

import math
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.candidates.typos.context import ContextReader
from nextword.candidates.typos.search import NO_EDIT, ONE_EDIT, Readings
from nextword.candidates.typos.speller import CHANCES
from nextword.kernels import kernel
from nextword.model.mass import LN_10, AllowedWords, offerable_mass
from nextword.model.search import best_words
from nextword.model.trie import Trie, look_up, match_history
from nextword.model.vocabulary import CaseExceptions, shape_after
from nextword.text.characters import fold
from nextword.text.strings import Ids

MOST_CORRECTIONS = 6
"""Whatever `k` is, so that a word's probability does not depend on it."""

RARE_PREFIX = 4e-5
"""Above this unigram probability, a large model takes a prefix as it is, and saves the search."""
UNFINISHED = 0.015
"""The weight of a correction that is also a completion, beside one of the whole word."""
RUNNER_UP = 0.05
"""The weight of an edit beside a word that lacks only an accent or an apostrophe; and of the edits
after the best, where they would crowd out exact completions."""
ECHO = 0.3
"""The weight of a long, rare word that is typed in full: with a neighbour, it is likely a slip."""
LEAST_ODDS = 0.15
"""A reading that is less likely than this beside the exact one, out of context, is not followed."""

_COMPLETIONS = 3
_AVERAGE_WORDS = 2
_LONG_WORD = 6


class Corrections(Rescorer):
    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._model, self._ngrams, self._speller = engine.model, engine.ngrams, engine.speller
        self._context = ContextReader(engine.model, engine.ngrams.allowed, engine.speller)
        # A small model has no rare words, so a prefix under a few average words is doubted too.
        self._doubted = _AVERAGE_WORDS / (int(engine.ngrams.allowed.offerable.sum()) or 1)

    def interpret(self, cursor: Cursor) -> Cursor:
        return self.below.interpret(self._context.repair(cursor))

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        """Return the best `count` of exact completions, which keep their order, and corrections."""
        speller, typed, exact = self._speller, cursor.typed, self.below.best(cursor, count)
        if len(typed) < 2:
            return exact
        own = speller.probability(cursor.first_id, cursor.end_id)
        is_rare, lacks_marks = own < RARE_PREFIX, typed.lower() in speller.unmarked
        if not (is_rare or lacks_marks or own < self._doubted):
            return exact
        folded = fold(typed)
        allowance = NO_EDIT if lacks_marks and not is_rare else ONE_EDIT
        readings = speller.readings(folded, min(own, RARE_PREFIX) * LEAST_ODDS, allowance)
        if readings is None or len(readings) <= (own > 0):
            return exact
        corrections, exact_mass = self._corrections(cursor, readings, lacks_marks)
        if not (is_rare or lacks_marks):
            corrections = [correction for correction in corrections if correction[1] > exact_mass]
        if not corrections:
            return exact
        corrected = sum([weight for _, weight in corrections])
        if not own:  # Another model may know a word that the n-grams lack.
            exact_mass = corrected
        elif is_rare and len(folded) >= _LONG_WORD and self._is_word(cursor, folded):
            exact_mass *= ECHO
        scale = exact_mass if exact else 0.0
        whole = corrected + scale
        merged = {fold(word): (word, share * scale / whole) for word, share in exact}
        for word, weight in corrections:
            merged.setdefault(fold(word), (word, weight / whole))
        return sorted(merged.values(), key=itemgetter(1), reverse=True)[:count]

    def _is_word(self, cursor: Cursor, folded: str) -> bool:
        return self._model.vocabulary.words.at(cursor.first_id) == folded

    def _corrections(
        self, cursor: Cursor, readings: Readings, lacks_marks: bool
    ) -> tuple[list[Candidate], float]:
        model = self._model
        rows, exact_mass = _weigh(
            model.trie,
            self._ngrams.allowed,
            model.vocabulary.exceptions,
            cursor.history,
            cursor.first_id,
            cursor.end_id,
            readings,
        )
        best: dict[int, Candidate] = {}
        for weight, word, shape, chance in sorted(rows.tolist(), key=lambda row: (-row[0], row[1])):
            if word not in best:
                if chance < CHANCES.mark and (lacks_marks or (best and exact_mass > 0)):
                    weight *= RUNNER_UP
                best[word] = self._ngrams.spell(int(word), int(shape)), weight
                if len(best) == MOST_CORRECTIONS:
                    break
        return list(best.values()), exact_mass


@kernel
def _weigh(
    trie: Trie,
    allowed: AllowedWords,
    exceptions: CaseExceptions,
    history: Ids,
    first_id: int,
    end_id: int,
    readings: Readings,
) -> tuple[NDArray[np.float64], float]:
    """Return the corrections, as rows of weight, word, shape and chance; and the exact mass."""
    matches = match_history(trie, history)
    # Not a literal, for which Numba would compile `best_words` once more.
    completions = min(_COMPLETIONS, len(allowed.offerable))
    rows, count = np.empty((len(readings) * (completions + 1), 4)), 0
    for reading in readings:
        first, stop = reading.first, reading.stop
        if first_id <= first and stop <= end_id:
            continue
        words, scores = best_words(trie, matches, allowed.offerable, first, stop, completions)
        for place in range(-1 if reading.is_word else 0, len(words)):
            word = first if place < 0 else int(words[place])
            score = (
                look_up(trie, matches, word, len(matches) - 1)[0] if place < 0 else scores[place]
            )
            if allowed.offerable[word] and not first_id <= word < end_id:
                weight = math.exp(LN_10 * score) * reading.chance
                rows[count, 0] = weight if place < 0 else weight * UNFINISHED
                rows[count, 1], rows[count, 2] = word, shape_after(exceptions, history[-1], word)
                rows[count, 3] = reading.chance
                count += 1
    return rows[:count], offerable_mass(trie, matches, allowed, first_id, end_id)
