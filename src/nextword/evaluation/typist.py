"""A simulated typist, who looks at three suggestions before every letter."""

import functools
import re
import time
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Sequence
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


class Target(NamedTuple):
    line: str
    start: int
    end: int
    written: str

    def before(self, most: int) -> str:
        return self.line[max(0, self.start - most) : self.start]


class Taken(NamedTuple):
    letters: int
    """How many were typed first."""
    place: int
    is_cased: bool


def targets_of(line: str) -> list[Target]:
    line = _as_typed(line)
    return [
        Target(line, *match.span(), match[0].translate(_PLAIN_APOSTROPHES))
        for match in _target_pattern().finditer(line)
    ]


def take(target: Target, letters: int, offered: list[str]) -> Taken | None:
    wanted = target.written.lower()
    for place, word in enumerate(offered):
        if word.lower() == wanted:
            return Taken(letters, place, word == target.written)
    return None


def score_line(line: str, outcomes: Iterable[tuple[Target, Taken | None]]) -> LineScore:
    """One key takes a word and the space after it."""
    targets = first = hits = points = cased = saved = 0
    for (typed, start, end, _), taken in outcomes:
        targets += 1
        if taken is None:
            continue
        letters, place, is_cased = taken
        if not letters:
            first, hits, points = first + (place == 0), hits + 1, points + SLOTS - place
            cased += is_cased
        saved += end - start - letters - 1 + typed.startswith(" ", end)
    return LineScore(targets, first, hits, points, cased, saved, len(_as_typed(line)))


class Typist:
    """Takes a word as soon as it is offered."""

    def __init__(self, suggest: Suggest, *, keystrokes: bool = True) -> None:
        self._suggest, self._keystrokes = suggest, keystrokes
        self.seconds = array("f")

    def type_line(self, line: str) -> LineScore:
        return score_line(line, ((target, self._type(target)) for target in targets_of(line)))

    def _type(self, target: Target) -> Taken | None:
        line, start, end, _ = target
        for letters in range(end - start if self._keystrokes else 1):
            if taken := take(target, letters, self._offered(line, start, start + letters)):
                return taken
        return None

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


def _as_typed(line: str) -> str:
    """A keyboard gives `ä` as one character, however the file stores it."""
    return unicodedata.normalize("NFC", line)
