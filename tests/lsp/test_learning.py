import queue

import pytest
from lsprotocol import types

from nextword.errors import NextwordError
from nextword.lsp.learning import Learner
from nextword.lsp.open_file import OpenFile


class Editor:
    def __init__(self, session, text="", language="text"):
        self.session, self.reports = session, queue.SimpleQueue()
        self.learner = Learner(session, self.reports.put)
        opened = types.TextDocumentItem("file:///a", language, 0, text)
        self.file, self.text = OpenFile(opened, "utf-16", self.learner), text

    def replace(self, start, end, inserted):
        place = types.Range(*map(self.file.document.position, (start, end)))
        self.file.change(types.TextDocumentContentChangePartial(place, inserted))
        self.text = self.text[:start] + inserted + self.text[end:]

    def paste(self, text):
        self.replace(len(self.text), len(self.text), text)

    def type(self, keys, at=None):
        for offset, key in enumerate(keys, len(self.text) if at is None else at):
            self.replace(offset, offset, key)

    def rewrite(self, text):
        self.file.change(types.TextDocumentContentChangeWholeDocument(text))
        self.text = text

    def learned(self):
        self.learner.close()
        assert self.file.document.read(0, len(self.text) + 1) == self.text
        return {entry.word.lower(): entry.count for entry in self.session.words()}


@pytest.fixture
def session(everyday, tmp_path):
    with everyday.session(tmp_path / "me.db") as session:
        yield session


def test_only_what_is_typed_is_learned(session):
    editor = Editor(session, "The house 😀 ")
    editor.type("good morning ")
    editor.paste("water")
    editor.type(" friend ")
    editor.rewrite(editor.text.replace("The", "That") + "dinner\n")
    assert editor.learned() == {"good": 1, "morning": 1, "friend": 1}


def test_a_formatter_neither_adds_nor_takes_back(session):
    editor = Editor(session, "house   water ")
    editor.type("good morning friend ")
    editor.rewrite("house water good\nmorning friend\n")
    assert editor.learned() == {"good": 1, "morning": 1, "friend": 1}


def test_keys_count_when_the_editor_sends_the_whole_text(session):
    editor = Editor(session, "house ")
    for key in "good ":
        editor.rewrite(editor.text + key)
    assert editor.learned() == {"good": 1}


def test_deleting_takes_back_and_undo_brings_back(session):
    editor = Editor(session)
    editor.type("good morning friend ")
    editor.replace(5, 13, "")
    editor.replace(5, 5, "morning ")
    editor.replace(0, 5, "")
    assert editor.learned() == {"morning": 1, "friend": 1}


def test_a_taken_completion_is_typed(session):
    editor = Editor(session)
    editor.type("tomo")
    editor.file.completions = [(0, "tomorrow")]
    editor.replace(0, 4, "tomorrow")
    assert editor.learned() == {"tomorrow": 1}


def test_a_correction_is_learned_only_where_its_slip_was_typed(session):
    editor = Editor(session, "freind ")
    editor.type("teh ")
    editor.file.corrections = [(0, "friend"), (7, "the")]
    editor.replace(0, 6, "friend")
    editor.replace(7, 10, "the")
    assert editor.learned() == {"the": 1}


def test_code_is_not_learned(session):
    editor = Editor(session, language="python")
    editor.type("house = 'water'  # good morning\ndinner = 1\n")
    assert editor.learned() == {"good": 1, "morning": 1}


def test_an_opened_heading_protects_the_secret_typed_under_it(session):
    editor = Editor(session, "Some text.\n" * 1000 + "Wifi password\n")
    editor.type("water house\n")
    assert editor.learned() == {}


def test_places_far_apart_in_a_long_file_are_each_followed(session):
    editor = Editor(session, "Some text.\n" * 20_000)
    editor.type("good morn")
    editor.type("friend ", at=110_000)
    editor.replace(55_000, 55_000, "house\n" * 10_000)
    editor.type("water ", at=0)
    editor.type("ing ")
    editor.replace(100, 200_000, "")
    assert editor.learned() == {"water": 1, "good": 1, "morning": 1}


def test_a_failed_save_is_told_once_and_tried_again(session, monkeypatch):
    faults, relearn = [NextwordError("The disk is full.")] * 2, session.relearn

    def failing(*arguments):
        if faults:
            raise faults.pop()
        return relearn(*arguments)

    monkeypatch.setattr(session, "relearn", failing)
    editor = Editor(session)
    editor.type("good ")
    assert editor.reports.get(timeout=30) == "The disk is full."
    faults.clear()
    assert editor.learned() == {"good": 1}
    assert editor.reports.empty()
