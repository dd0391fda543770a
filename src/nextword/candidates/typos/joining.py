"""Reading the last two words as one that a stray space has cut, as in `to morrow`."""

import re
from typing import Self

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.typos.channel import Correction
from nextword.candidates.typos.error_model import EXTRA_SPACE
from nextword.candidates.typos.speller import LONGEST_WORD
from nextword.text.characters import fold

_FIRST_HALF = re.compile(r"(?<![^\s(\"“])[^\W\d_]+ \Z")


class JoinedWord(str):
    """A candidate that replaces the word before the typed one too."""

    cursor: Cursor
    """Its `typed` is both halves and the space between them."""

    def __new__(cls, word: str, cursor: Cursor) -> Self:
        joined = super().__new__(cls, word)
        joined.cursor = cursor
        return joined


def joined_word(engine: Engine, cursor: Cursor) -> Correction | None:
    """Return the model's word that the two halves spell, if there is one.

    The first half is already typed, so with h for the context before it, the weight is

        P(joined | h) * EXTRA_SPACE / P(first half | h)
    """
    before, speller = cursor.before, engine.speller
    first = _FIRST_HALF.search(before, max(len(before) - LONGEST_WORD, 0))
    if not (first and cursor.typed.islower() and len(cursor.history) > 1):
        return None
    word = engine.model.vocabulary.find(fold(first[0].rstrip() + cursor.typed))
    if not speller.probability(word, word + 1):
        return None
    whole = Cursor(
        before[: first.start()], first[0] + cursor.typed, cursor.history[:-1], word, word + 1
    )
    spelling = engine.ngrams.spell(word, 0)
    joined, half = engine.ngrams.score(whole, [spelling, first[0].rstrip()])
    return Correction(JoinedWord(spelling, whole), EXTRA_SPACE * 10 ** (joined - half), EXTRA_SPACE)
