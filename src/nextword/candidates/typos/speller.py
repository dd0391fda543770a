"""What a model's vocabulary says about a spelling, whatever the context."""

import functools
import re

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.typos.confusions import DIGRAPHS
from nextword.candidates.typos.error_model import ONLY_MARKS, error_model
from nextword.candidates.typos.letters import Tree, letter_tree, letters_of, plain_letters
from nextword.candidates.typos.search import READING, Limits, Readings, find_readings
from nextword.candidates.typos.segmentation import segmentations
from nextword.model.mass import AllowedWords
from nextword.model.vocabulary import Vocabulary
from nextword.text.lexicon import has_lexicon, lexicon
from nextword.text.strings import Ids

LONGEST_WORD = 40
SHORTEST_EDITED = 3
"""A shorter word may lack only accents and apostrophes."""
LEAST_LIKELIHOOD_PER_LETTER = 0.02
"""n typed letters are read only as words for which P(typed | word) >= this ** n."""
BEAM, WIDTH, PREFIXES = 3e-5, 32, 8
NARROW_WIDTH = 10
"""Enough where only an easy slip for a common word is looked for."""

_SEARCHED = re.compile(rf"[^\W\d_][^\s.@/:]{{1,{LONGEST_WORD - 1}}}")
_RUN = re.compile(r"(\w)\1\1+")
_MOST_SPLITS = 5
_LEAST_MARKED = 3e-7
_RAREST_SURE_WORD, _RAREST_SURE_UNLISTED = 3e-5, 2e-4
_SLIP_ODDS = 0.25


class Speller:
    """It does no work until it is first asked, so that clean text pays nothing for it."""

    def __init__(self, vocabulary: Vocabulary, allowed: AllowedWords, language: str) -> None:
        self._vocabulary, self._sums, self._language = vocabulary, allowed.unigram_sums, language

    def probability(self, first: int, stop: int) -> float:
        """Return the unigram probability of the offerable words in a range of ids."""
        return self._sums.item(stop) - self._sums.item(first)

    def rate(self, folded: str) -> float:
        """Return a word's unigram probability, or 0 if it is not offerable."""
        word = self._vocabulary.find(folded)
        return self.probability(word, word + 1)

    def words_above(self, least: float) -> dict[str, float]:
        """Return the offerable words with a unigram probability above `least`, and theirs."""
        ids = self._ids_above(least)
        words = self._vocabulary.words.take(ids).tolist()
        return dict(zip(words, (self._sums[ids + 1] - self._sums[ids]).tolist(), strict=True))

    def readings(
        self,
        folded: str,
        least_weight: float,
        *,
        edits: bool = True,
        unfinished: bool = False,
        least_likelihood: float = 0.0,
        tree: Tree | None = None,
    ) -> Readings:
        """Return the readings with P(reading) * P(typed | reading) > `least_weight`.

        Without `edits`, only accents and apostrophes may be missing. With `unfinished`, the letters
        are also read as the start of a word. `least_likelihood` asks for easy slips only, and
        `tree` holds other words than the model's.
        """
        typed = _RUN.sub(r"\1\1\1", folded)
        if not _SEARCHED.fullmatch(typed):
            return np.empty(0, READING)
        width = NARROW_WIDTH if least_likelihood else WIDTH
        length = len(_RUN.sub(r"\1", typed))
        if edits and length >= SHORTEST_EDITED:
            least_likelihood = max(least_likelihood, LEAST_LIKELIHOOD_PER_LETTER**length)
        else:
            least_likelihood = ONLY_MARKS
        limits = Limits(least_weight, least_likelihood, BEAM, width, PREFIXES * unfinished)
        tree = self._tree if tree is None else tree
        return find_readings(tree, error_model(self._language), letters_of(typed + "\n"), limits)

    def near_words(
        self, folded: str, word: int, least_weight: float, least_likelihood: float = 0.0
    ) -> dict[int, float]:
        """Return the words but `word` that a spelling may stand for, each with P(typed | word)."""
        found = self.readings(folded, least_weight, least_likelihood=least_likelihood).tolist()
        return {first: likelihood for first, _, likelihood, *_ in found if first != word}

    def splits(self, folded: str) -> Ids:
        """Return rows of the two or three words that a spelling runs together, padded with 0."""
        letters = folded if _SEARCHED.fullmatch(folded) else ""
        return segmentations(self._tree, letters_of(letters), _MOST_SPLITS)

    def is_misspelling(self, folded: str, word: int) -> bool:
        """Tell whether a word of the vocabulary may well be a slip for a commoner one."""
        own = self.probability(word, word + 1)
        if has_lexicon(self._language):
            is_sure = folded in lexicon(self._language) or own >= _RAREST_SURE_UNLISTED
        else:
            is_sure = own >= _RAREST_SURE_WORD
        return not is_sure and bool(self.near_words(folded, word, _SLIP_ODDS * own))

    @functools.cached_property
    def average_word(self) -> float:
        """The mean unigram probability of an offerable word."""
        return 1 / max(len(self._ids_above(0.0)), 1)

    @functools.cached_property
    def unmarked(self) -> frozenset[str]:
        """The words that are not rare and have accents or apostrophes, written without them."""
        frequent = self._vocabulary.words.take(self._ids_above(_LEAST_MARKED))
        marked = [word for word in frequent.tolist() if "'" in word or not word.isascii()]
        tables = ({**plain_letters(), ord("'"): None}, str.maketrans(DIGRAPHS))
        return frozenset(
            plain for table in tables for word in marked if (plain := word.translate(table)) != word
        )

    @functools.cached_property
    def _tree(self) -> Tree:
        return letter_tree(self._vocabulary.words, self._sums)

    def _ids_above(self, least: float) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(self._sums) > least)
