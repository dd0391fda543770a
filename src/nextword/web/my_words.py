"""The panel My words, and learning from what its owner types."""

import secrets
from collections.abc import Callable
from typing import Any

from shiny import Session, reactive, render, ui

from nextword.text.characters import fold
from nextword.web.calls import Sent, answer_calls
from nextword.web.page import render_panel
from nextword.web.schemas import Choice, Message, Text
from nextword.web.site import Site
from nextword.web.visitor_sessions import Action, VisitorSessions

_LISTED_WORDS = 100


class Greeting(Message):
    key: Text


class WordChange(Message):
    action: Action
    word: Choice


class TypedText(Message):
    text: Text


class Pause(Message):
    paused: bool


class MyWords:
    def __init__(self, site: Site, session: Session, model: Callable[[], str]) -> None:
        self._site, self._session = site, session
        self.sessions = VisitorSessions(site)
        self._changes = reactive.value(0)
        answer_calls(session, "export", Message, lambda _: self.sessions.home.export())
        answer_calls(session, "pause", Pause, self._pause)
        self._on("identify", Greeting, self._identify)
        self._on("change_word", WordChange, lambda c: self.sessions.change(c.action, c.word))
        self._on("learn", TypedText, lambda typed: self.sessions.learn(model(), typed.text))
        self._on("wipe", Message, lambda _: self.sessions.home.wipe())

        @render.ui
        def words() -> ui.HTML:
            self._changes()
            sought = fold(session.input.search().strip())
            entries = [entry for entry in self.sessions.home.words() if sought in fold(entry.word)]
            return render_panel("words", entries=entries, most=_LISTED_WORDS)

    def close(self) -> None:
        self.sessions.close()

    def _on(self, name: str, shape: type[Sent], handle: Callable[[Sent], Any]) -> None:
        def changing(message: Sent) -> Any:
            answer = handle(message)
            self._changes.set(self._changes() + 1)
            return answer

        answer_calls(self._session, name, shape, changing)

    def _identify(self, greeting: Greeting) -> dict[str, bool]:
        has_key = secrets.compare_digest(greeting.key.encode(), self._site.key.encode())
        if has_key and self._site.personal and not self.sessions.is_owner:
            guest, self.sessions = self.sessions, VisitorSessions(self._site, self._site.personal)
            self._site.neural_thread.submit(guest.home.close)
        return {"owner": self.sessions.is_owner, "paused": self.sessions.home.paused}

    def _pause(self, pause: Pause) -> None:
        self.sessions.home.paused = pause.paused
