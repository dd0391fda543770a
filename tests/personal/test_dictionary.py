import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from nextword import NextwordError
from nextword.personal import dictionary as module
from nextword.personal import file
from nextword.personal.dictionary import Dictionary, Entry
from nextword.personal.text_counts import TextCounts

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "personal-v1.db"
WRITER = """
import sys
from nextword.personal.dictionary import Dictionary
from nextword.personal.text_counts import TextCounts
counted = TextCounts("red fox runs")
print(flush=True)
sys.stdin.readline()
dictionary = Dictionary(sys.argv[1])
for _ in range(int(sys.argv[2])):
    dictionary.learn(counted, {word: word for word in counted.uses})
    print(flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "me.db"


@pytest.fixture
def dictionary(path):
    with closing(Dictionary(path)) as opened:
        yield opened


def learn(dictionary, text, unknown=()):
    counted = TextCounts(text)
    dictionary.learn(counted, {word: word for word in counted.uses if word not in unknown})


def counts(dictionary):
    exported = json.loads(dictionary.export())
    return {
        row.get("word") or row["phrase"]: row["count"]
        for row in exported["words"] + exported["phrases"]
    }


def writers(path, rounds, number):
    """Start processes that learn one line again and again, and let them go together."""
    command = [sys.executable, "-c", WRITER, str(path), str(rounds)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    started = [subprocess.Popen(command, **pipes) for _ in range(number)]
    for process in started:
        process.stdout.readline()
    for process in started:
        process.stdin.write(b"\n")
    return started


def test_a_file_of_version_1_is_read(path, everyday):
    shutil.copy(VERSION_1, path)
    with everyday.session(path) as session:
        assert session.words()[:3] == [
            Entry("follow", 0, blocked=True, added=False),
            Entry("Yaar", 0, blocked=False, added=True),
            Entry("blorft", 3, blocked=False, added=False),
        ]
        assert session.predict("feed the")[0].word == "blorft"
        session.learn("quenzil")  # The file holds two sightings.
        assert session.suggest("quenz")[0].word == "quenzil"


def test_an_unknown_word_is_unreadable_until_its_third_sighting(dictionary, path):
    for _ in range(2):
        learn(dictionary, "red blorft runs", unknown=["blorft"])
    assert b"blorft" not in path.read_bytes()
    assert counts(dictionary) == {"red": 2, "runs": 2, "<s> red": 2}
    learn(dictionary, "red blorft runs", unknown=["blorft"])
    assert counts(dictionary).items() >= {"blorft": 3, "red blorft runs": 1}.items()


def test_forgetting_drops_sightings_too(dictionary):
    learn(dictionary, "blorft blorft", unknown=["blorft"])
    assert not dictionary.forget("blorft")
    learn(dictionary, "blorft blorft", unknown=["blorft"])
    assert dictionary.words() == []


def test_forgetting_leaves_no_byte_behind(dictionary, path):
    fillers = [a + b + c for a in "abcdefgh" for b in "ijklmnop" for c in "qrstuvwx"]
    for start in range(0, len(fillers), 64):
        learn(dictionary, " Blorft's #blorft blorft ".join(fillers[start : start + 64]))
    assert dictionary.forget("BLORFT")
    assert b"lorft" not in path.read_bytes()
    assert len(dictionary.words()) == len(fillers)
    dictionary.wipe()
    assert b"aiq" not in path.read_bytes()
    assert list(path.parent.iterdir()) == [path]


@pytest.fixture
def other_tool(dictionary, path):
    """A connection that has switched the file to a write-ahead log, and stays open."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("SELECT * FROM words").fetchall()
        yield database


def all_bytes(path):
    # In another process, since closing a file here would drop SQLite's locks on it.
    script = "import pathlib; print([path.read_bytes() for path in pathlib.Path().iterdir()])"
    return subprocess.check_output([sys.executable, "-c", script], cwd=path.parent)


def test_forgetting_reaches_a_write_ahead_log(dictionary, path, other_tool):
    learn(dictionary, "blorft met zorvik")
    assert b"blorft" in all_bytes(path)
    dictionary.forget("blorft")
    assert b"blorft" not in all_bytes(path)
    dictionary.wipe()
    assert b"zorvik" not in all_bytes(path)


def test_a_reader_that_keeps_old_words_in_the_log_is_reported(path, other_tool, monkeypatch):
    monkeypatch.setattr(file, "WAIT_SECONDS", 0)
    with closing(Dictionary(path)) as dictionary:
        learn(dictionary, "blorft met zorvik")
        other_tool.execute("BEGIN")
        other_tool.execute("SELECT * FROM words").fetchall()
        with pytest.raises(NextwordError, match="still in the file"):
            dictionary.forget("blorft")
        other_tool.execute("COMMIT")
        dictionary.forget("blorft")
        assert b"blorft" not in all_bytes(path)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("Blorft is here. Blorft! A blorft", "blorft"),
        ("we met Blorft and Blorft and blorft", "Blorft"),
        ("BLORFT IS HERE\nSEE BLORFT\nOH BLORFT", "blorft"),
    ],
)
def test_spelling_is_learned_where_case_is_a_choice(dictionary, text, spelling):
    learn(dictionary, text, unknown=["blorft"])
    assert dictionary.words()[0].word == spelling


def test_an_added_spelling_stays(dictionary):
    dictionary.add("McBlorft")
    learn(dictionary, "a mcblorft " * 9)
    assert dictionary.words()[0] == Entry("McBlorft", 9, blocked=False, added=True)


def test_past_a_limit_the_rarest_and_oldest_go(dictionary, monkeypatch):
    monkeypatch.setattr(module, "MAX_ROWS", {"words": 10, "phrases": 10, "sightings": 10})
    dictionary.add("mine")
    learn(dictionary, "often often often")
    for letter in "abcdefghijklmnop":
        learn(dictionary, f"w{letter}")
    kept = counts(dictionary)
    assert len(dictionary.words()) <= 10
    assert len(kept) <= 20
    assert {"mine", "often", "often often", "wp"} <= kept.keys()
    assert not any("wa" in key for key in kept)


@pytest.mark.skipif(os.name != "posix", reason="modes are a POSIX matter")
def test_only_the_owner_can_read_it(dictionary, path):
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o644)
    Dictionary(path).close()
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE words (word)", "not a personal dictionary"),
        (f"PRAGMA application_id = {file.APPLICATION_ID}; PRAGMA user_version = 9", "Upgrade"),
    ],
)
def test_other_databases_are_refused_untouched(path, script, message):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    before = path.read_bytes(), path.stat().st_mode
    with pytest.raises(NextwordError, match=message):
        Dictionary(path)
    assert (path.read_bytes(), path.stat().st_mode) == before


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"my notes\n" * 99, "not a personal"),
        (b"x", "not a personal"),
        (VERSION_1.read_bytes()[:5000], "Restore it"),
    ],
    ids=["text", "one byte", "cut short"],
)
def test_other_files_are_refused_untouched(path, contents, message):
    path.write_bytes(contents)
    with pytest.raises(NextwordError, match=message):
        Dictionary(path).words()
    assert path.read_bytes() == contents


@pytest.mark.parametrize("name", [".", "missing/me.db"])
def test_a_path_that_cannot_be_a_file(tmp_path, name):
    with pytest.raises(NextwordError, match="Cannot open"):
        Dictionary(tmp_path / name)


def test_a_lock_that_is_never_released(path, monkeypatch):
    monkeypatch.setattr(file, "WAIT_SECONDS", 0)
    with closing(Dictionary(path)) as dictionary, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(NextwordError, match="Try again"):
            dictionary.add("yaar")


def test_two_processes_make_one_file_and_lose_nothing(path):
    for process in writers(path, rounds=25, number=2):
        process.communicate()
        assert process.returncode == 0
    with closing(Dictionary(path)) as dictionary:
        assert set(counts(dictionary).values()) == {50}


def test_a_session_sees_what_another_process_learned(path, everyday):
    with everyday.session(path) as session:
        assert session.predict("red")[0].word != "fox"
        writers(path, rounds=20, number=1)[0].communicate()
        time.sleep(file.LAG_SECONDS)
        assert session.predict("red")[0].word == "fox"


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_kill_leaves_whole_texts(path):
    [process] = writers(path, rounds=10**6, number=1)
    for _ in range(10):
        process.stdout.readline()
    process.send_signal(signal.SIGKILL)
    process.communicate()
    with closing(Dictionary(path)) as dictionary:
        [count] = set(counts(dictionary).values())
    assert count >= 10
