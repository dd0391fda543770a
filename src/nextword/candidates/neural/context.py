"""Which of the typed text the neural model reads."""

import re
import zlib
from typing import NamedTuple

from nextword.text.characters import encode, tidy

WINDOW_BYTES = 560
"""A little less than a cursor's text, so that the window's start is fixed while a word is typed."""

_WORD_START = re.compile(rb"(?<=\s)\S+")
_SENTENCE_ENDS = (b". ", b"! ", b"? ", b"\n")
# After these a word follows at once. After other marks, such as a comma, a space is implied.
_JOINS = re.compile(r"""(?:\A|[\n(\[{«‹‚/*_–—-]|(?<![^\s(\[{:–—-])["']+)\Z""")


class Context(NamedTuple):
    text: str
    """Without trailing spaces: to the model a space is the start of the next token."""
    spaced: bool
    """Whether the next word comes after a space."""


def context_of(before: str) -> Context:
    """Return the context for a word written after the text `before`."""
    window = _window(tidy(before).replace("\r\n", "\n"))
    text = window.rstrip(" \t\xa0")
    at_line_start = not text or text[-1] == "\n"
    spaced = not at_line_start and (
        text != window or not _JOINS.search(text, max(len(text) - 4, 0))
    )
    return Context(text, spaced)


def _window(text: str) -> str:
    """Cut a long text at a place that its content chooses, so that the cut seldom moves.

    Each time that it moves, the model must read the whole window again.
    """
    encoded = encode(text)
    if len(encoded) <= WINDOW_BYTES:
        return text
    tail = encoded[-WINDOW_BYTES:]

    def merit(start: int) -> tuple[bool, int]:
        return tail.endswith(_SENTENCE_ENDS, 0, start), zlib.crc32(tail[start : start + 24])

    starts = [word.start() for word in _WORD_START.finditer(tail, 0, WINDOW_BYTES // 2)]
    return tail[max(starts, key=merit, default=WINDOW_BYTES // 2) :].decode(errors="ignore")
