from types import SimpleNamespace

import pytest
from tiny_llama import write_tiny_llama

from nextword.candidates.neural import store


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Keep conversions out of the user's cache."""
    monkeypatch.setattr(store, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def tiny(tmp_path):
    folder = tmp_path / "tiny"
    return SimpleNamespace(folder=folder, forward=write_tiny_llama(folder))
