"""One user's words and phrases, and all that can be done to them."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any, ClassVar, NamedTuple

from nextword.files import PathLike
from nextword.personal.entries import checked_entry
from nextword.personal.file import VERSION, DictionaryFile, LockedError, new_hash_key
from nextword.personal.recounting import Receipt, Removed, digest, erase_words, recount
from nextword.personal.text_counts import TextCounts, context_tokens
from nextword.text.characters import fold

MAX_ROWS = {"words": 50_000, "phrases": 200_000, "sightings": 20_000}

_REMEMBERED_REMOVALS = 64


class Entry(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]
    """How often it was seen."""
    blocked: bool
    added: bool


class Changes(NamedTuple):
    is_everything: bool
    """Whether to drop what was read before."""
    words: list[Entry]
    phrases: list[tuple[str, str, str, int]]
    removed: tuple[Removed, ...] = ()
    """To be dropped before the rows above are taken in."""


class State(NamedTuple):
    paused: bool
    epoch: int
    """It changes when the dictionary is wiped."""
    revision: int
    """It changes whenever the words do."""


class Forgotten(NamedTuple):
    """The rows that were erased, for `restore`."""

    epoch: int
    words: list[tuple[Any, ...]]
    phrases: list[tuple[Any, ...]]


class Dictionary:
    """Threads must take turns with it; processes need not."""

    _removals: ClassVar[dict[tuple[str, int, int], tuple[int, Removed]]] = {}
    """What this process took back, with the reset before it, by file, epoch and revision.

    The file may keep no trace of that, so other processes must read everything again.
    """

    def __init__(self, path: PathLike | None, wait_seconds: float | None = None) -> None:
        self._file = DictionaryFile(path, wait_seconds)
        self.may_have_changed = self._file.may_have_changed
        self._revision_read = -1
        self._needs_scrub = False

    def close(self) -> None:
        self._file.close()

    def state(self) -> State:
        with self._file.reading() as database:
            return _state(database)

    @property
    def paused(self) -> bool:
        return self.state().paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        with self._file.writing() as database:
            database.execute("UPDATE state SET paused = ?", [bool(paused)])

    def learn(self, counts: TextCounts, trusted: Mapping[str, str]) -> None:
        """Count words and phrases. `trusted` spells the words that need no further sightings."""
        with self._file.writing() as database:
            if not _state(database).paused:
                recount(database, counts, Receipt(), trusted, _revise(database))
                _keep_within_limits(database)

    def relearn(
        self, counts: TextCounts, earlier: Receipt, trusted: Mapping[str, str], epoch: int
    ) -> Receipt:
        """Put `counts` in place of earlier ones, even during a pause, but not after a wipe."""
        if counts.phrases == earlier.counts.phrases and not counts.words_unlike(earlier.counts):
            return earlier
        with self._file.writing() as database:
            if _state(database).epoch != epoch:
                return earlier
            [last_reset] = database.execute("SELECT reset_at FROM state").fetchone()
            revision = _revise(database)
            receipt, removed = recount(database, counts, earlier, trusted, revision)
            if any(removed):
                database.execute("UPDATE state SET reset_at = revision")
                self._needs_scrub = True
            _keep_within_limits(database)
        if any(removed):
            self._removals[self._file.name, epoch, revision] = last_reset, removed
            for oldest in list(self._removals)[:-_REMEMBERED_REMOVALS]:
                self._removals.pop(oldest, None)
        return receipt

    def scrub(self) -> None:
        """Leave no byte in the file of what `relearn` has taken back."""
        if self._needs_scrub:
            self._file.scrub()
            self._needs_scrub = False

    def add(self, word: str) -> None:
        """Offer a word from now on, spelled just so."""
        self._choose(word, "spelling = excluded.spelling, added = 1, blocked = 0", is_added=True)

    def block(self, word: str) -> None:
        self._choose(word, "blocked = 1", is_added=False)

    def unblock(self, word: str) -> bool:
        folded = [fold(checked_entry(word))]
        with self._file.writing() as database:
            lifted = database.execute(
                "UPDATE words SET blocked = 0 WHERE word = ? AND blocked", folded
            ).rowcount
            unused = database.execute(
                "DELETE FROM words WHERE word = ? AND NOT (count OR added)", folded
            ).rowcount
            _revise(database, is_reset=True)
        if unused:
            self._file.scrub()
        return lifted > 0

    def forget(self, word: str) -> Forgotten | None:
        """Remove every trace of an entry, a block too. Return None if it was not listed."""
        entry = checked_entry(word)
        forms = [f"{tag}{fold(entry)}{ending}" for tag in ("", "#") for ending in ("", "'s")]
        with self._file.writing() as database:
            words = _take_rows(database, "words", "word IN (?, ?, ?, ?)", forms)
            phrases = erase_words(database, forms)
            for condition, tokens in _phrases_through(context_tokens(entry)):
                phrases += _take_rows(database, "phrases", condition, tokens)
            digests = [[digest(database, form)] for form in forms]
            database.executemany("DELETE FROM sightings WHERE digest = ?", digests)
            _revise(database, is_reset=True)
            epoch = _state(database).epoch
        self._file.scrub()
        return Forgotten(epoch, words, phrases) if words or phrases else None

    def restore(self, forgotten: Forgotten) -> None:
        """Undo `forget`, unless the dictionary was wiped since."""
        with self._file.writing() as database:
            if _state(database).epoch == forgotten.epoch:
                database.executemany("REPLACE INTO words VALUES (?,?,?,?,?,?,?)", forgotten.words)
                database.executemany("REPLACE INTO phrases VALUES (?,?,?,?,?)", forgotten.phrases)
                _revise(database, is_reset=True)

    def wipe(self) -> None:
        with self._file.writing() as database:
            for table in MAX_ROWS:
                database.execute(f"DELETE FROM {table}")
            database.execute("UPDATE state SET hash_key = ?", [new_hash_key()])
            _revise(database, is_reset=True)
        self._file.scrub()

    def words(self) -> list[Entry]:
        """Return the user's own choices first, then the most frequent."""
        with self._file.reading() as database:
            return _words(database)

    def export(self) -> str:
        """Return all that can be read in the dictionary, as JSON."""
        with self._file.reading() as database:
            words = [entry._asdict() for entry in _words(database)]
            phrases = [
                {"phrase": " ".join(tokens).lstrip(), "count": count}
                for *tokens, count in _phrases(database)
            ]
        contents = {"version": VERSION, "words": words, "phrases": phrases}
        return json.dumps(contents, ensure_ascii=False, indent=1) + "\n"

    def changes(self) -> Changes:
        """Return the rows that any process has written since the last call.

        While the file is locked there are none yet, so that suggestions go on.
        """
        try:
            with self._file.reading() as database:
                _, epoch, revision = _state(database)
                if revision == self._revision_read:
                    return Changes(False, [], [])
                [reset_at] = database.execute("SELECT reset_at FROM state").fetchone()
                removals: tuple[Removed, ...] = ()
                while reset_at > self._revision_read and (
                    known := self._removals.get((self._file.name, epoch, reset_at))
                ):
                    reset_at, removals = known[0], (*removals, known[1])
                since = -1 if reset_at > self._revision_read else self._revision_read
                rows = _words(database, since), _phrases(database, since)
        except LockedError:
            self._file.look_again()
            if self._revision_read < 0:  # The blocks are unknown, so nothing is safe to offer.
                raise
            return Changes(False, [], [])
        self._revision_read = revision
        return Changes(since < 0, *rows, removals)

    def _choose(self, word: str, assignments: str, *, is_added: bool) -> None:
        spelling = checked_entry(word)
        with self._file.writing() as database:
            database.execute(
                "INSERT INTO words VALUES (?, ?, 0, 0, ?, ?, ?) "
                f"ON CONFLICT (word) DO UPDATE SET {assignments}",
                [fold(spelling), spelling, is_added, not is_added, _revise(database, True)],
            )


def _state(database: Connection) -> State:
    paused, key, revision = database.execute(
        "SELECT paused, hash_key, revision FROM state"
    ).fetchone()
    return State(bool(paused), hash(key), revision)


def _revise(database: Connection, is_reset: bool = False) -> int:
    """Open a new revision. After a reset, readers start over."""
    database.execute("UPDATE state SET revision = revision + 1")
    if is_reset:
        database.execute("UPDATE state SET reset_at = revision")
    return database.execute("SELECT revision FROM state").fetchone()[0]


def _words(database: Connection, since: int = -1) -> list[Entry]:
    rows = database.execute(
        "SELECT spelling, count, blocked, added AND NOT blocked FROM words WHERE revision > ? "
        "ORDER BY added OR blocked DESC, count DESC, word",
        [since],
    )
    return [Entry(word, count, bool(blocked), bool(added)) for word, count, blocked, added in rows]


def _phrases(database: Connection, since: int = -1) -> list[tuple[str, str, str, int]]:
    query = "SELECT earlier, previous, word, count FROM phrases"
    if since < 0:
        return database.execute(query).fetchall()
    return database.execute(f"{query} WHERE revision > ?", [since]).fetchall()


def _take_rows(
    database: Connection, table: str, condition: str, values: Sequence[str]
) -> list[tuple[Any, ...]]:
    rows = database.execute(f"SELECT * FROM {table} WHERE {condition}", values).fetchall()
    database.execute(f"DELETE FROM {table} WHERE {condition}", values)
    return rows


def _phrases_through(tokens: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
    """Return conditions, with their values, for the phrases that lead through several tokens."""
    if len(tokens) == 2:
        return [("(previous, word) = (?1, ?2) OR (earlier, previous) = (?1, ?2)", tokens)]
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return [("(earlier, previous, word) = (?, ?, ?)", triple) for triple in triples]


def _keep_within_limits(database: Connection) -> None:
    """Drop the rarest, and of those the oldest. Room for a tenth more makes this seldom needed."""
    for table, key, droppable in [
        ("words", "word", "NOT (added OR blocked)"),
        ("phrases", "earlier, previous, word", "TRUE"),
        ("sightings", "digest", "TRUE"),
    ]:
        [size] = database.execute(f"SELECT count(*) FROM {table}").fetchone()
        if size <= MAX_ROWS[table]:
            continue
        surplus = size - MAX_ROWS[table] * 9 // 10
        rarest = f"SELECT {key} FROM {table} WHERE {droppable} ORDER BY count, revision LIMIT ?"
        if table == "words":
            erase_words(database, [word for [word] in database.execute(rarest, [surplus])])
        else:
            database.execute(f"DELETE FROM {table} WHERE ({key}) IN ({rarest})", [surplus])
        _revise(database, is_reset=True)
