"""What a model's vocabulary says about a spelling, whatever the context."""

import functools
import itertools
import re

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.typos.letters import Tree, letter_tree, letters_of, plain_letters
from nextword.candidates.typos.search import NO_EDIT, ONE_EDIT, Chances, Readings, find_readings
from nextword.model.mass import AllowedWords
from nextword.model.vocabulary import Vocabulary

# Well above the true rates of slips: text holds each common misspelling as a word of its own, and
# the right word has to outrank it.
CHANCES = Chances(
    mark=0.8, doubling=0.2, swap=0.15, vowel=0.08, missing=0.04, extra=0.008, wrong=0.008
)
STRETCH_CHANCE = 0.5
LONGEST_WORD = 40
SHORTEST_EDITED = 3

_SEARCHED = re.compile(rf"[^\W\d_][^\s.@/:]{{1,{LONGEST_WORD - 1}}}")
_STRETCH = re.compile(r"(\w)\1\1+")
_MOST_STRETCHES = 3
_LEAST_MARKED = 3e-7
_RAREST_SURE_WORD = 3e-5


class Speller:
    """It does no work until it is first asked, so that clean text pays nothing for it."""

    def __init__(self, vocabulary: Vocabulary, allowed: AllowedWords) -> None:
        self._vocabulary, self._sums = vocabulary, allowed.unigram_sums

    def probability(self, first: int, stop: int) -> float:
        """Return the unigram probability of the offerable words in a range of ids."""
        return self._sums.item(stop) - self._sums.item(first)

    def words_above(self, least: float) -> dict[str, float]:
        """Return the offerable words with a unigram probability above `least`, and theirs."""
        ids = self._ids_above(least)
        words = self._vocabulary.words.take(ids).tolist()
        return dict(zip(words, np.diff(self._sums)[ids].tolist(), strict=True))

    def readings(self, folded: str, least: float, allowance: int = ONE_EDIT) -> Readings | None:
        """Return the readings of a spelling that top `least`; None if it is no word at all."""
        if not _SEARCHED.fullmatch(_STRETCH.sub(r"\1", folded)):
            return None
        found = self._find(folded, allowance if len(folded) >= SHORTEST_EDITED else NO_EDIT, least)
        if not _STRETCH.search(folded):
            return found
        shortened = np.concatenate([self._find(x, NO_EDIT, least) for x in unstretched(folded)])
        shortened["chance"] *= STRETCH_CHANCE
        return np.concatenate((found, shortened))

    def rivals(self, folded: str, word: int, least: float) -> dict[int, float]:
        """Return the other whole words that a spelling may stand for, with their slips' chances."""
        found, rivals = self.readings(folded, least), dict[int, float]()
        for first, _, chance, is_word in [] if found is None else found.tolist():
            if is_word and first != word and chance * self.probability(first, first + 1) > least:
                rivals[first] = max(chance, rivals.get(first, 0.0))
        return rivals

    def is_misspelling(self, folded: str, word: int) -> bool:
        """Tell whether a word of the vocabulary is more often a slip for another than itself."""
        own = self.probability(word, word + 1)
        return own < _RAREST_SURE_WORD and bool(self.rivals(folded, word, own))

    @functools.cached_property
    def unmarked(self) -> frozenset[str]:
        """The words that are not rare and have accents or apostrophes, written without them."""
        frequent = self._vocabulary.words.take(self._ids_above(_LEAST_MARKED))
        table = {**plain_letters(), ord("'"): None}
        marked = (word for word in frequent.tolist() if "'" in word or not word.isascii())
        return frozenset(plain for word in marked if (plain := word.translate(table)) != word)

    @functools.cached_property
    def _tree(self) -> Tree:
        return letter_tree(self._vocabulary.words, self._sums)

    def _ids_above(self, least: float) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(self._sums) > least)

    def _find(self, folded: str, allowance: int, least: float) -> Readings:
        return find_readings(self._tree, CHANCES, letters_of(folded), allowance, least)


def unstretched(folded: str) -> list[str]:
    """Return the spellings in which each run of three letters or more has one or two."""
    pieces = _STRETCH.split(folded)
    choices = [
        (piece, piece * 2) if place % 2 and place < 2 * _MOST_STRETCHES else (piece,)
        for place, piece in enumerate(pieces)
    ]
    return ["".join(chosen) for chosen in itertools.product(*choices)]
