import asyncio
import threading

import pytest
from lsprotocol import types

from benchmarks.lsp import Client
from nextword.lsp import server
from nextword.lsp.server import Server

URI = "file:///letter.txt"
FILE = types.TextDocumentIdentifier(URI)


def opened(suggester, text, language="text"):
    served = Server(suggester, 3)
    list(served._pygls.protocol.lsp_initialize(types.InitializeParams(types.ClientCapabilities())))
    served._open(types.DidOpenTextDocumentParams(types.TextDocumentItem(URI, language, 0, text)))
    return served


def applied(line, edit):
    return line[: edit.range.start.character] + edit.new_text + line[edit.range.end.character :]


def completed(suggester, marked, language="text"):
    """Return what each completion makes of a line."""
    line = marked.replace("|", "")
    asked = types.CompletionParams(FILE, types.Position(0, marked.index("|")))
    items = asyncio.run(opened(suggester, line, language)._complete(asked)).items
    assert items == sorted(items, key=lambda item: item.sort_text)
    for item in items:  # Or the editor would hide it.
        assert item.filter_text.startswith(
            line[item.text_edit.range.start.character : asked.position.character]
        )
    return [applied(line, item.text_edit) for item in items]


@pytest.mark.parametrize(
    ("marked", "line"),
    [
        ("see you tomo|", "see you tomorrow"),
        ("see you tomo|rrow, then", "see you tomorrow, then"),
        ("see you tomo| at noon", "see you tomorrow at noon"),
        ("I would like |go", "I would like to go"),
        ("I am looking forw|", "I am looking forward to"),
        ("see you tomorow|", "see you tomorrow"),
    ],
)
def test_a_completion_fits_into_its_line(everyday, marked, line):
    assert line in completed(everyday, marked)


def test_comments_are_completed_and_code_is_not(everyday):
    assert completed(everyday, "/* see you tomo| */", "c")[0] == "/* see you tomorrow */"
    assert completed(everyday, "int tomo|", "c") == []


@pytest.mark.parametrize(
    ("language", "line", "span", "results"),
    [
        ("text", "I went to teh, and", (11, 11), ["I went to the, and"]),
        ("text", "I went to teh, and", (2, 2), []),
        ("python", "teh = 1  # I went to teh", (0, 24), ["teh = 1  # I went to the"]),
    ],
)
def test_slips_get_code_actions(everyday, language, line, span, results):
    place = types.Range(*(types.Position(0, column) for column in span))
    asked = types.CodeActionParams(FILE, place, types.CodeActionContext([]))
    actions = opened(everyday, line, language)._correct(asked)
    assert [applied(line, action.edit.changes[URI][0]) for action in actions] == results


def test_a_slow_model_is_waited_for_only_so_long(everyday, monkeypatch):
    may_answer = threading.Event()

    class Slow:
        is_slow = True

        def without_neural(self):
            return everyday

        def suggest(self, text, k, after):
            may_answer.wait()
            return [everyday.suggest(text)[0]._replace(word="tomography")]

    assert completed(Slow(), "see you tomo|")[0] == "see you tomorrow"
    may_answer.set()
    monkeypatch.setattr(server, "_NEURAL_PATIENCE_SECONDS", 60)
    assert completed(Slow(), "see you tomo|")[0] == "see you tomography"


def test_the_process_counts_in_utf8_takes_options_and_saves_when_stopped(
    everyday, server_command, tmp_path
):
    (tmp_path / "block.txt").write_text("today\n")
    options = ["--personal", tmp_path / "me.db", "--block", tmp_path / "block.txt", "--stdio"]
    client = Client([*server_command, *options], "utf-8")
    assert client.capabilities["positionEncoding"] == "utf-8"
    client.open(URI, "text", "😀 see you ")
    for column, key in enumerate("to", 13):
        client.insert(0, column, key)
    items = {item["label"]: item["textEdit"]["range"] for item in client.complete(0, 15)}
    assert [end["character"] for end in items["tomorrow"].values()] == [13, 15]
    assert "today" not in items
    client.process.terminate()
    client.process.communicate()
    with everyday.session(tmp_path / "me.db") as session:
        assert [entry.word for entry in session.words()] == ["to"]
