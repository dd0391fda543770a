"""Reading a misspelling as one of the user's own words, which the model may lack."""

import bisect
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.typos.channel import Correction, unfinished_weight
from nextword.candidates.typos.letters import Tree, letter_tree
from nextword.candidates.typos.speller import Speller
from nextword.personal.mixing import PersonalWords
from nextword.text.strings import Strings
from nextword.text.tokenizer import MARKERS

_LAST_LETTER = "\U0010ffff"


class _Index(NamedTuple):
    revision: int
    folded: list[str]
    """The markers and then the words in order, as in a model's vocabulary."""
    spellings: list[str]
    sums: NDArray[np.float64]
    """The total rate of the words before each."""
    tree: Tree


class PersonalCorrections:
    """A word weighs the user's rate of it, times P(typed | word)."""

    def __init__(self, words: PersonalWords, speller: Speller) -> None:
        self._words, self._speller = words, speller
        self._index: _Index | None = None

    def has(self, folded: str) -> bool:
        return self._words.has(folded)

    def prefix_mass(self, folded: str) -> float:
        index = self._current_index()
        if index is None:
            return 0.0
        first = bisect.bisect_left(index.folded, folded, len(MARKERS))
        stop = bisect.bisect_left(index.folded, folded + _LAST_LETTER, first)
        return index.sums.item(stop) - index.sums.item(first)

    def corrections(
        self, folded: str, least_weight: float, *, edits: bool = True, unfinished: bool = True
    ) -> list[Correction]:
        index, found = self._current_index(), list[Correction]()
        if index is None:
            return found
        readings = self._speller.readings(
            folded, least_weight, edits=edits, unfinished=unfinished, tree=index.tree
        )
        for first, stop, likelihood, is_word, _ in readings.tolist():
            rates = np.diff(index.sums[first : stop + 1])
            word = first + int(rates.argmax())
            if not (unfinished and index.folded[word].startswith(folded)):
                weight = rates.max() * likelihood * (1 if is_word else unfinished_weight(folded))
                found.append(Correction(index.spellings[word], float(weight), likelihood))
        return found

    def _current_index(self) -> _Index | None:
        """Return the index, built anew if the dictionary has changed; None if it is empty."""
        if not self._words.refresh():
            return None
        if self._index is None or self._index.revision != self._words.revision:
            with self._words.lock:
                revision, words = self._words.revision, sorted(self._words.distinctive_words())
            folded, spellings, rates = zip(*[(x, x, 0.0) for x in MARKERS], *words, strict=True)
            sums = np.array([0.0, *itertools.accumulate(rates)])
            tree = letter_tree(Strings.of(folded), sums)
            self._index = _Index(revision, list(folded), list(spellings), sums, tree)
        return self._index
