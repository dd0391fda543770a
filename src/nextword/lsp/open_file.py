"""A file that is open in the editor, and telling which of its changes the user typed."""

from lsprotocol import types

from nextword.lsp.document import Document
from nextword.lsp.learning import Excerpts, Learner
from nextword.lsp.prose import Prose
from nextword.lsp.syntax import syntax_of
from nextword.text.emoji import EMOJI


class OpenFile:
    def __init__(
        self, opened: types.TextDocumentItem, encoding: str, learner: Learner | None = None
    ) -> None:
        self.document = Document(opened.text, encoding)
        syntax = syntax_of(opened.language_id, opened.uri.rpartition("/")[2])
        self.prose = Prose(self.document, syntax)
        self._excerpts = Excerpts(self.document, learner) if learner else None
        self.completions: list[tuple[int, str]] = []
        """Those last offered: where each would start, and its text."""
        self.corrections: list[tuple[int, str]] = []

    def change(self, change: types.TextDocumentContentChangeEvent) -> None:
        document = self.document
        start, end = 0, len(document)
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted(map(document.offset, (change.range.start, change.range.end)))
        # Some editors send a whole line, or the whole text, for one key.
        removed, inserted = document.read(start, end), change.text
        head = _shared_start(removed, inserted)
        tail = _shared_start(removed[head:][::-1], inserted[head:][::-1])
        removed, inserted = (text[head : len(text) - tail] for text in (removed, inserted))
        if removed == inserted:
            return
        start += head
        document.replace(start, end - tail, inserted)
        self.prose.note_edit(start)
        if self._excerpts:
            self._excerpts.note_edit(start, removed, inserted, self._is_typed(start, inserted))

    def _is_typed(self, start: int, inserted: str) -> bool:
        """The protocol does not say, so it is one key or something that we offered, in prose."""
        cursor = start + len(inserted)
        is_key = len(inserted) == 1 or EMOJI.fullmatch(inserted)
        is_taken = inserted and any(
            first <= start
            and cursor <= first + len(text)
            and self.document.read(first, first + len(text)) == text
            for first, text in self.completions + self.corrections
        )
        passage = self.prose.at(cursor) if is_key or is_taken else None
        return bool(passage and passage.before)


def _shared_start(one: str, other: str) -> int:
    """Return the length of what two texts begin with, by halving: a loop takes seconds on 10 MB."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
