"""The noisy channel: what the typed letters may stand for, weighed in their context.

    weight(w) = prior(w) * P(typed | w) * the factors below that apply to w
    prior(w)  = T * (P(w | context) / T) ** CONTEXT_POWER * (P(w) / T) ** UNIGRAM_POWER

T is `TYPICAL_WORD`, or a small model's mean probability of a word. It keeps weights on the scale
of the n-grams' probabilities, so that they compare with those of exact words.
"""

from operator import attrgetter
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.typos.corpus_slips import CorpusSlips
from nextword.candidates.typos.error_model import MISSING_SPACE
from nextword.candidates.typos.search import Readings
from nextword.candidates.typos.segmentation import weigh_phrases
from nextword.kernels import kernel
from nextword.model.mass import AllowedWords
from nextword.model.search import best_words
from nextword.model.trie import Trie, look_up, match_history
from nextword.model.vocabulary import CaseExceptions, shape_after
from nextword.text.characters import fold
from nextword.text.lexicon import has_lexicon, lexicon
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN

UNFINISHED, UNFINISHED_DECAY, LEAST_UNFINISHED = 1.0, 0.25, 0.03
"""For a word of which the typed letters are only the start: see `unfinished_weight`."""
LONGER = 0.87
"""For each letter past the first by which a word is longer than what was typed."""
UNLISTED = 0.1
"""For a word in small letters that the language's lexicon lacks."""
NAME = 0.3
"""For a word with capitals, if none was typed."""
CONTEXT_POWER, UNIGRAM_POWER, TYPICAL_WORD = 0.55, 0.1, 1e-4
"""The powers sum to less than 1 because rare words are misspelled more often than common ones."""

MOST_CORRECTIONS = 6
"""Whatever `k` is, so that a word's probability does not depend on it."""

_COMPLETIONS = 3
_NEGLIGIBLE = 0.01
_SHORTLIST = 12
_SCORED = np.dtype(
    [("weight", float), ("likelihood", float), ("word", np.int64), ("shape", np.int64)]
)


class Correction(NamedTuple):
    word: str
    """As it is spelled inside a sentence. It may be several words."""
    weight: float
    likelihood: float
    """P(typed | word)."""


class OwnWords(Protocol):
    """The words of one user."""

    def has(self, folded: str) -> bool: ...

    def prefix_mass(self, folded: str) -> float:
        """Return the probability of those that begin so."""

    def corrections(
        self, folded: str, least_weight: float, *, edits: bool = True, unfinished: bool = True
    ) -> list[Correction]: ...


def unfinished_weight(typed: str) -> float:
    """Return the odds that more letters are to come. Past five, they fall with each letter."""
    return max(UNFINISHED * UNFINISHED_DECAY ** max(len(typed) - 5, 0), LEAST_UNFINISHED)


class NoisyChannel:
    def __init__(self, engine: Engine) -> None:
        self._model, self._ngrams, self._speller = engine.model, engine.ngrams, engine.speller
        self._slips = engine.shared(CorpusSlips)

    def corrections(
        self,
        cursor: Cursor,
        own: OwnWords | None,
        least_weight: float,
        *,
        edits: bool = True,
        unfinished: bool = True,
    ) -> list[Correction]:
        """Return the likeliest words but those that fit the cursor as it is.

        The last three arguments are those of `Speller.readings`.
        """
        folded = fold(cursor.typed)
        readings = self._speller.readings(folded, least_weight, edits=edits, unfinished=unfinished)
        found = self._words(cursor, readings, unfinished) if len(readings) else []
        if edits:
            found += [x for x in self._phrases(cursor, folded) if x.weight > least_weight]
        if own:
            found += own.corrections(folded, least_weight, edits=edits, unfinished=unfinished)
        return found

    def shortlist(self, found: list[Correction], own: OwnWords | None) -> list[Correction]:
        """Return the heaviest corrections, each once, without the corpus's own misspellings."""
        best: dict[str, Correction] = {}
        for correction in sorted(found, key=attrgetter("weight"), reverse=True):
            word = correction.word
            if (own and own.has(fold(word))) or self._slips.right_spelling(word) == word:
                best.setdefault(fold(word), correction)
            if len(best) == MOST_CORRECTIONS:
                break
        return list(best.values())

    def _words(self, cursor: Cursor, readings: Readings, unfinished: bool) -> list[Correction]:
        model, language = self._model, self._model.language
        exact = (cursor.first_id, cursor.end_id) if unfinished else (0, 0)
        scored = _score_readings(
            model.trie,
            self._ngrams.allowed,
            model.vocabulary.exceptions,
            cursor.history,
            exact,
            readings,
            unfinished_weight(cursor.typed),
            max(TYPICAL_WORD, self._speller.average_word),
        )
        is_small, found = cursor.typed.islower(), []
        heaviest = float(scored["weight"].max(initial=0.0))
        for weight, likelihood, number, shape in scored.tolist():
            word = self._ngrams.spell(number, shape)
            weight *= LONGER ** max(len(word) - len(cursor.typed) - 1, 0)
            if not word.islower():
                weight *= NAME if is_small and has_lexicon(language) else 1.0
            elif has_lexicon(language) and word not in lexicon(language):
                weight *= UNLISTED
                if weight < _NEGLIGIBLE * heaviest:  # Not worth the search that would judge it.
                    continue
            if likelihood < 1:
                found.append(Correction(word, weight, likelihood))
        return found

    def _phrases(self, cursor: Cursor, folded: str) -> list[Correction]:
        splits = self._speller.splits(folded)
        if not len(splits):
            return []
        weights = weigh_phrases(self._model.trie, cursor.history, splits)
        best = int(weights.argmax())
        words = [self._ngrams.spell(word, 0) for word in splits[best].tolist() if word != UNKNOWN]
        likelihood = MISSING_SPACE ** (len(words) - 1)
        return [Correction(" ".join(words), weights.item(best), likelihood)]


@kernel
def _score_readings(
    trie: Trie,
    allowed: AllowedWords,
    exceptions: CaseExceptions,
    history: Ids,
    exact: tuple[int, int],
    readings: Readings,
    unfinished: float,
    typical: float,
) -> NDArray[np.void]:
    """Return the heaviest words that the readings lead to, but for the ids in the range `exact`."""
    matches = match_history(trie, history)
    best = np.zeros(_SHORTLIST, _SCORED)
    for reading in readings:
        first, stop = reading.first, reading.stop
        if exact[0] <= first and stop <= exact[1]:
            continue
        if stop - first == 1:
            words = np.full(1, first, np.uint32)
        else:
            words = best_words(trie, matches, allowed.offerable, first, stop, _COMPLETIONS)[0]
        # Letters that spell a word are probably meant as that word, and not as its longer forms.
        factor = 1.0 if reading.is_word else LEAST_UNFINISHED if reading.could_end else unfinished
        for index in range(len(words)):
            word = int(words[index])
            if exact[0] <= word < exact[1]:
                continue
            unigram = allowed.unigram_sums[word + 1] - allowed.unigram_sums[word]
            score = look_up(trie, matches, word, len(matches) - 1)[0]
            prior = typical * (10.0**score / typical) ** CONTEXT_POWER
            prior *= (unigram / typical) ** UNIGRAM_POWER
            weight = prior * reading.likelihood * factor
            # It takes the place of its own earlier entry, or else of the lightest one.
            place = 0
            for other in range(len(best)):
                if best[other].word == word:
                    place = other
                    break
                if best[other].weight < best[place].weight:
                    place = other
            entry = best[place]
            if weight > entry.weight:
                entry.weight, entry.likelihood, entry.word = weight, reading.likelihood, word
                entry.shape = shape_after(exceptions, history[-1], word)
    count = 0
    while count < len(best) and best[count].weight > 0:
        count += 1
    return best[:count]
