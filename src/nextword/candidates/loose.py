"""Words that fit what was typed only by their search keys: `كتاب` for `كِتَ`, `학교` for `하`."""

import functools
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.model.mass import token_chances
from nextword.text.characters import fold
from nextword.text.search_keys import is_being_composed, search_key
from nextword.text.strings import Ids

LOOSE_WEIGHT = 0.2
"""The weight of such a word beside one that begins just as typed."""
MINOR_SHARE = 0.1
"""The most that a doubtful reading gets beside a sure one."""

_MOST_SCORED, _MOST_LISTED = 400, 24
_NO_WORDS = np.empty(0, np.uint32)


class LooseMatches(Rescorer):
    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._model, self._ngrams = engine.model, engine.ngrams
        self._vocabulary = engine.model.vocabulary
        self._words_in = functools.lru_cache(4096)(self._find_words_in)
        self._without_matches: set[tuple[int, int, int]] = set()
        """Beginnings of the model's words, each as a range of ids and a length."""

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        found, typed = self.below.best(cursor, count), cursor.typed
        beginning = cursor.first_id, cursor.end_id, len(typed)
        if not typed or beginning in self._without_matches or not (key := search_key(typed)):
            return found
        is_marked = key != fold(typed)
        if is_marked and self._vocabulary.is_case_folded and cursor.first_id == cursor.end_id:
            found = self._corrections_of_key(cursor, key, found, count)
        plain = self._vocabulary.span(key) if is_marked else (0, 0)
        words = self._words_in(self._vocabulary.keys.span(key), plain, *beginning[:2])
        if len(words):
            return self._merge(cursor, found, words, is_marked)[:count]
        if cursor.first_id < cursor.end_id:
            self._without_matches.add(beginning)
        return found

    def _corrections_of_key(
        self, cursor: Cursor, key: str, found: list[Candidate], count: int
    ) -> list[Candidate]:
        """A version 1 model has `strasse`, which is one slip from `strassr` but not `straßr`."""
        if any(self._fits(word, cursor.typed) for word, _ in found):
            return found
        corrections = self.below.best(cursor._replace(typed=key), count)
        return [(word, share) for word, share in corrections if type(word) is str] or found

    def _find_words_in(
        self, keyed: tuple[int, int], plain: tuple[int, int], first_id: int, end_id: int
    ) -> Ids:
        """Return the commonest words of two ranges, less those that the cursor has already."""
        if keyed[0] == keyed[1] and plain[0] == plain[1]:
            return _NO_WORDS
        allowed = self._ngrams.allowed
        words: NDArray[Any] = np.append(self._vocabulary.keys.ids[slice(*keyed)], np.arange(*plain))
        words = np.unique(
            words[allowed.offerable[words] & ((words < first_id) | (words >= end_id))]
        )
        chances = allowed.unigram_sums[words + 1] - allowed.unigram_sums[words]
        return words[np.argsort(-chances, kind="stable")[:_MOST_SCORED]].astype(np.uint32)

    def _merge(
        self, cursor: Cursor, found: list[Candidate], words: Ids, is_marked: bool
    ) -> list[Candidate]:
        chances = token_chances(self._model.trie, cursor.history, words)
        best = np.argsort(-chances, kind="stable")[:_MOST_LISTED]
        exact_mass, weight = self._ngrams.word_mass(cursor), LOOSE_WEIGHT
        if is_marked and exact_mass:  # Whoever types `Maß` hardly means `Massen`.
            weight = min(weight, MINOR_SHARE * exact_mass / (float(chances.sum()) or 1))
        weights: dict[str, float] = {}
        for word, chance in zip(words[best].tolist(), chances[best].tolist(), strict=True):
            spelling = self._ngrams.spell_after(cursor.history, word)
            weights[spelling] = chance * (1 if self._fits(spelling, cursor.typed) else weight)
        loose_mass = sum(weights.values())
        if is_marked and exact_mass:  # Nor may `Massen` come first as a correction.
            others = 1 - sum(share for spelling, share in found if spelling in weights)
            found = [
                (w, share / max(others, share)) for w, share in found if share and w not in weights
            ]
        if found and not exact_mass:  # These are corrections, or the user's own words.
            exact_mass = loose_mass * (1 if self._fits(found[0][0], cursor.typed) else MINOR_SHARE)
        for spelling, share in found:
            weights[spelling] = weights.get(spelling, 0.0) + share * exact_mass
        total = loose_mass + exact_mass or 1
        shares = ((spelling, weight / total) for spelling, weight in weights.items())
        return sorted(shares, key=itemgetter(1), reverse=True)

    def _fits(self, spelling: str, typed: str) -> bool:
        """Tell whether the typed letters are on the way to a word, in any of its cases."""
        rules = self._model.case_rules
        cases = fold(spelling), rules.capitalise(spelling), rules.upper(spelling)
        return is_being_composed(typed) or any(case.startswith(typed) for case in cases)
