import sys

import pytest

import nextword
from nextword.cli import main
from nextword.execution import heap
from nextword.execution.workspace import Workspace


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


@pytest.mark.skipif(sys.platform != "linux", reason="Only glibc keeps the slack.")
def test_the_library_keeps_to_a_tight_cap_with_fewer_threads(glibc_calls):
    with Workspace(16) as workspace:
        assert workspace.threads == 1
    heap.own_the_heap()
    with Workspace(16) as workspace:
        assert workspace.threads == 16


def test_the_command_tunes_its_own(glibc_calls, monkeypatch):
    monkeypatch.setattr("sys.argv", ["nextword", "count", "a.txt", "-o", "a.counts"])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert "mallopt" in glibc_calls
