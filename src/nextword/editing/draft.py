"""Learning from a text while it is being written.

The dictionary always gets the counts of the whole text as it stands, in place of those that it got
before. So an edit takes back what it replaced, and a secret is known by what stands around it.
Only what the user typed while learning was on is counted; the rest is context.
"""

import functools
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Literal, NamedTuple

from nextword.errors import NextwordError
from nextword.personal.file import LockedError
from nextword.personal.recounting import Receipt
from nextword.personal.text_counts import Span, TextCounts, read_line
from nextword.prediction.session import Session

Origin = Literal["typed", "pasted", "undo", "redo"]
"""A suggestion that was taken is `typed`. Any text that is not the user's own is `pasted`."""

_REST_SECONDS, _REST_INSIDE_WORD_SECONDS = 0.4, 2.0
_REMEMBERED_EDITS = 5000
_REMEMBERED_LINES = 8192
_WORD_OR_SPACE = re.compile(r"\S+|\s+")


@dataclass(eq=False)
class _Text:
    text: str = ""
    typed: list[Span] = field(default_factory=list)
    """In order, and not touching."""
    past: dict[int, list[Span]] = field(default_factory=lambda: {hash(""): []})
    """What was typed in each earlier form of the text, by its hash, for undo to bring back."""
    receipt: Receipt = field(default_factory=Receipt)


class _Crossing(NamedTuple):
    """The step of undo or redo that leads across the last `finish`."""

    origin: Origin
    from_text: str
    to: _Text


class Draft:
    """One text in an editor. Report each change to it, and `save` when it `is_due`.

    Positions count code points. Threads must take turns.
    """

    def __init__(self, session: Session, text: str = "") -> None:
        self.session = session
        """It may be changed for another of the same dictionary, when the language changes."""
        self._current = _Text(text)
        self._across: _Crossing | None = None
        self._unsaved: list[_Text] = []
        self._due = 0.0
        self._state = session.state()
        self._read_line = functools.lru_cache(_REMEMBERED_LINES)(read_line)

    @property
    def text(self) -> str:
        return self._current.text

    @property
    def is_saved(self) -> bool:
        return not self._unsaved

    @property
    def is_due(self) -> bool:
        """Whether there is something to save, and typing has come to rest."""
        return not self.is_saved and time.monotonic() >= self._due

    def edit(self, start: int, end: int, inserted: str, origin: Origin = "typed") -> None:
        """Put `inserted` in place of `text[start:end]`."""
        current = self._current
        if not 0 <= start <= end <= len(current.text):
            raise NextwordError(
                f"An edit from {start} to {end} does not fit a text of {len(current.text)} "
                "characters. Give the whole text to `reset`."
            )
        self._read_state()
        text = current.text[:start] + inserted + current.text[end:]
        is_history, across = origin in ("undo", "redo"), self._across
        if across and (origin, current.text, text) == (*across[:2], across.to.text):
            way_back: Origin = "redo" if origin == "undo" else "undo"
            self._current, self._across = across.to, _Crossing(way_back, text, current)
            return
        if across and across.origin == "redo" and not is_history:
            self._across = None
        typed = current.past.get(hash(text)) if is_history else None
        if typed is None:
            is_own = origin == "typed" and not self._state.paused
            typed = _spliced(current.typed, start, end, len(inserted), is_own)
        self._change(text, typed)
        is_inside_word = text[max(start + len(inserted) - 1, 0) :][:1].isalnum()
        self._due += _REST_INSIDE_WORD_SECONDS if is_inside_word else _REST_SECONDS

    def reset(self, text: str) -> None:
        """Catch up with edits that were not reported. What they brought counts as pasted."""
        old, typed = self.text, self._current.typed
        if text != old:
            for start, end, length in reversed(_differences(old, text)):
                typed = _spliced(typed, start, end, length, False)
            self._change(text, typed)

    def finish(self, next_text: str = "") -> None:
        """Keep what the text has taught, and go on to another. Undo can still return to it."""
        self._across = _Crossing("undo", next_text, self._current)
        self._current = _Text(next_text)

    def save(self) -> None:
        """Bring the dictionary up to date. If that fails, nothing is lost, and it can be redone."""
        self._read_state()
        while self._unsaved:
            one = self._unsaved[0]
            counts = TextCounts(one.text, one.typed, self._read_line)
            one.receipt = self.session.relearn(counts, one.receipt, self._state)
            if len(self._unsaved) == 1:
                self.session.scrub()
            self._unsaved.pop(0)

    def _change(self, text: str, typed: list[Span]) -> None:
        current = self._current
        current.past.pop(hash(current.text), None)  # So that it becomes the newest.
        current.past[hash(current.text)] = current.typed
        if len(current.past) > _REMEMBERED_EDITS:
            del current.past[next(iter(current.past))]
        if (typed or current.typed) and current not in self._unsaved:
            self._unsaved.append(current)
        current.text, current.typed, self._due = text, typed, time.monotonic()

    def _read_state(self) -> None:
        with suppress(LockedError):  # Then nobody can have paused it either.
            earlier, self._state = self._state, self.session.state()
            if self._state.epoch != earlier.epoch:  # What was wiped must not come back.
                current = self._current
                current.typed, current.past, current.receipt = [], {}, Receipt()
                self._across, self._unsaved = None, []
                self._read_line.cache_clear()


def from_utf16(text: str, offset: int) -> int:
    """Return the position in `text` of an offset in UTF-16 units, as browsers and editors count."""
    if text.isascii():
        return offset
    units = text.encode("utf-16-le", "surrogatepass")[: 2 * offset]
    return len(units.decode("utf-16-le", "surrogatepass")) + offset - len(units) // 2


def _spliced(typed: list[Span], start: int, end: int, length: int, is_own: bool) -> list[Span]:
    """Return the typed spans after `length` characters have replaced those from start to end."""
    shift = length - (end - start)
    spans = [(first, min(stop, start)) for first, stop in typed if first < start]
    later = [(max(first, end) + shift, stop + shift) for first, stop in typed if stop > end]
    for first, stop in [(start, start + length)] * (is_own and length > 0) + later:
        is_joined = bool(spans) and spans[-1][1] == first
        spans.append((spans.pop()[0] if is_joined else first, stop))
    return spans


def _differences(old: str, new: str) -> list[tuple[int, int, int]]:
    """Return each range of `old` that has changed, with the length of what stands there now."""
    # What both begin and end with is set aside, since the matcher is slow on a long text.
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    words = [_WORD_OR_SPACE.findall(text, head, len(text) - tail) for text in (old, new)]
    was, now = (list(accumulate(map(len, side), initial=head)) for side in words)
    changes = SequenceMatcher(None, words[0], words[1]).get_opcodes()
    return [(was[a], was[b], now[d] - now[c]) for kind, a, b, c, d in changes if kind != "equal"]


def _shared_start(one: str, other: str) -> int:
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071 (These are not paths.)
