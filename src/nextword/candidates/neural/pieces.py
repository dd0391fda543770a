"""What each token can do in a word: open it, carry it on, or show that it has ended."""

import re
from bisect import bisect_left

import numpy as np

from nextword.candidates.neural.tokens import Tokens

_OPENING = re.compile(r"[^\W\d_]+")
_CONTINUATION = re.compile(r"'?[^\W_]+")
# A lone apostrophe, or a part of a character, leaves it open whether the word goes on.
_NO_ENDING = re.compile(r"[\w\ufffd]|'\w|'\Z")
_AFTER_ALL_CHARACTERS = chr(0x10FFFF)


class PieceList:
    """Tokens in the order of their folded text, so that those with a prefix are a slice."""

    def __init__(self, pieces: list[tuple[str, int]], texts: list[str]) -> None:
        pieces.sort()
        self.folded = [piece for piece, _ in pieces]
        self.tokens = np.array([token for _, token in pieces], np.int64)
        self.written = [texts[token].lstrip(" ") for _, token in pieces]
        self.is_capital = np.array([piece[0].isupper() for piece in self.written], np.bool_)

    def starting_with(self, prefix: str) -> slice:
        stop = bisect_left(self.folded, prefix + _AFTER_ALL_CHARACTERS)
        return slice(bisect_left(self.folded, prefix), stop)

    def short_of(self, prefix: str) -> list[int]:
        """Return the places of the pieces that are a beginning of `prefix`, but not all of it."""
        places = []
        for length in range(1, len(prefix)):
            fitting = self.starting_with(prefix[:length])
            if fitting.start == fitting.stop:
                break
            for place in range(fitting.start, fitting.stop):
                if len(self.folded[place]) > length:
                    break
                places.append(place)
        return places


class Pieces:
    def __init__(self, tokens: Tokens, vocabulary_size: int) -> None:
        usable = list(enumerate(tokens.folded[:vocabulary_size]))

        def listed(pattern: re.Pattern[str], lead: str = "") -> PieceList:
            skip = len(lead)
            pieces = [
                (p[skip:], t) for t, p in usable if p[:skip] == lead and pattern.fullmatch(p, skip)
            ]
            return PieceList(pieces, tokens.texts)

        self.after_space = listed(_OPENING, " ")
        self.after_mark = listed(_OPENING)
        self.continuations = listed(_CONTINUATION)
        self.endings = np.array([token for token, piece in usable if not _NO_ENDING.match(piece)])
