"""A short use of every dependency. `.ci/installs` runs it with the oldest versions allowed."""

import json
from urllib.request import Request, urlopen

import pytest
from document_samples import WRITERS
from tiny_llama import write_tiny_llama
from web.serving import serving
from websockets.sync.client import connect

import nextword
from nextword.corpus import open_corpus
from nextword.text.language import identify

LINES = [f"Then the {pet} walked to the café in the park." for pet in ("dog", "cat", "fox")]
RUSSIAN = "Сегодня хорошая погода, и мы идём гулять в парк вместе с детьми."


def read(path):
    (source,) = open_corpus(path).sources
    return b"".join(source.blocks()).decode().splitlines()


@pytest.mark.parametrize("kind", ["pdf", "xlsx", "parquet"])
def test_a_document_is_read(kind, tmp_path):
    (tmp_path / f"a.{kind}").write_bytes(WRITERS[kind](LINES))
    assert read(tmp_path / f"a.{kind}") == LINES


def test_an_old_encoding_and_its_language_are_told(tmp_path):
    (tmp_path / "a.txt").write_text(f"{RUSSIAN}\n" * 5, encoding="cp1251")
    assert read(tmp_path / "a.txt") == [RUSSIAN] * 5
    assert identify(RUSSIAN)[0] == "ru"


def test_a_report_is_drawn(tmp_path):
    nextword.explore(iter(LINES * 50), tmp_path / "report.html")
    assert "Findings" in (tmp_path / "report.html").read_text("utf-8")


def test_a_neural_model_is_converted_and_run(trained, tmp_path, monkeypatch):
    write_tiny_llama(tmp_path / "tiny")
    monkeypatch.setattr("nextword.candidates.neural.store.cache_folder", lambda: tmp_path)
    trained(LINES)
    predictor = nextword.load(tmp_path / "model.nextword", neural=tmp_path / "tiny")
    assert predictor.suggest("Then the dog wal")[0].word == "walked"


def test_the_command_serves_a_trained_model(trained, tmp_path):
    trained(LINES)
    with serving("--model", tmp_path / "model.nextword") as server:
        body, headers = b'{"text": "Then the dog wal"}', {"Content-Type": "application/json"}
        with urlopen(Request(f"{server.url}api/suggest", body, headers)) as answer:
            assert json.load(answer)[0]["word"] == "walked"
        assert any("nextword" in line for line in read(server.url))
        with connect(f"ws{server.url.removeprefix('http')}websocket/") as websocket:
            assert "sessionId" in websocket.recv()
