"""One visitor's sessions: one for each model."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from nextword.errors import NextwordError
from nextword.personal.lessons import open_announcement
from nextword.prediction.session import Session
from nextword.web.limits import MAX_GUEST_BLOCKS
from nextword.web.site import Site

Action = Literal["add", "block", "forget"]


class VisitorSessions:
    def __init__(self, site: Site, personal: Path | None = None) -> None:
        self._site, self._personal = site, personal
        self.home = site.predictor().session(personal=personal)
        """The session through which the visitor's words are read and changed."""
        self._others: dict[str, Session] = {}
        self._announcement = ""

    @property
    def is_owner(self) -> bool:
        return self._personal is not None

    def session(self, model: str) -> Session:
        predictor = self._site.predictor(model)
        if predictor is self._site.predictor():
            return self.home
        if model not in self._others:
            session = self._others[model] = predictor.session(personal=self._personal)
            for entry in [] if self.is_owner else self.home.words():
                session.block(entry.word)
        return self._others[model]

    def learn(self, model: str, piece: str) -> None:
        """The page sends its text in pieces, and one may name a secret that the next one holds."""
        if self.is_owner:
            text = self._announcement + piece
            self._announcement = open_announcement(text)
            self.session(model).learn(text)

    def change(self, action: Action, word: str) -> None:
        if not self.is_owner:
            if action == "add":
                raise NextwordError("Words can be added only where learning is on.")
            if action == "block" and len(self.home.words()) >= MAX_GUEST_BLOCKS:
                raise NextwordError(f"A visit can block {MAX_GUEST_BLOCKS} words. Unblock some.")
            self._close_others()  # With no file to share, they copy the blocks when they reopen.
        changes: dict[Action, Callable[[str], object]] = {
            "add": self.home.add,
            "block": self.home.block,
            "forget": self.home.forget,
        }
        changes[action](word)

    def close(self) -> None:
        self._close_others()
        self.home.close()

    def _close_others(self) -> None:
        while self._others:  # In turn behind any answer that is still being worked out.
            self._site.neural_thread.submit(self._others.popitem()[1].close)
