import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import nextword


@pytest.fixture
def model(command):
    Path("text.txt").write_text("the red fox runs\nthe red fox sleeps\nthe red hen runs\n")
    status, out, err = command("train", "text.txt", "-o", "m.nextword", "--order", 3)
    assert status == 0
    assert "12 words in 3 lines" in out
    assert "Counting" in err
    return "m.nextword"


def test_suggest_corrects_a_finished_word(command, everyday_path):
    def answer(text):
        return command("suggest", text, "-m", everyday_path, "--correct").out.split()

    assert answer("I went to teh.")[0] == "the"
    assert answer("I went to the") == []


def test_suggest_gives_phrases_and_letters_and_reads_what_follows(command, model):
    predictor = nextword.load(model)

    def answer(*options):
        return json.loads(command("suggest", "the r", "-m", model, "--json", *options).out)

    assert answer("--letters") == predictor.letters("the r")
    assert answer("--phrases") == [one._asdict() for one in predictor.phrases("the r")]
    assert answer("--after", "ed") == [s._asdict() for s in predictor.suggest("the r", after="ed")]
    assert "space" in command("suggest", "the red", "-m", model, "--letters").out


def test_predict_and_suggest(command, model):
    assert command("predict", "the red", "--model", model, "-k", 1).out.split()[0] == "fox"
    [found] = json.loads(command("suggest", "the red h", "-m", model, "--json", "-k", 1).out)
    assert found == {"word": "hen", "probability": pytest.approx(1), "start": 8}


def test_choices(command, model):
    out = command("predict", "the red", "-m", model, "--choices", "runs, hen").out
    assert out.split()[::2] == ["hen", "runs"]


def test_phrases_from_standard_input(command, model):
    out = command("predict", "-m", model, "-k", 1, stdin=b"\xef\xbb\xbfthe\r\n\r\nred hen").out
    assert out.splitlines() == ["red", "The", "runs"]


def test_a_list_of_blocked_words(command, model):
    Path("block.txt").write_text("Fox\r\n", encoding="utf-16")
    assert command("predict", "the red", "-m", model, "--block", "block.txt").out.startswith("hen")


@pytest.mark.parametrize("option", ["--block", "--allow", "--replacements"])
def test_a_list_may_be_empty(command, model, option):
    Path("list.txt").write_text("\n")
    assert command("predict", "the red", "-m", model, option, "list.txt").out.startswith("fox")


def test_output_is_utf8_in_any_locale(command, model, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", pipe)
    assert command("predict", "the red", "-m", model, "--choices", "лиса").status == 0
    assert "лиса".encode() in pipe.buffer.getvalue()


def test_text_is_not_counted_twice_through_a_count_file_in_its_folder(command, model):
    assert command("count", "text.txt", "-o", "a.counts").status == 0
    assert "may have counted that text already" in command("train", ".", "-o", model).status
    Path("text.txt").unlink()
    assert "12 words" in command("train", ".", "-o", model).out


def test_evaluate(command, model):
    figures = json.loads(command("evaluate", "text.txt", "-m", model, "--json").out)
    assert figures["files"][0]["top3"] == 100
    assert "Keystrokes saved" in command("evaluate", "text.txt", "-m", model).out


def test_export_import_and_info(command, model):
    assert command("export", model, "-o", "m.arpa.gz").status == 0
    assert command("import", "m.arpa.gz", "-o", "back.nextword").status == 0
    ours, back = (json.loads(command("info", m, "--json").out) for m in (model, "back.nextword"))
    assert ours["ngrams"] == back["ngrams"]
    assert (ours["bits"], back["bits"]) == (8, 32)


def test_generate(command, model):
    assert len(command("generate", "-m", model, "-n", 7).out.splitlines()) == 7
    assert 500 <= len(command("generate", "-m", model, "--words", 500).out.split()) < 600


def test_a_fault_is_one_line_on_standard_error(tmp_path):
    arguments = [sys.executable, "-m", "nextword", "predict", "hi", "--model", tmp_path / "gone"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("nextword: Cannot open the model")
    assert done.stderr.count("\n") == 1


def test_help_loads_no_heavy_library():
    check = (
        "import sys, nextword.cli; nextword.cli.command_line(); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_evaluate_can_type_a_file_as_it_is_written(command, model):
    Path("web.txt").write_text("fox &amp; hen\n")
    runs = (
        command("evaluate", "web.txt", "-m", model, "--json", *x) for x in ([], ["--no-repair"])
    )
    assert [json.loads(run.out)["mean"]["targets"] for run in runs] == [2, 3]
