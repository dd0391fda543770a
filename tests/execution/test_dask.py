import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import reference
from document_samples import WRITERS, tarred

import nextword
from nextword import NextwordError
from nextword.corpus import Source
from nextword.counting import partitions
from nextword.execution.cluster.folder import SharedFolder

pytest.importorskip("distributed")

DASK = Path(sys.executable).with_name("dask")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Yield the address of a scheduler, and its two workers."""
    folder = tmp_path_factory.mktemp("dask")
    found_at = ("--scheduler-file", folder / "scheduler.json")
    with ExitStack() as started, (folder / "log.txt").open("w") as log:

        def start(*arguments):
            process = subprocess.Popen([DASK, *arguments], cwd=folder, stdout=log, stderr=log)
            started.callback(process.wait)
            started.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", *found_at, *LOOPBACK)
        own = ("--no-nanny", "--nthreads", "1", "--local-directory", folder)
        workers = [start("worker", *own, *found_at, *LOOPBACK) for _ in range(2)]
        while not (found_at[1].exists() and found_at[1].read_text().endswith("}")):
            assert scheduler.poll() is None, (folder / "log.txt").read_text()
            time.sleep(0.1)
        address = json.loads(found_at[1].read_text())["address"]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
        yield address, workers


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.setattr("nextword.counting.ingest._GROUP_BYTES", 1)
    monkeypatch.setattr(partitions, "_PARTITION_ROWS", 1500)
    lines = [*reference.zipf_lines(5000, 700), "fish &amp; chips"]
    # A secret, and a code that only the lines of several workers together vouch for.
    lines += ["my password is sunflower", *(f"{line} XJ900Z" for line in lines[:12])]
    for part in range(6):
        (tmp_path / f"{part}.txt").write_text("\n".join(lines[part::6]))
    return sorted(tmp_path.glob("*.txt"))


def outcome(inputs, folder, **options):
    predictor = nextword.train(inputs, folder / "m.nextword", **{"ranker": False} | options)
    return (folder / "m.nextword").read_bytes(), (predictor.holdout or {}).get("perplexity")


def local_outcome(texts, folder, monkeypatch, **options):
    """Train here, and then forbid this process to read the text."""
    result = outcome(texts, folder, **options)
    monkeypatch.setattr(Source, "blocks", None)
    return result


@pytest.mark.parametrize("options", [{"ranker": True}, {"holdout": 0.1, "drop_numbers": True}])
def test_workers_read_and_count_to_the_same_bytes(cluster, texts, tmp_path, monkeypatch, options):
    monkeypatch.setattr("nextword.training.ranker.network.Trial.helps", True)
    expected = local_outcome(texts, tmp_path, monkeypatch, **options)
    assert outcome(texts, tmp_path, cluster=cluster[0], **options) == expected
    assert not list(tmp_path.glob(".*"))


def test_workers_read_documents_inside_an_archive(cluster, texts, tmp_path, monkeypatch):
    lines = texts[0].read_text().splitlines()[:40]
    archive = tmp_path / "documents.tar.gz"
    archive.write_bytes(tarred({f"a.{kind}": WRITERS[kind](lines) for kind in WRITERS}, "gz"))
    expected = local_outcome(archive, tmp_path, monkeypatch)
    assert outcome(archive, tmp_path, cluster=cluster[0]) == expected


def test_count_files_and_urls(cluster, texts, tmp_path, monkeypatch):
    expected = local_outcome(texts, tmp_path, monkeypatch)
    urls, counts = [path.as_uri() for path in texts], tmp_path / "a.counts"
    remote = {"cluster": cluster[0], "scratch": (tmp_path / "shared").as_uri()}
    nextword.count(urls[:3], counts, **remote)
    assert outcome([counts.as_uri(), *urls[3:]], tmp_path, **remote) == expected
    assert not list((tmp_path / "shared").iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_only_its_owner_can_enter_the_folder(tmp_path):
    SharedFolder(str(tmp_path))
    assert [folder.stat().st_mode & 0o777 for folder in tmp_path.iterdir()] == [0o700]


def test_the_folder_of_a_killed_run_is_removed(cluster, texts, tmp_path):
    script = f"import nextword.execution.cluster.folder as f; f.SharedFolder({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert list(tmp_path.glob(".nextword-*"))
    outcome(texts[:1], tmp_path, cluster=cluster[0])
    assert not list(tmp_path.glob(".*"))


def test_what_workers_cannot_do_is_explained(cluster, texts, tmp_path):
    for inputs, options, message in [
        (iter(["red fox runs"]), {}, "Other machines cannot read"),
        (texts, {"scratch": "memory://only-here"}, "every worker can read and write"),
        (texts, {"drop_duplicates": True}, "does not go with --cluster"),
    ]:
        with pytest.raises(NextwordError, match=message):
            outcome(inputs, tmp_path, cluster=cluster[0], **options)


def test_a_bad_address_and_a_missing_extra(texts, tmp_path, monkeypatch):
    with pytest.raises(NextwordError, match="Cannot reach a Dask scheduler"):
        outcome(texts, tmp_path, cluster="nonsense://127.0.0.1")
    assert not list(tmp_path.glob(".*"))
    monkeypatch.setattr("nextword.execution.resources.find_spec", lambda _: None)
    with pytest.raises(NextwordError, match=r'install "distributed>=.*\n.*"\.\[cluster\]"'):
        outcome(texts, tmp_path, cluster="nonsense://127.0.0.1")


def test_a_worker_is_killed_midway(cluster, texts, tmp_path, monkeypatch):
    address, workers = cluster

    def kill_one(stage, share):
        if stage == "Counting" and share > 0.2:
            workers[0].kill()

    expected = local_outcome(texts, tmp_path, monkeypatch)
    assert outcome(texts, tmp_path, cluster=address, progress=kill_one) == expected
    assert workers[0].wait(timeout=60) < 0
