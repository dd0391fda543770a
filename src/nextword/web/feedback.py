"""The counts and ratings that an app's owner collects. No field can hold typed text."""

import json
import logging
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


class VisitReport(Message):
    """A visit is one tab's use of one model. It outlasts a reload and a lost connection."""

    visit: str = Field(pattern="^[0-9a-f]{8}$")
    model: str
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

    def write(self, report: VisitReport) -> None:
        time = datetime.now(UTC).isoformat(timespec="minutes")
        self._append(json.dumps({"time": time, **report.model_dump()}) + "\n")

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
    """Writes a row when a visitor rates a model, and one when they leave with newer counts."""

    def __init__(self, log: FeedbackLog) -> None:
        self._log = log
        self._unwritten: dict[str, VisitReport] = {}
        self._ratings: dict[str, int | None] = {}
        self._ratings_written = 0

    def update(self, report: VisitReport) -> None:
        is_rated = report.rating != self._ratings.get(report.model)
        self._unwritten[report.model], self._ratings[report.model] = report, report.rating
        if is_rated and self._ratings_written < MAX_RATINGS:
            self._ratings_written += 1
            self._write(report.model)

    def flush(self) -> None:
        for model in list(self._unwritten):
            self._write(model)

    def _write(self, model: str) -> None:
        try:
            self._log.write(self._unwritten.pop(model))
        except NextwordError as error:  # The owner's to fix; the visitor types on.
            logging.getLogger("nextword").warning("%s", error)
