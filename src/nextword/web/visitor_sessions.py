"""One visitor's sessions: one for each model."""

from pathlib import Path
from typing import Literal

from nextword.errors import NextwordError
from nextword.personal.dictionary import Forgotten
from nextword.prediction.predictor import Predictor
from nextword.prediction.session import Session
from nextword.web.limits import MAX_GUEST_BLOCKS
from nextword.web.site import Site

Action = Literal["add", "block", "unblock", "forget", "restore"]


class VisitorSessions:
    def __init__(
        self, site: Site, personal: Path | None = None, wait_seconds: float | None = None
    ) -> None:
        self._site, self._personal, self._wait_seconds = site, personal, wait_seconds
        self.home = self._open(site.predictor())
        """The session through which the visitor's words are read and changed."""
        self._others: dict[str, Session] = {}
        self._forgotten: dict[str, Forgotten] = {}

    @property
    def is_owner(self) -> bool:
        return self._personal is not None

    def session(self, model: str) -> Session:
        predictor = self._site.predictor(model)
        if predictor is self._site.predictor():
            return self.home
        if model not in self._others:
            session = self._others[model] = self._open(predictor)
            for entry in [] if self.is_owner else self.home.words():
                session.block(entry.word)
        return self._others[model]

    def change(self, action: Action, word: str) -> None:
        if not self.is_owner:
            if action == "add":
                raise NextwordError("Words can be added only where learning is on.")
            if action == "block" and len(self.home.words()) >= MAX_GUEST_BLOCKS:
                raise NextwordError(f"A visit can block {MAX_GUEST_BLOCKS} words. Unblock some.")
            self._close_others()  # With no file to share, they copy the blocks when they reopen.
        if action == "forget":
            forgotten = self.home.cut(word)
            self._forgotten = {word: forgotten} if forgotten else {}
        elif action == "restore":
            if word not in self._forgotten:
                raise NextwordError("Only the word that was forgotten last can be brought back.")
            self.home.restore(self._forgotten.pop(word))
        else:
            getattr(self.home, action)(word)

    def close(self) -> None:
        self._close_others()
        self.home.close()

    def _open(self, predictor: Predictor) -> Session:
        return Session(predictor.engine, self._personal, wait_seconds=self._wait_seconds)

    def _close_others(self) -> None:
        while self._others:  # In turn behind any answer that is still being worked out.
            self._site.neural_thread.submit(self._others.popitem()[1].close)
