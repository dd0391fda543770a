"""One user's words and phrases, and all that can be done to them."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import NamedTuple

from nextword.files import PathLike
from nextword.personal.entries import checked_entry
from nextword.personal.file import VERSION, DictionaryFile, new_hash_key
from nextword.personal.lessons import Lesson
from nextword.text.characters import encode, fold
from nextword.text.tokenizer import tokenize

SIGHTINGS_NEEDED = 3
MAX_ROWS = {"words": 50_000, "phrases": 200_000, "sightings": 20_000}

# So short that any digest fits a great many words, even for someone who has the key.
_DIGEST_BYTES = 3
_VOTES_OF_THE_MODEL, _MOST_VOTES = 2, 5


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


class Dictionary:
    """Threads must take turns with it; processes need not."""

    def __init__(self, path: PathLike | None) -> None:
        self._file = DictionaryFile(path)
        self.may_have_changed = self._file.may_have_changed
        self._revision_read = -1

    def close(self) -> None:
        self._file.close()

    @property
    def paused(self) -> bool:
        with self._file.reading() as database:
            return _is_paused(database)

    @paused.setter
    def paused(self, paused: bool) -> None:
        with self._file.writing() as database:
            database.execute("UPDATE state SET paused = ?", [bool(paused)])

    def learn(self, lesson: Lesson, trusted: Mapping[str, str]) -> None:
        """Count words and phrases. `trusted` spells the words that need no further sightings."""
        with self._file.writing() as database:
            if _is_paused(database):
                return
            revision = _revise(database)
            kept = {
                word
                for word in lesson.counts
                if _learn_word(database, lesson, word, trusted.get(word), revision)
            }
            database.executemany(
                "INSERT INTO phrases VALUES (?, ?, ?, ?, ?) ON CONFLICT (earlier, previous, word) "
                "DO UPDATE SET count = count + excluded.count, revision = excluded.revision",
                [(*phrase, count, revision) for phrase, count in lesson.phrases(kept).items()],
            )
            _keep_within_limits(database)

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

    def forget(self, word: str) -> bool:
        """Remove every trace of a word, a block too. Tell whether it was listed."""
        folded = fold(checked_entry(word))
        forms = [f"{tag}{folded}{ending}" for tag in ("", "#") for ending in ("", "'s")]
        with self._file.writing() as database:
            was_listed = _erase(database, forms) | _erase_phrase(database, tokenize(folded))
            digests = [[_digest(database, form)] for form in forms]
            database.executemany("DELETE FROM sightings WHERE digest = ?", digests)
        self._file.scrub()
        return was_listed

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
        """Return the rows that any process has written since the last call."""
        with self._file.reading() as database:
            revision, reset_at = database.execute("SELECT revision, reset_at FROM state").fetchone()
            if revision == self._revision_read:
                return Changes(False, [], [])
            since = -1 if reset_at > self._revision_read else self._revision_read
            changes = Changes(since < 0, _words(database, since), _phrases(database, since))
        self._revision_read = revision
        return changes

    def _choose(self, word: str, assignments: str, *, is_added: bool) -> None:
        spelling = checked_entry(word)
        with self._file.writing() as database:
            database.execute(
                "INSERT INTO words VALUES (?, ?, 0, 0, ?, ?, ?) "
                f"ON CONFLICT (word) DO UPDATE SET {assignments}",
                [fold(spelling), spelling, is_added, not is_added, _revise(database, True)],
            )


def _is_paused(database: Connection) -> bool:
    return bool(database.execute("SELECT paused FROM state").fetchone()[0])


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


def _learn_word(
    database: Connection, lesson: Lesson, word: str, usual: str | None, revision: int
) -> bool:
    """Count a word, and tell whether it is now stored readably."""
    seen = lesson.counts[word]
    row = database.execute(
        "SELECT spelling, votes, count, added, blocked FROM words WHERE word = ?", [word]
    ).fetchone()
    if row is None and usual is None:
        seen = _sight(database, word, seen, revision)
        if seen < SIGHTINGS_NEEDED:
            return False
    first_row = (usual, _VOTES_OF_THE_MODEL) if usual else (lesson.written[word], 0)
    spelling, votes, count, added, blocked = row or (*first_row, 0, False, False)
    for written in [] if added else lesson.spellings[word]:
        # Boyer and Moore's majority vote, which needs no table of the losing spellings.
        spelling = spelling if votes else written
        votes = min(votes + 1, _MOST_VOTES) if written == spelling else votes - 1
    database.execute(
        "REPLACE INTO words VALUES (?, ?, ?, ?, ?, ?, ?)",
        [word, spelling, votes, count + seen, added, blocked, revision],
    )
    return True


def _sight(database: Connection, word: str, times: int, revision: int) -> int:
    """Count a word without writing it down, and return its sightings so far."""
    digest = _digest(database, word)
    row = database.execute("SELECT count FROM sightings WHERE digest = ?", [digest]).fetchone()
    total: int = times + (row[0] if row else 0)
    if total < SIGHTINGS_NEEDED:
        database.execute("REPLACE INTO sightings VALUES (?, ?, ?)", [digest, total, revision])
    else:
        database.execute("DELETE FROM sightings WHERE digest = ?", [digest])
    return total


def _digest(database: Connection, word: str) -> int:
    [key] = database.execute("SELECT hash_key FROM state").fetchone()
    return int.from_bytes(
        hashlib.blake2b(encode(word), key=key, digest_size=_DIGEST_BYTES).digest()
    )


def _erase(database: Connection, words: Iterable[str]) -> bool:
    listed = "(SELECT value FROM json_each(:words))"
    values = {"words": json.dumps(list(words), ensure_ascii=False)}
    mentions = " OR ".join(f"{column} IN {listed}" for column in ("earlier", "previous", "word"))
    database.execute(f"DELETE FROM phrases WHERE {mentions}", values)
    _revise(database, is_reset=True)
    return database.execute(f"DELETE FROM words WHERE word IN {listed}", values).rowcount > 0


def _erase_phrase(database: Connection, tokens: list[str]) -> bool:
    """Erase the learned phrases that lead through two tokens or more, but not their words."""
    if len(tokens) == 2:
        found = "(previous, word) = (?1, ?2) OR (earlier, previous) = (?1, ?2)"
        return database.execute(f"DELETE FROM phrases WHERE {found}", tokens).rowcount > 0
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    found = "(earlier, previous, word) = (?, ?, ?)"
    return database.executemany(f"DELETE FROM phrases WHERE {found}", triples).rowcount > 0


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
            _erase(database, [word for [word] in database.execute(rarest, [surplus])])
        else:
            database.execute(f"DELETE FROM {table} WHERE ({key}) IN ({rarest})", [surplus])
            _revise(database, is_reset=True)
