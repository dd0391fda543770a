"""The panel My words, and learning from what its owner types."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field
from shiny import Session, reactive, render, req, ui

from nextword.editing.draft import Draft
from nextword.errors import NextwordError
from nextword.text.characters import fold
from nextword.web.calls import answer_calls
from nextword.web.owner import Result, TextChange, owner_of
from nextword.web.page import render_panel
from nextword.web.schemas import Message, Text
from nextword.web.site import Site
from nextword.web.visitor_sessions import Action, VisitorSessions

_LISTED_WORDS = 100
_WATCH_SECONDS = 0.25


class Greeting(Message):
    key: Text
    draft: Annotated[str, Field(max_length=40)]
    """The tab's name for its draft."""
    text: Text


class WordChange(Message):
    action: Action
    word: Text


class Pause(Message):
    paused: bool


class MyWords:
    def __init__(self, site: Site, session: Session, model: Callable[[], str]) -> None:
        self._site, self._session, self._model = site, session, model
        self.sessions = VisitorSessions(site)
        """For suggesting, and for a guest's blocks."""
        self._owner = owner_of(site)
        self._draft: Draft | None = None
        self._is_behind = self._has_left = False
        self._watching: asyncio.Task[None] | None = None
        self._changes = reactive.value(0)
        answer_calls(session, "identify", Greeting, self._identify)
        answer_calls(session, "edit", TextChange, self._edit)
        answer_calls(session, "export", Message, self._export)
        answer_calls(session, "pause", Pause, self._pause)
        answer_calls(session, "wipe", Message, lambda _: self._change(lambda s: s.home.wipe()))
        answer_calls(session, "change_word", WordChange, self._change_word)
        session.on_ended(self._save_before_leaving)
        self._show_words()

    def close(self) -> None:
        self._has_left = True
        self.sessions.close()

    async def _identify(self, greeting: Greeting) -> bool:
        """Tell whether the visitor is the owner, whose draft is then followed."""
        has_key = secrets.compare_digest(greeting.key.encode(), self._site.key.encode())
        if not (has_key and self._site.personal):
            return False
        owner = self._owner
        if not self.sessions.is_owner:
            guest, self.sessions = self.sessions, await owner.run(owner.open_for_suggesting)
            self._site.neural_thread.submit(guest.close)  # Behind any answer that is under way.
        self._draft = await owner.run(lambda: owner.draft(greeting.draft, greeting.text))
        self._is_behind = False
        if self._watching:
            self._watching.cancel()
        self._watching = asyncio.create_task(self._watch(self._draft))
        return True

    def _edit(self, edit: TextChange) -> None:
        def apply(draft: Draft, model: str) -> None:
            self._is_behind = self._is_behind or not self._owner.apply(draft, edit, model)

        if self._draft:  # It is not waited for, so the key's suggestions follow at once.
            self._owner.thread.submit(apply, self._draft, self._model())

    async def _watch(self, draft: Draft) -> None:
        """Save the draft when it is due, and tell the page what any program does to the file."""

        def look() -> dict[str, Any]:
            found: dict[str, Any] = {"fault": ""}
            try:
                found |= draft.session.state()._asdict()
                if draft.is_due:
                    draft.save()
            except NextwordError as error:
                found["fault"] = str(error)
            return found | {"behind": self._is_behind, "epoch": None}

        told: dict[str, Any] = {}
        while not (self._has_left and draft.is_saved):
            status = told | await self._owner.run(look)
            if status != told and not self._has_left:
                await self._session.send_custom_message("learning", status)
                async with reactive.lock():
                    self._redraw()
                    await reactive.flush()
            told = status
            await asyncio.sleep(_WATCH_SECONDS)

    async def _save_before_leaving(self) -> None:
        """The server may be stopping. If this fails, `_watch` goes on trying."""
        if self._draft:
            saving = asyncio.wrap_future(self._owner.thread.submit(self._draft.save))
            await asyncio.gather(saving, return_exceptions=True)

    async def _use(self, work: Callable[[VisitorSessions], Result]) -> Result:
        if self.sessions.is_owner:
            return await self._owner.run(lambda: work(self._owner.sessions))
        return work(self.sessions)

    async def _change(self, work: Callable[[VisitorSessions], Result]) -> Result:
        if self.sessions.is_owner:  # Or a word that is forgotten now might be counted after.
            await self._owner.run(self._owner.save_all)
        result = await self._use(work)
        self._redraw()
        return result

    async def _change_word(self, change: WordChange) -> None:
        await self._change(lambda sessions: sessions.change(change.action, change.word))

    async def _export(self, _: Message) -> str:
        return await self._change(lambda sessions: sessions.home.export())

    async def _pause(self, pause: Pause) -> None:
        await self._use(lambda sessions: setattr(sessions.home, "paused", pause.paused))

    def _redraw(self) -> None:
        with reactive.isolate():
            self._changes.set(self._changes() + 1)

    def _show_words(self) -> None:
        # A task, because Shiny makes every visitor wait for an output that is being worked out.
        @reactive.extended_task
        async def listing(sought: str) -> ui.HTML:
            try:
                entries, fault = await self._use(lambda sessions: sessions.home.words()), ""
            except NextwordError as error:
                entries, fault = [], str(error)
            return render_panel(
                "words",
                entries=[entry for entry in entries if fold(sought) in fold(entry.word)],
                most=_LISTED_WORDS,
                sought=sought,
                fault=fault,
                is_owner=self.sessions.is_owner,
            )

        @reactive.effect
        def _() -> None:
            req(not self._session.clientdata.output_hidden("words"))
            self._changes()
            listing.invoke(self._session.input.search().strip())

        shown = reactive.value(ui.HTML(""))

        # Drawing the same list again would lose a click on one of its buttons.
        @reactive.effect
        def _keep_if_new() -> None:
            listed = listing.result()
            with reactive.isolate():
                if listed != shown():
                    shown.set(listed)

        @render.ui
        def words() -> ui.HTML:
            return shown()
