import os
import pickle
import shutil
import sys
from pathlib import Path

import pytest
import reference

import nextword
from nextword import NextwordError, Predictor
from nextword.model import loading

LINES = reference.zipf_lines(3000, 1000)


def answers(predictor):
    return [predictor.suggest(line[:cut]) for line in LINES[:30] for cut in (4, 11)]


def is_held_open(path):
    """Windows replaces no file that is open or mapped. Linux shows whether it would be."""
    descriptors = map(os.path.realpath, Path("/proc/self/fd").iterdir())
    return str(path) in {*descriptors, *Path("/proc/self/maps").read_text().split()}


@pytest.fixture
def path(tmp_path, trained):
    trained(LINES)
    return tmp_path / "model.nextword"


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(loading, "MAX_BYTES_IN_MEMORY", 1000)


@pytest.mark.parametrize("origin", ["loaded", "large", "trained"])
@pytest.mark.parametrize("content", [b"", b"\xff" * 1_000_000], ids=["truncated", "overwritten"])
def test_a_model_in_use_outlives_its_file(request, path, trained, origin, content):
    expected = answers(nextword.load(path))
    if origin == "large":
        request.getfixturevalue("large")
    predictor = trained(LINES) if origin == "trained" else nextword.load(path)
    assert sys.platform != "linux" or not is_held_open(path)
    path.write_bytes(content)
    assert answers(predictor) == expected
    predictor.model.file.check()


@pytest.mark.parametrize("protocol", [4, 5])
def test_a_pickle_holds_the_whole_model(path, protocol):
    predictor = nextword.load(path)
    stored = pickle.dumps(predictor.model, protocol)
    assert len(stored) < predictor.model.file.size + 1000
    path.unlink()
    model = pickle.loads(stored)
    assert answers(Predictor(model)) == answers(predictor)
    assert model.describe() == predictor.model.describe()


def test_a_large_model_needs_room_for_its_copy_unless_the_use_is_brief(path, large, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", fill_the_disk)
    with loading.brief_use():
        assert nextword.load(path).suggest("")
    with pytest.raises(NextwordError, match=r"No space left.*Set TMPDIR"):
        nextword.load(path)
