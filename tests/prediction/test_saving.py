import tempfile

import pytest

import nextword
from nextword import NextwordError

LINES = ["we will see you soon", "and a good morning to you"] * 3


def test_a_model_saved_later_is_the_one_that_training_writes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    predictor = nextword.train(LINES, ranker=False)
    assert not list(tmp_path.iterdir())
    assert predictor.predict("see you")[0].word == "soon"
    predictor.save("later.nextword")
    nextword.train(LINES, "now.nextword", ranker=False)
    assert (tmp_path / "later.nextword").read_bytes() == (tmp_path / "now.nextword").read_bytes()


def test_saving_replaces_only_a_model(everyday, everyday_path, tmp_path):
    letter, model = tmp_path / "letter.txt", tmp_path / "m.nextword"
    letter.write_text("Dear Ann")
    with pytest.raises(NextwordError, match="plain text"):
        everyday.save(letter)
    assert (list(tmp_path.iterdir()), letter.read_text()) == ([letter], "Dear Ann")
    nextword.train(LINES, model, ranker=False)
    everyday.save(model)
    nextword.load(model).save(model)
    assert model.read_bytes() == everyday_path.read_bytes()
