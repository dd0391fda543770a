import json
import shlex
from pathlib import Path

import pytest
from language_samples import sample

import nextword


@pytest.fixture
def corpus(command):
    path = Path("it's $HOME.txt")
    path.write_text(sample("en"), "utf-8")
    return path


def test_explore_writes_a_page_and_prints_its_findings(command, corpus):
    for _ in range(2):
        result = command("explore", corpus)
        assert result.status == 0
    assert "small corpus" in result.out
    assert "small corpus" in Path("report.html").read_text("utf-8")


def test_json_and_tables_need_no_page(command):
    result = command("explore", "-", "--json", "--tables", "out", stdin=b"a b a\n\nb c\n")
    (source,) = json.loads(result.out)["sources"]
    assert [source[key] for key in ("lines", "words", "distinct_words")] == [3, 5, 3]
    assert Path("out/words.csv").read_text("utf-8-sig").split()[1:] == ['"a",2', '"b",2', '"c",1']
    assert not Path("report.html").exists()


def test_the_advised_command_trains_the_advised_model(command, corpus):
    options = ("--first-lines", 2, "--drop-punctuation")
    advice = json.loads(command("explore", corpus, "--json", *options).out)["advice"]
    assert command(*shlex.split(advice["command"])[1:]).status == 0
    levels = nextword.load("model.nextword").model.file.settings["levels"]
    assert sum(level["ngrams"] for level in levels) == advice["recommended"]["ngrams"]


@pytest.mark.parametrize(
    ("victim", "options"),
    [("notes.txt", ["-o", "notes.txt"]), ("report.html", []), ("words.csv", ["--tables", "."])],
)
def test_other_files_are_not_replaced(command, corpus, victim, options):
    Path(victim).write_text("my own work")
    assert "left as it is" in command("explore", corpus, *options).status
    assert Path(victim).read_text() == "my own work"
