"""A simulated typist, who looks at three suggestions before every letter."""

import functools
import re
import time
import unicodedata
from array import array
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nextword.prediction.suggestion import Suggestion

SLOTS = 3
Suggest = Callable[[str, int], Sequence[Suggestion]]

_PLAIN_APOSTROPHES = str.maketrans("‘’‛", "'''")
_LONGEST_CONTEXT = 10_000
_VARIATION_SELECTORS = 0xFE00
"""These are marks too, but belong to emoji."""


class LineScore(NamedTuple):
    targets: int
    first: int
    """Targets that were the first suggestion, before any of their letters was typed."""
    hits: int
    """Targets that were among the suggestions."""
    points: int
    """3, 2 or 1 for each hit, by its place."""
    cased: int
    """Hits in the writer's own case."""
    saved: int
    characters: int


class Typist:
    """Takes a word as soon as it is offered. One key takes the word and the space after it."""

    def __init__(self, suggest: Suggest, *, keystrokes: bool = True) -> None:
        self._suggest, self._keystrokes = suggest, keystrokes
        self.seconds = array("f")

    def type_line(self, line: str) -> LineScore:
        targets = first = hits = points = cased = saved = 0
        # A keyboard gives `ä` as one character, however the file stores it.
        line = unicodedata.normalize("NFC", line)
        for match in _target_pattern().finditer(line):
            written, (start, end) = match[0].translate(_PLAIN_APOSTROPHES), match.span()
            targets += 1
            for cursor in range(start, end if self._keystrokes else start + 1):
                offered = self._offered(line, start, cursor)
                place = _place(written, offered)
                if place is None:
                    continue
                if cursor == start:
                    first, hits, points = first + (place == 0), hits + 1, points + SLOTS - place
                    cased += offered[place] == written
                saved += end - cursor - 1 + line.startswith(" ", end)
                break
        return LineScore(targets, first, hits, points, cased, saved, len(line))

    def _offered(self, line: str, start: int, cursor: int) -> list[str]:
        """Return the text that each suggestion would leave from `start` on."""
        skipped = max(0, cursor - _LONGEST_CONTEXT)
        text = line[skipped:cursor]
        began = time.perf_counter()
        suggestions = self._suggest(text, SLOTS)
        self.seconds.append(time.perf_counter() - began)
        results = (text[: suggestion.start] + suggestion.word for suggestion in suggestions)
        return [result[start - skipped :].translate(_PLAIN_APOSTROPHES) for result in results]


@functools.cache
def _target_pattern() -> re.Pattern[str]:
    """Match a word, with the marks that have no composed form, such as Hindi's vowel signs.

    It is independent of the tokenizer, so that no model can leave out hard cases: numbers, handles
    and profanity are all targets.
    """
    characters = map(chr, range(_VARIATION_SELECTORS))
    marks = "".join(sign for sign in characters if unicodedata.category(sign) in ("Mn", "Mc"))
    return re.compile(rf"[\w'‘’‛@#][\w'‘’‛@#{marks}]*")


def _place(written: str, offered: list[str]) -> int | None:
    wanted = written.lower()
    return next((place for place, word in enumerate(offered) if word.lower() == wanted), None)
