"""Learning which words are abbreviations, from what follows their dots.

The signs are those of Kiss and Strunk's Punkt: an abbreviation is short, mostly has its dot, and is
followed by small letters.
"""

import numpy as np
from numpy.typing import NDArray

from nextword.counting.spread import DOTTED, DOTTED_MID_SENTENCE, Uses, count_uses
from nextword.text.strings import Ids, Strings

_MOST_LETTERS = 8
_LEAST_DOTTED, _LEAST_MID_SENTENCE = 0.2, 0.4
_DOUBT = 2
"""Sightings that are assumed to speak against a word, so that one careless writer cannot make it
an abbreviation."""
# A title is followed by a name, so it shows only by hardly ever ending a line or lacking its dot.
_TITLE_LETTERS, _TITLE_DOTTED, _TITLE_DOUBT = 5, 0.7, 5


def are_abbreviations(words: Strings, uses: Uses) -> NDArray[np.bool_]:
    counts, dotted = count_uses(uses), uses[:, DOTTED]
    goes_on = uses[:, DOTTED_MID_SENTENCE] >= _LEAST_MID_SENTENCE * (dotted + _DOUBT)
    is_shortened = goes_on & (dotted >= _LEAST_DOTTED * counts)
    is_title = dotted >= _TITLE_DOTTED * (counts + _TITLE_DOUBT)
    flags = is_shortened | is_title
    ids: Ids = np.flatnonzero(flags).astype(np.uint32)
    most = np.where(is_shortened[ids], _MOST_LETTERS, _TITLE_LETTERS).tolist()
    found = zip(words.take(ids).tolist(), most, strict=True)
    flags[ids] = [word.isalpha() and len(word) <= letters for word, letters in found]
    return flags
