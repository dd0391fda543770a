"""The words that a typist saw and passed over while typing the current word."""

import threading
from collections.abc import Iterable

from nextword.text.characters import fold

_COMPARED_CHARACTERS = 100


class PassedWords:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._offered: dict[str, set[str]] = {}
        """The folded words that were offered for each prefix of the word."""
        self._place = (0, "")
        """Where the word starts, and the text just before it."""

    def for_shorter_prefixes(self, text: str, start: int) -> set[str]:
        """Return the folded words that were offered while `text[start:]` was shorter."""
        typed, place = text[start:], (start, text[max(0, start - _COMPARED_CHARACTERS) : start])
        with self._lock:
            kept = self._offered.items() if place == self._place else ()
            self._place = place
            self._offered = {
                prefix: words
                for prefix, words in kept
                if prefix != typed and typed.startswith(prefix)
            }
            return set().union(*self._offered.values())

    def record(self, typed: str, words: Iterable[str]) -> None:
        with self._lock:
            self._offered[typed] = set(map(fold, words))
