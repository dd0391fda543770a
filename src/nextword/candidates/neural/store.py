"""Finding a model by name: downloaded and converted once, then read from the cache, offline."""

import hashlib
import re
from pathlib import Path

from nextword.candidates.neural import DEFAULT_MODEL
from nextword.candidates.neural.architecture import read_architecture, unsupported
from nextword.candidates.neural.checkpoint import WEIGHT_FILES, PretrainedWeights
from nextword.errors import NextwordError
from nextword.files import PathLike, cache_folder, replacing

PINNED_REVISIONS = {
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    DEFAULT_MODEL: "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
}
GRAPH, WEIGHTS, CONFIG, TOKENIZER = "graph.onnx", "weights.bin", "config.json", "tokenizer.json"

_GRAPH_VERSION = 1  # Raise it when the graph changes, so that old conversions are not used.
_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>[\w./-]+))?")


def converted_model(model: PathLike) -> Path:
    """Return the folder of the converted `model`: a local folder, or `owner/name[@revision]`."""
    name = str(model)
    local = Path(model).expanduser()
    if name and local.is_dir():
        files = [local / CONFIG, local / TOKENIZER, *sorted(local.glob(WEIGHT_FILES))]
        stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()]
        target = _cache_entry(local.resolve().name, (local.resolve(), stamps))
        if not (target / GRAPH).exists():
            _convert(local, name, target)
        return target

    match = _HUB_NAME.fullmatch(f"HuggingFaceTB/{name}" if name.startswith("SmolLM2-") else name)
    if not match:
        raise NextwordError(
            f"There is no folder {name!r}. Give a folder that holds a neural model, "
            f"or a name on the Hugging Face hub such as {DEFAULT_MODEL}."
        )
    repository = match["repository"]
    revision = match["revision"] or PINNED_REVISIONS.get(repository, "main")
    target = _cache_entry(Path(repository).name, (repository, revision))
    if not (target / GRAPH).exists():
        # The configuration comes first, so that a refusal costs no large download.
        read_architecture(_download(repository, revision, [CONFIG]), name)
        _convert(_download(repository, revision, [CONFIG, TOKENIZER, WEIGHT_FILES]), name, target)
    return target


def _cache_entry(label: str, identity: object) -> Path:
    digest = hashlib.sha256(repr((_GRAPH_VERSION, identity)).encode()).hexdigest()
    return cache_folder() / "neural" / f"{label}-{digest[:12]}"


def _download(repository: str, revision: str, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download  # Slow to import, and needed only once.

    try:
        return Path(snapshot_download(repository, revision=revision, allow_patterns=patterns))
    except Exception as error:  # The hub's HTTP library, and so its errors, vary by version.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise NextwordError(
            f"Cannot download {repository}: {cause}.\n"
            "Check the name and the connection, or give a folder that holds the model."
        ) from error


def _convert(source: Path, name: str, target: Path) -> None:
    from nextword.candidates.neural.graph import build_graph  # Only conversion needs onnx.

    architecture = read_architecture(source, name)
    if not (source / TOKENIZER).is_file():
        raise unsupported(name, f"it has no {TOKENIZER}")
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NextwordError(
            f"Cannot write {target}: {error.strerror}. Set NEXTWORD_CACHE to a writable folder."
        ) from error
    with replacing(target / WEIGHTS) as weights:
        graph = build_graph(architecture, PretrainedWeights(source, name), weights, WEIGHTS)
    # The graph goes last: where it exists, the rest is complete.
    contents = {file: (source / file).read_bytes() for file in (CONFIG, TOKENIZER)} | {GRAPH: graph}
    for file, content in contents.items():
        with replacing(target / file) as out:
            out.write(content)
