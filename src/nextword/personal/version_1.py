"""Bringing a version 1 dictionary up to date. It filed `Straße` under `strasse`."""

from sqlite3 import Connection

from nextword.text.characters import fold


def refile_words(database: Connection) -> None:
    """File each word, and the phrases that have it, under the fold of its spelling."""
    spelled = database.execute("SELECT word, spelling FROM words").fetchall()
    moves = {old: new for old, spelling in spelled if (new := fold(spelling)) != old}
    database.executemany("UPDATE OR IGNORE words SET word = ?2 WHERE word = ?1", moves.items())
    phrases = database.execute("SELECT earlier, previous, word FROM phrases").fetchall()
    database.executemany(
        "UPDATE OR IGNORE phrases SET earlier = ?, previous = ?, word = ? "
        "WHERE earlier = ? AND previous = ? AND word = ?",
        [
            (*(moves.get(token, token) for token in phrase), *phrase)
            for phrase in phrases
            if not moves.keys().isdisjoint(phrase)
        ],
    )
