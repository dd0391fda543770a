"""Runs the cells of the notebook in order, as a kernel would."""

import json
from pathlib import Path

import nextword

PROJECT = Path(__file__).parent.parent
CELLS = json.loads((PROJECT / "docs/notebook.ipynb").read_text("utf-8"))["cells"]
CODE = [cell for cell in CELLS if cell["cell_type"] == "code"]


def test_the_notebook_goes_from_a_frame_to_an_evaluated_model(tmp_path, monkeypatch):
    (tmp_path / "starter").symlink_to(PROJECT / "starter")
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path / "docs")
    names = {}
    for cell in CODE:
        exec("".join(cell["source"]), names)
    kinds = ["exclamations", "questions", "statements"]
    assert names["report"].tidy["summary"]["source"] == [*kinds, "All"]
    assert list(names["scores"].index) == kinds
    assert names["scores"]["saved"].between(25, 70).all()
    assert nextword.load("everyday.nextword").suggest("I am ") == names["predictor"].suggest(
        "I am "
    )


def test_it_is_stored_without_outputs():
    assert not any(cell["outputs"] or cell["execution_count"] for cell in CODE)
