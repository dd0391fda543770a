import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import nextword
from nextword import NextwordError
from nextword.experiments import charts
from nextword.file_kinds import Kind, kind_of
from nextword.outputs import Output
from nextword.personal.dictionary import Dictionary
from nextword.web.feedback import FeedbackLog, VisitReport
from nextword.web.site import Site

TEXT = "the red fox runs, and runs\nthe red hen sits, and sits\n" * 20
KINDS = {
    "m.nextword": Kind.MODEL,
    "a.counts": Kind.COUNTS,
    "me.db": Kind.DICTIONARY,
    "me.json": Kind.WORDS,
    "report.html": Kind.REPORT,
    "words.csv": Kind.FREQUENCIES,
    "chart.png": Kind.CHART,
    "chart.svg": Kind.CHART,
    "chart.pdf": Kind.CHART,
    "feedback.jsonl": Kind.FEEDBACK,
    "m.arpa": Kind.ARPA,
    "m.arpa.gz": Kind.ARPA,
    "letter.txt": Kind.TEXT,
    "other.db": Kind.DATABASE,
    "plot.png": Kind.PICTURE,
    "plot.svg": Kind.PICTURE,
    "plot.pdf": Kind.DOCUMENT,
    "text.txt.gz": Kind.ARCHIVE,
    "page.html": Kind.PAGE,
    "posts.jsonl": Kind.JSON,
    "reviews.csv": Kind.TABLE,
    "Inbox": Kind.MAIL,
    "script.py": Kind.FORMATTED,
    "data.bin": Kind.BINARY,
}
# Each command ends with the option that takes the file.
WRITERS = {
    "train text.txt -o": Kind.MODEL,
    "import in.arpa -o": Kind.MODEL,
    "count text.txt -o": Kind.COUNTS,
    "clean text.txt -o": Kind.TEXT,
    "clean text.txt --holdout 0.5 --holdout-output": Kind.TEXT,
    "export in.nextword -o": Kind.ARPA,
    "explore text.txt -o": Kind.REPORT,
    "words export -p in.db -o": Kind.WORDS,
    "words add yaar -p": Kind.DICTIONARY,
}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """A folder with a file of every kind, each made by the program that makes such files."""
    folder = tmp_path_factory.mktemp("originals")
    for name, content in {
        "text.txt": TEXT,
        "letter.txt": "Dear Jo,\n\nAll is well.\n",
        "page.html": "<!DOCTYPE html><p>My own page</p>",
        "posts.jsonl": '{"text": "the red fox"}\n',
        "reviews.csv": 'id,text\n1,"Good, and cheap"\n2,Bad\n',
        "Inbox": "From a@b.org Sat Jan  2\nSubject: Hi\nFrom: a@b.org\n\nHello\n",
        "script.py": "def main():\n    pass\n",
        "data.bin": "\1\0\2",
    }.items():
        (folder / name).write_bytes(content.encode())
    (folder / "text.txt.gz").write_bytes(gzip.compress(TEXT.encode()))
    model = nextword.train(folder / "text.txt", folder / "m.nextword", ranker=False).model
    nextword.count(folder / "text.txt", folder / "a.counts")
    nextword.explore(folder / "text.txt", folder / "report.html", tables=folder)
    for name in ("m.arpa", "m.arpa.gz"):
        nextword.export_arpa(model, folder / name)
    with closing(Dictionary(folder / "me.db")) as dictionary:
        (folder / "me.json").write_text(dictionary.export())
    with closing(sqlite3.connect(folder / "other.db")) as database:
        database.execute("CREATE TABLE notes (note)")
    FeedbackLog(folder / "feedback.jsonl").write(VisitReport(visit="0123abcd", model="en"))
    for suffix in ("png", "svg", "pdf"):
        charts._save(Figure((1, 1)), folder / f"chart.{suffix}")
        Figure((1, 1)).savefig(folder / f"plot.{suffix}")
    for name in ("m.nextword", "m.arpa", "me.db"):
        shutil.copy(folder / name, (folder / name).with_stem("in"))
    return folder


@pytest.fixture(autouse=True)
def files(command, originals):
    shutil.copytree(originals, ".", dirs_exist_ok=True)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_each_kind_is_told():
    assert {name: kind_of(Path(name)) for name in KINDS} == KINDS


@pytest.mark.parametrize(("line", "own"), WRITERS.items())
def test_no_other_kind_is_replaced_and_the_refusal_names_it(command, line, own):
    before = contents()
    for name, kind in KINDS.items():
        if kind is not own:
            result = command(*line.split(), name)
            assert f"is {kind}" in result.status
            assert "..." not in result.err, "No stage of the work has begun."
    assert contents() == before


@pytest.mark.parametrize("name", ["out", "out.csv", "out.gz"])
@pytest.mark.parametrize("line", WRITERS)
def test_a_command_runs_again_onto_its_own_output(command, line, name):
    Path(name).touch()
    assert [command(*line.split(), name).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["m.nextword", "a.counts", "plot.png"])
@pytest.mark.parametrize("action", ["compare", "tune"])
def test_a_chart_replaces_only_a_chart(command, action, name):
    shutil.copy(name, "mine.png")
    assert f"is {KINDS[name]}" in command(action, "text.txt", "-o", "mine.png").status


def test_feedback_is_added_only_to_feedback():
    before = contents()
    for name in KINDS.keys() - {"feedback.jsonl"}:
        with pytest.raises(NextwordError, match=KINDS[name]):
            FeedbackLog(Path(name))
    FeedbackLog(Path("feedback.jsonl"))
    assert contents() == before


def test_only_a_report_is_published():
    models = {"en": nextword.load("m.nextword")}
    for name in KINDS.keys() - {"report.html"}:
        with pytest.raises(NextwordError, match=f"is {KINDS[name]}, not a nextword report"):
            Site(models, report=Path(name))
    assert Site(models, report=Path("report.html")).report


@pytest.mark.parametrize(
    "line",
    [
        "clean text.txt -o ./in/../text.txt",
        "clean text.txt -o soft.txt",
        "clean soft.txt -o hard.txt",
        "clean in -o text.txt",
        "clean in --lang de -o in/hard.txt",
        "clean t*.txt -o hard.txt",
        "clean file://{here}/text.txt -o text.txt",
        "clean text.txt --holdout 0.5 --holdout-output hard.txt",
        "clean text.txt --dictionary letter.txt -o letter.txt",
        "clean letter.txt --dictionary in -o text.txt",
        "clean reviews.csv -o reviews.csv",
        "count a.counts -o a.counts",
        "count in -o in/a.counts",
        "train in -o in/text.nextword",
        "explore page.html -o page.html",
        "explore report.html -o report.html",
        "explore words.csv --tables .",
        "import in.arpa -o in.arpa",
        "predict a --block empty --personal empty",
        "suggest a --replacements empty --personal empty",
        "app --allow empty --feedback empty --bundle site",
    ],
)
def test_an_input_is_never_replaced(command, line):
    Path("in").mkdir()
    Path("empty").touch()
    Path("soft.txt").symlink_to("text.txt")
    for name in ("hard.txt", "in/hard.txt"):
        Path(name).hardlink_to("text.txt")
    shutil.copy("a.counts", "in")
    shutil.copy("text.txt", "in/text.nextword")
    before = contents()
    arguments = [argument.format(here=Path.cwd().as_posix()) for argument in line.split()]
    assert "one of the inputs" in command(*arguments).status
    assert contents() == before


def test_inputs_from_python_are_known_too():
    with pytest.raises(NextwordError, match="one of the inputs"):
        nextword.count(Path().glob("*.counts"), "a.counts")
    text = Path("text.txt").rename("text.nextword")
    with text.open() as file, pytest.raises(NextwordError, match="one of the inputs"):
        nextword.train(file, text)
    with pytest.raises(NextwordError, match="one of the inputs"):
        nextword.explore("words.csv").tables.save(".")


@pytest.mark.parametrize(
    "line", ["train in -o in/m.nextword", "explore in -o in/report.html --tables in"]
)
def test_an_earlier_output_in_the_input_folder_is_not_read(command, line):
    Path("in").mkdir()
    shutil.copy("text.txt", "in")
    assert command(*line.split()).status == 0
    first = contents()
    assert command(*line.split()).status == 0
    assert contents() == first


def test_two_outputs_need_two_files(command):
    line = "clean text.txt -o new.txt --holdout 0.5 --holdout-output ./new.txt"
    assert "different files" in command(*line.split()).status


def test_a_damaged_model_can_be_rebuilt(command):
    Path("m.nextword").write_bytes(bytes(1000))
    assert command("train", "text.txt", "-o", "m.nextword").status == 0


def test_a_file_that_appears_during_the_work_is_spared_and_so_is_the_work():
    with pytest.raises(NextwordError, match="kept as"), Output("new", Kind.TEXT).open() as file:
        file.write(b"work")
        shutil.copy("m.nextword", "new")
    assert kind_of(Path("new")) is Kind.MODEL
    assert [path.read_bytes() for path in Path().glob("new.kept-*")] == [b"work"]


def test_one_failed_rename_does_not_discard_the_other_file(command, monkeypatch):
    def refuse_one(draft, target):
        if target.name == "held.txt":
            raise PermissionError(13, "Access is denied")
        draft.rename(target)

    monkeypatch.setattr(Path, "replace", refuse_one)
    line = "clean text.txt -o rest.txt --holdout 0.5 --holdout-output held.txt"
    assert "kept as" in command(*line.split()).status
    (kept,) = Path().glob("held.kept-*.txt")
    assert len(kept.read_text() + Path("rest.txt").read_text()) == len(TEXT)


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "redirect"),
    [
        ("--help", ">/dev/full"),
        ("--version", ">/dev/full"),
        ("generate --words 5000 -m m.nextword", ">/dev/full"),
        ("--version", ">&-"),
    ],
)
def test_a_full_or_closed_standard_output_gives_one_line(line, redirect):
    script = f'"$0" -m nextword {line} {redirect}'
    result = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    (message,) = (line for line in result.stderr.splitlines() if "Compiling" not in line)
    assert "standard output" in message.lower()
    assert result.returncode == 1
