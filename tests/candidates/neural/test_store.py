import json
import shutil

import huggingface_hub
import pytest
from tiny_llama import write_tiny_llama

from nextword import NextwordError
from nextword.candidates.neural import graph
from nextword.candidates.neural.network import OnnxNetwork
from nextword.candidates.neural.store import GRAPH, PINNED_REVISIONS, WEIGHTS, converted_model


@pytest.fixture
def hub(tiny, monkeypatch):
    """Stand in for the hub, and list the requests made of it."""
    requests = []

    def download(repository, revision, allow_patterns):
        requests.append((repository, revision, allow_patterns))
        return str(tiny.folder)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return requests


def test_a_named_model_is_fetched_at_its_pinned_revision_and_then_works_offline(tiny, hub):
    name = "HuggingFaceTB/SmolLM2-135M"
    folder = converted_model("SmolLM2-135M")
    assert {request[:2] for request in hub} == {(name, PINNED_REVISIONS[name])}
    hub.clear()
    shutil.rmtree(tiny.folder)
    assert converted_model(name) == folder
    assert OnnxNetwork(folder, threads=1).architecture.layers == 2
    assert not hub


def test_each_revision_has_a_conversion_of_its_own(hub):
    assert converted_model("someone/model@v2") != converted_model("someone/model")
    assert {revision for _, revision, _ in hub} == {"v2", "main"}


def test_another_architecture_is_refused_before_its_weights_are_fetched(tiny, hub):
    (tiny.folder / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(NextwordError, match="model_type is 'gpt2'"):
        converted_model("someone/model")
    assert [patterns for _, _, patterns in hub] == [["config.json"]]


def test_a_failed_download_names_the_cause(monkeypatch):
    def download(*_, **__):
        raise OSError("OnnxNetwork is unreachable\nand a long story")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    with pytest.raises(NextwordError, match=r"someone/model: OnnxNetwork is unreachable\.\nCheck"):
        converted_model("someone/model")


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"attention_bias": True}, "attention_bias"),
        ({"rope_scaling": {"rope_type": "llama3"}}, "rope_scaling"),
        ({"rope_parameters": {"rope_type": "yarn"}}, "yarn"),
        ({"hidden_size": None}, "config.json"),
        ({"num_hidden_layers": 3}, "model.layers.2"),
        ({"intermediate_size": 64}, "shape"),
    ],
)
def test_a_variant_that_the_graph_would_get_wrong_is_refused(tmp_path, settings, fault):
    write_tiny_llama(tmp_path / "model", **settings)
    with pytest.raises(NextwordError, match=fault):
        converted_model(tmp_path / "model")


@pytest.mark.parametrize(("size", "fault"), [(20, "damaged"), (9000, "incomplete")])
def test_truncated_weights_are_refused(tiny, size, fault):
    path = tiny.folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(NextwordError, match=fault):
        converted_model(tiny.folder)


def test_a_missing_folder_is_not_looked_for_on_the_hub(tmp_path, hub):
    with pytest.raises(NextwordError, match="no folder"):
        converted_model(tmp_path / "absent")
    assert not hub


def test_an_interrupted_conversion_leaves_nothing_and_is_done_again(tiny, cache, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(graph, "quantize", interrupt)
        converted_model(tiny.folder)
    assert not [path for path in cache.rglob("*") if path.is_file()]
    assert OnnxNetwork(converted_model(tiny.folder), threads=1).architecture.layers == 2


def test_a_folder_is_converted_again_only_when_it_changes(tiny):
    first = converted_model(tiny.folder)
    written = (first / GRAPH).stat().st_ino
    assert (converted_model(tiny.folder) / GRAPH).stat().st_ino == written
    write_tiny_llama(tiny.folder, "F32", seed=1)
    assert (converted_model(tiny.folder) / WEIGHTS).read_bytes() != (first / WEIGHTS).read_bytes()


def test_a_damaged_conversion_names_the_folder_to_delete(tiny):
    folder = converted_model(tiny.folder)
    (folder / WEIGHTS).write_bytes(b"")
    with pytest.raises(NextwordError, match=f"Delete .*{folder.name}"):
        OnnxNetwork(folder, threads=1)
