"""How likely a spelling is for a word that a model has never seen."""

import numpy as np
from numpy.typing import NDArray

from nextword.text.strings import Strings

WORD_END = "\n"
_MOST_LETTERS, _LEAST_LETTER_SHARE = 96, 2e-5
_PRIOR = 10.0
"""How many sightings the next lower order counts for, in the model of spelling."""


class LetterTrigrams:
    """Letter trigrams of the distinct words, which resemble unknown words more than text does."""

    def __init__(self, words: Strings) -> None:
        codes = np.frombuffer(("\n\n" + str(words.text.data, "utf-8")).encode("utf-32-le"), "u4")
        counts = np.bincount(codes)
        counts[ord(WORD_END)] = len(codes)
        common = np.argsort(-counts, kind="stable")[:_MOST_LETTERS]
        common = common[counts[common] >= max(_LEAST_LETTER_SHARE * len(codes), 1)]
        self.alphabet = "".join(map(chr, common))
        """The end of a word comes first."""
        size = len(common) + 1  # The last place stands for any other character.
        places = np.full(len(counts), size - 1)
        places[common] = np.arange(len(common))
        letters = places[codes]
        earlier = np.where(letters[1:-1] == 0, 0, letters[:-2])
        trigrams = np.bincount((earlier * size + letters[1:-1]) * size + letters[2:], None, size**3)
        counted = trigrams.reshape(size, size, size)
        table = np.full(size, 1 / size)
        for order in (counted.sum((0, 1)), counted.sum(0), counted):
            table = (order + _PRIOR * table) / (order.sum(-1, keepdims=True) + _PRIOR)
        self._table = table

    def read(self, typed: str) -> tuple[float, NDArray[np.float64]]:
        """Return the probability that a word starts so, and that of each letter of `alphabet`."""
        probability, earlier, previous = 1.0, 0, 0
        for letter in map(self.alphabet.find, typed):
            probability *= self._table.item(earlier, previous, letter)
            earlier, previous = previous, letter
        return probability, self._table[earlier, previous, :-1]
