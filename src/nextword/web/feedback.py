"""The counts and ratings that an app's owner collects. No field can hold typed text."""

import json
import logging
import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field

from nextword.errors import NextwordError
from nextword.file_kinds import Kind
from nextword.outputs import Output
from nextword.web.schemas import Message

MAX_FILE_BYTES = 100_000_000
MAX_RATINGS = 10
"""Of one visit, that are written at once. A later one waits for the visit's end."""

Count = Annotated[int, Field(ge=0, le=10**9, strict=True)]


class Counts(Message):
    words: Count = 0
    taken: Count = 0
    keystrokes: Count = 0
    saved: Count = 0
    rating: int | None = Field(default=None, ge=1, le=5, strict=True)


class FeedbackLog:
    """A JSON Lines file."""

    def __init__(self, path: Path) -> None:
        Output(path, Kind.FEEDBACK).check()
        self._path = path.expanduser()
        self._append("")

    def write(self, visit: str, model: str, counts: Counts) -> None:
        time = datetime.now(UTC).isoformat(timespec="minutes")
        row = {"time": time, "visit": visit, "model": model, **counts.model_dump()}
        self._append(json.dumps(row) + "\n")

    def _append(self, line: str) -> None:
        try:
            with self._path.open("a", encoding="utf-8") as file:
                if file.tell() >= MAX_FILE_BYTES:
                    raise NextwordError(
                        f"{self._path} is at its limit of {MAX_FILE_BYTES:,} bytes. Move it away."
                    )
                file.write(line)
        except OSError as error:
            raise NextwordError(f"Cannot write {self._path}: {error.strerror}.") from error


class VisitFeedback:
    """Writes a row when a visitor rates the app, and one when they leave with newer counts."""

    def __init__(self, log: FeedbackLog) -> None:
        self._log, self._visit, self._model = log, secrets.token_hex(4), ""
        self._counts = self._written = Counts()
        self._ratings = 0

    def update(self, model: str, counts: Counts) -> None:
        is_rated = counts.rating != self._counts.rating
        self._model, self._counts = model, counts
        if is_rated and self._ratings < MAX_RATINGS:
            self._ratings += 1
            self.flush()

    def flush(self) -> None:
        if self._counts != self._written:
            self._written = self._counts
            try:
                self._log.write(self._visit, self._model, self._counts)
            except NextwordError as error:  # The owner's to fix; the visitor types on.
                logging.getLogger("nextword").warning("%s", error)
