"""Windows shells leave * and ~ to the program, where Typer would expand them in any argument."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

import nextword


@pytest.fixture(autouse=True)
def windows(monkeypatch, tmp_path):
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "a.txt").write_text("red fox runs\n" * 3)
    (tmp_path / "b.txt").write_text("good dog sits\n" * 3)


@pytest.mark.parametrize("text", ["*", "~", "$HOME"])
def test_a_text_stays_as_typed(command, everyday, everyday_path, text):
    result = command("predict", text, "--model", everyday_path)
    assert result.out.split()[::2] == [found.word for found in everyday.predict(text)]


def test_paths_are_still_expanded(command):
    for name in "ab":
        assert command("count", f"~/{name}.txt", "-o", f"~/{name}.counts").status == 0
    for inputs in ("*.txt", "~/*.counts"):
        assert command("train", inputs, "-o", "~/m.nextword", "--no-ranker").status == 0
        predictor = nextword.load(Path("m.nextword"))
        assert [predictor.predict(text)[0].word for text in ("red", "good")] == ["fox", "dog"]
