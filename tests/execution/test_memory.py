import errno
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import reference

import nextword
from nextword import NextwordError
from nextword.corpus import Reading, open_corpus
from nextword.counting import partitions, rows, vocabulary
from nextword.counting.shards import tokenize_block
from nextword.execution import memory, storage, workspace
from nextword.execution.memory import MB, Memory
from nextword.training.smoothing.methods import METHODS

LINES = [line.capitalize() + " ." for line in reference.zipf_lines(4000, 900)]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc")


def starve(monkeypatch):
    """Make a small text take every path that a large one takes under a tight cap."""
    monkeypatch.setattr(Memory, "hold", lambda *_: False)
    monkeypatch.setattr(storage, "_SMALLEST_MAPPED", 1)
    monkeypatch.setattr(storage, "_SMALLEST_FILE", 10_000)
    monkeypatch.setattr(workspace, "_WINDOW", 20_000 / (64_000 * MB))
    monkeypatch.setattr(workspace, "_HIGH_WATER", 0)
    monkeypatch.setattr(storage, "return_freed_memory", lambda: None)
    monkeypatch.setattr(partitions, "_PARTITION_ROWS", 2000)
    monkeypatch.setattr(partitions, "_MOST_UNMERGED_ROWS", 2000)
    monkeypatch.setattr(rows, "_STRETCH_TOKENS", 7000)
    return {"memory": "64GB"}


@pytest.mark.parametrize(
    "options",
    [{"method": name} for name in METHODS]
    + [{"max_size": "60kB"}, {"prune": "0,1,2", "bits": 32}, {"order": 1}, {"holdout": 0.1}],
)
def test_spilling_changes_no_byte(tmp_path, trained, monkeypatch, options):
    trained(LINES, **options)
    in_memory = (tmp_path / "model.nextword").read_bytes()
    trained(LINES, **options, **starve(monkeypatch), scratch=tmp_path)
    assert (tmp_path / "model.nextword").read_bytes() == in_memory
    assert [path.name for path in tmp_path.iterdir()] == ["model.nextword"]


def test_spilling_changes_no_byte_of_the_ranker(tmp_path, trained, monkeypatch):
    monkeypatch.setattr("nextword.training.ranker.network.Trial.helps", True)
    monkeypatch.setattr("nextword.training.ranker.network._CHUNK_ROWS", 5000)
    assert "ranker" in trained(LINES, ranker=True).model.settings
    in_memory = (tmp_path / "model.nextword").read_bytes()
    trained(LINES, ranker=True, **starve(monkeypatch))
    assert (tmp_path / "model.nextword").read_bytes() == in_memory


def test_spilling_changes_no_figure_of_the_report(tmp_path, monkeypatch):
    for name, lines in (("a.txt", LINES[:3000]), ("b.txt", LINES[2000:])):
        (tmp_path / name).write_text("\n".join(lines))
    in_memory = nextword.explore(tmp_path, lang="mixed").figures
    assert nextword.explore(tmp_path, lang="mixed", **starve(monkeypatch)).figures == in_memory


def test_forms_merge_in_batches_as_they_do_at_once(monkeypatch):
    shards = [tokenize_block("\n".join([*LINES[part::5], ""]).encode()) for part in range(5)]
    with workspace.Workspace() as space:
        at_once = vocabulary.merge_forms(shards, space)
        monkeypatch.setattr(vocabulary, "_MERGING_BYTES", 10**12)
        in_batches = vocabulary.merge_forms(shards, space)
    assert in_batches.forms.tolist() == at_once.forms.tolist()
    assert (in_batches.uses == at_once.uses).all()
    for shard, ids in zip(shards, in_batches.of_shards, strict=True):
        assert in_batches.forms.take(ids[:]).tolist() == shard.forms.tolist()


@pytest.mark.parametrize(
    ("module", "name", "value", "message"),
    [
        (vocabulary, "_SORTING_BYTES", 10**12, "vocabulary of .* distinct words.*Give --memory"),
        (vocabulary, "MAX_COUNT", 100, "at most 100 times"),
        ("nextword.counting.counts", "MAX_NGRAMS", 5000, "at most 5,000 n-grams"),
        ("nextword.counting.ingest", "BYTES_TO_TOKENIZE", 10**9, "line of .*Give --memory"),
    ],
)
def test_limits_are_named(trained, monkeypatch, module, name, value, message):
    monkeypatch.setattr(f"{getattr(module, '__name__', module)}.{name}", value)
    with pytest.raises(NextwordError, match=message):
        trained(LINES)


def test_a_pair_with_too_many_continuations_is_refused(trained, monkeypatch):
    monkeypatch.setitem(partitions.map_partitions.__kwdefaults__, "row_bytes", 100 * MB)
    with pytest.raises(NextwordError, match=r"most frequent pair.*Give --memory"):
        trained([f"of the {line}" for line in LINES], memory="16GB")
    assert trained(["of the people"] * 4000, memory="16GB").predict("of the")[0].word == "people"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"memory": "50MB"}, r"does not fit in 50 MB.*Give --memory \d+MB"),
        ({"memory": "lots"}, "--memory takes a size"),
        ({"scratch": "no/such/folder"}, "temporary files in no/such/folder"),
    ],
)
def test_bad_resources(trained, options, message):
    with pytest.raises(NextwordError, match=message):
        trained(LINES, **options)


@pytest.mark.parametrize("step", ["write_arrays", "_reserve"])
def test_a_full_disk_leaves_the_old_model(tmp_path, trained, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    trained(["red fox runs"])
    before = (tmp_path / "model.nextword").read_bytes()
    monkeypatch.setattr(storage, step, fail)
    with pytest.raises(NextwordError, match=r"No space left.*--scratch"):
        trained(LINES, **starve(monkeypatch), scratch=tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    ("own", "folder", "limit_name", "stat"),
    [
        ("0::/a/b", "a", "memory.max", "anon 100\nfile 900\n"),
        ("4:memory:/docker/c", "memory", "memory.limit_in_bytes", "total_rss 100\n"),
    ],
)
def test_a_containers_limit_is_seen(tmp_path, monkeypatch, own, folder, limit_name, stat):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / limit_name).write_text("1000\n")
    (tmp_path / folder / "memory.stat").write_text(stat)
    (tmp_path / "own").write_text(f"3:cpu:/\n{own}\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    assert memory.available_bytes() == 900


def test_a_look_at_a_very_long_line_takes_little_more_than_its_bytes(tmp_path):
    path = tmp_path / "line.txt"
    path.write_text("one more word 🙂 " * 1_000_000, "utf-8")
    open_corpus(iter(["Loads what it needs."]))
    tracemalloc.start()
    open_corpus(path, Reading(encoding="utf-8", lang="en"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * path.stat().st_size


@pytest.mark.parametrize("layout", ["{0}\n{1}\n", "[{0}, {1}]"])
def test_a_json_record_longer_than_the_sample_is_read_whole(tmp_path, layout):
    texts = ["a long text " * 200_000 + "ends", "a short one"]
    path = tmp_path / "posts.json"
    path.write_text(layout.format(*(f'{{"text": "{text}"}}' for text in texts)))
    assert b"".join(open_corpus(path).sources[0].blocks()).decode().splitlines() == texts


def run_python(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@linux_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_the_old_model_and_no_files(tmp_path, trained, stop):
    script = """if True:
        import os, sys, nextword
        from nextword.execution.memory import Memory
        Memory.hold = lambda *_: False
        os.fsync = lambda _: os.kill(os.getpid(), int(sys.argv[2]))
        output = f"{sys.argv[1]}/model.nextword"
        nextword.train(iter(["other text"]), output, ranker=False, scratch=sys.argv[1])
    """
    trained(["red fox runs"])
    before = (tmp_path / "model.nextword").read_bytes()
    assert run_python(script, tmp_path, int(stop)).returncode == -stop
    assert (tmp_path / "model.nextword").read_bytes() == before
    trained(["red fox runs"])
    assert [path.name for path in tmp_path.iterdir()] == ["model.nextword"]


@linux_only
def test_the_process_stays_under_a_cap_that_it_would_otherwise_pass(tmp_path):
    script = """if True:
        import re, sys, nextword
        from pathlib import Path
        nextword.train(sys.argv[1], sys.argv[2], ranker=False, prune=0, memory=sys.argv[3])
        print(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1])
    """
    words = np.array([f"w{number}x" for number in range(3000)])
    lines = words[np.random.default_rng(0).integers(3000, size=(100_000, 25))]
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, lines.tolist())))
    peaks, models = [], set()
    for cap in ("8GB", "450MB"):
        done = run_python(script, tmp_path / "text.txt", tmp_path / "m.nextword", cap)
        assert done.returncode == 0, done.stderr
        peaks.append(int(done.stdout) * 1024)
        models.add((tmp_path / "m.nextword").read_bytes())
    assert peaks[1] < 450 * MB < peaks[0]
    assert len(models) == 1
