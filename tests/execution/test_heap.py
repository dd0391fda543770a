import pytest

import nextword
from nextword.cli import main
from nextword.execution import heap


@pytest.fixture
def glibc_calls(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr(heap, "_is_own_heap", False)
    monkeypatch.setattr(heap, "_call_glibc", lambda function, *_: calls.append(function))
    monkeypatch.setattr("nextword.execution.memory._HEAP_SLACK", 10**12)  # Any cap is tight.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("red fox runs\n")
    return calls


def test_the_library_leaves_the_allocator_of_its_host_alone(glibc_calls):
    nextword.train("a.txt", "a.nextword", ranker=False)
    assert "mallopt" not in glibc_calls


def test_the_command_tunes_its_own(glibc_calls, monkeypatch):
    monkeypatch.setattr("sys.argv", ["nextword", "count", "a.txt", "-o", "a.counts"])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert "mallopt" in glibc_calls
