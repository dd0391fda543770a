"""Finding the prose around a cursor: any text of a letter, but only the comments of a program."""

import re
from bisect import bisect_right, insort
from typing import NamedTuple

from nextword.candidates.cursor import WINDOW
from nextword.lsp.document import LINE_BREAK, Document
from nextword.lsp.syntax import Syntax

_AFTER = 200
_CHECKPOINT_SPACING = 500
_MARK_REACH = 100
"""How far from a place the text can decide whether a comment or a string starts there."""
_LONGEST_SCAN = 200_000
_TOP_LEVEL = re.compile(r"\n\r?\n(?=\S)")


class Passage(NamedTuple):
    before: str
    """Without the marks of comments."""
    after: str
    """The rest of the line, up to any mark that closes the comment."""


class Prose:
    def __init__(self, document: Document, syntax: Syntax) -> None:
        self._document, self._syntax = document, syntax
        self._checkpoints = [0]
        """Offsets outside any comment or string, in order, from which a scan can start."""

    def note_edit(self, start: int) -> None:
        del self._checkpoints[bisect_right(self._checkpoints, max(start - _MARK_REACH, 0)) :]

    def at(self, cursor: int) -> Passage | None:
        """Return the text on each side of an offset, or None in code."""
        start, syntax = self._passage_start(cursor), self._syntax
        if start is None:
            return None
        # More than the model reads, so that it does not take the cut for the start of a text.
        before = self._document.read(max(start, cursor - 2 * WINDOW), cursor)
        before = LINE_BREAK.sub("\n", before)
        after = LINE_BREAK.split(self._document.read(cursor, cursor + _AFTER), 1)[0]
        if syntax.margin and syntax.closing:
            before, after = syntax.margin.sub("", before), syntax.closing.split(after, 1)[0]
        return Passage(before, after)

    def _passage_start(self, cursor: int) -> int | None:
        if not (pattern := self._syntax.pattern):
            return 0
        checkpoint = self._checkpoint_before(cursor)
        base = max(checkpoint - _MARK_REACH, 0)
        # A letter stands for what is typed next: the cursor is in whatever holds that letter.
        text = self._document.read(base, cursor) + "x"
        last = None
        for last in pattern.finditer(text, checkpoint - base):
            checkpoint = self._remember(base + last.start(), checkpoint, cursor)
        if last and last.end() == len(text):
            return base + last.start() if last.lastgroup == "comment" else None
        if not last or base + last.end() < cursor - 2 * _MARK_REACH:
            self._remember(cursor - 2 * _MARK_REACH, checkpoint, cursor)
        return 0 if self._syntax.is_prose else None

    def _checkpoint_before(self, cursor: int) -> int:
        index = bisect_right(self._checkpoints, max(cursor - _MARK_REACH, 0)) - 1
        if cursor - self._checkpoints[index] <= _LONGEST_SCAN:
            return self._checkpoints[index]
        # Far into a huge file, an unindented line after an empty one is taken to be outside.
        start = cursor - _LONGEST_SCAN // 2
        found = _TOP_LEVEL.search(self._document.read(start, cursor - _MARK_REACH))
        return start + (found.end() if found else 0)

    def _remember(self, offset: int, previous: int, cursor: int) -> int:
        """Keep a checkpoint if it is far enough from the previous one, and return the later."""
        if not previous + _CHECKPOINT_SPACING <= offset <= cursor - _MARK_REACH:
            return previous
        insort(self._checkpoints, offset)
        return offset
