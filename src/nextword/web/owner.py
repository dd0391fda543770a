"""The owner's dictionary and drafts, which outlast a page and its connection.

All work on them is done in order on one thread, so a slow or locked file holds up no suggestion.
"""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

from nextword.editing.draft import Draft, from_utf16
from nextword.errors import NextwordError
from nextword.web.schemas import Message, Text
from nextword.web.site import Site
from nextword.web.visitor_sessions import VisitorSessions

Result = TypeVar("Result")

_WAIT_SECONDS = 1.0
_WAIT_AT_A_KEY_SECONDS = 0.02
_MOST_DRAFTS = 50


class TextChange(Message):
    """A change to the text box, in UTF-16 units. `length` is that of the text after it."""

    start: int
    end: int
    inserted: Text
    length: int
    origin: Literal["typed", "pasted", "undo", "redo", "finished"]


class Owner:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.thread = ThreadPoolExecutor(1, "dictionary")
        self._drafts: dict[str, Draft] = {}

    @functools.cached_property
    def sessions(self) -> VisitorSessions:
        """For writing."""
        return VisitorSessions(self._site, self._site.personal, _WAIT_SECONDS)

    async def run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self.thread.submit(work))

    def open_for_suggesting(self) -> VisitorSessions:
        """Return sessions that have read the file, and from now on hardly wait for it."""
        sessions = VisitorSessions(self._site, self._site.personal, _WAIT_AT_A_KEY_SECONDS)
        try:
            for model in self._site.models:
                sessions.session(model).without_neural().suggest("")
        except NextwordError:
            sessions.close()
            raise
        return sessions

    def draft(self, name: str, text: str) -> Draft:
        """Return a tab's draft, brought up to date with the text that the tab has now."""
        draft = self._drafts.pop(name, None) or Draft(self.sessions.home, text)
        draft.reset(text)
        for oldest in list(self._drafts)[:-_MOST_DRAFTS]:
            if self._drafts[oldest].is_saved:
                del self._drafts[oldest]
        self._drafts[name] = draft
        return draft

    def apply(self, draft: Draft, edit: TextChange, model: str) -> bool:
        """Tell whether the edit fits the draft, and if so make it."""
        text = draft.text
        growth = _units(edit.inserted) - (edit.end - edit.start)
        if not 0 <= edit.start <= edit.end <= _units(text) == edit.length - growth:
            return False
        start, end = from_utf16(text, edit.start), from_utf16(text, edit.end)
        if edit.origin == "finished":
            draft.finish(text[:start] + edit.inserted + text[end:])
        else:
            draft.edit(start, end, edit.inserted, edit.origin)
        draft.session = self.sessions.session(model)
        return True

    def save_all(self) -> None:
        for draft in self._drafts.values():
            draft.save()


@functools.cache
def owner_of(site: Site) -> Owner:
    return Owner(site)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
