import json
import os
from pathlib import Path

import pytest


@pytest.fixture
def words(command):
    return lambda *arguments, **more: command("words", *arguments, "--personal", "me.db", **more)


def listed(words):
    return {entry["word"]: entry for entry in json.loads(words("list", "--json").out)}


def test_learning_from_a_document(command, words):
    Path("notes.csv").write_text("id,text\n" + "1,We feed the blorft daily\n" * 4, "utf-16")
    assert words("learn", "notes.csv").status == 0
    assert listed(words)["blorft"]["count"] == 4
    assert command("predict", "feed the", "--personal", "me.db").out.startswith("blorft")
    assert command("suggest", "--personal", "me.db", stdin=b"blor\n").out.startswith("blorft")
    assert "blorft" not in command("suggest", "blor").out


def test_adding_blocking_and_forgetting(words):
    words("add", "Yaar", "blorft")
    words("block", "the")
    assert "was not listed" in words("forget", "blorft", "never").err
    assert words("list").out.split() == ["the", "0", "blocked", "Yaar", "0", "added"]


def test_one_bad_word_changes_nothing(words):
    assert "at most 200" in words("add", "fine", "x" * 201).status
    assert not Path("me.db").exists()


def test_export_is_private_and_spares_the_dictionary(words):
    words("add", "yaar")
    words("export", "-o", "mine.json")
    assert Path("mine.json").read_text("utf-8") == words("export").out
    assert os.name != "posix" or Path("mine.json").stat().st_mode & 0o077 == 0
    assert "a personal dictionary and one of the inputs" in words("export", "-o", "./me.db").status
    assert "yaar" in listed(words)


def test_wipe_asks_first(words):
    words("add", "yaar")
    assert words("wipe", stdin=b"n\n").status != 0
    assert listed(words)
    words("wipe", "--yes")
    assert not listed(words)


def test_pausing(words):
    Path("notes.txt").write_text("good morning\n")
    words("add", "yaar")
    words("pause")
    assert "resume" in words("learn", "notes.txt").status
    words("resume")
    words("learn", "notes.txt")
    assert "morning" in listed(words)


@pytest.mark.parametrize("action", ["list", "export", "wipe", "pause"])
def test_a_missing_dictionary_is_not_made(words, action):
    assert "does not exist" in words(action).status
    assert not Path("me.db").exists()


def test_replacements(command):
    Path("short.txt").write_text("brb, be right back\n")
    assert command("suggest", "brb", "--replacements", "short.txt").out.startswith("be right back")
