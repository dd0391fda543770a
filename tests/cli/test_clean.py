import json

import pytest
from typer.testing import CliRunner

from nextword.cli import command_line
from nextword.errors import NextwordError


def run(*arguments):
    result = CliRunner().invoke(command_line(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,text\n1,Good damn dog &amp; 2 cats.\n2,It’s late now\n", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ([], "Good damn dog & 2 cats.\nIt’s late now\n"),
        (["--drop-profanity", "--first-lines", 1], "Good\ndog & 2 cats.\n"),
        (["--drop-profanity", "--first-lines", 1, "--gap", ""], "Good dog & 2 cats.\n"),
        (["--tokens"], "good damn dog & <number> cats .\nit's late now\n"),
        (
            ["--tokens", "--drop-numbers", "--gap", "<unk>"],
            "good damn dog & <unk> cats .\nit's late now\n",
        ),
    ],
)
def test_clean_writes_plain_lines(options, written, table):
    result = run("clean", table, *options)
    assert result.stdout == written
    assert "column text" in result.stderr
    assert "HTML entities decoded: 1" in result.stderr


def test_a_split_has_every_line_once(tmp_path):
    lines = [f"line {number}" for number in range(200)]
    source, kept, held = (tmp_path / name for name in ("all.txt", "kept.txt", "held.txt"))
    source.write_text("\n".join(lines))
    run("clean", source, "-o", kept, "--holdout", 0.25, "--holdout-output", held)
    kept_lines, held_lines = kept.read_text().splitlines(), held.read_text().splitlines()
    assert sorted(kept_lines + held_lines) == sorted(lines)
    assert 25 < len(held_lines) < 75
    with pytest.raises(NextwordError, match="together"):
        run("clean", source, "--holdout", 0.25)


def test_an_empty_result_leaves_the_old_file(table, tmp_path):
    (output := tmp_path / "out.txt").write_text("old")
    with pytest.raises(NextwordError, match="No text is left"):
        run("clean", table, "-o", output, "--sample", 1e-9)
    assert output.read_text() == "old"


def test_train_and_evaluate_take_the_shared_options(table, tmp_path):
    model = tmp_path / "m.nextword"
    options = ["--column", "text", "--sample-lines", 1, "--json"]
    trained = json.loads(run("train", table, "-o", model, "--drop-numbers", *options).stdout)
    assert trained["trained_on"]["lines"] == 1
    assert trained["cleaning"] == {"drop_numbers": True}
    figures = json.loads(run("evaluate", table, "--model", model, *options).stdout)
    assert figures["mean"]["lines"] == 1


@pytest.mark.parametrize(
    ("text", "options", "written"),
    [
        ("The Dogs’ owners ran, running!", ["--lang", "en"], "the dog’ owner ran, run!"),
        ("#dogs in the U.S on a.com/dogs", ["--lang", "en"], "#dogs in the u.s on a.com/dogs"),
        ("Die Häuser standen", ["--lang", "de", "--drop-stop-words"], "haus stand"),
        ("RT dogs having fun", ["--lang", "en", "--stop-words", "rt,having"], "dog\nfun"),
        ("Ann’s 2 dogs.", ["--lang", "en", "--tokens"], "ann <number> dog ."),
    ],
)
def test_stems_are_taken_after_cleaning(text, options, written, tmp_path):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert run("clean", tmp_path / "a.txt", "--stem", *options).stdout == f"{written}\n"


@pytest.mark.parametrize(("language", "message"), [("mixed", "Give --lang"), ("ja", "Japanese")])
def test_stemming_needs_a_known_language(language, message, table):
    with pytest.raises(NextwordError, match=message):
        run("clean", table, "--stem", "--lang", language)


def test_the_list_of_stop_words_is_never_overwritten(table, tmp_path):
    listed = tmp_path / "stop.txt"
    listed.write_text("dog\n")
    with pytest.raises(NextwordError, match="one of the inputs"):
        run("clean", table, "--stop-words", f"+{listed}", "-o", listed)
