"""Learning what is typed in an editor, on a thread of its own, so that no key waits for the file.

A `Draft` reads all its text at each save. So a document has a small one around each place where
the user types, and its size costs nothing.
"""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from nextword.editing.draft import Draft
from nextword.errors import NextwordError
from nextword.lsp.document import Document
from nextword.prediction.session import Session

_MARGIN = 2000
_LEAST_CONTEXT = 300
"""A draft takes typing only this far from its edges, so that it sees what announces a secret."""
_LONGEST_INSERTION = 20_000
_MOST_EXCERPTS = 50
_WATCH_SECONDS = 0.2

Job = Callable[[], None]


class Learner:
    """Runs jobs on drafts in order, and saves each draft when it is due."""

    def __init__(self, session: Session, report: Callable[[str], None]) -> None:
        self.session, self._report = session, report
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._unsaved: set[Draft] = set()
        self._fault = ""
        self._thread = threading.Thread(target=self._work, name="dictionary", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        self._jobs.put(job)

    def watch(self, draft: Draft) -> None:
        """For a job to call, once it has changed a draft."""
        self._unsaved.add(draft)

    def close(self) -> None:
        """Finish the jobs, and save everything."""
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        while job := self._next_job():
            self._attempt(job)
            if self._jobs.empty():
                self._save([draft for draft in self._unsaved if draft.is_due])
        self._save(list(self._unsaved))

    def _next_job(self) -> Job | None:
        with suppress(queue.Empty):
            return self._jobs.get(timeout=_WATCH_SECONDS if self._unsaved else None)
        return lambda: None

    def _save(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            self._attempt(draft.save)
        self._unsaved = {draft for draft in self._unsaved if not draft.is_saved}

    def _attempt(self, job: Job) -> None:
        try:
            job()
        except NextwordError as error:
            if str(error) != self._fault:  # A failed save is tried again and again.
                self._fault = str(error)
                self._report(self._fault)


@dataclass
class _Excerpt:
    start: int
    end: int
    draft: Draft | None = None
    """Only the learner's thread touches it."""


class Excerpts:
    """The parts of one document in which the user has typed."""

    def __init__(self, document: Document, learner: Learner) -> None:
        self._document, self._learner = document, learner
        self._excerpts: list[_Excerpt] = []

    def note_edit(self, start: int, removed: str, inserted: str, is_typed: bool) -> None:
        """Follow an edit that the document has just had."""
        end, growth = start + len(removed), len(inserted) - len(removed)
        owner = self._excerpt_for(start, removed, inserted) if is_typed else None
        for excerpt in list(self._excerpts):
            if end < excerpt.start:
                excerpt.start += growth
                excerpt.end += growth
            elif start > excerpt.end:
                continue
            elif len(inserted) > _LONGEST_INSERTION:  # What it has taught is kept.
                self._excerpts.remove(excerpt)
            else:
                span = max(start - excerpt.start, 0), min(end, excerpt.end) - excerpt.start
                self._learner.submit(
                    partial(self._edit, excerpt, *span, inserted, excerpt is owner)
                )
                excerpt.start = min(excerpt.start, start)
                excerpt.end = max(excerpt.end, end) + growth

    def _excerpt_for(self, start: int, removed: str, inserted: str) -> _Excerpt:
        """Return one that holds an edit with its context, as the document was before the edit."""
        document, end = self._document, start + len(removed)
        length = len(document) - len(inserted) + len(removed)
        first, last = max(start - _LEAST_CONTEXT, 0), min(end + _LEAST_CONTEXT, length)
        for excerpt in self._excerpts:
            if excerpt.start <= first and last <= excerpt.end:
                return excerpt
        cursor = start + len(inserted)
        before = document.read(start - _MARGIN, start)
        after = document.read(cursor, cursor + _MARGIN)
        excerpt = _Excerpt(start - len(before), end + len(after))
        self._excerpts = [*self._excerpts[1 - _MOST_EXCERPTS :], excerpt]
        self._learner.submit(partial(self._open, excerpt, before + removed + after))
        return excerpt

    def _open(self, excerpt: _Excerpt, text: str) -> None:
        excerpt.draft = Draft(self._learner.session, text)

    def _edit(self, excerpt: _Excerpt, start: int, end: int, inserted: str, is_typed: bool) -> None:
        if not (draft := excerpt.draft):
            return
        if is_typed:
            draft.edit(start, end, inserted, "typed")
        elif inserted and start < end:  # Words that a formatter only moves stay as they were.
            draft.reset(draft.text[:start] + inserted + draft.text[end:])
        else:  # An undo that restores no earlier text counts as pasted.
            draft.edit(start, end, inserted, "undo")
        self._learner.watch(draft)
