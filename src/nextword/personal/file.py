"""The SQLite file of a personal dictionary: private, versioned, and changed whole or not at all."""

import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nextword.errors import NextwordError
from nextword.file_kinds import DICTIONARY_ID, Kind
from nextword.files import PathLike
from nextword.outputs import describe
from nextword.personal.version_1 import refile_words

VERSION = 2
APPLICATION_ID = int.from_bytes(DICTIONARY_ID)
WAIT_SECONDS = 20
LAG_SECONDS = 0.1

_IMPATIENT_SECONDS = 2.0
_OWNER_ONLY = 0o600
_CLOCK_GRAIN_NS = 2_000_000_000
_SCHEMA = (
    """CREATE TABLE state (
        hash_key BLOB NOT NULL, paused INTEGER NOT NULL,
        revision INTEGER NOT NULL, reset_at INTEGER NOT NULL)""",
    """CREATE TABLE words (
        word TEXT PRIMARY KEY, spelling TEXT NOT NULL, votes INTEGER NOT NULL,
        count INTEGER NOT NULL, added INTEGER NOT NULL, blocked INTEGER NOT NULL,
        revision INTEGER NOT NULL) WITHOUT ROWID""",
    """CREATE TABLE phrases (
        earlier TEXT, previous TEXT, word TEXT, count INTEGER NOT NULL, revision INTEGER NOT NULL,
        PRIMARY KEY (earlier, previous, word)) WITHOUT ROWID""",
    "CREATE INDEX phrases_by_revision ON phrases (revision)",
    """CREATE TABLE sightings (
        digest INTEGER PRIMARY KEY, count INTEGER NOT NULL, revision INTEGER NOT NULL)""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)


class LockedError(NextwordError):
    """Another connection kept the file for longer than this one would wait."""


def new_hash_key() -> bytes:
    return secrets.token_bytes(16)


class DictionaryFile:
    """Without a path, the database lives in memory. Threads must take turns."""

    _last_write = object()
    """Replaced after each write by this process, to any dictionary."""

    def __init__(self, path: PathLike | None, wait_seconds: float | None = None) -> None:
        self.name = "The personal dictionary" if path is None else os.fspath(path)
        self._path = None if path is None else str(Path(path).expanduser().resolve())
        self._write_seen: object = None
        self._time_seen: int | None = None
        self._next_look = 0.0
        self._wait_seconds = WAIT_SECONDS if wait_seconds is None else wait_seconds
        self._patient_from: float | None = None
        with self._explaining():
            if self._path:
                _create_privately(self._path)
            self._database = sqlite3.connect(
                self._path or ":memory:",
                timeout=self._wait_seconds,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explaining(), self._database:
            self._begin("BEGIN")
            yield self._database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._explaining(), self._database:
            # Taking the lock first makes a second writer wait, where it would else fail.
            self._begin("BEGIN IMMEDIATE")
            yield self._database
        # Another tool may have switched the file to a write-ahead log. Other processes notice a
        # write only once it has reached the file itself.
        with self._explaining():
            self._database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        DictionaryFile._last_write = object()

    def scrub(self) -> None:
        """Rewrite the file, since pages that were split keep stale copies of their rows."""
        with self._explaining():
            self._database.execute("VACUUM")
            # A write-ahead log, if there is one, keeps the old pages too.
            [(is_busy, *_)] = self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_busy:
            raise LockedError(
                f"Another program is reading {self.name}, so the old words are still in the file. "
                "Close that program, and do this again."
            )

    def may_have_changed(self) -> bool:
        """Tell, quicker than any query, whether anyone may have written since the last call.

        Another process's write may go unnoticed for `LAG_SECONDS`.
        """
        if self._write_seen is not DictionaryFile._last_write:
            self._write_seen = DictionaryFile._last_write
            return True
        if not self._path or time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + LAG_SECONDS
        try:
            written = os.stat(self._path).st_mtime_ns  # noqa: PTH116
        except OSError:
            return False
        if written == self._time_seen:
            return False
        # A second write within one tick of the file system's clock would leave the same time.
        self._time_seen = written if abs(time.time_ns() - written) > _CLOCK_GRAIN_NS else None
        return True

    def look_again(self) -> None:
        """Make the next `may_have_changed` true, since the change could not be read."""
        self._write_seen = None

    def _begin(self, statement: str) -> None:
        # A lock that has just outlasted one wait is not waited for again by each key that follows.
        if self._patient_from is not None:
            if is_over := time.monotonic() >= self._patient_from:
                self._patient_from = None
            milliseconds = round(1000 * self._wait_seconds) if is_over else 0
            self._database.execute(f"PRAGMA busy_timeout = {milliseconds}")
        self._database.execute(statement)

    def _prepare(self) -> None:
        self._database.execute("PRAGMA secure_delete = ON")
        self._database.execute("PRAGMA temp_store = MEMORY")
        with self.reading():
            is_new = self._is_new()
        if self._path:
            status = Path(self._path).stat()
            if status.st_size == 1:  # SQLite takes that for empty, and would overwrite it.
                raise self._foreign()
            if status.st_mode & 0o077:
                Path(self._path).chmod(_OWNER_ONLY)
        if is_new:
            with self.writing() as database:
                if self._is_new():  # Another process may have been quicker.
                    for statement in _SCHEMA:
                        database.execute(statement)
                    database.execute("INSERT INTO state VALUES (?, 0, 0, 0)", [new_hash_key()])
        elif self._version() < VERSION and os.access(self._path or "", os.W_OK):
            with self.writing() as database:
                refile_words(database)
                database.execute(f"PRAGMA user_version = {VERSION}")

    def _version(self) -> int:
        return self._database.execute("PRAGMA user_version").fetchone()[0]

    def _is_new(self) -> bool:
        """Tell an empty file from a dictionary, and refuse anything else."""
        application, version, tables = self._database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != APPLICATION_ID and (application or version or tables):
            raise self._foreign()
        if version > VERSION:
            raise NextwordError(
                f"{self.name} has format {version}, and this nextword reads up to {VERSION}. "
                "Upgrade nextword."
            )
        return not tables

    def _foreign(self) -> NextwordError:
        # SQLite does the checking: closing the file by other means would drop this process's locks.
        found = describe(Path(self._path or ""))
        if found is Kind.DICTIONARY:
            found = "damaged"
        return NextwordError(
            f"{self.name} is not a personal dictionary: it is {found}. Name another file."
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise NextwordError(
                f"Cannot open {self.name}: {error.strerror}. Name a file that you may write."
            ) from error
        except sqlite3.Error as error:
            kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if kind == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from error
            if kind == sqlite3.SQLITE_BUSY:
                self._patient_from = time.monotonic() + _IMPATIENT_SECONDS
                raise LockedError(
                    f"Another program has locked {self.name}. Try again when it has finished."
                ) from error
            advice = {
                0: "Open a new session.",
                sqlite3.SQLITE_CORRUPT: "Restore it from a copy, or delete it to start afresh.",
                sqlite3.SQLITE_FULL: "Free some space.",
            }.get(kind, "Check that it is a dictionary, and that you may write it and its folder.")
            reason = str(error).rstrip(".")
            raise NextwordError(f"Cannot use {self.name}: {reason}. {advice}") from error


def _create_privately(path: str) -> None:
    """Left to SQLite, a new file would be readable by all. Its journal copies its mode."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, _OWNER_ONLY))
    if not Path(path).is_file():
        raise OSError(0, "it is a folder or a device")
