"""Writing a text's counts into a dictionary, in place of those of an earlier form of the text.

The tables end up as if only the later form had been learned.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, NamedTuple

from nextword.personal.text_counts import Phrase, TextCounts, Use
from nextword.text.characters import encode

SIGHTINGS_NEEDED = 3

# So short that any digest fits a great many words, even for someone who has the key.
_DIGEST_BYTES = 3
_VOTES_OF_THE_MODEL, _MOST_VOTES = 2, 5
_LISTED = "(SELECT value FROM json_each(:words))"
_THE_PHRASE = "(earlier, previous, word) = (?, ?, ?)"


class _Baseline(NamedTuple):
    """A word's standing without the text. Votes cannot be subtracted, so they are cast anew."""

    spelling: str | None
    votes: int
    sightings_needed: int


@dataclass(frozen=True)
class Receipt:
    """What a text has put into a dictionary. It holds that text's words, so it stays in memory."""

    counts: TextCounts = field(default_factory=TextCounts)
    baselines: Mapping[str, _Baseline] = field(default_factory=dict)
    hashed: Collection[str] = ()
    """The words that were not stored readably, and so neither were their phrases."""


class Removed(NamedTuple):
    words: list[str]
    phrases: list[Phrase]


def recount(
    database: Connection,
    counts: TextCounts,
    earlier: Receipt,
    trusted: Mapping[str, str],
    revision: int,
) -> tuple[Receipt, Removed]:
    """Count a text. `trusted` spells those of its changed words that need no further sightings."""
    # Words that were forgotten since took their phrases along.
    missing = {*earlier.hashed, *_unstored(database, earlier.counts.uses)}
    baselines, withdrawn = dict(earlier.baselines), []
    for word in counts.words_unlike(earlier.counts):
        uses = counts.uses.get(word, [])
        growth = len(uses) - len(earlier.counts.uses.get(word, ()))
        baseline = baselines.pop(word, None) or _baseline(database, word, trusted.get(word))
        if _count_word(database, word, growth, uses, baseline, revision):
            withdrawn.append(word)
        if uses:
            baselines[word] = baseline
    erased = erase_words(database, withdrawn) if withdrawn else []
    removed = Removed(withdrawn, [row[:3] for row in erased])
    hashed = _unstored(database, counts.uses)
    old, new = _without(earlier.counts.phrases, missing), _without(counts.phrases, hashed)
    for phrase in {phrase for phrase, _ in old.items() ^ new.items()}:
        if _count_phrase(database, phrase, new[phrase] - old[phrase], revision):
            removed.phrases.append(phrase)
    return Receipt(counts, baselines, hashed), removed


def digest(database: Connection, word: str) -> int:
    [key] = database.execute("SELECT hash_key FROM state").fetchone()
    return int.from_bytes(
        hashlib.blake2b(encode(word), key=key, digest_size=_DIGEST_BYTES).digest()
    )


def erase_words(database: Connection, words: Iterable[str]) -> list[tuple[Any, ...]]:
    """Delete words with all the phrases that have them, and return the rows of those phrases."""
    values = {"words": json.dumps(list(words))}
    mentions = " OR ".join(f"{column} IN {_LISTED}" for column in ("earlier", "previous", "word"))
    rows = database.execute(f"SELECT * FROM phrases WHERE {mentions}", values).fetchall()
    database.executemany(f"DELETE FROM phrases WHERE {_THE_PHRASE}", [row[:3] for row in rows])
    database.execute(f"DELETE FROM words WHERE word IN {_LISTED}", values)
    return rows


def _unstored(database: Connection, words: Iterable[str]) -> set[str]:
    query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT word FROM words)"
    return {word for [word] in database.execute(query, [json.dumps(list(words))])}


def _without(phrases: Counter[Phrase], words: set[str]) -> Counter[Phrase]:
    if not words:
        return phrases
    return Counter({phrase: count for phrase, count in phrases.items() if words.isdisjoint(phrase)})


def _baseline(database: Connection, word: str, usual: str | None) -> _Baseline:
    query = "SELECT spelling, votes, count FROM words WHERE word = ?"
    row = database.execute(query, [word]).fetchone()
    spelling, votes, count = row or (usual, _VOTES_OF_THE_MODEL if usual else 0, 0)
    # A word that another model vouched for is stored with fewer sightings, and may stay so.
    needed = 1 if usual else min(count or SIGHTINGS_NEEDED, SIGHTINGS_NEEDED)
    return _Baseline(spelling, votes, needed)


def _count_word(
    database: Connection, word: str, growth: int, uses: list[Use], base: _Baseline, revision: int
) -> bool:
    """Change a word's count, and tell whether it is stored readably but may be so no longer."""
    query = "SELECT count, spelling, added, blocked FROM words WHERE word = ?"
    row = database.execute(query, [word]).fetchone()
    count, spelling, added, blocked = row or (0, word, False, False)
    if row is None and base.sightings_needed > 1:
        count = _take_sightings(database, word)
    count = max(count + growth, 0)
    if count < base.sightings_needed and not (added or blocked):
        if count:
            sighting = [digest(database, word), count, revision]
            database.execute("REPLACE INTO sightings VALUES (?, ?, ?)", sighting)
        return row is not None
    votes = base.votes
    if not added:
        spelling = base.spelling or (uses[0].written if uses else spelling)
        for written in (use.written for use in uses if use.is_case_chosen):
            # Boyer and Moore's majority vote, which needs no table of the losing spellings.
            spelling = spelling if votes else written
            votes = min(votes + 1, _MOST_VOTES) if written == spelling else votes - 1
    database.execute(
        "REPLACE INTO words VALUES (?, ?, ?, ?, ?, ?, ?)",
        [word, spelling, votes, count, added, blocked, revision],
    )
    return False


def _take_sightings(database: Connection, word: str) -> int:
    key = [digest(database, word)]
    row = database.execute("SELECT count FROM sightings WHERE digest = ?", key).fetchone()
    database.execute("DELETE FROM sightings WHERE digest = ?", key)
    return row[0] if row else 0


def _count_phrase(database: Connection, phrase: Phrase, growth: int, revision: int) -> bool:
    """Change a phrase's count, and tell whether that removes it."""
    database.execute(
        "INSERT INTO phrases VALUES (?, ?, ?, ?, ?) ON CONFLICT (earlier, previous, word) "
        "DO UPDATE SET count = count + excluded.count, revision = excluded.revision",
        [*phrase, growth, revision],
    )
    spent = f"DELETE FROM phrases WHERE {_THE_PHRASE} AND count <= 0"
    return growth < 0 and database.execute(spent, phrase).rowcount > 0
